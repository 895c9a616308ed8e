/* A block type's outline: its solid pieces as two boxes on a grid of 1/32 block, in four words. Most
 * types are just that, and then the outline stands in for their pieces. */
#ifndef TUFF_WORLD_OUTLINE_H
#define TUFF_WORLD_OUTLINE_H

#include "base/grid.h"

#define OUTLINE_ONE 32
/** From grid steps to the outline's. */
#define OUTLINE_SHIFT (GRID_BITS - 5)
#define OUTLINE_FIELD_BITS 10
/** For numbers or lanes. Words add and subtract as their fields do. */
#define OUTLINE_WORD(x, y, z)                                                                      \
    ((x) + (y) * (1 << OUTLINE_FIELD_BITS) + (z) * (1 << 2 * OUTLINE_FIELD_BITS))

/* In the first word, above its fields. */
/** The boxes are the type's solid pieces, all of its first part, which has no mask and is not
 *  one-way. Otherwise both are their bounds. */
#define OUTLINE_EXACT (1 << 30)
#define OUTLINE_SENSORS INT32_MIN /**< The type has sensors too. */

/** Each box's first and last step on each axis, counted from a block below its cell's corner. */
typedef struct outline {
    struct {
        int32_t first, last;
    } boxes[2];
} outline;

struct block_type;

outline tuff_outline_of(const struct block_type *type);

#endif
