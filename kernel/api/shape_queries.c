#include "api/query.h"
#include "base/float_mode.h"
#include "query/shape_query.h"

#define POINT_GRAIN 16
#define RAY_GRAIN 2

tuff_status tuff_shape_test_points(tuff_context *context, const tuff_shape *shape,
                                   tuff_vectors points, size_t count, uint8_t *flags) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    TRY(tuff_check_row_count(context, count));
    if (count > 0) {
        REQUIRE(context, flags);
        TRY(tuff_check_vectors(context, &points, "points"));
    }
    tuff_run_tiles(context, count, POINT_GRAIN, context->kernels->test_shape_points,
                   &(shape_points){shape, points, flags});
    return TUFF_OK;
}

static NOINLINE bool holds_point(const tuff_shape *shape, tuff_vec3 point) {
    uint32_t node = shape->root;
    while (node < shape->node_count) {
        const float *plane = shape->planes[node];
        node = shape->next[node]
                          [plane[0] * point.x + plane[1] * point.y + plane[2] * point.z > plane[3]];
    }
    /* Tells the compiler that this call has an effect, so that it stays between the mode switches.
     */
    __asm__ volatile("" : "+r"(node));
    return node == SHAPE_HIT(shape) && isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

bool tuff_shape_test_point(const tuff_shape *shape, tuff_vec3 point) {
    WITH_STANDARD_FLOATS(bool, shape &&holds_point(shape, point));
}

static tuff_status describe(tuff_context *context, const tuff_shape *shape, const tuff_rays *rays,
                            const tuff_hits *out, shape_rays *job) {
    REQUIRE(context, shape);
    REQUIRE(context, rays);
    REQUIRE(context, out);
    job->shape = shape;
    TRY(tuff_begin_query(context, NULL, NULL, NULL, &job->query));
    job->query.colliders = describe_rays(rays);
    job->query.out = *out;
    return tuff_check_query(context, &job->query);
}

tuff_status tuff_shape_cast_rays(tuff_context *context, const tuff_shape *shape,
                                 const tuff_rays *rays, const tuff_hits *out) {
    shape_rays job;
    TRY(describe(context, shape, rays, out, &job));
    tuff_run_tiles(context, rays->count, RAY_GRAIN, context->kernels->cast_shape_rays, &job);
    return TUFF_OK;
}

tuff_status tuff_shape_cast_ray(tuff_context *context, const tuff_shape *shape, const tuff_ray *ray,
                                tuff_hit *out) {
    shape_rays job;
    REQUIRE(context, ray);
    REQUIRE(context, out);
    const tuff_hits hits = hit_as_arrays(out);
    TRY(describe(context, shape, RAYS_OF_ONE(ray), &hits, &job));
    return tuff_run_one(context, &job.query, tuff_kernels_scalar.cast_shape_rays);
}
