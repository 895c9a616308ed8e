#include "entity/pairs.h"

#include "base/float_mode.h"
#include "simd/kernels.h"

static NOINLINE tuff_status cull(tuff_context *context, cull_job *job, tuff_visible *out) {
    const tuff_camera *camera = &job->camera;
    if (!place_from_f64(camera->origin.x, camera->origin.y, camera->origin.z, &job->origin)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the camera: %s", FAULT_POSITION);
    }
    for (size_t i = 0; i < camera->plane_count; i++) {
        const tuff_plane *plane = &camera->planes[i];
        if (!isfinite(plane->normal.x) || !isfinite(plane->normal.y) ||
            !isfinite(plane->normal.z) || isnan(plane->distance)) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "the camera's plane %zu is NaN or infinite",
                        i);
        }
    }
    list_sink sink = {.columns = {out->row, out->entity},
                      .sizes = {sizeof(uint32_t), sizeof(tuff_entity)},
                      .capacity = out->capacity};
    TRY(tuff_run_list(context, job->entities->rows.count, context->kernels->cull_entities, job,
                      &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_cull_entities(tuff_context *context, const tuff_entities *entities,
                               const tuff_camera *camera, tuff_visible *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, camera);
    REQUIRE(context, out);
    if (camera->plane_count > TUFF_MAX_CAMERA_PLANES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the camera has %zu planes; the limit is %d",
                    camera->plane_count, TUFF_MAX_CAMERA_PLANES);
    }
    if (camera->plane_count > 0) {
        REQUIRE(context, camera->planes);
    }
    TRY(tuff_check_committed(context, entities));
    cull_job job = {.entities = entities, .camera = *camera};
    WITH_STANDARD_FLOATS(tuff_status, cull(context, &job, out));
}
