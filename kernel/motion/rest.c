/* Sleeping. A move is a pure function, so a mover that one tick has left just as it was stays so
 * until its row, the tick's settings, or a block or entity near it changes. Rows are compared by
 * value, so nothing that edits, sorts or copies a store needs to know of this. */
#include "motion/tick.h"

#include "simd/kernels.h"

/** A sleeper that reaches no further than this from its centre is woken only by what is near. */
#define NEAR_REACH 2.0
#define SQUARE_BITS 2
/** A larger disturbance wakes every sleeper. */
#define MAX_SQUARES 4096
/** On ground up to this steep, a move rises less than twice its length. */
#define STEEPEST_BOUNDED 60.0f
#define INPUT_COLUMNS 16

/** All that the tick's settings mean to a row. */
typedef struct settings {
    float numbers[9];
    uint32_t words[5];
} settings;

/** All that a solid or area means to a mover. */
typedef struct other_record {
    tuff_entity id;
    double at[3];
    float half[3], velocity[3], travel[3];
    uint32_t row, kind, flags, layers, mask;
    /* For a ship, whose `at` and `half` are those of its bounds. */
    uint64_t grid, grid_version;
    double origin[3];
    tuff_quat rotation;
    tuff_vec3 spin;
    float swing;
} other_record;

typedef struct rest_cache {
    size_t capacity, other_capacity;
    size_t known_rows, other_count;
    settings settled_under;
    uint64_t world_version;
    /** How far beyond its box each sleeper's move looks, and zero for the other rows. */
    float *reach;
    char *inputs[INPUT_COLUMNS], *results[RESULT_KINDS];
    other_record *others;
} rest_cache;

typedef struct input_column {
    const void *data;
    size_t size;
} input_column;

static void list_inputs(const tick_job *job, input_column out[INPUT_COLUMNS]) {
    const tuff_entity_arrays *rows = &job->entities->rows;
    const tuff_trait_arrays *traits = &job->entities->traits;
    const input_column columns[INPUT_COLUMNS] = {
        {rows->x, 8},
        {rows->y, 8},
        {rows->z, 8},
        {rows->velocity_x, 4},
        {rows->velocity_y, 4},
        {rows->velocity_z, 4},
        {rows->half_x, 4},
        {rows->half_y, 4},
        {rows->half_z, 4},
        {rows->collision_layers, 4},
        {rows->collision_mask, 4},
        {traits->gravity_scale, 4},
        {traits->drag, 4},
        {rows->move_flags, 2},
        {rows->kind, 1},
        {job->def.movers, job->def.movers ? sizeof(tuff_mover) : 0}};
    memcpy(out, columns, sizeof columns);
}

/** The first word says which arrays the cache needs. */
static settings settings_of(const tick_job *job) {
    const tuff_tick_def *def = &job->def;
    const tuff_mover *mover = &def->mover;
    uint32_t arrays = (uint32_t)def->sleeps | (uint32_t)(def->movers != NULL) << 1;
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        arrays |= (uint32_t)(job->out[kind].data != NULL) << (2 + kind);
    }
    return (settings){{def->seconds, def->gravity.x, def->gravity.y, def->gravity.z, def->buoyancy,
                       def->fluid_drag, mover->step, mover->snap, mover->max_slope},
                      {arrays, def->fluid_layers, mover->mode, mover->edge_guard, mover->unloaded}};
}

static bool same_bytes(const void *one, const void *other, size_t size) {
    return memcmp(one, other, size) == 0;
}

static void carve_cache(carver *from, const tick_job *job, rest_cache *rest) {
    const size_t remembered = job->def.sleeps ? rest->capacity : 0;
    input_column inputs[INPUT_COLUMNS];
    list_inputs(job, inputs);
    carve(from, 1, sizeof *rest);
    rest->reach = carve(from, remembered, sizeof *rest->reach);
    rest->others = carve(from, job->def.sleeps ? rest->other_capacity : 0, sizeof *rest->others);
    for (int i = 0; i < INPUT_COLUMNS; i++) {
        rest->inputs[i] = carve(from, remembered, inputs[i].size);
    }
    for (int kind = 0; kind < RESULT_KINDS; kind++) {
        rest->results[kind] =
            job->out[kind].data ? carve(from, rest->capacity, job->out[kind].size) : NULL;
    }
}

bool tuff_reserve_rest(tick_job *job) {
    tuff_entities *entities = job->entities;
    const settings now = settings_of(job);
    rest_cache *rest = entities->rest;
    if (!rest || rest->capacity < entities->rows.count || rest->other_capacity < job->other_count ||
        rest->settled_under.words[0] != now.words[0]) {
        rest_cache made = {.capacity = entities->capacity,
                           .other_capacity =
                               min_size(2 * job->other_count + 16, entities->capacity)};
        carver measure = {0};
        carve_cache(&measure, job, &made);
        rest = tuff_allocate_zeroed(&entities->heap, measure.used, 1);
        if (!rest) {
            return false;
        }
        carve_cache(&(carver){(char *)rest, 0}, job, &made);
        *rest = made;
        tuff_release(&entities->heap, entities->rest);
        entities->rest = rest;
    }
    if (!same_bytes(&rest->settled_under, &now, sizeof now) || entities->rest_world != job->world) {
        rest->known_rows = 0;
    }
    rest->settled_under = now;
    job->rest = rest;
    return true;
}

static size_t square_bit(int64_t x, int64_t z) {
    return (size_t)(hash_mix(0, (uint64_t)x << 32 ^ (uint64_t)z) >> (64 - DISTURBED_BITS));
}

static void disturb(tick_job *job, const other_record *other) {
    range squares = {{0}, {0}};
    for (int a = 0; a < 3; a += 2) {
        const double reach =
            (double)other->half[a] + fabsf(other->travel[a]) + other->swing + NEAR_REACH;
        squares.min[a] = floor_i64(other->at[a] - reach) >> SQUARE_BITS;
        squares.max[a] = floor_i64(other->at[a] + reach) >> SQUARE_BITS;
    }
    job->is_disturbed = true;
    if (range_volume(&squares) > MAX_SQUARES) {
        job->rest->known_rows = 0;
        return;
    }
    FOR_RANGE (at, squares) {
        const size_t bit = square_bit(at[0], at[2]);
        job->disturbed[bit / 64] |= (uint64_t)1 << bit % 64;
    }
}

static other_record record_of(const tuff_entities *entities, uint32_t row, float seconds) {
    const tuff_entity_arrays *rows = &entities->rows;
    const ship *one = ship_of_row(entities, row);
    other_record record = {
        .id = rows->id[row],
        .at = {rows->x[row], rows->y[row], rows->z[row]},
        .half = {rows->half_x[row], rows->half_y[row], rows->half_z[row]},
        .velocity = {rows->velocity_x[row], rows->velocity_y[row], rows->velocity_z[row]},
        .travel = {entities->travel[0][row], entities->travel[1][row], entities->travel[2][row]},
        .row = row,
        .kind = rows->kind[row],
        .flags = entities->traits.flags[row],
        .layers = rows->collision_layers[row],
        .mask = rows->collision_mask[row]};
    if (one) {
        for (int a = 0; a < 3; a++) {
            record.origin[a] = record.at[a];
            record.at[a] = entities->fleet.center[a][row];
            record.half[a] = entities->fleet.half[a][row];
        }
        record.grid = (uintptr_t)one->grid;
        record.grid_version = one->grid->version;
        record.rotation = one->rotation;
        record.spin = one->spin;
        record.swing = tuff_reach_of_spin(one, seconds);
    }
    return record;
}

void tuff_find_disturbances(tick_job *job) {
    rest_cache *rest = job->rest;
    job->is_disturbed = false;
    if (!job->def.sleeps) {
        return;
    }
    memset(job->disturbed, 0, sizeof job->disturbed);
    for (size_t i = 0; i < job->other_count; i++) {
        const other_record now = record_of(job->entities, job->others[i], job->def.seconds);
        const bool is_new = i >= rest->other_count;
        if (is_new || !same_bytes(&now, &rest->others[i], sizeof now)) {
            disturb(job, &now);
            disturb(job, is_new ? &now : &rest->others[i]);
            rest->others[i] = now;
        }
    }
    for (size_t i = job->other_count; i < rest->other_count; i++) {
        disturb(job, &rest->others[i]);
    }
    rest->other_count = job->other_count;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a type. */
#define WAKE_WHERE_UNEQUAL(type, now, before, reach, count)                                        \
    for (int i = 0; i < (count); i++) {                                                            \
        type one, other;                                                                           \
        READ_ROW(one, now, (size_t)i);                                                             \
        READ_ROW(other, before, (size_t)i);                                                        \
        (reach)[i] = one == other ? (reach)[i] : 0.0f;                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/** Most columns seldom change, so each is first compared as a whole. */
static void wake_changed_rows(const tick_job *job, size_t first, int count) {
    float *restrict reach = job->rest->reach + first;
    input_column inputs[INPUT_COLUMNS];
    list_inputs(job, inputs);
    for (int column = 0; column < INPUT_COLUMNS; column++) {
        const size_t size = inputs[column].size;
        const char *now = size ? (const char *)inputs[column].data + first * size : NULL;
        char *before = job->rest->inputs[column] + first * size;
        if (!now || same_bytes(now, before, (size_t)count * size)) {
            continue;
        }
        if (size == 8) {
            WAKE_WHERE_UNEQUAL(uint64_t, now, before, reach, count)
        } else if (size == 4) {
            WAKE_WHERE_UNEQUAL(uint32_t, now, before, reach, count)
        } else if (size == 2) {
            WAKE_WHERE_UNEQUAL(uint16_t, now, before, reach, count)
        } else {
            for (size_t i = 0; i < (size_t)count; i++) {
                reach[i] = same_bytes(now + i * size, before + i * size, size) ? reach[i] : 0.0f;
            }
        }
        memcpy(before, now, (size_t)count * size);
    }
}

static bool is_disturbed(const tick_job *job, size_t row, float reach) {
    const tuff_entity_arrays *rows = &job->entities->rows;
    const size_t bit =
        square_bit(floor_i64(rows->x[row]) >> SQUARE_BITS, floor_i64(rows->z[row]) >> SQUARE_BITS);
    return max_f64(rows->half_x[row], rows->half_z[row]) + reach > NEAR_REACH ||
           job->disturbed[bit / 64] >> bit % 64 & 1;
}

static bool blocks_changed(const tick_job *job, size_t row, float reach) {
    const grid_box box = entity_box(job->entities, row);
    const int64_t margin = (int64_t)((double)reach * GRID_ONE);
    range cells;
    for (int a = 0; a < 3; a++) {
        cells.min[a] = (box.min[a] - margin) >> GRID_BITS;
        cells.max[a] = (box.max[a] + margin) >> GRID_BITS;
    }
    return tuff_world_changed_since(job->world, cells, job->rest->world_version);
}

int tuff_list_awake(const tick_job *job, size_t first, int count, uint32_t *rows) {
    const rest_cache *rest = job->rest;
    const size_t end = first + (size_t)count;
    if (job->def.sleeps) {
        const size_t known = min_size(rest->known_rows, end);
        const bool was_edited = job->world && job->world->version != rest->world_version;
        wake_changed_rows(job, first, count);
        for (size_t row = known > first ? known : first; row < end; row++) {
            rest->reach[row] = 0.0f;
        }
        for (size_t row = first; (job->is_disturbed || was_edited) && row < end; row++) {
            const float reach = rest->reach[row];
            if (reach > 0.0f && ((job->is_disturbed && is_disturbed(job, row, reach)) ||
                                 (was_edited && blocks_changed(job, row, reach)))) {
                rest->reach[row] = 0.0f;
            }
        }
    }
    int sleeping;
    const int awake = job->movers.moves.kernels->list_awake(job->entities->rows.kind,
                                                            job->def.sleeps ? rest->reach : NULL,
                                                            first, count, rows, &sleeping);
    atomic_fetch_add_explicit(job->sleeping_rows, (size_t)sleeping, memory_order_relaxed);
    return awake;
}

void tuff_fall_asleep(const tick_job *job, const packed_rows *rows, size_t first, int count) {
    const tuff_entity_arrays *store = &job->entities->rows;
    for (size_t i = first; job->def.sleeps && i < first + (size_t)count; i++) {
        const size_t row = rows->row[i];
        if (rows->at[0][i] != store->x[row] || rows->at[2][i] != store->z[row]) {
            continue;
        }
        const tuff_mover *mover = rows->movers ? &rows->movers[i] : &job->def.mover;
        const double at[3] = {rows->at[0][i], rows->at[1][i], rows->at[2][i]},
                     was_at[3] = {store->x[row], store->y[row], store->z[row]};
        const float velocity[3] = {rows->velocity[0][i], rows->velocity[1][i],
                                   rows->velocity[2][i]},
                    old_velocity[3] = {store->velocity_x[row], store->velocity_y[row],
                                       store->velocity_z[row]};
        const float level = fabsf(rows->motion[0][i]) + fabsf(rows->motion[2][i]);
        if (same_bytes(at, was_at, sizeof at) &&
            same_bytes(velocity, old_velocity, sizeof velocity) &&
            rows->flags[i] == store->move_flags[row] &&
            !(rows->flags[i] & (TUFF_MOVE_INVALID | TUFF_MOVE_CRUSHED)) &&
            (level == 0.0f || mover->max_slope <= STEEPEST_BOUNDED)) {
            job->rest->reach[row] = 3.0f * (level + fabsf(rows->motion[1][i])) +
                                    (float)(max_f64(mover->step, mover->snap) + 16 * CONTACT_DEPTH);
        }
    }
}

void *tuff_kept_results(const tick_job *job, int kind) {
    return job->rest->results[kind];
}

/** The world is kept alive so that another cannot take its address. */
void tuff_end_rest(const tick_job *job) {
    tuff_entities *entities = job->entities;
    const tuff_world *world = job->def.sleeps ? job->world : NULL;
    job->rest->known_rows = entities->rows.count;
    job->rest->world_version = world ? world->version : 0;
    if (entities->rest_world != world) {
        if (world) {
            tuff_world_retain(world);
        }
        tuff_world_destroy((tuff_world *)entities->rest_world);
        entities->rest_world = world;
    }
}
