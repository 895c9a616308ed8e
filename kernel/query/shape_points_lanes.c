/* Points through a branch table, 64 at a time. */
#include "batch/rows.h"
#include "query/shape_query.h"
#include "simd/backend.h"

#define GROUP_POINTS 64
#define GROUP_VECTORS (GROUP_POINTS / LANES)
#define MAX_SWEPT_NODES 128

typedef struct point_group {
    lane_f32 at[GROUP_VECTORS][3];
} point_group;

/** Lanes whose point lies above the plane. On the plane counts as below. */
ALWAYS_INLINE lane_mask above_plane(const lane_f32 plane[4], const lane_f32 point[3]) {
    return lane_greater(plane[0] * point[0] + plane[1] * point[1] + plane[2] * point[2], plane[3]);
}

/** For a small table: each node's plane is tested against every point, and the set of the points
 *  that have reached it is split between its successors. Nothing is gathered. */
ALWAYS_INLINE uint64_t sweep_nodes(const tuff_shape *shape, const point_group *points,
                                   uint64_t reached[MAX_SWEPT_NODES + 2]) {
    reached[shape->root] = UINT64_MAX;
    for (uint32_t node = 0; node < shape->node_count; node++) {
        const float *numbers = shape->planes[node];
        const lane_f32 plane[4] = {lane_float(numbers[0]), lane_float(numbers[1]),
                                   lane_float(numbers[2]), lane_float(numbers[3])};
        uint64_t above = 0, here = reached[node];
        UNROLLED
        for (int i = 0; i < GROUP_VECTORS; i++) {
            above |= (uint64_t)mask_bits(above_plane(plane, points->at[i])) << i * LANES;
        }
        reached[node] = 0;
        reached[shape->next[node][0]] |= here & ~above;
        reached[shape->next[node][1]] |= here & above;
    }
    uint64_t hits = reached[SHAPE_HIT(shape)];
    reached[SHAPE_HIT(shape)] = 0;
    return hits;
}

/** For a large one: each lane walks its own path, with many vectors in flight to hide the loads. */
ALWAYS_INLINE uint64_t walk_nodes(const tuff_shape *shape, const point_group *points, int vectors) {
    const float *planes = shape->planes[0];
    const uint32_t *next = shape->next[0];
    int32_t nodes[GROUP_POINTS];
    for (int i = 0; i < vectors; i++) {
        lane_store(nodes + i * LANES, lane_int((int32_t)shape->root));
    }
    for (lane_i32 lowest = lane_int((int32_t)shape->root);
         mask_any(lane_less(lowest, (int32_t)shape->node_count));) {
        lowest = lane_int(INT32_MAX);
        for (int i = 0; i < vectors; i++) {
            lane_f32 plane[4];
            lane_gather_quads(planes, nodes + i * LANES, plane);
            lane_i32 node = lane_gather(next, lane_load(nodes + i * LANES) * 2 +
                                                  lane_flag(above_plane(plane, points->at[i]), 1));
            lane_store(nodes + i * LANES, node);
            lowest = lane_min(lowest, node);
        }
    }
    uint64_t hits = 0;
    for (int i = 0; i < vectors; i++) {
        hits |=
            (uint64_t)mask_bits(lane_equal(lane_load(nodes + i * LANES), (int32_t)SHAPE_HIT(shape)))
            << i * LANES;
    }
    return hits;
}

ALWAYS_INLINE void test_group(const shape_points *job, size_t first, int count, uint64_t *reached) {
    const int vectors = (count + LANES - 1) / LANES;
    point_group points;
    UNROLLED
    for (int i = 0; i < GROUP_VECTORS; i++) {
        load_vectors(i < vectors ? &job->points : &(tuff_vectors){0},
                     rows_at(first, i * LANES, count), (tuff_vec3){0}, points.at[i]);
    }
    uint64_t hits = reached ? sweep_nodes(job->shape, &points, reached)
                            : walk_nodes(job->shape, &points, vectors);
    UNROLLED
    for (int i = 0; i < vectors; i++) {
        /* Zero, unless a coordinate is NaN or infinite. */
        lane_mask finite = lane_equal(
            points.at[i][0] * 0.0f + points.at[i][1] * 0.0f + points.at[i][2] * 0.0f, 0.0f);
        lane_i32 flags = lane_flag(mask_from_bits((unsigned)(hits >> i * LANES)), TUFF_HIT);
        store_elements(job->flags, 0, 1, rows_at(first, i * LANES, count),
                       lane_select(finite, flags, TUFF_HIT_INVALID));
    }
}

void LANE_NAME(test_shape_points)(const void *data, size_t first, int count) {
    const shape_points job = *(const shape_points *)data;
    const uint32_t nodes = job.shape->node_count;
    uint64_t reached[MAX_SWEPT_NODES + 2];
    /* A sweep costs about as much for a vector as a walk does for a lane and a half. */
    bool sweeps =
        LANES > 1 && nodes <= MAX_SWEPT_NODES && nodes <= job.shape->depth * LANES * 3 / 2;
    memset(reached, 0, sweeps ? (nodes + 2) * sizeof *reached : 0);
    int done = 0;
    for (; done + GROUP_POINTS <= count; done += GROUP_POINTS) {
        test_group(&job, first + (size_t)done, GROUP_POINTS, sweeps ? reached : NULL);
    }
    if (done < count) {
        test_group(&job, first + (size_t)done, count - done, sweeps ? reached : NULL);
    }
}
