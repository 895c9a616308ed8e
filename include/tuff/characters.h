/* The mover for a game's characters: all of move.h, with solids that carry and push, Minecraft's
 * memory of the ground, positions at the feet, and more results. These calls follow the call form,
 * thread rules and handling of bad rows in query.h. */
#ifndef TUFF_CHARACTERS_H
#define TUFF_CHARACTERS_H

#include "tuff/move.h"

enum {
    /** It could not get out of a solid's way, and made no move of its own. It is in no block. */
    TUFF_MOVE_CRUSHED = 1 << 10
};

typedef struct tuff_characters {
    size_t size; /**< Set by tuff_default_characters(). */
    tuff_moves moves;
    /** Positions are given and returned at the middle of the box's bottom, not at its centre. */
    bool at_feet;
    /** Optional: each row's flags from its last move, which may be the very array that the results'
     *  flags go to. In axes mode TUFF_MOVE_GROUNDED then replaces looking under the box, for steps
     *  and the edge guard, as in Minecraft. TUFF_MOVE_CRUSHED lasts while it is in the solid. */
    const uint16_t *previous_flags;
    /** If above zero, the solids have just moved by their velocity for this long, or as the last
     *  tick moved them if they collide with the world. They carry and push the boxes before those
     *  move. The context's scratch space then grows with the store. */
    float carry_seconds;
    /** If set, row i moves in `worlds[i / rows_per_world]` in place of the call's own world. They
     *  must share one block table, and every row sees the same entities. */
    const tuff_world *const *worlds;
    size_t rows_per_world; /**< Default: 1. */
} tuff_characters;

TUFF_API tuff_characters tuff_default_characters(void);

/** One element for each row; leave NULL what you do not need. */
typedef struct tuff_character_results {
    size_t size; /**< Set by tuff_default_character_results(). */
    tuff_move_results moved;
    /** The unit normal of the first wall or ceiling that it hit, or zero. */
    tuff_vectors_out wall_normal;
    /** The velocity of the solid that it stands on, in blocks a second, or zero. */
    tuff_vectors_out support_velocity;
    tuff_entity *crushed_by; /**< With TUFF_MOVE_CRUSHED, and otherwise TUFF_NO_ENTITY. */
} tuff_character_results;

TUFF_API tuff_character_results tuff_default_character_results(void);

/** As tuff_move_boxes(). With `carry_seconds`, a solid whose motion is NaN, infinite or longer than
 *  TUFF_MAX_LENGTH fails the call. */
TUFF_API tuff_status tuff_move_characters(tuff_context *context, const tuff_world *world,
                                          const tuff_entities *entities,
                                          const tuff_characters *characters,
                                          const tuff_mover *mover,
                                          const tuff_character_results *out);

/** One row of tuff_characters, with its results. A move replaces `move.center`, `move.velocity` and
 *  everything from `flags` on, so the struct is ready for the next. */
typedef struct tuff_character {
    size_t size;    /**< Set by tuff_default_character(). */
    tuff_move move; /**< Default: a player's size. */
    bool at_feet;
    float carry_seconds;

    uint16_t flags; /**< Also read, as `previous_flags`. */
    tuff_vec3 ground_normal, wall_normal, support_velocity;
    tuff_cell support_cell;
    tuff_block support_block;
    tuff_entity support_entity, crushed_by;
    float stepped;
    tuff_layers sensed;
} tuff_character;

TUFF_API tuff_character tuff_default_character(void);

/** If it fails, `character` is left as it was. */
TUFF_API tuff_status tuff_move_character(tuff_context *context, const tuff_world *world,
                                         const tuff_entities *entities, tuff_character *character,
                                         const tuff_mover *mover);

/** As tuff_unstick_boxes(), but the push may combine axes, so that a box in a corner comes out on
 *  the open side. The search for it is bounded: past some hundreds of places, or fewer for a large
 *  box, it takes the shortest push along one axis. */
TUFF_API tuff_status tuff_unstick_boxes_any_direction(
    tuff_context *context, const tuff_world *world, const tuff_entities *entities,
    const tuff_unsticks *boxes, const tuff_mover *mover, const tuff_move_results *out);
TUFF_API tuff_status tuff_unstick_box_any_direction(tuff_context *context, const tuff_world *world,
                                                    const tuff_entities *entities,
                                                    const tuff_unstick *box,
                                                    const tuff_mover *mover, tuff_move_result *out);

/** Writes how deep each box stands in the sensors and areas that the filter accepts: from its
 *  bottom to the highest top among those that it overlaps, in blocks, and at most its own height.
 *  `flags` is optional, and gets TUFF_HIT where the depth is above zero, or TUFF_HIT_INVALID. */
TUFF_API tuff_status tuff_measure_fluids(tuff_context *context, const tuff_world *world,
                                         const tuff_entities *entities, const tuff_boxes *boxes,
                                         const tuff_filter *filter, float *depths, uint8_t *flags);
TUFF_API tuff_status tuff_measure_fluid(tuff_context *context, const tuff_world *world,
                                        const tuff_entities *entities, const tuff_box *box,
                                        const tuff_filter *filter, float *depth);

#endif
