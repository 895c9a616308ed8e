// Points and overlaps, by reading each cell in range.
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

} // namespace bench
