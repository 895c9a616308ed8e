#include "fixture.h"

#define ALL TUFF_LAYERS_ALL
#define NONE TUFF_LAYERS_NONE

static tuff_status parse(const char *text, tuff_layers *out) {
    return tuff_layers_parse(context, text, strlen(text), out);
}

SHAPE_TEST(layers, constants_put_layer_n_on_bit_n_minus_one) {
    static const tuff_layers constants[] = {TUFF_LAYERS(), TUFF_LAYERS(1), TUFF_LAYERS(2, 3),
                                            TUFF_LAYERS(1, 32), TUFF_LAYERS_WITHOUT(32)};
    static const tuff_layers bits[] = {0, 1, 6, 0x80000001, 0x7FFFFFFF};
    cr_assert(memcmp(constants, bits, sizeof bits) == 0);
    cr_assert(tuff_layers_from_bits(0xA) == TUFF_LAYERS(2, 4));
    cr_assert(tuff_layers_bits(TUFF_LAYERS(2, 4)) == 0xA);
}

SHAPE_TEST(layers, sets_are_made_from_lists_at_run_time) {
    tuff_layers set = NONE;
    SUCCEEDS(tuff_layers_one(context, 32, &set));
    cr_assert(set == TUFF_LAYERS_WORLD);
    SUCCEEDS(tuff_layers_with(context, (int[]){1, 3, 4}, 3, &set));
    cr_assert(set == 0xD);
    SUCCEEDS(tuff_layers_without(context, (int[]){1}, 1, &set));
    cr_assert(set == 0xFFFFFFFE);
    SUCCEEDS(tuff_layers_without(context, (int[]){4, 5}, 2, &set));
    cr_assert(set == 0xFFFFFFE7);
    SUCCEEDS(tuff_layers_with(context, NULL, 0, &set));
    cr_assert(set == NONE);
}

SHAPE_TEST(layers, push_and_pop_work_in_place_and_on_copies) {
    tuff_layers set = ALL;
    SUCCEEDS(tuff_layers_pop(context, &set, (int[]){5, 8}, 2));
    SUCCEEDS(tuff_layers_push(context, &set, (int[]){8}, 1));
    cr_assert(set == TUFF_LAYERS_WITHOUT(5));
    tuff_layers copy = NONE;
    SUCCEEDS(tuff_layers_popped(context, TUFF_LAYERS(5, 6), (int[]){5}, 1, &copy));
    SUCCEEDS(tuff_layers_pushed(context, copy, (int[]){1, 2}, 2, &copy));
    cr_assert(copy == TUFF_LAYERS(1, 2, 6));
}

SHAPE_TEST(layers, a_bad_number_changes_nothing) {
    tuff_layers set = 5;
    FAILS(tuff_layers_one(context, 0, &set), TUFF_ERROR_ARGUMENT, "no layer 0");
    FAILS(tuff_layers_push(context, &set, (int[]){2, 33}, 2), TUFF_ERROR_ARGUMENT, "no layer 33");
    FAILS(tuff_layers_pop(context, &set, (int[]){1, -1}, 2), TUFF_ERROR_ARGUMENT, "no layer -1");
    cr_assert(tuff_layers_without(NULL, (int[]){40}, 1, &set) == TUFF_ERROR_ARGUMENT);
    cr_assert(set == 5);
}

SHAPE_TEST(layers, every_spelling_is_read) {
    static const struct {
        const char *text;
        tuff_layers set;
    } cases[] = {{"all", ALL},
                 {" None\r\n", NONE},
                 {"[]", NONE},
                 {"[2]", 2},
                 {"[1, 2, 3]", 7},
                 {"only(1, 2)", 3},
                 {"without(1)", 0xFFFFFFFE},
                 {"without([1, 32])", 0x7FFFFFFE},
                 {"only([2, 4])", 0xA},
                 {"ONLY (\t3 ,3, )", 4},
                 {"[2.0, +03., 0.1e2, 200E-1]", TUFF_LAYERS(2, 3, 10, 20)},
                 {"without()", ALL}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        tuff_layers set = 0x55;
        SUCCEEDS(parse(cases[i].text, &set));
        cr_assert(set == cases[i].set, "%s", cases[i].text);
    }
}

SHAPE_TEST(layers, bad_text_is_refused_with_its_cause) {
    static const char *const cases[][2] = {{"only(0)", "no layer 0"},
                                           {"[33]", "no layer 33"},
                                           {"without(-1)", "no layer -1"},
                                           {"[1.5]", "no layer 1.5"},
                                           {"[1.0000000000000000000001]", "no layer 1.0"},
                                           {"[18446744073709551617]", "no layer 184"},
                                           {"[1e99999999999999999999]", "no layer 1e9"},
                                           {"only(1", "`,` or `)` at character 7"},
                                           {"[1 2]", "`,` or `]`"},
                                           {"[,]", "a layer number"},
                                           {"only([1], 2)", "expected `)`"},
                                           {"allow", "the end"},
                                           {"3", "all, none"},
                                           {"", "all, none"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        tuff_layers set = 5;
        FAILS(parse(cases[i][0], &set), TUFF_ERROR_FORMAT, cases[i][1]);
        cr_assert(set == 5);
    }
}

SHAPE_TEST(layers, formatted_text_reads_back) {
    char text[TUFF_LAYERS_TEXT_SIZE];
    cr_assert(tuff_layers_format(TUFF_LAYERS_WITHOUT(1, 32), text) == 14);
    cr_assert_str_eq(text, "without(1, 32)");
    static const tuff_layers extremes[] = {NONE, ALL, 0xFFFF0000, 0x1FFFF};
    for (size_t i = 0; i < 1000; i++) {
        tuff_layers set = i < LENGTH_OF(extremes) ? extremes[i] : random_below(UINT32_MAX);
        tuff_layers again = ~set;
        SUCCEEDS(tuff_layers_parse(context, text, tuff_layers_format(set, text), &again));
        CHECK(again == set, "%s", text);
    }
}

SHAPE_TEST(layers, enemy_fire_hits_the_player_and_the_world_but_no_enemy) {
    cr_assert(tuff_query_accepts(TUFF_LAYERS(1, 32), NONE, TUFF_LAYERS(1)));
    cr_assert(tuff_query_accepts(TUFF_LAYERS(1, 32), NONE, TUFF_LAYERS_WORLD));
    cr_assert(!tuff_query_accepts(TUFF_LAYERS(1, 32), NONE, TUFF_LAYERS(2)));
    cr_assert(!tuff_query_accepts(ALL, TUFF_LAYERS(2), TUFF_LAYERS(1, 2)));
    cr_assert(!tuff_query_accepts(ALL, NONE, NONE));
}

SHAPE_TEST(layers, either_collider_can_ignore_the_other) {
    cr_assert(tuff_physics_accepts(ALL, NONE, ALL, NONE));
    cr_assert(tuff_physics_accepts(1, 4, 2, 4));
    cr_assert(!tuff_physics_accepts(1, 2, 2, NONE));
    cr_assert(!tuff_physics_accepts(1, NONE, 2, 1));
    cr_assert(tuff_physics_accepts(NONE, NONE, NONE, 1));
    cr_assert(!tuff_physics_accepts(NONE, NONE, 1, ALL));
}

SHAPE_TEST(layers, a_camera_hides_what_its_mask_meets) {
    cr_assert(tuff_layers_intersect(6, 2) && !tuff_layers_intersect(6, 9));
    cr_assert(tuff_render_accepts(NONE, ALL));
    cr_assert(!tuff_render_accepts(TUFF_LAYERS(2), TUFF_LAYERS(2)));
    cr_assert(tuff_render_accepts(ALL, NONE));
}

SHAPE_TEST(layers, an_audio_mask_of_all_ignores_every_sound) {
    cr_assert(tuff_audio_accepts(NONE, ALL));
    cr_assert(tuff_audio_accepts(1, 2) && !tuff_audio_accepts(1, 3));
    cr_assert(!tuff_audio_accepts(ALL, NONE));
}

SHAPE_TEST(layers, blending_needs_all_four_conditions) {
    cr_assert(tuff_blend_accepts(true, 1, 3, 4));
    cr_assert(!tuff_blend_accepts(false, 1, 3, 4));
    cr_assert(!tuff_blend_accepts(true, NONE, 3, 4));
    cr_assert(!tuff_blend_accepts(true, 1, ALL, NONE));
    cr_assert(!tuff_blend_accepts(true, 1, 3, 2));
}
