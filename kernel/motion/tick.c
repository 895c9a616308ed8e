/* The order of a tick. The solids stay where they were until its end, so that it commits only once:
 * the mover is told how far each goes. */
#include "motion/tick.h"

#include "simd/kernels.h"

#define TICK_GRAIN 2
/** Each round passes a push or a carry on to one more solid in a stack. */
#define MAX_CRATE_ROUNDS 8

static void describe_vector(result_array *to, const tuff_vectors_out *from) {
    const size_t stride = from->stride ? from->stride : sizeof(float);
    to[0] = (result_array){from->x, sizeof(float), stride};
    to[1] = (result_array){from->x ? from->y : NULL, sizeof(float), stride};
    to[2] = (result_array){from->x ? from->z : NULL, sizeof(float), stride};
}

static void describe_results(const tuff_tick_results *out, result_array to[RESULT_KINDS]) {
#define PACKED(array) ((result_array){array, sizeof *(array), sizeof *(array)})
    describe_vector(to + RESULT_GROUND_NORMAL, &out->moved.ground_normal);
    describe_vector(to + RESULT_WALL_NORMAL, &out->wall_normal);
    describe_vector(to + RESULT_SUPPORT_VELOCITY, &out->support_velocity);
    to[RESULT_SUPPORT_CELL] = PACKED(out->moved.support_cell);
    to[RESULT_SUPPORT_BLOCK] = PACKED(out->moved.support_block);
    to[RESULT_SUPPORT_ENTITY] = PACKED(out->moved.support_entity);
    to[RESULT_STEPPED] = PACKED(out->moved.stepped);
    to[RESULT_SENSED] = PACKED(out->moved.sensed);
    to[RESULT_CRUSHED_BY] = PACKED(out->crushed_by);
    to[RESULT_FLUID_DEPTH] = PACKED(out->fluid_depth);
#undef PACKED
}

static void carve_scratch(carver *from, tick_job *job) {
    job->others = carve(from, job->other_count, sizeof *job->others);
    job->ship_ends = carve(from, job->entities->fleet.count, sizeof *job->ship_ends);
    job->voyages = carve(from, job->entities->fleet.count, sizeof *job->voyages);
    tuff_carve_packed_rows(from, job, job->entities->rows.count, &job->movers);
    tuff_carve_packed_rows(from, job, job->crate_count, &job->crates);
}

static tuff_status make_room(tuff_context *context, tick_job *job) {
    const tuff_entities *entities = job->entities;
    job->other_count = job->crate_count = 0;
    FOR_SOLIDS_AND_AREAS(row, entities) {
        job->other_count++;
        job->crate_count += is_crate(entities, row);
    }
    carver measure = {0};
    carve_scratch(&measure, job);
    void *scratch = tuff_scratch(context, measure.used);
    if (!scratch || !tuff_reserve_rest(job)) {
        return FAIL_MEMORY(context, "a tick's results");
    }
    carve_scratch(&(carver){scratch, 0}, job);
    return TUFF_OK;
}

/** Solids and areas go where their velocity takes them, but for those that collide. */
static void plan_drifts(tick_job *job) {
    tuff_entities *entities = job->entities;
    size_t others = 0, crates = 0;
    FOR_SOLIDS_AND_AREAS(row, entities) {
        float motion[3] = {0};
        job->others[others++] = (uint32_t)row;
        if (is_crate(entities, row)) {
            job->crates.row[crates++] = (uint32_t)row;
        } else {
            entities->rows.move_flags[row] =
                tuff_plan_drift(entities, row, job->def.seconds, motion) ? 0 : TUFF_MOVE_INVALID;
        }
        for (int a = 0; a < 3; a++) {
            entities->travel[a][row] = motion[a];
        }
        for (int kind = 0; kind < RESULT_KINDS; kind++) {
            clear_rows(tuff_kept_results(job, kind), job->out[kind].size, row, 1);
        }
    }
}

/** Notes how far a packed row has gone. Returns whether that is news. */
static bool note_travel(tuff_entities *entities, const packed_rows *rows, size_t index) {
    const size_t row = rows->row[index];
    const double start[3] = {entities->rows.x[row], entities->rows.y[row], entities->rows.z[row]};
    bool differs = false;
    for (int a = 0; a < 3; a++) {
        const float travel = (float)grid_nearest(rows->at[a][index] - start[a]);
        differs |= travel != entities->travel[a][row];
        entities->travel[a][row] = travel;
    }
    return differs;
}

static void store_position(const tuff_entity_arrays *to, const packed_rows *rows, size_t index) {
    if (!(rows->flags[index] & TUFF_MOVE_INVALID)) {
        to->x[rows->row[index]] = rows->at[0][index];
        to->y[rows->row[index]] = rows->at[1][index];
        to->z[rows->row[index]] = rows->at[2][index];
    }
}

static entity_motion motion_of_others(const tick_job *job) {
    tuff_entities *entities = job->entities;
    entity_motion others = tuff_motion_of_entities(entities, entities->travel, false);
    tuff_plan_voyages(entities, entities->travel, job->def.seconds, job->ship_ends, job->voyages,
                      &others);
    return others;
}

static void move_crate_tile(const void *data, size_t first, int count) {
    const tick_job *job = data;
    tuff_move_packed_rows(job, &job->crates, first, count);
}

/** Each is carried and pushed by those below it, and sees the others as they stood. The rounds come
 * to what moving them one by one from the bottom up would. */
static void move_crates(const tuff_context *context, tick_job *job) {
    move_job *moves = &job->crates.moves;
    bool changed = job->crate_count > 0;
    for (int round = 0; changed && round < MAX_CRATE_ROUNDS; round++) {
        moves->others = motion_of_others(job);
        moves->others.own_rows = job->crates.row;
        tuff_run_tiles(context, job->crate_count, TICK_GRAIN, move_crate_tile, job);
        changed = false;
        for (size_t i = 0; i < job->crate_count; i++) {
            changed |= note_travel(job->entities, &job->crates, i) && job->crate_count > 1;
        }
    }
    for (size_t first = 0; first < job->crate_count; first += TILE_ROWS) {
        tuff_unpack_rows(job, &job->crates, first,
                         (int)min_size(job->crate_count - first, TILE_ROWS));
    }
}

static void give_results(const tick_job *job, size_t first, int count) {
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        const result_array *to = &job->out[kind];
        const char *kept = tuff_kept_results(job, kind);
        if (kept && to->stride == to->size) {
            memcpy((char *)to->data + first * to->size, kept + first * to->size,
                   (size_t)count * to->size);
        }
        for (size_t row = first; kept && to->stride != to->size && row < first + (size_t)count;
             row++) {
            memcpy((char *)to->data + row * to->stride, kept + row * sizeof(float), sizeof(float));
        }
    }
}

/** No mover reads another's row, so each span writes its own straight back. */
static void move_mover_span(const void *data, size_t first, int count) {
    const tick_job *job = data;
    const packed_rows *rows = &job->movers;
    const int awake = tuff_list_awake(job, first, count, rows->row + first);
    if (awake > 0) {
        tuff_move_packed_rows(job, rows, first, awake);
        tuff_fall_asleep(job, rows, first, awake);
        tuff_unpack_rows(job, rows, first, awake);
    }
    for (size_t i = first; i < first + (size_t)awake; i++) {
        note_travel(job->entities, rows, i);
        store_position(&job->entities->rows, rows, i);
    }
    give_results(job, first, count);
}

static void move_others(const tick_job *job) {
    tuff_entities *entities = job->entities;
    for (size_t i = 0; i < job->other_count; i++) {
        const size_t row = job->others[i];
        if (!is_crate(entities, row)) {
            tuff_drift(entities, row,
                       (const float[3]){entities->travel[0][row], entities->travel[1][row],
                                        entities->travel[2][row]});
        }
    }
    for (size_t i = 0; i < job->crate_count; i++) {
        store_position(&entities->rows, &job->crates, i);
    }
}

tuff_status tuff_run_tick(tuff_context *context, const tuff_world *world, tuff_entities *entities,
                          const tuff_tick_def *def, const tuff_tick_results *out) {
    const size_t count = entities->rows.count;
    atomic_size_t sleeping_rows = 0;
    tick_job job;
    job.world = world;
    job.entities = entities;
    job.def = *def;
    job.sleeping_rows = &sleeping_rows;
    describe_results(out, job.out);
    TRY(tuff_check_not_aboard(context, world, entities));
    TRY(make_room(context, &job));
    TRY(tuff_index_kinds(context, entities, SEES_SOLIDS | SEES_AREAS));
    TRY(tuff_begin_packed_rows(context, &job, count, &job.movers));
    TRY(tuff_begin_packed_rows(context, &job, job.crate_count, &job.crates));

    plan_drifts(&job);
    move_crates(context, &job);
    tuff_find_disturbances(&job);
    job.movers.moves.others = motion_of_others(&job);
    job.movers.moves.out.vector_rows = out->moved.vector_rows;
    tuff_run_moves(context, &job.movers.moves, move_mover_span, &job);
    move_others(&job);
    tuff_spin_ships(entities, def->seconds);
    tuff_end_rest(&job);
    entities->has_new_travel = true;
    if (out->sleeping_rows) {
        *out->sleeping_rows = atomic_load(&sleeping_rows);
    }
    tuff_entities_edit(entities);
    return tuff_entities_commit(context, entities);
}
