/* One tick of an entity store. Results go to scratch space first, so that every mover sees the
 * solids as they stood, whichever thread gets to it. */
#include "base/float_mode.h"
#include "motion/job.h"
#include "tuff/entities.h"

#define WRITE_BACK_GRAIN 16

typedef struct step_job {
    move_job moves;
    tuff_entity_arrays rows;
    float seconds, gain[3];
    double *center[3];
    float *motion[3], *velocity[3];
} step_job;

tuff_step_def tuff_default_step_def(void) {
    return (tuff_step_def){
        .seconds = 1.0f / 20, .gravity = {0.0f, -32.0f, 0.0f}, .mover = tuff_default_mover()};
}

static void move_tile(const void *data, size_t first, int count) {
    const step_job *job = data;
    const float *const velocities[3] = {job->rows.velocity_x, job->rows.velocity_y,
                                        job->rows.velocity_z};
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
    tuff_move_tile(&job->moves, first, count);
}

/** Solids and areas go where their velocity takes them. */
static void drift(const step_job *job, size_t row) {
    const tuff_entity_arrays *rows = &job->rows;
    const double motion[3] = {rows->velocity_x[row] * job->seconds,
                              rows->velocity_y[row] * job->seconds,
                              rows->velocity_z[row] * job->seconds};
    place where = {{0}};
    bool valid = dot3(motion, motion) <= (double)TUFF_MAX_LENGTH * TUFF_MAX_LENGTH &&
                 place_from_f64(rows->x[row], rows->y[row], rows->z[row], &where);
    for (int a = 0; valid && a < 3; a++) {
        where.at[a] += grid_floor(grid_nearest(motion[a]));
    }
    valid = valid && place_in_world(where);
    if (valid && dot3(motion, motion) > 0.0) {
        tuff_write_place(&(tuff_positions_out){.x = rows->x, .y = rows->y, .z = rows->z}, row,
                         where);
    }
    rows->move_flags[row] = valid ? 0 : TUFF_MOVE_INVALID;
}

static void write_back_tile(const void *data, size_t first, int count) {
    const step_job job = *(const step_job *)data;
    const tuff_entity_arrays rows = job.rows;
    for (size_t row = first; row < first + (size_t)count; row++) {
        if (rows.kind[row] != TUFF_ENTITY_MOVER) {
            drift(&job, row);
        } else if (!(rows.move_flags[row] & TUFF_MOVE_INVALID)) {
            rows.x[row] = job.center[0][row];
            rows.y[row] = job.center[1][row];
            rows.z[row] = job.center[2][row];
            rows.velocity_x[row] = job.velocity[0][row];
            rows.velocity_y[row] = job.velocity[1][row];
            rows.velocity_z[row] = job.velocity[2][row];
        }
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
    job->rows = *rows;
    return TUFF_OK;
}

static NOINLINE tuff_status step(tuff_context *context, const tuff_world *world,
                                 tuff_entities *entities, const tuff_step_def *def,
                                 const tuff_move_results *out) {
    step_job job = {.seconds = def->seconds,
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
    TRY(tuff_entities_commit(context, entities));
    TRY(describe(context, world, entities, def, out ? *out : (tuff_move_results){0}, &job));
    tuff_run_moves(context, &job.moves, move_tile, &job);
    tuff_run_tiles(context, count, WRITE_BACK_GRAIN, write_back_tile, &job);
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
