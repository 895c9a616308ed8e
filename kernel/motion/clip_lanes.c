#include "motion/clip.h"

ALWAYS_INLINE void add_scaled(wide to[3], const wide vector[3], wide scale) {
    FOR_AXES (a) {
        to[a] += vector[a] * scale;
    }
}

ALWAYS_INLINE wide quotient_where(wide_mask mask, wide dividend, wide divisor) {
    return wide_select(mask, dividend, 0.0) / wide_select(mask, divisor, 1.0);
}

ALWAYS_INLINE wide_mask is_steep(const surface *face) {
    return ~face->walkable & wide_greater(face->normal[1], NEGLIGIBLE);
}

/** Ground keeps the motion's horizontal part, and so holds a box still under gravity. A steep slope
 *  is a wall to the horizontal part, so that pushing at it gains no height and slows no slide. */
static void clip_to_face(const surface *face, const wide wish[3], wide motion[3]) {
    const wide *normal = face->normal, level[3] = {normal[0], wide_number(0.0), normal[2]};
    const wide across = wide_dot(level, wish);
    const wide on_ground[3] = {wish[0], quotient_where(face->walkable, -across, normal[1]),
                               wish[2]};
    const wide excess = wide_min(across + wide_max(wish[1], 0.0) * normal[1], 0.0);
    FOR_AXES (a) {
        motion[a] = wish[a];
    }
    add_scaled(motion, level, quotient_where(is_steep(face), -excess, wide_dot(level, level)));
    add_scaled(motion, normal, -wide_min(wide_dot(normal, motion), 0.0));
    copy_vector(motion, on_ground, face->walkable);
}

/** Returns where the two are not parallel. */
static wide_mask clip_to_crease(const body *box, const surface *one, const surface *other,
                                const wide wish[3], wide motion[3]) {
    const wide *m = one->normal, *n = other->normal;
    const wide crease[3] = {m[1] * n[2] - m[2] * n[1], m[2] * n[0] - m[0] * n[2],
                            m[0] * n[1] - m[1] * n[0]};
    const wide_mask on_ground = one->walkable | other->walkable;
    const wide measure[3] = {crease[0], wide_select(on_ground, 0.0, crease[1]), crease[2]},
               size = wide_dot(measure, measure);
    const wide_mask crosses = wide_at_least(size, NEGLIGIBLE * NEGLIGIBLE);
    wide share = quotient_where(crosses, wide_dot(measure, wish), size);
    wide_mask climbs = crosses & ~on_ground & (is_steep(one) | is_steep(other)) &
                       wide_greater(crease[1] * share, wide_max(wish[1], 0.0));
    if (wide_any(climbs)) {
        const wide_mask rises = wide_greater(wish[1], 0.0);
        climbs &= ~can_walk_on(
            box,
            wide_sqrt(quotient_where(climbs, crease[0] * crease[0] + crease[2] * crease[2], size)));
        share = wide_select(climbs,
                            quotient_where(climbs, wide_select(rises, wish[1], wish[1] * crease[1]),
                                           wide_select(rises, crease[1], size)),
                            share);
    }
    FOR_AXES (a) {
        motion[a] = crease[a] * share;
    }
    return crosses;
}

ALWAYS_INLINE wide_mask enters(const surface *face, const wide motion[3]) {
    return wide_less(wide_dot(face->normal, motion),
                     -ALONG_PLANE *
                         (wide_abs(motion[0]) + wide_abs(motion[1]) + wide_abs(motion[2])));
}

/** Gives `motion` to those of `offered` that no surface forbids it, and returns the lanes left
 * open. */
static wide_mask accept(const surfaces *touching, const wide motion[3], wide_mask offered,
                        wide_mask open, wide clipped[3]) {
    for (int i = 0; i < touching->count; i++) {
        offered &= ~enters(&touching->list[i], motion);
    }
    copy_vector(clipped, motion, offered & open);
    return open & ~offered;
}

static void clip_to_slopes(const body *box, const surfaces *touching, const wide wish[3],
                           wide_mask open, wide clipped[3]) {
    const surface *list = touching->list;
    wide motion[3];
    open = accept(touching, wish, open, open, clipped);
    for (int i = 0; i < touching->count && wide_any(open); i++) {
        clip_to_face(&list[i], wish, motion);
        open = accept(touching, motion, enters(&list[i], wish), open, clipped);
    }
    for (int i = 1; i < touching->count; i++) {
        for (int other = 0; other < i && wide_any(open); other++) {
            const wide_mask crosses = clip_to_crease(box, &list[i], &list[other], wish, motion);
            open = accept(touching, motion, crosses, open, clipped);
        }
    }
    FOR_AXES (a) {
        clipped[a] = wide_select(open, 0.0, clipped[a]);
    }
}

/** A face along an axis simply ends the motion on that axis. */
wide_mask clip_motion(const body *box, const surfaces *touching, const wide wish[3],
                      wide clipped[3]) {
    wide_mask sloped = wide_where(false), ended[3] = {sloped, sloped, sloped};
    for (int i = 0; i < touching->count; i++) {
        sloped |= touching->list[i].sloped;
        FOR_AXES (a) {
            ended[a] |= wide_less(touching->list[i].normal[a] * wish[a], 0.0);
        }
    }
    FOR_AXES (a) {
        clipped[a] = wide_select(ended[a], 0.0, wish[a]);
    }
    if (wide_any(sloped)) {
        clip_to_slopes(box, touching, wish, sloped, clipped);
    }
    return sloped;
}
