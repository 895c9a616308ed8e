/* The finished solid: its bounding tree, and everything in one allocation, in the tree's order. */
#include <string.h>

#include "base/sort.h"
#include "shape/convex/pieces.h"
#include "shape/rounding.h"

#define MOST_WITHOUT_TREE 8
#define MOST_IN_LEAF 4

typedef struct tree_builder {
    piece *pieces, *spare;
    keyed *order;
    piece_node *nodes;
    uint32_t node_count;
} tree_builder;

static uint32_t count_nodes(uint32_t count) {
    return count <= MOST_IN_LEAF ? 1 : 1 + count_nodes(count / 2) + count_nodes(count - count / 2);
}

static void sort_along(tree_builder *tree, piece *pieces, uint32_t count, int axis) {
    for (uint32_t i = 0; i < count; i++) {
        tree->order[i] = (keyed){pieces[i].min[axis] + pieces[i].max[axis], i};
    }
    tuff_sort_keyed(tree->order, count);
    memcpy(tree->spare, pieces, count * sizeof *pieces);
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = tree->spare[tree->order[i].index];
    }
}

static double half_surface(const piece *pieces, uint32_t count) {
    piece all = tuff_pieces_bounds(pieces, count);
    double x = all.max[0] - all.min[0];
    double y = all.max[1] - all.min[1];
    double z = all.max[2] - all.min[2];
    return x * y + y * z + z * x;
}

/** Orders the pieces along the axis that gives the two halves the least surface. */
static void sort_for_split(tree_builder *tree, piece *pieces, uint32_t count) {
    int best = 0;
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(tree, pieces, count, axis);
        double surface =
            half_surface(pieces, count / 2) + half_surface(pieces + count / 2, count - count / 2);
        if (surface < least) {
            least = surface;
            best = axis;
        }
    }
    sort_along(tree, pieces, count, best);
}

static void build_tree(tree_builder *tree, uint32_t first, uint32_t count) {
    piece_node *node = &tree->nodes[tree->node_count++];
    piece all = tuff_pieces_bounds(tree->pieces + first, count);
    *node = (piece_node){.first = first, .count = count <= MOST_IN_LEAF ? count : 0};
    for (int axis = 0; axis < 3; axis++) {
        node->min[axis] = float_at_most(all.min[axis]);
        node->max[axis] = float_at_least(all.max[axis]);
    }
    if (count > MOST_IN_LEAF) {
        sort_for_split(tree, tree->pieces + first, count);
        build_tree(tree, first, count / 2);
        build_tree(tree, first + count / 2, count - count / 2);
    }
    node->skip = tree->node_count;
}

static bool add_tree(heap *from, piece *pieces, uint32_t count, piece_node *nodes) {
    tree_builder tree = {.pieces = pieces, .nodes = nodes};
    tree.spare = tuff_allocate(from, count, sizeof *tree.spare);
    tree.order = tuff_allocate(from, count, sizeof *tree.order);
    bool allocated = tree.spare && tree.order;
    if (allocated) {
        build_tree(&tree, 0, count);
    }
    tuff_release(from, tree.spare);
    tuff_release(from, tree.order);
    return allocated;
}

/** Rounded up, so that the doubles after it are aligned. */
static size_t padded(size_t size) {
    return (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
}

static void move_lists(piece *part, char *place) {
    memcpy(place, part->planes, piece_lists_size(part));
    piece_place_lists(part, place);
}

tuff_status tuff_pieces_pack(const piece_list *list, heap *owner, solid **out) {
    uint32_t count = (uint32_t)list->count;
    uint32_t node_count = count > MOST_WITHOUT_TREE ? count_nodes(count) : 0;
    size_t nodes_at = padded(sizeof(solid)) + count * sizeof(piece);
    size_t lists_at = padded(nodes_at + node_count * sizeof(piece_node));
    size_t size = lists_at;
    for (uint32_t i = 0; i < count; i++) {
        size += padded(piece_lists_size(&list->pieces[i]));
    }
    char *memory = tuff_allocate_zeroed(owner, 1, size);
    if (!memory) {
        return FAIL_MEMORY(list->context, "a block part");
    }
    piece *pieces = (piece *)(memory + padded(sizeof(solid)));
    piece_node *nodes = node_count > 0 ? (piece_node *)(memory + nodes_at) : NULL;
    for (uint32_t i = 0; i < count; i++) {
        pieces[i] = list->pieces[i];
    }
    if (nodes && !add_tree(&list->context->heap, pieces, count, nodes)) {
        tuff_release(owner, memory);
        return FAIL_MEMORY(list->context, "a block part");
    }
    for (uint32_t i = 0; i < count; i++) {
        if (pieces[i].planes) {
            move_lists(&pieces[i], memory + lists_at);
            lists_at += padded(piece_lists_size(&pieces[i]));
        }
    }
    solid *made = (solid *)memory;
    *made =
        (solid){.pieces = pieces, .nodes = nodes, .piece_count = count, .node_count = node_count};
    piece all = tuff_pieces_bounds(pieces, count);
    memcpy(made->min, all.min, sizeof made->min);
    memcpy(made->max, all.max, sizeof made->max);
    *out = made;
    return TUFF_OK;
}
