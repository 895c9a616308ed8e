/* The public calls for a ship against the world and other entities. */
#include "query/sailing.h"

#include "api/query.h"
#include "base/float_mode.h"

tuff_ship_contacts tuff_default_ship_contacts(void) {
    return (tuff_ship_contacts){.size = sizeof(tuff_ship_contacts)};
}

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, tuff_entity id, const tuff_filter *filter,
                         sailing_job *job) {
    REQUIRE(context, entities);
    TRY(tuff_begin_query(context, world, entities, filter, &job->query));
    if (!tuff_entities_find(entities, id, &job->row)) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "entity id %llu is stale",
                    (unsigned long long)id);
    }
    scene *seen = &job->query.scene;
    if (seen->row_layers) {
        READ_ROW(seen->rule.layers, seen->row_layers, (size_t)0);
    }
    if (seen->row_masks) {
        READ_ROW(seen->rule.mask, seen->row_masks, (size_t)0);
    }
    seen->entity_kinds &= ~(unsigned)SEES_MOVERS;
    seen->missing &= job->mode == SAILING_CAST;
    seen->ignore_by_row = true;
    job->entities = entities;
    tuff_scene_settle(context, seen);
    return TUFF_OK;
}

static void run(const tuff_context *context, sailing_job *job) {
    const float_mode host = float_mode_enter();
    context->kernels->sail(job);
    float_mode_leave(host);
}

tuff_status tuff_overlap_ship(tuff_context *context, const tuff_world *world,
                              const tuff_entities *entities, tuff_entity id,
                              const tuff_filter *filter, tuff_hit *out) {
    sailing_job job = {.mode = SAILING_OVERLAP};
    REQUIRE(context, out);
    TRY(begin(context, world, entities, id, filter, &job));
    run(context, &job);
    *out = job.hit;
    return TUFF_OK;
}

tuff_status tuff_list_ship_contacts(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities, tuff_entity id,
                                    const tuff_filter *filter, tuff_ship_contacts *out) {
    sailing_job job = {.mode = SAILING_CONTACTS, .contacts = out};
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_ship_contacts);
    TRY(begin(context, world, entities, id, filter, &job));
    out->count = 0;
    run(context, &job);
    return TUFF_OK;
}

static NOINLINE tuff_status cast(tuff_context *context, sailing_job *job, tuff_vec3 direction,
                                 float length, tuff_hit *out) {
    const double way[3] = {direction.x, direction.y, direction.z}, size = sqrt(dot3(way, way));
    if (!(size > 0.0 && isfinite(size))) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%s", FAULT_DIRECTION);
    }
    if (!(length >= 0.0f && length <= TUFF_MAX_LENGTH)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%s", FAULT_LENGTH);
    }
    for (int a = 0; a < 3; a++) {
        const bool moves = fabs(way[a] / size) >= MIN_DIRECTION;
        job->direction.real[a] = moves ? (float)(way[a] / size) : 0.0f;
        job->inverse.real[a] = moves ? (float)(size / way[a]) : NEVER_INVERSE;
    }
    job->direction.real[3] = length = fabsf(length);
    job->inverse.real[3] = REACH_OF(length);
    context->kernels->sail(job);
    *out = job->hit;
    out->distance = out->flags && out->distance < length ? out->distance + 0.0f : length;
    return TUFF_OK;
}

tuff_status tuff_cast_ship(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, tuff_entity id, tuff_vec3 direction,
                           float length, const tuff_filter *filter, tuff_hit *out) {
    sailing_job job = {.mode = SAILING_CAST};
    REQUIRE(context, out);
    TRY(begin(context, world, entities, id, filter, &job));
    WITH_STANDARD_FLOATS(tuff_status, cast(context, &job, direction, length, out));
}
