/* Minecraft's way of moving: one axis at a time. */
#include "motion/body.h"

#define RIM (2 * GRID_STEP)

/** Returns where it was blocked. */
ALWAYS_INLINE wide_mask move_on_axis(const body *box, progress *state, int axis, wide distance,
                                     wide_mask active) {
    impact hit;
    active &= ~has_flag(state, TUFF_MOVE_UNLOADED) & ~wide_equal(distance, 0.0);
    if (!wide_any(active)) {
        return active;
    }
    sweep_on_axis(box, state->at, axis, distance, active, &hit);
    advance_on_axis(box, state, axis, distance, &hit, active);
    const wide_mask blocked = hit.found & ~hit.missing,
                    lands = axis == 1 ? wide_less(distance, 0.0) : wide_where(false);
    state->velocity[axis] =
        wide_select(hit.found & wide_greater(state->velocity[axis] * distance, 0.0), 0.0,
                    state->velocity[axis]);
    state->flags |=
        wide_keep(blocked, blocked_flag(axis, distance) | wide_flag(lands, TUFF_MOVE_GROUNDED));
    note_wall(state, hit.normal, blocked & ~lands);
    if (axis != 1 && hit.has_slopes) {
        const wide_mask walkable = can_walk_on(box, hit.normal[1]);
        state->flags |=
            wide_keep(hit.sloped, wide_flag(walkable, MET_RAMP) |
                                      wide_flag(~walkable & wide_greater(hit.normal[1], NEGLIGIBLE),
                                                MET_STEEP_SLOPE) |
                                      wide_flag(wide_less(hit.normal[1], -NEGLIGIBLE), MET_ROOF));
    }
    return blocked;
}

/** Sets `blocked_at` to where it was first blocked, if it was. */
static void move_sideways(const body *box, progress *state, const wide motion[3], wide_mask active,
                          wide blocked_at[3]) {
    const wide_mask z_first = wide_less(wide_abs(motion[0]), wide_abs(motion[2]));
    wide_mask blocked = move_on_axis(box, state, 0, motion[0], active & ~z_first);
    memcpy(blocked_at, state->at, sizeof state->at);
    const wide_mask by_z = move_on_axis(box, state, 2, motion[2], active);
    copy_vector(blocked_at, state->at, ~blocked);
    blocked |= by_z;
    move_on_axis(box, state, 0, motion[0], active & z_first);
    copy_vector(blocked_at, state->at, ~blocked);
}

static wide_mask attempt_step(const body *box, progress *state, wide height, const wide motion[3],
                              wide_mask active) {
    impact ceiling;
    wide blocked_at[3];
    sweep_on_axis(box, state->at, 1, height, active, &ceiling);
    advance_on_axis(box, state, 1, height, &ceiling, active);
    move_sideways(box, state, motion, active, blocked_at);
    /* A top that is buried under a steep slope would make a ladder of it. */
    const wide_mask on_steep = active & has_flag(state, MET_STEEP_SLOPE);
    return (active & ~on_steep) | is_on_ground(box, state->at, on_steep);
}

ALWAYS_INLINE void hold_up(progress *state, wide_mask mask) {
    state->flags |= wide_flag(mask, TUFF_MOVE_GROUNDED | TUFF_BLOCKED_NEG_Y);
    state->velocity[1] = wide_select(mask, wide_max(state->velocity[1], 0.0), state->velocity[1]);
}

/** Minecraft keeps a box on the rim of its ground until they overlap by only 1e-7, which is far
 * less than a touch. A rim that is buried in a wall does not count. */
static wide_mask is_on_rim(const body *box, const progress *state, wide_mask active) {
    if (!wide_any(active)) {
        return active;
    }
    body wider = *box;
    progress pushed = *state;
    ground below;
    wider.half[0] += TOUCH - RIM;
    wider.half[2] += TOUCH - RIM;
    wider.senses = false;
    find_ground(&wider, state->at, wide_number(LEAST_CUT), active, &below);
    active = below.found & ~below.hit.sloped;
    if (wide_any(active)) {
        resolve_start(&wider, &pushed, wide_where(false), active);
    }
    return active & wide_equal(level_distance_squared(pushed.at, state->at), 0.0);
}

void move_by_axes(const body *box, progress *state, const wide motion[3], wide_mask active,
                  wide landed[3]) {
    progress base = *state;
    const wide start[3] = {state->at[0], state->at[1], state->at[2]};
    const wide_mask falls = wide_less(motion[1], 0.0);
    wide_mask lands = move_on_axis(box, state, 1, motion[1], active) & falls;
    const wide_mask on_rim = is_on_rim(
        box, &base, active & box->was_grounded & wide_less(state->at[1], start[1] - TOUCH));
    if (wide_any(on_rim)) {
        copy_progress(state, &base, on_rim);
        hold_up(state, on_rim);
        lands |= on_rim;
    }
    wide blocked_at[3];
    copy_progress(&base, state, lands);
    copy_vector(landed, state->at, active);
    move_sideways(box, state, motion, active, blocked_at);
    active &= wide_greater(box->step, 0.0) & has_flag(state, TUFF_BLOCKED_SIDEWAYS) &
              ~has_flag(state, TUFF_MOVE_UNLOADED);
    active &=
        lands | (box->knows_ground ? box->was_grounded : is_on_ground(box, start, active & ~lands));
    if (!wide_any(active)) {
        return;
    }
    /* One that has just left the ground may step onto a top that is level with it. */
    const step_plan plan = {&base,
                            motion,
                            start,
                            blocked_at,
                            wide_select(wide_where(box->knows_ground) & ~lands, -TOUCH, TOUCH),
                            attempt_step};
    const wide_mask held_up = try_steps(box, state, &plan, active) & falls & ~lands &
                              ~has_flag(state, TUFF_MOVE_UNLOADED);
    hold_up(state, held_up);
    copy_vector(landed, start, held_up);
}
