/* The pieces of ships in the full pass, and the names by which it knows them. */
#ifndef TUFF_MOTION_ABOARD_H
#define TUFF_MOTION_ABOARD_H

#include "motion/body.h"
#include "motion/deck.h"
#include "motion/voyage.h"

/** More than a grid is tall. */
#define COLUMN (8 * TUFF_MAX_SHIP_REACH)

/** Above a piece's number, a name says how many more cells it spans along X and along Z. */
#define SIZE_SHIFT (31 - SPAN_FIRST_SHIFT)

/** It keeps the order of the world's names. */
static inline obstacle_name name_aboard(const ship *frame, const plate *cells) {
    const int32_t *cell = cells->cell;
    return (obstacle_name){
        {(cell[0] + COLUMN / 2) * COLUMN + cell[1] + COLUMN / 2,
         cells->number | (cells->more[0] | cells->more[2] << PLATE_BITS) << SIZE_SHIFT, cell[2]},
        ~(int32_t)frame->row};
}

static inline int32_t number_of_name(const obstacle_name *name) {
    return name->cell[1] & ((1 << SIZE_SHIFT) - 1);
}

static inline plate plate_of_name(const obstacle_name *name) {
    const int32_t size = name->cell[1] >> SIZE_SHIFT;
    return (plate){
        {name->cell[0] / COLUMN - COLUMN / 2, name->cell[0] % COLUMN - COLUMN / 2, name->cell[2]},
        number_of_name(name),
        {size & (PLATE_SIDE - 1), 0, size >> PLATE_BITS}};
}

#define turned_hull LANE_NAME(turned_hull)

/** A ship's piece in the world's axes. Making room for it may empty the slots. */
const piece *turned_hull(surroundings *around, int row, const ship *frame, int32_t number);

#endif
