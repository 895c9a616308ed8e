// The plain baseline: what a good voxel programmer writes by hand, one query at a time.
#ifndef TUFF_BENCH_PLAIN_HPP
#define TUFF_BENCH_PLAIN_HPP

#include "workload/job.hpp"

namespace bench {

Trial plain_shape(const Job &job);
Trial plain_point(const Job &job);
Trial plain_overlap(const Job &job);
Trial plain_contacts(const Job &job);
Trial plain_ray(const Job &job);
Trial plain_cast(const Job &job);
Trial plain_sphere_cast(const Job &job);
Trial plain_ray_entities(const Job &job);
Trial plain_cast_entities(const Job &job);
Trial plain_distance(const Job &job);
Trial plain_pierce(const Job &job);
Trial plain_cameras(const Job &job);
Trial plain_move(const Job &job);
Trial plain_move_among_cubes(const Job &job);
Trial plain_pairs(const Job &job);
Trial plain_nearest(const Job &job);

} // namespace bench

#endif
