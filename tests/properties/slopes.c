/* Boxes on an endless plane that is built of blocks, at every turn and mirror. All lies on a coarse
 * grid, so edges fall on seams and parts of motions are equal; yet the seams must never show, and
 * each move must end where it would on the plane itself. */
#include <criterion/criterion.h>

#include "support/common.h"

#define REACH 12
#define CLOSE 5e-4
#define TICKS 6

typedef struct hillside {
    generator random;
    vec normal; /**< In whole numbers. The solid lies below the plane through the origin. */
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
} hillside;

static vec absolute(vec a) {
    return VEC(fabs(a.v[0]), fabs(a.v[1]), fabs(a.v[2]));
}

static vec level_part(vec a) {
    return VEC(a.v[0], 0, a.v[2]);
}

/** The cells that the plane cuts have a type for each height at which it does. */
static void build(hillside *hill) {
    const vec n = hill->normal, middle = VEC(0.5, 0.5, 0.5);
    const int span = (int)vec_dot(absolute(n), VEC(1, 1, 1));
    const double lowest = vec_dot(vec_sub(n, absolute(n)), middle);
    MUST(hill->context, tuff_context_create(NULL, &hill->context));
    MUST(hill->context, tuff_blocks_create(hill->context, &hill->blocks));
    for (int id = 1; id <= span; id++) {
        tuff_shape *shape = NULL;
        tuff_part part = tuff_default_part();
        MUST(hill->context,
             tuff_shape_from_planes(hill->context, &(tuff_plane){vec3_of(n), (float)(lowest + id)},
                                    1, &shape));
        part.form = TUFF_PART_SHAPE;
        part.shape = shape;
        MUST(hill->context,
             tuff_blocks_define(hill->context, hill->blocks, (tuff_block)id, &part, 1));
        tuff_shape_destroy(shape);
    }
    MUST(hill->context, tuff_world_create(hill->context, hill->blocks, &hill->world));
    for (int x = -REACH; x < REACH; x++) {
        for (int y = -2 * REACH; y < 2 * REACH; y++) {
            for (int z = -REACH; z < REACH; z++) {
                const double depth = -lowest - vec_dot(n, VEC(x, y, z));
                if (depth > 0 && depth < 3 * span) {
                    MUST(hill->context,
                         tuff_world_set_cell(hill->context, hill->world, (tuff_cell){x, y, z},
                                             (tuff_block)fmin(depth, span)));
                }
            }
        }
    }
}

/** Where a box ends up touching the plane if it goes along one axis. */
static vec onto_plane(const hillside *hill, vec center, vec half, int axis) {
    const double gap = vec_dot(hill->normal, center) - vec_dot(absolute(hill->normal), half);
    return vec_add(center, vec_axis(axis, -gap / hill->normal.v[axis]));
}

static double eighths(generator *g, int least, int most) {
    return random_int(g, least, most) / 8.0;
}

static vec random_motion(generator *g, int most) {
    const double size = eighths(g, 1, most);
    vec motion;
    for (int axis = 0; axis < 3; axis++) {
        motion.v[axis] =
            random_one_in(g, 4) ? eighths(g, -most, most) : size * random_int(g, -1, 1);
    }
    motion.v[1] = -fabs(motion.v[1]);
    return motion;
}

/** Returns the motion that a box which touches the plane should make, and may change its wish. */
typedef vec (*expectation)(const hillside *hill, vec *wish, tuff_mover *mover);

static void walk_box(hillside *hill, expectation expect) {
    generator *g = &hill->random;
    const double width = random_one_in(g, 4) ? 0.3f : eighths(g, 1, 4), height = eighths(g, 2, 8);
    const vec half = VEC(width, height, width), n = hill->normal;
    const vec start =
        onto_plane(hill, vec_snap(random_vec(g, -1, 1), 0.125), half, n.v[1] != 0 ? 1 : 0);
    tuff_mover mover = tuff_default_mover();
    vec wish = random_motion(g, 4);
    const vec motion = expect(hill, &wish, &mover);
    tuff_move_result moved = {.center = dvec3_of(start)};
    for (int tick = 1; tick <= TICKS; tick++) {
        const tuff_move move = {moved.center, vec3_of(half), vec3_of(wish), vec3_of(wish), 0};
        MUST(hill->context, tuff_move_box(hill->context, hill->world, NULL, &move, &mover, &moved));
        vec wanted = vec_step(start, motion, tick);
        const vec got = VEC_OF(moved.center);
        if (mover.mode == TUFF_MODE_AXES) {
            /* It does not follow the ground down. */
            wanted.v[1] = fmax(onto_plane(hill, wanted, half, 1).v[1], got.v[1]);
        }
        cr_assert(vec_distance(got, wanted) < CLOSE && !(moved.flags & TUFF_MOVE_STUCK),
                  "normal %g %g %g, half %g %g, from %g %g %g by %g %g %g, tick %d: wanted %g %g "
                  "%g, got %g %g %g",
                  n.v[0], n.v[1], n.v[2], width, height, start.v[0], start.v[1], start.v[2],
                  wish.v[0], wish.v[1], wish.v[2], tick, wanted.v[0], wanted.v[1], wanted.v[2],
                  got.v[0], got.v[1], got.v[2]);
    }
}

static void try_planes(const vec *normals, size_t count, expectation expect) {
    for (size_t i = 0; i < 8 * count; i++) {
        const vec n = normals[i / 8];
        hillside hill = {.random = {i},
                         .normal = VEC(n.v[i & 4 ? 2 : 0] * (i & 1 ? -1 : 1), n.v[1],
                                       n.v[i & 4 ? 0 : 2] * (i & 2 ? -1 : 1))};
        build(&hill);
        for (uint64_t box = seed_count(150); box > 0; box--) {
            walk_box(&hill, expect);
        }
        tuff_world_destroy(hill.world);
        tuff_blocks_destroy(hill.blocks);
        tuff_context_destroy(hill.context);
    }
}

static const vec ramps[] = {{{1, 1, 0}}, {{1, 2, 0}}, {{1, 4, 0}},
                            {{1, 3, 0}}, {{1, 2, 1}}, {{1, 4, 2}}};

static vec along_ground(const hillside *hill, vec wish) {
    return VEC(wish.v[0], -vec_dot(level_part(hill->normal), wish) / hill->normal.v[1], wish.v[2]);
}

static vec on_ground(const hillside *hill, vec *wish, tuff_mover *mover) {
    const vec motion = along_ground(hill, *wish);
    mover->step = wish->v[0] > 0 ? 0.6f : 0;
    return motion.v[1] >= wish->v[1] ? motion : *wish;
}

Test(slopes, ground_keeps_the_horizontal_motion) {
    try_planes(ramps, COUNT_OF(ramps), on_ground);
}

static vec snapped(const hillside *hill, vec *wish, tuff_mover *mover) {
    mover->snap = 1;
    mover->step = 0.6f;
    mover->edge_guard = wish->v[2] > 0;
    return along_ground(hill, *wish);
}

Test(slopes, snap_keeps_a_box_on_the_ground) {
    try_planes(ramps, COUNT_OF(ramps), snapped);
}

static vec by_steps(const hillside *hill, vec *wish, tuff_mover *mover) {
    mover->mode = TUFF_MODE_AXES;
    mover->step = 0.6f;
    wish->v[1] = -1;
    return along_ground(hill, *wish);
}

Test(slopes, axes_mode_keeps_its_speed_by_stepping) {
    try_planes(ramps, COUNT_OF(ramps), by_steps);
}

static vec less_what_enters(vec motion, vec normal) {
    return vec_step(motion, normal, -fmin(vec_dot(motion, normal), 0) / vec_dot(normal, normal));
}

/** What is too steep to stand on is first a wall to the horizontal part. */
static vec off_ground(const hillside *hill, vec *wish, tuff_mover *mover) {
    const vec n = hill->normal;
    mover->step = 0.6f;
    *wish = vec_scale(*wish, n.v[1] < 0 ? -1 : 1);
    const bool enters_steep = n.v[1] > 0 && vec_dot(*wish, n) < 0;
    return less_what_enters(enters_steep ? less_what_enters(*wish, level_part(n)) : *wish, n);
}

Test(slopes, a_box_slides_along_slanted_walls) {
    static const vec walls[] = {{{1, 0, 1}}, {{1, 0, 2}}, {{1, 0, 3}}};
    try_planes(walls, COUNT_OF(walls), off_ground);
}

Test(slopes, a_box_slides_down_what_is_too_steep) {
    static const vec cliffs[] = {{{2, 1, 0}}, {{3, 2, 0}}, {{1, 1, 1}}, {{2, 1, 1}}};
    try_planes(cliffs, COUNT_OF(cliffs), off_ground);
}

Test(slopes, a_box_slides_along_slanted_ceilings) {
    static const vec ceilings[] = {{{1, -1, 0}}, {{1, -2, 0}}, {{2, -1, 0}}, {{1, -1, 1}}};
    try_planes(ceilings, COUNT_OF(ceilings), off_ground);
}
