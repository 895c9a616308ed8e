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

typedef struct cull_job {
    const tuff_entities *entities;
    tuff_camera camera;
    place origin;
} cull_job;

#endif
