/* The blocks along the paths of colliders. All the rows of a tile stride forward together, each as
 * far as one probe covers, and those whose horizon they have passed drop out. */
#include "broad/queue.h"

/** A row that could stride less than this along an axis is too large for single probes. */
#define LEAST_ROOM 0.5f
/** Covers the rounding of a place on the path, with TIME_ROUNDING of the distance gone. */
#define PLACE_ROUNDING 0x1p-14f
/** Left free in a probe for that rounding, at the longest length. */
#define ROUNDING_ROOM 0.25f

typedef struct stride_front {
    row_list list;
    _Alignas(64) float time[TILE_BUFFER];
} stride_front;

/** How far along each axis a collider can go within one probe. */
ALWAYS_INLINE void find_room(const scene *seen, const lane_f32 extent[3], lane_f32 room[3]) {
    FOR_AXES (a) {
        room[a] = ((float)(a == 1 ? probe_height(seen) : PROBE_WIDTH) - 1.0f - ROUNDING_ROOM) -
                  2.0f * extent[a];
    }
}

ALWAYS_INLINE void aim_stride(candidate_queue *queue, stride_front *front, int at, probe_aim *aim) {
    const search *finder = queue->finder;
    const int32_t *rows = front->list.rows + at;
    const lane_mask live = mask_first(front->list.count - at);
    lane_i32 home[4], center[4], low[3], high[3];
    lane_f32 extent[4], unit[4], inverse[4], room[3];
    lane_gather_records(finder->rows->chunk, rows, home);
    lane_gather_records(finder->rows->center, rows, center);
    lane_gather_quads(finder->rows->extent, rows, extent);
    lane_gather_quads(finder->rows->direction, rows, unit);
    lane_gather_quads(finder->rows->inverse, rows, inverse);
    find_room(finder->scene, extent, room);
    FOR_AXES (a) {
        room[a] *= lane_abs(inverse[a]);
    }
    const lane_f32 begin = lane_select(live, lane_load_f32(front->time + at), 0.0f),
                   end = lane_min(begin + lane_least(room), inverse[3]),
                   rounding = end * TIME_ROUNDING + PLACE_ROUNDING;
    FOR_AXES (a) {
        const lane_f32 start = lane_to_f32(center[a]) * (float)GRID_STEP, from = unit[a] * begin,
                       to = unit[a] * end, reach = extent[a] + rounding;
        low[a] = lane_floor(start + lane_min(from, to) - reach);
        high[a] = lane_floor(start + lane_max(from, to) + reach);
    }
    lane_store_f32(front->time + at, end);
    aim_probe(finder->scene, &queue->view, lane_load(rows), home, low, high, live, aim);
    if (finder->scene->missing) {
        LANE_NAME(offer_missing)(queue, &live, rows, low, high);
    }
}

/** Queues the probe's cubes that each row's bounds pass through. */
ALWAYS_INLINE void queue_cubes_in_the_way(candidate_queue *queue, const int32_t *rows,
                                          const lane_probe *probe) {
    const tile *from = queue->finder->rows;
    lane_i32 center[4];
    lane_f32 extent[4], inverse[4], first[3], last[3];
    lane_gather_records(from->center, rows, center);
    lane_gather_quads(from->extent, rows, extent);
    lane_gather_quads(from->inverse, rows, inverse);
    FOR_AXES (a) {
        const lane_f32 middle = lane_to_f32(probe->corner[a]) -
                                (lane_to_f32(center[a]) * (float)GRID_STEP - 0.5f),
                       reach = (extent[a] +
                                (lane_abs(middle) * TIME_ROUNDING + (0.5f + PLACE_ROUNDING))) *
                               lane_abs(inverse[a]);
        first[a] = middle * inverse[a] - reach;
        last[a] = middle * inverse[a] + reach;
    }
    const lane_i32 row = lane_load(rows);
    for (int z = 0; z < PROBE_WIDTH; z++) {
        const lane_f32 along = inverse[2] * (float)z, enter = lane_max(first[2] + along, 0.0f),
                       exit = lane_min(last[2] + along, lane_max(inverse[3], 0.0f));
        for (lane_i32 word = probe->cubes[z]; mask_any(lane_nonzero(word)); word &= word - 1) {
            const lane_i32 bit = lane_lowest_bit(word), x = bit >> 3, y = bit & 7;
            const lane_f32 across = lane_to_f32(x) * inverse[0], up = lane_to_f32(y) * inverse[1];
            const lane_mask met =
                lane_at_most(lane_max(lane_max(first[0] + across, first[1] + up), enter),
                             lane_min(lane_min(last[0] + across, last[1] + up), exit));
            queue_cubes(queue, met & lane_nonzero(word), row,
                        (const lane_i32[3]){probe->corner[0] + x, probe->corner[1] + y,
                                            probe->corner[2] + z});
        }
    }
}

static void stride(candidate_queue *queue, stride_front *front) {
    const scene *seen = queue->finder->scene;
    const int count = front->list.count;
    probe_aim aims[AIMED_VECTORS];
    pad_list(&front->list);
    for (int done = 0; done < count; done += AIMED_ROWS) {
        const int vectors = ((int)min_i64(count - done, AIMED_ROWS) + LANES - 1) / LANES;
        for (int i = 0; i < vectors; i++) {
            aim_stride(queue, front, done + i * LANES, &aims[i]);
            fetch_probe(seen, &aims[i]);
        }
        for (int i = 0; i < vectors; i++) {
            const int32_t *rows = front->list.rows + done + i * LANES;
            const lane_probe probe = read_probe(seen, &aims[i]);
            if (mask_any(probe.any_cube)) {
                queue_cubes_in_the_way(queue, rows, &probe);
            }
            queue_partial(queue, probe.any_partial, lane_load(rows), &probe);
        }
    }
    LANE_NAME(flush_queue)(queue);
    clear_list(&front->list);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 row = lane_load(front->list.rows + at), time = lane_load(front->time + at);
        const lane_f32 horizon =
            lane_from_bits(lane_gather(horizon_of(queue->finder->rows, 0), row * 4));
        const lane_mask goes_on = mask_first(count - at) & lane_less(lane_from_bits(time), horizon);
        append_lanes(front->time, front->list.count, goes_on, time);
        add_rows(&front->list, goes_on, row);
    }
}

/** Cuts what is in `cells` but not in `done` into slabs, and returns how many. */
static int subtract(range cells, const range *done, range slabs[6]) {
    const range shared = range_intersection(cells, done);
    if (range_is_empty(&shared)) {
        slabs[0] = cells;
        return 1;
    }
    int count = 0;
    for (int a = 0; a < 3; a++) {
        if (cells.min[a] < shared.min[a]) {
            slabs[count] = cells;
            slabs[count++].max[a] = shared.min[a] - 1;
        }
        if (cells.max[a] > shared.max[a]) {
            slabs[count] = cells;
            slabs[count++].min[a] = shared.max[a] + 1;
        }
        cells.min[a] = shared.min[a];
        cells.max[a] = shared.max[a];
    }
    return count;
}

/** A large collider fills vectors by itself. Its strides grow, and each looks only at new cells. */
static void stride_alone(candidate_queue *queue, int32_t row) {
    tile *rows = queue->finder->rows;
    const float *extent = rows->extent[row].real;
    const double longest = max_f64(max_f64(extent[0], extent[1]), max_f64(extent[2], 16.0));
    range done = range_of_nothing();
    double begin = 0.0, end = 0.0;
    do {
        range cells, slabs[6];
        FOR_AXES (a) {
            const double start = rows->center[row].whole[a] * GRID_STEP,
                         unit = rows->direction[row].real[a],
                         reach = extent[a] + end * TIME_ROUNDING + PLACE_ROUNDING;
            cells.min[a] = floor_i64(start + min_f64(unit * begin, unit * end) - reach);
            cells.max[a] = floor_i64(start + max_f64(unit * begin, unit * end) + reach);
        }
        const int count = subtract(cells, &done, slabs);
        for (int i = 0; i < count; i++) {
            if (!LANE_NAME(queue_range)(queue, row, slabs[i])) {
                return;
            }
        }
        LANE_NAME(flush_queue)(queue);
        done = cells;
        begin = end;
        end = min_f64(begin + min_f64(2.0 + begin / 2, longest), *horizon_of(rows, row));
    } while (begin < end);
}

void LANE_NAME(search_blocks_along_paths)(search *finder, const row_list *list) {
    if (!finder->scene->world) {
        return;
    }
    candidate_queue queue;
    stride_front front;
    begin_queue(&queue, finder, true);
    clear_list(&front.list);
    for (int at = 0; at < list->count; at += LANES) {
        const lane_mask live = mask_first(list->count - at);
        lane_f32 extent[4], room[3];
        lane_gather_quads(finder->rows->extent, list->rows + at, extent);
        find_room(finder->scene, extent, room);
        const lane_mask small = live & lane_at_least(lane_least(room), LEAST_ROOM);
        lane_store_f32(front.time + at, lane_float(0.0f));
        add_rows(&front.list, small, lane_load(list->rows + at));
        FOR_LANES (lane, mask_bits(mask_without(live, small))) {
            stride_alone(&queue, list->rows[at + (int)lane]);
        }
    }
    while (front.list.count > 0) {
        stride(&queue, &front);
    }
}
