#include "workload/arenas.hpp"

#include <algorithm>

#include "demo/generate.h"
#include "workload/random.hpp"

namespace bench {
namespace {

int ground_height(size_t arena, int x, int z) {
    auto phase = static_cast<double>(arena);
    return static_cast<int>(4.5 + 1.5 * std::sin(0.3 * x + phase) + std::sin(0.4 * z + 2 * phase));
}

int column_height(size_t arena, int x, int z) {
    uint64_t state =
        (arena * arena_side + static_cast<size_t>(z)) * arena_side + static_cast<size_t>(x);
    uint64_t bits = demo_next_bits(&state);
    return ground_height(arena, x, z) + (bits % 32 == 0 ? static_cast<int>(bits >> 8 & 7) : 0);
}

} // namespace

std::vector<uint8_t> arena_ids(size_t arena) {
    std::vector<uint8_t> ids(arena_cells);
    for (int z = 0; z < arena_side; z++) {
        for (int x = 0; x < arena_side; x++) {
            int ground = ground_height(arena, x, z), top = column_height(arena, x, z);
            for (int y = 0; y < top; y++) {
                int index = (y * arena_side + z) * arena_side + x;
                ids[static_cast<size_t>(index)] = y < ground ? DEMO_DIRT : DEMO_STONE;
            }
        }
    }
    return ids;
}

void make_agents(Job &job) {
    size_t agents = std::max<size_t>(job.rows / image_pixels, 1);
    Random random;
    Batch batch;
    batch.position.resize(agents);
    batch.vector.resize(agents);
    for (size_t agent = 0; agent < agents; agent++) {
        float x = random.between(2, arena_side - 2), z = random.between(2, arena_side - 2);
        float yaw = random.between(0.0f, 6.2831853f), pitch = random.between(-0.5f, 0.2f);
        batch.position.set(
            agent, x, column_height(agent, static_cast<int>(x), static_cast<int>(z)) + 1.62, z);
        batch.vector.set(agent, yaw, pitch, 0.0f);
    }
    job.rows = agents * image_pixels;
    job.steps = {batch};
}

} // namespace bench
