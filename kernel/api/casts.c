/* The public calls for rays, casts and sounds. */
#include "api/colliders.h"

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, const tuff_rays *rays,
                         const tuff_filter *filter, query *asked) {
    REQUIRE(context, rays);
    TRY(tuff_begin_query(context, world, entities, filter, asked));
    asked->colliders = describe_rays(rays);
    return TUFF_OK;
}

static tuff_status run_batch(tuff_context *context, query *asked, const tuff_hits *out) {
    return tuff_run_batch(context, asked, out, context->kernels->cast_tile);
}

static tuff_status run_one(tuff_context *context, query *asked, tuff_hit *out) {
    REQUIRE(context, out);
    *out = (tuff_hit){0};
    asked->out = (tuff_hits){.flags = &out->flags};
    return tuff_run_one(context, asked, tuff_kernels_scalar.cast_tile);
}

tuff_status tuff_cast_rays(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, const tuff_rays *rays,
                           const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, rays);
    return tuff_cast_colliders(context, world, entities,
                               COLLIDERS_OF(rays, TUFF_COLLIDER_POINT, .center = rays->origin,
                                            .direction = rays->direction, .length = rays->length,
                                            .lengths = rays->lengths),
                               filter, out);
}

tuff_status tuff_cast_ray(tuff_context *context, const tuff_world *world,
                          const tuff_entities *entities, const tuff_ray *ray,
                          const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, ray);
    return tuff_cast_collider(context, world, entities,
                              COLLIDER_OF(ray, TUFF_COLLIDER_POINT, .center = ray->origin,
                                          .direction = ray->direction, .length = ray->length),
                              filter, out);
}

tuff_status tuff_test_rays(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, const tuff_rays *rays,
                           const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    TRY(begin(context, world, entities, rays, filter, &asked));
    asked.any_hit = true;
    return run_batch(context, &asked, out);
}

tuff_status tuff_test_ray(tuff_context *context, const tuff_world *world,
                          const tuff_entities *entities, const tuff_ray *ray,
                          const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, ray);
    TRY(begin(context, world, entities, RAYS_OF_ONE(ray), filter, &asked));
    asked.any_hit = true;
    return run_one(context, &asked, out);
}

tuff_status tuff_cast_boxes(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_box_casts *casts,
                            const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, casts);
    return tuff_cast_colliders(context, world, entities,
                               COLLIDERS_OF(casts, TUFF_COLLIDER_BOX, .center = casts->origin,
                                            .direction = casts->direction, .length = casts->length,
                                            .lengths = casts->lengths, .half = casts->half,
                                            .halves = casts->halves),
                               filter, out);
}

tuff_status tuff_cast_box(tuff_context *context, const tuff_world *world,
                          const tuff_entities *entities, const tuff_box_cast *cast,
                          const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, cast);
    return tuff_cast_collider(context, world, entities,
                              COLLIDER_OF(cast, TUFF_COLLIDER_BOX, .center = cast->origin,
                                          .direction = cast->direction, .length = cast->length,
                                          .half = cast->half),
                              filter, out);
}

tuff_status tuff_cast_spheres(tuff_context *context, const tuff_world *world,
                              const tuff_entities *entities, const tuff_sphere_casts *casts,
                              const tuff_filter *filter, const tuff_hits *out) {
    REQUIRE(context, casts);
    return tuff_cast_colliders(context, world, entities,
                               COLLIDERS_OF(casts, TUFF_COLLIDER_SPHERE, .center = casts->origin,
                                            .direction = casts->direction, .length = casts->length,
                                            .lengths = casts->lengths, .radius = casts->radius,
                                            .radii = casts->radii),
                               filter, out);
}

tuff_status tuff_cast_sphere(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_sphere_cast *cast,
                             const tuff_filter *filter, tuff_hit *out) {
    REQUIRE(context, cast);
    return tuff_cast_collider(context, world, entities,
                              COLLIDER_OF(cast, TUFF_COLLIDER_SPHERE, .center = cast->origin,
                                          .direction = cast->direction, .length = cast->length,
                                          .radius = cast->radius),
                              filter, out);
}

static tuff_status begin_sounds(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_sounds *sounds,
                                const tuff_filter *filter, query *asked) {
    TRY(begin(
        context, world, entities,
        &(tuff_rays){.count = sounds->count, .origin = sounds->source, .ignore = sounds->ignore},
        filter, asked));
    asked->any_hit = true;
    asked->colliders.has_listener = true;
    asked->colliders.listener = sounds->listener;
    asked->scene.row_layers = sounds->audio_layers;
    asked->scene.row_masks = NULL;
    asked->scene.rule = (layer_rule){RULE_AUDIO, sounds->audio_layer, TUFF_LAYERS_NONE};
    asked->scene.entity_kinds = SEES_SOLIDS;
    asked->scene.sensors = false;
    return TUFF_OK;
}

tuff_status tuff_test_sounds(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_sounds *sounds,
                             const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    REQUIRE(context, sounds);
    TRY(begin_sounds(context, world, entities, sounds, filter, &asked));
    return run_batch(context, &asked, out);
}

tuff_status tuff_test_sound(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_sound *sound,
                            const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, sound);
    tuff_sounds one = {1,
                       one_position(&sound->source),
                       one_position(&sound->listener),
                       sound->audio_layer,
                       NULL,
                       &sound->ignore};
    TRY(begin_sounds(context, world, entities, &one, filter, &asked));
    return run_one(context, &asked, out);
}
