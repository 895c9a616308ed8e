/* The frame of an answer. */
#include <inttypes.h>

#include "cli/json.h"
#include "cli/query/state.h"

void answer_begin(query_state *state, uint64_t line) {
    fprintf(state->out, "{\"line\":%" PRIu64, line);
}

FILE *answer_field(query_state *state, const char *name) {
    fprintf(state->out, ",\"%s\":", name);
    return state->out;
}

void answer_boolean(query_state *state, const char *name, bool value) {
    fputs(value ? "true" : "false", answer_field(state, name));
}

void answer_flag(query_state *state, const char *name, bool value) {
    if (value) {
        answer_boolean(state, name, true);
    }
}

void answer_body_name(query_state *state, tuff_entity entity) {
    size_t row;
    bool found = tuff_entities_find(state->world.entities, entity, &row);
    json_put_text(state->out, found ? state->bodies.names[row] : "");
}

void answer_end(query_state *state) {
    fputs("}\n", state->out);
}

void answer_error(query_state *state, uint64_t line, const char *message) {
    state->failed = true;
    answer_begin(state, line);
    json_put_text(answer_field(state, "error"), message);
    answer_end(state);
}
