// The packed-list scan and the floating-point mode switch, each by itself.
#include <stdexcept>

#include "ours/kernel_parts.h"
#include "ours/ours.hpp"
#include "plain/grid.hpp"

namespace bench {
namespace {

/** One scan for each row. A box in a chunk that has no list gives way to one of the others. */
std::vector<bench_scan> plan_scans(const Job &job) {
    std::vector<bench_scan> scans;
    for (size_t row = 0; row < job.rows; row++) {
        Range range = cells_under(row_of(job.steps[0].position, row), player);
        bench_scan scan;
        if (bench_plan_scan(job.stage->world.get(), range.min.data(), range.max.data(), &scan)) {
            scans.push_back(scan);
        }
    }
    if (scans.empty()) {
        throw std::runtime_error("no box lies in a chunk with a packed list");
    }
    for (size_t i = 0; scans.size() < job.rows; i++) {
        scans.push_back(scans[i]);
    }
    return scans;
}

} // namespace

Trial internal_trial(const Job &job, const char *backend) {
    Trial trial;
    if (job.kind == Kind::mode_switch) {
        trial.run = [&job](size_t, Results &) { bench_switch_float_mode(job.rows); };
        return trial;
    }
    auto scan = [context = Context(backend), scans = plan_scans(job)](bool sum_cells) {
        return bench_run_scans(context.get(), scans.data(), scans.size(), sum_cells);
    };
    trial.run = [scan](size_t, Results &out) { out.digest = scan(false); };
    trial.inspect = [scan](size_t, Results &out) { out.digest = scan(true); };
    return trial;
}

} // namespace bench
