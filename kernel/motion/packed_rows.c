#include "motion/tick.h"
#include "simd/kernels.h"

void tuff_carve_packed_rows(carver *from, const tick_job *job, size_t count, packed_rows *rows) {
    rows->row = carve(from, count, sizeof *rows->row);
    for (int a = 0; a < 3; a++) {
        rows->at[a] = carve(from, count, sizeof(double));
        rows->half[a] = carve(from, count, sizeof(float));
        rows->velocity[a] = carve(from, count, sizeof(float));
        rows->motion[a] = carve(from, count, sizeof(float));
    }
    rows->layers = carve(from, count, sizeof *rows->layers);
    rows->mask = carve(from, count, sizeof *rows->mask);
    rows->flags = carve(from, count, sizeof *rows->flags);
    rows->movers = job->def.movers ? carve(from, count, sizeof *rows->movers) : NULL;
    rows->id = rows == &job->crates ? carve(from, count, sizeof *rows->id) : NULL;
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        const bool needed =
            job->out[kind].data || (kind == RESULT_FLUID_DEPTH && job->def.fluid_layers);
        rows->results[kind] = needed ? carve(from, count, job->out[kind].size) : NULL;
    }
}

static tuff_vectors_out vector_result(const packed_rows *rows, int kind) {
    return tuff_vectors_out_f32(rows->results[kind], rows->results[kind + 1],
                                rows->results[kind + 2]);
}

static void describe_fluids(const tuff_context *context, const tick_job *job,
                            const tuff_moves *moves, packed_rows *rows) {
    rows->fluids = (query){.scene = {.world = job->world,
                                     .entities = job->entities,
                                     .rule = {RULE_QUERY, job->def.fluid_layers, TUFF_LAYERS_NONE},
                                     .entity_kinds = SEES_AREAS,
                                     .sensors = true},
                           .colliders = {.count = moves->count,
                                         .kind = COLLIDER_BOX,
                                         .position = moves->center,
                                         .halves = moves->halves},
                           .out.distance = rows->results[RESULT_FLUID_DEPTH]};
    tuff_scene_settle(context, &rows->fluids.scene);
}

tuff_status tuff_begin_packed_rows(tuff_context *context, const tick_job *job, size_t count,
                                   packed_rows *rows) {
    tuff_moves moves = {
        .center = tuff_positions_f64(rows->at[0], rows->at[1], rows->at[2]),
        .halves = tuff_vectors_f32(rows->half[0], rows->half[1], rows->half[2]),
        .motion = tuff_vectors_f32(rows->motion[0], rows->motion[1], rows->motion[2]),
        .velocity = tuff_vectors_f32(rows->velocity[0], rows->velocity[1], rows->velocity[2]),
        .ignore = rows->id,
        .movers = job->def.movers,
        .row_layers = rows->layers,
        .row_masks = rows->mask};
    const tuff_move_results out = {
        .center = tuff_positions_out_f64(rows->at[0], rows->at[1], rows->at[2]),
        .flags = rows->flags,
        .velocity = tuff_vectors_out_f32(rows->velocity[0], rows->velocity[1], rows->velocity[2]),
        .ground_normal = vector_result(rows, RESULT_GROUND_NORMAL),
        .support_cell = rows->results[RESULT_SUPPORT_CELL],
        .support_block = rows->results[RESULT_SUPPORT_BLOCK],
        .support_entity = rows->results[RESULT_SUPPORT_ENTITY],
        .stepped = rows->results[RESULT_STEPPED],
        .sensed = rows->results[RESULT_SENSED]};
    /* The job begins by looking through the movers, which are not packed yet. */
    moves.count = count > 0 ? job->entities->rows.count : 0;
    TRY(tuff_move_job_begin(context, job->world, job->entities, &moves, &job->def.mover, &out,
                            &rows->moves));
    rows->moves.in.count = moves.count = count;
    rows->moves.in.movers = rows->movers;
    rows->moves.previous_flags = rows->flags;
    rows->moves.carries = true;
    rows->moves.wall_normal = vector_result(rows, RESULT_WALL_NORMAL);
    rows->moves.support_velocity = vector_result(rows, RESULT_SUPPORT_VELOCITY);
    rows->moves.crushed_by = rows->results[RESULT_CRUSHED_BY];
    describe_fluids(context, job, &moves, rows);
    return TUFF_OK;
}

static void pack_rows(const tick_job *job, const packed_rows *rows, size_t first, size_t end) {
    const tuff_entity_arrays from = job->entities->rows;
    for (size_t i = first; i < end; i++) {
        const size_t row = rows->row[i];
        rows->at[0][i] = from.x[row];
        rows->at[1][i] = from.y[row];
        rows->at[2][i] = from.z[row];
        rows->half[0][i] = from.half_x[row];
        rows->half[1][i] = from.half_y[row];
        rows->half[2][i] = from.half_z[row];
        rows->layers[i] = from.collision_layers[row];
        rows->mask[i] = from.collision_mask[row];
        rows->flags[i] = from.move_flags[row];
    }
    for (size_t i = first; rows->movers && i < end; i++) {
        READ_ROW(rows->movers[i], job->def.movers, (size_t)rows->row[i]);
    }
    for (size_t i = first; rows->id && i < end; i++) {
        rows->id[i] = from.id[rows->row[i]];
    }
}

static void accelerate(const tick_job *job, const packed_rows *rows, size_t first, size_t end) {
    const tuff_entities *entities = job->entities;
    const tuff_tick_def def = job->def;
    const float gain[3] = {def.gravity.x * def.seconds, def.gravity.y * def.seconds,
                           def.gravity.z * def.seconds};
    const float *const velocity[3] = {entities->rows.velocity_x, entities->rows.velocity_y,
                                      entities->rows.velocity_z};
    const float *depths = def.fluid_layers ? rows->results[RESULT_FLUID_DEPTH] : NULL;
    for (size_t i = first; i < end; i++) {
        const size_t row = rows->row[i];
        const float under = depths && depths[i] > 0.0f
                                ? (float)min_f64(depths[i] / (2.0f * rows->half[1][i]), 1.0)
                                : 0.0f;
        const float weight = entities->traits.gravity_scale[row] * (1.0f - def.buoyancy * under);
        const float kept =
            1.0f - (entities->traits.drag[row] + def.fluid_drag * under) * def.seconds;
        for (int a = 0; a < 3; a++) {
            const float speed = (velocity[a][row] + gain[a] * weight) * (kept > 0.0f ? kept : 0.0f);
            /* Drag alone would take very long to bring it to rest. */
            rows->velocity[a][i] =
                kept < 1.0f && fabsf(speed * def.seconds) < (float)GRID_STEP / 2 ? 0.0f : speed;
            rows->motion[a][i] = speed * def.seconds;
        }
    }
}

void tuff_move_packed_rows(const tick_job *job, const packed_rows *rows, size_t first, int count) {
    pack_rows(job, rows, first, first + (size_t)count);
    if (job->def.fluid_layers) {
        for (int done = 0; done < count; done += TILE_ROWS) {
            rows->moves.kernels->measure_fluids(&rows->fluids, first + (size_t)done,
                                                (int)min_i64(count - done, TILE_ROWS));
        }
    } else {
        clear_rows(rows->results[RESULT_FLUID_DEPTH], sizeof(float), first, count);
    }
    accelerate(job, rows, first, first + (size_t)count);
    tuff_move_span(&rows->moves, first, count);
}

ALWAYS_INLINE void scatter(char *to, const char *from, size_t size, const uint32_t *rows,
                           size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        memcpy(to + rows[i] * size, from + i * size, size);
    }
}

void tuff_unpack_rows(const tick_job *job, const packed_rows *rows, size_t first, int count) {
    const tuff_entity_arrays to = job->entities->rows;
    const size_t end = first + (size_t)count;
    for (size_t i = first; i < end; i++) {
        const size_t row = rows->row[i];
        to.move_flags[row] = rows->flags[i];
        if (!(rows->flags[i] & (TUFF_MOVE_INVALID | TUFF_MOVE_CRUSHED))) {
            to.velocity_x[row] = rows->velocity[0][i];
            to.velocity_y[row] = rows->velocity[1][i];
            to.velocity_z[row] = rows->velocity[2][i];
        }
    }
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        char *kept = tuff_kept_results(job, kind);
        if (kept && job->out[kind].size == sizeof(float)) {
            scatter(kept, rows->results[kind], sizeof(float), rows->row, first, end);
        } else if (kept) {
            scatter(kept, rows->results[kind], job->out[kind].size, rows->row, first, end);
        }
    }
}
