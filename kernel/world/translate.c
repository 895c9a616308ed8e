/* Finds or defines, in one block table, the types of another. */
#include <string.h>

#include "base/numbers.h"
#include "shape/shape.h"
#include "tuff/region.h"
#include "tuff/restore.h"
#include "world/blocks.h"

/** Room for every id, at half load. */
#define SLOTS (2 * BLOCK_IDS)
/** A hash reads only this much of a part's boxes or planes. */
#define HASHED_BYTES 256

typedef struct definition {
    tuff_part parts[TUFF_MAX_PARTS];
    size_t count;
    unsigned one_way; /**< A bit for each part. */
} definition;

typedef struct translator {
    tuff_block slots[SLOTS]; /**< A hash of the target's types: one id for each that is distinct. */
    tuff_block ids[BLOCK_IDS];
    bool added[BLOCK_IDS]; /**< By the target's id. */
} translator;

static definition definition_of(const tuff_blocks *blocks, tuff_block id) {
    definition type = {.count = 0};
    while (type.count < TUFF_MAX_PARTS &&
           tuff_blocks_get_part(blocks, id, type.count, &type.parts[type.count])) {
        type.one_way |= (unsigned)tuff_blocks_is_one_way(blocks, id, type.count) << type.count;
        type.count++;
    }
    return type;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool same_shape(const tuff_shape *a, const tuff_shape *b) {
    return a->node_count == b->node_count && a->root == b->root &&
           same_bytes(a->planes, b->planes, a->node_count * sizeof *a->planes) &&
           same_bytes(a->next, b->next, a->node_count * sizeof *a->next);
}

static bool same_part(const tuff_part *a, const tuff_part *b) {
    return a->form == b->form && a->collision_layers == b->collision_layers &&
           a->collision_mask == b->collision_mask && a->audio_mask == b->audio_mask &&
           a->sensor == b->sensor && a->box_count == b->box_count &&
           same_bytes(a->boxes, b->boxes, a->box_count * sizeof *a->boxes) &&
           same_bytes(&a->bounds, &b->bounds, sizeof a->bounds) &&
           (a->form != TUFF_PART_SHAPE || same_shape(a->shape, b->shape));
}

static bool is_defined_as(const tuff_blocks *blocks, tuff_block id, const definition *wanted) {
    const definition type = definition_of(blocks, id);
    bool same = type.count == wanted->count && type.one_way == wanted->one_way;
    for (size_t i = 0; same && i < type.count; i++) {
        same = same_part(&type.parts[i], &wanted->parts[i]);
    }
    return same;
}

static uint64_t hash_part(uint64_t hash, const tuff_part *part) {
    const bool shaped = part->form == TUFF_PART_SHAPE;
    const size_t size = shaped ? part->shape->node_count * sizeof *part->shape->planes
                               : part->box_count * sizeof *part->boxes;
    hash = hash_mix(hash, (uint64_t)part->collision_layers << 32 | part->collision_mask);
    hash = hash_mix(hash, (uint64_t)part->audio_mask << 32 | (uint32_t)size << 1 | part->sensor);
    return tuff_hash_bytes(hash, shaped ? (const void *)part->shape->planes : part->boxes,
                           min_size(size, HASHED_BYTES));
}

/** The slot of a type that is defined so, or the one with air where it would go. */
static tuff_block *find_slot(translator *work, const tuff_blocks *target, const definition *type) {
    uint64_t hash = 0;
    for (size_t i = 0; i < type->count; i++) {
        hash = hash_part(hash, &type->parts[i]);
    }
    size_t slot = (size_t)(hash % SLOTS);
    while (work->slots[slot] && !is_defined_as(target, work->slots[slot], type)) {
        slot = (slot + 1) % SLOTS;
    }
    return &work->slots[slot];
}

static tuff_status define(tuff_context *context, tuff_blocks *target, tuff_block id,
                          const definition *type) {
    if (!type->one_way) {
        return tuff_blocks_define(context, target, id, type->parts, type->count);
    }
    for (size_t i = 0; i < type->count; i++) {
        TRY(type->one_way >> i & 1
                ? tuff_blocks_add_one_way_part(context, target, id, &type->parts[i])
                : tuff_blocks_add_part(context, target, id, &type->parts[i]));
    }
    return TUFF_OK;
}

static tuff_status add_type(tuff_context *context, translator *work, tuff_blocks *target,
                            tuff_block id, const definition *type) {
    tuff_block *slot = find_slot(work, target, type);
    work->added[id] = true;
    TRY(*slot ? tuff_blocks_define_like(context, target, id, *slot)
              : define(context, target, id, type));
    *slot = *slot ? *slot : id;
    return TUFF_OK;
}

static tuff_status translate(tuff_context *context, translator *work, tuff_blocks *target,
                             const tuff_blocks *source, size_t count) {
    for (size_t id = 1; id < BLOCK_IDS; id++) {
        if (block_has(target, (tuff_block)id, TRAIT_DEFINED)) {
            const definition type = definition_of(target, (tuff_block)id);
            tuff_block *slot = find_slot(work, target, &type);
            *slot = *slot ? *slot : (tuff_block)id;
        }
    }
    /* First the types that can keep their ids, so that no other takes one. */
    for (size_t id = 1; id < count; id++) {
        const definition type = definition_of(source, (tuff_block)id);
        if (type.count && !block_has(target, (tuff_block)id, TRAIT_DEFINED)) {
            TRY(add_type(context, work, target, (tuff_block)id, &type));
        }
    }
    for (size_t id = 1, spare = 1; id < count; id++) {
        const definition type = definition_of(source, (tuff_block)id);
        if (type.count == 0) {
            continue;
        }
        work->ids[id] = is_defined_as(target, (tuff_block)id, &type)
                            ? (tuff_block)id
                            : *find_slot(work, target, &type);
        if (work->ids[id]) {
            continue;
        }
        while (spare < BLOCK_IDS && block_has(target, (tuff_block)spare, TRAIT_DEFINED)) {
            spare++;
        }
        if (spare == BLOCK_IDS) {
            return FAIL(context, TUFF_ERROR_LIMIT, "the target has no id left for block type %zu",
                        id);
        }
        TRY(add_type(context, work, target, (tuff_block)spare, &type));
        work->ids[id] = (tuff_block)spare;
    }
    return TUFF_OK;
}

tuff_status tuff_blocks_translate(tuff_context *context, tuff_blocks *target,
                                  const tuff_blocks *source, tuff_block *translation,
                                  size_t count) {
    REQUIRE(context, context);
    REQUIRE(context, target);
    REQUIRE(context, source);
    REQUIRE(context, translation);
    if (count > BLOCK_IDS) {
        return FAIL(context, TUFF_ERROR_LIMIT, "a translation of %zu ids; there are only %d", count,
                    BLOCK_IDS);
    }
    translator *work = tuff_allocate_zeroed(&context->heap, 1, sizeof *work);
    if (!work) {
        return FAIL_MEMORY(context, "a translation of block types");
    }
    const uint32_t cube_class_count = target->cube_class_count,
                   fluid_class_count = target->fluid_class_count;
    const tuff_status status = translate(context, work, target, source, count);
    if (status == TUFF_OK) {
        memcpy(translation, work->ids, count * sizeof *translation);
    } else {
        for (size_t id = 1; id < BLOCK_IDS; id++) {
            if (work->added[id] && block_has(target, (tuff_block)id, TRAIT_DEFINED)) {
                tuff_blocks_forget(target, (tuff_block)id);
            }
        }
        target->cube_class_count = cube_class_count;
        target->fluid_class_count = fluid_class_count;
    }
    tuff_release(&context->heap, work);
    return status;
}
