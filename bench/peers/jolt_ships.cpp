// Jolt's form of a fleet: a body for each ship, which is one compound of greedily merged boxes.
#include "peers/jolt_world.hpp"

#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "peers/merge.hpp"
#include "workload/fleet.hpp"

namespace bench {

void JoltFleet::launch(size_t count) {
    if (!bodies.empty()) {
        return;
    }
    std::vector<JPH::BodyCreationSettings> settings;
    std::map<Cell, JPH::RefConst<JPH::Shape>> boxes; // Equal ones share a shape.
    for (Ship &ship : make_fleet(count)) {
        JPH::StaticCompoundShapeSettings compound;
        merge_cells(ship.rows.data(), Ship::height, Ship::side, [&](const Range &box) {
            Cell last{box.max[0] - box.min[0], box.max[1] - box.min[1], box.max[2] - box.min[2]};
            JPH::Vec3 half = 0.5f * (to_jolt(last) + JPH::Vec3::sOne());
            if (boxes[last] == nullptr) {
                boxes[last] = new JPH::BoxShape(half, 0.0f);
            }
            compound.AddShape(to_jolt(box.min) + half, JPH::Quat::sIdentity(), boxes[last]);
        });
        const tuff_quat &q = ship.rotation;
        settings.emplace_back(compound.Create(scratch).Get(),
                              to_jolt(Vec{ship.position.x, ship.position.y, ship.position.z}),
                              JPH::Quat(q.x, q.y, q.z, q.w).Normalized(), JPH::EMotionType::Static,
                              0);
    }
    populate(settings);
}

Trial jolt_ship_rays(const Job &job, const JoltFleet &fleet) {
    return row_by_row(job, [&fleet](const Batch &in, size_t row, Results &out) {
        JPH::RRayCast ray{to_jolt(row_of(in.position, row)),
                          ray_length *
                              JPH::Vec3(in.vector.x[row], in.vector.y[row], in.vector.z[row])};
        JPH::RayCastResult hit;
        JPH::Vec3 normal = JPH::Vec3::sZero();
        out.flags[row] = fleet.physics.GetNarrowPhaseQueryNoLock().CastRay(ray, hit);
        out.distance[row] = ray_length;
        out.cell[row] = {};
        if (out.flags[row]) {
            const JPH::Body &body =
                *fleet.physics.GetBodyLockInterfaceNoLock().TryGetBody(hit.mBodyID);
            JPH::Vec3 point = ray.GetPointOnRay(hit.mFraction);
            normal = body.GetWorldSpaceSurfaceNormal(hit.mSubShapeID2, point);
            JPH::Vec3 within =
                body.GetRotation().InverseRotate(point - 0.5f * normal - body.GetPosition());
            out.distance[row] *= hit.mFraction;
            out.cell[row] = cell_at(tuff_dvec3{within.GetX(), within.GetY(), within.GetZ()});
        }
        out.normal.set(row, normal.GetX(), normal.GetY(), normal.GetZ());
    });
}

} // namespace bench
