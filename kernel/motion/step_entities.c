/* One tick of an entity store. Results go to scratch space first, so that every mover sees the
 * solids as they stood, whichever thread gets to it. */
#include "base/float_mode.h"
#include "motion/drift.h"
#include "motion/voyage.h"

#define WRITE_BACK_GRAIN 16

typedef struct step_job {
    move_job moves;
    tuff_entities *entities;
    float seconds, gain[3];
    double *center[3];
    float *motion[3], *velocity[3];
} step_job;

tuff_step_def tuff_default_step_def(void) {
    return (tuff_step_def){
        .seconds = 1.0f / 20, .gravity = {0.0f, -32.0f, 0.0f}, .mover = tuff_default_mover()};
}

static void move_span(const void *data, size_t first, int count) {
    const step_job *job = data;
    const float *const velocities[3] = {job->entities->rows.velocity_x,
                                        job->entities->rows.velocity_y,
                                        job->entities->rows.velocity_z};
    for (int a = 0; a < 3; a++) {
        const float gain = job->gain[a],
                    seconds = job->seconds, *restrict old = velocities[a] + first;
        float *restrict velocity = job->velocity[a] + first, *restrict motion =
                                                                 job->motion[a] + first;
        for (int i = 0; i < count; i++) {
            velocity[i] = old[i] + gain;
            motion[i] = velocity[i] * seconds;
        }
    }
    tuff_move_span(&job->moves, first, count);
}

/** Rows that were not moved keep what they had, so that each array is copied whole. */
static void write_back_tile(const void *data, size_t first, int count) {
    const step_job *job = data;
    const tuff_entity_arrays *rows = &job->entities->rows;
    double *const centers[3] = {rows->x, rows->y, rows->z};
    float *const velocities[3] = {rows->velocity_x, rows->velocity_y, rows->velocity_z};
    for (size_t row = first; row < first + (size_t)count; row++) {
        if (!UNLIKELY(rows->kind[row] | (rows->move_flags[row] & TUFF_MOVE_INVALID))) {
            continue;
        }
        if (rows->kind[row] != TUFF_ENTITY_MOVER) {
            float motion[3];
            rows->move_flags[row] =
                tuff_plan_drift(job->entities, row, job->seconds, motion) ? 0 : TUFF_MOVE_INVALID;
            tuff_drift(job->entities, row, motion);
        }
        for (int a = 0; a < 3; a++) {
            job->center[a][row] = centers[a][row];
            job->velocity[a][row] = velocities[a][row];
        }
    }
    for (int a = 0; a < 3; a++) {
        memcpy(centers[a] + first, job->center[a] + first, (size_t)count * sizeof(double));
        memcpy(velocities[a] + first, job->velocity[a] + first, (size_t)count * sizeof(float));
    }
}

static tuff_status describe(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_step_def *def,
                            tuff_move_results out, step_job *job) {
    const tuff_entity_arrays *rows = &entities->rows;
    const tuff_boxes boxes = tuff_entities_boxes(entities);
    const tuff_moves moves = {
        .count = boxes.count,
        .center = boxes.center,
        .halves = boxes.halves,
        .motion = tuff_vectors_f32(job->motion[0], job->motion[1], job->motion[2]),
        .velocity = tuff_vectors_f32(job->velocity[0], job->velocity[1], job->velocity[2]),
        .movers = def->movers,
        .row_layers = rows->collision_layers,
        .row_masks = rows->collision_mask};
    out.center = tuff_positions_out_f64(job->center[0], job->center[1], job->center[2]);
    out.velocity = tuff_vectors_out_f32(job->velocity[0], job->velocity[1], job->velocity[2]);
    out.flags = rows->move_flags;
    TRY(tuff_move_job_begin(context, world, entities, &moves, &def->mover, &out, &job->moves));
    job->moves.kinds = rows->kind;
    return TUFF_OK;
}

static NOINLINE tuff_status step(tuff_context *context, const tuff_world *world,
                                 tuff_entities *entities, const tuff_step_def *def,
                                 const tuff_move_results *out) {
    step_job job = {.entities = entities,
                    .seconds = def->seconds,
                    .gain = {def->gravity.x * def->seconds, def->gravity.y * def->seconds,
                             def->gravity.z * def->seconds}};
    if (!(def->seconds >= 0.0f) || !isfinite(job.gain[0]) || !isfinite(job.gain[1]) ||
        !isfinite(job.gain[2])) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the step's seconds or gravity is negative, NaN or infinite");
    }
    const size_t count = entities->rows.count, padded = (count / MAX_LANES + 1) * MAX_LANES;
    double *scratch = tuff_scratch(context, padded * 3 * (sizeof(double) + 2 * sizeof(float)));
    if (!scratch) {
        return FAIL_MEMORY(context, "a step's results");
    }
    for (size_t a = 0; a < 3; a++) {
        job.center[a] = scratch + a * padded;
        job.motion[a] = (float *)(scratch + 3 * padded) + a * padded;
        job.velocity[a] = job.motion[a] + 3 * padded;
    }
    TRY(tuff_check_not_aboard(context, world, entities));
    TRY(tuff_index_kinds(context, entities, SEES_SOLIDS | SEES_AREAS));
    TRY(describe(context, world, entities, def, out ? *out : (tuff_move_results){0}, &job));
    tuff_run_moves(context, &job.moves, move_span, &job);
    tuff_run_tiles(context, count, WRITE_BACK_GRAIN, write_back_tile, &job);
    tuff_spin_ships(entities, def->seconds);
    tuff_entities_edit(entities);
    return tuff_entities_commit(context, entities);
}

tuff_status tuff_step_entities(tuff_context *context, const tuff_world *world,
                               tuff_entities *entities, const tuff_step_def *def,
                               const tuff_move_results *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    const tuff_step_def chosen = def ? *def : tuff_default_step_def();
    WITH_STANDARD_FLOATS(tuff_status, step(context, world, entities, &chosen, out));
}
