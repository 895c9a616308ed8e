// Carries another build of the library into the benchmark's process, so that the two can take
// turns. It makes worlds of its own: no object passes from one build to the other.
#include "ours/ours.hpp"

extern "C" TUFF_VISIBLE bench::ModuleEntry tuff_bench_module_trial;

void tuff_bench_module_trial(const bench::Job &job, bench::Trial &trial) {
    static std::map<const bench::Stage *, bench::Stage> twins;
    const bench::Stage *twin = nullptr;
    if (job.stage) {
        twin = &twins.try_emplace(job.stage.get(), job.stage->source).first->second;
    }
    trial = bench::tuff_trial(job, twin, nullptr);
}
