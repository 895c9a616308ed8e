// Work on an entity store: pairs, a crowd's neighbours, and a whole frame.
#include <algorithm>
#include <string_view>

#include "ours/calls.hpp"
#include "ours/ours.hpp"
#include "workload/random.hpp"

namespace bench {
namespace {

using Entities = std::shared_ptr<tuff_entities>;

Entities add_players(const Setting &s) {
    Entities entities = s.context.make(tuff_entities_destroy, tuff_entities_create);
    const Batch &in = s.job.steps.back();
    std::vector<tuff_entity_def> defs(s.job.rows, tuff_default_entity_def());
    for (size_t row = 0; row < defs.size(); row++) {
        defs[row].center = position_at(in, row);
        defs[row].velocity = {in.vector.x[row] / tick_seconds, 0.0f,
                              in.vector.z[row] / tick_seconds};
        defs[row].half = player_half;
    }
    s.call(tuff_entities_add, entities.get(), defs.data(), defs.size(), nullptr);
    s.call(tuff_entities_commit, entities.get());
    return entities;
}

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
        : s(setting), start(add_players(s)), live(add_players(s)), shooters(s.job.rows / 10),
          sensed(s.job.rows), reach(shooters) {
        Random random;
        aim.resize(shooters);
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

        tuff_rays rays{shooters, boxes.center, vectors_of(aim), ray_length, nullptr, boxes.ignore};
        tuff_hits hits = hits_of(out);
        s.call(tuff_cast_rays, s.world, live.get(), &rays, nullptr, &hits);

        tuff_box_casts casts{shooters,    boxes.center, vectors_of(aim), cast_length, nullptr,
                             player_half, {},           boxes.ignore};
        tuff_hits swept{};
        swept.distance = reach.data();
        s.call(tuff_cast_boxes, s.world, live.get(), &casts, nullptr, &swept);
    }

    uint64_t digest(const Results &out) const {
        return tuff_entities_hash(live.get()) + hash_of(sensed) + hash_of(reach) +
               hash_of(out.distance);
    }

  private:
    template <typename T> static uint64_t hash_of(const std::vector<T> &values) {
        return std::hash<std::string_view>{}(
            {reinterpret_cast<const char *>(values.data()), values.size() * sizeof(T)});
    }

    Setting s;
    Entities start, live;
    size_t shooters;
    Columns<float> aim;
    std::vector<tuff_layers> sensed;
    std::vector<float> reach;
};

} // namespace

Trial pairs_trial(const Setting &setting) {
    Entities entities = add_players(setting);
    Trial trial;
    // The store's arrays are the game's own, as the job's are for the other contenders.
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
