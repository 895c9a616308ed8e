#include "kernel/fixture.h"

FIXTURE(positions);

static tuff_position position_of(tuff_dvec3 place) {
    tuff_position position;
    OK(tuff_position_from_f64(context, place, &position));
    return position;
}

Test(positions, negative_coordinates_round_down) {
    const tuff_position p = position_of(AT(-0.25, 0, DIM + 1.5));
    EXPECT(p.chunk.x == TUFF_CHUNK_ORIGIN - 1 && p.block[0] == DIM - 1 && p.offset.x == 0.75f);
    EXPECT(p.chunk.y == TUFF_CHUNK_ORIGIN && p.block[1] == 0 && p.offset.y == 0);
    EXPECT(p.chunk.z == TUFF_CHUNK_ORIGIN + 1 && p.block[2] == 1 && p.offset.z == 0.5f);
    EXPECT_XYZ(tuff_position_cell(p), -1, 0, DIM + 1);
}

Test(positions, an_offset_never_rounds_up_to_one) {
    const tuff_position p = position_of(AT(-1e-300, 1 - 0x1p-53, -0.0));
    EXPECT(p.offset.x < 1 && p.offset.y < 1 && p.offset.z == 0);
    EXPECT_XYZ(tuff_position_cell(p), -1, 0, 0);
}

Test(positions, doubles_on_the_grid_come_back_exactly) {
    generator g = {1};
    for (int i = 0; i < 1000; i++) {
        const vec place = vec_snap(random_vec(&g, -5e8, 5e8), 0x1p-24);
        const tuff_dvec3 back = tuff_position_to_f64(position_of(dvec3_of(place)));
        EXPECT(vec_distance(VEC_OF(back), place) == 0);
    }
}

Test(positions, adding_carries_into_block_and_chunk) {
    tuff_position p;
    OK(tuff_position_add(context, position_of(AT(DIM - 0.25, 0.25, 3)), AT(0.5, -0.5, 5 * DIM),
                         &p));
    EXPECT(p.chunk.x == TUFF_CHUNK_ORIGIN + 1 && p.block[0] == 0 && p.offset.x == 0.25f);
    EXPECT(p.chunk.y == TUFF_CHUNK_ORIGIN - 1 && p.block[1] == DIM - 1 && p.offset.y == 0.75f);
    EXPECT(p.chunk.z == TUFF_CHUNK_ORIGIN + 5 && p.block[2] == 3);
}

Test(positions, are_as_fine_at_the_edge_as_at_the_origin) {
    const tuff_position a = position_of(AT(WORLD_EDGE - 1, -WORLD_EDGE, 0));
    tuff_position b;
    OK(tuff_position_add(context, a, AT(0x1p-20, 0x1p-20, -0x1p-20), &b));
    const tuff_dvec3 apart = tuff_position_subtract(b, a);
    EXPECT(apart.x == 0x1p-20 && apart.y == 0x1p-20 && apart.z == -0x1p-20);
    EXPECT(a.chunk.x == UINT32_MAX && a.chunk.y == 0);
    EXPECT(tuff_position_subtract(position_of(AT(-WORLD_EDGE, 0, 0)), a).x == 1 - 2.0 * WORLD_EDGE);
}

Test(positions, outside_the_world_are_refused_and_change_nothing) {
    const tuff_position last = position_of(AT(WORLD_EDGE - 0.5, 0, 0));
    tuff_position p = last;
    EXPECT(tuff_position_from_f64(context, AT(WORLD_EDGE, 0, 0), &p) != TUFF_OK);
    EXPECT(tuff_position_from_f64(context, AT(0, -WORLD_EDGE - 0.5, 0), &p) != TUFF_OK);
    EXPECT(tuff_position_from_f64(NULL, AT(0, 0, NAN), &p) != TUFF_OK);
    EXPECT(tuff_position_add(context, last, AT(0.5, 0, 0), &p) != TUFF_OK);
    EXPECT(tuff_position_add(context, last, AT(0, INFINITY, 0), &p) != TUFF_OK);
    EXPECT(tuff_position_add(context, last, AT(-1e300, 0, 0), &p) != TUFF_OK);
    EXPECT_XYZ(tuff_position_subtract(p, last), 0, 0, 0);
}

Test(positions, chunks_and_cells_convert_both_ways) {
    EXPECT_XYZ(tuff_chunk_corner(tuff_chunk_at(-1, 0, 2)), -DIM, 0, 2 * DIM);
    EXPECT_XYZ(tuff_chunk_corner(tuff_chunk_of(CELL(-DIM - 1, DIM - 1, DIM))), -2 * DIM, 0, DIM);
    EXPECT_XYZ(tuff_chunk_at(INT32_MIN, 0, INT32_MAX), 0, TUFF_CHUNK_ORIGIN, UINT32_MAX);
    EXPECT(tuff_chunk_dim() == TUFF_CHUNK_DIM && tuff_version() == TUFF_VERSION);
}

Test(positions, a_malformed_exact_position_is_an_invalid_row) {
    tuff_position rows[4];
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        rows[i] = position_of(AT(0.5, 0.5, 0.5));
    }
    rows[0].block[1] = TUFF_CHUNK_DIM;
    rows[1].offset.x = 1;
    rows[2].offset.z = -0.25f;
    put(0, 0, 0, STONE);
    uint8_t flags[4];
    const tuff_points points = {.count = 4, .position = tuff_positions_exact(rows, 0)};
    OK(tuff_test_points(context, world, NULL, &points, NULL, &(tuff_hits){.flags = flags}));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        EXPECT(flags[i] == (i < 3 ? TUFF_HIT_INVALID : TUFF_HIT));
    }
}
