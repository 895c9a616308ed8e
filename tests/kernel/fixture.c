#include "kernel/fixture.h"

#include <string.h>

tuff_context *context;
tuff_blocks *blocks;
tuff_world *world;
tuff_entities *entities;
tuff_filter filter;
tuff_mover mover;

void set_up(void) {
    OK(tuff_context_create(NULL, &context));
    OK(tuff_blocks_create(context, &blocks));
    palette_define(context, blocks, NULL, SPLIT_CUBE, 0);
    OK(tuff_world_create(context, blocks, &world));
    OK(tuff_entities_create(context, &entities));
    filter = tuff_default_filter();
    mover = tuff_default_mover();
}

void tear_down(void) {
    tuff_entities_destroy(entities);
    tuff_world_destroy(world);
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(context);
}

void expect_refusal(tuff_status got, tuff_status wanted, const char *words, int line) {
    const char *message = tuff_context_error(context);
    cr_expect(got == wanted && strstr(message, words), "line %d: wanted %s with \"%s\", got %s: %s",
              line, tuff_status_name(wanted), words, tuff_status_name(got), message);
    (void)tuff_context_fail(context, TUFF_OK, "");
}

void expect_that(bool holds, const char *text, int line) {
    cr_expect(holds, "line %d: %s", line, text);
}

void expect_near(vec got, vec wanted, int line) {
    cr_expect(vec_distance(got, wanted) < 1e-4,
              "line %d: wanted %.9g %.9g %.9g, got %.9g %.9g %.9g", line, wanted.v[0], wanted.v[1],
              wanted.v[2], got.v[0], got.v[1], got.v[2]);
}

void put(int64_t x, int64_t y, int64_t z, int id) {
    OK(tuff_world_set_cell(context, world, CELL(x, y, z), (tuff_block)id));
}

void fill(tuff_cell from, tuff_cell to, int id) {
    OK(tuff_world_fill(context, world, from, to, (tuff_block)id));
}

void lay_floor(void) {
    fill(CELL(-40, -1, -40), CELL(39, -1, 39), STONE);
}

tuff_entity add_defined(const tuff_entity_def *def) {
    tuff_entity id = TUFF_NO_ENTITY;
    OK(tuff_entities_add(context, entities, def, 1, &id));
    OK(tuff_entities_commit(context, entities));
    return id;
}

tuff_entity add_body(tuff_entity_kind kind, tuff_dvec3 center, tuff_vec3 half) {
    tuff_entity_def def = tuff_default_entity_def();
    def.kind = kind;
    def.center = center;
    def.half = half;
    return add_defined(&def);
}

tuff_hit test_point(tuff_dvec3 at) {
    tuff_hit hit;
    OK(tuff_test_point(context, world, entities, &(tuff_point){at, 0}, &filter, &hit));
    return hit;
}

bool box_overlaps(tuff_dvec3 at, tuff_vec3 half) {
    tuff_hit hit;
    OK(tuff_overlap_box(context, world, entities, &(tuff_box){at, half, 0}, &filter, &hit));
    return hit.flags;
}

bool sphere_overlaps(tuff_dvec3 at, double radius) {
    const tuff_sphere sphere = {at, (float)radius, 0};
    tuff_hit hit;
    OK(tuff_overlap_sphere(context, world, entities, &sphere, &filter, &hit));
    return hit.flags;
}

tuff_hit cast_ray(tuff_dvec3 from, tuff_vec3 direction, double length) {
    const tuff_ray ray = {from, direction, (float)length, 0};
    tuff_hit hit;
    OK(tuff_cast_ray(context, world, entities, &ray, &filter, &hit));
    return hit;
}

tuff_hit cast_box(tuff_dvec3 from, tuff_vec3 half, tuff_vec3 direction, double length) {
    const tuff_box_cast cast = {from, direction, (float)length, half, 0};
    tuff_hit hit;
    OK(tuff_cast_box(context, world, entities, &cast, &filter, &hit));
    return hit;
}

tuff_hit cast_sphere(tuff_dvec3 from, double radius, tuff_vec3 direction, double length) {
    const tuff_sphere_cast cast = {from, direction, (float)length, (float)radius, 0};
    tuff_hit hit;
    OK(tuff_cast_sphere(context, world, entities, &cast, &filter, &hit));
    return hit;
}

tuff_move_result move_box(tuff_dvec3 from, tuff_vec3 half, tuff_vec3 motion) {
    const tuff_move move = {from, half, motion, motion, 0};
    tuff_move_result result;
    OK(tuff_move_box(context, world, entities, &move, &mover, &result));
    return result;
}

tuff_move_result walk(tuff_dvec3 from, tuff_vec3 motion, int ticks) {
    tuff_move_result result = {.center = from};
    while (ticks-- > 0) {
        result = move_box(result.center, PLAYER, motion);
    }
    return result;
}
