/* The pieces of ships as an upright box meets them: turned into the world's axes, with bevel planes
 * for those axes. Blocks of one type share theirs, so a few are kept. */
#ifndef TUFF_MOTION_TURNED_PIECES_H
#define TUFF_MOTION_TURNED_PIECES_H

#include "entity/fleet.h"
#include "motion/deck.h"

/** A piece with more planes loses the last, bevels first, which only makes it larger. */
#define MAX_TURNED_PLANES 256

/** A form is a piece's number, and above that how many more cells it spans along X and along Z. */
#define FORM_SIZE_SHIFT (31 - SPAN_FIRST_SHIFT)

static inline int32_t form_of(int32_t number, const plate *cells) {
    return number | (cells->more[0] | cells->more[2] << PLATE_BITS) << FORM_SIZE_SHIFT;
}

static inline int32_t number_of_form(int32_t form) {
    return form & ((1 << FORM_SIZE_SHIFT) - 1);
}

static inline int32_t more_cells_of_form(int32_t form, int axis) {
    return axis == 1 ? 0 : form >> (FORM_SIZE_SHIFT + axis / 2 * PLATE_BITS) & (PLATE_SIDE - 1);
}

typedef struct turned_piece {
    piece hull; /**< Only its bounds and planes, measured from its cell's corner. */
    const ship *frame;
    int32_t form;
} turned_piece;

/** `planes` has room for MAX_TURNED_PLANES. */
void tuff_turn_piece(const ship *frame, int32_t form, piece_plane *planes, turned_piece *out);

#endif
