#include "support/palette.h"

#include "support/program.h"

typedef struct definer {
    tuff_context *context;
    tuff_blocks *blocks;
    model_type *types;
    int last;
} definer;

static const material solid = {.layers = TUFF_LAYERS_WORLD};
static const material water = {.layers = WATER_LAYER, .sensor = true};
static const tuff_bounds unit_cell = {{0, 0, 0}, {1, 1, 1}};

/** Returns the oracle's solid to fill in, or NULL if none is wanted. */
static oracle_solid *add_part(const definer *d, int id, tuff_part part, material made_of) {
    if (id > d->last) {
        return NULL;
    }
    part.collision_layers = made_of.layers;
    part.collision_mask = made_of.mask;
    part.audio_mask = made_of.audio_mask;
    part.sensor = made_of.sensor;
    MUST(d->context, tuff_blocks_add_part(d->context, d->blocks, (tuff_block)id, &part));
    if (!d->types) {
        return NULL;
    }
    model_part *mirror = &d->types[id].parts[d->types[id].part_count++];
    mirror->material = made_of;
    return &mirror->solid;
}

/** With no list, the part is a cube. */
static void add_boxes(const definer *d, int id, material made_of, const tuff_bounds *boxes,
                      size_t count) {
    tuff_part part = tuff_default_part();
    part.form = boxes ? TUFF_PART_BOXES : TUFF_PART_CUBE;
    part.boxes = boxes;
    part.box_count = count;
    oracle_solid *mirror = add_part(d, id, part, made_of);
    for (size_t i = 0; mirror && i < (boxes ? count : 1); i++) {
        tuff_bounds box = boxes ? boxes[i] : unit_cell;
        mirror->pieces[mirror->count++] = (convex){VEC_OF(box.min), VEC_OF(box.max), NULL};
    }
}

static void add_cube(const definer *d, int id, material made_of) {
    add_boxes(d, id, made_of, NULL, 0);
}

static void add_box(const definer *d, int id, material made_of, vec min, vec max) {
    add_boxes(d, id, made_of, &(tuff_bounds){vec3_of(min), vec3_of(max)}, 1);
}

static void add_program(const definer *d, int id, program code, tuff_bounds bounds) {
    if (id > d->last) {
        return;
    }
    tuff_shape *shape = program_load(d->context, &code);
    tuff_part part = {.form = TUFF_PART_SHAPE, .shape = shape, .bounds = bounds};
    oracle_solid *mirror = add_part(d, id, part, solid);
    tuff_shape_destroy(shape);
    if (mirror) {
        bytecode_cut(code.bytes, VEC_OF(bounds.min), VEC_OF(bounds.max), mirror);
    }
}

static void add_plane(const definer *d, int id, tuff_plane plane, tuff_bounds bounds) {
    add_program(d, id, program_convex(&plane, 1), bounds);
}

static void define_boxes(const definer *d) {
    add_box(d, SLAB, solid, VEC(0, 0, 0), VEC(1, 0.5, 1));
    add_box(d, TOP_SLAB, solid, VEC(0, 0.5, 0), VEC(1, 1, 1));
    const tuff_bounds stairs[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0.5f, 0.5f, 0}, {1, 1, 1}}};
    add_boxes(d, STAIRS, solid, stairs, COUNT_OF(stairs));
    for (int id = FENCE; id <= WET_FENCE; id++) {
        add_box(d, id, solid, VEC(0.375, 0, 0.375), VEC(0.625, 1.5, 0.625));
    }
    add_cube(d, WET_FENCE, water);
    add_box(d, PANE, solid, VEC(0.4375, 0, 0), VEC(0.5625, 1, 1));
    add_boxes(d, FLOWER, solid, &unit_cell, 0);

    tuff_bounds lattice[14];
    for (int i = 0; i < 14; i++) {
        int x = 2 * i % 3, y = 2 * i / 3 % 3, z = 2 * i / 9;
        vec corner = vec_scale(VEC(x, y, z), 0.375);
        lattice[i] =
            (tuff_bounds){vec3_of(corner), vec3_of(vec_add(corner, VEC(0.25, 0.25, 0.25)))};
    }
    add_boxes(d, LATTICE, solid, lattice, COUNT_OF(lattice));
    for (unsigned i = 0; i < 4; i++) {
        vec corner = VEC(i & 1 ? 0.5 : 0, 0, i & 2 ? 0.5 : 0);
        add_box(d, FOUR_PARTS, (material){.layers = 1u << i, .audio_mask = i, .sensor = i == 2},
                corner, vec_add(corner, VEC(0.5, 0.25 * (i + 1), 0.5)));
    }
}

static void define_overhangs(const definer *d) {
    for (int side = 0; side < 6; side++) {
        vec min = VEC(0.25, 0.25, 0.25), max = VEC(0.75, 0.75, 0.75);
        (side % 2 ? &max : &min)->v[side / 2] = side % 2 ? 2 : -1;
        add_box(d, SPIKE_NEG_X + side, solid, min, max);
    }
    add_box(d, BUSH, solid, VEC(-0.25, -0.125, -0.5), VEC(1.125, 1.25, 1.25));
    add_box(d, STEAM, (material){.layers = STEAM_LAYER, .sensor = true}, VEC(-0.5, 0, -0.5),
            VEC(1.5, 2, 1.5));
}

static void define_programs(const definer *d, uint64_t seed) {
    const tuff_bounds tall = {{0, 0, 0}, {1, 2, 1}}, wide = {{-0.5f, -1, 0}, {1, 1, 1.75f}};
    add_plane(d, CODED_SLAB, (tuff_plane){{0, 2, 0}, 1}, unit_cell);
    add_plane(d, CODED_CUBE, (tuff_plane){{0, 1, 0}, 5}, unit_cell);
    add_plane(d, RAMP, (tuff_plane){{-1, 1, 0}, 0}, unit_cell);
    add_plane(d, GENTLE_RAMP, (tuff_plane){{0, 2, 1}, 1}, unit_cell);
    add_plane(d, STEEP_RAMP, (tuff_plane){{-2, 1, 0}, 0}, tall);
    const tuff_plane pyramid[] = {{{-1, 1, 0}, 0}, {{1, 1, 0}, 1}, {{0, 1, -1}, 0}, {{0, 1, 1}, 1}};
    add_program(d, PYRAMID, program_convex(pyramid, COUNT_OF(pyramid)), unit_cell);
    add_plane(d, SPLIT_CUBE, (tuff_plane){{1, 0, 1}, 1}, unit_cell);
    add_plane(d, SPLIT_CUBE, (tuff_plane){{-1, 0, -1}, -1}, unit_cell);
    generator g = {seed};
    for (int id = RUBBLE; id <= LAST_TYPE; id++) {
        add_program(d, id, program_random(&g), id == LAST_TYPE ? wide : unit_cell);
    }
}

void palette_define(tuff_context *context, tuff_blocks *blocks, model_type *types, int last,
                    uint64_t seed) {
    const definer d = {context, blocks, types, last};
    add_cube(&d, STONE, solid);
    add_cube(&d, DIRT, solid);
    add_cube(&d, GLASS, (material){.layers = GLASS_LAYER, .audio_mask = TUFF_LAYERS(1)});
    add_cube(&d, FIELD, (material){.layers = TUFF_LAYERS_WORLD, .mask = TUFF_LAYERS(1)});
    add_cube(&d, WATER, water);
    define_boxes(&d);
    define_overhangs(&d);
    define_programs(&d, seed);
}

void palette_disguise(tuff_context *context, tuff_blocks *blocks) {
    const definer d = {context, blocks, NULL, LAST_PLAIN_CUBE};
    for (int id = STONE; id <= LAST_PLAIN_CUBE; id++) {
        add_box(&d, id, (material){.mask = TUFF_LAYERS_ALL, .audio_mask = TUFF_LAYERS_ALL},
                VEC(-0.5, -0.5, -0.5), VEC(1.5, 1.5, 1.5));
    }
}
