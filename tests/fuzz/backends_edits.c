#include "fuzz/backends.h"

#include <math.h>

static tuff_cell draw_cell(player *self) {
    int divisor = draw_byte(self) < 224 ? 32 : 6;
    tuff_cell cell = self->origin;
    cell.x += (int8_t)draw_byte(self) / divisor;
    cell.y += (int8_t)draw_byte(self) / divisor;
    cell.z += (int8_t)draw_byte(self) / divisor;
    return cell;
}

static tuff_block draw_block(player *self) {
    return draw_byte(self) % BLOCK_TYPES;
}

static tuff_bounds draw_bounds(player *self) {
    float reach = draw_byte(self) < 192 ? 0.5f : 1.5f;
    tuff_vec3 a = draw_vector(self, reach);
    tuff_vec3 b = draw_vector(self, reach);
    return (tuff_bounds){{0.5f - fabsf(a.x), 0.5f - fabsf(a.y), 0.5f - fabsf(a.z)},
                         {0.5f + fabsf(b.x), 0.5f + fabsf(b.y), 0.5f + fabsf(b.z)}};
}

static tuff_status define_part(player *self) {
    tuff_block id = draw_block(self);
    uint8_t options = draw_byte(self);
    tuff_part part = tuff_default_part();
    part.form = (tuff_part_form)(options % 3);
    part.sensor = options >= 224;
    part.collision_layers = draw_layers(self, part.collision_layers);
    part.collision_mask = draw_layers(self, 0);
    part.audio_mask = draw_layers(self, 0);
    tuff_bounds boxes[3];
    tuff_plane planes[3];
    tuff_shape *shape = NULL;
    size_t count = 1 + draw_byte(self) % 3u;
    for (size_t i = 0; i < count; i++) {
        boxes[i] = draw_bounds(self);
        planes[i].normal = draw_vector(self, 1);
        planes[i].distance = draw_number(self, 1);
    }
    part.boxes = boxes;
    part.box_count = count;
    if (part.form == TUFF_PART_SHAPE) {
        tuff_shape_from_planes(self->context, planes, count, &shape);
        part.shape = shape;
        part.bounds = options & 16 ? boxes[0] : part.bounds;
    }
    tuff_status status = options & 8
                             ? tuff_blocks_add_part(self->context, self->blocks, id, &part)
                             : tuff_blocks_define(self->context, self->blocks, id, &part, 1);
    tuff_shape_destroy(shape);
    return status;
}

static tuff_status set_cells(player *self) {
    tuff_cell cells[MOST_ROWS];
    tuff_block ids[MOST_ROWS];
    size_t count = 1 + draw_byte(self) % (size_t)MOST_ROWS;
    self->noise = draw_byte(self);
    for (size_t i = 0; i < count; i++) {
        cells[i] = draw_cell(self);
        ids[i] = draw_block(self);
    }
    return tuff_world_set_cells(self->context, self->world, cells, count, ids);
}

static tuff_status fill(player *self) {
    tuff_cell from = draw_cell(self);
    tuff_cell to = draw_cell(self);
    return tuff_world_fill(self->context, self->world, from, to, draw_block(self));
}

static tuff_status drop_chunk(player *self) {
    return tuff_world_drop_chunk(self->context, self->world, tuff_chunk_of(draw_cell(self)));
}

static tuff_status add_entities(player *self) {
    tuff_entity_def defs[MOST_ROWS];
    size_t room = MOST_LISTED - tuff_entities_view(self->entities).count;
    size_t count = 1 + draw_byte(self) % 12u;
    count = count < room ? count : room;
    self->noise = draw_byte(self);
    for (size_t i = 0; i < count; i++) {
        tuff_entity_def *def = &defs[i];
        *def = tuff_default_entity_def();
        def->center = draw_place(self);
        def->half = draw_half(self);
        def->velocity = draw_vector(self, 16);
        def->kind = (tuff_entity_kind)(draw_byte(self) % 3);
        def->collision_layers = def->render_layers = draw_layers(self, TUFF_LAYERS_ALL);
        def->collision_mask = def->audio_mask = draw_layers(self, 0);
    }
    return tuff_entities_add(self->context, self->entities, defs, count, self->out.entity);
}

static tuff_quat draw_rotation(player *self) {
    const tuff_vec3 axis = draw_vector(self, 0.5f);
    const float rest = 1 - (axis.x * axis.x + axis.y * axis.y + axis.z * axis.z);
    return (tuff_quat){axis.x, axis.y, axis.z, sqrtf(fabsf(rest))};
}

/** Gives an entity a small grid in place of its box. */
static tuff_status make_ship(player *self) {
    const tuff_entity id = draw_entity(self);
    tuff_world *grid = NULL;
    tuff_status status = tuff_world_create(self->context, self->blocks, &grid);
    for (int fills = draw_byte(self) % 4; status == TUFF_OK && fills >= 0; fills--) {
        const uint8_t from = draw_byte(self), size = draw_byte(self);
        const tuff_cell min = {from % 4 - 3, from / 4 % 4 - 3, from / 16 % 4 - 3},
                        max = {min.x + size % 6, min.y + size / 6 % 2, min.z + size / 12 % 6};
        status = tuff_world_fill(self->context, grid, min, max, draw_block(self));
    }
    tuff_ship ship = tuff_default_ship();
    ship.grid = grid;
    ship.rotation = draw_rotation(self);
    ship.spin = draw_vector(self, 1);
    status =
        status ? status : tuff_entities_set_ships(self->context, self->entities, &id, &ship, 1);
    tuff_world_destroy(grid);
    return status;
}

static tuff_status remove_entity(player *self) {
    tuff_entity id = draw_entity(self);
    return tuff_entities_remove(self->context, self->entities, &id, 1);
}

tuff_status play_edit(player *self) {
    static tuff_status (*const edits[])(player *) = {
        define_part, set_cells, fill, drop_chunk, add_entities, remove_entity, make_ship};
    tuff_status status = edits[draw_byte(self) % (sizeof edits / sizeof *edits)](self);
    REQUIRE(tuff_entities_commit(self->context, self->entities) == TUFF_OK);
    return status;
}
