/* Worked cases for each query that meets ships. */
#include "ships/yard.h"

FIXTURE(ship_queries);

/** A bar of 20 blocks along the diagonal from the origin towards +X and -Z. */
static tuff_entity launch_bar(tuff_entity_kind kind, int id) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(19, 0, 0), id);
    const tuff_entity made = launch(kind, grid, NULL, AT(0, 0, 0), turn_about(VEC(0, 1, 0), 45));
    tuff_world_destroy(grid);
    return made;
}

#define ON_BAR AT(7.5, 0.5, -6.8)
#define BESIDE_BAR AT(12, 0.5, -2)

static tuff_layers sensed_at(tuff_dvec3 at) {
    tuff_layers layers = 0;
    OK(tuff_sense_box(context, world, entities, &(tuff_box){at, CUBE(0.1), 0}, NULL, &layers));
    return layers;
}

Test(ship_queries, water_aboard_is_sensed_and_does_not_block) {
    launch_bar(TUFF_ENTITY_SOLID, WATER);
    EXPECT(sensed_at(ON_BAR) == WATER_LAYER && !sensed_at(BESIDE_BAR) && !test_point(ON_BAR).flags);
    filter.sensors = true;
    EXPECT(test_point(ON_BAR).block == WATER);
}

Test(ship_queries, pairs_neighbours_and_areas_go_by_the_true_solid) {
    const tuff_entity bar = launch_bar(TUFF_ENTITY_AREA, STONE);
    const tuff_entity inside = add_body(TUFF_ENTITY_MOVER, ON_BAR, PLAYER);
    add_body(TUFF_ENTITY_MOVER, BESIDE_BAR, PLAYER);
    EXPECT(sensed_at(ON_BAR) == TUFF_LAYERS_ALL && !sensed_at(BESIDE_BAR));
    tuff_entity first[2], second[2];
    tuff_pairs pairs = {.capacity = 2, .first = first, .second = second};
    OK(tuff_find_pairs(context, entities, &pairs));
    EXPECT(pairs.count == 1 && first[0] == bar && second[0] == inside);
    tuff_area_events events = {2, 0, first, second, NULL};
    OK(tuff_take_area_events(context, entities, &events));
    EXPECT(events.count == 1 && first[0] == bar && second[0] == inside);
    uint32_t counts[3];
    tuff_neighbor_def def = tuff_default_neighbor_def();
    OK(tuff_find_neighbors(context, entities, &def, counts, NULL));
    EXPECT(counts[0] == 1 && counts[1] == 1 && counts[2] == 0);
    def.margin = 4.1f;
    OK(tuff_find_neighbors(context, entities, &def, counts, NULL));
    EXPECT(counts[0] == 2 && counts[2] == 1);
}

Test(ship_queries, depths_and_nearness_go_by_the_true_solid) {
    const tuff_entity bar = launch_bar(TUFF_ENTITY_SOLID, STONE);
    add_body(TUFF_ENTITY_MOVER, AT(7.5, 1.8, -6.8), PLAYER);
    uint32_t rows[2];
    float depth, distances[2];
    tuff_vec3 normal;
    tuff_entity ids[2];
    tuff_pairs pairs = {.capacity = 1, .first_row = rows, .second_row = rows + 1};
    OK(tuff_find_pairs(context, entities, &pairs));
    OK(tuff_measure_pairs(context, entities, &pairs, &depth,
                          tuff_vectors_out_interleaved(&normal, 0)));
    EXPECT_NEAR(depth, 0.1);
    EXPECT_XYZ(normal, 0, -1, 0);
    const tuff_nearest_def def = {sizeof def, 2, 16, NULL};
    const tuff_nearest out = {sizeof out, .entity = ids, distances};
    OK(tuff_find_nearest_to_point(context, entities, &(tuff_point){BESIDE_BAR, 0}, &def, NULL,
                                  &out));
    EXPECT(ids[0] == bar && ids[1] != bar && ids[1]);
    EXPECT_NEAR(distances[0], 10 * sqrt(0.5) - 1);
}

Test(ship_queries, a_grid_needs_both_layers_and_a_prop_only_its_own) {
    tuff_prop *prop = wedge_prop();
    launch(TUFF_ENTITY_SOLID, NULL, prop, AT(-20, 0, 0), UPRIGHT);
    launch_bar(TUFF_ENTITY_SOLID, GLASS);
    filter.layers = GLASS_LAYER;
    const tuff_hit hit = test_point(AT(-15, 1, 1));
    EXPECT(test_point(ON_BAR).flags && hit.entity && !hit.block && !hit.cell.x);
    filter.layers = TUFF_LAYERS(7);
    EXPECT(!test_point(ON_BAR).flags && test_point(AT(-15, 1, 1)).flags);
    tuff_hit heard;
    tuff_sound sound = {AT(7.5, 5, -6.8), AT(7.5, -5, -6.8), TUFF_LAYERS(1), 0};
    OK(tuff_test_sound(context, world, entities, &sound, NULL, &heard));
    EXPECT(!heard.flags);
    sound.audio_layer = TUFF_LAYERS(2);
    OK(tuff_test_sound(context, world, entities, &sound, NULL, &heard));
    EXPECT(heard.flags & TUFF_HIT);
    tuff_prop_destroy(prop);
}

Test(ship_queries, a_prop_is_one_contact_and_is_pierced_once) {
    tuff_prop *prop = wedge_prop();
    launch(TUFF_ENTITY_SOLID, NULL, prop, AT(0, 0, 0), turn_about(VEC(0, 1, 0), 180));
    tuff_collider ball = tuff_default_collider();
    ball.kind = TUFF_COLLIDER_SPHERE;
    ball.center = AT(-3, 4, -3);
    ball.radius = 1;
    float depth, entry, exit;
    tuff_vec3 normal;
    tuff_contact_list list = {sizeof list, 1, .depth = &depth, .normal = &normal};
    OK(tuff_list_collider_contacts(context, world, entities, &ball, NULL, &list));
    EXPECT(list.count == 1);
    EXPECT_NEAR(depth, 1 - sqrt(0.5));
    EXPECT_XYZ(normal, sqrt(0.5), sqrt(0.5), 0);
    tuff_pierced pierced = {sizeof pierced, 1, .entry = &entry, .exit = &exit};
    OK(tuff_pierce_ray(context, world, entities, &(tuff_ray){AT(4, 1.5, -2.5), BY(-1, 0, 0), 30, 0},
                       NULL, NULL, &pierced));
    EXPECT(pierced.count == 1);
    EXPECT_NEAR(entry, 5.5);
    EXPECT_NEAR(exit, 10);
    tuff_prop_destroy(prop);
}

Test(ship_queries, a_drawing_is_turned_with_its_ship) {
    const tuff_entity bar = launch_bar(TUFF_ENTITY_SOLID, STONE);
    tuff_dvec3 corners[3 * 164];
    tuff_entity owners[164];
    tuff_drawing drawing = {sizeof drawing, TUFF_DRAW_TRIANGLES, 164, .corners = corners,
                            .entity = owners};
    OK(tuff_draw_in_box(context, world, entities, &(tuff_box){AT(0, 0, 0), CUBE(40), 0}, NULL,
                        &drawing));
    cr_assert(drawing.count == 164 && owners[163] == bar);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        EXPECT_NEAR(fabs((corners[i].x + corners[i].z) * sqrt(0.5) - 0.5), 0.5);
    }
}

Test(ship_queries, a_ray_from_a_hit_at_the_far_end_leaves_the_surface) {
    generator g = {3};
    const tuff_quat turn = turn_about(VEC(1, 2, 3), 50);
    tuff_world *grid = box_grid(CELL(2030, 2047, -2048), CELL(2047, 2047, -2030), STONE);
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(1e6, 0, 0), turn);
    const vec up = turned(turn, VEC(0, 1, 0));
    for (int i = 0; i < 100; i++) {
        const vec above = vec_add(VEC(2039, 2058, -2039), random_vec(&g, -5, 5));
        const tuff_hit hit = cast_ray(dvec3_of(vec_add(VEC(1e6, 0, 0), turned(turn, above))),
                                      vec3_of(vec_scale(up, -1)), 64);
        EXPECT_NEAR(hit.distance, above.v[1] - 2048);
        EXPECT(!cast_ray(hit.point, vec3_of(vec_add(up, random_vec(&g, -0.5, 0.5))), 9).flags);
    }
    tuff_world_destroy(grid);
}

Test(ship_queries, one_row_may_meet_ten_thousand_props) {
    enum { COUNT = 10000 };
    tuff_prop *prop = wedge_prop();
    tuff_entity_def def = tuff_default_entity_def();
    tuff_ship ship = tuff_default_ship();
    def.kind = TUFF_ENTITY_SOLID;
    ship.prop = prop;
    ship.rotation = turn_about(VEC(1, 0, 0), 10);
    for (int i = 0; i < COUNT; i++) {
        def.center.x = 6.25 * i;
        OK(tuff_entities_add_ships(context, entities, &def, &ship, 1, NULL));
    }
    OK(tuff_entities_commit(context, entities));
    const tuff_ray ray = {AT(65000, 1, 3), BY(-1, 0, 0), 65536, 0};
    tuff_pierced pierced = tuff_default_pierced();
    OK(tuff_pierce_ray(context, world, entities, &ray, NULL, NULL, &pierced));
    EXPECT(pierced.count == COUNT);
    EXPECT(fabs(cast_ray(ray.origin, ray.direction, 65536).distance - 2500.25) < 0.01);
    tuff_contacts contacts = {0};
    OK(tuff_find_box_contacts(context, world, entities,
                              &(tuff_box){AT(4000, 1, 3), BY(4000, 0.1, 0.1), 0}, NULL, &contacts));
    EXPECT(contacts.count == 1280);
    tuff_prop_destroy(prop);
}

Test(ship_queries, a_ship_aground_is_pushed_up_whatever_the_seams) {
    enum { ROOM = 200 };
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(5, 1, 3), STONE);
    lay_floor();
    const tuff_entity id =
        launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0.99, -0.2, 0.3), turn_about(VEC(0, 1, 0), 1));
    float depths[ROOM];
    tuff_vec3 normals[ROOM];
    tuff_dvec3 points[ROOM];
    tuff_ship_contacts list = {sizeof list, ROOM, .point = points, normals, depths};
    OK(tuff_list_ship_contacts(context, world, entities, id, NULL, &list));
    cr_assert(list.count == 24);
    for (size_t i = 0; i < list.count; i++) {
        EXPECT_XYZ(normals[i], 0, 1, 0);
        EXPECT_NEAR(depths[i], 0.2);
        EXPECT(points[i].y < 0 && points[i].y > -0.2);
    }
    tuff_hit hit;
    move_to(id, VEC(0, 0, 0));
    add_body(TUFF_ENTITY_MOVER, AT(10, 1, 2), PLAYER);
    OK(tuff_cast_ship(context, world, entities, id, BY(1, 0, 0), 20, NULL, &hit));
    EXPECT(!hit.flags && hit.distance == 20);
    tuff_world_destroy(grid);
}
