// The plain baseline's world: 16^3 chunks of ids in a hash map, with a last-chunk cache. The peers'
// worlds are built from it too.
#ifndef TUFF_BENCH_GRID_HPP
#define TUFF_BENCH_GRID_HPP

#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <vector>

#include "workload/job.hpp"

namespace bench {

using Vec = std::array<double, 3>;
using Cell = std::array<int, 3>;

constexpr double touch = TUFF_TOUCH;
constexpr Vec player{player_half.x, player_half.y, player_half.z};

inline int floor_to_int(double value) {
    return static_cast<int>(std::floor(value));
}

template <typename T> Vec row_of(const Columns<T> &columns, size_t row) {
    return {columns.x[row], columns.y[row], columns.z[row]};
}

inline Cell cell_at(const Vec &place) {
    return {floor_to_int(place[0]), floor_to_int(place[1]), floor_to_int(place[2])};
}

inline Vec relative_to(const Cell &cell, const Vec &place) {
    return {place[0] - cell[0], place[1] - cell[1], place[2] - cell[2]};
}

inline double dot(const Vec &a, const Vec &b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** A box in cell coordinates; if `sloped`, only what lies below the plane. */
struct Piece {
    Vec min, max;
    bool sloped;
    Vec normal;
    double distance;
};

class Grid {
  public:
    /** An id is air, a cube or a partial shape, plus a flag where a neighbour reaches in. */
    using Id = uint16_t;
    static constexpr Id air = 0, cube = 1, overhung = 0x8000;
    static constexpr int side = 16;

    struct Chunk {
        std::array<Id, size_t{side} * side * side> ids{};
        Cell corner{};
    };

    explicit Grid(Stage &stage);

    static size_t index_of(const Cell &cell) {
        return static_cast<size_t>((cell[1] & 15) << 8 | (cell[2] & 15) << 4 | (cell[0] & 15));
    }
    /** The ids of the chunk that holds a cell. A chunk with nothing solid is not stored. */
    const Id *ids_around(const Cell &cell) const {
        return slots[slot_of(key_of(cell))].chunk->ids.data();
    }
    const std::vector<Piece> &pieces(Id id) const {
        return shapes[id & (overhung - 1)];
    }

    size_t shape_count() const {
        return shapes.size();
    }

    std::deque<Chunk> chunks;
    bool only_cubes = true;
    std::vector<Cell> overhangs; /**< The ways in which any shape reaches out of its cell. */

  private:
    static constexpr uint64_t no_key = UINT64_MAX;

    struct Slot {
        uint64_t key;
        Chunk *chunk;
    };

    static uint64_t key_of(const Cell &cell) {
        auto bits = [](int value) { return static_cast<uint64_t>(value >> 4) & 0x1FFFFF; };
        return bits(cell[0]) | bits(cell[1]) << 21 | bits(cell[2]) << 42;
    }
    size_t slot_of(uint64_t key) const {
        size_t slot = (key * 0x9E3779B97F4A7C15u) >> hash_shift;
        while (slots[slot].key != key && slots[slot].key != no_key) {
            slot = (slot + 1) & (slots.size() - 1);
        }
        return slot;
    }
    Id &writable(const Cell &cell);
    Id add_shape(const Stage &stage, tuff_block block);
    void place(const Cell &cell, Id id);

    std::vector<Slot> slots;
    int hash_shift = 64;
    std::unique_ptr<Chunk> nothing = std::make_unique<Chunk>();
    std::vector<std::vector<Piece>> shapes;
    std::vector<std::vector<Cell>> reaches; /**< For each shape, its own overhangs. */
};

/** Reads cells, remembering the last chunk. */
class Cursor {
  public:
    explicit Cursor(const Grid &world) : grid(world), ids(world.ids_around(last)) {}

    Grid::Id at(const Cell &cell) {
        if (((cell[0] ^ last[0]) | (cell[1] ^ last[1]) | (cell[2] ^ last[2])) >> 4) {
            last = cell;
            ids = grid.ids_around(cell);
        }
        return ids[Grid::index_of(cell)];
    }

    const Grid &grid;

  private:
    Cell last{};
    const Grid::Id *ids;
};

/** Calls `visit(piece, owner)` for the pieces that may lie in a cell, until one returns true. */
template <typename Visit>
bool any_piece(const Grid &grid, const Cell &cell, Grid::Id id, Visit visit) {
    for (const Piece &piece : grid.pieces(id)) {
        if (visit(piece, cell)) {
            return true;
        }
    }
    for (size_t i = 0; id >= Grid::overhung && i < grid.overhangs.size(); i++) {
        const Cell &way = grid.overhangs[i];
        Cell owner{cell[0] - way[0], cell[1] - way[1], cell[2] - way[2]};
        Grid::Id owner_id = grid.ids_around(owner)[Grid::index_of(owner)];
        for (const Piece &piece : grid.pieces(owner_id)) {
            if (visit(piece, owner)) {
                return true;
            }
        }
    }
    return false;
}

/** The cells from `min` to `max`, both included. */
struct Range {
    Cell min, max;
};

inline Range cells_under(const Vec &center, const Vec &half) {
    Range range;
    for (size_t axis = 0; axis < 3; axis++) {
        range.min[axis] = floor_to_int(center[axis] - (half[axis] - touch));
        range.max[axis] = floor_to_int(center[axis] + (half[axis] - touch));
    }
    return range;
}

/** Calls `visit(cell, id)` for the cells in range that are not air, until one returns true. */
template <typename Visit> bool any_block(Cursor &cursor, const Range &range, Visit visit) {
    for (int y = range.min[1]; y <= range.max[1]; y++) {
        for (int z = range.min[2]; z <= range.max[2]; z++) {
            for (int x = range.min[0]; x <= range.max[0]; x++) {
                Grid::Id id = cursor.at({x, y, z});
                if (id != Grid::air && visit(Cell{x, y, z}, id)) {
                    return true;
                }
            }
        }
    }
    return false;
}

} // namespace bench

#endif
