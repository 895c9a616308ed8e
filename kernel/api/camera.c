/* The public calls for cameras. */
#include "query/camera.h"

#include "api/query.h"
#include "base/float_mode.h"

/** The fewest tiles that are worth a task of their own. */
#define CAMERA_GRAIN 4
/** The tangent of a field of view that is a few millionths of a degree short of 180. */
#define MAX_HALF_IMAGE 1e8f

tuff_ray_pattern tuff_default_ray_pattern(void) {
    return (tuff_ray_pattern){.size = sizeof(tuff_ray_pattern),
                              .width = 16,
                              .height = 16,
                              .half_width = 1.0f,
                              .half_height = 1.0f,
                              .length = 64.0f};
}

tuff_cameras tuff_default_cameras(void) {
    return (tuff_cameras){.size = sizeof(tuff_cameras)};
}

static bool is_half_image(float half) {
    return half >= 0.0f && half <= MAX_HALF_IMAGE;
}

static NOINLINE const char *fault_of_pattern(const tuff_ray_pattern *pattern) {
    if (!length_is_valid(pattern->length)) {
        return FAULT_LENGTH;
    }
    if (pattern->directions.x) {
        return pattern->planar_depth ? "`planar_depth` is for a pinhole, not a list of directions"
                                     : NULL;
    }
    return is_half_image(pattern->half_width) && is_half_image(pattern->half_height)
               ? NULL
               : "`half_width` or `half_height` is not a number from 0 to 1e8";
}

static tuff_status check_pattern(tuff_context *context, const tuff_ray_pattern *pattern,
                                 size_t cameras) {
    const uint64_t rays = (uint64_t)pattern->width * pattern->height;
    if (rays > 0 && cameras > TUFF_MAX_ROWS / rays) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "%zu cameras of %lu by %lu rays are more than the %zu rays of one call",
                    cameras, (unsigned long)pattern->width, (unsigned long)pattern->height,
                    TUFF_MAX_ROWS);
    }
    TRY(tuff_check_optional_vectors(context, &pattern->directions, "directions"));
    const float_mode host = float_mode_enter();
    const char *fault = fault_of_pattern(pattern);
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "in the pattern, %s", fault) : TUFF_OK;
}

tuff_status tuff_cast_cameras(tuff_context *context, const tuff_world *world,
                              const tuff_entities *entities, const tuff_cameras *cameras,
                              const tuff_ray_pattern *pattern, const tuff_filter *filter,
                              const tuff_hits *out) {
    camera_job job;
    REQUIRE(context, cameras);
    REQUIRE(context, pattern);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, cameras, tuff_default_cameras);
    REQUIRE_SIZE(context, pattern, tuff_default_ray_pattern);
    TRY(tuff_begin_query(context, world, entities, filter, &job.query));
    TRY(check_pattern(context, pattern, cameras->count));
    if (cameras->count == 0) {
        return TUFF_OK;
    }
    TRY(tuff_check_positions(context, &cameras->position, "position"));
    TRY(tuff_check_positions_out(context, &out->point, "point"));
    TRY(tuff_check_vectors_out(context, &out->normal, "normal"));
    scene *seen = &job.query.scene;
    seen->rule_by_row = seen->row_layers || seen->row_masks;
    seen->ignore_by_row = cameras->ignore != NULL;
    job.query.colliders = (collider_arrays){.travels = true};
    job.query.out = *out;
    job.context = context;
    job.cameras = *cameras;
    job.pattern = *pattern;
    job.rays = (size_t)pattern->width * pattern->height;
    tuff_run_tiles(context, cameras->count * job.rays, CAMERA_GRAIN, context->kernels->camera_tile,
                   &job);
    return TUFF_OK;
}

tuff_status tuff_cast_camera(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_camera_pose *camera,
                             const tuff_ray_pattern *pattern, const tuff_filter *filter,
                             const tuff_hits *out) {
    REQUIRE(context, camera);
    tuff_cameras one = tuff_default_cameras();
    one.count = 1;
    one.position = one_position(&camera->position);
    one.rotations = &camera->rotation;
    one.ignore = &camera->ignore;
    TRY(tuff_cast_cameras(context, world, entities, &one, pattern, filter, out));
    camera_pose pose;
    const float_mode host = float_mode_enter();
    const char *fault = tuff_read_pose(&one, 0, &pose);
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
