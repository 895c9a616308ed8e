#include <signal.h>
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

#include "cli/cli.h"

int main(int argc, char **argv) {
    const cli_command commands[] = {
        {"simulate", cli_simulate, "play frames of a crowd, on scalar and on vector code"},
        {"render", cli_render, "draw a world or a shape as the collision code sees it"},
        {"query", cli_query, "answer questions about a world, as JSON lines"},
        {"info", cli_info, "describe a world, mesh or bytecode file"},
        {"convert", cli_convert, "save a world of any format as a .tuff file"},
        {"shape", cli_shape, "make and read shapes: meshes, bytecode and its text"},
        {"backends", cli_backends, "list the back ends that this CPU can run"},
    };
    const cli_group tuff = {.name = "tuff",
                            .about = "Collision queries for block worlds.",
                            .example = "tuff render castle.vox -o castle.png",
                            .commands = commands,
                            .command_count = CLI_COUNT(commands)};

#ifdef _WIN32
    /* Bytes pass unchanged, as elsewhere. */
    _setmode(0, O_BINARY);
    _setmode(1, O_BINARY);
#else
    /* A closed pipe or a file size limit is then a failed write, which is reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
#endif

    int status = cli_dispatch(&tuff, argc, argv);
    return cli_flush() ? status : CLI_FAILURE;
}
