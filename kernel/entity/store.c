#include "entity/store.h"

#include <string.h>

#include "base/float_mode.h"
#include "batch/arrays.h"
#include "entity/columns.h"
#include "tuff/world.h"

/** Makes room for rows and their index, which must then be built again. */
static bool reserve_rows(tuff_entities *entities, size_t needed) {
    if (entities->storage && needed <= entities->capacity) {
        return true;
    }
    size_t capacity = min_size(entities->capacity + entities->capacity / 2 + 16, TUFF_MAX_ENTITIES);
    capacity = capacity < needed ? needed : capacity;
    entity_index measured;
    carver sizes = {NULL, CACHE_LINE};
    tuff_carve_columns(&sizes, capacity, entities);
    tuff_carve_index(&sizes, capacity, &measured);
    char *storage = tuff_allocate_zeroed(&entities->heap, sizes.used, 1);
    if (!storage) {
        return false;
    }
    carver block = {storage, -(uintptr_t)storage % CACHE_LINE};
    tuff_carve_columns(&block, capacity, entities);
    tuff_carve_index(&block, capacity, &entities->index);
    tuff_release(&entities->heap, entities->storage);
    entities->storage = storage;
    entities->capacity = capacity;
    return true;
}

tuff_entity_def tuff_default_entity_def(void) {
    return (tuff_entity_def){.half = {0.3f, 0.9f, 0.3f},
                             .collision_layers = TUFF_LAYERS_ALL,
                             .render_layers = TUFF_LAYERS_ALL,
                             .audio_layer = TUFF_LAYERS_ALL,
                             .blend_layers = TUFF_LAYERS_ALL};
}

tuff_status tuff_entities_create(tuff_context *context, tuff_entities **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    heap own = heap_like(&context->heap);
    tuff_entities *entities = tuff_allocate_zeroed(&own, 1, sizeof *entities);
    if (entities) {
        entities->heap = own;
    }
    if (!entities || !reserve_rows(entities, 0)) {
        tuff_entities_destroy(entities);
        return FAIL_MEMORY(context, "an entity store");
    }
    *out = entities;
    return TUFF_OK;
}

void tuff_entities_destroy(tuff_entities *entities) {
    if (entities) {
        tuff_release_fleet(entities);
        tuff_release(&entities->heap, entities->storage);
        tuff_release(&entities->heap, entities->slots);
        tuff_release(&entities->heap, entities->visits);
        tuff_release(&entities->heap, entities->visit_keys);
        tuff_release(&entities->heap, entities->rest);
        tuff_world_destroy((tuff_world *)entities->rest_world);
        tuff_release(&entities->heap, entities);
    }
}

const char *tuff_entity_fault(tuff_dvec3 center, tuff_vec3 half, int kind) {
    if (!coordinate_in_world(center.x) || !coordinate_in_world(center.y) ||
        !coordinate_in_world(center.z)) {
        return FAULT_POSITION;
    }
    if (!size_is_valid(half.x) || !size_is_valid(half.y) || !size_is_valid(half.z)) {
        return FAULT_SIZE;
    }
    return kind >= TUFF_ENTITY_MOVER && kind <= TUFF_ENTITY_AREA
               ? NULL
               : "the kind is not mover, solid or area";
}

static const char *traits_fault(const tuff_entity_traits *traits) {
    if (traits->size != sizeof *traits) {
        return "its traits have an unknown size: start from tuff_default_entity_traits()";
    }
    if (!(traits->weight >= 0.0f && isfinite(traits->weight))) {
        return "the weight is negative, NaN or infinite";
    }
    if (!isfinite(traits->gravity_scale)) {
        return "the gravity scale is NaN or infinite";
    }
    if (!(traits->drag >= 0.0f && isfinite(traits->drag))) {
        return "the drag is negative, NaN or infinite";
    }
    return traits->flags & ~KNOWN_TRAITS ? "the flags have a bit that is no TUFF_TRAIT_" : NULL;
}

const char *tuff_row_fault(const tuff_entities *entities, size_t row) {
    const tuff_entity_arrays *rows = &entities->rows;
    const tuff_trait_arrays *traits = &entities->traits;
    const char *fault = traits_fault(
        &(tuff_entity_traits){sizeof(tuff_entity_traits), traits->weight[row],
                              traits->gravity_scale[row], traits->drag[row], traits->flags[row]});
    const ship *frame = ship_of_row(entities, row);
    if (!fault && frame) {
        fault = tuff_ship_fault(frame, position_of_row(entities, row), rows->kind[row]);
    }
    return fault ? fault
                 : tuff_entity_fault(
                       position_of_row(entities, row),
                       (tuff_vec3){rows->half_x[row], rows->half_y[row], rows->half_z[row]},
                       rows->kind[row]);
}

static tuff_entity take_slot(tuff_entities *entities, size_t row) {
    size_t number = entities->slot_count;
    tuff_entity id = (tuff_entity)1 << SLOT_BITS | number;
    if (entities->first_free) {
        number = (size_t)entities->first_free - 1;
        id = entities->slots[number].id ^ SLOT_MASK;
        entities->first_free = entities->slots[number].row;
    } else {
        entities->slot_count++;
    }
    entities->slots[number] = (entity_slot){id, row};
    return id;
}

static tuff_entity append_row(tuff_entities *entities, const tuff_entity_def *def,
                              const tuff_entity_traits *traits) {
    const size_t row = entities->rows.count++;
    tuff_fill_row(entities, row, def, traits);
    return ((tuff_entity *)entities->rows.id)[row] = take_slot(entities, row);
}

static NOINLINE tuff_status add(tuff_context *context, tuff_entities *entities,
                                const tuff_entity_def *defs, const tuff_entity_traits *traits,
                                size_t count, tuff_entity *ids) {
    const tuff_entity_traits usual = tuff_default_entity_traits();
    if (count > TUFF_MAX_ENTITIES - entities->rows.count) {
        return FAIL(context, TUFF_ERROR_LIMIT, "%zu more entities would pass the limit of %zu",
                    count, TUFF_MAX_ENTITIES);
    }
    for (size_t i = 0; i < count; i++) {
        const char *fault = tuff_entity_fault(defs[i].center, defs[i].half, (int)defs[i].kind);
        if (!fault && !(isfinite(defs[i].velocity.x) && isfinite(defs[i].velocity.y) &&
                        isfinite(defs[i].velocity.z))) {
            fault = FAULT_VELOCITY;
        }
        if (!fault && traits) {
            fault = traits_fault(&traits[i]);
        }
        if (fault) {
            return FAIL(context, TUFF_ERROR_ARGUMENT, "new entity %zu: %s", i, fault);
        }
    }
    size_t total = entities->rows.count + count;
    if (!tuff_reserve(&entities->heap, &entities->slots, &entities->slot_capacity, total,
                      sizeof(entity_slot)) ||
        !tuff_reserve_fleet(entities, entities->fleet.count, total) ||
        !reserve_rows(entities, total)) {
        return FAIL_MEMORY(context, "entities");
    }
    entities->editing = true;
    for (size_t i = 0; i < count; i++) {
        tuff_entity id = append_row(entities, &defs[i], traits ? &traits[i] : &usual);
        WRITE_ROW(ids, i, id);
    }
    return TUFF_OK;
}

tuff_status tuff_entities_add(tuff_context *context, tuff_entities *entities,
                              const tuff_entity_def *defs, size_t count, tuff_entity *ids) {
    REQUIRE(context, entities);
    if (count > 0) {
        REQUIRE(context, defs);
    }
    WITH_STANDARD_FLOATS(tuff_status, add(context, entities, defs, NULL, count, ids));
}

tuff_status tuff_entities_add_with_traits(tuff_context *context, tuff_entities *entities,
                                          const tuff_entity_def *defs,
                                          const tuff_entity_traits *traits, size_t count,
                                          tuff_entity *ids) {
    REQUIRE(context, entities);
    if (count > 0) {
        REQUIRE(context, defs);
    }
    WITH_STANDARD_FLOATS(tuff_status, add(context, entities, defs, traits, count, ids));
}

bool tuff_entities_find(const tuff_entities *entities, tuff_entity id, size_t *row) {
    size_t number = id & SLOT_MASK;
    if (!entities || number >= entities->slot_count || entities->slots[number].id != id) {
        return false;
    }
    if (row) {
        *row = (size_t)entities->slots[number].row;
    }
    return true;
}

static void remove_slot(tuff_entities *entities, size_t number) {
    entity_slot *slot = &entities->slots[number];
    size_t last = --entities->rows.count;
    entities->slots[entities->rows.id[last] & SLOT_MASK].row = slot->row;
    tuff_drop_ship(entities, (size_t)slot->row);
    tuff_copy_rows(entities, (size_t)slot->row, entities, last, 1);
    tuff_follow_rows(entities, (size_t)slot->row, 1);
    *slot = (entity_slot){slot->id + ((tuff_entity)1 << SLOT_BITS), entities->first_free};
    entities->first_free = number + 1;
}

tuff_status tuff_entities_remove(tuff_context *context, tuff_entities *entities,
                                 const tuff_entity *ids, size_t count) {
    REQUIRE(context, entities);
    if (count > 0) {
        REQUIRE(context, ids);
    }
    /* Each slot is flipped as it is checked, so that a repeated id shows up as stale. They are
     * listed in `keys`, because `ids` may be the store's own array, which removal reorders. */
    uint32_t *numbers = entities->index.keys;
    size_t found = 0;
    for (; found < count && tuff_entities_find(entities, ids[found], NULL); found++) {
        numbers[found] = ids[found] & SLOT_MASK;
        entities->slots[numbers[found]].id ^= SLOT_MASK;
    }
    if (found < count) {
        for (size_t i = 0; i < found; i++) {
            entities->slots[numbers[i]].id ^= SLOT_MASK;
        }
        return FAIL(context, TUFF_ERROR_NOT_FOUND,
                    "entity id %llu, at index %zu, is stale or repeated",
                    (unsigned long long)ids[found], found);
    }
    entities->editing = true;
    for (size_t i = 0; i < count; i++) {
        remove_slot(entities, numbers[i]);
    }
    return TUFF_OK;
}

tuff_entity_view tuff_entities_view(const tuff_entities *entities) {
    _Static_assert(sizeof(tuff_entity_view) == sizeof(tuff_entity_arrays),
                   "the two differ only in const");
    tuff_entity_view view = {0};
    if (entities) {
        memcpy(&view, &entities->rows, sizeof view);
    }
    return view;
}

tuff_entity_traits tuff_default_entity_traits(void) {
    return (tuff_entity_traits){
        .size = sizeof(tuff_entity_traits), .weight = 1.0f, .gravity_scale = 1.0f};
}

tuff_trait_arrays tuff_default_trait_arrays(void) {
    return (tuff_trait_arrays){.size = sizeof(tuff_trait_arrays)};
}

tuff_status tuff_entities_get_traits(tuff_context *context, const tuff_entities *entities,
                                     tuff_trait_arrays *out) {
    REQUIRE(context, entities);
    REQUIRE(context, out);
    REQUIRE_SIZE(context, out, tuff_default_trait_arrays);
    atomic_store_explicit(&((tuff_entities *)entities)->traits_shared, true, memory_order_relaxed);
    *out = entities->traits;
    out->size = sizeof *out;
    return TUFF_OK;
}

tuff_boxes tuff_entities_boxes(const tuff_entities *entities) {
    tuff_entity_view view = tuff_entities_view(entities);
    return (tuff_boxes){.count = view.count,
                        .center = tuff_positions_f64(view.x, view.y, view.z),
                        .halves = tuff_vectors_f32(view.half_x, view.half_y, view.half_z),
                        .ignore = view.id};
}

tuff_status tuff_entities_copy(tuff_context *context, tuff_entities *target,
                               const tuff_entities *source) {
    REQUIRE(context, context);
    REQUIRE(context, target);
    REQUIRE(context, source);
    if (target == source) {
        return TUFF_OK;
    }
    if (!tuff_reserve(&target->heap, &target->slots, &target->slot_capacity, source->slot_count,
                      sizeof(entity_slot)) ||
        !tuff_reserve(&target->heap, &target->visits, &target->visit_capacity, source->visit_count,
                      sizeof(area_visit)) ||
        !tuff_reserve_fleet(target, source->fleet.count, source->rows.count) ||
        !reserve_rows(target, source->rows.count)) {
        return FAIL_MEMORY(context, "a copy of the entities");
    }
    tuff_copy_rows(target, 0, source, 0, source->rows.count);
    tuff_copy_fleet(target, source);
    target->rows.count = source->rows.count;
    target->first_free = source->first_free;
    target->traits_shared = target->traits_shared || source->traits_shared;
    target->has_new_travel = source->has_new_travel;
    for (target->slot_count = 0; target->slot_count < source->slot_count; target->slot_count++) {
        target->slots[target->slot_count] = source->slots[target->slot_count];
    }
    for (target->visit_count = 0; target->visit_count < source->visit_count;
         target->visit_count++) {
        target->visits[target->visit_count] = source->visits[target->visit_count];
    }
    target->editing = true;
    return source->editing ? TUFF_OK : tuff_entities_commit(context, target);
}

uint64_t tuff_entities_hash(const tuff_entities *entities) {
    if (!entities) {
        return 0;
    }
    uint64_t hash = tuff_hash_fleet(tuff_hash_rows(entities->first_free, entities), entities);
    hash = tuff_hash_bytes(hash, entities->slots, entities->slot_count * sizeof(entity_slot));
    return tuff_hash_bytes(hash, entities->visits, entities->visit_count * sizeof(area_visit));
}

size_t tuff_entities_memory(const tuff_entities *entities) {
    return entities ? entities->heap.bytes : 0;
}
