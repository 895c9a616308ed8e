/* A block type's outline: its solid pieces as two boxes on a grid of 1/32 block, or as one box and
 * a plane, in four words. Most types are just that, and then the outline stands in for their
 * pieces. */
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
/** It is the type's solid pieces, all of its first part, which has no mask and is not one-way.
 *  Otherwise it only holds them. */
#define OUTLINE_EXACT (1 << 30)
#define OUTLINE_SENSORS INT32_MIN /**< The type has sensors too. */
/** In the second word: a plane cuts the first box, and takes the place of the other. */
#define OUTLINE_SLOPED INT32_MIN

#define OUTLINE_PLANE_ONE 8192
/** More than that rounding can move a plane, for a box that is not too large. */
#define OUTLINE_PLANE_DOUBT 0x1p-8f

/** Its first and last step on each axis, counted from a block below its cell's corner. */
typedef struct outline_box {
    int32_t first, last;
} outline_box;

typedef struct outline {
    outline_box box;
    union {
        outline_box other;
        int16_t plane[4]; /**< Its normal and its distance, times OUTLINE_PLANE_ONE. */
    };
} outline;

struct block_type;

outline tuff_outline_of(const struct block_type *type);

#endif
