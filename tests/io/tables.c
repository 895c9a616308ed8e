#include "io/harness.h"

IO_SUITE(tables);

static int find(const tuff_block_table *table, const char *text) {
    tuff_block state;
    return tuff_block_table_find(context, table, text, &state) == TUFF_OK ? state : -1;
}

/** Frees both files. */
static tuff_status read_table(bytes blocks, bytes shapes, tuff_block_table **out) {
    tuff_status status =
        tuff_block_table_read(context, blocks.data, blocks.size, shapes.data, shapes.size, out);
    free(blocks.data);
    free(shapes.data);
    return status;
}

static void expect_bad_blocks(const char *old, const char *fresh, tuff_status status,
                              const char *cause) {
    tuff_block_table *table = NULL;
    bytes blocks = replaced(sample_blocks_json, old, fresh);
    expect_error(read_table(blocks, bytes_of(sample_shapes_json), &table), status, cause);
    cr_expect_null(table);
}

static void expect_bad_shapes(const char *old, const char *fresh, const char *cause) {
    tuff_block_table *table = NULL;
    bytes shapes = replaced(sample_shapes_json, old, fresh);
    expect_error(read_table(bytes_of(sample_blocks_json), shapes, &table), TUFF_ERROR_FORMAT,
                 cause);
}

Test(tables, equal_shapes_are_counted_once) {
    tuff_block_table_info info = tuff_block_table_get_info(sample_table());
    cr_expect(info.blocks == 9 && info.states == STATE_COUNT && info.shapes == 6);
}

Test(tables, a_state_is_found_by_its_text) {
    const tuff_block_table *table = sample_table();
    cr_expect_eq(find(table, "minecraft:air"), 0);
    cr_expect_eq(find(table, "oak_slab"), STATE_SLAB + 3);
    cr_expect_eq(find(table, "oak_slab[]"), STATE_SLAB + 3);
    cr_expect_eq(find(table, "oak_slab[type=double]"), STATE_SLAB + 5);
    cr_expect_eq(find(table, "minecraft:oak_slab[waterlogged=true,type=top]"), STATE_SLAB);
    cr_expect_eq(find(table, " Minecraft:OAK_SLAB[ Type = Top ] "), STATE_SLAB + 1);
    cr_expect_eq(find(table, "snow[layers=1]"), STATE_SNOW, "by position, not by number");
    cr_expect_eq(find(table, "water[level=1]"), STATE_WATER + 1, "with no list of values");
}

Test(tables, unknown_text_is_an_error) {
    const tuff_block_table *table = sample_table();
    tuff_block state = 99;
    expect_error(tuff_block_table_find(context, table, "mod:stone", &state), TUFF_ERROR_NOT_FOUND,
                 "lacks mod:stone");
    expect_error(tuff_block_table_find(context, table, "snow[layers=0]", &state),
                 TUFF_ERROR_NOT_FOUND, "no snow[layers=0]");
    expect_error(tuff_block_table_find(context, table, "snow[layers=2", &state), TUFF_ERROR_FORMAT,
                 "do not end it with ]");
    cr_expect_eq(state, 99);
    cr_expect_eq(find(table, "stone[wet=true]"), -1);
    cr_expect_eq(find(table, ""), -1);
}

static tuff_layers sensed_in(tuff_world *world, tuff_block state) {
    SUCCEEDS(tuff_world_set_cell(context, world, (tuff_cell){0, 0, 0}, state));
    tuff_box box = {.center = {0.5, 0.5, 0.5}, .half = {0.1f, 0.1f, 0.1f}};
    tuff_layers layers;
    SUCCEEDS(tuff_sense_box(context, world, NULL, &box, NULL, &layers));
    return layers;
}

Test(tables, a_server_gets_every_state_with_its_boxes_and_sensors) {
    tuff_blocks *blocks;
    tuff_world *world;
    SUCCEEDS(tuff_block_table_make_blocks(context, sample_table(), &blocks));
    SUCCEEDS(tuff_world_create(context, blocks, &world));
    const tuff_layers water = TUFF_LAYERS(31), lava = TUFF_LAYERS(30), rungs = TUFF_LAYERS(29);
    const tuff_layers sensors[STATE_COUNT] = {0,     0, water, water, lava, water,         0,
                                              water, 0, water, 0,     0,    rungs | water, rungs};
    for (tuff_block state = 1; state < (tuff_block)STATE_COUNT; state++) {
        bool solid = state == STATE_STONE ||
                     (state >= STATE_SLAB && state != STATE_SNOW && state != STATE_CAVE_AIR);
        cr_expect_eq(tuff_blocks_get_info(blocks, state).solid, solid, "state %d", state);
        cr_expect_eq(sensed_in(world, state), sensors[state], "state %d", state);
    }
    cr_expect(tuff_blocks_get_info(blocks, STATE_SLAB + 5).cube);
    cr_expect(!tuff_blocks_get_info(blocks, STATE_COUNT).defined);
    tuff_piece_info post;
    cr_assert_eq(tuff_blocks_list_pieces(blocks, STATE_FENCE, &post, 1), 1);
    cr_expect(post.bounds.min.x == 0.375f && post.bounds.max.y == 1.5f);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
}

Test(tables, equal_states_share_their_geometry) {
    bytes blocks = bytes_of("[");
    bytes shapes = bytes_of("{\"shapes\": {\"1\": [");
    for (int i = 0; i < 100; i++) {
        put_text(&shapes, "%s[0, %de-2, 0, 1, %d5e-3, 1]", i ? "," : "", i, i);
    }
    put_text(&shapes, "]}, \"blocks\": {");
    for (int i = 1; i <= 1000; i++) {
        const char *comma = i > 1 ? "," : "";
        put_text(&blocks, "%s{\"name\": \"b%d\", \"minStateId\": %d, \"maxStateId\": %d}", comma, i,
                 i, i);
        put_text(&shapes, "%s\"b%d\": 1", comma, i);
    }
    put_text(&blocks, "]");
    put_text(&shapes, "}}");
    tuff_block_table *table;
    tuff_blocks *types;
    SUCCEEDS(read_table(blocks, shapes, &table));
    SUCCEEDS(tuff_block_table_make_blocks(context, table, &types));
    tuff_block_table_destroy(table);
    cr_expect_eq(tuff_blocks_get_info(types, 1000).pieces, 100);
    cr_expect_lt(tuff_blocks_memory(types), sizeof(tuff_bounds) * 100 * 1000 * 3 / 4);
    tuff_blocks_destroy(types);
}

Test(tables, shapes_for_more_states_than_a_block_has_are_a_guess_with_a_warning) {
    tuff_block_table *table;
    bytes shapes = replaced(sample_shapes_json, "[7, 3]", "[7, 7, 1, 1]");
    SUCCEEDS(read_table(bytes_of(sample_blocks_json), shapes, &table));
    schem_def def = {2, false, {1, 1, 1}, "snow[layers=2]", .data = "", .data_size = 1};
    tuff_scene *scene = load(schem_of(def), table);
    tuff_block_table_destroy(table);
    cr_expect(tuff_blocks_get_info(tuff_scene_blocks(scene), STATE_SNOW + 1).cube);
    EXPECT_WARNINGS(scene, "disagree on snow");
}

Test(tables, bad_blocks_are_named) {
    const tuff_status bad = TUFF_ERROR_FORMAT;
    expect_bad_blocks("\"stone\",", "\"stone\"", bad, "blocks.json: line 2, column 18");
    expect_bad_blocks("\"stone\"", "\"air\"", bad, "air: the block is listed twice");
    expect_bad_blocks("\"stone\"", "7", bad, "entry 2 is not a block");
    expect_bad_blocks("\"stone\"", "\"tuff\"", bad, "tuff: blockCollisionShapes.json has 0 shapes");
    expect_bad_blocks("\"minStateId\"", "\"id\"", TUFF_ERROR_UNSUPPORTED, "before Minecraft 1.13");
    expect_bad_blocks("\"maxStateId\": 16", "\"maxStateId\": 65536", bad, "limit of 65535");
    expect_bad_blocks("\"defaultState\": 8", "\"defaultState\": 4", bad, "oak_slab: minStateId");
    expect_bad_blocks("\"maxStateId\": 3", "\"maxStateId\": 4", bad, "do not make its 3 states");
    expect_bad_blocks(", \"double\"", "", bad, "type does not list its 3 values");
    expect_bad_blocks("16, \"defaultState\": 16, \"maxStateId\": 16", "4, \"maxStateId\": 4", bad,
                      "state 4 belongs to another block");
}

Test(tables, bad_shapes_are_named) {
    expect_bad_shapes("\"shapes\"", "\"boxes\"", "blockCollisionShapes.json: expected an object");
    expect_bad_shapes("1.5", "2.5", "shape 4 is not a list");
    expect_bad_shapes("1.5", "-0.5", "shape 4 is not a list");
    expect_bad_shapes("1.5", "1,5", "shape 4 is not a list");
    expect_bad_shapes("\"ladder\": 5", "\"ladder\": 9", "ladder: blockCollisionShapes.json gives");
    expect_bad_shapes("[7, 3]", "[7]", "1 shapes for its 2 states");
    expect_bad_shapes("]]}}", "]]}} {}", "the JSON is malformed");
}
