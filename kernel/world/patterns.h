/* Where a chunk and the seven that its apron shows each have every bit set or none, its bitmap is
 * one of 256 patterns. Chunks share those, so that a huge fill needs few bitmaps. */
#ifndef TUFF_WORLD_PATTERNS_H
#define TUFF_WORLD_PATTERNS_H

#include "world/edit.h"

#define PATTERN_COUNT (1 << SOURCE_COUNT)

/** A shared block, which owns its bitmaps. */
typedef struct patterns {
    const occupancy *bitmaps[PATTERN_COUNT]; /**< By a bit for each source that is full. */
} patterns;

/** The bitmap of a pattern, or NULL if the world has not needed it yet. */
static inline const occupancy *find_pattern(const tuff_world *world, unsigned pattern) {
    return pattern == 0      ? &tuff_empty_occupancy
           : world->patterns ? world->patterns->bitmaps[pattern]
                             : NULL;
}

/** Keeps a bitmap for find_pattern(). False when memory runs out. */
bool tuff_patterns_add(tuff_world *world, unsigned pattern, const occupancy *bits);
/** Gives up a set, or NULL. */
void tuff_patterns_release(const tuff_allocator *allocator, const patterns *set);
/** One owner's part of the memory of a set, or of NULL. */
size_t tuff_patterns_bytes(const patterns *set);

#endif
