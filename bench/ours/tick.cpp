// A tick of a store in which most are at rest.
#include "ours/calls.hpp"
#include "ours/ours.hpp"

namespace bench {
namespace {

constexpr size_t walkers_in_twenty = 3;
constexpr int settling_ticks = 40;

Trial tick_trial(const Setting &s, bool sleeps) {
    auto live = s.make_store();
    tuff_tick_def def = tuff_default_tick_def();
    def.mover = walking_mover(Kind::move_slide);
    def.sleeps = sleeps;
    auto tick = [s, live, def] { s.call(tuff_tick_entities, s.world, live.get(), &def, nullptr); };
    // The walkers start each tick from the same places, and the others stay where they came to
    // rest.
    auto steer = [&job = s.job, live] {
        tuff_entity_arrays rows = tuff_entities_edit(live.get());
        for (size_t row = 0; row < rows.count; row++) {
            const tuff_entity_def &given = job.entities[row];
            bool walks = row % 20 < walkers_in_twenty;
            rows.velocity_x[row] = walks ? given.velocity.x : 0.0f;
            rows.velocity_z[row] = walks ? given.velocity.z : 0.0f;
            if (walks) {
                rows.x[row] = given.center.x;
                rows.y[row] = given.center.y;
                rows.z[row] = given.center.z;
                rows.velocity_y[row] = given.velocity.y;
            }
        }
    };
    for (int i = 0; i < settling_ticks; i++) {
        steer();
        tick();
    }
    Trial trial;
    trial.prepare = [steer](size_t, Results &) { steer(); };
    trial.run = [tick](size_t, Results &) { tick(); };
    trial.inspect = [live](size_t, Results &out) { out.digest = tuff_entities_hash(live.get()); };
    return trial;
}

} // namespace

Trial resting_tick_trial(const Setting &setting) {
    return tick_trial(setting, true);
}

Trial sleepless_tick_trial(const Setting &setting) {
    return tick_trial(setting, false);
}

} // namespace bench
