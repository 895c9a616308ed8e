// Work on an entity store: pairs, a crowd's neighbours, and a whole frame.
#include <algorithm>
#include <string_view>

#include "ours/calls.hpp"
#include "ours/ours.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

using Entities = std::shared_ptr<tuff_entities>;

/** Lists the pairs; or in a crowd, the capped neighbours. */
void list_pairs(const Setting &s, const tuff_entities *entities, Results &out) {
    tuff_pairs pairs{out.first.size(), 0, out.first.data(), out.second.data(), nullptr, nullptr};
    if (s.job.kind == Kind::crowd) {
        tuff_neighbor_def def = tuff_default_neighbor_def();
        def.cap = neighbor_cap;
        s.call(tuff_find_neighbors, entities, &def, nullptr, &pairs);
    } else {
        s.call(tuff_find_pairs, entities, &pairs);
    }
    out.count = pairs.count;
}

/** A game's tick. Everyone walks, pairs up and senses; one in ten shoots a ray, and one in ten
 *  sweeps its box, at blocks and entities alike. */
class Frame {
  public:
    explicit Frame(const Setting &setting)
        : s(setting), start(s.make_store()), live(s.make_store()), shooters(s.job.rows / 10),
          selves(shooters), sensed(s.job.rows), reach(shooters) {
        Random random;
        aim.resize(shooters);
        origin.resize(shooters);
        for (size_t row = 0; row < shooters; row++) {
            tuff_vec3 direction = random.direction();
            aim.set(row, direction.x, direction.y, direction.z);
        }
    }

    void rewind() {
        s.call(tuff_entities_copy, live.get(), start.get());
    }

    void run(Results &out) {
        tuff_step_def step = tuff_default_step_def();
        step.mover = walking_mover(Kind::move_slide);
        s.call(tuff_step_entities, s.world, live.get(), &step, nullptr);
        list_pairs(s, live.get(), out);

        tuff_boxes boxes = tuff_entities_boxes(live.get());
        tuff_sensed senses{nullptr, sensed.data()};
        s.query(tuff_sense_boxes, &boxes, nullptr, &senses);

        find_shooters();
        tuff_rays rays{shooters, positions_of(origin), vectors_of(aim), ray_length,
                       nullptr,  selves.data()};
        tuff_hits hits = hits_of(out);
        s.call(tuff_cast_rays, s.world, live.get(), &rays, nullptr, &hits);

        tuff_box_casts casts{
            shooters, positions_of(origin), vectors_of(aim), cast_length, nullptr, player_half,
            {},       selves.data()};
        tuff_hits swept{};
        swept.distance = reach.data();
        s.call(tuff_cast_boxes, s.world, live.get(), &casts, nullptr, &swept);
    }

    uint64_t digest(const Results &out) const {
        return tuff_entities_hash(live.get()) + hash_of(sensed) + hash_of(reach) +
               hash_of(out.distance);
    }

  private:
    /** Every tenth row, so that sorted rows do not put them all in one corner. */
    void find_shooters() {
        tuff_entity_view view = tuff_entities_view(live.get());
        for (size_t i = 0; i < shooters; i++) {
            origin.set(i, view.x[10 * i], view.y[10 * i], view.z[10 * i]);
            selves[i] = view.id[10 * i];
        }
    }

    template <typename T> static uint64_t hash_of(const std::vector<T> &values) {
        return std::hash<std::string_view>{}(
            {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)});
    }

    Setting s;
    Entities start, live;
    size_t shooters;
    std::vector<tuff_entity> selves;
    Columns<double> origin;
    Columns<float> aim;
    std::vector<tuff_layers> sensed;
    std::vector<float> reach;
};

} // namespace

Trial pairs_trial(const Setting &setting) {
    Entities entities = setting.make_store();
    Trial trial;
    // As on_fresh_positions() does for the other contenders.
    trial.prepare = [&job = setting.job, entities](size_t step, Results &) {
        const Columns<double> &position = job.steps[step].position;
        tuff_entity_arrays arrays = tuff_entities_edit(entities.get());
        std::copy(position.x.begin(), position.x.end(), arrays.x);
        std::copy(position.y.begin(), position.y.end(), arrays.y);
        std::copy(position.z.begin(), position.z.end(), arrays.z);
    };
    trial.run = [s = setting, entities](size_t, Results &out) {
        s.call(tuff_entities_commit, entities.get());
        list_pairs(s, entities.get(), out);
    };
    return trial;
}

Trial frame_trial(const Setting &setting) {
    auto frame = std::make_shared<Frame>(setting);
    Trial trial;
    trial.prepare = [frame](size_t, Results &) { frame->rewind(); };
    trial.run = [frame](size_t, Results &out) { frame->run(out); };
    trial.inspect = [frame](size_t, Results &out) { out.digest = frame->digest(out); };
    return trial;
}

} // namespace bench
