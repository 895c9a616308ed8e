// Which workloads run, and who takes part in each.
#ifndef TUFF_BENCH_PLAN_HPP
#define TUFF_BENCH_PLAN_HPP

#include "harness/options.hpp"
#include "workload/job.hpp"

namespace bench {

enum class Family { tuff, release, plain, peer };

struct Contender {
    std::string name;
    Family family;
    std::function<Trial(const Job &)> set_up;
};

struct Workload {
    std::string name;
    std::function<Job()> make_job; /**< Nothing is generated or loaded until this is called. */
    Contender reference;           /**< Gives the answers that the others are held against. */
    std::vector<Contender> contenders;
};

std::vector<Workload> plan_workloads(const Options &options);
std::string default_backend();

} // namespace bench

#endif
