#include "io/harness.h"

#include <math.h>

IO_SUITE(scenes);

static void expect_box(tuff_scene *scene, size_t row, const char *name, tuff_dvec3 center,
                       tuff_dvec3 half) {
    tuff_entity_view all = tuff_entities_view(tuff_scene_entities(scene));
    cr_assert_lt(row, all.count);
    cr_expect_str_eq(tuff_scene_entity_name(scene, all.id[row]), name);
    double off = fabs(all.x[row] - center.x) + fabs(all.y[row] - center.y) +
                 fabs(all.z[row] - center.z) + fabs(all.half_x[row] - half.x) +
                 fabs(all.half_y[row] - half.y) + fabs(all.half_z[row] - half.z);
    cr_expect_lt(off, 1e-6, "%s is at %g %g %g, with half %g %g %g", name, all.x[row], all.y[row],
                 all.z[row], all.half_x[row], all.half_y[row], all.half_z[row]);
}

/** A body named B with these fields, and a shape node for each of the others that is not NULL. */
static bytes body(const char *type, const char *fields, const char *shape, const char *second) {
    bytes file = {0};
    put_text(&file, "[B]\n[%s]\n%s\n[/%s]\n[/B]\n", type, fields, type);
    const char *shapes[] = {shape, second};
    for (int i = 0; i < 2 && shapes[i]; i++) {
        put_text(&file, "[S%d] parent = @B [CollisionShape3D]\n%s\n[/CollisionShape3D] [/S%d]\n", i,
                 shapes[i], i);
    }
    return file;
}

static const tuff_dvec3 origin = {0, 0, 0}, player = {0.3, 0.9, 0.3};

Test(scenes, bodies_become_named_entities) {
    tuff_scene *scene = load(bytes_of(sample_scene), NULL);
    expect_box(scene, 0, "Floor", (tuff_dvec3){10, -0.5, -25}, (tuff_dvec3){2, 0.25, 4});
    expect_box(scene, 1, "Player", origin, player);
    expect_box(scene, 2, "Trigger", origin, (tuff_dvec3){3, 3, 3});
    tuff_entity_view all = tuff_entities_view(tuff_scene_entities(scene));
    cr_expect(all.count == 3 && tuff_scene_get_info(scene).nodes == 5);
    cr_expect(all.kind[0] == TUFF_ENTITY_SOLID && all.kind[1] == TUFF_ENTITY_MOVER &&
              all.kind[2] == TUFF_ENTITY_AREA);
    cr_expect(all.collision_layers[0] == TUFF_LAYERS(2, 32) && all.collision_mask[0] == 0);
    cr_expect(all.collision_layers[1] == TUFF_LAYERS_ALL && all.collision_mask[1] == 4);
    cr_expect_null(tuff_scene_entity_name(scene, TUFF_NO_ENTITY));
    EXPECT_WARNINGS(scene, "Trigger has a round");
}

Test(scenes, every_layer_field_takes_every_spelling) {
    const char *fields = "collision_layers = [1, # the player\n 2.0,]\n collision_mask = []\n"
                         "render_layers = ONLY ( 3 ) render_mask = without([1, 32])\n"
                         "audio_layer = None audio_mask = \"all\"\n"
                         "Blend_Layers = only([4, 5]) [Node3D] blend_mask = without(6) [/Node3D]";
    tuff_scene *scene = load(body("RigidBody3D", fields, NULL, NULL), NULL);
    tuff_entity_view all = tuff_entities_view(tuff_scene_entities(scene));
    cr_expect(all.collision_layers[0] == 3 && all.collision_mask[0] == 0);
    cr_expect(all.render_layers[0] == 4 && all.render_mask[0] == 0x7FFFFFFE);
    cr_expect(all.audio_layer[0] == 0 && all.audio_mask[0] == TUFF_LAYERS_ALL);
    cr_expect(all.blend_layers[0] == 24 && all.blend_mask[0] == ~32u);
}

Test(scenes, each_shape_gives_its_bounding_box) {
    const struct {
        const char *fields;
        tuff_dvec3 half;
        const char *warning;
    } cases[] = {
        {"", {0.5, 0.5, 0.5}, NULL},
        {"shape = { size: (1, 2, 3), kind: Cube }", {0.5, 1, 1.5}, NULL},
        {"shape = { type = sphere radius = 2 } rotation_deg = (9, 8, 7)", {2, 2, 2}, "round"},
        {"shape = { type = capsule, radius = 0.4, half_height = 0.6 }", {0.4, 1, 0.4}, "round"},
        {"shape = { type = cylinder, height = 4 } rotation_deg = (0, 0, 90)",
         {2, 0.5, 0.5},
         "round"},
        {"shape = { type = sq_pyr, size = (2, 4, 2) }", {1, 2, 1}, "sloped"},
        {"rotation_deg = (0, 405, 0)", {sqrt(0.5), 0.5, sqrt(0.5)}, "rotated"},
        {"scale = (2, -4, 6) rotation = (0, 0.7071068, 0, 0.7071067)", {3, 2, 1}, NULL},
        {"scale = (2, 4, 6) rotation = (1.5707964, 0, 0)", {1, 3, 2}, NULL},
        {"scale = (2, 4, 6) rotation_deg = (90, 90, 0)", {2, 3, 1}, NULL},
        {"shape = { type = sphere, radius = 1 } scale = (1, 3, 2)", {3, 3, 3}, "round"},
        {"shape = { type = capsule, radius = 1 } scale = (2, 4, 1)", {2, 4, 2}, "round"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        tuff_scene *scene = load(body("Area3D", "", cases[i].fields, NULL), NULL);
        expect_box(scene, 0, "B", origin, cases[i].half);
        EXPECT_WARNINGS(scene, cases[i].warning);
    }
}

Test(scenes, a_mesh_gives_a_warning_and_no_collider) {
    const char *meshes[] = {"shape = { type = trimesh, source = \"res://a.glb\" }",
                            "shape = \"res://a.glb\"", "trimesh = \"res://a.glb:mesh[0]\""};
    for (size_t i = 0; i < LENGTH_OF(meshes); i++) {
        tuff_scene *scene = load(body("StaticBody3D", "", meshes[i], NULL), NULL);
        cr_expect_eq(tuff_entities_view(tuff_scene_entities(scene)).count, 0);
        EXPECT_WARNINGS(scene, "B has a shape that is a mesh");
        scene = load(body("StaticBody3D", "", meshes[i], "position = (4, 0, 0)"), NULL);
        expect_box(scene, 0, "B", (tuff_dvec3){4, 0, 0}, (tuff_dvec3){0.5, 0.5, 0.5});
    }
}

Test(scenes, a_bodys_scale_follows_the_axes_of_a_turned_shape) {
    bytes file = body("StaticBody3D", "scale = (4, 1, 1)", "rotation_deg = (0, 90, 0)", NULL);
    expect_box(load(file, NULL), 0, "B", origin, (tuff_dvec3){0.5, 0.5, 2});
}

Test(scenes, water_is_an_area_that_hangs_below_its_surface) {
    const struct {
        const char *fields;
        tuff_dvec3 half;
    } cases[] = {{"", {250, 17.5, 250}},
                 {"shape = { type=\"cube\", size=(64, 8, 32) } depth = 3", {32, 4, 16}},
                 {"shape = { type = cylinder radius = 16 half_height = 5 }", {16, 5, 16}},
                 {"size = (10, 20) depth = 12", {5, 6, 10}}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        tuff_scene *scene = load(body("WaterBody3D", cases[i].fields, NULL, NULL), NULL);
        expect_box(scene, 0, "B", (tuff_dvec3){0, -cases[i].half.y, 0}, cases[i].half);
        cr_expect_eq(tuff_entities_view(tuff_scene_entities(scene)).kind[0], TUFF_ENTITY_AREA);
    }
}

Test(scenes, a_variable_has_the_value_that_it_had_where_it_was_used) {
    const char *text = "$p = (1, 0, 0) $old = $p [a] [Area3D] position = $p [/Area3D] [/a]"
                       "$p = (9, 0, 0) $p = $p [b] [Area3D] position = $P [/Area3D] [/b]"
                       "[c] [Area3D] position = $old [/Area3D] [/c] $p = (5, 0, 0)";
    tuff_scene *scene = load(bytes_of(text), NULL);
    expect_box(scene, 0, "a", (tuff_dvec3){1, 0, 0}, player);
    expect_box(scene, 1, "b", (tuff_dvec3){9, 0, 0}, player);
    expect_box(scene, 2, "c", (tuff_dvec3){1, 0, 0}, player);
}

Test(scenes, layers_may_be_bits_or_hold_variables) {
    const char *text =
        "$enemy = 2 $both = [$enemy, 4] $bits = 6 [a] [Area3D]"
        "collision_layers = [1, $enemy] collision_mask = without($both)"
        "render_layers = 5 render_mask = $bits audio_mask = 4294967295 [/Area3D] [/a]";
    tuff_entity_view all = tuff_entities_view(tuff_scene_entities(load(bytes_of(text), NULL)));
    cr_expect(all.collision_layers[0] == 3 && all.collision_mask[0] == ~10u);
    cr_expect(all.render_layers[0] == 5 && all.render_mask[0] == 6 && all.audio_mask[0] == ~0u);
    expect_refused(body("Area3D", "audio_mask = 1.5", NULL, NULL), TUFF_ERROR_FORMAT, "as bits");
    expect_refused(bytes_of("$a = [$a] [b] [Area3D] audio_mask = $a [/Area3D] [/b]"),
                   TUFF_ERROR_FORMAT, "by way of itself");
}

Test(scenes, a_shape_is_placed_by_its_parents) {
    const char *turns[] = {"rotation_deg = (0, 90, 0)", "rotation = (0, 3, 0, 3)"};
    for (size_t i = 0; i < LENGTH_OF(turns); i++) {
        bytes fields = {0};
        put_text(&fields, "position = (1, 2, 3) scale = (2, 2, 2) %s", turns[i]);
        put_big(&fields, 0, 1);
        bytes file = body("StaticBody3D", (const char *)fields.data, "position = (0, 0, 5)", NULL);
        free(fields.data);
        expect_box(load(file, NULL), 0, "B", (tuff_dvec3){6, 2, 3}, (tuff_dvec3){1, 1, 1});
    }
}

Test(scenes, several_shapes_stay_apart_on_a_solid_and_merge_on_a_mover) {
    const tuff_dvec3 unit = {0.5, 0.5, 0.5};
    tuff_scene *scene = load(body("StaticBody3D", "", "", "position = (4, 0, 0)"), NULL);
    expect_box(scene, 0, "B", origin, unit);
    expect_box(scene, 1, "B", (tuff_dvec3){4, 0, 0}, unit);
    EXPECT_WARNINGS(scene, NULL);
    scene = load(body("RigidBody3D", "", "", "position = (4, 0, 0)"), NULL);
    expect_box(scene, 0, "B", (tuff_dvec3){2, 0, 0}, (tuff_dvec3){2.5, 0.5, 0.5});
    EXPECT_WARNINGS(scene, "several shapes");
}

Test(scenes, names_may_be_used_first_in_old_spellings_and_in_any_case) {
    const char *text = "@root = main\n"
                       "[a] parent = @root [area3d] position = $Spot [/AREA3D] [/A]\n"
                       "[b] PARENT = Main [Area3D/] [/b]\n"
                       "[@c] parent = @a [Node/] [/@c] [d] parent = @@c [Area3D/] [/d]\n"
                       "[main] [Node3D] position = ($x, 0, 0) [/Node3D] [/main]\n"
                       "$spot = (0, 1, 0) $x = 7";
    tuff_scene *scene = load(bytes_of(text), NULL);
    expect_box(scene, 0, "a", (tuff_dvec3){7, 1, 0}, player);
    expect_box(scene, 1, "b", (tuff_dvec3){7, 0, 0}, player);
    expect_box(scene, 2, "d", (tuff_dvec3){7, 1, 0}, player);
}

Test(scenes, other_nodes_are_skipped_and_what_is_lost_is_named) {
    const char *text =
        "[Label] [UiLabel] color = \"#FFF\" position = (0.5, 0.1) [/UiLabel] [/Label]"
        "[Loose] [CollisionShape3D/] [/Loose] [Empty/]"
        "[Part] parent = $root root_of = \"res://part.scn\" [/Part]"
        "[Off] [Area3D] enabled = false [/Area3D] [/Off]";
    tuff_scene *scene = load(bytes_of(text), NULL);
    expect_box(scene, 0, "Off", origin, player);
    EXPECT_WARNINGS(scene, "Part takes in res://part.scn", "Off is not enabled");
}

Test(scenes, a_chain_of_parents_may_be_any_length) {
    enum { NODES = 20000 };
    bytes file = bytes_of("[B] parent = @n0 [Area3D/] [/B]");
    for (int i = 0; i < NODES; i++) {
        put_text(&file, "[n%d] parent = n%d [Node3D] position = (1, 0, 0) [/Node3D] [/n%d]\n", i,
                 i + 1, i);
    }
    put_text(&file, "[n%d/]", NODES);
    expect_box(load(file, NULL), 0, "B", (tuff_dvec3){NODES, 0, 0}, player);
}

Test(scenes, bad_fields_give_line_and_column) {
    const char *const cases[][2] = {
        {"collision_mask = only(33)", "line 3, column 18: collision_mask"},
        {"position = (1, 2)", "line 3, column 12: position needs three numbers"},
        {"position = (1,5, 2,0, 3,0)", "line 3, column 12: position needs three"},
        {"position = (1, nan, 3)", "line 3, column 16: \"nan\" is not a finite number"},
        {"position = (1, 1e999, 3)", "is not a finite number"},
        {"position = $here", "line 3, column 12: $here is never defined"},
        {"position (1, 2, 3)", "line 3, column 1: expected = after \"position\""},
        {"rotation = (0, 0, 0, 0)", "no length"},
        {"n\xC3\xA4me = \"open", "line 3, column 8: this string is never closed"},
        {"a = )", "line 3, column 5: expected a value, but found \")\""},
        {"[Node3D]", "line 4, column 1: expected [/Node3D], but found [/Area3D]"},
        {"[RigidBody3D/]", "line 3, column 2: [RigidBody3D] must stand directly"},
        {"[CollisionShape3D] shape = { radius = -1 } [/CollisionShape3D]", "radius is negative"},
        {"[CollisionShape3D] shape = { radius = 0,5 } [/CollisionShape3D]", "= after \"5\""},
        {"[CollisionShape3D] shape = 3 [/CollisionShape3D]", "expected a shape"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        expect_refused(body("Area3D", cases[i][0], NULL, NULL), TUFF_ERROR_FORMAT, cases[i][1]);
    }
    expect_refused(body("Area3D", "position = (1e30, 0, 0)", NULL, NULL), TUFF_ERROR_LIMIT,
                   "line 1, column 2: B lies outside the world");
    expect_refused(body("Area3D", "scale = (1e300, 1, 1)", "scale = (1e300, 1, 1)", NULL),
                   TUFF_ERROR_LIMIT, "B is wider than the limit");
}

Test(scenes, bad_structure_gives_line_and_column) {
    const char *const cases[][2] = {
        {"[A/]\n[A/]", "line 2, column 2: a node named A is defined already"},
        {"[A/]\n  [/A]", "line 2, column 3: [/A] closes nothing"},
        {"\n [A]", "line 2, column 2: [A] is never closed"},
        {"[A] parent = @B [/A]", "line 1, column 14: the parent B is not a node"},
        {"[ab/] [AB/] [C] parent = @Ab [/C]", "the parent Ab is not a node"},
        {"[A] parent = @B [/A] [B] parent = @A [/B]", "cycle"},
        {"$a = $b $b = $a [A] parent = $a [/A]", "by way of itself"},
        {"[A] [Area3D/] [Node3D/] [/A]", "line 1, column 16: A has a type already"},
        {"[A/] stray", "line 1, column 6: expected a [Node] or a $variable"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        expect_refused(bytes_of(cases[i][0]), TUFF_ERROR_FORMAT, cases[i][1]);
    }
}
