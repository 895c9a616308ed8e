/* Nothing gets out of a sealed room. The walls meet only along their edges, which is the hardest
 * case: a path through such an edge touches both walls and overlaps neither. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "support/batch.h"

typedef struct room {
    vec low;
    int side, wall;
} room;

static scene *build_room(uint64_t seed, room *out) {
    static const int walls[] = {STONE, STONE, GLASS, SPLIT_CUBE, CODED_CUBE};
    static const int sides[] = {1, 3, 8, 20, 56, 2};
    scene_def def = scene_def_from_seed(seed);
    def = (scene_def){seed, def.middle, LAST_TYPE, .empty = true, .far_chunks = def.far_chunks};
    def.middle.x -= def.middle.x == WORLD_EDGE ? MODEL_SIZE : 0;
    def.middle.z += def.middle.z == -WORLD_EDGE ? MODEL_SIZE : 0;
    scene *s = scene_create(def);
    *out = (room){.side = sides[seed % COUNT_OF(sides)], .wall = walls[seed % COUNT_OF(walls)]};
    for (int axis = 0; axis < 3; axis++) {
        int low = SCENE_MIDDLE - random_int(&s->random, 0, out->side);
        out->low.v[axis] = fmin(fmax(low, 1), MODEL_SIZE - 1 - out->side);
    }
    for (int face = 0; face < 6; face++) {
        vec from = out->low, to = vec_step(out->low, VEC(1, 1, 1), out->side - 1);
        from.v[face / 2] = to.v[face / 2] = face % 2 ? to.v[face / 2] + 1 : from.v[face / 2] - 1;
        scene_fill(s, from, to, out->wall);
    }
    return s;
}

/** From a point of a grid towards a corner of some cell on the walls. */
static row aim_at_a_seam(generator *g, const room *space, query_kind kind) {
    static const float sizes[] = {0, 0, 0x1p-18f, 0.25f};
    vec start =
        vec_snap(random_vec(g, 0.25, space->side - 0.25), random_one_in(g, 2) ? 0.25 : 0x1p-16);
    vec target = vec_snap(random_vec(g, 0, space->side + 1), 1);
    for (int walls = random_int(g, 1, 4); walls > 0; walls--) {
        int axis = random_int(g, 0, 2);
        target.v[axis] = space->side * random_int(g, 0, 1);
    }
    row r = {.at = vec_add(space->low, start),
             .direction = vec3_of(vec_scale(vec_sub(target, start), 4)),
             .length = 200,
             .layers = TUFF_LAYERS_ALL,
             .mover = tuff_default_mover()};
    float size = sizes[random_int(g, 0, 3)];
    r.half = kind == QUERY_BOX_CAST || kind == QUERY_MOVE ? (tuff_vec3){size, size, size} : r.half;
    r.radius = kind == QUERY_SPHERE_CAST ? size : 0;
    r.mover.mode = random_one_in(g, 2) ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
    r.mover.step = random_one_in(g, 2) ? 0.6f : 0;
    return r;
}

static void expect_none_to_escape(query_kind kind, size_t count) {
    for (uint64_t seed = 0; seed < seed_count(30); seed++) {
        room space;
        scene *s = build_room(seed, &space);
        batch b = {.kind = kind, .count = count, .rows = must_allocate(count, sizeof(row))};
        for (size_t i = 0; i < count; i++) {
            b.rows[i] = aim_at_a_seam(&s->random, &space, kind);
        }
        answer *answers = ask_batch(s, s->context, &b, PLAIN_LAYOUT);
        const convex inside = {space.low, vec_step(space.low, VEC(1, 1, 1), space.side), NULL};
        for (size_t i = 0; i < count; i++) {
            const answer *a = &answers[i];
            bool stopped =
                kind == QUERY_MOVE ? !(a->flags & TUFF_MOVE_STUCK) : a->flags == TUFF_HIT;
            cr_assert(stopped && (kind == QUERY_ANY_RAY ||
                                  convex_gap(&inside, &(probe){.center = a->point}) < 1e-4),
                      "walls of type %d%s", space.wall, describe(s, &b, &b.rows[i], a));
        }
        free(answers);
        free(b.rows);
        scene_destroy(s);
    }
}

Test(sealed_room, no_ray_leaves) {
    expect_none_to_escape(QUERY_RAY, 2000);
}

Test(sealed_room, no_line_of_sight_leaves) {
    expect_none_to_escape(QUERY_ANY_RAY, 2000);
}

Test(sealed_room, no_box_leaves) {
    expect_none_to_escape(QUERY_BOX_CAST, 300);
}

Test(sealed_room, no_sphere_leaves) {
    expect_none_to_escape(QUERY_SPHERE_CAST, 300);
}

Test(sealed_room, no_mover_leaves) {
    expect_none_to_escape(QUERY_MOVE, 300);
}
