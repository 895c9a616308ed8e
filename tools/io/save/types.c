/* The TYPE section: each block type's parts, as they were defined. */
#include "save/sections.h"
#include "tuff/restore.h"

enum { SENSOR = 1, ONE_WAY = 2, KNOWN_FLAGS = SENSOR | ONE_WAY };
enum { BOX_FLOATS = 6, LEAST_TYPE_BYTES = 4 };

_Static_assert(sizeof(tuff_bounds) == BOX_FLOATS * sizeof(float), "a box is saved as its floats");

typedef struct type_writer {
    save_writer *out;
    const tuff_blocks *blocks;
    save_writer parts;   /**< Of one type. */
    key_set definitions; /**< The distinct contents of `parts`. */
    LIST(tuff_block) first_with_definition;
    key_set shapes; /**< By address: many types may share one, and writing it takes time. */
    key_set bytecodes;
    LIST(size_t) bytecode_of_shape;
    uint8_t *bytecode;
} type_writer;

static tuff_status add_bytecode(type_writer *work, const tuff_shape *shape) {
    tuff_context *context = work->out->context;
    size_t size, index;
    TRY(tuff_shape_write(context, shape, NULL, 0, &size));
    TRY(tuff_io_reserve(context, &work->bytecode, size, 1));
    TRY(tuff_shape_write(context, shape, work->bytecode, size, &size));
    TRY(tuff_keys_add(context, &work->bytecodes, (span){(const char *)work->bytecode, size},
                      &index));
    return LIST_PUSH(context, work->bytecode_of_shape, index);
}

static tuff_status write_shape(type_writer *work, const tuff_part *part) {
    const uintptr_t address = (uintptr_t)part->shape;
    size_t index;
    TRY(tuff_keys_add(work->out->context, &work->shapes, KEY_OF(address), &index));
    TRY(index < work->bytecode_of_shape.count ? TUFF_OK : add_bytecode(work, part->shape));
    tuff_put_array(&work->parts, &part->bounds, BOX_FLOATS, sizeof(float));
    tuff_put_text(&work->parts,
                  tuff_keys_at(&work->bytecodes, work->bytecode_of_shape.items[index]));
    return TUFF_OK;
}

static tuff_status write_parts(type_writer *work, tuff_block id) {
    save_writer *out = &work->parts;
    out->bytes.size = 0;
    tuff_put_number(out, tuff_blocks_get_info(work->blocks, id).parts, 1);
    tuff_part part;
    for (size_t i = 0; tuff_blocks_get_part(work->blocks, id, i, &part); i++) {
        tuff_put_number(out, part.form, 1);
        bool one_way = tuff_blocks_is_one_way(work->blocks, id, i);
        tuff_put_number(out, (part.sensor ? SENSOR : 0u) | (one_way ? ONE_WAY : 0u), 1);
        tuff_put_number(out, part.collision_layers, 4);
        tuff_put_number(out, part.collision_mask, 4);
        tuff_put_number(out, part.audio_mask, 4);
        if (part.form == TUFF_PART_BOXES) {
            tuff_put_number(out, part.box_count, 4);
            tuff_put_array(out, part.boxes, part.box_count * BOX_FLOATS, sizeof(float));
        }
        TRY(part.form == TUFF_PART_SHAPE ? write_shape(work, &part) : TUFF_OK);
    }
    return out->status;
}

/** A type that repeats an earlier one names it, and so shares its geometry once loaded. */
static tuff_status write_type(type_writer *work, tuff_block id) {
    tuff_context *context = work->out->context;
    size_t index;
    TRY(write_parts(work, id));
    TRY(tuff_keys_add(context, &work->definitions, span_of_buffer(work->parts.bytes), &index));
    bool repeated = index < work->first_with_definition.count;
    tuff_put_number(work->out, id, 2);
    tuff_put_number(work->out, repeated ? work->first_with_definition.items[index] : 0, 2);
    if (repeated) {
        return TUFF_OK;
    }
    tuff_put_bytes(work->out, work->parts.bytes.data, work->parts.bytes.size);
    return LIST_PUSH(context, work->first_with_definition, id);
}

tuff_status tuff_write_types(save_writer *out, const tuff_save_def *def) {
    type_writer work = {.out = out, .blocks = def->blocks, .parts = {.context = out->context}};
    size_t count_at = out->bytes.size, count = 0;
    tuff_put_number(out, 0, 4);
    tuff_status status = out->status;
    for (size_t id = 1; status == TUFF_OK && id <= UINT16_MAX; id++) {
        if (tuff_blocks_get_info(def->blocks, (tuff_block)id).defined) {
            status = write_type(&work, (tuff_block)id);
            count++;
        }
    }
    tuff_patch_number(out, count_at, count);
    tuff_buffer_release(&work.parts.bytes);
    tuff_keys_release(&work.definitions);
    tuff_io_release(work.first_with_definition.items);
    tuff_keys_release(&work.shapes);
    tuff_keys_release(&work.bytecodes);
    tuff_io_release(work.bytecode_of_shape.items);
    tuff_io_release(work.bytecode);
    return status;
}

/** The caller releases `*boxes` and `*shape`, whatever happens. */
static tuff_status read_geometry(save_reader *in, tuff_part *part, tuff_bounds **boxes,
                                 tuff_shape **shape) {
    if (part->form == TUFF_PART_BOXES) {
        part->box_count = tuff_take_count(in, sizeof(tuff_bounds));
        TRY(tuff_io_reserve(in->context, boxes, part->box_count, sizeof(tuff_bounds)));
        tuff_take_array(in, *boxes, part->box_count * BOX_FLOATS, sizeof(float));
        part->boxes = *boxes;
    } else if (part->form == TUFF_PART_SHAPE) {
        tuff_take_array(in, &part->bounds, BOX_FLOATS, sizeof(float));
        span bytecode = tuff_take_text(in);
        TRY(in->status);
        TRY(tuff_shape_load(in->context, bytecode.start, bytecode.length, TUFF_LOAD_STRICT, shape));
        part->shape = *shape;
    }
    return in->status;
}

static tuff_status read_part(save_reader *in, tuff_blocks *blocks, tuff_block id) {
    tuff_part part = tuff_default_part();
    unsigned form = (unsigned)tuff_take_number(in, 1), flags = (unsigned)tuff_take_number(in, 1);
    if (form > TUFF_PART_SHAPE || flags & ~(unsigned)KNOWN_FLAGS) {
        return NEWER_SAVE(in, "a part of block type %u", id);
    }
    part.form = (tuff_part_form)form;
    part.sensor = flags & SENSOR;
    part.collision_layers = (tuff_layers)tuff_take_number(in, 4);
    part.collision_mask = (tuff_layers)tuff_take_number(in, 4);
    part.audio_mask = (tuff_layers)tuff_take_number(in, 4);
    tuff_bounds *boxes = NULL;
    tuff_shape *shape = NULL;
    tuff_status status = read_geometry(in, &part, &boxes, &shape);
    if (status == TUFF_OK) {
        status = flags & ONE_WAY ? tuff_blocks_add_one_way_part(in->context, blocks, id, &part)
                                 : tuff_blocks_add_part(in->context, blocks, id, &part);
    }
    tuff_io_release(boxes);
    tuff_shape_destroy(shape);
    return status;
}

tuff_status tuff_read_types(save_reader *in, tuff_scene *scene) {
    scene->info.block_types = tuff_take_count(in, LEAST_TYPE_BYTES);
    tuff_block last = TUFF_AIR;
    for (size_t i = 0; i < scene->info.block_types; i++) {
        tuff_block id = (tuff_block)tuff_take_number(in, 2);
        tuff_block like = (tuff_block)tuff_take_number(in, 2);
        uint64_t parts = like == TUFF_AIR ? tuff_take_number(in, 1) : 0;
        TRY(in->status);
        if (id <= last) {
            return BAD_SAVE(in, "block type %u is out of order", id);
        }
        TRY(parts == 0 ? tuff_blocks_define_like(in->context, scene->blocks, id, like) : TUFF_OK);
        for (; parts > 0; parts--) {
            TRY(read_part(in, scene->blocks, id));
        }
        last = id;
    }
    return TUFF_OK;
}
