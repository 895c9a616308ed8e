/* Puts the waiting questions to the library in one call, and writes their answers. */
#include <stdlib.h>

#include "cli/json.h"
#include "cli/query/state.h"

/** The first arguments of every query. */
#define SCENE(state) (state)->context, (state)->world.world, (state)->world.entities

tuff_status query_commit(query_state *state) {
    tuff_status status =
        state->uncommitted ? tuff_entities_commit(state->context, state->world.entities) : TUFF_OK;
    state->uncommitted = status != TUFF_OK;
    return status;
}

tuff_filter query_filter_from(const query_batch *batch, size_t first) {
    tuff_filter filter = tuff_default_filter();
    filter.sensors = batch->key.sensors;
    filter.unloaded = batch->key.unloaded;
    filter.row_layers = batch->layers + first;
    filter.row_masks = batch->masks + first;
    return filter;
}

static tuff_positions positions_of(const tuff_dvec3 *first) {
    return tuff_positions_interleaved(first, sizeof(batch_row));
}

static tuff_vectors vectors_of(const tuff_vec3 *first) {
    return tuff_vectors_interleaved(first, sizeof(batch_row));
}

static tuff_boxes boxes_from(const query_batch *batch, size_t first, size_t count) {
    return (tuff_boxes){.count = count,
                        .center = positions_of(&batch->rows[first].at),
                        .halves = vectors_of(&batch->rows[first].half),
                        .ignore = batch->ignore + first};
}

static tuff_colliders colliders_from(const query_batch *batch, size_t first, size_t count) {
    const batch_row *row = &batch->rows[first];
    tuff_colliders colliders = tuff_default_colliders();
    colliders.count = count;
    colliders.center = positions_of(&row->at);
    colliders.kinds = batch->colliders + first;
    colliders.halves = vectors_of(&row->half);
    colliders.radii = batch->radii + first;
    colliders.axes = vectors_of(&row->axis);
    colliders.rotations = &row->rotation;
    colliders.rotation_stride = sizeof *row;
    colliders.direction = vectors_of(&row->vector);
    colliders.lengths = batch->lengths + first;
    colliders.ignore = batch->ignore + first;
    return colliders;
}

static tuff_collider collider_of(const batch_row *row) {
    tuff_collider collider = tuff_default_collider();
    collider.center = row->at;
    collider.kind = row->collider;
    collider.half = row->half;
    collider.radius = row->radius;
    collider.axis = row->axis;
    collider.rotation = row->rotation;
    collider.direction = row->vector;
    collider.length = row->length;
    return collider;
}

static tuff_status find_hits(query_state *state) {
    query_batch *batch = &state->batch;
    const size_t count = batch->count;
    const tuff_entity *ignore = batch->ignore;
    const tuff_positions at = positions_of(&batch->rows->at);
    const tuff_colliders colliders = colliders_from(batch, 0, count);
    const tuff_filter filter = query_filter_from(batch, 0);
    const tuff_hits flags = {.flags = batch->flags};
    const tuff_hits hits = {.flags = batch->flags,
                            .distance = batch->distances,
                            .normal = tuff_vectors_out_interleaved(batch->normals, 0),
                            .cell = batch->cells,
                            .block = batch->blocks,
                            .entity = batch->entities};
    switch (batch->key.kind) {
    case BATCH_POINTS:
        return tuff_test_points(SCENE(state), &(tuff_points){count, at, ignore}, &filter, &flags);
    case BATCH_OVERLAPS:
        return tuff_overlap_colliders(SCENE(state), &colliders, &filter, &flags);
    case BATCH_RAYS:
    case BATCH_CASTS:
        return tuff_cast_colliders(SCENE(state), &colliders, &filter, &hits);
    default: {
        tuff_sounds sounds = {count, at, positions_of(&batch->rows->to),
                              .audio_layers = batch->layers, .ignore = ignore};
        return tuff_test_sounds(SCENE(state), &sounds, &filter, &flags);
    }
    }
}

/** Makes the results the next inputs. False once nothing changes, for then none ever will. */
static bool feed_back(query_batch *batch) {
    bool moved = false;
    for (size_t i = 0; i < batch->count; i++) {
        tuff_dvec3 *at = &batch->rows[i].at, center = batch->centers[i];
        if (!(batch->move_flags[i] & TUFF_MOVE_INVALID)) {
            moved |= at->x != center.x || at->y != center.y || at->z != center.z;
            moved |= batch->key.knows_ground && batch->previous_flags[i] != batch->move_flags[i];
            *at = center;
            batch->previous_flags[i] = batch->move_flags[i];
        }
    }
    return moved;
}

static tuff_status move_boxes(query_state *state) {
    query_batch *batch = &state->batch;
    const tuff_boxes boxes = boxes_from(batch, 0, batch->count);
    const tuff_move_results results = {.center = tuff_positions_out_interleaved(batch->centers, 0),
                                       .flags = batch->move_flags,
                                       .support_cell = batch->cells,
                                       .support_entity = batch->entities};
    if (batch->key.kind == BATCH_UNSTICKS) {
        tuff_unsticks stuck = {boxes.count,
                               boxes.center,
                               .halves = boxes.halves,
                               .limits = batch->lengths,
                               .ignore = boxes.ignore,
                               .row_layers = batch->layers,
                               .row_masks = batch->masks};
        return (batch->key.any_direction ? tuff_unstick_boxes_any_direction : tuff_unstick_boxes)(
            SCENE(state), &stuck, batch->movers, &results);
    }
    tuff_characters moves = tuff_default_characters();
    tuff_character_results out = tuff_default_character_results();
    out.moved = results;
    moves.previous_flags = batch->key.knows_ground ? batch->previous_flags : NULL;
    moves.moves = (tuff_moves){boxes.count,
                               boxes.center,
                               .halves = boxes.halves,
                               .motion = vectors_of(&batch->rows->vector),
                               .ignore = boxes.ignore,
                               .movers = batch->movers};
    int64_t left = batch->key.repeat;
    tuff_status status;
    do {
        status = tuff_move_characters(SCENE(state), &moves, NULL, &out);
    } while (status == TUFF_OK && --left > 0 && feed_back(batch));
    return status;
}

/** A batch only flags a bad row. Its one-item twin names the cause. */
static tuff_status ask_alone(query_state *state, const batch_row *row) {
    const tuff_dvec3 at = row->at;
    const tuff_vec3 half = row->half, vector = row->vector;
    const tuff_entity ignore = row->ignore;
    const tuff_collider collider = collider_of(row);
    tuff_hit hit;
    tuff_move_result result;
    switch (state->batch.key.kind) {
    case BATCH_POINTS:
    case BATCH_OVERLAPS:
    case BATCH_CONTACTS:
        return tuff_overlap_collider(SCENE(state), &collider, NULL, &hit);
    case BATCH_RAYS:
    case BATCH_CASTS:
        return tuff_cast_collider(SCENE(state), &collider, NULL, &hit);
    case BATCH_SOUNDS:
        return tuff_test_sound(SCENE(state), &(tuff_sound){at, row->to, row->mover.layers, ignore},
                               NULL, &hit);
    case BATCH_MOVES:
        return tuff_move_box(SCENE(state), &(tuff_move){at, half, vector, .ignore = ignore},
                             &row->mover, &result);
    default:
        return tuff_unstick_box(SCENE(state), &(tuff_unstick){at, half, row->length, ignore},
                                &row->mover, &result);
    }
}

static void answer_invalid(query_state *state, size_t index) {
    const batch_row *row = &state->batch.rows[index];
    bool named = ask_alone(state, row) != TUFF_OK;
    answer_error(state, row->line,
                 named ? tuff_context_error(state->context) : "a value is out of range");
}

static void answer_failure(query_state *state, size_t first, size_t count) {
    for (size_t i = first; i < first + count; i++) {
        answer_error(state, state->batch.rows[i].line, tuff_context_error(state->context));
    }
}

static void put_cast(query_state *state, size_t index) {
    const query_batch *batch = &state->batch;
    tuff_vec3 normal = batch->normals[index];
    json_put_number(answer_field(state, "distance"), batch->distances[index]);
    json_put_triple(answer_field(state, "normal"), normal.x, normal.y, normal.z);
    if (batch->entities[index] != TUFF_NO_ENTITY) {
        answer_field(state, "body");
        answer_body_name(state, batch->entities[index]);
    }
    if (batch->blocks[index] != TUFF_AIR) {
        json_put_cell(answer_field(state, "cell"), batch->cells[index]);
        json_put_number(answer_field(state, "id"), batch->blocks[index]);
    }
    answer_flag(state, "inside", batch->flags[index] & TUFF_HIT_INSIDE);
}

static void answer_hit(query_state *state, size_t index) {
    const query_batch *batch = &state->batch;
    batch_kind kind = batch->key.kind;
    if (batch->flags[index] & TUFF_HIT_INVALID) {
        answer_invalid(state, index);
        return;
    }
    answer_begin(state, batch->rows[index].line);
    answer_boolean(state, "hit", batch->flags[index] & TUFF_HIT);
    if (kind == BATCH_RAYS || kind == BATCH_CASTS) {
        put_cast(state, index);
    }
    answer_flag(state, "unloaded", batch->flags[index] & TUFF_HIT_UNLOADED);
    answer_end(state);
}

static void answer_move(query_state *state, size_t index) {
    const query_batch *batch = &state->batch;
    uint16_t flags = batch->move_flags[index];
    tuff_dvec3 center = batch->centers[index];
    if (flags & TUFF_MOVE_INVALID) {
        answer_invalid(state, index);
        return;
    }
    answer_begin(state, batch->rows[index].line);
    json_put_triple(answer_field(state, "at"), center.x, center.y, center.z);
    answer_flag(state, "grounded", flags & TUFF_MOVE_GROUNDED);
    if (batch->entities[index] != TUFF_NO_ENTITY) {
        answer_field(state, "support_body");
        answer_body_name(state, batch->entities[index]);
    } else if (flags & TUFF_MOVE_GROUNDED) {
        json_put_cell(answer_field(state, "support"), batch->cells[index]);
    }
    answer_flag(state, "blocked_sideways", flags & TUFF_BLOCKED_SIDEWAYS);
    answer_flag(state, "stuck", flags & TUFF_MOVE_STUCK);
    answer_flag(state, "unloaded", flags & TUFF_MOVE_UNLOADED);
    answer_end(state);
}

/** Writes one row's contacts, which start at `next`. Returns where the next row's start. */
static size_t put_contacts(query_state *state, const tuff_contact_list *list, size_t row,
                           size_t next) {
    const char *comma = "";
    fputc('[', answer_field(state, "cells"));
    for (; next < list->count && list->row[next] == row && !list->entity[next]; next++) {
        fputs(comma, state->out);
        json_put_cell(state->out, list->cell[next]);
        comma = ",";
    }
    fputc(']', state->out);
    comma = "";
    fputc('[', answer_field(state, "bodies"));
    for (; next < list->count && list->row[next] == row; next++) {
        /* A grid has a contact for each of its cells. */
        if (!*comma || list->entity[next] != list->entity[next - 1]) {
            fputs(comma, state->out);
            answer_body_name(state, list->entity[next]);
            comma = ",";
        }
    }
    fputc(']', state->out);
    return next;
}

/** Grows the list to fit, but not past `limit`: then its count stays above its capacity. */
static tuff_status find_contacts(query_state *state, size_t first, size_t count, size_t limit,
                                 tuff_contact_list *list) {
    const tuff_colliders colliders = colliders_from(&state->batch, first, count);
    const tuff_filter filter = query_filter_from(&state->batch, first);
    tuff_status status = tuff_list_contacts(SCENE(state), &colliders, &filter, list);
    if (status != TUFF_OK || list->count == 0 || list->count > limit) {
        return status;
    }
    list->capacity = list->count;
    list->row = calloc(list->capacity, sizeof *list->row);
    list->cell = calloc(list->capacity, sizeof *list->cell);
    list->entity = calloc(list->capacity, sizeof *list->entity);
    if (!list->row || !list->cell || !list->entity) {
        return cli_out_of_memory(state->context);
    }
    return tuff_list_contacts(SCENE(state), &colliders, &filter, list);
}

/** False, with nothing written, if the rows have more than `limit` contacts among them. */
static bool answer_contacts(query_state *state, size_t first, size_t count, size_t limit) {
    tuff_contact_list list = tuff_default_contact_list();
    list.flags = state->batch.flags;
    bool found = find_contacts(state, first, count, limit, &list) == TUFF_OK;
    bool fits = list.count <= list.capacity;
    if (!found) {
        answer_failure(state, first, count);
    }
    for (size_t row = 0, next = 0; found && fits && row < count; row++) {
        if (list.flags[row] & TUFF_HIT_INVALID) {
            answer_invalid(state, first + row);
            continue;
        }
        answer_begin(state, state->batch.rows[first + row].line);
        next = put_contacts(state, &list, row, next);
        answer_end(state);
    }
    free(list.row);
    free(list.cell);
    free(list.entity);
    return !found || fits;
}

static void answer_all_contacts(query_state *state) {
    const query_batch *batch = &state->batch;
    if (answer_contacts(state, 0, batch->count, MAX_LIST_LENGTH / 16)) {
        return;
    }
    /* Huge boxes go one by one, so that memory follows the longest answer and not their sum. */
    for (size_t i = 0; i < batch->count && !ferror(state->out); i++) {
        if (!answer_contacts(state, i, 1, MAX_LIST_LENGTH)) {
            answer_error(state, batch->rows[i].line,
                         "the box has more contacts than the 16777216 that an answer holds");
        }
    }
}

void query_answer_batch(query_state *state) {
    query_batch *batch = &state->batch;
    if (batch->count == 0) {
        return;
    }
    bool moves = batch->key.kind == BATCH_MOVES || batch->key.kind == BATCH_UNSTICKS;
    bool committed = query_commit(state) == TUFF_OK;
    if (committed && batch->key.kind == BATCH_CONTACTS) {
        answer_all_contacts(state);
    } else if (committed && batch->key.kind == BATCH_DISTANCES) {
        query_answer_distances(state);
    } else if (committed && batch->key.kind == BATCH_PIERCES) {
        query_answer_pierces(state);
    } else if (committed && (moves ? move_boxes : find_hits)(state) == TUFF_OK) {
        for (size_t i = 0; i < batch->count; i++) {
            (moves ? answer_move : answer_hit)(state, i);
        }
    } else {
        answer_failure(state, 0, batch->count);
    }
    batch->count = 0;
}
