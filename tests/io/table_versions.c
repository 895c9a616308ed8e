/* Block tables across Minecraft's versions, and the details that they give on request. */
#include "io/harness.h"

#include <stdio.h>

IO_SUITE(table_versions);

/** JSON written with ' for ". */
static bytes json(const char *text) {
    bytes out = bytes_of(text);
    for (size_t i = 0; i < out.size; i++) {
        out.data[i] = out.data[i] == '\'' ? '"' : out.data[i];
    }
    return out;
}

/** Air, then one cube for each state of these blocks: a name, and one property with its values. */
static tuff_block_table *table_of(const char *const (*blocks)[3], size_t count, uint32_t details) {
    bytes list = bytes_of("[{'name': 'air', 'minStateId': 0, 'maxStateId': 0}");
    bytes shapes = bytes_of("{'shapes': {'0': [], '1': [[0, 0, 0, 1, 1, 1]]}, 'blocks': {'air': 0");
    for (size_t i = 0, first = 1; i < count; i++) {
        size_t values = 1;
        for (const char *c = blocks[i][2]; *c; c++) {
            values += *c == ',';
        }
        put_text(&list,
                 ", {'name': '%s', 'minStateId': %zu, 'maxStateId': %zu, 'states': [{'name': '%s', "
                 "'num_values': %zu, 'values': [%s]}]}",
                 blocks[i][0], first, first + values - 1, blocks[i][1], values, blocks[i][2]);
        put_text(&shapes, ", '%s': %d", blocks[i][0], details == 0);
        first += values;
    }
    put_bytes(&list, "]", 2);
    put_bytes(&shapes, "}}", 3);
    bytes files[] = {json((const char *)list.data), json((const char *)shapes.data), list, shapes};
    tuff_block_table_def def = {sizeof def,    NULL,          files[0].data,     files[1].data,
                                files[0].size, files[1].size, .details = details};
    tuff_block_table *table;
    SUCCEEDS(tuff_block_table_create(context, &def, &table));
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        free(files[i].data);
    }
    return table;
}

static void expect_found_as(const tuff_block_table *table, const char *text, const char *wanted) {
    tuff_block state;
    char name[TUFF_STATE_TEXT_SIZE];
    SUCCEEDS(tuff_block_table_find(context, table, text, &state));
    cr_assert(tuff_block_table_state_text(table, state, name));
    cr_expect_str_eq(name, wanted);
}

Test(table_versions, old_and_new_names_find_each_other) {
    const char *const newer[][3] = {{"dirt_path", "a", "1"},
                                    {"iron_chain", "a", "1"},
                                    {"brick_wall", "east", "'none', 'low', 'tall'"},
                                    {"cauldron", "a", "1"},
                                    {"water_cauldron", "level", "1, 2, 3"}};
    tuff_block_table *table = table_of(newer, LENGTH_OF(newer), 0);
    expect_found_as(table, "minecraft:grass_path", "dirt_path[a=1]");
    expect_found_as(table, "chain", "iron_chain[a=1]");
    expect_found_as(table, "brick_wall[east=true]", "brick_wall[east=low]");
    expect_found_as(table, "brick_wall[east=false]", "brick_wall[east=none]");
    expect_found_as(table, "cauldron[level=0]", "cauldron[a=1]");
    expect_found_as(table, "cauldron[level=2]", "water_cauldron[level=2]");
    tuff_block_table_destroy(table);
    const char *const older[][3] = {{"grass_path", "a", "1"},
                                    {"brick_wall", "east", "'false', 'true'"},
                                    {"cauldron", "level", "0, 1, 2, 3"}};
    table = table_of(older, LENGTH_OF(older), 0);
    expect_found_as(table, "dirt_path", "grass_path[a=1]");
    expect_found_as(table, "brick_wall[east=tall]", "brick_wall[east=true]");
    expect_found_as(table, "water_cauldron[level=3]", "cauldron[level=3]");
    tuff_block_table_destroy(table);
}

Test(table_versions, the_states_of_a_block_are_listed_by_name) {
    tuff_block states[3] = {0};
    size_t count;
    const tuff_block_table *table = sample_table();
    SUCCEEDS(tuff_block_table_list_states(context, table, "oak_slab", states, 2, &count));
    cr_expect(count == 6 && states[0] == STATE_SLAB && states[1] == STATE_SLAB + 1 && !states[2]);
    SUCCEEDS(tuff_block_table_list_states(context, table, "oak_slab[waterlogged=false]", states, 3,
                                          &count));
    cr_expect(count == 3 && states[0] == STATE_SLAB + 1 && states[2] == STATE_SLAB + 5);
    expect_error(tuff_block_table_list_states(context, table, "oak_slab[a=b]", NULL, 0, &count),
                 TUFF_ERROR_NOT_FOUND, "no oak_slab[a=b]");
    expect_found_as(table, "oak_slab", "oak_slab[type=bottom,waterlogged=false]");
}

static tuff_layers sensed_at(tuff_scene *scene, double x, double y) {
    tuff_box box = {.center = {x, y, 0.5}, .half = {0.01f, 0.01f, 0.01f}};
    tuff_layers layers;
    SUCCEEDS(tuff_sense_box(context, tuff_scene_world(scene), NULL, &box, NULL, &layers));
    return layers;
}

Test(table_versions, a_fluid_ends_at_its_level_unless_more_lies_on_it) {
    enum { HEIGHT = TUFF_CHUNK_DIM + 2 };
    const char *const fluids[][3] = {{"water", "level", "0, 5, 8"}, {"lava", "level", "0"}};
    tuff_block_table *table = table_of(fluids, LENGTH_OF(fluids), TUFF_TABLE_FLUID_HEIGHTS);
    const uint8_t cells[HEIGHT * 3] = {0, 1, 2, [5] = 3};
    schem_def def = {2, .size = {3, HEIGHT, 1}, .data = cells, .data_size = sizeof cells,
                     .palette = "water[level=0] water[level=5] water[level=8] lava"};
    tuff_scene *scene = load(schem_of(def), table);
    cr_expect(sensed_at(scene, 0.5, TUFF_CHUNK_DIM - 0.05) && sensed_at(scene, 1.5, 0.95));
    cr_expect(sensed_at(scene, 0.5, HEIGHT - 0.13) && !sensed_at(scene, 0.5, HEIGHT - 0.09));
    cr_expect(sensed_at(scene, 2.5, 1.85) == TUFF_LAYERS_LAVA && !sensed_at(scene, 2.5, 1.95));
    cr_expect_str_eq(tuff_scene_block_name(scene, block_at(scene, 1, 0, 0)), "water[level=5]");
    def.size[1] = 1;
    def.data_size = 3;
    scene = load(schem_of(def), table);
    cr_expect(sensed_at(scene, 1.5, 0.31) && !sensed_at(scene, 1.5, 0.35));
    cr_expect(sensed_at(scene, 2.5, 0.98));
    tuff_block_table_destroy(table);
}

Test(table_versions, scaffolding_holds_from_above_and_lets_a_box_up_through_it) {
    const char *const blocks[][3] = {{"scaffolding", "bottom", "'false', 'true'"}};
    const schem_def def = {2, .size = {2, 1, 1}, .data = "\0\1", .data_size = 2,
                           .palette = "scaffolding[bottom=false] scaffolding[bottom=true]"};
    tuff_block_table *table = table_of(blocks, 1, TUFF_TABLE_ONE_WAY_SCAFFOLDING);
    tuff_world *world = tuff_scene_world(load(schem_of(def), table));
    const struct {
        double x, from, by, to;
    } cases[] = {{0.5, 3, -5, 1.25}, {0.5, -2, 5, 3}, {0.5, 0.5, -5, -4.5}, {1.5, 0.5, -5, 0.375}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        tuff_move move = {.center = {cases[i].x, cases[i].from, 0.5},
                          .half = {0.25f, 0.25f, 0.25f},
                          .motion = {0, (float)cases[i].by, 0}};
        tuff_move_result result;
        SUCCEEDS(tuff_move_box(context, world, NULL, &move, NULL, &result));
        cr_expect_float_eq(result.center.y, cases[i].to, 1e-4, "case %zu", i);
    }
    tuff_block_table_destroy(table);
}

Test(table_versions, effects_get_sensors_on_request) {
    const char *const blocks[][3] = {{"cobweb", "a", "1"},
                                     {"powder_snow", "a", "1"},
                                     {"soul_fire", "a", "1"},
                                     {"end_portal", "a", "1"}};
    const schem_def def = {2, .size = {4, 1, 1}, .data = "\0\1\2\3", .data_size = 4,
                           .palette = "cobweb powder_snow soul_fire end_portal"};
    for (uint32_t asked = 0; asked < 2; asked++) {
        tuff_block_table *table = table_of(blocks, 4, asked * TUFF_TABLE_EFFECT_SENSORS);
        tuff_scene *scene = load(schem_of(def), table);
        for (int x = 0; x < 4; x++) {
            cr_expect_eq(sensed_at(scene, x + 0.5, 0.5), asked * (TUFF_LAYERS(28) >> x));
        }
        tuff_block_table_destroy(table);
    }
}

/** A table of air alone, with as many states as some release has. */
static void write_version(const char *folder, int states) {
    char name[64], text[256];
    snprintf(name, sizeof name, "package/data/%s/blocks.json", folder);
    snprintf(text, sizeof text, "[{'name': 'air', 'minStateId': %d, 'maxStateId': %d}]", states - 1,
             states - 1);
    write_file(name, json(text));
}

static void write_package(void) {
    write_file(
        "package/data/dataPaths.json",
        json("{'pc': {'1.15.2': {'blocks': 'pc/1.15.2', 'blockCollisionShapes': 'pc/1.15.2'},"
             "'1.20': {'blocks': 'pc/1.20', 'blockCollisionShapes': 'pc/1.15.2'},"
             "'1.20.1': {'blocks': 'pc/1.20', 'blockCollisionShapes': 'pc/1.15.2'},"
             "'1.21.5': {'blocks': 'pc/1.21.5', 'blockCollisionShapes': 'pc/1.15.2'}},"
             "'bedrock': {'1.21.2': {}}}"));
    write_file("package/data/pc/common/protocolVersions.json",
               json("[{'minecraftVersion': '26.3', 'dataVersion': 5023},"
                    "{'minecraftVersion': '1.21.5', 'dataVersion': 4325},"
                    "{'minecraftVersion': '1.20.1', 'dataVersion': 3465},"
                    "{'minecraftVersion': '1.15.2', 'dataVersion': 2230}]"));
    write_file("package/data/pc/1.15.2/blockCollisionShapes.json",
               json("{'shapes': {'0': []}, 'blocks': {'air': 0}}"));
    write_version("pc/1.15.2", 11337);
    write_version("pc/1.20", 24135);
    write_version("pc/1.21.5", 27914);
}

static size_t states_in(const char *folder, int data_version) {
    tuff_block_table_def def = tuff_default_block_table_def();
    def.folder = test_path(folder);
    def.data_version = data_version;
    tuff_block_table *table = NULL;
    tuff_block_table_create(context, &def, &table);
    size_t states = tuff_block_table_get_info(table).states;
    tuff_block_table_destroy(table);
    return states;
}

Test(table_versions, data_paths_are_followed_and_a_root_is_chosen_from_by_data_version) {
    write_package();
    write_file("package/data/pc/latest/version.json", json("{'minecraftVersion': '1.21.5'}"));
    cr_expect_eq(states_in("package/data/pc/1.20/", 0), 24135);
    cr_expect_eq(states_in("package/data/pc/1.20.1", 0), 24135, "it has no folder");
    cr_expect_eq(states_in("package/data/pc/latest", 0), 27914);
    cr_expect_eq(states_in("package", 1631), 11337);
    cr_expect_eq(states_in("package/data", 3465), 24135);
    cr_expect_eq(states_in("package/data/pc", 3466), 27914);
    cr_expect(states_in("package", 5023) == 27914 && states_in("package", 0) == 27914);
    cr_expect_eq(states_in("package/data/bedrock/1.21.2/", 0), 0);
    cr_expect(strstr(tuff_context_error(context), "Bedrock Edition"));
    cr_expect_eq(states_in("package/data/pc/9.9", 0), 0);
    cr_expect(strstr(tuff_context_error(context), "9.9/blocks.json: cannot open"));
}

Test(table_versions, a_world_takes_the_table_of_its_newest_chunk_and_a_mismatch_is_named) {
    write_package();
    bytes region = {0};
    region_add(&region, (column_def){2230, .x = 0, .palette = "air stone"});
    region_add(&region, (column_def){3465, .x = 1, .palette = "air stone"});
    tuff_import_def def = tuff_default_import_def();
    def.bytes = region.data;
    def.byte_count = region.size;
    def.table_folder = test_path("package");
    tuff_scene *scene = import(def);
    cr_expect_eq(block_at(scene, 0, 0, 0), 24135, "an unknown block follows the table's last");
    EXPECT_WARNINGS(scene, "lacks stone");
    def.table_folder = test_path("package/data/pc/1.15.2");
    EXPECT_WARNINGS(import(def),
                    "for Minecraft 1.15 to 1.15.2, but the file is from 1.20 to 1.20.1",
                    "lacks stone");
    free(region.data);
}

Test(table_versions, a_bedrock_table_is_refused_as_such) {
    bytes blocks = replaced(sample_blocks_json, "cave_air", "info_update");
    tuff_block_table *table;
    expect_error(tuff_block_table_read(context, blocks.data, blocks.size, "{}", 2, &table),
                 TUFF_ERROR_UNSUPPORTED, "Bedrock Edition");
    free(blocks.data);
}
