// Overlaps and casts of capsules and turned boxes.
#include "ours/calls.hpp"
#include "ours/ours.hpp"

namespace bench {

Trial collider_trial(const Setting &setting) {
    Trial trial;
    trial.run = [s = setting](size_t step, Results &out) {
        const Batch &in = s.job.steps[step];
        tuff_colliders colliders = tuff_default_colliders();
        colliders.count = s.job.rows;
        colliders.center = positions_of(in.position);
        colliders.kind = s.job.collider;
        colliders.half = player_half;
        colliders.rotations = in.rotations.data();
        colliders.radius = capsule_radius;
        colliders.axes = vectors_of(in.axis);
        colliders.direction = vectors_of(in.vector);
        colliders.length = cast_length;
        tuff_hits hits = hits_of(out);
        s.query(s.job.kind == Kind::cast ? tuff_cast_colliders : tuff_overlap_colliders, &colliders,
                s.filter(), &hits);
    };
    return trial;
}

} // namespace bench
