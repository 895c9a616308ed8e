/* The state of a mesh's tree while it grows. */
#ifndef TUFF_SHAPE_MESH_TREE_H
#define TUFF_SHAPE_MESH_TREE_H

#include "shape/mesh/mesh.h"

/** One cell on the path from the root. */
typedef struct level {
    polytope cell;
    fragment_range range;
    mesh_point inner; /**< A point in the cell. */
    double radius;    /**< From there to its farthest corner. */
    int winding;      /**< The winding number there. */
    unit_plane wall;  /**< The plane that divides it. */
} level;

typedef struct tree_builder {
    draft *made;
    surface *skin;
    clipper cutter;
    level *levels;
    double margin; /**< Between the mesh's bounds and the root cell. */
    uint64_t work;
} tree_builder;

static inline mesh_point corner_of(polytope cell, uint32_t index) {
    const double *at = cell.corners[index].at;
    return (mesh_point){{at[0], at[1], at[2]}};
}

/** Whether the cell at `depth` runs through a fragment that is no longer live. */
bool tuff_leaf_pierces(const tree_builder *tree, size_t depth, fragment part);
/** Makes a hit or a miss of the cell at `depth`. */
tuff_status tuff_leaf_finish(tree_builder *tree, size_t depth, uint32_t *root);

#endif
