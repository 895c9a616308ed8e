/* Cuts the input into lines. */
#include <stdlib.h>
#include <string.h>

#include "cli/query/state.h"

static bool name_loaded_bodies(query_state *state) {
    tuff_entity_view view = tuff_entities_view(state->world.entities);
    for (size_t row = 0; row < view.count; row++) {
        const tuff_scene *scene = state->world.scene;
        const char *name = scene ? tuff_scene_entity_name(scene, view.id[row]) : NULL;
        char *copy = names_prepare(&state->bodies, name ? name : "");
        if (!copy) {
            return false;
        }
        names_add(&state->bodies, copy);
    }
    return true;
}

query_state *query_create(tuff_context *context, const cli_world *world, FILE *out) {
    query_state *state = calloc(1, sizeof *state);
    if (!state) {
        return NULL;
    }
    state->context = context;
    state->world = *world;
    state->out = out;
    if (!name_loaded_bodies(state)) {
        query_destroy(state);
        return NULL;
    }
    return state;
}

void query_destroy(query_state *state) {
    if (state) {
        names_release(&state->bodies);
        query_release_grids(state);
        free(state->supports);
        free(state->pending.text);
        free(state);
    }
}

static void append(line_buffer *buffer, const char *bytes, size_t size) {
    if (buffer->fault) {
        return;
    }
    if (size > QUERY_MAX_LINE - buffer->size) {
        buffer->fault = "the line is longer than 129 MiB";
        return;
    }
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity) {
        char *text = realloc(buffer->text, needed + needed / 2);
        if (!text) {
            buffer->fault = "out of memory";
            return;
        }
        buffer->text = text;
        buffer->capacity = needed + needed / 2;
    }
    memcpy(buffer->text + buffer->size, bytes, size);
    buffer->size += size;
    buffer->text[buffer->size] = '\0';
}

static void run_text(query_state *state, query_line *line, const char *text, size_t size) {
    /* Files that were joined have a byte-order mark on a later line too. */
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) {
        text += 3;
        size -= 3;
    }
    if (strspn(text, " \t\r") == size) {
        return;
    }
    line_parse(line, text, size);
    if (line_is_good(line)) {
        query_run_operation(state, line);
    }
    cJSON_Delete(line->object);
}

static void end_line(query_state *state) {
    line_buffer *buffer = &state->pending;
    query_line line = {.context = state->context, .number = ++state->lines_read};
    if (buffer->fault) {
        line_fail(&line, "%s", buffer->fault);
    } else if (buffer->size) {
        run_text(state, &line, buffer->text, buffer->size);
    }
    if (!line_is_good(&line)) {
        query_answer_batch(state);
        answer_error(state, line.number, line.fault);
    }
    buffer->size = 0;
    buffer->fault = NULL;
}

void query_feed(query_state *state, const void *bytes, size_t size) {
    const char *next = bytes;
    while (size && !ferror(state->out)) {
        const char *newline = memchr(next, '\n', size);
        size_t length = newline ? (size_t)(newline - next) : size;
        append(&state->pending, next, length);
        if (!newline) {
            break;
        }
        end_line(state);
        next += length + 1;
        size -= length + 1;
    }
    query_answer_batch(state);
}

bool query_finish(query_state *state) {
    end_line(state);
    query_answer_batch(state);
    return !state->failed;
}
