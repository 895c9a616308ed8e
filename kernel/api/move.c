/* The calls of move.h and characters.h that move or unstick boxes. */
#include "base/float_mode.h"
#include "motion/drift.h"
#include "motion/voyage.h"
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
    tuff_move_span(job, 0, 1);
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

static tuff_status begin_job(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_moves *moves,
                             const tuff_mover *mover, const tuff_move_results *out, move_job *job) {
    REQUIRE(context, context);
    TRY(tuff_check_committed(context, entities));
    TRY(tuff_check_not_aboard(context, world, entities));
    return tuff_move_job_begin(context, world, entities, moves, mover, out, job);
}

static tuff_moves one_move(const tuff_move *move) {
    return (tuff_moves){.count = 1,
                        .center = one_position(&move->center),
                        .half = move->half,
                        .motion = one_vector(&move->motion),
                        .velocity = one_vector(&move->velocity),
                        .ignore = &move->ignore};
}

static tuff_status begin_moves(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_moves *moves,
                               const tuff_mover *mover, const tuff_move_results *out,
                               move_job *job) {
    REQUIRE(context, moves);
    TRY(begin_job(context, world, entities, moves, mover, out, job));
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
    tuff_run_moves(context, &job, tuff_move_span, &job);
    return TUFF_OK;
}

tuff_status tuff_move_box(tuff_context *context, const tuff_world *world,
                          const tuff_entities *entities, const tuff_move *move,
                          const tuff_mover *mover, tuff_move_result *out) {
    move_job job;
    REQUIRE(context, move);
    REQUIRE(context, out);
    const tuff_moves one = one_move(move);
    const tuff_move_results results = as_arrays(out);
    TRY(begin_job(context, world, entities, &one, mover, &results, &job));
    return run_one(context, &job);
}

tuff_characters tuff_default_characters(void) {
    return (tuff_characters){.size = sizeof(tuff_characters), .rows_per_world = 1};
}

tuff_character_results tuff_default_character_results(void) {
    return (tuff_character_results){.size = sizeof(tuff_character_results)};
}

tuff_character tuff_default_character(void) {
    return (tuff_character){.size = sizeof(tuff_character),
                            .move.half = tuff_default_entity_def().half};
}

/** Works out how far the solids have just gone. */
static NOINLINE tuff_status begin_carrying(tuff_context *context, float seconds, move_job *job) {
    const tuff_entities *entities = job->scene.entities;
    if (!(seconds >= 0.0f && seconds < HUGE_VALF)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "`carry_seconds` is negative, NaN or infinite");
    }
    job->carries = entities && seconds > 0.0f;
    if (!job->carries) {
        return TUFF_OK;
    }
    const size_t count = entities->rows.count + 1;
    const size_t ships = entities->fleet.count;
    ship *ends =
        tuff_scratch(context, ships * (sizeof(ship) + sizeof(voyage)) + 3 * count * sizeof(float));
    if (!ends) {
        return FAIL_MEMORY(context, "the motions of the solids");
    }
    voyage *voyages = (voyage *)(ends + ships);
    float *scratch = (float *)(voyages + ships);
    float *const along[3] = {scratch, scratch + count, scratch + 2 * count};
    FOR_SOLIDS_AND_AREAS(row, entities) {
        float motion[3] = {entities->travel[0][row], entities->travel[1][row],
                           entities->travel[2][row]};
        if (!is_crate(entities, row) && !tuff_motion_by_velocity(entities, row, seconds, motion) &&
            entities->rows.kind[row] == TUFF_ENTITY_SOLID) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "the motion of the solid in row %zu is NaN, infinite or longer than 65536",
                        row);
        }
        for (int a = 0; a < 3; a++) {
            along[a][row] = motion[a];
        }
    }
    job->others = tuff_motion_of_entities(entities, along, true);
    tuff_plan_voyages(entities, along, seconds, ends, voyages, &job->others);
    return TUFF_OK;
}

static tuff_status begin_characters(tuff_context *context, const tuff_world *world,
                                    const tuff_entities *entities,
                                    const tuff_characters *characters, const tuff_mover *mover,
                                    const tuff_character_results *out, move_job *job) {
    TRY(begin_moves(context, world, entities, &characters->moves, mover, &out->moved, job));
    TRY(tuff_check_vectors_out(context, &out->wall_normal, "wall_normal"));
    TRY(tuff_check_vectors_out(context, &out->support_velocity, "support_velocity"));
    TRY(tuff_move_job_use_worlds(context, characters->worlds, characters->rows_per_world, job));
    job->at_feet = characters->at_feet;
    job->previous_flags = characters->previous_flags;
    job->wall_normal = out->wall_normal;
    job->support_velocity = out->support_velocity;
    job->crushed_by = out->crushed_by;
    WITH_STANDARD_FLOATS(tuff_status, begin_carrying(context, characters->carry_seconds, job));
}

tuff_status tuff_move_characters(tuff_context *context, const tuff_world *world,
                                 const tuff_entities *entities, const tuff_characters *characters,
                                 const tuff_mover *mover, const tuff_character_results *out) {
    move_job job;
    REQUIRE(context, characters);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, characters, tuff_default_characters);
    REQUIRE_SIZE(context, out, tuff_default_character_results);
    TRY(begin_characters(context, world, entities, characters, mover, out, &job));
    tuff_run_moves(context, &job, tuff_move_span, &job);
    return TUFF_OK;
}

tuff_status tuff_move_character(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, tuff_character *character,
                                const tuff_mover *mover) {
    move_job job;
    REQUIRE(context, character);
    REQUIRE_SIZE(context, character, tuff_default_character);
    tuff_character next = *character;
    const tuff_characters one = {.moves = one_move(&character->move),
                                 .at_feet = next.at_feet,
                                 .previous_flags = &character->flags,
                                 .carry_seconds = next.carry_seconds};
    const tuff_character_results results = {
        .moved = {.center = tuff_positions_out_interleaved(&next.move.center, 0),
                  .flags = &next.flags,
                  .velocity = tuff_vectors_out_interleaved(&next.move.velocity, 0),
                  .ground_normal = tuff_vectors_out_interleaved(&next.ground_normal, 0),
                  .support_cell = &next.support_cell,
                  .support_block = &next.support_block,
                  .support_entity = &next.support_entity,
                  .stepped = &next.stepped,
                  .sensed = &next.sensed},
        .wall_normal = tuff_vectors_out_interleaved(&next.wall_normal, 0),
        .support_velocity = tuff_vectors_out_interleaved(&next.support_velocity, 0),
        .crushed_by = &next.crushed_by};
    TRY(begin_characters(context, world, entities, &one, mover, &results, &job));
    TRY(run_one(context, &job));
    *character = next;
    return TUFF_OK;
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
    TRY(begin_job(context, world, entities, &moves, mover, out, job));
    job->unsticks = true;
    job->limit = boxes->limit;
    job->limits = boxes->limits;
    job->senses = job->scene.sensors = false;
    job->scene.entity_kinds = SEES_SOLIDS;
    return TUFF_OK;
}

static tuff_status unstick_many(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_unsticks *boxes,
                                const tuff_mover *mover, bool any_direction,
                                const tuff_move_results *out) {
    move_job job;
    TRY(begin_unsticks(context, world, entities, boxes, mover, out, &job));
    job.any_direction = any_direction;
    tuff_run_moves(context, &job, tuff_move_span, &job);
    return TUFF_OK;
}

static tuff_status unstick_one(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_unstick *box,
                               const tuff_mover *mover, bool any_direction, tuff_move_result *out) {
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
    job.any_direction = any_direction;
    return run_one(context, &job);
}

tuff_status tuff_unstick_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_unsticks *boxes,
                               const tuff_mover *mover, const tuff_move_results *out) {
    return unstick_many(context, world, entities, boxes, mover, false, out);
}

tuff_status tuff_unstick_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_unstick *box,
                             const tuff_mover *mover, tuff_move_result *out) {
    return unstick_one(context, world, entities, box, mover, false, out);
}

tuff_status tuff_unstick_boxes_any_direction(tuff_context *context, const tuff_world *world,
                                             const tuff_entities *entities,
                                             const tuff_unsticks *boxes, const tuff_mover *mover,
                                             const tuff_move_results *out) {
    return unstick_many(context, world, entities, boxes, mover, true, out);
}

tuff_status tuff_unstick_box_any_direction(tuff_context *context, const tuff_world *world,
                                           const tuff_entities *entities, const tuff_unstick *box,
                                           const tuff_mover *mover, tuff_move_result *out) {
    return unstick_one(context, world, entities, box, mover, true, out);
}
