#include "peers/jolt_world.hpp"

#include <stdexcept>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/RegisterTypes.h>

#include "peers/merge.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

JPH::RefConst<JPH::Shape> shape_from(const JPH::ShapeSettings::ShapeResult &result) {
    if (result.HasError()) {
        throw std::runtime_error(std::string("Jolt: ") + result.GetError().c_str());
    }
    return result.Get().GetPtr();
}

JPH::Vec3 center_of(const Piece &piece) {
    return 0.5f * (to_jolt(piece.min) + to_jolt(piece.max));
}

Range chunk_range(const Cell &corner, int side) {
    return {corner, {corner[0] + side - 1, corner[1] + side - 1, corner[2] + side - 1}};
}

} // namespace

JoltSystem::OneLayer::OneLayer() {
    if (!JPH::Factory::sInstance) {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
}

void JoltSystem::populate(const std::vector<JPH::BodyCreationSettings> &settings) {
    physics.Init(static_cast<JPH::uint>(settings.size() + 1), 0, 1024, 1024, layers, layer_filter,
                 pair_filter);
    JPH::BodyInterface &interface = physics.GetBodyInterfaceNoLock();
    for (const JPH::BodyCreationSettings &body : settings) {
        bodies.push_back(interface.CreateBody(body)->GetID());
    }
    std::vector<JPH::BodyID> added = bodies; // Jolt reorders them.
    int count = static_cast<int>(added.size());
    interface.AddBodiesFinalize(added.data(), count,
                                interface.AddBodiesPrepare(added.data(), count),
                                JPH::EActivation::Activate);
    physics.OptimizeBroadPhase();
}

CubeRows::CubeRows(const Grid &grid, const Cell &corner, int chunk_side) : side(chunk_side) {
    const Grid::Id *ids = grid.ids_around(corner);
    for (int i = 0; i < side * side; i++) {
        const Grid::Id *row =
            ids + Grid::index_of({corner[0], corner[1] + i / side, corner[2] + i % side});
        for (int x = 0; x < side; x++) {
            rows[static_cast<size_t>(i)] |= uint64_t{is_cube(row[x])} << x;
        }
    }
}

const JPH::Shape *JoltWorld::merged_box(const Range &box) {
    Cell last{box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]};
    JPH::RefConst<JPH::Shape> &shape = boxes[Grid::index_of(last)];
    if (shape == nullptr) {
        shape = new JPH::BoxShape(0.5f * (to_jolt(last) + JPH::Vec3::sOne()), 0.0f);
    }
    return shape;
}

const JPH::Shape *JoltWorld::piece_shape(const Piece &piece) {
    JPH::RefConst<JPH::Shape> &shape = pieces[&piece];
    if (shape == nullptr && piece.sloped) {
        JPH::Array<JPH::Vec3> corners;
        for (const Vec &corner : corners_of(piece)) {
            corners.push_back(to_jolt(corner) - center_of(piece));
        }
        shape = shape_from(JPH::ConvexHullShapeSettings(corners, 0.0f).Create());
    } else if (shape == nullptr) {
        shape = new JPH::BoxShape(to_jolt(piece.max) - center_of(piece), 0.0f);
    }
    return shape;
}

JPH::RefConst<JPH::Shape> JoltWorld::build_chunk(const Cell &corner, CubeRows cubes) {
    JPH::StaticCompoundShapeSettings compound;
    merge_cells(cubes.rows.data(), cubes.side, cubes.side, [&](const Range &box) {
        compound.AddShape(0.5f * (to_jolt(box.min) + to_jolt(box.max) + JPH::Vec3::sOne()),
                          JPH::Quat::sIdentity(), merged_box(box));
    });
    if (!grid.only_cubes) {
        Cursor cursor(grid);
        any_block(cursor, chunk_range(corner, cubes.side), [&](const Cell &cell, Grid::Id id) {
            for (size_t i = 0; !is_cube(id) && i < grid.pieces(id).size(); i++) {
                const Piece &piece = grid.pieces(id)[i];
                compound.AddShape(to_jolt(cell) - to_jolt(corner) + center_of(piece),
                                  JPH::Quat::sIdentity(), piece_shape(piece),
                                  static_cast<uint32_t>(1 + Grid::index_of(cell)));
            }
            return false;
        });
    }
    if (compound.mSubShapes.size() == 1 && compound.mSubShapes[0].mUserData != 0) {
        // Jolt would drop the compound of a lone part, and its user data with it.
        compound.mSubShapes.push_back(
            JPH::CompoundShapeSettings::SubShapeSettings(compound.mSubShapes[0]));
    }
    return compound.mSubShapes.empty() ? nullptr : shape_from(compound.Create(scratch));
}

JoltWorld::JoltWorld(Stage &stage)
    : grid(stage.converted<Grid>()), boxes(size_t{Grid::side} * Grid::side * Grid::side) {
    constexpr int across = Grid::side / chunk_side;
    std::vector<JPH::BodyCreationSettings> settings;
    for (const Grid::Chunk &chunk : grid.chunks) {
        for (int i = 0; i < across * across * across; i++) {
            Cell corner{chunk.corner[0] + i % across * chunk_side,
                        chunk.corner[1] + i / across / across * chunk_side,
                        chunk.corner[2] + i / across % across * chunk_side};
            JPH::RefConst<JPH::Shape> shape = build_chunk(corner, {grid, corner, chunk_side});
            if (shape != nullptr) {
                settings.emplace_back(shape, to_jolt(corner), JPH::Quat::sIdentity(),
                                      JPH::EMotionType::Static, 0);
            }
        }
    }
    populate(settings);
}

} // namespace bench
