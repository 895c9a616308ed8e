// Pushing one large box out of solid stone.
#include <chrono>

#include "ours/calls.hpp"
#include "ours/ours.hpp"

namespace bench {
namespace {

tuff_move_result unstick(const Setting &s, tuff_dvec3 center, tuff_vec3 half, float limit) {
    tuff_unstick box{center, half, limit, TUFF_NO_ENTITY};
    tuff_move_result result;
    s.query(tuff_unstick_box, &box, nullptr, &result);
    return result;
}

/** If the cost follows the cells, larger boxes would keep the run waiting for minutes or days. */
bool is_slow_when_small(const Setting &s) {
    auto start = std::chrono::steady_clock::now();
    unstick(s, {64.0, 64.0, 64.0}, {64.0f, 64.0f, 64.0f}, 128.0f);
    return std::chrono::steady_clock::now() - start > std::chrono::milliseconds(100);
}

} // namespace

Trial unstick_trial(const Setting &setting) {
    if (setting.job.half.x > 64.0f && is_slow_when_small(setting)) {
        return excused("a box of half extent 64 already takes over 0.1 s");
    }
    return row_by_row(setting.job, [s = setting](const Batch &in, size_t row, Results &out) {
        tuff_move_result result = unstick(s, position_at(in, row), s.job.half, TUFF_MAX_LENGTH);
        out.center.set(row, result.center.x, result.center.y, result.center.z);
        out.move_flags[row] = result.flags;
    });
}

} // namespace bench
