/* `tuff query`: feeds standard input to the interpreter. */
#include <errno.h>

#include <string.h>
#include <unistd.h>
#ifndef _WIN32
#include <poll.h>
#endif

#include "cli/query/query.h"

/** Each read is answered in full before the next, so a program that waits for a reply gets it,
 *  while a file or a busy pipe still arrives many lines at a time. */
static int answer_input(query_state *state) {
    char bytes[1 << 18];
    for (;;) {
        ssize_t size = read(STDIN_FILENO, bytes, sizeof bytes);
        if (size == 0) {
            return query_finish(state) ? CLI_SUCCESS : CLI_FAILURE;
        }
        if (size > 0) {
            query_feed(state, bytes, (size_t)size);
            if (!cli_flush()) {
                return CLI_FAILURE;
            }
#ifndef _WIN32
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
#endif
        } else if (errno != EINTR) {
            return cli_fail("cannot read standard input: %s", strerror(errno));
        }
    }
}

static int query_world(tuff_context *context, const char *path, const cli_loading *loading) {
    cli_world world;
    int status = cli_open_world(context, path, loading, &world);
    if (status == CLI_SUCCESS) {
        query_state *state = query_create(context, &world, stdout);
        status = state ? answer_input(state) : cli_fail("out of memory");
        query_destroy(state);
    }
    cli_close_world(&world);
    return status;
}

int cli_query(int argc, char **argv) {
    cli_engine engine = {0};
    cli_loading loading = {0};
    const cli_option options[] = {CLI_LOADING_OPTIONS(&loading), cli_backend_option(&engine),
                                  cli_threads_option(&engine)};
    const cli_usage usage = {
        .name = "tuff query",
        .synopsis = "[WORLD]",
        .about = "Reads one JSON operation a line from standard input, and writes one JSON answer\n"
                 "a line. Without WORLD, the world starts empty.\n" CLI_WORLD_HELP,
        .print_details = query_print_operations,
        .example = "echo '{\"op\":\"ray\",\"at\":[0,90,0],\"dir\":[0,-1,0],\"length\":128}' | "
                   "tuff query castle.vox",
        .options = options,
        .option_count = CLI_COUNT(options),
        .max_operands = 1};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    int status = cli_open_engine(&engine, usage.name);
    if (status == CLI_SUCCESS) {
        status = query_world(engine.context, arguments.operands[0], &loading);
    }
    tuff_context_destroy(engine.context);
    return status;
}
