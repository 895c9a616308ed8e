/* Minecraft block tables as minecraft-data ships them, and the states in them. Part of libtuff-io;
 * tuff/io.h has the table's other calls. */
#ifndef TUFF_BLOCK_TABLE_H
#define TUFF_BLOCK_TABLE_H

#include "tuff/io.h"

/** Water and lava sensors end at the fluid's level, not at the top of the cell. Each wet state that
 *  ends lower gets a second id that fills the cell: see tuff_block_table_submerged(). */
#define TUFF_TABLE_FLUID_HEIGHTS 1u
/** Scaffolding is a one-way top, and where it hangs a one-way floor too, with no legs. */
#define TUFF_TABLE_ONE_WAY_SCAFFOLDING 2u
/** Cobwebs, powder snow, fire and portals get a sensor that fills the cell, on the layers below. */
#define TUFF_TABLE_EFFECT_SENSORS 4u
#define TUFF_TABLE_ALL_DETAILS 7u

/** Layer 28. */
#define TUFF_LAYERS_COBWEB 0x08000000u
/** Layer 27. */
#define TUFF_LAYERS_POWDER_SNOW 0x04000000u
/** Layer 26: fire and soul fire. */
#define TUFF_LAYERS_FIRE 0x02000000u
/** Layer 25: nether portals, end portals and end gateways. */
#define TUFF_LAYERS_PORTAL 0x01000000u

/** Room for the text of any state of the game, with its zero byte. */
#define TUFF_STATE_TEXT_SIZE 256

typedef struct tuff_block_table_def {
    size_t size; /**< Set by tuff_default_block_table_def(). */
    /** A folder with blocks.json and blockCollisionShapes.json, minecraft-data's folder for a Java
     *  version, or the root of that package. NULL to read the two texts below. */
    const char *folder;
    const void *blocks_json, *shapes_json;
    size_t blocks_size, shapes_size;
    /** Given the package's root, the table is that of the first version at or after this data
     *  version, or else the newest. Zero also stands for the newest. */
    int data_version;
    uint32_t details; /**< TUFF_TABLE_ flags. Default: none. */
} tuff_block_table_def;

TUFF_API tuff_block_table_def tuff_default_block_table_def(void);

/** Makes a table, which the caller destroys and which needs nothing of `def` afterwards. A table
 *  of Bedrock Edition, or from before 1.13, is UNSUPPORTED. */
TUFF_API tuff_status tuff_block_table_create(tuff_context *context, const tuff_block_table_def *def,
                                             tuff_block_table **out);

/* The calls below only read the table, so any number of threads may make them. */

/** Lists the states of a block by rising id: all for "oak_slab", and for "oak_slab[type=top]" those
 *  with that value. Writes at most `capacity`, and sets `*count` to how many there are. An unknown
 *  block, property or value is NOT_FOUND. */
TUFF_API tuff_status tuff_block_table_list_states(tuff_context *context,
                                                  const tuff_block_table *table, const char *text,
                                                  tuff_block *states, size_t capacity,
                                                  size_t *count);
/** Writes a state as text such as "oak_slab[type=top,waterlogged=false]", cut to fit. False for an
 *  id that is no state. */
TUFF_API bool tuff_block_table_state_text(const tuff_block_table *table, tuff_block state,
                                          char text[TUFF_STATE_TEXT_SIZE]);
/** The id to place for `state` in a cell below the state `above`. A fluid fills its cell when more
 *  of it lies on top, so with TUFF_TABLE_FLUID_HEIGHTS this is then the state's second id; in every
 *  other case it is `state`. Importers do this themselves. */
TUFF_API tuff_block tuff_block_table_submerged(const tuff_block_table *table, tuff_block state,
                                               tuff_block above);

#endif
