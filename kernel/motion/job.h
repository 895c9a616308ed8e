/* A batch of moves. */
#ifndef TUFF_MOTION_JOB_H
#define TUFF_MOTION_JOB_H

#include <stdatomic.h>

#include "motion/body.h"
#include "motion/legacy/query.h"

#define MOVE_GRAIN 2

typedef struct move_job {
    query query; /**< The boxes, their layers, and the solids that they see. */
    const tuff_entities *entities;
    tuff_vectors motion, velocity;
    float limit; /**< For unsticking. */
    const float *limits;
    tuff_mover mover;
    const tuff_mover *movers;
    const uint8_t *kinds; /**< If set, only the rows that are movers are moved. */
    tuff_move_results out;
    bool senses;
    atomic_size_t *deferred_rows;
} move_job;

/** What is wrong with a mover, or NULL. */
const char *tuff_mover_fault(const tuff_mover *mover);
/** Fills in all but the motions. `mover` may be NULL. */
tuff_status tuff_move_job_begin(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_moves *moves,
                                const tuff_mover *mover, const tuff_move_results *out,
                                move_job *job);
/** Points the results at one struct. */
tuff_move_results tuff_move_result_as_arrays(tuff_move_result *result);

/** Reads a row's box and its start. Returns what is wrong with it, or NULL. */
const char *tuff_read_body(const move_job *job, size_t row, body *box, progress *state);
void tuff_write_progress(const move_job *job, size_t row, const body *box, const progress *state);
/** Flags a row, and writes its centre back if that makes sense. */
void tuff_write_invalid_move(const move_job *job, size_t row);

/** Moves one row on the general path. Returns what is wrong with it, or NULL. */
const char *tuff_move_row(const move_job *job, size_t row);
/** Moves a tile: the vector kernel first, then what it left. */
void tuff_move_tile(const void *data, size_t first, int count);
/** Runs `work` over the job's rows, and counts those that stayed on vector code. */
void tuff_run_moves(const tuff_context *context, move_job *job, tile_work work, const void *data);

#endif
