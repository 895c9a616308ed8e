/* Boxes of ids in arrays, in any order of axes and turned about Y, and copies between them. */
#ifndef TUFF_WORLD_LAYOUT_H
#define TUFF_WORLD_LAYOUT_H

#include "base/context.h"
#include "tuff/world.h"
#include "world/page.h"

/** An id that may lie in a caller's array, at any alignment. */
typedef tuff_block loose_block __attribute__((aligned(1)));

/** Where a box's cells lie in an array. Along some axis, neighbours are side by side. */
typedef struct layout {
    ptrdiff_t first;    /**< The index of the lowest cell. */
    ptrdiff_t steps[3]; /**< From a cell to the next along X, Y and Z. */
} layout;

static inline layout chunk_layout(void) {
    return (layout){0, {1, (ptrdiff_t)DIM * DIM, DIM}};
}

static inline void sides_of(const range *box, int64_t sides[3]) {
    for (int a = 0; a < 3; a++) {
        sides[a] = box->max[a] - box->min[a] + 1;
    }
}

/** The layout of a part of a box. */
static inline layout layout_of_part(layout whole, const range *box, const range *part) {
    for (int a = 0; a < 3; a++) {
        whole.first += (ptrdiff_t)(part->min[a] - box->min[a]) * whole.steps[a];
    }
    return whole;
}

tuff_status tuff_check_order(tuff_context *context, tuff_axis_order order);
layout tuff_layout_in_order(tuff_axis_order order, const int64_t sides[3]);
/** Where cells that are counted from the origin lie after `turns` quarter turns about its cell. */
range tuff_turn_box(range box, unsigned turns);
/** The same array, by the cells of the turned box. `sides` are those from before the turns. */
layout tuff_turn_layout(layout array, const int64_t sides[3], unsigned turns);

/** Copies a box from one array into another. */
void tuff_copy_box(loose_block *target, layout to, const loose_block *source, layout from,
                   const int64_t sides[3]);
/** Copies the part of a chunk that lies in `box` into an array of that box. */
void tuff_read_chunk(const chunk_entry *entry, const int64_t chunk[3], tuff_block missing,
                     const range *box, loose_block *target, layout to);

#endif
