/* The areas that entities passed through in the last tick, on a straight way to where they are. */
#include "broad/search.h"
#include "entity/pairs.h"
#include "simd/backend.h"

typedef struct crossing_search {
    search finder;
    size_t first;
    list_sink *sink;
    quad half[TILE_BUFFER], travel[TILE_BUFFER];
} crossing_search;

static void collect_crossed(search *finder, const candidates *found) {
    crossing_search *crossings = (crossing_search *)finder;
    const tuff_entities *entities = finder->scene->entities;
    lane_i32 center[4];
    lane_f32 half[4], travel[4], inverse[3];
    lane_gather_records(finder->rows->center, found->row, center);
    lane_gather_quads(crossings->half, found->row, half);
    lane_gather_quads(crossings->travel, found->row, travel);
    FOR_AXES (a) {
        const lane_f32 back =
            lane_from_bits(lane_gather(entities->travel[a], found->piece)) - travel[a];
        const lane_mask moves = lane_at_least(lane_abs(back), MIN_DIRECTION);
        inverse[a] = lane_select(moves, 1.0f / lane_select(moves, back, 1.0f), NEVER_INVERSE);
        half[a] = lane_max(half[a], TUFF_TOUCH);
    }
    const lane_gaps gaps = core_gaps(gaps_from_box(&found->box, center, half));
    const lane_interval inside = cross_box(&gaps, inverse);
    FOR_LANES (lane, mask_bits(found->live & inside.met & lane_less(inside.exit, 1.0f) &
                               lane_greater(inside.enter, 0.0f))) {
        list_sink *sink = crossings->sink;
        const uint64_t key =
            slots_key(entities->rows.id[lane_get(found->piece, lane)],
                      entities->rows.id[crossings->first + (size_t)found->row[lane]]);
        if (sink->count < sink->capacity) {
            WRITE_ROW(sink->columns[PAIR_SLOTS], sink->count, key);
        }
        sink->count++;
    }
}

void LANE_NAME(list_crossings)(const void *store, size_t first, int count, list_sink *sink) {
    const tuff_entities *entities = store;
    const tuff_boxes boxes = tuff_entities_boxes(entities);
    const collider_arrays colliders = {.count = boxes.count,
                                       .kind = COLLIDER_BOX,
                                       .position = boxes.center,
                                       .halves = boxes.halves};
    const scene seen = {.entities = entities,
                        .rule.kind = RULE_PHYSICS,
                        .entity_kinds = SEES_AREAS,
                        .rule_by_row = true,
                        .row_layers = entities->rows.collision_layers,
                        .row_masks = entities->rows.collision_mask};
    tile rows;
    row_list moved = {0};
    crossing_search crossings;
    crossings.finder = (search){.scene = &seen, .rows = &rows, .collect = collect_crossed};
    crossings.first = first;
    crossings.sink = sink;
    LANE_NAME(read_rows)(&seen, &colliders, first, 0, count, &rows);
    for (int row = 0; row < count; row++) {
        bool has_moved = false;
        crossings.half[row] = crossings.travel[row] = rows.extent[row];
        FOR_AXES (a) {
            const float travel = entities->travel[a][first + (size_t)row];
            crossings.travel[row].real[a] = travel;
            rows.extent[row].real[a] += fabsf(travel) + TUFF_TOUCH;
            has_moved |= travel != 0.0f;
        }
        moved.rows[moved.count] = row;
        moved.count += has_moved && entities->rows.kind[first + (size_t)row] != TUFF_ENTITY_AREA;
    }
    pad_list(&moved);
    if (moved.count > 0) {
        LANE_NAME(search_entities_in_bounds)(&crossings.finder, &moved);
    }
}
