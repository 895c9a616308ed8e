/* The general way to load a scene: tuff_scene_load() and tuff_scene_read() are its short forms.
 * Part of libtuff-io. */
#ifndef TUFF_IMPORT_H
#define TUFF_IMPORT_H

#include "tuff/block_table.h"

/** Told, on the calling thread, that `done` of `total` steps are over. */
typedef void (*tuff_progress)(void *user, size_t done, size_t total);

/** All that it points to is only read, and only during the load. */
typedef struct tuff_import_def {
    size_t size; /**< Set by tuff_default_import_def(). */

    /** A file, a Minecraft save, or a folder of region files. */
    const char *path;
    /** The file's contents, if they are in memory. `path` may then be NULL; it only names the file
     *  in messages, and finds a region's oversized chunks. */
    const void *bytes;
    size_t byte_count;

    /** The true shapes of Minecraft's blocks, and their state ids as block ids. */
    const tuff_block_table *block_table;
    /** In place of `block_table`: a folder as in tuff_block_table_def, of which the table is chosen
     *  by the file's data version and has these TUFF_TABLE_ details. */
    const char *table_folder;
    uint32_t table_details;

    /** Optional, with a table: the types defined here take the place of the table's with the same
     *  ids. This is how to change a type before the world uses it. */
    const tuff_blocks *changed_types;

    /** Of a Minecraft world or build, only the cells between these corners, both included, are
     *  loaded. Default: all. */
    tuff_cell area_min, area_max;
    /** Of a Minecraft save: "overworld" (or NULL), "nether", "end", or "namespace:name". */
    const char *dimension;

    /** As in tuff_scene_def. For a folder, the size is that of the region files in the area. */
    size_t memory_limit;
    /** Optional. Called as the chunks of a Minecraft world are read. */
    tuff_progress progress;
    void *progress_user;
} tuff_import_def;

TUFF_API tuff_import_def tuff_default_import_def(void);

/** Loads a world of any format into a new scene, which the caller destroys. A damaged chunk of a
 *  Minecraft world is left missing, with a warning, unless no chunk at all can be read. */
TUFF_API tuff_status tuff_scene_import(tuff_context *context, const tuff_import_def *def,
                                       tuff_scene **out);

#endif
