// Amanatides and Woo's walk through the cells, for a ray and for a box's leading corner.
#include "plain/crowd.hpp"
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** The leading corner of a box as it crosses from cell to cell. */
struct Walk {
    Walk(const Vec &center, const Vec &half, const Vec &heading) : direction(heading) {
        for (size_t axis = 0; axis < 3; axis++) {
            step[axis] = std::signbit(direction[axis]) ? -1 : 1;
            inverse[axis] = 1.0 / direction[axis];
            double corner = center[axis] + step[axis] * half[axis];
            cell[axis] = floor_to_int(corner);
            next[axis] = (cell[axis] + (step[axis] > 0) - corner) * inverse[axis];
        }
    }

    /** Crosses the nearest border and calls `entered(axis, distance)`. The axis is a constant in
     *  each branch, which keeps the walk in registers. */
    template <typename Entered> bool advance(Entered entered) {
        auto cross = [&](auto axis) {
            double distance = next[axis];
            cell[axis] += step[axis];
            next[axis] += std::abs(inverse[axis]);
            return entered(axis, distance);
        };
        if (next[0] < next[1] && next[0] < next[2]) {
            return cross(std::integral_constant<size_t, 0>{});
        }
        return next[1] < next[2] ? cross(std::integral_constant<size_t, 1>{})
                                 : cross(std::integral_constant<size_t, 2>{});
    }

    Impact face(size_t axis, double distance) const {
        Impact impact{distance, {}};
        impact.normal[axis] = -step[axis];
        return impact;
    }

    Vec direction, inverse{}, next{};
    Cell cell{}, step{};
};

/** The nearest impact so far. */
struct Nearest {
    Impact impact;
    Cell cell{};
    bool found = false;

    void offer(const Impact &other, const Cell &owner) {
        if (other.distance <= impact.distance) {
            *this = {other, owner, true};
        }
    }
};

[[gnu::noinline]] Nearest with_pieces(Nearest nearest, const Grid &grid, Cell cell, Grid::Id id,
                                      Vec center, Vec half, Vec direction, Vec inverse) {
    any_piece(grid, cell, id, [&](const Piece &piece, const Cell &owner) {
        nearest.offer(sweep(piece, relative_to(owner, center), half, direction, inverse), owner);
        return false;
    });
    return nearest;
}

/** Meets one block that the walk has reached by `entry`. True if nothing can be nearer. */
inline bool meet(Nearest &nearest, const Grid &grid, const Cell &cell, Grid::Id id,
                 const Impact &entry, const Walk &walk, const Vec &center, const Vec &half) {
    if (id == Grid::cube) {
        nearest.offer(entry, cell);
        return true;
    }
    nearest = with_pieces(nearest, grid, cell, id, center, half, walk.direction, walk.inverse);
    return false;
}

constexpr Impact from_inside{-1.0, {}};

Nearest cast_ray(Cursor &cursor, const Vec &origin, const Vec &direction) {
    Walk walk(origin, {}, direction);
    Nearest nearest{{ray_length, {}}};
    auto stops_at = [&](auto entry) {
        Grid::Id id = cursor.at(walk.cell);
        return id != Grid::air &&
               meet(nearest, cursor.grid, walk.cell, id, entry(), walk, origin, {});
    };
    bool done = stops_at([] { return from_inside; });
    while (!done) {
        done = walk.advance([&](size_t axis, double distance) {
            return distance > nearest.impact.distance ||
                   stops_at([&] { return walk.face(axis, distance); });
        });
    }
    return nearest;
}

/** The cells that a box's leading face covers as it enters a new layer. */
Range leading_face(const Walk &walk, const Vec &center, size_t across, double distance) {
    Range face{walk.cell, walk.cell};
    for (size_t axis = 0; axis < 3; axis++) {
        if (axis != across) {
            int trailing = floor_to_int(center[axis] + walk.direction[axis] * distance -
                                        walk.step[axis] * slim_player[axis]);
            face.min[axis] = std::min(trailing, walk.cell[axis]);
            face.max[axis] = std::max(trailing, walk.cell[axis]);
        }
    }
    return face;
}

Nearest cast_box(Cursor &cursor, const Vec &center, const Vec &direction) {
    Walk walk(center, slim_player, direction);
    Nearest nearest{{cast_length, {}}};
    auto stops_in = [&](const Range &range, auto entry) {
        return any_block(cursor, range, [&](const Cell &cell, Grid::Id id) {
            return meet(nearest, cursor.grid, cell, id, entry(), walk, center, slim_player);
        });
    };
    bool done = stops_in(cells_under(center, player), [] { return from_inside; });
    while (!done) {
        done = walk.advance([&](auto axis, double distance) {
            return distance > nearest.impact.distance ||
                   stops_in(leading_face(walk, center, axis, distance),
                            [&] { return walk.face(axis, distance); });
        });
    }
    return nearest;
}

void write_hit(const Nearest &nearest, size_t row, Results &out) {
    const Impact &impact = nearest.impact;
    bool inside = impact.distance < 0.0;
    Vec normal = inside ? Vec{} : impact.normal;
    out.flags[row] = inside ? TUFF_HIT | TUFF_HIT_INSIDE : nearest.found;
    out.distance[row] = inside ? 0.0f : static_cast<float>(impact.distance);
    out.normal.set(row, static_cast<float>(normal[0]), static_cast<float>(normal[1]),
                   static_cast<float>(normal[2]));
}

/** Lets the nearest entity take the place of the block that was met, if it is nearer. */
void meet_entities(Nearest &nearest, const Crowd &crowd, const Batch &in, size_t row,
                   Results &out) {
    out.entity[row] = 0;
    if (nearest.impact.distance >= 0.0) {
        Crowd::Hit hit = crowd.cast(row_of(in.position, row), row_of(in.vector, row),
                                    nearest.impact.distance, row);
        out.entity[row] = hit.id;
        nearest = hit.id ? Nearest{hit.impact, {}, true} : nearest;
    }
}

} // namespace

Trial plain_ray(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Nearest nearest = cast_ray(cursor, row_of(in.position, row), row_of(in.vector, row));
        write_hit(nearest, row, out);
        out.cell[row] = {nearest.cell[0], nearest.cell[1], nearest.cell[2]};
    });
}

Trial plain_cast(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        write_hit(cast_box(cursor, row_of(in.position, row), row_of(in.vector, row)), row, out);
    });
}

Trial plain_pierce(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    if (!cursor.grid.only_cubes) {
        return excused("it pierces only cubes");
    }
    Trial trial = row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Walk walk(row_of(in.position, row), {}, row_of(in.vector, row));
        size_t count = out.count;
        for (double entry = 0.0; entry <= ray_length;) {
            Cell cell = walk.cell;
            walk.advance([&](size_t, double exit) {
                if (cursor.at(cell) != Grid::air && count++ < out.first.size()) {
                    out.first[count - 1] = static_cast<uint32_t>(row);
                    out.cell[count - 1] = {cell[0], cell[1], cell[2]};
                    out.entry[count - 1] = static_cast<float>(entry);
                    out.exit[count - 1] = std::min(static_cast<float>(exit), ray_length);
                }
                entry = exit;
                return false;
            });
        }
        out.count = count;
    });
    trial.inspect = sum_thicknesses;
    return trial;
}

Trial plain_ray_entities(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    auto crowd = std::make_shared<Crowd>(job.entities, Vec{});
    return row_by_row(job, [cursor, crowd](const Batch &in, size_t row, Results &out) mutable {
        Nearest nearest = cast_ray(cursor, row_of(in.position, row), row_of(in.vector, row));
        meet_entities(nearest, *crowd, in, row, out);
        write_hit(nearest, row, out);
        out.cell[row] = {nearest.cell[0], nearest.cell[1], nearest.cell[2]};
    });
}

Trial plain_cast_entities(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    auto crowd = std::make_shared<Crowd>(job.entities, slim_player);
    return row_by_row(job, [cursor, crowd](const Batch &in, size_t row, Results &out) mutable {
        Nearest nearest = cast_box(cursor, row_of(in.position, row), row_of(in.vector, row));
        meet_entities(nearest, *crowd, in, row, out);
        write_hit(nearest, row, out);
    });
}

} // namespace bench
