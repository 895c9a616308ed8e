/* The pieces of a solid while it is being made. */
#ifndef TUFF_SHAPE_PIECES_H
#define TUFF_SHAPE_PIECES_H

#include <math.h>

#include "shape/convex/cells.h"
#include "shape/solid.h"

#define PIECE_GRID 0x1p24

/** Each sloped piece's three lists are one allocation, which `planes` points to. */
typedef struct piece_list {
    tuff_context *context;
    piece *pieces;
    size_t count, capacity;
} piece_list;

static inline double nearest_grid_line(double value) {
    return floor(value * PIECE_GRID + 0.5) / PIECE_GRID;
}

static inline bool piece_has_volume(const piece *part) {
    return part->min[0] < part->max[0] && part->min[1] < part->max[1] &&
           part->min[2] < part->max[2];
}

/* These two leave out a piece that has no volume on the grid. */
tuff_status tuff_pieces_add_box(piece_list *list, const double min[3], const double max[3]);
tuff_status tuff_pieces_add_cell(piece_list *list, cell_list *cells, polytope cell);
/** A box around `count` pieces, which is zero when there are none. */
piece tuff_pieces_bounds(const piece *pieces, size_t count);
/** Joins boxes that match across an axis and meet along it. */
tuff_status tuff_pieces_merge_boxes(piece_list *list);
/** Builds the tree, and copies it and the pieces into one allocation. */
tuff_status tuff_pieces_pack(const piece_list *list, heap *owner, solid **out);
void tuff_pieces_release(piece_list *list);

#endif
