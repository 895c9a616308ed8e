/* The general calls for overlaps and casts. */
#include "api/colliders.h"

tuff_colliders tuff_default_colliders(void) {
    return (tuff_colliders){
        .size = sizeof(tuff_colliders), .rotation.w = 1.0f, .rows_per_world = 1};
}

tuff_collider tuff_default_collider(void) {
    return (tuff_collider){.size = sizeof(tuff_collider), .rotation.w = 1.0f};
}

static tuff_status check_kind(tuff_context *context, tuff_collider_kind kind) {
    return (unsigned)kind <= TUFF_COLLIDER_TURNED_BOX
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_ARGUMENT,
                      "the collider's `kind` has the unknown value %d", (int)kind);
}

tuff_status tuff_describe_colliders(tuff_context *context, const tuff_colliders *colliders,
                                    bool travels, query *asked) {
    REQUIRE(context, colliders);
    REQUIRE_SIZE(context, colliders, tuff_default_colliders);
    collider_arrays *to = &asked->colliders;
    *to = (collider_arrays){.count = colliders->count,
                            .travels = travels,
                            .position = colliders->center,
                            .direction = colliders->direction,
                            .length = colliders->length,
                            .lengths = colliders->lengths,
                            .ignore = colliders->ignore};
    if (!colliders->kinds) {
        TRY(check_kind(context, colliders->kind));
    }
    if (colliders->kinds || colliders->kind > TUFF_COLLIDER_SPHERE) {
        to->shapes = colliders;
    } else if (colliders->kind == TUFF_COLLIDER_SPHERE) {
        make_spheres(to, colliders->radius, colliders->radii);
    } else if (colliders->kind == TUFF_COLLIDER_BOX) {
        to->kind = COLLIDER_BOX;
        to->half = colliders->half;
        to->halves = colliders->halves;
    }
    return tuff_scene_use_worlds(context, colliders->worlds, colliders->rows_per_world,
                                 colliders->count, &asked->scene);
}

tuff_status tuff_describe_collider(tuff_context *context, const tuff_collider *collider,
                                   bool travels, tuff_colliders *room, query *asked) {
    REQUIRE(context, collider);
    REQUIRE_SIZE(context, collider, tuff_default_collider);
    *room = (tuff_colliders){.size = sizeof *room,
                             .count = 1,
                             .center = one_position(&collider->center),
                             .kind = collider->kind,
                             .half = collider->half,
                             .radius = collider->radius,
                             .axis = collider->axis,
                             .rotation = collider->rotation,
                             .direction = one_vector(&collider->direction),
                             .length = collider->length,
                             .ignore = &collider->ignore};
    return tuff_describe_colliders(context, room, travels, asked);
}

static tuff_status ask_batch(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_colliders *colliders,
                             const tuff_filter *filter, const tuff_hits *out, bool travels) {
    query asked;
    TRY(tuff_begin_query(context, world, entities, filter, &asked));
    TRY(tuff_describe_colliders(context, colliders, travels, &asked));
    return tuff_run_batch(context, &asked, out,
                          travels ? context->kernels->cast_tile : context->kernels->overlap_tile);
}

static tuff_status ask_one(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, const tuff_collider *collider,
                           const tuff_filter *filter, tuff_hit *out, bool travels) {
    query asked;
    tuff_colliders room;
    REQUIRE(context, out);
    TRY(tuff_begin_query(context, world, entities, filter, &asked));
    TRY(tuff_describe_collider(context, collider, travels, &room, &asked));
    asked.out = hit_as_arrays(out);
    return tuff_run_one(context, &asked,
                        travels ? tuff_kernels_scalar.cast_tile : tuff_kernels_scalar.overlap_tile);
}

tuff_status tuff_overlap_colliders(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_colliders *colliders,
                                   const tuff_filter *filter, const tuff_hits *out) {
    return ask_batch(context, world, entities, colliders, filter, out, false);
}

tuff_status tuff_overlap_collider(tuff_context *context, const tuff_world *world,
                                  const tuff_entities *entities, const tuff_collider *collider,
                                  const tuff_filter *filter, tuff_hit *out) {
    return ask_one(context, world, entities, collider, filter, out, false);
}

tuff_status tuff_cast_colliders(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_colliders *colliders,
                                const tuff_filter *filter, const tuff_hits *out) {
    return ask_batch(context, world, entities, colliders, filter, out, true);
}

tuff_status tuff_cast_collider(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_collider *collider,
                               const tuff_filter *filter, tuff_hit *out) {
    return ask_one(context, world, entities, collider, filter, out, true);
}
