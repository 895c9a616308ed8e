/* A turned block has two dozen planes, and a box that slides over it must stop at each seam. So the
 * mover joins equal blocks that lie side by side in a turned ship into one plate. */
#ifndef TUFF_MOTION_DECK_H
#define TUFF_MOTION_DECK_H

#include "world/world.h"

#define PLATE_BITS 2
#define PLATE_SIDE (1 << PLATE_BITS)

/** A rectangle of cells in one layer. */
typedef struct plate {
    int32_t cell[3]; /**< The lowest. */
    int32_t more[3]; /**< How many follow it along each axis. */
} plate;

/** Whether a piece is a box that meets its like on all four sides. */
static inline bool piece_joins_up(const packed_piece *source) {
    return !(source->traits & (PIECE_HULL | PIECE_SENSOR)) &&
           (source->min[0] | source->min[2]) == 0 && source->max[0] == GRID_ONE &&
           source->max[2] == GRID_ONE;
}

static inline bool plate_holds(const plate *whole, const int32_t cell[3]) {
    bool holds = true;
    for (int a = 0; a < 3; a++) {
        holds &= (uint32_t)(cell[a] - whole->cell[a]) <= (uint32_t)whole->more[a];
    }
    return holds;
}

/** The plate that holds a cell. Plates never overlap, and follow from the grid and from `middle`
 *  alone, a point that they leave as few seams near as they can. */
plate tuff_find_plate(const tuff_world *grid, const int32_t cell[3], const double middle[3]);

#endif
