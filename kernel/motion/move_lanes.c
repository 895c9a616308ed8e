/* The order of a move's parts in the full pass. */
#include "motion/body.h"

/** Under a roof that slopes with the ground, each turn makes up half or more of what is left. */
#define MAX_SNAP_TURNS 20

static void travel(const body *box, progress *state, const wide motion[3], wide_mask active,
                   wide landed[3]) {
    if (wide_any(active & box->by_axes)) {
        move_by_axes(box, state, motion, active & box->by_axes, landed);
    }
    if (wide_any(active & ~box->by_axes)) {
        move_by_sliding(box, state, motion, true, active & ~box->by_axes);
    }
    round_position(state);
}

/** A wall can turn a safe motion towards an edge. Then it tries each axis alone, and then neither.
 *  Minecraft does not, and so neither does a box that follows it to the letter. */
static void travel_guarded(const body *box, progress *state, wide motion[3], wide_mask guarded,
                           wide_mask active, wide landed[3]) {
    const progress start = *state;
    guard_edges(box, start.at, motion, guarded);
    const wide safe[3] = {motion[0], motion[1], motion[2]};
    guarded &= ~(box->by_axes & wide_where(box->knows_ground));
    for (int dropped = 0; dropped < 4 && wide_any(active); dropped++) {
        motion[0] = wide_select(active, dropped & 2 ? wide_number(0.0) : safe[0], motion[0]);
        motion[2] = wide_select(active, dropped & 1 ? wide_number(0.0) : safe[2], motion[2]);
        copy_progress(state, &start, active);
        travel(box, state, motion, active, landed);
        active &= guarded;
        active &= ~has_footing(
            box, (const wide[3]){state->at[0], wide_max(state->at[1], start.at[1]), state->at[2]},
            active);
    }
}

ALWAYS_INLINE void stand(progress *state, wide_mask mask) {
    state->flags |= wide_flag(mask, TUFF_MOVE_GROUNDED);
    state->velocity[1] = wide_select(mask, wide_max(state->velocity[1], 0.0), state->velocity[1]);
}

/** Follows ground that has dropped away under a box that began on it. Returns where it did. */
static wide_mask snap_down(const body *box, progress *state, const wide start[3], wide_mask active,
                           wide_mask *on_ground) {
    const wide reach = box->snap - wide_max(start[1] - state->at[1], 0.0) + TOUCH;
    ground below;
    find_ground(box, state->at, wide_max(reach, TOUCH), active, &below);
    const wide_mask drops = below.found & wide_greater(below.hit.time, TOUCH + LEAST_CUT);
    drop_onto(box, state, &below, drops);
    round_position(state);
    stand(state, drops);
    *on_ground = below.found;
    return drops;
}

/** A box that would have stayed on the ground all the way may have been stopped by a roof that
 * comes down with it. So it goes on from the ground, for as long as that gets it further. */
static void follow_ground(const body *box, progress *state, const progress *start,
                          const wide motion[3], wide_mask active, wide landed[3]) {
    for (int turn = 0; wide_any(active); turn++) {
        wide_mask on_ground;
        const wide_mask dropped = snap_down(box, state, start->at, active, &on_ground);
        active = on_ground & (dropped | has_flag(state, MET_ROOF)) &
                 has_flag(state, TUFF_BLOCKED_SIDEWAYS) & wide_where(turn < MAX_SNAP_TURNS);
        if (!wide_any(active)) {
            return;
        }
        progress further = *state;
        wide unused[3] = {landed[0], landed[1], landed[2]};
        further.flags &= ~(TUFF_BLOCKED_SIDEWAYS | MET_ROOF | MET_RAMP | MET_STEEP_SLOPE);
        for (int a = 0; a < 3; a += 2) {
            further.velocity[a] = start->velocity[a];
        }
        copy_vector(further.wall, start->wall, active);
        travel(box, &further,
               (const wide[3]){start->at[0] + motion[0] - state->at[0], wide_number(0.0),
                               start->at[2] + motion[2] - state->at[2]},
               active, unused);
        active &= gets_further(start->at, further.at, state->at) &
                  ~has_flag(&further, TUFF_MOVE_UNLOADED);
        copy_progress(state, &further, active);
    }
}

static void describe_support(const body *box, const wide at[3], const impact *hit, wide_mask mask,
                             support *under) {
    copy_vector(under->normal, hit->normal, mask);
    if (names_support(box->around->job) && wide_any(mask)) {
        under->named |= name_ground(box, at, hit, mask, under->name);
    }
}

/** In axes mode the flag comes from the move itself, and a box that has since gone over an edge is
 *  supported by what it left. */
static void find_support(const body *box, progress *state, const wide landed[3], wide_mask active,
                         support *under) {
    const bool describes = asks_about_ground(box->around->job);
    ground below;
    active &= ~box->by_axes | (wide_where(describes) & has_flag(state, TUFF_MOVE_GROUNDED));
    if (!wide_any(active)) {
        return;
    }
    find_ground(box, state->at, wide_number(TOUCH), active, &below);
    const wide_mask hovers = active & ~below.found & has_flag(state, ENDS_ON_SLOPE);
    if (UNLIKELY(wide_any(hovers))) {
        settle_after_slope(box, state, hovers);
        round_position(state);
        find_ground(box, state->at, wide_number(TOUCH), active, &below);
    }
    stand(state, below.found & ~box->by_axes);
    state->flags &= ~wide_flag(active & ~below.found & ~box->by_axes, TUFF_MOVE_GROUNDED);
    describe_support(box, state->at, &below.hit, below.found, under);
    active &= box->by_axes & ~below.found;
    if (wide_any(active)) {
        under->normal[1] = wide_select(active, 1.0, under->normal[1]);
        find_ground(box, landed, wide_number(TOUCH), active, &below);
        describe_support(box, landed, &below.hit, below.hit.found & ~below.hit.missing, under);
    }
}

void move_body(const body *box, progress *state, const wide wish[3], wide_mask active,
               support *under) {
    const wide_mask sinks = wide_at_most(wish[1], 0.0);
    wide motion[3] = {wish[0], wish[1], wish[2]};
    resolve_start(box, state, sinks, active);
    const progress start = *state;
    wide landed[3] = {start.at[0], start.at[1], start.at[2]};
    const wide_mask unloaded = active & has_flag(state, TUFF_MOVE_UNLOADED);
    copy_vector(state->velocity,
                (const wide[3]){wide_number(0.0), wide_number(0.0), wide_number(0.0)}, unloaded);
    active &= ~unloaded;

    wide_mask guarded = active & sinks & box->guards;
    const wide_mask is_told = box->by_axes & wide_where(box->knows_ground);
    guarded =
        (guarded & is_told & box->was_grounded) | has_footing(box, start.at, guarded & ~is_told);
    if (wide_any(guarded)) {
        travel_guarded(box, state, motion, guarded, active, landed);
    } else {
        travel(box, state, motion, active, landed);
    }
    state->flags &= ~wide_flag(has_flag(state, TUFF_MOVE_UNLOADED), TUFF_MOVE_GROUNDED);
    active &= sinks & ~has_flag(state, TUFF_MOVE_UNLOADED);

    const wide_mask snaps =
        active & wide_greater(box->snap, 0.0) & (~box->by_axes | wide_equal(state->stepped, 0.0));
    follow_ground(box, state, &start, motion, is_on_ground(box, start.at, snaps), landed);
    find_support(box, state, landed, active, under);
}
