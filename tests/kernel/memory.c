/* Fails each allocation of each call in turn. A call may survive that, since some of what a world
 * allocates only makes it faster: it must then have had its whole effect, and otherwise none. */
#include <stdlib.h>
#include <string.h>

#include "kernel/fixture.h"
#include "support/batch.h"
#include "support/program.h"

typedef struct ledger {
    size_t calls, bytes;
    size_t refuse_from, refuse_to; /**< Calls are counted from 1. */
} ledger;

static ledger account;
static tuff_world *spare_world;
static tuff_entities *spare_entities;

static void *counted_allocate(void *user, size_t size) {
    ledger *book = user;
    book->calls++;
    if (book->calls >= book->refuse_from && book->calls <= book->refuse_to) {
        return NULL;
    }
    book->bytes += size;
    return memset(must_allocate(size, 1), 0xA5, size);
}

static void counted_release(void *user, void *memory, size_t size) {
    ((ledger *)user)->bytes -= size;
    free(memory);
}

static const tuff_context_def counted = {
    .allocator = {counted_allocate, counted_release, &account}};

static void build(void) {
    account = (ledger){0};
    OK(tuff_context_create(&counted, &context));
    OK(tuff_blocks_create(context, &blocks));
    palette_define(context, blocks, NULL, BUSH, 0);
    OK(tuff_world_create(context, blocks, &world));
    OK(tuff_world_create(context, blocks, &spare_world));
    OK(tuff_entities_create(context, &entities));
    OK(tuff_entities_create(context, &spare_entities));
    fill(CELL(-DIM, -DIM, -DIM), CELL(-1, -1, -1), STONE);
    fill(CELL(0, -1, -2), CELL(1, -1, 1), FENCE);
    OK(tuff_world_fill(context, spare_world, CELL(-1, -1, -1), CELL(0, 0, 1), BUSH));
    OK(tuff_world_set_cell(context, spare_world, CELL(99999, 0, 99999), STONE));
    const tuff_entity_def defs[40] = {{.half = PLAYER}, {.half = PLAYER, .kind = TUFF_ENTITY_AREA}};
    OK(tuff_entities_add(context, entities, defs, 3, NULL));
    OK(tuff_entities_add(context, spare_entities, defs, COUNT_OF(defs), NULL));
    OK(tuff_entities_commit(context, entities));
    OK(tuff_entities_commit(context, spare_entities));
    OK(tuff_take_area_events(context, spare_entities, &(tuff_area_events){.capacity = 99}));
    filter = tuff_default_filter();
}

static void demolish(void) {
    tuff_world_destroy(spare_world);
    tuff_entities_destroy(spare_entities);
    tear_down();
    cr_assert_eq(account.bytes, 0, "%zu bytes leaked", account.bytes);
}

/** The contents, and what queries make of them, which also covers the look-up structures. */
static uint64_t fingerprint(void) {
    OK(tuff_entities_commit(context, entities));
    uint64_t hash = tuff_world_hash(world) ^ tuff_entities_hash(entities);
    hash += tuff_blocks_get_info(blocks, SLAB).pieces + tuff_blocks_get_info(blocks, 5000).pieces;
    generator g = {7};
    for (int i = 0; i < 150; i++) {
        const tuff_dvec3 at = dvec3_of(random_vec(&g, -3, 3));
        const float seen[] = {test_point(at).block, box_overlaps(at, CUBE(0.2)),
                              cast_ray(at, vec3_of(random_vec(&g, -1, 1)), 50).distance};
        hash = hash_bytes(hash, seen, sizeof seen);
    }
    return hash;
}

typedef tuff_status (*operation)(void);

static void fail_each_allocation(operation run) {
    build();
    const uint64_t before = fingerprint();
    demolish();
    build();
    size_t allocations = account.calls;
    OK(run());
    allocations = account.calls - allocations;
    const uint64_t after = fingerprint();
    demolish();
    cr_assert_gt(allocations, 0);
    for (size_t turn = 0; turn < 2 * allocations; turn++) {
        build();
        account.refuse_from = account.calls + 1 + turn / 2;
        account.refuse_to = turn % 2 ? SIZE_MAX : account.refuse_from;
        const tuff_status status = run();
        account.refuse_to = 0;
        if (status != TUFF_OK) {
            cr_assert(status == TUFF_ERROR_MEMORY && *tuff_context_error(context), "turn %zu",
                      turn);
            cr_assert_eq(fingerprint(), before, "turn %zu left a change behind", turn);
            OK(run());
        }
        cr_assert_eq(fingerprint(), after, "turn %zu did not have its whole effect", turn);
        demolish();
    }
}

#define SURVIVES(name)                                                                             \
    static tuff_status name(void);                                                                 \
    Test(failed_allocation, name) {                                                                \
        fail_each_allocation(name);                                                                \
    }                                                                                              \
    static tuff_status name(void)

SURVIVES(creating_objects) {
    tuff_context *new_context = NULL;
    tuff_blocks *new_blocks = NULL;
    tuff_world *new_world = NULL;
    tuff_entities *new_entities = NULL;
    tuff_status status = tuff_blocks_create(context, &new_blocks);
    status = status ? status : tuff_world_create(context, new_blocks, &new_world);
    status = status ? status : tuff_entities_create(context, &new_entities);
    status = status ? status
                    : tuff_context_fail(context, tuff_context_create(&counted, &new_context), NULL);
    tuff_entities_destroy(new_entities);
    tuff_world_destroy(new_world);
    tuff_blocks_destroy(new_blocks);
    tuff_context_destroy(new_context);
    return status;
}

SURVIVES(defining_a_type) {
    generator g = {3};
    const program code = program_random(&g);
    const tuff_bounds boxes[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0, 0}, {0.5f, 1.5f, 1}}};
    tuff_shape *shape = NULL;
    tuff_status status = tuff_shape_load(context, code.bytes, code.size, 0, &shape);
    const tuff_part parts[] = {{.form = TUFF_PART_BOXES, .boxes = boxes, .box_count = 2},
                               {.form = TUFF_PART_SHAPE, .shape = shape, .bounds = boxes[1]}};
    status = status ? status : tuff_blocks_define(context, blocks, SLAB, parts, 2);
    tuff_shape_destroy(shape);
    return status;
}

SURVIVES(adding_a_part) {
    const tuff_part part = tuff_default_part();
    return tuff_blocks_add_part(context, blocks, 5000, &part);
}

SURVIVES(defining_a_type_like_another) {
    return tuff_blocks_define_like(context, blocks, 5000, STAIRS);
}

SURVIVES(translating_a_table) {
    const size_t calls = account.calls, refuse_to = account.refuse_to;
    const tuff_bounds box = {{0, 0, 0}, {1, 0.125f, 1}};
    tuff_blocks *other = NULL;
    account.refuse_to = 0;
    OK(tuff_blocks_create(context, &other));
    OK(tuff_blocks_define(context, other, 5000,
                          &(tuff_part){.form = TUFF_PART_BOXES, .boxes = &box, .box_count = 1}, 1));
    OK(tuff_blocks_add_part(
        context, other, STONE,
        &(tuff_part){.form = TUFF_PART_BOXES, .boxes = &box, .box_count = 1, .sensor = true}));
    account.calls = calls;
    account.refuse_to = refuse_to;
    static tuff_block translation[5001];
    const tuff_status status =
        tuff_blocks_translate(context, blocks, other, translation, COUNT_OF(translation));
    tuff_blocks_destroy(other);
    return status;
}

SURVIVES(setting_a_cell_in_a_missing_chunk) {
    return tuff_world_set_cell(context, world, CELL(0, 0, 0), BUSH);
}

SURVIVES(setting_a_cell_in_a_uniform_chunk) {
    return tuff_world_set_cell(context, world, CELL(-1, -1, -1), TUFF_AIR);
}

SURVIVES(setting_many_cells) {
    tuff_cell cells[300];
    tuff_block ids[300];
    for (int i = 0; i < 300; i++) {
        cells[i] = CELL(i % 5 - 2, i / 5 % 5 - 2, i == 99 ? 1000000 : i / 25 - 2);
        ids[i] = (tuff_block)(i % 3 ? TUFF_AIR : i % BUSH);
    }
    return tuff_world_set_cells(context, world, cells, COUNT_OF(cells), ids);
}

SURVIVES(filling) {
    return tuff_world_fill(context, world, CELL(-1, -1, -1), CELL(DIM, DIM - 1, DIM - 1), FENCE);
}

SURVIVES(setting_a_chunk) {
    static const tuff_block ids[TUFF_CHUNK_CELLS] = {BUSH, STONE, WATER};
    return tuff_world_set_chunk(context, world, tuff_chunk_at(0, 0, 0), ids, TUFF_ORDER_ZYX);
}

SURVIVES(copying_a_world) {
    return tuff_world_copy(context, world, spare_world);
}

SURVIVES(adding_entities) {
    static const tuff_entity_def defs[300] = {{.center = {2, 2, 2}, .half = {1, 1, 1}}};
    return tuff_entities_add(context, entities, defs, COUNT_OF(defs), NULL);
}

SURVIVES(copying_entities) {
    return tuff_entities_copy(context, entities, spare_entities);
}

SURVIVES(taking_area_events) {
    return tuff_take_area_events(context, entities, &(tuff_area_events){.capacity = 99});
}

Test(failed_allocation, stops_no_query_half_way) {
    build();
    const uint64_t before = tuff_entities_hash(entities);
    const tuff_boxes boxes = tuff_entities_boxes(entities);
    tuff_context *cold = NULL;
    OK(tuff_context_create(&counted, &cold));
    account.refuse_to = SIZE_MAX;
    const tuff_status statuses[] = {
        tuff_find_pairs(cold, entities, &(tuff_pairs){0}),
        tuff_find_neighbors(cold, entities, NULL, NULL, &(tuff_pairs){0}),
        tuff_find_contacts(cold, world, entities, &boxes, NULL, &(tuff_contacts){0})};
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        EXPECT(statuses[i] == TUFF_OK || statuses[i] == TUFF_ERROR_MEMORY);
    }
    const tuff_status stepped = tuff_step_entities(cold, world, entities, NULL, NULL);
    EXPECT((stepped == TUFF_OK) == (tuff_entities_hash(entities) != before));
    tuff_entities_edit(entities).half_x[0] = 100;
    OK(tuff_entities_commit(cold, entities));
    tuff_context_destroy(cold);
    demolish();
}

static tuff_status tick(void) {
    return tuff_tick_entities(context, world, entities, NULL, NULL);
}

Test(ticking, without_memory_changes_nothing_and_needs_none_once_warm) {
    fail_each_allocation(tick);
    build();
    OK(tick());
    const size_t warm = account.calls;
    OK(tick());
    EXPECT(account.calls == warm);
    demolish();
}

Test(redefining_a_type, gives_back_its_memory) {
    build();
    const size_t before = account.bytes;
    for (int round = 0; round < 2000; round++) {
        const tuff_bounds boxes[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0, 0, 0}, {0.5f, 1, 0.5f}}};
        const tuff_part part = {.form = TUFF_PART_BOXES, .boxes = boxes, .box_count = 2};
        OK(tuff_blocks_define(context, blocks, SLAB, &part, 1));
    }
    EXPECT(account.bytes < before + 20000);
    demolish();
}

Test(warm_context, allocates_nothing_for_queries) {
    scene *s = scene_create((scene_def){.seed = 3, .last_type = LAST_TYPE, .bodies = 200});
    OK(tuff_context_create(&counted, &context));
    size_t warm = 0;
    for (int round = 0; round < 2; round++) {
        warm = account.calls;
        s->random.state = 0;
        for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
            batch b = batch_random(s, kind, 500);
            free(ask_batch(s, context, &b, PLAIN_LAYOUT));
            free(b.rows);
        }
        OK(tuff_find_pairs(context, s->entities, &(tuff_pairs){0}));
        OK(tuff_find_neighbors(context, s->entities, NULL, NULL, &(tuff_pairs){0}));
        OK(tuff_cull_entities(context, s->entities, &(tuff_camera){0}, &(tuff_visible){0}));
    }
    EXPECT(account.calls == warm);
    tuff_context_destroy(context);
    scene_destroy(s);
}
