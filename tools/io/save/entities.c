/* The ENTS section: ids and history, then the columns by name, so that more can be added. */
#include "save/sections.h"
#include "tuff/restore.h"

/** Every array of a store. The ids to restore and the history lie in one block of their own. */
typedef struct all_arrays {
    tuff_entity_arrays rows;
    tuff_trait_arrays traits;
    tuff_entity_history history;
    tuff_entity *ids;
} all_arrays;

typedef struct saved_column {
    const char *name;
    size_t offset, size; /**< Of its pointer in all_arrays, and of an element. */
} saved_column;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument names a member. */
#define COLUMN(name, array)                                                                        \
    { name, offsetof(all_arrays, array), sizeof *((all_arrays *)NULL)->array }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The names are part of the format. */
static const saved_column columns[] = {
    COLUMN("x", rows.x),
    COLUMN("y", rows.y),
    COLUMN("z", rows.z),
    COLUMN("velocity_x", rows.velocity_x),
    COLUMN("velocity_y", rows.velocity_y),
    COLUMN("velocity_z", rows.velocity_z),
    COLUMN("half_x", rows.half_x),
    COLUMN("half_y", rows.half_y),
    COLUMN("half_z", rows.half_z),
    COLUMN("kind", rows.kind),
    COLUMN("collision_layers", rows.collision_layers),
    COLUMN("collision_mask", rows.collision_mask),
    COLUMN("render_layers", rows.render_layers),
    COLUMN("render_mask", rows.render_mask),
    COLUMN("audio_layer", rows.audio_layer),
    COLUMN("audio_mask", rows.audio_mask),
    COLUMN("blend_layers", rows.blend_layers),
    COLUMN("blend_mask", rows.blend_mask),
    COLUMN("user", rows.user),
    COLUMN("move_flags", rows.move_flags),
    COLUMN("weight", traits.weight),
    COLUMN("gravity_scale", traits.gravity_scale),
    COLUMN("drag", traits.drag),
    COLUMN("trait_flags", traits.flags),
    COLUMN("travel_x", history.travel[0]),
    COLUMN("travel_y", history.travel[1]),
    COLUMN("travel_z", history.travel[2]),
};

static tuff_status find_arrays(tuff_context *context, const tuff_entities *entities,
                               all_arrays *out) {
    const tuff_entity_view view = tuff_entities_view(entities);
    _Static_assert(sizeof view == sizeof out->rows, "the two differ only in const");
    memcpy(&out->rows, &view, sizeof view);
    out->traits = tuff_default_trait_arrays();
    return tuff_entities_get_traits(context, entities, &out->traits);
}

static void *data_of(const all_arrays *arrays, const saved_column *column) {
    void *data;
    memcpy(&data, (const char *)arrays + column->offset, sizeof data);
    return data;
}

static size_t ids_in(const tuff_entity_history *history) {
    return history->next_id_count + history->visit_count * 2;
}

static tuff_status make_room(tuff_context *context, size_t rows, all_arrays *arrays) {
    tuff_entity_history *history = &arrays->history;
    /* Three floats for each row take less room than two ids. */
    arrays->ids = tuff_io_allocate(context, rows * 3 + ids_in(history), sizeof *arrays->ids);
    if (!arrays->ids) {
        return OUT_OF_MEMORY(context);
    }
    history->next_ids = arrays->ids + rows;
    history->visit_areas = history->next_ids + history->next_id_count;
    history->visit_entities = history->visit_areas + history->visit_count;
    float *travel = (void *)(history->visit_entities + history->visit_count);
    for (size_t a = 0; a < 3; a++) {
        history->travel[a] = travel + a * rows;
    }
    return TUFF_OK;
}

static tuff_status write_store(save_writer *out, const tuff_entities *entities,
                               all_arrays *arrays) {
    tuff_entity_history *history = &arrays->history;
    TRY(find_arrays(out->context, entities, arrays));
    const size_t rows = arrays->rows.count, count = rows > 0 ? COUNT_OF(columns) : 0;
    TRY(tuff_entities_get_history(out->context, entities, history));
    TRY(make_room(out->context, rows, arrays));
    TRY(tuff_entities_get_history(out->context, entities, history));
    tuff_put_number(out, rows, 4);
    tuff_put_number(out, history->next_id_count, 4);
    tuff_put_number(out, history->visit_count, 4);
    tuff_put_array(out, arrays->rows.id, rows, sizeof(tuff_entity));
    tuff_put_array(out, history->next_ids, ids_in(history), sizeof(tuff_entity));
    tuff_put_number(out, count, 4);
    for (const saved_column *column = columns; column < columns + count; column++) {
        tuff_put_text(out, span_of(column->name));
        tuff_put_number(out, column->size, 1);
        tuff_put_array(out, data_of(arrays, column), rows, column->size);
    }
    return TUFF_OK;
}

tuff_status tuff_write_entities(save_writer *out, const tuff_save_def *def) {
    if (!def->entities) {
        tuff_put_array(out, (const uint32_t[4]){0}, 4, sizeof(uint32_t));
        return TUFF_OK;
    }
    all_arrays arrays = {.history = tuff_default_entity_history()};
    tuff_status status = write_store(out, def->entities, &arrays);
    tuff_io_release(arrays.ids);
    return status;
}

static tuff_status add_default_rows(tuff_context *context, tuff_entities *entities, size_t count) {
    tuff_entity_def defs[256];
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        defs[i] = tuff_default_entity_def();
    }
    for (size_t step; count > 0; count -= step) {
        step = count < COUNT_OF(defs) ? count : COUNT_OF(defs);
        TRY(tuff_entities_add(context, entities, defs, step, NULL));
    }
    return TUFF_OK;
}

static tuff_status read_column(save_reader *in, const all_arrays *arrays) {
    const span name = tuff_take_text(in);
    const uint64_t size = tuff_take_number(in, 1);
    TRY(in->status);
    for (const saved_column *column = columns; column < columns + COUNT_OF(columns); column++) {
        if (span_equals(name, span_of(column->name)) && size == column->size) {
            tuff_take_array(in, data_of(arrays, column), arrays->rows.count, column->size);
            return in->status;
        }
    }
    return NEWER_SAVE(in, "the column \"%.*s\"", SPAN_ARGUMENTS(name));
}

/** A column that the file lacks keeps its default. */
static tuff_status read_store(save_reader *in, tuff_entities *entities, all_arrays *arrays) {
    tuff_entity_history *history = &arrays->history;
    const size_t rows = tuff_take_count(in, sizeof(tuff_entity));
    history->next_id_count = tuff_take_count(in, sizeof(tuff_entity));
    history->visit_count = tuff_take_count(in, 2 * sizeof(tuff_entity));
    TRY(in->status);
    if (rows > TUFF_MAX_ENTITIES) {
        return FAIL(in->context, TUFF_ERROR_LIMIT, "%zu entities are past the limit of 2^24", rows);
    }
    TRY(make_room(in->context, rows, arrays));
    tuff_take_array(in, arrays->ids, rows + ids_in(history), sizeof(tuff_entity));
    TRY(in->status);
    TRY(add_default_rows(in->context, entities, rows));
    tuff_entities_edit(entities);
    TRY(find_arrays(in->context, entities, arrays));
    for (size_t count = tuff_take_count(in, 1); count > 0; count--) {
        TRY(read_column(in, arrays));
    }
    TRY(in->status);
    TRY(tuff_entities_restore_ids(in->context, entities, arrays->ids, history));
    return tuff_entities_commit(in->context, entities);
}

tuff_status tuff_read_entities(save_reader *in, tuff_scene *scene) {
    all_arrays arrays = {.history = tuff_default_entity_history()};
    tuff_status status = read_store(in, scene->entities, &arrays);
    tuff_io_release(arrays.ids);
    return status;
}
