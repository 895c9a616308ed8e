// Jolt's form of a world: a static compound of greedily merged boxes for each chunk.
#ifndef TUFF_BENCH_JOLT_WORLD_HPP
#define TUFF_BENCH_JOLT_WORLD_HPP

#include <Jolt/Jolt.h>

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/PhysicsSystem.h>

#include "plain/grid.hpp"
#include "workload/job.hpp"

namespace bench {

inline JPH::Vec3 to_jolt(const Vec &v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

inline JPH::Vec3 to_jolt(const Cell &cell) {
    return {static_cast<float>(cell[0]), static_cast<float>(cell[1]), static_cast<float>(cell[2])};
}

/** A physics system with one layer, in which everything collides. */
class JoltSystem {
    struct OneLayer final : JPH::BroadPhaseLayerInterface {
        OneLayer(); /**< Starts Jolt up, before any other member needs it. */
        JPH::uint GetNumBroadPhaseLayers() const override {
            return 1;
        }
        JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer) const override {
            return JPH::BroadPhaseLayer(0);
        }
    } layers;

  public:
    /** Adds the bodies all at once, and optimises the broad phase. */
    void populate(const std::vector<JPH::BodyCreationSettings> &settings);

    JPH::ObjectVsBroadPhaseLayerFilter layer_filter;
    JPH::ObjectLayerPairFilter pair_filter;
    JPH::TempAllocatorImpl scratch{16 << 20};
    JPH::PhysicsSystem physics;
    std::vector<JPH::BodyID> bodies;
};

/** The cubes of a chunk of up to 16^3, as rows of bits for merge_cells(). */
struct CubeRows {
    CubeRows(const Grid &grid, const Cell &corner, int chunk_side);

    int side;
    std::array<uint64_t, size_t{Grid::side} * Grid::side> rows{};
};

class JoltWorld : public JoltSystem {
  public:
    static constexpr int chunk_side = 8;

    explicit JoltWorld(Stage &stage);

    /** The shape of a chunk, in its own coordinates, or null if it is empty. A part's user data is
     *  0 for merged cubes, or else 1 more than the index of its block in the Grid's chunk. */
    JPH::RefConst<JPH::Shape> build_chunk(const Cell &corner, CubeRows cubes);

    const Grid &grid;

  private:
    const JPH::Shape *merged_box(const Range &box);
    const JPH::Shape *piece_shape(const Piece &piece);

    /* Equal boxes and pieces share one shape. */
    std::vector<JPH::RefConst<JPH::Shape>> boxes;
    std::map<const Piece *, JPH::RefConst<JPH::Shape>> pieces;
};

class JoltFleet : public JoltSystem {
  public:
    explicit JoltFleet(Stage &) {}

    /** Adds the ships, unless that has been done. */
    void launch(size_t count);
};

Trial jolt_ship_rays(const Job &job, const JoltFleet &fleet);

} // namespace bench

#endif
