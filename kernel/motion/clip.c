#include "motion/clip.h"

/** A normal or a crease with less than this upwards or sideways has none. */
#define NEGLIGIBLE 1e-6

static void add_scaled(double to[3], const double vector[3], double scale) {
    for (int a = 0; a < 3; a++) {
        to[a] += vector[a] * scale;
    }
}

static bool is_steep(const touched *face) {
    return !face->walkable && face->normal[1] > NEGLIGIBLE;
}

/** Ground keeps the motion's horizontal part, and so holds a box still under gravity. A steep slope
 *  is a wall to the horizontal part, so that pushing at it gains no height and slows no slide. */
static void clip_to_face(const touched *face, double motion[3]) {
    const double *normal = face->normal, level[3] = {normal[0], 0.0, normal[2]};
    if (face->walkable) {
        motion[1] = -dot3(level, motion) / normal[1];
        return;
    }
    if (is_steep(face)) {
        double excess = dot3(level, motion) + max_f64(motion[1], 0.0) * normal[1];
        add_scaled(motion, level, -min_f64(excess, 0.0) / dot3(level, level));
    }
    add_scaled(motion, normal, -min_f64(dot3(normal, motion), 0.0));
}

/** False when the two are parallel. */
static bool clip_to_crease(const body *box, const touched *one, const touched *other,
                           double motion[3]) {
    const double *m = one->normal, *n = other->normal;
    const double crease[3] = {m[1] * n[2] - m[2] * n[1], m[2] * n[0] - m[0] * n[2],
                              m[0] * n[1] - m[1] * n[0]};
    const double level[3] = {crease[0], 0.0, crease[2]};
    const double *measure = one->walkable || other->walkable ? level : crease;
    if (dot3(measure, measure) < NEGLIGIBLE * NEGLIGIBLE) {
        return false;
    }
    double share = dot3(measure, motion) / dot3(measure, measure);
    if (measure == crease && (is_steep(one) || is_steep(other)) &&
        crease[1] * share > max_f64(motion[1], 0.0)) {
        double flatness = sqrt(dot3(level, level) / dot3(crease, crease));
        if (!tuff_body_can_walk_on(box, (double[3]){0.0, flatness, 0.0})) {
            share = motion[1] > 0.0 ? motion[1] / crease[1]
                                    : motion[1] * crease[1] / dot3(crease, crease);
        }
    }
    for (int a = 0; a < 3; a++) {
        motion[a] = crease[a] * share;
    }
    return true;
}

static bool enters(const touched *face, const double motion[3]) {
    return dot3(face->normal, motion) <
           -ALONG_PLANE * (fabs(motion[0]) + fabs(motion[1]) + fabs(motion[2]));
}

static bool is_allowed(const surfaces *touching, const double motion[3]) {
    bool allowed = true;
    for (int i = 0; i < touching->count; i++) {
        allowed &= !enters(&touching->list[i], motion);
    }
    return allowed;
}

void tuff_clip_motion(const body *box, const surfaces *touching, const double wish[3],
                      double clipped[3]) {
    const size_t size = 3 * sizeof *wish;
    memcpy(clipped, wish, size);
    if (is_allowed(touching, clipped)) {
        return;
    }
    for (int i = 0; i < touching->count; i++) {
        memcpy(clipped, wish, size);
        if (enters(&touching->list[i], wish)) {
            clip_to_face(&touching->list[i], clipped);
            if (is_allowed(touching, clipped)) {
                return;
            }
        }
    }
    for (int i = 0; i < touching->count; i++) {
        for (int other = 0; other < i; other++) {
            memcpy(clipped, wish, size);
            if (clip_to_crease(box, &touching->list[i], &touching->list[other], clipped) &&
                is_allowed(touching, clipped)) {
                return;
            }
        }
    }
    memset(clipped, 0, size);
}
