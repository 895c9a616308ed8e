// The generated worlds: the built-in terrain, and what the conditions make of it.
#include <algorithm>
#include <cmath>

#include "workload/random.hpp"
#include "workload/stage.hpp"

namespace bench {
namespace {

/** An id that the built-in worlds leave free. */
constexpr tuff_block added_type = 1000;

void define_added_type(const Stage &stage, const tuff_part &part) {
    stage.context.check(
        tuff_blocks_define(stage.context.get(), stage.blocks.get(), added_type, &part, 1));
}

void fill(const Stage &stage, tuff_cell from, tuff_cell to, tuff_block id) {
    stage.context.check(tuff_world_fill(stage.context.get(), stage.world.get(), from, to, id));
}

void add_glass(const Stage &stage) {
    tuff_part glass = tuff_default_part();
    glass.collision_layers = glass_layer;
    define_added_type(stage, glass);
    tuff_cell corner{1, DEMO_HEIGHT - 2, 1};
    fill(stage, corner, corner, added_type);
    if (stage.source.scenery == Scenery::glass_removed) {
        fill(stage, corner, corner, TUFF_AIR);
    }
}

void flood(const Stage &stage) {
    tuff_part water = tuff_default_part();
    water.collision_layers = TUFF_LAYERS_WATER;
    water.sensor = true;
    define_added_type(stage, water);
    const Context &context = stage.context;
    std::vector<tuff_block> ids(TUFF_CHUNK_CELLS);
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(stage.world.get(), &cursor, &chunk);) {
        context.check(tuff_world_get_chunk(context.get(), stage.world.get(), chunk, ids.data(),
                                           TUFF_ORDER_YZX));
        std::replace(ids.begin(), ids.end(), TUFF_AIR, added_type);
        context.check(tuff_world_set_chunk(context.get(), stage.world.get(), chunk, ids.data(),
                                           TUFF_ORDER_YZX));
    }
}

/** A lumpy ball of 224 triangles, which is not convex. */
std::shared_ptr<tuff_shape> make_rock(const Context &context) {
    constexpr uint32_t rings = 7, sectors = 16, top = rings * sectors, bottom = top + 1;
    constexpr double pi = 3.141592653589793;
    Random random;
    std::vector<tuff_dvec3> vertices;
    std::vector<uint32_t> indices;
    for (uint32_t ring = 0; ring < rings; ring++) {
        for (uint32_t sector = 0; sector < sectors; sector++) {
            double radius = random.between(0.85f, 1.0f), down = pi * (ring + 1) / (rings + 1);
            double around = 2 * pi * sector / sectors, level = radius * std::sin(down);
            vertices.push_back(
                {level * std::cos(around), radius * std::cos(down), level * std::sin(around)});
            uint32_t here = ring * sectors + sector, next = ring * sectors + (sector + 1) % sectors;
            indices.insert(indices.end(), {here, ring == 0 ? top : next - sectors, next});
            indices.insert(indices.end(),
                           {here, next, ring + 1 == rings ? bottom : here + sectors});
        }
    }
    vertices.insert(vertices.end(), {{0, 1, 0}, {0, -1, 0}});
    tuff_mesh mesh{vertices.data(), vertices.size(), indices.data(), indices.size() / 3, true};
    return context.make(tuff_shape_destroy, tuff_shape_from_mesh, &mesh);
}

} // namespace

void build_scenery(const Stage &stage) {
    const WorldSource &source = stage.source;
    int64_t last = source.generated.size - 1;
    if (source.scenery == Scenery::stone) {
        define_added_type(stage, tuff_default_part());
        fill(stage, {}, {last, last, last}, added_type);
    } else if (source.scenery == Scenery::mesh_floor) {
        auto rock = make_rock(stage.context);
        tuff_part part = tuff_default_part();
        part.form = TUFF_PART_SHAPE;
        part.shape = rock.get();
        define_added_type(stage, part);
        fill(stage, {}, {last, 0, last}, added_type);
    } else {
        stage.context.check(demo_generate(stage.context.get(), &source.generated,
                                          stage.blocks.get(), stage.world.get()));
        if (source.scenery == Scenery::flooded) {
            flood(stage);
        } else if (source.scenery != Scenery::terrain) {
            add_glass(stage);
        }
    }
}

} // namespace bench
