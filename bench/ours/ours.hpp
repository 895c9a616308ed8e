// Tuff as a contender, through its public API.
#ifndef TUFF_BENCH_OURS_HPP
#define TUFF_BENCH_OURS_HPP

#include "workload/job.hpp"
#include "workload/stage.hpp"

namespace bench {

/** What a trial's functions hold on to. The job must outlive it. */
struct Setting {
    /** The stage is this build's twin of the job's, or null for work that needs none. */
    Setting(const Job &work, const Stage *place, const char *backend);

    /** A committed store that holds the job's entities. */
    std::shared_ptr<tuff_entities> make_store() const;

    /** Makes one of Tuff's calls with the context, and throws if it fails. */
    template <typename Function, typename... Arguments>
    void call(Function function, Arguments... arguments) const {
        context.check(function(context.get(), arguments...));
    }
    /** The same, for a query on the world and the job's company. */
    template <typename Function, typename... Arguments>
    void query(Function function, Arguments... arguments) const {
        call(function, world, company.get(), arguments...);
    }
    const tuff_filter *filter() const {
        return job.mask ? &masking : nullptr;
    }
    tuff_entity ignored_by(size_t row) const {
        return ignored ? ignored[row] : TUFF_NO_ENTITY;
    }

    const Job &job;
    const Stage *stage;
    Context context;
    const tuff_world *world;
    std::shared_ptr<tuff_entities> company;
    const tuff_entity *ignored = nullptr; /**< One for each row, or null. */
    tuff_filter masking = tuff_default_filter();
};

/** Any job that release 1.0's calls can do. */
Trial tuff_trial(const Setting &setting);

/** Entities are compared by their rows, since plain has no ids. */
Trial naming_rows(const Setting &setting, Trial trial);

Trial batch_trial(const Setting &setting);
Trial one_item_trial(const Setting &setting);
Trial pairs_trial(const Setting &setting);
Trial frame_trial(const Setting &setting);
Trial edit_trial(const Setting &setting);
Trial set_chunk_trial(const Setting &setting);
Trial stream_trial(const Setting &setting);
Trial copy_trial(const Setting &setting);
Trial hash_trial(const Setting &setting);

/** Left out of the modules, because release 1.0 takes too long over it. */
Trial unstick_trial(const Setting &setting);
/** Capsules and turned boxes. */
Trial collider_trial(const Setting &setting);
/** With `company_size` ships. */
Trial fleet_trial(const Setting &bare);
/* Release 1.0 has no such tick. */
Trial resting_tick_trial(const Setting &setting);
Trial sleepless_tick_trial(const Setting &setting);

/** These need calls that release 1.0 lacks. */
Trial nearest_trial(const Setting &setting);
Trial heap_trial(const Setting &setting);
Trial heap_pairs_trial(const Setting &setting);
Trial distance_trial(const Setting &setting);
Trial pierce_trial(const Setting &setting);
Trial camera_trial(const Setting &setting);

/** What a module exports, under this name. It holds another build of the library. */
using ModuleEntry = void(const Job &job, const char *backend, Trial &trial);
constexpr const char *module_entry_name = "tuff_bench_module_trial";

} // namespace bench

#endif
