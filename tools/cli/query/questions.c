/* Reads the questions that wait in a batch. */
#include "cli/query/state.h"

/** The fields that a line has say what kind of collider it asks about. */
static tuff_collider_kind choose_collider(query_line *line, batch_kind kind) {
    if (kind != BATCH_OVERLAPS && kind != BATCH_CONTACTS && kind != BATCH_CASTS) {
        return TUFF_COLLIDER_POINT;
    }
    const bool round = line_field(line, "radius"), stretched = line_field(line, "axis"),
               turned = line_field(line, "rotation");
    if (round == (line_field(line, "half") != NULL)) {
        line_fail(line,
                  round ? "give 'half' or 'radius', not both" : "'half' or 'radius' is missing");
    } else if (round ? turned : stretched) {
        line_fail(line, round ? "'rotation' goes with 'half'; a capsule is turned by its 'axis'"
                              : "'axis' goes with 'radius'; a box is turned by its 'rotation'");
    }
    if (round) {
        return stretched ? TUFF_COLLIDER_CAPSULE : TUFF_COLLIDER_SPHERE;
    }
    return turned ? TUFF_COLLIDER_TURNED_BOX : TUFF_COLLIDER_BOX;
}

tuff_entity query_read_ignored(const query_state *state, query_line *line) {
    const char *name = NULL;
    size_t row;
    line_text(line, "ignore", &name);
    if (!name) {
        return TUFF_NO_ENTITY;
    }
    if (!names_find(&state->bodies, name, &row)) {
        line_fail(line, "'ignore': there is no body named '%.64s'", name);
        return TUFF_NO_ENTITY;
    }
    return tuff_entities_view(state->world.entities).id[row];
}

tuff_mover query_read_mover(query_line *line) {
    tuff_mover mover = tuff_default_mover();
    mover.mode = (tuff_move_mode)line_choice(line, "mode", "slide, axes");
    mover.unloaded = (tuff_unloaded)line_choice(line, "unloaded", "empty, stop");
    line_float(line, "step", &mover.step);
    line_float(line, "snap", &mover.snap);
    line_float(line, "max_slope", &mover.max_slope);
    line_flag(line, "edge_guard", &mover.edge_guard);
    line_layers(line, "layers", &mover.layers);
    line_layers(line, "audio_layer", &mover.layers);
    line_layers(line, "mask", &mover.mask);
    return mover;
}

/** The line has only the fields that its operation allows, so all can be tried. */
static batch_row read_row(const query_state *state, query_line *line) {
    batch_row row = {.line = line->number};
    line_place(line, "at", &row.at);
    line_place(line, "to", &row.to);
    line_vector(line, "half", &row.half);
    line_float(line, "radius", &row.radius);
    line_vector(line, "axis", &row.axis);
    line_rotation(line, "rotation", &row.rotation);
    line_float(line, "margin", &row.radius);
    line_direction(line, "dir", &row.vector);
    line_vector(line, "by", &row.vector);
    line_float(line, "length", &row.length);
    line_float(line, "limit", &row.length);
    row.mover = query_read_mover(line);
    row.ignore = query_read_ignored(state, line);
    return row;
}

static bool same_key(const batch_key *a, const batch_key *b) {
    return a->kind == b->kind && a->sensors == b->sensors && a->unloaded == b->unloaded &&
           a->repeat == b->repeat && a->knows_ground == b->knows_ground &&
           a->any_direction == b->any_direction && a->max_hits == b->max_hits;
}

void query_ask(query_state *state, query_line *line, batch_kind kind) {
    batch_key key = {.kind = kind, .repeat = 1};
    const tuff_collider_kind collider = choose_collider(line, kind);
    batch_row row = read_row(state, line);
    row.collider = collider;
    key.unloaded = row.mover.unloaded;
    line_flag(line, "sensors", &key.sensors);
    bool was_grounded = false;
    key.knows_ground = line_field(line, "was_grounded") != NULL;
    line_flag(line, "was_grounded", &was_grounded);
    line_flag(line, "any_direction", &key.any_direction);
    line_integer(line, "repeat", 1, MAX_REPEAT, &key.repeat);
    line_integer(line, "max_hits", 1, UINT32_MAX, &key.max_hits);
    if (!line_is_good(line)) {
        return;
    }
    query_batch *batch = &state->batch;
    if (batch->count == BATCH_ROWS || !same_key(&batch->key, &key)) {
        query_answer_batch(state);
    }
    size_t index = batch->count++;
    batch->key = key;
    batch->rows[index] = row;
    batch->lengths[index] = row.length;
    batch->radii[index] = row.radius;
    batch->colliders[index] = (uint8_t)collider;
    batch->ignore[index] = row.ignore;
    batch->layers[index] = row.mover.layers;
    batch->masks[index] = row.mover.mask;
    batch->movers[index] = row.mover;
    batch->previous_flags[index] = was_grounded ? TUFF_MOVE_GROUNDED : 0;
}
