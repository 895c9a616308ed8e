#include "ours/ours.hpp"

#include "tuff/openmp.h"

namespace bench {

Setting::Setting(const Job &work, const Stage *place, const char *backend)
    : job(work), stage(place), context(backend), world(stage ? stage->world.get() : nullptr) {
    if (job.threads > 1) {
        tuff_context_set_parallel_for(context.get(), tuff_openmp_parallel_for,
                                      const_cast<int *>(&job.threads));
    }
    if (job.company != Company::none) {
        company = make_store();
    }
    if (job.company == Company::players) {
        ignored = tuff_entities_view(company.get()).id;
    }
    masking.mask = job.mask;
}

std::shared_ptr<tuff_entities> Setting::make_store() const {
    auto store = context.make(tuff_entities_destroy, tuff_entities_create);
    call(tuff_entities_add, store.get(), job.entities.data(), job.entities.size(), nullptr);
    call(tuff_entities_commit, store.get());
    return store;
}

Trial naming_rows(const Setting &setting, Trial trial) {
    trial.inspect = [company = setting.company](size_t, Results &out) {
        for (tuff_entity &entity : out.entity) {
            size_t row = 0;
            entity = tuff_entities_find(company.get(), entity, &row) ? row + 1 : 0;
        }
    };
    return trial;
}

Trial tuff_trial(const Setting &setting) {
    switch (setting.job.kind) {
    case Kind::pairs:
    case Kind::crowd:
        return pairs_trial(setting);
    case Kind::frame:
        return frame_trial(setting);
    case Kind::edit:
        return edit_trial(setting);
    case Kind::set_chunk:
        return set_chunk_trial(setting);
    case Kind::stream:
        return stream_trial(setting);
    case Kind::copy:
        return copy_trial(setting);
    case Kind::hash:
        return hash_trial(setting);
    default:
        return naming_rows(setting, setting.job.one_item_calls ? one_item_trial(setting)
                                                               : batch_trial(setting));
    }
}

} // namespace bench
