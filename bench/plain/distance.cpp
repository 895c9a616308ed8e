// Distances: the cells around a point, nearest first, until none could be nearer.
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** A way from a cell, for a point in its lowest eighth; and the least squared distance there. */
struct Neighbor {
    Cell way;
    double least;
};

std::vector<Neighbor> neighbors_by_distance() {
    const int reach = static_cast<int>(distance_limit);
    auto gap = [](int way) { return way > 0 ? way - 0.5 : way < 0 ? -way - 1.0 : 0.0; };
    std::vector<Neighbor> all;
    for (int y = -reach - 1; y <= reach; y++) {
        for (int z = -reach - 1; z <= reach; z++) {
            for (int x = -reach - 1; x <= reach; x++) {
                Vec apart{gap(x), gap(y), gap(z)};
                all.push_back({{x, y, z}, dot(apart, apart)});
            }
        }
    }
    std::stable_sort(all.begin(), all.end(), [](const Neighbor &a, const Neighbor &b) {
        return a.least < b.least || (a.least == b.least && a.way == Cell{} && b.way != Cell{});
    });
    return all;
}

double squared_distance(const Piece &piece, const Vec &point) {
    Vec nearest;
    for (size_t axis = 0; axis < 3; axis++) {
        nearest[axis] = std::min(std::max(point[axis], piece.min[axis]), piece.max[axis]);
    }
    if (piece.sloped && dot(piece.normal, nearest) > piece.distance) {
        size_t run = piece.normal[0] != 0.0 ? 0 : 2;
        double height = dot(piece.normal, point) - piece.distance;
        nearest[run] =
            std::clamp(point[run] - height * piece.normal[run], piece.min[run], piece.max[run]);
        nearest[1] = (piece.distance - piece.normal[run] * nearest[run]) / piece.normal[1];
    }
    Vec away{point[0] - nearest[0], point[1] - nearest[1], point[2] - nearest[2]};
    return dot(away, away);
}

} // namespace

Trial plain_distance(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    auto neighbors = std::make_shared<std::vector<Neighbor>>(neighbors_by_distance());
    return row_by_row(job, [cursor, neighbors](const Batch &in, size_t row, Results &out) mutable {
        constexpr Piece cube{{0, 0, 0}, {1, 1, 1}, false, {}, 0};
        constexpr double limit = double{distance_limit} * distance_limit;
        const Vec point = row_of(in.position, row);
        const Cell home = cell_at(point);
        const Vec offset = relative_to(home, point);
        const Cell sign{offset[0] < 0.5 ? 1 : -1, offset[1] < 0.5 ? 1 : -1,
                        offset[2] < 0.5 ? 1 : -1};
        double least = limit;
        auto meet = [&](const Piece &piece, const Cell &owner) {
            least = std::min(least, squared_distance(piece, relative_to(owner, point)));
            return false;
        };
        for (const Neighbor *next = neighbors->data(); next->least < least; next++) {
            Cell cell{home[0] + next->way[0] * sign[0], home[1] + next->way[1] * sign[1],
                      home[2] + next->way[2] * sign[2]};
            Grid::Id id = cursor.at(cell);
            if (id == Grid::cube) {
                meet(cube, cell);
            } else if (id != Grid::air) {
                any_piece(cursor.grid, cell, id, meet);
            }
        }
        out.flags[row] = least == 0.0 ? TUFF_HIT | TUFF_HIT_INSIDE : least < limit;
        out.distance[row] = static_cast<float>(std::sqrt(least));
    });
}

} // namespace bench
