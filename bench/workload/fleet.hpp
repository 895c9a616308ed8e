// A fleet of turned ships of 32 x 16 x 32 blocks, each with a grid of its own.
#ifndef TUFF_BENCH_FLEET_HPP
#define TUFF_BENCH_FLEET_HPP

#include <array>

#include "workload/stage.hpp"

namespace bench {

struct Ship {
    static constexpr int side = 32, height = 16, deck = 7;

    tuff_dvec3 position;
    tuff_quat rotation;
    /** Bit x of `rows[y * side + z]` is set for a cube. */
    std::array<uint64_t, size_t{height} * side> rows;
};

/** Pitched, rolled and turned, in a square with about a ship's width between them. */
std::vector<Ship> make_fleet(size_t count);
/** Those ships in a committed store. */
std::shared_ptr<tuff_entities> launch_fleet(const Context &context, size_t count);
/** For each row, the centre of a player on one of the decks. */
std::vector<tuff_dvec3> places_aboard(const Job &job);
/** make_inputs(), with the players there. */
void make_inputs_aboard(Job &job);

} // namespace bench

#endif
