/* Who entered or left an area: the difference between who is inside now and who was last time. */
#include "entity/pairs.h"

#include "simd/kernels.h"

static area_visit visit_of_key(const tuff_entities *entities, uint64_t key) {
    return (area_visit){entities->slots[key >> SLOT_BITS].id, entities->slots[key & SLOT_MASK].id};
}

/** Leaves the sorted keys of all who are inside an area in `visit_keys`, and counts them. */
static tuff_status list_visits(tuff_context *context, tuff_entities *entities, size_t *count) {
    size_t areas = 0;
    FOR_GROUPS(number, groups_of_kinds(&entities->index, 1u << TUFF_ENTITY_AREA)) {
        areas += entities->index.groups[number].totals.count;
    }
    for (;;) {
        list_sink sink = {.columns = {[PAIR_SLOTS] = entities->visit_keys},
                          .sizes = {[PAIR_SLOTS] = sizeof(uint64_t)},
                          .capacity = entities->visit_key_capacity};
        TRY(tuff_run_list(context, areas, context->kernels->list_visits, entities, &sink));
        if (!tuff_reserve(&entities->heap, &entities->visit_keys, &entities->visit_key_capacity,
                          sink.count, sizeof(uint64_t)) ||
            !tuff_reserve(&entities->heap, &entities->visits, &entities->visit_capacity, sink.count,
                          sizeof(area_visit))) {
            return FAIL_MEMORY(context, "the entities in areas");
        }
        if (sink.count <= sink.capacity) {
            tuff_sort_keys(entities->visit_keys, sink.count);
            *count = sink.count;
            return TUFF_OK;
        }
    }
}

static void append_event(tuff_area_events *out, area_visit visit, uint8_t entered) {
    if (out->count < out->capacity) {
        WRITE_ROW(out->area, out->count, visit.area);
        WRITE_ROW(out->entity, out->count, visit.entity);
        WRITE_ROW(out->entered, out->count, entered);
    }
    out->count++;
}

static void list_changes(const tuff_entities *entities, size_t count, tuff_area_events *out) {
    out->count = 0;
    for (size_t old = 0, now = 0; old < entities->visit_count || now < count;) {
        uint64_t old_key = old < entities->visit_count
                               ? slots_key(entities->visits[old].area, entities->visits[old].entity)
                               : UINT64_MAX;
        uint64_t new_key = now < count ? entities->visit_keys[now] : UINT64_MAX;
        area_visit left = old_key <= new_key ? entities->visits[old++] : (area_visit){0};
        area_visit came = new_key <= old_key ? visit_of_key(entities, entities->visit_keys[now++])
                                             : (area_visit){0};
        /* With equal keys they can still differ, when a slot has gone to a new entity. */
        if (left.area == came.area && left.entity == came.entity) {
            continue;
        }
        if (left.area) {
            append_event(out, left, 0);
        }
        if (came.area) {
            append_event(out, came, 1);
        }
    }
}

tuff_status tuff_take_area_events(tuff_context *context, tuff_entities *entities,
                                  tuff_area_events *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, out);
    TRY(tuff_check_committed(context, entities));
    size_t count = 0;
    TRY(list_visits(context, entities, &count));
    list_changes(entities, count, out);
    if (out->count <= out->capacity) {
        for (size_t i = 0; i < count; i++) {
            entities->visits[i] = visit_of_key(entities, entities->visit_keys[i]);
        }
        entities->visit_count = count;
    }
    return TUFF_OK;
}
