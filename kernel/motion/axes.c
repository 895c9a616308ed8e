/* Minecraft's way of moving: one axis at a time. */
#include "motion/body.h"

static void move_on_axis(const body *box, progress *state, int axis, double distance) {
    impact hit;
    if (state->flags & TUFF_MOVE_UNLOADED || !tuff_body_shift(box, state, axis, distance, &hit)) {
        return;
    }
    if (state->velocity[axis] * distance > 0.0) {
        state->velocity[axis] = 0.0;
    }
    if (hit.what.kind == OBSTACLE_MISSING) {
        return;
    }
    state->flags |= blocked_flag(axis, distance > 0.0);
    if (axis == 1 && distance < 0.0) {
        state->flags |= TUFF_MOVE_GROUNDED;
        state->ground = hit;
    }
}

static void move_sideways(const body *box, progress *state, const double motion[3]) {
    int longer = fabs(motion[0]) >= fabs(motion[2]) ? 0 : 2;
    move_on_axis(box, state, longer, motion[longer]);
    move_on_axis(box, state, 2 - longer, motion[2 - longer]);
}

static bool attempt_step(const body *box, progress *state, double height, const double motion[3]) {
    impact ceiling;
    tuff_body_shift(box, state, 1, height, &ceiling);
    move_sideways(box, state, motion);
    return true;
}

void tuff_move_by_axes(body *box, progress *state, const double motion[3]) {
    const progress start = *state;
    move_on_axis(box, state, 1, motion[1]);
    const progress landed = *state;
    move_sideways(box, state, motion);
    if (box->mover.step == 0.0f || !(state->flags & TUFF_BLOCKED_SIDEWAYS) ||
        state->flags & TUFF_MOVE_UNLOADED) {
        return;
    }
    impact ground;
    if (landed.flags & TUFF_MOVE_GROUNDED) {
        tuff_try_steps(box, state, &landed, start.at, motion, attempt_step);
    } else if (tuff_body_find_ground(box, start.at, CONTACT_DEPTH, &ground)) {
        tuff_try_steps(box, state, &start, start.at, motion, attempt_step);
    }
}
