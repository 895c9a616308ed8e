/* Threads edit, read, hash, restore and destroy copies that share chunks, and must each end as they
 * do alone. It is meant for ThreadSanitizer. */
#include <stdio.h>
#include <stdlib.h>

#include "support/palette.h"
#include "support/threads.h"

#define PLAYERS 4
#define STEPS 400
#define SIDE (3 * TUFF_CHUNK_DIM)

typedef struct match {
    tuff_blocks *blocks;
    /** Every player reads and copies the first, and each has a copy of a world that is gone. */
    tuff_world *start, *own[PLAYERS];
    uint64_t hashes[PLAYERS];
} match;

static tuff_cell random_cell(generator *random) {
    const vec at = random_vec(random, 0, SIDE);
    return (tuff_cell){(int64_t)at.v[0], (int64_t)at.v[1], (int64_t)at.v[2]};
}

static void edit(tuff_context *context, tuff_world *world, generator *random) {
    const tuff_cell from = random_cell(random), to = random_cell(random);
    const tuff_block id = (tuff_block)random_int(random, TUFF_AIR, FENCE);
    const tuff_chunk chunk = tuff_chunk_at((int32_t)from.x % 3, 0, (int32_t)from.z % 3);
    const int choice = random_int(random, 0, 19);
    MUST(context, choice == 0   ? tuff_world_fill(context, world, from, to, id)
                  : choice == 1 ? tuff_world_drop_chunk(context, world, chunk)
                                : tuff_world_set_cell(context, world, from, id));
}

static uint64_t look(tuff_context *context, const tuff_world *world, generator *random) {
    const tuff_point point = {.position = dvec3_of(random_vec(random, 0, SIDE))};
    tuff_hit hit;
    MUST(context, tuff_test_point(context, world, NULL, &point, NULL, &hit));
    return tuff_world_hash(world) + hit.flags;
}

static void play(void *data, size_t player) {
    match *game = data;
    tuff_world *world = game->own[player], *saved = NULL;
    tuff_context *context = NULL;
    generator random = {player};
    uint64_t hash = 0;
    MUST(NULL, tuff_context_create(NULL, &context));
    MUST(context, tuff_world_create(context, game->blocks, &saved));
    MUST(context, tuff_world_copy(context, saved, world));
    for (int step = 0; step < STEPS; step++) {
        edit(context, world, &random);
        if (step % 20 == 19) {
            MUST(context, step % 3 == 0   ? tuff_world_copy(context, saved, world)
                          : step % 3 == 1 ? tuff_world_copy(context, world, saved)
                                          : tuff_world_copy(context, world, game->start));
        }
        hash = hash * 31 + look(context, step % 4 == 1 ? game->start : world, &random);
    }
    game->hashes[player] = hash;
    tuff_world_destroy(saved);
    tuff_world_destroy(world);
    tuff_context_destroy(context);
}

static tuff_world *build_world(tuff_context *context, tuff_blocks *blocks, generator *random) {
    tuff_world *world = NULL;
    MUST(context, tuff_world_create(context, blocks, &world));
    MUST(context, tuff_world_fill(context, world, (tuff_cell){0, -SIDE, 0},
                                  (tuff_cell){SIDE, 5, SIDE}, STONE));
    for (int i = 0; i < 100; i++) {
        edit(context, world, random);
    }
    return world;
}

static uint64_t run_match(size_t threads) {
    tuff_context *context = NULL;
    match game;
    generator random = {5};
    MUST(NULL, tuff_context_create(NULL, &context));
    MUST(context, tuff_blocks_create(context, &game.blocks));
    palette_define(context, game.blocks, NULL, FENCE, 0);
    game.start = build_world(context, game.blocks, &random);
    tuff_world *parent = build_world(context, game.blocks, &random);
    for (size_t i = 0; i < PLAYERS; i++) {
        MUST(context, tuff_world_create(context, game.blocks, &game.own[i]));
        MUST(context, tuff_world_copy(context, game.own[i], parent));
    }
    tuff_world_destroy(parent);
    run_on_threads(&(thread_team){.threads = threads}, PLAYERS, play, &game);
    const uint64_t hash = hash_bytes(tuff_world_hash(game.start), game.hashes, sizeof game.hashes);
    tuff_world_destroy(game.start);
    tuff_blocks_destroy(game.blocks);
    tuff_context_destroy(context);
    return hash;
}

int main(void) {
    if (run_match(PLAYERS) != run_match(1)) {
        puts("copies that were used at the same time ended otherwise than alone");
        return EXIT_FAILURE;
    }
    puts("copies that were used at the same time ended as they do alone");
    return EXIT_SUCCESS;
}
