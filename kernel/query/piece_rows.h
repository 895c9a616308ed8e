/* Some of a ship's pieces as a tile's rows, and what each has met. */
#ifndef TUFF_QUERY_PIECE_ROWS_H
#define TUFF_QUERY_PIECE_ROWS_H

#include "broad/cell_pieces.h"
#include "query/hits.h"
#include "query/sailing.h"

typedef struct own_piece {
    int32_t cell[3];
    float min[3], max[3]; /**< From the corner of its cell. */
    const piece *hull;
    bool is_sensor;
} own_piece;

/** For a cast, `depth` is the time of entry, negated. It is 1 from inside, and for an overlap. */
typedef struct piece_contact {
    tuff_cell cell;
    float depth, distance;
    float normal[3], offset[3]; /**< The point is measured from the row's centre. */
    int32_t entity;             /**< A row plus one; 0 for a block, and -1 for a missing chunk. */
    int32_t piece;              /**< Its number in its table, or -1 for no contact. */
    tuff_block block;
    uint8_t part;
} piece_contact;

typedef struct piece_rows {
    tile rows;
    int count;
    sailing_job *job;
    ship frame;    /**< For a box, it has no grid. */
    row_view view; /**< Of its grid. */
    own_piece pieces[PIECE_ROWS];
    piece_contact contacts[PIECE_ROWS][PIECE_CONTACTS];
} piece_rows;

/** Fills in the listed rows' contacts. Unless the mode is SAILING_CONTACTS, each has only one. */
void LANE_NAME(meet_pieces)(piece_rows *own, const row_list *list, sailing_mode mode);

#endif
