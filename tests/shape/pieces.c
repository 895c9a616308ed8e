/* Cutting a block part into boxes and convex pieces. */
#include <math.h>

#include "fixture.h"
#include "shape/solid.h"

static const tuff_bounds cell = {{0, 0, 0}, {1, 1, 1}};
static const tuff_bounds pinwheel[] = {{{0, 0, 0}, {0.6f, 1, 0.4f}},
                                       {{0.6f, 0, 0}, {1, 1, 0.6f}},
                                       {{0.4f, 0, 0.6f}, {1, 1, 1}},
                                       {{0, 0, 0.4f}, {0.4f, 1, 1}},
                                       {{0.4f, 0, 0.4f}, {0.6f, 1, 0.6f}}};

static solid *cut(const tuff_shape *shape) {
    solid *made = NULL;
    SUCCEEDS(tuff_solid_from_shape(context, &context->heap, shape, cell, &made));
    return made;
}

static uint32_t count_and_release(solid *made) {
    uint32_t count = made->piece_count;
    tuff_release(&context->heap, made);
    return count;
}

static uint32_t pieces_of_boxes(const tuff_bounds *boxes, size_t count) {
    solid *made = NULL;
    SUCCEEDS(tuff_solid_from_boxes(context, &context->heap, boxes, count, &made));
    return count_and_release(made);
}

static double height(const piece_plane *plane, const double point[3]) {
    double sum = -plane->distance;
    for (int axis = 0; axis < 3; axis++) {
        sum += plane->normal[axis] * point[axis];
    }
    return sum;
}

/** Whether the planes, pushed out for a cube of that half extent, hold its centre. */
static bool meets(const piece *part, const double centre[3], double half) {
    bool inside = true;
    for (int axis = 0; axis < 3; axis++) {
        inside &= centre[axis] + half >= part->min[axis] && centre[axis] - half < part->max[axis];
    }
    for (uint32_t i = 0; i < part->plane_count && inside; i++) {
        const double *normal = part->planes[i].normal;
        inside = height(&part->planes[i], centre) <=
                 half * (fabs(normal[0]) + fabs(normal[1]) + fabs(normal[2]));
    }
    return inside;
}

static int pieces_at(const solid *made, const double point[3]) {
    int found = 0;
    for (uint32_t i = 0; i < made->piece_count && made->node_count == 0; i++) {
        found += meets(&made->pieces[i], point, 0);
    }
    for (uint32_t at = 0; at < made->node_count;) {
        const piece_node *node = &made->nodes[at];
        bool inside = true;
        for (int axis = 0; axis < 3; axis++) {
            inside &= point[axis] >= node->min[axis] && point[axis] <= node->max[axis];
        }
        for (uint32_t i = 0; i < node->count && inside; i++) {
            found += meets(&made->pieces[node->first + i], point, 0);
        }
        at = inside ? at + 1 : node->skip;
    }
    return found;
}

static void check_planes_touch(const piece *part) {
    for (uint32_t i = 0; i < part->plane_count; i++) {
        double highest = -INFINITY;
        for (uint32_t edge = 0; edge < part->edge_count; edge++) {
            highest = fmax(highest, height(&part->planes[i], part->edges[edge].from));
            highest = fmax(highest, height(&part->planes[i], part->edges[edge].to));
        }
        CHECK(fabs(highest) < 1e-9, "plane %u is %g from its piece", i, highest);
    }
}

SHAPE_TEST(pieces, a_ramp_is_one_piece_with_one_sloped_face) {
    solid *made = cut(loaded(from_hex("4001 0000 bf800000 3f800000 00000000 0802")));
    const piece *ramp = made->pieces;
    cr_assert(ramp->face_count == 1 && ramp->plane_count == 1 && ramp->edge_count == 9);
    cr_assert(!ramp->tests[0].above && ramp->tests[0].plane[0] == -1);
    cr_assert(ramp->min[1] == 0 && ramp->max[1] == 1);
    cr_assert(count_and_release(made) == 1);
}

SHAPE_TEST(pieces, bevels_keep_a_box_from_floating_beside_an_edge) {
    solid *made = cut(loaded(from_hex("4000 0000 3f800000 3f800000 3f800000 3f800000 0802")));
    cr_assert(made->pieces->face_count == 1 && made->pieces->plane_count == 4);
    cr_assert(meets(made->pieces, (double[]){0.59, 0.59, -0.09}, 0.1));
    cr_assert(!meets(made->pieces, (double[]){0.61, 0.61, -0.09}, 0.1));
    cr_assert(count_and_release(made) == 1);
}

SHAPE_TEST(pieces, random_shapes_are_covered_exactly_once) {
    uint32_t most = 0;
    for (size_t i = 0; i < 200; i++) {
        program code = i % 20 ? random_program(i) : random_ladder(12, "0802 0803");
        solid *made = cut(loaded(code));
        for (int j = 0; j < 200; j++) {
            tuff_vec3 p = random_point(0, 1);
            CHECK(pieces_at(made, (double[]){p.x, p.y, p.z}) == interpret(code, p, NULL), "%zu", i);
        }
        for (uint32_t j = 0; j < made->piece_count; j++) {
            check_planes_touch(&made->pieces[j]);
        }
        uint32_t count = count_and_release(made);
        most = count > most ? count : most;
    }
    cr_assert(most > 50, "some must be large enough for a tree");
}

SHAPE_TEST(pieces, neighbours_with_a_convex_union_are_joined) {
    const char *ramp_in_halves = "1800 0012 3f000000  4001 0000 bf800000 3f800000 00000000 0802"
                                 "4001 0000 bf800000 3f800000 00000000 0802";
    cr_assert(count_and_release(cut(loaded(from_hex(ramp_in_halves)))) == 1);
}

SHAPE_TEST(pieces, boxes_that_make_up_a_box_become_one) {
    cr_assert(pieces_of_boxes(pinwheel, 4) == 4);
    cr_assert(pieces_of_boxes(pinwheel, 5) == 1);
    const tuff_bounds rod[] = {{{0, 0, 0}, {1, 0.5f, 0.5f}},
                               {{0.5f, 0, 0}, {2, 0.5f, 0.5f}},
                               {{0, 1, 0}, {1, 1, 1}},
                               {{0, 1, 0}, {1, 2, 1}}};
    cr_assert(pieces_of_boxes(rod, 4) == 2);
}

SHAPE_TEST(pieces, countless_paths_are_accepted_when_they_do_not_matter) {
    solid *made = cut(loaded(random_ladder(200, "9400 c0a00000 0802 9000 c0a00000 0802")));
    cr_assert(made->pieces->face_count == 0 && made->min[0] == 0 && made->max[2] == 1);
    cr_assert(count_and_release(made) == 1);
}

SHAPE_TEST(pieces, too_many_pieces_are_refused) {
    solid *made = NULL;
    const tuff_shape *shape = loaded(random_ladder(200, "0802 0803"));
    FAILS(tuff_solid_from_shape(context, &context->heap, shape, cell, &made), TUFF_ERROR_LIMIT,
          "16384");
    size_t count = TUFF_MAX_PIECES + 1;
    FAILS(
        tuff_solid_from_boxes(context, &context->heap, scratch(count * sizeof cell), count, &made),
        TUFF_ERROR_LIMIT, "16385 boxes");
}

/** Rounding makes each cap's triangles differ in slope a little, which leaves blades between them.
 */
SHAPE_TEST(pieces, no_blade_stands_out_of_a_mesh_with_rounded_coordinates) {
    test_mesh gear = empty_mesh();
    add_prism(&gear, 60, 0.3, 0.45, (tuff_dvec3){0, 0, -0.5});
    for (size_t i = 0; i < gear.vertex_count; i++) {
        tuff_dvec3 at = gear.vertices[i];
        at = (tuff_dvec3){at.x, 0.8 * at.y - 0.15 * at.z, 0.6 * at.y + 0.2 * at.z};
        gear.vertices[i] =
            (tuff_dvec3){round(at.x * 1e6) / 1e6 + 0.5, round(at.y * 1e6) / 1e6 + 0.5,
                         round(at.z * 1e6) / 1e6 + 0.5};
    }
    tuff_mesh mesh = mesh_of(&gear);
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_mesh(context, &mesh, &shape));
    solid *made = cut(kept(shape));
    for (uint32_t i = 0; i < made->piece_count; i++) {
        for (uint32_t edge = 0; edge < made->pieces[i].edge_count; edge++) {
            const double *at = made->pieces[i].edges[edge].from;
            double x = at[0] - 0.5;
            double y = 0.8 * (at[1] - 0.5) + 0.6 * (at[2] - 0.5);
            double z = (0.8 * (at[2] - 0.5) - 0.6 * (at[1] - 0.5)) * 0.99;
            x *= 0.999;
            y *= 0.999;
            tuff_vec3 drawn_in = {(float)(x + 0.5), (float)(0.8 * y - 0.6 * z + 0.5),
                                  (float)(0.6 * y + 0.8 * z + 0.5)};
            CHECK(winding_number(&mesh, drawn_in) > 0.5, "piece %u stands out", i);
        }
    }
    cr_assert(count_and_release(made) > 30);
}

static tuff_status cut_both_kinds(void *shape) {
    solid *made[2] = {NULL};
    tuff_status status = tuff_solid_from_shape(context, &context->heap, shape, cell, &made[0]);
    if (status == TUFF_OK) {
        status = tuff_solid_from_boxes(context, &context->heap, pinwheel, 5, &made[1]);
    }
    tuff_release(&context->heap, made[0]);
    tuff_release(&context->heap, made[1]);
    return status;
}

SHAPE_TEST(pieces, running_out_of_memory_leaks_nothing) {
    refuse_each_allocation(cut_both_kinds, loaded(random_ladder(7, "0802 0803")));
}
