#include "shape/code.h"

#include <math.h>

#define ABOVE_HITS 0x8000u
#define BELOW_HITS 0x4000u
#define OFFSET_LAST 0x2000u

static const uint16_t type_by_axes[8] = {CODE_MISS, 0x1000, 0x1400, 1, 0x1800, 3, 2, 0};

static bool is_stored(unsigned axes, unsigned parameter) {
    return parameter == 3 || (!tests_one_axis(axes) && axes >> parameter & 1);
}

size_t tuff_io_instruction_size(const code_instruction *instruction) {
    size_t size = instruction->axes == 0 || instruction->above_hits ? 2 : 4;
    for (unsigned i = 0; i < 4 && instruction->axes != 0; i++) {
        size += is_stored(instruction->axes, i) ? sizeof(float) : 0;
    }
    return size;
}

static uint32_t take_bytes(const uint8_t **bytes, int count) {
    uint32_t value = 0;
    while (count-- > 0) {
        value = value << 8 | *(*bytes)++;
    }
    return value;
}

static void put_bytes(uint8_t **bytes, int count, uint32_t value) {
    while (count-- > 0) {
        *(*bytes)++ = (uint8_t)(value >> 8 * count);
    }
}

/** The offset's length on one side of the parameters. */
static int offset_bytes(const code_instruction *test, bool last) {
    return !test->above_hits && test->offset_last == last ? 2 : 0;
}

bool tuff_io_decode_instruction(const uint8_t *bytes, size_t size, code_instruction *out) {
    if (size < 2) {
        return false;
    }
    unsigned word = take_bytes(&bytes, 2);
    *out = (code_instruction){.word = word,
                              .axes = 7,
                              .above_hits = word & ABOVE_HITS,
                              .below_hits = word & BELOW_HITS,
                              .offset_last = word & OFFSET_LAST};
    while (out->axes != 0 && type_by_axes[out->axes] != (word & CODE_TYPE_BITS)) {
        out->axes--;
    }
    bool sound = size >= tuff_io_instruction_size(out);
    if (out->axes == 0 || !sound) {
        return sound;
    }
    out->jump = take_bytes(&bytes, offset_bytes(out, false));
    for (unsigned i = 0; i < 4; i++) {
        uint32_t bits = take_bytes(&bytes, is_stored(out->axes, i) ? 4 : 0);
        memcpy(&out->parameters[i], &bits, sizeof bits);
        sound &= !isnan(out->parameters[i]);
    }
    out->jump += take_bytes(&bytes, offset_bytes(out, true));
    return sound;
}

void tuff_io_encode_test(const code_instruction *test, uint8_t *bytes) {
    put_bytes(&bytes, 2,
              type_by_axes[test->axes] | (test->above_hits ? ABOVE_HITS : 0) |
                  (test->below_hits ? BELOW_HITS : 0) | (test->offset_last ? OFFSET_LAST : 0));
    put_bytes(&bytes, offset_bytes(test, false), test->jump);
    for (unsigned i = 0; i < 4; i++) {
        uint32_t bits;
        memcpy(&bits, &test->parameters[i], sizeof bits);
        put_bytes(&bytes, is_stored(test->axes, i) ? 4 : 0, bits);
    }
    put_bytes(&bytes, offset_bytes(test, true), test->jump);
}

static bool mark(uint8_t *marks, size_t size, size_t at, uint8_t how) {
    if (at < size) {
        marks[at] |= how;
    }
    return at < size;
}

size_t tuff_io_trace_code(const uint8_t *bytes, size_t size, uint8_t *marks) {
    mark(marks, size, 0, CODE_REACHED);
    for (size_t at = 0; at < size; at++) {
        code_instruction next = {0};
        if (marks[at] && !tuff_io_decode_instruction(bytes + at, size - at, &next)) {
            return at;
        }
        if (next.axes == 0) {
            continue;
        }
        size_t end = at + tuff_io_instruction_size(&next);
        if (!(next.below_hits || mark(marks, size, end, CODE_REACHED)) ||
            !(next.above_hits || mark(marks, size, end + next.jump, CODE_JUMPED_TO))) {
            return at;
        }
    }
    return size;
}

tuff_status tuff_io_check_code(tuff_context *context, const void *bytes, size_t size) {
    tuff_shape *shape = NULL;
    tuff_status status = tuff_shape_load(context, bytes, size, 0, &shape);
    tuff_shape_destroy(shape);
    return status;
}
