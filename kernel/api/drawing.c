/* The public calls for debug drawing. */
#include "query/drawing.h"

#include "api/query.h"
#include "base/float_mode.h"

tuff_drawing tuff_default_drawing(void) {
    return (tuff_drawing){.size = sizeof(tuff_drawing)};
}

tuff_status tuff_draw_in_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, tuff_drawing *out) {
    drawing_job job;
    REQUIRE(context, boxes);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_drawing);
    TRY(tuff_begin_query(context, world, entities, filter, &job.query));
    if (out->primitive != TUFF_DRAW_EDGES && out->primitive != TUFF_DRAW_TRIANGLES) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "`primitive` has the unknown value %d",
                    (int)out->primitive);
    }
    job.primitive = out->primitive;
    job.query.colliders = describe_boxes(boxes);
    job.query.out = (tuff_hits){.flags = out->flags};
    TRY(tuff_check_query(context, &job.query));
    list_sink sink = {{out->corners, out->row, out->cell, out->block, out->part, out->entity},
                      {sizeof *out->corners * (out->primitive == TUFF_DRAW_EDGES ? 2 : 3),
                       sizeof *out->row, sizeof *out->cell, sizeof *out->block, sizeof *out->part,
                       sizeof *out->entity},
                      .capacity = out->capacity};
    TRY(tuff_run_list(context, boxes->count, context->kernels->drawing_tile, &job, &sink));
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_draw_in_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_box *box,
                             const tuff_filter *filter, tuff_drawing *out) {
    REQUIRE(context, box);
    const tuff_boxes one = one_box(box);
    const collider_arrays described = describe_boxes(&one);
    TRY(tuff_draw_in_boxes(context, world, entities, &one, filter, out));
    const float_mode host = float_mode_enter();
    const char *fault = tuff_collider_fault(&described, 0);
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
