/* How deep boxes stand in sensors. The job is a query, whose `distance` gets the depths. */
#include "query/meets.h"
#include "simd/backend.h"

typedef struct fluid_search {
    search finder;
    overlap_test test;
    _Alignas(64) float depth[TILE_BUFFER];
} fluid_search;

static void collect_deepest(search *finder, const candidates *found) {
    fluid_search *fluids = (fluid_search *)finder;
    const unsigned met = fluids->test(finder, found);
    lane_i32 center[4];
    lane_f32 half[4];
    float depths[LANES];
    lane_gather_records(finder->rows->center, found->row, center);
    load_halves(finder, found->row, half);
    lane_store_f32(depths,
                   lane_min(gaps_from_box(&found->box, center, half).high[1], 2.0f * half[1]));
    FOR_LANES (lane, met) {
        float *deepest = &fluids->depth[found->row[lane]];
        *deepest = depths[lane] > *deepest ? depths[lane] : *deepest;
    }
}

void LANE_NAME(measure_fluids)(const void *job, size_t first, int count) {
    const query *asked = job;
    tile rows;
    row_list lists[COLLIDER_KINDS];
    fluid_search fluids = {
        .finder = {.scene = &asked->scene, .rows = &rows, .collect = collect_deepest}};
    LANE_NAME(read_tile)(&asked->scene, &asked->colliders, first, count, &rows, lists);
    for (collider_kind kind = COLLIDER_POINT; kind <= COLLIDER_BOX; kind++) {
        fluids.test = overlap_test_for(kind);
        if (lists[kind].count > 0 && asked->scene.sensors) {
            LANE_NAME(search_blocks_in_bounds)(&fluids.finder, &lists[kind]);
        }
        if (lists[kind].count > 0 && asked->scene.entities) {
            LANE_NAME(search_entities_in_bounds)(&fluids.finder, &lists[kind]);
        }
    }
    for (int done = 0; done < count; done += LANES) {
        const lane_rows these = rows_at(first, done, count);
        const lane_f32 depth = lane_load_f32(fluids.depth + done);
        const lane_mask invalid = lane_equal(lane_load(rows.kind + done), COLLIDER_INVALID);
        store_elements(asked->out.distance, 0, sizeof(float), these, lane_bits_of(depth));
        store_elements(asked->out.flags, 0, 1, these,
                       lane_flag(invalid, TUFF_HIT_INVALID) |
                           lane_flag(lane_greater(depth, 0.0f), TUFF_HIT));
    }
}
