/* One round of separating a crowd. */
#ifndef TUFF_MOTION_SEPARATE_H
#define TUFF_MOTION_SEPARATE_H

#include <stdatomic.h>

#include "entity/store.h"

typedef struct push_job {
    const tuff_entities *entities;
    float scatter_limit; /**< The furthest that a mover leaves a heap by in this round. */
    /* By row. */
    const float *budgets; /**< How much further each may go. */
    /** Whether to look at each in this round, and in the next. */
    atomic_uchar *active, *touched;
    /** By place among the sorted movers, along X and Z. */
    float (*pushes)[2];
    uint32_t first_mover; /**< Their first place. */
} push_job;

#endif
