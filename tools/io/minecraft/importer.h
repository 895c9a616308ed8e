/* What the readers of Minecraft's formats share: block states become block types, and boxes of
 * cells become chunks. */
#ifndef TUFF_IO_IMPORTER_H
#define TUFF_IO_IMPORTER_H

#include "minecraft/block_table.h"
#include "minecraft/nbt_value.h"
#include "scene/scene.h"

enum { MOST_STATES = UINT16_MAX, LONGEST_STATE = 2048 };

/** Both corners are included. */
typedef struct cell_box {
    tuff_cell min, max;
} cell_box;

/** A block state as a file writes it. */
typedef struct file_state {
    bool defined; /**< It has a cell, and so an id. */
    bool listed;  /**< The table has its block. */
    tuff_block id;
    uint64_t cells;
} file_state;

typedef struct importer {
    tuff_context *context;
    tuff_scene *scene;
    const tuff_import_def *def;
    const tuff_block_table *table;
    tuff_block_table *own_table;
    state_definer definer;
    size_t next_id; /**< For the next state that no table gives an id. */
    key_set state_texts;
    LIST(file_state) states;
    tuff_buffer text;     /**< Room to write a state. */
    LIST(size_t) palette; /**< The palette that was read last, as indices of `states`. */
    tuff_block chunk[TUFF_CHUNK_CELLS];
} importer;

/** Settles the table. It comes before the first cell is counted. */
tuff_status tuff_importer_begin(importer *in, int data_version);
/** The index in `states` of text such as "minecraft:oak_slab[type=top]". */
tuff_status tuff_importer_add_state(importer *in, span text, size_t *index);
/** Reads a list of states, in any of the game's forms, into `palette`. */
tuff_status tuff_importer_read_palette(importer *in, nbt_value list);
/** Counts cells of a state. The first defines its block type, and gives it its id. */
tuff_status tuff_importer_count(importer *in, size_t state, uint64_t cells);
/** Counts cells that hold indices into `palette`, and puts their block ids in their place. */
tuff_status tuff_importer_resolve(importer *in, tuff_block *cells, size_t count);

/** Refuses a size that is past the limits on cells and chunks. */
tuff_status tuff_check_build_size(tuff_context *context, tuff_cell size);
/** Cuts a box down to the area that is wanted. False if nothing is left. */
bool tuff_importer_clip(const importer *in, cell_box *box);
/** Loads the chunks that a box touches within the area, and sets its cells from `ids`, in YZX
 *  order. Air replaces nothing, and NULL is all air. */
tuff_status tuff_importer_place(importer *in, cell_box box, const tuff_block *ids);

/** Gives cells under their own fluid their full height, if the table has heights. */
tuff_status tuff_importer_submerge(importer *in);

/* The readers. */

/** A schematic, a litematic or a structure: they differ only in their tags. */
tuff_status tuff_read_build(importer *in, const uint8_t *bytes, size_t size);
tuff_status tuff_read_litematic(importer *in, nbt_value root);
tuff_status tuff_read_structure(importer *in, nbt_value root);
tuff_status tuff_read_region_file(importer *in, const uint8_t *bytes, size_t size);
tuff_status tuff_read_world_folder(importer *in);

#define TOO_OLD(context, what)                                                                     \
    FAIL(context, TUFF_ERROR_UNSUPPORTED,                                                          \
         "%s is from before Minecraft 1.13, which is unsupported: save it again in a newer game",  \
         what)

#endif
