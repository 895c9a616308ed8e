/* An upright box against convex obstacles, in doubles, as the mover needs it. An obstacle is its
 * bounds less what lies outside a list of sloped planes, which may be empty, or outside the slabs
 * of a turned box. */
#ifndef TUFF_GEOMETRY_CONVEX_H
#define TUFF_GEOMETRY_CONVEX_H

#include "geometry/slabs.h"

/** Motion slower than this across a plane is along it. */
#define ALONG_PLANE 1e-12
/** The planes of neighbouring pieces may differ by this much, which bares a sliver of the faces
 * that are buried between them. A slope that is entered this near to another face wins over it. */
#define SEAM_ROUNDING (8 * GRID_STEP)
/** A motion that goes no further than this into a face was not cut short by it. */
#define LEAST_CUT (GRID_STEP / 2)

typedef struct wide_bounds {
    wide min[3], max[3];
} wide_bounds;

/** The planes and slabs are measured from `origin`. */
typedef struct wide_convex {
    wide_bounds bounds;
    wide origin[3];
    wide_hulls hulls;
    /* From those hulls, in lanes. Most have only the one plane. */
    wide_plane first;
    wide exposed_count, face_count;
    wide_mask is_turned;
    /** Room of its own, where any lane may be turned. It is unset while none is. */
    wide_slabs *slabs;
} wide_convex;

/** A box that is at `center + direction * time`. Its half extents are at least TOUCH. */
typedef struct box_path {
    wide center[3], half[3], direction[3];
    wide_bounds core;
    wide inverse[3];
    wide lag[3]; /**< How much later than the box its core reaches an axis plane. */
} box_path;

/** The face by which an obstacle is entered, after the three axes. */
#define FACE_SLOPED 3.0

/** When a travelling core is in an obstacle. It never is where `exit` is below `enter`. */
typedef struct wide_interval {
    wide enter, exit;
    wide touch; /**< When the box itself reaches it. */
    wide face;  /**< An axis, or FACE_SLOPED. */
    wide pace;  /**< The time that it takes to go a block into that face. */
    wide rank;  /**< `enter`, or for a slope that wins near ties a little less. */
} wide_interval;

/** For the lanes that have no hull, among others that do. */
static const piece_plane plane_around_all = {{0.0, 0.0, 0.0}, NEVER};
static const piece no_hull = {.planes = &plane_around_all};

ALWAYS_INLINE void clear_hulls(wide_convex *convex) {
    convex->hulls.faces = convex->hulls.planes = convex->hulls.edges = 0;
    FOR_WIDE(i) {
        convex->hulls.hull[i] = &no_hull;
    }
    FOR_AXES (a) {
        convex->origin[a] = convex->first.normal[a] = wide_number(0.0);
    }
    convex->first.distance = wide_number(NEVER);
    convex->exposed_count = convex->face_count = wide_number(0.0);
    convex->is_turned = wide_where(false);
}

/** Whether any lane is more than its bounds. */
ALWAYS_INLINE bool has_slopes(const wide_convex *convex) {
    return convex->hulls.planes || wide_any(convex->is_turned);
}

ALWAYS_INLINE void put_hull(wide_convex *convex, int lane, const piece *hull) {
    convex->hulls.hull[lane] = hull;
    convex->hulls.planes = larger_count(convex->hulls.planes, hull->plane_count);
    FOR_AXES (a) {
        wide_put(&convex->first.normal[a], lane, hull->planes->normal[a]);
    }
    wide_put(&convex->first.distance, lane, hull->planes->distance);
    wide_put(&convex->exposed_count, lane, hull->exposed_count);
    wide_put(&convex->face_count, lane, hull->face_count);
}

ALWAYS_INLINE void put_slabs(wide_convex *convex, int lane, const double turn[3][3],
                             const double half[3]) {
    if (!wide_any(convex->is_turned)) {
        *convex->slabs = (wide_slabs){0};
    }
    wide_put_mask(&convex->is_turned, lane, true);
    FOR_AXES (a) {
        wide_put(&convex->slabs->half[a], lane, half[a]);
        FOR_AXES (i) {
            wide_put(&convex->slabs->turn[i][a], lane, turn[i][a]);
        }
    }
}

/** Neither this nor copy_convex() changes where `to` keeps its slabs. */
ALWAYS_INLINE void copy_whole_convex(wide_convex *to, const wide_convex *from) {
    memcpy(to, from, offsetof(wide_convex, slabs));
    if (wide_any(from->is_turned)) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): where one has room, all do. */
        *to->slabs = *from->slabs;
    }
}

ALWAYS_INLINE void copy_slabs(wide_convex *to, const wide_convex *from, wide_mask mask) {
    if (!wide_any(to->is_turned)) {
        *to->slabs = *from->slabs;
    }
    FOR_AXES (a) {
        to->slabs->half[a] = wide_select(mask, from->slabs->half[a], to->slabs->half[a]);
        FOR_AXES (i) {
            to->slabs->turn[i][a] =
                wide_select(mask, from->slabs->turn[i][a], to->slabs->turn[i][a]);
        }
    }
}

ALWAYS_INLINE void copy_convex(wide_convex *to, const wide_convex *from, wide_mask mask) {
    FOR_AXES (a) {
        to->bounds.min[a] = wide_select(mask, from->bounds.min[a], to->bounds.min[a]);
        to->bounds.max[a] = wide_select(mask, from->bounds.max[a], to->bounds.max[a]);
        to->origin[a] = wide_select(mask, from->origin[a], to->origin[a]);
        to->first.normal[a] = wide_select(mask, from->first.normal[a], to->first.normal[a]);
    }
    to->first.distance = wide_select(mask, from->first.distance, to->first.distance);
    to->exposed_count = wide_select(mask, from->exposed_count, to->exposed_count);
    to->face_count = wide_select(mask, from->face_count, to->face_count);
    FOR_LANES (lane, wide_bits(mask)) {
        to->hulls.hull[lane] = from->hulls.hull[lane];
    }
    to->hulls.planes = larger_count(to->hulls.planes, from->hulls.planes);
    if (wide_any(from->is_turned & mask)) {
        copy_slabs(to, from, mask);
    }
    to->is_turned = (to->is_turned & ~mask) | (from->is_turned & mask);
}

ALWAYS_INLINE wide_plane convex_plane(const wide_convex *convex, uint32_t number) {
    return number == 0 ? convex->first : hull_plane(&convex->hulls, number, true);
}

ALWAYS_INLINE wide_bounds core_bounds(const wide center[3], const wide half[3]) {
    wide_bounds core;
    FOR_AXES (a) {
        const wide middle = center[a] + core_nudge[a], reach = half[a] - TOUCH;
        core.min[a] = middle - reach;
        core.max[a] = middle + reach;
    }
    return core;
}

ALWAYS_INLINE wide_mask overlap_on_axis(const wide_bounds *one, const wide_bounds *other,
                                        int axis) {
    return wide_less(one->min[axis], other->max[axis]) &
           wide_less(other->min[axis], one->max[axis]);
}

ALWAYS_INLINE wide_mask bounds_overlap(const wide_bounds *one, const wide_bounds *other) {
    return overlap_on_axis(one, other, 0) & overlap_on_axis(one, other, 1) &
           overlap_on_axis(one, other, 2);
}

ALWAYS_INLINE wide_box box_seen_from(const wide_convex *convex, const wide center[3],
                                     const wide half[3]) {
    const wide local[3] = {center[0] - convex->origin[0], center[1] - convex->origin[1],
                           center[2] - convex->origin[2]};
    return wide_box_of(local, half);
}

/** `core` is that of the box. */
ALWAYS_INLINE wide_mask convex_overlaps(const wide_convex *convex, const wide_bounds *core,
                                        const wide center[3], const wide half[3]) {
    wide_mask near = bounds_overlap(&convex->bounds, core);
    if (!has_slopes(convex) || !wide_any(near)) {
        return near;
    }
    const wide_box box = box_seen_from(convex, center, half);
    for (uint32_t i = 0; i < convex->hulls.planes && wide_any(near); i++) {
        const wide_plane plane = convex_plane(convex, i);
        near &= wide_at_most(core_gap(&plane, &box), 0.0);
    }
    if (wide_any(near & convex->is_turned)) {
        near &= ~convex->is_turned | core_in_slabs(convex->slabs, &box, near & convex->is_turned);
    }
    return near;
}

/** How far a box must go along an axis to be clear of some bounds. */
ALWAYS_INLINE wide distance_past(const wide_bounds *bounds, const wide center[3],
                                 const wide half[3], int axis, bool forward) {
    return half[axis] +
           (forward ? bounds->max[axis] - center[axis] : center[axis] - bounds->min[axis]);
}

ALWAYS_INLINE wide_exit exit_from_bounds(const wide_bounds *bounds, const wide center[3],
                                         const wide half[3], int axis, bool forward) {
    wide_exit way = {distance_past(bounds, center, half, axis, forward),
                     {wide_number(0.0), wide_number(0.0), wide_number(0.0)}};
    way.normal[axis] = wide_number(forward ? 1.0 : -1.0);
    return way;
}

/** The shortest push that clears it, and upwards on a tie. */
ALWAYS_INLINE wide_exit shortest_exit(const wide_convex *convex, const wide center[3],
                                      const wide half[3]) {
    static const int axes[5] = {0, 0, 2, 2, 1};
    wide_exit way = exit_from_bounds(&convex->bounds, center, half, 1, true);
    for (int i = 0; i < 5; i++) {
        const wide_exit other = exit_from_bounds(&convex->bounds, center, half, axes[i], i & 1);
        keep_shorter(&way, wide_less(other.distance, way.distance), other.distance, other.normal);
    }
    const wide_box box = box_seen_from(convex, center, half);
    for (uint32_t i = 0; i < convex->hulls.planes; i++) {
        const wide_plane plane = convex_plane(convex, i);
        const wide distance = -box_gap(&plane, &box);
        keep_shorter(&way, wide_less(distance, way.distance), distance, plane.normal);
    }
    if (wide_any(convex->is_turned)) {
        shorten_exit(convex->slabs, &box, convex->is_turned, &way);
    }
    return way;
}

/** How far a box must go along an axis to be clear of it, and the face that it then rests on. */
ALWAYS_INLINE wide_exit exit_on_axis(const wide_convex *convex, const wide center[3],
                                     const wide half[3], int axis, bool forward) {
    wide_exit way = exit_from_bounds(&convex->bounds, center, half, axis, forward);
    const wide_box box = box_seen_from(convex, center, half);
    for (uint32_t i = 0; i < convex->hulls.planes; i++) {
        const wide_plane plane = convex_plane(convex, i);
        const wide rate = forward ? plane.normal[axis] : -plane.normal[axis];
        const wide_mask leaves = wide_greater(rate, NEGLIGIBLE);
        if (!wide_any(leaves)) {
            continue;
        }
        const wide distance = -box_gap(&plane, &box) / wide_select(leaves, rate, 1.0);
        keep_shorter(&way, leaves & wide_less(distance, way.distance), distance, plane.normal);
    }
    if (wide_any(convex->is_turned)) {
        shorten_exit_on_axis(convex->slabs, &box, axis, forward, convex->is_turned, &way);
    }
    return way;
}

ALWAYS_INLINE wide_exit exit_upwards(const wide_convex *convex, const wide center[3],
                                     const wide half[3]) {
    return exit_on_axis(convex, center, half, 1, true);
}

ALWAYS_INLINE void begin_box_path(box_path *path, const wide center[3], const wide half[3],
                                  const wide direction[3]) {
    path->core = core_bounds(center, half);
    FOR_AXES (a) {
        const wide_mask moves = wide_greater(wide_abs(direction[a]), ALONG_PLANE);
        path->center[a] = center[a];
        path->half[a] = half[a];
        path->direction[a] = direction[a];
        path->inverse[a] = 1.0 / wide_select(moves, direction[a], 1.0 / NEVER);
        path->lag[a] = wide_select(
            moves, TOUCH * wide_abs(path->inverse[a]) - core_nudge[a] * path->inverse[a],
            (double)NEVER * NEVER);
    }
}

/** begin_box_path() for a unit direction along one axis. */
ALWAYS_INLINE void begin_axis_path(box_path *path, const wide center[3], const wide half[3],
                                   int axis, wide_mask forward) {
    const wide sign = wide_select(forward, 1.0, -1.0);
    path->core = core_bounds(center, half);
    FOR_AXES (a) {
        path->center[a] = center[a];
        path->half[a] = half[a];
        path->direction[a] = a == axis ? sign : wide_number(0.0);
        path->inverse[a] = a == axis ? sign : wide_number(NEVER);
        path->lag[a] =
            a == axis ? TOUCH - core_nudge[a] * sign : wide_number((double)NEVER * NEVER);
    }
}

ALWAYS_INLINE wide_interval cross_bounds(const wide_bounds *bounds, const box_path *path) {
    wide near[3], far[3];
    FOR_AXES (a) {
        const wide low = (bounds->min[a] - path->core.max[a]) * path->inverse[a],
                   high = (bounds->max[a] - path->core.min[a]) * path->inverse[a];
        near[a] = wide_min(low, high);
        far[a] = wide_max(low, high);
    }
    const wide level = wide_max(near[0], near[2]);
    const wide_mask by_y = wide_at_least(near[1], level), by_z = wide_greater(near[2], near[0]);
    return (wide_interval){
        wide_max(level, near[1]),
        wide_min(wide_min(far[0], far[1]), far[2]),
        wide_max(wide_max(near[0] - path->lag[0], near[1] - path->lag[1]), near[2] - path->lag[2]),
        wide_select(by_y, 1.0, wide_select(by_z, 2.0, 0.0)),
        wide_abs(wide_select(by_y, path->inverse[1],
                             wide_select(by_z, path->inverse[2], path->inverse[0]))),
        wide_max(level, near[1])};
}

/** cross_bounds() for a path that begin_axis_path() has begun. */
ALWAYS_INLINE wide_interval cross_bounds_on_axis(const wide_bounds *bounds, const box_path *path,
                                                 int axis) {
    const wide_mask forward = wide_greater(path->direction[axis], 0.0),
                    in_line = overlap_on_axis(bounds, &path->core, axis == 2 ? 0 : axis + 1) &
                              overlap_on_axis(bounds, &path->core, axis == 0 ? 2 : axis - 1);
    const wide above = bounds->min[axis] - path->core.max[axis],
               below = path->core.min[axis] - bounds->max[axis],
               enter = wide_select(forward, above, below);
    return (wide_interval){enter,
                           wide_select(in_line, -wide_select(forward, below, above), -NEVER),
                           enter - path->lag[axis],
                           wide_number(axis),
                           wide_number(1.0),
                           enter};
}

ALWAYS_INLINE void cross_plane(const wide_convex *convex, uint32_t number, const wide_box *box,
                               const box_path *path, slope_interval *slopes) {
    const wide_plane plane = convex_plane(convex, number);
    const wide_mask exposed = wide_less((double)number, convex->exposed_count);
    cross_slope(slopes, &plane, exposed, ~exposed & wide_less((double)number, convex->face_count),
                box, path->direction);
}

/** It stops once no lane matters. */
ALWAYS_INLINE void cross_planes(const wide_convex *convex, const box_path *path,
                                slope_cutoff cutoff, wide_interval *inside, wide normal[3]) {
    const wide_box box = box_seen_from(convex, path->center, path->half);
    slope_interval slopes = inside_no_slopes();
    cross_plane(convex, 0, &box, path, &slopes);
    for (uint32_t i = 1; UNLIKELY(i < convex->hulls.planes) &&
                         wide_any(still_matters(&cutoff, slopes.enter, slopes.exit, slopes.touch));
         i++) {
        cross_plane(convex, i, &box, path, &slopes);
    }
    const wide seam = wide_select(slopes.buried, 0.0, SEAM_ROUNDING * slopes.pace);
    const wide_mask wins = wide_less(slopes.pace, 1.0 / ALONG_PLANE) &
                           wide_at_least(slopes.enter + seam, inside->enter);
    /* Only a slope that leans towards the face which is entered can lie in front of others' faces
     * in that plane. A wedge's upright side must not hide the floor that is level with its top. */
    wide_mask leans = wide_where(false);
    FOR_AXES (a) {
        normal[a] = slopes.normal[a];
        leans |=
            wide_equal(inside->face, (double)a) &
            wide_less(normal[a] * path->direction[a], -NEGLIGIBLE * wide_abs(path->direction[a]));
    }
    const wide earliest = wide_select(leans, -NEVER, inside->enter);
    inside->enter = wide_max(inside->enter, slopes.enter);
    inside->rank = wide_select(wins, wide_max(inside->enter - seam, earliest), inside->enter);
    inside->exit = wide_min(inside->exit, slopes.exit);
    inside->touch = wide_max(inside->touch, slopes.touch);
    inside->face = wide_select(wins, FACE_SLOPED, inside->face);
    inside->pace = wide_select(wins, slopes.pace, inside->pace);
}

/** Turned boxes meet exactly, so no slab needs to win near ties. */
ALWAYS_INLINE void cross_turned(const wide_convex *convex, const box_path *path,
                                slope_cutoff cutoff, wide_interval *inside, wide normal[3]) {
    const wide center[3] = {path->center[0] - convex->origin[0],
                            path->center[1] - convex->origin[1],
                            path->center[2] - convex->origin[2]};
    slab_interval slabs;
    slabs.enter = inside->enter;
    slabs.exit = inside->exit;
    slabs.touch = inside->touch;
    const wide_mask met =
        cross_slabs(convex->slabs, center, path->half, path->direction, &cutoff, &slabs);
    inside->exit = wide_select(met, slabs.exit, wide_select(cutoff.wanted, -NEVER, inside->exit));
    if (!wide_any(met)) {
        return;
    }
    const wide_mask wins = met & wide_less(slabs.pace, 1.0 / ALONG_PLANE);
    FOR_AXES (a) {
        normal[a] = wide_select(wins, slabs.normal[a], normal[a]);
    }
    inside->enter = wide_select(met, slabs.enter, inside->enter);
    inside->rank = wide_select(met, slabs.enter, inside->rank);
    inside->touch = wide_select(met, slabs.touch, inside->touch);
    inside->face = wide_select(wins, FACE_SLOPED, inside->face);
    inside->pace = wide_select(wins, slabs.pace, inside->pace);
}

/** Narrows an interval in the bounds to the one in the obstacle. `normal` is set for FACE_SLOPED.
 */
ALWAYS_INLINE void cross_slopes_of(const wide_convex *convex, const box_path *path,
                                   slope_cutoff cutoff, wide_interval *inside, wide normal[3]) {
    if (convex->hulls.planes) {
        cross_planes(convex, path, cutoff, inside, normal);
    }
    cutoff.wanted &= convex->is_turned;
    if (wide_any(cutoff.wanted)) {
        cross_turned(convex, path, cutoff, inside, normal);
    }
}

ALWAYS_INLINE wide_mask is_met(const wide_interval *inside) {
    return wide_at_most(wide_max(inside->enter, 0.0), inside->exit);
}

/** The lanes that miss even the bounds may get only the interval in those. An exit after `watched`
 *  may be later than the true one. */
ALWAYS_INLINE wide_interval cross_convex(const wide_convex *convex, const box_path *path,
                                         wide_mask wanted, wide watched, wide normal[3]) {
    wide_interval inside = cross_bounds(&convex->bounds, path);
    FOR_AXES (a) {
        normal[a] = wide_number(0.0);
    }
    wanted &= is_met(&inside);
    if (wide_any(wanted)) {
        cross_slopes_of(convex, path, (slope_cutoff){wanted, wide_number(NEVER), watched}, &inside,
                        normal);
    }
    return inside;
}

/** Fills in the normal of the lanes whose face is on an axis. */
ALWAYS_INLINE void set_axis_normal(wide face, const wide direction[3], wide normal[3]) {
    FOR_AXES (a) {
        normal[a] = wide_select(wide_equal(face, (double)a),
                                wide_select(wide_greater(direction[a], 0.0), -1.0, 1.0),
                                wide_select(wide_equal(face, FACE_SLOPED), normal[a], 0.0));
    }
}

#endif
