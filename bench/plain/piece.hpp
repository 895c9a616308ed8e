// The plain baseline's tests against one piece of a partial block. A ramp's slope runs along an
// axis, so its bounds and its one plane are all the separating axes that a box needs.
#ifndef TUFF_BENCH_PIECE_HPP
#define TUFF_BENCH_PIECE_HPP

#include <algorithm>
#include <limits>

#include "plain/grid.hpp"

namespace bench {

/** How far the nearest corner of a box lies above a piece's slope. */
inline double height_above_slope(const Piece &piece, const Vec &center, const Vec &half) {
    Vec steepness{std::abs(piece.normal[0]), std::abs(piece.normal[1]), std::abs(piece.normal[2])};
    return dot(piece.normal, center) - dot(steepness, half) - piece.distance;
}

/** `center` is in the coordinates of the piece's cell, here and below. */
inline bool overlaps(const Piece &piece, const Vec &center, const Vec &half) {
    bool inside = !piece.sloped || height_above_slope(piece, center, half) < 0.0;
    for (size_t axis = 0; axis < 3; axis++) {
        inside &= center[axis] + half[axis] > piece.min[axis];
        inside &= center[axis] - half[axis] < piece.max[axis];
    }
    return inside;
}

/** The player, less the depth that counts as touching. */
constexpr Vec slim_player{player[0] - touch, player[1] - touch, player[2] - touch};

struct Impact {
    double distance = std::numeric_limits<double>::infinity(); /**< Negative from inside. */
    Vec normal{};
};

/** Where a box first meets a piece. `inverse` is one over each component of `direction`. */
inline Impact sweep(const Piece &piece, const Vec &center, const Vec &half, const Vec &direction,
                    const Vec &inverse) {
    double leave = std::numeric_limits<double>::infinity();
    Impact entry{-leave, {}};
    for (size_t axis = 0; axis < 3; axis++) {
        double low = (piece.min[axis] - half[axis] - center[axis]) * inverse[axis];
        double high = (piece.max[axis] + half[axis] - center[axis]) * inverse[axis];
        leave = std::min(leave, std::max(low, high));
        if (std::min(low, high) > entry.distance) {
            entry = {std::min(low, high), {}};
            entry.normal[axis] = direction[axis] > 0.0 ? -1.0 : 1.0;
        }
    }
    if (piece.sloped) {
        double height = height_above_slope(piece, center, half);
        double descent = -dot(piece.normal, direction);
        if (descent > 0.0 && height / descent > entry.distance) {
            entry = {height / descent, piece.normal};
        } else if (descent <= 0.0 && height >= 0.0) {
            return {};
        } else if (descent < 0.0) {
            leave = std::min(leave, height / descent);
        }
    }
    return entry.distance < leave && leave > 0.0 ? entry : Impact{};
}

} // namespace bench

#endif
