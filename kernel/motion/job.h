/* A batch of moves. */
#ifndef TUFF_MOTION_JOB_H
#define TUFF_MOTION_JOB_H

#include <stdatomic.h>

#include "broad/scene.h"
#include "tuff/characters.h"

/** For a mover, a starting overlap up to this deep is contact. */
#define CONTACT_DEPTH 0x1p-8
#define GRID_CONTACT (GRID_ONE >> 8)
/** In grid steps: a box that has met a slope is rounded from this much further out. */
#define ROUNDING_BIAS 0.49

/** How far the solids and areas go in this tick, on the grid. */
typedef struct entity_motion {
    const float *along[3]; /**< By their rows, or NULL when none moves. */
    float most[3];         /**< No less than any of them goes. */
    bool done; /**< Whether the store has them where they end, or still where they begin. */
               /** When the boxes are themselves solids, their rows in the store. */
    const uint32_t *own_rows;
    /** If set, each ship of the fleet as it ends the tick, and how it gets there. */
    const ship *ends;
    const struct voyage *voyages;
} entity_motion;

typedef struct move_job {
    const struct tuff_kernels *kernels;
    scene scene; /**< The solids, and the sensors if they are sensed. */
    tuff_moves in;

    tuff_mover mover;
    const uint8_t *kinds; /**< If set, only the rows that are movers are moved. */
    const uint16_t *previous_flags;
    bool at_feet, senses;
    bool carries;
    entity_motion others;

    /** For unsticking, which takes the place of the move. */
    bool unsticks, any_direction;
    float limit;
    const float *limits;

    tuff_move_results out;
    tuff_vectors_out wall_normal, support_velocity;
    tuff_entity *crushed_by;
    atomic_size_t *vector_rows;
} move_job;

/** The full pass takes what is left of this many rows together, which fills its vectors. */
#define MOVE_SPAN (16 * TILE_ROWS)

/* A vector costs what its dearest lane does, and what any lane does, so these are kept apart.
 * The lowest bit of a kind goes by the axis that the row takes first. */
enum {
    LEFT_BLOCKED = 0,
    LEFT_STEPPING = 2,
    LEFT_CLIMBING = 4,
    LEFT_DESCENDING = 6,
    LEFT_KINDS = 8
};

/** The rows that the quick pass has left: each one's place in the span times LEFT_KINDS, plus its
 *  kind. */
typedef struct left_moves {
    int32_t rows[MOVE_SPAN + MAX_LANES];
    int count;
} left_moves;

/** A row's settings, as lanes keep them. */
enum {
    OPTION_AXES = 1,
    OPTION_SNAPS = 2,
    OPTION_GUARDS = 4,
    OPTION_WAS_GROUNDED = 8,
    OPTION_WAS_CRUSHED = 16,
    OPTION_STOPS = 32, /**< At missing chunks. */
    OPTION_VALID = 64
};

/** One row, checked. */
typedef struct move_row {
    place center;
    float half[3], motion[3], velocity[3];
    float limit;
    tuff_mover mover;
} move_row;

static inline bool names_support(const move_job *job) {
    return job->out.support_cell || job->out.support_block || job->out.support_entity ||
           job->support_velocity.x;
}

static inline bool asks_about_ground(const move_job *job) {
    return names_support(job) || job->out.ground_normal.x;
}

/** What is wrong with a mover, or NULL. */
static inline const char *mover_fault(const tuff_mover *mover) {
    if (mover->mode != TUFF_MODE_SLIDE && mover->mode != TUFF_MODE_AXES) {
        return "the mover's mode is not slide or axes";
    }
    if (mover->unloaded != TUFF_UNLOADED_EMPTY && mover->unloaded != TUFF_UNLOADED_STOP) {
        return "the mover's `unloaded` is not empty or stop";
    }
    if (!size_is_valid(mover->step) || !size_is_valid(mover->snap)) {
        return "the mover's step or snap is not a number from 0 to 4096";
    }
    return mover->max_slope >= 0.0f && mover->max_slope <= 90.0f
               ? NULL
               : "the mover's max_slope is not a number from 0 to 90";
}

/** On the grid, in blocks. */
static inline double motion_of_entity(const entity_motion *others, int axis, size_t row) {
    return others->along[0] ? others->along[axis][row] : 0.0;
}

/** Grows a search's extent, since the index has the entities at only one end of their motion. */
static inline void reach_moving_entities(const entity_motion *others, float extent[3]) {
    for (int a = 0; a < 3; a++) {
        extent[a] = (float)grid_nearest((extent[a] + others->most[a]) * (1.0 + 0x1p-21));
    }
}

static inline void write_support_cell(const move_job *job, size_t row, const int64_t at[3]) {
    const tuff_cell cell = {at[0], at[1], at[2]};
    WRITE_ROW(job->out.support_cell, row, cell);
    if (job->out.support_block) {
        const tuff_block block = world_block_at(world_of_batch_row(&job->scene, row), at);
        WRITE_ROW(job->out.support_block, row, block);
    }
}

/** Checks all but the motions and the store, and fills in the job. `mover` may be NULL. */
tuff_status tuff_move_job_begin(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_moves *moves,
                                const tuff_mover *mover, const tuff_move_results *out,
                                move_job *job);
/** Gives a job that has begun a world for each run of rows. `worlds` may be NULL. */
tuff_status tuff_move_job_use_worlds(tuff_context *context, const tuff_world *const *worlds,
                                     size_t rows_per_world, move_job *job);
/** Returns what is wrong with the row, or NULL. */
const char *tuff_read_move(const move_job *job, size_t row, move_row *out);
/** Flags a row, and writes its centre back if that makes sense. */
void tuff_write_invalid_move(const move_job *job, size_t row);

/** Moves up to MOVE_SPAN rows: the quick pass first, and then the full pass for what that left. */
void tuff_move_span(const void *data, size_t first, int count);
/** Runs `work` on each span of the job's rows, and counts those that vector code finished. */
void tuff_run_moves(const tuff_context *context, move_job *job, tile_work work, const void *data);

#endif
