// Jolt and Embree as contenders.
#ifndef TUFF_BENCH_PEERS_HPP
#define TUFF_BENCH_PEERS_HPP

#include "workload/job.hpp"

namespace bench {

Trial jolt_trial(const Job &job);
Trial embree_trial(const Job &job);

} // namespace bench

#endif
