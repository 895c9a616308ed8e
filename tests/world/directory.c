/* The directory, dense and hashed, against a plain list of chunks. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "world/lookup.h"
#include "world/types.h"

#define CHUNKS 3000

static tuff_context *context;
static tuff_blocks *blocks;
static tuff_world *world;

static void set_up(void) {
    MUST(NULL, tuff_context_create(NULL, &context));
    blocks = create_types(context);
    MUST(context, tuff_world_create(context, blocks, &world));
}

static void tear_down(void) {
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
}

TestSuite(directory, .init = set_up, .fini = tear_down);

static void put(int64_t x, int64_t y, int64_t z, tuff_block id) {
    MUST(context, tuff_world_set_cell(context, world, (tuff_cell){x, y, z}, id));
}

static void drop(const int64_t at[3]) {
    MUST(context,
         tuff_world_drop_chunk(context, world,
                               tuff_chunk_at((int32_t)at[0], (int32_t)at[1], (int32_t)at[2])));
}

static int walk_order(const void *first, const void *second) {
    const int64_t *a = first, *b = second;
    const int axis = a[1] != b[1] ? 1 : a[2] != b[2] ? 2 : 0;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

typedef struct listing {
    int64_t at[CHUNKS][3];
    size_t count;
} listing;

static bool list_chunk(void *user, const int64_t at[3], const chunk_entry *entry) {
    listing *found = user;
    memcpy(found->at[found->count++], at, sizeof *found->at);
    return entry == world_entry_of_chunk(world, at);
}

/** Loads chunks of air, which have no aprons, and lists them in the order of a walk. */
static void scatter(generator *random, int reach, int64_t spacing, listing *placed) {
    for (placed->count = 0; placed->count < CHUNKS;) {
        int64_t *at = placed->at[placed->count];
        for (int a = 0; a < 3; a++) {
            at[a] = random_int(random, -reach, reach - 1) * spacing;
        }
        placed->count += !(world_entry_of_chunk(world, at)->flags & ENTRY_LOADED);
        put(at[0] * DIM, at[1] * DIM, at[2] * DIM, TUFF_AIR);
    }
    qsort(placed->at, placed->count, sizeof *placed->at, walk_order);
}

static void check_lookups(const listing *placed, size_t first_loaded) {
    const lane_directory view = lane_directory_of(world);
    size_t wrong = 0;
    for (size_t i = 0; i < placed->count; i++) {
        const int64_t *at = placed->at[i];
        const lane_i32 chunk[3] = {lane_int((int32_t)at[0]), lane_int((int32_t)at[1]),
                                   lane_int((int32_t)at[2])};
        entry_places found, idle;
        locate_entries(&view, chunk, mask_where(true), &found, 0);
        locate_entries(&view, chunk, mask_where(false), &idle, 0);
        wrong += entry_at(&found, LANES - 1) != world_entry_of_chunk(world, at) ||
                 entry_at(&idle, 0)->flags ||
                 (entry_at(&found, 0)->flags == ENTRY_LOADED) != (i >= first_loaded);
    }
    cr_assert_eq(wrong, 0);
}

Test(directory, finds_chunks_however_they_lie_as_they_come_and_go) {
    static listing placed;
    const int64_t layouts[][2] = {{12, 1}, {100000, 1}, {8, 1 << 28}, {INT32_MAX / 2, 2}};
    generator random = {1};
    for (size_t layout = 0; layout < COUNT_OF(layouts); layout++) {
        scatter(&random, (int)layouts[layout][0], layouts[layout][1], &placed);
        cr_assert_eq(world->chunks.table.keys != NULL, layout > 0);
        for (size_t i = 0; i < placed.count; i++) {
            if (i % 333 == 0) {
                check_lookups(&placed, i);
            }
            drop(placed.at[i]);
        }
        check_lookups(&placed, placed.count);
    }
}

Test(directory, is_dense_again_when_the_far_chunks_are_gone) {
    put(0, 0, 0, STONE);
    put(40000 * DIM, 0, 0, STONE);
    cr_assert_not_null(world->chunks.table.keys);
    drop((int64_t[3]){40000, 0, 0});
    cr_assert_null(world->chunks.table.keys);
}

Test(directory, does_not_wrap_around_the_ends_of_the_world) {
    put(-WORLD_EDGE, 0, 0, BUSH);
    const lane_directory view = lane_directory_of(world);
    entry_places found;
    locate_entries(&view, (lane_i32[3]){lane_int(INT32_MAX), lane_int(0), lane_int(0)},
                   mask_where(true), &found, 0);
    cr_assert_eq(entry_at(&found, 0)->bits[SOLID_BITS], &tuff_empty_occupancy);
    cr_assert_eq(world_entry(world, INT32_MAX, 0, 0)->bits[SOLID_BITS], &tuff_empty_occupancy);
    cr_assert(world_entry(world, INT32_MIN, 0, 0)->flags & ENTRY_LOADED);
}

Test(directory, walks_any_range_in_order) {
    static listing placed, found;
    generator random = {2};
    for (int reach = 10; reach <= 100000; reach *= 10) {
        scatter(&random, reach, 1, &placed);
        for (int round = 0; round < 20; round++) {
            range wanted;
            for (int a = 0; a < 3; a++) {
                wanted.min[a] = round ? random_int(&random, -reach, reach / 2) : -2 * reach;
                wanted.max[a] = round ? wanted.min[a] + random_int(&random, -1, reach) : 2 * reach;
            }
            found.count = 0;
            cr_assert(tuff_world_walk(world, wanted, list_chunk, &found));
            size_t matched = 0, wrong = 0;
            for (size_t i = 0; i < placed.count; i++) {
                wrong += range_holds(&wanted, placed.at[i]) &&
                         walk_order(placed.at[i], found.at[matched++]) != 0;
            }
            cr_assert(wrong == 0 && matched == found.count, "reach %d, round %d", reach, round);
        }
        for (size_t i = 0; i < placed.count; i++) {
            drop(placed.at[i]);
        }
    }
}

static bool changed_at(int64_t x, int64_t y, uint64_t version) {
    return tuff_world_changed_since(world, range_of_one((int64_t[3]){x, y, 0}), version);
}

Test(directory, knows_which_chunks_have_changed) {
    put(0, 0, 0, STONE);
    put(9 * DIM, 0, 0, STONE);
    const uint64_t built = world->version;
    put(0, 0, 0, STONE);
    cr_assert_eq(world->version, built);

    put(9 * DIM, DIM - 1, 0, FENCE);
    cr_assert(changed_at(9 * DIM, DIM - 1, built) && changed_at(9 * DIM, DIM, built));
    cr_assert(!changed_at(0, 0, built) && !changed_at(8 * DIM, 0, built));
    cr_assert(!changed_at(9 * DIM, DIM, world->version));
    cr_assert(tuff_world_changed_since(world, (range){{DIM, -999, -999}, {999, 999, 999}}, built));
    cr_assert(!tuff_world_changed_since(world, (range){{-999, -999, -999}, {0, 999, 999}}, built));

    const uint64_t fenced = world->version;
    drop((int64_t[3]){9, 0, 0});
    cr_assert(changed_at(9 * DIM, 0, fenced) && !changed_at(0, 0, fenced));
    put(8 * DIM, 0, 0, TUFF_AIR);
    cr_assert(changed_at(9 * DIM, 0, fenced));

    tuff_world *other = NULL;
    MUST(context, tuff_world_create(context, blocks, &other));
    MUST(context, tuff_world_copy(context, other, world));
    put(0, 0, 0, DIRT);
    const uint64_t edited = world->version;
    MUST(context, tuff_world_copy(context, world, other));
    const uint64_t restored = world->version;
    put(8 * DIM, 0, 0, STONE);
    cr_assert(changed_at(0, 0, edited) && !changed_at(0, 0, restored));
    tuff_world_destroy(other);
}
