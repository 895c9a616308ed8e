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

typedef enum tuff_format {
    TUFF_FORMAT_UNKNOWN = 0, /**< Bytecode has no signature, so it is among these. */
    TUFF_FORMAT_VOX = 1,
    TUFF_FORMAT_SCHEM = 2, /**< Any gzip or NBT file: only reading it tells them apart. */
    TUFF_FORMAT_SCN = 3,
    TUFF_FORMAT_OBJ = 4,
    TUFF_FORMAT_STL = 5,
    TUFF_FORMAT_ANVIL = 6,     /**< A Minecraft region file, or a folder of them. */
    TUFF_FORMAT_LITEMATIC = 7, /**< Only in a scene's info. */
    TUFF_FORMAT_STRUCTURE = 8, /**< A structure block's .nbt. Only in a scene's info. */
    TUFF_FORMAT_SAVE = 9       /**< Tuff's own. */
} tuff_format;

/** Judges a whole file by its start and its size. The file may still prove malformed. */
TUFF_API tuff_format tuff_detect_format(const void *bytes, size_t size);

/** One Minecraft version's block states, from minecraft-data's tables for Java Edition 1.13 or
 *  later. It never changes once made, so any number of threads may use it. */
typedef struct tuff_block_table tuff_block_table;

/* The layers of a block state's sensor parts, each of which fills its cell. Solid parts are on
 * TUFF_LAYERS_WORLD. */

/** Layer 31: water, waterlogged blocks, bubble columns, kelp and seagrass. */
#define TUFF_LAYERS_WATER ((tuff_layers)0x40000000u)
/** Layer 30: lava. */
#define TUFF_LAYERS_LAVA ((tuff_layers)0x20000000u)
/** Layer 29: ladders, scaffolding and vines. */
#define TUFF_LAYERS_CLIMBABLE ((tuff_layers)0x10000000u)

/** Reads blocks.json and blockCollisionShapes.json from a folder, or from where minecraft-data
 *  keeps them for that version. tuff/block_table.h has the general form. */
TUFF_API tuff_status tuff_block_table_load(tuff_context *context, const char *folder,
                                           tuff_block_table **out);
/** The same, from the two files' contents. cJSON holds them meanwhile, in memory from malloc. */
TUFF_API tuff_status tuff_block_table_read(tuff_context *context, const void *blocks_json,
                                           size_t blocks_size, const void *shapes_json,
                                           size_t shapes_size, tuff_block_table **out);
TUFF_API void tuff_block_table_destroy(tuff_block_table *table);

typedef struct tuff_block_table_info {
    size_t blocks;
    size_t states; /**< State ids run from 0, which is air, to one below this. */
    size_t shapes; /**< Distinct lists of boxes, the empty one included. */
} tuff_block_table_info;

TUFF_API tuff_block_table_info tuff_block_table_get_info(const tuff_block_table *table);

/** The state id for text such as "minecraft:oak_stairs[facing=east,half=top]". The namespace is
 *  optional, and a property left out takes its default. An unknown block, property or value is
 *  NOT_FOUND. */
TUFF_API tuff_status tuff_block_table_find(tuff_context *context, const tuff_block_table *table,
                                           const char *text, tuff_block *state);
/** Makes block types for a server: every state, with its state id as its block id. Equal shapes
 *  share their geometry. The caller destroys the result, which does not need `table`. */
TUFF_API tuff_status tuff_block_table_make_blocks(tuff_context *context,
                                                  const tuff_block_table *table, tuff_blocks **out);

/** What a file held: block types, a world, entities and their names. It owns them all. */
typedef struct tuff_scene tuff_scene;

typedef struct tuff_scene_def {
    /** For Minecraft's formats: the blocks' true shapes, and their state ids as block ids. It is
     *  only read during the load. */
    const tuff_block_table *block_table;
    /** The most bytes that the load may hold at once; more is a LIMIT error. Zero stands for 512
     *  MiB plus 256 times the file's size, so that a small file cannot cost gigabytes. */
    size_t memory_limit;
} tuff_scene_def;

TUFF_API tuff_scene_def tuff_default_scene_def(void);

/** Reads a world of any format. `def` may be NULL. tuff/import.h has the general form. */
TUFF_API tuff_status tuff_scene_load(tuff_context *context, const char *path,
                                     const tuff_scene_def *def, tuff_scene **out);
/** The same, from memory. The scene does not need `bytes` afterwards. */
TUFF_API tuff_status tuff_scene_read(tuff_context *context, const void *bytes, size_t size,
                                     const tuff_scene_def *def, tuff_scene **out);
TUFF_API void tuff_scene_destroy(tuff_scene *scene);

/* The scene's own objects: never NULL, yours to edit, and gone with the scene. */
TUFF_API tuff_blocks *tuff_scene_blocks(tuff_scene *scene);
TUFF_API tuff_world *tuff_scene_world(tuff_scene *scene);
TUFF_API tuff_entities *tuff_scene_entities(tuff_scene *scene);

/** What the file said of itself. A field that its format lacks is zero. */
typedef struct tuff_scene_info {
    tuff_format format;
    int version;
    size_t block_types;      /**< Those that the file placed, other than air. */
    size_t models;           /**< .vox */
    size_t instances;        /**< .vox: the copies of models that were placed. */
    size_t hidden_instances; /**< .vox: those that were left out. */
    uint64_t placed_voxels;  /**< .vox: overlapping ones count each time. */
    tuff_cell size;          /**< Minecraft builds: cells along each axis. */
    int data_version;        /**< Minecraft: the newest version that saved any of it. */
    size_t palette_size;     /**< Minecraft: the block states that it lists. */
    size_t nodes;            /**< .scn: bodies, shapes and all others. */
} tuff_scene_info;

TUFF_API tuff_scene_info tuff_scene_get_info(const tuff_scene *scene);

/* The strings below last as long as the scene. */

/** The name that the file gave an entity, or NULL. The entities of one body share its name. */
TUFF_API const char *tuff_scene_entity_name(const tuff_scene *scene, tuff_entity entity);
/** The name of a block type, such as a Minecraft block state, or NULL. */
TUFF_API const char *tuff_scene_block_name(const tuff_scene *scene, tuff_block id);
/** The colour that the file gave a block type, as 0xRRGGBB. False if it gave none. */
TUFF_API bool tuff_scene_block_color(const tuff_scene *scene, tuff_block id, uint32_t *rgb);
/** The load's warnings, one by one, and NULL past the last. */
TUFF_API const char *tuff_scene_warning(const tuff_scene *scene, size_t index);

#endif
