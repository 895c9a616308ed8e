/* The mover: its public calls, and the order of a move's parts on the general path. */
#include "base/float_mode.h"
#include "motion/job.h"

static void stand_on(progress *state, const impact *ground) {
    state->flags |= TUFF_MOVE_GROUNDED;
    state->ground = *ground;
    state->velocity[1] = max_f64(state->velocity[1], 0.0);
}

/** Follows ground that has dropped away under a box that began on it. */
static void snap_down(const body *box, progress *state, const double start[3]) {
    const double reach = box->mover.snap - max_f64(start[1] - state->at[1], 0.0) + TOUCH;
    impact ground;
    if (reach > TOUCH && tuff_body_find_ground(box, start, CONTACT_DEPTH, &ground) &&
        tuff_body_find_ground(box, state->at, reach, &ground)) {
        tuff_body_advance(box, state, (double[3]){0.0, -1.0, 0.0}, reach, &ground);
        stand_on(state, &ground);
    }
}

/** In axes mode the flag comes from the move itself, and only the support is brought up to date. */
static void find_support(const body *box, progress *state, const double start[3],
                         bool wants_support) {
    const bool slides = box->mover.mode == TUFF_MODE_SLIDE;
    const bool snaps = box->mover.snap > 0.0f && (slides || state->stepped == 0.0);
    impact ground;
    if (!slides && !snaps && !wants_support) {
        return;
    }
    if (!tuff_body_find_ground(box, state->at, TOUCH, &ground)) {
        if (snaps) {
            snap_down(box, state, start);
        }
    } else if (slides) {
        stand_on(state, &ground);
    } else {
        state->ground = ground;
    }
}

static void travel(body *box, progress *state, const double motion[3]) {
    if (box->mover.mode == TUFF_MODE_AXES) {
        tuff_move_by_axes(box, state, motion);
    } else {
        tuff_move_by_sliding(box, state, motion);
    }
    for (int a = 0; a < 3; a++) {
        state->at[a] = grid_nearest(state->at[a]);
    }
}

/** A wall can turn a safe motion towards an edge. Then it tries each axis alone, and then neither.
 */
static void travel_guarded(body *box, progress *state, const double wish[3]) {
    const progress start = *state;
    double motion[3] = {wish[0], wish[1], wish[2]};
    tuff_guard_edges(box, start.at, motion);
    for (int dropped = 0; dropped < 4; dropped++) {
        *state = start;
        travel(
            box, state,
            (double[3]){dropped & 2 ? 0.0 : motion[0], motion[1], dropped & 1 ? 0.0 : motion[2]});
        if (tuff_has_footing(
                box, (double[3]){state->at[0], max_f64(state->at[1], start.at[1]), state->at[2]})) {
            return;
        }
    }
}

static void move_body(body *box, progress *state, const double motion[3], bool wants_support) {
    tuff_body_survey(
        box, state->at,
        (double[3]){state->at[0] + motion[0], state->at[1] + motion[1], state->at[2] + motion[2]});
    /* Going nowhere only senses: where it was given, and where it is pushed out of contact to. */
    const double given[3] = {state->at[0], state->at[1], state->at[2]};
    tuff_body_advance(box, state, motion, 0.0, NULL);
    tuff_resolve_start(box, state);
    const double start[3] = {state->at[0], state->at[1], state->at[2]};
    if (start[0] != given[0] || start[1] != given[1] || start[2] != given[2]) {
        tuff_body_advance(box, state, motion, 0.0, NULL);
    }
    if (state->flags & TUFF_MOVE_UNLOADED) {
        memset(state->velocity, 0, sizeof state->velocity);
    } else if (box->mover.edge_guard && motion[1] <= 0.0 && tuff_has_footing(box, start)) {
        travel_guarded(box, state, motion);
    } else {
        travel(box, state, motion);
    }
    if (state->flags & TUFF_MOVE_UNLOADED) {
        state->flags &= ~(unsigned)TUFF_MOVE_GROUNDED;
    } else if (motion[1] <= 0.0) {
        find_support(box, state, start, wants_support);
    }
}

static const char *read_motion(const move_job *job, size_t row, double motion[3],
                               double velocity[3]) {
    float given[3], speed[3];
    vector_for_row(&job->motion, row, (tuff_vec3){0}, given);
    vector_for_row(&job->velocity, row, (tuff_vec3){0}, speed);
    for (int a = 0; a < 3; a++) {
        motion[a] = grid_nearest(given[a]);
        velocity[a] = speed[a];
    }
    if (!(dot3(motion, motion) <= (double)TUFF_MAX_LENGTH * TUFF_MAX_LENGTH)) {
        return "the motion is NaN, infinite or longer than 65536";
    }
    return dot3(velocity, velocity) < HUGE_VAL ? NULL : FAULT_VELOCITY;
}

NOINLINE const char *tuff_move_row(const move_job *job, size_t row) {
    const tuff_move_results *out = &job->out;
    body box;
    progress state;
    double motion[3];
    const char *fault = tuff_read_body(job, row, &box, &state);
    fault = fault ? fault : read_motion(job, row, motion, state.velocity);
    if (!fault) {
        move_body(&box, &state, motion,
                  out->ground_normal.x || out->support_cell || out->support_block ||
                      out->support_entity);
        fault = place_in_world(scene_place(&box.scene, state.at))
                    ? NULL
                    : "the move would leave the world";
    }
    if (fault) {
        tuff_write_invalid_move(job, row);
    } else {
        tuff_write_progress(job, row, &box, &state);
    }
    return fault;
}

void tuff_move_tile(const void *data, size_t first, int count) {
    const move_job *job = data;
    int left = 0;
    for (size_t row = first; row < first + (size_t)count; row++) {
        if (!job->kinds || job->kinds[row] == TUFF_ENTITY_MOVER) {
            tuff_move_row(job, row);
            left++;
        }
    }
    if (job->deferred_rows) {
        atomic_fetch_add_explicit(job->deferred_rows, (size_t)left, memory_order_relaxed);
    }
}

void tuff_run_moves(const tuff_context *context, move_job *job, tile_work work, const void *data) {
    atomic_size_t deferred_rows = 0;
    job->deferred_rows = job->out.vector_rows ? &deferred_rows : NULL;
    tuff_run_tiles(context, job->query.count, MOVE_GRAIN, work, data);
    job->deferred_rows = NULL;
    if (job->out.vector_rows) {
        *job->out.vector_rows = job->query.count - atomic_load(&deferred_rows);
    }
}

tuff_status tuff_move_boxes(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_moves *moves,
                            const tuff_mover *mover, const tuff_move_results *out) {
    move_job job;
    REQUIRE(context, moves);
    TRY(tuff_move_job_begin(context, world, entities, moves, mover, out, &job));
    if (moves->count > 0) {
        TRY(tuff_check_vectors(context, &moves->motion, "motion"));
        TRY(tuff_check_optional_vectors(context, &moves->velocity, "velocity"));
    }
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
    const tuff_move_results results = tuff_move_result_as_arrays(out);
    TRY(tuff_move_job_begin(context, world, entities, &one, mover, &results, &job));
    float_mode host = float_mode_enter();
    const char *fault = tuff_move_row(&job, 0);
    float_mode_leave(host);
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
