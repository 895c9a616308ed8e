/* Spheres against boxes, in floats, and against hulls, in doubles. */
#ifndef TUFF_GEOMETRY_SPHERE_H
#define TUFF_GEOMETRY_SPHERE_H

#include "geometry/box.h"
#include "geometry/hull.h"

/** From a point to the nearest point of a box. */
ALWAYS_INLINE void box_nearest(const lane_gaps *gaps, lane_f32 offset[3]) {
    FOR_AXES (a) {
        offset[a] = lane_max(gaps->low[a], lane_min(gaps->high[a], 0.0f));
    }
}

ALWAYS_INLINE lane_mask sphere_meets_box(const lane_gaps *gaps, lane_f32 radius) {
    const lane_f32 core = radius - TUFF_TOUCH;
    lane_f32 offset[3];
    box_nearest(gaps, offset);
    return lane_at_most(lane_dot(offset, offset), core * core);
}

/** When a travelling collider's core enters something, and when the collider itself touches it. */
typedef struct lane_sweep {
    lane_f32 enter, touch, normal[3];
    lane_mask met, inside;
    lane_mask rounded; /**< It meets an edge or corner, and not a face. */
} lane_sweep;

/** The squared distance to a box is a quadratic in time between any two of the six times at which
 * the centre crosses the box's planes. This solves them in turn. `gaps` are those of the centre. */
ALWAYS_INLINE lane_sweep sweep_sphere_box(const lane_gaps *gaps, lane_f32 radius,
                                          const lane_f32 unit[3], const lane_f32 inverse[3],
                                          lane_f32 horizon, lane_mask live) {
    const lane_f32 core = radius - TUFF_TOUCH, zero = lane_float(0.0f);
    lane_f32 near[3], far[3], reached[3], passed[3], time = zero, end = lane_float(NEVER);
    lane_sweep sweep = {.touch = zero};
    /* Mirrored, so that the sphere goes up every axis. */
    FOR_AXES (a) {
        const lane_mask forward = lane_greater(inverse[a], 0.0f);
        const lane_f32 pace = lane_abs(inverse[a]);
        near[a] = lane_select(forward, gaps->low[a], -gaps->high[a]);
        far[a] = lane_select(forward, gaps->high[a], -gaps->low[a]);
        reached[a] = near[a] * pace;
        passed[a] = far[a] * pace;
        time = lane_max(time, (near[a] - radius + TUFF_TOUCH) * pace);
        end = lane_min(end, (far[a] + core) * pace);
        sweep.touch = lane_max(sweep.touch, (near[a] - radius) * pace);
    }
    /* In a graze the sphere may touch the box's plane long before it is over the box. */
    lane_f32 since = zero;
    lane_i32 outside = lane_int(0);
    FOR_AXES (a) {
        const lane_mask before = lane_less(time, reached[a]);
        since = lane_max(
            since, lane_select(before, zero,
                               lane_select(lane_less(time, passed[a]), reached[a], passed[a])));
        outside += lane_flag(before | lane_greater(time, passed[a]), 1);
        sweep.normal[a] = lane_select(before, lane_float(-1.0f), zero);
    }
    live &= lane_at_most(time, end) & lane_at_most(sweep.touch, horizon);
    sweep.enter = time;
    sweep.touch = lane_max(sweep.touch, since);
    sweep.met = live & lane_greater(time, 0.0f) & lane_equal(outside, 1);
    sweep.inside = sweep.rounded = mask_where(false);
    for (live = mask_without(live, sweep.met); mask_any(live);) {
        lane_f32 offset[3], speed[3], nearest[3], next = lane_float(NEVER);
        FOR_AXES (a) {
            const lane_mask before = lane_less(time, reached[a]),
                            apart = before | lane_at_least(time, passed[a]);
            speed[a] = lane_select(apart, lane_abs(unit[a]), zero);
            offset[a] =
                lane_select(apart, speed[a] * time - lane_select(before, near[a], far[a]), zero);
            next = lane_min(next,
                            lane_select(before, reached[a], lane_select(apart, next, passed[a])));
        }
        const lane_f32 slowness = 1.0f / lane_max(lane_dot(speed, speed), 1e-24f),
                       closest = -lane_dot(offset, speed) * slowness;
        FOR_AXES (a) {
            nearest[a] = offset[a] + speed[a] * closest;
        }
        const lane_f32 miss = lane_dot(nearest, nearest), room = core * core - miss;
        const lane_mask within = lane_at_most(lane_dot(offset, offset), core * core);
        const lane_f32 enter =
            time +
            lane_select(within, zero,
                        lane_max(closest - lane_sqrt(lane_max(room, 0.0f) * slowness), 0.0f));
        const lane_mask found =
            live & (within | (lane_at_least(room, 0.0f) & lane_greater(closest, 0.0f) &
                              lane_at_most(enter, next)));
        const lane_f32 touch = lane_min(
            lane_max(time + closest - lane_sqrt(lane_max(radius * radius - miss, 0.0f) * slowness),
                     sweep.touch),
            enter);
        sweep.enter = lane_select(found, enter, sweep.enter);
        sweep.touch = lane_select(found, touch, sweep.touch);
        FOR_AXES (a) {
            sweep.normal[a] =
                lane_select(found, offset[a] + speed[a] * (touch - time), sweep.normal[a]);
        }
        sweep.inside |= found & within & lane_equal(time, 0.0f);
        sweep.rounded |= found;
        live = mask_without(live, found) & lane_greater(time + closest, next) &
               lane_at_most(next, end);
        time = lane_select(live, next, zero);
        sweep.touch = lane_max(sweep.touch, time);
    }
    sweep.met |= sweep.rounded;
    const lane_f32 length = lane_sqrt(lane_max(lane_dot(sweep.normal, sweep.normal), 1e-30f));
    FOR_AXES (a) {
        sweep.normal[a] /= lane_select(lane_greater(inverse[a], 0.0f), length, -length);
    }
    return sweep;
}

/** Numbers all a hull's faces: the six of its bounds, and then the sloped ones. */
ALWAYS_INLINE wide_plane hull_face(const wide_hulls *hulls, const wide min[3], const wide max[3],
                                   uint32_t number) {
    if (number >= 6) {
        return hull_plane(hulls, number - 6, false);
    }
    wide_plane plane = {.distance = number % 2 ? max[number / 2] : -min[number / 2]};
    FOR_AXES (a) {
        plane.normal[a] = wide_number((uint32_t)a != number / 2 ? 0.0 : number % 2 ? 1.0 : -1.0);
    }
    return plane;
}

/** How far a point lies outside the face that it is furthest outside of, whose normal is written.
 */
ALWAYS_INLINE wide highest_face(const wide_hulls *hulls, const wide min[3], const wide max[3],
                                const wide point[3], wide normal[3]) {
    wide highest = wide_number(-NEVER);
    normal[0] = normal[1] = normal[2] = wide_number(0.0);
    for (uint32_t i = 0; i < 6 + hulls->faces; i++) {
        const wide_plane plane = hull_face(hulls, min, max, i);
        const wide height = height_above(&plane, point);
        FOR_AXES (a) {
            normal[a] = wide_select(wide_greater(height, highest), plane.normal[a], normal[a]);
        }
        highest = wide_max(highest, height);
    }
    return highest;
}

ALWAYS_INLINE wide_mask hull_holds(const wide_hulls *hulls, const wide min[3], const wide max[3],
                                   const wide point[3]) {
    wide highest = wide_number(-NEVER);
    FOR_AXES (a) {
        highest = wide_max(highest, wide_max(min[a] - point[a], point[a] - max[a]));
    }
    for (uint32_t i = 0; i < hulls->faces; i++) {
        const wide_plane plane = hull_plane(hulls, i, false);
        highest = wide_max(highest, height_above(&plane, point));
    }
    return wide_at_most(highest, ON_FACE);
}

/** Writes the way from a point to the nearest point of each hull, and returns its squared length.
 *  Where that is above `limit` squared it may be too short, but is still above it. */
ALWAYS_INLINE wide hull_nearest(const wide_hulls *hulls, const wide point[3], wide limit,
                                wide offset[3]) {
    wide min[3], max[3], normal[3], foot[3];
    hull_bounds(hulls, min, max);
    const wide height = wide_max(highest_face(hulls, min, max, point, normal), 0.0);
    FOR_AXES (a) {
        offset[a] = -normal[a] * height;
        foot[a] = point[a] + offset[a];
    }
    const wide_mask by_edge = wide_at_most(height, limit) & ~hull_holds(hulls, min, max, foot);
    wide least = wide_select(by_edge, NEVER, height * height);
    for (uint32_t i = 0; i < hulls->edges && wide_any(by_edge); i++) {
        const wide_edge edge = hull_edge(hulls, i);
        wide apart[3] = {edge.from[0] - point[0], edge.from[1] - point[1], edge.from[2] - point[2]};
        const wide share = wide_min(
            wide_max(-wide_dot(apart, edge.along) / wide_dot(edge.along, edge.along), 0.0), 1.0);
        FOR_AXES (a) {
            apart[a] += edge.along[a] * share;
        }
        const wide_mask nearer = by_edge & wide_less(wide_dot(apart, apart), least);
        least = wide_select(nearer, wide_dot(apart, apart), least);
        FOR_AXES (a) {
            offset[a] = wide_select(nearer, apart[a], offset[a]);
        }
    }
    return least;
}

/** A point that starts at `offset` from a centre or an axis, and moves by `speed`. */
typedef struct wide_approach {
    wide offset[3], speed[3];
} wide_approach;

/** When it first is within `radius`, from time zero on, or NEVER. */
ALWAYS_INLINE wide time_within(const wide_approach *way, wide radius) {
    const wide squared = wide_dot(way->speed, way->speed);
    const wide slowness = wide_select(wide_greater(squared, ON_FACE * ON_FACE),
                                      1.0 / wide_max(squared, ON_FACE * ON_FACE), 0.0),
               closest = -wide_dot(way->offset, way->speed) * slowness;
    wide nearest[3];
    FOR_AXES (a) {
        nearest[a] = way->offset[a] + way->speed[a] * closest;
    }
    const wide room = radius * radius - wide_dot(nearest, nearest);
    const wide time = wide_max(closest - wide_sqrt(wide_max(room, 0.0) * slowness), 0.0);
    return wide_select(
        wide_at_most(wide_dot(way->offset, way->offset), radius * radius), 0.0,
        wide_select(wide_at_least(room, 0.0) & wide_greater(closest, 0.0), time, NEVER));
}

ALWAYS_INLINE void choose_approach(wide_approach *to, wide_mask mask, const wide_approach *from) {
    FOR_AXES (a) {
        to->offset[a] = wide_select(mask, from->offset[a], to->offset[a]);
        to->speed[a] = wide_select(mask, from->speed[a], to->speed[a]);
    }
}

/** When a travelling point is first within `radius` of an edge, and how it nears the side or end.
 */
ALWAYS_INLINE wide time_near_edge(const wide_edge *edge, const wide point[3],
                                  const wide direction[3], wide radius, wide_approach *way) {
    const wide apart[3] = {point[0] - edge->from[0], point[1] - edge->from[1],
                           point[2] - edge->from[2]};
    const wide scale = 1.0 / wide_dot(edge->along, edge->along),
               share = wide_dot(apart, edge->along) * scale,
               rate = wide_dot(direction, edge->along) * scale;
    FOR_AXES (a) {
        way->offset[a] = apart[a] - edge->along[a] * share;
        way->speed[a] = direction[a] - edge->along[a] * rate;
    }
    wide time = time_within(way, radius);
    const wide there = share + rate * time;
    const wide_mask past_end =
        wide_less(time, NEVER) & (wide_less(there, 0.0) | wide_greater(there, 1.0));
    if (wide_any(past_end)) {
        wide_approach to_end;
        FOR_AXES (a) {
            to_end.offset[a] =
                apart[a] - wide_select(wide_greater(there, 1.0), edge->along[a], 0.0);
            to_end.speed[a] = direction[a];
        }
        time = wide_select(past_end, time_within(&to_end, radius), time);
        choose_approach(way, past_end, &to_end);
    }
    return time;
}

/** As lane_sweep. It is not met where `enter` is NEVER, and starts inside where that is zero. */
typedef struct wide_sweep {
    wide enter, touch, normal[3];
    wide_mask rounded;
} wide_sweep;

/** A ball of radius `core` meets a face where it enters the hull with its faces pushed out, or else
 * an edge. `touch` is when a ball of the larger radius reaches the same plane, line or vertex. */
static inline wide_sweep sweep_ball_hull(const wide_hulls *hulls, const wide center[3], wide core,
                                         wide radius, const wide direction[3], wide horizon) {
    wide min[3], max[3], foot[3], exit = wide_number(NEVER);
    wide_sweep sweep = {.enter = wide_number(0.0), .touch = wide_number(0.0)};
    hull_bounds(hulls, min, max);
    wide height =
        wide_min(wide_max(highest_face(hulls, min, max, center, sweep.normal), 0.0), core);
    for (uint32_t i = 0; i < 6 + hulls->faces; i++) {
        const wide_plane plane = hull_face(hulls, min, max, i);
        const wide gap = height_above(&plane, center) - core,
                   closing = -wide_dot(plane.normal, direction);
        const wide_mask closes = wide_greater(closing, PARALLEL),
                        opens = wide_less(closing, -PARALLEL);
        const wide pace = 1.0 / wide_select(closes | opens, closing, 1.0), time = gap * pace;
        const wide_mask last = closes & wide_greater(time, sweep.enter);
        sweep.enter = wide_select(last, time, sweep.enter);
        FOR_AXES (a) {
            sweep.normal[a] = wide_select(last, plane.normal[a], sweep.normal[a]);
        }
        sweep.touch =
            wide_max(sweep.touch, wide_select(closes, (gap - (radius - core)) * pace, 0.0));
        exit =
            wide_min(exit, wide_select(opens, time,
                                       wide_select(~closes & wide_greater(gap, 0.0), -1.0, NEVER)));
    }
    FOR_AXES (a) {
        foot[a] = center[a] + direction[a] * sweep.enter - sweep.normal[a] * height;
    }
    const wide_mask possible = wide_at_most(sweep.enter, exit) & wide_at_most(sweep.touch, horizon);
    sweep.rounded = possible & ~hull_holds(hulls, min, max, foot);
    sweep.enter = wide_select(possible & ~sweep.rounded, sweep.enter, NEVER);
    if (!wide_any(sweep.rounded)) {
        return sweep;
    }
    wide_approach first = {.offset = {radius}};
    for (uint32_t i = 0; i < hulls->edges; i++) {
        const wide_edge edge = hull_edge(hulls, i);
        wide_approach way;
        const wide time = time_near_edge(&edge, center, direction, core, &way);
        const wide_mask sooner = sweep.rounded & wide_less(time, sweep.enter);
        sweep.enter = wide_select(sooner, time, sweep.enter);
        choose_approach(&first, sooner, &way);
    }
    sweep.touch =
        wide_select(sweep.rounded, wide_max(sweep.touch, time_within(&first, radius)), sweep.touch);
    FOR_AXES (a) {
        first.offset[a] += first.speed[a] * sweep.touch;
    }
    const wide length = wide_sqrt(wide_max(wide_dot(first.offset, first.offset), PARALLEL));
    FOR_AXES (a) {
        sweep.normal[a] = wide_select(sweep.rounded, first.offset[a] / length, sweep.normal[a]);
    }
    return sweep;
}

ALWAYS_INLINE wide_sweep sweep_sphere_hull(const wide_hulls *hulls, const wide center[3],
                                           wide radius, const wide direction[3], wide horizon) {
    wide_sweep sweep = sweep_ball_hull(hulls, center, radius - TOUCH, radius, direction, horizon);
    const wide lag = sweep.enter - sweep.touch;
    const wide_mask grazes =
        wide_less(sweep.enter, NEVER) & wide_greater(lag * lag, radius * TOUCH);
    if (wide_any(grazes)) {
        /* It may have touched that plane or line long before it came to the hull. */
        const wide_sweep whole =
            sweep_ball_hull(hulls, center, radius, radius, direction, wide_number(NEVER));
        sweep.touch = wide_select(grazes, wide_min(whole.enter, sweep.enter), sweep.touch);
    }
    return sweep;
}

#endif
