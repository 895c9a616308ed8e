/* The scene that a reader fills. If a reader fails, the whole scene is thrown away. */
#ifndef TUFF_IO_SCENE_H
#define TUFF_IO_SCENE_H

#include "text/keys.h"

/** An allocator that counts and limits what a load takes from the host's. */
typedef struct memory_meter {
    tuff_allocator host;
    size_t used, limit;
    bool loading, exceeded;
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
    uint32_t colors[VOX_COLORS]; /**< By block id, for a .vox file. */
};

/** Adds a warning, unless the scene has the same one already. */
PRINTF_LIKE(3, 4)
tuff_status tuff_scene_warn(tuff_context *context, tuff_scene *scene, const char *format, ...);
/** An id keeps the first name that it is given. */
tuff_status tuff_names_add(tuff_context *context, name_table *table, uint64_t id, span name);

tuff_status tuff_read_vox(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene);
tuff_status tuff_read_schem(tuff_context *context, const uint8_t *bytes, size_t size,
                            const tuff_block_table *table, tuff_scene *scene);
tuff_status tuff_read_scn(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene);

#endif
