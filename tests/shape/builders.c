/* Boxes, planes, unions, turns, mirrors and bounds. */
#include <math.h>

#include "fixture.h"

static const tuff_bounds slab = {{0, 0, 0}, {0.5f, 0.25f, 1}};

static tuff_shape *of_boxes(const tuff_bounds *boxes, size_t count) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_boxes(context, boxes, count, &shape));
    return kept(shape);
}

static tuff_shape *of_planes(const tuff_plane *planes, size_t count) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_planes(context, planes, count, &shape));
    return kept(shape);
}

static tuff_shape *united(const tuff_shape *a, const tuff_shape *b) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_union(context, (const tuff_shape *[]){a, b}, 2, &shape));
    return kept(shape);
}

static tuff_shape *turned(const tuff_shape *from, tuff_axis axis, int turns) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_turn(context, from, axis, turns, &shape));
    return kept(shape);
}

static tuff_shape *mirrored(const tuff_shape *from, tuff_axis axis) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_mirror(context, from, axis, &shape));
    return kept(shape);
}

static bool same_point(tuff_vec3 a, tuff_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool has_bounds(const tuff_shape *shape, tuff_vec3 min, tuff_vec3 max) {
    tuff_bounds bounds;
    SUCCEEDS(tuff_shape_bounds(context, shape, &bounds));
    return same_point(bounds.min, min) && same_point(bounds.max, max);
}

static bool box_holds(tuff_bounds box, tuff_vec3 point) {
    return point.x >= box.min.x && point.x < box.max.x && point.y >= box.min.y &&
           point.y < box.max.y && point.z >= box.min.z && point.z < box.max.z;
}

static tuff_vec3 on_eighths(tuff_vec3 point) {
    return (tuff_vec3){floorf(point.x * 8) / 8, floorf(point.y * 8) / 8, floorf(point.z * 8) / 8};
}

SHAPE_TEST(builders, boxes_are_half_open_and_their_tree_is_balanced) {
    tuff_bounds boxes[300];
    for (size_t i = 0; i < LENGTH_OF(boxes); i++) {
        tuff_vec3 at = on_eighths(random_point(-2, 2));
        tuff_vec3 size = on_eighths(random_point(0, 1));
        boxes[i] = (tuff_bounds){at, {at.x + size.x, at.y + size.y, at.z + size.z}};
    }
    const tuff_shape *shape = of_boxes(boxes, LENGTH_OF(boxes));
    cr_assert(tuff_shape_get_info(shape).depth < 24);
    program code = written(shape);
    for (int i = 0; i < 5000; i++) {
        tuff_vec3 point = on_eighths(random_point(-2.5f, 3));
        bool inside = false;
        for (size_t box = 0; box < LENGTH_OF(boxes); box++) {
            inside |= box_holds(boxes[box], point);
        }
        CHECK(interpret(code, point, NULL) == inside, "point %d", i);
    }
}

SHAPE_TEST(builders, empty_lists_give_nothing_or_everything) {
    tuff_vec3 low = {-INFINITY, -INFINITY, -INFINITY};
    tuff_vec3 high = {INFINITY, INFINITY, INFINITY};
    cr_assert(has_bounds(of_boxes(NULL, 0), high, low));
    cr_assert(has_bounds(of_planes(NULL, 0), low, high));
}

SHAPE_TEST(builders, a_convex_solid_holds_its_faces_and_has_tight_bounds) {
    const tuff_plane corner[] = {
        {{-1, 0, 0}, 0}, {{0, -1, 0}, 1}, {{0, 0, -2}, 0}, {{1, 2, 4}, 2}, {{0, 0, 0}, 1}};
    const tuff_shape *shape = of_planes(corner, LENGTH_OF(corner));
    cr_assert(tuff_shape_test_point(shape, (tuff_vec3){0, 1, 0}));
    cr_assert(!tuff_shape_test_point(shape, (tuff_vec3){0.01f, 1, 0}));
    cr_assert(has_bounds(shape, (tuff_vec3){0, -1, 0}, (tuff_vec3){4, 1, 1}));
    cr_assert(has_bounds(of_planes(corner + 1, 3), (tuff_vec3){-INFINITY, -1, 0},
                         (tuff_vec3){4, INFINITY, INFINITY}));
}

SHAPE_TEST(builders, bounds_hold_for_tiny_and_huge_shapes) {
    tuff_bounds boxes[] = {{{1e-20f, -3e-20f, 0}, {2e-20f, 1e-20f, 1e-25f}},
                           {{-1e30f, 5, 1e20f}, {1e30f, 6, 2e20f}}};
    for (size_t i = 0; i < LENGTH_OF(boxes); i++) {
        cr_assert(has_bounds(of_boxes(&boxes[i], 1), boxes[i].min, boxes[i].max));
    }
}

SHAPE_TEST(builders, bad_input_is_refused_by_its_index) {
    tuff_shape *shape = NULL;
    tuff_bounds boxes[] = {slab, {slab.max, slab.min}};
    FAILS(tuff_shape_from_boxes(context, boxes, 2, &shape), TUFF_ERROR_ARGUMENT, "box 1");
    FAILS(tuff_shape_from_planes(context, &(tuff_plane){{0, NAN, 0}, 0}, 1, &shape),
          TUFF_ERROR_ARGUMENT, "plane 0");
    FAILS(tuff_shape_union(context, (const tuff_shape *[]){NULL}, 1, &shape), TUFF_ERROR_ARGUMENT,
          "NULL");
    cr_assert(shape == NULL);
}

SHAPE_TEST(builders, a_box_and_its_mirror_image_leave_no_crack) {
    const tuff_shape *half = of_boxes(&slab, 1);
    const tuff_shape *wholes[] = {united(half, mirrored(half, TUFF_AXIS_X)),
                                  united(half, turned(half, TUFF_AXIS_Y, 2))};
    for (size_t i = 0; i < LENGTH_OF(wholes); i++) {
        cr_assert(tuff_shape_test_point(wholes[i], (tuff_vec3){0.5f, 0, 0}));
        cr_assert(!tuff_shape_test_point(wholes[i], (tuff_vec3){1, 0, 0}));
    }
}

SHAPE_TEST(builders, quarter_turns_are_right_handed) {
    const tuff_shape *shape = of_boxes(&slab, 1);
    cr_assert(has_bounds(turned(shape, TUFF_AXIS_X, 1), (tuff_vec3){0, 0, 0},
                         (tuff_vec3){0.5f, 1, 0.25f}));
    cr_assert(has_bounds(turned(shape, TUFF_AXIS_Y, 5), (tuff_vec3){0, 0, 0.5f},
                         (tuff_vec3){1, 0.25f, 1}));
    cr_assert(has_bounds(turned(shape, TUFF_AXIS_Z, -1), (tuff_vec3){0, 0.5f, 0},
                         (tuff_vec3){0.25f, 1, 1}));
}

SHAPE_TEST(builders, random_shapes_are_united_turned_mirrored_and_bounded) {
    for (size_t i = 0; i < 100; i++) {
        program a = i == 0 ? from_hex("8001 7f800000 ff800000 00000000 0802") : random_program(i);
        program b = random_program(5);
        const tuff_shape *shape = loaded(a);
        program both = written(united(shape, loaded(b)));
        program turn = written(turned(shape, TUFF_AXIS_Y, 1));
        program mirror = written(mirrored(shape, TUFF_AXIS_Z));
        tuff_bounds bounds;
        SUCCEEDS(tuff_shape_bounds(context, shape, &bounds));
        for (int j = 0; j < 100; j++) {
            tuff_vec3 p = random_point(-2, 2);
            bool inside = interpret(a, p, NULL);
            CHECK(interpret(both, p, NULL) == (inside || interpret(b, p, NULL)), "union %zu", i);
            CHECK(interpret(turn, (tuff_vec3){p.z, p.y, 1 - p.x}, NULL) == inside, "turn %zu", i);
            CHECK(interpret(mirror, (tuff_vec3){p.x, p.y, 1 - p.z}, NULL) == inside, "mirror %zu",
                  i);
            CHECK(!inside || box_holds(bounds, p), "bounds %zu", i);
        }
    }
}

static tuff_status build_and_bound(void *data) {
    tuff_shape *made[3] = {NULL};
    tuff_bounds bounds;
    tuff_status status = tuff_shape_from_boxes(context, &slab, 1, &made[0]);
    if (status == TUFF_OK) {
        status = tuff_shape_turn(context, data, TUFF_AXIS_X, 1, &made[1]);
    }
    if (status == TUFF_OK) {
        status = tuff_shape_union(context, (const tuff_shape *[]){made[0], made[1]}, 2, &made[2]);
    }
    status = status == TUFF_OK ? tuff_shape_bounds(context, made[2], &bounds) : status;
    for (size_t i = 0; i < LENGTH_OF(made); i++) {
        tuff_shape_destroy(made[i]);
    }
    return status;
}

SHAPE_TEST(builders, running_out_of_memory_leaks_nothing) {
    refuse_each_allocation(build_and_bound, of_planes(&(tuff_plane){{1, 1, 0}, 1}, 1));
}
