/* A Minecraft version's blocks. A block's states count through its properties like the digits of a
 * number, with the last property as the lowest digit. */
#ifndef TUFF_IO_BLOCK_TABLE_H
#define TUFF_IO_BLOCK_TABLE_H

#include "text/keys.h"

enum { MOST_PROPERTIES = 64 };

typedef struct table_property {
    size_t name;        /**< In `words`. */
    size_t first_value; /**< In `values`. */
    size_t value_count;
} table_property;

typedef struct table_block {
    tuff_block first_state, default_state;
    size_t state_count;
    size_t first_property, property_count;
    bool guessed_shapes; /**< The shapes file has more states for it than the blocks file. */
} table_block;

/** Equal states can share one block type. */
typedef struct table_state {
    uint32_t shape;      /**< In `shapes`. */
    tuff_layers sensors; /**< A sensor part for each of these layers. */
} table_state;

struct tuff_block_table {
    key_set block_names; /**< In the order of `blocks`. */
    LIST(table_block) blocks;
    LIST(table_property) properties;
    LIST(size_t) values; /**< In `words`. */
    key_set words;
    LIST(table_state) states;
    key_set shapes; /**< Each the bytes of an array of tuff_bounds, not aligned. */
};

/** Of "minecraft:oak_slab[type=top]", "oak_slab". Any other namespace stays. */
span tuff_state_block_name(span state);
/** Of "minecraft:oak_slab[type=top]", "type=top". */
span tuff_state_properties(span state);

/** NULL if the table lacks it. */
const table_block *tuff_table_find_block(const tuff_block_table *table, span name);

typedef enum setting_result { SETTING_APPLIED, UNKNOWN_PROPERTY, UNKNOWN_VALUE } setting_result;

/** Changes `*state`, one of the block's, by a setting such as "type=top". */
setting_result tuff_table_apply(const tuff_block_table *table, const table_block *block,
                                span setting, tuff_block *state);
/** Gives the states of a block that was just added the sensors that its name and properties ask
 *  for. minecraft-data does not list them. */
void tuff_table_mark_sensors(tuff_block_table *table, span name, const table_block *block);

/** Remembers what it has defined in `blocks`, so that equal states share their geometry. */
typedef struct state_definer {
    tuff_blocks *blocks;
    key_set kinds;
    LIST(tuff_block) first_of_kind;
    tuff_bounds *boxes;
} state_definer;

/** Defines a state under its own id, unless that is done already. */
tuff_status tuff_table_define(tuff_context *context, const tuff_block_table *table,
                              tuff_block state, state_definer *definer);
void tuff_definer_release(state_definer *definer);

#endif
