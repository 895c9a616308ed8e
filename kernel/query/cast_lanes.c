/* Rays, casts and sounds. */
#include "query/oriented.h"
#include "query/ships.h"
#include "query/sweeps.h"

/** The starts that are tried for a ray on a surface: a grid step forwards and backwards on each
 * axis, and then the eight corners a touch away. */
#define STEP_TRIES 2
#define START_TRIES (STEP_TRIES + 8)
/** Along the axes that a ray moves on, it is further to the outside of a slope. */
#define HULL_TOUCHES 4

static NOINLINE void search_scene(hit_search *best, collider_kind kind, const row_list *list) {
    search *finder = &best->search;
    (kind == COLLIDER_POINT ? LANE_NAME(search_blocks_along_rays)
                            : LANE_NAME(search_blocks_along_paths))(finder, list);
    const tuff_entities *store = finder->scene->entities;
    if (!store || !(store->index.present & ~store->fleet.whole_groups)) {
        return;
    }
    row_list open;
    clear_list(&open);
    for (int at = 0; at < list->count; at += LANES) {
        const lane_i32 row = lane_load(list->rows + at);
        const lane_f32 horizon = lane_from_bits(lane_gather(horizon_of(finder->rows, 0), row * 4));
        add_rows(&open, mask_first(list->count - at) & lane_at_least(horizon, 0.0f), row);
    }
    pad_list(&open);
    LANE_NAME(search_entities_along_paths)(finder, &open);
}

/** Forgets what a ray has found, and moves its start by `steps` on each axis that it moves along.
 */
static void restart(hit_search *best, int32_t row, int32_t steps, unsigned backwards,
                    int32_t shift[3]) {
    tile *rows = best->search.rows;
    FOR_AXES (a) {
        const float unit = rows->direction[row].real[a];
        shift[a] = unit == 0.0f ? 0 : (unit > 0.0f) != (backwards >> a & 1) ? steps : -steps;
        rows->center[row].whole[a] += shift[a];
    }
    best->hits->rank[row] = RANK_NONE;
    *horizon_of(rows, row) = REACH_OF(rows->direction[row].real[3]);
}

/** Takes a ray back to its true start, and measures its hit from there. */
static void undo_shift(hit_search *best, int32_t row, const int32_t shift[3]) {
    tile *rows = best->search.rows;
    float *surface = best->hits->surface[row].real, raised = 0.0f, rate = 0.0f;
    FOR_AXES (a) {
        rows->center[row].whole[a] -= shift[a];
    }
    if (best->hits->rank[row] == RANK_NONE) {
        return;
    }
    FOR_AXES (a) {
        raised += surface[a] * (float)shift[a] * (float)GRID_STEP;
        rate += surface[a] * rows->direction[row].real[a];
    }
    const float distance = surface[3] + (rate < 0.0f ? raised / rate : 0.0f);
    surface[3] = distance > surface[3] * 0x1p-10f ? distance : 0.0f;
}

/** A ray that starts on the surface of a piece is inside if that surface is buried. So it is cast
 *  again from places nearby, until one is free. From there it hits at once if it heads in. */
static NOINLINE void settle_starts(hit_search *best, row_list *unsettled) {
    int32_t shifts[TILE_ROWS][3], reach[TILE_ROWS];
    for (const int32_t *row = unsettled->rows; row < unsettled->rows + unsettled->count; row++) {
        reach[*row] = GRID_TOUCH * (best->hits->rank[*row] == RANK_ON_HULL ? HULL_TOUCHES : 1);
    }
    /* The last try is from the true start again, to name what holds it. */
    for (int try = 0; try <= START_TRIES && unsettled->count > 0; try++) {
        for (int i = 0; i < unsettled->count; i++) {
            const int32_t row = unsettled->rows[i], steps = try < STEP_TRIES    ? 1
                                                            : try < START_TRIES ? reach[row]
                                                                                : 0;
            restart(best, row, steps,
                    try < STEP_TRIES ? (unsigned)try * 7 : (unsigned)(try - STEP_TRIES), shifts[i]);
        }
        pad_list(unsettled);
        search_scene(best, COLLIDER_POINT, unsettled);
        int kept = 0;
        for (int i = 0; i < unsettled->count; i++) {
            const int32_t row = unsettled->rows[i];
            undo_shift(best, row, shifts[i]);
            unsettled->rows[kept] = row;
            kept += best->hits->rank[row] < RANK_TIME;
        }
        unsettled->count = kept;
    }
}

static void settle_rays(hit_search *best, const row_list *list) {
    row_list unsettled;
    clear_list(&unsettled);
    for (int at = 0; at < list->count; at += LANES) {
        const int32_t *ranks = best->hits->rank;
        const lane_i32 row = lane_load(list->rows + at),
                       rank = rows_are_adjacent(list->rows + at) ? lane_load(ranks + list->rows[at])
                                                                 : lane_gather(ranks, row);
        add_rows(&unsettled,
                 mask_first(list->count - at) &
                     lane_within(rank - RANK_ON_HULL, RANK_TIME - RANK_ON_HULL),
                 row);
    }
    if (unsettled.count > 0) {
        settle_starts(best, &unsettled);
    }
}

/** Asks the row's own collector, and throws away what that keeps. */
static float time_to_box(search *self, const candidates *box) {
    const int32_t row = box->row[0];
    const float horizon = *horizon_of(self->rows, row);
    tile_hits hits;
    hit_search trial = {.search = *self, .hits = &hits};
    hits.rank[row] = RANK_NONE;
    hits.order[row] = 0;
    self->collect(&trial.search, box);
    *horizon_of(self->rows, row) = horizon;
    if (hits.rank[row] < RANK_TIME) {
        return 0.0f;
    }
    return hits.rank[row] < RANK_NONE && hits.surface[row].real[3] <= horizon
               ? hits.surface[row].real[3]
               : NEVER;
}

void LANE_NAME(cast_rows)(hit_search *best, collider_kind kind, const row_list *list) {
    best->search.collect = kind == COLLIDER_POINT     ? LANE_NAME(collect_rays)
                           : kind == COLLIDER_BOX     ? LANE_NAME(collect_box_casts)
                           : kind == COLLIDER_SPHERE  ? LANE_NAME(collect_sphere_casts)
                           : kind == COLLIDER_CAPSULE ? LANE_NAME(collect_capsule_casts)
                                                      : LANE_NAME(collect_turned_casts);
    best->search.time_to_box = time_to_box;
    best->search.stops_at_cubes = best->search.finishes_rows = true;
    search_scene(best, kind, list);
    if (kind == COLLIDER_POINT) {
        settle_rays(best, list);
    }
    if (best->search.scene->ships) {
        LANE_NAME(find_ship_hits)(best, list, BY_TIME, LANE_NAME(cast_rows));
    }
}

void LANE_NAME(cast_tile)(const void *job, size_t first, int count) {
    const query *asked = job;
    tile rows;
    tile_hits hits;
    row_list lists[COLLIDER_KINDS];
    hit_search best = {
        {.scene = &asked->scene, .rows = &rows}, &hits, asked->any_hit, asked->out.point.x != NULL};
    LANE_NAME(read_tile)(&asked->scene, &asked->colliders, first, count, &rows, lists);
    best.search.common_extent = find_common_extent(&asked->colliders, &rows, lists);
    clear_hits(&hits, count);
    for (collider_kind kind = 0; kind < COLLIDER_KINDS; kind++) {
        if (lists[kind].count > 0) {
            LANE_NAME(cast_rows)(&best, kind, &lists[kind]);
        }
    }
    LANE_NAME(write_hits)(asked, first, count, &rows, &hits);
}
