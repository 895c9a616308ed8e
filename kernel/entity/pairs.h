/* What the pair queries share with their vector kernels. */
#ifndef TUFF_ENTITY_PAIRS_H
#define TUFF_ENTITY_PAIRS_H

#include "batch/arrays.h"
#include "entity/store.h"
#include "tuff/pairs.h"

/** The columns of a list of pairs. The last is their slots, as one key to sort by. */
enum { PAIR_FIRST_ROW, PAIR_SECOND_ROW, PAIR_FIRST, PAIR_SECOND, PAIR_SLOTS };
enum { VISIBLE_ROW, VISIBLE_ENTITY };

typedef struct pair_job {
    const tuff_entities *entities;
    /** For each group, the groups that its members search. */
    uint32_t searched[MAX_GROUPS];
} pair_job;

typedef struct neighbor_job {
    const tuff_entities *entities;
    tuff_neighbor_def def;
    uint32_t *counts;
} neighbor_job;

typedef struct depth_job {
    const tuff_entities *entities;
    const uint32_t *rows[2]; /**< Of each side. Where they are NULL there are ids. */
    const tuff_entity *ids[2];
    float *depth;
    tuff_vectors_out normal;
} depth_job;

/** SIZE_MAX for a stale id. */
static inline size_t row_in_pair(const depth_job *job, int side, size_t pair) {
    if (job->rows[side]) {
        return word_for_row(job->rows[side], pair, 0);
    }
    tuff_entity id;
    READ_ROW(id, job->ids[side], pair);
    size_t row = SIZE_MAX;
    tuff_entities_find(job->entities, id, &row);
    return row;
}

typedef struct cull_job {
    const tuff_entities *entities;
    tuff_camera camera;
    place origin;
} cull_job;

#endif
