#include "kernel/fixture.h"
#include "support/threads.h"

FIXTURE(separating);

static void add_walker(double x, double z, float weight) {
    tuff_entity_def def = tuff_default_entity_def();
    tuff_entity_traits traits = tuff_default_entity_traits();
    def.center = AT(x, 0.9, z);
    traits.weight = weight;
    OK(tuff_entities_add_with_traits(context, entities, &def, &traits, 1, NULL));
}

static size_t separate(float limit) {
    tuff_separate_def def = tuff_default_separate_def();
    size_t pushed = 0;
    def.limit = limit;
    OK(tuff_separate_entities(context, world, entities, &def, &pushed));
    return pushed;
}

static tuff_dvec3 place_of(size_t row) {
    const tuff_entity_view view = tuff_entities_view(entities);
    return AT(view.x[row], view.y[row], view.z[row]);
}

Test(separating, the_lighter_goes_further_and_weight_zero_stays) {
    lay_floor();
    add_walker(0, 0, 3);
    add_walker(0.4, 0.1, 1);
    add_walker(0, 5, 0);
    add_walker(0, 5.4, 9);
    add_walker(9, 9, 0);
    add_walker(9, 9, 0);
    EXPECT(separate(1) == 3);
    EXPECT_XYZ(place_of(0), -0.05, 0.9, 0);
    EXPECT_XYZ(place_of(1), 0.55, 0.9, 0.1);
    EXPECT_XYZ(place_of(2), 0, 0.9, 5);
    EXPECT_XYZ(place_of(3), 0, 0.9, 5.6);
    EXPECT_XYZ(place_of(5), 9, 0.9, 9);
    EXPECT(separate(1) == 0);
}

Test(separating, two_on_one_spot_part_along_x_by_no_more_than_the_limit) {
    add_walker(0, 0, 1);
    add_walker(0, 0, 1);
    separate(0.125f);
    EXPECT_XYZ(AT(place_of(0).x, place_of(1).x, place_of(1).z), -0.125, 0.125, 0);
}

Test(separating, one_that_a_wall_or_a_solid_holds_passes_its_share_on) {
    fill(CELL(-1, 0, -2), CELL(-1, 2, 2), STONE);
    add_body(TUFF_ENTITY_SOLID, AT(-1, 1, 10), CUBE(1));
    for (int z = 0; z <= 10; z += 10) {
        add_walker(0.3, z, 1);
        add_walker(0.7, z, 1);
    }
    separate(1);
    for (size_t row = 1; row < 5; row += 2) {
        EXPECT_NEAR(place_of(row).x, 0.3);
        EXPECT(place_of(row + 1).x > 0.88 && place_of(row + 1).x <= 0.9);
    }
}

Test(separating, areas_solids_and_those_that_ignore_each_other_stay) {
    add_walker(0, 0, 1);
    add_walker(0.1, 0, 1);
    add_body(TUFF_ENTITY_AREA, AT(0, 1, 0), CUBE(1));
    add_body(TUFF_ENTITY_SOLID, AT(0, 1, 0), CUBE(1));
    tuff_entities_edit(entities).collision_mask[1] = TUFF_LAYERS(1);
    EXPECT(separate(1) == 0);
}

static float deepest_overlap(void) {
    enum { ROOM = 125000 };
    static uint32_t firsts[ROOM], seconds[ROOM];
    static float depths[ROOM];
    tuff_pairs pairs = {.capacity = ROOM, .first_row = firsts, .second_row = seconds};
    OK(tuff_find_pairs(context, entities, &pairs));
    OK(tuff_measure_pairs(context, entities, &pairs, depths, (tuff_vectors_out){0}));
    float deepest = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        deepest = fmaxf(deepest, depths[i]);
    }
    return deepest;
}

Test(separating, a_heap_of_500_parts_within_20_calls_and_stays_centred) {
    lay_floor();
    for (int i = 0; i < 500; i++) {
        add_walker(0, 0, 1);
    }
    for (int call = 0; call < 20; call++) {
        separate(1);
    }
    EXPECT(deepest_overlap() < 0.05f);
    vec sum = VEC(0, 0, 0);
    for (size_t row = 0; row < 500; row++) {
        sum = vec_add(sum, VEC_OF(place_of(row)));
        EXPECT_NEAR(place_of(row).y, 0.9);
    }
    EXPECT(fabs(sum.v[0]) < 500 && fabs(sum.v[2]) < 500);
}

Test(separating, a_crammed_pen_lets_none_into_a_wall_and_has_one_result) {
    fill(CELL(-5, -1, -5), CELL(4, 2, 4), STONE);
    fill(CELL(-4, 0, -4), CELL(3, 2, 3), TUFF_AIR);
    generator random = {1};
    for (int i = 0; i < 1200; i++) {
        const vec at = random_vec(&random, -3.6, 3.6);
        add_walker(at.v[0], at.v[2], (float)(i % 5));
    }
    tuff_entities *start = NULL;
    OK(tuff_entities_create(context, &start));
    OK(tuff_entities_copy(context, start, entities));
    thread_team team = {.threads = 3};
    uint64_t wanted = 0;
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        OK(tuff_context_set_backend(context, tuff_backend_name(i)));
        tuff_context_set_parallel_for(context, i % 2 ? run_on_threads : NULL, &team);
        OK(tuff_entities_copy(context, entities, start));
        EXPECT(separate(0.5f) > 800);
        wanted = i == 0 ? tuff_entities_hash(entities) : wanted;
        EXPECT(tuff_entities_hash(entities) == wanted);
    }
    const tuff_entity_view before = tuff_entities_view(start);
    for (size_t row = 0; row < before.count; row++) {
        const tuff_dvec3 at = place_of(row);
        EXPECT(fmax(fabs(at.x), fabs(at.z)) < 3.7 + TOUCH &&
               hypot(at.x - before.x[row], at.z - before.z[row]) < 0.5 + TOUCH);
    }
    tuff_entities_destroy(start);
}

Test(separating, a_bad_def_changes_nothing) {
    add_walker(0, 0, 1);
    add_walker(0, 0, 1);
    const uint64_t hash = tuff_entities_hash(entities);
    tuff_separate_def defs[] = {
        {0}, tuff_default_separate_def(), tuff_default_separate_def(), tuff_default_separate_def()};
    const char *const words[] = {"tuff_default_separate_def", "limit", "rounds", "step"};
    defs[1].limit = NAN;
    defs[2].rounds = 0;
    defs[3].mover.step = -1;
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        REFUSED(tuff_separate_entities(context, world, entities, &defs[i], NULL), ARGUMENT,
                words[i]);
    }
    EXPECT(tuff_entities_hash(entities) == hash);
}
