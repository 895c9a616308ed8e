/* Litematica's files, and those of structure blocks. */
#include "io/harness.h"

IO_SUITE(builds);

static const char *const five = "air stone oak_fence water lava";
static const tuff_block five_ids[] = {TUFF_AIR, STATE_STONE, STATE_FENCE, STATE_WATER, STATE_LAVA};

static bytes one_region(uint32_t data_version, tuff_cell position, tuff_cell size) {
    bytes file = litematic_begin(data_version < 1500 ? 4 : 7, data_version);
    litematic_region(&file, "main", position, size, five);
    litematic_end(&file);
    return gzipped(file);
}

Test(builds, a_region_reaches_up_or_down_from_its_position) {
    const tuff_cell low = {-20, 7, 13}, size = {37, 11, 35};
    for (int down = 0; down < 8; down++) {
        tuff_cell at = {low.x + (down & 1 ? size.x - 1 : 0), low.y + (down & 2 ? size.y - 1 : 0),
                        low.z + (down & 4 ? size.z - 1 : 0)};
        tuff_cell reach = {down & 1 ? -size.x : size.x, down & 2 ? -size.y : size.y,
                           down & 4 ? -size.z : size.z};
        tuff_scene *scene = load(one_region(3465, at, reach), sample_table());
        uint64_t wrong = 0, filled = 0;
        for (uint32_t i = 0; i < size.x * size.y * size.z; i++) {
            filled += sample_index(i, 5) != 0;
            wrong += five_ids[sample_index(i, 5)] != block_at(scene, low.x + i % size.x,
                                                              low.y + i / size.x / size.z,
                                                              low.z + i / size.x % size.z);
        }
        cr_expect(wrong == 0 && tuff_world_get_info(tuff_scene_world(scene)).cells == filled);
        cr_expect_eq(tuff_scene_get_info(scene).format, TUFF_FORMAT_LITEMATIC);
    }
}

Test(builds, where_regions_overlap_air_replaces_nothing) {
    bytes file = litematic_begin(6, 3465);
    litematic_region(&file, "floor", (tuff_cell){0, 0, 0}, (tuff_cell){2, 1, 1}, "stone");
    litematic_region(&file, "over", (tuff_cell){0, 0, 0}, (tuff_cell){2, 1, 1}, "air lava");
    litematic_end(&file);
    tuff_scene *scene = load(file, sample_table());
    cr_expect(block_at(scene, 0, 0, 0) == STATE_LAVA && block_at(scene, 1, 0, 0) == STATE_STONE);
}

Test(builds, bad_litematics_name_the_region) {
    const tuff_cell zero = {0, 0, 0};
    expect_refused(one_region(1343, zero, zero), TUFF_ERROR_UNSUPPORTED, "before Minecraft 1.13");
    expect_refused(one_region(3465, zero, (tuff_cell){700, 700, 700}), TUFF_ERROR_FORMAT,
                   "region \"main\": BlockStates has 4688 words");
    expect_refused(one_region(3465, zero, (tuff_cell){INT32_MIN, 9, 9}), TUFF_ERROR_LIMIT,
                   "2^31 cells");
}

Test(builds, a_structure_loads_its_volume_with_each_block_at_its_place) {
    for (uint32_t version = 1519; version < 6000; version += 3600) {
        tuff_scene *scene = load(gzipped(sample_structure(version)), sample_table());
        tuff_world *world = tuff_scene_world(scene);
        cr_expect(block_at(scene, 0, 0, 0) == STATE_STONE &&
                  block_at(scene, 2, 1, 1) == STATE_SLAB + 1);
        cr_expect_eq(tuff_world_get_info(world).cells, 2);
        cr_expect(tuff_world_has_chunk(world, tuff_chunk_of((tuff_cell){0, 0, 19})));
        cr_expect_eq(tuff_scene_get_info(scene).format, TUFF_FORMAT_STRUCTURE);
        EXPECT_WARNINGS(scene, "2 palettes; the first is used");
    }
    expect_refused(sample_structure(1343), TUFF_ERROR_UNSUPPORTED, "before Minecraft 1.13");
}

Test(builds, an_area_cuts_every_kind_of_build) {
    bytes files[] = {sample_structure(3465), sample_schem(2), sample_litematic()};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        tuff_import_def def = tuff_default_import_def();
        def.bytes = files[i].data;
        def.byte_count = files[i].size;
        def.area_max.x = 0;
        tuff_world_info info = tuff_world_get_info(tuff_scene_world(import(def)));
        cr_expect(info.cells > 0 && info.max.x == 0, "file %zu", i);
        free(files[i].data);
    }
}
