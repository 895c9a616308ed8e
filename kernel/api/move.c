/* The calls of move.h that move or unstick boxes. */
#include "base/float_mode.h"
#include "motion/job.h"
#include "simd/kernels.h"

tuff_mover tuff_default_mover(void) {
    return (tuff_mover){.max_slope = 46.0f, .layers = TUFF_LAYERS_ALL};
}

static tuff_move_results as_arrays(tuff_move_result *result) {
    return (tuff_move_results){
        .center = {.x = &result->center.x, .y = &result->center.y, .z = &result->center.z},
        .flags = &result->flags,
        .velocity = {&result->velocity.x, &result->velocity.y, &result->velocity.z, 0},
        .ground_normal = {&result->ground_normal.x, &result->ground_normal.y,
                          &result->ground_normal.z, 0},
        .support_cell = &result->support_cell,
        .support_block = &result->support_block,
        .support_entity = &result->support_entity,
        .stepped = &result->stepped,
        .sensed = &result->sensed};
}

/** One row cannot fill a vector, so it takes the one-lane build. */
static tuff_status run_one(tuff_context *context, move_job *job) {
    job->kernels = &tuff_kernels_scalar;
    const float_mode host = float_mode_enter();
    tuff_move_tile(job, 0, 1);
    const char *fault = NULL;
    if (*job->out.flags & TUFF_MOVE_INVALID) {
        move_row row;
        fault = tuff_read_move(job, 0, &row);
        fault = fault           ? fault
                : job->unsticks ? "the push would leave the world"
                                : "the move would leave the world";
    }
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}

static tuff_status begin_moves(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_moves *moves,
                               const tuff_mover *mover, const tuff_move_results *out,
                               move_job *job) {
    REQUIRE(context, moves);
    TRY(tuff_move_job_begin(context, world, entities, moves, mover, out, job));
    if (moves->count > 0) {
        TRY(tuff_check_vectors(context, &moves->motion, "motion"));
        TRY(tuff_check_optional_vectors(context, &moves->velocity, "velocity"));
    }
    return TUFF_OK;
}

tuff_status tuff_move_boxes(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_moves *moves,
                            const tuff_mover *mover, const tuff_move_results *out) {
    move_job job;
    TRY(begin_moves(context, world, entities, moves, mover, out, &job));
    tuff_run_moves(context, &job, tuff_move_tile, &job);
    return TUFF_OK;
}

tuff_status tuff_move_box(tuff_context *context, const tuff_world *world,
                          const tuff_entities *entities, const tuff_move *move,
                          const tuff_mover *mover, tuff_move_result *out) {
    move_job job;
    REQUIRE(context, move);
    REQUIRE(context, out);
    const tuff_moves one = {.count = 1,
                            .center = one_position(&move->center),
                            .half = move->half,
                            .motion = one_vector(&move->motion),
                            .velocity = one_vector(&move->velocity),
                            .ignore = &move->ignore};
    const tuff_move_results results = as_arrays(out);
    TRY(tuff_move_job_begin(context, world, entities, &one, mover, &results, &job));
    return run_one(context, &job);
}

static tuff_status begin_unsticks(tuff_context *context, const tuff_world *world,
                                  const tuff_entities *entities, const tuff_unsticks *boxes,
                                  const tuff_mover *mover, const tuff_move_results *out,
                                  move_job *job) {
    REQUIRE(context, boxes);
    const tuff_moves moves = {.count = boxes->count,
                              .center = boxes->center,
                              .half = boxes->half,
                              .halves = boxes->halves,
                              .ignore = boxes->ignore,
                              .row_layers = boxes->row_layers,
                              .row_masks = boxes->row_masks};
    TRY(tuff_move_job_begin(context, world, entities, &moves, mover, out, job));
    job->unsticks = true;
    job->limit = boxes->limit;
    job->limits = boxes->limits;
    job->senses = job->scene.sensors = false;
    job->scene.entity_kinds = SEES_SOLIDS;
    return TUFF_OK;
}

tuff_status tuff_unstick_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_unsticks *boxes,
                               const tuff_mover *mover, const tuff_move_results *out) {
    move_job job;
    TRY(begin_unsticks(context, world, entities, boxes, mover, out, &job));
    tuff_run_moves(context, &job, tuff_move_tile, &job);
    return TUFF_OK;
}

tuff_status tuff_unstick_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_unstick *box,
                             const tuff_mover *mover, tuff_move_result *out) {
    move_job job;
    REQUIRE(context, box);
    REQUIRE(context, out);
    const tuff_unsticks one = {.count = 1,
                               .center = one_position(&box->center),
                               .half = box->half,
                               .limit = box->limit,
                               .ignore = &box->ignore};
    const tuff_move_results results = as_arrays(out);
    TRY(begin_unsticks(context, world, entities, &one, mover, &results, &job));
    return run_one(context, &job);
}
