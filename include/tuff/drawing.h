/* Debug drawing: the solids that queries meet, as lines or triangles for the game's own renderer.
 * The rules at the top of tuff/query.h hold here too. */
#ifndef TUFF_DRAWING_H
#define TUFF_DRAWING_H

#include "tuff/query.h"

typedef enum tuff_primitive {
    TUFF_DRAW_EDGES = 0,    /**< Two corners each. */
    TUFF_DRAW_TRIANGLES = 1 /**< Three corners each, anticlockwise as seen from outside. */
} tuff_primitive;

/** A list that the caller owns. Every array is optional. */
typedef struct tuff_drawing {
    size_t size; /**< Set by tuff_default_drawing(). */
    tuff_primitive primitive;
    size_t capacity; /**< In edges or triangles. */
    size_t count;    /**< Set to the number found, which may be more than were written. */
    /** Two or three times `capacity` corners, in world coordinates. */
    tuff_dvec3 *corners;
    /* These hold `capacity` elements. A primitive belongs to a cell, block and part, or to an
     * entity, and the others are zero. */
    uint32_t *row;
    tuff_cell *cell;
    tuff_block *block;
    uint8_t *part;
    tuff_entity *entity;
    uint8_t *flags; /**< One for each box: TUFF_HIT if it has any, or TUFF_HIT_INVALID. */
} tuff_drawing;

TUFF_API tuff_drawing tuff_default_drawing(void);

/** Draws every block and entity that each box overlaps, whole: by row; then blocks by chunk and by
 *  cell, both in Y, Z, X order; then entities in the order of their store. A block is drawn as the
 *  convex pieces of the parts that the filter sees. Faces buried between whole cubes are left out,
 *  so the inside of a hill gives nothing. Writes at most `out->capacity` and sets `out->count` to
 *  the number found. */
TUFF_API tuff_status tuff_draw_in_boxes(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_boxes *boxes,
                                        const tuff_filter *filter, tuff_drawing *out);
TUFF_API tuff_status tuff_draw_in_box(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_box *box,
                                      const tuff_filter *filter, tuff_drawing *out);

#endif
