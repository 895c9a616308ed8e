/* Walkers roam an arena full of obstacles, and the oracle judges each of them on every tick.
 * With TUFF_FULL_SOAK set in the environment there are 10,000 of them for 2,000 ticks. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"

#define FLOOR 30
#define LOW 8
#define HIGH 56

typedef struct walker {
    vec heading;
    double fall;
    bool grounded;
} walker;

typedef struct tally {
    size_t flat, stepped, sloped, blocked;
} tally;

static void build_arena(scene *s) {
    static const int floors[] = {STONE, STONE, STONE, DIRT, TOP_SLAB, CODED_CUBE, SPLIT_CUBE};
    generator *g = &s->random;
    scene_fill(s, VEC(LOW - 1, FLOOR - 1, LOW - 1), VEC(HIGH, 50, HIGH), STONE);
    scene_fill(s, VEC(LOW, FLOOR, LOW), VEC(HIGH - 1, 49, HIGH - 1), TUFF_AIR);
    for (int x = LOW; x < HIGH; x++) {
        for (int z = LOW; z < HIGH; z++) {
            /* A third of the arena is cubes alone, where rows stay on the vector path. */
            bool cubes = x < LOW + (HIGH - LOW) / 3;
            int floor = cubes ? STONE : floors[random_int(g, 0, COUNT_OF(floors) - 1)];
            scene_fill(s, VEC(x, FLOOR - 1, z), VEC(x, FLOOR - 1, z), floor);
            for (int y = FLOOR; y < FLOOR + 3; y++) {
                int type = random_int(g, random_one_in(g, 2) ? RAMP : STONE, LAST_TYPE);
                if (random_one_in(g, y == FLOOR ? 5 : 30)) {
                    scene_fill(s, VEC(x, y, z), VEC(x, y, z), cubes ? STONE : type);
                }
            }
        }
    }
}

static row spawn(scene *s, tuff_move_mode mode) {
    generator *g = &s->random;
    row r = {.at = vec_snap(random_vec(g, LOW + 1, HIGH - 1), 0x1p-16),
             .half = {0.3f, 0.9f, 0.3f},
             .layers = TUFF_LAYERS_ALL,
             .mover = tuff_default_mover()};
    r.at.v[1] = FLOOR + 5.5;
    if (random_one_in(g, 4)) {
        r.half =
            vec3_of(vec_snap(random_vec(g, 0.125, 0.8), random_one_in(g, 2) ? 0.125 : 0x1p-24));
    }
    r.mover.mode = mode;
    r.mover.step = 0.6f;
    r.mover.snap = random_one_in(g, 3) ? 0.5f : 0;
    r.mover.edge_guard = random_one_in(g, 8);
    return r;
}

static void steer(generator *g, walker *w, row *r) {
    if (vec_length(w->heading) == 0 || random_one_in(g, 30)) {
        w->heading = random_vec(g, -1, 1);
        w->heading.v[1] = 0;
        w->heading.v[0] = random_one_in(g, 6) ? 0 : w->heading.v[0];
        w->heading = vec_scale(vec_unit(w->heading), random_one_in(g, 20) ? 30 : 4.3);
    }
    w->fall = w->grounded && random_one_in(g, 40) ? 9 : w->fall - 32.0 / 20;
    const vec velocity = vec_add(w->heading, VEC(0, w->fall, 0));
    r->velocity = vec3_of(velocity);
    r->direction = vec3_of(vec_scale(velocity, 1.0 / 20));
}

/** Whether the walker is on the arena's floor, with nothing else near its way. */
static bool is_on_open_floor(const scene *s, const row *r, colliders *near) {
    if (fabs(r->at.v[1] - r->half.y - FLOOR) > 1e-3 || r->direction.y > 0) {
        return false;
    }
    const vec motion = VEC(r->direction.x, 0, r->direction.z);
    probe way = {
        .center = vec_step(r->at, motion, 0.5),
        .half = vec_add(VEC_OF(r->half), VEC(fabs(motion.v[0]) / 2, 0, fabs(motion.v[2]) / 2))};
    model_gather(&s->model, &way, (rule){.kind = RULE_MOVER, .layers = r->layers}, near);
    for (size_t i = 0; i < near->count; i++) {
        if (near->items[i].corner.v[1] >= FLOOR) {
            return false;
        }
    }
    return true;
}

static const char *judge_tick(const scene *s, const row *r, const answer *a, colliders *near,
                              tally *seen) {
    const probe box = {.center = a->point, .half = VEC_OF(r->half)};
    model_gather(&s->model, &box, (rule){.kind = RULE_MOVER, .layers = r->layers}, near);
    DEMAND(colliders_gap(near, box) > -2 * TOUCH, "it is inside a solid");
    DEMAND(!(a->flags & (TUFF_MOVE_STUCK | TUFF_MOVE_INVALID)), "it is flagged stuck or invalid");
    DEMAND(a->point.v[1] - r->half.y > FLOOR - 2 * TOUCH, "it went through the floor");
    for (int axis = 0; axis < 3; axis += 2) {
        DEMAND(a->point.v[axis] > LOW && a->point.v[axis] < HIGH, "it went through the wall");
    }
    if (is_on_open_floor(s, r, near)) {
        const vec wanted = vec_add(r->at, VEC(r->direction.x, 0, r->direction.z));
        DEMAND(vec_distance(a->point, wanted) < 1e-3, "it was halted on flat ground");
        DEMAND(a->flags & TUFF_MOVE_GROUNDED && !(a->flags & TUFF_BLOCKED_SIDEWAYS),
               "on flat ground it has the wrong flags");
        seen->flat++;
    }
    seen->stepped += a->distance > 0;
    seen->sloped += a->normal.y > 0 && a->normal.y < 0.99f;
    seen->blocked += (a->flags & TUFF_BLOCKED_SIDEWAYS) != 0;
    return NULL;
}

static void soak(tuff_move_mode mode, int64_t distance) {
    const bool full = getenv("TUFF_FULL_SOAK");
    const size_t count = full ? 10000 : 200, ticks = full ? 2000 : 150;
    scene *s = scene_create((scene_def){.seed = (uint64_t)distance + mode,
                                        .middle = {distance, 0, -distance},
                                        .last_type = LAST_TYPE,
                                        .empty = true});
    build_arena(s);
    batch b = {.kind = QUERY_MOVE, .count = count, .rows = must_allocate(count, sizeof(row))};
    walker *walkers = must_allocate(count, sizeof *walkers);
    colliders near = {0};
    tally seen = {0};
    for (size_t tick = 0; tick < ticks; tick++) {
        for (size_t i = 0; i < count; i++) {
            b.rows[i] = tick == 0 ? spawn(s, mode) : b.rows[i];
            steer(&s->random, &walkers[i], &b.rows[i]);
        }
        answer *answers = ask_batch(s, s->context, &b, (layout){.unused = OUT_SENSED});
        for (size_t i = 0; i < count; i++) {
            const char *complaint = judge_tick(s, &b.rows[i], &answers[i], &near, &seen);
            cr_assert_null(complaint, "tick %zu: %s%s", tick, complaint,
                           describe(s, &b, &b.rows[i], &answers[i]));
            b.rows[i].at = answers[i].point;
            walkers[i].fall = answers[i].velocity.y;
            walkers[i].grounded = answers[i].flags & TUFF_MOVE_GROUNDED;
        }
        free(answers);
    }
    const size_t some = count * ticks / 2000;
    cr_assert(seen.flat > some && seen.stepped > some && seen.sloped > some && seen.blocked > some,
              "flat %zu, stepped %zu, sloped %zu, blocked %zu", seen.flat, seen.stepped,
              seen.sloped, seen.blocked);
    free(near.items);
    free(walkers);
    free(b.rows);
    scene_destroy(s);
}

Test(soak, sliding_at_the_origin) {
    soak(TUFF_MODE_SLIDE, 0);
}

Test(soak, sliding_far_out) {
    soak(TUFF_MODE_SLIDE, 30000000);
}

Test(soak, by_axes_at_the_origin) {
    soak(TUFF_MODE_AXES, 0);
}

Test(soak, by_axes_far_out) {
    soak(TUFF_MODE_AXES, 30000000);
}
