/* Rays through a branch table. A lane walks from the root to the leaf that holds its present time,
 * noting the next plane on the way that it will cross; if the leaf is a miss, it goes to that plane
 * and walks again. That needs no stack, and each walk ends on a new plane however many paths the
 * table has. */
#include "query/course.h"
#include "query/shape_query.h"

/** The first walk is made just before the start, to tell being inside from heading in. */
#define BEFORE_START (-FLT_MIN)

typedef struct lane_trace {
    lane_f32 origin[3];
    lane_course course;
    lane_f32 time;
    lane_i32 entered_by; /**< A node, or -1. */
    lane_mask hit;
} lane_trace;

/** Returns each lane's leaf, and the time and node of its next crossing. */
ALWAYS_INLINE lane_i32 find_leaves(const tuff_shape *shape, const lane_trace *trace,
                                   lane_mask active, lane_f32 *next_time, lane_i32 *next_node) {
    lane_i32 node = lane_select(active, lane_int((int32_t)shape->root), (int32_t)SHAPE_MISS(shape));
    *next_time = lane_float(FLT_MAX);
    *next_node = lane_int(-1);
    for (lane_mask walking; mask_any(walking = lane_less(node, (int32_t)shape->node_count));) {
        int32_t nodes[LANES];
        lane_f32 plane[4];
        lane_store(nodes, node);
        lane_gather_quads(shape->planes[0], nodes, plane);
        lane_f32 height = plane[0] * trace->origin[0] + plane[1] * trace->origin[1] +
                          plane[2] * trace->origin[2] - plane[3];
        lane_f32 rate = plane[0] * trace->course.unit[0] + plane[1] * trace->course.unit[1] +
                        plane[2] * trace->course.unit[2];
        lane_f32 scale =
            lane_max(lane_max(lane_abs(plane[0]), lane_abs(plane[1])), lane_abs(plane[2]));
        lane_f32 crossing = lane_select(lane_less(lane_abs(height), scale * TUFF_TOUCH),
                                        lane_float(0.0f), -height / rate);
        lane_mask crosses =
                      lane_greater(lane_abs(rate), 0.0f) & lane_less(lane_abs(crossing), FLT_MAX),
                  ahead = lane_greater(crossing, trace->time);
        lane_mask above = (crosses & (ahead ^ lane_greater(rate, 0.0f))) |
                          mask_without(lane_greater(height, 0.0f), crosses);
        lane_mask sooner = walking & crosses & ahead & lane_at_most(crossing, *next_time);
        *next_time = lane_select(sooner, crossing, *next_time);
        *next_node = lane_select(sooner, node, *next_node);
        node = lane_gather(shape->next[0], node * 2 + lane_flag(above, 1));
    }
    return node;
}

ALWAYS_INLINE void trace_rays(const tuff_shape *shape, lane_trace *trace, lane_mask active) {
    trace->time = lane_float(BEFORE_START);
    trace->entered_by = lane_int(-1);
    trace->hit = mask_where(false);
    while (mask_any(active)) {
        lane_f32 next_time;
        lane_i32 next_node;
        lane_mask within = lane_equal(find_leaves(shape, trace, active, &next_time, &next_node),
                                      (int32_t)SHAPE_HIT(shape));
        lane_mask lands = within & lane_at_least(trace->time, 0.0f);
        trace->hit |= lands;
        active = mask_without(active, lands);
        trace->time =
            lane_select(active, lane_select(within, lane_float(0.0f), next_time), trace->time);
        trace->entered_by = lane_select(mask_without(active, within), next_node, trace->entered_by);
        active &= lane_at_most(trace->time, REACH_OF(trace->course.length));
    }
}

static void write_hit(const shape_rays *job, size_t number, bool hit, float time, int32_t node) {
    query_row row;
    answer result = {.flags = TUFF_HIT_INVALID};
    if (!tuff_read_row(&job->query, number, &row)) {
        result.flags = 0;
        result.distance = (hit && time < row.length ? time : row.length) + 0.0f;
        for (int a = 0; a < 3; a++) {
            result.point[a] = row.center[a] + (double)row.unit[a] * result.distance;
        }
    }
    if (hit && node >= 0) {
        const float *plane = job->shape->planes[node];
        const double normal[3] = {plane[0], plane[1], plane[2]};
        double length = sqrt(dot3(normal, normal)),
               rate = dot3(normal, (double[3]){row.unit[0], row.unit[1], row.unit[2]});
        for (int a = 0; a < 3; a++) {
            result.normal[a] = (float)(normal[a] / (rate > 0.0 ? -length : length)) + 0.0f;
        }
    }
    /* Written as a miss, so that it names no cell. */
    tuff_write_answer(&job->query, number, &row.scene, &result);
    if (hit && job->query.out.flags) {
        job->query.out.flags[number] = node < 0 ? TUFF_HIT | TUFF_HIT_INSIDE : TUFF_HIT;
    }
}

/** The shape's own coordinates are floats. */
ALWAYS_INLINE lane_mask load_origins(const tuff_positions *from, lane_rows rows,
                                     lane_f32 origin[3]) {
    float values[3][LANES] = {{0}};
    unsigned valid = 0;
    for (int i = 0; i < rows.count; i++) {
        place where;
        if (read_place(from, rows.first + (size_t)i, &where)) {
            valid |= 1u << i;
            FOR_AXES (a) {
                values[a][i] = (float)grid_to_f64(where.at[a]);
            }
        }
    }
    FOR_AXES (a) {
        origin[a] = lane_load_f32(values[a]);
    }
    return mask_from_bits(valid);
}

void LANE_NAME(cast_shape_rays)(const void *data, size_t first, int count) {
    const shape_rays *job = data;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_trace trace;
        trace.course = load_course(&job->query, rows);
        trace_rays(job->shape, &trace,
                   load_origins(&job->query.position, rows, trace.origin) & trace.course.valid);
        float times[LANES];
        lane_store_f32(times, trace.time);
        for (unsigned lane = 0; lane < (unsigned)rows.count; lane++) {
            write_hit(job, rows.first + lane, mask_bits(trace.hit) >> lane & 1, times[lane],
                      lane_get(trace.entered_by, lane));
        }
    }
}
