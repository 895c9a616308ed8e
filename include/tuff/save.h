/* Saves block types, chunks and entities in Tuff's own format. tuff_scene_load() and
 * tuff_scene_read() load them, with the same hashes and ids. Part of libtuff-io. */
#ifndef TUFF_SAVE_H
#define TUFF_SAVE_H

#include "tuff/io.h"

/** The version of the format that is written. Every earlier one can be loaded. */
#define TUFF_SAVE_VERSION 1

/** Its objects are only read, so a save is safe alongside queries. */
typedef struct tuff_save_def {
    size_t size; /**< Set by tuff_default_save_def(). */
    /** All its types are saved, used or not. It is the world's table, and NULL only with no
     *  world. */
    const tuff_blocks *blocks;
    const tuff_world *world;       /**< NULL for none. */
    const tuff_entities *entities; /**< Committed, or NULL for none. */
    /** Optional: the scene whose names and colours go with the block types and entities. */
    const tuff_scene *names;
} tuff_save_def;

TUFF_API tuff_save_def tuff_default_save_def(void);

/** Saves to a new buffer, which the caller releases. More than TUFF_MAX_FILE_BYTES before
 *  compression is a LIMIT error. */
TUFF_API tuff_status tuff_save_to_memory(tuff_context *context, const tuff_save_def *def,
                                         tuff_buffer *out);
/** Saves to a file, whole or not at all, as tuff_file_write() does. */
TUFF_API tuff_status tuff_save_to_file(tuff_context *context, const tuff_save_def *def,
                                       const char *path);

#endif
