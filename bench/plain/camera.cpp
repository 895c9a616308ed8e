// Cameras in small worlds: a walk through one flat array of bytes for each pixel.
#include <array>
#include <cmath>

#include "plain/plain.hpp"
#include "workload/arenas.hpp"

namespace bench {
namespace {

using Floats = std::array<float, 3>;

struct Pixel {
    float depth = ray_length;
    uint8_t id = 0;
};

Pixel walk(const uint8_t *ids, const Floats &eye, const Floats &direction) {
    constexpr std::array<int, 3> sides{arena_side, arena_height, arena_side},
        strides{1, arena_side * arena_side, arena_side};
    std::array<int, 3> step{}, left{};
    Floats next{}, pace{};
    for (size_t axis = 0; axis < 3; axis++) {
        int cell = static_cast<int>(eye[axis]);
        bool backwards = std::signbit(direction[axis]);
        ids += cell * strides[axis];
        step[axis] = backwards ? -strides[axis] : strides[axis];
        left[axis] = backwards ? cell : sides[axis] - 1 - cell;
        pace[axis] = 1.0f / std::abs(direction[axis]);
        next[axis] = std::abs(static_cast<float>(cell + !backwards) - eye[axis]) * pace[axis];
    }
    float depth = 0.0f;
    auto cross = [&](size_t axis) {
        depth = next[axis];
        next[axis] += pace[axis];
        ids += step[axis];
        return --left[axis] >= 0;
    };
    while (!*ids) {
        if (!(next[0] < next[1] && next[0] < next[2] ? cross(0)
              : next[1] < next[2]                    ? cross(1)
                                                     : cross(2))) {
            return {};
        }
    }
    return {depth, *ids};
}

/** The unit direction of each pixel, for a camera that looks along -Z. */
std::vector<Floats> pinhole() {
    std::vector<Floats> rays;
    for (int line = 0; line < image_side; line++) {
        for (int column = 0; column < image_side; column++) {
            float x = static_cast<float>(2 * column + 1) / image_side - 1,
                  y = 1 - static_cast<float>(2 * line + 1) / image_side;
            float scale = 1 / std::sqrt(x * x + y * y + 1);
            rays.push_back({x * scale, y * scale, -scale});
        }
    }
    return rays;
}

} // namespace

Trial plain_cameras(const Job &job) {
    auto arenas = std::make_shared<std::vector<std::vector<uint8_t>>>();
    while (arenas->size() < job.rows / image_pixels) {
        arenas->push_back(arena_ids(arenas->size()));
    }
    Trial trial;
    trial.run = [&in = job.steps[0], arenas, rays = pinhole()](size_t, Results &out) {
        for (size_t agent = 0, row = 0; agent < arenas->size(); agent++) {
            const uint8_t *ids = (*arenas)[agent].data();
            Floats eye{static_cast<float>(in.position.x[agent]),
                       static_cast<float>(in.position.y[agent]),
                       static_cast<float>(in.position.z[agent])};
            float sy = std::sin(in.vector.x[agent]), cy = std::cos(in.vector.x[agent]);
            float sp = std::sin(in.vector.y[agent]), cp = std::cos(in.vector.y[agent]);
            for (const Floats &ray : rays) {
                float y = ray[1] * cp - ray[2] * sp, z = ray[1] * sp + ray[2] * cp;
                Pixel pixel = walk(ids, eye, {ray[0] * cy + z * sy, y, z * cy - ray[0] * sy});
                out.flags[row] = pixel.id != 0;
                out.distance[row] = pixel.depth;
                out.block[row++] = pixel.id;
            }
        }
    };
    return trial;
}

} // namespace bench
