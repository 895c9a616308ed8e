/* The world that a subcommand works on: loaded from a file, or empty. */
#include "cli/cli.h"

cli_option cli_blocks_option(const char **folder) {
    return (cli_option){.name = "blocks",
                        .value_name = "DIR",
                        .help = "minecraft-data's tables, for the true shapes in a .schem",
                        .text = folder};
}

static int open_empty(tuff_context *context, cli_world *out) {
    if (tuff_blocks_create(context, &out->blocks) != TUFF_OK ||
        tuff_world_create(context, out->blocks, &out->world) != TUFF_OK ||
        tuff_entities_create(context, &out->entities) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    return CLI_SUCCESS;
}

int cli_read_world(tuff_context *context, const char *path, tuff_buffer file,
                   const char *blocks_folder, cli_world *out) {
    *out = (cli_world){0};
    tuff_block_table *table = NULL;
    if (blocks_folder && tuff_block_table_load(context, blocks_folder, &table) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = table;
    tuff_status status = tuff_scene_read(context, file.data, file.size, &def, &out->scene);
    tuff_block_table_destroy(table);
    if (status != TUFF_OK) {
        return cli_fail_context(context, path);
    }
    for (size_t i = 0; tuff_scene_warning(out->scene, i); i++) {
        cli_warn("%s: %s", path, tuff_scene_warning(out->scene, i));
    }
    out->blocks = tuff_scene_blocks(out->scene);
    out->world = tuff_scene_world(out->scene);
    out->entities = tuff_scene_entities(out->scene);
    return CLI_SUCCESS;
}

static int open_file(tuff_context *context, const char *path, const char *blocks_folder,
                     cli_world *out) {
    tuff_buffer file = {0};
    if (tuff_file_read(context, path, TUFF_MAX_FILE_BYTES, &file) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    int status = cli_read_world(context, path, file, blocks_folder, out);
    tuff_buffer_release(&file);
    return status;
}

int cli_open_world(tuff_context *context, const char *path, const char *blocks_folder,
                   cli_world *out) {
    *out = (cli_world){0};
    if (path) {
        return open_file(context, path, blocks_folder, out);
    }
    if (blocks_folder) {
        cli_warn("--blocks has no effect without a .schem file");
    }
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
