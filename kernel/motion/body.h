/* One box on the mover's general path, and the questions that it asks of its surroundings. */
#ifndef TUFF_MOTION_BODY_H
#define TUFF_MOTION_BODY_H

#include "motion/legacy/sweep.h"
#include "tuff/move.h"

#define MAX_NEARBY 96
/** Motion slower than this across a plane is along it. */
#define ALONG_PLANE 1e-12

typedef struct body {
    scene scene;
    scene sensors; /**< The same place, showing only sensors; with no world or entities if unwanted.
                    */
    tuff_mover mover;
    double half[3];
    /** A move asks about the same few obstacles many times, so they are listed once. */
    search nearby_region;
    int nearby_count; /**< Above MAX_NEARBY when they did not fit. */
    obstacle nearby[MAX_NEARBY];
} body;

/** How far a move has got. A step is tried on a copy. */
typedef struct progress {
    double at[3], velocity[3];
    double stepped;
    tuff_layers sensed;
    unsigned flags;
    impact ground; /**< With TUFF_MOVE_GROUNDED. */
} progress;

static inline unsigned blocked_flag(int axis, bool positive) {
    return 1u << (2 * axis + positive);
}

/** Lists the obstacles that the box can touch while its centre is between two corners. */
void tuff_body_survey(body *box, const double one[3], const double other[3]);
/** Shows the search the obstacles in its region, from the list if that covers it. */
void tuff_body_search(const body *box, search *region);
/** The first thing in the way of `direction` times `limit`. */
bool tuff_body_sweep(const body *box, const double at[3], const double direction[3], double limit,
                     sweep_kind kind, impact *hit);
/** Goes `direction` times `time`, or up to `hit` if there is one, and senses what it passes. */
void tuff_body_advance(const body *box, progress *state, const double direction[3], double time,
                       const impact *hit);
/** Goes along one axis as far as it can. Returns whether it was cut short. */
bool tuff_body_shift(const body *box, progress *state, int axis, double distance, impact *hit);

bool tuff_body_can_walk_on(const body *box, const double normal[3]);
/** Finds walkable ground no more than `reach` below. */
bool tuff_body_find_ground(const body *box, const double at[3], double reach, impact *ground);

/** When a travelling box overlaps an obstacle by more than `depth` on every plane. Empty, with
 * enter after exit, if it never does. */
typedef struct time_span {
    double enter, exit;
} time_span;
time_span tuff_overlap_span(const obstacle *found, const double center[3], const double half[3],
                            const double direction[3], double depth);

/* The parts of a move. */

/** Pushes the box out of shallow overlaps, and flags deep ones. */
void tuff_resolve_start(const body *box, progress *state);
void tuff_move_by_axes(body *box, progress *state, const double motion[3]);
void tuff_move_by_sliding(body *box, progress *state, const double motion[3]);

/** Tries a step of this height from `base`, and returns false if it ends somewhere unfit. */
typedef bool (*step_attempt)(const body *box, progress *state, double height,
                             const double motion[3]);
/** Replaces `state` with the lowest step from `base` that gets further from `start`. `motion` is
 * what was left to do at the base. */
void tuff_try_steps(body *box, progress *state, const progress *base, const double start[3],
                    const double motion[3], step_attempt attempt);

/** Whether something lies under the box, no more than its step below. */
bool tuff_has_footing(const body *box, const double at[3]);
/** Shortens a motion so that it keeps its footing. */
void tuff_guard_edges(const body *box, const double at[3], double motion[3]);

#endif
