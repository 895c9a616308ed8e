/* A Minecraft version's blocks. A block's states count through its properties like the digits of a
 * number, with the last property as the lowest digit. */
#ifndef TUFF_IO_BLOCK_TABLE_H
#define TUFF_IO_BLOCK_TABLE_H

#include "text/keys.h"
#include "tuff/block_table.h"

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

/** A fluid's height is counted in ninths of a cell. */
enum { FULL_OF_FLUID = 9 };

/** States that are equal in this can share one block type. */
typedef struct state_collision {
    uint32_t shape;      /**< In `shapes`. */
    tuff_layers sensors; /**< A sensor part for each of these layers. */
    uint32_t fluid_height;
    uint32_t one_way_floors; /**< Scaffolding's, in place of the shape. */
} state_collision;

typedef struct table_state {
    state_collision collision;
    uint32_t block;    /**< Its index plus one, or zero for an id that the table skips. */
    tuff_block origin; /**< Itself, or the state of which it is the twin. */
    tuff_block twin;   /**< The same state under more of its fluid, or zero. */
} table_state;

struct tuff_block_table {
    key_set block_names; /**< In the order of `blocks`. */
    LIST(table_block) blocks;
    LIST(table_property) properties;
    LIST(size_t) values; /**< In `words`. */
    key_set words;
    LIST(table_state) states; /**< The game's, then their twins. */
    size_t game_states;
    uint32_t details;
    key_set shapes; /**< Each the bytes of an array of tuff_bounds, not aligned. */
};

/** Of "minecraft:oak_slab[type=top]", "oak_slab". Any other namespace stays. */
span tuff_state_block_name(span state);
/** Of "minecraft:oak_slab[type=top]", "type=top". */
span tuff_state_properties(span state);

/** The block of a state's text, under that name or an older or newer one. NULL if there is none. */
const table_block *tuff_table_find_block(const tuff_block_table *table, span state);

typedef enum setting_result { SETTING_APPLIED, UNKNOWN_PROPERTY, UNKNOWN_VALUE } setting_result;

/** Changes `*state`, one of the block's, by a setting such as "type=top". */
setting_result tuff_table_apply(const tuff_block_table *table, const table_block *block,
                                span setting, tuff_block *state);
/** The value that a state of the game has for a property. Empty if it has no such property. */
span tuff_table_value(const tuff_block_table *table, tuff_block state, const char *property);
/** Gives the states what minecraft-data does not list: sensors, and the table's `details`. */
tuff_status tuff_table_add_details(tuff_context *context, tuff_block_table *table);

/** A JSON file of a table, and what to call it in a message. */
typedef struct table_file {
    span text;
    const char *name;
} table_file;

#define BLOCKS_FILE "blocks.json"
#define SHAPES_FILE "blockCollisionShapes.json"
#define BEDROCK_TABLE                                                                              \
    "a table of Bedrock Edition, which is unsupported: use one of Java Edition, from data/pc"

tuff_status tuff_table_parse(tuff_context *context, table_file blocks, table_file shapes,
                             uint32_t details, tuff_block_table **out);
/** Whether it is minecraft-data's root, where a data version chooses the table. */
bool tuff_table_folder_has_versions(const char *folder);

/** Remembers what it has defined in `blocks`, so that equal states share their geometry. */
typedef struct state_definer {
    tuff_blocks *blocks;
    const tuff_blocks *changed; /**< Types that take the place of the table's, or NULL. */
    key_set kinds;
    LIST(tuff_block) first_of_kind;
    tuff_bounds *boxes;
} state_definer;

/** Defines a state under its own id, unless that is done already. */
tuff_status tuff_table_define(tuff_context *context, const tuff_block_table *table,
                              tuff_block state, state_definer *definer);
void tuff_definer_release(state_definer *definer);

#endif
