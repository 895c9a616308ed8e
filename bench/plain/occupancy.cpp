#include "plain/occupancy.hpp"

#include <stdexcept>

#include "workload/stage.hpp"

namespace bench {

void Occupancy::list_shapes(const Grid &grid) {
    std::vector<size_t> starts{0};
    for (size_t id = 0; id < grid.shape_count(); id++) {
        for (const Piece &piece : grid.pieces(static_cast<Grid::Id>(id))) {
            Bounds bounds{};
            for (size_t axis = 0; axis < 3; axis++) {
                bounds.min[axis] = to_fixed(piece.min[axis]);
                bounds.max[axis] = to_fixed(piece.max[axis]);
                overhang.min[axis] = std::min(overhang.min[axis], bounds.min[axis]);
                overhang.max[axis] = std::max(overhang.max[axis], bounds.max[axis] - fixed_one);
            }
            solids.push_back({bounds, piece.sloped ? &piece : nullptr});
        }
        starts.push_back(solids.size());
    }
    for (size_t id = 0; id < grid.shape_count(); id++) {
        shapes.push_back({solids.data() + starts[id], solids.data() + starts[id + 1]});
    }
    only_rises = overhang.min == Fixed{} && overhang.max[0] == 0 && overhang.max[2] == 0;
}

void Occupancy::add_chunk(const Grid &grid, const Cell &at) {
    uint32_t &slot = directory[directory_index(at)];
    if (slot != 0) {
        return;
    }
    slot = static_cast<uint32_t>(ids.size());
    ids.push_back(grid.ids_around(at));
    Cursor cursor(grid);
    for (int i = 0; i < 2 * pitch * pitch; i++) {
        uint32_t column = 0;
        for (int y = 0; y < 16; y++) {
            Cell way{i % pitch, i / (pitch * pitch) * 8 + y, i / pitch % pitch};
            int id = cursor.at(sum(at, way)) & ~Grid::overhung;
            column |= uint32_t{id != Grid::air} << (id == Grid::cube ? y : y + 16);
        }
        columns.push_back(column);
    }
}

Occupancy::Occupancy(Stage &stage) : columns(2 * half_columns), ids(1) {
    const Grid &grid = stage.converted<Grid>();
    list_shapes(grid);
    const tuff_world_info &info = stage.info;
    const std::array<int64_t, 3> min{info.min.x, info.min.y, info.min.z};
    const std::array<int64_t, 3> max{info.max.x, info.max.y, info.max.z};
    double chunks = 1.0;
    for (size_t axis = 0; axis < 3; axis++) { // With room for overhangs, and windows from below.
        corner[axis] = static_cast<int>(min[axis] & -Grid::side) - 2 * Grid::side;
        size[axis] = static_cast<uint32_t>((max[axis] - corner[axis]) / Grid::side + 3);
        chunks *= size[axis];
    }
    if (chunks > 1 << 28) {
        throw std::runtime_error("plain needs a world whose bounds hold at most 2^28 chunks");
    }
    directory.resize(static_cast<size_t>(chunks));
    for (const Grid::Chunk &chunk : grid.chunks) {
        for (int i = 0; i < 8; i++) {
            auto back = [i](int bit) { return i & bit ? -Grid::side : 0; };
            add_chunk(grid, sum(chunk.corner, {back(1), back(2), back(4)}));
        }
    }
}

} // namespace bench
