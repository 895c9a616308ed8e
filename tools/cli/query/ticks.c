/* Steps the bodies, and says where they are. */
#include <stdlib.h>

#include "cli/json.h"
#include "cli/query/state.h"

/** A number is a pull downwards. */
static void read_gravity(query_line *line, tuff_vec3 *gravity) {
    if (!cJSON_IsNumber(line_field(line, "gravity"))) {
        line_vector(line, "gravity", gravity);
        return;
    }
    line_float(line, "gravity", &gravity->y);
    gravity->y = -gravity->y;
}

static tuff_status tick_once(query_state *state, const tuff_tick_def *def, bool carries,
                             tuff_entity *supports) {
    tuff_tick_results out = tuff_default_tick_results();
    out.moved.support_entity = supports;
    if (carries) {
        return tuff_tick_entities(state->context, state->world.world, state->world.entities, def,
                                  &out);
    }
    const tuff_step_def step = {def->seconds, def->gravity, def->mover, NULL};
    return tuff_step_entities(state->context, state->world.world, state->world.entities, &step,
                              &out.moved);
}

void query_tick(query_state *state, query_line *line) {
    const size_t count = tuff_entities_view(state->world.entities).count;
    tuff_tick_def def = tuff_default_tick_def();
    int64_t repeat = 1;
    bool carries = false;
    def.mover = query_read_mover(line);
    line_float(line, "seconds", &def.seconds);
    read_gravity(line, &def.gravity);
    line_flag(line, "carry", &carries);
    line_integer(line, "repeat", 1, MAX_REPEAT, &repeat);
    tuff_entity *supports = line_allocate(line, count, sizeof *supports);
    for (; repeat > 0 && line_is_good(line); repeat--) {
        line_check(line, tick_once(state, &def, carries, supports));
    }
    if (!line_is_good(line)) {
        free(supports);
        return;
    }
    free(state->supports);
    state->supports = supports;
    state->support_count = count;
}

void query_where(query_state *state, query_line *line) {
    const tuff_entity_view bodies = tuff_entities_view(state->world.entities);
    const char *name = "";
    size_t row = 0;
    line_text(line, "name", &name);
    if (!names_find(&state->bodies, name, &row)) {
        line_fail(line, "there is no body named '%.64s'", name);
    }
    if (!line_is_good(line)) {
        return;
    }
    const uint16_t flags = bodies.move_flags[row];
    if (flags & TUFF_MOVE_INVALID) {
        line_fail(line,
                  "the last tick could not move '%.64s': its motion is longer than 65536 or leaves "
                  "the world",
                  name);
        return;
    }
    answer_begin(state, line->number);
    json_put_triple(answer_field(state, "at"), bodies.x[row], bodies.y[row], bodies.z[row]);
    answer_flag(state, "grounded", flags & TUFF_MOVE_GROUNDED);
    if (row < state->support_count && state->supports[row] != TUFF_NO_ENTITY) {
        answer_field(state, "support_body");
        answer_body_name(state, state->supports[row]);
    }
    answer_flag(state, "stuck", flags & TUFF_MOVE_STUCK);
    answer_flag(state, "crushed", flags & TUFF_MOVE_CRUSHED);
    answer_flag(state, "unloaded", flags & TUFF_MOVE_UNLOADED);
    answer_end(state);
}
