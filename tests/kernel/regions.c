/* Regions and views against reading cell by cell. Pastes also meet a model in tests/world. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/fixture.h"
#include "support/threads.h"

FIXTURE(regions);

#define MISSING 777
#define GUARD 0xA5

static const char *const orders[] = {"yzx", "yxz", "xyz", "xzy", "zxy", "zyx"};

/** Mixed, uniform, air and missing chunks around the origin. */
static void build_scenery(generator *g) {
    fill(CELL(-2 * DIM, -DIM, -2 * DIM), CELL(DIM - 1, -1, DIM - 1), STONE);
    fill(CELL(-DIM, 0, -DIM), CELL(-1, 0, -1), TUFF_AIR);
    static tuff_block ids[TUFF_CHUNK_CELLS];
    for (int chunk = 0; chunk < 14; chunk++) {
        for (size_t i = 0; i < COUNT_OF(ids); i++) {
            ids[i] = (tuff_block)random_int(g, 0, STAIRS);
        }
        const int at = random_int(g, 0, 26);
        OK(tuff_world_set_chunk(context, world,
                                tuff_chunk_at(at % 3 - 1, at / 9 - 1, at / 3 % 3 - 1), ids,
                                TUFF_ORDER_YZX));
    }
}

/** The cell of a box that an array's element is for, counted from the box's corner. */
static tuff_cell cell_of_element(size_t index, tuff_axis_order order, const int64_t sides[3]) {
    int64_t at[3], left = (int64_t)index;
    for (int i = 2; i >= 0; i--) {
        const int axis = orders[order][i] - 'x';
        at[axis] = left % sides[axis];
        left /= sides[axis];
    }
    return CELL(at[0], at[1], at[2]);
}

static size_t random_box(generator *g, int longest, int64_t sides[3], tuff_cell *min,
                         tuff_cell *max) {
    int64_t low[3];
    for (int a = 0; a < 3; a++) {
        sides[a] = random_one_in(g, 6) ? 1 : random_int(g, 1, longest);
        low[a] = random_int(g, -longest, 2);
    }
    *min = CELL(low[0], low[1], low[2]);
    *max = CELL(low[0] + sides[0] - 1, low[1] + sides[1] - 1, low[2] + sides[2] - 1);
    return (size_t)(sides[0] * sides[1] * sides[2]);
}

Test(regions, go_in_and_out_in_every_order) {
    generator g = {1};
    build_scenery(&g);
    for (int round = 0; round < 240; round++) {
        const tuff_axis_order order = (tuff_axis_order)(round % 6);
        int64_t sides[3];
        tuff_cell min, max;
        const size_t count = random_box(&g, round % 5 ? 2 * DIM : 4, sides, &min, &max);
        tuff_block *ids = must_allocate(count, sizeof *ids);
        const tuff_cell beside = CELL(max.x + 1, max.y, max.z);
        const tuff_block kept = tuff_world_get_cell(world, beside);
        if (round < 120) {
            OK(tuff_world_get_region(context, world, CELL(max.x, min.y, max.z),
                                     CELL(min.x, max.y, min.z), ids, count, order));
        } else {
            for (size_t i = 0; i < count; i++) {
                ids[i] = (tuff_block)random_int(&g, 0, STAIRS);
            }
            OK(tuff_world_set_region(context, world, min, max, ids, count, order));
        }
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++) {
            const tuff_cell at = cell_of_element(i, order, sides);
            wrong += ids[i] !=
                     tuff_world_get_cell(world, CELL(min.x + at.x, min.y + at.y, min.z + at.z));
        }
        EXPECT(wrong == 0 && tuff_world_get_cell(world, beside) == kept);
        free(ids);
    }
}

Test(regions, bad_ones_are_refused_and_change_nothing) {
    static tuff_block ids[1000] = {STONE, [999] = 999};
    const tuff_cell low = CELL(-5, -5, -5), high = CELL(4, 4, 4);
    put(0, 0, 0, DIRT);
    const uint64_t before = tuff_world_hash(world);
    REFUSED(tuff_world_set_region(context, world, low, high, ids, 1000, TUFF_ORDER_XYZ), NOT_FOUND,
            "999");
    REFUSED(tuff_world_set_region(context, world, low, high, ids, 729, TUFF_ORDER_XYZ), ARGUMENT,
            "10 x 10 x 10");
    REFUSED(tuff_world_get_region(context, world, low, high, ids, 729, TUFF_ORDER_XYZ), ARGUMENT,
            "729");
    REFUSED(tuff_world_get_region(context, world, low, high, ids, 1000, (tuff_axis_order)-1),
            ARGUMENT, "order");
    REFUSED(tuff_world_get_region(context, world, low, CELL(INT64_MAX, 0, 0), ids, 1000,
                                  TUFF_ORDER_XYZ),
            LIMIT, "outside");
    EXPECT(tuff_world_hash(world) == before);
    OK(tuff_blocks_define_like(context, blocks, STONE, SLAB));
}

static int64_t chunk_of(int64_t cell) {
    return (cell - (cell % DIM + DIM) % DIM) / DIM;
}

static tuff_block seen_from(tuff_dvec3 eye, int turns, tuff_cell offset) {
    for (int turn = 0; turn < turns % 4; turn++) {
        offset = CELL(offset.z, offset.y, -offset.x);
    }
    const tuff_cell at = CELL((int64_t)floor(eye.x) + offset.x, (int64_t)floor(eye.y) + offset.y,
                              (int64_t)floor(eye.z) + offset.z);
    const tuff_chunk chunk =
        tuff_chunk_at((int32_t)chunk_of(at.x), (int32_t)chunk_of(at.y), (int32_t)chunk_of(at.z));
    return tuff_world_has_chunk(world, chunk) ? tuff_world_get_cell(world, at) : MISSING;
}

Test(regions, views_match_cells_read_one_by_one) {
    enum { MOST_ROWS = 1100 };
    static tuff_dvec3 eyes[MOST_ROWS];
    static uint8_t turns[MOST_ROWS];
    generator g = {2};
    build_scenery(&g);
    tuff_context_set_parallel_for(context, run_on_threads, &(thread_team){.threads = 2});
    for (int round = 0; round < 150; round++) {
        tuff_views views = tuff_default_views();
        int64_t sides[3];
        const int longest = (int)(round % 10 == 0 ? 3 : round % 10 == 1 ? 2 * DIM : DIM);
        const size_t cells = random_box(&g, longest, sides, &views.min, &views.max);
        views.count = longest == 3 ? MOST_ROWS : 8;
        views.position = tuff_positions_interleaved(eyes, 0);
        views.turns = random_one_in(&g, 3) ? NULL : turns;
        views.order = (tuff_axis_order)(random_one_in(&g, 2) ? 0 : random_int(&g, 1, 5));
        views.missing = MISSING;
        for (size_t row = 0; row < views.count; row++) {
            eyes[row] = dvec3_of(random_vec(&g, -DIM, 2 * DIM));
            turns[row] = (uint8_t)random_int(&g, 0, 255);
        }
        /* At an odd address, and between two guards. */
        const size_t count = views.count * cells, size = count * sizeof(tuff_block);
        uint8_t *bytes = memset(must_allocate(size + 2, 1), GUARD, size + 2);
        OK(tuff_read_views(context, world, &views, (void *)(bytes + 1), count, NULL));
        size_t wrong = 0;
        for (size_t i = 0; i < count; i++) {
            const tuff_cell at = cell_of_element(i % cells, views.order, sides), min = views.min;
            const tuff_block wanted = seen_from(eyes[i / cells], views.turns ? turns[i / cells] : 0,
                                                CELL(min.x + at.x, min.y + at.y, min.z + at.z));
            wrong += memcmp(bytes + 1 + i * sizeof wanted, &wanted, sizeof wanted) != 0;
        }
        EXPECT(wrong == 0 && bytes[0] == GUARD && bytes[size + 1] == GUARD);
        free(bytes);
    }
}

Test(regions, a_view_turns_with_its_agent_and_may_have_its_own_world) {
    tuff_world *other = NULL;
    OK(tuff_world_create(context, blocks, &other));
    OK(tuff_world_set_cell(context, other, CELL(5, 0, 6), GLASS));
    put(5, 0, 6, STONE);
    put(6, 0, 5, DIRT);
    put(WORLD_EDGE - 1, 0, 0, STONE);
    put(-WORLD_EDGE, 0, 0, STONE);
    const tuff_dvec3 here = AT(5.5, 0.5, 5.5);
    const tuff_dvec3 eyes[] = {here, here, here, here, AT(NAN, 0, 0), AT(WORLD_EDGE - 0.5, 0, 0)};
    tuff_views views = tuff_default_views();
    views.count = COUNT_OF(eyes);
    views.position = tuff_positions_interleaved(eyes, 0);
    views.turns = (uint8_t[]){0, 1, 0, 0, 0, 1};
    views.worlds = (const tuff_world *[]){world, world, other, NULL, world, world};
    views.min = views.max = CELL(0, 0, 1);
    views.missing = MISSING;
    tuff_block ahead[COUNT_OF(eyes)];
    uint8_t flags[COUNT_OF(eyes)];
    OK(tuff_read_views(context, NULL, &views, ahead, COUNT_OF(ahead), flags));
    EXPECT(!memcmp(ahead, (tuff_block[]){STONE, DIRT, GLASS, MISSING, MISSING, MISSING},
                   sizeof ahead));
    EXPECT(
        !memcmp(flags, (uint8_t[]){0, 0, 0, TUFF_HIT_INVALID, TUFF_HIT_INVALID, 0}, sizeof flags));
    tuff_world_destroy(other);
}

Test(regions, bad_views_are_refused) {
    tuff_block ids[729];
    tuff_views views = {0};
    REFUSED(tuff_read_views(context, world, &views, ids, 0, NULL), ARGUMENT, "tuff_default_views");
    views = tuff_default_views();
    OK(tuff_read_views(context, world, &views, NULL, 0, NULL));
    views.count = 1;
    REFUSED(tuff_read_views(context, world, &views, ids, 729, NULL), ARGUMENT, "position");
    views.position = tuff_positions_interleaved(&AT(0, 0, 0), 0);
    REFUSED(tuff_read_views(context, NULL, &views, ids, 729, NULL), ARGUMENT, "world");
    REFUSED(tuff_read_views(context, world, &views, ids, 728, NULL), ARGUMENT, "729");
    views.max.y = -5;
    REFUSED(tuff_read_views(context, world, &views, ids, 729, NULL), ARGUMENT, "upwards");
    views.max.y = INT64_MAX;
    REFUSED(tuff_read_views(context, world, &views, ids, 729, NULL), LIMIT, "4096");
}

Test(regions, a_paste_turns_and_may_leave_out_air) {
    put(0, 0, 0, STONE);
    put(0, 0, 2, DIRT);
    fill(CELL(100, 7, 100), CELL(102, 7, 100), GLASS);
    tuff_paste paste = tuff_default_paste();
    paste.to = CELL(0, 0, 2);
    paste.at = CELL(100, 7, 100);
    paste.turns = 1;
    paste.skip_air = true;
    OK(tuff_world_paste(context, world, world, &paste));
    tuff_block row[3];
    OK(tuff_world_get_region(context, world, paste.at, CELL(102, 7, 100), row, 3, TUFF_ORDER_YZX));
    EXPECT(row[0] == STONE && row[1] == GLASS && row[2] == DIRT);
    EXPECT(test_point(AT(102.5, 7.5, 100.5)).block == DIRT);
}

Test(regions, bad_pastes_are_refused_and_change_nothing) {
    fill(CELL(0, 0, 0), CELL(DIM, 0, 0), STONE);
    put(DIM, 0, 0, DIRT);
    const uint64_t before = tuff_world_hash(world);
    REFUSED(tuff_world_paste(context, world, world, &(tuff_paste){0}), ARGUMENT,
            "tuff_default_paste");
    tuff_paste paste = tuff_default_paste();
    paste.to = CELL(DIM, 0, 0);
    paste.translation = (tuff_block[]){TUFF_AIR, GLASS, 999};
    paste.translation_count = 2;
    REFUSED(tuff_world_paste(context, world, world, &paste), NOT_FOUND, "translation");
    paste.translation_count = 3;
    REFUSED(tuff_world_paste(context, world, world, &paste), NOT_FOUND, "999");
    paste.at = CELL(WORLD_EDGE - DIM, 0, 0);
    REFUSED(tuff_world_paste(context, world, world, &paste), LIMIT, "outside");
    paste.at = CELL(0, INT64_MIN, 0);
    REFUSED(tuff_world_paste(context, world, world, &paste), LIMIT, "outside");
    EXPECT(tuff_world_hash(world) == before);
}
