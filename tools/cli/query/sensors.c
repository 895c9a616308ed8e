/* Answers the waiting `distance` and `pierce` questions. */
#include <stdlib.h>

#include "cli/json.h"
#include "cli/query/state.h"

#define SCENE(state) (state)->context, (state)->world.world, (state)->world.entities

/** Rays that list more than this among them go in smaller batches. */
enum { MOST_PIERCED_AT_ONCE = 1 << 20 };

static void answer_with_context_error(query_state *state, size_t index) {
    answer_error(state, state->batch.rows[index].line, tuff_context_error(state->context));
}

static void answer_distance(query_state *state, size_t index) {
    const query_batch *batch = &state->batch;
    const batch_row *row = &batch->rows[index];
    const uint8_t flags = batch->flags[index];
    tuff_hit hit;
    if (flags & TUFF_HIT_INVALID &&
        tuff_find_distance(SCENE(state), &(tuff_point){row->at, row->ignore}, row->length, NULL,
                           &hit) != TUFF_OK) {
        answer_with_context_error(state, index);
        return;
    }
    answer_begin(state, row->line);
    answer_boolean(state, "hit", flags & TUFF_HIT);
    json_put_number(answer_field(state, "distance"), batch->distances[index]);
    if (flags & TUFF_HIT) {
        const tuff_dvec3 point = batch->centers[index];
        json_put_triple(answer_field(state, "point"), point.x, point.y, point.z);
    }
    if (batch->blocks[index] != TUFF_AIR) {
        json_put_cell(answer_field(state, "cell"), batch->cells[index]);
        json_put_number(answer_field(state, "id"), batch->blocks[index]);
    }
    if (batch->entities[index] != TUFF_NO_ENTITY) {
        answer_field(state, "body");
        answer_body_name(state, batch->entities[index]);
    }
    answer_flag(state, "inside", flags & TUFF_HIT_INSIDE);
    answer_end(state);
}

void query_answer_distances(query_state *state) {
    query_batch *batch = &state->batch;
    const tuff_filter filter = query_filter_from(batch, 0);
    tuff_distances points = tuff_default_distances();
    points.count = batch->count;
    points.position = tuff_positions_interleaved(&batch->rows->at, sizeof(batch_row));
    points.limits = batch->lengths;
    points.ignore = batch->ignore;
    const tuff_hits hits = {.flags = batch->flags,
                            .distance = batch->distances,
                            .point = tuff_positions_out_interleaved(batch->centers, 0),
                            .cell = batch->cells,
                            .block = batch->blocks,
                            .entity = batch->entities};
    const bool found = tuff_find_distances(SCENE(state), &points, &filter, &hits) == TUFF_OK;
    for (size_t i = 0; i < batch->count; i++) {
        (found ? answer_distance : answer_with_context_error)(state, i);
    }
}

static tuff_piercing piercing_from(const query_batch *batch, size_t first) {
    tuff_piercing piercing = tuff_default_piercing();
    piercing.max_hits = (uint32_t)batch->key.max_hits;
    piercing.margins = batch->radii + first;
    return piercing;
}

static tuff_status pierce(query_state *state, size_t first, size_t count, tuff_pierced *list) {
    const query_batch *batch = &state->batch;
    const tuff_filter filter = query_filter_from(batch, first);
    const tuff_piercing piercing = piercing_from(batch, first);
    const tuff_rays rays = {
        .count = count,
        .origin = tuff_positions_interleaved(&batch->rows[first].at, sizeof(batch_row)),
        .direction = tuff_vectors_interleaved(&batch->rows[first].vector, sizeof(batch_row)),
        .lengths = batch->lengths + first,
        .ignore = batch->ignore + first};
    return tuff_pierce_rays(SCENE(state), &rays, &piercing, &filter, list);
}

static tuff_status make_room(query_state *state, tuff_pierced *list) {
    list->capacity = list->count;
    list->row = calloc(list->capacity, sizeof *list->row);
    list->entry = calloc(list->capacity, sizeof *list->entry);
    list->exit = calloc(list->capacity, sizeof *list->exit);
    list->cell = calloc(list->capacity, sizeof *list->cell);
    list->block = calloc(list->capacity, sizeof *list->block);
    list->entity = calloc(list->capacity, sizeof *list->entity);
    return list->row && list->entry && list->exit && list->cell && list->block && list->entity
               ? TUFF_OK
               : cli_out_of_memory(state->context);
}

static void put_numbers(FILE *out, const float *numbers, size_t begin, size_t end) {
    fputc('[', out);
    for (size_t i = begin; i < end; i++) {
        fputs(i > begin ? "," : "", out);
        json_put_number(out, numbers[i]);
    }
    fputc(']', out);
}

static void put_owners(query_state *state, const tuff_pierced *list, size_t begin, size_t end) {
    const char *comma = "";
    fputc('[', answer_field(state, "cells"));
    for (size_t i = begin; i < end; i++) {
        if (list->block[i] != TUFF_AIR) {
            fputs(comma, state->out);
            json_put_cell(state->out, list->cell[i]);
            comma = ",";
        }
    }
    fputc(']', state->out);
    comma = "";
    fputc('[', answer_field(state, "bodies"));
    for (size_t i = begin; i < end; i++) {
        if (list->entity[i] != TUFF_NO_ENTITY) {
            fputs(comma, state->out);
            answer_body_name(state, list->entity[i]);
            comma = ",";
        }
    }
    fputc(']', state->out);
}

static void answer_pierce(query_state *state, size_t index, const tuff_pierced *list, size_t begin,
                          size_t end) {
    const batch_row *row = &state->batch.rows[index];
    const uint8_t flags = state->batch.flags[index];
    const tuff_piercing piercing = piercing_from(&state->batch, index);
    tuff_pierced nothing = tuff_default_pierced();
    if (flags & TUFF_HIT_INVALID &&
        tuff_pierce_ray(SCENE(state), &(tuff_ray){row->at, row->vector, row->length, row->ignore},
                        &piercing, NULL, &nothing) != TUFF_OK) {
        answer_with_context_error(state, index);
        return;
    }
    answer_begin(state, row->line);
    answer_boolean(state, "hit", flags & TUFF_HIT);
    put_numbers(answer_field(state, "distances"), list->entry, begin, end);
    put_numbers(answer_field(state, "exits"), list->exit, begin, end);
    put_owners(state, list, begin, end);
    answer_flag(state, "unloaded", flags & TUFF_HIT_UNLOADED);
    answer_end(state);
}

/** Returns false, with nothing written, if there are several rows and they list too much. */
static bool answer_some_pierces(query_state *state, size_t first, size_t count) {
    tuff_pierced list = tuff_default_pierced();
    list.flags = state->batch.flags + first;
    bool found = pierce(state, first, count, &list) == TUFF_OK;
    if (found && count > 1 && list.count > MOST_PIERCED_AT_ONCE) {
        return false;
    }
    if (found && list.count > 0) {
        found = make_room(state, &list) == TUFF_OK && pierce(state, first, count, &list) == TUFF_OK;
    }
    for (size_t row = 0, end = 0; row < count; row++) {
        const size_t begin = end;
        while (found && end < list.capacity && list.row[end] == row) {
            end++;
        }
        if (found) {
            answer_pierce(state, first + row, &list, begin, end);
        } else {
            answer_with_context_error(state, first + row);
        }
    }
    free(list.row);
    free(list.entry);
    free(list.exit);
    free(list.cell);
    free(list.block);
    free(list.entity);
    return true;
}

void query_answer_pierces(query_state *state) {
    if (!answer_some_pierces(state, 0, state->batch.count)) {
        for (size_t i = 0; i < state->batch.count && !ferror(state->out); i++) {
            answer_some_pierces(state, i, 1);
        }
    }
}
