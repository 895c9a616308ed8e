#include "workload/fleet.hpp"

#include "workload/inputs.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

constexpr double spacing = 64.0, altitude = 256.0;
constexpr float most_tilt = 0.15f;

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

std::shared_ptr<tuff_entities> launch_fleet(const Context &context, size_t count) {
    const tuff_part cube = tuff_default_part();
    auto blocks = context.make(tuff_blocks_destroy, tuff_blocks_create);
    auto store = context.make(tuff_entities_destroy, tuff_entities_create);
    context.check(tuff_blocks_define(context.get(), blocks.get(), 1, &cube, 1));
    for (const Ship &plan : make_fleet(count)) {
        auto grid = context.make(tuff_world_destroy, tuff_world_create, blocks.get());
        std::vector<tuff_block> ids;
        for (size_t cell = 0; cell < plan.rows.size() * Ship::side; cell++) {
            ids.push_back(plan.rows[cell / Ship::side] >> cell % Ship::side & 1);
        }
        context.check(tuff_world_set_region(context.get(), grid.get(), {},
                                            {Ship::side - 1, Ship::height - 1, Ship::side - 1},
                                            ids.data(), ids.size(), TUFF_ORDER_YZX));
        tuff_entity_def def = tuff_default_entity_def();
        tuff_ship ship = tuff_default_ship();
        def.kind = TUFF_ENTITY_SOLID;
        def.center = plan.position;
        ship.grid = grid.get();
        ship.rotation = plan.rotation;
        context.check(tuff_entities_add_ships(context.get(), store.get(), &def, &ship, 1, nullptr));
    }
    context.check(tuff_entities_commit(context.get(), store.get()));
    return store;
}

std::vector<tuff_dvec3> places_aboard(const Job &job) {
    const std::vector<Ship> fleet = make_fleet(job.company_size);
    // Walkers drop in from over the crates.
    const float height = Ship::deck + 1 + player_half.y + (is_move(job.kind) ? 1.25f : 0.0f);
    std::vector<tuff_dvec3> places;
    Random random;
    for (size_t row = 0; row < job.rows; row++) {
        auto number = static_cast<size_t>(random.between(0.0f, static_cast<float>(fleet.size())));
        float x = random.between(1.0f, 15.0f), z = random.between(7.0f, Ship::side - 1.0f);
        places.push_back(in_world(fleet[number % fleet.size()],
                                  {row % 2 ? x : Ship::side - x + 0.5f, height, z}));
    }
    return places;
}

void make_inputs_aboard(Job &job) {
    job.is_aboard = true;
    make_inputs(job);
}

} // namespace bench
