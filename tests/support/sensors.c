#include "support/sensors.h"

#include <stdlib.h>

#include "support/columns.h"
#include "support/host_mode.h"

#define CALL(k, function, ...)                                                                     \
    (host_mode_enter((k)->in.how.host_mode),                                                       \
     MUST((k)->context, function((k)->context, (k)->in.scene->world, (k)->entities, __VA_ARGS__)), \
     host_mode_leave((k)->in.how.host_mode))

typedef struct call {
    const sensor_batch *batch;
    columns in;
    tuff_context *context;
    const tuff_entities *entities;
    tuff_filter filter;
    tuff_positions positions;
    const tuff_entity *ignore;
    answer *answers;
    sensed_item **items;
    size_t *item_count;
} call;

scene *sensor_scene_create(uint64_t seed) {
    scene_def def = scene_def_from_seed(seed);
    if (def.middle.x == WORLD_EDGE && def.last_type > FOUR_PARTS) {
        def.last_type = FOUR_PARTS;
    }
    return scene_create(def);
}

static void draw_piercing(generator *g, sensor_batch *b) {
    static const float costs[] = {0, 1, 0.5f, 0, 3, 0.25f, 2, 2, INFINITY, 0.125f};
    const bool wide = random_one_in(g, 2);
    b->piercing.max_hits = random_one_in(g, 3) ? (uint32_t)random_int(g, 1, 6) : 0;
    if (random_one_in(g, 3)) {
        b->piercing.block_costs = costs;
        b->piercing.block_cost_count = COUNT_OF(costs);
        b->piercing.block_cost = 1.5f;
        b->piercing.entity_cost = 0.75f;
    }
    for (row *r = b->rows.rows; r < b->rows.rows + b->rows.count; r++) {
        r->radius = wide ? (float)random_int(g, 0, 4) / 4 : 0;
        r->velocity.x = random_one_in(g, 8) ? INFINITY : (float)random_real(g, 0, 6);
    }
}

sensor_batch sensor_batch_random(scene *s, sensor_kind kind, size_t count) {
    generator *g = &s->random;
    sensor_batch b = {.kind = kind,
                      .rows =
                          batch_random(s, kind == SENSOR_DRAWING ? QUERY_BOX : QUERY_RAY, count),
                      .piercing = tuff_default_piercing(),
                      .pattern = tuff_default_ray_pattern()};
    if (kind == SENSOR_PIERCE) {
        draw_piercing(g, &b);
    }
    b.primitive = random_one_in(g, 2) ? TUFF_DRAW_EDGES : TUFF_DRAW_TRIANGLES;
    b.pattern.width = (uint32_t)random_int(g, 1, 9);
    b.pattern.height = (uint32_t)random_int(g, 1, 4);
    b.pattern.half_height = 0.5f;
    b.pattern.length = (float)random_int(g, 1, 24);
    for (row *r = b.rows.rows; r < b.rows.rows + count; r++) {
        if (kind == SENSOR_CAMERA) {
            r->velocity = vec3_of(vec_snap(random_vec(g, -1, 2), s->def.aligned ? 1 : 0x1p-20));
            r->radius = 1;
        } else if (kind == SENSOR_DRAWING) {
            r->half = vec3_of(vec_snap(vec_scale(VEC_OF(r->half), 0.5), 0x1p-8));
        } else if (kind == SENSOR_NEAREST) {
            r->length = fminf(r->length, TUFF_MAX_SIZE);
        } else if (kind == SENSOR_DISTANCE && random_one_in(g, 4)) {
            r->at.v[1] += random_int(g, 4, 16);
        }
    }
    return b;
}

static void add_item(const call *k, size_t index, sensed_item item) {
    const size_t count = (*k->item_count)++;
    if ((count & (count + 1)) == 0) {
        sensed_item *grown = realloc(*k->items, 2 * (count + 1) * sizeof item);
        if (!grown) {
            abort();
        }
        *k->items = grown;
    }
    answer_localize(k->in.scene, &item.answer);
    (*k->items)[count] = item;
    k->answers[index].contact_hash = hash_bytes(k->answers[index].contact_hash, &item, sizeof item);
    k->answers[index].contact_count++;
}

static answer read_owner(size_t i, const tuff_cell *cells, const tuff_block *blocks,
                         const uint8_t *parts, const tuff_entity *entities) {
    answer a = {.part = parts[i]};
    tuff_block block;
    read_element(blocks, i, &block, sizeof block);
    read_element(cells, i, &a.cell, sizeof a.cell);
    read_element(entities, i, &a.entity, sizeof a.entity);
    a.block = block;
    return a;
}

static tuff_hits make_hits(columns *c) {
    return (tuff_hits){column_out(c, 0, 1),
                       column_out(c, 0, sizeof(float)),
                       positions_out(c),
                       vectors_out(c, 0),
                       column_out(c, 0, sizeof(tuff_cell)),
                       column_out(c, 0, sizeof(tuff_block)),
                       column_out(c, 0, 1),
                       column_out(c, 0, sizeof(tuff_entity))};
}

static answer read_hit(const columns *c, const tuff_hits *hits, size_t i) {
    answer a = read_owner(i, hits->cell, hits->block, hits->part, hits->entity);
    a.flags = hits->flags[i];
    read_element(hits->distance, i, &a.distance, sizeof a.distance);
    a.point = a.flags & TUFF_HIT_INVALID ? VEC(0, 0, 0) : read_position(c, hits->point, i);
    a.normal = read_vector(hits->normal, i);
    return a;
}

static void ask_distances(call *k) {
    const row *first = k->in.batch->rows;
    if (k->batch->one_by_one) {
        const tuff_point point = {scene_place(k->in.scene, first->at), first->ignore};
        tuff_hit hit;
        CALL(k, tuff_find_distance, &point, first->length, &k->filter, &hit);
        *k->answers = (answer){.point = scene_local(k->in.scene, hit.point),
                               .cell = hit.cell,
                               .entity = hit.entity,
                               .normal = hit.normal,
                               .distance = hit.distance,
                               .flags = hit.flags,
                               .block = hit.block,
                               .part = hit.part};
        answer_localize(k->in.scene, k->answers);
        return;
    }
    tuff_distances points = tuff_default_distances();
    points.count = k->in.batch->count;
    points.position = k->positions;
    points.limit = first->length;
    points.limits = VARIES(&k->in, length) ? COLUMN(&k->in, length) : NULL;
    points.ignore = k->ignore;
    const tuff_hits hits = make_hits(&k->in);
    CALL(k, tuff_find_distances, &points, &k->filter, &hits);
    for (size_t i = 0; i < points.count; i++) {
        k->answers[i] = read_hit(&k->in, &hits, i);
        answer_localize(k->in.scene, &k->answers[i]);
    }
}

static void call_pierce(const call *k, const tuff_rays *rays, const tuff_piercing *piercing,
                        tuff_pierced *out) {
    const row *r = k->in.batch->rows;
    if (k->batch->one_by_one) {
        const tuff_ray ray = {scene_place(k->in.scene, r->at), r->direction, r->length, r->ignore};
        CALL(k, tuff_pierce_ray, &ray, piercing, &k->filter, out);
    } else {
        CALL(k, tuff_pierce_rays, rays, piercing, &k->filter, out);
    }
}

static void ask_pierce(call *k) {
    columns *c = &k->in;
    const tuff_rays rays = {.count = c->batch->count,
                            .origin = k->positions,
                            .direction = vectors_in(c, offsetof(row, direction)),
                            .lengths = COLUMN(c, length),
                            .ignore = k->ignore};
    tuff_piercing piercing = k->batch->piercing;
    piercing.budgets = COLUMN(c, velocity.x);
    piercing.margin = c->batch->rows->radius;
    piercing.margins = VARIES(c, radius) ? COLUMN(c, radius) : NULL;
    tuff_pierced out = tuff_default_pierced();
    out.flags = column_out(c, 0, 1);
    out.distance = column_out(c, 0, sizeof(float));
    out.spent = column_out(c, 0, sizeof(float));
    call_pierce(k, &rays, &piercing, &out);
    for (size_t i = 0; i < rays.count; i++) {
        k->answers[i].flags = out.flags[i];
        read_element(out.distance, i, &k->answers[i].distance, sizeof(float));
        read_element(out.spent, i, &k->answers[i].velocity.x, sizeof(float));
    }
    columns list = {.batch = &(batch){.count = out.count}, .how.shift = c->how.shift};
    out.capacity = out.count;
    out.row = column_out(&list, 0, sizeof(uint32_t));
    out.entry = column_out(&list, 0, sizeof(float));
    out.exit = column_out(&list, 0, sizeof(float));
    out.cell = column_out(&list, 0, sizeof(tuff_cell));
    out.block = column_out(&list, 0, sizeof(tuff_block));
    out.part = column_out(&list, 0, 1);
    out.entity = column_out(&list, 0, sizeof(tuff_entity));
    call_pierce(k, &rays, &piercing, &out);
    MUST(k->context, out.count == out.capacity ? TUFF_OK : TUFF_ERROR_STATE);
    for (size_t i = 0; i < out.count; i++) {
        sensed_item item = {.answer = read_owner(i, out.cell, out.block, out.part, out.entity)};
        uint32_t index;
        read_element(out.row, i, &index, sizeof index);
        read_element(out.entry, i, &item.answer.distance, sizeof(float));
        read_element(out.exit, i, &item.answer.velocity.x, sizeof(float));
        add_item(k, index, item);
    }
    columns_free(&list);
}

static void ask_cameras(call *k) {
    const tuff_ray_pattern *pattern = &k->batch->pattern;
    const size_t rays = (size_t)pattern->width * pattern->height;
    const row *r = k->in.batch->rows;
    tuff_cameras cameras = tuff_default_cameras();
    cameras.count = k->in.batch->count;
    cameras.position = k->positions;
    _Static_assert(offsetof(row, radius) == offsetof(row, velocity) + sizeof(tuff_vec3),
                   "they make a quaternion");
    cameras.rotations = column_in(&k->in, offsetof(row, velocity), sizeof(tuff_quat));
    cameras.ignore = k->ignore;
    columns images = {
        .scene = k->in.scene, .batch = &(batch){.count = cameras.count * rays}, .how = k->in.how};
    const tuff_hits hits = make_hits(&images);
    if (k->batch->one_by_one) {
        const tuff_camera_pose pose = {scene_place(k->in.scene, r->at),
                                       {r->velocity.x, r->velocity.y, r->velocity.z, r->radius},
                                       r->ignore};
        CALL(k, tuff_cast_camera, &pose, pattern, &k->filter, &hits);
    } else {
        CALL(k, tuff_cast_cameras, &cameras, pattern, &k->filter, &hits);
    }
    for (size_t i = 0; i < cameras.count * rays; i++) {
        add_item(k, i / rays, (sensed_item){.answer = read_hit(&images, &hits, i)});
        k->answers[i / rays].flags |= hits.flags[i];
    }
    columns_free(&images);
}

static void call_draw(const call *k, const tuff_boxes *boxes, tuff_drawing *out) {
    const row *r = k->in.batch->rows;
    if (k->batch->one_by_one) {
        const tuff_box box = {scene_place(k->in.scene, r->at), r->half, r->ignore};
        CALL(k, tuff_draw_in_box, &box, &k->filter, out);
    } else {
        CALL(k, tuff_draw_in_boxes, boxes, &k->filter, out);
    }
}

static void ask_drawing(call *k) {
    const tuff_boxes boxes = {.count = k->in.batch->count,
                              .center = k->positions,
                              .halves = vectors_in(&k->in, offsetof(row, half)),
                              .ignore = k->ignore};
    const size_t corners = k->batch->primitive == TUFF_DRAW_EDGES ? 2 : 3;
    tuff_drawing out = tuff_default_drawing();
    out.primitive = k->batch->primitive;
    out.flags = column_out(&k->in, 0, 1);
    call_draw(k, &boxes, &out);
    columns list = {.batch = &(batch){.count = out.count}, .how.shift = k->in.how.shift};
    out.capacity = out.count;
    out.corners = column_out(&list, 0, corners * sizeof(tuff_dvec3));
    out.row = column_out(&list, 0, sizeof(uint32_t));
    out.cell = column_out(&list, 0, sizeof(tuff_cell));
    out.block = column_out(&list, 0, sizeof(tuff_block));
    out.part = column_out(&list, 0, 1);
    out.entity = column_out(&list, 0, sizeof(tuff_entity));
    call_draw(k, &boxes, &out);
    MUST(k->context, out.count == out.capacity ? TUFF_OK : TUFF_ERROR_STATE);
    for (size_t i = 0; i < boxes.count; i++) {
        k->answers[i].flags = out.flags[i];
    }
    for (size_t i = 0; i < out.count; i++) {
        sensed_item item = {.answer = read_owner(i, out.cell, out.block, out.part, out.entity)};
        uint32_t index;
        read_element(out.row, i, &index, sizeof index);
        for (size_t j = 0; j < corners; j++) {
            tuff_dvec3 corner;
            read_element(out.corners, i * corners + j, &corner, sizeof corner);
            item.corners[j] = scene_local(k->in.scene, corner);
        }
        add_item(k, index, item);
    }
    columns_free(&list);
}

static void ask_nearest(call *k) {
    enum { MOST = 3 };
    const row *first = k->in.batch->rows;
    const size_t count = k->in.batch->count;
    const tuff_entities *entities = k->in.scene->entities;
    const tuff_points points = {count, k->positions, k->ignore};
    const tuff_point point = {scene_place(k->in.scene, first->at), first->ignore};
    tuff_nearest_def def = tuff_default_nearest_def();
    def.max_hits = MOST;
    def.limit = first->length;
    def.limits = k->batch->one_by_one ? NULL : COLUMN(&k->in, length);
    tuff_nearest out = tuff_default_nearest();
    out.flags = must_allocate(count, 1);
    out.entity = must_allocate(count * MOST, sizeof *out.entity);
    out.distance = must_allocate(count * MOST, sizeof *out.distance);
    host_mode_enter(k->in.how.host_mode);
    MUST(k->context,
         k->batch->one_by_one
             ? tuff_find_nearest_to_point(k->context, entities, &point, &def, &k->filter, &out)
             : tuff_find_nearest(k->context, entities, &points, &def, &k->filter, &out));
    host_mode_leave(k->in.how.host_mode);
    for (size_t i = 0; i < count * MOST; i++) {
        k->answers[i / MOST].flags = out.flags[i / MOST];
        add_item(k, i / MOST,
                 (sensed_item){.answer = {.entity = out.entity[i], .distance = out.distance[i]}});
    }
    free(out.flags);
    free(out.entity);
    free(out.distance);
}

sensed ask_sensors(const scene *s, tuff_context *context, const sensor_batch *b, layout how) {
    static void (*const asks[SENSOR_KINDS])(call *) = {ask_distances, ask_pierce, ask_cameras,
                                                       ask_drawing, ask_nearest};
    sensed found = {.answers = must_allocate(b->rows.count, sizeof(answer)),
                    .items = must_allocate(1, sizeof(sensed_item))};
    batch part = b->rows;
    size_t item_count = 0;
    part.count = b->one_by_one ? 1 : part.count;
    how.unused = 0;
    for (size_t done = 0; done < b->rows.count; done += part.count, part.rows += part.count) {
        call k = {.batch = b,
                  .in = {.scene = s, .batch = &part, .how = how},
                  .context = context,
                  .entities = part.bodies ? s->entities : NULL,
                  .filter = batch_filter(&part, part.rows),
                  .answers = found.answers + done,
                  .items = &found.items,
                  .item_count = &item_count};
        k.positions = positions_in(&k.in, offsetof(row, at));
        k.ignore = COLUMN(&k.in, ignore);
        k.filter.row_layers = VARIES(&k.in, layers) ? COLUMN(&k.in, layers) : NULL;
        k.filter.row_masks = VARIES(&k.in, mask) ? COLUMN(&k.in, mask) : NULL;
        asks[b->kind](&k);
        columns_free(&k.in);
    }
    return found;
}

void sensed_free(sensed *found) {
    free(found->answers);
    free(found->items);
}

uint64_t record_sensors(uint64_t hash, scene *s, size_t count) {
    for (sensor_kind kind = 0; kind < SENSOR_KINDS; kind++) {
        const sensor_batch b = sensor_batch_random(s, kind, count);
        sensed found = ask_sensors(s, s->context, &b, PLAIN_LAYOUT);
        hash = hash_bytes(hash, found.answers, count * sizeof *found.answers);
        sensed_free(&found);
        free(b.rows.rows);
    }
    return hash;
}
