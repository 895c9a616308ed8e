/* The SHIP section. Each grid, prop and block table is written where it is first used, and is
 * named by its number from then on. */
#include "tuff/ships.h"
#include "save/sections.h"
#include "tuff/restore.h"

enum { FORM_GRID, FORM_PROP };
enum { BOUNDS_FLOATS = 6 };

typedef struct ship_writer {
    save_writer *out;
    const tuff_save_def *def;
    key_set forms, tables; /**< By address. */
    uint8_t *bytecode;
} ship_writer;

/** Writes an object's number, and says whether that is new. */
static tuff_status put_reference(save_writer *out, key_set *known, const void *object,
                                 bool *is_new) {
    const uintptr_t address = (uintptr_t)object;
    const size_t before = key_count(known);
    size_t number;
    TRY(tuff_keys_add(out->context, known, KEY_OF(address), &number));
    tuff_put_number(out, number, 4);
    *is_new = number == before;
    return out->status;
}

static tuff_status write_prop(ship_writer *work, const tuff_prop *prop) {
    tuff_context *context = work->out->context;
    tuff_bounds bounds;
    size_t size;
    const tuff_shape *shape = tuff_prop_get_shape(prop, &bounds);
    TRY(tuff_shape_write(context, shape, NULL, 0, &size));
    TRY(tuff_io_reserve(context, &work->bytecode, size, 1));
    TRY(tuff_shape_write(context, shape, work->bytecode, size, &size));
    tuff_put_array(work->out, &bounds, BOUNDS_FLOATS, sizeof(float));
    tuff_put_text(work->out, (span){(const char *)work->bytecode, size});
    return work->out->status;
}

static tuff_status write_grid(ship_writer *work, const tuff_world *grid) {
    const tuff_save_def part = {.blocks = tuff_world_get_blocks(grid), .world = grid};
    bool is_new = false;
    if (grid == work->def->world) {
        return FAIL(work->out->context, TUFF_ERROR_ARGUMENT,
                    "the world would contain itself: it is the grid of one of its entities");
    }
    TRY(put_reference(work->out, &work->tables, part.blocks, &is_new));
    TRY(is_new ? tuff_write_types(work->out, &part) : TUFF_OK);
    return tuff_write_cells(work->out, &part);
}

static tuff_status write_all(ship_writer *work) {
    save_writer *out = work->out;
    const uintptr_t own_table = (uintptr_t)work->def->blocks;
    const tuff_entity_view view = tuff_entities_view(work->def->entities);
    TRY(tuff_keys_add(out->context, &work->tables, KEY_OF(own_table), NULL));
    for (size_t row = 0; row < view.count; row++) {
        const tuff_ship ship = tuff_entities_get_ship(work->def->entities, view.id[row]);
        bool is_new = false;
        if (!ship.grid && !ship.prop) {
            continue;
        }
        tuff_put_number(out, view.id[row], 8);
        tuff_put_array(out, &ship.rotation, 4, sizeof(float));
        tuff_put_array(out, &ship.spin, 3, sizeof(float));
        TRY(put_reference(out, &work->forms, ship.grid ? (const void *)ship.grid : ship.prop,
                          &is_new));
        if (is_new) {
            tuff_put_number(out, ship.grid ? FORM_GRID : FORM_PROP, 1);
            TRY(ship.grid ? write_grid(work, ship.grid) : write_prop(work, ship.prop));
        }
    }
    return out->status;
}

tuff_status tuff_write_ships(save_writer *out, const tuff_save_def *def) {
    ship_writer work = {.out = out, .def = def};
    const tuff_status status = write_all(&work);
    tuff_keys_release(&work.forms);
    tuff_keys_release(&work.tables);
    tuff_io_release(work.bytecode);
    return status;
}

typedef struct ship_form {
    tuff_world *grid;
    tuff_prop *prop;
} ship_form;

typedef struct ship_reader {
    save_reader *in;
    tuff_scene *scene;
    LIST(ship_form) forms;
    LIST(tuff_blocks *) tables; /**< But for the save's own, which is number 0. */
} ship_reader;

static tuff_status read_prop(save_reader *in, tuff_prop **out) {
    tuff_bounds bounds;
    tuff_shape *shape = NULL;
    tuff_take_array(in, &bounds, BOUNDS_FLOATS, sizeof(float));
    const span bytecode = tuff_take_text(in);
    TRY(in->status);
    TRY(tuff_shape_load(in->context, bytecode.start, bytecode.length, TUFF_LOAD_STRICT, &shape));
    const tuff_status status = tuff_prop_create(in->context, shape, bounds, out);
    tuff_shape_destroy(shape);
    return status;
}

static tuff_status read_grid(ship_reader *work, tuff_world **out) {
    save_reader *in = work->in;
    const size_t number = (size_t)tuff_take_number(in, 4);
    tuff_scene part = {.blocks = work->scene->blocks};
    TRY(in->status);
    if (number > work->tables.count + 1) {
        return BAD_SAVE(in, "block table %zu is out of order", number);
    }
    if (number > work->tables.count) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is a list of pointers. */
        TRY(LIST_PUSH(in->context, work->tables, NULL));
        TRY(tuff_blocks_create(in->context, &work->tables.items[number - 1]));
        part.blocks = work->tables.items[number - 1];
        TRY(tuff_read_types(in, &part));
    }
    TRY(tuff_world_create(in->context, number ? work->tables.items[number - 1] : part.blocks, out));
    part.world = *out;
    return tuff_read_cells(in, &part);
}

static tuff_status read_form(ship_reader *work) {
    const uint64_t form = tuff_take_number(work->in, 1);
    if (form > FORM_PROP) {
        return NEWER_SAVE(work->in, "%s", "the form of a ship");
    }
    TRY(LIST_PUSH(work->in->context, work->forms, (ship_form){0}));
    ship_form *made = &work->forms.items[work->forms.count - 1];
    return form == FORM_GRID ? read_grid(work, &made->grid) : read_prop(work->in, &made->prop);
}

static tuff_status read_all(ship_reader *work) {
    save_reader *in = work->in;
    while (in->at < in->end) {
        tuff_ship ship = tuff_default_ship();
        const tuff_entity id = tuff_take_number(in, 8);
        tuff_take_array(in, &ship.rotation, 4, sizeof(float));
        tuff_take_array(in, &ship.spin, 3, sizeof(float));
        const size_t number = (size_t)tuff_take_number(in, 4);
        TRY(in->status);
        if (number > work->forms.count) {
            return BAD_SAVE(in, "grid or prop %zu is out of order", number);
        }
        TRY(number == work->forms.count ? read_form(work) : TUFF_OK);
        ship.grid = work->forms.items[number].grid;
        ship.prop = work->forms.items[number].prop;
        TRY(tuff_entities_set_ships(in->context, work->scene->entities, &id, &ship, 1));
    }
    return tuff_entities_commit(in->context, work->scene->entities);
}

tuff_status tuff_read_ships(save_reader *in, tuff_scene *scene) {
    ship_reader work = {.in = in, .scene = scene};
    const tuff_status status = read_all(&work);
    for (size_t i = 0; i < work.forms.count; i++) {
        tuff_world_destroy(work.forms.items[i].grid);
        tuff_prop_destroy(work.forms.items[i].prop);
    }
    for (size_t i = 0; i < work.tables.count; i++) {
        tuff_blocks_destroy(work.tables.items[i]);
    }
    tuff_io_release(work.forms.items);
    tuff_io_release((void *)work.tables.items);
    return status;
}
