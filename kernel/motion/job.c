#include "motion/job.h"

tuff_mover tuff_default_mover(void) {
    return (tuff_mover){.max_slope = 46.0f, .layers = TUFF_LAYERS_ALL};
}

const char *tuff_mover_fault(const tuff_mover *mover) {
    if (mover->mode != TUFF_MODE_SLIDE && mover->mode != TUFF_MODE_AXES) {
        return "the mover's mode is not slide or axes";
    }
    if (!unloaded_is_valid(mover->unloaded)) {
        return "the mover's `unloaded` is not empty or stop";
    }
    if (!size_is_valid(mover->step) || !size_is_valid(mover->snap)) {
        return "the mover's step or snap is not a number from 0 to 4096";
    }
    return mover->max_slope >= 0.0f && mover->max_slope <= 90.0f
               ? NULL
               : "the mover's max_slope is not a number from 0 to 90";
}

tuff_status tuff_move_job_begin(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_moves *moves,
                                const tuff_mover *mover, const tuff_move_results *out,
                                move_job *job) {
    REQUIRE(context, out);
    query *asked = &job->query;
    TRY(tuff_query_begin(context, world, entities, NULL, asked));
    job->mover = mover ? *mover : tuff_default_mover();
    const char *fault = moves->movers ? NULL : tuff_mover_fault(&job->mover);
    if (fault) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault);
    }
    query_boxes(asked, &(tuff_boxes){moves->count, moves->center, moves->half, moves->halves,
                                     moves->ignore});
    asked->row_layers = moves->row_layers;
    asked->row_masks = moves->row_masks;
    asked->scene.rule = (layer_rule){RULE_PHYSICS, job->mover.layers, job->mover.mask};
    asked->scene.roles = ROLES_SOLID;
    TRY(tuff_query_check(context, asked));
    if (moves->count > 0) {
        TRY(tuff_check_positions_out(context, &out->center, "center"));
        TRY(tuff_check_vectors_out(context, &out->velocity, "velocity"));
        TRY(tuff_check_vectors_out(context, &out->ground_normal, "ground_normal"));
    }
    job->entities = entities;
    job->motion = moves->motion;
    job->velocity = moves->velocity.x ? moves->velocity : moves->motion;
    job->movers = moves->movers;
    job->kinds = NULL;
    job->out = *out;
    job->senses = out->sensed && ((world && world->usage.sensors) ||
                                  (entities && entities->index.kinds & ROLES_AREA));
    job->deferred_rows = NULL;
    return TUFF_OK;
}

tuff_move_results tuff_move_result_as_arrays(tuff_move_result *result) {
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

const char *tuff_read_body(const move_job *job, size_t row, body *box, progress *state) {
    query_row read;
    const char *fault = tuff_read_row(&job->query, row, &read);
    if (fault) {
        return fault;
    }
    box->scene = read.scene;
    box->mover = job->mover;
    if (job->movers) {
        READ_ROW(box->mover, job->movers, row);
        box->scene.rule.layers = word_for_row(job->query.row_layers, row, box->mover.layers);
        box->scene.rule.mask = word_for_row(job->query.row_masks, row, box->mover.mask);
        box->scene.trusts_cubes = trusts_cubes(box->scene.world, &box->scene.rule);
        fault = tuff_mover_fault(&box->mover);
    }
    box->scene.missing = box->scene.world && box->mover.unloaded == TUFF_UNLOADED_STOP;
    box->sensors.world = NULL;
    box->sensors.entities = NULL;
    if (job->senses) {
        box->sensors = box->scene;
        box->sensors.entities = job->entities;
        box->sensors.solids = box->sensors.missing = false;
        box->sensors.sensors = true;
        tuff_scene_choose_roles(&box->sensors, ROLES_AREA);
    }
    box->nearby_count = MAX_NEARBY + 1;
    box->nearby_region = (search){0};
    for (int a = 0; a < 3; a++) {
        box->half[a] = max_f64(read.half[a], TOUCH);
        state->at[a] = read.center[a];
        state->velocity[a] = 0.0;
    }
    state->stepped = 0.0;
    state->sensed = TUFF_LAYERS_NONE;
    state->flags = 0;
    return fault;
}

static void write_results(const tuff_move_results *out, size_t row,
                          const tuff_move_result *result) {
    WRITE_ROW(out->flags, row, result->flags);
    write_vector(&out->velocity, row,
                 (float[3]){result->velocity.x, result->velocity.y, result->velocity.z});
    write_vector(
        &out->ground_normal, row,
        (float[3]){result->ground_normal.x, result->ground_normal.y, result->ground_normal.z});
    WRITE_ROW(out->support_cell, row, result->support_cell);
    WRITE_ROW(out->support_block, row, result->support_block);
    WRITE_ROW(out->support_entity, row, result->support_entity);
    WRITE_ROW(out->stepped, row, result->stepped);
    WRITE_ROW(out->sensed, row, result->sensed);
}

/** Adding zero turns a negative zero into zero. */
static tuff_vec3 to_floats(const double vector[3]) {
    return (tuff_vec3){(float)vector[0] + 0.0f, (float)vector[1] + 0.0f, (float)vector[2] + 0.0f};
}

void tuff_write_progress(const move_job *job, size_t row, const body *box, const progress *state) {
    tuff_move_result result = {.flags = (uint16_t)state->flags,
                               .velocity = to_floats(state->velocity),
                               .stepped = (float)state->stepped,
                               .sensed = state->sensed};
    if (state->flags & TUFF_MOVE_GROUNDED) {
        const obstacle *ground = &state->ground.what;
        result.ground_normal = to_floats(state->ground.normal);
        if (ground->kind == OBSTACLE_ENTITY) {
            result.support_entity = box->scene.entities->rows.id[ground->number];
        } else {
            result.support_cell = obstacle_cell(&box->scene, ground);
            result.support_block = job->out.support_block
                                       ? tuff_world_get_cell(box->scene.world, result.support_cell)
                                       : TUFF_AIR;
        }
    }
    tuff_write_place(&job->out.center, row, scene_place(&box->scene, state->at));
    write_results(&job->out, row, &result);
}

void tuff_write_invalid_move(const move_job *job, size_t row) {
    place start;
    if (read_place(&job->query.position, row, &start)) {
        tuff_write_place(&job->out.center, row, start);
    }
    write_results(&job->out, row, &(tuff_move_result){.flags = TUFF_MOVE_INVALID});
}
