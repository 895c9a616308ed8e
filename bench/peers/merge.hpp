// Greedy merging of cells into boxes, for Jolt's solids and Embree's faces.
#ifndef TUFF_BENCH_MERGE_HPP
#define TUFF_BENCH_MERGE_HPP

#include "plain/grid.hpp"

namespace bench {

/** Covers the set bits with few boxes, clearing them, and calls `emit(range)` for each. Bit x of
 *  `rows[y * depth + z]` stands for cell (x, y, z). */
template <typename Emit> void merge_cells(uint64_t *rows, int height, int depth, Emit emit) {
    auto all_hold = [&](int y, int first_z, int last_z, uint64_t run) {
        for (int z = first_z; z <= last_z; z++) {
            if ((rows[y * depth + z] & run) != run) {
                return false;
            }
        }
        return true;
    };
    for (int i = 0; i < height * depth; i++) {
        while (rows[i] != 0) {
            uint64_t run = rows[i] & ~(rows[i] + (rows[i] & -rows[i]));
            Range box{{__builtin_ctzll(run), i / depth, i % depth},
                      {63 - __builtin_clzll(run), i / depth, i % depth}};
            while (box.max[2] + 1 < depth &&
                   all_hold(box.min[1], box.max[2] + 1, box.max[2] + 1, run)) {
                box.max[2]++;
            }
            while (box.max[1] + 1 < height &&
                   all_hold(box.max[1] + 1, box.min[2], box.max[2], run)) {
                box.max[1]++;
            }
            for (int y = box.min[1]; y <= box.max[1]; y++) {
                for (int z = box.min[2]; z <= box.max[2]; z++) {
                    rows[y * depth + z] &= ~run;
                }
            }
            emit(box);
        }
    }
}

inline bool is_cube(Grid::Id id) {
    return (id & ~Grid::overhung) == Grid::cube;
}

/** A piece's corners: bits 0, 1 and 2 of the index choose the high X, Y and Z. A slope lowers the
 *  top ones, which is exact for the built-in ramps. */
inline std::array<Vec, 8> corners_of(const Piece &piece) {
    std::array<Vec, 8> corners{};
    for (size_t i = 0; i < 8; i++) {
        Vec &corner = corners[i];
        for (size_t axis = 0; axis < 3; axis++) {
            corner[axis] = i >> axis & 1 ? piece.max[axis] : piece.min[axis];
        }
        double height = dot(piece.normal, corner) - piece.distance;
        if (piece.sloped && height > 0.0) {
            corner[1] -= height / piece.normal[1];
        }
    }
    return corners;
}

/** The cell behind a point on a cube's face. */
inline tuff_cell cell_behind(tuff_vec3 point, tuff_vec3 normal) {
    return {floor_to_int(point.x - 0.5f * normal.x), floor_to_int(point.y - 0.5f * normal.y),
            floor_to_int(point.z - 0.5f * normal.z)};
}

} // namespace bench

#endif
