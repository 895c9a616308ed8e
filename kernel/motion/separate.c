/* Separating a crowd: rounds of finding pushes and sweeping them with the mover. */
#include "motion/separate.h"

#include "base/float_mode.h"
#include "batch/arrays.h"
#include "entity/columns.h"
#include "simd/kernels.h"
#include "tuff/separate.h"

#define MAX_ROUNDS 64
#define PUSH_GRAIN 2

typedef struct separation {
    push_job job;
    size_t movers;
    float *budgets;
    bool *moved;
    /* The movers that have a push, packed. */
    uint32_t *rows;
    double *center[3];
    float *half[3], *motion[3];
    tuff_layers *layers, *masks;
} separation;

static void carve_arrays(carver *from, size_t rows, separation *work) {
    work->job.budgets = work->budgets = carve(from, rows, sizeof(float));
    work->job.active = carve(from, rows, sizeof(atomic_uchar));
    work->job.touched = carve(from, rows, sizeof(atomic_uchar));
    work->moved = carve(from, rows, sizeof(bool));
    work->job.pushes = carve(from, rows, sizeof *work->job.pushes);
    work->rows = carve(from, rows, sizeof(uint32_t));
    for (int a = 0; a < 3; a++) {
        work->center[a] = carve(from, rows, sizeof(double));
        work->half[a] = carve(from, rows, sizeof(float));
        work->motion[a] = carve(from, rows, sizeof(float));
    }
    work->layers = carve(from, rows, sizeof(tuff_layers));
    work->masks = carve(from, rows, sizeof(tuff_layers));
}

static size_t pack_pushed(const separation *work, const tuff_entities *entities) {
    const tuff_entity_arrays *rows = &entities->rows;
    const double *const center[3] = {rows->x, rows->y, rows->z};
    const float *const half[3] = {rows->half_x, rows->half_y, rows->half_z};
    size_t count = 0;
    for (size_t at = 0; at < work->movers; at++) {
        const float *push = work->job.pushes[at];
        work->rows[count] = entities->index.records[work->job.first_mover + at].word & ROW_MASK;
        work->motion[0][count] = push[0];
        work->motion[1][count] = 0.0f;
        work->motion[2][count] = push[1];
        count += (push[0] != 0.0f) | (push[1] != 0.0f);
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = work->rows[i];
        for (int a = 0; a < 3; a++) {
            work->center[a][i] = center[a][row];
            work->half[a][i] = half[a][row];
        }
        work->layers[i] = rows->collision_layers[row];
        work->masks[i] = rows->collision_mask[row];
    }
    return count;
}

static tuff_status sweep_pushed(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_mover *mover,
                                const separation *work, size_t count) {
    const tuff_moves moves = {
        .count = count,
        .center = tuff_positions_f64(work->center[0], work->center[1], work->center[2]),
        .halves = tuff_vectors_f32(work->half[0], work->half[1], work->half[2]),
        .motion = tuff_vectors_f32(work->motion[0], work->motion[1], work->motion[2]),
        .row_layers = work->layers,
        .row_masks = work->masks};
    const tuff_move_results results = {
        .center = tuff_positions_out_f64(work->center[0], work->center[1], work->center[2])};
    return tuff_move_boxes(context, world, entities, &moves, mover, &results);
}

/** Returns how many have moved for the first time. */
static size_t write_back(const separation *work, tuff_entities *entities, size_t count) {
    const tuff_entity_arrays rows = tuff_entities_edit(entities);
    size_t fresh = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t row = work->rows[i];
        /* From the grid, where the mover began. */
        const double x = work->center[0][i] - grid_to_f64(grid_floor(rows.x[row])),
                     z = work->center[2][i] - grid_to_f64(grid_floor(rows.z[row]));
        if (x != 0.0 || z != 0.0) {
            work->budgets[row] -= (float)sqrt(x * x + z * z);
            fresh += !work->moved[row];
            work->moved[row] = true;
            rows.x[row] = work->center[0][i];
            rows.y[row] = work->center[1][i];
            rows.z[row] = work->center[2][i];
        }
    }
    return fresh;
}

tuff_separate_def tuff_default_separate_def(void) {
    return (tuff_separate_def){.size = sizeof(tuff_separate_def),
                               .limit = 1.0f,
                               .rounds = 4,
                               .mover = tuff_default_mover()};
}

static tuff_status check_def(tuff_context *context, const tuff_separate_def *def) {
    REQUIRE_SIZE(context, def, tuff_default_separate_def);
    if (!size_is_valid(def->limit)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the limit is not a number from 0 to 4096");
    }
    if (def->rounds < 1 || def->rounds > MAX_ROUNDS) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the rounds are not from 1 to %d", MAX_ROUNDS);
    }
    /* An empty batch has the mover checked before anything changes. */
    return tuff_move_boxes(context, NULL, NULL, &(tuff_moves){0}, &def->mover,
                           &(tuff_move_results){0});
}

static tuff_status begin(tuff_context *context, tuff_entities *entities,
                         const tuff_separate_def *def, separation *work) {
    const size_t rows = entities->rows.count;
    carver sizes = {NULL, CACHE_LINE};
    carve_arrays(&sizes, rows, work);
    char *block = tuff_scratch(context, sizes.used);
    if (!block) {
        return FAIL_MEMORY(context, "a crowd's pushes");
    }
    TRY(tuff_entities_commit(context, entities));
    carve_arrays(&(carver){block, -(uintptr_t)block % CACHE_LINE}, rows, work);
    for (size_t row = 0; row < rows; row++) {
        work->budgets[row] = entities->traits.weight[row] > 0.0f ? def->limit : 0.0f;
        work->moved[row] = false;
        atomic_init(&work->job.touched[row], 1);
    }
    FOR_GROUPS (number, groups_of_kinds(&entities->index, 1u << TUFF_ENTITY_MOVER)) {
        work->movers += entities->index.groups[number].totals.count;
    }
    work->job.entities = entities;
    work->job.first_mover = (uint32_t)(rows - work->movers);
    /* The average line is two thirds of the longest, and most should use up the limit. */
    work->job.scatter_limit = 2.0f * def->limit / (float)def->rounds;
    return TUFF_OK;
}

static NOINLINE tuff_status separate(tuff_context *context, const tuff_world *world,
                                     tuff_entities *entities, const tuff_separate_def *def,
                                     size_t *pushed) {
    separation work = {0};
    size_t moved = 0;
    TRY(check_def(context, def));
    TRY(begin(context, entities, def, &work));
    for (uint32_t round = 0; round < def->rounds; round++) {
        atomic_uchar *spent = work.job.active;
        work.job.active = work.job.touched;
        work.job.touched = spent;
        for (size_t row = 0; row < entities->rows.count; row++) {
            atomic_init(&spent[row], 0);
        }
        tuff_run_tiles(context, work.movers, PUSH_GRAIN, context->kernels->find_pushes, &work.job);
        const size_t count = pack_pushed(&work, entities);
        if (count == 0) {
            break;
        }
        TRY(sweep_pushed(context, world, entities, &def->mover, &work, count));
        moved += write_back(&work, entities, count);
        TRY(tuff_entities_commit(context, entities));
    }
    WRITE_ROW(pushed, 0, moved);
    return TUFF_OK;
}

tuff_status tuff_separate_entities(tuff_context *context, const tuff_world *world,
                                   tuff_entities *entities, const tuff_separate_def *def,
                                   size_t *pushed) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    const tuff_separate_def usual = tuff_default_separate_def();
    WITH_STANDARD_FLOATS(tuff_status,
                         separate(context, world, entities, def ? def : &usual, pushed));
}
