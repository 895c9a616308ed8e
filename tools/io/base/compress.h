/* Whole buffers through zlib and LZ4. */
#ifndef TUFF_IO_COMPRESS_H
#define TUFF_IO_COMPRESS_H

#include "base/support.h"

#define ZLIB_CONST
#include <zlib.h>

static inline bool is_gzip(const uint8_t *bytes, size_t size) {
    return size >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B;
}

/** A stream over at most 1 GiB of input, whose memory comes from the context. */
z_stream tuff_io_zlib_stream(tuff_context *context, const uint8_t *bytes, size_t size);

/** Appends a zlib stream to `out`. */
tuff_status tuff_io_deflate(tuff_context *context, const uint8_t *bytes, size_t size,
                            tuff_buffer *out);

/* These two replace the contents of `out`, and keep its room. More than `limit` bytes, itself at
 * most 1 GiB, is a LIMIT error. */

/** Unpacks gzip or zlib data. */
tuff_status tuff_io_inflate(tuff_context *context, const uint8_t *bytes, size_t size, size_t limit,
                            tuff_buffer *out);
/** Unpacks the blocks that lz4-java's LZ4BlockOutputStream writes. */
tuff_status tuff_io_unpack_lz4(tuff_context *context, const uint8_t *bytes, size_t size,
                               size_t limit, tuff_buffer *out);

#endif
