/* The public calls for contact lists. */
#include "query/contacts.h"

#include "api/query.h"
#include "base/float_mode.h"

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, const tuff_boxes *boxes,
                         const tuff_filter *filter, const tuff_contacts *out, contact_job *job,
                         list_sink *sink) {
    REQUIRE(context, out);
    TRY(tuff_begin_query(context, world, entities, filter, &job->query));
    job->query.colliders = describe_boxes(boxes);
    job->query.out = (tuff_hits){.flags = out->flags};
    TRY(tuff_check_query(context, &job->query));
    job->stages = out->stages;
    if (job->stages) {
        *job->stages = (tuff_stage_counts){0};
    }
    *sink = (list_sink){.columns = {out->row, out->cell, out->block, out->part, out->entity},
                        .sizes = {sizeof *out->row, sizeof *out->cell, sizeof *out->block,
                                  sizeof *out->part, sizeof *out->entity},
                        .capacity = out->capacity};
    return TUFF_OK;
}

tuff_status tuff_find_contacts(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, tuff_contacts *out) {
    contact_job job;
    list_sink sink;
    REQUIRE(context, boxes);
    TRY(begin(context, world, entities, boxes, filter, out, &job, &sink));
    TRY(tuff_run_list(job.stages ? &(tuff_context){0} : context, boxes->count,
                      context->kernels->contact_tile, &job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_find_box_contacts(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_box *box,
                                   const tuff_filter *filter, tuff_contacts *out) {
    contact_job job;
    list_sink sink;
    uint8_t flags;
    REQUIRE(context, box);
    const tuff_boxes one = one_box(box);
    TRY(begin(context, world, entities, &one, filter, out, &job, &sink));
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
