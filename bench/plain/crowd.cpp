#include "plain/crowd.hpp"

#include <numeric>

#include "plain/occupancy.hpp"

namespace bench {
namespace {

/** Covers the rounding of heights and column borders to floats. */
constexpr double margin = 1e-2;

} // namespace

Crowd::Wrapped Crowd::wrap(const Vec &position) {
    auto low_bits = [](double at) { return static_cast<uint32_t>(std::llrint(at * fixed_one)); };
    return {low_bits(position[0]), low_bits(position[1]), low_bits(position[2])};
}

template <typename Visit> void Crowd::each_column(const tuff_entity_def &def, Visit visit) const {
    auto column = [](double at) { return static_cast<int>(at / column_width); };
    double x = def.center.x - corner_x, z = def.center.z - corner_z, wide = reach[0] + margin;
    for (int j = column(z - wide); j <= column(z + wide); j++) {
        for (int i = column(x - wide); i <= column(x + wide); i++) {
            visit(static_cast<size_t>(j * columns_along_x) + static_cast<size_t>(i));
        }
    }
}

Crowd::Crowd(const std::vector<tuff_entity_def> &players, const Vec &caster_half)
    : corner_x(players[0].center.x), corner_z(players[0].center.z) {
    for (size_t axis = 0; axis < 3; axis++) {
        reach[axis] = player[axis] + caster_half[axis];
    }
    double far_x = corner_x, far_z = corner_z;
    for (const tuff_entity_def &def : players) {
        corner_x = std::min(corner_x, def.center.x);
        corner_z = std::min(corner_z, def.center.z);
        far_x = std::max(far_x, def.center.x);
        far_z = std::max(far_z, def.center.z);
    }
    constexpr double border = ray_length + 2 * column_width; // So that no path leaves the grid.
    corner_x -= border;
    corner_z -= border;
    columns_along_x = static_cast<int>((far_x + border - corner_x) / column_width);
    heights.resize(static_cast<size_t>((far_z + border - corner_z) / column_width) *
                   static_cast<size_t>(columns_along_x));
    starts.resize(heights.size() + 2);

    for (const tuff_entity_def &def : players) {
        each_column(def, [&](size_t column) { starts[column + 2]++; });
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    members.resize(starts.back());
    for (uint32_t i = 0; i < players.size(); i++) {
        tuff_dvec3 center = players[i].center;
        each_column(players[i], [&](size_t column) {
            members[starts[column + 1]++] = {wrap({center.x, center.y, center.z}), i + 1};
            Heights &range = heights[column];
            range.low = std::min(range.low, static_cast<float>(center.y - reach[1] - margin));
            range.high = std::max(range.high, static_cast<float>(center.y + reach[1] + margin));
            top = std::max(top, range.high);
        });
    }
}

Crowd::Hit Crowd::cast(const Vec &origin, const Vec &direction, double length, size_t own) const {
    std::array<float, 3> scale,
        spread; // A gap times `scale` is the time at which centres are level.
    for (size_t axis = 0; axis < 3; axis++) {
        float inverse = 1 / static_cast<float>(direction[axis]);
        scale[axis] = inverse / fixed_one;
        spread[axis] = static_cast<float>(reach[axis]) * std::abs(inverse);
    }
    Wrapped from = wrap(origin);
    auto level_at = [&](const Member &member, size_t axis) {
        return static_cast<float>(static_cast<int32_t>(member.center[axis] - from[axis])) *
               scale[axis];
    };

    double x = (origin[0] - corner_x) / column_width, z = (origin[2] - corner_z) / column_width;
    int column = static_cast<int>(z) * columns_along_x + static_cast<int>(x);
    int step_x = direction[0] > 0 ? 1 : -1,
        step_z = direction[2] > 0 ? columns_along_x : -columns_along_x;
    constexpr auto fixed_width = static_cast<float>(column_width * fixed_one);
    float across_x = fixed_width * std::abs(scale[0]), across_z = fixed_width * std::abs(scale[2]);
    auto next_x = static_cast<float>(std::abs(std::floor(x) + (step_x > 0) - x)) * across_x;
    auto next_z = static_cast<float>(std::abs(std::floor(z) + (step_z > 0) - z)) * across_z;

    auto start_y = static_cast<float>(origin[1]), rise = static_cast<float>(direction[1]);
    auto best = static_cast<float>(length);
    float end = rise > 0 ? std::min(best, (top - start_y) / rise) : best, y = start_y;
    const Member *nearest = nullptr;
    for (float time = -1.0f; time <= end;) {
        time = std::min(next_x, next_z);
        float next_y = start_y + rise * time;
        auto here = static_cast<size_t>(column);
        if ((std::min(y, next_y) <= heights[here].high) &
            (std::max(y, next_y) >= heights[here].low)) {
            for (uint32_t i = starts[here]; i < starts[here + 1]; i++) {
                float enter = std::numeric_limits<float>::lowest(), leave = best;
                for (size_t axis = 0; axis < 3; axis++) {
                    enter = std::max(enter, level_at(members[i], axis) - spread[axis]);
                    leave = std::min(leave, level_at(members[i], axis) + spread[axis]);
                }
                if ((std::max(enter, 0.0f) < leave) & (members[i].id != own + 1)) {
                    best = enter;
                    nearest = &members[i];
                }
            }
            end = std::min(end, best);
        }
        bool along_x = next_x < next_z;
        column += along_x ? step_x : step_z;
        next_x += along_x ? across_x : 0.0f;
        next_z += along_x ? 0.0f : across_z;
        y = next_y;
    }
    if (!nearest) {
        return {};
    }
    auto entry = [&](size_t axis) { return level_at(*nearest, axis) - spread[axis]; };
    size_t face = entry(0) > entry(1) ? 0 : 1;
    face = entry(2) > entry(face) ? 2 : face;
    Hit hit{{best, {}}, nearest->id};
    hit.impact.normal[face] = direction[face] > 0.0 ? -1.0 : 1.0;
    return hit;
}

} // namespace bench
