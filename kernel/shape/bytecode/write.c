/* Branch table to bytecode. A jump waits in a queue until its target is written. If
 * it is about to run out of range first, it lands on a bridge: a test that is always true, and
 * whose own jump joins the back of the queue. Floats are only moved, as bits. */
#include <string.h>

#include "base/context.h"
#include "shape/bytecode/bytecode.h"
#include "shape/shape.h"

/* Room for the longest test and the bridge that may follow it. Waiting jumps end at least a
 * bridge's length apart, so once the oldest is served in time, the rest are too. */
#define SAFE_MARGIN 28
/* Bridges cost least where the code does not run on, so such a place is taken a little early. */
#define EARLY_MARGIN 512

typedef struct jump {
    uint32_t field, end;  /**< Where its offset is stored, and counted from. `end` is 0 once set. */
    uint32_t target;      /**< A node, or the miss leaf. */
    uint32_t same_target; /**< The previous waiting jump to it, counted from 1, or 0. */
} jump;

typedef struct writer {
    tuff_context *context;
    const tuff_shape *shape;
    uint8_t *bytes;
    size_t size, capacity;
    jump *jumps;
    size_t oldest, jump_count, jump_capacity;
    bool bridging, out_of_range;
    uint32_t *waiting; /**< For each target, its latest waiting jump, counted from 1, or 0. */
} writer;

static void store_16(uint8_t *bytes, size_t value) {
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

static void put_16(writer *out, uint32_t value) {
    store_16(out->bytes + out->size, value);
    out->size += 2;
}

/** Makes room for one more instruction. */
static tuff_status reserve(writer *out) {
    heap *from = &out->context->heap;
    if (out->size > TUFF_MAX_BYTECODE_BYTES) {
        return FAIL(out->context, TUFF_ERROR_LIMIT, "the shape needs over 64 MiB of bytecode");
    }
    if (!tuff_reserve(from, &out->bytes, &out->capacity, out->size + SAFE_MARGIN, 1) ||
        !tuff_reserve(from, &out->jumps, &out->jump_capacity, out->jump_count + 1, sizeof(jump))) {
        return FAIL_MEMORY(out->context, "bytecode");
    }
    return TUFF_OK;
}

/** Points every jump that waits for `target` at the next byte. */
static void land(writer *out, uint32_t target) {
    for (uint32_t link = out->waiting[target]; link; link = out->jumps[link - 1].same_target) {
        jump *waiting = &out->jumps[link - 1];
        out->out_of_range |= out->size - waiting->end > LONGEST_JUMP;
        store_16(out->bytes + waiting->field, out->size - waiting->end);
        waiting->end = 0;
    }
    out->waiting[target] = 0;
}

static tuff_status put_leaf(writer *out, uint32_t leaf) {
    TRY(reserve(out));
    land(out, leaf);
    put_16(out, leaf == SHAPE_HIT(out->shape) ? TYPE_HIT : TYPE_MISS);
    return TUFF_OK;
}

static bool type_holds(test_type type, const uint32_t plane[4]) {
    for (unsigned axis = 0; axis < 3; axis++) {
        bool implied = type.unit_axes >> axis & 1 ? plane[axis] == FLOAT_BITS_ONE
                                                  : !(plane[axis] & ~FLOAT_BITS_SIGN);
        if (!implied && !(type.stored_axes >> axis & 1)) {
            return false;
        }
    }
    return true;
}

static void put_parameters(writer *out, test_type type, const uint32_t plane[4]) {
    for (unsigned i = 0; i < 4; i++) {
        if (i == 3 || type.stored_axes >> i & 1) {
            put_16(out, plane[i] >> 16);
            put_16(out, plane[i] & 0xFFFF);
        }
    }
}

/** Writes a test that stands for `node`. */
static tuff_status put_test(writer *out, uint32_t node, const uint32_t plane[4], bool below_hits,
                            uint32_t above) {
    TRY(reserve(out));
    land(out, node);
    test_type type = test_type_at(0);
    for (size_t i = 1; !type_holds(type, plane); i++) {
        type = test_type_at(i);
    }
    uint32_t word = type.type | (below_hits ? FLAG_BELOW_HITS : 0u);
    if (above == SHAPE_HIT(out->shape)) {
        put_16(out, word | FLAG_ABOVE_HITS);
        put_parameters(out, type, plane);
        return TUFF_OK;
    }
    bool offset_last = out->size % 4 != 0;
    put_16(out, word | (offset_last ? FLAG_OFFSET_LAST : 0u));
    size_t field = out->size + (offset_last ? 4 * (size_t)type.parameter_count : 0);
    out->size += offset_last ? 0 : 2;
    put_parameters(out, type, plane);
    out->size += offset_last ? 2 : 0;
    out->jumps[out->jump_count++] =
        (jump){(uint32_t)field, (uint32_t)out->size, above, out->waiting[above]};
    out->waiting[above] = (uint32_t)out->jump_count;
    return TUFF_OK;
}

/** Sends on to `target` both the code that runs into this place and the jumps that wait. */
static tuff_status put_bridge(writer *out, uint32_t target) {
    static const uint32_t always[4] = BRIDGE_PLANE_BITS;
    if (target == SHAPE_MISS(out->shape)) {
        return put_leaf(out, target);
    }
    return put_test(out, target, always, true, target);
}

/** Whether the oldest waiting jump runs out of range within `margin` bytes. */
static bool jump_is_due(writer *out, size_t margin) {
    while (out->oldest < out->jump_count && out->jumps[out->oldest].end == 0) {
        out->oldest++;
    }
    return out->bridging && out->oldest < out->jump_count &&
           out->size + margin > out->jumps[out->oldest].end + (size_t)LONGEST_JUMP;
}

static tuff_status bridge_due_jumps(writer *out) {
    size_t start = out->size;
    while (jump_is_due(out, EARLY_MARGIN)) {
        if (out->size - start > LONGEST_JUMP) {
            return FAIL(out->context, TUFF_ERROR_LIMIT,
                        "the shape has more jumps past byte %zu than 16-bit offsets can carry",
                        start);
        }
        TRY(put_bridge(out, out->jumps[out->oldest].target));
    }
    return TUFF_OK;
}

static tuff_status put_node(writer *out, uint32_t node) {
    const tuff_shape *shape = out->shape;
    uint32_t plane[4];
    memcpy(plane, shape->planes[node], sizeof plane);
    uint32_t below = shape->next[node][0];
    TRY(put_test(out, node, plane, below == SHAPE_HIT(shape), shape->next[node][1]));
    if (below == node + 1 && below != SHAPE_MISS(shape) && !jump_is_due(out, SAFE_MARGIN)) {
        return TUFF_OK;
    }
    if (below != SHAPE_HIT(shape)) {
        TRY(put_bridge(out, below));
    }
    return bridge_due_jumps(out);
}

static tuff_status put_shape(writer *out) {
    const tuff_shape *shape = out->shape;
    if (shape->node_count == 0) {
        return put_leaf(out, shape->root);
    }
    for (uint32_t node = 0; node < shape->node_count; node++) {
        TRY(put_node(out, node));
    }
    if (out->waiting[SHAPE_MISS(shape)]) {
        TRY(put_leaf(out, SHAPE_MISS(shape)));
    }
    return reserve(out);
}

/** Bridges are laid before it is known that a jump needs one, and where the code is full of long
 *  jumps they crowd the others out. So the first try is without. */
static tuff_status put_shape_in_range(writer *out) {
    TRY(put_shape(out));
    if (!out->out_of_range) {
        return TUFF_OK;
    }
    out->bridging = true;
    out->size = out->oldest = out->jump_count = 0;
    return put_shape(out);
}

static tuff_status hand_over(const writer *out, void *bytes, size_t capacity, size_t *size) {
    *size = out->size;
    if (bytes && capacity < out->size) {
        return FAIL(out->context, TUFF_ERROR_ARGUMENT,
                    "the bytecode needs %zu bytes, and the buffer has %zu", out->size, capacity);
    }
    if (bytes) {
        memcpy(bytes, out->bytes, out->size);
    }
    return TUFF_OK;
}

tuff_status tuff_shape_write(tuff_context *context, const tuff_shape *shape, void *bytes,
                             size_t capacity, size_t *size) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    REQUIRE(context, size);
    writer out = {.context = context, .shape = shape};
    out.waiting =
        tuff_allocate_zeroed(&context->heap, (size_t)shape->node_count + 2, sizeof *out.waiting);
    tuff_status status = out.waiting ? put_shape_in_range(&out) : FAIL_MEMORY(context, "bytecode");
    if (status == TUFF_OK) {
        status = hand_over(&out, bytes, capacity, size);
    }
    tuff_release(&context->heap, out.waiting);
    tuff_release(&context->heap, out.jumps);
    tuff_release(&context->heap, out.bytes);
    return status;
}
