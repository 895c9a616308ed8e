/* The hulls of ships as an upright box meets them: turned into the world's axes, with bevel planes
 * for those axes. Blocks of one type share theirs, so a few are kept. */
#ifndef TUFF_MOTION_TURNED_PIECES_H
#define TUFF_MOTION_TURNED_PIECES_H

#include "entity/fleet.h"

/** A piece with more planes loses the last, bevels first, which only makes it larger. */
#define MAX_TURNED_PLANES 256

typedef struct turned_piece {
    piece hull; /**< Only its bounds and planes, measured from its cell's corner. */
    const ship *frame;
    int32_t number;
} turned_piece;

/** `planes` has room for MAX_TURNED_PLANES. */
void tuff_turn_piece(const ship *frame, int32_t number, piece_plane *planes, turned_piece *out);

#endif
