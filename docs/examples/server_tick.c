/* A server keeps only the chunks around a herd of 20,000 mobs loaded, while the herd runs east,
 * jostles, and stops to graze.
 * Chunks arrive a few at a time. A mob that reaches missing space waits there, and never falls. */
#include <math.h>
#include <stdio.h>
#include <tuff/openmp.h>
#include <tuff/tuff.h>

enum { MOBS = 20000, MOBS_ABREAST = 200, MAP_WIDTH = 224, TICKS = 100, LOADS_A_TICK = 1 };
enum { RUNNING_TICKS = 80 };
enum { STONE = 1, DIM = TUFF_CHUNK_DIM };

#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((call) != TUFF_OK) {                                                                   \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

typedef struct server {
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *mobs;
    size_t loaded, dropped, waits, pushes, sleeping;
} server;

/** Stands in for a disk or a generator: one layer of stone, with air above. */
static bool load_chunk(server *s, tuff_chunk chunk) {
    tuff_block ids[TUFF_CHUNK_CELLS] = {TUFF_AIR};
    for (int i = 0; i < DIM * DIM; i++) {
        ids[i] = STONE;
    }
    TRY(tuff_world_set_chunk(s->context, s->world, chunk, ids, TUFF_ORDER_YZX));
    s->loaded++;
    return true;
}

/** Drops the chunks behind the herd, and loads up to `budget` of those under and ahead of it. */
static bool stream_chunks(server *s, size_t budget) {
    const tuff_entity_view mobs = tuff_entities_view(s->mobs);
    double rear = INFINITY, front = -INFINITY;
    for (size_t row = 0; row < mobs.count; row++) {
        rear = mobs.x[row] < rear ? mobs.x[row] : rear;
        front = mobs.x[row] > front ? mobs.x[row] : front;
    }
    const int32_t first = (int32_t)floor((rear - 1) / DIM),
                  last = (int32_t)floor((front + 1) / DIM);
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(s->world, &cursor, &chunk);) {
        if (chunk.x < tuff_chunk_at(first, 0, 0).x) {
            TRY(tuff_world_drop_chunk(s->context, s->world, chunk));
            s->dropped++;
        }
    }
    for (int32_t x = first; x <= last; x++) {
        for (int32_t z = 0; z < MAP_WIDTH / DIM && budget > 0; z++) {
            if (!tuff_world_has_chunk(s->world, tuff_chunk_at(x, 0, z))) {
                budget--;
                if (!load_chunk(s, tuff_chunk_at(x, 0, z))) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool tick(server *s, bool running) {
    /* The game decides where each mob wants to go, and writes straight into the store's arrays. */
    const tuff_entity_arrays mobs = tuff_entities_edit(s->mobs);
    for (size_t row = 0; row < mobs.count; row++) {
        mobs.velocity_x[row] = running ? 12 : 0;
        s->waits += (mobs.move_flags[row] & TUFF_MOVE_UNLOADED) != 0;
    }
    /* One call adds gravity, moves them all and commits. Those at rest sleep through it. */
    tuff_tick_def def = tuff_default_tick_def();
    def.mover.mode = TUFF_MODE_AXES;
    def.mover.unloaded = TUFF_UNLOADED_STOP;
    tuff_tick_results results = tuff_default_tick_results();
    results.sleeping_rows = &s->sleeping;
    TRY(tuff_tick_entities(s->context, s->world, s->mobs, &def, &results));
    /* Those that have run into each other are pushed apart, but never into missing space. */
    tuff_separate_def apart = tuff_default_separate_def();
    size_t pushed = 0;
    apart.mover = def.mover;
    apart.limit = 0.1f;
    apart.rounds = 1;
    TRY(tuff_separate_entities(s->context, s->world, s->mobs, &apart, &pushed));
    s->pushes += pushed;
    return stream_chunks(s, LOADS_A_TICK);
}

static bool start(server *s) {
    const tuff_part stone = tuff_default_part();
    TRY(tuff_context_create(NULL, &s->context));
    tuff_context_set_parallel_for(s->context, tuff_openmp_parallel_for, NULL);
    TRY(tuff_blocks_create(s->context, &s->blocks));
    TRY(tuff_blocks_define(s->context, s->blocks, STONE, &stone, 1));
    TRY(tuff_world_create(s->context, s->blocks, &s->world));
    TRY(tuff_entities_create(s->context, &s->mobs));
    tuff_entity_def mob = tuff_default_entity_def();
    for (int rank = 0; rank < MOBS / MOBS_ABREAST; rank++) {
        for (int file = 0; file < MOBS_ABREAST; file++) {
            mob.center = (tuff_dvec3){rank + 1.5, 1.9, file + 1.5};
            TRY(tuff_entities_add(s->context, s->mobs, &mob, 1, NULL));
        }
    }
    return stream_chunks(s, SIZE_MAX);
}

static bool report(const server *s) {
    const tuff_entity_view mobs = tuff_entities_view(s->mobs);
    size_t standing = 0;
    for (size_t row = 0; row < mobs.count; row++) {
        standing += fabs(mobs.y[row] - 1.9) < 1e-4 && mobs.x[row] > 32;
    }
    printf("%zu chunks were loaded and %zu dropped. Mobs waited for one %zu times, and were\n"
           "pushed %zu times. Now %zu are on the ground, well on their way, and %zu sleep.\n",
           s->loaded, s->dropped, s->waits, s->pushes, standing, s->sleeping);
    return standing == MOBS && s->dropped > 0 && s->waits > 0 && s->pushes > 0 && s->sleeping > 0;
}

int main(void) {
    server s = {0};
    bool worked = start(&s);
    for (int i = 0; worked && i < TICKS; i++) {
        worked = tick(&s, i < RUNNING_TICKS);
    }
    worked = worked && report(&s);
    if (!worked) {
        fprintf(stderr, "Failed. %s\n", tuff_context_error(s.context));
    }
    tuff_entities_destroy(s.mobs);
    tuff_world_destroy(s.world);
    tuff_blocks_destroy(s.blocks);
    tuff_context_destroy(s.context);
    return worked ? 0 : 1;
}
