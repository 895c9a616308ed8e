#include "kernel/fixture.h"

FIXTURE(drawings);

enum { ROOM = 4000 };

static tuff_dvec3 corners[3 * ROOM];

static size_t draw(tuff_primitive primitive, tuff_dvec3 center, double half) {
    const tuff_box region = {center, CUBE(half), 0};
    tuff_drawing out = tuff_default_drawing();
    out.primitive = primitive;
    OK(tuff_draw_in_box(context, world, entities, &region, &filter, &out));
    const size_t counted = out.count;
    out.capacity = ROOM;
    out.corners = corners;
    OK(tuff_draw_in_box(context, world, entities, &region, &filter, &out));
    EXPECT(out.count == counted);
    return out.count;
}

/** What the triangles enclose, seen from a point that lies in none of their planes. */
static double drawn_volume(void) {
    const size_t count = draw(TUFF_DRAW_TRIANGLES, AT(0, 0, 0), 40);
    const vec from = VEC(-3.3, 7.1, 5.7);
    double volume = 0;
    cr_assert(count <= ROOM);
    for (const tuff_dvec3 *c = corners; c < corners + 3 * count; c += 3) {
        volume += vec_dot(vec_sub(VEC_OF(c[0]), from),
                          vec_cross(vec_sub(VEC_OF(c[1]), from), vec_sub(VEC_OF(c[2]), from)));
    }
    return volume / 6;
}

Test(drawings, a_ramp_is_a_wedge) {
    put(0, 0, 0, RAMP);
    EXPECT(draw(TUFF_DRAW_EDGES, AT(0.5, 0.5, 0.5), 1) == 9);
    EXPECT(draw(TUFF_DRAW_TRIANGLES, AT(0.5, 0.5, 0.5), 1) == 8);
    EXPECT(draw(TUFF_DRAW_EDGES, AT(0.2, 0.8, 0.5), 0.1) == 0);
    EXPECT_NEAR(drawn_volume(), 0.5);
}

Test(drawings, triangles_close_around_every_solid_and_face_outwards) {
    fill(CELL(-2, -1, -2), CELL(1, 0, 1), STONE);
    put(0, 0, 0, DIRT);
    put(0, 1, 0, SPLIT_CUBE);
    put(1, 1, 0, FENCE);
    put(9, 9, 9, WATER);
    add_body(TUFF_ENTITY_SOLID, AT(5, 5, 5), BY(1, 0.5, 0.25));
    EXPECT_NEAR(drawn_volume(), 32 + 1 + 0.25 * 0.25 * 1.5 + 1);
    filter.sensors = true;
    EXPECT_NEAR(drawn_volume(), 32 + 1 + 0.25 * 0.25 * 1.5 + 1 + 1);
}

Test(drawings, buried_faces_show_once_the_filter_hides_what_buries_them) {
    fill(CELL(-1, -1, -1), CELL(1, 1, 1), GLASS);
    put(0, 0, 0, STONE);
    EXPECT(draw(TUFF_DRAW_TRIANGLES, AT(0.5, 0.5, 0.5), 0.5) == 0);
    EXPECT(draw(TUFF_DRAW_EDGES, AT(0.5, 1.5, 0.5), 0.5) == 4);
    EXPECT(draw(TUFF_DRAW_EDGES, AT(1.5, 1.5, 1.5), 0.5) == 9);
    filter.mask = GLASS_LAYER;
    EXPECT(draw(TUFF_DRAW_TRIANGLES, AT(0.5, 0.5, 0.5), 9) == 12);
}

Test(drawings, the_largest_region_draws_only_the_skin_of_a_mountain) {
    fill(CELL(0, 0, 0), CELL(127, 127, 127), STONE);
    put(40, 40, 40, TUFF_AIR);
    EXPECT(draw(TUFF_DRAW_TRIANGLES, AT(0, 0, 0), 4096) == 12 * 128 * 128 + 12);
}

Test(drawings, bad_calls_name_their_cause) {
    tuff_drawing out = tuff_default_drawing();
    REFUSED(tuff_draw_in_box(context, world, NULL, &(tuff_box){0}, NULL, &(tuff_drawing){0}),
            ARGUMENT, "tuff_default_drawing");
    REFUSED(tuff_draw_in_box(context, world, NULL, &(tuff_box){.half.x = -1}, NULL, &out), ARGUMENT,
            "half extent");
    out.primitive = (tuff_primitive)2;
    REFUSED(tuff_draw_in_box(context, world, NULL, &(tuff_box){0}, NULL, &out), ARGUMENT,
            "primitive");
}
