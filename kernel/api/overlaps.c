/* The public calls for points, overlaps and sensing. */
#include "api/colliders.h"
#include "query/among_cubes.h"
#include "tuff/characters.h"

tuff_status tuff_test_points(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_points *points,
                             const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, points);
    return tuff_overlap_colliders(
        context, world, entities,
        COLLIDERS_OF(points, TUFF_COLLIDER_POINT, .center = points->position), filter, out);
}

tuff_status tuff_test_point(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_point *point,
                            const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, point);
    if (context && out && !entities && tuff_point_among_cubes(context, world, point, filter, out)) {
        return TUFF_OK;
    }
    return tuff_overlap_collider(context, world, entities,
                                 COLLIDER_OF(point, TUFF_COLLIDER_POINT, .center = point->position),
                                 filter, out);
}

tuff_status tuff_overlap_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, boxes);
    return tuff_overlap_colliders(context, world, entities,
                                  COLLIDERS_OF(boxes, TUFF_COLLIDER_BOX, .center = boxes->center,
                                               .half = boxes->half, .halves = boxes->halves),
                                  filter, out);
}

tuff_status tuff_overlap_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_box *box,
                             const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, box);
    if (context && out && !entities && tuff_box_among_cubes(context, world, box, filter, out)) {
        return TUFF_OK;
    }
    return tuff_overlap_collider(
        context, world, entities,
        COLLIDER_OF(box, TUFF_COLLIDER_BOX, .center = box->center, .half = box->half), filter, out);
}

tuff_status tuff_overlap_spheres(tuff_context *context, const tuff_world *world,
                                 const tuff_entities *entities, const tuff_spheres *spheres,
                                 const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, spheres);
    return tuff_overlap_colliders(context, world, entities,
                                  COLLIDERS_OF(spheres, TUFF_COLLIDER_SPHERE,
                                               .center = spheres->center, .radius = spheres->radius,
                                               .radii = spheres->radii),
                                  filter, out);
}

tuff_status tuff_overlap_sphere(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_sphere *sphere,
                                const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, sphere);
    return tuff_overlap_collider(context, world, entities,
                                 COLLIDER_OF(sphere, TUFF_COLLIDER_SPHERE, .center = sphere->center,
                                             .radius = sphere->radius),
                                 filter, out);
}

static tuff_status begin_sensing(tuff_context *context, const tuff_world *world,
                                 const tuff_entities *entities, const tuff_boxes *boxes,
                                 const tuff_filter *filter, query *asked) {
    TRY(tuff_begin_query(context, world, entities, filter, asked));
    asked->colliders = describe_boxes(boxes);
    asked->scene.solids = false;
    asked->scene.sensors = true;
    asked->scene.entity_kinds = SEES_AREAS;
    return TUFF_OK;
}

tuff_status tuff_sense_boxes(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_boxes *boxes,
                             const tuff_filter *filter, const tuff_sensed *out) {
    query asked;
    REQUIRE(context, boxes);
    REQUIRE(context, out);
    TRY(begin_sensing(context, world, entities, boxes, filter, &asked));
    asked.sensed = out->layers;
    return tuff_run_batch(context, &asked, &(tuff_hits){.flags = out->flags},
                          context->kernels->overlap_tile);
}

tuff_status tuff_sense_box(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, const tuff_box *box,
                           const tuff_filter *filter, tuff_layers *out) {
    query asked;
    uint8_t flags;
    REQUIRE(context, box);
    REQUIRE(context, out);
    const tuff_boxes one = one_box(box);
    TRY(begin_sensing(context, world, entities, &one, filter, &asked));
    asked.sensed = out;
    asked.out = (tuff_hits){.flags = &flags};
    return tuff_run_one(context, &asked, tuff_kernels_scalar.overlap_tile);
}

tuff_status tuff_measure_fluids(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_boxes *boxes,
                                const tuff_filter *filter, float *depths, uint8_t *flags) {
    query asked;
    REQUIRE(context, boxes);
    TRY(begin_sensing(context, world, entities, boxes, filter, &asked));
    return tuff_run_batch(context, &asked, &(tuff_hits){.flags = flags, .distance = depths},
                          context->kernels->measure_fluids);
}

tuff_status tuff_measure_fluid(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_box *box,
                               const tuff_filter *filter, float *depth) {
    query asked;
    uint8_t flags;
    REQUIRE(context, box);
    REQUIRE(context, depth);
    const tuff_boxes one = one_box(box);
    TRY(begin_sensing(context, world, entities, &one, filter, &asked));
    asked.out = (tuff_hits){.flags = &flags, .distance = depth};
    return tuff_run_one(context, &asked, tuff_kernels_scalar.measure_fluids);
}
