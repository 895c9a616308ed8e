#include "scene/scene.h"

#include "text/number.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_WARNINGS = 10000 };

/* The scene's objects keep this allocator. After the load it only passes calls on, since they may
 * then come from several threads. */
static void *metered_allocate(void *user, size_t size) {
    memory_meter *meter = user;
    if (meter->loading && size > meter->limit - meter->used) {
        meter->exceeded = true;
        return NULL;
    }
    void *memory = meter->host.allocate(meter->host.user, size);
    if (meter->loading && memory) {
        meter->used += size;
    }
    return memory;
}

static void metered_release(void *user, void *memory, size_t size) {
    memory_meter *meter = user;
    if (meter->loading) {
        meter->used -= size;
    }
    meter->host.release(meter->host.user, memory, size);
}

static size_t default_memory_limit(size_t file_size) {
    uint64_t limit = ((uint64_t)512 << 20) + (uint64_t)file_size * 256;
    return limit < SIZE_MAX ? (size_t)limit : SIZE_MAX;
}

tuff_scene_def tuff_default_scene_def(void) {
    return (tuff_scene_def){0};
}

static tuff_status read_format(tuff_context *context, const uint8_t *bytes, size_t size,
                               const tuff_block_table *table, tuff_scene *scene) {
    TRY(tuff_blocks_create(context, &scene->blocks));
    TRY(tuff_world_create(context, scene->blocks, &scene->world));
    TRY(tuff_entities_create(context, &scene->entities));
    scene->info.format = tuff_detect_format(bytes, size);
    switch (scene->info.format) {
    case TUFF_FORMAT_VOX:
        return tuff_read_vox(context, bytes, size, scene);
    case TUFF_FORMAT_SCHEM:
        return tuff_read_schem(context, bytes, size, table, scene);
    case TUFF_FORMAT_SCN:
        return tuff_read_scn(context, bytes, size, scene);
    case TUFF_FORMAT_OBJ:
    case TUFF_FORMAT_STL:
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "byte offset 0: this is an %s mesh, not a .vox, .schem or .scn world",
                    scene->info.format == TUFF_FORMAT_OBJ ? "OBJ" : "STL");
    default:
        return FAIL(context, TUFF_ERROR_FORMAT, "byte offset 0: %snot a .vox, .schem or .scn file",
                    size == 0 ? "the file is empty, so " : "");
    }
}

/** Reads through a context of its own, whose allocator is the meter. */
static tuff_status read_metered(tuff_context *context, const uint8_t *bytes, size_t size,
                                const tuff_block_table *table, tuff_scene *scene) {
    tuff_context_def def = tuff_default_context_def();
    def.allocator = (tuff_allocator){metered_allocate, metered_release, &scene->meter};
    def.backend = tuff_context_backend(context);
    tuff_context *metered = NULL;
    tuff_status status = tuff_context_create(&def, &metered);
    if (status == TUFF_OK) {
        int rounding = tuff_io_round_to_nearest();
        status = read_format(metered, bytes, size, table, scene);
        tuff_io_restore_rounding(rounding);
    }
    if (status == TUFF_ERROR_MEMORY && scene->meter.exceeded) {
        status = FAIL(context, TUFF_ERROR_LIMIT,
                      "a file of %zu bytes would take more memory than its limit of %zu bytes",
                      size, scene->meter.limit);
    } else if (status != TUFF_OK) {
        tuff_context_fail(context, status, metered ? tuff_context_error(metered) : "out of memory");
    }
    tuff_context_destroy(metered);
    scene->meter.loading = false;
    return status;
}

tuff_status tuff_scene_read(tuff_context *context, const void *bytes, size_t size,
                            const tuff_scene_def *def, tuff_scene **out) {
    if (!context || (!bytes && size > 0) || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the bytes or the output are NULL");
    }
    if (size > TUFF_MAX_FILE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the file is larger than the limit of 1 GiB");
    }
    tuff_scene_def chosen = def ? *def : tuff_default_scene_def();
    tuff_scene *scene = tuff_io_allocate(context, 1, sizeof *scene);
    if (!scene) {
        return OUT_OF_MEMORY(context);
    }
    scene->meter = (memory_meter){.host = tuff_context_allocator(context),
                                  .limit = chosen.memory_limit > 0 ? chosen.memory_limit
                                                                   : default_memory_limit(size),
                                  .loading = true};
    tuff_status status = read_metered(context, bytes, size, chosen.block_table, scene);
    if (status == TUFF_OK) {
        *out = scene;
    } else {
        tuff_scene_destroy(scene);
    }
    return status;
}

tuff_status tuff_scene_load(tuff_context *context, const char *path, const tuff_scene_def *def,
                            tuff_scene **out) {
    tuff_buffer file;
    TRY(tuff_file_read(context, path, TUFF_MAX_FILE_BYTES, &file));
    tuff_status status = tuff_scene_read(context, file.data, file.size, def, out);
    tuff_buffer_release(&file);
    return tuff_io_locate_error(context, status, path);
}

static void release_names(name_table *table) {
    tuff_keys_release(&table->ids);
    tuff_keys_release(&table->names);
    tuff_io_release(table->name_of_id.items);
}

void tuff_scene_destroy(tuff_scene *scene) {
    if (scene) {
        tuff_entities_destroy(scene->entities);
        tuff_world_destroy(scene->world);
        tuff_blocks_destroy(scene->blocks);
        release_names(&scene->block_names);
        release_names(&scene->entity_names);
        tuff_keys_release(&scene->warnings);
        tuff_io_release(scene);
    }
}

tuff_status tuff_scene_warn(tuff_context *context, tuff_scene *scene, const char *format, ...) {
    char text[MESSAGE_SIZE] = "further warnings are left out";
    if (key_count(&scene->warnings) < MOST_WARNINGS) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        tuff_io_make_printable(text);
    }
    return tuff_keys_add(context, &scene->warnings, span_of(text), NULL);
}

tuff_status tuff_names_add(tuff_context *context, name_table *table, uint64_t id, span name) {
    if (tuff_keys_find(&table->ids, KEY_OF(id)) != NO_KEY) {
        return TUFF_OK;
    }
    size_t index;
    TRY(tuff_keys_add(context, &table->ids, KEY_OF(id), NULL));
    TRY(tuff_keys_add(context, &table->names, name, &index));
    return LIST_PUSH(context, table->name_of_id, index);
}

static const char *find_name(const name_table *table, uint64_t id) {
    size_t index = tuff_keys_find(&table->ids, KEY_OF(id));
    return index == NO_KEY ? NULL
                           : tuff_keys_at(&table->names, table->name_of_id.items[index]).start;
}

tuff_blocks *tuff_scene_blocks(tuff_scene *scene) {
    return scene ? scene->blocks : NULL;
}

tuff_world *tuff_scene_world(tuff_scene *scene) {
    return scene ? scene->world : NULL;
}

tuff_entities *tuff_scene_entities(tuff_scene *scene) {
    return scene ? scene->entities : NULL;
}

tuff_scene_info tuff_scene_get_info(const tuff_scene *scene) {
    return scene ? scene->info : (tuff_scene_info){0};
}

const char *tuff_scene_entity_name(const tuff_scene *scene, tuff_entity entity) {
    return scene ? find_name(&scene->entity_names, entity) : NULL;
}

const char *tuff_scene_block_name(const tuff_scene *scene, tuff_block id) {
    return scene ? find_name(&scene->block_names, id) : NULL;
}

bool tuff_scene_block_color(const tuff_scene *scene, tuff_block id, uint32_t *rgb) {
    bool given = scene && scene->info.format == TUFF_FORMAT_VOX && id > 0 && id < VOX_COLORS;
    if (given && rgb) {
        *rgb = scene->colors[id];
    }
    return given;
}

const char *tuff_scene_warning(const tuff_scene *scene, size_t index) {
    bool present = scene && index < key_count(&scene->warnings);
    return present ? tuff_keys_at(&scene->warnings, index).start : NULL;
}
