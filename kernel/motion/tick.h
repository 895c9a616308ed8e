/* One tick of an entity store. The rows that move are packed side by side, moved as a batch, and
 * written back. */
#ifndef TUFF_MOTION_TICK_H
#define TUFF_MOTION_TICK_H

#include "entity/columns.h"
#include "motion/drift.h"
#include "motion/voyage.h"
#include "query/query.h"
#include "tuff/tick.h"

/** The results that do not go into the store. A vector is three of them. */
typedef enum result_kind {
    RESULT_GROUND_NORMAL = 0,
    RESULT_WALL_NORMAL = 3,
    RESULT_SUPPORT_VELOCITY = 6,
    RESULT_SUPPORT_CELL = 9,
    RESULT_SUPPORT_BLOCK,
    RESULT_SUPPORT_ENTITY,
    RESULT_STEPPED,
    RESULT_SENSED,
    RESULT_CRUSHED_BY,
    RESULT_FLUID_DEPTH,
    RESULT_KINDS
} result_kind;

/** One of the caller's arrays, or NULL. */
typedef struct result_array {
    void *data;
    size_t size, stride;
} result_array;

/** Rows of the store side by side, with the jobs that work on them in place. */
typedef struct packed_rows {
    uint32_t *row;
    double *at[3];
    float *half[3], *velocity[3], *motion[3];
    tuff_layers *layers, *mask;
    uint16_t *flags;
    tuff_mover *movers;
    tuff_entity *id;
    void *results[RESULT_KINDS];
    move_job moves;
    query fluids;
} packed_rows;

/** A bit for each square of the ground, by its hash, near which a solid or area has changed. */
#define DISTURBED_BITS 15

typedef struct tick_job {
    const tuff_world *world;
    tuff_entities *entities;
    tuff_tick_def def;
    result_array out[RESULT_KINDS];
    /** The rows that are no movers. Those that collide with the world are packed in `crates`. */
    uint32_t *others;
    size_t other_count, crate_count;
    packed_rows movers, crates;
    struct rest_cache *rest;
    bool is_disturbed;
    uint64_t disturbed[(1 << DISTURBED_BITS) / 64];
    atomic_size_t *sleeping_rows;
    ship *ship_ends;
    voyage *voyages;
} tick_job;

/* tick.c */

/** `def` and `out` have been checked. */
tuff_status tuff_run_tick(tuff_context *context, const tuff_world *world, tuff_entities *entities,
                          const tuff_tick_def *def, const tuff_tick_results *out);

/* packed_rows.c */

void tuff_carve_packed_rows(carver *from, const tick_job *job, size_t count, packed_rows *rows);
/** Describes the jobs, which check the mover. */
tuff_status tuff_begin_packed_rows(tuff_context *context, const tick_job *job, size_t count,
                                   packed_rows *rows);
/** Reads the rows that are named from `first` on out of the store, gives them gravity and drag, and
 *  moves them. */
void tuff_move_packed_rows(const tick_job *job, const packed_rows *rows, size_t first, int count);
/** Writes back all but the positions. */
void tuff_unpack_rows(const tick_job *job, const packed_rows *rows, size_t first, int count);

/* rest.c */

/** Makes room in the store for what it remembers of its rows. False when memory runs out. */
bool tuff_reserve_rest(tick_job *job);
/** Once the solids' motions are known: finds where they have changed since the last tick. */
void tuff_find_disturbances(tick_job *job);
/** Lists the movers of a span that do not sleep through this tick, and returns how many. */
int tuff_list_awake(const tick_job *job, size_t first, int count, uint32_t *rows);
/** Before they are written back: lets those sleep that the tick has left just as they were. */
void tuff_fall_asleep(const tick_job *job, const packed_rows *rows, size_t first, int count);
/** Each row's results from the last tick in which it was awake, or NULL if they are not wanted. */
void *tuff_kept_results(const tick_job *job, int kind);
void tuff_end_rest(const tick_job *job);

#endif
