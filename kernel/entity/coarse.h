/* The index's coarse numbers, in lanes. */
#ifndef TUFF_ENTITY_COARSE_H
#define TUFF_ENTITY_COARSE_H

#include "batch/rows.h"
#include "entity/store.h"
#include "simd/backend.h"

ALWAYS_INLINE lane_i32 coarse_halves(lane_f32 half) {
    return lane_truncate(half * COARSE_HALF_SCALE) + COARSE_HALF_MARGIN;
}

/** `offset` is measured from the grid's origin, here and below. */
ALWAYS_INLINE lane_i32 cells_at(const cell_grid *grid, int axis, lane_i32 offset) {
    return axis == 1 && !grid->layered ? lane_int(0) : offset >> grid->shift[axis];
}

ALWAYS_INLINE lane_i32 keys_of_cells(const cell_grid *grid, const lane_i32 cell[3]) {
    lane_i32 key = cell[0] + cell[2] * grid->key_step[2] + grid->key_bias;
    if (grid->layered) {
        key += cell[1] * grid->key_step[1];
    }
    return key & grid->key_mask;
}

/** Never 0 or MAX_HEIGHT, so that an empty column meets nothing. */
ALWAYS_INLINE lane_i32 heights_at(const cell_grid *grid, lane_i32 offset) {
    return lane_min(lane_max((offset >> grid->height_shift) + MAX_HEIGHT / 2, 1), MAX_HEIGHT - 1);
}

#endif
