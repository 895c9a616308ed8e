// The nearest player, by scanning a list of the players.
#include <cmath>

#include "plain/plain.hpp"
#include "workload/inputs.hpp"

namespace bench {

Trial plain_nearest(const Job &job) {
    struct Player {
        tuff_dvec3 center;
        size_t row;
    };
    std::vector<Player> players;
    for (size_t row = 0; row < job.entities.size(); row++) {
        if (job.entities[row].collision_layers & hunted_layer) {
            players.push_back({job.entities[row].center, row});
        }
    }
    return row_by_row(job, [players](const Batch &in, size_t row, Results &out) {
        auto square = [](double offset, double half) {
            double gap = std::abs(offset) - half, outside = (gap + std::abs(gap)) / 2;
            return outside * outside;
        };
        double best = hunting_range * hunting_range;
        size_t nearest = 0;
        for (const Player &player : players) {
            double squared = square(player.center.x - in.position.x[row], player_half.x) +
                             square(player.center.y - in.position.y[row], player_half.y) +
                             square(player.center.z - in.position.z[row], player_half.z);
            if (squared < best && player.row != row) {
                best = squared;
                nearest = player.row + 1;
            }
        }
        out.flags[row] = !nearest ? 0 : best > 0 ? TUFF_HIT : TUFF_HIT | TUFF_HIT_INSIDE;
        out.entity[row] = nearest;
    });
}

} // namespace bench
