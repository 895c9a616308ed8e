// Tuff as a contender, through its public API.
#ifndef TUFF_BENCH_OURS_HPP
#define TUFF_BENCH_OURS_HPP

#include "workload/job.hpp"
#include "workload/stage.hpp"

namespace bench {

/** What a trial's functions hold on to. The job must outlive it. */
struct Setting {
    const Job &job;
    Context context;
    const tuff_world *world; /**< Null for work that needs none. */

    /** Makes one of Tuff's calls with the context, and throws if it fails. */
    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) const {
        context.check(function(context.get(), arguments...));
    }
    /** The same, for a query on the world alone. */
    template <typename Function, typename... Arguments>
    void query(Function function, Arguments... arguments) const {
        call(function, world, nullptr, arguments...);
    }
};

/** Any job that is done through the public API. `stage` stands in for the job's own. */
Trial tuff_trial(const Job &job, const Stage *stage, const char *backend);

Trial batch_trial(const Setting &setting);
Trial one_item_trial(const Setting &setting);
Trial pairs_trial(const Setting &setting);
Trial frame_trial(const Setting &setting);
Trial edit_trial(const Setting &setting);
Trial set_chunk_trial(const Setting &setting);

/** What the module built with TUFF_SIMD=OFF exports, under this name. */
using ModuleEntry = void(const Job &job, Trial &trial);
constexpr const char *module_entry_name = "tuff_bench_module_trial";

} // namespace bench

#endif
