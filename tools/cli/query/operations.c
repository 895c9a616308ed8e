/* The table of operations, and those of them that do not wait in a batch. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/json.h"
#include "cli/query/state.h"

static void read_part_form(query_line *line, tuff_part *part) {
    if (line_field(line, "bytecode")) {
        part->form = TUFF_PART_SHAPE;
        if (line_field(line, "boxes")) {
            line_fail(line, "give 'boxes' or 'bytecode', not both");
        }
    } else if (line_field(line, "bounds")) {
        line_fail(line, "'bounds' goes only with 'bytecode'");
    } else if (line_field(line, "boxes")) {
        part->form = TUFF_PART_BOXES;
    }
}

/** The first line for an id replaces a type that the world's file defined but never used. */
static tuff_status add_part(query_state *state, tuff_block id, const tuff_part *part,
                            bool one_way) {
    tuff_context *context = state->context;
    tuff_blocks *blocks = state->world.blocks;
    if (!one_way) {
        return state->typed[id] ? tuff_blocks_add_part(context, blocks, id, part)
                                : tuff_blocks_define(context, blocks, id, part, 1);
    }
    if (!state->typed[id] && tuff_blocks_get_info(blocks, id).defined) {
        /* Only adding makes a one-way part, so it is made elsewhere first to see that it can be. */
        tuff_blocks *trial = NULL;
        tuff_status status = tuff_blocks_create(context, &trial);
        status =
            status == TUFF_OK ? tuff_blocks_add_one_way_part(context, trial, id, part) : status;
        tuff_blocks_destroy(trial);
        CLI_TRY(status);
        CLI_TRY(tuff_blocks_define_like(context, blocks, id, TUFF_AIR));
    }
    return tuff_blocks_add_one_way_part(context, blocks, id, part);
}

static void define_type(query_state *state, query_line *line) {
    _Static_assert(sizeof(tuff_bounds) == 6 * sizeof(float), "a box is read as six floats");
    int64_t id = 0;
    float *boxes = NULL;
    tuff_shape *shape = NULL;
    tuff_part part = tuff_default_part();
    bool one_way = false;
    line_integer(line, "id", 1, UINT16_MAX, &id);
    read_part_form(line, &part);
    line_float_rows(line, "boxes", 6, &boxes, &part.box_count);
    line_shape(line, "bytecode", &shape);
    line_bounds(line, "bounds", &part.bounds);
    line_layers(line, "layers", &part.collision_layers);
    line_layers(line, "mask", &part.collision_mask);
    line_layers(line, "audio_mask", &part.audio_mask);
    line_flag(line, "sensor", &part.sensor);
    line_flag(line, "one_way", &one_way);
    part.boxes = (const tuff_bounds *)boxes;
    part.shape = shape;
    if (line_is_good(line)) {
        state->typed[id] |= line_check(line, add_part(state, (tuff_block)id, &part, one_way));
    }
    free(boxes);
    tuff_shape_destroy(shape);
}

static void fill_cells(query_state *state, query_line *line) {
    int64_t id = 0;
    tuff_cell from = {0}, to = {0};
    line_cell(line, "from", &from);
    line_cell(line, "to", &to);
    line_integer(line, "id", 0, UINT16_MAX, &id);
    const char *grid = NULL;
    line_text(line, "grid", &grid);
    if (line_is_good(line) && grid) {
        query_fill_grid(state, line, grid, from, to, (tuff_block)id);
    } else if (line_is_good(line)) {
        line_check(line,
                   tuff_world_fill(state->context, state->world.world, from, to, (tuff_block)id));
    }
}

static void add_body(query_state *state, query_line *line) {
    const char *name = "";
    size_t row;
    tuff_entity_def def = tuff_default_entity_def();
    line_text(line, "name", &name);
    line_place(line, "at", &def.center);
    line_vector(line, "half", &def.half);
    def.kind = (tuff_entity_kind)line_choice(line, "kind", "mover, solid, area");
    line_layers(line, "layers", &def.collision_layers);
    line_layers(line, "mask", &def.collision_mask);
    line_layers(line, "audio_mask", &def.audio_mask);
    line_vector(line, "velocity", &def.velocity);
    tuff_entity_traits traits = tuff_default_entity_traits();
    bool one_way = false;
    line_float(line, "weight", &traits.weight);
    line_flag(line, "one_way", &one_way);
    traits.flags = one_way ? TUFF_TRAIT_ONE_WAY : 0;
    if (names_find(&state->bodies, name, &row)) {
        line_fail(line, "there is already a body named '%.64s'", name);
    }
    if (!line_is_good(line)) {
        return;
    }
    char *copy = names_prepare(&state->bodies, name);
    if (!copy) {
        line_fail(line, "out of memory");
    } else if (query_add_body(state, line, &def, &traits)) {
        names_add(&state->bodies, copy);
    } else {
        free(copy);
    }
}

static void tell_info(query_state *state, query_line *line) {
    tuff_world_info info = tuff_world_get_info(state->world.world);
    answer_begin(state, line->number);
    fprintf(answer_field(state, "solid_cells"), "%" PRIu64, info.solid_cells);
    fprintf(answer_field(state, "chunks"), "%zu", info.chunks);
    answer_end(state);
}

static void test_shape_points(query_state *state, query_line *line) {
    tuff_shape *shape = NULL;
    float *points = NULL;
    size_t count = 0;
    line_shape(line, "bytecode", &shape);
    line_float_rows(line, "points", 3, &points, &count);
    uint8_t *flags = line_allocate(line, count, 1);
    tuff_vectors vectors = tuff_vectors_interleaved((const tuff_vec3 *)points, 0);
    if (flags && line_is_good(line) &&
        line_check(line, tuff_shape_test_points(state->context, shape, vectors, count, flags))) {
        answer_begin(state, line->number);
        fputc('[', answer_field(state, "hits"));
        for (size_t i = 0; i < count; i++) {
            fprintf(state->out, "%s%s", i ? "," : "", flags[i] & TUFF_HIT ? "true" : "false");
        }
        fputc(']', state->out);
        answer_end(state);
    }
    free(flags);
    free(points);
    tuff_shape_destroy(shape);
}

static void answer_pairs(query_state *state, uint64_t line, const tuff_pairs *pairs) {
    answer_begin(state, line);
    FILE *out = answer_field(state, "pairs");
    fputc('[', out);
    for (size_t i = 0; i < pairs->count; i++) {
        fputs(i ? ",[" : "[", out);
        json_put_text(out, state->bodies.names[pairs->first_row[i]]);
        fputc(',', out);
        json_put_text(out, state->bodies.names[pairs->second_row[i]]);
        fputc(']', out);
    }
    fputc(']', out);
    answer_end(state);
}

static void list_pairs(query_state *state, query_line *line) {
    const tuff_entities *entities = state->world.entities;
    tuff_pairs pairs = {0};
    if (!line_check(line, query_commit(state)) ||
        !line_check(line, tuff_find_pairs(state->context, entities, &pairs))) {
        return;
    }
    if (pairs.count > MAX_LIST_LENGTH) {
        line_fail(line, "there are %zu pairs, and an answer holds at most %d", pairs.count,
                  MAX_LIST_LENGTH);
        return;
    }
    uint32_t *rows = line_allocate(line, 2 * pairs.count, sizeof *rows);
    if (rows) {
        pairs = (tuff_pairs){
            .capacity = pairs.count, .first_row = rows, .second_row = rows + pairs.count};
        if (line_check(line, tuff_find_pairs(state->context, entities, &pairs))) {
            answer_pairs(state, line->number, &pairs);
        }
        free(rows);
    }
}

typedef struct operation {
    const char *name;
    const char *required, *optional;
    void (*run)(query_state *state, query_line *line); /**< NULL for a question of `kind`. */
    batch_kind kind;
} operation;

#define COLLIDER "half, rotation, radius, axis, "
#define FILTER "layers, mask, sensors, ignore, unloaded"
#define MOVER "layers, mask, ignore, unloaded"

static const operation operations[] = {
    {"type", "id", "boxes, bytecode, bounds, layers, mask, audio_mask, sensor, one_way",
     .run = define_type},
    {"fill", "from, to, id", "grid", .run = fill_cells},
    {"body", "name, at",
     "half, grid, bytecode, bounds, rotation, spin, kind, layers, mask, audio_mask, velocity, "
     "weight, one_way",
     .run = add_body},
    {"info", "", "", .run = tell_info},
    {"shape_points", "bytecode, points", "", .run = test_shape_points},
    {"pairs", "", "", .run = list_pairs},
    {"nearest", "at, limit", "count, " FILTER, .run = query_nearest},
    {"separate", "", "limit", .run = query_separate},
    {"point", "at", FILTER, .kind = BATCH_POINTS},
    {"overlap", "at", COLLIDER FILTER, .kind = BATCH_OVERLAPS},
    {"contacts", "at", COLLIDER FILTER, .kind = BATCH_CONTACTS},
    {"ray", "at, dir, length", FILTER, .kind = BATCH_RAYS},
    {"cast", "at, dir, length", COLLIDER FILTER, .kind = BATCH_CASTS},
    {"distance", "at, limit", FILTER, .kind = BATCH_DISTANCES},
    {"pierce", "at, dir, length", "max_hits, margin, " FILTER, .kind = BATCH_PIERCES},
    {"occlusion", "at, to", "audio_layer, ignore, unloaded", .kind = BATCH_SOUNDS},
    {"move", "at, half, by",
     "mode, step, snap, max_slope, edge_guard, was_grounded, repeat, " MOVER, .kind = BATCH_MOVES},
    {"unstick", "at, half, limit", "any_direction, " MOVER, .kind = BATCH_UNSTICKS},
    {"tick", "",
     "repeat, carry, seconds, gravity, mode, step, snap, max_slope, edge_guard, unloaded",
     .run = query_tick},
    {"where", "name", "", .run = query_where},
};

static const operation *find_operation(query_line *line) {
    const char *name = NULL;
    line_text(line, "op", &name);
    if (!name) {
        line_fail(line, "'op' is missing");
        return NULL;
    }
    for (size_t i = 0; i < CLI_COUNT(operations); i++) {
        if (strcmp(name, operations[i].name) == 0) {
            return &operations[i];
        }
    }
    line_fail(line, "unknown op '%.64s': 'tuff query --help' lists them", name);
    return NULL;
}

void query_run_operation(query_state *state, query_line *line) {
    const operation *chosen = find_operation(line);
    if (!chosen) {
        return;
    }
    line_check_fields(line, chosen->required, chosen->optional);
    if (!line_is_good(line)) {
        return;
    }
    if (chosen->run) {
        query_answer_batch(state);
        chosen->run(state, line);
    } else {
        query_ask(state, line, chosen->kind);
    }
}

void query_print_operations(void) {
    puts("\nOperations, with their fields and then their optional ones:");
    for (size_t i = 0; i < CLI_COUNT(operations); i++) {
        const operation *listed = &operations[i];
        printf("  %-13s%s\n", listed->name, listed->required);
        if (listed->optional[0]) {
            printf("  %-13s  [%s]\n", "", listed->optional);
        }
    }
}
