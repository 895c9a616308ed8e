/* Bytecode to text. The listing covers every byte once, in order: an instruction where one is
 * reached, and raw bytes elsewhere. A jump into the middle of an instruction is a label plus bytes.
 */
#include <stdarg.h>
#include <stdio.h>

#include "shape/code.h"

#define BYTES_PER_LINE 16

/* Further marks: an instruction of the listing starts here; it needs a label. */
enum { LISTED = 4, LABELLED = 8 };

typedef struct listing {
    tuff_context *context;
    const uint8_t *bytes;
    size_t size;
    uint8_t *marks;
    tuff_buffer text;
    tuff_status status; /**< Keeps the first failure. */
} listing;

static PRINTF_LIKE(2, 3) void print(listing *out, const char *format, ...) {
    char piece[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    if (out->status == TUFF_OK) {
        out->status = tuff_io_append(out->context, &out->text, piece, strlen(piece));
    }
}

static code_instruction instruction_at(const listing *out, size_t at) {
    code_instruction instruction = {0};
    tuff_io_decode_instruction(out->bytes + at, out->size - at, &instruction);
    return instruction;
}

static size_t listed_start(const listing *out, size_t at) {
    while (!(out->marks[at] & LISTED)) {
        at--;
    }
    return at;
}

static void place_labels(listing *out) {
    size_t free_from = 0;
    for (size_t at = 0; at < out->size; at++) {
        if (out->marks[at] && at >= free_from) {
            code_instruction instruction = instruction_at(out, at);
            free_from = at + tuff_io_instruction_size(&instruction);
            out->marks[at] |= LISTED;
        }
        if (out->marks[at] & CODE_JUMPED_TO) {
            out->marks[listed_start(out, at)] |= LABELLED;
        }
    }
}

static void print_sum(listing *out, const code_instruction *test) {
    bool first = true;
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!(test->axes >> axis & 1)) {
            continue;
        }
        number_text number = tuff_io_format_float(test->parameters[axis]);
        bool negative = number.text[0] == '-';
        const char *size = number.text + negative;
        bool unit = tests_one_axis(test->axes) || strcmp(size, "1") == 0;
        const char *sign = first ? (negative ? "-" : "") : (negative ? " - " : " + ");
        print(out, "%s%s%s%c", sign, unit ? "" : size, unit ? "" : "*", "xyz"[axis]);
        first = false;
    }
}

static void print_test(listing *out, const code_instruction *test, size_t at) {
    print(out, "    if ");
    print_sum(out, test);
    print(out, " > %s ", tuff_io_format_float(test->parameters[3]).text);
    if (test->above_hits) {
        print(out, "hit");
    } else {
        size_t target = at + tuff_io_instruction_size(test) + test->jump;
        size_t label = listed_start(out, target);
        print(out, "goto at%zu", label);
        if (label != target) {
            print(out, "+%zu", target - label);
        }
    }
    const char *side = test->offset_last ? " offset last" : " offset first";
    print(out, "%s%s\n", test->below_hits ? " else hit" : "",
          test->offset_last != usual_offset_last(test, at) ? side : "");
}

static void print_bytes(listing *out, size_t at, size_t count, const char *comment) {
    print(out, "    bytes");
    for (size_t i = 0; i < count; i++) {
        print(out, " %02x", out->bytes[at + i]);
    }
    print(out, "  # %s\n", comment);
}

static size_t print_instruction(listing *out, size_t at) {
    code_instruction instruction = instruction_at(out, at);
    unsigned type = instruction.word & CODE_TYPE_BITS;
    const char *leaf = type == CODE_HIT ? "hit" : type == CODE_MISS ? "miss" : NULL;
    if (out->marks[at] & LABELLED) {
        print(out, "at%zu:\n", at);
    }
    if (instruction.axes != 0) {
        print_test(out, &instruction, at);
    } else if (leaf && type == instruction.word) {
        print(out, "    %s\n", leaf);
    } else {
        print_bytes(out, at, 2, leaf ? leaf : "unknown type: a miss");
    }
    return tuff_io_instruction_size(&instruction);
}

static size_t print_gap(listing *out, size_t at) {
    size_t count = 0;
    while (count < BYTES_PER_LINE && at + count < out->size && !out->marks[at + count]) {
        count++;
    }
    print_bytes(out, at, count, "no instruction starts here");
    return count;
}

tuff_status tuff_shape_disassemble(tuff_context *context, const void *bytes, size_t size,
                                   tuff_buffer *text) {
    if (!context || !text) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the output is NULL");
    }
    TRY(tuff_io_check_code(context, bytes, size));
    listing out = {context, bytes, size, tuff_io_allocate(context, size, 1), {0}, TUFF_OK};
    if (!out.marks) {
        return OUT_OF_MEMORY(context);
    }
    tuff_io_trace_code(bytes, size, out.marks);
    place_labels(&out);
    for (size_t at = 0; at < size && out.status == TUFF_OK;) {
        at += out.marks[at] ? print_instruction(&out, at) : print_gap(&out, at);
    }
    tuff_io_release(out.marks);
    if (out.status == TUFF_OK) {
        *text = out.text;
    } else {
        tuff_buffer_release(&out.text);
    }
    return out.status;
}
