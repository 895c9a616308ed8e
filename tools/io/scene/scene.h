/* The scene that a reader fills. If a reader fails, the whole scene is thrown away. */
#ifndef TUFF_IO_SCENE_H
#define TUFF_IO_SCENE_H

#include <stdatomic.h>

#include "text/keys.h"
#include "tuff/import.h"

/** An allocator that counts and limits what a load takes from the host's. */
typedef struct memory_meter {
    tuff_allocator host;
    size_t used, limit;
    bool loading, exceeded;
    bool fixed; /**< The caller chose the limit. */
    /** The scene, and each allocation: a grid or a block table may be kept beyond the scene. */
    atomic_size_t holds;
} memory_meter;

/** Names for ids of any one kind. */
typedef struct name_table {
    key_set ids, names;
    LIST(size_t) name_of_id;
} name_table;

enum { VOX_COLORS = 256 };

struct tuff_scene {
    memory_meter meter;
    tuff_scene_info info;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    name_table block_names, entity_names;
    key_set warnings;
    uint32_t colors[VOX_COLORS]; /**< By block id. */
    size_t color_count;
};

/** Gives up one of the meter's holds, and with the last the scene's own memory. */
void tuff_scene_let_go(tuff_scene *scene);
/** Adds a warning, unless the scene has the same one already. */
PRINTF_LIKE(3, 4)
tuff_status tuff_scene_warn(tuff_context *context, tuff_scene *scene, const char *format, ...);
/** An id keeps the first name that it is given. */
tuff_status tuff_names_add(tuff_context *context, name_table *table, uint64_t id, span name);

/** Raises the default limit on memory for a file that the load will read. */
void tuff_scene_allow_for(tuff_scene *scene, uint64_t file_size);
bool tuff_has_area(const tuff_import_def *def);

#define SAVE_SIGNATURE "\x89TUFF\r\n\x1A"
#define WORLD_FORMATS ".tuff, .vox, .schem, .litematic, .nbt, .mca or .scn"
#define BEDROCK_WORLD "a world of Bedrock Edition, which is unsupported: convert it to Java Edition"

bool tuff_is_region_file(const uint8_t *bytes, size_t size);
/** Says what a file is, if it is a near miss: a kind of world that is not read. Otherwise NULL. */
const char *tuff_name_unsupported(const uint8_t *bytes, size_t size);

tuff_status tuff_read_vox(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene);
/** With `bytes` NULL, reads the folder at `def->path`. */
tuff_status tuff_read_minecraft(tuff_context *context, const uint8_t *bytes, size_t size,
                                const tuff_import_def *def, tuff_scene *scene);
tuff_status tuff_read_save(tuff_context *context, const uint8_t *bytes, size_t size,
                           tuff_scene *scene);
tuff_status tuff_read_scn(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene);

#endif
