// Jolt's queries, through its interfaces that take no locks.
#include "peers/jolt_world.hpp"

#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhase.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollidePointResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/CompoundShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>

#include "peers/merge.hpp"
#include "peers/peers.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** To Jolt, touching is hitting, so a box that is cast from the ground needs a little room. */
constexpr float cast_padding = 1e-3f;

JPH::Vec3 position_at(const Batch &in, size_t row) {
    return to_jolt(row_of(in.position, row));
}

JPH::Vec3 vector_at(const Batch &in, size_t row) {
    return {in.vector.x[row], in.vector.y[row], in.vector.z[row]};
}

tuff_vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

JPH::RefConst<JPH::Shape> player_box(float padding) {
    return new JPH::BoxShape(to_jolt(player) - JPH::Vec3::sReplicate(padding), 0.0f);
}

JPH::RefConst<JPH::Shape> shape_of(const Job &job, float padding) {
    if (job.collider == TUFF_COLLIDER_CAPSULE) {
        return new JPH::CapsuleShape(capsule_half_axis, capsule_radius - padding);
    }
    return player_box(padding);
}

JPH::Mat44 pose_at(const Batch &in, size_t row) {
    if (in.rotations.empty()) {
        return JPH::Mat44::sTranslation(position_at(in, row));
    }
    tuff_quat turn = in.rotations[row];
    return JPH::Mat44::sRotationTranslation({turn.x, turn.y, turn.z, turn.w}, position_at(in, row));
}

void write_impact(bool hit, float distance, JPH::Vec3Arg normal, size_t row, Results &out) {
    out.flags[row] = hit;
    out.distance[row] = distance;
    out.normal.set(row, normal.GetX(), normal.GetY(), normal.GetZ());
}

Trial test_points(const Job &job, const JPH::NarrowPhaseQuery &query) {
    return row_by_row(job, [&query](const Batch &in, size_t row, Results &out) {
        JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> any;
        query.CollidePoint(position_at(in, row), any);
        out.flags[row] = any.HadHit();
    });
}

/** Stops at the first leaf that a box overlaps. Bounds settle that for a leaf that is itself a box,
 *  which saves the search for the deepest point that CollideShape() would make. */
struct FirstOverlap : JPH::TransformedShapeCollector {
    FirstOverlap(const JPH::Shape *shape, JPH::Vec3Arg center)
        : box(shape), bounds(center - to_jolt(player), center + to_jolt(player)) {}

    void AddHit(const JPH::TransformedShape &leaf) override {
        if (leaf.GetWorldSpaceBounds().Overlaps(bounds) &&
            (leaf.mShape->GetSubType() == JPH::EShapeSubType::Box || collides(leaf))) {
            ForceEarlyOut();
        }
    }

    bool collides(const JPH::TransformedShape &leaf) const {
        JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
        JPH::Vec3 center = bounds.GetCenter();
        leaf.CollideShape(box, JPH::Vec3::sOne(), JPH::Mat44::sTranslation(center), {}, center,
                          any);
        return any.HadHit();
    }

    const JPH::Shape *box;
    JPH::AABox bounds;
};

Trial overlap_boxes(const Job &job, const JPH::NarrowPhaseQuery &query) {
    return row_by_row(job,
                      [&query, box = player_box(0.0f)](const Batch &in, size_t row, Results &out) {
                          FirstOverlap first(box, position_at(in, row));
                          query.CollectTransformedShapes(first.bounds, first);
                          out.flags[row] = first.ShouldEarlyOut();
                      });
}

Trial overlap_oriented(const Job &job, const JPH::NarrowPhaseQuery &query) {
    return row_by_row(
        job, [&query, shape = shape_of(job, 0.0f)](const Batch &in, size_t row, Results &out) {
            JPH::AnyHitCollisionCollector<JPH::CollideShapeCollector> any;
            query.CollideShape(shape, JPH::Vec3::sOne(), pose_at(in, row), {}, position_at(in, row),
                               any);
            out.flags[row] = any.HadHit();
        });
}

tuff_cell cell_of_hit(const JPH::Body &body, JPH::SubShapeID part, JPH::Vec3Arg point,
                      JPH::Vec3Arg normal, bool only_cubes) {
    if (!only_cubes && body.GetShape()->GetType() == JPH::EShapeType::Compound) {
        const auto *compound = static_cast<const JPH::CompoundShape *>(body.GetShape());
        JPH::SubShapeID rest;
        int64_t index = compound->GetCompoundUserData(compound->GetSubShapeIndexFromID(part, rest));
        if (index-- > 0) {
            tuff_cell cell = cell_behind(from_jolt(body.GetPosition()), {-1.0f, -1.0f, -1.0f});
            return {(cell.x & -16) + index % 16, (cell.y & -16) + index / 256,
                    (cell.z & -16) + index / 16 % 16};
        }
    }
    return cell_behind(from_jolt(point), from_jolt(normal));
}

Trial cast_rays(const Job &job, const JoltWorld &world) {
    return row_by_row(job, [&world](const Batch &in, size_t row, Results &out) {
        JPH::RRayCast ray{position_at(in, row), ray_length * vector_at(in, row)};
        JPH::RayCastResult hit;
        if (!world.physics.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) {
            write_impact(false, ray_length, JPH::Vec3::sZero(), row, out);
            out.cell[row] = {};
            return;
        }
        const JPH::Body &body = *world.physics.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
        JPH::Vec3 point = ray.GetPointOnRay(hit.mFraction);
        JPH::Vec3 normal = body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
        write_impact(true, ray_length * hit.mFraction, normal, row, out);
        out.cell[row] = cell_of_hit(body, hit.mSubShapeID2, point, normal, world.grid.only_cubes);
    });
}

Trial cast_shapes(const Job &job, const JPH::NarrowPhaseQuery &query) {
    JPH::ShapeCastSettings settings;
    settings.SetBackFaceMode(JPH::EBackFaceMode::CollideWithBackFaces);
    return row_by_row(job, [&query, settings, shape = shape_of(job, cast_padding)](
                               const Batch &in, size_t row, Results &out) {
        JPH::Vec3 center = position_at(in, row);
        JPH::RShapeCast cast(shape, JPH::Vec3::sOne(), pose_at(in, row),
                             cast_length * vector_at(in, row));
        JPH::ClosestHitCollisionCollector<JPH::CastShapeCollector> closest;
        query.CastShape(cast, settings, center, closest);
        if (closest.HadHit()) {
            write_impact(true, cast_length * closest.mHit.mFraction,
                         -closest.mHit.mPenetrationAxis.NormalizedOr(JPH::Vec3::sZero()), row, out);
        } else {
            write_impact(false, cast_length, JPH::Vec3::sZero(), row, out);
        }
    });
}

Trial move_characters(const Job &job, JoltSystem &world) {
    JPH::CharacterVirtualSettings settings;
    settings.mShape = player_box(settings.mCharacterPadding);
    settings.mShapeOffset = {0.0f, -settings.mCharacterPadding, 0.0f}; // Jolt lifts it by as much.
    settings.mMaxSlopeAngle = JPH::DegreesToRadians(46.0f);
    auto characters = std::make_shared<std::vector<JPH::Ref<JPH::CharacterVirtual>>>();
    for (size_t row = 0; row < job.rows; row++) {
        characters->push_back(new JPH::CharacterVirtual(&settings, position_at(job.steps[0], row),
                                                        JPH::Quat::sIdentity(), &world.physics));
    }
    JPH::CharacterVirtual::ExtendedUpdateSettings update;
    update.mStickToFloorStepDown = JPH::Vec3::sZero();
    update.mWalkStairsStepUp = {0.0f, step_height, 0.0f};
    return row_by_row(job, [&world, characters, update](const Batch &in, size_t row, Results &out) {
        JPH::CharacterVirtual &character = *(*characters)[row];
        character.SetPosition(position_at(in, row));
        character.SetLinearVelocity(vector_at(in, row) / tick_seconds);
        character.ExtendedUpdate(tick_seconds, {0.0f, -gravity, 0.0f}, update, {}, {}, {}, {},
                                 world.scratch);
        JPH::Vec3 center = character.GetPosition();
        out.center.set(row, center.GetX(), center.GetY(), center.GetZ());
        bool grounded = character.GetGroundState() == JPH::CharacterBase::EGroundState::OnGround;
        out.move_flags[row] = grounded ? TUFF_MOVE_GROUNDED : 0;
    });
}

/** Does what a physics step does with its broad phase, and none of the rest. */
class Crowd : JoltSystem, JPH::BodyPairCollector {
  public:
    explicit Crowd(const Job &job) {
        JPH::RefConst<JPH::Shape> box = player_box(0.0f);
        std::vector<JPH::BodyCreationSettings> settings;
        for (size_t row = 0; row < job.rows; row++) {
            settings.emplace_back(box, position_at(job.steps.back(), row), JPH::Quat::sIdentity(),
                                  JPH::EMotionType::Dynamic, 0);
        }
        populate(settings);
    }

    void find_pairs(const Batch &in, Results &results) {
        for (size_t row = 0; row < bodies.size(); row++) {
            physics.GetBodyLockInterfaceNoLock()
                .TryGetBody(bodies[row])
                ->SetPositionAndRotationInternal(position_at(in, row), JPH::Quat::sIdentity(),
                                                 false);
        }
        auto &broad_phase = const_cast<JPH::BroadPhase &>(
            static_cast<const JPH::BroadPhase &>(physics.GetBroadPhaseQuery()));
        active = bodies;
        int count = static_cast<int>(active.size());
        broad_phase.NotifyBodiesAABBChanged(active.data(), count, false);
        broad_phase.FrameSync();
        broad_phase.LockModifications();
        broad_phase.UpdateFinalize(broad_phase.UpdatePrepare());
        broad_phase.UnlockModifications();

        out = &results;
        out->count = 0;
        broad_phase.FindCollidingPairs(active.data(), count, 0.0f, layer_filter, pair_filter,
                                       *this);
    }

  private:
    void AddHit(const JPH::BodyPair &pair) override {
        if (out->count < out->first.size()) {
            out->first[out->count] = pair.mBodyA.GetIndex();
            out->second[out->count] = pair.mBodyB.GetIndex();
        }
        out->count++;
    }

    std::vector<JPH::BodyID> active;
    Results *out = nullptr;
};

Trial find_pairs(const Job &job) {
    return on_fresh_positions(
        job, [crowd = std::make_shared<Crowd>(job)](const Batch &in, Results &out) {
            crowd->find_pairs(in, out);
        });
}

/** Merges and builds the edited chunk's shape. Giving it to the body is not charged to Jolt. */
Trial rebuild_chunks(const Job &job, JoltWorld &world) {
    constexpr int side = 8;
    auto cell_of = [](const Batch &in, size_t row, int mask) {
        tuff_cell cell = in.cells[row];
        return Cell{static_cast<int>(cell.x) & mask, static_cast<int>(cell.y) & mask,
                    static_cast<int>(cell.z) & mask};
    };
    auto shapes = std::make_shared<std::vector<JPH::RefConst<JPH::Shape>>>(job.rows);
    Trial trial = row_by_row(job, [=, &world](const Batch &in, size_t row, Results &) {
        Cell corner = cell_of(in, row, -side), inside = cell_of(in, row, side - 1);
        CubeRows cubes(world.grid, corner, side);
        uint64_t &bits =
            cubes.rows[static_cast<size_t>(inside[1]) * side + static_cast<size_t>(inside[2])];
        uint64_t bit = uint64_t{1} << inside[0];
        bits = in.ids[row] == TUFF_AIR ? bits & ~bit : bits | bit;
        (*shapes)[row] = world.build_chunk(corner, cubes);
    });
    trial.inspect = [=, &job](size_t step, Results &out) {
        for (size_t row = 0; row < job.rows; row++) {
            JPH::AnyHitCollisionCollector<JPH::CollidePointCollector> any;
            if (const JPH::Shape *shape = (*shapes)[row]) {
                JPH::Vec3 middle =
                    to_jolt(cell_of(job.steps[step], row, side - 1)) + JPH::Vec3::sReplicate(0.5f);
                shape->CollidePoint(middle - shape->GetCenterOfMass(), {}, any);
            }
            out.flags[row] = any.HadHit();
        }
    };
    return trial;
}

} // namespace

Trial jolt_trial(const Job &job) {
    if (job.kind == Kind::pairs) {
        return find_pairs(job);
    }
    if (job.is_aboard) {
        JoltFleet &fleet = job.stage->converted<JoltFleet>();
        fleet.launch(job.company_size);
        return job.kind == Kind::ray ? jolt_ship_rays(job, fleet) : move_characters(job, fleet);
    }
    JoltWorld &world = job.stage->converted<JoltWorld>();
    const JPH::NarrowPhaseQuery &query = world.physics.GetNarrowPhaseQueryNoLock();
    switch (job.kind) {
    case Kind::point:
        return test_points(job, query);
    case Kind::overlap:
        return (job.collider == TUFF_COLLIDER_BOX ? overlap_boxes : overlap_oriented)(job, query);
    case Kind::ray:
        return cast_rays(job, world);
    case Kind::cast:
        return cast_shapes(job, query);
    case Kind::edit:
        return rebuild_chunks(job, world);
    default:
        return move_characters(job, world);
    }
}

} // namespace bench
