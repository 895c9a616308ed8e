/* A ship against the world and other entities. Each of its pieces becomes a row, as a turned box
 * around it, and the rows go through the usual sources. */
#ifndef TUFF_QUERY_SAILING_H
#define TUFF_QUERY_SAILING_H

#include "query/query.h"
#include "tuff/ships.h"

/** Pieces are asked about this many at a time. */
#define PIECE_ROWS 64
/** A piece keeps its deepest contact towards each side. */
#define PIECE_CONTACTS 6

typedef enum sailing_mode { SAILING_OVERLAP, SAILING_CONTACTS, SAILING_CAST } sailing_mode;

typedef struct sailing_job {
    query query; /**< Only its scene is set. */
    sailing_mode mode;
    size_t row; /**< In `entities`, of the one that asks. It may be a box. */
    const tuff_entities *entities;
    const ship *only;        /**< If set, the one thing that it can meet. */
    float margin;            /**< By which it is grown, for an overlap with `only`. */
    quad direction, inverse; /**< For a cast, as in a tile. */

    /* The results: the first that is found, the deepest or the nearest; and all the contacts. */
    tuff_hit hit;
    tuff_ship_contacts *contacts; /**< May be NULL. */
} sailing_job;

#endif
