#include "workload/stage.hpp"

#include <algorithm>
#include <cstdio>
#include <stdexcept>
#include <tuple>

namespace bench {
namespace {

constexpr int64_t area_spacing = 40000;
/** So far from the world's sides, no ray leaves it. */
constexpr int64_t ray_margin = 72;

/** Where players stand along X or Z, and how that stretch is shared among the areas. */
struct Stretch {
    Stretch(int64_t low, int64_t high) {
        int64_t side = high - low + 1, margin = side >= 256 ? ray_margin : side / 7;
        min = low + margin;
        max = high - margin;
    }
    int64_t area_of(double coordinate, int areas) const {
        int64_t area = (static_cast<int64_t>(coordinate) - min) * areas / (max - min + 1);
        return std::clamp<int64_t>(area, 0, areas - 1);
    }

    int64_t min, max;
};

} // namespace

Context::Context(const char *backend, tuff_allocator allocator) {
    tuff_context_def def = tuff_default_context_def();
    def.allocator = allocator;
    tuff_context *created = nullptr;
    tuff_status status = tuff_context_create(&def, &created);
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
    if (source.areas_a_side > 1) {
        scatter();
    } else if (source.file.empty()) {
        blocks = context.make(tuff_blocks_destroy, tuff_blocks_create);
        world = empty_world();
        build_scenery(*this);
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

/** Each area takes along all that its players can reach, so their work stays the same. */
void Stage::scatter() {
    WorldSource whole = source;
    whole.areas_a_side = 1;
    uncut = stage_for(whole);
    blocks = uncut->blocks;
    world = empty_world();
    Stretch stretch(uncut->info.min.x, uncut->info.max.x);
    auto area_of = [&](int64_t coordinate) {
        return stretch.area_of(static_cast<double>(coordinate), source.areas_a_side);
    };
    constexpr int64_t before = ray_margin, after = TUFF_CHUNK_DIM + ray_margin;
    std::vector<tuff_block> ids(TUFF_CHUNK_CELLS);
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(uncut->world.get(), &cursor, &chunk);) {
        context.check(tuff_world_get_chunk(context.get(), uncut->world.get(), chunk, ids.data(),
                                           TUFF_ORDER_YZX));
        tuff_cell at = tuff_chunk_corner(chunk);
        for (int64_t z = area_of(at.z - before); z <= area_of(at.z + after); z++) {
            for (int64_t x = area_of(at.x - before); x <= area_of(at.x + after); x++) {
                tuff_cell moved{at.x + x * area_spacing, at.y, at.z + z * area_spacing};
                context.check(tuff_world_set_chunk(context.get(), world.get(), tuff_chunk_of(moved),
                                                   ids.data(), TUFF_ORDER_YZX));
            }
        }
    }
}

std::vector<tuff_dvec3> Stage::standing_places(size_t count, tuff_vec3 half, uint64_t seed) const {
    if (uncut) {
        Stretch stretch(uncut->info.min.x, uncut->info.max.x);
        std::vector<tuff_dvec3> places = uncut->standing_places(count, half, seed);
        for (tuff_dvec3 &place : places) {
            for (double *at : {&place.x, &place.z}) {
                *at +=
                    static_cast<double>(area_spacing * stretch.area_of(*at, source.areas_a_side));
            }
        }
        return places;
    }
    std::vector<tuff_dvec3> places(count);
    auto find = [&](tuff_cell from, tuff_cell to) {
        return demo_standing_places(context.get(), world.get(), from, to, half, seed, count,
                                    places.data());
    };
    Stretch x(info.min.x, info.max.x), z(info.min.z, info.max.z);
    if (find({x.min, info.min.y, z.min}, {x.max, info.max.y, z.max}) != TUFF_OK) {
        context.check(find(info.min, info.max)); // A model may be hollow in the middle.
    }
    return places;
}

std::shared_ptr<Stage> stage_for(const WorldSource &source) {
    auto key = std::make_tuple(source.generated.size, source.generated.village_size, source.file,
                               source.scenery, source.areas_a_side);
    static std::map<decltype(key), std::shared_ptr<Stage>> stages;
    std::shared_ptr<Stage> &stage = stages[key];
    return stage ? stage : stage = std::make_shared<Stage>(source);
}

} // namespace bench
