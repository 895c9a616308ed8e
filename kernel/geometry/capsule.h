/* The nearest points of a capsule's axis and a piece: in floats for a box, in doubles for a hull.
 * The axis runs from -1 to 1 times a vector, about the capsule's centre. */
#ifndef TUFF_GEOMETRY_CAPSULE_H
#define TUFF_GEOMETRY_CAPSULE_H

#include "geometry/sphere.h"

ALWAYS_INLINE void offset_to_box(const lane_gaps *gaps, const lane_f32 axis[3], lane_f32 share,
                                 lane_f32 offset[3]) {
    FOR_AXES (a) {
        const lane_f32 at = axis[a] * share;
        offset[a] = lane_min(lane_max(at, gaps->low[a]), gaps->high[a]) - at;
    }
}

/** Writes the shortest way from the axis to a box, and returns where on the axis it starts. Between
 *  the places where the axis crosses the box's planes, the squared distance has a linear slope. So
 *  this finds the two that lie on either side of the slope's zero. */
ALWAYS_INLINE lane_f32 axis_to_box(const lane_gaps *gaps, const lane_f32 axis[3],
                                   const lane_f32 inverse[3], lane_f32 offset[3]) {
    lane_f32 before = lane_float(-1.0f), after = lane_float(1.0f);
    offset_to_box(gaps, axis, before, offset);
    lane_f32 falling = lane_max(lane_dot(offset, axis), 0.0f);
    offset_to_box(gaps, axis, after, offset);
    lane_f32 rising = lane_min(lane_dot(offset, axis), 0.0f);
    UNROLLED
    for (int i = 0; i < 6; i++) {
        const lane_f32 share = lane_min(
            lane_max((i % 2 ? gaps->high : gaps->low)[i / 2] * inverse[i / 2], -1.0f), 1.0f);
        offset_to_box(gaps, axis, share, offset);
        /* The slope only grows along the axis, so the nearest places have the least of it. */
        const lane_f32 pull = lane_dot(offset, axis);
        const lane_mask falls = lane_greater(pull, 0.0f);
        before = lane_select(falls, lane_max(before, share), before);
        falling = lane_select(falls, lane_min(falling, pull), falling);
        after = lane_select(falls, after, lane_min(after, share));
        rising = lane_select(falls, rising, lane_max(rising, pull));
    }
    const lane_f32 share =
        before + (after - before) * (falling / lane_max(falling - rising, (float)PARALLEL));
    offset_to_box(gaps, axis, share, offset);
    return share;
}

/** The argument of axis_to_box(). */
ALWAYS_INLINE void invert_axis(const lane_f32 axis[3], lane_f32 inverse[3]) {
    FOR_AXES (a) {
        inverse[a] = 1.0f / lane_select(lane_greater(lane_abs(axis[a]), ON_SLAB), axis[a], ON_SLAB);
    }
}

/** The same for a hull, from whose cell `center` is measured. */
static inline wide axis_to_hull(const wide_hulls *hulls, const wide center[3], const wide axis[3],
                                wide offset[3]) {
    wide min[3], max[3], begin = wide_number(-1.0), end = wide_number(1.0);
    wide heights[2] = {wide_number(0.0), wide_number(0.0)}, normals[2][3] = {0};
    hull_bounds(hulls, min, max);
    for (uint32_t i = 0; i < 6 + hulls->faces; i++) {
        const wide_plane face = hull_face(hulls, min, max, i);
        const wide height = height_above(&face, center), rate = wide_dot(face.normal, axis);
        const wide_mask falls = wide_less(rate, 0.0);
        const wide crossing = height / wide_max(wide_abs(rate), PARALLEL);
        begin = wide_select(falls, wide_max(begin, crossing), begin);
        end = wide_select(falls, end, wide_min(end, -crossing));
        UNROLLED
        for (int side = 0; side < 2; side++) {
            const wide own = side ? height + rate : height - rate;
            FOR_AXES (a) {
                normals[side][a] =
                    wide_select(wide_greater(own, heights[side]), face.normal[a], normals[side][a]);
            }
            heights[side] = wide_max(heights[side], own);
        }
    }
    /* Unless it passes through, it is nearest with an end over a face, or else to an edge. */
    wide_mask settled = wide_at_most(begin, end);
    wide share = wide_select(settled, begin, 0.0), least = wide_number(NEVER);
    offset[0] = offset[1] = offset[2] = wide_number(0.0);
    UNROLLED
    for (int side = 0; side < 2; side++) {
        const double sign = side ? 1.0 : -1.0;
        wide foot[3];
        FOR_AXES (a) {
            foot[a] = center[a] + axis[a] * sign - normals[side][a] * heights[side];
        }
        const wide_mask over = ~settled & wide_at_most(wide_dot(normals[side], axis) * sign, 0.0) &
                               hull_holds(hulls, min, max, foot);
        share = wide_select(over, sign, share);
        FOR_AXES (a) {
            offset[a] = wide_select(over, -normals[side][a] * heights[side], offset[a]);
        }
        settled |= over;
    }
    const wide squared = wide_dot(axis, axis), scale = 1.0 / wide_max(squared, PARALLEL);
    for (uint32_t i = 0; i < hulls->edges && wide_any(~settled); i++) {
        const wide_edge edge = hull_edge(hulls, i);
        wide apart[3] = {edge.from[0] - center[0], edge.from[1] - center[1],
                         edge.from[2] - center[2]};
        const wide length = wide_dot(edge.along, edge.along), both = wide_dot(edge.along, axis),
                   by_edge = wide_dot(apart, edge.along), by_axis = wide_dot(apart, axis);
        const wide on_line =
            wide_min(wide_max((by_axis * length - by_edge * both) /
                                  wide_max(squared * length - both * both, PARALLEL),
                              -1.0),
                     1.0);
        const wide on_edge = wide_min(wide_max((on_line * both - by_edge) / length, 0.0), 1.0),
                   on_axis = wide_min(wide_max((by_axis + on_edge * both) * scale, -1.0), 1.0);
        FOR_AXES (a) {
            apart[a] += edge.along[a] * on_edge - axis[a] * on_axis;
        }
        const wide_mask nearer = ~settled & wide_less(wide_dot(apart, apart), least);
        least = wide_select(nearer, wide_dot(apart, apart), least);
        share = wide_select(nearer, on_axis, share);
        FOR_AXES (a) {
            offset[a] = wide_select(nearer, apart[a], offset[a]);
        }
    }
    return share;
}

#endif
