/* A block part's solid, and what it was made from. */
#ifndef TUFF_WORLD_GEOMETRY_H
#define TUFF_WORLD_GEOMETRY_H

#include "shape/solid.h"
#include "tuff/restore.h"

/** Shared by the types that were defined alike. The source is kept because pieces do not lead back
 *  to it: cutting them again would give other bits. */
typedef struct geometry {
    solid *solid;
    size_t users;
    tuff_shape *shape; /**< NULL for a list of boxes. */
    tuff_bounds bounds;
    size_t box_count;
    tuff_bounds boxes[];
} geometry;

/** Takes over `built`, unless memory runs out: then it is NULL. */
geometry *tuff_geometry_create(heap *owner, solid *built, const tuff_part *source);
void tuff_geometry_destroy(heap *owner, geometry *shared);

#endif
