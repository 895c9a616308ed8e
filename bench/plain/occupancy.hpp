// The plain world as bits, for the queries that read a small range of cells: one look-up gives the
// cubes and partial blocks among 2 x 8 x 2 of them. Lengths are integers, in 2^-24 of a block.
#ifndef TUFF_BENCH_OCCUPANCY_HPP
#define TUFF_BENCH_OCCUPANCY_HPP

#include <algorithm>

#include "plain/grid.hpp"

namespace bench {

using Fixed = std::array<int, 3>;

constexpr int fixed_bits = 24, fixed_one = 1 << fixed_bits, fixed_touch = fixed_one >> 16;

inline int to_fixed(double length) {
    return static_cast<int>(std::lrint(length * fixed_one));
}

constexpr Fixed fixed_player{static_cast<int>(player[0] * fixed_one),
                             static_cast<int>(player[1] * fixed_one),
                             static_cast<int>(player[2] * fixed_one)};

/** A position as its cell, and its place from that cell's corner. */
struct Located {
    explicit Located(const Vec &position) {
        for (size_t axis = 0; axis < 3; axis++) {
            auto whole = static_cast<int64_t>(std::floor(position[axis] * fixed_one));
            cell[axis] = static_cast<int>(whole >> fixed_bits);
            offset[axis] = static_cast<int>(whole & (fixed_one - 1));
        }
    }

    Cell cell;
    Fixed offset;
};

struct Bounds {
    Fixed min, max;
};

/** Whether a piece, in the cell at `way`, overlaps the bounds. */
inline bool reaches(const Bounds &piece, const Cell &way, const Bounds &bounds) {
    bool inside = true;
    for (size_t axis = 0; axis < 3; axis++) {
        inside &= piece.min[axis] + way[axis] * fixed_one < bounds.max[axis];
        inside &= piece.max[axis] + way[axis] * fixed_one > bounds.min[axis];
    }
    return inside;
}

class Occupancy {
  public:
    struct Solid {
        Bounds bounds;
        const Piece *slope; /**< Null for a box. */
    };

    struct Shape {
        const Solid *first, *last;

        const Solid *begin() const {
            return first;
        }
        const Solid *end() const {
            return last;
        }
    };

    explicit Occupancy(Stage &stage);

    /** Calls `cube(way)` for each cube that overlaps the bounds, and `partial(way, shape)` for each
     *  partial block that may, once each. The bounds and the ways are measured from `base`. */
    template <typename Cube, typename Partial>
    void each_block(const Cell &base, const Bounds &bounds, Cube cube, Partial partial) const {
        Range tight, wide;
        for (size_t axis = 0; axis < 3; axis++) {
            tight.min[axis] = bounds.min[axis] >> fixed_bits;
            tight.max[axis] = (bounds.max[axis] - 1) >> fixed_bits;
            wide.min[axis] = (bounds.min[axis] - overhang.max[axis]) >> fixed_bits;
            wide.max[axis] = (bounds.max[axis] - 1 - overhang.min[axis]) >> fixed_bits;
        }
        Cell low = wide.min;
        do {
            uint64_t window = window_at(sum(base, low));
            uint32_t in_reach = bits_up_to(wide.max, low);
            uint32_t cubes = static_cast<uint32_t>(window) & in_reach;
            if (only_rises) {
                cubes &= low[1] < tight.min[1] ? ~lowest_layer : ~0u;
            } else {
                cubes &= bits_in(tight, low);
            }
            for (; cubes; cubes &= cubes - 1) {
                cube(way_to(cubes, low));
            }
            for (auto bits = static_cast<uint32_t>(window >> 32) & in_reach; bits;
                 bits &= bits - 1) {
                Cell way = way_to(bits, low), cell = sum(base, way);
                partial(way, shapes[ids[slot_of(cell)][Grid::index_of(cell)] & ~Grid::overhung]);
            }
        } while (next_window(low, wide));
    }

    bool only_cubes;

  private:
    /** A chunk's columns and those along its high sides. Each has 32 cube bits from the chunk's
     *  floor upwards, and then as many for partial blocks. */
    static constexpr int pitch = Grid::side + 1;
    static constexpr size_t chunk_columns = size_t{pitch} * pitch;
    /** In a window, the bit for a cell is z * 16 + x * 8 + y. */
    static constexpr uint32_t lowest_layer = 0x01010101, low_x = 0x00FF00FF, low_z = 0x0000FFFF;

    static Cell sum(const Cell &a, const Cell &b) {
        return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
    }
    static Cell way_to(uint32_t bits, const Cell &low) {
        int bit = __builtin_ctz(bits);
        return sum(low, {bit >> 3 & 1, bit & 7, bit >> 4});
    }
    static uint32_t all_if(bool condition) {
        return -static_cast<uint32_t>(condition);
    }
    static uint32_t bits_up_to(const Cell &max, const Cell &low) {
        return ((2u << std::min(max[1] - low[1], 7)) - 1) * lowest_layer &
               (low_x | all_if(max[0] > low[0])) & (low_z | all_if(max[2] > low[2]));
    }
    /** For a range that may lie partly or wholly outside the window. */
    static uint32_t bits_in(const Range &range, const Cell &low) {
        auto holds = [&](size_t axis, int step) {
            return all_if((range.min[axis] <= low[axis] + step) &
                          (low[axis] + step <= range.max[axis]));
        };
        auto below = [&](int y) { return (1u << std::clamp(y - low[1], 0, 8)) - 1; };
        return (below(range.max[1] + 1) & ~below(range.min[1])) * lowest_layer &
               ((holds(0, 0) & low_x) | (holds(0, 1) & ~low_x)) &
               ((holds(2, 0) & low_z) | (holds(2, 1) & ~low_z));
    }
    static bool next_window(Cell &low, const Range &range) {
        constexpr Cell window{2, 8, 2};
        for (size_t axis = 0; axis < 3; axis++) {
            if ((low[axis] += window[axis]) <= range.max[axis]) {
                return true;
            }
            low[axis] = range.min[axis];
        }
        return false;
    }

    /** The last chunk on each axis is empty, and stands for all beyond the world. */
    size_t directory_index(const Cell &cell) const {
        auto along = [&](size_t axis) {
            return std::min(static_cast<uint32_t>(cell[axis] - corner[axis]) >> 4, size[axis] - 1);
        };
        return (along(1) * size[2] + along(2)) * size[0] + along(0);
    }
    size_t slot_of(const Cell &cell) const {
        return directory[directory_index(cell)];
    }
    static size_t column_of(const Cell &cell) {
        return static_cast<size_t>((cell[2] & 15) * pitch) + static_cast<size_t>(cell[0] & 15);
    }
    /** Cubes in the low half, and partial blocks in the high one. */
    uint64_t window_at(const Cell &low) const {
        const uint64_t *column = &columns[slot_of(low) * chunk_columns + column_of(low)];
        auto eight = [&](size_t i) { return column[i] >> (low[1] & 15) & 0xFF000000FF; };
        return eight(0) | eight(1) << 8 | eight(pitch) << 16 | eight(pitch + 1) << 24;
    }

    void list_shapes(const Grid &grid);
    void add_chunk(const Grid &grid, const Cell &at);

    Cell corner{};
    std::array<uint32_t, 3> size{};
    std::vector<uint32_t> directory;
    std::vector<uint64_t> columns;
    std::vector<const Grid::Id *> ids;
    std::vector<Solid> solids;
    std::vector<Shape> shapes;
    Bounds overhang{}; /**< How far any shape reaches below its cell, and above. */
    bool only_rises;   /**< No shape reaches out of its cell but upwards. */
};

} // namespace bench

#endif
