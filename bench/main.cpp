// The benchmark program. scripts/compare builds it, runs it and makes tables of what it measures.
#include <cstdio>
#include <cstdlib>
#include <getopt.h>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include "harness/runner.hpp"

namespace {

void print_help() {
    std::puts(
        "usage: tuff_bench [OPTION...] [--benchmark_out=FILE ...]\n"
        "  --only REGEX   set up and run only the WORKLOAD/CONTENDER names that match in full\n"
        "  --list         print those names\n"
        "  --world WORLD  terrain (the default), village, or a .schem or .vox file\n"
        "  --built FILE   a further built world, beside the village; may be repeated\n"
        "  --blocks DIR   the block tables for a .schem\n"
        "  --full         the long workloads too, which --only can always select\n"
        "  --simd-off FILE  another build's libtuff_bench_module.so, to run as simd_off\n"
        "  --release FILE   libtuff_bench_release.so, to run as release_BACKEND\n"
        "  --rounds N     how often each contender has a turn (7)\n"
        "  --seconds S    about how long a turn lasts (0.025)\n"
        "  --brief        small sizes and one short round, to check the answers\n"
        "  --no-check     do not compare answers\n"
        "example: perf record tuff_bench --only ray/avx2 --no-check --rounds 1 --seconds 5");
}

struct Misuse : std::runtime_error {
    using runtime_error::runtime_error;
};

double parse_number(const std::string &option, const char *text, int lowest, int highest) {
    char *end = nullptr;
    double value = std::strtod(text, &end);
    if (end == text || *end != '\0' || !(value >= lowest && value <= highest)) {
        throw Misuse(option + " needs a number from " + std::to_string(lowest) + " to " +
                     std::to_string(highest));
    }
    return value;
}

std::regex parse_pattern(const char *text) {
    try {
        return std::regex(text);
    } catch (const std::regex_error &error) {
        throw Misuse(std::string("--only needs a regular expression: ") + error.what());
    }
}

void apply_option(bench::Options &options, int letter) {
    switch (letter) {
    case 'o':
        options.only = parse_pattern(optarg);
        break;
    case 'w':
        options.world = optarg;
        break;
    case 'b':
        options.block_folder = optarg;
        break;
    case 'm':
        options.simd_off_module = optarg;
        break;
    case 'R':
        options.release_module = optarg;
        break;
    case 'B':
        options.built_worlds.emplace_back(optarg);
        break;
    case 'f':
        options.full = true;
        break;
    case 'r':
        options.rounds = static_cast<int>(parse_number("--rounds", optarg, 1, 1000));
        break;
    case 's':
        options.seconds = parse_number("--seconds", optarg, 0, 3600);
        break;
    case 'q':
        options.brief = options.full = true;
        options.rounds = 1;
        options.seconds = 0.0;
        break;
    case 'n':
        options.check = false;
        break;
    case 'l':
        options.list = true;
        break;
    default:
        throw Misuse("try --help");
    }
}

bench::Options parse_options(int argc, char **argv) {
    const option known[] = {{"only", required_argument, nullptr, 'o'},
                            {"world", required_argument, nullptr, 'w'},
                            {"blocks", required_argument, nullptr, 'b'},
                            {"simd-off", required_argument, nullptr, 'm'},
                            {"release", required_argument, nullptr, 'R'},
                            {"built", required_argument, nullptr, 'B'},
                            {"full", no_argument, nullptr, 'f'},
                            {"rounds", required_argument, nullptr, 'r'},
                            {"seconds", required_argument, nullptr, 's'},
                            {"brief", no_argument, nullptr, 'q'},
                            {"no-check", no_argument, nullptr, 'n'},
                            {"list", no_argument, nullptr, 'l'},
                            {}};
    bench::Options options;
    for (int letter; (letter = getopt_long(argc, argv, "", known, nullptr)) != -1;) {
        apply_option(options, letter);
    }
    if (optind < argc) {
        throw Misuse(std::string("unexpected argument: ") + argv[optind]);
    }
    if (!options.block_folder.empty() && options.built_worlds.empty() &&
        (options.world == "terrain" || options.world == "village")) {
        throw Misuse("--blocks needs a file as --world or --built");
    }
    return options;
}

int run(const bench::Options &options) {
    std::vector<bench::Workload> workloads = bench::plan_workloads(options);
    if (workloads.empty() && !options.list) {
        throw Misuse("--only matches nothing; --list prints the names");
    }
    if (options.list) {
        for (const bench::Workload &workload : workloads) {
            for (const bench::Contender &contender : workload.contenders) {
                std::printf("%s/%s\n", workload.name.c_str(), contender.name.c_str());
            }
        }
        return 0;
    }
    benchmark::AddCustomContext("backend", bench::default_backend());
    benchmark::AddCustomContext("compiler", TUFF_BENCH_COMPILER);
    return bench::run_workloads(workloads, options) ? 0 : 1;
}

} // namespace

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv, print_help);
    try {
        return run(parse_options(argc, argv));
    } catch (const std::exception &error) {
        std::fprintf(stderr, "tuff_bench: %s\n", error.what());
        return dynamic_cast<const Misuse *>(&error) ? 2 : 1;
    }
}
