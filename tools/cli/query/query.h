/* The interpreter behind `tuff query`: JSON lines in, JSON lines out. */
#ifndef TUFF_CLI_QUERY_H
#define TUFF_CLI_QUERY_H

#include <stdio.h>

#include "cli/cli.h"

typedef struct query_state query_state;

/** Context, world and stream must outlive the state. NULL if memory runs out. */
query_state *query_create(tuff_context *context, const cli_world *world, FILE *out);
void query_destroy(query_state *state);

/** Takes the next bytes of input, cut anywhere, and answers every line that they complete. */
void query_feed(query_state *state, const void *bytes, size_t size);
/** Answers a last line that has no newline. Returns whether every line was good. */
bool query_finish(query_state *state);

/** Lists the operations on standard output, for the help. */
void query_print_operations(void);

#endif
