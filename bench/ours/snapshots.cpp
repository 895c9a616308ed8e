// Rollback: a copy or a hash of a world after a few edits, and the memory of many such copies.
#include <cstdlib>

#include "ours/ours.hpp"

namespace bench {
namespace {

using World = std::shared_ptr<tuff_world>;

/** The stage's world again, sharing no memory with it. */
World rebuild(const Setting &s) {
    World world = s.context.make(tuff_world_destroy, tuff_world_create, s.stage->blocks.get());
    std::vector<tuff_block> ids(TUFF_CHUNK_CELLS);
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(s.world, &cursor, &chunk);) {
        s.call(tuff_world_get_chunk, s.world, chunk, ids.data(), TUFF_ORDER_YZX);
        s.call(tuff_world_set_chunk, world.get(), chunk, ids.data(), TUFF_ORDER_YZX);
    }
    return world;
}

void edit(const Setting &s, tuff_world *world, size_t step) {
    const Batch &in = s.job.steps[step % s.job.steps.size()];
    s.call(tuff_world_set_cells, world, in.cells.data(), in.cells.size(), in.ids.data());
}

tuff_allocator counting_into(size_t &bytes) {
    return {[](void *user, size_t size) {
                *static_cast<size_t *>(user) += size;
                return std::malloc(size);
            },
            [](void *user, void *memory, size_t size) {
                *static_cast<size_t *>(user) -= size;
                std::free(memory);
            },
            &bytes};
}

/** The memory of a world and 32 snapshots with edits between them, over that of the world. */
double memory_of_snapshots(const Setting &setting) {
    size_t bytes = 0;
    Setting s = setting;
    s.context = Context(nullptr, counting_into(bytes));
    size_t before = bytes;
    World live = rebuild(s);
    size_t one = bytes - before;
    std::vector<World> snapshots(32);
    for (size_t i = 0; i < snapshots.size(); i++) {
        edit(s, live.get(), i);
        snapshots[i] = s.context.make(tuff_world_destroy, tuff_world_create, s.stage->blocks.get());
        s.call(tuff_world_copy, snapshots[i].get(), live.get());
    }
    return static_cast<double>(bytes - before) / static_cast<double>(one);
}

Trial after_edits(const Setting &s, const World &live) {
    Trial trial;
    trial.prepare = [s, live](size_t step, Results &) { edit(s, live.get(), step); };
    return trial;
}

} // namespace

Trial copy_trial(const Setting &setting) {
    World live = rebuild(setting), snapshot = setting.stage->empty_world();
    setting.call(tuff_world_copy, snapshot.get(), live.get());
    Trial trial = after_edits(setting, live);
    trial.run = [s = setting, live, snapshot](size_t, Results &) {
        s.call(tuff_world_copy, snapshot.get(), live.get());
    };
    trial.inspect = [snapshot](size_t, Results &out) {
        out.digest = tuff_world_hash(snapshot.get());
    };
    trial.figures["worlds_of_memory"] = memory_of_snapshots(setting);
    return trial;
}

Trial hash_trial(const Setting &setting) {
    World live = rebuild(setting);
    Trial trial = after_edits(setting, live);
    trial.run = [live](size_t, Results &out) { out.digest = tuff_world_hash(live.get()); };
    return trial;
}

} // namespace bench
