#include "scn/placement.h"

#include <math.h>

/* Files hold floats, so a quarter turn is only this near to one. */
#define NEGLIGIBLE 1e-6

placement tuff_placement_compose(const placement *outer, const placement *inner) {
    placement both = {0};
    for (int row = 0; row < 3; row++) {
        for (int k = 0; k < 3; k++) {
            for (int column = 0; column < 3; column++) {
                both.matrix[row][column] += outer->matrix[row][k] * inner->matrix[k][column];
            }
            both.position[row] += outer->matrix[row][k] * inner->position[k];
        }
        both.position[row] += outer->position[row];
    }
    return both;
}

static double snapped(double entry) {
    return fabs(entry) < NEGLIGIBLE                              ? 0
           : fabs(fabs(entry) - 1) < NEGLIGIBLE * NEGLIGIBLE / 2 ? copysign(1, entry)
                                                                 : entry;
}

/* The C library's sine differs from one machine to the next, and a scene must not. */
static double sine_of_degrees(double degrees) {
    double folded = remainder(degrees, 360);
    folded = fabs(folded) > 90 ? copysign(180, folded) - folded : folded;
    double radians = folded / DEGREES_IN_A_RADIAN, series = 1;
    for (int n = 22; n > 0; n -= 2) {
        series = 1 - series * radians * radians / (n * (n + 1));
    }
    return snapped(radians * series);
}

placement tuff_placement_from_degrees(const double angles[3]) {
    placement all = IDENTITY_PLACEMENT;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        placement turn = IDENTITY_PLACEMENT;
        turn.matrix[u][u] = turn.matrix[v][v] = sine_of_degrees(remainder(angles[axis], 360) + 90);
        turn.matrix[v][u] = sine_of_degrees(angles[axis]);
        turn.matrix[u][v] = -turn.matrix[v][u];
        all = tuff_placement_compose(&turn, &all);
    }
    return all;
}

bool tuff_placement_from_quaternion(const double parts[4], placement *out) {
    const double *q = parts;
    double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    *out = IDENTITY_PLACEMENT;
    for (int axis = 0; axis < 3; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        out->matrix[axis][axis] = snapped(1 - scale * (q[u] * q[u] + q[v] * q[v]));
        out->matrix[v][u] = snapped(scale * (q[u] * q[v] + q[axis] * q[3]));
        out->matrix[u][v] = snapped(scale * (q[u] * q[v] - q[axis] * q[3]));
    }
    return isfinite(scale) && scale > 0;
}

placement tuff_placement_without_scale(const placement *where, double scale[3]) {
    const double(*m)[3] = where->matrix;
    double determinant = 0;
    for (int k = 0; k < 3; k++) {
        int u = (k + 1) % 3, v = (k + 2) % 3;
        determinant += m[0][k] * (m[1][u] * m[2][v] - m[1][v] * m[2][u]);
    }
    placement rigid = *where;
    for (int k = 0; k < 3; k++) {
        scale[k] = sqrt(m[0][k] * m[0][k] + m[1][k] * m[1][k] + m[2][k] * m[2][k]);
        /* A mirror counts as a negative scale along X. */
        double signed_scale = k == 0 && determinant < 0 ? -scale[k] : scale[k];
        for (int row = 0; row < 3; row++) {
            rigid.matrix[row][k] = scale[k] > 0 ? m[row][k] / signed_scale : row == k;
        }
    }
    return rigid;
}

bool tuff_placement_is_tilted(const placement *where) {
    for (int column = 0; column < 3; column++) {
        double x = fabs(where->matrix[0][column]), y = fabs(where->matrix[1][column]);
        double z = fabs(where->matrix[2][column]);
        if (x + y + z > fmax(x, fmax(y, z)) * (1 + NEGLIGIBLE)) {
            return true;
        }
    }
    return false;
}

double tuff_placement_reach(const placement *where, const rounded_box *shape, int axis) {
    double straight = 0, round_squared = 0;
    for (int k = 0; k < 3; k++) {
        double round = where->matrix[axis][k] * shape->radius[k];
        straight += fabs(where->matrix[axis][k]) * shape->half[k];
        round_squared += round * round;
    }
    return straight + sqrt(round_squared);
}
