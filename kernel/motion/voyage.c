#include "motion/voyage.h"

/** Up to this half angle, the series below are right to a double's last bits. */
#define SMALL_ANGLE 0x1p-5

static double speed_of_spin(const ship *one) {
    const double spin[3] = {one->spin.x, one->spin.y, one->spin.z};
    return sqrt(dot3(spin, spin));
}

/** By series and doubling, because libm's sine and cosine differ between platforms. */
static void sine_and_cosine(double angle, double *sine, double *cosine) {
    int doublings = 0;
    for (; fabs(angle) > SMALL_ANGLE; doublings++) {
        angle /= 2;
    }
    const double square = angle * angle;
    double s = angle * (1 - square / 6 * (1 - square / 20 * (1 - square / 42))),
           c = 1 - square / 2 * (1 - square / 12 * (1 - square / 30));
    for (; doublings > 0; doublings--) {
        const double length = c * c + s * s, doubled = 2 * s * c / length;
        c = (c * c - s * s) / length;
        s = doubled;
    }
    *sine = s;
    *cosine = c;
}

static tuff_quat rotation_after(const ship *one, double seconds) {
    const double speed = speed_of_spin(one);
    if (speed * seconds == 0.0) {
        return one->rotation;
    }
    double sine, w;
    sine_and_cosine(speed * seconds / 2, &sine, &w);
    const tuff_quat q = one->rotation;
    const double x = one->spin.x / speed * sine, y = one->spin.y / speed * sine,
                 z = one->spin.z / speed * sine;
    const double turned[3] = {w * q.x + x * q.w + y * q.z - z * q.y,
                              w * q.y + y * q.w + z * q.x - x * q.z,
                              w * q.z + z * q.w + x * q.y - y * q.x},
                 real = w * q.w - x * q.x - y * q.y - z * q.z;
    const double length = sqrt(dot3(turned, turned) + real * real);
    return (tuff_quat){(float)(turned[0] / length), (float)(turned[1] / length),
                       (float)(turned[2] / length), (float)(real / length)};
}

/** An arc is no shorter than its chord, and no chord is longer than two radii. */
static double chord_of_spin(const ship *one, float seconds) {
    return min_f64(speed_of_spin(one) * seconds, 2.0);
}

float tuff_reach_of_spin(const ship *one, float seconds) {
    double corner[3];
    for (int a = 0; a < 3; a++) {
        corner[a] = max_f64(fabs(one->bounds[0][a]), fabs(one->bounds[1][a]));
    }
    const double chord = chord_of_spin(one, seconds);
    return chord > 0.0 ? (float)((chord + 0x1p-20) * sqrt(dot3(corner, corner))) : 0.0f;
}

static void find_swing(const ship *start, const ship *end, float seconds, voyage *trip) {
    const double chord = chord_of_spin(start, seconds),
                 spin[3] = {start->spin.x, start->spin.y, start->spin.z};
    for (int a = 0; chord > 0.0 && a < 3; a++) {
        trip->chord[a] = spin[a] / speed_of_spin(start) * chord;
        for (int b = 0; b < 3; b++) {
            trip->swing[a][b] =
                dot3(end->turn[a], start->turn[b]) - dot3(start->turn[a], start->turn[b]);
        }
    }
}

void tuff_plan_voyages(const tuff_entities *entities, float *const along[3], float seconds,
                       ship *ends, voyage *voyages, entity_motion *others) {
    float most_swing = 0.0f;
    for (size_t i = 0; i < entities->fleet.count; i++) {
        const ship *stored = &entities->fleet.ships[i];
        ship other = *stored;
        other.rotation = rotation_after(stored, others->done ? -seconds : seconds);
        tuff_place_ship(&other, position_of_row(entities, stored->row));
        voyages[i] = (voyage){0};
        for (int a = 0; a < 3; a++) {
            voyages[i].travel[a] = along[a][stored->row];
            other.origin.at[a] += grid_floor(voyages[i].travel[a]);
            other.position[a] = grid_to_f64(other.origin.at[a]);
        }
        ends[i] = others->done ? *stored : other;
        find_swing(others->done ? &other : stored, &ends[i], seconds, &voyages[i]);
        most_swing = (float)max_f64(most_swing, tuff_reach_of_spin(stored, seconds));
    }
    for (int a = 0; most_swing > 0.0f && a < 3; a++) {
        others->most[a] += most_swing;
        others->along[a] = along[a];
    }
    others->ends = entities->fleet.count > 0 ? ends : NULL;
    others->voyages = voyages;
}

void tuff_spin_ships(tuff_entities *entities, float seconds) {
    for (size_t i = 0; i < entities->fleet.count; i++) {
        ship *one = &entities->fleet.ships[i];
        one->rotation = rotation_after(one, seconds);
    }
}
