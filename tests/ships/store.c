/* Who owns a grid, and what the store does with its ships. */
#include <pthread.h>

#include "ships/yard.h"

FIXTURE(ship_store);

static double height_at(double x, double z) {
    return 50 - cast_ray(AT(x, 50, z), BY(0, -1, 0), 100).distance;
}

Test(ship_store, a_grid_and_its_table_outlive_their_makers) {
    tuff_blocks *table = NULL;
    tuff_world *grid = NULL;
    tuff_entities *copy = NULL;
    const tuff_part cube = tuff_default_part();
    OK(tuff_blocks_create(context, &table));
    OK(tuff_blocks_define(context, table, 9, &cube, 1));
    OK(tuff_world_create(context, table, &grid));
    OK(tuff_world_set_cell(context, grid, CELL(3, 0, 0), 9));
    const tuff_entity id =
        launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 2, 0), turn_about(VEC(0, 1, 0), 90));
    tuff_blocks_destroy(table);
    tuff_world_destroy(grid);
    OK(tuff_entities_create(context, &copy));
    OK(tuff_entities_copy(context, copy, entities));
    OK(tuff_entities_remove(context, entities, &id, 1));
    OK(tuff_entities_copy(context, entities, copy));
    tuff_entities_destroy(copy);
    const tuff_hit hit = cast_ray(AT(0.5, 9, -3.5), BY(0, -1, 0), 20);
    EXPECT(hit.entity == id && hit.block == 9 && hit.cell.x == 3 && hit.distance == 6);
}

Test(ship_store, ships_follow_their_rows_and_count_in_the_hash) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    tuff_entity ids[6];
    for (int i = 0; i < 6; i++) {
        ids[i] = i % 3 ? launch(TUFF_ENTITY_SOLID, grid, NULL, AT(-10 * i, i, 0), UPRIGHT)
                       : add_body(TUFF_ENTITY_MOVER, AT(-10 * i, i, 0), CUBE(1));
    }
    OK(tuff_entities_remove(context, entities, ids, 2));
    OK(tuff_entities_sort(context, entities));
    for (int i = 0; i < 6; i++) {
        EXPECT_NEAR(height_at(0.5 - 10 * i, 0.5), i < 2 ? -50 : i + 1);
    }
    const uint64_t before = tuff_entities_hash(entities);
    tuff_ship ship = tuff_entities_get_ship(entities, ids[4]);
    ship.spin.y = 1;
    OK(tuff_entities_set_ships(context, entities, &ids[4], &ship, 1));
    EXPECT(tuff_entities_hash(entities) != before);
    ship.spin.y = 0;
    ship.grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    OK(tuff_entities_set_ships(context, entities, &ids[4], &ship, 1));
    EXPECT(tuff_entities_hash(entities) == before);
    OK(tuff_world_set_cell(context, grid, CELL(0, 0, 0), DIRT));
    EXPECT(tuff_entities_hash(entities) != before);
    tuff_world_destroy((tuff_world *)ship.grid);
    tuff_world_destroy(grid);
}

Test(ship_store, bad_ships_are_refused_and_change_nothing) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    tuff_world *huge = box_grid(CELL(2048, 0, 0), CELL(2048, 0, 0), STONE);
    tuff_prop *prop = wedge_prop();
    const tuff_entity id = launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), UPRIGHT);
    const uint64_t before = tuff_entities_hash(entities);
    const size_t size = sizeof(tuff_ship);
    const struct {
        tuff_ship ship;
        const char *words;
    } cases[] = {{{size, grid, .rotation = {0, 0, 0, 2}}, "quaternion"},
                 {{size, grid, .rotation = {NAN, 0, 0, 1}}, "quaternion"},
                 {{size, grid, NULL, UPRIGHT, {INFINITY, 0, 0}}, "spin"},
                 {{size, grid, prop, .rotation = UPRIGHT}, "both"},
                 {{size, huge, .rotation = UPRIGHT}, "2048"},
                 {{size, .rotation = {0, 1, 0, 0}}, "box cannot turn"},
                 {{0}, "tuff_default_ship"}};
    tuff_entity_def def = tuff_default_entity_def();
    const tuff_ship good = tuff_entities_get_ship(entities, id);
    REFUSED(tuff_entities_add_ships(context, entities, &def, &good, 1, NULL), ARGUMENT, "mover");
    def.kind = TUFF_ENTITY_SOLID;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        REFUSED(tuff_entities_add_ships(context, entities, &def, &cases[i].ship, 1, NULL), ARGUMENT,
                cases[i].words);
        REFUSED(tuff_entities_set_ships(context, entities, &id, &cases[i].ship, 1), ARGUMENT,
                cases[i].words);
    }
    EXPECT(tuff_entities_hash(entities) == before && height_at(0.5, 0.5) == 1);
    tuff_hit hit;
    REFUSED(tuff_overlap_ship(context, grid, entities, id, NULL, &hit), ARGUMENT, "contain itself");
    REFUSED(tuff_cast_ship(context, world, entities, id, BY(0, 0, 0), 1, NULL, &hit), ARGUMENT,
            "direction");
    REFUSED(tuff_prop_create(context, tuff_prop_get_shape(prop, NULL),
                             (tuff_bounds){.max = CUBE(300)}, &prop),
            LIMIT, "256");
    OK(tuff_world_set_cell(context, grid, CELL(0, -2049, 0), STONE));
    REFUSED(tuff_overlap_ship(context, world, entities, id, NULL, &hit), LIMIT, "2048");
    OK(tuff_world_set_cell(context, grid, CELL(0, -2049, 0), TUFF_AIR));
    EXPECT(height_at(0.5, 0.5) == 1);
    tuff_world_destroy(grid);
    tuff_world_destroy(huge);
    tuff_prop_destroy(prop);
}

static void *look_at_far_end(void *found) {
    tuff_context *own = NULL;
    MUST(NULL, tuff_context_create(NULL, &own));
    MUST(own,
         tuff_test_point(own, NULL, entities, &(tuff_point){AT(500.5, 0.5, 0.5), 0}, NULL, found));
    tuff_context_destroy(own);
    return NULL;
}

Test(ship_store, threads_that_ask_at_once_all_see_an_edit_of_a_grid) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), UPRIGHT);
    for (tuff_block round = 1; round < 20; round++) {
        pthread_t threads[3];
        tuff_hit hits[3];
        OK(tuff_world_set_cell(context, grid, CELL(500, 0, 0), round % 2));
        for (int i = 0; i < 3; i++) {
            cr_assert(pthread_create(&threads[i], NULL, look_at_far_end, &hits[i]) == 0);
        }
        for (int i = 0; i < 3; i++) {
            pthread_join(threads[i], NULL);
            EXPECT(hits[i].block == round % 2);
        }
    }
    tuff_world_destroy(grid);
}
