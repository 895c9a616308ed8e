/* Who entered or left an area: the difference between who is inside now and who was last time. */
#include "base/sort.h"
#include "entity/pairs.h"

#include "simd/kernels.h"

static area_visit visit_of_key(const tuff_entities *entities, uint64_t key) {
    return (area_visit){entities->slots[key >> SLOT_BITS].id, entities->slots[key & SLOT_MASK].id};
}

/** Adds a sorted run to `visit_keys`, after the first `kept`, and counts it. */
static tuff_status list_keys(tuff_context *context, tuff_entities *entities, size_t rows,
                             list_work work, size_t kept, size_t *count) {
    for (;;) {
        list_sink sink = {
            .columns = {[PAIR_SLOTS] = entities->visit_keys ? entities->visit_keys + kept : NULL},
            .sizes = {[PAIR_SLOTS] = sizeof(uint64_t)},
            .capacity = entities->visit_key_capacity - kept};
        TRY(tuff_run_list(context, rows, work, entities, &sink));
        if (sink.count <= sink.capacity) {
            tuff_sort_keys(sink.columns[PAIR_SLOTS], sink.count);
            *count = sink.count;
            return TUFF_OK;
        }
        if (!tuff_reserve(&entities->heap, &entities->visit_keys, &entities->visit_key_capacity,
                          kept + sink.count, sizeof(uint64_t))) {
            return FAIL_MEMORY(context, "the entities in areas");
        }
    }
}

/** Leaves in `visit_keys` all who are inside an area, and then all who have just passed through
 * one. */
static tuff_status list_visits(tuff_context *context, tuff_entities *entities, size_t *inside,
                               size_t *crossed) {
    size_t areas = 0;
    FOR_GROUPS (number, groups_of_kinds(&entities->index, 1u << TUFF_ENTITY_AREA)) {
        areas += entities->index.groups[number].totals.count;
    }
    TRY(list_keys(context, entities, areas, context->kernels->list_visits, 0, inside));
    if (!tuff_reserve(&entities->heap, &entities->visits, &entities->visit_capacity, *inside,
                      sizeof(area_visit))) {
        return FAIL_MEMORY(context, "the entities in areas");
    }
    const size_t rows = areas > 0 && entities->has_new_travel ? entities->rows.count : 0;
    return list_keys(context, entities, rows, context->kernels->list_crossings, *inside, crossed);
}

static void append_event(tuff_area_events *out, area_visit visit, uint8_t entered) {
    if (out->count < out->capacity) {
        WRITE_ROW(out->area, out->count, visit.area);
        WRITE_ROW(out->entity, out->count, visit.entity);
        WRITE_ROW(out->entered, out->count, entered);
    }
    out->count++;
}

/** Lists an entry and an exit for each crossing from `next` on whose key is below `key`. One with
 * that key has its own events. Returns the first that is left. */
static size_t list_crossings(const tuff_entities *entities, size_t next, size_t end, uint64_t key,
                             tuff_area_events *out) {
    for (uint64_t last = UINT64_MAX; next < end && entities->visit_keys[next] <= key;
         last = entities->visit_keys[next++]) {
        if (entities->visit_keys[next] != key && entities->visit_keys[next] != last) {
            append_event(out, visit_of_key(entities, entities->visit_keys[next]), 1);
            append_event(out, visit_of_key(entities, entities->visit_keys[next]), 0);
        }
    }
    return next;
}

static void list_changes(const tuff_entities *entities, size_t count, size_t crossed,
                         tuff_area_events *out) {
    size_t crossing = count;
    out->count = 0;
    for (size_t old = 0, now = 0; old < entities->visit_count || now < count;) {
        uint64_t old_key = old < entities->visit_count
                               ? slots_key(entities->visits[old].area, entities->visits[old].entity)
                               : UINT64_MAX;
        uint64_t new_key = now < count ? entities->visit_keys[now] : UINT64_MAX;
        crossing = list_crossings(entities, crossing, count + crossed,
                                  old_key < new_key ? old_key : new_key, out);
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
    list_crossings(entities, crossing, count + crossed, UINT64_MAX, out);
}

tuff_status tuff_take_area_events(tuff_context *context, tuff_entities *entities,
                                  tuff_area_events *out) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    REQUIRE(context, out);
    TRY(tuff_check_committed(context, entities));
    size_t count = 0, crossed = 0;
    TRY(list_visits(context, entities, &count, &crossed));
    list_changes(entities, count, crossed, out);
    if (out->count <= out->capacity) {
        for (size_t i = 0; i < count; i++) {
            entities->visits[i] = visit_of_key(entities, entities->visit_keys[i]);
        }
        entities->visit_count = count;
        entities->has_new_travel = false;
    }
    return TUFF_OK;
}
