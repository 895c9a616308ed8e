// Points, overlaps and contacts, by reading each cell in range.
#include "plain/piece.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

bool meets(const Grid &grid, const Cell &cell, Grid::Id id, const Vec &center, const Vec &half) {
    return any_piece(grid, cell, id, [&](const Piece &piece, const Cell &owner) {
        return overlaps(piece, relative_to(owner, center), half);
    });
}

void add_contact(Results &out, size_t row, const Cell &cell) {
    if (out.count < out.first.size()) {
        out.first[out.count] = static_cast<uint32_t>(row);
        out.cell[out.count] = {cell[0], cell[1], cell[2]};
    }
    out.count++;
}

/** A block can be met through its own cell and through one that it overhangs. */
bool is_listed(const Results &out, size_t first_of_row, const Cell &cell) {
    for (size_t i = first_of_row; i < std::min(out.count, out.cell.size()); i++) {
        if (out.cell[i].x == cell[0] && out.cell[i].y == cell[1] && out.cell[i].z == cell[2]) {
            return true;
        }
    }
    return false;
}

void list_contacts(Cursor &cursor, const Vec &center, size_t row, Results &out) {
    size_t first_of_row = out.count;
    auto add_if_met = [&](const Piece &piece, const Cell &owner) {
        if (overlaps(piece, relative_to(owner, center), slim_player) &&
            !is_listed(out, first_of_row, owner)) {
            add_contact(out, row, owner);
        }
        return false;
    };
    any_block(cursor, cells_under(center, player), [&](const Cell &cell, Grid::Id id) {
        if (id == Grid::cube) {
            add_contact(out, row, cell);
            return false;
        }
        return any_piece(cursor.grid, cell, id, add_if_met);
    });
}

} // namespace

Trial plain_point(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Vec point = row_of(in.position, row);
        Cell cell = cell_at(point);
        Grid::Id id = cursor.at(cell);
        out.flags[row] =
            id <= Grid::cube ? id == Grid::cube : meets(cursor.grid, cell, id, point, {});
    });
}

Trial plain_overlap(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        Vec center = row_of(in.position, row);
        out.flags[row] =
            any_block(cursor, cells_under(center, player), [&](const Cell &cell, Grid::Id id) {
                return id == Grid::cube || meets(cursor.grid, cell, id, center, slim_player);
            });
    });
}

Trial plain_contacts(const Job &job) {
    Cursor cursor(job.stage->converted<Grid>());
    return row_by_row(job, [cursor](const Batch &in, size_t row, Results &out) mutable {
        list_contacts(cursor, row_of(in.position, row), row, out);
    });
}

} // namespace bench
