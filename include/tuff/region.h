/* Boxes of cells as dense arrays: reading and writing one, reading one around each of many agents,
 * and pasting one from another world.
 *
 * A quarter turn is about +Y, and takes +Z to +X and +X to -Z. It moves cells, and leaves their ids
 * as they are: a stair that faced +Z still does. */
#ifndef TUFF_REGION_H
#define TUFF_REGION_H

#include "tuff/batch.h"
#include "tuff/world.h"

/** Reads every cell between two opposite corners, both included. `count` is the length of `ids`,
 *  and must be the number of those cells. The array begins at the lowest corner. Missing chunks
 *  read as air. The box may touch TUFF_MAX_FILL_CHUNKS chunks, as in the calls below. */
TUFF_API tuff_status tuff_world_get_region(tuff_context *context, const tuff_world *world,
                                           tuff_cell from, tuff_cell to, tuff_block *ids,
                                           size_t count, tuff_axis_order order);
/** The reverse: it sets all of the cells and loads their chunks, or on an error none. */
TUFF_API tuff_status tuff_world_set_region(tuff_context *context, tuff_world *world, tuff_cell from,
                                           tuff_cell to, const tuff_block *ids, size_t count,
                                           tuff_axis_order order);

/** A box of cells around each of many places, such as what agents see. */
typedef struct tuff_views {
    size_t size; /**< Set by tuff_default_views(). */
    size_t count;
    tuff_positions position;
    /** Each row's quarter turns, taken modulo 4; NULL for none. After one, the view's +Z is the
     *  world's +X. */
    const uint8_t *turns;
    /** A world for each row, in place of the call's own; or NULL. */
    const tuff_world *const *worlds;
    /** The box's lowest and highest cells, from the one that holds the position and along the
     *  view's own axes; at most TUFF_MAX_SIZE away. Default: 4 each way, which is 9 x 9 x 9. */
    tuff_cell min, max;
    tuff_axis_order order; /**< Of each view's cells. Default: YZX, which is the fastest. */
    tuff_block missing;    /**< Written for missing chunks and outside the world. Default: air. */
} tuff_views;

TUFF_API tuff_views tuff_default_views(void);

/** Writes the rows' views one after another. `id_count` is the length of `ids`, and must be the
 *  rows times the cells in a view. A row whose position is not in the world, or whose world is
 *  NULL, is filled with `missing`. `flags`, which may be NULL, gets TUFF_HIT_INVALID for such a row
 *  and 0 for the others. `world` may be NULL when each row has its own. Allocates nothing, and is
 *  split through the context's hook like a query. */
TUFF_API tuff_status tuff_read_views(tuff_context *context, const tuff_world *world,
                                     const tuff_views *views, tuff_block *ids, size_t id_count,
                                     uint8_t *flags);

typedef struct tuff_paste {
    size_t size;        /**< Set by tuff_default_paste(). */
    tuff_cell from, to; /**< Opposite corners of the box in the source, both included. */
    tuff_cell at;       /**< Where the box's lowest corner lies in the target, once it is turned. */
    int turns;          /**< Quarter turns, of either sign. */
    bool skip_air;      /**< Leaves a cell as it is where air would be pasted. */
    /** The target's id for each of the source's, from id 0; or NULL. It may also turn stairs, or
     *  with `skip_air` leave out a type. To paste an id past its end is an error. */
    const tuff_block *translation;
    size_t translation_count;
} tuff_paste;

TUFF_API tuff_paste tuff_default_paste(void);

/** Copies a box of cells from `source` into `target`: all of them, or on an error none. The two may
 *  be one world, and the boxes may overlap. Where the source is missing the target stays as it is.
 *  Worlds with different block tables need a translation, such as the next call makes. */
TUFF_API tuff_status tuff_world_paste(tuff_context *context, tuff_world *target,
                                      const tuff_world *source, const tuff_paste *paste);

/** Writes, for each of `source`'s first `count` ids, the id of an equal type in `target`; or air
 *  where it is undefined. `count` is at most 65,536. A type keeps its id if that is equal or free
 *  in `target`. Otherwise it takes that of an equal type, or a free one. Free ids are defined, so
 *  the call needs `target` and all its worlds to itself. */
TUFF_API tuff_status tuff_blocks_translate(tuff_context *context, tuff_blocks *target,
                                           const tuff_blocks *source, tuff_block *translation,
                                           size_t count);

#endif
