/* `tuff simulate`: the same frames of a small game, played once on each of two back ends. */
#ifndef TUFF_CLI_SIMULATE_H
#define TUFF_CLI_SIMULATE_H

#include "cli/scenery.h"

/* arena.c */

/** What is fixed before the first frame. */
typedef struct arena {
    const char *path; /**< NULL for the built-in world. */
    int64_t seed;
    size_t walkers, areas, ships;
    size_t first_walker; /**< The walkers are the store's last rows. */
    region ground;       /**< Where they stay. */
    region sight;        /**< The village, or what the file held. */
    tuff_block brick;    /**< What they build with, and what a file's floor is made of. */
} arena;

/** Completes an arena whose path, seed, walkers and ships are set: generates the world or lays a
 * floor under the loaded one, and adds the areas and walkers. */
tuff_status arena_build(tuff_context *context, const cli_world *world, arena *place);

/* game.c */

typedef enum stage_id {
    STAGE_MOVE,
    STAGE_POINTS,
    STAGE_OVERLAPS,
    STAGE_CONTACTS,
    STAGE_RAYS,
    STAGE_BOX_CASTS,
    STAGE_SPHERE_CASTS,
    STAGE_SOUNDS,
    STAGE_PAIRS,
    STAGE_AREAS,
    STAGE_CULLING,
    STAGE_EDITS,
    STAGE_UNSTICK,
    STAGE_COUNT
} stage_id;

/** Summed over the frames so far. */
typedef struct stage_total {
    double seconds; /**< Inside the library's calls. */
    uint64_t rows, found;
    uint64_t hash;
} stage_total;

/** An array that grows, and whose contents do not outlive a stage. */
typedef struct scratch {
    void *memory;
    size_t size;
} scratch;

/** One back end's own copy of the game. The arrays have an element for each walker. */
typedef struct game {
    const arena *place;
    const tuff_entities *start; /**< The entities before the first frame. */
    tuff_context *context;
    tuff_world *world;
    tuff_entities *entities;
    uint64_t frame;
    stage_total stages[STAGE_COUNT];

    tuff_dvec3 *places, *listeners;
    tuff_vec3 *vectors;
    uint8_t *flags;
    float *distances;
    tuff_cell *cells;
    tuff_entity *targets;
    tuff_layers *sensed; /**< For every entity, from the last move. */
    scratch lists[STAGE_COUNT];
    /** The edits that this frame's rays asked for. */
    tuff_cell *edit_cells;
    tuff_block *edit_ids;
    size_t edit_count;
} game;

/** Copies the world into a game whose `place` and `context` are set, and the rest zero. */
tuff_status game_open(game *run, const cli_world *world);
void game_close(game *run);
/** A hash of every stage's results so far, and of the world and entities as they stand. */
uint64_t game_hash(const game *run);
/** Random bits that depend on the seed, the walker and `when`, and on nothing else. */
uint64_t game_random(const game *run, size_t walker, uint64_t when);
/** Three numbers from -1 to 1. */
tuff_dvec3 game_random_offset(uint64_t bits);
/** Adds a stage's call, which began at `start`, to its totals. */
stage_total *game_record(game *run, stage_id stage, double start, size_t rows);

/* walkers.c */

/** Steers the walkers, and steps every entity. */
tuff_status walkers_move(game *run);
/** Makes the edits that the rays asked for, and frees the walkers that are stuck. */
tuff_status walkers_build(game *run);

/* queries.c */

/** Runs the stages from points to culling. */
tuff_status queries_run(game *run);
/** Repeats the contact query, untimed, to count what each of its stages rejects. */
tuff_status queries_count_rejections(game *run, tuff_stage_counts *counts);

/* report.c */

typedef struct outcome {
    const game *scalar, *chosen;
    int threads;
    uint64_t scalar_hash, chosen_hash;
    tuff_stage_counts rejected; /**< In the last frame. */
} outcome;

const char *report_stage_name(stage_id stage);
void report_text(const outcome *result);
void report_json(const outcome *result);

#endif
