/* Distances. A hit's rank is its squared distance. */
#include "query/distance.h"

#include "geometry/distance.h"
#include "geometry/sphere.h"
#include "query/meets.h"
#include "query/ships.h"
#include "simd/backend.h"

/** Entities are looked for this far at first, and then this many times further in each round. */
#define FIRST_ENTITY_REACH 8.0f
#define ENTITY_REACH_GROWTH 4.0f
/** A point that is nearer to a hull than a touch may be inside it by the bytecode's own floats. */
#define TOUCH_SQUARED (TUFF_TOUCH * TUFF_TOUCH)

/** Goes on from the bounds of hulls to the hulls themselves. */
static void measure_hulls(const search *finder, const candidates *found, const lane_i32 center[3],
                          const lane_f32 *horizon, unsigned lanes, lane_f32 offset[3],
                          lane_hits *hits) {
    float offsets[3][LANES];
    int32_t steps[3][LANES];
    const lane_mask taken = mask_from_bits(lanes);
    FOR_AXES (a) {
        lane_store_f32(offsets[a], offset[a]);
        lane_store(steps[a], lane_int(0));
    }
    while (lanes) {
        const wide_pick pick = pick_lanes(&lanes);
        wide local[3], way[3];
        const wide_hulls hulls = pick_hulls(finder, found, &pick, center, local);
        hull_nearest(&hulls, local, wide_from_f32(horizon, &pick), way);
        for (int i = 0; i < pick.count; i++) {
            FOR_AXES (a) {
                const double nearest = clamp_f64(wide_get(local[a] + way[a], i), -1.0, 2.0);
                offsets[a][pick.lane[i]] = (float)wide_get(way[a], i);
                steps[a][pick.lane[i]] = (int32_t)grid_floor(grid_nearest(nearest));
            }
        }
    }
    FOR_AXES (a) {
        offset[a] = lane_load_f32(offsets[a]);
        hits->point[a].blocks = lane_select(taken, found->box.cell[a], hits->point[a].blocks);
        hits->point[a].steps = lane_select(taken, lane_load(steps[a]), hits->point[a].steps);
    }
}

/** A point is on a face exactly, so that it is as good far from the row as near. */
ALWAYS_INLINE void nearest_in_box(const candidates *found, const lane_i32 center[3],
                                  const lane_gaps *gaps, lane_fixed point[3]) {
    const lane_box *box = &found->box;
    FOR_AXES (a) {
        const lane_mask below = lane_greater(gaps->low[a], 0.0f),
                        above = lane_less(gaps->high[a], 0.0f);
        point[a].blocks = lane_select(below, box->cell[a] - box->spread[a],
                                      lane_select(above, box->cell[a] + box->spread[a], 0));
        point[a].steps =
            lane_select(below, box->min[a], lane_select(above, box->max[a], center[a]));
    }
}

ALWAYS_INLINE void set_extent(tile *rows, int32_t row, float reach) {
    rows->extent[row] = (quad){.real = {reach, reach, reach, 0.0f}};
}

static void collect_nearest(search *self, const candidates *found) {
    hit_search *best = (hit_search *)self;
    const lane_i32 row = lane_load(found->row);
    const lane_f32 reach =
        DISTANCE_SLACK(lane_from_bits(lane_gather(horizon_of(self->rows, 0), row * 4)));
    lane_i32 center[4];
    lane_f32 offset[3];
    lane_hits hits;
    lane_gather_records(self->rows->center, found->row, center);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    box_nearest(&gaps, offset);
    hits.hit = found->live & lane_at_most(lane_dot(offset, offset), reach * reach);
    if (!mask_any(hits.hit)) {
        return;
    }
    lane_mask inside = holds_center(&gaps);
    const unsigned hulls = hull_lanes(found, hits.hit);
    if (best->wants_points || hulls) {
        nearest_in_box(found, center, &gaps, hits.point);
    }
    if (hulls) {
        measure_hulls(self, found, center, &reach, hulls, offset, &hits);
        if (mask_bits(inside & lane_less(lane_dot(offset, offset), TOUCH_SQUARED)) & hulls) {
            inside = mask_from_bits(LANE_NAME(points_meet)(self, found));
        } else {
            inside = mask_without(inside, mask_from_bits(hulls));
        }
    }
    const lane_f32 squared = lane_select(inside, lane_float(0.0f), lane_dot(offset, offset)),
                   limit = lane_from_bits(lane_gather(&self->rows->direction->real[3], row * 4));
    const lane_i32 key = distance_key(squared);
    hits.hit &= lane_at_most(key, distance_key(limit * limit));
    hits.rank = lane_select(inside, lane_int(RANK_INSIDE), key + RANK_TIME);
    hits.order = found->piece;
    if (found->owner == OWNER_BLOCK) {
        hits.order = column_number(found->box.cell[0] - (center[0] >> GRID_BITS),
                                   found->box.cell[2] - (center[2] >> GRID_BITS))
                         << 24 |
                     layer_number(found->box.cell[1] - (center[1] >> GRID_BITS), center[1]);
    }
    hits.order |= (int32_t)found->owner << ORDER_OWNER_SHIFT;
    hits.horizon = hits.distance = lane_sqrt(squared);
    const lane_f32 scale =
        lane_select(lane_greater(squared, 0.0f), -1.0f / lane_max(hits.distance, 1e-30f), 0.0f);
    FOR_AXES (a) {
        hits.normal[a] = offset[a] * scale;
    }
    LANE_NAME(keep_hits)(best, found, &hits, true);
    /* A tree of pieces is searched within the row's bounds. */
    if (found->owner == OWNER_BLOCK && self->scene->usage.partial) {
        FOR_LANES (lane, mask_bits(hits.hit)) {
            set_extent(self->rows, found->row[lane],
                       DISTANCE_SLACK(*horizon_of(self->rows, found->row[lane])));
        }
    }
}

/** Makes each row's bounds hold its horizon or `most`, whichever is less. */
static void bound_rows(tile *rows, const row_list *list, float most) {
    for (const int32_t *row = list->rows; row < list->rows + list->count; row++) {
        const float horizon = *horizon_of(rows, *row);
        set_extent(rows, *row, DISTANCE_SLACK(horizon < most ? horizon : most));
    }
}

static void find_nearest_aboard(hit_search *best, collider_kind kind, const row_list *list) {
    (void)kind;
    LANE_NAME(find_nearest_solids)(best, list);
}

static void search_entities_nearby(hit_search *best, const row_list *list) {
    search *finder = &best->search;
    row_list open = *list;
    float most = FIRST_ENTITY_REACH;
    while (open.count > 0) {
        const int count = open.count;
        bound_rows(finder->rows, &open, most);
        LANE_NAME(search_entities_in_bounds)(finder, &open);
        LANE_NAME(find_ship_hits)(best, &open, BY_DISTANCE, find_nearest_aboard);
        clear_list(&open);
        for (int at = 0; at < count; at += LANES) {
            const lane_i32 row = lane_load(open.rows + at);
            const lane_f32 horizon =
                lane_from_bits(lane_gather(horizon_of(finder->rows, 0), row * 4));
            add_rows(&open, mask_first(count - at) & lane_greater(horizon, most), row);
        }
        pad_list(&open);
        most *= ENTITY_REACH_GROWTH;
    }
}

void LANE_NAME(find_nearest_solids)(hit_search *best, const row_list *list) {
    search *finder = &best->search;
    finder->collect = collect_nearest;
    if (finder->scene->usage.partial) {
        bound_rows(finder->rows, list, TUFF_MAX_LENGTH);
    }
    LANE_NAME(search_blocks_nearby)(finder, list);
    if (finder->scene->entities) {
        search_entities_nearby(best, list);
    }
}

/** Gives points that have been read their limits, and lists those that are still valid. */
static void read_limits(const collider_arrays *from, size_t first, int count, tile *to,
                        row_list *list) {
    const lane_f32 zero = lane_float(0.0f), nowhere[3] = {zero, zero, zero};
    clear_list(list);
    for (int at = 0; at < count; at += LANES) {
        const lane_f32 given = load_floats(from->lengths, rows_at(first, at, count), from->length);
        const lane_mask valid = lane_equal(lane_load(to->kind + at), COLLIDER_POINT) &
                                lane_at_least(given, 0.0f) & lane_at_most(given, TUFF_MAX_LENGTH);
        const lane_f32 limit = lane_select(valid, lane_abs(given), zero);
        store_vector_quads(to->direction + at, nowhere, limit);
        store_vector_quads(to->inverse + at, nowhere, limit);
        lane_store(to->kind + at, lane_select(valid, lane_int(COLLIDER_POINT), COLLIDER_INVALID));
        add_rows(list, valid, lane_numbers() + at);
    }
    pad_list(list);
}

void LANE_NAME(distance_tile)(const void *job, size_t first, int count) {
    query asked = *(const query *)job;
    tile rows;
    tile_hits hits;
    row_list lists[COLLIDER_KINDS];
    hit_search best = {.search = {.scene = &asked.scene, .rows = &rows},
                       .hits = &hits,
                       .wants_points = asked.out.point.x != NULL};
    LANE_NAME(read_tile)(&asked.scene, &asked.colliders, first, count, &rows, lists);
    read_limits(&asked.colliders, first, count, &rows, &lists[COLLIDER_POINT]);
    clear_hits(&hits, count);
    LANE_NAME(find_nearest_solids)(&best, &lists[COLLIDER_POINT]);
    /* The answers are written as a cast's are, with a distance, a normal and a point. */
    asked.colliders.travels = true;
    LANE_NAME(write_hits)(&asked, first, count, &rows, &hits);
}
