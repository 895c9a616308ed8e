/* Bytecode to branch table. Jumps only go forward, so one pass in byte order finds all that is
 * reachable, and a second fills the table. Floats are only moved, as bits. */
#include <string.h>

#include "base/context.h"
#include "shape/bytecode/bytecode.h"
#include "shape/bytecode/table.h"

#define ENDS_IN_A_HIT SIZE_MAX

/** What is known of 32 bytes, a bit for each. */
typedef struct span {
    uint32_t reachable, tests;
    uint32_t tests_before;
} span;

typedef struct loader {
    tuff_context *context;
    const uint8_t *bytes;
    size_t size;
    bool strict;
    span *spans;
    uint32_t test_count, unknown_count;
} loader;

typedef struct instruction {
    uint32_t plane[4];
    size_t next[2]; /**< Byte offsets, or ENDS_IN_A_HIT. */
} instruction;

static uint32_t read_16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static uint32_t read_32(const uint8_t *bytes) {
    return read_16(bytes) << 16 | read_16(bytes + 2);
}

static uint32_t type_at(const loader *in, size_t at) {
    return read_16(in->bytes + at) & TYPE_BITS;
}

static bool find_test_type(uint32_t type, test_type *found) {
    for (size_t i = 0; i < TEST_TYPE_COUNT; i++) {
        *found = test_type_at(i);
        if (found->type == type) {
            return true;
        }
    }
    return false;
}

static tuff_status cut_off(const loader *in, size_t at, size_t needed) {
    return FAIL(in->context, TUFF_ERROR_FORMAT,
                "the instruction at byte %zu is cut off: it needs %zu bytes and has %zu", at,
                needed, in->size - at);
}

static tuff_status decode(const loader *in, size_t at, test_type type, instruction *out) {
    uint32_t flags = read_16(in->bytes + at);
    bool jumps = !(flags & FLAG_ABOVE_HITS);
    bool offset_first = jumps && !(flags & FLAG_OFFSET_LAST);
    size_t end = at + (jumps ? 4 : 2) + 4 * (size_t)type.parameter_count;
    if (end > in->size) {
        return cut_off(in, at, end - at);
    }
    size_t parameter = at + (offset_first ? 4 : 2);
    for (unsigned i = 0; i < 4; i++) {
        out->plane[i] = type.unit_axes >> i & 1 ? FLOAT_BITS_ONE : 0;
        if (i == 3 || type.stored_axes >> i & 1) {
            out->plane[i] = read_32(in->bytes + parameter);
            if ((out->plane[i] & ~FLOAT_BITS_SIGN) > FLOAT_BITS_INFINITY) {
                return FAIL(in->context, TUFF_ERROR_FORMAT,
                            "the instruction at byte %zu has a NaN parameter, at byte %zu", at,
                            parameter);
            }
            parameter += 4;
        }
    }
    out->next[0] = flags & FLAG_BELOW_HITS ? ENDS_IN_A_HIT : end;
    out->next[1] =
        jumps ? end + read_16(in->bytes + (offset_first ? at + 2 : end - 2)) : ENDS_IN_A_HIT;
    return TUFF_OK;
}

static uint32_t bit_of(size_t at) {
    return 1u << (at % 32);
}

static tuff_status visit_leaf(loader *in, size_t at) {
    uint32_t type = type_at(in, at);
    if (type == TYPE_HIT || type == TYPE_MISS) {
        return TUFF_OK;
    }
    in->unknown_count++;
    return in->strict ? FAIL(in->context, TUFF_ERROR_FORMAT,
                             "the instruction at byte %zu has the unknown type 0x%04x", at, type)
                      : TUFF_OK;
}

static tuff_status visit(loader *in, size_t at) {
    if (at + 2 > in->size) {
        return cut_off(in, at, 2);
    }
    test_type type;
    if (!find_test_type(type_at(in, at), &type)) {
        return visit_leaf(in, at);
    }
    instruction test;
    TRY(decode(in, at, type, &test));
    in->spans[at / 32].tests |= bit_of(at);
    in->test_count++;
    for (int side = 0; side < 2; side++) {
        size_t next = test.next[side];
        if (next < in->size) {
            in->spans[next / 32].reachable |= bit_of(next);
        } else if (next != ENDS_IN_A_HIT) {
            return FAIL(in->context, TUFF_ERROR_FORMAT,
                        "the test at byte %zu %s to byte %zu, past the end of the %zu bytes", at,
                        side ? "jumps" : "goes on", next, in->size);
        }
    }
    return TUFF_OK;
}

static tuff_status find_reachable(loader *in) {
    in->spans[0].reachable = 1;
    for (size_t at = 0; at < in->size; at++) {
        span *here = &in->spans[at / 32];
        if (at % 32 == 0) {
            here->tests_before = in->test_count;
        }
        if (here->reachable & bit_of(at)) {
            TRY(visit(in, at));
        }
    }
    return TUFF_OK;
}

static uint32_t node_at(const loader *in, const tuff_shape *shape, size_t at) {
    if (at == ENDS_IN_A_HIT) {
        return SHAPE_HIT(shape);
    }
    const span *here = &in->spans[at / 32];
    if (here->tests & bit_of(at)) {
        return here->tests_before + (uint32_t)__builtin_popcount(here->tests & (bit_of(at) - 1));
    }
    return type_at(in, at) == TYPE_HIT ? SHAPE_HIT(shape) : SHAPE_MISS(shape);
}

static bool is_bridge(const tuff_shape *shape, uint32_t node) {
    static const uint32_t bridge[4] = BRIDGE_PLANE_BITS;
    uint32_t plane[4];
    memcpy(plane, shape->planes[node], sizeof plane);
    return memcmp(plane, bridge, sizeof plane) == 0 && shape->next[node][0] == SHAPE_HIT(shape);
}

/** Only bytes need bridges, and a path through a large shape crosses hundreds. */
static bool drop_bridges(tuff_shape *shape) {
    uint32_t kept = 0;
    for (uint32_t node = 0; node < shape->node_count; node++) {
        kept += !is_bridge(shape, node);
    }
    if (kept == shape->node_count) {
        return true;
    }
    uint32_t entries = shape->node_count + 2;
    uint32_t *moved = tuff_allocate_zeroed(&shape->heap, entries, sizeof *moved);
    if (!moved) {
        return false;
    }
    for (uint32_t node = entries, place = kept + 2; node-- > 0;) {
        moved[node] = is_bridge(shape, node) ? moved[shape->next[node][1]] : --place;
    }
    for (uint32_t node = 0; node < entries; node++) {
        if (!is_bridge(shape, node)) {
            memmove(shape->planes[moved[node]], shape->planes[node], sizeof *shape->planes);
            shape->next[moved[node]][0] = moved[shape->next[node][0]];
            shape->next[moved[node]][1] = moved[shape->next[node][1]];
        }
    }
    shape->root = moved[shape->root];
    shape->node_count = kept;
    tuff_release(&shape->heap, moved);
    return true;
}

static tuff_status fill_table(const loader *in, tuff_shape *shape) {
    shape->root = node_at(in, shape, 0);
    shape->unknown_types = in->unknown_count;
    for (size_t at = 0, node = 0; node < shape->node_count; at++) {
        test_type type;
        if (in->spans[at / 32].tests & bit_of(at) && find_test_type(type_at(in, at), &type)) {
            instruction test;
            TRY(decode(in, at, type, &test));
            memcpy(shape->planes[node], test.plane, sizeof test.plane);
            shape->next[node][0] = node_at(in, shape, test.next[0]);
            shape->next[node][1] = node_at(in, shape, test.next[1]);
            node++;
        }
    }
    return drop_bridges(shape) && tuff_table_measure(shape) ? TUFF_OK
                                                            : FAIL_MEMORY(in->context, "a shape");
}

static tuff_status flatten(loader *in, tuff_shape **out) {
    TRY(find_reachable(in));
    tuff_shape *shape = tuff_table_create(&in->context->heap, in->test_count);
    tuff_status status = shape ? fill_table(in, shape) : FAIL_MEMORY(in->context, "a shape");
    if (status == TUFF_OK) {
        *out = shape;
    } else {
        tuff_shape_destroy(shape);
    }
    return status;
}

tuff_status tuff_shape_load(tuff_context *context, const void *bytes, size_t size, uint32_t flags,
                            tuff_shape **out) {
    REQUIRE(context, context);
    REQUIRE(context, out);
    if (flags & ~TUFF_LOAD_STRICT) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "unknown load flags 0x%x", flags);
    }
    if (size == 0) {
        return FAIL(context, TUFF_ERROR_FORMAT, "the bytecode is empty: no instruction at byte 0");
    }
    REQUIRE(context, bytes);
    if (size > TUFF_MAX_BYTECODE_BYTES) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the bytecode has %zu bytes; the limit is 64 MiB",
                    size);
    }
    loader in = {.context = context, .bytes = bytes, .size = size, .strict = flags != 0};
    in.spans = tuff_allocate_zeroed(&context->heap, size / 32 + 1, sizeof *in.spans);
    if (!in.spans) {
        return FAIL_MEMORY(context, "a shape");
    }
    tuff_status status = flatten(&in, out);
    tuff_release(&context->heap, in.spans);
    return status;
}
