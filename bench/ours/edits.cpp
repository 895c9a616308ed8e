// Changing a world, and the memory that it takes.
#include "ours/ours.hpp"

namespace bench {
namespace {

tuff_chunk chunk_in_row(size_t index) {
    return tuff_chunk_at(static_cast<int32_t>(index % 16), 0, static_cast<int32_t>(index / 16));
}

/** All the world's memory, shared among the cells of its mixed chunks. */
double bytes_a_cell(const tuff_world_info &info) {
    return static_cast<double>(info.memory_bytes) /
           static_cast<double>(info.mixed_chunks * TUFF_CHUNK_CELLS);
}

/** The same for chunks with no air in them, whose packed lists are longest. */
double bytes_a_full_cell(const Setting &s) {
    auto world = s.job.stage->empty_world();
    std::vector<tuff_block> ids(TUFF_CHUNK_CELLS, DEMO_STONE);
    ids[0] = DEMO_DIRT;
    for (size_t i = 0; i < 1024; i++) {
        s.call(tuff_world_set_chunk, world.get(), chunk_in_row(i), ids.data(), TUFF_ORDER_YZX);
    }
    return bytes_a_cell(tuff_world_get_info(world.get()));
}

} // namespace

Trial edit_trial(const Setting &setting) {
    auto world = setting.job.stage->empty_world();
    setting.call(tuff_world_copy, world.get(), setting.world);
    Trial trial =
        row_by_row(setting.job, [s = setting, world](const Batch &in, size_t row, Results &) {
            s.call(tuff_world_set_cell, world.get(), in.cells[row], in.ids[row]);
        });
    trial.inspect = [s = setting, world](size_t step, Results &out) {
        size_t row = 0;
        for (tuff_cell cell : s.job.steps[step].cells) {
            auto middle = [](int64_t corner) { return static_cast<double>(corner) + 0.5; };
            tuff_point point{{middle(cell.x), middle(cell.y), middle(cell.z)}, 0};
            tuff_hit hit;
            s.call(tuff_test_point, world.get(), nullptr, &point, nullptr, &hit);
            out.flags[row++] = hit.flags;
        }
    };
    return trial;
}

Trial set_chunk_trial(const Setting &setting) {
    auto world = setting.job.stage->empty_world();
    Trial trial =
        row_by_row(setting.job, [s = setting, world](const Batch &in, size_t row, Results &) {
            s.call(tuff_world_set_chunk, world.get(), chunk_in_row(row),
                   &in.ids[row * TUFF_CHUNK_CELLS], TUFF_ORDER_YZX);
        });
    trial.inspect = [world](size_t, Results &out) { out.digest = tuff_world_hash(world.get()); };
    trial.figures["bytes_a_cell"] = bytes_a_cell(setting.job.stage->info);
    trial.figures["bytes_a_full_cell"] = bytes_a_full_cell(setting);
    return trial;
}

} // namespace bench
