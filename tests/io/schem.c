#include "io/harness.h"

IO_SUITE(schem);

static bytes two_cells(const char *palette, const char *data, size_t data_size) {
    return schem_of((schem_def){
        .version = 2, .size = {2, 1, 1}, .palette = palette, .data = data, .data_size = data_size});
}

static void expect_sample(tuff_scene *scene, int version) {
    const tuff_block gear = STATE_COUNT;
    const tuff_block wanted[] = {STATE_STONE, STATE_SLAB, STATE_FENCE, STATE_WATER,
                                 TUFF_AIR,    TUFF_AIR,   gear,        gear + 1,
                                 gear + 1,    STATE_SNOW, TUFF_AIR,    STATE_STONE};
    for (int i = 0; i < 12; i++) {
        cr_expect_eq(block_at(scene, i % 3, i / 6, i / 3 % 2), wanted[i], "cell %d", i);
    }
    tuff_scene_info info = tuff_scene_get_info(scene);
    cr_expect(info.format == TUFF_FORMAT_SCHEM && info.version == version);
    cr_expect(info.size.x == 3 && info.size.y == 2 && info.size.z == 2);
    cr_expect(info.data_version == 3465 && info.palette_size == 10 && info.block_types == 7);
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(scene)).solid_cells, 4);
    cr_expect_str_eq(tuff_scene_block_name(scene, gear), "mod:gear[on=true]");
    cr_expect_null(tuff_scene_block_name(scene, STATE_LAVA));
    EXPECT_WARNINGS(scene, "no oak_fence[mossy]", "no snow[layers=9]",
                    "lacks mod:gear, which has no collision (3 cells)");
}

Test(schem, every_version_gives_state_ids_packed_or_plain) {
    for (int version = 1; version <= 3; version++) {
        expect_sample(load(sample_schem((uint32_t)version), sample_table()), version);
        expect_sample(load(gzipped(sample_schem((uint32_t)version)), sample_table()), version);
    }
}

Test(schem, a_gzip_file_may_have_several_members) {
    bytes plain = sample_schem(2), rest = {0};
    put_bytes(&rest, plain.data + 100, plain.size - 100);
    plain.size = 100;
    bytes file = gzipped(plain);
    rest = gzipped(rest);
    put_bytes(&file, rest.data, rest.size);
    free(rest.data);
    expect_sample(load(file, sample_table()), 2);
}

Test(schem, without_a_table_all_but_air_is_a_cube) {
    tuff_scene *scene = load(sample_schem(2), NULL);
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(scene)).solid_cells, 9);
    cr_expect(tuff_blocks_get_info(tuff_scene_blocks(scene), block_at(scene, 0, 0, 1)).cube);
    cr_expect_str_eq(tuff_scene_block_name(scene, block_at(scene, 0, 0, 1)), "minecraft:water");
    EXPECT_WARNINGS(scene, "every block but air is a cube");
}

static uint32_t pattern(uint32_t cell) {
    return cell / (1 + cell / 9000 % 3 * 11) * 7 % 5;
}

Test(schem, cells_cross_chunks_and_windows_with_runs_and_long_varints) {
    enum { WIDTH = 67, HEIGHT = 35, LENGTH = 41, CELLS = WIDTH * HEIGHT * LENGTH };
    const tuff_block ids[] = {TUFF_AIR, STATE_STONE, STATE_LAVA, STATE_FENCE, STATE_WATER};
    for (uint32_t step = 1; step < 100000; step *= 90) {
        bytes data = {0};
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            uint32_t index = pattern(cell) * step;
            for (; index >= 0x80; index >>= 7) {
                put_big(&data, index | 0x80, 1);
            }
            put_big(&data, index, 1);
        }
        bytes file = schem_of((schem_def){.version = 3,
                                          .size = {WIDTH, HEIGHT, LENGTH},
                                          .palette = "air stone lava oak_fence water",
                                          .index_step = step,
                                          .data = data.data,
                                          .data_size = data.size});
        free(data.data);
        tuff_scene *scene = load(gzipped(file), sample_table());
        uint64_t wrong = 0, filled = 0;
        for (uint32_t cell = 0; cell < CELLS; cell++) {
            filled += pattern(cell) != 0;
            wrong += ids[pattern(cell)] !=
                     block_at(scene, cell % WIDTH, cell / WIDTH / LENGTH, cell / WIDTH % LENGTH);
        }
        cr_expect_eq(wrong, 0);
        cr_expect_eq(tuff_world_get_info(tuff_scene_world(scene)).cells, filled);
    }
}

Test(schem, air_is_loaded_and_a_size_is_unsigned) {
    enum { WIDTH = 40000 };
    static const uint8_t air[WIDTH];
    schem_def def = {
        .version = 3, .size = {WIDTH, 1, 1}, .palette = "air", .data = air, .data_size = WIDTH};
    for (int pass = 0; pass < 2; pass++) {
        tuff_world_info info = tuff_world_get_info(tuff_scene_world(load(schem_of(def), NULL)));
        cr_expect(info.chunks == WIDTH / TUFF_CHUNK_DIM && info.cells == 0);
        def.palette = NULL; /* Version 3 may leave the blocks out. */
    }
    def.size[1] = 0;
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(load(schem_of(def), NULL))).chunks, 0);
}

Test(schem, bad_cells_are_refused) {
    const tuff_status bad = TUFF_ERROR_FORMAT;
    expect_refused(two_cells("air stone", "\1\2", 2), bad, "index 2, which is not in the palette");
    expect_refused(two_cells("", "\0\0", 2), bad, "index 0, which is not in the palette");
    expect_refused(two_cells("air", "\0", 1), bad, "1 bytes of block data cannot be");
    expect_refused(two_cells("air", "\0\0\0", 3), bad, "goes on after the last cell");
    expect_refused(two_cells("air", "\0\x80", 2), bad, "ends before the last cell");
    expect_refused(two_cells("air", "\x80\x80\x80\x80\x80\0\0", 7), bad, "longer than five bytes");
    expect_refused(two_cells("air", "\x80\x80\x80\x80\x10\0", 6), bad, "index 4294967296");
}

Test(schem, bad_fields_are_refused) {
    expect_refused(schem_of((schem_def){.version = 2}), TUFF_ERROR_FORMAT, "no block data");
    expect_refused(schem_of((schem_def){.version = 4}), TUFF_ERROR_UNSUPPORTED, "version 4");
    expect_refused(schem_of((schem_def){.version = 2, .palette = "a b", .index_step = UINT32_MAX}),
                   TUFF_ERROR_FORMAT, "gives b a negative index");
    bytes file = two_cells("air stone", "\0\0", 2);
    for (size_t i = 0; i + 9 <= file.size; i++) {
        file.data[i + 8] = memcmp(file.data + i, "stone", 5) == 0 ? 0 : file.data[i + 8];
    }
    expect_refused(file, TUFF_ERROR_FORMAT, "index 0 to air and to stone");
    file = two_cells("air", "\0\0", 2);
    file.data[12] = 13;
    expect_refused(file, TUFF_ERROR_FORMAT, "offset 12 of the NBT data: 13 is not a tag type");
}

Test(schem, a_bad_checksum_is_refused) {
    bytes file = gzipped(sample_schem(2));
    file.data[file.size - 6] ^= 1;
    expect_refused(file, TUFF_ERROR_FORMAT, "gzip data is damaged");
}

static bytes with_one_tag(uint32_t type, const char *name) {
    bytes file = {0};
    nbt_name(&file, TAG_COMPOUND, "");
    nbt_name(&file, type, name);
    put_bytes(&file, "\0\0\0\0\0\0", 6);
    return gzipped(file);
}

Test(schem, other_minecraft_formats_are_named) {
    expect_refused(with_one_tag(TAG_BYTES, "Blocks"), TUFF_ERROR_UNSUPPORTED, "MCEdit .schematic");
    expect_refused(with_one_tag(TAG_COMPOUND, "Data"), TUFF_ERROR_UNSUPPORTED, "level.dat");
    expect_refused(with_one_tag(TAG_COMPOUND, "Other"), TUFF_ERROR_FORMAT, "has no Version");
    expect_refused(gzipped(bytes_of("notes")), TUFF_ERROR_FORMAT, "holds no NBT data");
}
