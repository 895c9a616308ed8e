#ifndef TUFF_BENCH_RANDOM_HPP
#define TUFF_BENCH_RANDOM_HPP

#include <cmath>

#include "demo/generate_random.h"
#include "tuff/types.h"

namespace bench {

class Random {
  public:
    float between(float low, float high) {
        return low + (high - low) * demo_next_unit(&state);
    }
    tuff_vec3 in_cube(float reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    /** A unit vector whose Y is `rise`, at any bearing. */
    tuff_vec3 bearing(float rise) {
        float angle = between(0.0f, 6.2831853f), level = std::sqrt(1.0f - rise * rise);
        return {level * std::cos(angle), rise, level * std::sin(angle)};
    }
    tuff_vec3 direction() {
        return bearing(between(-1.0f, 1.0f));
    }

  private:
    uint64_t state = 2;
};

} // namespace bench

#endif
