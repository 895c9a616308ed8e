#ifndef TUFF_BENCH_OPTIONS_HPP
#define TUFF_BENCH_OPTIONS_HPP

#include <regex>
#include <string>

namespace bench {

struct Options {
    std::regex only{".*"}; /**< Matches the whole of "workload/contender". */
    std::string world = "terrain";
    std::string block_folder;
    std::string module;
    int rounds = 7;
    double seconds = 0.025; /**< For each contender in each round. */
    bool brief = false;
    bool check = true;
    bool list = false;
};

} // namespace bench

#endif
