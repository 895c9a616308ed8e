#include "base/compress.h"

#include <lz4.h>
#include <string.h>

#ifndef __clang_analyzer__ /* It misreads the header's own code. */
#define XXH_INLINE_ALL
#endif
#define XXH_NO_LONG_LONG
#include <xxhash.h>

enum { GZIP_OR_ZLIB_WINDOW_BITS = 32 + MAX_WBITS, OUTPUT_STEP = 1 << 16 };

static voidpf allocate_for_zlib(voidpf context, uInt count, uInt size) {
    return tuff_io_allocate(context, count, size);
}

static void release_for_zlib(voidpf context, voidpf memory) {
    (void)context;
    tuff_io_release(memory);
}

z_stream tuff_io_zlib_stream(tuff_context *context, const uint8_t *bytes, size_t size) {
    return (z_stream){.next_in = bytes,
                      .avail_in = (uInt)size,
                      .zalloc = allocate_for_zlib,
                      .zfree = release_for_zlib,
                      .opaque = context};
}

tuff_status tuff_io_deflate(tuff_context *context, const uint8_t *bytes, size_t size,
                            tuff_buffer *out) {
    /* Higher levels take several times as long over cells, for a tenth less. */
    const int level = 4;
    z_stream stream = tuff_io_zlib_stream(context, bytes, size);
    if (deflateInit(&stream, level) != Z_OK) {
        return OUT_OF_MEMORY(context);
    }
    tuff_status status = TUFF_OK;
    for (int result = Z_OK; result == Z_OK && status == TUFF_OK;) {
        uint8_t packed[OUTPUT_STEP];
        stream.next_out = packed;
        stream.avail_out = sizeof packed;
        result = deflate(&stream, Z_FINISH);
        status = tuff_io_append(context, out, packed, sizeof packed - stream.avail_out);
    }
    deflateEnd(&stream);
    return status;
}

static tuff_status too_large(tuff_context *context, size_t limit) {
    return FAIL(context, TUFF_ERROR_LIMIT, "the data unpacks to more than the limit of %zu bytes",
                limit);
}

static tuff_status inflate_all(tuff_context *context, z_stream *stream, size_t limit,
                               tuff_buffer *out) {
    for (int result = Z_OK; result != Z_STREAM_END;) {
        /* One byte past the limit is enough to know. */
        size_t step = limit - out->size < OUTPUT_STEP ? limit - out->size + 1 : OUTPUT_STEP;
        TRY(tuff_io_reserve(context, &out->data, out->size + step, 1));
        stream->next_out = out->data + out->size;
        stream->avail_out = (uInt)step;
        result = inflate(stream, Z_NO_FLUSH);
        out->size += step - stream->avail_out;
        if (result == Z_STREAM_END && is_gzip(stream->next_in, stream->avail_in)) {
            result = inflateReset(stream); /* A gzip file may have several members. */
        }
        if (result == Z_MEM_ERROR) {
            return OUT_OF_MEMORY(context);
        }
        if (result != Z_OK && result != Z_STREAM_END) {
            return FAIL(
                context, TUFF_ERROR_FORMAT, "the compressed data is %s%s",
                result == Z_BUF_ERROR ? "cut off" : "damaged: ", stream->msg ? stream->msg : "");
        }
        if (out->size > limit) {
            return too_large(context, limit);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_io_inflate(tuff_context *context, const uint8_t *bytes, size_t size, size_t limit,
                            tuff_buffer *out) {
    z_stream stream = tuff_io_zlib_stream(context, bytes, size);
    if (inflateInit2(&stream, GZIP_OR_ZLIB_WINDOW_BITS) != Z_OK) {
        return OUT_OF_MEMORY(context);
    }
    out->size = 0;
    tuff_status status = inflate_all(context, &stream, limit, out);
    inflateEnd(&stream);
    return status;
}

/* A block is "LZ4Block", a method, its packed and unpacked sizes, a checksum and its data. An empty
 * one ends the stream. */
enum { LZ4_HEADER = 21, LZ4_STORED = 1, LZ4_PACKED = 2, LZ4_LARGEST_BLOCK = 1 << 25 };

static bool unpack_lz4_block(const uint8_t *header, size_t packed, uint8_t *out, size_t size) {
    const uint32_t checksum_seed = 0x9747B28C, checksum_bits = 0x0FFFFFFF;
    const char *data = (const char *)header + LZ4_HEADER;
    int method = header[8] >> 4;
    if (method == LZ4_STORED && packed == size) {
        memcpy(out, data, size);
    } else if (method != LZ4_PACKED ||
               LZ4_decompress_safe(data, (char *)out, (int)packed, (int)size) != (int)size) {
        return false;
    }
    return (XXH32(out, size, checksum_seed) & checksum_bits) == little_endian_32(header + 17);
}

tuff_status tuff_io_unpack_lz4(tuff_context *context, const uint8_t *bytes, size_t size,
                               size_t limit, tuff_buffer *out) {
    out->size = 0;
    for (size_t at = 0;;) {
        const uint8_t *header = bytes + at;
        bool marked = size - at >= LZ4_HEADER && memcmp(header, "LZ4Block", 8) == 0;
        size_t packed = marked ? little_endian_32(header + 9) : 0;
        size_t plain = marked ? little_endian_32(header + 13) : 0;
        if (size - at < LZ4_HEADER || packed > size - at - LZ4_HEADER) {
            return FAIL(context, TUFF_ERROR_FORMAT, "the LZ4 data is cut off");
        }
        if (marked && plain == 0) {
            return TUFF_OK;
        }
        bool sane = marked && plain <= LZ4_LARGEST_BLOCK;
        if (sane && plain > limit - out->size) {
            return too_large(context, limit);
        }
        TRY(sane ? tuff_io_reserve(context, &out->data, out->size + plain, 1) : TUFF_OK);
        if (!sane || !unpack_lz4_block(header, packed, out->data + out->size, plain)) {
            return FAIL(context, TUFF_ERROR_FORMAT, "the LZ4 data is damaged");
        }
        out->size += plain;
        at += LZ4_HEADER + packed;
    }
}
