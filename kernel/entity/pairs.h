/* What the pair queries share with their vector kernel. */
#ifndef TUFF_ENTITY_PAIRS_H
#define TUFF_ENTITY_PAIRS_H

#include "batch/arrays.h"
#include "entity/store.h"
#include "tuff/pairs.h"

enum { PAIR_FIRST_ROW, PAIR_SECOND_ROW, PAIR_FIRST, PAIR_SECOND };
enum { VISIBLE_ROW, VISIBLE_ENTITY };

typedef struct cull_job {
    const tuff_entities *entities;
    tuff_camera camera;
    place origin;
} cull_job;

static inline void append_pair(list_sink *sink, const tuff_entities *entities, uint32_t first,
                               uint32_t second) {
    size_t at = sink->count++;
    if (at < sink->capacity) {
        WRITE_ROW(sink->columns[PAIR_FIRST_ROW], at, first);
        WRITE_ROW(sink->columns[PAIR_SECOND_ROW], at, second);
        WRITE_ROW(sink->columns[PAIR_FIRST], at, entities->rows.id[first]);
        WRITE_ROW(sink->columns[PAIR_SECOND], at, entities->rows.id[second]);
    }
}

/** Appends the lower row first. */
static inline void append_ordered_pair(list_sink *sink, const tuff_entities *entities, uint32_t one,
                                       uint32_t other) {
    append_pair(sink, entities, one < other ? one : other, one < other ? other : one);
}

/** The exact test of their boxes. */
bool tuff_rows_overlap(const tuff_entities *entities, uint32_t one, uint32_t other);

#endif
