/* Reads and restores a store's ids, its free list and who is in which area. */
#include <math.h>
#include <string.h>

#include "entity/store.h"
#include "tuff/restore.h"

tuff_entity_history tuff_default_entity_history(void) {
    return (tuff_entity_history){.size = sizeof(tuff_entity_history)};
}

static tuff_status check_history(tuff_context *context, const tuff_entity_history *history) {
    REQUIRE(context, history);
    return history->size == sizeof *history
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_ARGUMENT,
                      "the history has an unknown size: start from tuff_default_entity_history()");
}

static void copy_travel(float *const to[3], float *const from[3], size_t rows) {
    for (int a = 0; a < 3 && rows > 0; a++) {
        if (to[a] && from[a]) {
            memcpy(to[a], from[a], rows * sizeof(float));
        }
    }
}

tuff_status tuff_entities_get_history(tuff_context *context, const tuff_entities *entities,
                                      tuff_entity_history *history) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    TRY(check_history(context, history));
    TRY(tuff_check_committed(context, entities));
    uint64_t link = history->next_ids ? entities->first_free : 0;
    for (size_t i = 0; link != 0 && i < history->next_id_count; i++) {
        history->next_ids[i] = entities->slots[link - 1].id ^ SLOT_MASK;
        link = entities->slots[link - 1].row;
    }
    for (size_t i = 0; i < entities->visit_count && i < history->visit_count; i++) {
        if (history->visit_areas) {
            history->visit_areas[i] = entities->visits[i].area;
        }
        if (history->visit_entities) {
            history->visit_entities[i] = entities->visits[i].entity;
        }
    }
    copy_travel(history->travel, entities->travel, entities->rows.count);
    history->next_id_count = entities->slot_count - entities->rows.count;
    history->visit_count = entities->visit_count;
    return TUFF_OK;
}

static bool could_be_given(tuff_entity id, size_t slot_count) {
    return id >> SLOT_BITS != 0 && (id & SLOT_MASK) < slot_count;
}

/** Each slot must be named exactly once. `slots` starts cleared. */
static tuff_status fill_slots(tuff_context *context, entity_slot *slots, const tuff_entity *ids,
                              size_t rows, const tuff_entity_history *history) {
    const size_t count = rows + history->next_id_count;
    for (size_t i = 0; i < count; i++) {
        tuff_entity id = i < rows ? ids[i] : history->next_ids[i - rows];
        if (!could_be_given(id, count) || slots[id & SLOT_MASK].id != TUFF_NO_ENTITY) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "entity id %llu cannot have come from the same store as the others",
                        (unsigned long long)id);
        }
        bool linked = i >= rows && i + 1 < count;
        uint64_t next_free = linked ? (history->next_ids[i + 1 - rows] & SLOT_MASK) + 1 : 0;
        slots[id & SLOT_MASK] =
            i < rows ? (entity_slot){id, i} : (entity_slot){id ^ SLOT_MASK, next_free};
    }
    return TUFF_OK;
}

static tuff_status check_visits(tuff_context *context, const tuff_entity_history *history,
                                size_t slot_count) {
    uint64_t least = 0;
    for (size_t i = 0; i < history->visit_count; i++) {
        tuff_entity area = history->visit_areas[i], entity = history->visit_entities[i];
        uint64_t order = (area & SLOT_MASK) << SLOT_BITS | (entity & SLOT_MASK);
        if (!could_be_given(area, slot_count) || !could_be_given(entity, slot_count) ||
            order < least) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "visit %zu is out of order, or has an id from another store", i);
        }
        least = order + 1;
    }
    return TUFF_OK;
}

static tuff_status check_travel(tuff_context *context, float *const travel[3], size_t rows) {
    /* A tick carries a mover, pushes it and moves it, each by no more than the longest move. */
    const float farthest = 4 * TUFF_MAX_LENGTH;
    for (int a = 0; a < 3; a++) {
        for (size_t row = 0; travel[a] && row < rows; row++) {
            if (!(fabsf(travel[a][row]) <= farthest)) {
                return FAIL(context, TUFF_ERROR_ARGUMENT,
                            "the travel of row %zu is NaN, or further than a tick goes", row);
            }
        }
    }
    return TUFF_OK;
}

tuff_status tuff_entities_restore_ids(tuff_context *context, tuff_entities *entities,
                                      const tuff_entity *ids, const tuff_entity_history *history) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    TRY(check_history(context, history));
    const size_t rows = entities->rows.count, unused = history->next_id_count;
    if ((rows > 0 && !ids) || (unused > 0 && !history->next_ids) ||
        (history->visit_count > 0 && !(history->visit_areas && history->visit_entities))) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the ids or an array of the history are NULL");
    }
    if (unused > TUFF_MAX_ENTITIES - rows) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the ids pass the limit of %zu", TUFF_MAX_ENTITIES);
    }
    TRY(check_visits(context, history, rows + unused));
    TRY(check_travel(context, history->travel, rows));
    entity_slot *slots = tuff_allocate_zeroed(&entities->heap, rows + unused, sizeof *slots);
    tuff_status status =
        slots && tuff_reserve(&entities->heap, &entities->visits, &entities->visit_capacity,
                              history->visit_count, sizeof(area_visit))
            ? fill_slots(context, slots, ids, rows, history)
            : FAIL_MEMORY(context, "the entities' ids");
    if (status != TUFF_OK) {
        tuff_release(&entities->heap, slots);
        return status;
    }
    tuff_release(&entities->heap, entities->slots);
    entities->slots = slots;
    entities->slot_count = entities->slot_capacity = rows + unused;
    entities->first_free = unused > 0 ? (history->next_ids[0] & SLOT_MASK) + 1 : 0;
    for (size_t row = 0; row < rows; row++) {
        ((tuff_entity *)entities->rows.id)[row] = ids[row];
    }
    entities->visit_count = history->visit_count;
    for (size_t i = 0; i < history->visit_count; i++) {
        entities->visits[i] = (area_visit){history->visit_areas[i], history->visit_entities[i]};
    }
    copy_travel(entities->travel, history->travel, rows);
    entities->editing = true;
    return TUFF_OK;
}
