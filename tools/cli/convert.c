/* `tuff convert`: saves any world in Tuff's own format. */
#include "cli/cli.h"
#include "tuff/save.h"

static int convert(tuff_context *context, const char *path, const cli_loading *loading,
                   const char *output) {
    cli_world world;
    int status = cli_open_world(context, path, loading, &world);
    tuff_save_def def = tuff_default_save_def();
    def.blocks = world.blocks;
    def.world = world.world;
    def.entities = world.entities;
    def.names = world.scene;
    if (status == CLI_SUCCESS && tuff_save_to_file(context, &def, output) != TUFF_OK) {
        status = cli_fail_context(context, NULL);
    }
    cli_close_world(&world);
    return status;
}

int cli_convert(int argc, char **argv) {
    cli_loading loading = {0};
    const char *output = NULL;
    const cli_option options[] = {cli_output_option(&output, "the .tuff file to write"),
                                  CLI_LOADING_OPTIONS(&loading)};
    const cli_usage usage = {
        .name = "tuff convert",
        .synopsis = "WORLD -o FILE",
        .about = "Saves a world as a .tuff file, which holds its block types and needs no "
                 "--blocks.\n" CLI_WORLD_HELP,
        .example =
            "tuff convert saves/Home --blocks minecraft-data --area -256,-256,255,255 -o home.tuff",
        .options = options,
        .option_count = CLI_COUNT(options),
        .min_operands = 1,
        .max_operands = 1};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    if (!output) {
        return cli_misuse(usage.name, "name the file to write with -o or --output");
    }
    cli_engine engine = {0};
    int status = cli_open_engine(&engine, usage.name);
    if (status == CLI_SUCCESS) {
        status = convert(engine.context, arguments.operands[0], &loading, output);
    }
    tuff_context_destroy(engine.context);
    return status;
}
