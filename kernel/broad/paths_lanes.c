/* The blocks along the paths of colliders. All the rows of a tile stride forward together, each as
 * far as one probe covers, and those whose horizon they have passed drop out. */
#include "broad/inner_box.h"
#include "broad/queue.h"

/** A row that could stride less than this along an axis is too large for single probes. It is more
 *  than all the rounding at the longest length. */
#define LEAST_ROOM 0.5f
/** Covers the rounding of a place on the path, with TIME_ROUNDING of the distance gone. */
#define PLACE_ROUNDING 0x1p-14f
/** No stride is longer than the diagonal of a probe. */
#define LONGEST_STRIDE 16.0f
/** Keeps the places that are sampled within the cells of a row's core. */
#define SAMPLE_MARGIN 0x1p-10f

typedef struct stride_front {
    row_list list;
    _Alignas(64) float time[TILE_BUFFER];
} stride_front;

/** Whether a collider can go some way along each axis within one probe, wherever it is. */
ALWAYS_INLINE lane_mask fits_probes(const scene *seen, const lane_f32 extent[3]) {
    lane_f32 room[3];
    FOR_AXES (a) {
        room[a] = ((float)(a == 1 ? probe_height(seen) : PROBE_WIDTH) - 1.0f) - 2.0f * extent[a];
    }
    return lane_at_least(lane_least(room), LEAST_ROOM);
}

/** The furthest plane that a probe can reach to, if it must hold the cell at the collider's back.
 */
ALWAYS_INLINE lane_i32 probe_limit(const scene *seen, int axis, lane_mask forward, lane_i32 back) {
    const int32_t below = seen->usage.reach_up[1], above = seen->usage.reach_down[1];
    if (axis != 1) {
        return back + lane_select(forward, lane_int(PROBE_WIDTH), 1 - PROBE_WIDTH);
    }
    return lane_select(forward, ((back - below) & ~3) + (WORD_HEIGHT - above),
                       ((back + above) & ~3) + (below - 4));
}

/** A stride of a vector of rows. Places are measured from the probe's corner. */
typedef struct lane_stride {
    probe_aim aim;
    lane_f32 start[3], unit[3], inverse[3], extent[3];
    lane_f32 begin, end, rounding;
} lane_stride;

ALWAYS_INLINE void aim_stride(candidate_queue *queue, stride_front *front, int at,
                              lane_stride *step, probe_batch *batch) {
    const search *finder = queue->finder;
    const int32_t *rows = front->list.rows + at;
    const lane_mask live = mask_first(front->list.count - at);
    lane_i32 home[4], center[4], low[3], high[3];
    lane_f32 extent[4], unit[4], inverse[4], start[3], reach[3];
    read_listed_records(finder->rows->chunk, rows, home);
    read_listed_records(finder->rows->center, rows, center);
    read_extents(finder, rows, extent);
    read_listed_quads(finder->rows->direction, rows, unit);
    read_listed_quads(finder->rows->inverse, rows, inverse);
    const lane_f32 begin = lane_select(live, lane_load_f32(front->time + at), 0.0f),
                   rounding = (begin + LONGEST_STRIDE) * TIME_ROUNDING + PLACE_ROUNDING;
    lane_f32 end = inverse[3];
    lane_i32 back[3], core_low[3], core_high[3];
    cells_of_core(center, extent, core_low, core_high);
    FOR_AXES (a) {
        const lane_mask forward = lane_greater(inverse[a], 0.0f);
        start[a] = lane_to_f32(center[a]) * (float)GRID_STEP;
        reach[a] = lane_select(forward, extent[a] + rounding, -(extent[a] + rounding));
        back[a] = lane_floor(start[a] + unit[a] * begin - reach[a]);
        if (finder->stops_at_cubes) {
            /* Only the core hits, so the floor that a cast rises from is out of its way. */
            back[a] = lane_select(forward, lane_max(back[a], core_low[a]),
                                  lane_min(back[a], core_high[a]));
        }
        const lane_f32 limit = lane_to_f32(probe_limit(finder->scene, a, forward, back[a]));
        end = lane_min(end, (limit - start[a] - reach[a]) * inverse[a] -
                                rounding * lane_abs(inverse[a]));
    }
    FOR_AXES (a) {
        const lane_i32 ahead = lane_floor(start[a] + unit[a] * end + reach[a]);
        low[a] = lane_min(back[a], ahead);
        high[a] = lane_max(back[a], ahead);
    }
    lane_store_f32(front->time + at, end);
    aim_probe(finder->scene, &queue->view, lane_load(rows), home, low, high, live, &step->aim,
              batch);
    FOR_AXES (a) {
        step->start[a] = start[a] - lane_to_f32(step->aim.corner[a]);
        step->unit[a] = unit[a];
        step->inverse[a] = inverse[a];
        step->extent[a] = extent[a];
    }
    step->begin = begin;
    step->end = end;
    step->rounding = rounding;
    if (finder->scene->missing) {
        LANE_NAME(offer_missing)(queue, &live, rows, low, high);
    }
}

/** A time by which each row has surely hit a cube, or the stride's end. It looks at a few places on
 *  the path of its inner box's leading corner, and takes the first cube there. */
ALWAYS_INLINE lane_f32 time_of_sure_hit(const lane_stride *step, const lane_probe *probe,
                                        const inner_box *inner) {
    /* The earliest is for a collider that rests against what it is cast at. */
    static const float samples[] = {1.0f, 0.75f, 0.5f, 0.25f, 0.03f};
    lane_f32 sampled = step->end, lead[3];
    lane_mask found = mask_where(false);
    FOR_AXES (a) {
        const lane_f32 ahead = lane_min(lane_max(step->unit[a] / SAMPLE_MARGIN, -inner->half[a]),
                                        inner->half[a]),
                       most = lane_max(step->extent[a] - SAMPLE_MARGIN, 0.0f);
        lead[a] = step->start[a] + lane_min(lane_max(inner->center[a] + ahead, -most), most);
    }
    UNROLLED
    for (size_t i = 0; i < sizeof samples / sizeof *samples; i++) {
        const lane_f32 time = step->begin + (step->end - step->begin) * samples[i];
        lane_i32 cell[3];
        FOR_AXES (a) {
            cell[a] = lane_truncate(lead[a] + step->unit[a] * time);
        }
        const lane_mask in_cube = is_cube_at(probe, cell);
        sampled = lane_select(in_cube, time, sampled);
        found |= in_cube;
    }
    lane_f32 enter = lane_float(0.0f), exit = lane_float(NEVER);
    FOR_AXES (a) {
        const lane_f32 middle = lane_to_f32(lane_truncate(lead[a] + step->unit[a] * sampled)) +
                                0.5f - (step->start[a] + inner->center[a]),
                       reach = (inner->half[a] + (0.5f - 4.0f * step->rounding)) *
                               lane_abs(step->inverse[a]);
        enter = lane_max(enter, middle * step->inverse[a] - reach);
        exit = lane_min(exit, middle * step->inverse[a] + reach);
    }
    return lane_select(found & lane_less(enter, exit),
                       lane_min(lane_max(enter, step->begin) + step->rounding, step->end),
                       step->end);
}

/** The cells along one axis, from 0 to `last`, that the bounds reach between two times. */
ALWAYS_INLINE void cells_passed(const lane_stride *step, int axis, lane_f32 from, lane_f32 to,
                                float last, lane_i32 *low, lane_i32 *high) {
    const lane_f32 one = step->unit[axis] * from, other = step->unit[axis] * to,
                   reach = step->extent[axis] + step->rounding;
    *low = lane_truncate(
        lane_min(lane_max(lane_min(one, other) + (step->start[axis] - reach), 0.0f), last));
    *high = lane_truncate(
        lane_min(lane_max(lane_max(one, other) + (step->start[axis] + reach), 0.0f), last));
}

/** When, up to `end`, the bounds reach into one layer of cells. Returns where they do at all. */
ALWAYS_INLINE lane_mask time_in_layer(const lane_stride *step, int axis, int layer, lane_f32 end,
                                      lane_f32 *from, lane_f32 *to) {
    const lane_f32 middle = ((float)layer + 0.5f - step->start[axis]) * step->inverse[axis],
                   reach = (step->extent[axis] + (step->rounding + 0.5f)) *
                           lane_abs(step->inverse[axis]);
    *from = lane_max(middle - reach, step->begin);
    *to = lane_min(middle + reach, end);
    return lane_at_most(*from, *to);
}

/** Clears the cells that the bounds do not pass through by `end`. A box passes through a cell when
 * it does so as seen along each axis. */
ALWAYS_INLINE void keep_cells_passed(const scene *seen, const lane_stride *step, lane_f32 end,
                                     lane_probe *probe) {
    lane_i32 from_the_front = lane_int(0), low, high;
    lane_f32 from, to;
    UNROLLED
    for (int x = 0; x < PROBE_WIDTH; x++) {
        const lane_mask reached = time_in_layer(step, 0, x, end, &from, &to);
        cells_passed(step, 1, from, to, WORD_HEIGHT - 1, &low, &high);
        from_the_front |= (lane_keep(reached, ((lane_bit(high) << 1) - lane_bit(low)))) << 8 * x;
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        lane_i32 passed = lane_keep(time_in_layer(step, 2, z, end, &from, &to), from_the_front);
        cells_passed(step, 0, from, to, PROBE_WIDTH - 1, &low, &high);
        passed &= bits_for_x(low, high);
        cells_passed(step, 1, from, to, WORD_HEIGHT - 1, &low, &high);
        passed &= bits_for_y(low, high);
        probe->cubes[z] &= passed;
        probe->partial[z] = with_owners(seen, probe->partial[z], passed);
    }
}

static void stride(candidate_queue *queue, stride_front *front) {
    const scene *seen = queue->finder->scene;
    const int count = front->list.count;
    lane_stride steps[AIMED_VECTORS];
    probe_batch batch;
    batch.count = 0;
    pad_list(&front->list);
    for (int done = 0; done < count; done += AIMED_ROWS) {
        const int vectors = ((int)min_i64(count - done, AIMED_ROWS) + LANES - 1) / LANES;
        for (int i = 0; i < vectors; i++) {
            aim_stride(queue, front, done + i * LANES, &steps[i], &batch);
        }
        LANE_NAME(fetch_probes)(seen, &batch);
        for (int i = 0; i < vectors; i++) {
            const int32_t *rows = front->list.rows + done + i * LANES;
            const lane_i32 row = lane_load(rows);
            lane_probe probe = read_probe(seen, &steps[i].aim);
            if (!mask_any(probe.any_cube | probe.any_partial)) {
                continue;
            }
            const search *finder = queue->finder;
            lane_f32 end = steps[i].end;
            if (finder->stops_at_cubes) {
                const inner_box inner =
                    inner_boxes_of(finder->rows, rows, (collider_kind)finder->rows->kind[rows[0]],
                                   steps[i].extent, steps[i].unit);
                end = time_of_sure_hit(&steps[i], &probe, &inner);
            }
            keep_cells_passed(seen, &steps[i], end, &probe);
            queue_words(queue, &queue->cube_words, probe.any_cube, row, probe.corner, probe.cubes);
            queue_partial(queue, probe.any_partial, row, &probe);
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

range LANE_NAME(cells_on_path)(const tile *rows, int32_t row, double begin, double end) {
    range cells;
    FOR_AXES (a) {
        const double start = rows->center[row].whole[a] * GRID_STEP,
                     unit = rows->direction[row].real[a],
                     reach = rows->extent[row].real[a] + end * TIME_ROUNDING + PLACE_ROUNDING;
        cells.min[a] = floor_i64(start + min_f64(unit * begin, unit * end) - reach);
        cells.max[a] = floor_i64(start + max_f64(unit * begin, unit * end) + reach);
    }
    return cells;
}

/** A large collider fills vectors by itself. Its strides grow, and each looks only at new cells. */
static void stride_alone(candidate_queue *queue, int32_t row) {
    tile *rows = queue->finder->rows;
    const float *extent = rows->extent[row].real;
    const double longest = max_f64(max_f64(extent[0], extent[1]), max_f64(extent[2], 16.0));
    range done = range_of_nothing();
    double begin = 0.0, end = 0.0;
    do {
        const range cells = LANE_NAME(cells_on_path)(rows, row, begin, end);
        range slabs[6];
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
        lane_f32 extent[4];
        read_extents(finder, list->rows + at, extent);
        const lane_mask small = live & fits_probes(finder->scene, extent);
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
