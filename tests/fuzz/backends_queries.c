#include "fuzz/backends.h"

/** The rows of a batch, with what any kind of query reads. */
typedef struct question {
    size_t count;
    const tuff_entities *entities;
    tuff_filter filter;
    tuff_mover mover;
    tuff_dvec3 at[MOST_ROWS], to[MOST_ROWS];
    tuff_vec3 halves[MOST_ROWS], directions[MOST_ROWS];
    float radii[MOST_ROWS], lengths[MOST_ROWS];
    tuff_layers layers[MOST_ROWS];
    tuff_entity ignore[MOST_ROWS];
    tuff_boxes boxes;
} question;

static void draw_options(player *self, question *q) {
    uint8_t options = draw_byte(self);
    q->entities = options & 1 ? self->entities : NULL;
    q->filter = tuff_default_filter();
    q->mover = tuff_default_mover();
    q->filter.layers = q->mover.layers = draw_layers(self, TUFF_LAYERS_ALL);
    q->filter.mask = q->mover.mask = draw_layers(self, 0);
    q->filter.sensors = q->mover.edge_guard = (options & 6) == 6;
    q->filter.unloaded = q->mover.unloaded = (tuff_unloaded)((options & 24) == 24);
    q->filter.row_layers = (options & 96) == 96 ? q->layers : NULL;
    q->mover.mode = (tuff_move_mode)(options >> 7);
    q->mover.step = draw_size(self, 1);
    q->mover.snap = draw_size(self, 1);
    q->mover.max_slope = 46 + draw_number(self, 44);
}

static void draw_question(player *self, question *q) {
    draw_options(self, q);
    q->count = draw_byte(self) % (size_t)MOST_ROWS;
    uint8_t seed = draw_byte(self), sharing = draw_byte(self);
    /* The script spells out the first row. With a seed, the others cost it no bytes. */
    for (size_t i = 0; i < q->count; i++) {
        q->at[i] = draw_place(self);
        q->to[i] = draw_place(self);
        q->halves[i] = draw_half(self);
        q->directions[i] = draw_vector(self, sharing & 4 ? 8 : 1);
        q->radii[i] = draw_size(self, 2);
        q->lengths[i] = draw_size(self, 32);
        q->layers[i] = draw_layers(self, TUFF_LAYERS_ALL);
        q->ignore[i] = draw_entity(self);
        self->noise = i == 0 ? seed : self->noise;
    }
    q->boxes = (tuff_boxes){.count = q->count,
                            .center = tuff_positions_interleaved(q->at, 0),
                            .half = q->halves[0],
                            .ignore = sharing & 2 ? q->ignore : NULL};
    if (sharing & 1) {
        q->boxes.halves = tuff_vectors_interleaved(q->halves, 0);
    }
}

static tuff_hits every_output(outcome *out) {
    return (tuff_hits){out->flags,
                       out->distance,
                       tuff_positions_out_interleaved(out->point, 0),
                       tuff_vectors_out_interleaved(out->normal, 0),
                       out->cell,
                       out->block,
                       out->part,
                       out->entity};
}

static tuff_status ask_for_hits(player *self, const question *q, int kind) {
    const tuff_hits hits = every_output(&self->out);
    const tuff_boxes *b = &q->boxes;
    tuff_vectors along = tuff_vectors_interleaved(q->directions, 0);
    tuff_points points = {b->count, b->center, b->ignore};
    tuff_spheres spheres = {b->count, b->center, 0, q->radii, b->ignore};
    tuff_rays rays = {b->count, b->center, along, 0, q->lengths, b->ignore};
    tuff_box_casts box_casts = {b->count,   b->center, along,     0,
                                q->lengths, b->half,   b->halves, b->ignore};
    tuff_sphere_casts sphere_casts = {b->count,   b->center, along,    0,
                                      q->lengths, 0,         q->radii, b->ignore};
    tuff_sounds sounds = {b->count, b->center, tuff_positions_interleaved(q->to, 0),
                          0,        q->layers, b->ignore};
#define ASK(call, rows) call(self->context, self->world, q->entities, rows, &q->filter, &hits)
    return kind == 0   ? ASK(tuff_test_points, &points)
           : kind == 1 ? ASK(tuff_overlap_boxes, b)
           : kind == 2 ? ASK(tuff_overlap_spheres, &spheres)
           : kind == 3 ? ASK(tuff_cast_rays, &rays)
           : kind == 4 ? ASK(tuff_test_rays, &rays)
           : kind == 5 ? ASK(tuff_cast_boxes, &box_casts)
           : kind == 6 ? ASK(tuff_cast_spheres, &sphere_casts)
                       : ASK(tuff_test_sounds, &sounds);
}

static tuff_status ask_for_lists(player *self, const question *q, int kind) {
    outcome *out = &self->out;
    if (kind == 0) {
        tuff_sensed sensed = {out->flags, out->layers};
        return tuff_sense_boxes(self->context, self->world, q->entities, &q->boxes, &q->filter,
                                &sensed);
    }
    tuff_contacts contacts = {MOST_LISTED, 0,          out->row,
                              out->cell,   out->block, out->part,
                              out->entity, out->flags, kind == 1 ? NULL : &out->stages};
    tuff_status status = tuff_find_contacts(self->context, self->world, q->entities, &q->boxes,
                                            &q->filter, &contacts);
    out->count = contacts.count;
    return status;
}

static tuff_status ask_mover(player *self, const question *q, int kind) {
    outcome *out = &self->out;
    const tuff_move_results results = {.center = tuff_positions_out_interleaved(out->point, 0),
                                       .flags = out->move_flags,
                                       .velocity = tuff_vectors_out_interleaved(out->velocity, 0),
                                       .ground_normal =
                                           tuff_vectors_out_interleaved(out->normal, 0),
                                       .support_cell = out->cell,
                                       .support_block = out->block,
                                       .support_entity = out->entity,
                                       .stepped = out->distance,
                                       .sensed = q->boxes.ignore ? out->layers : NULL};
    const tuff_boxes *b = &q->boxes;
    if (kind == 0) {
        tuff_unsticks boxes = {b->count, b->center, b->half, b->halves, .limits = q->radii};
        return tuff_unstick_boxes(self->context, self->world, q->entities, &boxes, &q->mover,
                                  &results);
    }
    if (kind == 1) {
        tuff_step_def def = tuff_default_step_def();
        def.mover = q->mover;
        return tuff_step_entities(self->context, self->world, self->entities, &def, &results);
    }
    if (kind == 2) {
        tuff_tick_def def = tuff_default_tick_def();
        def.mover = q->mover;
        def.fluid_layers = q->count % 2 ? q->layers[0] : 0;
        tuff_tick_results ticked = tuff_default_tick_results();
        ticked.moved = results;
        ticked.crushed_by = out->other;
        return tuff_tick_entities(self->context, self->world, self->entities, &def, &ticked);
    }
    tuff_moves moves = {b->count,
                        b->center,
                        b->half,
                        b->halves,
                        tuff_vectors_interleaved(q->directions, 0),
                        .ignore = b->ignore,
                        .row_layers = q->filter.row_layers};
    return tuff_move_boxes(self->context, self->world, q->entities, &moves, &q->mover, &results);
}

static tuff_status ask_entities(player *self, const question *q, int kind) {
    outcome *out = &self->out;
    tuff_pairs pairs = {MOST_LISTED, .first = out->entity, .second = out->other};
    tuff_neighbor_def neighbors = {(uint32_t)q->count, q->mover.step};
    tuff_area_events events = {MOST_LISTED, 0, out->entity, out->other, out->flags};
    tuff_plane planes[2] = {{q->directions[0], q->radii[0]}, {q->directions[1], q->radii[1]}};
    tuff_camera camera = {q->at[0], planes, 2, q->filter.mask};
    tuff_visible visible = {MOST_LISTED, 0, out->row, out->entity};
    tuff_status status =
        kind == 0 ? tuff_find_pairs(self->context, self->entities, &pairs)
        : kind == 1
            ? tuff_find_neighbors(self->context, self->entities, &neighbors, out->row, &pairs)
        : kind == 2 ? tuff_take_area_events(self->context, self->entities, &events)
                    : tuff_cull_entities(self->context, self->entities, &camera, &visible);
    if (status == TUFF_OK && kind < 2) {
        status = tuff_measure_pairs(self->context, self->entities, &pairs, out->distance,
                                    tuff_vectors_out_interleaved(out->normal, 0));
    }
    out->count = pairs.count + events.count + visible.count;
    return status;
}

static tuff_status ask_distances(player *self, const question *q) {
    const tuff_hits hits = every_output(&self->out);
    tuff_distances points = tuff_default_distances();
    points.count = q->count;
    points.position = q->boxes.center;
    points.limits = q->lengths;
    points.ignore = q->boxes.ignore;
    return tuff_find_distances(self->context, self->world, q->entities, &points, &q->filter, &hits);
}

static tuff_status ask_piercing(player *self, const question *q) {
    outcome *out = &self->out;
    const tuff_rays rays = {q->count, q->boxes.center, tuff_vectors_interleaved(q->directions, 0),
                            0,        q->lengths,      q->boxes.ignore};
    tuff_piercing piercing = tuff_default_piercing();
    piercing.max_hits = (uint32_t)q->count % 4;
    piercing.budget = 4 * q->mover.step;
    piercing.block_costs = q->radii;
    piercing.block_cost_count = q->count % 3 * 4;
    piercing.margin = q->mover.snap;
    tuff_pierced list = tuff_default_pierced();
    list.capacity = MOST_LISTED;
    list.row = out->row;
    list.entry = out->distance;
    list.exit = &out->normal->x;
    list.cell = out->cell;
    list.block = out->block;
    list.part = out->part;
    list.entity = out->entity;
    list.flags = out->flags;
    list.distance = &out->velocity[0].x;
    list.spent = &out->velocity[MOST_LISTED / 2].x;
    tuff_status status = tuff_pierce_rays(self->context, self->world, q->entities, &rays, &piercing,
                                          &q->filter, &list);
    out->count = list.count;
    return status;
}

static tuff_status ask_cameras(player *self, const question *q) {
    tuff_hits hits = every_output(&self->out);
    hits.point.x = q->count % 4 ? NULL : hits.point.x;
    tuff_quat rotations[MOST_ROWS];
    for (size_t i = 0; i < q->count; i++) {
        rotations[i] =
            (tuff_quat){q->directions[i].x, q->directions[i].y, q->directions[i].z, q->radii[i]};
    }
    tuff_cameras cameras = tuff_default_cameras();
    cameras.count = q->count % 3 + 1;
    cameras.count = cameras.count < q->count ? cameras.count : q->count;
    cameras.position = q->boxes.center;
    cameras.rotations = rotations;
    cameras.ignore = q->boxes.ignore;
    tuff_ray_pattern pattern = tuff_default_ray_pattern();
    pattern.width = 3;
    pattern.height = (uint32_t)(MOST_LISTED / 3 / (q->count % 3 + 1));
    pattern.length = q->lengths[0];
    pattern.planar_depth = q->boxes.ignore != NULL;
    if (q->count % 2) {
        pattern.height = pattern.height < MOST_ROWS / 3 ? pattern.height : MOST_ROWS / 3;
        pattern.directions = tuff_vectors_interleaved(q->directions, 0);
    }
    return tuff_cast_cameras(self->context, self->world, q->entities, &cameras, &pattern,
                             &q->filter, &hits);
}

static tuff_status ask_drawing(player *self, const question *q) {
    outcome *out = &self->out;
    tuff_drawing drawing = tuff_default_drawing();
    drawing.primitive = (tuff_primitive)(q->count % 2);
    drawing.capacity = MOST_LISTED / 3;
    drawing.corners = out->point;
    drawing.row = out->row;
    drawing.cell = out->cell;
    drawing.entity = out->entity;
    drawing.flags = out->flags;
    tuff_status status = tuff_draw_in_boxes(self->context, self->world, q->entities, &q->boxes,
                                            &q->filter, &drawing);
    out->count = drawing.count;
    return status;
}

static tuff_status ask_nearest(player *self, const question *q) {
    const tuff_points points = {(q->count + 1) / 2, q->boxes.center, q->boxes.ignore};
    tuff_nearest_def def = tuff_default_nearest_def();
    def.max_hits = (uint32_t)(q->count % (2 * MOST_LISTED / MOST_ROWS)) + 1;
    def.limits = q->lengths;
    const tuff_nearest out = {sizeof out, self->out.flags, self->out.row, self->out.entity,
                              self->out.distance};
    return tuff_find_nearest(self->context, self->entities, &points, &def, &q->filter, &out);
}

static tuff_status ask_sensors(player *self, const question *q, int kind) {
    return (kind == 0   ? ask_distances
            : kind == 1 ? ask_piercing
            : kind == 2 ? ask_cameras
            : kind == 3 ? ask_drawing
                        : ask_nearest)(self, q);
}

static tuff_status ask_colliders(player *self, const question *q, int kind) {
    outcome *out = &self->out;
    uint8_t kinds[MOST_ROWS];
    tuff_vec3 axes[MOST_ROWS];
    tuff_quat rotations[MOST_ROWS];
    tuff_colliders colliders = tuff_default_colliders();
    colliders.kind = (tuff_collider_kind)(draw_byte(self) % 6);
    colliders.kinds = colliders.kind > TUFF_COLLIDER_TURNED_BOX ? kinds : NULL;
    for (size_t i = 0; i < q->count; i++) {
        kinds[i] = draw_byte(self) % 6;
        axes[i] = draw_vector(self, 2);
        rotations[i] = (tuff_quat){axes[i].x, axes[i].y, axes[i].z, draw_number(self, 2)};
    }
    colliders.count = q->count;
    colliders.center = q->boxes.center;
    colliders.half = q->boxes.half;
    colliders.halves = q->boxes.halves;
    colliders.radii = q->radii;
    colliders.axes = tuff_vectors_interleaved(axes, 0);
    colliders.rotations = rotations;
    colliders.direction = tuff_vectors_interleaved(q->directions, 0);
    colliders.lengths = q->lengths;
    colliders.ignore = q->boxes.ignore;
    if (kind < 2) {
        const tuff_hits hits = every_output(out);
        return (kind ? tuff_cast_colliders : tuff_overlap_colliders)(
            self->context, self->world, q->entities, &colliders, &q->filter, &hits);
    }
    tuff_contact_list list = {sizeof list,   MOST_LISTED, 0,          out->row,
                              out->cell,     out->block,  out->part,  out->entity,
                              out->distance, out->normal, out->flags, NULL};
    tuff_status status =
        tuff_list_contacts(self->context, self->world, q->entities, &colliders, &q->filter, &list);
    out->count = list.count;
    return status;
}

static tuff_status separate(player *self, const question *q) {
    tuff_separate_def def = tuff_default_separate_def();
    def.limit = q->radii[0];
    def.mover = q->mover;
    return tuff_separate_entities(self->context, self->world, self->entities, &def, NULL);
}

static tuff_status ask_ship(player *self, const question *q) {
    outcome *out = &self->out;
    tuff_hit hit = {0};
    const tuff_status status =
        q->count % 2 ? tuff_overlap_ship(self->context, self->world, self->entities, q->ignore[0],
                                         &q->filter, &hit)
                     : tuff_cast_ship(self->context, self->world, self->entities, q->ignore[0],
                                      q->directions[0], q->lengths[0], &q->filter, &hit);
    out->flags[0] = (uint8_t)hit.flags;
    out->distance[0] = hit.distance;
    out->normal[0] = hit.normal;
    out->cell[0] = hit.cell;
    out->entity[0] = hit.entity;
    return status;
}

tuff_status play_query(player *self) {
    int kind = draw_byte(self) % 32;
    question q = {0};
    draw_question(self, &q);
    tuff_status status = kind < 8    ? ask_for_hits(self, &q, kind)
                         : kind < 11 ? ask_for_lists(self, &q, kind - 8)
                         : kind < 15 ? ask_entities(self, &q, kind - 11)
                         : kind < 22 ? ask_mover(self, &q, kind - 15)
                         : kind < 27 ? ask_sensors(self, &q, kind - 22)
                         : kind < 30 ? ask_colliders(self, &q, kind - 27)
                         : kind < 31 ? separate(self, &q)
                                     : ask_ship(self, &q);
    self->out.hash = tuff_entities_hash(self->entities);
    return status;
}
