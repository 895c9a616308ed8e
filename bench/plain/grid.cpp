// Copies a Tuff world into the plain one, leaving out what does not block.
#include "plain/grid.hpp"

#include <algorithm>
#include <stdexcept>

#include "workload/stage.hpp"

namespace bench {
namespace {

Vec widened(tuff_vec3 v) {
    return {v.x, v.y, v.z};
}

Piece piece_of(const Stage &stage, tuff_block block, const tuff_piece_info &info) {
    Piece piece{widened(info.bounds.min), widened(info.bounds.max), !info.box, {}, 0.0};
    if (piece.sloped) {
        tuff_plane slope;
        if (!stage.source.file.empty() || !demo_block_slope(block, &slope)) {
            throw std::runtime_error("the other contenders know only boxes and built-in ramps");
        }
        Vec normal = widened(slope.normal);
        double length = std::sqrt(dot(normal, normal));
        piece.normal = {normal[0] / length, normal[1] / length, normal[2] / length};
        piece.distance = slope.distance / length;
    }
    return piece;
}

void add_once(std::vector<Cell> &list, const Cell &cell) {
    if (std::find(list.begin(), list.end(), cell) == list.end()) {
        list.push_back(cell);
    }
}

/** The neighbouring cells that any of the pieces reaches into. */
std::vector<Cell> reach_of(const std::vector<Piece> &pieces) {
    std::vector<Cell> reach;
    for (const Piece &piece : pieces) {
        for (int i = 0; i < 27; i++) {
            Cell way{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1};
            bool reaches = way != Cell{};
            for (size_t axis = 0; axis < 3; axis++) {
                reaches &= piece.min[axis] < way[axis] + 1 && piece.max[axis] > way[axis];
            }
            if (reaches) {
                add_once(reach, way);
            }
        }
    }
    return reach;
}

void require_near_origin(const tuff_world_info &info) {
    for (tuff_cell corner : {info.min, info.max}) {
        if (std::max({std::abs(corner.x), std::abs(corner.y), std::abs(corner.z)}) > 1 << 23) {
            throw std::runtime_error("the other contenders need a world within 2^23 of the origin");
        }
    }
}

} // namespace

Grid::Id &Grid::writable(const Cell &cell) {
    Slot &slot = slots[slot_of(key_of(cell))];
    if (slot.key == no_key) {
        if (chunks.size() + 2 > slots.size()) {
            throw std::runtime_error("the plain world's hash map is full");
        }
        slot = {key_of(cell), &chunks.emplace_back()};
        slot.chunk->corner = {cell[0] & -side, cell[1] & -side, cell[2] & -side};
    }
    return slot.chunk->ids[index_of(cell)];
}

Grid::Id Grid::add_shape(const Stage &stage, tuff_block block) {
    tuff_block_info info = tuff_blocks_get_info(stage.blocks.get(), block);
    if (!info.solid || (info.cube && !info.overhang)) {
        return info.solid ? cube : air;
    }
    if (shapes.size() == overhung) {
        throw std::runtime_error("the plain world holds at most 32,766 partial block types");
    }
    std::vector<tuff_piece_info> listed(info.pieces);
    tuff_blocks_list_pieces(stage.blocks.get(), block, listed.data(), listed.size());
    std::vector<Piece> &pieces = shapes.emplace_back();
    for (const tuff_piece_info &piece : listed) {
        if (!piece.sensor) {
            pieces.push_back(piece_of(stage, block, piece));
        }
    }
    for (const Cell &way : reaches.emplace_back(reach_of(pieces))) {
        add_once(overhangs, way);
    }
    only_cubes = false;
    return static_cast<Id>(shapes.size() - 1);
}

void Grid::place(const Cell &cell, Id id) {
    writable(cell) |= id;
    for (const Cell &way : reaches[id]) {
        writable({cell[0] + way[0], cell[1] + way[1], cell[2] + way[2]}) |= overhung;
    }
}

Grid::Grid(Stage &stage) : shapes{{}, {Piece{{0, 0, 0}, {1, 1, 1}, false, {}, 0.0}}}, reaches(2) {
    require_near_origin(stage.info);
    size_t most_chunks = stage.info.chunks * TUFF_CHUNK_CELLS / nothing->ids.size() + 64;
    for (slots.resize(1); slots.size() < 2 * std::max(most_chunks, stage.info.chunks);) {
        slots.assign(2 * slots.size(), Slot{no_key, nothing.get()});
        hash_shift--;
    }

    constexpr int dim = TUFF_CHUNK_DIM;
    std::vector<Id> id_of(size_t{1} << 16, overhung); // No shape has this id: it means "unseen".
    std::vector<tuff_block> blocks(TUFF_CHUNK_CELLS);
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(stage.world.get(), &cursor, &chunk);) {
        stage.context.check(tuff_world_get_chunk(stage.context.get(), stage.world.get(), chunk,
                                                 blocks.data(), TUFF_ORDER_YZX));
        tuff_cell corner = tuff_chunk_corner(chunk);
        for (int i = 0; i < dim * dim * dim; i++) {
            tuff_block block = blocks[static_cast<size_t>(i)];
            if (id_of[block] == overhung) {
                id_of[block] = add_shape(stage, block);
            }
            if (id_of[block] != air) {
                place({static_cast<int>(corner.x) + i % dim,
                       static_cast<int>(corner.y) + i / (dim * dim),
                       static_cast<int>(corner.z) + i / dim % dim},
                      id_of[block]);
            }
        }
    }
}

} // namespace bench
