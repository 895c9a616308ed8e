/* Little-endian numbers in and out. The first failure sticks and later calls do nothing, so a run
 * of them needs one check at its end. */
#ifndef TUFF_IO_STREAM_H
#define TUFF_IO_STREAM_H

#include "text/text.h"

typedef struct save_writer {
    tuff_context *context;
    tuff_status status;
    tuff_buffer bytes;
} save_writer;

void tuff_put_bytes(save_writer *out, const void *bytes, size_t size);
/** The low `size` bytes of a number. */
void tuff_put_number(save_writer *out, uint64_t number, size_t size);
/** Integers or floats of 1, 2, 4 or 8 bytes each. */
void tuff_put_array(save_writer *out, const void *items, size_t count, size_t size);
/** A 32-bit length, then the bytes. */
void tuff_put_text(save_writer *out, span text);
/** Overwrites a 32-bit number that was put earlier. */
void tuff_patch_number(save_writer *out, size_t offset, size_t number);

typedef struct save_reader {
    tuff_context *context;
    tuff_status status;
    const uint8_t *at, *end;
} save_reader;

/** NULL after a failure. */
const uint8_t *tuff_take_bytes(save_reader *in, size_t size);
/** Zero after a failure. */
uint64_t tuff_take_number(save_reader *in, size_t size);
/** A 32-bit count of items, for which there must be bytes left at `least_size` each. */
size_t tuff_take_count(save_reader *in, size_t least_size);
void tuff_take_array(save_reader *in, void *items, size_t count, size_t size);
span tuff_take_text(save_reader *in);

#endif
