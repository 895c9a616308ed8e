/* Feeds `tuff query` its input in two pieces. Every answer must be a line of its own. */
#include "fuzz/fuzz.h"

#include "cli/query/query.h"

#include <stdlib.h>

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    char *answers = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&answers, &length);
    cli_world world;
    REQUIRE(out && cli_open_world(context, NULL, NULL, &world) == CLI_SUCCESS);
    query_state *state = query_create(context, &world, out);
    REQUIRE(state);
    query_feed(state, data, size / 2);
    query_feed(state, data + size / 2, size - size / 2);
    bool good = query_finish(state);
    query_destroy(state);
    cli_close_world(&world);
    fclose(out);
    REQUIRE(strlen(answers) == length && (good || strstr(answers, "\"error\"")));
    for (const char *line = answers; *line;) {
        const char *end = strchr(line, '\n');
        REQUIRE(end && strncmp(line, "{\"line\"", 7) == 0 && end[-1] == '}');
        line = end + 1;
    }
    free(answers);
}
