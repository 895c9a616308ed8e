/* Text to bytecode: each line is written as it is read, and the jumps are filled in afterwards. */
#include <stdlib.h>

#include "shape/code.h"

/** A label, or a line that made bytes, with the label that it jumps to if any. */
typedef struct placed_name {
    span name;
    size_t at, line;
} placed_name;

typedef struct assembler {
    tuff_context *context;
    tuff_buffer code;
    LIST(placed_name) labels;
    LIST(placed_name) statements;
    size_t line; /**< The one that an error is laid to, or 0 for none. */
} assembler;

static int compare_names(const void *left, const void *right) {
    span a = ((const placed_name *)left)->name;
    span b = ((const placed_name *)right)->name;
    int order = (a.length > b.length) - (a.length < b.length);
    for (size_t i = 0; order == 0 && i < a.length; i++) {
        order = to_lower(a.start[i]) - to_lower(b.start[i]);
    }
    return order;
}

static int compare_labels(const void *left, const void *right) {
    size_t a = ((const placed_name *)left)->line;
    size_t b = ((const placed_name *)right)->line;
    int order = compare_names(left, right);
    return order != 0 ? order : (a > b) - (a < b);
}

static tuff_status emit(assembler *in, const uint8_t *bytes, size_t size) {
    if (in->code.size + size > TUFF_MAX_BYTECODE_BYTES) {
        return FAIL(in->context, TUFF_ERROR_LIMIT, "the bytecode passes its limit of 64 MiB");
    }
    return tuff_io_append(in->context, &in->code, bytes, size);
}

static int hex_digit(char c) {
    c = to_lower(c);
    return is_digit(c) ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static tuff_status emit_raw(assembler *in, span words) {
    for (span word = tuff_io_next_word(&words); word.length > 0; word = tuff_io_next_word(&words)) {
        for (size_t i = 0; i < word.length; i += 2) {
            int high = hex_digit(word.start[i]);
            int low = i + 1 < word.length ? hex_digit(word.start[i + 1]) : -1;
            if (high < 0 || low < 0) {
                return FAIL(in->context, TUFF_ERROR_FORMAT, "`%.*s` is not pairs of hex digits",
                            SPAN_ARGUMENTS(word));
            }
            TRY(emit(in, &(uint8_t){(uint8_t)(high * 16 + low)}, 1));
        }
    }
    return TUFF_OK;
}

static tuff_status emit_statement(assembler *in, span text, span *target) {
    span rest = text;
    span keyword = tuff_io_take_name(&rest);
    if (tuff_io_is_word(keyword, "if")) {
        code_instruction test;
        uint8_t bytes[LONGEST_INSTRUCTION];
        TRY(tuff_io_parse_test(in->context, rest, in->code.size, &test, target));
        tuff_io_encode_test(&test, bytes);
        return emit(in, bytes, tuff_io_instruction_size(&test));
    }
    if (tuff_io_is_word(keyword, "bytes")) {
        return emit_raw(in, rest);
    }
    bool hit = tuff_io_is_word(text, "hit");
    if (hit || tuff_io_is_word(text, "miss")) {
        unsigned word = hit ? CODE_HIT : CODE_MISS;
        return emit(in, (uint8_t[2]){(uint8_t)(word >> 8), (uint8_t)word}, 2);
    }
    return FAIL(in->context, TUFF_ERROR_FORMAT,
                "expected `if`, `hit`, `miss`, `bytes` or a label, not `%.*s`",
                SPAN_ARGUMENTS(text));
}

static tuff_status read_line(assembler *in, span text) {
    for (;;) {
        span rest = text;
        span name = tuff_io_take_name(&rest);
        rest = tuff_io_trim(rest);
        if (name.length == 0 || rest.length == 0 || rest.start[0] != ':') {
            break;
        }
        TRY(LIST_PUSH(in->context, in->labels, (placed_name){name, in->code.size, in->line}));
        text = span_after(rest, 1);
    }
    text = tuff_io_trim(text);
    if (text.length == 0) {
        return TUFF_OK;
    }
    placed_name statement = {.at = in->code.size, .line = in->line};
    TRY(emit_statement(in, text, &statement.name));
    return LIST_PUSH(in->context, in->statements, statement);
}

static tuff_status sort_labels(assembler *in) {
    placed_name *labels = in->labels.items;
    if (in->labels.count > 1) {
        qsort(labels, in->labels.count, sizeof *labels, compare_labels);
    }
    for (size_t i = 1; i < in->labels.count; i++) {
        if (compare_names(&labels[i - 1], &labels[i]) == 0) {
            in->line = labels[i].line;
            return FAIL(in->context, TUFF_ERROR_FORMAT, "the label `%.*s` is already on line %zu",
                        SPAN_ARGUMENTS(labels[i].name), labels[i - 1].line);
        }
    }
    return TUFF_OK;
}

static tuff_status fill_jump(assembler *in, const placed_name *jump) {
    in->line = jump->line;
    const placed_name *label =
        in->labels.count == 0
            ? NULL
            : bsearch(jump, in->labels.items, in->labels.count, sizeof *label, compare_names);
    if (!label) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "there is no label `%.*s`",
                    SPAN_ARGUMENTS(jump->name));
    }
    code_instruction test = {0};
    tuff_io_decode_instruction(in->code.data + jump->at, in->code.size - jump->at, &test);
    size_t end = jump->at + tuff_io_instruction_size(&test);
    size_t target = label->at + test.jump;
    if (target < end) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "jumps only go forward, and `%.*s` is back on line %zu",
                    SPAN_ARGUMENTS(jump->name), label->line);
    }
    if (target - end > UINT16_MAX) {
        return FAIL(in->context, TUFF_ERROR_LIMIT,
                    "`%.*s` is %zu bytes on, and a jump reaches 65535: go by way of a line "
                    "`if x > -inf goto LABEL else hit`",
                    SPAN_ARGUMENTS(jump->name), target - end);
    }
    test.jump = (unsigned)(target - end);
    tuff_io_encode_test(&test, in->code.data + jump->at);
    return TUFF_OK;
}

/** The kernel decides what loads. If it refuses, the fault is traced back to its line. */
static tuff_status check_result(assembler *in) {
    in->line = 0;
    if (in->code.size == 0) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "the text has no instructions");
    }
    tuff_status status = tuff_io_check_code(in->context, in->code.data, in->code.size);
    if (status != TUFF_ERROR_FORMAT) {
        return status;
    }
    uint8_t *marks = tuff_io_allocate(in->context, in->code.size, 1);
    if (!marks) {
        return OUT_OF_MEMORY(in->context);
    }
    size_t fault = tuff_io_trace_code(in->code.data, in->code.size, marks);
    tuff_io_release(marks);
    for (size_t i = 0; i < in->statements.count && in->statements.items[i].at <= fault; i++) {
        in->line = in->statements.items[i].line;
    }
    return status;
}

static tuff_status assemble(assembler *in, span text) {
    for (span line; tuff_io_next_line(&text, &line);) {
        in->line++;
        TRY(read_line(in, tuff_io_split(&line, '#')));
    }
    TRY(sort_labels(in));
    for (size_t i = 0; i < in->statements.count; i++) {
        if (in->statements.items[i].name.length > 0) {
            TRY(fill_jump(in, &in->statements.items[i]));
        }
    }
    return check_result(in);
}

tuff_status tuff_shape_assemble(tuff_context *context, const void *text, size_t size,
                                tuff_buffer *bytes) {
    if (!context || !bytes || (!text && size > 0)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the text or the output is NULL");
    }
    tuff_buffer decoded = {0};
    TRY(tuff_io_decode_text(context, text, size, &decoded));
    assembler in = {.context = context};
    tuff_status status = assemble(&in, span_of_buffer(decoded));
    if (status == TUFF_OK) {
        *bytes = in.code;
    } else {
        tuff_buffer_release(&in.code);
    }
    if (status != TUFF_OK && in.line > 0) {
        tuff_io_set_error(context, "line %zu: %s", in.line, tuff_context_error(context));
    }
    tuff_io_release(in.labels.items);
    tuff_io_release(in.statements.items);
    tuff_buffer_release(&decoded);
    return status;
}
