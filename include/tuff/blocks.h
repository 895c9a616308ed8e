/* The table of block types. Any number of worlds may share one, and they keep it alive. Defining
 * a type needs the table and all its worlds to itself. */
#ifndef TUFF_BLOCKS_H
#define TUFF_BLOCKS_H

#include "tuff/layers.h"
#include "tuff/types.h"

typedef enum tuff_part_form {
    TUFF_PART_CUBE = 0,  /**< The whole cell. */
    TUFF_PART_BOXES = 1, /**< `boxes`. An empty list makes a block with no collision. */
    TUFF_PART_SHAPE = 2  /**< `shape`, clipped to `bounds`. */
} tuff_part_form;

/** One part of a block type, in cell coordinates: the cell runs from 0 to 1, and a part may reach
 *  from -1 to 2. The table copies what it needs, so boxes and shape can go after the call. */
typedef struct tuff_part {
    tuff_part_form form;
    const tuff_bounds *boxes;
    size_t box_count;
    const tuff_shape *shape;
    tuff_bounds bounds;           /**< Default: the unit cell. */
    tuff_layers collision_layers; /**< Default: layer 32 alone. */
    tuff_layers collision_mask;   /**< Movers on these layers pass through. Default: none. */
    tuff_layers audio_mask;       /**< Sounds on these layers pass through. Default: none. */
    bool sensor;                  /**< Never blocks, and is seen only by queries that ask. */
} tuff_part;

/** A solid cube. */
TUFF_API tuff_part tuff_default_part(void);

/** Makes a table in which only air is defined. */
TUFF_API tuff_status tuff_blocks_create(tuff_context *context, tuff_blocks **out);
TUFF_API void tuff_blocks_destroy(tuff_blocks *blocks);

/** Defines `id` as one to four parts, in place of what it was. Once a world has used a type it
 *  cannot change: this and the calls that add to or copy a type then fail with STATE. */
TUFF_API tuff_status tuff_blocks_define(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                        const tuff_part *parts, size_t count);
/** Adds a part to `id`, and defines it if it is new. */
TUFF_API tuff_status tuff_blocks_add_part(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                          const tuff_part *part);
/** The same for a part that blocks only a box that comes down on it from at or above its top, and
 *  never makes one stuck. Queries see it like any other. It cannot be a sensor. */
TUFF_API tuff_status tuff_blocks_add_one_way_part(tuff_context *context, tuff_blocks *blocks,
                                                  tuff_block id, const tuff_part *part);
/** False too for a part that does not exist. */
TUFF_API bool tuff_blocks_is_one_way(const tuff_blocks *blocks, tuff_block id, size_t part);
/** Defines `id` as what `source` is now. The two share their geometry. */
TUFF_API tuff_status tuff_blocks_define_like(tuff_context *context, tuff_blocks *blocks,
                                             tuff_block id, tuff_block source);

typedef struct tuff_block_info {
    bool defined;
    bool solid;    /**< It has a part with volume that is no sensor. */
    bool sensor;   /**< It has a sensor part with volume. */
    bool cube;     /**< It has a solid part that is exactly its cell. */
    bool overhang; /**< A part reaches outside its cell. */
    size_t parts;
    size_t pieces; /**< Boxes and convex pieces in all its parts. */
} tuff_block_info;

TUFF_API tuff_block_info tuff_blocks_get_info(const tuff_blocks *blocks, tuff_block id);

/** One box or convex piece of a block type, as the queries see it. */
typedef struct tuff_piece_info {
    tuff_bounds bounds;
    size_t part;
    bool sensor;
    bool box; /**< The piece is all of its bounds. */
} tuff_piece_info;

/** Lists a type's pieces, for debug drawing or export. Writes at most `capacity`, and returns how
 *  many there are. */
TUFF_API size_t tuff_blocks_list_pieces(const tuff_blocks *blocks, tuff_block id,
                                        tuff_piece_info *pieces, size_t capacity);
/** Bytes that the table holds. */
TUFF_API size_t tuff_blocks_memory(const tuff_blocks *blocks);

#endif
