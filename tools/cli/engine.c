/* The choice of back end and threads. */
#include <stdio.h>

#include "cli/cli.h"
#include "tuff/openmp.h"

cli_option cli_backend_option(cli_engine *engine) {
    return (cli_option){.name = "backend",
                        .value_name = "NAME",
                        .help = "one of those that `tuff backends` lists (default: the best)",
                        .text = &engine->backend};
}

cli_option cli_threads_option(cli_engine *engine) {
    return (cli_option){.name = "threads",
                        .value_name = "N",
                        .help = "split large batches among N threads (default: 1)",
                        .integer = &engine->threads_wanted,
                        .min = 1,
                        .max = 256};
}

static int refuse_backend(const char *command, const char *name) {
    char names[128] = "";
    size_t length = 0;
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                                   tuff_backend_name(i));
    }
    return cli_misuse(command, "--backend: '%s' is not one that this build and CPU can run: %s",
                      name, names);
}

int cli_open_engine(cli_engine *engine, const char *command) {
    tuff_context_def def = tuff_default_context_def();
    def.backend = engine->backend;
    engine->threads = engine->threads_wanted > 1 ? (int)engine->threads_wanted : 1;
    if (tuff_openmp_threads(&engine->threads) != engine->threads) {
        return cli_misuse(command, "--threads: this build has no OpenMP, and so only one thread");
    }
    if (engine->threads > 1) {
        def.parallel_for = tuff_openmp_parallel_for;
        def.parallel_user = &engine->threads;
    }
    tuff_status status = tuff_context_create(&def, &engine->context);
    if (status == TUFF_ERROR_UNSUPPORTED) {
        return refuse_backend(command, engine->backend);
    }
    return status == TUFF_OK ? CLI_SUCCESS : cli_fail("%s", tuff_status_name(status));
}

int cli_backends(int argc, char **argv) {
    const cli_usage usage = {
        .name = "tuff backends",
        .about = "Lists the back ends that this build can run on this CPU, narrowest first.",
        .example = "for name in $(tuff backends); do tuff simulate --backend $name; done"};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        puts(tuff_backend_name(i));
    }
    return CLI_SUCCESS;
}
