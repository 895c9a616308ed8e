#include "io/harness.h"

#include <stdio.h>

IO_SUITE(vox);

static const uint8_t one_voxel[] = {0, 0, 0, 7};

static uint64_t cell_count(tuff_scene *scene) {
    return tuff_world_get_info(tuff_scene_world(scene)).cells;
}

static bytes with_one_voxel(void) {
    bytes file = vox_begin(150);
    vox_model(&file, 1, 1, 1, one_voxel, 1);
    return file;
}

static bytes placed_by(const char *frames) {
    bytes file = with_one_voxel();
    vox_transform(&file, 0, "", 1, 0, frames);
    vox_shape(&file, 1, 0, "");
    return file;
}

Test(vox, without_a_graph_the_first_model_lies_at_the_origin_with_y_up) {
    bytes file = vox_begin(150);
    vox_model(&file, 9, 9, 9, (const uint8_t[]){1, 2, 3, 200}, 1);
    vox_model(&file, 1, 1, 1, one_voxel, 1);
    tuff_scene *scene = load(file, NULL);
    cr_expect_eq(block_at(scene, 1, 3, -3), 200);
    cr_expect_eq(cell_count(scene), 1);
    cr_expect(tuff_blocks_get_info(tuff_scene_blocks(scene), 200).cube);
    cr_expect(!tuff_blocks_get_info(tuff_scene_blocks(scene), 7).defined);
}

Test(vox, hidden_nodes_and_layers_are_left_out) {
    tuff_scene *scene = load(sample_vox(), NULL);
    cr_expect(block_at(scene, 39, 0, -1) == 1 && block_at(scene, 40, 0, -1) == 2);
    cr_expect(block_at(scene, -41, 0, 0) == 1 && block_at(scene, -41, 0, -1) == 2);
    cr_expect_eq(cell_count(scene), 4);
    tuff_scene_info info = tuff_scene_get_info(scene);
    cr_expect(info.format == TUFF_FORMAT_VOX && info.version == 200 && info.models == 1);
    cr_expect(info.instances == 2 && info.hidden_instances == 2 && info.placed_voxels == 4);
    cr_expect_eq(info.block_types, 2);
    EXPECT_WARNINGS(scene, NULL);
}

/** Turns a point in half cells by a rotation byte, and shifts it by whole cells. */
static void apply(int bits, const int shift[3], int point[3]) {
    int from[3] = {bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
    int old[3] = {point[0], point[1], point[2]};
    for (int i = 0; i < 3; i++) {
        point[i] = (bits & 16 << i ? -old[from[i]] : old[from[i]]) + 2 * shift[i];
    }
}

Test(vox, all_48_rotations_turn_about_the_lattice_point_and_nest) {
    const int outer = 105;
    for (int bits = 0; bits < 128; bits++) {
        if ((bits & 3) == 3 || (bits & 12) == 12 || (bits & 3) == (bits >> 2 & 3)) {
            continue;
        }
        char frame[32];
        snprintf(frame, sizeof frame, "_r=%d;_t=5 -60 7", bits);
        bytes file = vox_begin(150);
        vox_model(&file, 3, 8, 13, (const uint8_t[]){2, 1, 11, 9}, 1);
        vox_transform(&file, 0, "", 1, 0, "_r=105;_t=100 0 -3");
        vox_group(&file, 1, (const uint32_t[]){2}, 1);
        vox_transform(&file, 2, "", 3, 0, frame);
        vox_shape(&file, 3, 0, "");
        int middle[3] = {2 * (2 - 1) + 1, 2 * (1 - 4) + 1, 2 * (11 - 6) + 1};
        apply(bits, (const int[]){5, -60, 7}, middle);
        apply(outer, (const int[]){100, 0, -3}, middle);
        cr_expect_eq(block_at(load(file, NULL), (middle[0] - 1) / 2, (middle[2] - 1) / 2,
                              (-middle[1] - 1) / 2),
                     9, "rotation %d", bits);
    }
}

Test(vox, the_earliest_key_frame_counts) {
    bytes file = with_one_voxel();
    vox_model(&file, 1, 1, 1, (const uint8_t[]){0, 0, 0, 8}, 1);
    vox_transform(&file, 0, "", 1, 0, "_f=9;_t=1 0 0|_f=2;_t=2.0 0 0|_f=5;_t=3 0 0");
    vox_shape(&file, 1, 0, "_f=4|_f=3");
    cr_expect_eq(block_at(load(file, NULL), 2, 0, -1), 8);
}

Test(vox, instances_may_lie_billions_of_cells_away) {
    tuff_scene *scene = load(placed_by("_t=2147483647 -2147483648 0"), NULL);
    cr_expect_eq(block_at(scene, INT32_MAX, 0, INT32_MAX), 7);
}

static uint32_t color_of(const tuff_scene *scene, tuff_block id) {
    uint32_t rgb = 0;
    cr_expect(tuff_scene_block_color(scene, id, &rgb));
    return rgb;
}

Test(vox, colours_come_from_the_file_or_the_default_palette) {
    static const uint32_t defaults[][2] = {{1, 0xFFFFFF},   {2, 0xFFFFCC},   {37, 0xCCFFFF},
                                           {215, 0x000033}, {216, 0xEE0000}, {228, 0x00BB00},
                                           {245, 0x000011}, {255, 0x111111}};
    tuff_scene *scene = load(with_one_voxel(), NULL);
    for (size_t i = 0; i < LENGTH_OF(defaults); i++) {
        cr_expect_eq(color_of(scene, (tuff_block)defaults[i][0]), defaults[i][1]);
    }
    cr_expect(!tuff_scene_block_color(scene, 256, NULL));
    bytes file = with_one_voxel(), palette = {0};
    for (uint32_t i = 0; i < 256; i++) {
        put_big(&palette, 0x102000FF | i << 8, 4);
    }
    vox_chunk(&file, "RGBA", palette);
    cr_expect_eq(color_of(load(file, NULL), 7), 0x102006);
}

Test(vox, the_slips_of_exporters_are_read_with_a_warning) {
    bytes file = vox_begin(150);
    vox_model(&file, 1, 1, 1, (const uint8_t[]){0, 0, 0, 0, 5, 0, 0, 3}, 2);
    put_text(&file, "tail");
    tuff_scene *scene = load(file, NULL);
    cr_expect(cell_count(scene) == 1 && block_at(scene, 5, 0, -1) == 3);
    EXPECT_WARNINGS(scene, "outside its size (1)", "colour 0 (1)", "after the MAIN chunk (4)");

    file = with_one_voxel();
    memset(file.data + 16, 0, 4);
    cr_expect_eq(cell_count(load(file, NULL)), 1, "MAIN claims no children");
}

Test(vox, bad_attributes_are_named_with_their_offset) {
    expect_refused(placed_by("_r=5"), TUFF_ERROR_FORMAT, "offset 114: _r is \"5\"");
    expect_refused(placed_by("_r=3"), TUFF_ERROR_FORMAT, "not a rotation");
    expect_refused(placed_by("_t=1 2"), TUFF_ERROR_FORMAT, "not three 32-bit integers");
    expect_refused(placed_by("_t=1 2 3 4"), TUFF_ERROR_FORMAT, "not three");
    expect_refused(placed_by("_t=1 2 0.5"), TUFF_ERROR_FORMAT, "not three");
    expect_refused(placed_by("_f=\033"), TUFF_ERROR_FORMAT, "\"?\", which is not a frame");
}

Test(vox, a_broken_graph_is_refused) {
    bytes file = with_one_voxel();
    vox_transform(&file, 0, "", 1, 0, "");
    vox_group(&file, 1, (const uint32_t[]){0}, 1);
    expect_refused(file, TUFF_ERROR_FORMAT, "cycle");
    file = with_one_voxel();
    vox_transform(&file, 0, "", 4, 0, "");
    expect_refused(file, TUFF_ERROR_FORMAT, "offset 64: node 4 is used here, but never defined");
    file = with_one_voxel();
    vox_shape(&file, 0, 1, "");
    expect_refused(file, TUFF_ERROR_FORMAT, "model 1 is used here");
    file = placed_by("");
    vox_shape(&file, 1, 0, "");
    expect_refused(file, TUFF_ERROR_FORMAT, "node 1 is defined twice");
}

Test(vox, broken_chunks_are_refused) {
    expect_refused(vox_begin(300), TUFF_ERROR_UNSUPPORTED, "offset 4: .vox version 300");
    expect_refused(vox_begin(150), TUFF_ERROR_FORMAT, "ends before the voxels of model 0");
    bytes file = with_one_voxel();
    file.data[56] = 2;
    expect_refused(file, TUFF_ERROR_FORMAT, "offset 60: the XYZI chunk needs 8 more bytes");
    file = with_one_voxel();
    file.data[20] = 's';
    expect_refused(file, TUFF_ERROR_FORMAT, "no SIZE chunk");
    file = with_one_voxel();
    file.data[8] = 'R';
    expect_refused(file, TUFF_ERROR_FORMAT, "RAIN, not MAIN");
}

Test(vox, models_that_are_left_out_and_teardown_files_are_named) {
    bytes file = vox_begin(150);
    vox_model(&file, 1, 1, 1, (const uint8_t[]){0, 0, 0, 1}, 1);
    vox_model(&file, 1, 1, 1, (const uint8_t[]){0, 0, 0, 2}, 1);
    EXPECT_WARNINGS(load(file, NULL), "the others (1) are left out");
    file = vox_begin(150);
    vox_chunk(&file, "TDCZ", bytes_of("twelve bytes and more"));
    expect_refused(file, TUFF_ERROR_UNSUPPORTED, "byte offset 20: this is a Teardown .vox");
}
