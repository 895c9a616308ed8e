/* Searches the sources for the full pass: once for a group, and again for a question that reaches
 * past what was gathered. */
#include "broad/outlines.h"
#include "motion/slots.h"

/** A search reaches this far past its region, and by this share of its size, to cover rounding. */
#define SEARCH_MARGIN (2 * TOUCH)
#define SEARCH_ROUNDING 0x1p-21
/** A shorter path is cheaper to search by its bounds. */
#define LONG_PATH 4.0
/** Of the blocks around a box of more cells than this, only samples are offered. */
#define LARGE_BOX 4096.0

/** Rows as a tile has them. Each array holds one word of its quads. */
typedef struct aimed_rows {
    _Alignas(64) int32_t chunk[3][LANES];
    int32_t center[3][LANES];
    float extent[3][LANES];
} aimed_rows;

/** For the vector that begins at row `first`. A centre beyond the world's edge is brought back, and
 * its extent grown. */
ALWAYS_INLINE void fit_rows(const surroundings *around, int first, const wide center[3],
                            const wide extent[3], aimed_rows *to, int at) {
    FOR_AXES (a) {
        const wide home = wide_load_i32(around->home_by_axis[a] + first),
                   middle = wide_on_grid(center[a]);
        const wide chunk =
                       !around->asked
                           ? home
                           : wide_min(wide_max(home + wide_round(middle * (1.0 / DIM) - 0.5, 1.0),
                                               INT32_MIN),
                                      INT32_MAX),
                   local = middle - (chunk - home) * DIM,
                   kept = wide_min(wide_max(local, -4.0), DIM + 4.0);
        wide_store_i32(to->chunk[a] + at, chunk);
        wide_store_i32(to->center[a] + at, kept * GRID_ONE);
        wide_store_f32(to->extent[a] + at,
                       wide_on_grid((extent[a] + wide_abs(local - kept) + SEARCH_MARGIN) *
                                    (1.0 + SEARCH_ROUNDING)));
    }
}

ALWAYS_INLINE void fit_bounds(const surroundings *around, int first, const wide_bounds *region,
                              aimed_rows *to, int at) {
    wide center[3], extent[3];
    FOR_AXES (a) {
        center[a] = (region->min[a] + region->max[a]) * 0.5;
        extent[a] = (region->max[a] - region->min[a]) * 0.5;
    }
    fit_rows(around, first, center, extent, to, at);
}

/** Sets some rows of the tile from a vector that begins at `first`, and adds them to a list. */
static void aim_rows(tile *rows, int first, unsigned lanes, const aimed_rows *from,
                     row_list *list) {
    FOR_LANES (lane, lanes) {
        const int row = first + (int)lane;
        FOR_AXES (a) {
            rows->chunk[row].whole[a] = from->chunk[a][lane];
            rows->center[row].whole[a] = from->center[a][lane];
            rows->extent[row].real[a] = from->extent[a][lane];
        }
        rows->center[row].whole[3] = 0;
        rows->extent[row].real[3] = rows->direction[row].real[3] = *horizon_of(rows, row) = 0.0f;
    }
    add_rows(list, mask_from_bits(lanes), lane_numbers() + first);
}

static void aim_at_bounds(surroundings *around, int first, unsigned lanes,
                          const wide_bounds *region, row_list *list) {
    aimed_rows aimed;
    fit_bounds(around, first, region, &aimed, 0);
    aim_rows(&around->rows, first, lanes, &aimed, list);
}

/** The same for the regions of the LANES rows from `first`, which are still in their own chunks. */
ALWAYS_INLINE void aim_at_regions(surroundings *around, int first, row_list *list) {
    aimed_rows aimed = {0};
    unsigned wanted = 0;
    for (int at = 0; at < LANES && &around->near[(first + at) / WIDE] < around->gathered_end;
         at += WIDE) {
        const nearby *near = &around->near[(first + at) / WIDE];
        fit_bounds(around, first + at, &near->region, &aimed, at);
        wanted |= (near->present & ~near->lacks_solids) << at;
    }
    lane_i32 center[3], low[3], high[3];
    lane_f32 extent[3];
    FOR_AXES (a) {
        center[a] = lane_load(aimed.center[a]);
        extent[a] = lane_load_f32(aimed.extent[a]);
        const lane_i32 half =
            lane_truncate(lane_min(extent[a], (float)MAX_OUTLINED_SIZE) * (float)GRID_ONE);
        low[a] = center[a] - half;
        high[a] = center[a] + half;
    }
    const outline_limits limits = limits_of_steps(low, high);
    const lane_mask small = lane_at_most(lane_largest(extent), MAX_OUTLINED_SIZE / 2.0f);
    lane_store_records(around->limits + first, lane_select(small, limits.above & INT32_MAX, -1),
                       limits.below, lane_int(0), lane_int(0));
    store_whole_quads(around->rows.center + first, center, lane_int(0));
    store_vector_quads(around->rows.extent + first, extent, lane_float(0.0f));
    lane_store(around->rows.kind + first, lane_int(COLLIDER_BOX));
    clear_horizons(&around->rows, first);
    add_rows(list, mask_from_bits(wanted), lane_numbers() + first);
}

/** Takes those whose paths are long enough for that to pay, and returns them. */
static unsigned aim_along_paths(surroundings *around, int first, unsigned lanes,
                                const question *asked, row_list *list) {
    wide along[3], extent[3];
    FOR_AXES (a) {
        along[a] = asked->to[a] - asked->from[a];
        extent[a] = asked->half[a] + wide_abs(along[a]) * SEARCH_ROUNDING;
    }
    const wide lengths = wide_sqrt(wide_dot(along, along));
    lanes &= asked->travels ? wide_bits(wide_at_least(lengths, LONG_PATH)) : 0;
    if (!lanes) {
        return 0;
    }
    aimed_rows aimed;
    fit_rows(around, first, asked->from, extent, &aimed, 0);
    aim_rows(&around->rows, first, lanes, &aimed, list);
    FOR_LANES (lane, lanes) {
        const int row = first + (int)lane;
        const double length = wide_get(lengths, (int)lane);
        FOR_AXES (a) {
            const double part = wide_get(along[a], (int)lane);
            const bool moves = fabs(part) > GRID_STEP;
            around->rows.direction[row].real[a] = moves ? (float)(part / length) : 0.0f;
            around->rows.inverse[row].real[a] = moves ? (float)(length / part) : NEVER_INVERSE;
        }
        around->rows.direction[row].real[3] = *horizon_of(&around->rows, row) =
            (float)(length * (1.0 + SEARCH_ROUNDING));
    }
    return lanes;
}

static void search_rows(surroundings *around, row_list *list, bool along_paths) {
    const scene *seen = around->finder.scene;
    if (list->count == 0) {
        return;
    }
    pad_list(list);
    if (seen->world) {
        (along_paths ? LANE_NAME(search_blocks_along_paths)
                     : LANE_NAME(search_blocks_in_bounds))(&around->finder, list);
    }
    if (!seen->entities) {
        return;
    }
    for (int i = 0; around->job->others.along[0] && i < list->count; i++) {
        reach_moving_entities(&around->job->others, around->rows.extent[list->rows[i]].real);
    }
    (along_paths ? LANE_NAME(search_entities_along_paths)
                 : LANE_NAME(search_entities_in_bounds))(&around->finder, list);
    if (seen->ships) {
        gather_ships(around, list, along_paths);
    }
}

void gather_nearby(surroundings *around, int first, int count) {
    const scene *seen = &around->job->scene;
    row_list list;
    around->finder = (search){.scene = seen,
                              .rows = &around->rows,
                              .collect = keep_candidates,
                              .collect_outlines = seen->skips_short_cuts ? NULL : keep_outlines,
                              .collect_cubes = seen->skips_short_cuts ? NULL : keep_cubes};
    around->asked = NULL;
    if (around->turned) {
        around->turned->clearings = 0;
        around->turned->count = around->turned->plane_count = 0;
    }
    around->gathered = &around->near[first / WIDE];
    around->gathered_end = around->gathered + (count + WIDE - 1) / WIDE;
    share_slots(around);
    clear_list(&list);
    for (int done = 0; done < count; done += LANES) {
        aim_at_regions(around, first + done, &list);
    }
    search_rows(around, &list, false);
    around->finder.collect_outlines = NULL;
    around->finder.collect_cubes = NULL;
}

static void search_lanes(surroundings *around, const scene *seen, int first, unsigned lanes) {
    const wide_bounds region = bounds_asked(around->asked);
    row_list in_bounds, on_paths;
    around->finder.scene = seen;
    in_bounds.count = on_paths.count = 0;
    lanes ^= aim_along_paths(around, first, lanes, around->asked, &on_paths);
    aim_at_bounds(around, first, lanes, &region, &in_bounds);
    search_rows(around, &in_bounds, false);
    search_rows(around, &on_paths, true);
}

static NOINLINE void search_for_large_boxes(surroundings *around, const scene *seen, int first,
                                            unsigned lanes) {
    const wide_bounds region = bounds_asked(around->asked);
    scene rest = *seen;
    row_list aimed;
    unsigned lack_missing = 0;
    aimed.count = 0;
    around->finder.scene = seen;
    aim_at_bounds(around, first, lanes, &region, &aimed);
    FOR_LANES (lane, lanes) {
        lack_missing |= (unsigned)sample_blocks(around, first + (int)lane) << lane;
    }
    rest.world = NULL;
    search_lanes(around, &rest, first, lanes);
    rest.world = seen->world;
    rest.entities = NULL;
    rest.solids = false;
    search_lanes(around, &rest, first, lack_missing);
}

void ask_sources(surroundings *around, nearby *near, question *asked, slot_fold fold,
                 unsigned lanes) {
    const int first = (int)(near - around->near) * WIDE;
    const wide *half = asked->half;
    scene seen = around->job->scene;
    seen.solids = !asked->senses;
    seen.missing &= !asked->senses;
    seen.sensors &= asked->senses;
    seen.entity_kinds = asked->senses ? SEES_AREAS : SEES_SOLIDS;
    seen.world = seen.solids || seen.sensors ? seen.world : NULL;
    around->asked = asked;
    around->fold = fold;
    around->turns = 0;
    lanes &= wide_bits(wide_at_least(asked->horizon, 0.0));
    /* How far a box must be pushed does depend on where each block lies. */
    const unsigned large =
        seen.world && !around->job->unsticks && !seen.skips_short_cuts
            ? lanes & wide_bits(wide_greater((half[0] + 0.5) * (half[1] + 0.5) * (half[2] + 0.5),
                                             LARGE_BOX / 8))
            : 0;
    search_lanes(around, &seen, first, lanes & ~large);
    if (large) {
        search_for_large_boxes(around, &seen, first, large);
    }
    fold(asked, near);
    around->finder.scene = &around->job->scene;
    around->asked = NULL;
}
