/* Vectors in float64, for the oracle and the tests. */
#ifndef TESTS_ORACLE_VEC_H
#define TESTS_ORACLE_VEC_H

#include <math.h>

typedef struct vec {
    double v[3];
} vec;

#define VEC(x, y, z) ((vec){{(double)(x), (double)(y), (double)(z)}})
/** From any struct with the members x, y and z. */
#define VEC_OF(s) VEC((s).x, (s).y, (s).z)

/** a + b * scale */
static inline vec vec_step(vec a, vec b, double scale) {
    return VEC(a.v[0] + b.v[0] * scale, a.v[1] + b.v[1] * scale, a.v[2] + b.v[2] * scale);
}

static inline vec vec_add(vec a, vec b) {
    return vec_step(a, b, 1);
}

static inline vec vec_sub(vec a, vec b) {
    return vec_step(a, b, -1);
}

static inline vec vec_scale(vec a, double scale) {
    return VEC(a.v[0] * scale, a.v[1] * scale, a.v[2] * scale);
}

static inline double vec_dot(vec a, vec b) {
    return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2];
}

static inline vec vec_cross(vec a, vec b) {
    return VEC(a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
               a.v[0] * b.v[1] - a.v[1] * b.v[0]);
}

static inline double vec_length(vec a) {
    return sqrt(vec_dot(a, a));
}

static inline double vec_distance(vec a, vec b) {
    return vec_length(vec_sub(a, b));
}

/** Zero stays zero. */
static inline vec vec_unit(vec a) {
    double length = vec_length(a);
    return length > 0 ? VEC(a.v[0] / length, a.v[1] / length, a.v[2] / length) : a;
}

static inline vec vec_axis(int axis, double length) {
    vec result = {{0}};
    result.v[axis] = length;
    return result;
}

#endif
