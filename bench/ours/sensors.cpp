// Distances, piercing rays and cameras.
#include <cmath>

#include "ours/calls.hpp"
#include "ours/ours.hpp"
#include "workload/arenas.hpp"

namespace bench {
namespace {

/** The arenas as worlds with a stage's block types, shared by the back ends. */
class ArenaWorlds {
  public:
    explicit ArenaWorlds(const Stage &owner) : stage(owner) {}

    const tuff_world *const *at_least(size_t count) {
        while (worlds.size() < count) {
            std::vector<uint8_t> bytes = arena_ids(worlds.size());
            std::vector<tuff_block> ids(bytes.begin(), bytes.end());
            tuff_world *world = owned.emplace_back(stage.empty_world()).get();
            stage.context.check(
                tuff_world_set_region(stage.context.get(), world, {0, 0, 0},
                                      {arena_side - 1, arena_height - 1, arena_side - 1},
                                      ids.data(), ids.size(), TUFF_ORDER_YZX));
            worlds.push_back(world);
        }
        return worlds.data();
    }

  private:
    const Stage &stage;
    std::vector<std::shared_ptr<tuff_world>> owned;
    std::vector<const tuff_world *> worlds;
};

tuff_quat rotation_of(float yaw, float pitch) {
    float sy = std::sin(yaw / 2), cy = std::cos(yaw / 2);
    float sp = std::sin(pitch / 2), cp = std::cos(pitch / 2);
    return {cy * sp, sy * cp, -sy * sp, cy * cp};
}

} // namespace

Trial distance_trial(const Setting &setting) {
    Trial trial;
    trial.run = [s = setting](size_t step, Results &out) {
        tuff_distances points = tuff_default_distances();
        points.count = s.job.rows;
        points.position = positions_of(s.job.steps[step].position);
        points.limit = distance_limit;
        tuff_hits hits = hits_of(out);
        s.query(tuff_find_distances, &points, s.filter(), &hits);
    };
    return trial;
}

Trial pierce_trial(const Setting &setting) {
    Trial trial;
    auto met = std::make_shared<size_t>();
    trial.run = [s = setting, met](size_t step, Results &out) {
        const Batch &in = s.job.steps[step];
        tuff_rays rays{
            s.job.rows, positions_of(in.position), vectors_of(in.vector), ray_length, nullptr,
            nullptr};
        tuff_pierced list = tuff_default_pierced();
        list.capacity = out.first.size();
        list.row = out.first.data();
        list.cell = out.cell.data();
        list.entry = out.entry.data();
        list.exit = out.exit.data();
        s.query(tuff_pierce_rays, &rays, nullptr, s.filter(), &list);
        *met = out.count = list.count;
    };
    trial.inspect = sum_thicknesses;
    trial.latest_figures = [met, rows = setting.job.rows] {
        return Figures{{"things_met", static_cast<double>(*met) / static_cast<double>(rows)}};
    };
    return trial;
}

Trial camera_trial(const Setting &setting) {
    const Batch &in = setting.job.steps[0];
    std::vector<tuff_quat> rotations;
    for (size_t agent = 0; agent < in.vector.x.size(); agent++) {
        rotations.push_back(rotation_of(in.vector.x[agent], in.vector.y[agent]));
    }
    auto worlds = setting.job.stage->converted<ArenaWorlds>().at_least(rotations.size());
    Trial trial;
    trial.run = [s = setting, rotations, worlds](size_t, Results &out) {
        tuff_cameras cameras = tuff_default_cameras();
        cameras.count = rotations.size();
        cameras.position = positions_of(s.job.steps[0].position);
        cameras.rotations = rotations.data();
        cameras.worlds = worlds;
        tuff_ray_pattern pattern = tuff_default_ray_pattern();
        pattern.width = pattern.height = image_side;
        pattern.length = ray_length;
        tuff_hits hits = hits_of(out);
        s.query(tuff_cast_cameras, &cameras, &pattern, nullptr, &hits);
    };
    return trial;
}

} // namespace bench
