// Changing a world, and the memory that it takes.
#include <algorithm>
#include <chrono>
#include <numeric>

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
    auto world = s.stage->empty_world();
    std::vector<tuff_block> ids(TUFF_CHUNK_CELLS, DEMO_STONE);
    ids[0] = DEMO_DIRT;
    for (size_t i = 0; i < 1024; i++) {
        s.call(tuff_world_set_chunk, world.get(), chunk_in_row(i), ids.data(), TUFF_ORDER_YZX);
    }
    return bytes_a_cell(tuff_world_get_info(world.get()));
}

/** Loads each chunk when it is first named and drops it the next time, and times each edit. */
class Stream {
  public:
    explicit Stream(const Setting &setting) : s(setting), seconds(s.job.rows, 1e9) {}

    void rewind() {
        world = s.stage->empty_world();
    }

    void run() {
        const Batch &in = s.job.steps[0];
        for (size_t row = 0; row < s.job.rows; row++) {
            tuff_chunk chunk = tuff_chunk_of(in.cells[row]);
            const tuff_block *ids = &in.ids[row * TUFF_CHUNK_CELLS % in.ids.size()];
            auto start = std::chrono::steady_clock::now();
            if (tuff_world_has_chunk(world.get(), chunk)) {
                s.call(tuff_world_drop_chunk, world.get(), chunk);
            } else {
                s.call(tuff_world_set_chunk, world.get(), chunk, ids, TUFF_ORDER_YZX);
            }
            std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
            seconds[row] = std::min(seconds[row], took.count());
        }
    }

    /** A stall of Tuff's comes at the same edit in every run, and one of the machine's does not. */
    double worst_over_mean() const {
        return *std::max_element(seconds.begin(), seconds.end()) *
               static_cast<double>(seconds.size()) /
               std::accumulate(seconds.begin(), seconds.end(), 0.0);
    }

    uint64_t digest() const {
        return tuff_world_hash(world.get());
    }

  private:
    Setting s;
    std::shared_ptr<tuff_world> world;
    std::vector<double> seconds; /**< The least that each edit has taken. */
};

} // namespace

Trial edit_trial(const Setting &setting) {
    auto world = setting.stage->empty_world();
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
    auto world = setting.stage->empty_world();
    Trial trial =
        row_by_row(setting.job, [s = setting, world](const Batch &in, size_t row, Results &) {
            s.call(tuff_world_set_chunk, world.get(), chunk_in_row(row),
                   &in.ids[row * TUFF_CHUNK_CELLS], TUFF_ORDER_YZX);
        });
    trial.inspect = [world](size_t, Results &out) { out.digest = tuff_world_hash(world.get()); };
    trial.figures["bytes_a_cell"] = bytes_a_cell(setting.stage->info);
    trial.figures["bytes_a_full_cell"] = bytes_a_full_cell(setting);
    return trial;
}

Trial stream_trial(const Setting &setting) {
    auto stream = std::make_shared<Stream>(setting);
    Trial trial;
    trial.prepare = [stream](size_t, Results &) { stream->rewind(); };
    trial.run = [stream](size_t, Results &) { stream->run(); };
    trial.inspect = [stream](size_t, Results &out) { out.digest = stream->digest(); };
    trial.latest_figures = [stream] {
        return Figures{{"worst_over_mean", stream->worst_over_mean()}};
    };
    return trial;
}

} // namespace bench
