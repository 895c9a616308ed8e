// The list of workloads. docs/performance.md says how to add one.
#ifndef TUFF_BENCH_RECIPES_HPP
#define TUFF_BENCH_RECIPES_HPP

#include "harness/options.hpp"
#include "ours/ours.hpp"
#include "workload/inputs.hpp"

namespace bench {

enum Peers { no_peer = 0, jolt = 1, embree = 2 };

/** What a job is made from, and who is asked to do it. */
struct Recipe : Conditions {
    std::string name;
    Kind kind{};
    size_t rows = 0;
    std::optional<WorldSource> world;
    void (*inputs)(Job &) = make_inputs;
    /** With any other function, the modules take no part: it may use calls that they lack. */
    Trial (*ours)(const Setting &) = tuff_trial;
    Trial (*plain)(const Job &) = nullptr;
    int peers = no_peer;
    bool with_release = true;
    bool on_every_backend = false;
    bool only_when_full = false;
};

std::vector<Recipe> list_recipes(const Options &options);

} // namespace bench

#endif
