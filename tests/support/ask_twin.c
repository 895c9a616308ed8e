#include "support/batch.h"

#define ASK(function, options, out, ...)                                                           \
    function(s->context, s->world, b->bodies ? s->entities : NULL, __VA_ARGS__, options, out)

static tuff_collider collider_of(const scene *s, const row *r) {
    return (tuff_collider){sizeof(tuff_collider),
                           scene_place(s, r->at),
                           (tuff_collider_kind)r->shape,
                           r->half,
                           r->radius,
                           r->axis,
                           r->rotation,
                           r->direction,
                           r->length,
                           r->ignore};
}

static tuff_status call_for_hit(const scene *s, const batch *b, const row *r, tuff_hit *out) {
    const tuff_filter filter = batch_filter(b, r);
    const tuff_dvec3 at = scene_place(s, r->at);
    const tuff_ray ray = {at, r->direction, r->length, r->ignore};
    const tuff_collider shape = collider_of(s, r);
    switch (b->kind) {
    case QUERY_COLLIDER:
        return ASK(tuff_overlap_collider, &filter, out, &shape);
    case QUERY_COLLIDER_CAST:
        return ASK(tuff_cast_collider, &filter, out, &shape);
    case QUERY_POINT:
        return ASK(tuff_test_point, &filter, out, &(tuff_point){at, r->ignore});
    case QUERY_BOX:
        return ASK(tuff_overlap_box, &filter, out, &(tuff_box){at, r->half, r->ignore});
    case QUERY_SPHERE:
        return ASK(tuff_overlap_sphere, &filter, out, &(tuff_sphere){at, r->radius, r->ignore});
    case QUERY_RAY:
        return ASK(tuff_cast_ray, &filter, out, &ray);
    case QUERY_ANY_RAY:
        return ASK(tuff_test_ray, &filter, out, &ray);
    case QUERY_BOX_CAST:
        return ASK(tuff_cast_box, &filter, out,
                   &(tuff_box_cast){at, r->direction, r->length, r->half, r->ignore});
    case QUERY_SPHERE_CAST:
        return ASK(tuff_cast_sphere, &filter, out,
                   &(tuff_sphere_cast){at, r->direction, r->length, r->radius, r->ignore});
    default:
        return ASK(tuff_test_sound, &filter, out,
                   &(tuff_sound){at, scene_place(s, r->listener), r->layers, r->ignore});
    }
}

static tuff_status ask_hit(const scene *s, const batch *b, const row *r, answer *a) {
    tuff_hit hit = {0};
    tuff_status status = call_for_hit(s, b, r, &hit);
    if (status == TUFF_OK && b->kind != QUERY_ANY_RAY && b->kind != QUERY_SOUND) {
        *a = (answer){.point = scene_local(s, hit.point),
                      .cell = hit.cell,
                      .entity = hit.entity,
                      .normal = hit.normal,
                      .distance = hit.distance,
                      .block = hit.block,
                      .part = hit.part};
    }
    a->flags = hit.flags;
    return status;
}

tuff_status ask_twin_for_contacts(const scene *s, const batch *b, const row *r, answer *a,
                                  answer *contacts) {
    static tuff_cell cells[MOST_CONTACTS];
    static tuff_block blocks[MOST_CONTACTS];
    static uint8_t parts[MOST_CONTACTS];
    static tuff_entity entities[MOST_CONTACTS];
    static float depths[MOST_CONTACTS];
    static tuff_vec3 normals[MOST_CONTACTS];
    const bool general = b->kind == QUERY_COLLIDER_CONTACTS;
    const tuff_collider shape = collider_of(s, r);
    const tuff_filter filter = batch_filter(b, r);
    uint8_t flags = 0;
    tuff_contacts out = {MOST_CONTACTS, 0, NULL, cells, blocks, parts, entities, &flags, NULL};
    tuff_contact_list list = {sizeof list, MOST_CONTACTS, 0,      NULL,    cells,  blocks,
                              parts,       entities,      depths, normals, &flags, NULL};
    tuff_status status = general ? ASK(tuff_list_collider_contacts, &filter, &list, &shape)
                                 : ASK(tuff_find_box_contacts, &filter, &out,
                                       &(tuff_box){scene_place(s, r->at), r->half, r->ignore});
    *a = (answer){.flags = flags};
    for (size_t i = 0; i < out.count + list.count && i < MOST_CONTACTS; i++) {
        answer contact = {
            .cell = cells[i], .block = blocks[i], .part = parts[i], .entity = entities[i]};
        if (general) {
            contact.distance = depths[i];
            contact.normal = normals[i];
        }
        answer_localize(s, &contact);
        answer_add_contact(a, contact);
        if (contacts) {
            contacts[i] = contact;
        }
    }
    return status;
}

static tuff_status ask_sensed(const scene *s, const batch *b, const row *r, answer *a) {
    const tuff_filter filter = batch_filter(b, r);
    tuff_status status = ASK(tuff_sense_box, &filter, &a->sensed,
                             &(tuff_box){scene_place(s, r->at), r->half, r->ignore});
    a->flags = status != TUFF_OK ? TUFF_HIT_INVALID : a->sensed ? TUFF_HIT : 0;
    return status;
}

static tuff_status ask_move(const scene *s, const batch *b, const row *r, answer *a) {
    const tuff_mover mover = row_mover(r);
    const tuff_dvec3 at = scene_place(s, r->at);
    tuff_move_result out = {0};
    tuff_status status = b->kind == QUERY_MOVE
                             ? ASK(tuff_move_box, &mover, &out,
                                   &(tuff_move){at, r->half, r->direction, r->velocity, r->ignore})
                             : ASK(tuff_unstick_box, &mover, &out,
                                   &(tuff_unstick){at, r->half, r->length, r->ignore});
    *a = (answer){.point = status == TUFF_OK ? scene_local(s, out.center) : VEC(0, 0, 0),
                  .cell = out.support_cell,
                  .entity = out.support_entity,
                  .normal = out.ground_normal,
                  .velocity = out.velocity,
                  .distance = out.stepped,
                  .sensed = out.sensed,
                  .flags = out.flags,
                  .block = out.support_block};
    return status;
}

answer ask_twin(const scene *s, const batch *b, const row *r) {
    answer a = {0};
    tuff_status status = lists_contacts(b->kind)  ? ask_twin_for_contacts(s, b, r, &a, NULL)
                         : b->kind == QUERY_SENSE ? ask_sensed(s, b, r, &a)
                         : b->kind >= QUERY_MOVE  ? ask_move(s, b, r, &a)
                                                  : ask_hit(s, b, r, &a);
    /* A twin fails exactly when it flags its row. */
    if (a.flags == (b->kind >= QUERY_MOVE ? TUFF_MOVE_INVALID : TUFF_HIT_INVALID)) {
        status = status == TUFF_OK ? TUFF_ERROR_STATE : TUFF_OK;
    }
    MUST(s->context, status);
    answer_localize(s, &a);
    return a;
}
