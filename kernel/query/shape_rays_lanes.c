/* Rays through a branch table. A lane walks from the root to the leaf that holds its present time,
 * noting the next plane on the way that it will cross; if the leaf is a miss, it goes to that plane
 * and walks again. That needs no stack, and each walk ends on a new plane however many paths the
 * table has. */
#include "query/hits.h"
#include "query/shape_query.h"
#include "simd/backend.h"

/** The first walk is made just before the start, to tell being inside from heading in. */
#define BEFORE_START (-FLT_MIN)

typedef struct lane_trace {
    lane_f32 origin[3];
    lane_f32 unit[4]; /**< Then the length. */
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
        lane_f32 rate =
            plane[0] * trace->unit[0] + plane[1] * trace->unit[1] + plane[2] * trace->unit[2];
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
        active &= lane_at_most(trace->time, REACH_OF(trace->unit[3]));
    }
}

/** The unit normals of the planes that the rays entered by, turned to face them. */
ALWAYS_INLINE void find_normals(const tuff_shape *shape, const lane_trace *trace, lane_mask entered,
                                lane_f32 normal[4]) {
    int32_t nodes[LANES];
    lane_store(nodes, lane_select(entered, trace->entered_by, 0));
    lane_gather_quads(shape->planes[0], nodes, normal);
    const lane_f32 largest =
        lane_max(lane_max(lane_abs(normal[0]), lane_abs(normal[1])), lane_abs(normal[2]));
    FOR_AXES (a) {
        normal[a] = lane_select(entered, normal[a] / largest, 1.0f);
    }
    const lane_f32 length = lane_sqrt(lane_dot(normal, normal)),
                   scale = lane_select(lane_greater(lane_dot(normal, trace->unit), 0.0f), -length,
                                       length);
    FOR_AXES (a) {
        normal[a] /= scale;
    }
}

void LANE_NAME(cast_shape_rays)(const void *data, size_t first, int count) {
    const shape_rays *job = data;
    tile rows;
    tile_hits hits;
    row_list lists[COLLIDER_KINDS];
    LANE_NAME(read_tile)(&job->query.scene, &job->query.colliders, first, count, &rows, lists);
    for (int at = 0; at < count; at += LANES) {
        lane_trace trace;
        lane_i32 home[4], center[4], blocks[3], steps[3];
        lane_f32 normal[4];
        lane_load_records(rows.chunk + at, home);
        lane_load_records(rows.center + at, center);
        lane_load_quads(rows.direction + at, trace.unit);
        /* The shape's own coordinates are floats. */
        FOR_AXES (a) {
            const lane_i32 near = lane_min(lane_max(home[a], -(1 << 18)), 1 << 18);
            trace.origin[a] =
                fixed_to_f32(near * DIM, center[a]) + lane_to_f32(home[a] - near) * (float)DIM;
        }
        trace_rays(job->shape, &trace, lane_less(lane_load(rows.kind + at), COLLIDER_INVALID));
        const lane_mask entered = trace.hit & lane_at_least(trace.entered_by, 0);
        const lane_f32 distance = lane_min(lane_select(entered, trace.time, 0.0f), trace.unit[3]);
        find_normals(job->shape, &trace, entered, normal);
        FOR_AXES (a) {
            const lane_fixed travel = fixed_of(trace.unit[a] * distance);
            blocks[a] = travel.blocks;
            steps[a] = travel.steps + center[a];
        }
        lane_store(hits.rank + at,
                   lane_select(trace.hit, lane_select(entered, lane_int(RANK_TIME), RANK_INSIDE),
                               RANK_NONE));
        lane_store(hits.order + at, lane_int(OWNER_NONE << ORDER_OWNER_SHIFT));
        store_vector_quads(hits.surface + at, normal, distance);
        store_whole_quads(hits.point_blocks + at, blocks, lane_int(0));
        store_whole_quads(hits.point_steps + at, steps, lane_int(0));
    }
    LANE_NAME(write_hits)(&job->query, first, count, &rows, &hits);
}
