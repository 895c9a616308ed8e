// The per-axis mover: Y, then the longer of X and Z, then the other, with a step up if blocked.
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** How far the player can go along an axis before a piece of a partial block. */
[[gnu::noinline]] double room_among_pieces(const Grid &grid, Cell cell, Grid::Id id, Vec center,
                                           size_t axis, int sign, double room) {
    constexpr double never = std::numeric_limits<double>::infinity();
    Vec direction{}, inverse{never, never, never};
    direction[axis] = inverse[axis] = sign;
    any_piece(grid, cell, id, [&](const Piece &piece, const Cell &owner) {
        Impact impact = sweep(piece, relative_to(owner, center), slim_player, direction, inverse);
        if (impact.distance >= 0.0 && impact.distance < never) {
            const Vec &n = impact.normal;
            double slack = touch * (std::abs(n[0]) + std::abs(n[1]) + std::abs(n[2]));
            room = std::min(room, std::max(0.0, impact.distance - slack / std::abs(n[axis])));
        }
        return false;
    });
    return room;
}

/** Moves along one axis, and returns the flag of the side that was blocked. Among cubes alone, only
 *  a move that crosses into a new layer of cells reads any. */
template <size_t axis> int clip(Cursor &cursor, Vec &center, double motion) {
    int sign = motion < 0.0 ? -1 : 1;
    double face = center[axis] + sign * player[axis], room = std::abs(motion);
    int own_layer = floor_to_int(face - sign * touch);
    for (int layer = own_layer + (cursor.grid.only_cubes ? sign : 0);; layer += sign) {
        double gap = (layer + (sign < 0) - face) * sign;
        if (gap >= room) {
            break;
        }
        Range range = cells_under(center, player);
        range.min[axis] = range.max[axis] = layer;
        any_block(cursor, range, [&](const Cell &cell, Grid::Id id) {
            if (id == Grid::cube && layer != own_layer) {
                room = gap;
                return true;
            }
            room = room_among_pieces(cursor.grid, cell, id, center, axis, sign, room);
            return false;
        });
    }
    center[axis] += sign * room;
    constexpr double rounding = 1e-9; // A step onto a ramp ends exactly on it.
    return room < std::abs(motion) - rounding ? (sign < 0 ? 1 : 2) << 2 * axis : 0;
}

int clip_sideways(Cursor &cursor, Vec &center, const Vec &motion) {
    if (std::abs(motion[0]) >= std::abs(motion[2])) {
        int blocked = clip<0>(cursor, center, motion[0]);
        return blocked | clip<2>(cursor, center, motion[2]);
    }
    int blocked = clip<2>(cursor, center, motion[2]);
    return blocked | clip<0>(cursor, center, motion[0]);
}

/** The height above the feet of the lowest top along the way that is higher than `above`. */
double next_top(Cursor &cursor, const Vec &landed, const Vec &motion, double above) {
    double feet = landed[1] - player[1], lowest = std::numeric_limits<double>::infinity();
    Vec center{landed[0] + motion[0] / 2, feet + step_height / 2, landed[2] + motion[2] / 2};
    Vec half{player[0] + std::abs(motion[0]) / 2, step_height / 2,
             player[2] + std::abs(motion[2]) / 2};
    any_block(cursor, cells_under(center, half), [&](const Cell &cell, Grid::Id id) {
        return any_piece(cursor.grid, cell, id, [&](const Piece &piece, const Cell &owner) {
            double top = piece.max[1];
            if (piece.sloped) { // As high as the slope gets under the way.
                Vec ground = relative_to(owner, {center[0], 0.0, center[2]});
                ground[1] = 0.0;
                double depth = -height_above_slope(piece, ground, {half[0], 0.0, half[2]});
                top = std::min(top, depth / piece.normal[1]);
            }
            double height = owner[1] + top - feet;
            lowest = height > above + touch ? std::min(lowest, height) : lowest;
            return false;
        });
    });
    return lowest;
}

double distance_covered(const Vec &from, const Vec &to) {
    return std::sqrt((to[0] - from[0]) * (to[0] - from[0]) + (to[2] - from[2]) * (to[2] - from[2]));
}

/** Tries again from each top in reach, and keeps the first that gets further. */
void step_up(Cursor &cursor, const Vec &landed, const Vec &motion, Vec &center, int &blocked) {
    double height = 0.0;
    while ((height = next_top(cursor, landed, motion, height)) <= step_height) {
        Vec raised = landed;
        clip<1>(cursor, raised, height);
        int blocked_above = clip_sideways(cursor, raised, motion);
        if (distance_covered(landed, raised) > distance_covered(landed, center) + touch) {
            center = raised;
            blocked = blocked_above;
            return;
        }
    }
}

int move(Cursor &cursor, Vec &center, const Vec &motion) {
    int vertical = clip<1>(cursor, center, motion[1]);
    Vec landed = center;
    int sideways = clip_sideways(cursor, center, motion);
    if (vertical != TUFF_BLOCKED_NEG_Y) {
        return vertical | sideways;
    }
    if (sideways && !cursor.grid.only_cubes) { // No cube is low enough to step on.
        step_up(cursor, landed, motion, center, sideways);
    }
    return vertical | sideways | TUFF_MOVE_GROUNDED;
}

} // namespace

Trial plain_move(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Vec center = row_of(in.position, row);
        out.move_flags[row] = static_cast<uint16_t>(move(cursor, center, row_of(in.vector, row)));
        out.center.set(row, center[0], center[1], center[2]);
    });
}

} // namespace bench
