/* The pieces of one block, and the piece at one point, for work that follows up a single contact.
 * Places are in blocks from the corner of the row's chunk. */
#ifndef TUFF_BROAD_CELL_PIECES_H
#define TUFF_BROAD_CELL_PIECES_H

#include "broad/scene.h"

/** One row's view of its world. */
typedef struct row_view {
    const scene *scene;
    const tuff_world *world;
    layer_rule rule;
    int64_t corner[3]; /**< The cell at the corner of the row's chunk. */
} row_view;

typedef struct placed_piece {
    const packed_piece *piece;
    int32_t cell[3];
} placed_piece;

/** Returns false to end the walk. */
typedef bool (*piece_visitor)(void *user, const placed_piece *found);

row_view tuff_row_view(const scene *seen, const tile *rows, int32_t row);
/** Visits, in a fixed order, the pieces of a cell's block that the row sees and whose bounds touch
 *  the box from `low` to `high`. False if the visitor ended the walk. */
bool tuff_visit_pieces(const row_view *view, const int32_t cell[3], const double low[3],
                       const double high[3], piece_visitor visit, void *user);
/** Finds a piece that holds a point, among the sensors or among the solids. */
bool tuff_piece_at(const row_view *view, const double point[3], bool sensor, placed_piece *out);

#endif
