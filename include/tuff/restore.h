/* What a save or a network snapshot needs beyond cells and entity arrays. libtuff-io's tuff/save.h
 * is built on these. */
#ifndef TUFF_RESTORE_H
#define TUFF_RESTORE_H

#include "tuff/blocks.h"
#include "tuff/entities.h"

/** Reads back a part of a block type, from which tuff_blocks_define() makes the same part again, or
 *  tuff_blocks_add_one_way_part() if tuff_blocks_is_one_way().
 *  Its boxes or shape are the table's, and last until the type changes; types that share their
 *  geometry give the same pointers. False if there is no such part. Safe alongside queries. */
TUFF_API bool tuff_blocks_get_part(const tuff_blocks *blocks, tuff_block id, size_t index,
                                   tuff_part *out);

/** The table that a world was made with. It lasts as long as the world. */
TUFF_API const tuff_blocks *tuff_world_get_blocks(const tuff_world *world);

/** What a store remembers besides its rows. The arrays are the caller's. */
typedef struct tuff_entity_history {
    size_t size; /**< Set by tuff_default_entity_history(). */
    /** The ids that the next entities will get, in order, in place of those that were removed. */
    tuff_entity *next_ids;
    size_t next_id_count;
    /** Who was inside which area when events were last taken, as pairs. */
    tuff_entity *visit_areas, *visit_entities;
    size_t visit_count;
    /** How far each row went in the last tick along X, Y and Z, in blocks. Each may be NULL. */
    float *travel[3];
} tuff_entity_history;

TUFF_API tuff_entity_history tuff_default_entity_history(void);

/** Sets both counts, and fills each array that is not NULL as far as its count was before (`travel`
 *  for every row): so call
 *  it once to measure, and again to read. The store must be committed. Safe alongside queries. */
TUFF_API tuff_status tuff_entities_get_history(tuff_context *context, const tuff_entities *entities,
                                               tuff_entity_history *history);
/** Gives the rows these `ids`, one each, and the store this history, in place of their own. Ids
 *  and a history that cannot have come from one store are an ARGUMENT error. It opens an edit. */
TUFF_API tuff_status tuff_entities_restore_ids(tuff_context *context, tuff_entities *entities,
                                               const tuff_entity *ids,
                                               const tuff_entity_history *history);

#endif
