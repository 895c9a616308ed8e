/* Edits and commits, and sorting the rows. */
#include "base/float_mode.h"
#include "entity/columns.h"

tuff_entity_arrays tuff_entities_edit(tuff_entities *entities) {
    if (!entities) {
        return (tuff_entity_arrays){0};
    }
    entities->editing = true;
    return entities->rows;
}

tuff_status tuff_index_kinds(tuff_context *context, tuff_entities *entities, unsigned kinds) {
    if (!entities->editing) {
        return tuff_check_committed(context, entities);
    }
    size_t faulty = tuff_place_fleet(entities);
    faulty = faulty == SIZE_MAX ? tuff_index_build(context, entities, kinds) : faulty;
    if (faulty == SIZE_MAX) {
        tuff_note_fleet_groups(entities);
    }
    return faulty == SIZE_MAX ? TUFF_OK
                              : FAIL(context, TUFF_ERROR_ARGUMENT, "the entity in row %zu: %s",
                                     faulty, tuff_row_fault(entities, faulty));
}

static NOINLINE tuff_status commit(tuff_context *context, tuff_entities *entities) {
    TRY(tuff_index_kinds(context, entities, ALL_KINDS));
    entities->editing = false;
    return TUFF_OK;
}

tuff_status tuff_entities_commit(tuff_context *context, tuff_entities *entities) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    WITH_STANDARD_FLOATS(tuff_status, commit(context, entities));
}

tuff_status tuff_check_committed(tuff_context *context, const tuff_entities *entities) {
    if (entities && entities->editing) {
        return FAIL(context, TUFF_ERROR_STATE, "the entities are being edited: commit them first");
    }
    return entities && entities->fleet.watched_count > 0 ? tuff_follow_grids(context, entities)
                                                         : TUFF_OK;
}

/** The rows take the index's own order. */
tuff_status tuff_entities_sort(tuff_context *context, tuff_entities *entities) {
    REQUIRE(context, context);
    REQUIRE(context, entities);
    const size_t count = entities->rows.count;
    void *spare = tuff_scratch(context, (count + 1) * MAX_COLUMN_SIZE);
    if (!spare) {
        return FAIL_MEMORY(context, "sorting the entities");
    }
    TRY(tuff_entities_commit(context, entities));
    uint32_t *order = entities->index.keys;
    for (size_t row = 0; row < count; row++) {
        order[row] = entities->index.records[row].word & ROW_MASK;
    }
    tuff_permute_rows(entities, order, spare);
    tuff_follow_rows(entities, 0, count);
    for (size_t row = 0; row < count; row++) {
        entities->slots[entities->rows.id[row] & SLOT_MASK].row = row;
    }
    entities->editing = true;
    return tuff_entities_commit(context, entities);
}
