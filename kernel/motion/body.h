/* A vector of boxes in the full pass, and the questions that they ask of their surroundings. Every
 * function leaves the lanes that are not `active` as they are. */
#ifndef TUFF_MOTION_BODY_H
#define TUFF_MOTION_BODY_H

#include "motion/nearby.h"
#include "motion/slope_limit.h"

typedef struct body {
    wide half[3];
    wide step, snap;
    wide ground_cosine; /**< Of the steepest ground. */
    wide_mask by_axes, guards;
    wide_mask was_grounded;
    bool knows_ground; /**< The caller has said where it was grounded. */
    bool senses;
    bool passes_moving;  /**< Solids that move are left out, while they are carrying and pushing. */
    wide_mask displaced; /**< Where it is carried or pushed, and so passes what yields to it. */
    surroundings *around;
    nearby *near;
} body;

/** How far a centre can go along an axis and stay in the world. Below zero, it has left. */
ALWAYS_INLINE wide room_in_world(const body *box, const wide at[3], int axis, bool forward) {
    const wide home =
        wide_load_i32(box->around->home_by_axis[axis] + (box->near - box->around->near) * WIDE) *
        DIM;
    return forward ? ((double)WORLD_CELLS - home) - (at[axis] + GRID_STEP)
                   : (home + (double)WORLD_CELLS) + at[axis];
}

/* Flags of a move under way, beside the public ones. */
enum {
    PUBLIC_FLAGS = 0xFFFF,
    MET_ROOF = 1 << 16,        /**< A face that looks down has turned it. */
    MET_RAMP = 1 << 17,        /**< In axes mode, walkable ground has stopped it sideways, */
    MET_STEEP_SLOPE = 1 << 18, /**< or ground that is too steep. */
    /** A slide has ended on a slope, or just past its end, and has not been settled. */
    ENDS_ON_SLOPE = 1 << 19
};

/** How far a move has got. A step is tried on a copy. */
typedef struct progress {
    wide at[3], velocity[3];
    wide wall[3]; /**< The normal of the first wall or ceiling that it met. */
    wide away[3]; /**< The sum of the normals of the slopes that it met. */
    wide stepped;
    wide_flags flags, sensed;
} progress;

/** The first thing in a box's way. */
typedef struct impact {
    wide_mask found, missing, sloped;
    wide time; /**< When the box stops: the limit, if nothing was found. */
    wide normal[3];
    /** The obstacle with the least rank wins, then the least face, time and lean. */
    wide rank, face, lean;
    bool has_slopes; /**< Otherwise no lane is `sloped`. */
    /** Only from sweep_body(), and only for the lanes that are `sloped`. */
    wide_convex what;
    obstacle_name name[WIDE];
} impact;

typedef struct ground {
    wide_mask found; /**< And it is walkable. */
    impact hit;
} ground;

ALWAYS_INLINE wide_mask has_flag(const progress *state, int flags) {
    return wide_nonzero(state->flags & flags);
}

ALWAYS_INLINE wide_flags select_flags(wide_mask mask, wide_flags one, wide_flags other) {
    return wide_keep(mask, one) | wide_keep(~mask, other);
}

ALWAYS_INLINE wide_flags blocked_flag(int axis, wide motion) {
    return wide_flag(wide_greater(motion, 0.0), 1 << 2 * axis) + (1 << 2 * axis);
}

ALWAYS_INLINE void copy_vector(wide to[3], const wide from[3], wide_mask mask) {
    FOR_AXES (a) {
        to[a] = wide_select(mask, from[a], to[a]);
    }
}

ALWAYS_INLINE void copy_progress(progress *to, const progress *from, wide_mask mask) {
    copy_vector(to->at, from->at, mask);
    copy_vector(to->velocity, from->velocity, mask);
    copy_vector(to->wall, from->wall, mask);
    copy_vector(to->away, from->away, mask);
    to->stepped = wide_select(mask, from->stepped, to->stepped);
    to->flags = select_flags(mask, from->flags, to->flags);
    to->sensed = select_flags(mask, from->sensed, to->sensed);
}

ALWAYS_INLINE int row_of_lane(const body *box, int lane) {
    return (int)(box->near - box->around->near) * WIDE + lane;
}

/** The middle of one box's underside. */
ALWAYS_INLINE void find_foot(const body *box, const wide at[3], int lane, double foot[3]) {
    FOR_AXES (a) {
        foot[a] = wide_get(at[a], lane) - (a == 1 ? wide_get(box->half[1], lane) : 0.0);
    }
}

ALWAYS_INLINE wide_mask can_walk_on(const body *box, wide normal_y) {
    return is_walkable(normal_y, box->ground_cosine);
}

ALWAYS_INLINE void note_wall(progress *state, const wide normal[3], wide_mask mask) {
    copy_vector(state->wall, normal, mask & wide_equal(wide_dot(state->wall, state->wall), 0.0));
}

/** Off the grid, a value goes to the next line on the side of `bias`, if that is not zero. */
ALWAYS_INLINE wide round_towards(wide value, wide bias) {
    const double nearly_half = ROUNDING_BIAS * GRID_STEP;
    return wide_on_grid(value +
                        wide_select(wide_greater(bias, NEGLIGIBLE), nearly_half,
                                    wide_select(wide_less(bias, -NEGLIGIBLE), -nearly_half, 0.0)));
}

/** Away from the slopes that it met, so that it cannot sink into one tick by tick. */
ALWAYS_INLINE void round_position(progress *state) {
    FOR_AXES (a) {
        state->at[a] = round_towards(state->at[a], state->away[a]);
    }
}

ALWAYS_INLINE wide level_distance_squared(const wide one[3], const wide other[3]) {
    const wide x = one[0] - other[0], z = one[2] - other[2];
    return x * x + z * z;
}

/** Whether `one` is further from `start` horizontally than `other`, and clearly apart from it. */
ALWAYS_INLINE wide_mask gets_further(const wide start[3], const wide one[3], const wide other[3]) {
    return wide_greater(level_distance_squared(one, start), level_distance_squared(other, start)) &
           wide_greater(wide_max(wide_abs(one[0] - other[0]), wide_abs(one[2] - other[2])), TOUCH);
}

/** Begins a question about a box that stands at one place. */
ALWAYS_INLINE void begin_question(question *asked, const wide at[3], const wide half[3],
                                  wide_mask active) {
    FOR_AXES (a) {
        asked->from[a] = asked->to[a] = at[a];
    }
    asked->half = half;
    asked->active = active;
    asked->knows_inside = wide_where(false);
    asked->travels = asked->senses = asked->ends_early = false;
}

/** The lanes in which a slot's obstacle counts. */
ALWAYS_INLINE wide_mask is_present(const body *box, const convex_slot *slot) {
    return ~((slot->moves & wide_where(box->passes_moving)) | (slot->yields & box->displaced));
}

ALWAYS_INLINE wide_convex convex_of_box(const box_slot *slot) {
    wide_convex shape = {.bounds = slot->bounds};
    clear_hulls(&shape);
    return shape;
}

#define sweep_body LANE_NAME(sweep_body)
#define sweep_on_axis LANE_NAME(sweep_on_axis)
#define find_ground LANE_NAME(find_ground)
#define name_ground LANE_NAME(name_ground)
#define sense_along LANE_NAME(sense_along)
#define restore_hulls LANE_NAME(restore_hulls)

/** A ship's hull may be forgotten by the next search. This brings back those of some slopes. */
void restore_hulls(const body *box, const obstacle_name names[WIDE], wide_mask mask,
                   wide_convex *shape);

/** What cuts short `direction` times `limit`. A box passes through what it is deep inside. */
void sweep_body(const body *box, const wide at[3], const wide direction[3], wide limit,
                wide_mask active, impact *hit);
/** The same along one axis, with times in blocks. */
void sweep_on_axis(const body *box, const wide at[3], int axis, wide distance, wide_mask active,
                   impact *hit);
/** Looks no more than `reach` down. */
void find_ground(const body *box, const wide at[3], wide reach, wide_mask active, ground *below);
/** Of what was found no more than TOUCH below: the cell under the centre, and else the first.
 * Returns the lanes that it has named. */
unsigned name_ground(const body *box, const wide at[3], const impact *hit, wide_mask active,
                     obstacle_name names[WIDE]);
void sense_along(const body *box, progress *state, const wide direction[3], wide time,
                 wide_mask active);

/** Goes as far as a sweep found that it can, and senses what it passes. */
ALWAYS_INLINE void advance(const body *box, progress *state, const wide direction[3],
                           const impact *hit, wide_mask active) {
    const wide time = wide_select(active, hit->time, 0.0);
    if (box->senses) {
        sense_along(box, state, direction, time, active);
    }
    FOR_AXES (a) {
        state->at[a] = wide_select(active, state->at[a] + direction[a] * time, state->at[a]);
        if (hit->has_slopes) {
            state->away[a] += wide_select(active & hit->sloped, hit->normal[a], 0.0);
        }
    }
    state->flags |= wide_flag(active & hit->missing, TUFF_MOVE_UNLOADED);
}

ALWAYS_INLINE void advance_on_axis(const body *box, progress *state, int axis, wide distance,
                                   const impact *hit, wide_mask active) {
    wide direction[3] = {wide_number(0.0), wide_number(0.0), wide_number(0.0)};
    direction[axis] = wide_select(wide_greater(distance, 0.0), 1.0, -1.0);
    advance(box, state, direction, hit, active);
}

ALWAYS_INLINE void drop_onto(const body *box, progress *state, const ground *below,
                             wide_mask active) {
    advance_on_axis(box, state, 1, wide_number(-1.0), &below->hit, active);
}

ALWAYS_INLINE wide_mask is_on_ground(const body *box, const wide at[3], wide_mask active) {
    ground below;
    if (!wide_any(active)) {
        return active;
    }
    find_ground(box, at, wide_number(CONTACT_DEPTH), active, &below);
    return below.found;
}

/* The parts of a move. */

#define resolve_start LANE_NAME(resolve_start)
#define move_by_axes LANE_NAME(move_by_axes)
#define move_by_sliding LANE_NAME(move_by_sliding)
#define settle_after_slope LANE_NAME(settle_after_slope)
#define try_steps LANE_NAME(try_steps)
#define has_footing LANE_NAME(has_footing)
#define guard_edges LANE_NAME(guard_edges)
#define carry_body LANE_NAME(carry_body)
#define push_out_body LANE_NAME(push_out_body)
#define move_body LANE_NAME(move_body)
#define unstick_body LANE_NAME(unstick_body)

/** Pushes the box out of shallow overlaps, and flags deep ones. It only comes to rest on a one-way
 *  obstacle where it `sinks`. */
void resolve_start(const body *box, progress *state, wide_mask sinks, wide_mask active);
/** Sets `landed` to where it was after its vertical motion. */
void move_by_axes(const body *box, progress *state, const wide motion[3], wide_mask active,
                  wide landed[3]);
void move_by_sliding(const body *box, progress *state, const wide motion[3], bool may_step,
                     wide_mask active);

/** Puts a box that has just come off the end of a slope back on the ground. */
void settle_after_slope(const body *box, progress *state, wide_mask active);

typedef struct step_plan {
    const progress *base; /**< Where it steps from, */
    const wide *motion;   /**< and what was left to do there. */
    const wide *start, *blocked_at;
    wide lowest; /**< Only tops that are higher than this above the base are tried. */
    /** Makes a step of this height, and returns where it ends somewhere fit. */
    wide_mask (*attempt)(const body *box, progress *state, wide height, const wide motion[3],
                         wide_mask active);
} step_plan;

/** Replaces `state` with the lowest step that gets further, and returns where there was one. */
wide_mask try_steps(const body *box, progress *state, const step_plan *plan, wide_mask active);

/** Whether something that it could stand on lies under the box, no more than its step below. */
wide_mask has_footing(const body *box, const wide at[3], wide_mask active);
/** Shortens a motion so that it keeps its footing. */
void guard_edges(const body *box, const wide at[3], wide motion[3], wide_mask active);

/** What the boxes that end grounded stand on. */
typedef struct support {
    wide normal[3];
    obstacle_name name[WIDE];
    unsigned named; /**< The lanes that have a name. */
} support;

/** Lets the solids that move carry and push it. Returns where it is crushed, and sets `crushed_by`
 * to that solid's row. */
wide_mask carry_body(body *box, progress *state, wide_mask was_crushed, wide_mask active,
                     wide *crushed_by);
/** A whole move of its own. */
void move_body(const body *box, progress *state, const wide wish[3], wide_mask active,
               support *under);
/** The shortest push that frees it: along one axis, and in any direction. */
void unstick_body(const body *box, progress *state, wide limit, wide_mask active);
void push_out_body(const body *box, progress *state, wide limit, wide_mask active);

#endif
