/* Makes a scene, and hands it to the reader of the file's format under a limit on memory. */
#include "base/folder.h"
#include "scene/scene.h"
#include "text/number.h"

#define LEAST_DEFAULT_MEMORY ((size_t)512 << 20)

/* The scene's objects keep this allocator. After the load it only passes calls on, since they may
 * then come from several threads. */
static void *metered_allocate(void *user, size_t size) {
    memory_meter *meter = &((tuff_scene *)user)->meter;
    if (meter->loading && size > meter->limit - meter->used) {
        meter->exceeded = true;
        return NULL;
    }
    void *memory = meter->host.allocate(meter->host.user, size);
    if (meter->loading && memory) {
        meter->used += size;
    }
    atomic_fetch_add_explicit(&meter->holds, memory != NULL, memory_order_relaxed);
    return memory;
}

static void metered_release(void *user, void *memory, size_t size) {
    memory_meter *meter = &((tuff_scene *)user)->meter;
    if (meter->loading) {
        meter->used -= size;
    }
    meter->host.release(meter->host.user, memory, size);
    tuff_scene_let_go(user);
}

void tuff_scene_allow_for(tuff_scene *scene, uint64_t file_size) {
    const uint64_t for_each_byte = 256;
    memory_meter *meter = &scene->meter;
    if (!meter->fixed) {
        bool fits = file_size < (SIZE_MAX - meter->limit) / for_each_byte;
        meter->limit = fits ? meter->limit + (size_t)(file_size * for_each_byte) : SIZE_MAX;
    }
}

tuff_import_def tuff_default_import_def(void) {
    return (tuff_import_def){.size = sizeof(tuff_import_def),
                             .area_min = {INT64_MIN, INT64_MIN, INT64_MIN},
                             .area_max = {INT64_MAX, INT64_MAX, INT64_MAX}};
}

bool tuff_has_area(const tuff_import_def *def) {
    const tuff_import_def all = tuff_default_import_def();
    return memcmp(&def->area_min, &all.area_min, sizeof(tuff_cell)) != 0 ||
           memcmp(&def->area_max, &all.area_max, sizeof(tuff_cell)) != 0;
}

/** With `bytes` NULL, reads a folder. */
static tuff_status read_format(tuff_context *context, const uint8_t *bytes, size_t size,
                               const tuff_import_def *def, tuff_scene *scene) {
    TRY(tuff_blocks_create(context, &scene->blocks));
    TRY(tuff_world_create(context, scene->blocks, &scene->world));
    TRY(tuff_entities_create(context, &scene->entities));
    scene->info.format = bytes ? tuff_detect_format(bytes, size) : TUFF_FORMAT_ANVIL;
    const char *unsupported = bytes ? tuff_name_unsupported(bytes, size) : NULL;
    if (unsupported) {
        return FAIL(context, TUFF_ERROR_UNSUPPORTED, "this is %s", unsupported);
    }
    switch (scene->info.format) {
    case TUFF_FORMAT_VOX:
        return tuff_read_vox(context, bytes, size, scene);
    case TUFF_FORMAT_SCHEM:
    case TUFF_FORMAT_ANVIL:
        return tuff_read_minecraft(context, bytes, size, def, scene);
    case TUFF_FORMAT_SAVE:
        return tuff_read_save(context, bytes, size, scene);
    case TUFF_FORMAT_SCN:
        return tuff_read_scn(context, bytes, size, scene);
    case TUFF_FORMAT_OBJ:
    case TUFF_FORMAT_STL:
        return FAIL(context, TUFF_ERROR_FORMAT, "byte offset 0: this is an %s mesh, not a world",
                    scene->info.format == TUFF_FORMAT_OBJ ? "OBJ" : "STL");
    default:
        return FAIL(context, TUFF_ERROR_FORMAT, "byte offset 0: %snot a " WORLD_FORMATS " file",
                    size == 0 ? "the file is empty, so " : "");
    }
}

static tuff_status report_no_memory(tuff_context *context, const tuff_scene *scene) {
    const char *advice = scene->info.format == TUFF_FORMAT_ANVIL ? ": load a part (--area)" : "";
    return scene->meter.exceeded
               ? FAIL(context, TUFF_ERROR_LIMIT,
                      "the file would take more memory than its limit of %zu bytes%s",
                      scene->meter.limit, advice)
               : FAIL(context, TUFF_ERROR_MEMORY, "out of memory after %zu MiB%s",
                      scene->meter.used >> 20, advice);
}

/** Reads through a context of its own, whose allocator is the meter. */
static tuff_status read_metered(tuff_context *context, const uint8_t *bytes, size_t size,
                                const tuff_import_def *def, tuff_scene *scene) {
    tuff_context_def own = tuff_default_context_def();
    own.allocator = (tuff_allocator){metered_allocate, metered_release, scene};
    own.backend = tuff_context_backend(context);
    tuff_context *metered = NULL;
    tuff_status status = tuff_context_create(&own, &metered);
    if (status == TUFF_OK) {
        int rounding = tuff_io_round_to_nearest();
        status = read_format(metered, bytes, size, def, scene);
        tuff_io_restore_rounding(rounding);
    }
    if (status == TUFF_ERROR_MEMORY) {
        status = report_no_memory(context, scene);
    } else if (status != TUFF_OK) {
        tuff_context_fail(context, status, tuff_context_error(metered));
    }
    tuff_context_destroy(metered);
    scene->meter.loading = false;
    return status;
}

static tuff_status make_scene(tuff_context *context, const uint8_t *bytes, size_t size,
                              const tuff_import_def *def, tuff_scene **out) {
    if (size > TUFF_MAX_FILE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the file is larger than the limit of 1 GiB");
    }
    tuff_scene *scene = tuff_io_allocate(context, 1, sizeof *scene);
    if (!scene) {
        return OUT_OF_MEMORY(context);
    }
    scene->meter =
        (memory_meter){.holds = 1,
                       .host = tuff_context_allocator(context),
                       .limit = def->memory_limit > 0 ? def->memory_limit : LEAST_DEFAULT_MEMORY,
                       .fixed = def->memory_limit > 0,
                       .loading = true};
    tuff_scene_allow_for(scene, size);
    tuff_status status = read_metered(context, bytes, size, def, scene);
    if (status == TUFF_OK) {
        *out = scene;
    } else {
        tuff_scene_destroy(scene);
    }
    return status;
}

static tuff_status check_def(tuff_context *context, const tuff_import_def *def) {
    if (def->size != sizeof *def) {
        return WRONG_SIZE(context, "tuff_default_import_def");
    }
    if (!def->path && !def->bytes && def->byte_count > 0) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the path and the bytes are NULL");
    }
    if (def->block_table && def->table_folder) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "give a block table or its folder, not both");
    }
    const tuff_cell min = def->area_min, max = def->area_max;
    return min.x <= max.x && min.y <= max.y && min.z <= max.z
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_ARGUMENT, "area_min lies above area_max on some axis");
}

tuff_status tuff_scene_import(tuff_context *context, const tuff_import_def *def, tuff_scene **out) {
    if (!context || !def || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the definition or the output is NULL");
    }
    TRY(check_def(context, def));
    if (def->bytes || !def->path) {
        tuff_status status =
            make_scene(context, def->bytes ? def->bytes : "", def->byte_count, def, out);
        return def->path ? tuff_io_locate_error(context, status, def->path) : status;
    }
    tuff_buffer file = {0};
    if (!tuff_io_is_folder(def->path)) {
        TRY(tuff_file_read(context, def->path, TUFF_MAX_FILE_BYTES, &file));
    }
    tuff_status status = make_scene(context, file.data, file.size, def, out);
    tuff_buffer_release(&file);
    return tuff_io_locate_error(context, status, def->path);
}

tuff_scene_def tuff_default_scene_def(void) {
    return (tuff_scene_def){0};
}

static tuff_import_def widened(const tuff_scene_def *def) {
    tuff_import_def wide = tuff_default_import_def();
    wide.block_table = def ? def->block_table : NULL;
    wide.memory_limit = def ? def->memory_limit : 0;
    return wide;
}

tuff_status tuff_scene_read(tuff_context *context, const void *bytes, size_t size,
                            const tuff_scene_def *def, tuff_scene **out) {
    tuff_import_def wide = widened(def);
    wide.bytes = bytes;
    wide.byte_count = size;
    return tuff_scene_import(context, &wide, out);
}

tuff_status tuff_scene_load(tuff_context *context, const char *path, const tuff_scene_def *def,
                            tuff_scene **out) {
    tuff_import_def wide = widened(def);
    wide.path = path;
    return path ? tuff_scene_import(context, &wide, out)
                : FAIL(context, TUFF_ERROR_ARGUMENT, "the path is NULL");
}
