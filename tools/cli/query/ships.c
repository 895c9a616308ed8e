/* The grids that lines name, and the bodies that have a grid or a shape in place of a box. */
#include <stdlib.h>

#include "cli/query/state.h"

void query_fill_grid(query_state *state, query_line *line, const char *name, tuff_cell from,
                     tuff_cell to, tuff_block id) {
    size_t number;
    if (names_find(&state->grid_names, name, &number)) {
        line_check(line, tuff_world_fill(state->context, state->grids[number], from, to, id));
        return;
    }
    tuff_world *grid = NULL;
    char *copy = names_prepare(&state->grid_names, name);
    tuff_world **grids =
        copy ? realloc(state->grids, state->grid_names.slot_count * sizeof(void *)) : NULL;
    state->grids = grids ? grids : state->grids;
    if (!grids) {
        line_fail(line, "out of memory");
    } else if (line_check(line, tuff_world_create(state->context, state->world.blocks, &grid)) &&
               line_check(line, tuff_world_fill(state->context, grid, from, to, id))) {
        grids[state->grid_names.count] = grid;
        names_add(&state->grid_names, copy);
        return;
    }
    tuff_world_destroy(grid);
    free(copy);
}

static void read_prop(query_state *state, query_line *line, tuff_prop **out) {
    tuff_shape *shape = NULL;
    tuff_bounds bounds = {0};
    if (!line_field(line, "bounds")) {
        line_fail(line, "'bytecode' needs 'bounds'");
    }
    line_shape(line, "bytecode", &shape);
    line_bounds(line, "bounds", &bounds);
    if (line_is_good(line)) {
        line_check(line, tuff_prop_create(state->context, shape, bounds, out));
    }
    tuff_shape_destroy(shape);
}

static void read_ship(query_state *state, query_line *line, tuff_ship *ship, tuff_prop **prop) {
    const char *name = NULL;
    size_t number;
    line_text(line, "grid", &name);
    line_rotation(line, "rotation", &ship->rotation);
    line_vector(line, "spin", &ship->spin);
    if (!!line_field(line, "half") + !!name + !!line_field(line, "bytecode") != 1) {
        line_fail(line, "give one of 'half', 'grid' and 'bytecode'");
    } else if (line_field(line, "bytecode")) {
        read_prop(state, line, prop);
        ship->prop = *prop;
    } else if (line_field(line, "bounds")) {
        line_fail(line, "'bounds' goes only with 'bytecode'");
    } else if (name && names_find(&state->grid_names, name, &number)) {
        ship->grid = state->grids[number];
    } else if (name) {
        line_fail(line, "there is no grid named '%.64s': fill one first", name);
    }
}

bool query_add_body(query_state *state, query_line *line, const tuff_entity_def *def,
                    const tuff_entity_traits *traits) {
    tuff_context *context = state->context;
    tuff_entities *entities = state->world.entities;
    tuff_ship ship = tuff_default_ship();
    tuff_prop *prop = NULL;
    tuff_entity id;
    read_ship(state, line, &ship, &prop);
    if (line_is_good(line) &&
        line_check(line, tuff_entities_add_with_traits(context, entities, def, traits, 1, &id))) {
        state->uncommitted = true;
        if (!line_check(line, tuff_entities_set_ships(context, entities, &id, &ship, 1))) {
            tuff_entities_remove(context, entities, &id, 1);
        }
    }
    tuff_prop_destroy(prop);
    return line_is_good(line);
}

void query_release_grids(query_state *state) {
    for (size_t i = 0; i < state->grid_names.count; i++) {
        tuff_world_destroy(state->grids[i]);
    }
    free(state->grids);
    names_release(&state->grid_names);
}
