/* The operations on bodies alone that do not wait in a batch: nearest and separate. */
#include "cli/json.h"
#include "cli/query/state.h"

static void answer_nearest(query_state *state, uint64_t line, const tuff_nearest *nearest) {
    answer_begin(state, line);
    fputc('[', answer_field(state, "bodies"));
    for (uint32_t i = 0; i < *nearest->found; i++) {
        fputs(i ? "," : "", state->out);
        answer_body_name(state, nearest->entity[i]);
    }
    fputc(']', state->out);
    fputc('[', answer_field(state, "distances"));
    for (uint32_t i = 0; i < *nearest->found; i++) {
        fputs(i ? "," : "", state->out);
        json_put_number(state->out, nearest->distance[i]);
    }
    fputc(']', state->out);
    answer_end(state);
}

void query_nearest(query_state *state, query_line *line) {
    tuff_point point = {.ignore = query_read_ignored(state, line)};
    tuff_nearest_def def = tuff_default_nearest_def();
    tuff_filter filter = tuff_default_filter();
    int64_t count = 1;
    line_place(line, "at", &point.position);
    line_float(line, "limit", &def.limit);
    line_integer(line, "count", 1, TUFF_MAX_NEAREST, &count);
    line_layers(line, "layers", &filter.layers);
    line_layers(line, "mask", &filter.mask);
    line_flag(line, "sensors", &filter.sensors);
    filter.unloaded = (tuff_unloaded)line_choice(line, "unloaded", "empty, stop");
    def.max_hits = (uint32_t)count;

    uint32_t found = 0;
    tuff_entity bodies[TUFF_MAX_NEAREST];
    float distances[TUFF_MAX_NEAREST];
    const tuff_nearest nearest = {
        .size = sizeof nearest, .found = &found, .entity = bodies, .distance = distances};
    if (line_is_good(line) && line_check(line, query_commit(state)) &&
        line_check(line, tuff_find_nearest_to_point(state->context, state->world.entities, &point,
                                                    &def, &filter, &nearest))) {
        answer_nearest(state, line->number, &nearest);
    }
}

void query_separate(query_state *state, query_line *line) {
    tuff_separate_def def = tuff_default_separate_def();
    line_float(line, "limit", &def.limit);
    if (line_is_good(line)) {
        line_check(line, tuff_separate_entities(state->context, state->world.world,
                                                state->world.entities, &def, NULL));
    }
}
