// The per-axis mover: Y, then the longer of X and Z, then the other, with a step up if blocked. As
// in Minecraft, it gathers what is near once and clips each part of the motion against that list.
#include "plain/occupancy.hpp"
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

constexpr int fixed_step = static_cast<int>(step_height * fixed_one);
constexpr int nothing_found = std::numeric_limits<int>::max();

/** What is near one move. Each solid is grown by the player's size, so the player is a point. */
class Obstacles {
  public:
    explicit Obstacles(const Occupancy &occupancy) : world(occupancy) {}

    [[gnu::flatten]] void gather(const Cell &base, const Bounds &bounds) {
        size_t found = 0;
        slopes.clear();
        auto add = [&](const Bounds &box, bool wanted) {
            if (found == boxes.size()) {
                boxes.resize(2 * found + 64);
            }
            boxes[found] = box; // Either way, which saves a branch that is hard to guess.
            found += wanted;
        };
        constexpr Bounds cube{{}, {fixed_one, fixed_one, fixed_one}};
        world.each_block(
            base, bounds, [&](const Cell &way) { add(grown(cube, way), true); },
            [&](const Cell &way, Occupancy::Shape shape) {
                for (const Occupancy::Solid &solid : shape) {
                    bool wanted = reaches(solid.bounds, way, bounds);
                    if (!solid.slope) {
                        add(grown(solid.bounds, way), wanted);
                    } else if (wanted) {
                        slopes.push_back({grown(solid.bounds, way), solid.slope, way});
                    }
                }
            });
        count = found;
    }

    /** Moves along one axis, and returns the flag of the side that was blocked. */
    template <size_t axis> int clip(Fixed &center, int motion) const {
        int back = motion >> 31, room = std::abs(motion);
        auto ahead = [back](int length) { return (length ^ back) - back; };
        for (size_t i = 0; i < count; i++) {
            const Bounds &box = boxes[i];
            int gap = ahead((back ? box.max : box.min)[axis] - center[axis]);
            bool in_way = lies_across<axis>(box, center) & (gap >= -fixed_touch);
            room = std::min(room, std::max(gap, 0) | ((in_way - 1) & nothing_found));
        }
        for (const Slope &slope : slopes) {
            if (lies_across<axis>(slope.bounds, center)) {
                room = room_before<axis>(slope, center, ahead(1), room);
            }
        }
        center[axis] += ahead(room);
        return (room < std::abs(motion)) * (2 + back) << 2 * axis;
    }

    /** The height above the feet of the lowest top along the way that is higher than `above`. */
    int next_top(const Fixed &center, const Fixed &motion, int above) const {
        int lowest = nothing_found;
        auto offer = [&](const Bounds &box, int top) {
            bool counts = top - center[1] > above + fixed_touch;
            for (size_t axis : {0u, 2u}) {
                counts &= box.min[axis] + fixed_touch < center[axis] + std::max(motion[axis], 0);
                counts &= box.max[axis] - fixed_touch > center[axis] + std::min(motion[axis], 0);
            }
            lowest = counts ? std::min(lowest, top - center[1]) : lowest;
        };
        for (size_t i = 0; i < count; i++) {
            offer(boxes[i], boxes[i].max[1]);
        }
        for (const Slope &slope : slopes) { // As high as the player would stand at the way's end.
            Vec end = within(slope, {center[0] + motion[0], center[1], center[2] + motion[2]});
            double rise = -height_above_slope(*slope.piece, end, player) / slope.piece->normal[1];
            offer(slope.bounds, std::min(slope.bounds.max[1], center[1] + to_fixed(rise)));
        }
        return lowest;
    }

  private:
    struct Slope {
        Bounds bounds;
        const Piece *piece;
        Cell way;
    };

    static Bounds grown(Bounds box, const Cell &way) {
        for (size_t axis = 0; axis < 3; axis++) {
            box.min[axis] += way[axis] * fixed_one - fixed_player[axis];
            box.max[axis] += way[axis] * fixed_one + fixed_player[axis];
        }
        return box;
    }

    template <size_t axis> static bool lies_across(const Bounds &box, const Fixed &center) {
        auto holds = [&](size_t other) {
            return (box.min[other] + fixed_touch < center[other]) &
                   (center[other] < box.max[other] - fixed_touch);
        };
        return holds((axis + 1) % 3) & holds((axis + 2) % 3);
    }

    static Vec within(const Slope &slope, const Fixed &center) {
        constexpr double unit = 1.0 / fixed_one;
        return relative_to(slope.way, {center[0] * unit, center[1] * unit, center[2] * unit});
    }

    /** The lesser of `room` and the way to a ramp, which is the part of a box below a plane. */
    template <size_t axis>
    static int room_before(const Slope &slope, const Fixed &center, int sign, int room) {
        constexpr int rounding = 32; // A step onto a ramp ends exactly on it.
        const Vec &normal = slope.piece->normal;
        int to_min = sign * (slope.bounds.min[axis] - center[axis]);
        int to_max = sign * (slope.bounds.max[axis] - center[axis]);
        double contact = std::min(to_min, to_max), enter = contact + fixed_touch;
        double leave = std::max(to_min, to_max) - fixed_touch, descent = -sign * normal[axis];
        double height = height_above_slope(*slope.piece, within(slope, center), player) * fixed_one;
        double clearance = height + fixed_touch * (std::abs(normal[0]) + std::abs(normal[1]) +
                                                   std::abs(normal[2]));
        if (descent > 0.0) {
            enter = std::max(enter, clearance / descent);
            contact = std::max(contact, height / descent);
        } else if (clearance > 0.0) {
            return room;
        }
        bool stops = enter >= 0.0 && enter < leave && contact < room - rounding;
        return stops ? std::max(static_cast<int>(contact), 0) : room;
    }

    const Occupancy &world;
    std::vector<Bounds> boxes;
    size_t count = 0;
    std::vector<Slope> slopes;
};

inline int clip_sideways(const Obstacles &near, Fixed &center, const Fixed &motion) {
    if (std::abs(motion[0]) >= std::abs(motion[2])) {
        int blocked = near.clip<0>(center, motion[0]);
        return blocked | near.clip<2>(center, motion[2]);
    }
    int blocked = near.clip<2>(center, motion[2]);
    return blocked | near.clip<0>(center, motion[0]);
}

double distance_covered(const Fixed &from, const Fixed &to) {
    double x = to[0] - from[0], z = to[2] - from[2];
    return std::sqrt(x * x + z * z);
}

/** Tries again from each top in reach, and keeps the first that gets further. */
void step_up(const Obstacles &near, const Fixed &landed, const Fixed &motion, Fixed &center,
             int &blocked) {
    int height = 0;
    while ((height = near.next_top(landed, motion, height)) <= fixed_step + fixed_touch) {
        Fixed raised = landed;
        near.clip<1>(raised, height);
        int blocked_above = clip_sideways(near, raised, motion);
        if (distance_covered(landed, raised) > distance_covered(landed, center) + fixed_touch) {
            center = raised;
            blocked = blocked_above;
            return;
        }
    }
}

int move(Obstacles &near, Located &at, const Vec &wish) {
    Fixed &center = at.offset, motion;
    Bounds swept;
    for (size_t axis = 0; axis < 3; axis++) {
        motion[axis] = to_fixed(wish[axis]);
        swept.min[axis] = center[axis] + std::min(motion[axis], 0) - fixed_player[axis];
        swept.max[axis] = center[axis] + std::max(motion[axis], 0) + fixed_player[axis];
    }
    swept.max[1] += fixed_step;
    near.gather(at.cell, swept);

    int vertical = near.clip<1>(center, motion[1]);
    Fixed landed = center;
    int sideways = clip_sideways(near, center, motion);
    bool grounded = vertical == TUFF_BLOCKED_NEG_Y;
    if (sideways && grounded) {
        step_up(near, landed, motion, center, sideways);
    }
    return vertical | sideways | grounded * TUFF_MOVE_GROUNDED;
}

} // namespace

Trial plain_move(const Job &job) {
    if (job.stage->converted<Grid>().only_cubes) {
        return plain_move_among_cubes(job);
    }
    Obstacles near(job.stage->converted<Occupancy>());
    return row_by_row(job, [near](const Batch &in, size_t row, Results &out) mutable {
        Located at(row_of(in.position, row));
        out.move_flags[row] = static_cast<uint16_t>(move(near, at, row_of(in.vector, row)));
        auto end = [&](size_t axis) { return at.cell[axis] + at.offset[axis] * (1.0 / fixed_one); };
        out.center.set(row, end(0), end(1), end(2));
    });
}

} // namespace bench
