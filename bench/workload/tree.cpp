// Writes the bytecode of the shape workloads. Each plane halves the points that reach it, so no
// branch is easier to guess than another.
#include <algorithm>
#include <cstring>

#include "workload/inputs.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

using Bytes = std::vector<uint8_t>;
using Points = std::vector<tuff_vec3>;

constexpr uint32_t general_plane = 0x0000, hit_above = 0x8000, miss = 0x0802;

void put_big_endian(Bytes &bytes, size_t value, int size) {
    for (int shift = 8 * (size - 1); shift >= 0; shift -= 8) {
        bytes.push_back(static_cast<uint8_t>(value >> shift));
    }
}

void put_plane(Bytes &bytes, tuff_plane plane) {
    for (float parameter : {plane.normal.x, plane.normal.y, plane.normal.z, plane.distance}) {
        uint32_t bits;
        std::memcpy(&bits, &parameter, sizeof bits);
        put_big_endian(bytes, bits, 4);
    }
}

Bytes write_subtree(Random &random, Points::iterator begin, Points::iterator end, int depth) {
    tuff_vec3 normal = random.direction();
    auto height = [normal](tuff_vec3 p) {
        return normal.x * p.x + normal.y * p.y + normal.z * p.z;
    };
    auto middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end,
                     [&](tuff_vec3 a, tuff_vec3 b) { return height(a) < height(b); });
    tuff_plane plane{normal, height(*middle)};

    Bytes bytes;
    if (depth == 1) {
        put_big_endian(bytes, general_plane | hit_above, 2);
        put_plane(bytes, plane);
        put_big_endian(bytes, miss, 2);
        return bytes;
    }
    Bytes below = write_subtree(random, begin, middle, depth - 1);
    Bytes above = write_subtree(random, middle, end, depth - 1);
    put_big_endian(bytes, general_plane, 2);
    put_big_endian(bytes, below.size(), 2);
    put_plane(bytes, plane);
    bytes.insert(bytes.end(), below.begin(), below.end());
    bytes.insert(bytes.end(), above.begin(), above.end());
    return bytes;
}

} // namespace

void make_tree(Job &job) {
    Random random;
    Points samples(size_t{64} << job.tree_depth);
    std::generate(samples.begin(), samples.end(), [&] { return random.in_cube(1.0f); });
    job.bytecode = write_subtree(random, samples.begin(), samples.end(), job.tree_depth);

    Batch &batch = job.steps.emplace_back();
    batch.vector.resize(job.rows);
    for (size_t row = 0; row < job.rows; row++) {
        tuff_vec3 point = random.in_cube(1.0f);
        batch.vector.set(row, point.x, point.y, point.z);
    }
}

} // namespace bench
