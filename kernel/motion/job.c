#include "motion/job.h"

#include "simd/kernels.h"

#define MOVE_GRAIN 4

static bool any_stops(const move_job *job) {
    bool stops = !job->in.movers && job->mover.unloaded == TUFF_UNLOADED_STOP;
    for (size_t row = 0; job->in.movers && row < job->in.count && !stops; row++) {
        tuff_mover mover;
        READ_ROW(mover, job->in.movers, row);
        stops = mover.unloaded == TUFF_UNLOADED_STOP;
    }
    return stops;
}

tuff_status tuff_move_job_begin(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_moves *moves,
                                const tuff_mover *mover, const tuff_move_results *out,
                                move_job *job) {
    REQUIRE(context, context);
    REQUIRE(context, out);

    job->mover = mover ? *mover : tuff_default_mover();
    const char *fault = moves->movers ? NULL : mover_fault(&job->mover);
    if (fault) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault);
    }
    TRY(tuff_check_row_count(context, moves->count));
    if (moves->count > 0) {
        TRY(tuff_check_positions(context, &moves->center, "positions"));
        TRY(tuff_check_optional_vectors(context, &moves->halves, "halves"));
        TRY(tuff_check_positions_out(context, &out->center, "center"));
        TRY(tuff_check_vectors_out(context, &out->velocity, "velocity"));
        TRY(tuff_check_vectors_out(context, &out->ground_normal, "ground_normal"));
    }
    job->kernels = context->kernels;
    job->in = *moves;
    job->in.velocity = moves->velocity.x ? moves->velocity : moves->motion;
    job->out = *out;
    job->scene = (scene){.world = world,
                         .entities = entities,
                         .rule = {RULE_PHYSICS, job->mover.layers, job->mover.mask},
                         .entity_kinds = SEES_SOLIDS | (out->sensed ? SEES_AREAS : 0),
                         .solids = true,
                         .sensors = out->sensed != NULL,
                         .missing = any_stops(job),
                         .rule_by_row = moves->movers || moves->row_layers || moves->row_masks,
                         .ignore_by_row = moves->ignore != NULL};
    tuff_scene_settle(context, &job->scene);
    job->senses = job->scene.sensors || (out->sensed && job->scene.ships) ||
                  (out->sensed && entities && entity_kinds_present(entities) & SEES_AREAS);

    job->kinds = NULL;
    job->previous_flags = NULL;
    job->at_feet = job->carries = job->unsticks = job->any_direction = false;
    job->others = (entity_motion){0};
    job->wall_normal = job->support_velocity = (tuff_vectors_out){0};
    job->crushed_by = NULL;
    job->vector_rows = NULL;
    return TUFF_OK;
}

tuff_status tuff_move_job_use_worlds(tuff_context *context, const tuff_world *const *worlds,
                                     size_t rows_per_world, move_job *job) {
    scene *seen = &job->scene;
    TRY(tuff_scene_use_worlds(context, worlds, rows_per_world, job->in.count, seen));
    if (seen->world_by_row) {
        seen->sensors = job->out.sensed != NULL;
        seen->missing = any_stops(job);
        tuff_scene_settle_worlds(context, seen);
        job->senses |= seen->sensors;
    }
    return TUFF_OK;
}

static const char *read_motion(const move_job *job, size_t row, move_row *out) {
    double length = 0.0, speed = 0.0;
    vector_for_row(&job->in.motion, row, (tuff_vec3){0}, out->motion);
    vector_for_row(&job->in.velocity, row, (tuff_vec3){0}, out->velocity);
    for (int a = 0; a < 3; a++) {
        length += (double)out->motion[a] * out->motion[a];
        speed += (double)out->velocity[a] * out->velocity[a];
    }
    if (!(length <= (double)TUFF_MAX_LENGTH * TUFF_MAX_LENGTH)) {
        return "the motion is NaN, infinite or longer than 65536";
    }
    return speed < HUGE_VAL ? NULL : FAULT_VELOCITY;
}

/** Each block of a ship that such a box lies against is met by itself, and there may be millions.
 */
static bool is_too_large_for_ships(const move_job *job, const move_row *row) {
    const fleet *all = job->scene.ships ? &job->scene.ships->fleet : NULL;
    if (!all || max_f64(max_f64(row->half[0], row->half[1]), row->half[2]) <= TUFF_MAX_RIDER_SIZE) {
        return false;
    }
    const double motion[3] = {row->motion[0], row->motion[1], row->motion[2]},
                 reach = sqrt(dot3(motion, motion)) / 2 + row->limit + row->mover.step +
                         row->mover.snap;
    for (const ship *one = all->ships; one < all->ships + all->count; one++) {
        double cells = 1.0;
        bool near = ship_kinds_seen(&job->scene) & (one->is_area ? SEES_AREAS : SEES_SOLIDS);
        for (int a = 0; a < 3; a++) {
            const double middle = grid_to_f64(row->center.at[a]) + motion[a] / 2;
            cells *= one->cells[1][a] - one->cells[0][a];
            near &= fabs(middle - all->center[a][one->row]) <=
                    reach + row->half[a] + all->half[a][one->row];
        }
        if (near && cells > TUFF_SMALL_SHIP_CELLS) {
            return true;
        }
    }
    return false;
}

const char *tuff_read_move(const move_job *job, size_t row, move_row *out) {
    if (!read_place(&job->in.center, row, &out->center)) {
        return FAULT_POSITION;
    }
    vector_for_row(&job->in.halves, row, job->in.half, out->half);
    for (int a = 0; a < 3; a++) {
        if (!size_is_valid(out->half[a])) {
            return FAULT_SIZE;
        }
        out->half[a] = (float)max_f64(grid_nearest(out->half[a]), TOUCH);
    }
    out->center.at[1] += job->at_feet ? (int64_t)((double)out->half[1] * GRID_ONE) : 0;
    if (!place_in_world(out->center)) {
        return FAULT_POSITION;
    }
    out->mover = job->mover;
    if (job->in.movers) {
        READ_ROW(out->mover, job->in.movers, row);
        const char *fault = mover_fault(&out->mover);
        if (fault) {
            return fault;
        }
    }
    out->limit = job->unsticks ? float_for_row(job->limits, row, job->limit) : 0.0f;
    if (!length_is_valid(out->limit)) {
        return "the limit is not a number from 0 to 65536";
    }
    const char *fault = read_motion(job, row, out);
    _Static_assert(TUFF_MAX_RIDER_SIZE == 8 && TUFF_SMALL_SHIP_CELLS == 65536, "as it says below");
    return !fault && is_too_large_for_ships(job, out)
               ? "a box with a half extent over 8 is within reach of a ship of over 65536 cells"
               : fault;
}

void tuff_write_invalid_move(const move_job *job, size_t row) {
    const tuff_move_results *out = &job->out;
    const uint16_t flags = TUFF_MOVE_INVALID;
    const float zeros[3] = {0};
    place start;
    if (read_place(&job->in.center, row, &start)) {
        tuff_write_place(&out->center, row, start);
    }
    WRITE_ROW(out->flags, row, flags);
    write_vector(&out->velocity, row, zeros);
    write_vector(&out->ground_normal, row, zeros);
    write_vector(&job->wall_normal, row, zeros);
    clear_rows(out->sensed, sizeof *out->sensed, row, 1);
}

/** Most rows have none of these, so the passes write only those that do. */
static void clear_rare_results(const move_job *job, size_t first, int count) {
    const tuff_move_results *out = &job->out;
    const float zeros[3] = {0};
    clear_rows(out->support_cell, sizeof *out->support_cell, first, count);
    clear_rows(out->support_block, sizeof *out->support_block, first, count);
    clear_rows(out->support_entity, sizeof *out->support_entity, first, count);
    clear_rows(out->stepped, sizeof *out->stepped, first, count);
    clear_rows(job->crushed_by, sizeof *job->crushed_by, first, count);
    for (int i = 0; job->support_velocity.x && i < count; i++) {
        write_vector(&job->support_velocity, first + (size_t)i, zeros);
    }
}

/** Runs the quick pass, and returns how many rows it settled. Lists the others by kind, counted
 * from `first`. */
static NOINLINE int settle_span(const move_job *job, size_t first, int count, uint16_t *rows,
                                int *left_count) {
    left_moves left;
    int starts[LEFT_KINDS + 1] = {0};
    left.count = 0;
    const int settled = job->kernels->settle_moves(job, first, count, &left);
    for (int i = 0; i < left.count; i++) {
        starts[left.rows[i] % LEFT_KINDS + 1]++;
    }
    for (int kind = 1; kind < LEFT_KINDS; kind++) {
        starts[kind] += starts[kind - 1];
    }
    for (int i = 0; i < left.count; i++) {
        rows[starts[left.rows[i] % LEFT_KINDS]++] = (uint16_t)(left.rows[i] / LEFT_KINDS);
    }
    *left_count = left.count;
    return settled;
}

void tuff_move_span(const void *data, size_t first, int count) {
    const move_job *job = data;
    uint16_t left[MOVE_SPAN];
    int left_count;
    clear_rare_results(job, first, count);
    int settled = settle_span(job, first, count, left, &left_count);
    if (left_count > 0) {
        settled += job->kernels->finish_moves(job, first, left, left_count);
    }
    if (job->vector_rows) {
        atomic_fetch_add_explicit(job->vector_rows, (size_t)settled, memory_order_relaxed);
    }
}

void tuff_run_moves(const tuff_context *context, move_job *job, tile_work work, const void *data) {
    atomic_size_t vector_rows = 0;
    job->vector_rows =
        job->out.vector_rows && job->kernels != &tuff_kernels_scalar ? &vector_rows : NULL;
    tuff_run_spans(context, job->in.count, MOVE_GRAIN, MOVE_SPAN, work, data);
    job->vector_rows = NULL;
    if (job->out.vector_rows) {
        *job->out.vector_rows = atomic_load(&vector_rows);
    }
}
