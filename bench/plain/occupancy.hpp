// The plain world as bits, for the queries that read a small range of cells: one look-up gives the
// cubes and partial blocks among 2 x 8 x 2 of them. Lengths are integers, in 2^-24 of a block.
#ifndef TUFF_BENCH_OCCUPANCY_HPP
#define TUFF_BENCH_OCCUPANCY_HPP

#include <algorithm>
#include <cstring>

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
            int64_t whole = std::llrint(position[axis] * fixed_one);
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
        Range range = cells_of(bounds, {});
        int floor = range.min[1];
        range.min[1] = (bounds.min[1] - overhang.max[1]) >> fixed_bits;
        if (only_rises && (range.max[0] - range.min[0] < 2) & (range.max[1] - range.min[1] < 8) &
                              (range.max[2] - range.min[2] < 2)) {
            uint32_t in_reach = bits_up_to(range.max, range.min);
            uint32_t beneath = static_cast<uint32_t>(floor - range.min[1]) * lowest_layer;
            return visit_window(base, range.min, {in_reach & ~beneath, in_reach}, cube, partial);
        }
        const Range tight = cells_of(bounds, {}), wide = cells_of(bounds, overhang);
        for (int y = wide.min[1]; y <= wide.max[1]; y += 8) {
            for (int z = wide.min[2]; z <= wide.max[2]; z += 2) {
                for (int x = wide.min[0]; x <= wide.max[0]; x += 2) {
                    Cell low{x, y, z};
                    visit_window(base, low, {bits_in(tight, low), bits_up_to(wide.max, low)}, cube,
                                 partial);
                }
            }
        }
    }

  private:
    /** The lower and the upper half of a chunk each have its columns, and those along its high
     *  sides. A column has 16 cube bits from the half's floor up, then 16 for partial blocks. */
    static constexpr int pitch = Grid::side + 1;
    static constexpr size_t half_columns = size_t{pitch} * pitch;
    /** In a window, the bit for a cell is x * 16 + z * 8 + y. */
    static constexpr uint32_t lowest_layer = 0x01010101, low_x = 0x0000FFFF, low_z = 0x00FF00FF;

    struct Window {
        uint32_t cubes, partial;
    };

    static Cell sum(const Cell &a, const Cell &b) {
        return {a[0] + b[0], a[1] + b[1], a[2] + b[2]};
    }
    static Cell way_to(uint32_t bits, const Cell &low) {
        int bit = __builtin_ctz(bits);
        return sum(low, {bit >> 4, bit & 7, bit >> 3 & 1});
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
    /** The cells whose blocks meet the bounds, if they reach so far out of their cells. */
    static Range cells_of(const Bounds &bounds, const Bounds &reach) {
        Range range;
        for (size_t axis = 0; axis < 3; axis++) {
            range.min[axis] = (bounds.min[axis] - reach.max[axis]) >> fixed_bits;
            range.max[axis] = (bounds.max[axis] - 1 - reach.min[axis]) >> fixed_bits;
        }
        return range;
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
    Window window_at(const Cell &low) const {
        size_t half = 2 * slot_of(low) + (low[1] >> 3 & 1);
        const uint32_t *column = &columns[half * half_columns + column_of(low)];
        auto pair_at = [&](size_t i) {
            uint64_t pair;
            std::memcpy(&pair, column + i, sizeof pair);
            return pair >> (low[1] & 7) & 0x00FF00FF00FF00FF;
        };
        uint64_t bits = pair_at(0) | pair_at(pitch) << 8;
        auto even_halves = [](uint64_t word) {
            return static_cast<uint32_t>((word & low_x) | (word >> 16 & ~low_x));
        };
        return {even_halves(bits), even_halves(bits >> 16)};
    }

    template <typename Cube, typename Partial>
    void visit_window(const Cell &base, const Cell &low, Window wanted, Cube cube,
                      Partial partial) const {
        Window window = window_at(sum(base, low));
        for (uint32_t bits = window.cubes & wanted.cubes; bits; bits &= bits - 1) {
            cube(way_to(bits, low));
        }
        for (uint32_t bits = window.partial & wanted.partial; bits; bits &= bits - 1) {
            Cell way = way_to(bits, low), cell = sum(base, way);
            partial(way, shapes[ids[slot_of(cell)][Grid::index_of(cell)] & ~Grid::overhung]);
        }
    }

    void list_shapes(const Grid &grid);
    void add_chunk(const Grid &grid, const Cell &at);

    Cell corner{};
    std::array<uint32_t, 3> size{};
    std::vector<uint32_t> directory;
    std::vector<uint32_t> columns;
    std::vector<const Grid::Id *> ids;
    std::vector<Solid> solids;
    std::vector<Shape> shapes;
    Bounds overhang{}; /**< How far any shape reaches below its cell, and above. */
    bool only_rises;   /**< No shape reaches out of its cell but upwards. */
};

} // namespace bench

#endif
