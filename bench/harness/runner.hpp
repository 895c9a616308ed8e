#ifndef TUFF_BENCH_RUNNER_HPP
#define TUFF_BENCH_RUNNER_HPP

#include "harness/plan.hpp"

namespace bench {

/** Sets everything up, checks the answers, and then times all the contenders in turn, round after
 *  round. False if answers disagree, and then nothing is timed. */
bool run_workloads(const std::vector<Workload> &workloads, const Options &options);

} // namespace bench

#endif
