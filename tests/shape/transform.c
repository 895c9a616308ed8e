/* Moving, scaling and turning shapes. */
#include <math.h>

#include "fixture.h"

static const tuff_bounds step_boxes[] = {{{0, 0, 0}, {1, 0.5f, 1}},
                                         {{0, 0.5f, 0}, {0.5f, 1, 0.25f}}};

static tuff_shape *step(void) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_boxes(context, step_boxes, LENGTH_OF(step_boxes), &shape));
    return kept(shape);
}

static tuff_shape *transformed(const tuff_shape *shape, tuff_transform transform) {
    tuff_shape *moved = NULL;
    SUCCEEDS(tuff_shape_transform(context, shape, &transform, &moved));
    return kept(moved);
}

/** By Rodrigues' formula, which needs no quaternion. */
static tuff_vec3 turned(tuff_vec3 p, tuff_vec3 axis, float angle) {
    float c = cosf(angle), s = sinf(angle);
    float along = (axis.x * p.x + axis.y * p.y + axis.z * p.z) * (1 - c);
    return (tuff_vec3){p.x * c + (axis.y * p.z - axis.z * p.y) * s + axis.x * along,
                       p.y * c + (axis.z * p.x - axis.x * p.z) * s + axis.y * along,
                       p.z * c + (axis.x * p.y - axis.y * p.x) * s + axis.z * along};
}

SHAPE_TEST(transform, points_move_with_the_shape) {
    test_mesh star = empty_mesh();
    add_prism(&star, 10, 0.5, 1.4, (tuff_dvec3){0.2, 0, -0.5});
    tuff_shape *shape = converted(&star, TUFF_MESH_CLOSED, NULL);
    size_t inside = 0;
    for (int round = 0; round < 20; round++) {
        tuff_vec3 axis = random_point(-1, 1);
        float length = sqrtf(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
        axis = (tuff_vec3){axis.x / length, axis.y / length, axis.z / length};
        float angle = random_between(-7, 7), sine = sinf(angle / 2);
        tuff_transform by = tuff_default_transform();
        by.scale = random_point(0.3f, 3);
        by.scale.y *= round % 2 ? -1.0f : 1.0f;
        by.rotation = (tuff_quat){axis.x * sine, axis.y * sine, axis.z * sine, cosf(angle / 2)};
        by.translation = random_point(-5, 5);
        tuff_shape *moved = transformed(shape, by);
        cr_assert(tuff_shape_get_info(moved).depth == tuff_shape_get_info(shape).depth);
        for (int i = 0; i < 200; i++) {
            tuff_vec3 from = random_point(-1, 1);
            tuff_vec3 to =
                turned((tuff_vec3){from.x * by.scale.x, from.y * by.scale.y, from.z * by.scale.z},
                       axis, angle);
            to = (tuff_vec3){to.x + by.translation.x, to.y + by.translation.y,
                             to.z + by.translation.z};
            bool hit = tuff_shape_test_point(shape, from);
            CHECK(tuff_shape_test_point(moved, to) == hit, "round %d, point %d", round, i);
            inside += hit;
        }
    }
    cr_assert(inside > 500);
}

SHAPE_TEST(transform, a_quarter_turn_or_a_mirror_keeps_boxes_exact_and_half_open) {
    tuff_shape *shape = step();
    tuff_transform by[3] = {tuff_default_transform(), tuff_default_transform(),
                            tuff_default_transform()};
    tuff_shape *wanted[3] = {shape};
    by[1].rotation = (tuff_quat){0, 0.70710677f, 0, 0.70710683f};
    by[1].translation.z = 1;
    SUCCEEDS(tuff_shape_turn(context, shape, TUFF_AXIS_Y, 1, &wanted[1]));
    by[2].scale.x = -1;
    by[2].translation.x = 1;
    SUCCEEDS(tuff_shape_mirror(context, shape, TUFF_AXIS_X, &wanted[2]));
    for (size_t i = 0; i < LENGTH_OF(by); i++) {
        program got = written(transformed(shape, by[i]));
        program same = written(i > 0 ? kept(wanted[i]) : shape);
        CHECK(got.size == same.size && memcmp(got.bytes, same.bytes, got.size) == 0, "case %zu", i);
    }
}

static tuff_status try_transform(void *transform) {
    static tuff_shape *shape;
    shape = shape ? shape : step();
    tuff_shape *moved = NULL;
    tuff_status status = tuff_shape_transform(context, shape, transform, &moved);
    CHECK((status == TUFF_OK) == (moved != NULL), "the output disagrees with the status");
    tuff_shape_destroy(moved);
    return status;
}

SHAPE_TEST(transform, senseless_transforms_are_refused) {
    tuff_transform by = {0};
    FAILS(try_transform(&by), TUFF_ERROR_ARGUMENT, "tuff_default_transform");
    by = tuff_default_transform();
    refuse_each_allocation(try_transform, &by);
    by.rotation.w = 0;
    FAILS(try_transform(&by), TUFF_ERROR_ARGUMENT, "unit length");
    by.rotation.w = NAN;
    FAILS(try_transform(&by), TUFF_ERROR_ARGUMENT, "unit length");
    by.rotation.w = -1;
    by.scale.y = 0;
    FAILS(try_transform(&by), TUFF_ERROR_ARGUMENT, "scale along Y");
    by.scale.y = 3e38f;
    by.translation.y = INFINITY;
    FAILS(try_transform(&by), TUFF_ERROR_ARGUMENT, "translation along Y");
    by.translation.y = 3e38f;
    FAILS(try_transform(&by), TUFF_ERROR_LIMIT, "what a float can hold");
}
