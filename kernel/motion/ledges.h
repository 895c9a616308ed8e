/* Moves near partial blocks, in lanes. Most such moves only walk over a slab, swim, or pass a fence
 * without touching it. The narrow stage sums up what each row's pieces mean for its move, and the
 * cube mover then runs as if the special cells were empty. */
#ifndef TUFF_MOTION_LEDGES_H
#define TUFF_MOTION_LEDGES_H

#include "motion/cubes.h"
#include "query/narrow.h"

enum {
    NEAR_LEDGE = 1, /**< One box's top is under the feet both at the start and at the goal. */
    NEAR_LEVEL = 2, /**< Some box's top is level with the feet. */
    NEAR_LOWER = 4, /**< Something lies well below them. */
    NEAR_OTHER = 8  /**< Only the general path can tell. */
};

#define NO_SUPPORT INT32_MAX

/** By row of a tile. */
typedef struct ledge_tile {
    int32_t near[TILE_ROWS], support[TILE_ROWS], sensed[TILE_ROWS];
} ledge_tile;

/** Of the cells that support a box, the one to name has the least of these: the one under its
 *  centre, or else the first in Z, X, Y order. `cell` is counted from the start's own. */
ALWAYS_INLINE lane_i32 support_key(const lane_i32 cell[3], lane_mask underfoot) {
    return lane_flag(mask_not(underfoot), 1 << 24) | (cell[2] + 128) << 16 | (cell[0] + 128) << 8 |
           (cell[1] + 128);
}

ALWAYS_INLINE lane_i32 cell_of_support(lane_i32 key, int axis) {
    return (key >> (axis == 0 ? 8 : axis == 1 ? 0 : 16) & 0xFF) - 128;
}

/** The carried direction is the motion, in grid steps. */
static inline void sum_up_pieces(void *user, const lane_pieces *pieces) {
    ledge_tile *tile = user;
    const lane_i32 *motion = pieces->carried + CARRY_DIRECTION;
    lane_mask touched = pieces->live, is_box = lane_equal(pieces->traits & SKETCH_ROUGH, 0),
              at_start[3], at_goal[3], underfoot = mask_where(true);
    lane_i32 cell[3];
    FOR_AXES (a) {
        const lane_i32 core = pieces->carried[CARRY_CORE + a], half = core + GRID_TOUCH;
        touched &= lane_at_most(pieces->min[a], lane_max(motion[a], 0) + half) &
                   lane_at_least(pieces->max[a] + (a == 1 ? GRID_CONTACT + 1 : 0),
                                 lane_min(motion[a], 0) - half);
        at_start[a] = lane_at_most(pieces->min[a], core) & lane_greater(pieces->max[a], -core);
        at_goal[a] = lane_at_most(pieces->min[a], motion[a] + core) &
                     lane_greater(pieces->max[a], motion[a] - core);
        is_box &= lane_equal(pieces->slope[a], 0.0f);
        underfoot &= a == 1 ? underfoot : lane_within(motion[a] - pieces->corner[a], GRID_ONE);
        cell[a] = (pieces->corner[a] + GRID_ONE - 1) >> GRID_BITS;
    }
    const lane_i32 drop = -(pieces->carried[CARRY_CORE + 1] + GRID_TOUCH) - pieces->max[1];
    const lane_mask sensor = lane_nonzero(pieces->traits & SKETCH_SENSOR),
                    left_below = lane_greater(motion[1], 0) & lane_at_least(drop, 0),
                    sensed = sensor & is_box & at_start[0] & at_start[1] & at_start[2],
                    level = mask_without(is_box & lane_equal(drop, 0), sensor | left_below),
                    supports = level & at_goal[0] & at_goal[2];
    int32_t rows[LANES], near[LANES], keys[LANES], layers[LANES];
    lane_store(rows, pieces->carried[CARRY_ROW]);
    lane_store(near,
               lane_select(level,
                           lane_flag(supports & at_start[0] & at_start[2], NEAR_LEDGE) | NEAR_LEVEL,
                           lane_select(sensed | left_below, lane_int(0),
                                       lane_select(lane_greater(drop, GRID_CONTACT + 1),
                                                   lane_int(NEAR_LOWER), NEAR_OTHER))));
    lane_store(keys, lane_select(supports, support_key(cell, underfoot), NO_SUPPORT));
    lane_store(layers, lane_select(sensed, pieces->layers, 0));
    FOR_LANES (lane, mask_bits(touched)) {
        tile->near[rows[lane]] |= near[lane];
        tile->support[rows[lane]] = (int32_t)min_i64(tile->support[rows[lane]], keys[lane]);
        tile->sensed[rows[lane]] |= layers[lane];
    }
}

#endif
