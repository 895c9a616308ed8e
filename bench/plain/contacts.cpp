// Contact lists, from the occupancy bits.
#include "plain/occupancy.hpp"
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

[[gnu::flatten]] void list_contacts(const Occupancy &world, const Vec &center, size_t row,
                                    Results &out) {
    Located at(center);
    Bounds box;
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] = at.offset[axis] - fixed_player[axis] + fixed_touch;
        box.max[axis] = at.offset[axis] + fixed_player[axis] - fixed_touch;
    }
    size_t count = out.count, capacity = out.first.size();
    uint32_t *rows = out.first.data();
    tuff_cell *cells = out.cell.data();
    auto write = [&](const Cell &way) {
        if (count < capacity) {
            rows[count] = static_cast<uint32_t>(row);
            cells[count] = {at.cell[0] + way[0], at.cell[1] + way[1], at.cell[2] + way[2]};
        }
    };
    auto cube = [&](const Cell &way) {
        write(way);
        count++;
    };
    world.each_block(at.cell, box, cube, [&](const Cell &way, Occupancy::Shape shape) {
        bool met = false;
        for (const Occupancy::Solid &solid : shape) {
            bool inside = reaches(solid.bounds, way, box);
            if (solid.slope) {
                Vec local = relative_to(way, relative_to(at.cell, center));
                inside &= height_above_slope(*solid.slope, local, slim_player) < 0.0;
            }
            met |= inside;
        }
        write(way); // Either way, which saves a branch that is hard to guess.
        count += met;
    });
    out.count = count;
}

} // namespace

Trial plain_contacts(const Job &job) {
    const Occupancy &world = job.stage->converted<Occupancy>();
    return row_by_row(job, [&world](const Batch &in, size_t row, Results &out) {
        list_contacts(world, row_of(in.position, row), row, out);
    });
}

} // namespace bench
