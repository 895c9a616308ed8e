#include "shape/mesh/box_tree.h"

#define MOST_IN_LEAF 4
/* Past this, runs are halved as they lie, so that no spread of boxes makes the tree deep. */
#define MOST_SPATIAL_LEVELS 40

static mesh_point middle_of(const mesh_box *box) {
    return mesh_between(box->min, box->max, 0.5);
}

/** Moves the items in the lower half of `middles` to the front, and returns their number. */
static uint32_t partition(const mesh_box *boxes, uint32_t *items, uint32_t count,
                          mesh_box middles) {
    int axis = mesh_longest_axis(middles);
    double half_way = middle_of(&middles).at[axis];
    uint32_t low = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = items[i];
        if (middle_of(&boxes[item]).at[axis] < half_way) {
            items[i] = items[low];
            items[low++] = item;
        }
    }
    return low;
}

static void grow(box_tree *tree, const mesh_box *boxes, uint32_t first, uint32_t count, int depth) {
    box_node *node = &tree->nodes[tree->node_count++];
    *node = (box_node){.box = mesh_empty_box(), .first = first, .count = count};
    mesh_box middles = mesh_empty_box();
    for (uint32_t i = first; i < first + count; i++) {
        const mesh_box *box = &boxes[tree->items[i]];
        mesh_box_include(&node->box, box->min);
        mesh_box_include(&node->box, box->max);
        mesh_box_include(&middles, middle_of(box));
    }
    if (count > MOST_IN_LEAF) {
        uint32_t low = partition(boxes, tree->items + first, count, middles);
        low = low == 0 || low == count || depth >= MOST_SPATIAL_LEVELS ? count / 2 : low;
        grow(tree, boxes, first, low, depth + 1);
        grow(tree, boxes, first + low, count - low, depth + 1);
    }
    node->skip = tree->node_count;
}

tuff_status tuff_box_tree_build(mesh_job *job, const mesh_box *boxes, uint32_t count,
                                box_tree *out) {
    *out = (box_tree){0};
    TAKE(job, lasting, out->items, count);
    TAKE(job, lasting, out->nodes, 2 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        out->items[i] = i;
    }
    if (count > 0) {
        grow(out, boxes, 0, count, 0);
    }
    return TUFF_OK;
}
