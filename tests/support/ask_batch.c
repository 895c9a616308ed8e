#include "support/columns.h"
#include "support/host_mode.h"

/* Laying out arrays inside it is safe, because that arithmetic is exact. */
#define CALL(k, expression)                                                                        \
    (host_mode_enter((k)->columns->how.host_mode), MUST((k)->context, expression),                 \
     host_mode_leave((k)->columns->how.host_mode))
#define IF_VARIES(c, member) (VARIES(c, member) ? COLUMN(c, member) : NULL)

/** Every input that any query takes. */
typedef struct call {
    columns *columns;
    tuff_context *context;
    const tuff_world *world;
    const tuff_entities *entities;
    row first;
    tuff_box_casts in;
    tuff_filter filter;
    tuff_boxes boxes;
    tuff_colliders colliders;
    answer *answers;
} call;

static uint32_t read_unsigned(const void *array, size_t i, size_t size) {
    uint8_t narrow = 0;
    uint16_t wide = 0;
    read_element(array, i, size == 1 ? (void *)&narrow : (void *)&wide, size);
    return size == 1 ? narrow : wide;
}

static void read_target(const columns *c, answer *a, size_t i, const void *cells,
                        const void *blocks, const void *parts, const void *entities) {
    read_element(cells, i, &a->cell, sizeof a->cell);
    read_element(entities, i, &a->entity, sizeof a->entity);
    a->block = read_unsigned(blocks, i, sizeof(tuff_block));
    a->part = read_unsigned(parts, i, 1);
    if (cells) {
        answer_localize(c->scene, a);
    }
}

static tuff_status call_for_hits(const call *k, const tuff_hits *out) {
    columns *c = k->columns;
    const tuff_box_casts *in = &k->in;
    const tuff_rays rays = {in->count,  in->origin,  in->direction,
                            in->length, in->lengths, in->ignore};
#define ASK(function, ...) function(k->context, k->world, k->entities, __VA_ARGS__, &k->filter, out)
    switch (c->batch->kind) {
    case QUERY_POINT:
        return ASK(tuff_test_points, &(tuff_points){in->count, in->origin, in->ignore});
    case QUERY_BOX:
        return ASK(tuff_overlap_boxes, &k->boxes);
    case QUERY_SPHERE:
        return ASK(tuff_overlap_spheres, &(tuff_spheres){in->count, in->origin, k->first.radius,
                                                         IF_VARIES(c, radius), in->ignore});
    case QUERY_COLLIDER:
        return ASK(tuff_overlap_colliders, &k->colliders);
    case QUERY_COLLIDER_CAST:
        return ASK(tuff_cast_colliders, &k->colliders);
    case QUERY_RAY:
        return ASK(tuff_cast_rays, &rays);
    case QUERY_ANY_RAY:
        return ASK(tuff_test_rays, &rays);
    case QUERY_BOX_CAST:
        return ASK(tuff_cast_boxes, in);
    case QUERY_SPHERE_CAST:
        return ASK(tuff_cast_spheres, &(tuff_sphere_casts){in->count, in->origin, in->direction,
                                                           in->length, in->lengths, k->first.radius,
                                                           IF_VARIES(c, radius), in->ignore});
    default:
        return ASK(tuff_test_sounds,
                   &(tuff_sounds){in->count, in->origin, positions_in(c, offsetof(row, listener)),
                                  k->first.layers, k->filter.row_layers, in->ignore});
    }
#undef ASK
}

static void ask_hits(const call *k) {
    columns *c = k->columns;
    if (c->batch->kind == QUERY_ANY_RAY || c->batch->kind == QUERY_SOUND) {
        c->how.unused = OUT_ALL;
    }
    const tuff_hits out = {column_out(c, 0, 1),
                           column_out(c, OUT_DISTANCE, sizeof(float)),
                           positions_out(c),
                           vectors_out(c, OUT_NORMAL),
                           column_out(c, OUT_CELL, sizeof(tuff_cell)),
                           column_out(c, OUT_BLOCK, sizeof(tuff_block)),
                           column_out(c, OUT_PART, 1),
                           column_out(c, OUT_ENTITY, sizeof(tuff_entity))};
    CALL(k, call_for_hits(k, &out));
    for (size_t i = 0; i < k->in.count; i++) {
        answer *a = &k->answers[i];
        a->flags = out.flags[i];
        read_element(out.distance, i, &a->distance, sizeof a->distance);
        a->point = a->flags & TUFF_HIT_INVALID ? VEC(0, 0, 0) : read_position(c, out.point, i);
        a->normal = read_vector(out.normal, i);
        read_target(c, a, i, out.cell, out.block, out.part, out.entity);
    }
}

static tuff_status call_for_contacts(const call *k, tuff_contact_list *out) {
    if (k->columns->batch->kind == QUERY_COLLIDER_CONTACTS) {
        return tuff_list_contacts(k->context, k->world, k->entities, &k->colliders, &k->filter,
                                  out);
    }
    tuff_contacts list = {out->capacity, 0,           out->row,   out->cell, out->block,
                          out->part,     out->entity, out->flags, NULL};
    const tuff_status status =
        tuff_find_contacts(k->context, k->world, k->entities, &k->boxes, &k->filter, &list);
    out->count = list.count;
    return status;
}

static void ask_contacts(const call *k) {
    tuff_contact_list out = tuff_default_contact_list();
    out.flags = column_out(k->columns, 0, 1);
    CALL(k, call_for_contacts(k, &out));
    columns list = {.batch = &(batch){.count = out.count}, .how.shift = k->columns->how.shift};
    out.capacity = out.count;
    out.row = column_out(&list, 0, sizeof(uint32_t));
    out.cell = column_out(&list, 0, sizeof(tuff_cell));
    out.block = column_out(&list, 0, sizeof(tuff_block));
    out.part = column_out(&list, 0, 1);
    out.entity = column_out(&list, 0, sizeof(tuff_entity));
    if (k->columns->batch->kind == QUERY_COLLIDER_CONTACTS) {
        out.depth = column_out(&list, 0, sizeof(float));
        out.normal = column_out(&list, 0, sizeof(tuff_vec3));
    }
    CALL(k, call_for_contacts(k, &out));
    MUST(k->context, out.count == out.capacity ? TUFF_OK : TUFF_ERROR_STATE);
    for (size_t i = 0; i < k->in.count; i++) {
        k->answers[i].flags = out.flags[i];
    }
    for (uint32_t i = 0, last = 0, owner = 0; i < out.count; i++, last = owner) {
        answer contact = {0};
        read_element(out.row, i, &owner, sizeof owner);
        MUST(k->context, owner >= last && owner < k->in.count ? TUFF_OK : TUFF_ERROR_STATE);
        read_target(k->columns, &contact, i, out.cell, out.block, out.part, out.entity);
        read_element(out.depth, i, &contact.distance, sizeof contact.distance);
        read_element(out.normal, i, &contact.normal, sizeof contact.normal);
        answer_add_contact(&k->answers[owner], contact);
    }
    columns_free(&list);
}

static void ask_sensed(const call *k) {
    const tuff_sensed out = {column_out(k->columns, 0, 1),
                             column_out(k->columns, OUT_SENSED, sizeof(tuff_layers))};
    CALL(k, tuff_sense_boxes(k->context, k->world, k->entities, &k->boxes, &k->filter, &out));
    for (size_t i = 0; i < k->in.count; i++) {
        k->answers[i].flags = out.flags[i];
        read_element(out.layers, i, &k->answers[i].sensed, sizeof(tuff_layers));
    }
}

static tuff_status call_for_moves(const call *k, const tuff_move_results *out) {
    columns *c = k->columns;
    const tuff_box_casts *in = &k->in;
    const tuff_mover mover = row_mover(&k->first);
    if (c->batch->kind == QUERY_UNSTICK) {
        const tuff_unsticks boxes = {in->count,  in->origin,           in->half,
                                     in->halves, in->length,           in->lengths,
                                     in->ignore, k->filter.row_layers, k->filter.row_masks};
        return tuff_unstick_boxes(k->context, k->world, k->entities, &boxes, &mover, out);
    }
    tuff_moves moves = {in->count,  in->origin,          in->half,
                        in->halves, in->direction,       vectors_in(c, offsetof(row, velocity)),
                        in->ignore, IF_VARIES(c, mover), NULL,
                        NULL};
    /* The movers in the rows have the default layers. */
    moves.row_layers = moves.movers ? COLUMN(c, layers) : k->filter.row_layers;
    moves.row_masks = moves.movers ? COLUMN(c, mask) : k->filter.row_masks;
    return tuff_move_boxes(k->context, k->world, k->entities, &moves, &mover, out);
}

static void ask_moves(const call *k) {
    columns *c = k->columns;
    const tuff_move_results out = {positions_out(c),
                                   column_out(c, 0, sizeof(uint16_t)),
                                   vectors_out(c, OUT_VELOCITY),
                                   vectors_out(c, OUT_NORMAL),
                                   column_out(c, OUT_CELL, sizeof(tuff_cell)),
                                   column_out(c, OUT_BLOCK, sizeof(tuff_block)),
                                   column_out(c, OUT_ENTITY, sizeof(tuff_entity)),
                                   column_out(c, OUT_DISTANCE, sizeof(float)),
                                   column_out(c, OUT_SENSED, sizeof(tuff_layers)),
                                   NULL};
    CALL(k, call_for_moves(k, &out));
    for (size_t i = 0; i < k->in.count; i++) {
        answer *a = &k->answers[i];
        a->flags = read_unsigned(out.flags, i, sizeof(uint16_t));
        a->point = a->flags & TUFF_MOVE_INVALID ? VEC(0, 0, 0) : read_position(c, out.center, i);
        a->velocity = read_vector(out.velocity, i);
        a->normal = read_vector(out.ground_normal, i);
        read_element(out.stepped, i, &a->distance, sizeof a->distance);
        read_element(out.sensed, i, &a->sensed, sizeof a->sensed);
        read_target(c, a, i, out.support_cell, out.support_block, NULL, out.support_entity);
    }
}

static void lay_out_colliders(call *k) {
    columns *c = k->columns;
    k->colliders = (tuff_colliders){.size = sizeof k->colliders,
                                    .count = k->in.count,
                                    .center = k->in.origin,
                                    .kind = (tuff_collider_kind)k->first.shape,
                                    .kinds = IF_VARIES(c, shape),
                                    .half = k->in.half,
                                    .halves = k->in.halves,
                                    .radius = k->first.radius,
                                    .radii = IF_VARIES(c, radius),
                                    .axis = k->first.axis,
                                    .axes = VARIES(c, axis) ? vectors_in(c, offsetof(row, axis))
                                                            : (tuff_vectors){0},
                                    .rotation = k->first.rotation,
                                    .rotations = IF_VARIES(c, rotation),
                                    .direction = k->in.direction,
                                    .length = k->in.length,
                                    .lengths = k->in.lengths,
                                    .ignore = k->in.ignore};
    if (k->colliders.rotations && c->how.padding) {
        k->colliders.rotations = &c->batch->rows->rotation;
        k->colliders.rotation_stride = sizeof(row);
    }
}

static void lay_out_inputs(call *k) {
    columns *c = k->columns;
    k->in = (tuff_box_casts){
        .count = c->batch->count,
        .origin = positions_in(c, offsetof(row, at)),
        .direction = vectors_in(c, offsetof(row, direction)),
        .length = k->first.length,
        .lengths = IF_VARIES(c, length),
        .half = k->first.half,
        .halves = VARIES(c, half) ? vectors_in(c, offsetof(row, half)) : (tuff_vectors){0},
        .ignore = k->first.ignore || VARIES(c, ignore) ? COLUMN(c, ignore) : NULL};
    k->boxes = (tuff_boxes){k->in.count, k->in.origin, k->in.half, k->in.halves, k->in.ignore};
    if (takes_any_shape(c->batch->kind)) {
        lay_out_colliders(k);
    }
    k->filter = batch_filter(c->batch, &k->first);
    k->filter.row_layers = IF_VARIES(c, layers);
    k->filter.row_masks = IF_VARIES(c, mask);
}

answer *ask_batch(const scene *s, tuff_context *context, const batch *b, layout how) {
    static const row no_row;
    columns c = {.scene = s, .batch = b, .how = how};
    call k = {.columns = &c,
              .context = context,
              .world = s->world,
              .entities = b->bodies ? s->entities : NULL,
              .first = b->count ? b->rows[0] : no_row,
              .answers = must_allocate(b->count, sizeof(answer))};
    lay_out_inputs(&k);
    if (lists_contacts(b->kind)) {
        ask_contacts(&k);
    } else if (b->kind == QUERY_SENSE) {
        ask_sensed(&k);
    } else if (b->kind >= QUERY_MOVE) {
        ask_moves(&k);
    } else {
        ask_hits(&k);
    }
    columns_free(&c);
    return k.answers;
}
