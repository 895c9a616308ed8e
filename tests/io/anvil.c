/* Minecraft's region files and saves. */
#include "io/harness.h"

#include <stdio.h>

IO_SUITE(anvil);

static const char *const five = "air stone oak_slab[type=top,waterlogged=true] water lava";
static const tuff_block five_ids[] = {TUFF_AIR, STATE_STONE, STATE_SLAB, STATE_WATER, STATE_LAVA};

/** The five states, `times` over, for a palette that needs more bits. Free it afterwards. */
static char *repeated(uint32_t times) {
    bytes text = {0};
    for (uint32_t i = 0; i < times; i++) {
        put_text(&text, "%s%s", i ? " " : "", five);
    }
    put_big(&text, 0, 1);
    return (char *)text.data;
}

static void expect_section(tuff_scene *scene, column_def def, uint32_t palette_size) {
    size_t wrong = 0;
    for (int i = 0; i < 4096; i++) {
        wrong +=
            five_ids[sample_index((uint32_t)i, palette_size) % 5] !=
            block_at(scene, def.x * 16 + i % 16, def.y * 16 + i / 256, def.z * 16 + i / 16 % 16);
    }
    cr_expect_eq(wrong, 0, "version %u, %u states", def.data_version, palette_size);
}

static bool is_loaded(tuff_scene *scene, int64_t x, int64_t y, int64_t z) {
    return tuff_world_has_chunk(tuff_scene_world(scene), tuff_chunk_of((tuff_cell){x, y, z}));
}

static bytes region_of(column_def def) {
    bytes region = {0};
    region_add(&region, def);
    return region;
}

static bytes stone_at(int32_t x, int32_t z) {
    return region_of((column_def){3839, x, z, .palette = "air stone", .uniform = true});
}

static tuff_import_def at_path(const char *name) {
    tuff_import_def def = tuff_default_import_def();
    def.block_table = sample_table();
    def.path = test_path(name);
    return def;
}

static void expect_bad_import(tuff_import_def def, tuff_status status, const char *cause) {
    tuff_scene *scene = NULL;
    expect_error(tuff_scene_import(context, &def, &scene), status, cause);
    cr_expect_null(scene);
}

Test(anvil, every_version_and_index_width_gives_the_same_cells) {
    const uint32_t versions[] = {1631, 2230, 2586, 3839, 5023}, repeats[] = {1, 4, 7, 20, 60, 300};
    for (size_t i = 0; i < LENGTH_OF(versions) * LENGTH_OF(repeats); i++) {
        uint32_t times = repeats[i / LENGTH_OF(versions)];
        char *palette = repeated(times);
        column_def def = {versions[i % LENGTH_OF(versions)], -33, 70, 3, .palette = palette};
        tuff_scene *scene = load(region_of(def), sample_table());
        expect_section(scene, def, times * 5);
        tuff_scene_info info = tuff_scene_get_info(scene);
        cr_expect(info.format == TUFF_FORMAT_ANVIL && info.data_version == (int)def.data_version);
        EXPECT_WARNINGS(scene, NULL);
        free(palette);
    }
    column_def wide = {3839, .palette = five, .bits = 7};
    expect_section(load(region_of(wide), sample_table()), wide, 5);
    bytes bare = region_of((column_def){5023, .palette = "air oak_slab"});
    cr_expect_eq(block_at(load(bare, sample_table()), 0, 0, 0), STATE_SLAB + 3);
}

Test(anvil, every_compression_is_read_inside_and_outside_the_region) {
    column_def def = {3839, -31, 2, -4, .palette = five};
    for (uint32_t compression = GZIP; compression <= LZ4; compression++) {
        bytes inside = {0}, outside = {0};
        region_put(&inside, 65, compression, compressed(column_of(def), compression));
        expect_section(load(inside, sample_table()), def, 5);
        region_put(&outside, 65, OUTSIDE + compression, (bytes){0});
        write_file("region/r.-1.0.mca", outside);
        write_file("region/c.-31.2.mcc", compressed(column_of(def), compression));
        expect_section(import(at_path("region/r.-1.0.mca")), def, 5);
        expect_section(import(at_path("region")), def, 5);
    }
    remove(test_path("region/c.-31.2.mcc"));
    expect_bad_import(at_path("region"), TUFF_ERROR_FORMAT, "c.-31.2.mcc: cannot open");
}

Test(anvil, a_finished_column_is_loaded_to_its_height_and_others_are_missing) {
    bytes region = stone_at(0, 0);
    region_add(&region, (column_def){2230, .x = 2, .palette = five});
    region_add(&region, (column_def){3839, .x = 4, .status = "minecraft:carvers", .palette = five});
    region_add(&region, (column_def){1343, .x = 6, .palette = five});
    tuff_scene *scene = load(region, sample_table());
    cr_expect(is_loaded(scene, 0, -64, 0) && is_loaded(scene, 15, 319, 15));
    cr_expect(!is_loaded(scene, 0, -65, 0) && !is_loaded(scene, 0, 320, 0));
    cr_expect(is_loaded(scene, 32, 255, 0) && !is_loaded(scene, 32, 256, 0));
    cr_expect(!is_loaded(scene, 64, 0, 0) && !is_loaded(scene, 96, 0, 0));
    cr_expect_eq(block_at(scene, 15, 15, 15), STATE_STONE);
    EXPECT_WARNINGS(scene, "chunks from before Minecraft 1.13 are skipped (1)");
}

static void expect_skipped(uint32_t compression, bytes data, const char *cause) {
    bytes region = {0};
    region_put(&region, 0, compression, data);
    region_add(&region, (column_def){3839, 34, -32, .palette = "air stone", .uniform = true});
    tuff_scene *scene = load(region, sample_table());
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(scene)).cells, 4096);
    cr_expect(!is_loaded(scene, 512, 0, -512));
    EXPECT_WARNINGS(scene, "chunk (32, -32) at byte offset 8192 is skipped");
    EXPECT_WARNINGS(scene, cause);
}

Test(anvil, a_damaged_chunk_is_skipped_whole_and_its_place_is_named) {
    const column_def good = {3839, 32, -32, .palette = five};
    for (uint32_t compression = GZIP; compression <= LZ4; compression++) {
        bytes data = compressed(column_of(good), compression);
        data.size -= 9;
        expect_skipped(compression, data, "cut off");
        data = compressed(column_of(good), compression);
        data.data[data.size / 2] ^= 0xFF;
        expect_skipped(compression, data,
                       compression == UNCOMPRESSED ? "not in the palette" : "damaged");
    }
    expect_skipped(127, column_of(good), "a mod's own");
    expect_skipped(OUTSIDE + ZLIB, (bytes){0}, ".mcc file");
    expect_skipped(UNCOMPRESSED, bytes_of("words"), "not NBT");
    expect_skipped(UNCOMPRESSED, column_of((column_def){3839, 33, -32, .palette = five}),
                   "it holds chunk (33, -32)");
    expect_skipped(UNCOMPRESSED, column_of((column_def){3839, 32, -32, .palette = five, .bits = 3}),
                   "do not suit its palette");
}

Test(anvil, a_region_that_is_cut_off_loads_what_is_whole) {
    bytes region = sample_region();
    region.size -= 20;
    EXPECT_WARNINGS(load(region, sample_table()),
                    "chunk (-2, 33) at byte offset 12288 is skipped: it is cut off");
    const size_t sizes[] = {300, 8191, 8192, 8200};
    for (size_t i = 0; i < LENGTH_OF(sizes); i++) {
        region = sample_region();
        region.size = sizes[i];
        expect_refused(region, TUFF_ERROR_FORMAT, "cut off");
    }
}

Test(anvil, a_save_gives_the_dimension_that_is_asked_for_in_either_layout) {
    const char *const cases[][3] = {{"old", "region", NULL},
                                    {"old", "DIM-1/region", "nether"},
                                    {"old", "DIM1/region", "minecraft:the_end"},
                                    {"old", "dimensions/mod/moon/region", "mod:moon"},
                                    {"new", "dimensions/minecraft/overworld/region", NULL},
                                    {"new", "dimensions/minecraft/the_nether/region", "nether"}};
    for (int i = 0; i < (int)LENGTH_OF(cases); i++) {
        char name[128];
        snprintf(name, sizeof name, "%s/%s/r.0.0.mca", cases[i][0], cases[i][1]);
        write_file(name, stone_at(i, 0));
    }
    write_file("old/region/r.5.5.mca", (bytes){0});
    write_file("old/region/r.0.0.mca.backup", stone_at(9, 9));
    for (int i = 0; i < (int)LENGTH_OF(cases); i++) {
        tuff_import_def def = at_path(cases[i][0]);
        def.dimension = cases[i][2];
        tuff_scene *scene = import(def);
        tuff_world_info info = tuff_world_get_info(tuff_scene_world(scene));
        cr_expect(info.cells == 4096 && info.min.x == (int64_t)i * 16, "case %d", i);
        EXPECT_WARNINGS(scene, NULL);
    }
    tuff_import_def def = at_path("new");
    def.dimension = "end";
    expect_bad_import(def, TUFF_ERROR_NOT_FOUND, "no region files for the dimension end");
}

Test(anvil, a_name_places_a_region_only_in_its_folder) {
    write_file("region/r.1.0.mca", stone_at(-32, 0));
    write_file("region/r.2.0.mca", bytes_of("short"));
    cr_expect_eq(block_at(import(at_path("region/r.1.0.mca")), -512, 0, 0), STATE_STONE);
    tuff_scene *scene = import(at_path("region"));
    cr_expect_eq(block_at(scene, 512, 0, 0), STATE_STONE);
    EXPECT_WARNINGS(scene, "region (-1, 0) are placed in (1, 0)", "r.2.0.mca is skipped");
}

static void note_progress(void *user, size_t done, size_t total) {
    size_t *last = user;
    cr_expect_eq(done, last[0] + 1);
    last[0] = done;
    last[1] = total;
}

Test(anvil, an_area_is_cut_to_the_cell_and_progress_counts_its_chunks) {
    write_file("region/r.-1.0.mca", stone_at(-1, 0));
    write_file("region/r.0.0.mca", stone_at(0, 0));
    write_file("region/r.0.1.mca", bytes_of("never opened"));
    size_t progress[2] = {0};
    tuff_import_def def = at_path("region");
    def.area_min = (tuff_cell){-3, 2, -100};
    def.area_max = (tuff_cell){4, 1000, 6};
    def.progress = note_progress;
    def.progress_user = progress;
    tuff_scene *scene = import(def);
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(scene)).cells, 8 * 14 * 7);
    cr_expect(progress[0] == 2 && progress[1] == 2 && !is_loaded(scene, 0, -1, 0));
    EXPECT_WARNINGS(scene, NULL);
    def.area_min.x = def.area_max.x = 9000;
    EXPECT_WARNINGS(import(def), "nothing lies in the area");
    def.area_max.x = 0;
    expect_bad_import(def, TUFF_ERROR_ARGUMENT, "area_min lies above");
    expect_bad_import((tuff_import_def){0}, TUFF_ERROR_ARGUMENT, "tuff_default_import_def");
}

Test(anvil, too_large_a_world_is_refused_from_its_headers) {
    for (int i = 0; i < 33; i++) {
        char name[64];
        bytes header = {0};
        for (int slot = 0; slot < 2048; slot++) {
            put_big(&header, 0x201, 4);
        }
        snprintf(name, sizeof name, "region/r.%d.0.mca", i - 1);
        write_file(name, header);
    }
    expect_bad_import(at_path(""), TUFF_ERROR_LIMIT, "(--area) of x -512 to 16383 and z 0 to 511");
}

Test(anvil, older_and_bedrock_worlds_are_refused_by_name) {
    const tuff_status refused = TUFF_ERROR_UNSUPPORTED;
    expect_refused(region_of((column_def){1343, .palette = five}), refused,
                   "before Minecraft 1.13");
    write_file("beta/region/r.0.0.mcr", stone_at(0, 0));
    expect_bad_import(at_path("beta"), refused, "McRegion");
    write_file("bedrock/db/CURRENT", bytes_of("MANIFEST-000001"));
    expect_bad_import(at_path("bedrock"), refused, "Bedrock Edition");
    expect_refused(bytes_of("PK\3\4....levelname.txt"), refused, "Bedrock Edition");
    expect_refused(bytes_of("PK\3\4....level.dat"), refused, "zip archive");
    bytes file = {0};
    put_bytes(&file, "\n\0\0\0\4\0\0\0\n\0\0\0", 12);
    expect_refused(file, refused, "level.dat of a world of Bedrock");
    bytes entities = {0}, region = {0};
    nbt_name(&entities, TAG_COMPOUND, "");
    nbt_end(&entities);
    region_put(&region, 0, UNCOMPRESSED, entities);
    expect_refused(region, TUFF_ERROR_FORMAT, "entities and poi folders");
}
