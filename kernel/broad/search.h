/* Sources: what finds the candidates for a tile's rows. A source may offer a piece twice, offers
 * near misses too, and keeps no order, so a collector must not depend on any of those. It never
 * offers what the scene hides or the row's layer rule turns down. */
#ifndef TUFF_BROAD_SEARCH_H
#define TUFF_BROAD_SEARCH_H

#include "batch/read.h"
#include "broad/ships.h"
#include "geometry/box.h"

/** In the order that wins a tie. */
typedef enum owner_kind { OWNER_BLOCK, OWNER_ENTITY, OWNER_MISSING, OWNER_NONE } owner_kind;

/** A vector of pieces, each with the row that may meet it. Lanes that are not live hold junk, but
 *  their `row` and `piece` can still be looked up. */
typedef struct candidates {
    /** From the corner of the row's chunk. A block's `cell` is the one that owns the piece, and has
     *  no spread. An entity's holds its centre. */
    lane_box box;
    lane_i32 piece;  /**< Its number in the piece table, or the entity's row in its store. */
    lane_i32 traits; /**< PIECE_ bits. An area is a sensor. */
    lane_i32 layers; /**< Set only for sensors. */
    lane_mask live;
    const int32_t *row; /**< LANES of them. */
    owner_kind owner;
} candidates;

struct outlines;
struct lane_probe;

/** A collector has this as its first member. */
typedef struct search {
    const scene *scene;
    tile *rows;
    void (*collect)(struct search *self, const candidates *found);
    /** Optional. Returns the lanes that it has settled, whose pieces are then not offered. */
    unsigned (*collect_outlines)(struct search *self, const struct outlines *found);
    /** The same, for the plain cubes of a range as bits. */
    unsigned (*collect_cubes)(struct search *self, const struct lane_probe *probe,
                              const int32_t *row);
    /** Optional, and changes nothing. When the first lane's collider comes to a box of many cells,
     *  or NEVER if that is past its horizon. Without it, a large row is taken to fill its bounds.
     */
    float (*time_to_box)(struct search *self, const candidates *box);
    const quad *common_extent; /**< If set, the extent that every valid row has. */
    /** Set when only the nearest hit along each path matters, so that a source may stop at a cube
     *  that is sure to be hit. The rows of a list must then be of one kind. */
    bool stops_at_cubes;
    /** Set when a row that overlaps a block names it, and is finished. */
    bool finishes_rows;
    /** Set when nothing that a finished row is offered could change its result. */
    bool drops_finished;
    /** Set when the candidates from entities need only their `row`, `piece` and `live`. */
    bool ignores_boxes;
} search;

/* Each takes a padded list, and has offered everything by the time that it returns. Rows whose
 * horizon is ROW_FINISHED may be given nothing more. For a row that is far larger than a chunk that
 * is looked at only after each chunk, in a fixed order, so that the result stays fixed. */

/** The blocks and missing chunks that touch each row's bounds. */
void LANE_NAME(search_blocks_in_bounds)(search *finder, const row_list *list);
/** Those that its bounds touch anywhere along its path, up to its horizon. */
void LANE_NAME(search_blocks_along_paths)(search *finder, const row_list *list);
/** The same for rows that are points. */
void LANE_NAME(search_blocks_along_rays)(search *finder, const row_list *list);
/** For points that do not travel, the blocks within their horizons, but for plain cubes that come
 *  after another in the order of geometry/distance.h. Their bounds must hold their horizons. */
void LANE_NAME(search_blocks_nearby)(search *finder, const row_list *list);

/** The entities that touch each row's bounds, each once, but for the one that it ignores. */
void LANE_NAME(search_entities_in_bounds)(search *finder, const row_list *list);
/** Those that its bounds touch anywhere along its path, up to its horizon. */
void LANE_NAME(search_entities_along_paths)(search *finder, const row_list *list);
/** For near_entities(). The centres and half extents are in the index's coarse steps. */
unsigned LANE_NAME(boxes_near_entities)(const scene *seen, const lane_i32 center[3],
                                        const lane_i32 half[3]);

/** Those two leave out ships. This hands `visit` the rows that come near any, in the ships' frames.
 *  A row may be paired with a ship twice, and in any order. It does not call `finder->collect`.
 * Rows that travel must be of one kind. */
void LANE_NAME(search_ships)(const search *finder, const row_list *list, bool travels,
                             ship_visitor visit, void *user);
/** The same, with `frames` in place of the fleet's own unless that is NULL. The index still has the
 *  ships where they are. */
void LANE_NAME(search_ships_in_frames)(const search *finder, const ship *frames,
                                       const row_list *list, bool travels, ship_visitor visit,
                                       void *user);
/** Appends `count` rows, each in the frame of its own ship, but for those that cannot reach it. The
 *  other lanes must name a row and a ship too. */
void LANE_NAME(board_ships)(ship_tile *to, const scene *outer, const tile *from,
                            const int32_t numbers[LANES], const ship *const frames[LANES],
                            int count, bool travels);
/** Makes the scene and the lists of a tile that has at least one row. */
void LANE_NAME(settle_ship_tile)(ship_tile *aboard, const scene *outer);
/** Makes a settled tile of rows that do not travel. False if none reaches the ship. */
bool LANE_NAME(board_one_ship)(ship_tile *to, const search *outer, const int32_t *numbers,
                               int count, const ship *frame);
/** search_entities_in_bounds() with the bounds of ships too, for lists that look into each later.
 */
void LANE_NAME(search_boxes_and_ship_bounds)(search *finder, const row_list *list);
/** The source of blocks for such rows of one kind. `finder` must have their scene and tile. */
void LANE_NAME(search_blocks_aboard)(search *finder, const ship_tile *aboard, collider_kind kind,
                                     bool travels);

/** Reads the rows of a tile from `begin`, a multiple of LANES, up to `count`. */
void LANE_NAME(read_rows)(const scene *seen, const collider_arrays *from, size_t first, int begin,
                          int count, tile *to);
/** The part of that which gives their shapes to rows that were read as points. */
void LANE_NAME(read_shapes)(const tuff_colliders *from, size_t first, int begin, int count,
                            tile *to);
/** Reads and checks up to TILE_ROWS colliders, and lists the rows of each kind. */
void LANE_NAME(read_tile)(const scene *seen, const collider_arrays *from, size_t first, int count,
                          tile *to, row_list lists[COLLIDER_KINDS]);

/** Where an entity or a ship may reach into the cells from `low` to `high`. Those are counted from
 *  the corner of `chunk`, and lie within SMALL_ROW_CELLS of it. */
ALWAYS_INLINE lane_mask near_entities(const scene *seen, const lane_i32 chunk[3],
                                      const lane_i32 low[3], const lane_i32 high[3]) {
    lane_mask near = mask_where(seen->entities != NULL);
    if (!seen->entities) {
        return near;
    }
    FOR_AXES (a) {
        near &= lane_at_least(chunk[a], seen->entity_chunks[0][a]) &
                lane_at_most(chunk[a], seen->entity_chunks[1][a]);
    }
    if (!mask_any(near)) {
        return near;
    }
    lane_i32 center[3], half[3];
    FOR_AXES (a) {
        half[a] = (high[a] - low[a] + 1) * (COARSE_ONE / 2 + 1);
        center[a] = (chunk[a] * DIM + low[a]) * COARSE_ONE + half[a];
    }
    return near & mask_from_bits(LANE_NAME(boxes_near_entities)(seen, center, half));
}

/** The extents of a vector of rows, as read_listed_quads() would give them. */
ALWAYS_INLINE void read_extents(const search *finder, const int32_t *rows, lane_f32 out[4]) {
    if (LANES == 1 || !finder->common_extent) {
        read_listed_quads(finder->rows->extent, rows, out);
        return;
    }
    UNROLLED
    for (int i = 0; i < 4; i++) {
        out[i] = lane_float(finder->common_extent->real[i]);
    }
}

/** For `common_extent`, once a tile has been read into these lists. */
static inline const quad *find_common_extent(const collider_arrays *from, const tile *rows,
                                             const row_list lists[COLLIDER_KINDS]) {
    const row_list *list = &lists[from->kind];
    return from->shapes || from->halves.x || list->count == 0 ? NULL : &rows->extent[list->rows[0]];
}

ALWAYS_INLINE const tuff_world *world_of_row(const search *finder, int32_t row) {
    return finder->scene->world_by_row ? finder->rows->world[row] : finder->scene->world;
}

ALWAYS_INLINE lane_i32 layers_of_rows(const search *finder, lane_i32 row) {
    return finder->scene->rule_by_row ? lane_gather(finder->rows->layers, row)
                                      : lane_int((int32_t)finder->scene->rule.layers);
}

ALWAYS_INLINE lane_i32 masks_of_rows(const search *finder, lane_i32 row) {
    return finder->scene->rule_by_row ? lane_gather(finder->rows->mask, row)
                                      : lane_int((int32_t)finder->scene->rule.mask);
}

/** Where each row's rule accepts a piece. `other_mask` is the audio mask under the audio rule. */
ALWAYS_INLINE lane_mask rows_accept(const search *finder, lane_i32 row, lane_i32 other_layers,
                                    lane_i32 other_mask) {
    return lane_rule_accepts(finder->scene->rule.kind, layers_of_rows(finder, row),
                             masks_of_rows(finder, row), other_layers, other_mask);
}

/** The classes of plain cube that each lane's rule turns down, as they lie in a chunk's entry. */
ALWAYS_INLINE lane_i32 classes_refused(const scene *seen, lane_i32 layers, lane_i32 mask) {
    lane_i32 refused = lane_int((int32_t)seen->refused_classes);
    for (uint32_t left = seen->rule_by_row ? seen->usage.cube_classes : 0; left; left &= left - 1) {
        const int number = __builtin_ctz(left);
        const layer_set *cube = &seen->blocks->cube_classes[number];
        const lane_mask accepted = lane_rule_accepts(
            seen->rule.kind, layers, mask, lane_int((int32_t)cube->layers),
            lane_int((int32_t)(seen->rule.kind == RULE_AUDIO ? cube->audio_mask : cube->mask)));
        refused |= lane_flag(mask_not(accepted), 1 << (number + ENTRY_CLASS_SHIFT));
    }
    return refused;
}

#endif
