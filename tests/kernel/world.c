#include <string.h>

#include "kernel/fixture.h"

FIXTURE(world);

#define UNDEFINED 999

static tuff_block ids[TUFF_CHUNK_CELLS], copy[TUFF_CHUNK_CELLS];

Test(world, an_edit_is_seen_by_the_next_query) {
    put(-1, -1, -1, STONE);
    EXPECT(test_point(AT(-0.5, -0.5, -0.5)).block == STONE);
    put(-1, -1, -1, SLAB);
    EXPECT(!test_point(AT(-0.5, -0.25, -0.5)).flags);
    put(-1, -1, -1, TUFF_AIR);
    EXPECT(!box_overlaps(AT(0, 0, 0), CUBE(3)));
}

Test(world, air_loads_a_chunk_and_dropping_unloads_it) {
    EXPECT(!tuff_world_has_chunk(world, tuff_chunk_at(0, 0, 0)));
    fill(CELL(0, 0, 0), CELL(-1, 0, 0), TUFF_AIR);
    put(0, DIM, 0, TUFF_AIR);
    EXPECT(tuff_world_get_info(world).chunks == 3);
    OK(tuff_world_drop_chunk(context, world, tuff_chunk_at(-1, 0, 0)));
    OK(tuff_world_drop_chunk(context, world, tuff_chunk_at(-1, 0, 0)));
    EXPECT(tuff_world_get_info(world).chunks == 2);
    REFUSED(tuff_world_get_chunk(context, world, tuff_chunk_at(-1, 0, 0), ids, TUFF_ORDER_YZX),
            NOT_FOUND, "chunk");
}

Test(world, a_fill_takes_its_corners_in_any_order) {
    fill(CELL(3, -2, 40), CELL(-3, 2, 39), STONE);
    put(0, 0, 39, WATER);
    const tuff_world_info info = tuff_world_get_info(world);
    EXPECT(info.cells == 70 && info.solid_cells == 69);
    EXPECT_XYZ(info.min, -3, -2, 39);
    EXPECT_XYZ(info.max, 3, 2, 40);
}

Test(world, a_chunk_goes_in_and_out_in_all_six_axis_orders) {
    static const char *const orders[] = {"yzx", "yxz", "xyz", "xzy", "zxy", "zyx"};
    const int64_t marked[3] = {1, 2, DIM - 3};
    for (tuff_axis_order order = 0; order < COUNT_OF(orders); order++) {
        int64_t index = 0;
        for (const char *axis = orders[order]; *axis; axis++) {
            index = index * DIM + marked[*axis - 'x'];
        }
        memset(ids, 0, sizeof ids);
        ids[index] = DIRT;
        OK(tuff_world_set_chunk(context, world, tuff_chunk_at(-1, 0, 1), ids, order));
        EXPECT(tuff_world_get_cell(world, CELL(1 - DIM, 2, 2 * DIM - 3)) == DIRT);
        EXPECT(tuff_world_get_info(world).cells == 1);
        OK(tuff_world_get_chunk(context, world, tuff_chunk_at(-1, 0, 1), copy, order));
        EXPECT(memcmp(ids, copy, sizeof ids) == 0);
    }
    REFUSED(tuff_world_set_chunk(context, world, tuff_chunk_at(0, 0, 0), ids, (tuff_axis_order)6),
            ARGUMENT, "order");
}

Test(world, a_batch_of_cells_is_set_in_order) {
    const tuff_cell cells[] = {{0, 0, 0}, {-100, 5, 7}, {0, 0, 0}};
    tuff_block got[3];
    OK(tuff_world_set_cells(context, world, cells, 3, (tuff_block[]){STONE, SLAB, DIRT}));
    OK(tuff_world_get_cells(context, world, cells, 3, got));
    EXPECT(got[0] == DIRT && got[1] == SLAB && got[2] == DIRT);
}

Test(world, a_uniform_chunk_is_stored_as_one_id) {
    fill(CELL(0, 0, 0), CELL(4 * DIM - 1, 4 * DIM - 1, 4 * DIM - 1), STONE);
    for (size_t i = 0; i < TUFF_CHUNK_CELLS; i++) {
        ids[i] = DIRT;
    }
    OK(tuff_world_set_chunk(context, world, tuff_chunk_at(1, 1, 1), ids, TUFF_ORDER_ZYX));
    EXPECT(tuff_world_get_info(world).mixed_chunks == 0);
    put(1, 1, 1, TUFF_AIR);
    EXPECT(tuff_world_get_info(world).mixed_chunks == 1);
    EXPECT(!test_point(AT(1.5, 1.5, 1.5)).flags && test_point(AT(2.5, 1.5, 1.5)).flags);
}

Test(world, memory_follows_the_loaded_chunks_however_far_apart) {
    generator g = {2};
    for (int i = 0; i < 200; i++) {
        const vec place = random_vec(&g, -WORLD_EDGE, WORLD_EDGE);
        put((int64_t)place.v[0], (int64_t)place.v[1], (int64_t)place.v[2], STONE);
    }
    const tuff_world_info info = tuff_world_get_info(world);
    EXPECT(info.chunks == 200 && info.memory_bytes < 200 * 8 * TUFF_CHUNK_CELLS + (1 << 20));
}

Test(world, streaming_through_it_does_not_grow_it) {
    size_t early = 0;
    for (int32_t x = 0; x < 3000; x++) {
        put(x * DIM, 0, 0, FENCE);
        OK(tuff_world_drop_chunk(context, world, tuff_chunk_at(x - 20, 0, 0)));
        EXPECT(test_point(AT((double)(x * DIM) + 0.5, 1.25, 0.5)).flags);
        early = x == 100 ? tuff_world_get_info(world).memory_bytes : early;
    }
    EXPECT(tuff_world_get_info(world).memory_bytes < 3 * early);
}

Test(world, chunks_may_be_dropped_during_a_walk) {
    fill(CELL(-2 * DIM, 0, -2 * DIM), CELL(2 * DIM, 0, 2 * DIM), FENCE);
    size_t cursor = 0, seen = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(world, &cursor, &chunk); seen++) {
        EXPECT(tuff_world_has_chunk(world, chunk));
        OK(tuff_world_drop_chunk(context, world, chunk));
    }
    EXPECT(seen == 25 && tuff_world_get_info(world).chunks == 0);
}

Test(world, its_last_cells_work_and_do_not_wrap_around) {
    put(WORLD_EDGE - 1, 0, 0, BUSH);
    put(-WORLD_EDGE, 5, 0, BUSH);
    EXPECT(test_point(AT(WORLD_EDGE - 0.5, 0.5, 0.5)).flags);
    EXPECT(!box_overlaps(AT(-WORLD_EDGE, 0.5, 0.5), CUBE(2)));
    EXPECT(!box_overlaps(AT(WORLD_EDGE - 0.5, 5.5, 0.5), CUBE(2)));
    EXPECT(!cast_ray(AT(WORLD_EDGE - 3, 5.5, 0.5), BY(1, 0, 0), 100).flags);
    EXPECT(!cast_box(AT(3 - WORLD_EDGE, 0.5, 0.5), PLAYER, BY(-1, 0, 0), 100).flags);
    EXPECT(tuff_world_get_cell(world, CELL(WORLD_EDGE, 5, 0)) == TUFF_AIR);
    EXPECT(tuff_world_get_cell(world, CELL(INT64_MIN, INT64_MAX, 0)) == TUFF_AIR);
}

Test(world, bad_edits_are_refused_and_change_nothing) {
    put(0, 0, 0, STONE);
    const uint64_t before = tuff_world_hash(world);
    const tuff_cell cells[] = {{0, 0, 0}, {500, 0, 0}, {0, WORLD_EDGE, 0}};
    ids[TUFF_CHUNK_CELLS - 1] = UNDEFINED;
    REFUSED(tuff_world_set_cell(context, world, cells[1], UNDEFINED), NOT_FOUND, "999");
    REFUSED(tuff_world_fill(context, world, cells[0], cells[1], UNDEFINED), NOT_FOUND, "999");
    REFUSED(tuff_world_set_cells(context, world, cells, 2, (tuff_block[]){DIRT, UNDEFINED}),
            NOT_FOUND, "999");
    REFUSED(tuff_world_set_chunk(context, world, tuff_chunk_at(0, 0, 0), ids, TUFF_ORDER_YZX),
            NOT_FOUND, "999");
    EXPECT(tuff_world_set_cell(context, world, cells[2], STONE) != TUFF_OK);
    EXPECT(tuff_world_set_cells(context, world, cells, 3, (tuff_block[]){DIRT, DIRT, DIRT}) !=
           TUFF_OK);
    EXPECT(tuff_world_fill(context, world, CELL(INT64_MIN, 0, 0), CELL(INT64_MAX, 0, 0), DIRT) !=
           TUFF_OK);
    EXPECT(tuff_world_hash(world) == before);
    /* A refused edit has not used its types either. */
    OK(tuff_blocks_define_like(context, blocks, DIRT, SLAB));
}

Test(world, a_giant_fill_is_refused) {
    const tuff_cell low = {-WORLD_EDGE, -WORLD_EDGE, -WORLD_EDGE};
    const tuff_cell high = {WORLD_EDGE - 1, WORLD_EDGE - 1, WORLD_EDGE - 1};
    REFUSED(tuff_world_fill(context, world, low, high, STONE), LIMIT, "chunks");
    REFUSED(tuff_world_fill(context, world, CELL(0, 0, 0), CELL(DIM << 20, 0, 0), TUFF_AIR), LIMIT,
            "chunks");
    EXPECT(tuff_world_get_info(world).chunks == 0);
}

Test(world, the_hash_depends_on_the_contents_alone) {
    fill(CELL(0, 0, 0), CELL(2 * DIM - 1, DIM - 1, DIM - 1), STONE);
    const uint64_t plain = tuff_world_hash(world);
    put(1, 2, 3, DIRT);
    EXPECT(tuff_world_hash(world) != plain);
    put(1, 2, 3, STONE);
    EXPECT(tuff_world_hash(world) == plain);
    put(-1, 0, 0, TUFF_AIR);
    EXPECT(tuff_world_hash(world) != plain);
    OK(tuff_world_drop_chunk(context, world, tuff_chunk_at(-1, 0, 0)));
    OK(tuff_world_drop_chunk(context, world, tuff_chunk_at(0, 0, 0)));
    fill(CELL(0, 0, 0), CELL(DIM - 1, DIM - 1, DIM - 1), STONE);
    EXPECT(tuff_world_hash(world) == plain);
}

Test(world, a_copy_needs_the_same_block_table) {
    tuff_blocks *other_blocks = NULL;
    tuff_world *other = NULL;
    OK(tuff_blocks_create(context, &other_blocks));
    OK(tuff_world_create(context, other_blocks, &other));
    put(0, 0, 0, STONE);
    REFUSED(tuff_world_copy(context, other, world), ARGUMENT, "table");
    OK(tuff_world_copy(context, world, world));
    EXPECT(test_point(AT(0.5, 0.5, 0.5)).flags);
    tuff_world_destroy(other);
    tuff_blocks_destroy(other_blocks);
}
