#include "kernel/fixture.h"

enum { ROOM = 120000 };

static tuff_piercing piercing;
static float entries[ROOM], exits[ROOM], reached, spent;
static tuff_cell cells[ROOM];
static tuff_block ids[ROOM];
static tuff_entity bodies[ROOM];
static uint8_t flags;

static void set_up_piercing(void) {
    set_up();
    piercing = tuff_default_piercing();
}

TestSuite(piercing, .init = set_up_piercing, .fini = tear_down);

static tuff_pierced make_list(void) {
    tuff_pierced list = tuff_default_pierced();
    list.capacity = ROOM;
    list.entry = entries;
    list.exit = exits;
    list.cell = cells;
    list.block = ids;
    list.entity = bodies;
    return list;
}

static size_t pierce(tuff_dvec3 from, tuff_vec3 direction, double length) {
    tuff_pierced list = make_list();
    list.flags = &flags;
    list.distance = &reached;
    list.spent = &spent;
    OK(tuff_pierce_ray(context, world, entities, &(tuff_ray){from, direction, (float)length, 0},
                       &piercing, &filter, &list));
    return list.count;
}

Test(piercing, overlapping_bodies_and_a_wall_come_once_each_in_order) {
    const tuff_entity far = add_body(TUFF_ENTITY_MOVER, AT(5.5, 0.5, 0.5), CUBE(0.5)),
                      near = add_body(TUFF_ENTITY_MOVER, AT(5.25, 0.5, 0.5), CUBE(0.5));
    put(5, 0, 0, STONE);
    put(8, -1, 0, FENCE);
    cr_assert(pierce(AT(0, 0.25, 0.5), BY(2, 0, 0), 8.5) == 4);
    EXPECT(bodies[0] == near && entries[0] == 4.75f && exits[0] == 5.75f);
    EXPECT(ids[1] == STONE && bodies[2] == far && entries[1] == 5 && entries[2] == 5);
    EXPECT(ids[3] == FENCE && cells[3].y == -1 && entries[3] == 8.375f && exits[3] == 8.5f);
    EXPECT(flags == TUFF_HIT && reached == 8.5f);
}

Test(piercing, a_block_of_many_pieces_is_one_hit) {
    put(1, 0, 0, SPLIT_CUBE);
    put(2, 0, 0, RAMP);
    cr_assert(pierce(AT(0, 0.25, 0.5), BY(1, 0, 0), 9) == 2);
    EXPECT(entries[0] == 1 && exits[0] == 2 && exits[1] == 3);
    EXPECT_NEAR(entries[1], 2.25);
}

Test(piercing, a_ray_from_a_hit_point_does_not_list_that_surface) {
    put(0, 0, 0, RAMP);
    const tuff_dvec3 on_slope = cast_ray(AT(0.1, 3, 0.5), BY(0.1, -1, 0), 9).point;
    EXPECT(pierce(on_slope, BY(-1, 0.3, 0), 9) == 0);
    EXPECT(pierce(on_slope, BY(1, -0.3, 0), 9) == 1 && entries[0] < 1e-6);
    EXPECT(pierce(AT(0.5, 0, 0.5), BY(0, -1, 0), 9) == 0);
}

Test(piercing, a_budget_runs_out_inside_a_wall) {
    static const float costs[] = {[STONE] = 4, [DIRT] = 1, [GLASS] = INFINITY};
    put(1, 0, 0, DIRT);
    fill(CELL(3, 0, 0), CELL(6, 0, 0), STONE);
    put(7, 0, 0, GLASS);
    piercing.block_costs = costs;
    piercing.block_cost_count = COUNT_OF(costs);
    piercing.budget = 6;
    EXPECT(pierce(AT(0, 0.5, 0.5), BY(1, 0, 0), 20) == 3);
    EXPECT(flags == (TUFF_HIT | TUFF_PIERCE_STOPPED) && reached == 4.25f && spent == 6);
    EXPECT(pierce(AT(0, 0.5, 0.5), BY(1, 0, 0), 3.5) == 2 && flags == TUFF_HIT && spent == 3);
    piercing.budget = INFINITY;
    EXPECT(pierce(AT(0, 0.5, 0.5), BY(1, 0, 0), 20) == 6 && reached == 7);
    piercing.max_hits = 2;
    EXPECT(pierce(AT(0, 0.5, 0.5), BY(1, 0, 0), 20) == 2 && reached == 3);
}

Test(piercing, a_margin_widens_entities_and_not_blocks) {
    add_body(TUFF_ENTITY_MOVER, AT(5, 0, 0), CUBE(0.5));
    put(2, -1, 0, STONE);
    EXPECT(pierce(AT(0, 0.125, 0.625), BY(1, 0, 0), 9) == 0);
    piercing.margin = 0.25f;
    EXPECT(pierce(AT(0, 0.125, 0.625), BY(1, 0, 0), 9) == 1 && entries[0] == 4.25f);
}

Test(piercing, the_longest_ray_lists_every_cell) {
    fill(CELL(40 * DIM, 0, 0), CELL(600 * DIM - 1, DIM - 1, DIM - 1), SPLIT_CUBE);
    fill(CELL(600 * DIM, 0, 0), CELL(65535, DIM - 1, DIM - 1), STONE);
    const size_t count = pierce(AT(65536, 0.3, 0.6), BY(-1, 0, 0), 65536 - 40 * (double)DIM - 0.5);
    cr_assert(count == (size_t)(65536 - 40 * DIM), "%zu", count);
    for (size_t i = 0; i + 1 < count; i++) {
        cr_assert(cells[i].x == 65535 - (int64_t)i && entries[i] == (float)i &&
                      exits[i] == (float)(i + 1),
                  "%zu", i);
    }
    piercing.block_cost = 1;
    piercing.budget = 20000.5f;
    EXPECT(pierce(AT(65536, 0.3, 0.6), BY(-1, 0, 0), 65536) == 20001 && reached == 20000.5f);
}

Test(piercing, thousands_of_bodies_on_one_spot_come_in_order) {
    enum { CROWD = 8000 };
    tuff_entity_def def = tuff_default_entity_def();
    def.center = AT(5, 0, 0);
    for (int i = 0; i < CROWD; i++) {
        OK(tuff_entities_add(context, entities, &def, 1, NULL));
    }
    OK(tuff_entities_commit(context, entities));
    put(9, 0, 0, STONE);
    cr_assert(pierce(AT(0, 0, 0), BY(1, 0, 0), 20) == CROWD + 1);
    cr_assert_arr_eq(bodies, tuff_entities_view(entities).id, CROWD * sizeof *bodies);
    EXPECT(ids[CROWD] == STONE);
}

Test(piercing, long_rays_in_one_batch_keep_their_rows_apart) {
    enum { RAYS = 70 };
    static uint32_t rows[ROOM];
    tuff_dvec3 origins[RAYS];
    tuff_vec3 directions[RAYS];
    float lengths[RAYS];
    fill(CELL(0, 0, 0), CELL(4999, 0, 0), STONE);
    for (int i = 0; i < RAYS; i++) {
        origins[i] = AT(0, 0.5, 0.5);
        directions[i] = BY(1, 0, 0);
        lengths[i] = i % 30 == 7 ? 4000.5f : (float)(i * i % 400) + 0.5f;
    }
    const tuff_rays rays = {.count = RAYS,
                            .origin = tuff_positions_interleaved(origins, 0),
                            .direction = tuff_vectors_interleaved(directions, 0),
                            .lengths = lengths};
    tuff_pierced list = make_list();
    list.row = rows;
    OK(tuff_pierce_rays(context, world, NULL, &rays, NULL, NULL, &list));
    size_t at = 0;
    for (uint32_t row = 0; row < RAYS; row++) {
        for (int x = 0; (float)x < lengths[row]; x++, at++) {
            cr_assert(rows[at] == row && cells[at].x == x, "row %u, cell %d", row, x);
        }
    }
    EXPECT(list.count == at);
    list.capacity = 5;
    rows[5] = RAYS;
    OK(tuff_pierce_rays(context, world, NULL, &rays, NULL, NULL, &list));
    EXPECT(list.count == at && rows[5] == RAYS);
}

Test(piercing, bad_calls_name_their_cause) {
    const tuff_ray ray = {.direction.x = 1, .length = 1};
    tuff_pierced list = tuff_default_pierced();
#define TRY_WITH(...) tuff_pierce_ray(context, world, NULL, &ray, __VA_ARGS__)
    REFUSED(TRY_WITH(NULL, NULL, &(tuff_pierced){0}), ARGUMENT, "tuff_default_pierced");
    REFUSED(TRY_WITH(&(tuff_piercing){0}, NULL, &list), ARGUMENT, "tuff_default_piercing");
    piercing.margin = -1;
    REFUSED(TRY_WITH(&piercing, NULL, &list), ARGUMENT, "margin");
    piercing.budget = NAN;
    REFUSED(TRY_WITH(&piercing, NULL, &list), ARGUMENT, "budget");
    piercing.block_cost_count = 3;
    REFUSED(TRY_WITH(&piercing, NULL, &list), ARGUMENT, "block_costs");
    piercing.block_costs = (const float[]){0, 1, -1};
    REFUSED(TRY_WITH(&piercing, NULL, &list), ARGUMENT, "block 2");
}
