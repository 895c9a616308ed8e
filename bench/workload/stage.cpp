#include "workload/stage.hpp"

#include <cstdio>
#include <stdexcept>

#include "workload/job.hpp"

namespace bench {

Context::Context(const char *backend) {
    tuff_context *created = nullptr;
    tuff_status status = tuff_context_create(nullptr, &created);
    if (status != TUFF_OK) {
        throw std::runtime_error(tuff_status_name(status));
    }
    context.reset(created, tuff_context_destroy);
    check(tuff_context_set_backend(created, backend));
}

void Context::fail() const {
    throw std::runtime_error(tuff_context_error(get()));
}

Stage::Stage(WorldSource from) : source(std::move(from)) {
    if (source.file.empty()) {
        blocks = context.make(tuff_blocks_destroy, tuff_blocks_create);
        world = empty_world();
        context.check(demo_generate(context.get(), &source.generated, blocks.get(), world.get()));
    } else {
        load_file();
    }
    info = tuff_world_get_info(world.get());
}

void Stage::load_file() {
    std::shared_ptr<tuff_block_table> table;
    if (!source.block_folder.empty()) {
        table = context.make(tuff_block_table_destroy, tuff_block_table_load,
                             source.block_folder.c_str());
    }
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = table.get();
    auto scene = context.make(tuff_scene_destroy, tuff_scene_load, source.file.c_str(), &def);
    for (size_t i = 0; const char *warning = tuff_scene_warning(scene.get(), i); i++) {
        std::fprintf(stderr, "warning: %s\n", warning);
    }
    blocks = std::shared_ptr<tuff_blocks>(scene, tuff_scene_blocks(scene.get()));
    world = std::shared_ptr<tuff_world>(scene, tuff_scene_world(scene.get()));
}

std::shared_ptr<tuff_world> Stage::empty_world() const {
    return context.make(tuff_world_destroy, tuff_world_create, blocks.get());
}

/** Keeps 72 blocks from each end, so that no ray leaves; in a small world, a seventh of it. */
static void keep_from_sides(int64_t &min, int64_t &max) {
    int64_t side = max - min + 1, margin = side >= 256 ? 72 : side / 7;
    min += margin;
    max -= margin;
}

std::vector<tuff_dvec3> Stage::standing_places(size_t count) const {
    tuff_cell min = info.min, max = info.max;
    std::vector<tuff_dvec3> places(count);
    auto find = [&](tuff_cell from, tuff_cell to) {
        return demo_standing_places(context.get(), world.get(), from, to, player_half, 1, count,
                                    places.data());
    };
    keep_from_sides(min.x, max.x);
    keep_from_sides(min.z, max.z);
    if (find(min, max) != TUFF_OK) { // A model may be hollow in the middle.
        context.check(find(info.min, info.max));
    }
    return places;
}

} // namespace bench
