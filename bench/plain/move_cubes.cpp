// The per-axis mover in a world of cubes alone. None is low enough to step on, and only a move that
// crosses into a new layer of cells reads any.
#include "plain/grid.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** Moves along one axis, and returns the flag of the side that was blocked. */
template <size_t axis> int clip(Cursor &cursor, Vec &center, double motion) {
    int sign = motion < 0.0 ? -1 : 1;
    double face = center[axis] + sign * player[axis];
    for (int layer = floor_to_int(face - sign * touch) + sign;; layer += sign) {
        double gap = (layer + (sign < 0) - face) * sign;
        if (gap >= std::abs(motion)) {
            center[axis] += motion;
            return 0;
        }
        Range range = cells_under(center, player);
        range.min[axis] = range.max[axis] = layer;
        if (any_block(cursor, range, [](const Cell &, Grid::Id) { return true; })) {
            center[axis] += sign * gap;
            return (sign < 0 ? 1 : 2) << 2 * axis;
        }
    }
}

int move(Cursor &cursor, Vec &center, const Vec &motion) {
    int flags = clip<1>(cursor, center, motion[1]);
    flags |= flags == TUFF_BLOCKED_NEG_Y ? TUFF_MOVE_GROUNDED : 0;
    if (std::abs(motion[0]) >= std::abs(motion[2])) {
        flags |= clip<0>(cursor, center, motion[0]);
        return flags | clip<2>(cursor, center, motion[2]);
    }
    flags |= clip<2>(cursor, center, motion[2]);
    return flags | clip<0>(cursor, center, motion[0]);
}

} // namespace

Trial plain_move_among_cubes(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Vec center = row_of(in.position, row);
        out.move_flags[row] = static_cast<uint16_t>(move(cursor, center, row_of(in.vector, row)));
        out.center.set(row, center[0], center[1], center[2]);
    });
}

} // namespace bench
