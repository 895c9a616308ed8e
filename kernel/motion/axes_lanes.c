/* Minecraft's way of moving: one axis at a time. */
#include "motion/body.h"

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
    state->flags |= blocked & (blocked_flag(axis, distance) | (lands & TUFF_MOVE_GROUNDED));
    note_wall(state, hit.normal, blocked & ~lands);
    if (axis != 1 && hit.has_slopes) {
        const wide_mask walkable = can_walk_on(box, hit.normal[1]);
        state->flags |=
            hit.sloped & ((walkable & MET_RAMP) |
                          (~walkable & wide_greater(hit.normal[1], NEGLIGIBLE) & MET_STEEP_SLOPE) |
                          (wide_less(hit.normal[1], -NEGLIGIBLE) & MET_ROOF));
    }
    return blocked;
}

/** Sets `blocked_at` to where it was first blocked, if it was. */
static void move_sideways(const body *box, progress *state, const wide motion[3], wide_mask active,
                          wide blocked_at[3]) {
    const wide_mask z_first = wide_less(wide_abs(motion[0]), wide_abs(motion[2]));
    wide_mask blocked = move_on_axis(box, state, 0, motion[0], active & ~z_first);
    copy_vector(blocked_at, state->at, wide_where(true));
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

void move_by_axes(const body *box, progress *state, const wide motion[3], wide_mask active,
                  wide landed[3]) {
    progress base = *state;
    const wide start[3] = {state->at[0], state->at[1], state->at[2]};
    const wide_mask falls = wide_less(motion[1], 0.0),
                    lands = move_on_axis(box, state, 1, motion[1], active) & falls;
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
    state->flags |= held_up & (TUFF_MOVE_GROUNDED | TUFF_BLOCKED_NEG_Y);
    state->velocity[1] =
        wide_select(held_up, wide_max(state->velocity[1], 0.0), state->velocity[1]);
    copy_vector(landed, start, held_up);
}
