/* Finds the entities of a group that a box may touch. */
#include "entity/search.h"

/** A run of cells along X. Other cells share their keys, so each candidate's own cell is checked.
 */
typedef struct cell_run {
    uint32_t cell[3], length;
    uint32_t begin, end; /**< In the sorted arrays. */
} cell_run;

/** Runs are listed before they are scanned, so that their cache misses overlap. */
#define LISTED_RUNS 32

ALWAYS_INLINE lane_mask near_path(const coarse_path *path, const lane_box *sorted) {
    lane_f32 enter = lane_float(0.0f), exit = lane_float(1.0f);
    FOR_AXES (a) {
        const lane_f32 low = (lane_to_f32(sorted->min[a] - path->origin[a]) - path->reach[a]) *
                             path->inverse[a],
                       high = (lane_to_f32(sorted->max[a] - path->origin[a]) + path->reach[a]) *
                              path->inverse[a];
        enter = lane_max(enter, lane_min(low, high));
        exit = lane_min(exit, lane_max(low, high));
    }
    return lane_at_most(enter, exit);
}

/** Narrows the cells along X, counted from `first`, to those whose boxes may meet the path in the
 *  run's row. */
ALWAYS_INLINE void clip_row(const coarse_path *path, const entity_group *group, const cell_run *run,
                            uint32_t first, uint32_t *from, uint32_t *to) {
    double enter = 0.0, exit = 1.0;
    for (int a = 1; a < 3; a++) {
        const double corner = (int32_t)(run->cell[a] << group->shift[a]) - path->origin[a];
        const double low = (corner - path->reach[a]) * path->inverse[a],
                     high = (corner + (1 << group->shift[a]) + group->extent[a] + path->reach[a]) *
                            path->inverse[a];
        enter = max_f64(enter, min_f64(low, high));
        exit = min_f64(exit, max_f64(low, high));
    }
    if (enter > exit) {
        *to = 0;
        return;
    }
    const double origin = path->origin[0] - (int32_t)(first << group->shift[0]),
                 one = path->travel[0] * enter, other = path->travel[0] * exit;
    const int64_t low = (int64_t)(origin + min_f64(one, other) - path->reach[0]) - group->extent[0],
                  high = (int64_t)(origin + max_f64(one, other) + path->reach[0]);
    *from = (uint32_t)max_i64(low >> group->shift[0], 0);
    *to = (uint32_t)min_i64(max_i64((high >> group->shift[0]) + 1, 0), *to);
}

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
            found &= sorted_accept(index, at, box->layers, box->mask);
            if (!mask_any(found)) {
                continue;
            }
        }
        const lane_box sorted = sorted_boxes(index, group, at, lanes_in_order);
        found &= lane_greater(coarse_depth(&wanted, &sorted), 0);
        if (box->path) {
            found &= near_path(box->path, &sorted);
        }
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

static bool scan_runs(const entity_index *index, const entity_group *group, const cell_run *runs,
                      int count, const coarse_box *box, row_visitor visit, void *user) {
    for (int i = 1; i < count; i++) {
        __builtin_prefetch(index->low + runs[i].begin);
    }
    for (const cell_run *run = runs; run < runs + count; run++) {
        if (!scan(index, group, run->begin, run->end, run, box, visit, user)) {
            return false;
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
    cell_run runs[LISTED_RUNS];
    int count = 0;
    for (uint32_t y = 0; y < span[1]; y++) {
        for (uint32_t z = 0; z < span[2]; z++) {
            cell_run run = {.cell = {0, (first[1] + y) & wrap[1], (first[2] + z) & wrap[2]}};
            uint32_t row_key = run.cell[1] * group->key_step[1] + run.cell[2] * group->key_step[2],
                     x = 0, end = span[0];
            if (box->path) {
                clip_row(box->path, group, &run, first[0], &x, &end);
            }
            /* A run is cut where the keys or the coordinates wrap. */
            for (; x < end; x += run.length) {
                run.cell[0] = (first[0] + x) & wrap[0];
                uint32_t key = (row_key + run.cell[0]) & group->key_mask;
                run.length = (uint32_t)min_i64(
                    end - x, min_i64(group->key_mask - key, wrap[0] - run.cell[0]) + 1);
                run.begin = group->table[key];
                run.end = group->table[key + run.length];
                runs[count] = run;
                count = (count + 1) % LISTED_RUNS;
                if (count == 0 && !scan_runs(index, group, runs, LISTED_RUNS, box, visit, user)) {
                    return false;
                }
            }
        }
    }
    return scan_runs(index, group, runs, count, box, visit, user);
}
