/* A bounding volume hierarchy over a mesh's vertices or faces. */
#ifndef TUFF_SHAPE_MESH_BOX_TREE_H
#define TUFF_SHAPE_MESH_BOX_TREE_H

#include "shape/mesh/job.h"

/** Nodes lie in depth-first order: go on to the next to enter one, and to `skip` to pass it by. */
typedef struct box_node {
    mesh_box box;
    uint32_t skip;
    uint32_t first, count; /**< All the items under it, as a run of `items`. */
} box_node;

typedef struct box_tree {
    box_node *nodes;
    uint32_t *items; /**< Indices of the boxes that it was built from. */
    uint32_t node_count;
} box_tree;

static inline bool is_leaf(const box_tree *tree, uint32_t node) {
    return tree->nodes[node].skip == node + 1;
}

/** The tree is in the lasting pool. */
tuff_status tuff_box_tree_build(mesh_job *job, const mesh_box *boxes, uint32_t count,
                                box_tree *out);

#endif
