/* Bit planes: one of a chunk's marks for every cell, laid out twice.
 *
 * Bricks, for rays: a word for each 4 x 2 x 4 cells, so that an empty word skips them all.
 * Columns, for boxes: a byte for 8 cells up Y, and a new byte every 4. They run on past the chunk's
 * high sides, over an apron copied from its neighbours. So the chunk that holds a box's lowest cell
 * answers for 4 x 5 x 4 cells from there, with one word for each Z. */
#ifndef TUFF_WORLD_PLANES_H
#define TUFF_WORLD_PLANES_H

#include <string.h>

#include "world/directory.h"

#define PROBE_WIDTH 4
#define PROBE_HEIGHT 5

#define COLUMN_SIDE (DIM + PROBE_WIDTH - 1)
#define COLUMN_SLABS (DIM / 4)
#define COLUMN_BYTES (COLUMN_SLABS * COLUMN_SIDE * COLUMN_SIDE)
#define BRICK_SIDE (DIM / 4)
#define BRICK_COUNT (CHUNK_CELLS / 32)

/* Macros, so that they serve both numbers and lanes. */
#define COLUMN_INDEX(x, y, z) ((((y) >> 2) * COLUMN_SIDE + (z)) * COLUMN_SIDE + (x))
#define BRICK_INDEX(x, y, z) ((((y) >> 1) * BRICK_SIDE + ((z) >> 2)) * BRICK_SIDE + ((x) >> 2))
#define BRICK_BIT(x, y, z) (((y)&1) << 4 | ((z)&3) << 2 | ((x)&3))
#define OCTANT_BIT(x, y, z)                                                                        \
    (((y) >> (DIM_BITS - 1)) << 2 | ((z) >> (DIM_BITS - 1)) << 1 | (x) >> (DIM_BITS - 1))

typedef struct bit_plane {
    uint32_t bricks[BRICK_COUNT];
    uint8_t columns[COLUMN_BYTES];
} bit_plane;

/** A plane draws on its own chunk and the seven above and beyond it, numbered x + 2z + 4y. */
#define SOURCE_COUNT 8

/** All planes lie in one array, so that a lane can name any byte with 32 bits. Slot 0 is empty. */
typedef struct plane_pool {
    bit_plane *slots;
    size_t slot_count, slot_capacity;
    size_t free_count;
    uint32_t first_free; /**< Free slots are chained through their first word. */
    /** Where every source is all marked or not at all, chunks share the plane for that pattern. */
    uint32_t shared[1 << SOURCE_COUNT];
} plane_pool;

static inline const bit_plane *plane_of_entry(const plane_pool *pool, uint32_t entry) {
    return &pool->slots[entry >> ENTRY_SLOT_SHIFT];
}

static inline bool plane_bit(const bit_plane *plane, int x, int y, int z) {
    return plane->bricks[BRICK_INDEX(x, y, z)] >> BRICK_BIT(x, y, z) & 1;
}

/** Four columns from (x, y, z) along X, a byte each, with cell y in bit 0. Bits 5 to 7 are junk. */
static inline uint32_t plane_columns(const bit_plane *plane, int x, int y, int z) {
    uint32_t word;
    memcpy(&word, plane->columns + COLUMN_INDEX(x, y, z), sizeof word);
    return word >> (y & 3);
}

/** Makes sure that `count` more planes can be had. The calls below draw on this, and cannot fail.
 */
bool tuff_planes_reserve(heap *owner, plane_pool *pool, size_t count);
/** Gives the chunk a plane of its own, the same as the one that it shared. */
void tuff_plane_unshare(plane_pool *pool, chunk_record *chunk, int plane);
/** Sets one cell, which may be in the apron, of a plane that the chunk owns. */
void tuff_plane_set(plane_pool *pool, chunk_record *chunk, int plane, const int cell[3],
                    bool marked);
/** Writes the chunk's own cells from their marks. It and the planes that draw on it then need
 *  stitching. */
void tuff_plane_fill(plane_pool *pool, chunk_record *chunk, int plane,
                     const uint8_t marks[CHUNK_CELLS]);
/** Completes the plane of `sources[0]` from the others, which may be NULL. */
void tuff_plane_stitch(plane_pool *pool, chunk_record *const sources[SOURCE_COUNT], int plane);

#endif
