/* A whole tick of an entity store, in which solids carry and push. */
#ifndef TUFF_TICK_H
#define TUFF_TICK_H

#include "tuff/characters.h"

typedef struct tuff_tick_def {
    size_t size;              /**< Set by tuff_default_tick_def(). */
    float seconds;            /**< Default: 1/20. */
    tuff_vec3 gravity;        /**< In blocks a second squared. Default: 32 downwards. */
    tuff_mover mover;         /**< Layers and masks come from each entity instead. */
    const tuff_mover *movers; /**< If set, one for each row, in place of `mover`. */
    /** Sensors and areas on these layers are fluids. Default: none. */
    tuff_layers fluid_layers;
    /** The lift on a box that is wholly under, as a multiple of its gravity. Default: 1.5, so that
     *  it floats two thirds under. */
    float buoyancy;
    float fluid_drag; /**< Added to the drag trait of a box that is wholly under. Default: 4. */
    /** Movers at rest are passed over until something near them changes. That never changes a
     *  result. Default: true. */
    bool sleeps;
} tuff_tick_def;

TUFF_API tuff_tick_def tuff_default_tick_def(void);

/** One element for each row of the store; leave NULL what you do not need. */
typedef struct tuff_tick_results {
    size_t size; /**< Set by tuff_default_tick_results(). */
    /** Its `center`, `velocity` and `flags` are not used, since the store has them. */
    tuff_move_results moved;
    tuff_vectors_out wall_normal, support_velocity; /**< As in tuff_character_results. */
    tuff_entity *crushed_by;
    float *fluid_depth; /**< As from tuff_measure_fluids(), when the tick began. */
    /** One number, not an array: set to how many movers slept through the tick. */
    size_t *sleeping_rows;
} tuff_tick_results;

TUFF_API tuff_tick_results tuff_default_tick_results(void);

/** Advances a store by one tick, and commits. An open edit is committed first.
 *
 *  Solids and areas move by their velocity; solids that collide with the world fall and are stopped
 *  as movers are. Then the solids carry the movers that stood on them and push those in their way,
 *  and last each mover gains gravity, loses drag and makes its own move. Positions, velocities and
 *  `move_flags` are written back, and the flags are read again as `previous_flags` in the next
 *  tick. A row whose motion makes no sense is flagged invalid, and stays as it is.
 *
 *  It needs the store to itself, and allocates only when the store or the results have grown. While
 *  movers sleep, the store keeps the world's memory alive, until it ticks in another or is
 *  destroyed. `def` and `out` may be NULL. */
TUFF_API tuff_status tuff_tick_entities(tuff_context *context, const tuff_world *world,
                                        tuff_entities *entities, const tuff_tick_def *def,
                                        const tuff_tick_results *out);

#endif
