/* Points and upright boxes against boxes, in integers and in floats made from exact differences. */
#ifndef TUFF_GEOMETRY_BOX_H
#define TUFF_GEOMETRY_BOX_H

#include "geometry/tolerances.h"
#include "simd/lanes.h"

/** A coordinate or size too long for 32 bits: blocks, plus grid steps of either sign. */
typedef struct lane_fixed {
    lane_i32 blocks, steps;
} lane_fixed;

/** It spans from `cell - spread` blocks plus `min` steps, to `cell + spread` plus `max`. */
typedef struct lane_box {
    lane_i32 cell[3], spread[3], min[3], max[3];
} lane_box;

/** A box as a collider's centre sees it, grown by the collider's half extents: the two overlap
 *  where `low` is below zero and `high` above. */
typedef struct lane_gaps {
    lane_f32 low[3], high[3];
} lane_gaps;

/** Exact for numbers on the grid. */
ALWAYS_INLINE lane_fixed fixed_of(lane_f32 value) {
    const lane_i32 blocks = lane_truncate(value);
    return (lane_fixed){blocks, lane_round((value - lane_to_f32(blocks)) * (float)GRID_ONE)};
}

/** Rounded once, so the sign is exact, and so is any value up to one. */
ALWAYS_INLINE lane_f32 fixed_to_f32(lane_i32 blocks, lane_i32 steps) {
    return lane_to_f32(blocks + (steps >> GRID_BITS)) +
           lane_to_f32(steps & (GRID_ONE - 1)) * (float)GRID_STEP;
}

/** In grid steps alone: exact within 64 blocks, and otherwise about that far. */
ALWAYS_INLINE lane_i32 fixed_to_steps(lane_i32 blocks, lane_i32 steps) {
    return lane_min(lane_max(blocks + (steps >> GRID_BITS), -64), 64) * GRID_ONE +
           (steps & (GRID_ONE - 1));
}

ALWAYS_INLINE lane_gaps gaps_from_point(const lane_box *box, const lane_i32 point[3]) {
    lane_gaps gaps;
    FOR_AXES (a) {
        gaps.low[a] = fixed_to_f32(box->cell[a] - box->spread[a], box->min[a] - point[a]);
        gaps.high[a] = fixed_to_f32(box->cell[a] + box->spread[a], box->max[a] - point[a]);
    }
    return gaps;
}

ALWAYS_INLINE lane_gaps gaps_from_box(const lane_box *box, const lane_i32 center[3],
                                      const lane_f32 half[3]) {
    lane_box grown;
    FOR_AXES (a) {
        const lane_fixed size = fixed_of(half[a]);
        grown.cell[a] = box->cell[a];
        grown.spread[a] = box->spread[a] + size.blocks;
        grown.min[a] = box->min[a] - size.steps;
        grown.max[a] = box->max[a] + size.steps;
    }
    return gaps_from_point(&grown, center);
}

/** The gaps of a box's core. Its half extents must have been at least TOUCH. */
ALWAYS_INLINE lane_gaps core_gaps(lane_gaps gaps) {
    FOR_AXES (a) {
        gaps.low[a] += TUFF_TOUCH;
        gaps.high[a] -= TUFF_TOUCH;
    }
    return gaps;
}

/** Boxes are half-open: they hold their low faces, and not their high ones. */
ALWAYS_INLINE lane_mask holds_center(const lane_gaps *gaps) {
    return lane_at_most(lane_largest(gaps->low), 0.0f) & lane_greater(lane_least(gaps->high), 0.0f);
}

/** When a travelling point is in a box. From inside, `enter` is below zero. */
typedef struct lane_interval {
    lane_f32 enter, exit;
    lane_i32 axis; /**< Of the face that it enters by. */
    lane_mask met; /**< Now or later. */
} lane_interval;

/** A point crosses planes in order of time, and X before Y before Z on a tie, just as it walks from
 *  cell to cell. So none slips between boxes that share an edge. */
ALWAYS_INLINE lane_interval cross_box(const lane_gaps *gaps, const lane_f32 inverse[3]) {
    lane_f32 near[3], far[3];
    FOR_AXES (a) {
        const lane_mask forward = lane_greater(inverse[a], 0.0f);
        const lane_f32 low = gaps->low[a] * inverse[a], high = gaps->high[a] * inverse[a];
        /* A start on a low face is past it already, and one on a high face has left. */
        near[a] =
            lane_select(forward & lane_equal(low, 0.0f), lane_float(-1.0f), lane_min(low, high));
        far[a] =
            lane_select(forward & lane_equal(high, 0.0f), lane_float(-1.0f), lane_max(low, high));
    }
    lane_interval inside = {lane_largest(near), lane_least(far), lane_int(0), mask_where(false)};
    const lane_mask by_z = lane_equal(near[2], inside.enter),
                    by_y = lane_equal(near[1], inside.enter);
    const lane_mask leaves_first = (lane_equal(far[0], inside.enter) & (by_y | by_z)) |
                                   (lane_equal(far[1], inside.enter) & by_z);
    inside.axis = lane_max(lane_flag(by_z, 2), lane_flag(by_y, 1));
    inside.met =
        mask_without(lane_at_most(lane_max(inside.enter, 0.0f), inside.exit), leaves_first);
    return inside;
}

/** When a travelling box first touches, given that it will. Below zero if it already does. */
ALWAYS_INLINE lane_f32 touch_time(const lane_gaps *gaps, const lane_f32 inverse[3]) {
    lane_f32 near[3];
    FOR_AXES (a) {
        near[a] = lane_select(lane_equal(inverse[a], NEVER_INVERSE), lane_float(-NEVER),
                              lane_min(gaps->low[a] * inverse[a], gaps->high[a] * inverse[a]));
    }
    return lane_largest(near);
}

ALWAYS_INLINE void face_normal(lane_i32 axis, const lane_f32 inverse[3], lane_f32 normal[3]) {
    FOR_AXES (a) {
        normal[a] =
            lane_select(lane_equal(axis, a),
                        lane_select(lane_greater(inverse[a], 0.0f), lane_float(-1.0f), 1.0f), 0.0f);
    }
}

/** Moves one coordinate of a point into a box; or, where asked, onto its low or high face. */
ALWAYS_INLINE lane_fixed clamp_into_box(const lane_box *box, int axis, lane_fixed at,
                                        lane_mask to_low, lane_mask to_high) {
    const lane_i32 low = box->cell[axis] - box->spread[axis],
                   high = box->cell[axis] + box->spread[axis];
    const lane_mask below = mask_without(
                                lane_less(fixed_to_f32(at.blocks - low, at.steps - box->min[axis]),
                                          0.0f),
                                to_high) |
                            to_low,
                    above = lane_greater(fixed_to_f32(at.blocks - high, at.steps - box->max[axis]),
                                         0.0f) |
                            to_high;
    return (lane_fixed){
        lane_select(below, low, lane_select(above, high, at.blocks)),
        lane_select(below, box->min[axis], lane_select(above, box->max[axis], at.steps))};
}

#endif
