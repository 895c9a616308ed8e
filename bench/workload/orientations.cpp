// Turns the rows of an overlap or a cast every way.
#include <cmath>

#include "workload/inputs.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

/** How far above its place a cast starts, so that it is clear of the ground. */
constexpr double clearance = 0.01;

tuff_quat any_rotation(Random &random) {
    for (;;) {
        tuff_quat q{random.between(-1.0f, 1.0f), random.between(-1.0f, 1.0f),
                    random.between(-1.0f, 1.0f), random.between(-1.0f, 1.0f)};
        float length = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
        if (length > 0.1f && length <= 1.0f) {
            return {q.x / length, q.y / length, q.z / length, q.w / length};
        }
    }
}

} // namespace

void make_oriented_inputs(Job &job) {
    make_inputs(job);
    Random random;
    Batch &batch = job.steps[0];
    batch.axis.resize(job.rows);
    for (size_t row = 0; row < job.rows; row++) {
        tuff_quat q = batch.rotations.emplace_back(any_rotation(random));
        // Each of the collider's own axes rises by one of these.
        float x_rise = 2 * (q.x * q.y + q.z * q.w), y_rise = 1 - 2 * (q.x * q.x + q.z * q.z),
              z_rise = 2 * (q.y * q.z - q.x * q.w);
        batch.axis.set(row, capsule_half_axis * 2 * (q.x * q.y - q.z * q.w),
                       capsule_half_axis * y_rise, capsule_half_axis * 2 * (q.y * q.z + q.x * q.w));
        float below = job.collider == TUFF_COLLIDER_CAPSULE
                          ? capsule_radius + capsule_half_axis * std::abs(y_rise)
                          : player_half.x * std::abs(x_rise) + player_half.y * std::abs(y_rise) +
                                player_half.z * std::abs(z_rise);
        batch.position.y[row] += below - player_half.y + (job.kind == Kind::cast ? clearance : 0.0);
    }
}

} // namespace bench
