/* Finds the entities of a group that a box may touch. */
#include "entity/search.h"

/** A run of cells along X. Other cells share their keys, so each candidate's own cell is checked.
 */
typedef struct cell_run {
    uint32_t cell[3], length;
} cell_run;

ALWAYS_INLINE lane_mask in_run(const entity_group *group, const lane_box *sorted,
                               const cell_run *run) {
    lane_i32 offset[3];
    FOR_AXES (a) {
        offset[a] = lane_shift_unsigned(sorted->min[a], group->shift[a]) - (int32_t)run->cell[a];
    }
    return lane_within(offset[0], (int32_t)run->length) & lane_equal(offset[1] | offset[2], 0);
}

/** `run` is NULL when the whole group is scanned. */
ALWAYS_INLINE bool scan(const entity_index *index, const entity_group *group, uint32_t begin,
                        uint32_t end, const cell_run *run, const coarse_box *box, row_visitor visit,
                        void *user) {
    lane_box wanted;
    FOR_AXES (a) {
        wanted.min[a] = lane_int(box->min[a]);
        wanted.max[a] = lane_int(box->max[a]);
    }
    for (uint32_t at = begin; at < end; at += LANES) {
        lane_mask found = mask_first((int)(end - at));
        if (box->tests_layers && !group_has_one_surface(group)) {
            found &= lane_rule_accepts(RULE_PHYSICS, lane_int((int32_t)box->layers),
                                       lane_int((int32_t)box->mask), lane_load(index->layers + at),
                                       lane_load(index->mask + at));
            if (!mask_any(found)) {
                continue;
            }
        }
        const lane_box sorted = sorted_boxes(index, group, at, lanes_in_order);
        found &= lane_greater(coarse_depth(&wanted, &sorted), 0);
        if (run && mask_any(found)) {
            found &= in_run(group, &sorted, run);
        }
        FOR_LANES (lane, mask_bits(found)) {
            if (!visit(user, index->low[at + lane].row)) {
                return false;
            }
        }
    }
    return true;
}

bool LANE_NAME(search_group)(const tuff_entities *entities, const entity_group *group,
                             const coarse_box *box, row_visitor visit, void *user) {
    const entity_index *index = &entities->index;
    uint32_t first[3], span[3], wrap[3];
    FOR_AXES (a) {
        wrap[a] = UINT32_MAX >> group->shift[a];
        first[a] = cell_of_coarse(group, a, box->min[a] - group->extent[a]);
        span[a] = ((cell_of_coarse(group, a, box->max[a]) - first[a]) & wrap[a]) + 1;
    }
    /* The same test on every back end, since it decides the order of the visits. */
    if ((uint64_t)span[1] * span[2] * 8 >= group->count ||
        span[0] > group->key_mask / span[1] / span[2]) {
        return scan(index, group, group->first, group->first + group->count, NULL, box, visit,
                    user);
    }
    for (uint32_t y = 0; y < span[1]; y++) {
        for (uint32_t z = 0; z < span[2]; z++) {
            cell_run run = {{0, (first[1] + y) & wrap[1], (first[2] + z) & wrap[2]}, 0};
            uint32_t row_key = run.cell[1] * group->key_step[1] + run.cell[2] * group->key_step[2];
            /* A run is cut where the keys or the coordinates wrap. */
            for (uint32_t x = 0; x < span[0]; x += run.length) {
                run.cell[0] = (first[0] + x) & wrap[0];
                uint32_t key = (row_key + run.cell[0]) & group->key_mask;
                run.length = (uint32_t)min_i64(
                    span[0] - x, min_i64(group->key_mask - key, wrap[0] - run.cell[0]) + 1);
                if (!scan(index, group, group->table[key], group->table[key + run.length], &run,
                          box, visit, user)) {
                    return false;
                }
            }
        }
    }
    return true;
}
