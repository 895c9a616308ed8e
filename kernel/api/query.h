/* What the public queries share: describing a call, checking it and running it. */
#ifndef TUFF_API_QUERY_H
#define TUFF_API_QUERY_H

#include "query/query.h"
#include "simd/kernels.h"

/** Fills in the scene and the filter, which may be NULL, and clears the rest. */
tuff_status tuff_begin_query(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_filter *filter,
                             query *asked);
/** Once the colliders and outputs are filled in: checks their arrays, and settles the scene. */
tuff_status tuff_check_query(tuff_context *context, query *asked);
/** Checks and runs a batch. */
tuff_status tuff_run_batch(tuff_context *context, query *asked, const tuff_hits *out,
                           tile_work work);
/** Runs a one-item twin, whose job begins with `asked`. An invalid row is an error. */
tuff_status tuff_run_one(tuff_context *context, query *asked, tile_work work);

/** Points the outputs at one struct. */
static inline tuff_hits hit_as_arrays(tuff_hit *hit) {
    return (tuff_hits){.flags = &hit->flags,
                       .distance = &hit->distance,
                       .point = {.x = &hit->point.x, .y = &hit->point.y, .z = &hit->point.z},
                       .normal = {&hit->normal.x, &hit->normal.y, &hit->normal.z, 0},
                       .cell = &hit->cell,
                       .block = &hit->block,
                       .part = &hit->part,
                       .entity = &hit->entity};
}

static inline tuff_boxes one_box(const tuff_box *box) {
    return (tuff_boxes){.count = 1,
                        .center = one_position(&box->center),
                        .half = box->half,
                        .ignore = &box->ignore};
}

static inline collider_arrays describe_boxes(const tuff_boxes *boxes) {
    return (collider_arrays){.count = boxes->count,
                             .kind = COLLIDER_BOX,
                             .position = boxes->center,
                             .half = boxes->half,
                             .halves = boxes->halves,
                             .ignore = boxes->ignore};
}

static inline collider_arrays describe_rays(const tuff_rays *rays) {
    return (collider_arrays){.count = rays->count,
                             .travels = true,
                             .position = rays->origin,
                             .direction = rays->direction,
                             .length = rays->length,
                             .lengths = rays->lengths,
                             .ignore = rays->ignore};
}

static inline void make_spheres(collider_arrays *colliders, float radius, const float *radii) {
    colliders->kind = COLLIDER_SPHERE;
    colliders->half = (tuff_vec3){radius, radius, radius};
    colliders->halves = (tuff_vectors){radii, radii, radii, 0};
}

#define RAYS_OF_ONE(cast)                                                                          \
    (&(tuff_rays){1, one_position(&(cast)->origin), one_vector(&(cast)->direction),                \
                  (cast)->length, NULL, &(cast)->ignore})

#endif
