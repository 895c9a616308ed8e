#include "kernel/fixture.h"

FIXTURE(overlaps);

Test(overlaps, a_short_list_of_contacts_holds_the_lowest_entities_in_order) {
    tuff_entity added[40], listed[7];
    for (int i = 0; i < 40; i++) {
        added[i] = add_body(TUFF_ENTITY_MOVER, AT(i * 7 % 13, 0, -i), CUBE(i % 2 ? 0.25 : 3));
    }
    tuff_contacts contacts = {.capacity = COUNT_OF(listed), .entity = listed};
    OK(tuff_find_box_contacts(context, world, entities, &(tuff_box){AT(0, 0, 0), CUBE(64), 0}, NULL,
                              &contacts));
    EXPECT(contacts.count == COUNT_OF(added));
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        EXPECT(listed[i] == added[i]);
    }
}

Test(overlaps, a_cube_holds_its_low_faces_and_not_its_high_ones) {
    put(0, 0, 0, STONE);
    EXPECT(test_point(AT(0, 0, 0)).flags && test_point(AT(1 - 1e-12, 0.5, 0.5)).flags);
    EXPECT(!test_point(AT(1, 0.5, 0.5)).flags && !test_point(AT(0.5, 1, 0.5)).flags);
    EXPECT(!test_point(AT(0.5, 0.5, 1)).flags && !test_point(AT(-1e-12, 0.5, 0.5)).flags);
}

Test(overlaps, touching_is_not_overlapping) {
    put(0, 0, 0, STONE);
    put(4, 0, 0, TOP_SLAB);
    add_body(TUFF_ENTITY_SOLID, AT(8.5, 0.5, 0.5), CUBE(0.5));
    for (int x = 0; x <= 8; x += 4) {
        EXPECT(!box_overlaps(AT(x + 0.5, 1.5, 0.5), CUBE(0.5)));
        EXPECT(!box_overlaps(AT(x + 0.5, 1.5 - 0.9 * TOUCH, 0.5), CUBE(0.5)));
        EXPECT(box_overlaps(AT(x + 0.5, 1.5 - 1.1 * TOUCH, 0.5), CUBE(0.5)));
        EXPECT(!box_overlaps(AT(x - 0.5 + 0.9 * TOUCH, 0.5, 0.5), CUBE(0.5)));
        EXPECT(box_overlaps(AT(x - 0.5 + 1.1 * TOUCH, 0.5, 0.5), CUBE(0.5)));
        EXPECT(!sphere_overlaps(AT(x + 0.5, 1.5 - 0.9 * TOUCH, 0.5), 0.5));
        EXPECT(sphere_overlaps(AT(x + 0.5, 1.5 - 1.1 * TOUCH, 0.5), 0.5));
    }
}

Test(overlaps, stacked_solids_have_no_crack) {
    put(0, -1, 0, TOP_SLAB);
    put(0, 0, 0, CODED_SLAB);
    put(1, -1, 0, STONE);
    put(1, 0, 0, SPLIT_CUBE);
    for (int i = 1; i < 8; i++) {
        EXPECT(test_point(AT(i / 4.0, 0, 0.5)).flags && test_point(AT(i / 4.0, 0.25, 0.5)).flags);
        EXPECT(box_overlaps(AT(i / 4.0, 0, 0.5), BY(0.1, 0, 0.1)));
        EXPECT(box_overlaps(AT(i / 4.0, 0, 0.5), CUBE(0)));
        EXPECT(sphere_overlaps(AT(i / 4.0, 0, 0.5), 0));
    }
}

Test(overlaps, a_box_meets_a_ramp_s_true_solid) {
    put(0, 0, 0, RAMP);
    EXPECT(!box_overlaps(AT(0.2, 0.8, 0.5), CUBE(0.29)) &&
           box_overlaps(AT(0.2, 0.8, 0.5), CUBE(0.31)));
    /* Beside the top edge, where the ramp's own plane, pushed out, would still claim it. */
    EXPECT(!box_overlaps(AT(1.1, 1.31, 0.5), CUBE(0.3)) &&
           box_overlaps(AT(1.1, 1.29, 0.5), CUBE(0.3)));
}

Test(overlaps, a_sphere_is_round_at_edges_and_corners) {
    put(0, 0, 0, STONE);
    EXPECT(!sphere_overlaps(AT(1.3, 1.4, 0.5), 0.499) && sphere_overlaps(AT(1.3, 1.4, 0.5), 0.501));
    EXPECT(!sphere_overlaps(AT(2, 3, -2), 2.999) && sphere_overlaps(AT(2, 3, -2), 3.001));
}

Test(overlaps, an_overhang_is_found_in_a_missing_chunk_and_names_its_owner) {
    for (int side = 0; side < 6; side++) {
        const vec owner = vec_axis(side / 2, side % 2 ? -1 : 0);
        const vec tip =
            vec_add(vec_add(owner, VEC(0.5, 0.5, 0.5)), vec_axis(side / 2, side % 2 ? 1.4 : -1.4));
        const tuff_cell cell = {(int64_t)owner.v[0], (int64_t)owner.v[1], (int64_t)owner.v[2]};
        put(cell.x, cell.y, cell.z, SPIKE_NEG_X + side);
        const tuff_hit hit = test_point(dvec3_of(tip));
        EXPECT(hit.block == SPIKE_NEG_X + side && box_overlaps(dvec3_of(tip), CUBE(0.01)));
        EXPECT_XYZ(hit.cell, cell.x, cell.y, cell.z);
        OK(tuff_world_drop_chunk(context, world, tuff_chunk_of(cell)));
        EXPECT(!test_point(dvec3_of(tip)).flags);
    }
}

Test(overlaps, removing_one_overhang_leaves_its_neighbour_s) {
    put(0, -1, 0, FENCE);
    put(1, 0, 0, SPIKE_NEG_X);
    put(0, -1, 0, TUFF_AIR);
    EXPECT(test_point(AT(0.5, 0.3, 0.5)).block == SPIKE_NEG_X &&
           !test_point(AT(0.5, 0.1, 0.5)).flags);
}

Test(overlaps, sensors_are_seen_only_on_request) {
    put(0, 0, 0, WET_FENCE);
    const tuff_entity area = add_body(TUFF_ENTITY_AREA, AT(5, 0, 0), CUBE(1));
    EXPECT(!test_point(AT(0.1, 0.5, 0.1)).flags && !test_point(AT(5, 0, 0)).flags);
    filter.sensors = true;
    EXPECT(test_point(AT(0.1, 0.5, 0.1)).part == 1 && test_point(AT(5, 0, 0)).entity == area);
}

Test(overlaps, sensing_gives_the_layers_of_sensors_alone) {
    put(0, 0, 0, WET_FENCE);
    put(2, -1, 0, STEAM);
    tuff_layers layers = 0;
    OK(tuff_sense_box(context, world, NULL, &(tuff_box){AT(0.5, 0.5, 0.5), PLAYER, 0}, NULL,
                      &layers));
    EXPECT(layers == WATER_LAYER);
    OK(tuff_sense_box(context, world, NULL, &(tuff_box){AT(1.25, 0.5, 0.5), PLAYER, 0}, NULL,
                      &layers));
    EXPECT(layers == (WATER_LAYER | STEAM_LAYER));
}

Test(overlaps, a_mask_lists_what_to_ignore) {
    put(0, 0, 0, STONE);
    put(1, 0, 0, GLASS);
    add_body(TUFF_ENTITY_MOVER, AT(5, 0, 0), PLAYER);
    filter.mask = GLASS_LAYER;
    EXPECT(test_point(AT(0, 0, 0)).flags && !test_point(AT(1, 0, 0)).flags);
    EXPECT(!test_point(AT(5, 0, 0)).flags);
    filter = (tuff_filter){.layers = GLASS_LAYER};
    EXPECT(!test_point(AT(0, 0, 0)).flags && test_point(AT(1, 0, 0)).flags);
    EXPECT(test_point(AT(5, 0, 0)).flags);
}

Test(overlaps, the_largest_box_finds_a_lone_block) {
    put(4095, -4096, 0, SLAB);
    EXPECT(box_overlaps(AT(0, 0, 0), CUBE(TUFF_MAX_SIZE)));
    EXPECT(!box_overlaps(AT(-1, 0, 0), CUBE(TUFF_MAX_SIZE)));
    EXPECT(!sphere_overlaps(AT(0, 0, 0), TUFF_MAX_SIZE));
    EXPECT(sphere_overlaps(AT(0, -4096, 0), TUFF_MAX_SIZE));
}

Test(overlaps, a_short_contact_list_is_filled_and_reports_the_full_count) {
    fill(CELL(-DIM, -DIM, -DIM), CELL(DIM - 1, -1, DIM - 1), STONE);
    const tuff_entity body = add_body(TUFF_ENTITY_MOVER, AT(0, 0, 0), PLAYER);
    const tuff_box box = {AT(0, 0, 0), CUBE(0.5), 0};
    tuff_cell cells[5] = {[3] = {7, 7, 7}};
    tuff_entity met[5];
    tuff_contacts list = {.capacity = 3, .cell = cells, .entity = met};
    OK(tuff_find_box_contacts(context, world, entities, &box, NULL, &list));
    EXPECT(list.count == 5);
    EXPECT_XYZ(cells[0], -1, -1, -1);
    EXPECT_XYZ(cells[1], 0, -1, -1);
    EXPECT_XYZ(cells[2], -1, -1, 0);
    EXPECT_XYZ(cells[3], 7, 7, 7);
    list.capacity = 5;
    OK(tuff_find_box_contacts(context, world, entities, &box, NULL, &list));
    EXPECT(met[3] == TUFF_NO_ENTITY && met[4] == body);
}

Test(overlaps, each_stage_counts_what_it_rejected) {
    put(5 * DIM, 0, 0, STONE);
    put(0, 5 * DIM, 0, STONE);
    fill(CELL(0, 0, 7), CELL(6, 0, 7), STONE);
    put(2, 2, 2, SLAB);
    put(3, 2, 2, STONE);
    tuff_stage_counts stages = {0};
    tuff_contacts list = {.stages = &stages};
    const tuff_box box = {AT(3, 2.75, 2.5), CUBE(0.125), 0};
    OK(tuff_find_box_contacts(context, world, NULL, &box, NULL, &list));
    EXPECT(list.count == 1 && stages.chunks_rejected == 2);
    EXPECT(stages.broad_rejected == 7 && stages.narrow_rejected == 1);
}
