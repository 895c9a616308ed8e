#include "ships/yard.h"

tuff_quat turn_about(vec axis, double degrees) {
    const double half = degrees * acos(-1.0) / 360;
    const tuff_vec3 part = vec3_of(vec_scale(vec_unit(axis), sin(half)));
    return (tuff_quat){part.x, part.y, part.z, (float)cos(half)};
}

tuff_quat random_turn(generator *g) {
    const vec any = random_vec(g, -1, 1), axis = random_one_in(g, 4) ? VEC(0, 1, 0) : any;
    return turn_about(axis, random_one_in(g, 8) ? 90 : random_real(g, 0, 360));
}

vec turned(tuff_quat by, vec v) {
    const vec part = VEC_OF(by), across = vec_cross(part, v);
    return vec_step(v, vec_step(vec_cross(part, across), across, by.w),
                    2 / (vec_dot(part, part) + (double)by.w * by.w));
}

vec unturned(tuff_quat by, vec v) {
    return turned((tuff_quat){by.x, by.y, by.z, -by.w}, v);
}

tuff_world *box_grid(tuff_cell from, tuff_cell to, int id) {
    tuff_world *grid = NULL;
    OK(tuff_world_create(context, blocks, &grid));
    OK(tuff_world_fill(context, grid, from, to, (tuff_block)id));
    return grid;
}

tuff_prop *wedge_prop(void) {
    tuff_shape *shape = NULL;
    tuff_prop *prop = NULL;
    OK(tuff_shape_from_planes(context, &(tuff_plane){{-1, 1, -0.0f}, 0}, 1, &shape));
    OK(tuff_prop_create(context, shape, (tuff_bounds){.max = CUBE(WEDGE_SIZE)}, &prop));
    tuff_shape_destroy(shape);
    return prop;
}

void scatter_blocks(generator *g, tuff_world *grid, int size, int one_in, int last, model *known) {
    for (int i = 0; i < size * size * size; i++) {
        const int x = i % size, y = i / size % size, z = i / size / size;
        const int any = random_int(g, STONE, last), id = random_one_in(g, 2) ? STONE : any;
        const uint8_t placed = (uint8_t)(random_one_in(g, one_in) ? id : 0);
        OK(tuff_world_set_cell(context, grid, CELL(x, y, z), placed));
        if (known) {
            known->cells[x][y][z] = placed;
        }
    }
}

tuff_entity launch(tuff_entity_kind kind, const tuff_world *grid, const tuff_prop *prop,
                   tuff_dvec3 at, tuff_quat rotation) {
    tuff_entity_def def = tuff_default_entity_def();
    tuff_ship ship = tuff_default_ship();
    tuff_entity id = TUFF_NO_ENTITY;
    def.kind = kind;
    def.center = at;
    ship.grid = grid;
    ship.prop = prop;
    ship.rotation = rotation;
    OK(tuff_entities_add_ships(context, entities, &def, &ship, 1, &id));
    OK(tuff_entities_commit(context, entities));
    return id;
}

void move_to(tuff_entity id, vec at) {
    const tuff_entity_arrays rows = tuff_entities_edit(entities);
    size_t row = 0;
    tuff_entities_find(entities, id, &row);
    rows.x[row] = at.v[0];
    rows.y[row] = at.v[1];
    rows.z[row] = at.v[2];
    OK(tuff_entities_commit(context, entities));
}

tuff_collider random_collider(generator *g, vec around, double reach) {
    tuff_collider made = tuff_default_collider();
    const vec offset = random_vec(g, -reach, reach);
    made.center = dvec3_of(vec_add(around, offset));
    made.kind = (tuff_collider_kind)random_int(g, 0, TUFF_COLLIDER_TURNED_BOX);
    made.half = vec3_of(random_vec(g, 0.1, 1));
    made.radius = (float)random_real(g, 0.1, 0.8);
    made.axis = vec3_of(random_vec(g, -0.7, 0.7));
    made.rotation = random_turn(g);
    made.direction = vec3_of(vec_sub(random_vec(g, -4, 4), offset));
    made.length = (float)random_real(g, 0, 2 * reach);
    return made;
}

vec in_world(pose ship, vec point) {
    return vec_add(ship.at, turned(ship.rotation, point));
}

probe probe_in(pose ship, const tuff_collider *c) {
    probe p = {.center = unturned(ship.rotation, vec_sub(VEC_OF(c->center), ship.at)),
               .direction = unturned(ship.rotation, vec_unit(VEC_OF(c->direction))),
               .length = c->length};
    const bool is_box = c->kind == TUFF_COLLIDER_BOX || c->kind == TUFF_COLLIDER_TURNED_BOX;
    for (int a = 0; is_box && a < 3; a++) {
        const vec arm = vec_axis(a, VEC_OF(c->half).v[a]);
        p.arms[a] =
            unturned(ship.rotation, c->kind == TUFF_COLLIDER_BOX ? arm : turned(c->rotation, arm));
    }
    if (c->kind == TUFF_COLLIDER_CAPSULE) {
        p.arms[0] = unturned(ship.rotation, VEC_OF(c->axis));
    }
    p.radius = is_box || c->kind == TUFF_COLLIDER_POINT ? 0 : c->radius;
    return p;
}

model *model_of_palette(void) {
    model *known = must_allocate(1, sizeof *known);
    tuff_blocks *unused = NULL;
    OK(tuff_blocks_create(context, &unused));
    palette_define(context, unused, known->types, SPLIT_CUBE, 0);
    tuff_blocks_destroy(unused);
    known->chunk_dim = TUFF_CHUNK_DIM;
    return known;
}

void release_model(model *known) {
    for (size_t i = 0; i < COUNT_OF(known->types) * 4; i++) {
        free(known->types[i / 4].parts[i % 4].solid.hulls);
    }
    free(known);
}

size_t row_of(tuff_entity id) {
    size_t row = 0;
    EXPECT(tuff_entities_find(entities, id, &row));
    return row;
}

void steer(tuff_entity id, tuff_vec3 velocity, tuff_vec3 spin) {
    const size_t row = row_of(id);
    tuff_ship ship = tuff_entities_get_ship(entities, id);
    ship.spin = spin;
    OK(tuff_entities_set_ships(context, entities, &id, &ship, 1));
    const tuff_entity_arrays rows = tuff_entities_edit(entities);
    rows.velocity_x[row] = velocity.x;
    rows.velocity_y[row] = velocity.y;
    rows.velocity_z[row] = velocity.z;
    OK(tuff_entities_commit(context, entities));
}

tuff_dvec3 place_of(tuff_entity id) {
    const tuff_entity_view now = tuff_entities_view(entities);
    const size_t row = row_of(id);
    return AT(now.x[row], now.y[row], now.z[row]);
}

unsigned flags_of(tuff_entity id) {
    return tuff_entities_view(entities).move_flags[row_of(id)];
}
