#include "kernel/fixture.h"

FIXTURE(blocks);

#define NEW_TYPE 1000

static tuff_part part_of_boxes(const tuff_bounds *boxes, size_t count) {
    tuff_part part = tuff_default_part();
    part.form = TUFF_PART_BOXES;
    part.boxes = boxes;
    part.box_count = count;
    return part;
}

Test(blocks, a_default_part_is_a_solid_cube_on_layer_32) {
    const tuff_part part = tuff_default_part();
    EXPECT(part.form == TUFF_PART_CUBE && !part.sensor && part.collision_layers == TUFF_LAYERS(32));
    EXPECT(part.collision_mask == TUFF_LAYERS_NONE && part.audio_mask == TUFF_LAYERS_NONE);
    EXPECT_XYZ(part.bounds.max, 1, 1, 1);
}

Test(blocks, info_tells_the_kinds_apart) {
    const tuff_block_info wet = tuff_blocks_get_info(blocks, WET_FENCE);
    EXPECT(wet.defined && wet.solid && wet.sensor && wet.overhang && !wet.cube && wet.parts == 2);
    const tuff_block_info flower = tuff_blocks_get_info(blocks, FLOWER);
    EXPECT(flower.defined && !flower.solid && flower.pieces == 0);
    EXPECT(!tuff_blocks_get_info(blocks, WATER).solid && !tuff_blocks_get_info(blocks, WATER).cube);
    EXPECT(tuff_blocks_get_info(blocks, TUFF_AIR).defined);
    EXPECT(!tuff_blocks_get_info(blocks, NEW_TYPE).defined);
}

Test(blocks, what_fills_its_cell_is_a_cube_and_what_is_a_box_is_a_box) {
    const tuff_bounds halves[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0.5f, 0}, {1, 1, 1}}};
    const tuff_part part = part_of_boxes(halves, 2);
    OK(tuff_blocks_define(context, blocks, NEW_TYPE, &part, 1));
    EXPECT(tuff_blocks_get_info(blocks, NEW_TYPE).cube &&
           tuff_blocks_get_info(blocks, CODED_CUBE).cube);
    tuff_piece_info piece;
    EXPECT(tuff_blocks_list_pieces(blocks, CODED_SLAB, &piece, 1) == 1 && piece.box);
    EXPECT_XYZ(piece.bounds.max, 1, 0.5, 1);
    EXPECT(tuff_blocks_list_pieces(blocks, RAMP, &piece, 1) == 1 && !piece.box);
    EXPECT(tuff_blocks_list_pieces(blocks, LATTICE, NULL, 0) == 14);
}

Test(blocks, the_highest_id_works) {
    OK(tuff_blocks_define_like(context, blocks, UINT16_MAX, SLAB));
    put(0, 0, 0, UINT16_MAX);
    const tuff_hit hit = cast_ray(AT(0.5, 2, 0.5), BY(0, -1, 0), 5);
    EXPECT(hit.block == UINT16_MAX && hit.distance == 1.5f);
}

Test(blocks, a_type_may_change_until_a_world_uses_it) {
    const tuff_part cube = tuff_default_part();
    OK(tuff_blocks_define_like(context, blocks, NEW_TYPE, SLAB));
    OK(tuff_blocks_define(context, blocks, SLAB, &cube, 1));
    EXPECT(tuff_blocks_get_info(blocks, SLAB).cube);
    put(0, 0, 0, NEW_TYPE);
    EXPECT(test_point(AT(0.5, 0.25, 0.5)).flags && !test_point(AT(0.5, 0.75, 0.5)).flags);
    REFUSED(tuff_blocks_define(context, blocks, NEW_TYPE, &cube, 1), STATE, "1000");
    REFUSED(tuff_blocks_add_part(context, blocks, NEW_TYPE, &cube), STATE, "1000");
    REFUSED(tuff_blocks_define_like(context, blocks, NEW_TYPE, STONE), STATE, "1000");
}

Test(blocks, a_type_defined_after_the_world_was_filled_works) {
    lay_floor();
    const tuff_bounds post = {{0, 0, 0}, {1, 2, 1}};
    const tuff_part part = part_of_boxes(&post, 1);
    OK(tuff_blocks_define(context, blocks, 40000, &part, 1));
    put(0, -1, 0, 40000);
    EXPECT(test_point(AT(0.5, 0.5, 0.5)).block == 40000);
}

Test(blocks, bad_definitions_are_refused_and_leave_the_type_as_it_was) {
    const tuff_bounds bad[] = {{{0, 0, 0}, {1, 2.5f, 1}},
                               {{-1.5f, 0, 0}, {1, 1, 1}},
                               {{0, 0, 0}, {1, NAN, 1}},
                               {{0, 1, 0}, {1, 0, 1}}};
    tuff_part parts[5] = {tuff_default_part()};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        parts[1] = part_of_boxes(&bad[i], 1);
        EXPECT(tuff_blocks_define(context, blocks, SLAB, parts, 2) != TUFF_OK);
    }
    parts[1] = part_of_boxes(NULL, 1);
    REFUSED(tuff_blocks_define(context, blocks, SLAB, parts, 2), ARGUMENT, "box");
    parts[1].form = TUFF_PART_SHAPE;
    REFUSED(tuff_blocks_define(context, blocks, SLAB, parts, 2), ARGUMENT, "shape");
    parts[1].form = (tuff_part_form)3;
    REFUSED(tuff_blocks_define(context, blocks, SLAB, parts, 2), ARGUMENT, "form");
    parts[1] = parts[0];
    EXPECT(tuff_blocks_define(context, blocks, SLAB, parts, 5) != TUFF_OK);
    EXPECT(tuff_blocks_define(context, blocks, SLAB, parts, 0) != TUFF_OK);
    EXPECT(tuff_blocks_add_part(context, blocks, FOUR_PARTS, parts) != TUFF_OK);
    REFUSED(tuff_blocks_define(context, blocks, TUFF_AIR, parts, 1), ARGUMENT, "air");
    REFUSED(tuff_blocks_define_like(context, blocks, SLAB, NEW_TYPE), NOT_FOUND, "1000");
    const tuff_block_info kept = tuff_blocks_get_info(blocks, SLAB);
    EXPECT(kept.parts == 1 && kept.pieces == 1 && !kept.cube);
}

Test(blocks, one_table_serves_two_worlds) {
    tuff_world *first = world;
    put(0, 0, 0, STONE);
    OK(tuff_world_create(context, blocks, &world));
    put(1, 0, 0, SLAB);
    EXPECT(!test_point(AT(0.5, 0.25, 0.5)).flags && test_point(AT(1.5, 0.25, 0.5)).flags);
    tuff_world_destroy(world);
    world = first;
    EXPECT(test_point(AT(0.5, 0.25, 0.5)).flags && !test_point(AT(1.5, 0.25, 0.5)).flags);
}
