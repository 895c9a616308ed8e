/* Ships as a source. Rows that come near a ship are moved into its frame, in a second tile. There
 * its grid is a world like any other, to be asked by the same sources and collectors. */
#ifndef TUFF_BROAD_SHIPS_H
#define TUFF_BROAD_SHIPS_H

#include "broad/scene.h"

/** Rows in the frames of ships that share a block table. An upright box becomes a turned one, with
 *  bounds to match, unless its ship is aligned. */
typedef struct ship_tile {
    tile rows;
    scene scene; /**< Their grids, and no entities. */
    int count;
    int32_t outer_row[TILE_BUFFER], atlas_worlds[TILE_ROWS];
    const ship *ship[TILE_BUFFER];
    /** How far along its path each row begins. Its length and horizon are shorter by as much. */
    float start[TILE_BUFFER];
    row_list lists[COLLIDER_KINDS]; /**< Padded. */
} ship_tile;

/** Bounds that hold a turned collider whatever the rounding, for numbers or lanes. They are yet to
 *  be put on the grid. */
#define PADDED_EXTENT(extent) ((extent) * (1.0 + 0x1p-19) + 2 * TOUCH)

/** A capsule or a turned box, as a tile has it. */
typedef struct turned_collider {
    quad shape, rotation;
    float extent[3];
} turned_collider;

turned_collider tuff_turned_box(tuff_quat rotation, const float half[3]);
/** A row that is a capsule or a turned box, in a ship's frame. */
turned_collider tuff_turn_collider(const ship *frame, const tile *from, int32_t row);

/** Takes a settled tile. It may bring in the outer rows' horizons. */
typedef void (*ship_visitor)(void *user, ship_tile *aboard);

/** Where a point lies in the world, given as a hit's is: from the corner of its row's chunk. */
static inline place place_of_point_aboard(const ship_tile *aboard, int32_t row,
                                          const int32_t blocks[3], const int32_t steps[3]) {
    double point[3];
    for (int a = 0; a < 3; a++) {
        point[a] = (aboard->rows.chunk[row].whole[a] * DIM + blocks[a]) + steps[a] * GRID_STEP;
    }
    return place_of_ship_point(aboard->ship[row], point);
}

#endif
