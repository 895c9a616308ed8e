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
    int32_t outer_row[TILE_ROWS];
    const ship *ship[TILE_ROWS];
    /** How far along its path each row begins. Its length and horizon are shorter by as much. */
    float start[TILE_ROWS];
    row_list lists[COLLIDER_KINDS]; /**< Padded. */
} ship_tile;

/** Whether rows in these two ships' frames may share a tile. */
static inline bool ships_share_tile(const ship *one, const ship *other) {
    return one->grid->blocks == other->grid->blocks && one->is_area == other->is_area;
}

/** Sets the kind, shape, rotation and bounds of a row. */
void tuff_set_turned_box(tile *to, int at, tuff_quat rotation, const float half[3]);
/** Appends a row, unless it cannot reach the ship. Start from a `count` of 0. */
void tuff_board_ship(ship_tile *to, const scene *outer, const tile *from, int32_t row,
                     const ship *frame, bool travels);
/** Makes the scene and the lists of a tile that has at least one row. */
void tuff_settle_ship_tile(ship_tile *aboard, const scene *outer);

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
