/* What `tuff render` and `tuff simulate` share: the built-in world, and a world's extent. */
#ifndef TUFF_CLI_SCENERY_H
#define TUFF_CLI_SCENERY_H

#include <time.h>

#include "cli/cli.h"
#include "cli/geometry.h"

enum { SCENERY_SIZE = 512, SCENERY_DEFAULT_SEED = 1 };

cli_option scenery_seed_option(int64_t *seed);
/** Fills an empty world with the built-in terrain, `size` cells a side, and says where its village
 *  is. */
tuff_status scenery_generate(tuff_context *context, const cli_world *world, int64_t seed, int size,
                             region *village);
/** The part of the village to frame, so that the rest fills the picture's edges. */
region scenery_village_heart(region village);
/** Adds `count` entities, each kind in turn, where a player could stand within `ground`. Commits.
 */
tuff_status scenery_add_standing(tuff_context *context, const cli_world *world, region ground,
                                 const tuff_entity_def *kinds, size_t kind_count, uint64_t seed,
                                 size_t count);
/** The same for player-sized movers, in two teams on layers 1 and 2. */
tuff_status scenery_add_walkers(tuff_context *context, const cli_world *world, region ground,
                                int64_t seed, size_t count);
/** The bounds of the cells that are not air, and of the entities. */
region scenery_bounds(const tuff_world *world, const tuff_entities *entities);

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
