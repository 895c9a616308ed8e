/* The store's columns. One table lists them, so that whatever works on whole rows takes them all.
 */
#ifndef TUFF_ENTITY_COLUMNS_H
#define TUFF_ENTITY_COLUMNS_H

#include "entity/store.h"

/** Hands out padded arrays from one block. With no block it only adds up their sizes. */
typedef struct carver {
    char *block;
    size_t used;
} carver;

#define CACHE_LINE 64
/** The largest element of any column. */
#define MAX_COLUMN_SIZE 8

static inline void *carve(carver *from, size_t count, size_t size) {
    void *array = from->block ? from->block + from->used : NULL;
    from->used += ((count + MAX_LANES) * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return array;
}

/** Points every column at new room, and brings its rows along unless that is only being measured.
 */
void tuff_carve_columns(carver *from, size_t capacity, tuff_entities *entities);
/** Sets all of a row but its id. */
void tuff_fill_row(tuff_entities *entities, size_t row, const tuff_entity_def *def,
                   const tuff_entity_traits *traits);
void tuff_copy_rows(tuff_entities *target, size_t to, const tuff_entities *source, size_t from,
                    size_t count);
/** Row i becomes what row `order[i]` was. `spare` has MAX_COLUMN_SIZE bytes for each row. */
void tuff_permute_rows(tuff_entities *entities, const uint32_t *order, void *spare);
uint64_t tuff_hash_rows(uint64_t hash, const tuff_entities *entities);

/** The entities for so many searches under one rule: `entities` itself or, where that pays,
 * `subset`, which then holds just those that the rule accepts. It has their ids but no slots, and
 * lives in the context's scratch space. */
const tuff_entities *tuff_narrow_entities(tuff_context *context, const tuff_entities *entities,
                                          const layer_rule *rule, size_t searches,
                                          tuff_entities *subset);

#endif
