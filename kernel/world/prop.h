/* A prop is a private grid with a block table of its own, so queries need know only grids. */
#ifndef TUFF_WORLD_PROP_H
#define TUFF_WORLD_PROP_H

#include "tuff/ships.h"
#include "world/world.h"

/** Its grid owns it, and its references are the grid's. */
struct tuff_prop {
    tuff_world *grid;
    tuff_shape *shape;
    tuff_bounds bounds;
    double min[3], max[3]; /**< Of its solid; zero if it has none. */
    uint64_t hash;
};

#endif
