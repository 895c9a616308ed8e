/* The state of a mesh's tree while it grows. */
#ifndef TUFF_SHAPE_MESH_TREE_H
#define TUFF_SHAPE_MESH_TREE_H

#include "shape/mesh/surface.h"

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
/** False for a cell that meets the root's walls, and so goes on for ever. */
bool tuff_leaf_is_bounded(const tree_builder *tree, polytope cell);
/** Makes a hit or a miss of the cell at `depth`. */
tuff_status tuff_leaf_finish(tree_builder *tree, size_t depth, bool is_solid, uint32_t *root);

typedef struct leaf_verdict {
    bool is_solid;
    bool
        is_mixed; /**< Part of the cell is clearly the other thing, and `cut` would set it apart. */
    divider cut;
} leaf_verdict;

/** Judges a leaf of a mesh that has open parts. */
leaf_verdict tuff_leaf_judge(tree_builder *tree, size_t depth);

#endif
