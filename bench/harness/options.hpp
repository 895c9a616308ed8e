#ifndef TUFF_BENCH_OPTIONS_HPP
#define TUFF_BENCH_OPTIONS_HPP

#include <optional>
#include <regex>
#include <string>
#include <vector>

namespace bench {

struct Options {
    std::optional<std::regex> only; /**< Matches the whole of "workload/contender". */
    std::string world = "terrain";
    std::vector<std::string> built_worlds; /**< Files, measured beside the village. */
    std::string block_folder;
    std::string simd_off_module, release_module;
    int rounds = 7;
    double seconds = 0.025; /**< For each contender in each round. */
    bool full = false;
    bool brief = false;
    bool check = true;
    bool list = false;
};

} // namespace bench

#endif
