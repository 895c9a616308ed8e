// Carries another build of the library into the benchmark's process, so that the two can take
// turns. It makes worlds of its own: no object passes from one build to the other.
#include <stdexcept>

#include "ours/ours.hpp"

extern "C" TUFF_VISIBLE bench::ModuleEntry tuff_bench_module_trial;

void tuff_bench_module_trial(const bench::Job &job, const char *backend, bench::Trial &trial) {
    try {
        const bench::Stage *twin = job.stage ? bench::stage_for(job.stage->source).get() : nullptr;
        trial = bench::tuff_trial({job, twin, backend});
    } catch (const std::runtime_error &error) { // An older build may not read the world's file.
        trial = bench::excused(error.what());
    }
}
