#include "ours/ours.hpp"

#include "tuff/openmp.h"

namespace bench {

Trial tuff_trial(const Job &job, const Stage *stage, const char *backend) {
    Setting setting{job, Context(backend), stage ? stage->world.get() : nullptr};
    if (job.threads > 1) {
        tuff_context_set_parallel_for(setting.context.get(), tuff_openmp_parallel_for,
                                      const_cast<int *>(&job.threads));
    }
    switch (job.kind) {
    case Kind::pairs:
    case Kind::crowd:
        return pairs_trial(setting);
    case Kind::frame:
        return frame_trial(setting);
    case Kind::edit:
        return edit_trial(setting);
    case Kind::set_chunk:
        return set_chunk_trial(setting);
    default:
        return job.one_item_calls ? one_item_trial(setting) : batch_trial(setting);
    }
}

} // namespace bench
