#include "workload/fleet.hpp"

#include "workload/inputs.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

constexpr double spacing = 64.0, altitude = 256.0;
constexpr float most_tilt = 0.15f, eye_height = 1.62f;

/** A hollow hull and its deck, with a rail, a cabin, two masts and scattered crates. */
bool is_cube(int x, int y, int z, Random &random) {
    bool on_rim = x % (Ship::side - 1) == 0 || z % (Ship::side - 1) == 0;
    if (y <= Ship::deck) {
        return on_rim || y % Ship::deck == 0;
    }
    bool in_cabin = x > 10 && x < 21 && z < 6 && y < 13, in_mast = x == 16 && (z == 12 || z == 24);
    return in_cabin || in_mast ||
           (y == Ship::deck + 1 && (on_rim || random.between(0.0f, 1.0f) < 0.05f));
}

tuff_vec3 cross(tuff_vec3 a, tuff_vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

tuff_dvec3 in_world(const Ship &ship, tuff_vec3 point) {
    const tuff_quat &q = ship.rotation;
    tuff_vec3 once = cross({q.x, q.y, q.z}, point), twice = cross({q.x, q.y, q.z}, once);
    return {ship.position.x + point.x + 2 * (q.w * once.x + twice.x),
            ship.position.y + point.y + 2 * (q.w * once.y + twice.y),
            ship.position.z + point.z + 2 * (q.w * once.z + twice.z)};
}

} // namespace

std::vector<Ship> make_fleet(size_t count) {
    std::vector<Ship> fleet(count);
    Random random;
    for (size_t i = 0; i < count; i++) {
        Ship &ship = fleet[i];
        tuff_vec3 yaw = random.bearing(0.0f), tilt = random.in_cube(most_tilt / 2);
        float scale = 1.0f / std::sqrt(1.0f + tilt.x * tilt.x + tilt.z * tilt.z);
        ship.rotation = {tilt.x * scale, yaw.x * scale, tilt.z * scale, yaw.z * scale};
        tuff_dvec3 middle = in_world(ship, {Ship::side / 2.0f, 0.0f, Ship::side / 2.0f});
        size_t column = i % 10, line = i / 10;
        ship.position = {static_cast<double>(column) * spacing - middle.x, altitude,
                         static_cast<double>(line) * spacing - middle.z};
        for (int cell = 0; cell < Ship::height * Ship::side * Ship::side; cell++) {
            int x = cell % Ship::side, row = cell / Ship::side;
            ship.rows[static_cast<size_t>(row)] |=
                uint64_t{is_cube(x, row / Ship::side, row % Ship::side, random)} << x;
        }
    }
    return fleet;
}

void make_inputs_aboard(Job &job) {
    make_inputs(job);
    const std::vector<Ship> fleet = make_fleet(job.company_size);
    Random random;
    for (size_t row = 0; row < job.rows; row++) {
        auto number = static_cast<size_t>(random.between(0.0f, static_cast<float>(fleet.size())));
        float x = random.between(1.0f, 15.0f), z = random.between(7.0f, Ship::side - 1.0f);
        tuff_dvec3 at = in_world(fleet[number % fleet.size()], {row % 2 ? x : Ship::side - x + 0.5f,
                                                                Ship::deck + 1 + eye_height, z});
        job.steps[0].position.set(row, at.x, at.y, at.z);
    }
    job.is_aboard = true;
}

} // namespace bench
