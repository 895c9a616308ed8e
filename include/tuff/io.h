/* libtuff-io: reads worlds and block tables from files or memory. A format is known by its content,
 * never by its name. A load makes new objects, so a failed one changes nothing; its message names
 * the cause and the place. Link with tuff::io. */
#ifndef TUFF_IO_H
#define TUFF_IO_H

#include "tuff/tuff.h"

/** The most bytes in an imported file, packed or unpacked. */
#define TUFF_MAX_FILE_BYTES ((size_t)1 << 30)
/** The deepest nesting in an imported file. */
#define TUFF_MAX_FILE_NESTING 64
/** The most cells in an imported file. */
#define TUFF_MAX_FILE_CELLS ((uint64_t)1 << 31)

/** Bytes that this library allocated and the caller releases. A zero byte follows them. */
typedef struct tuff_buffer {
    uint8_t *data;
    size_t size;
} tuff_buffer;

/** Frees the bytes and clears the struct. An all-zero buffer is fine. */
TUFF_API void tuff_buffer_release(tuff_buffer *buffer);

/** Reads a file or a pipe to its end. More than `limit` bytes is a LIMIT error. */
TUFF_API tuff_status tuff_file_read(tuff_context *context, const char *path, size_t limit,
                                    tuff_buffer *out);
/** Writes a file whole or not at all: a failure leaves no half file and spares the old one. A
 *  symbolic link is followed, and a replaced file keeps its permissions. A device, a pipe or an
 *  open descriptor such as /dev/stdout is written in place. */
TUFF_API tuff_status tuff_file_write(tuff_context *context, const char *path, const void *bytes,
                                     size_t size);

/** One Minecraft version's block states, from minecraft-data's tables. */
typedef struct tuff_block_table tuff_block_table;
/** What a file held: block types, a world, entities and their names. It owns them all. */
typedef struct tuff_scene tuff_scene;

typedef enum tuff_format {
    TUFF_FORMAT_UNKNOWN = 0, /**< Bytecode has no signature, so it is among these. */
    TUFF_FORMAT_VOX = 1,
    TUFF_FORMAT_SCHEM = 2,
    TUFF_FORMAT_SCN = 3,
    TUFF_FORMAT_OBJ = 4,
    TUFF_FORMAT_STL = 5
} tuff_format;

TUFF_API tuff_format tuff_detect_format(const void *bytes, size_t size);

/** Reads blocks.json and blockCollisionShapes.json from a folder. */
TUFF_API tuff_status tuff_block_table_load(tuff_context *context, const char *folder,
                                           tuff_block_table **out);
TUFF_API void tuff_block_table_destroy(tuff_block_table *table);

typedef struct tuff_scene_def {
    /** For a schematic: the blocks' true shapes. It is only read during the load. */
    const tuff_block_table *block_table;
} tuff_scene_def;

TUFF_API tuff_scene_def tuff_default_scene_def(void);

/** Reads a .vox, .schem or .scn file. `def` may be NULL. */
TUFF_API tuff_status tuff_scene_load(tuff_context *context, const char *path,
                                     const tuff_scene_def *def, tuff_scene **out);
/** The same, from memory. */
TUFF_API tuff_status tuff_scene_read(tuff_context *context, const void *bytes, size_t size,
                                     const tuff_scene_def *def, tuff_scene **out);
TUFF_API void tuff_scene_destroy(tuff_scene *scene);

/* The scene's own objects: never NULL, yours to edit, and gone with the scene. */
TUFF_API tuff_blocks *tuff_scene_blocks(tuff_scene *scene);
TUFF_API tuff_world *tuff_scene_world(tuff_scene *scene);
TUFF_API tuff_entities *tuff_scene_entities(tuff_scene *scene);

/** The name that the file gave an entity, or NULL. */
TUFF_API const char *tuff_scene_entity_name(const tuff_scene *scene, tuff_entity entity);
/** The name of a block type, such as a Minecraft block state, or NULL. */
TUFF_API const char *tuff_scene_block_name(const tuff_scene *scene, tuff_block id);
/** The colour that the file gave a block type, as 0xRRGGBB. False if it gave none. */
TUFF_API bool tuff_scene_block_color(const tuff_scene *scene, tuff_block id, uint32_t *rgb);
/** The load's warnings, one by one, and NULL past the last. */
TUFF_API const char *tuff_scene_warning(const tuff_scene *scene, size_t index);

#endif
