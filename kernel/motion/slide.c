/* Sliding: sweep, stop at what is hit, turn along it, and go on for the time that is left.
 *
 * Every turn starts again from the motion that was asked for, so errors cannot build up, and a face
 * along an axis simply ends the motion on that axis. */
#include "motion/clip.h"

/** A box leaves a sloped piece by this much before it looks for the next, so that it is clearly
 * past. */
#define PAST_PIECE (4 * TOUCH)
/** A bound on the sweeps in one slide: generous, since each facet of a mesh takes two. */
#define BASE_SWEEPS 64
#define SWEEPS_PER_BLOCK 256
/** A normal's part that is smaller than this blocks no side. */
#define SIDE_THRESHOLD 1e-3

typedef struct slide {
    surfaces touching;
    bool followed_slope;
    bool wants_base, has_base;
    progress base; /**< Where it was first both blocked and on the ground. */
} slide;

static unsigned sides_blocked(const touched *face, const double wish[3]) {
    if (face->walkable) {
        return wish[1] < 0.0 ? TUFF_BLOCKED_NEG_Y : 0;
    }
    unsigned flags = face->normal[1] < -SIDE_THRESHOLD && wish[1] > 0.0 ? TUFF_BLOCKED_POS_Y : 0;
    for (int a = 0; a < 3; a += 2) {
        if (fabs(face->normal[a]) > SIDE_THRESHOLD && face->normal[a] * wish[a] < 0.0) {
            flags |= blocked_flag(a, wish[a] > 0.0);
        }
    }
    return flags;
}

static touched *touch(const body *box, slide *sliding, const impact *hit) {
    touched *face = &sliding->touching.list[sliding->touching.count++];
    memcpy(face->normal, hit->normal, sizeof face->normal);
    face->walkable = tuff_body_can_walk_on(box, hit->normal);
    face->sloped = (hit->normal[0] != 0.0) + (hit->normal[1] != 0.0) + (hit->normal[2] != 0.0) > 1;
    face->what = hit->what;
    sliding->followed_slope |= face->sloped && face->walkable;
    return face;
}

static void note_base(const body *box, slide *sliding, const progress *state, const touched *face) {
    impact ground;
    if (sliding->wants_base && !sliding->has_base && state->flags & TUFF_BLOCKED_SIDEWAYS &&
        (face->walkable || tuff_body_find_ground(box, state->at, CONTACT_DEPTH, &ground))) {
        sliding->has_base = true;
        sliding->base = *state;
        sliding->base.flags &= TUFF_MOVE_STUCK;
    }
}

/** Writes when the box will have left each surface, and returns the earliest at which a slide on
 * one ends. */
static double find_partings(const body *box, const surfaces *touching, const double at[3],
                            const double motion[3], double partings[MAX_SURFACES]) {
    double earliest = HUGE_VAL;
    for (int i = 0; i < touching->count; i++) {
        const touched *face = &touching->list[i];
        if (dot3(face->normal, motion) > ALONG_PLANE) {
            partings[i] = TOUCH / 16 / dot3(face->normal, motion);
        } else {
            partings[i] =
                face->sloped
                    ? max_f64(
                          tuff_overlap_span(&face->what, at, box->half, motion, -PAST_PIECE).exit,
                          0.0)
                    : HUGE_VAL;
            earliest = min_f64(earliest, partings[i]);
        }
    }
    return earliest;
}

static void forget_parted(surfaces *touching, const double partings[MAX_SURFACES], double time) {
    int kept = 0;
    for (int i = 0; i < touching->count; i++) {
        if (partings[i] > time) {
            touching->list[kept++] = touching->list[i];
        }
    }
    touching->count = kept;
}

static void slide_along(const body *box, slide *sliding, progress *state, const double wish[3]) {
    double left = 1.0;
    int sweeps =
        BASE_SWEEPS + (int)((fabs(wish[0]) + fabs(wish[1]) + fabs(wish[2])) * SWEEPS_PER_BLOCK);
    for (; left > 0.0 && sweeps > 0; sweeps--) {
        double motion[3], partings[MAX_SURFACES];
        tuff_clip_motion(box, &sliding->touching, wish, motion);
        if (dot3(motion, motion) * left * left < CORE_SHIFT * CORE_SHIFT) {
            return;
        }
        impact hit;
        double time =
            min_f64(left, find_partings(box, &sliding->touching, state->at, motion, partings));
        bool stopped = tuff_body_sweep(box, state->at, motion, time, SWEEP_MOVE, &hit);
        time = stopped ? hit.time : time;
        tuff_body_advance(box, state, motion, time, stopped ? &hit : NULL);
        forget_parted(&sliding->touching, partings, time);
        left -= time;
        if (stopped && sliding->touching.count == MAX_SURFACES) {
            return;
        }
        if (stopped) {
            const touched *face = touch(box, sliding, &hit);
            if (state->flags & TUFF_MOVE_UNLOADED) {
                return;
            }
            state->flags |= sides_blocked(face, wish);
            note_base(box, sliding, state, face);
        }
    }
}

/** Ground takes away falling, but gives the velocity no lift: else a ramp would be a launch pad. */
static void clip_velocity(const body *box, const surfaces *touching, progress *state) {
    double clipped[3];
    tuff_clip_motion(box, touching, state->velocity, clipped);
    for (int i = 0; i < touching->count; i++) {
        if (touching->list[i].walkable) {
            clipped[1] = clamp_f64(clipped[1], 0.0, max_f64(state->velocity[1], 0.0));
        }
    }
    memcpy(state->velocity, clipped, sizeof clipped);
}

/** Puts a box that has just come off the end of a slope back on the ground. */
static void settle_after_slope(const body *box, const slide *sliding, progress *state) {
    impact ground;
    if (sliding->followed_slope && tuff_body_find_ground(box, state->at, CONTACT_DEPTH, &ground)) {
        state->at[1] -= ground.time;
    }
}

/** A jump that is under way counts towards the rise, and is not settled away. */
static bool attempt_step(const body *box, progress *state, double height, const double motion[3]) {
    const double base_height = state->at[1], jump = max_f64(motion[1], 0.0);
    impact hit;
    slide sliding;
    sliding.touching.count = 0;
    sliding.followed_slope = sliding.wants_base = false;
    tuff_body_shift(box, state, 1, height, &hit);
    const double risen = state->at[1] - base_height;
    if (state->flags & TUFF_MOVE_UNLOADED) {
        return false;
    }
    slide_along(box, &sliding, state,
                (double[3]){motion[0], max_f64(jump - risen, 0.0), motion[2]});
    clip_velocity(box, &sliding.touching, state);
    state->flags |= motion[1] < 0.0 ? TUFF_BLOCKED_NEG_Y : 0;
    const double drop = max_f64(risen - jump, 0.0), down[3] = {0.0, -1.0, 0.0};
    bool landed = drop > 0.0 && tuff_body_sweep(box, state->at, down, drop, SWEEP_GROUND, &hit);
    tuff_body_advance(box, state, down, drop, landed ? &hit : NULL);
    return !landed || tuff_body_can_walk_on(box, hit.normal);
}

void tuff_move_by_sliding(body *box, progress *state, const double motion[3]) {
    const double start[3] = {state->at[0], state->at[1], state->at[2]};
    slide sliding;
    sliding.touching.count = 0;
    sliding.followed_slope = sliding.has_base = false;
    sliding.wants_base = box->mover.step > 0.0f;
    slide_along(box, &sliding, state, motion);
    clip_velocity(box, &sliding.touching, state);
    if (motion[1] <= 0.0) {
        settle_after_slope(box, &sliding, state);
    }
    if (sliding.has_base && !(state->flags & TUFF_MOVE_UNLOADED)) {
        const double *base = sliding.base.at;
        const double rest[3] = {start[0] + motion[0] - base[0],
                                motion[1] > 0.0 ? max_f64(start[1] + motion[1] - base[1], 0.0)
                                                : motion[1],
                                start[2] + motion[2] - base[2]};
        tuff_try_steps(box, state, &sliding.base, start, rest, attempt_step);
    }
}
