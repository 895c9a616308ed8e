/* A seeded game for the tick: a crowd among blocks, lifts, pistons, crates, one-way ledges and
 * water. Two that begin alike and are played alike stay alike, whatever their contexts are set to.
 */
#ifndef TESTS_SUPPORT_PLAYGROUND_H
#define TESTS_SUPPORT_PLAYGROUND_H

#include "support/scene.h"

/** The model has neither the ledges nor the entities. */
enum {
    PLAYGROUND_FLOOR = 30,
    PLAYGROUND_LEDGE_TOP = 32,
    PLAYGROUND_MACHINES = 24,
    PLAYGROUND_CRATES = 8
};
/** The first rows. All that follow are movers. */
#define PLAYGROUND_SOLIDS (PLAYGROUND_MACHINES + PLAYGROUND_CRATES)

typedef struct playground {
    scene *scene;
    tuff_tick_def def;
    size_t ticks, slept;
    tuff_entity *support, *crushed_by;
    tuff_layers *sensed;
    tuff_vec3 *wall;
    float *depth;
} playground;

playground playground_create(uint64_t seed, size_t movers, int ticks_a_second, tuff_move_mode mode);
void playground_destroy(playground *game);
/** Whether this column of cells has a ledge. */
bool playground_has_ledge(double x, double z);

/** Steers the machines and the walkers, pushes those apart, and now and then edits a block. */
void playground_steer(playground *game);
/** Returns a hash of the store and of the results. */
uint64_t playground_tick(playground *game);

#endif
