/* The public calls for contact lists. */
#include "query/contacts.h"

#include "api/colliders.h"
#include "base/float_mode.h"

tuff_contact_list tuff_default_contact_list(void) {
    return (tuff_contact_list){.size = sizeof(tuff_contact_list)};
}

/** Once the colliders are described. */
static tuff_status begin_list(tuff_context *context, const tuff_contact_list *out, contact_job *job,
                              list_sink *sink) {
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_contact_list);
    job->query.out = (tuff_hits){.flags = out->flags};
    TRY(tuff_check_query(context, &job->query));
    job->stages = out->stages;
    if (job->stages) {
        *job->stages = (tuff_stage_counts){0};
    }
    *sink = (list_sink){.columns = {out->row, out->cell, out->block, out->part, out->entity,
                                    out->depth, out->normal},
                        .sizes = {sizeof *out->row, sizeof *out->cell, sizeof *out->block,
                                  sizeof *out->part, sizeof *out->entity, sizeof *out->depth,
                                  sizeof *out->normal},
                        .capacity = out->capacity};
    return TUFF_OK;
}

tuff_status tuff_list_contacts(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_colliders *colliders,
                               const tuff_filter *filter, tuff_contact_list *out) {
    contact_job job;
    list_sink sink;
    TRY(tuff_begin_query(context, world, entities, filter, &job.query));
    TRY(tuff_describe_colliders(context, colliders, false, &job.query));
    TRY(begin_list(context, out, &job, &sink));
    TRY(tuff_run_list(job.stages ? &(tuff_context){0} : context, colliders->count,
                      context->kernels->contact_tile, &job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_list_collider_contacts(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities,
                                        const tuff_collider *collider, const tuff_filter *filter,
                                        tuff_contact_list *out) {
    contact_job job;
    tuff_colliders room;
    list_sink sink;
    uint8_t flags;
    TRY(tuff_begin_query(context, world, entities, filter, &job.query));
    TRY(tuff_describe_collider(context, collider, false, &room, &job.query));
    TRY(begin_list(context, out, &job, &sink));
    job.query.out.flags = &flags;
    const float_mode host = float_mode_enter();
    tuff_kernels_scalar.contact_tile(&job, 0, 1, &sink);
    const char *fault =
        flags & TUFF_HIT_INVALID ? tuff_collider_fault(&job.query.colliders, 0) : NULL;
    float_mode_leave(host);
    WRITE_ROW(out->flags, (size_t)0, flags);
    out->count = sink.count;
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}

static tuff_contact_list list_of(const tuff_contacts *contacts) {
    return (tuff_contact_list){.size = sizeof(tuff_contact_list),
                               .capacity = contacts->capacity,
                               .count = contacts->count,
                               .row = contacts->row,
                               .cell = contacts->cell,
                               .block = contacts->block,
                               .part = contacts->part,
                               .entity = contacts->entity,
                               .flags = contacts->flags,
                               .stages = contacts->stages};
}

tuff_status tuff_find_contacts(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, tuff_contacts *out) {
    REQUIRE(context, boxes);
    REQUIRE(context, out);
    tuff_contact_list list = list_of(out);
    const tuff_status status =
        tuff_list_contacts(context, world, entities,
                           COLLIDERS_OF(boxes, TUFF_COLLIDER_BOX, .center = boxes->center,
                                        .half = boxes->half, .halves = boxes->halves),
                           filter, &list);
    out->count = list.count;
    return status;
}

tuff_status tuff_find_box_contacts(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_box *box,
                                   const tuff_filter *filter, tuff_contacts *out) {
    REQUIRE(context, box);
    REQUIRE(context, out);
    tuff_contact_list list = list_of(out);
    const tuff_status status = tuff_list_collider_contacts(
        context, world, entities,
        COLLIDER_OF(box, TUFF_COLLIDER_BOX, .center = box->center, .half = box->half), filter,
        &list);
    out->count = list.count;
    return status;
}
