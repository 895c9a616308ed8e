// Sphere casts: strides that each fit two columns a side, a slab test for each solid in a stride,
// and then Newton's steps on the distance to those that pass.
#include "plain/occupancy.hpp"
#include "plain/plain.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

using Floats = std::array<float, 3>;

float dot(const Floats &a, const Floats &b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Floats narrowed(const Vec &v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

Floats in_blocks(const Fixed &v) {
    auto one = [](int length) { return static_cast<float>(length) * (1.0f / fixed_one); };
    return {one(v[0]), one(v[1]), one(v[2])};
}

/** The nearest point of a ramp, given that of its bounds. Its slope runs from side to side. */
Floats nearest_on_ramp(const Piece &ramp, const Floats &point, Floats nearest) {
    Floats normal = narrowed(ramp.normal), min = narrowed(ramp.min), max = narrowed(ramp.max);
    auto level = static_cast<float>(ramp.distance);
    if (dot(normal, nearest) > level) {
        size_t run = normal[0] != 0.0f ? 0 : 2;
        float height = dot(normal, point) - level;
        nearest[run] = std::clamp(point[run] - height * normal[run], min[run], max[run]);
        nearest[1] = (level - normal[run] * nearest[run]) / normal[1];
    }
    return nearest;
}

class SphereCast {
  public:
    SphereCast(const Vec &position, const Floats &heading, float size)
        : at(position), origin(in_blocks(at.offset)), direction(heading),
          radius(size), inverse{1 / heading[0], 1 / heading[1], 1 / heading[2]} {}

    [[gnu::flatten]] void run(const Occupancy &world) {
        for (float from = 0.0f; from < distance;) {
            float to = std::min({distance, end_of_stride(0, from), end_of_stride(2, from)});
            world.each_block(
                at.cell, swept(from, to),
                [&](const Cell &way) {
                    meet(way, {0, 0, 0}, {1, 1, 1}, nullptr);
                },
                [&](const Cell &way, Occupancy::Shape shape) {
                    for (const Occupancy::Solid &solid : shape) {
                        meet(way, in_blocks(solid.bounds.min), in_blocks(solid.bounds.max),
                             solid.slope);
                    }
                });
            from = to;
        }
    }

    float distance = cast_length;
    Floats normal{};
    uint8_t flags = 0;

  private:
    static constexpr float margin = 1e-3f, close_enough = 2e-6f;

    float end_of_stride(size_t axis, float from) const {
        float along =
            std::copysign(1.0f, direction[axis]) * (origin[axis] + direction[axis] * from);
        float limit = std::floor(along - radius - margin) + 2 - radius - 3 * margin;
        return from + (limit - along) * std::abs(inverse[axis]);
    }

    Bounds swept(float from, float to) const {
        Bounds bounds;
        for (size_t axis = 0; axis < 3; axis++) {
            float a = direction[axis] * from, b = direction[axis] * to, reach = radius + margin / 2;
            bounds.min[axis] =
                static_cast<int>((origin[axis] + std::min(a, b) - reach) * fixed_one);
            bounds.max[axis] =
                static_cast<int>((origin[axis] + std::max(a, b) + reach) * fixed_one);
        }
        return bounds;
    }

    void meet(const Cell &way, const Floats &min, const Floats &max, const Piece *slope) {
        Floats start;
        float time = 0.0f, leave = distance;
        for (size_t axis = 0; axis < 3; axis++) {
            start[axis] = origin[axis] - static_cast<float>(way[axis]);
            float low = (min[axis] - radius - start[axis]) * inverse[axis];
            float high = (max[axis] + radius - start[axis]) * inverse[axis];
            time = std::max(time, std::min(low, high));
            leave = std::min(leave, std::max(low, high));
        }
        while (time <= leave) {
            Floats center, nearest;
            for (size_t axis = 0; axis < 3; axis++) {
                center[axis] = start[axis] + direction[axis] * time;
                nearest[axis] = std::min(std::max(center[axis], min[axis]), max[axis]);
            }
            nearest = slope ? nearest_on_ramp(*slope, center, nearest) : nearest;
            Floats away{center[0] - nearest[0], center[1] - nearest[1], center[2] - nearest[2]};
            float apart = std::sqrt(dot(away, away)), closing = -dot(away, direction);
            if (apart - radius <= close_enough) {
                return hit(time, away, apart);
            }
            if (closing <= 0.0f) {
                return;
            }
            time += (apart - radius) * apart / closing;
        }
    }

    void hit(float time, const Floats &away, float apart) {
        bool inside = apart < radius - TUFF_TOUCH || flags & TUFF_HIT_INSIDE;
        float scale = inside ? 0.0f : 1 / apart;
        distance = time;
        normal = {away[0] * scale, away[1] * scale, away[2] * scale};
        flags = inside ? TUFF_HIT | TUFF_HIT_INSIDE : TUFF_HIT;
    }

    Located at;
    Floats origin, direction;
    float radius;
    Floats inverse;
};

} // namespace

Trial plain_sphere_cast(const Job &job) {
    const Occupancy &world = job.stage->converted<Occupancy>();
    return row_by_row(
        job, [&world, radius = job.radius](const Batch &in, size_t row, Results &out) {
            SphereCast cast(row_of(in.position, row), narrowed(row_of(in.vector, row)), radius);
            cast.run(world);
            out.flags[row] = cast.flags;
            out.distance[row] = cast.distance;
            out.normal.set(row, cast.normal[0], cast.normal[1], cast.normal[2]);
        });
}

} // namespace bench
