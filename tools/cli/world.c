/* The world that a subcommand works on: loaded from a file, or empty. */
#include <sys/stat.h>

#include "cli/cli.h"

static int open_empty(tuff_context *context, cli_world *out) {
    if (tuff_blocks_create(context, &out->blocks) != TUFF_OK ||
        tuff_world_create(context, out->blocks, &out->world) != TUFF_OK ||
        tuff_entities_create(context, &out->entities) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    return CLI_SUCCESS;
}

static bool is_folder(const char *path) {
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
}

static bool is_minecraft(tuff_format format) {
    return format == TUFF_FORMAT_SCHEM || format == TUFF_FORMAT_LITEMATIC ||
           format == TUFF_FORMAT_STRUCTURE || format == TUFF_FORMAT_ANVIL;
}

void cli_warn_of_loading(const cli_loading *loading, tuff_format format, bool folder) {
    const bool minecraft = is_minecraft(format);
    if (loading->blocks_folder && !minecraft) {
        cli_warn("--blocks has no effect without a Minecraft world or build");
    }
    if (loading->block_details && !loading->blocks_folder) {
        cli_warn("--block-details has no effect without --blocks");
    }
    if (loading->area.given && !minecraft) {
        cli_warn("--area has no effect without a Minecraft world or build");
    }
    if (loading->dimension && !folder) {
        cli_warn("--dimension has no effect without the folder of a Minecraft save");
    }
}

static void show_progress(void *shown, size_t done, size_t total) {
    int percent = (int)(done * 100 / total);
    if (percent != *(int *)shown) {
        *(int *)shown = percent;
        cli_show_progress("Loading chunks: %d%%", percent);
    }
}

/** A mistyped folder is an error even where no table is needed. */
static tuff_status check_unused_table(tuff_context *context, const char *folder) {
    tuff_block_table *table = NULL;
    tuff_status status = folder ? tuff_block_table_load(context, folder, &table) : TUFF_OK;
    tuff_block_table_destroy(table);
    return status;
}

int cli_read_world(tuff_context *context, const char *path, tuff_buffer file,
                   const cli_loading *loading, cli_world *out) {
    *out = (cli_world){0};
    int shown = -1;
    tuff_import_def def = tuff_default_import_def();
    def.path = path;
    def.bytes = file.data;
    def.byte_count = file.size;
    def.table_folder = loading->blocks_folder;
    def.table_details = loading->block_details ? TUFF_TABLE_ALL_DETAILS : 0;
    def.area_min = loading->area.given ? loading->area.min : def.area_min;
    def.area_max = loading->area.given ? loading->area.max : def.area_max;
    def.dimension = loading->dimension;
    def.progress = show_progress;
    def.progress_user = &shown;
    tuff_status status = tuff_scene_import(context, &def, &out->scene);
    if (shown >= 0) {
        cli_show_progress(NULL);
    }
    const tuff_format format = tuff_scene_get_info(out->scene).format;
    if (status != TUFF_OK ||
        (!is_minecraft(format) && check_unused_table(context, loading->blocks_folder) != TUFF_OK)) {
        return cli_fail_context(context, NULL);
    }
    for (size_t i = 0; tuff_scene_warning(out->scene, i); i++) {
        cli_warn("%s: %s", path, tuff_scene_warning(out->scene, i));
    }
    cli_warn_of_loading(loading, format, is_folder(path));
    out->blocks = tuff_scene_blocks(out->scene);
    out->world = tuff_scene_world(out->scene);
    out->entities = tuff_scene_entities(out->scene);
    return CLI_SUCCESS;
}

int cli_read_file(tuff_context *context, const char *path, tuff_buffer *file, tuff_format *format) {
    *format = TUFF_FORMAT_ANVIL;
    if (is_folder(path)) {
        return CLI_SUCCESS;
    }
    if (tuff_file_read(context, path, TUFF_MAX_FILE_BYTES, file) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    *format = tuff_detect_format(file->data, file->size);
    tuff_scene *never_made = NULL;
    bool near_miss = *format == TUFF_FORMAT_UNKNOWN &&
                     tuff_scene_read(context, file->data, file->size, NULL, &never_made) ==
                         TUFF_ERROR_UNSUPPORTED;
    return near_miss ? cli_fail_context(context, path) : CLI_SUCCESS;
}

int cli_open_world(tuff_context *context, const char *path, const cli_loading *loading,
                   cli_world *out) {
    static const cli_loading plain;
    loading = loading ? loading : &plain;
    if (path) {
        return cli_read_world(context, path, (tuff_buffer){0}, loading, out);
    }
    *out = (cli_world){0};
    cli_warn_of_loading(loading, TUFF_FORMAT_UNKNOWN, false);
    return open_empty(context, out);
}

void cli_close_world(cli_world *world) {
    if (world->scene) {
        tuff_scene_destroy(world->scene);
    } else {
        tuff_entities_destroy(world->entities);
        tuff_world_destroy(world->world);
        tuff_blocks_destroy(world->blocks);
    }
    *world = (cli_world){0};
}
