#include "world/blocks.h"

#include <string.h>

#include "base/float_mode.h"
#include "base/numbers.h"
#include "world/geometry.h"

const piece tuff_cube_piece = {.max = {1, 1, 1}};
static const solid cube_solid = {.max = {1, 1, 1}, .pieces = &tuff_cube_piece, .piece_count = 1};

tuff_part tuff_default_part(void) {
    return (tuff_part){.bounds = {.max = {1, 1, 1}}, .collision_layers = TUFF_LAYERS_WORLD};
}

static bool reserve_type(tuff_blocks *blocks, tuff_block id) {
    size_t old = blocks->type_capacity;
    if (!tuff_reserve(&blocks->heap, &blocks->types, &blocks->type_capacity, (size_t)id + 1,
                      sizeof(block_type))) {
        return false;
    }
    memset(blocks->types + old, 0, (blocks->type_capacity - old) * sizeof(block_type));
    return true;
}

tuff_status tuff_blocks_create(tuff_context *context, tuff_blocks **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    heap own = heap_like(&context->heap);
    tuff_blocks *blocks = tuff_allocate_zeroed(&own, 1, sizeof *blocks);
    if (!blocks) {
        return FAIL_MEMORY(context, "a block table");
    }
    blocks->heap = own;
    if (!reserve_type(blocks, TUFF_AIR) || !tuff_piece_table_init(&blocks->heap, &blocks->pieces)) {
        tuff_blocks_destroy(blocks);
        return FAIL_MEMORY(context, "a block table");
    }
    blocks->traits[TUFF_AIR] = TRAIT_DEFINED;
    *out = blocks;
    return TUFF_OK;
}

static void retain_parts(const block_type *type) {
    for (uint32_t i = 0; i < type->part_count; i++) {
        if (type->parts[i].geometry) {
            type->parts[i].geometry->users++;
        }
    }
}

static void release_parts(tuff_blocks *blocks, const block_type *type) {
    for (uint32_t i = 0; i < type->part_count; i++) {
        geometry *shared = type->parts[i].geometry;
        if (shared && --shared->users == 0) {
            tuff_geometry_destroy(&blocks->heap, shared);
        }
    }
}

void tuff_blocks_destroy(tuff_blocks *blocks) {
    if (blocks && atomic_fetch_sub_explicit(&blocks->worlds, 1, memory_order_acq_rel) == 0) {
        for (size_t id = 0; id < blocks->type_capacity; id++) {
            release_parts(blocks, &blocks->types[id]);
        }
        tuff_release(&blocks->heap, blocks->types);
        tuff_piece_table_free(&blocks->heap, &blocks->pieces);
        tuff_release(&blocks->heap, blocks);
    }
}

static tuff_status check_bounds(tuff_context *context, tuff_bounds bounds, const char *what,
                                size_t index) {
    const float min[3] = {bounds.min.x, bounds.min.y, bounds.min.z};
    const float max[3] = {bounds.max.x, bounds.max.y, bounds.max.z};
    for (int a = 0; a < 3; a++) {
        if (!(min[a] >= -1.0f && min[a] <= max[a] && max[a] <= 2.0f)) {
            return FAIL(context, TUFF_ERROR_ARGUMENT,
                        "%s %zu runs from %g to %g on %c; it must run upwards, between -1 and 2",
                        what, index, (double)min[a], (double)max[a], "xyz"[a]);
        }
    }
    return TUFF_OK;
}

static tuff_status build_solid(tuff_context *context, heap *owner, const tuff_part *part,
                               size_t index, solid **out) {
    if (part->form == TUFF_PART_SHAPE) {
        REQUIRE(context, part->shape);
        TRY(check_bounds(context, part->bounds, "the bounding box of part", index));
        return tuff_solid_from_shape(context, owner, part->shape, part->bounds, out);
    }
    if (part->form != TUFF_PART_BOXES) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "part %zu has the unknown form %d", index,
                    (int)part->form);
    }
    if (part->box_count > TUFF_MAX_PIECES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "part %zu has %zu boxes; the limit is %d", index,
                    part->box_count, TUFF_MAX_PIECES);
    }
    if (part->box_count > 0) {
        REQUIRE(context, part->boxes);
    }
    for (size_t i = 0; i < part->box_count; i++) {
        TRY(check_bounds(context, part->boxes[i], "box", i));
    }
    return tuff_solid_from_boxes(context, owner, part->boxes, part->box_count, out);
}

static bool fills_cell(const solid *built) {
    bool fills = built->piece_count == 1 && piece_is_box(built->pieces);
    for (int a = 0; a < 3; a++) {
        fills &= built->min[a] == 0.0 && built->max[a] == 1.0;
    }
    return fills;
}

static tuff_status append_part(tuff_context *context, tuff_blocks *blocks, block_type *type,
                               const tuff_part *part, bool one_way) {
    block_part made = {&cube_solid,
                       NULL,
                       {part->collision_layers, part->collision_mask, part->audio_mask},
                       part->sensor,
                       one_way};
    solid *built = NULL;
    if (part->form != TUFF_PART_CUBE) {
        TRY(build_solid(context, &blocks->heap, part, type->part_count, &built));
    }
    if (built && !fills_cell(built)) {
        made.geometry = tuff_geometry_create(&blocks->heap, built, part);
        if (!made.geometry) {
            tuff_release(&blocks->heap, built);
            return FAIL_MEMORY(context, "a block part");
        }
        made.solid = built;
    } else {
        tuff_release(&blocks->heap, built);
    }
    type->parts[type->part_count++] = made;
    return TUFF_OK;
}

/** A bit for each neighbour that the solid's pieces reach into. */
static uint32_t cells_reached(const solid *shape) {
    uint32_t reached = 0;
    for (uint32_t i = 0; i < shape->piece_count; i++) {
        for (int neighbor = 0; neighbor < NEIGHBOR_COUNT; neighbor++) {
            bool meets = true;
            for (int a = 0; a < 3; a++) {
                int low = neighbor_offset(neighbor, a);
                meets &= shape->pieces[i].min[a] < low + 1 && shape->pieces[i].max[a] > low;
            }
            reached |= (uint32_t)meets << neighbor;
        }
    }
    return reached;
}

/** The bit of the layers' class, or 0 when there are too many classes to track. */
static uint32_t find_class(layer_set *classes, uint32_t *count, uint32_t most,
                           const layer_set *wanted) {
    uint32_t i = 0;
    while (i < *count && memcmp(&classes[i], wanted, sizeof *wanted) != 0) {
        i++;
    }
    if (i == most) {
        return 0;
    }
    if (i == *count) {
        classes[(*count)++] = *wanted;
    }
    return 1u << i;
}

/** Works out which cells the type reaches, and returns its traits. */
static uint8_t classify(tuff_blocks *blocks, block_type *type) {
    const uint32_t self = 1u << NEIGHBOR_SELF;
    uint32_t solid_cells = 0, partial_cells = 0;
    for (uint32_t i = 0; i < type->part_count; i++) {
        uint32_t reached = cells_reached(type->parts[i].solid);
        /* A query finds an overhang through the cell that owns it, so that counts too. */
        reached |= reached ? self : 0;
        partial_cells |= reached;
        solid_cells |= type->parts[i].sensor ? 0 : reached;
    }
    const block_part *first = type->parts;
    const bool fills = type->part_count == 1 && first->solid == &cube_solid;
    type->cube_class = fills && !first->sensor && !first->one_way
                           ? find_class(blocks->cube_classes, &blocks->cube_class_count,
                                        MAX_CUBE_CLASSES, &first->layers)
                           : 0;
    const uint32_t fluid = fills && first->sensor
                               ? find_class(blocks->fluid_classes, &blocks->fluid_class_count,
                                            MAX_FLUID_CLASSES, &first->layers)
                               : 0;
    type->sensor_class = fluid                          ? fluid << FLUID_CLASS_SHIFT
                         : partial_cells & ~solid_cells ? OTHER_SENSORS
                                                        : 0;
    type->reached[SOLID_BITS] = solid_cells;
    type->reached[PARTIAL_BITS] = type->cube_class ? 0 : partial_cells;
    return (uint8_t)(TRAIT_DEFINED | (solid_cells ? TRAIT_SOLID : 0) |
                     (type->reached[PARTIAL_BITS] ? TRAIT_PARTIAL : 0) |
                     (partial_cells & ~self ? TRAIT_OVERHANG : 0));
}

/** Defines `id` as the parts of type `base`, followed by the new ones. */
static NOINLINE tuff_status define(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                   tuff_block base, const tuff_part *parts, size_t count,
                                   bool one_way) {
    if (id == TUFF_AIR) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "block id 0 is air, and cannot be defined");
    }
    if (atomic_load_explicit(&blocks->used[id / 32], memory_order_relaxed) >> id % 32 & 1) {
        return FAIL(context, TUFF_ERROR_STATE,
                    "block type %u cannot change, because a world has used it", id);
    }
    block_type type = blocks->types[base];
    if (count > TUFF_MAX_PARTS - type.part_count) {
        return FAIL(context, TUFF_ERROR_LIMIT, "block type %u would have more than %d parts", id,
                    TUFF_MAX_PARTS);
    }
    retain_parts(&type);
    tuff_status status = TUFF_OK;
    for (size_t i = 0; i < count && status == TUFF_OK; i++) {
        status = append_part(context, blocks, &type, &parts[i], one_way);
    }
    if (status == TUFF_OK &&
        !(reserve_type(blocks, id) && tuff_piece_table_set(&blocks->heap, &blocks->pieces, id,
                                                           &type, count == 0 ? base : TUFF_AIR))) {
        status = FAIL_MEMORY(context, "a block type");
    }
    if (status != TUFF_OK) {
        release_parts(blocks, &type);
        return status;
    }
    release_parts(blocks, &blocks->types[id]);
    blocks->traits[id] = classify(blocks, &type);
    blocks->types[id] = type;
    return TUFF_OK;
}

tuff_status tuff_blocks_define(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                               const tuff_part *parts, size_t count) {
    REQUIRE(context, context);
    REQUIRE(context, blocks);
    REQUIRE(context, parts);
    if (count == 0) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "block type %u needs at least one part", id);
    }
    WITH_STANDARD_FLOATS(tuff_status, define(context, blocks, id, TUFF_AIR, parts, count, false));
}

static tuff_status add_part(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                            const tuff_part *part, bool one_way) {
    REQUIRE(context, context);
    REQUIRE(context, blocks);
    REQUIRE(context, part);
    tuff_block base = block_has(blocks, id, TRAIT_DEFINED) ? id : TUFF_AIR;
    WITH_STANDARD_FLOATS(tuff_status, define(context, blocks, id, base, part, 1, one_way));
}

tuff_status tuff_blocks_add_part(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                 const tuff_part *part) {
    return add_part(context, blocks, id, part, false);
}

tuff_status tuff_blocks_add_one_way_part(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                         const tuff_part *part) {
    if (part && part->sensor) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "a sensor blocks nothing, so it cannot be one-way");
    }
    return add_part(context, blocks, id, part, true);
}

bool tuff_blocks_is_one_way(const tuff_blocks *blocks, tuff_block id, size_t part) {
    return blocks && block_has(blocks, id, TRAIT_DEFINED) && part < blocks->types[id].part_count &&
           blocks->types[id].parts[part].one_way;
}

tuff_status tuff_blocks_define_like(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                                    tuff_block source) {
    REQUIRE(context, context);
    REQUIRE(context, blocks);
    if (!block_has(blocks, source, TRAIT_DEFINED)) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND, "block type %u is not defined", source);
    }
    WITH_STANDARD_FLOATS(tuff_status, define(context, blocks, id, source, NULL, 0, false));
}

tuff_block_info tuff_blocks_get_info(const tuff_blocks *blocks, tuff_block id) {
    tuff_block_info info = {0};
    if (!blocks || !block_has(blocks, id, TRAIT_DEFINED)) {
        return info;
    }
    const block_type *type = &blocks->types[id];
    info.defined = true;
    info.solid = block_has(blocks, id, TRAIT_SOLID);
    info.overhang = block_has(blocks, id, TRAIT_OVERHANG);
    info.parts = type->part_count;
    for (const block_part *part = type->parts; part < type->parts + type->part_count; part++) {
        info.sensor |= part->sensor && part->solid->piece_count > 0;
        info.cube |= !part->sensor && part->solid == &cube_solid;
        info.pieces += part->solid->piece_count;
    }
    return info;
}

static NOINLINE size_t list_pieces(const block_type *type, tuff_piece_info *pieces,
                                   size_t capacity) {
    size_t count = 0;
    for (size_t part = 0; part < type->part_count; part++) {
        const solid *shape = type->parts[part].solid;
        for (const piece *p = shape->pieces; p < shape->pieces + shape->piece_count; p++, count++) {
            if (count < capacity) {
                tuff_bounds bounds = {{(float)p->min[0], (float)p->min[1], (float)p->min[2]},
                                      {(float)p->max[0], (float)p->max[1], (float)p->max[2]}};
                pieces[count] =
                    (tuff_piece_info){bounds, part, type->parts[part].sensor, piece_is_box(p)};
            }
        }
    }
    return count;
}

size_t tuff_blocks_list_pieces(const tuff_blocks *blocks, tuff_block id, tuff_piece_info *pieces,
                               size_t capacity) {
    if (!blocks || !block_has(blocks, id, TRAIT_DEFINED)) {
        return 0;
    }
    WITH_STANDARD_FLOATS(size_t, list_pieces(&blocks->types[id], pieces, pieces ? capacity : 0));
}

void tuff_blocks_forget(tuff_blocks *blocks, tuff_block id) {
    release_parts(blocks, &blocks->types[id]);
    blocks->types[id] = blocks->types[TUFF_AIR];
    blocks->traits[id] = 0;
    /* This needs no memory, since the type already has a span. */
    tuff_piece_table_set(&blocks->heap, &blocks->pieces, id, &blocks->types[id], TUFF_AIR);
}

size_t tuff_blocks_memory(const tuff_blocks *blocks) {
    return blocks ? blocks->heap.bytes : 0;
}
