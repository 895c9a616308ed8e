/* One back end's copy of the game: its memory, its random numbers and its totals. */
#include <stdlib.h>

#include "cli/hash.h"
#include "cli/simulate/simulate.h"

static bool allocate_arrays(game *run) {
    const size_t rows = run->place->first_walker + run->place->walkers + 1;
    run->places = calloc(rows, sizeof *run->places);
    run->listeners = calloc(rows, sizeof *run->listeners);
    run->vectors = calloc(rows, sizeof *run->vectors);
    run->flags = calloc(rows, sizeof *run->flags);
    run->distances = calloc(rows, sizeof *run->distances);
    run->cells = calloc(rows, sizeof *run->cells);
    run->targets = calloc(rows, sizeof *run->targets);
    run->sensed = calloc(rows, sizeof *run->sensed);
    run->edit_cells = calloc(rows, sizeof *run->edit_cells);
    run->edit_ids = calloc(rows, sizeof *run->edit_ids);
    return run->places && run->listeners && run->vectors && run->flags && run->distances &&
           run->cells && run->targets && run->sensed && run->edit_cells && run->edit_ids;
}

tuff_status game_open(game *run, const cli_world *world) {
    run->start = world->entities;
    CLI_TRY(tuff_world_create(run->context, world->blocks, &run->world));
    CLI_TRY(tuff_world_copy(run->context, run->world, world->world));
    CLI_TRY(tuff_entities_create(run->context, &run->entities));
    CLI_TRY(tuff_entities_copy(run->context, run->entities, world->entities));
    return allocate_arrays(run) ? TUFF_OK : cli_out_of_memory(run->context);
}

void game_close(game *run) {
    void *arrays[] = {run->places, run->listeners, run->vectors, run->flags,      run->distances,
                      run->cells,  run->targets,   run->sensed,  run->edit_cells, run->edit_ids};
    for (size_t i = 0; i < CLI_COUNT(arrays); i++) {
        free(arrays[i]);
    }
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        free(run->lists[i].memory);
    }
    tuff_entities_destroy(run->entities);
    tuff_world_destroy(run->world);
}

uint64_t game_hash(const game *run) {
    uint64_t hash = hash_word(tuff_world_hash(run->world), tuff_entities_hash(run->entities));
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        hash = hash_word(hash, run->stages[i].hash);
    }
    return hash;
}

uint64_t game_random(const game *run, size_t walker, uint64_t when) {
    return hash_word(hash_word((uint64_t)run->place->seed << 32, walker), when);
}

tuff_dvec3 game_random_offset(uint64_t bits) {
    /* The half keeps each number from being zero. */
    tuff_dvec3 steps = {(int16_t)bits + 0.5, (int16_t)(bits >> 16) + 0.5,
                        (int16_t)(bits >> 32) + 0.5};
    return scaled(steps, 1.0 / 32768);
}

stage_total *game_record(game *run, stage_id stage, double start, size_t rows) {
    stage_total *total = &run->stages[stage];
    total->seconds += clock_seconds() - start;
    total->rows += rows;
    return total;
}
