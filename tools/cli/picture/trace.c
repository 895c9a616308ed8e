/* Gathers rays into a batch, and casts them at the subject. */
#include "cli/picture/parts.h"
#include "cli/scenery.h"

/** From further than this, a float's distance is too coarse to start the next rays from. */
#define MAX_CAMERA_REACH 2048

static void clip_axis(double origin, double direction, double min, double max, double span[2]) {
    /* A ray parallel to the slab gives infinities, or NaN on its face, which changes nothing. */
    double inverse = 1 / direction;
    double near = ((inverse < 0 ? max : min) - origin) * inverse;
    double far = ((inverse < 0 ? min : max) - origin) * inverse;
    span[0] = near > span[0] ? near : span[0];
    span[1] = far < span[1] ? far : span[1];
}

void trace_begin(tracer *rays, const tuff_dvec3 *eye) {
    const region bounds = rays->subject->bounds;
    const double reach =
        eye && !rays->subject->shape
            ? length_of(minus(region_center(bounds), *eye)) + region_diagonal(bounds) / 2
            : INFINITY;
    rays->count = 0;
    rays->camera_reach = reach <= MAX_CAMERA_REACH ? (float)reach : 0;
}

void trace_add(tracer *rays, size_t number, tuff_dvec3 origin, tuff_dvec3 direction,
               double length) {
    const region *bounds = &rays->subject->bounds;
    double span[2] = {0, length};
    clip_axis(origin.x, direction.x, bounds->min.x, bounds->max.x, span);
    clip_axis(origin.y, direction.y, bounds->min.y, bounds->max.y, span);
    clip_axis(origin.z, direction.z, bounds->min.z, bounds->max.z, span);
    if (span[0] < span[1]) {
        size_t row = rays->count++;
        double clipped = span[1] - span[0];
        rays->sample[row] = (uint32_t)number;
        rays->origin[row] = rays->camera_reach > 0 ? origin : along(origin, direction, span[0]);
        rays->direction[row] = narrow(direction);
        rays->length[row] = clipped < TUFF_MAX_LENGTH ? (float)clipped : TUFF_MAX_LENGTH;
    }
}

static tuff_status cast_camera(tracer *rays, const tuff_filter *filter, const tuff_hits *hits) {
    const tuff_camera_pose pose = {.position = rays->origin[0], .rotation.w = 1};
    tuff_ray_pattern pattern = tuff_default_ray_pattern();
    pattern.width = (uint32_t)rays->count;
    pattern.height = 1;
    pattern.directions = tuff_vectors_interleaved(rays->direction, 0);
    pattern.length = rays->camera_reach;
    return tuff_cast_camera(rays->context, rays->subject->world, rays->subject->entities, &pose,
                            &pattern, filter, hits);
}

static tuff_status cast(tracer *rays, trace_kind kind) {
    const picture_subject *subject = rays->subject;
    const tuff_rays batch = {.count = rays->count,
                             .origin = tuff_positions_interleaved(rays->origin, 0),
                             .direction = tuff_vectors_interleaved(rays->direction, 0),
                             .lengths = rays->length};
    tuff_hits hits = {.flags = rays->flags};
    if (kind != TRACE_ANY_SOLID) {
        hits.distance = rays->distance;
        hits.normal = tuff_vectors_out_interleaved(rays->normal, 0);
        hits.cell = rays->cell;
        hits.block = rays->block;
        hits.part = rays->part;
        hits.entity = rays->entity;
    }
    if (subject->shape) {
        return tuff_shape_cast_rays(rays->context, subject->shape, &batch, &hits);
    }
    tuff_filter filter = tuff_default_filter();
    filter.sensors = kind == TRACE_WITH_SENSORS;
    if (rays->camera_reach > 0 && rays->count > 0) {
        return cast_camera(rays, &filter, &hits);
    }
    return (kind == TRACE_ANY_SOLID ? tuff_test_rays : tuff_cast_rays)(
        rays->context, subject->world, subject->entities, &batch, &filter, &hits);
}

tuff_status trace_run(tracer *rays, trace_kind kind) {
    double start = clock_seconds();
    tuff_status status = cast(rays, kind);
    rays->cost->ray_seconds += clock_seconds() - start;
    rays->cost->rays += rays->count;
    return status;
}

bool trace_next_is_hit(const tracer *rays, size_t number, size_t *row) {
    return *row < rays->count && rays->sample[*row] == number && rays->flags[(*row)++] & TUFF_HIT;
}
