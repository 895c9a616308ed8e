/* Bytecode instruction by instruction, as the text form sees it. The kernel's table will not do
 * here: it forgets where each test stood and how it was written. */
#ifndef TUFF_IO_SHAPE_CODE_H
#define TUFF_IO_SHAPE_CODE_H

#include "text/number.h"
#include "tuff/shape_io.h"

#define CODE_MISS 0x0802u
#define CODE_HIT 0x0803u
#define CODE_TYPE_BITS 0x1FFFu
#define LONGEST_INSTRUCTION 20

typedef struct code_instruction {
    unsigned word;
    unsigned axes;       /**< Those that it tests; bit 0 is X. None for a leaf. */
    float parameters[4]; /**< By axis, and then the distance. */
    bool above_hits, below_hits, offset_last;
    unsigned jump;
} code_instruction;

static inline bool tests_one_axis(unsigned axes) {
    return (axes & (axes - 1)) == 0;
}

/** Where the offset goes unless the text says otherwise: on the side that aligns the parameters. */
static inline bool usual_offset_last(const code_instruction *test, size_t at) {
    return !test->above_hits && at % 4 == 2;
}

size_t tuff_io_instruction_size(const code_instruction *instruction);
/** False when it is cut off or holds a NaN. */
bool tuff_io_decode_instruction(const uint8_t *bytes, size_t size, code_instruction *out);
/** Writes a test, ignoring its `word`. */
void tuff_io_encode_test(const code_instruction *test, uint8_t *bytes);

enum { CODE_REACHED = 1, CODE_JUMPED_TO = 2 };

/** Adds those marks to `marks`, which has a cleared entry for each byte. Returns where the first
 *  instruction lies that is broken or leads past the end, or `size` if none does. */
size_t tuff_io_trace_code(const uint8_t *bytes, size_t size, uint8_t *marks);
/** Fails as tuff_shape_load() would. */
tuff_status tuff_io_check_code(tuff_context *context, const void *bytes, size_t size);

/** Parses what follows `if` in a line of text. `*target` is the label of its jump, if it has one,
 *  and `jump` is then the bytes to add to that. */
tuff_status tuff_io_parse_test(tuff_context *context, span text, size_t at, code_instruction *out,
                               span *target);
/** Takes a label or a keyword off the front of `*text`. Empty when there is none. */
span tuff_io_take_name(span *text);

#endif
