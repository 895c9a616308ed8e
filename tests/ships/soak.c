/* Walkers on a cluttered deck that pitches, rolls and turns around a pillar of land. The oracle
 * judges each at every tick. With TUFF_FULL_SOAK set there are 200 voyages of a minute each. */
#include <stdlib.h>

#include "bits/general_path.h"
#include "ships/yard.h"

#define WALKERS 24
/** The grid is a tub of this side, whose deck has its top at y = 1. */
#define SIDE 18
#define RAIL 4
/** How far a walker may end a tick inside something. */
#define CONTACT 0x1p-8

FIXTURE(ship_soak);

typedef struct voyage {
    uint64_t seed;
    int walkers, ticks;
    bool reversed; /**< The walkers are added last first. */
    model *known;
    tuff_entity ship, ids[WALKERS];
    int put_back, grounded;
} voyage;

static bool goes_by_axes(const voyage *trip) {
    return trip->seed % 3 == 2;
}

static vec start_of(int walker) {
    const int line = walker / 6;
    return VEC(walker % 6 * 2 + 3.5, 3, line * 4 + 3.5);
}

static int block_at(generator *g, int x, int y, int z) {
    static const int clutter[] = {STONE, SLAB, STAIRS, RAMP, GENTLE_RAMP, PANE};
    const int thing = clutter[random_int(g, 0, COUNT_OF(clutter) - 1)];
    if (y == 0 || x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0) {
        return random_one_in(g, 3) ? DIRT : STONE;
    }
    return y == 1 && random_one_in(g, 10) ? thing : TUFF_AIR;
}

static void set_sail(voyage *trip, generator *g) {
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    for (int i = 0; i < SIDE * SIDE * (RAIL + 1); i++) {
        const int x = i % SIDE, z = i / SIDE % SIDE, y = i / SIDE / SIDE;
        trip->known->cells[x][y][z] = (uint8_t)block_at(g, x, y, z);
        OK(tuff_world_set_cell(context, grid, CELL(x, y, z), trip->known->cells[x][y][z]));
    }
    tuff_entities_destroy(entities);
    OK(tuff_entities_create(context, &entities));
    fill(CELL(14, -19, 9), CELL(14, 19, 9), STONE);
    trip->ship = launch(TUFF_ENTITY_SOLID, grid, NULL, AT(0, 0, 0), UPRIGHT);
    tuff_world_destroy(grid);
    for (int n = 0; n < trip->walkers; n++) {
        const int i = trip->reversed ? trip->walkers - 1 - n : n;
        trip->ids[i] = add_body(TUFF_ENTITY_MOVER, dvec3_of(start_of(i)), PLAYER);
    }
}

static pose pose_of(tuff_entity ship) {
    const tuff_dvec3 at = place_of(ship);
    return (pose){VEC_OF(at), tuff_entities_get_ship(entities, ship).rotation};
}

/** It turns about the middle of its deck, and rights itself. */
static void take_the_helm(const voyage *trip, int tick, double yaw) {
    const pose ship = pose_of(trip->ship);
    const double swell = tick % 40 < 10 || tick % 40 >= 30 ? 0.4 : -0.4;
    const vec righting = vec_cross(turned(ship.rotation, VEC(0, 1, 0)), VEC(0, 0.5, 0)),
              spin =
                  vec_add(righting, VEC(swell, yaw, tick % 28 < 7 || tick % 28 >= 21 ? 0.3 : -0.3)),
              middle = turned(ship.rotation, VEC(SIDE / 2.0, 1, SIDE / 2.0)),
              home = vec_sub(VEC(SIDE / 2.0, 1 + swell, SIDE / 2.0), vec_add(ship.at, middle));
    steer(trip->ship, vec3_of(vec_add(home, vec_cross(middle, spin))), vec3_of(spin));
}

static double gap_to_pillar(vec at) {
    const convex pillar = {VEC(14, -19, 9), VEC(15, 20, 10), NULL};
    return convex_gap(&pillar, &(probe){.center = at, .half = VEC_OF(PLAYER)});
}

static void judge_walker(voyage *trip, int tick, int walker, colliders *near) {
    const tuff_entity id = trip->ids[walker];
    const pose ship = pose_of(trip->ship);
    const tuff_collider box = {.kind = TUFF_COLLIDER_BOX,
                               .center = place_of(id),
                               .half = PLAYER,
                               .direction = BY(1, 0, 0)};
    const probe p = probe_in(ship, &box);
    trip->grounded += (flags_of(id) & TUFF_MOVE_GROUNDED) != 0;
    /* In axes mode a wall that leans holds a box up, so a swell can work it over the rail. */
    if (flags_of(id) & TUFF_MOVE_CRUSHED || (goes_by_axes(trip) && p.center.v[1] > RAIL + 1)) {
        trip->put_back++;
        move_to(id, in_world(ship, VEC(SIDE / 2.0, 4, SIDE / 2.0)));
        return;
    }
    model_gather(trip->known, &p, (rule){.kind = RULE_MOVER, .layers = UINT32_MAX}, near);
    const double gap = fmin(colliders_gap(near, p), gap_to_pillar(VEC_OF(box.center)));
    cr_assert(gap >= -CONTACT && p.center.v[1] > 1 && fabs(p.center.v[0] - SIDE / 2.0) < 8 &&
                  fabs(p.center.v[2] - SIDE / 2.0) < 8,
              "seed %d, tick %d, walker %d: a gap of %g at %g %g %g aboard", (int)trip->seed, tick,
              walker, gap, p.center.v[0], p.center.v[1], p.center.v[2]);
}

/** Returns a hash of where the first few end. */
static uint64_t sail(voyage *trip) {
    generator g = {trip->seed};
    colliders near = {0};
    tuff_tick_def def = tuff_default_tick_def();
    def.mover.mode = goes_by_axes(trip) ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
    def.mover.step = 0.6f;
    def.mover.snap = trip->seed % 2 ? 0.3f : 0.0f;
    trip->known = model_of_palette();
    set_sail(trip, &g);
    const double yaw = random_real(&g, -1, 1);
    for (int tick = 0; tick < trip->ticks; tick++) {
        take_the_helm(trip, tick, yaw);
        const tuff_entity_arrays rows = tuff_entities_edit(entities);
        for (int i = 0; i < trip->walkers; i++) {
            generator own = {trip->seed * 1000003 + (uint64_t)(i * 1000 + tick / 30)};
            rows.velocity_x[row_of(trip->ids[i])] = (float)random_real(&own, -5, 5);
            rows.velocity_z[row_of(trip->ids[i])] = (float)random_real(&own, -5, 5);
        }
        OK(tuff_tick_entities(context, world, entities, &def, NULL));
        for (int i = 0; i < trip->walkers; i++) {
            judge_walker(trip, tick, i, &near);
        }
    }
    free(near.items);
    release_model(trip->known);
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++) {
        const tuff_dvec3 end = place_of(trip->ids[i]);
        hash = hash_bytes(hash, &end, sizeof end);
    }
    return hash;
}

Test(ship_soak, walkers_stay_aboard_and_out_of_everything_in_a_swell) {
    const bool full = getenv("TUFF_FULL_SOAK");
    for (uint64_t seed = 0; seed < (full ? 200 : seed_count(6)); seed++) {
        voyage trip = {seed, WALKERS, .ticks = full ? 1200 : 120};
        sail(&trip);
        const int moves = WALKERS * trip.ticks;
        cr_assert(trip.put_back < moves / 100 && trip.grounded > moves / 2,
                  "seed %d: %d put back, %d grounded", (int)seed, trip.put_back, trip.grounded);
    }
}

Test(ship_soak, a_voyage_has_the_same_bits_on_every_back_end_and_path_and_in_any_batch) {
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        use_general_path(context, true);
        const uint64_t wanted = sail(&(voyage){seed, WALKERS, .ticks = 40});
        use_general_path(context, false);
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            OK(tuff_context_set_backend(context, tuff_backend_name(i)));
            EXPECT(sail(&(voyage){seed, WALKERS - 5 * (int)i, 40, .reversed = true}) == wanted);
        }
    }
}
