// Rays and casts at players: a grid of columns two blocks wide, each with its range of heights. A
// player is listed in every column that it meets once grown by the caster's size.
#ifndef TUFF_BENCH_CROWD_HPP
#define TUFF_BENCH_CROWD_HPP

#include "plain/piece.hpp"

namespace bench {

class Crowd {
  public:
    struct Hit {
        Impact impact;
        uint32_t id; /**< One more than the player's index, or 0 for none. */
    };

    Crowd(const std::vector<tuff_entity_def> &players, const Vec &caster_half);

    /** The nearest player within `length`, other than the one at whose place the path starts. */
    Hit cast(const Vec &origin, const Vec &direction, double length, size_t own) const;

  private:
    /** The low 32 bits of a centre in 2^-24 of a block, which subtract exactly from a nearby one.
     */
    using Wrapped = std::array<uint32_t, 3>;

    struct Member {
        Wrapped center;
        uint32_t id;
    };

    struct Heights {
        float low = std::numeric_limits<float>::max(), high = -low;
    };

    static constexpr double column_width = 2.0;

    static Wrapped wrap(const Vec &position);
    template <typename Visit> void each_column(const tuff_entity_def &def, Visit visit) const;

    Vec reach{};
    double corner_x, corner_z;
    int columns_along_x = 0;
    float top = std::numeric_limits<float>::lowest();
    std::vector<Heights> heights;
    std::vector<uint32_t> starts;
    std::vector<Member> members;
};

} // namespace bench

#endif
