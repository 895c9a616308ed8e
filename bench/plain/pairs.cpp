// Pairs from a uniform grid of columns that a counting sort rebuilds each tick. The world has no
// bounds, so the grid wraps around; columns that follow each other in X stay next to each other.
#include <numeric>

#include "plain/grid.hpp"
#include "plain/plain.hpp"

namespace bench {
namespace {

class UniformGrid {
  public:
    explicit UniformGrid(size_t count) : buckets(count), sorted(count) {
        while (mask < 2 * count) {
            mask = 2 * mask + 1;
        }
        starts.resize(mask + 4);
    }

    void rebuild(const Columns<double> &position) {
        std::fill(starts.begin(), starts.end(), 0);
        for (size_t row = 0; row < buckets.size(); row++) {
            auto x = static_cast<uint32_t>(floor_to_int(position.x[row] * (1 / column_width)));
            auto z = static_cast<uint32_t>(floor_to_int(position.z[row] * (1 / column_width)));
            buckets[row] = (x + z * row_pitch) & mask;
            starts[buckets[row] + 2]++;
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (uint32_t row = 0; row < buckets.size(); row++) {
            sorted[starts[buckets[row] + 1]++] = {row_of(position, row), row, buckets[row]};
        }
    }

    /** Each box looks at the half of its neighbourhood that comes after it. */
    void list_pairs(Results &out) const {
        out.count = 0;
        for (uint32_t i = 0; i < sorted.size(); i++) {
            const Entry &entry = sorted[i];
            test_buckets(entry, i + 1, entry.bucket + 2, out);
            uint32_t behind = (entry.bucket + row_pitch - 1) & mask;
            test_buckets(entry, starts[behind], behind + 3, out);
        }
    }

  private:
    struct Entry {
        Vec center;
        uint32_t row, bucket;
    };

    static constexpr double column_width = 2 * player[0];
    /** What a step in Z adds to a bucket's number. */
    static constexpr uint32_t row_pitch = 1021;

    void test_range(const Entry &entry, uint32_t begin, uint32_t end, Results &out) const {
        size_t count = out.count, capacity = out.first.size();
        for (uint32_t i = begin; i < end; i++) {
            bool overlap = true;
            for (size_t axis = 0; axis < 3; axis++) {
                overlap &= std::abs(entry.center[axis] - sorted[i].center[axis]) <
                           2 * player[axis] - touch;
            }
            if (count <
                capacity) { // Written either way, which saves a branch that is hard to guess.
                out.first[count] = entry.row;
                out.second[count] = sorted[i].row;
            }
            count += overlap;
        }
        out.count = count;
    }

    /** Tests from entry `begin` up to the start of bucket `end`. */
    void test_buckets(const Entry &entry, uint32_t begin, uint32_t end, Results &out) const {
        if (end > mask + 1) {
            test_range(entry, 0, starts[end & mask], out);
            end = mask + 1;
        }
        test_range(entry, begin, starts[end], out);
    }

    uint32_t mask = 0xFFFF;
    std::vector<uint32_t> starts, buckets;
    std::vector<Entry> sorted;
};

} // namespace

Trial plain_pairs(const Job &job) {
    return on_fresh_positions(
        job, [grid = UniformGrid(job.rows)](const Batch &in, Results &out) mutable {
            grid.rebuild(in.position);
            grid.list_pairs(out);
        });
}

} // namespace bench
