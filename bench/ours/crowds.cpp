// The nearest entities, and a heap that parts.
#include <algorithm>

#include "ours/calls.hpp"
#include "ours/ours.hpp"
#include "workload/inputs.hpp"

namespace bench {
namespace {

constexpr int heap_ticks = 20;

float deepest_overlap(const Setting &s, const tuff_entities *entities) {
    size_t room = s.job.rows * s.job.rows / 2;
    std::vector<uint32_t> first(room), second(room);
    std::vector<float> depths(room + 1);
    tuff_pairs pairs{room, 0, first.data(), second.data(), nullptr, nullptr};
    s.call(tuff_find_pairs, entities, &pairs);
    s.call(tuff_measure_pairs, entities, &pairs, depths.data(), tuff_vectors_out{});
    return *std::max_element(depths.begin(), depths.end());
}

/** Where the movers are at the start of each tick, and how many ticks part them to under 0.05. */
std::vector<Columns<double>> record_parting(const Setting &s, Figures &figures) {
    auto store = s.make_store();
    std::vector<Columns<double>> places;
    figures["ticks_to_part"] = 0;
    for (int tick = 0; tick < 5 * heap_ticks; tick++) {
        tuff_entity_view view = tuff_entities_view(store.get());
        places.push_back({{view.x, view.x + view.count}, {}, {view.z, view.z + view.count}});
        if (deepest_overlap(s, store.get()) >= 0.05f) {
            figures["ticks_to_part"] = tick + 1;
        }
        s.call(tuff_separate_entities, nullptr, store.get(), nullptr, nullptr);
    }
    places.resize(heap_ticks);
    return places;
}

} // namespace

Trial nearest_trial(const Setting &setting) {
    Trial trial;
    trial.run = [s = setting](size_t step, Results &out) {
        tuff_points points{s.job.rows, positions_of(s.job.steps[step].position), s.ignored};
        tuff_nearest_def def = tuff_default_nearest_def();
        tuff_filter filter = tuff_default_filter();
        tuff_nearest nearest = tuff_default_nearest();
        def.limit = hunting_range;
        filter.layers = hunted_layer;
        nearest.flags = out.flags.data();
        nearest.entity = out.entity.data();
        s.call(tuff_find_nearest, s.company.get(), &points, &def, &filter, &nearest);
    };
    return naming_rows(setting, trial);
}

Trial heap_trial(const Setting &setting) {
    auto start = setting.make_store(), live = setting.make_store();
    Trial trial;
    record_parting(setting, trial.figures);
    trial.prepare = [s = setting, start, live](size_t, Results &) {
        s.call(tuff_entities_copy, live.get(), start.get());
    };
    trial.run = [s = setting, live](size_t, Results &) {
        for (int tick = 0; tick < heap_ticks; tick++) {
            s.call(tuff_separate_entities, nullptr, live.get(), nullptr, nullptr);
        }
    };
    trial.inspect = [live](size_t, Results &out) { out.digest = tuff_entities_hash(live.get()); };
    return trial;
}

Trial heap_pairs_trial(const Setting &setting) {
    Trial trial;
    trial.run = [s = setting, live = setting.make_store(),
                 places = record_parting(setting, trial.figures)](size_t, Results &out) {
        out.count = 0;
        for (const Columns<double> &place : places) {
            tuff_entity_arrays arrays = tuff_entities_edit(live.get());
            std::copy(place.x.begin(), place.x.end(), arrays.x);
            std::copy(place.z.begin(), place.z.end(), arrays.z);
            s.call(tuff_entities_commit, live.get());
            tuff_pairs pairs{out.first.size(),  0,       out.first.data(),
                             out.second.data(), nullptr, nullptr};
            s.call(tuff_find_pairs, live.get(), &pairs);
            out.count = std::max(out.count, pairs.count);
        }
    };
    return trial;
}

} // namespace bench
