/* A box that slides over a turned deck must stop at each seam. So the mover joins whole cubes, or
 * else equal blocks, that lie side by side in a turned ship into one plate. */
#ifndef TUFF_MOTION_DECK_H
#define TUFF_MOTION_DECK_H

#include "world/world.h"

#define PLATE_BITS 2
#define PLATE_SIDE (1 << PLATE_BITS)

/** A rectangle of cells in one layer. */
typedef struct plate {
    int32_t cell[3];              /**< The lowest. */
    int32_t number;               /**< Of the piece in each. */
    _Alignas(16) int32_t more[3]; /**< How many follow it along each axis. */
} plate;

/** Whether a piece is a box that meets its like on all four sides. */
static inline bool piece_joins_up(const packed_piece *source) {
    return !(source->traits & (PIECE_HULL | PIECE_SENSOR)) &&
           (source->min[0] | source->min[2]) == 0 && source->max[0] == GRID_ONE &&
           source->max[2] == GRID_ONE;
}

/** How a row sees a grid. */
typedef struct deck_view {
    const tuff_world *grid;
    layer_rule rule;
    uint32_t refused;  /**< As in the tile. */
    int32_t corner[3]; /**< On X and Z, of one of the squares that plates are cut from. */
} deck_view;

/** The `corner` that leaves the fewest seams near a point, for numbers or lanes, once it is cut to
 * a whole number. Whole squares are added, so that it rounds down. */
#define SQUARE_CORNER(middle) ((middle) + (0x1p24 + 0.5) - PLATE_SIDE / 2.0)

static inline bool is_whole_cube(const packed_piece *source) {
    return piece_joins_up(source) && !(source->traits & (PIECE_ONE_WAY | PIECE_BRANCH)) &&
           source->min[1] == 0 && source->max[1] == GRID_ONE;
}

/** Grows one cell, whose piece joins up, to the plate that holds it. Plates of one kind never
 *  overlap, and follow from the view alone. One of cubes has CUBE_PIECE. */
void tuff_grow_plate(const deck_view *view, plate *cells);

#endif
