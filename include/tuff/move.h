/* The mover: slides boxes through blocks and solid entities. It is a pure function of its inputs,
 * and follows the call form, thread rules and handling of bad rows in query.h. */
#ifndef TUFF_MOVE_H
#define TUFF_MOVE_H

#include "tuff/query.h"

typedef enum tuff_move_mode {
    TUFF_MODE_SLIDE = 0, /**< Along the true path, sliding on what it hits. */
    TUFF_MODE_AXES = 1   /**< As Minecraft: Y, then the longer of X and Z, then the other. */
} tuff_move_mode;

/** How a box moves. It takes the place of a query's filter. */
typedef struct tuff_mover {
    tuff_move_mode mode;
    float step; /**< The highest ledge that it walks up, in blocks. Default: 0. */
    float snap; /**< The deepest drop that it follows without leaving the ground. Default: 0. */
    float max_slope; /**< The steepest ground, in degrees from 0 to 90. Default: 46. */
    bool edge_guard; /**< Stop short of any drop deeper than `step`, as when sneaking. */
    tuff_unloaded unloaded;
    tuff_layers layers; /**< Its own layers, for the two-sided rule. Default: all. */
    tuff_layers mask;   /**< It passes through what is on these. Default: none. */
} tuff_mover;

TUFF_API tuff_mover tuff_default_mover(void);

typedef struct tuff_moves {
    size_t count;
    tuff_positions center;
    tuff_vec3 half; /**< Zero works, for particles. */
    tuff_vectors halves;
    tuff_vectors motion;           /**< How far each box wants to go in this call. */
    tuff_vectors velocity;         /**< Optional. It is only clipped; without it, `motion` is. */
    const tuff_entity *ignore;     /**< Optional. */
    const tuff_mover *movers;      /**< If set, one for each row, in place of the call's mover. */
    const tuff_layers *row_layers; /**< If set, one for each row, in place of the mover's. */
    const tuff_layers *row_masks;
} tuff_moves;

/** The input of the one-item twin. */
typedef struct tuff_move {
    tuff_dvec3 center;
    tuff_vec3 half;
    tuff_vec3 motion;
    tuff_vec3 velocity; /**< It is only clipped. */
    tuff_entity ignore;
} tuff_move;

enum {
    TUFF_BLOCKED_NEG_X = 1 << 0, /**< Motion towards -X was cut short; and so on. */
    TUFF_BLOCKED_POS_X = 1 << 1,
    TUFF_BLOCKED_NEG_Y = 1 << 2,
    TUFF_BLOCKED_POS_Y = 1 << 3,
    TUFF_BLOCKED_NEG_Z = 1 << 4,
    TUFF_BLOCKED_POS_Z = 1 << 5,
    TUFF_BLOCKED_SIDEWAYS =
        TUFF_BLOCKED_NEG_X | TUFF_BLOCKED_POS_X | TUFF_BLOCKED_NEG_Z | TUFF_BLOCKED_POS_Z,
    /** It ends on walkable ground; in axes mode, its downward motion was cut short. */
    TUFF_MOVE_GROUNDED = 1 << 6,
    TUFF_MOVE_STUCK = 1 << 7, /**< It began more than 2^-8 inside a solid, which did not block. */
    TUFF_MOVE_UNLOADED = 1 << 8, /**< It ended at a missing chunk, and so is not grounded. */
    /** The row made no sense. Its centre is the one given, or is left alone if that was the fault;
     *  the rest is zero. */
    TUFF_MOVE_INVALID = 1 << 9
};

/** One element for each row; leave NULL what you do not need. `center` and `velocity` may be the
 *  very arrays that were passed in. The ground and support are zero unless the row is grounded. */
typedef struct tuff_move_results {
    tuff_positions_out center;
    uint16_t *flags;
    tuff_vectors_out velocity; /**< Less what went into the surfaces that it hit. */
    tuff_vectors_out ground_normal;
    tuff_cell *support_cell;
    tuff_block *support_block;
    tuff_entity *support_entity;
    float *stepped;      /**< The height that a step gained. */
    tuff_layers *sensed; /**< The layers of the sensors that it overlapped anywhere on its way. */
    /** One number, not an array: set to how many rows were finished by vector code. */
    size_t *vector_rows;
} tuff_move_results;

/** One row of tuff_move_results. */
typedef struct tuff_move_result {
    tuff_dvec3 center;
    uint16_t flags;
    tuff_vec3 velocity;
    tuff_vec3 ground_normal;
    tuff_cell support_cell;
    tuff_block support_block;
    tuff_entity support_entity;
    float stepped;
    tuff_layers sensed;
} tuff_move_result;

/** Moves each box as far as it can go. `mover` may be NULL for the default. The boxes do not block
 *  each other, and of the entities only solids do. */
TUFF_API tuff_status tuff_move_boxes(tuff_context *context, const tuff_world *world,
                                     const tuff_entities *entities, const tuff_moves *moves,
                                     const tuff_mover *mover, const tuff_move_results *out);
TUFF_API tuff_status tuff_move_box(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_move *move,
                                   const tuff_mover *mover, tuff_move_result *out);

typedef struct tuff_unsticks {
    size_t count;
    tuff_positions center;
    tuff_vec3 half;
    tuff_vectors halves;
    float limit; /**< The longest push, in blocks. */
    const float *limits;
    const tuff_entity *ignore;
    const tuff_layers *row_layers; /**< If set, one for each row, in place of the mover's. */
    const tuff_layers *row_masks;
} tuff_unsticks;

/** The input of the one-item twin. */
typedef struct tuff_unstick {
    tuff_dvec3 center;
    tuff_vec3 half;
    float limit;
    tuff_entity ignore;
} tuff_unstick;

/** Gives each box the shortest push along one axis that clears every solid; upwards on a tie. With
 *  none within the limit it stays, flagged stuck. Of the mover it reads `layers`, `mask` and
 *  `unloaded`. It writes `center` and `flags`, and zero to the other results. */
TUFF_API tuff_status tuff_unstick_boxes(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_unsticks *boxes,
                                        const tuff_mover *mover, const tuff_move_results *out);
TUFF_API tuff_status tuff_unstick_box(tuff_context *context, const tuff_world *world,
                                      const tuff_entities *entities, const tuff_unstick *box,
                                      const tuff_mover *mover, tuff_move_result *out);

typedef struct tuff_step_def {
    float seconds;            /**< Default: 1/20. */
    tuff_vec3 gravity;        /**< In blocks a second squared. Default: 32 downwards. */
    tuff_mover mover;         /**< Layers and masks come from each entity instead. */
    const tuff_mover *movers; /**< If set, one for each row, in place of `mover`. */
} tuff_step_def;

TUFF_API tuff_step_def tuff_default_step_def(void);

/** Advances a store by one tick, and commits. Movers gain gravity and move by their velocity
 *  against the world and the solids as they stood; their position, velocity and `move_flags` are
 *  written back. Then solids and areas move by their velocity, with no gravity and no collision. An
 *  open edit is committed first. `def` and `out` may be NULL; `out` has an element for each row,
 *  and its `center`, `velocity` and `flags` are not used, since the store has them. */
TUFF_API tuff_status tuff_step_entities(tuff_context *context, const tuff_world *world,
                                        tuff_entities *entities, const tuff_step_def *def,
                                        const tuff_move_results *out);

#endif
