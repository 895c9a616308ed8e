#include "harness/runner.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <deque>

#include <benchmark/benchmark.h>

#include "harness/check.hpp"
#include "workload/inputs.hpp"

namespace bench {
namespace {

/** One contender in one workload. */
struct Entry {
    std::string name;
    const Job &job;
    Results &results; /**< Shared by the workload's contenders. */
    Trial trial;
    double first_seconds = 0.0; /**< How long the first iteration took. */
};

double time_step(const Trial &trial, size_t step, Results &out) {
    if (trial.prepare) {
        trial.prepare(step, out);
    }
    auto start = std::chrono::steady_clock::now();
    trial.run(step, out);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool grow_lists(const Job &job, Results &out) {
    if (out.count <= out.first.size()) {
        return false;
    }
    out.first.resize(out.count + out.count / 8);
    if (job.kind == Kind::pierce) {
        out.entry.resize(out.first.size());
        out.exit.resize(out.first.size());
    }
    if (lists_cells(job.kind)) {
        out.cell.resize(out.first.size());
    } else {
        out.second.resize(out.first.size());
    }
    return true;
}

/** Runs each step into fresh results, so that no contender can pass on another's answers. */
std::vector<Results> first_run(Entry &entry) {
    std::vector<Results> answers;
    for (size_t step = 0; step < entry.job.steps.size(); step++) {
        Results out = make_results(entry.job);
        out.count = entry.results.count;
        grow_lists(entry.job, out);
        double seconds = time_step(entry.trial, step, out);
        if (grow_lists(entry.job, out)) {
            seconds = time_step(entry.trial, step, out);
        }
        if (entry.trial.inspect) {
            entry.trial.inspect(step, out);
        }
        entry.first_seconds += seconds;
        entry.results.count = std::max(entry.results.count, out.count);
        answers.push_back(std::move(out));
    }
    grow_lists(entry.job, entry.results);
    return answers;
}

bool answers_agree(Entry &entry, Family family, const std::vector<Results> &expected,
                   const std::vector<Results> &got) {
    const Job &job = entry.job;
    size_t count = 0;
    std::string example;
    for (size_t step = 0; step < job.steps.size(); step++) {
        std::vector<size_t> rows = differing_rows(job, step, expected[step], got[step], family);
        count += rows.size();
        if (!rows.empty()) {
            example = "  scalar: " + describe_row(job, step, expected[step], rows[0]) +
                      "\n  this:   " + describe_row(job, step, got[step], rows[0]);
        }
    }
    double share = static_cast<double>(count) / static_cast<double>(job.rows * job.steps.size());
    double allowed = tolerance_for(job, family).share;
    entry.trial.figures["differing_share"] = share;
    if (share > allowed) {
        std::fprintf(stderr, "%s: %zu answers (%.3f%%) disagree, and %g%% may. One of them:\n%s\n",
                     entry.name.c_str(), count, 100.0 * share, 100.0 * allowed, example.c_str());
    }
    return share <= allowed;
}

void measure(benchmark::State &state, const Entry &entry) {
    double best = std::numeric_limits<double>::infinity();
    while (state.KeepRunning()) {
        double seconds = 0.0;
        for (size_t step = 0; step < entry.job.steps.size(); step++) {
            seconds += time_step(entry.trial, step, entry.results);
        }
        state.SetIterationTime(seconds);
        best = std::min(best, seconds);
    }
    auto queries = static_cast<double>(entry.job.rows * entry.job.steps.size());
    state.counters["best_ns"] = best * 1e9 / queries;
    state.counters["rows"] = static_cast<double>(entry.job.rows);
    state.counters.insert(entry.trial.figures.begin(), entry.trial.figures.end());
    if (entry.trial.latest_figures) {
        Figures latest = entry.trial.latest_figures();
        state.counters.insert(latest.begin(), latest.end());
    }
}

bool takes_part(const std::string &name, const Trial &trial) {
    if (!trial.excuse.empty()) {
        benchmark::AddCustomContext("left out " + name, trial.excuse);
    }
    return trial.excuse.empty();
}

class Runner {
  public:
    explicit Runner(const Options &chosen) : options(chosen) {}

    bool set_up(const Workload &workload) {
        const Job &job = jobs.emplace_back(workload.make_job());
        Results &shared = results.emplace_back(make_results(job));
        std::vector<Results> expected;
        if (options.check) {
            Job reference = job;
            reference.one_item_calls = false;
            reference.threads = 1;
            Entry scalar{"", reference, shared, workload.reference.set_up(reference)};
            if (!takes_part(workload.name, scalar.trial)) {
                return true;
            }
            expected = first_run(scalar);
        }
        bool agreed = true;
        for (const Contender &contender : workload.contenders) {
            std::string name = workload.name + "/" + contender.name;
            Trial trial = contender.set_up(job);
            if (!takes_part(name, trial)) {
                continue;
            }
            Entry &entry = entries.emplace_back(Entry{name, job, shared, std::move(trial)});
            std::vector<Results> got = first_run(entry);
            agreed &= !options.check || answers_agree(entry, contender.family, expected, got);
        }
        return agreed;
    }

    void run() {
        for (int round = 0; round < options.rounds; round++) {
            for (const Entry &entry : entries) {
                if (round * entry.first_seconds > most_seconds_for_an_entry) {
                    continue;
                }
                benchmark::RegisterBenchmark(entry.name.c_str(), measure, std::cref(entry))
                    ->Iterations(iterations_for(entry))
                    ->UseManualTime()
                    ->Unit(benchmark::kMillisecond);
            }
        }
        benchmark::RunSpecifiedBenchmarks();
    }

  private:
    static constexpr double most_seconds_for_an_entry = 5.0;

    /** A turn starts with cold caches, so all but the very slow get a second iteration. */
    benchmark::IterationCount iterations_for(const Entry &entry) const {
        double fitting = options.seconds / std::max(entry.first_seconds, 1e-6);
        int least = options.brief || entry.first_seconds > 0.15 ? 1 : 2;
        return std::max<benchmark::IterationCount>(least, std::llround(fitting));
    }

    const Options &options;
    std::deque<Job> jobs;
    std::deque<Results> results;
    std::deque<Entry> entries;
};

} // namespace

bool run_workloads(const std::vector<Workload> &workloads, const Options &options) {
    Runner runner(options);
    bool agreed = true;
    for (const Workload &workload : workloads) {
        agreed &= runner.set_up(workload);
    }
    if (agreed) {
        runner.run();
    }
    return agreed;
}

} // namespace bench
