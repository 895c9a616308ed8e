/* Sliding: sweep, stop at what is hit, turn along it, and go on for the time that is left. Every
 * turn starts again from the motion that was asked for, so errors cannot build up. */
#include "motion/clip.h"

/** A box leaves a sloped piece by this much before it looks for the next, so that it is clearly
 *  past. */
#define PAST_PIECE (4 * TOUCH)
/** A bound on the sweeps in one slide: generous, since each facet of a mesh takes two. */
#define BASE_SWEEPS 64.0
#define SWEEPS_PER_BLOCK 256.0
/** A normal's part, or a share of a motion, that is smaller than this blocks no side. */
#define SIDE_THRESHOLD 1e-3

/** What a slide notes on its way. */
typedef struct slide {
    wide_mask followed_slope, ends_on_slope;
    wide_mask wants_base, has_base;
    progress base; /**< Where it was first both blocked and on the ground. */
} slide;

ALWAYS_INLINE void begin_slide(slide *sliding, wide_mask wants_base) {
    sliding->followed_slope = sliding->has_base = wide_where(false);
    sliding->wants_base = wants_base;
}

ALWAYS_INLINE wide_flags side_opposed(const wide normal[3], const wide wish[3], int axis) {
    return wide_keep(wide_greater(wide_abs(normal[axis]), SIDE_THRESHOLD) &
                         wide_less(normal[axis] * wish[axis], 0.0),
                     blocked_flag(axis, wish[axis]));
}

ALWAYS_INLINE wide_flags sides_blocked(const wide normal[3], wide_mask walkable,
                                       const wide wish[3]) {
    const wide_mask overhead = wide_less(normal[1], -SIDE_THRESHOLD);
    return wide_flag(walkable & wide_less(wish[1], 0.0), TUFF_BLOCKED_NEG_Y) |
           wide_flag(overhead, MET_ROOF) |
           wide_flag(overhead & wide_greater(wish[1], 0.0), TUFF_BLOCKED_POS_Y) |
           wide_keep(~walkable, side_opposed(normal, wish, 0) | side_opposed(normal, wish, 2));
}

/** Ground blocks a side only with the help of something else, such as a ceiling. */
static wide_flags sides_blocked_by_ground(const surfaces *touching, const wide wish[3],
                                          const wide motion[3]) {
    wide_flags flags = {0};
    for (int a = 0; a < 3; a += 2) {
        const wide_mask lost =
            wide_less(motion[a] * wish[a], wish[a] * wish[a] * (1.0 - SIDE_THRESHOLD));
        for (int i = 0; i < touching->count; i++) {
            flags |= wide_keep(lost & touching->list[i].walkable,
                               side_opposed(touching->list[i].normal, wish, a));
        }
    }
    return flags;
}

/** Adds the surface that was hit, and returns the lanes that had no room for it. */
static wide_mask touch(const body *box, surfaces *touching, const impact *hit, wide_mask walkable,
                       wide_mask left) {
    for (int i = 0; i < MAX_SURFACES && wide_any(left); i++) {
        surface *face = &touching->list[i];
        if (i == touching->count) {
            touching->count++;
            face->normal[0] = face->normal[1] = face->normal[2] = wide_number(0.0);
            face->live = face->walkable = face->sloped = wide_where(false);
            face->has_slopes = false;
            face->what.slabs = box->around->turned ? &box->around->turned->surfaces[i] : NULL;
        }
        const wide_mask here = left & ~face->live;
        copy_vector(face->normal, hit->normal, here);
        face->live |= here;
        face->walkable |= here & walkable;
        face->sloped |= here & hit->sloped;
        if (wide_any(here & hit->sloped)) {
            if (face->has_slopes) {
                copy_convex(&face->what, &hit->what, here & hit->sloped);
            } else {
                copy_whole_convex(&face->what, &hit->what);
            }
            face->has_slopes = true;
            FOR_LANES (lane, wide_bits(here & hit->sloped)) {
                face->name[lane] = hit->name[lane];
            }
        }
        left &= ~here;
    }
    return left;
}

static void note_base(const body *box, slide *sliding, const progress *state, wide_mask on_walkable,
                      wide_mask stopped) {
    wide_mask is_base =
        stopped & sliding->wants_base & ~sliding->has_base & has_flag(state, TUFF_BLOCKED_SIDEWAYS);
    is_base &= on_walkable | is_on_ground(box, state->at, is_base & ~on_walkable);
    if (!wide_any(is_base)) {
        return;
    }
    if (wide_any(sliding->has_base)) {
        copy_progress(&sliding->base, state, is_base);
    } else {
        sliding->base = *state;
    }
    sliding->has_base |= is_base;
}

/** Writes when the box will have left each surface, and returns the earliest at which a slide on
 *  one ends. Only a slope can lead a box away from a surface. */
static wide find_partings(const body *box, surfaces *touching, const wide at[3],
                          const wide motion[3], wide left, wide partings[MAX_SURFACES]) {
    const wide grown[3] = {box->half[0] + (PAST_PIECE + TOUCH), box->half[1] + (PAST_PIECE + TOUCH),
                           box->half[2] + (PAST_PIECE + TOUCH)};
    wide earliest = wide_number(NEVER), normal[3];
    box_path path;
    begin_box_path(&path, at, grown, motion);
    for (int i = 0; i < touching->count; i++) {
        surface *face = &touching->list[i];
        const wide rate = wide_dot(face->normal, motion);
        const wide_mask leaves = wide_greater(rate, ALONG_PLANE), follows = face->sloped & ~leaves;
        partings[i] = wide_select(leaves, TOUCH / 16 / wide_select(leaves, rate, 1.0), NEVER);
        if (wide_any(follows)) {
            if (box->around->turned) {
                restore_hulls(box, face->name, follows & ~face->what.is_turned, &face->what);
            }
            const wide_interval inside = cross_convex(&face->what, &path, follows, left, normal);
            const wide end =
                wide_select(follows, wide_select(is_met(&inside), inside.exit, 0.0), NEVER);
            partings[i] = wide_min(partings[i], end);
            earliest = wide_min(earliest, end);
        }
    }
    return earliest;
}

static void forget_parted(surfaces *touching, const wide partings[MAX_SURFACES], wide time,
                          wide_mask active) {
    for (int i = 0; i < touching->count; i++) {
        surface *face = &touching->list[i];
        const wide_mask parted = active & wide_at_most(partings[i], time);
        face->live &= ~parted;
        face->walkable &= ~parted;
        face->sloped &= ~parted;
        FOR_AXES (a) {
            face->normal[a] = wide_select(parted, 0.0, face->normal[a]);
        }
    }
}

/** Ground takes away falling, but gives the velocity no lift: else a ramp would be a launch pad. */
static void clip_velocity(const body *box, const surfaces *touching, progress *state) {
    wide clipped[3];
    wide_mask on_ground = wide_where(false);
    clip_motion(box, touching, state->velocity, clipped);
    for (int i = 0; i < touching->count; i++) {
        on_ground |= touching->list[i].walkable;
    }
    clipped[1] = wide_select(on_ground,
                             wide_min(wide_max(clipped[1], 0.0), wide_max(state->velocity[1], 0.0)),
                             clipped[1]);
    copy_vector(state->velocity, clipped, wide_where(true));
}

static NOINLINE void slide_along(const body *box, slide *sliding, progress *state,
                                 const wide wish[3], wide_mask active) {
    surfaces touching;
    wide left = wide_number(1.0);
    wide sweeps = BASE_SWEEPS +
                  (wide_abs(wish[0]) + wide_abs(wish[1]) + wide_abs(wish[2])) * SWEEPS_PER_BLOCK;
    touching.count = 0;
    while (wide_any(active)) {
        wide motion[3], partings[MAX_SURFACES], time = left;
        const wide_mask on_slope = active & clip_motion(box, &touching, wish, motion);
        if (wide_any(on_slope)) {
            state->flags |= wide_keep(on_slope, sides_blocked_by_ground(&touching, wish, motion));
            time = wide_min(left, find_partings(box, &touching, state->at, motion, left, partings));
        }
        active &= wide_at_least(wide_dot(motion, motion) * left * left, LEAST_CUT * LEAST_CUT);
        if (!wide_any(active)) {
            break;
        }
        impact hit;
        sweep_body(box, state->at, motion, time, active, &hit);
        advance(box, state, motion, &hit, active);
        if (wide_any(on_slope)) {
            forget_parted(&touching, partings, hit.time, active & on_slope);
        }
        left = wide_select(active, left - hit.time, left);
        sweeps -= 1.0;
        if (wide_any(hit.found)) {
            const wide_mask walkable = can_walk_on(box, hit.normal[1]);
            active &= ~(touch(box, &touching, &hit, walkable, hit.found) | hit.missing);
            const wide_mask stopped = active & hit.found;
            sliding->followed_slope |= stopped & hit.sloped & walkable;
            state->flags |= wide_keep(stopped, sides_blocked(hit.normal, walkable, wish));
            note_wall(state, hit.normal, stopped & ~walkable);
            note_base(box, sliding, state, walkable, stopped);
        }
        active &= wide_greater(left, 0.0) & wide_greater(sweeps, 0.0);
    }
    clip_velocity(box, &touching, state);
    sliding->ends_on_slope = wide_where(false);
    for (int i = 0; i < touching.count; i++) {
        sliding->ends_on_slope |= touching.list[i].sloped & touching.list[i].walkable;
    }
}

void settle_after_slope(const body *box, progress *state, wide_mask active) {
    ground below;
    if (wide_any(active)) {
        find_ground(box, state->at, wide_number(CONTACT_DEPTH), active, &below);
        drop_onto(box, state, &below, below.found);
    }
}

/** A jump that is under way counts towards the rise, and is not settled away. */
static wide_mask attempt_step(const body *box, progress *state, wide height, const wide motion[3],
                              wide_mask active) {
    const wide jump = wide_max(motion[1], 0.0);
    impact ceiling;
    slide sliding;
    ground below;
    begin_slide(&sliding, wide_where(false));
    sweep_on_axis(box, state->at, 1, height, active, &ceiling);
    advance_on_axis(box, state, 1, height, &ceiling, active);
    active &= ~ceiling.missing;
    slide_along(box, &sliding, state,
                (const wide[3]){motion[0], wide_max(jump - ceiling.time, 0.0), motion[2]}, active);
    state->flags |= wide_flag(wide_less(motion[1], 0.0), TUFF_BLOCKED_NEG_Y);
    const wide drop = wide_max(ceiling.time - jump, 0.0);
    const wide_mask drops = active & wide_greater(drop, 0.0);
    find_ground(box, state->at, drop, drops, &below);
    drop_onto(box, state, &below, drops);
    return active & (~below.hit.found | can_walk_on(box, below.hit.normal[1]));
}

void move_by_sliding(const body *box, progress *state, const wide motion[3], bool may_step,
                     wide_mask active) {
    const wide start[3] = {state->at[0], state->at[1], state->at[2]};
    const wide_flags first_flags = state->flags;
    slide sliding;
    begin_slide(&sliding, wide_where(may_step) & wide_greater(box->step, 0.0));
    slide_along(box, &sliding, state, motion, active);
    const wide_mask settles = sliding.followed_slope & wide_at_most(motion[1], 0.0);
    settle_after_slope(box, state, settles & ~sliding.ends_on_slope);
    state->flags |= wide_flag(settles & sliding.ends_on_slope, ENDS_ON_SLOPE);
    active = sliding.has_base & ~has_flag(state, TUFF_MOVE_UNLOADED);
    if (!wide_any(active)) {
        return;
    }
    progress *base = &sliding.base;
    const wide rest[3] = {start[0] + motion[0] - base->at[0],
                          wide_select(wide_greater(motion[1], 0.0),
                                      wide_max(start[1] + motion[1] - base->at[1], 0.0), motion[1]),
                          start[2] + motion[2] - base->at[2]};
    base->flags = first_flags;
    base->wall[0] = base->wall[1] = base->wall[2] = wide_number(0.0);
    try_steps(box, state,
              &(step_plan){base, rest, start, base->at, wide_number(TOUCH), attempt_step}, active);
}
