// Many small worlds, each with one agent who looks at it through a pinhole.
#ifndef TUFF_BENCH_ARENAS_HPP
#define TUFF_BENCH_ARENAS_HPP

#include "workload/job.hpp"

namespace bench {

constexpr int arena_side = 32, arena_height = 16;
constexpr size_t arena_cells = size_t{arena_side} * arena_side * arena_height;
constexpr int image_side = 16;
constexpr size_t image_pixels = size_t{image_side} * image_side;

/** Rolling ground with pillars, under an open sky: ids of cubes, in Y, Z, X order. */
std::vector<uint8_t> arena_ids(size_t arena);
/** Gives a job, whose rows are rays, each agent's eye, and its yaw and pitch as `x` and `y`. */
void make_agents(Job &job);

} // namespace bench

#endif
