/* Outlines in lanes: a short cut for small boxes among partial blocks. One word tests a box on all
 * three axes. */
#ifndef TUFF_BROAD_OUTLINES_H
#define TUFF_BROAD_OUTLINES_H

#include "broad/search.h"

/** The top bit of each field. A field holds differences of up to 16 blocks around it. */
#define OUTLINE_GUARDS (OUTLINE_WORD(1, 1, 1) << (OUTLINE_FIELD_BITS - 1))
/** So a box that is tested must be no wider than this. */
#define MAX_OUTLINED_SIZE 8

/** A vector of blocks, each with the row that may meet it. */
typedef struct outlines {
    lane_i32 cell[3]; /**< From the corner of the row's chunk. */
    lane_i32 first[2], last[2];
    lane_i32 plane[2]; /**< Where it is `sloped`. Both boxes are then the same. */
    lane_mask present, sloped;
    lane_mask live;  /**< The row sees nothing of the block outside its outline. */
    lane_mask exact; /**< And it sees all of that. */
    const int32_t *row, *id;
} outlines;

/** A box in a row's chunk, in the form that outlines are tested against. */
typedef struct outline_limits {
    lane_i32 above, below;
} outline_limits;

/** For the box of the grid steps from `first` to `last`. */
ALWAYS_INLINE outline_limits limits_of_steps(const lane_i32 first[3], const lane_i32 last[3]) {
    const int32_t origin = OUTLINE_WORD(OUTLINE_ONE, OUTLINE_ONE, OUTLINE_ONE);
    return (outline_limits){
        OUTLINE_WORD(last[0] >> OUTLINE_SHIFT, last[1] >> OUTLINE_SHIFT, last[2] >> OUTLINE_SHIFT) +
            (OUTLINE_GUARDS + origin),
        (OUTLINE_GUARDS - origin) - OUTLINE_WORD(first[0] >> OUTLINE_SHIFT,
                                                 first[1] >> OUTLINE_SHIFT,
                                                 first[2] >> OUTLINE_SHIFT)};
}

/** Where one of the outline's two boxes holds any of those steps. */
ALWAYS_INLINE lane_mask outline_meets(const outlines *found, int box, outline_limits limits) {
    const lane_i32 corner =
        OUTLINE_WORD(found->cell[0], found->cell[1], found->cell[2]) * OUTLINE_ONE;
    return lane_equal((limits.above - corner - found->first[box]) &
                          (limits.below + corner + found->last[box]) & OUTLINE_GUARDS,
                      OUTLINE_GUARDS);
}

/** In grid steps from the corner of the row's chunk. */
ALWAYS_INLINE lane_i32 side_of_outline(const outlines *found, lane_i32 word, int axis) {
    const lane_i32 field = word >> axis * OUTLINE_FIELD_BITS & ((1 << OUTLINE_FIELD_BITS) - 1);
    return ((found->cell[axis] - 1) * OUTLINE_ONE + field) << OUTLINE_SHIFT;
}

ALWAYS_INLINE lane_i32 low_side_of_outline(const outlines *found, int box, int axis) {
    return side_of_outline(found, found->first[box], axis);
}

ALWAYS_INLINE lane_i32 high_side_of_outline(const outlines *found, int box, int axis) {
    return side_of_outline(found, found->last[box], axis) + (1 << OUTLINE_SHIFT);
}

/** Where each row's rule accepts every exact outline. */
ALWAYS_INLINE lane_mask rows_accept_outlines(const search *finder, lane_i32 row) {
    const scene *seen = finder->scene;
    const int32_t any = (int32_t)seen->blocks->pieces.any_layers,
                  all = (int32_t)seen->blocks->pieces.all_layers;
    const lane_i32 mask = masks_of_rows(finder, row);
    if (seen->rule.kind != RULE_QUERY) {
        return lane_mask_admits(mask, lane_int(any)) & mask_where(seen->rule.kind == RULE_PHYSICS);
    }
    const lane_i32 layers = layers_of_rows(finder, row);
    return lane_equal(mask & any, 0) & (lane_nonzero(layers & all) | lane_equal(~layers & any, 0));
}

/** Reads the outlines of these block ids. `row`, `cell` and `present` must be set. */
ALWAYS_INLINE void load_outlines(const search *finder, const int32_t ids[LANES], outlines *found) {
    lane_i32 words[4];
    lane_gather_records(finder->scene->blocks->pieces.outlines, ids, words);
    found->id = ids;
    found->sloped = lane_nonzero(words[1] & OUTLINE_SLOPED);
    found->first[0] = words[0];
    found->last[0] = words[1];
    found->first[1] = lane_select(found->sloped, words[0], words[2]);
    found->last[1] = lane_select(found->sloped, words[1], words[3]);
    found->plane[0] = words[2];
    found->plane[1] = words[3];
    found->live =
        found->present & lane_equal(words[0] & (finder->scene->sensors ? OUTLINE_SENSORS : 0), 0);
    found->exact = found->live & lane_nonzero(words[0] & OUTLINE_EXACT) &
                   rows_accept_outlines(finder, lane_load(found->row));
}

/** About how far a box lies outside a sloped outline's plane. */
ALWAYS_INLINE lane_f32 gap_to_outline(const outlines *found, const lane_i32 center[3],
                                      const lane_f32 half[3]) {
    lane_f32 gap = -lane_to_f32(found->plane[1] >> 16);
    FOR_AXES (a) {
        const lane_f32 normal = lane_to_f32(found->plane[a / 2] << (a == 1 ? 0 : 16) >> 16);
        gap += normal * (lane_to_f32(center[a] - found->cell[a] * GRID_ONE) * (float)GRID_STEP) -
               lane_abs(normal) * half[a];
    }
    return gap * (1.0f / OUTLINE_PLANE_ONE);
}

/** For rows that are points or upright boxes. Returns where the outline tells whether they overlap
 *  the block, and sets `met` where they do. */
ALWAYS_INLINE lane_mask cores_meet_outlines(const search *finder, const outlines *found,
                                            lane_mask *met) {
    lane_i32 center[4], first[3], last[3];
    lane_f32 half[4];
    lane_gather_records(finder->rows->center, found->row, center);
    read_extents(finder, found->row, half);
    const lane_mask small = lane_at_most(lane_largest(half), MAX_OUTLINED_SIZE / 2.0f);
    FOR_AXES (a) {
        const lane_i32 core = lane_max(
            lane_round(lane_select(small, half[a], 0.0f) * (float)GRID_ONE) - GRID_TOUCH, 0);
        first[a] = center[a] - core;
        last[a] = center[a] + core;
    }
    const outline_limits limits = limits_of_steps(first, last);
    lane_mask near = outline_meets(found, 0, limits) | outline_meets(found, 1, limits);
    *met = small & near & found->exact;
    if (mask_any(near & found->sloped)) {
        const lane_f32 gap = gap_to_outline(found, center, half);
        near = mask_without(near, found->sloped & lane_greater(gap, OUTLINE_PLANE_DOUBT));
        *met = mask_without(*met, found->sloped & lane_greater(gap, -OUTLINE_PLANE_DOUBT));
    }
    return *met | mask_without(small & found->live, near);
}

#endif
