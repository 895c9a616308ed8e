/* Turned grids and props against the oracle, which is asked in their own frames. */
#include "ships/yard.h"

#define ACCURACY 1e-4
#define SKIN 0x1p-12
#define SIZE 10

FIXTURE(ship_properties);

static const rule everything = {.kind = RULE_QUERY, .layers = UINT32_MAX};

static pose random_pose(generator *g, uint64_t seed) {
    const vec at = random_vec(g, -20, 20);
    return (pose){vec_add(at, seed % 2 ? VEC(-1000003, 50, 29999989) : VEC(0, 0, 0)),
                  random_turn(g)};
}

/** When the gap first falls below a margin, or infinity. */
static double first_within(const colliders *near, probe p, double margin) {
    double first = INFINITY;
    for (size_t i = 0; i < near->count; i++) {
        span met;
        first = collider_span(&near->items[i], p, margin, &met) ? fmin(first, met.enter) : first;
    }
    return first;
}

static void judge_cast(const colliders *near, pose ship, const tuff_collider *c, int *hits) {
    const probe p = probe_in(ship, c);
    tuff_hit hit;
    OK(tuff_cast_collider(context, NULL, entities, c, NULL, &hit));
    const double got = hit.flags & TUFF_HIT ? hit.distance : INFINITY;
    cr_assert(got <= first_within(near, p, -ACCURACY), "kind %d goes into a solid", c->kind);
    cr_assert(got >= first_within(near, p, SKIN), "kind %d stops short", c->kind);
    if (hit.flags != TUFF_HIT) {
        return;
    }
    const probe point = {.center = unturned(ship.rotation, vec_sub(VEC_OF(hit.point), ship.at))};
    const vec normal = unturned(ship.rotation, VEC_OF(hit.normal));
    bool named = false;
    for (const collider *thing = near->items; thing < near->items + near->count; thing++) {
        named |= thing->block == hit.block && thing->part == hit.part &&
                 vec_distance(thing->corner, VEC_OF(hit.cell)) == 0 &&
                 fabs(collider_gap(thing, point)) < 1e-3 &&
                 fabs(collider_gap_along(thing, probe_at(&p, got), normal)) < 1e-2;
    }
    cr_assert(named && hit.entity, "kind %d names nothing that it touches so", c->kind);
    ++*hits;
}

static void judge_overlap(const colliders *near, pose ship, const tuff_collider *c) {
    const double gap = colliders_gap(near, probe_in(ship, c));
    tuff_contact_list list = tuff_default_contact_list();
    tuff_hit hit;
    OK(tuff_overlap_collider(context, NULL, entities, c, NULL, &hit));
    OK(tuff_list_collider_contacts(context, NULL, entities, c, NULL, &list));
    cr_assert(fabs(gap) < ACCURACY || (gap < 0) == (hit.flags == TUFF_HIT), "kind %d", c->kind);
    cr_assert((list.count > 0) == (hit.flags == TUFF_HIT), "kind %d", c->kind);
}

static void judge_distance(const colliders *near, pose ship, const tuff_collider *c) {
    probe p = probe_in(ship, c);
    p = (probe){.center = p.center, .radius = 1};
    const double gap = colliders_gap(near, p) + 1;
    tuff_hit hit;
    OK(tuff_find_distance(context, NULL, entities, &(tuff_point){c->center, 0}, c->radius, NULL,
                          &hit));
    cr_assert(fabs(hit.distance - fmin(fmax(gap, 0), c->radius)) < ACCURACY);
    cr_assert(hit.flags != TUFF_HIT ||
              fabs(vec_distance(VEC_OF(hit.point), VEC_OF(c->center)) - gap) < ACCURACY);
}

Test(ship_properties, every_collider_meets_a_turned_grid) {
    model *known = model_of_palette();
    colliders near = {0};
    int hits = 0;
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        generator g = {seed};
        const pose ship = random_pose(&g, seed);
        tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
        const tuff_entity id =
            launch(TUFF_ENTITY_SOLID, grid, NULL, dvec3_of(ship.at), ship.rotation);
        scatter_blocks(&g, grid, SIZE, 20, seed % 3 ? SPLIT_CUBE : STONE, known);
        for (int i = 0; i < 150; i++) {
            const tuff_collider c =
                random_collider(&g, in_world(ship, VEC(5, 5, 5)), i % 2 ? 6 : 25);
            probe wide = probe_in(ship, &c);
            wide =
                (probe){wide.center, VEC(2, 2, 2), .direction = wide.direction, .length = c.length};
            model_gather(known, &wide, everything, &near);
            judge_cast(&near, ship, &c, &hits);
            judge_overlap(&near, ship, &c);
            judge_distance(&near, ship, &c);
        }
        OK(tuff_entities_remove(context, entities, &id, 1));
        tuff_world_destroy(grid);
    }
    cr_expect(hits > 200);
    free(near.items);
    release_model(known);
}

/** Along one axis, a move is a cast. Large boxes also try what spares the mover whole chunks. */
Test(ship_properties, a_move_stops_where_it_meets_a_turned_grid) {
    model *known = model_of_palette();
    colliders near = {0};
    int stops = 0;
    mover.mode = TUFF_MODE_AXES;
    const rule walkers = {.kind = RULE_MOVER, .layers = mover.layers};
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        generator g = {seed};
        const pose ship = random_pose(&g, seed);
        tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
        const tuff_entity id =
            launch(TUFF_ENTITY_SOLID, grid, NULL, dvec3_of(ship.at), ship.rotation);
        scatter_blocks(&g, grid, SIZE, seed % 2 ? 20 : 2, seed % 3 ? SPLIT_CUBE : DIRT, known);
        for (int i = 0; i < 60; i++) {
            const double size = i % 10 ? 1 : 14;
            const vec way = vec_axis(i % 3, i % 2 ? 1 : -1), spot = random_vec(&g, 0, SIZE);
            const tuff_collider c = {
                .kind = TUFF_COLLIDER_BOX,
                .center = dvec3_of(vec_step(in_world(ship, spot), way, -size - 2 * SIZE)),
                .half = vec3_of(random_vec(&g, size / 8, size)),
                .direction = vec3_of(way),
                .length = 3 * SIZE};
            const probe p = probe_in(ship, &c);
            model_gather(known, &p, walkers, &near);
            const tuff_move_result end =
                move_box(c.center, c.half, vec3_of(vec_scale(way, c.length)));
            const double got = vec_distance(VEC_OF(end.center), VEC_OF(c.center));
            cr_assert(got <= first_within(&near, p, -ACCURACY), "it goes into a solid");
            cr_assert(got >= fmin(first_within(&near, p, SKIN), c.length - ACCURACY),
                      "it stops short");
            stops += end.flags != 0;
        }
        OK(tuff_entities_remove(context, entities, &id, 1));
        tuff_world_destroy(grid);
    }
    cr_expect(stops > (int)seed_count(300));
    free(near.items);
    release_model(known);
}

/** A box with its corners cut off at random, as a prop and as one convex solid. */
static tuff_prop *random_rock(generator *g, hull *solid, convex *known) {
    const tuff_bounds bounds = {{-3.3f, -2, -2.6f}, {3.1f, 2.5f, 4}};
    tuff_plane planes[5];
    tuff_shape *shape = NULL;
    tuff_prop *prop = NULL;
    solid->plane_count = 0;
    for (int a = 0; a < 3; a++) {
        solid->planes[solid->plane_count++] = (half_space){vec_axis(a, 1), VEC_OF(bounds.max).v[a]};
        solid->planes[solid->plane_count++] =
            (half_space){vec_axis(a, -1), -VEC_OF(bounds.min).v[a]};
    }
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        planes[i] = (tuff_plane){vec3_of(vec_unit(random_vec(g, -1, 1))), 2};
        solid->planes[solid->plane_count++] = (half_space){vec_unit(VEC_OF(planes[i].normal)), 2};
    }
    cr_assert(convex_from_hull(solid, known));
    OK(tuff_shape_from_planes(context, planes, COUNT_OF(planes), &shape));
    OK(tuff_prop_create(context, shape, bounds, &prop));
    tuff_shape_destroy(shape);
    return prop;
}

Test(ship_properties, a_turned_prop_shows_no_sign_of_its_cells) {
    hull solid;
    collider whole = {0};
    const colliders near = {1, 1, &whole};
    int hits = 0;
    for (uint64_t seed = 0; seed < seed_count(10); seed++) {
        generator g = {seed};
        const pose ship = random_pose(&g, seed);
        tuff_prop *prop = random_rock(&g, &solid, &whole.piece);
        const tuff_entity id =
            launch(TUFF_ENTITY_SOLID, NULL, prop, dvec3_of(ship.at), ship.rotation);
        for (int i = 0; i < 100; i++) {
            const tuff_collider c = random_collider(&g, ship.at, i % 2 ? 5 : 20);
            judge_cast(&near, ship, &c, &hits);
            judge_overlap(&near, ship, &c);
            judge_distance(&near, ship, &c);
        }
        OK(tuff_entities_remove(context, entities, &id, 1));
        tuff_prop_destroy(prop);
    }
    cr_expect(hits > 150);
}

static bool overlaps_at(tuff_entity id, vec at) {
    tuff_ship_contacts list = tuff_default_ship_contacts();
    tuff_hit hit;
    move_to(id, at);
    OK(tuff_overlap_ship(context, world, entities, id, NULL, &hit));
    OK(tuff_list_ship_contacts(context, world, entities, id, NULL, &list));
    cr_assert((list.count > 0) == (hit.flags == TUFF_HIT));
    return hit.flags == TUFF_HIT;
}

Test(ship_properties, a_ship_of_cubes_sails_as_far_as_the_first_of_them) {
    model *land = model_of_palette();
    colliders near = {0};
    int hits = 0;
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        generator g = {seed};
        scatter_blocks(&g, world, SIZE, 40, SPLIT_CUBE, land);
        const tuff_collider way = random_collider(&g, VEC(5, 5, 5), 12);
        const pose ship = {VEC_OF(way.center), way.rotation};
        tuff_world *grid = box_grid(CELL(-2, 0, -1), CELL(1, 0, 1), STONE);
        const tuff_entity id = launch(TUFF_ENTITY_SOLID, grid, NULL, way.center, way.rotation);
        tuff_collider box = way;
        box.kind = TUFF_COLLIDER_TURNED_BOX;
        box.center = dvec3_of(in_world(ship, VEC(0, 0.5, 0.5)));
        box.half = BY(2, 0.5, 1.5);
        box.length = 30;
        const probe p = probe_in((pose){VEC(0, 0, 0), UPRIGHT}, &box);
        model_gather(land, &p, everything, &near);
        tuff_hit hit;
        OK(tuff_cast_ship(context, world, entities, id, way.direction, 30, NULL, &hit));
        const double got = hit.flags ? hit.distance : INFINITY;
        cr_assert(got <= first_within(&near, p, -ACCURACY) && got >= first_within(&near, p, SKIN));
        cr_assert(overlaps_at(id, ship.at) == (colliders_gap(&near, p) < 0));
        hits += hit.flags == TUFF_HIT;
        OK(tuff_entities_remove(context, entities, &id, 1));
        tuff_world_destroy(grid);
    }
    cr_expect(hits > (int)seed_count(8));
    free(near.items);
    release_model(land);
}

Test(ship_properties, two_ships_with_slopes_agree_on_where_they_touch) {
    hull solid;
    convex unused;
    int hits = 0;
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
        generator g = {seed};
        const pose still = random_pose(&g, seed);
        const vec way = vec_unit(random_vec(&g, -1, 1)), start = vec_step(still.at, way, -16);
        tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), RAMP);
        tuff_prop *prop = random_rock(&g, &solid, &unused);
        scatter_blocks(&g, grid, 3, 2, SPLIT_CUBE, NULL);
        const tuff_entity ids[2] = {
            launch(TUFF_ENTITY_SOLID, grid, NULL, dvec3_of(start), random_turn(&g)),
            launch(TUFF_ENTITY_SOLID, NULL, prop, dvec3_of(still.at), still.rotation)};
        tuff_hit hit, back, near;
        OK(tuff_cast_ship(context, world, entities, ids[0], vec3_of(way), 32, NULL, &hit));
        OK(tuff_cast_ship(context, world, entities, ids[1], vec3_of(vec_scale(way, -1)), 32, NULL,
                          &back));
        cr_assert(hit.flags == back.flags && fabsf(hit.distance - back.distance) < 1e-3f);
        if (hit.flags == TUFF_HIT) {
            cr_assert(hit.entity == ids[1] && back.entity == ids[0]);
            cr_assert(vec_distance(VEC_OF(hit.normal), vec_scale(VEC_OF(back.normal), -1)) < 1e-2);
            cr_assert(overlaps_at(ids[0], vec_step(start, way, hit.distance + 0.01)));
            cr_assert(!overlaps_at(ids[0], vec_step(start, way, hit.distance)));
            for (int i = 0; i < 2; i++) {
                OK(tuff_find_distance(context, NULL, entities, &(tuff_point){hit.point, ids[i]},
                                      1e-3f, NULL, &near));
                cr_assert(near.flags & TUFF_HIT);
            }
            hits++;
        }
        OK(tuff_entities_remove(context, entities, ids, 2));
        tuff_world_destroy(grid);
        tuff_prop_destroy(prop);
    }
    cr_expect(hits > (int)seed_count(6));
}
