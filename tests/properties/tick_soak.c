/* The oracle judges every mover of the playground on every tick, and a second game that never
 * sleeps must keep the same hash. With TUFF_FULL_SOAK set there are 1,000 movers for two minutes.
 */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "properties/trial.h"
#include "support/playground.h"

#define LONGEST_STRIDE 0.2

typedef struct standing {
    vec center, half;
    uint16_t flags;
} standing;

typedef struct tally {
    size_t riding, crushed, on_ledge, swimming;
} tally;

static void look(const scene *s, standing *out) {
    const tuff_entity_view view = tuff_entities_view(s->entities);
    for (size_t index = 0; index < view.count; index++) {
        out[index] =
            (standing){scene_local(s, (tuff_dvec3){view.x[index], view.y[index], view.z[index]}),
                       VEC(view.half_x[index], view.half_y[index], view.half_z[index]),
                       view.move_flags[index]};
    }
}

/** 0 where they overlap on the axis, and otherwise the side that the first is on. */
static int side_of(const standing *one, const standing *other, int axis) {
    const double apart = one->center.v[axis] - other->center.v[axis];
    return fabs(apart) < one->half.v[axis] + other->half.v[axis] - 2 * TOUCH ? 0
           : apart > 0                                                       ? 1
                                                                             : -1;
}

static const char *judge_against_solid(const standing *before, const standing *now, size_t index,
                                       size_t solid) {
    const bool one_way = solid < PLAYGROUND_MACHINES && solid % 4 == 1;
    int in_line = 0, overlaps = 0, crossed = -1;
    for (int axis = 0; axis < 3; axis++) {
        const int was = side_of(&before[index], &before[solid], axis),
                  is = side_of(&now[index], &now[solid], axis);
        overlaps += is == 0;
        in_line += was == 0 && is == 0;
        crossed = was * is < 0 ? axis : crossed;
    }
    if (one_way) {
        /* A lift may carry it off the rim and down, and its own stride take it back underneath. */
        standing inner = now[index];
        inner.half = vec_sub(inner.half, VEC(LONGEST_STRIDE, 0, LONGEST_STRIDE));
        in_line -= side_of(&inner, &now[solid], 0) || side_of(&inner, &now[solid], 2);
        DEMAND(in_line < 2 || side_of(&before[index], &before[solid], 1) <= 0 ||
                   side_of(&now[index], &now[solid], 1) > 0,
               "it came down through a one-way solid");
        return NULL;
    }
    DEMAND(overlaps < 3, "it is inside a solid, and not crushed");
    return in_line == 2 && crossed >= 0 ? "it went through a solid" : NULL;
}

static const char *judge_row(const playground *game, const standing *before, const standing *now,
                             size_t index, colliders *near) {
    const probe box = {.center = now[index].center, .half = now[index].half};
    const double feet = box.center.v[1] - box.half.v[1],
                 old_feet = before[index].center.v[1] - box.half.v[1];
    model_gather(&game->scene->model, &box, (rule){.kind = RULE_MOVER, .layers = TUFF_LAYERS_ALL},
                 near);
    DEMAND(colliders_gap(near, box) > -2 * TOUCH && feet > PLAYGROUND_FLOOR - 2 * TOUCH,
           "it is inside a block");
    DEMAND(!(now[index].flags & TUFF_MOVE_INVALID), "it is flagged invalid");
    DEMAND(!(now[index].flags & TUFF_MOVE_CRUSHED) == (game->crushed_by[index] == TUFF_NO_ENTITY),
           "it does not name what crushes it");
    const bool over_ledge =
        playground_has_ledge(box.center.v[0], box.center.v[2]) &&
        playground_has_ledge(before[index].center.v[0], before[index].center.v[2]);
    DEMAND(!over_ledge || old_feet < PLAYGROUND_LEDGE_TOP ||
               feet > PLAYGROUND_LEDGE_TOP - 2 * TOUCH,
           "it came down through a ledge");
    const char *complaint = NULL;
    for (size_t solid = 0; solid < PLAYGROUND_SOLIDS && index >= PLAYGROUND_SOLIDS && !complaint &&
                           !(now[index].flags & TUFF_MOVE_CRUSHED);
         solid++) {
        complaint = judge_against_solid(before, now, index, solid);
    }
    return complaint;
}

static void soak(uint64_t seed, int ticks_a_second, tuff_move_mode mode) {
    const bool full = getenv("TUFF_FULL_SOAK");
    const size_t movers = full ? 1000 : 250, count = PLAYGROUND_SOLIDS + movers;
    playground game = playground_create(seed, movers, ticks_a_second, mode),
               sleepless = playground_create(seed, movers, ticks_a_second, mode);
    standing *before = must_allocate(count, sizeof *before),
             *now = must_allocate(count, sizeof *now);
    colliders near = {0};
    tally seen = {0};
    sleepless.def.sleeps = false;
    for (int tick = 0; tick < ticks_a_second * (full ? 120 : 9); tick++) {
        playground_steer(&game);
        playground_steer(&sleepless);
        look(game.scene, before);
        cr_assert_eq(playground_tick(&game), playground_tick(&sleepless),
                     "sleeping changed tick %d", tick);
        look(game.scene, now);
        for (size_t index = PLAYGROUND_MACHINES; index < count; index++) {
            const char *complaint = judge_row(&game, before, now, index, &near);
            const double *from = before[index].center.v, *to = now[index].center.v;
            if (complaint) {
                cr_assert_fail(
                    "tick %d, row %zu, from %.9g %.9g %.9g (flags %x) to %.9g %.9g %.9g (%x): %s",
                    tick, index, from[0], from[1], from[2], before[index].flags, to[0], to[1],
                    to[2], now[index].flags, complaint);
            }
            seen.riding += game.support[index] != TUFF_NO_ENTITY && to[1] != from[1];
            seen.crushed += game.crushed_by[index] != TUFF_NO_ENTITY;
            seen.on_ledge += playground_has_ledge(to[0], to[2]) &&
                             fabs(to[1] - 0.9 - PLAYGROUND_LEDGE_TOP) < ACCURACY;
            seen.swimming += game.depth[index] > 1;
        }
    }
    cr_assert(seen.riding > 99 && seen.crushed > 9 && seen.on_ledge > 99 && seen.swimming > 99 &&
                  game.slept > 999 && sleepless.slept == 0,
              "riding %zu, crushed %zu, on a ledge %zu, swimming %zu, asleep %zu", seen.riding,
              seen.crushed, seen.on_ledge, seen.swimming, game.slept);
    free(near.items);
    free(before);
    free(now);
    playground_destroy(&game);
    playground_destroy(&sleepless);
}

Test(soak, ticks_sliding_at_20_a_second) {
    soak(1, 20, TUFF_MODE_SLIDE);
}

Test(soak, ticks_sliding_at_60_a_second) {
    soak(2, 60, TUFF_MODE_SLIDE);
}

Test(soak, ticks_by_axes_at_20_a_second) {
    soak(4, 20, TUFF_MODE_AXES);
}

Test(soak, ticks_by_axes_at_60_a_second) {
    soak(3, 60, TUFF_MODE_AXES);
}
