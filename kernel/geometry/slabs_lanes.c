#include "geometry/slabs.h"

#define FACE_SLABS 3
#define ALL_SLABS 12
#define NO_AXIS 3

typedef struct slab {
    wide normal[3]; /**< A face's is of unit length. */
    wide radius;
    wide_mask counts; /**< Not where it repeats the bounds or a face, as the turn's zeros tell. */
    int across;       /**< The axis on which every lane's normal is zero, or NO_AXIS. */
} slab;

ALWAYS_INLINE wide_mask is_zero(wide value) {
    return wide_equal(value, 0.0);
}

ALWAYS_INLINE slab slab_of(const wide_slabs *slabs, int number) {
    const wide(*turn)[3] = slabs->turn;
    if (number < FACE_SLABS) {
        const int a = (number + 1) % 3; /* The deck first: most boxes miss by that. */
        const wide_mask x = is_zero(turn[0][a]), y = is_zero(turn[1][a]), z = is_zero(turn[2][a]);
        return (slab){{turn[0][a], turn[1][a], turn[2][a]},
                      slabs->half[a],
                      ~((x & y) | (z & (x | y))),
                      NO_AXIS};
    }
    /* The edge along its own axis `a`, crossed with the world's axis `i`. */
    const int a = number / 3 - 1, b = (a + 1) % 3, c = (a + 2) % 3;
    const int i = number % 3, j = (i + 1) % 3, k = (i + 2) % 3;
    slab bevel = {.radius =
                      wide_abs(turn[i][c]) * slabs->half[b] + wide_abs(turn[i][b]) * slabs->half[c],
                  .counts = ~(is_zero(turn[i][b]) | is_zero(turn[i][c]) | is_zero(turn[j][a]) |
                              is_zero(turn[k][a])),
                  .across = i};
    bevel.normal[j] = turn[k][a];
    bevel.normal[k] = -turn[j][a];
    return bevel;
}

ALWAYS_INLINE wide dot_but_for(int axis, const wide one[3], const wide other[3]) {
    const int j = (axis + 1) % 3, k = (axis + 2) % 3;
    return axis == NO_AXIS ? wide_dot(one, other) : one[j] * other[j] + one[k] * other[k];
}

ALWAYS_INLINE wide along_slab(const slab *one, const wide vector[3]) {
    return dot_but_for(one->across, one->normal, vector);
}

ALWAYS_INLINE wide reach_in_slab(const slab *one, const wide half[3]) {
    const wide sizes[3] = {wide_abs(one->normal[0]), wide_abs(one->normal[1]),
                           wide_abs(one->normal[2])};
    return dot_but_for(one->across, sizes, half);
}

ALWAYS_INLINE void scale_vector(const wide vector[3], wide scale, wide to[3]) {
    FOR_AXES (a) {
        to[a] = vector[a] * scale;
    }
}

ALWAYS_INLINE wide length_or_one(const wide vector[3], wide_mask wanted) {
    return wide_sqrt(wide_select(wanted, wide_dot(vector, vector), 1.0));
}

/** The normal is left of any length, and `pace` as the speed along it. */
ALWAYS_INLINE void cross_slab(const slab *one, const wide_box *box, const wide direction[3],
                              wide_mask wanted, slab_interval *inside) {
    const wide rate = along_slab(one, direction), offset = along_slab(one, box->core_center),
               reach = one->radius + reach_in_slab(one, box->core_half);
    wanted &= one->counts;
    const wide_mask moves = wanted & wide_greater(wide_abs(rate), PARALLEL);
    const wide inverse = -1.0 / wide_select(moves, rate, 1.0), pace = wide_abs(inverse);
    const wide middle = offset * inverse, enter = middle - reach * pace,
               touch = along_slab(one, box->center) * inverse -
                       (one->radius + reach_in_slab(one, box->half)) * pace;
    const wide_mask last = moves & wide_at_least(enter, inside->enter);
    inside->enter = wide_select(last, enter, inside->enter);
    inside->pace = wide_select(last, rate, inside->pace);
    FOR_AXES (a) {
        inside->normal[a] = wide_select(last, one->normal[a], inside->normal[a]);
    }
    inside->touch = wide_select(moves, wide_max(inside->touch, touch), inside->touch);
    inside->exit = wide_select(moves, wide_min(inside->exit, middle + reach * pace), inside->exit);
    inside->exit = wide_select(wanted & ~moves & wide_greater(wide_abs(offset), reach),
                               -2.0 * NEVER, inside->exit);
}

/** Where the core is wholly within two of the faces' slabs at two times, and so between those can
 *  only cross a face of the third. */
ALWAYS_INLINE wide_mask avoids_edges(const wide_slabs *slabs, const wide_box *box,
                                     const wide direction[3], wide begin, wide end) {
    wide_mask within[FACE_SLABS];
    UNROLLED
    for (int number = 0; number < FACE_SLABS; number++) {
        const slab face = slab_of(slabs, number);
        const wide rate = along_slab(&face, direction),
                   offset = along_slab(&face, box->core_center);
        within[number] =
            wide_less(wide_max(wide_abs(offset + rate * begin), wide_abs(offset + rate * end)),
                      face.radius - reach_in_slab(&face, box->core_half));
    }
    return (within[0] & within[1]) | (within[2] & (within[0] | within[1]));
}

wide_mask cross_slabs(const wide_slabs *slabs, const wide center[3], const wide half[3],
                      const wide direction[3], const slope_cutoff *cutoff, slab_interval *inside) {
    const wide_box box = wide_box_of(center, half);
    slab_interval crossed = {.enter = inside->enter, .exit = inside->exit, .touch = inside->touch};
    UNROLLED
    for (int number = 0; number < FACE_SLABS; number++) {
        const slab face = slab_of(slabs, number);
        cross_slab(&face, &box, direction, cutoff->wanted, &crossed);
    }
    wide_mask matters = still_matters(cutoff, crossed.enter, crossed.exit, crossed.touch);
    if (!wide_any(matters)) {
        return matters;
    }
    const wide begin = wide_max(crossed.enter, 0.0);
    const wide_mask near_edges =
        matters & ~avoids_edges(slabs, &box, direction, begin, wide_max(begin, cutoff->watched));
    wide length = wide_number(1.0);
    if (wide_any(near_edges)) {
        const wide face[3] = {crossed.normal[0], crossed.normal[1], crossed.normal[2]};
        UNROLLED
        for (int number = FACE_SLABS; number < ALL_SLABS; number++) {
            const slab bevel = slab_of(slabs, number);
            cross_slab(&bevel, &box, direction, near_edges, &crossed);
        }
        matters = still_matters(cutoff, crossed.enter, crossed.exit, crossed.touch);
        length = length_or_one(crossed.normal, ~(wide_equal(crossed.normal[0], face[0]) &
                                                 wide_equal(crossed.normal[1], face[1]) &
                                                 wide_equal(crossed.normal[2], face[2])));
        scale_vector(crossed.normal, 1.0 / length, crossed.normal);
    }
    const wide rate = crossed.pace;
    scale_vector(crossed.normal, wide_select(wide_greater(rate, 0.0), -1.0, 1.0), crossed.normal);
    crossed.pace = length / wide_max(wide_abs(rate), PARALLEL);
    *inside = crossed;
    return matters;
}

wide_mask core_in_slabs(const wide_slabs *slabs, const wide_box *box, wide_mask wanted) {
    UNROLLED
    for (int number = 0; number < ALL_SLABS; number++) {
        const slab one = slab_of(slabs, number);
        if (number == FACE_SLABS && !wide_any(wanted)) {
            break;
        }
        wanted &= ~one.counts | wide_at_most(wide_abs(along_slab(&one, box->core_center)),
                                             one.radius + reach_in_slab(&one, box->core_half));
    }
    return wanted;
}

void shorten_exit(const wide_slabs *slabs, const wide_box *box, wide_mask wanted, wide_exit *way) {
    UNROLLED
    for (int number = 0; number < ALL_SLABS; number++) {
        const slab one = slab_of(slabs, number);
        const wide_mask counts = wanted & one.counts;
        const wide offset = along_slab(&one, box->center),
                   scale = 1.0 / length_or_one(one.normal, counts),
                   distance =
                       (one.radius + reach_in_slab(&one, box->half) - wide_abs(offset)) * scale;
        wide normal[3];
        scale_vector(one.normal, wide_select(wide_less(offset, 0.0), -scale, scale), normal);
        keep_shorter(way, counts & wide_less(distance, way->distance), distance, normal);
    }
}

void shorten_exit_on_axis(const wide_slabs *slabs, const wide_box *box, int axis, bool forward,
                          wide_mask wanted, wide_exit *way) {
    wide_mask found = wide_where(false);
    UNROLLED
    for (int number = 0; number < ALL_SLABS; number++) {
        const slab one = slab_of(slabs, number);
        if (one.across == axis) {
            continue;
        }
        const wide rate = forward ? one.normal[axis] : -one.normal[axis],
                   sign = wide_select(wide_less(rate, 0.0), -1.0, 1.0);
        const wide_mask leaves =
            wanted & one.counts &
            wide_greater(rate * rate, along_slab(&one, one.normal) * (NEGLIGIBLE * NEGLIGIBLE));
        const wide distance =
            (one.radius + reach_in_slab(&one, box->half) - along_slab(&one, box->center) * sign) /
            wide_select(leaves, wide_abs(rate), 1.0);
        const wide_mask shorter = leaves & wide_less(distance, way->distance);
        wide normal[3];
        scale_vector(one.normal, sign, normal);
        keep_shorter(way, shorter, distance, normal);
        found |= shorter;
    }
    scale_vector(way->normal, 1.0 / length_or_one(way->normal, found), way->normal);
}

void top_of_slabs(const wide_slabs *slabs, const wide_box *box, wide_top *top) {
    const wide foot[3] = {box->center[0], box->center[1] - box->half[1], box->center[2]},
               underside[3] = {box->half[0], wide_number(0.0), box->half[2]};
    *top = (wide_top){.holds = wide_where(true)};
    wide_mask all_before = wide_where(true);
    UNROLLED
    for (int number = 0; number < FACE_SLABS; number++) {
        const slab face = slab_of(slabs, number);
        const wide sign = wide_select(wide_less(face.normal[1], 0.0), -1.0, 1.0),
                   offset = along_slab(&face, foot) * sign, reach = reach_in_slab(&face, underside);
        const wide_mask flatter = wide_greater(wide_abs(face.normal[1]), top->normal[1]),
                        within = wide_less(wide_abs(offset) + reach, face.radius);
        FOR_AXES (a) {
            top->normal[a] = wide_select(flatter, face.normal[a] * sign, top->normal[a]);
        }
        top->gap = wide_select(flatter, offset - reach - face.radius, top->gap);
        top->holds = (flatter & all_before) | (~flatter & top->holds & within);
        all_before &= within;
    }
}
