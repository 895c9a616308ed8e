#include "minecraft/nbt.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

struct nbt_reader {
    tuff_context *context;
    z_stream stream;
    bool packed;
    bool ended;               /**< Nothing follows what is at hand. */
    const uint8_t *at, *stop; /**< The bytes at hand. */
    size_t unpacked;          /**< The offset of `stop`. */
    uint8_t window[1 << 16];
    char name[UINT16_MAX];
};

tuff_status tuff_nbt_open(tuff_context *context, const uint8_t *bytes, size_t size,
                          nbt_reader **out) {
    nbt_reader *in = tuff_io_allocate(context, 1, sizeof *in);
    if (!in) {
        return OUT_OF_MEMORY(context);
    }
    in->context = context;
    in->packed = is_gzip(bytes, size);
    in->ended = !in->packed;
    in->unpacked = in->packed ? 0 : size;
    in->at = bytes;
    in->stop = bytes + in->unpacked;
    in->stream = tuff_io_zlib_stream(context, bytes, size);
    if (in->packed && inflateInit2(&in->stream, GZIP_WINDOW_BITS) != Z_OK) {
        tuff_io_release(in);
        return OUT_OF_MEMORY(context);
    }
    *out = in;
    return TUFF_OK;
}

void tuff_nbt_close(nbt_reader *in) {
    if (in && in->packed) {
        inflateEnd(&in->stream);
    }
    tuff_io_release(in);
}

size_t tuff_nbt_offset(const nbt_reader *in) {
    return in->unpacked - (size_t)(in->stop - in->at);
}

/** Replaces the bytes at hand with the next ones, which may be none. */
static tuff_status unpack_more(nbt_reader *in) {
    z_stream *stream = &in->stream;
    stream->next_out = in->window;
    stream->avail_out = sizeof in->window;
    int result = inflate(stream, Z_NO_FLUSH);
    in->at = in->window;
    in->stop = stream->next_out;
    in->unpacked += sizeof in->window - stream->avail_out;
    in->ended = result != Z_OK;
    if (result == Z_STREAM_END && is_gzip(stream->next_in, stream->avail_in)) {
        uLong consumed = stream->total_in;
        in->ended = inflateReset(stream) != Z_OK; /* A gzip file may have several members. */
        stream->total_in = consumed;
    }
    if (result == Z_MEM_ERROR) {
        return OUT_OF_MEMORY(in->context);
    }
    if (result != Z_OK && result != Z_STREAM_END) {
        return FAIL(in->context, TUFF_ERROR_FORMAT, "byte offset %lu: the gzip data is %s%s",
                    stream->total_in, result == Z_BUF_ERROR ? "cut off" : "damaged: ",
                    stream->msg ? stream->msg : "");
    }
    if (in->unpacked > TUFF_MAX_FILE_BYTES) {
        return FAIL(in->context, TUFF_ERROR_LIMIT,
                    "byte offset %lu: the file unpacks to more than the limit of 1 GiB",
                    stream->total_in);
    }
    return TUFF_OK;
}

static tuff_status refill(nbt_reader *in) {
    while (in->at == in->stop) {
        if (in->ended) {
            return NBT_FAIL(in->context, TUFF_ERROR_FORMAT, in->unpacked, "%s",
                            "the data is cut off");
        }
        TRY(unpack_more(in));
    }
    return TUFF_OK;
}

static inline tuff_status take(nbt_reader *in, size_t most, const uint8_t **bytes, size_t *count) {
    if (in->at == in->stop) {
        TRY(refill(in));
    }
    size_t left = (size_t)(in->stop - in->at);
    *bytes = in->at;
    *count = left < most ? left : most;
    in->at += *count;
    return TUFF_OK;
}

tuff_status tuff_nbt_take(nbt_reader *in, size_t most, const uint8_t **bytes, size_t *count) {
    return take(in, most, bytes, count);
}

/** Reads `count` bytes into `out`, or with NULL skips them. */
static inline tuff_status read_bytes(nbt_reader *in, char *out, size_t count) {
    for (size_t done = 0, got; done < count; done += got) {
        const uint8_t *bytes;
        TRY(take(in, count - done, &bytes, &got));
        if (out) {
            memcpy(out + done, bytes, got);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_nbt_skip_bytes(nbt_reader *in, size_t count) {
    return read_bytes(in, NULL, count);
}

static inline tuff_status read_big_endian(nbt_reader *in, size_t size, uint32_t *out) {
    *out = 0;
    for (size_t i = 0, got; i < size; i++) {
        const uint8_t *byte;
        TRY(take(in, 1, &byte, &got));
        *out = *out << 8 | *byte;
    }
    return TUFF_OK;
}

static inline tuff_status read_type(nbt_reader *in, nbt_type *out) {
    uint32_t type;
    TRY(read_big_endian(in, 1, &type));
    if (type >= NBT_TYPE_COUNT) {
        return NBT_FAIL(in->context, TUFF_ERROR_FORMAT, tuff_nbt_offset(in) - 1,
                        "%u is not a tag type", type);
    }
    *out = (nbt_type)type;
    return TUFF_OK;
}

static inline tuff_status read_string(nbt_reader *in, char *out, size_t *length) {
    uint32_t claimed;
    TRY(read_big_endian(in, 2, &claimed));
    *length = claimed;
    return read_bytes(in, out, claimed);
}

tuff_status tuff_nbt_next_tag(nbt_reader *in, nbt_tag *tag) {
    *tag = (nbt_tag){.name = {in->name, 0}, .offset = tuff_nbt_offset(in)};
    TRY(read_type(in, &tag->type));
    return tag->type == NBT_END ? TUFF_OK : read_string(in, in->name, &tag->name.length);
}

tuff_status tuff_nbt_read_integer(nbt_reader *in, const nbt_tag *tag, int32_t *out) {
    if (tag->type < NBT_BYTE || tag->type > NBT_INT) {
        return NBT_FAIL(in->context, TUFF_ERROR_FORMAT, tag->offset, "%.*s is not an integer",
                        SPAN_ARGUMENTS(tag->name));
    }
    uint32_t bits;
    TRY(read_big_endian(in, nbt_item_size(tag->type), &bits));
    int64_t sign = tag->type == NBT_BYTE ? 0x80 : tag->type == NBT_SHORT ? 0x8000 : 0x80000000;
    *out = (int32_t)((bits ^ sign) - sign);
    return TUFF_OK;
}

tuff_status tuff_nbt_read_count(nbt_reader *in, size_t size, size_t *count) {
    size_t offset = tuff_nbt_offset(in);
    uint32_t claimed;
    TRY(read_big_endian(in, 4, &claimed));
    if (claimed > INT32_MAX) {
        return NBT_FAIL(in->context, TUFF_ERROR_FORMAT, offset, "%s", "a length is negative");
    }
    if (offset + (uint64_t)claimed * size > TUFF_MAX_FILE_BYTES) {
        return NBT_FAIL(in->context, TUFF_ERROR_LIMIT, offset,
                        "%u items would unpack to more than the limit of 1 GiB", claimed);
    }
    *count = claimed;
    return TUFF_OK;
}

static tuff_status skip_array(nbt_reader *in, size_t size) {
    size_t count;
    TRY(tuff_nbt_read_count(in, size, &count));
    return read_bytes(in, NULL, count * size);
}

static tuff_status skip_list(nbt_reader *in, int depth) {
    nbt_type type;
    TRY(read_type(in, &type));
    if (type <= NBT_DOUBLE) {
        return skip_array(in, nbt_item_size(type));
    }
    size_t count;
    TRY(tuff_nbt_read_count(in, 1, &count));
    for (size_t i = 0; i < count; i++) {
        TRY(tuff_nbt_skip_value(in, type, depth));
    }
    return TUFF_OK;
}

static tuff_status skip_compound(nbt_reader *in, int depth) {
    for (;;) {
        nbt_type type;
        size_t length;
        TRY(read_type(in, &type));
        if (type == NBT_END) {
            return TUFF_OK;
        }
        TRY(read_string(in, NULL, &length));
        TRY(tuff_nbt_skip_value(in, type, depth));
    }
}

tuff_status tuff_nbt_skip_value(nbt_reader *in, nbt_type type, int depth) {
    size_t length;
    switch (type) {
    case NBT_STRING:
        return read_string(in, NULL, &length);
    case NBT_LIST:
    case NBT_COMPOUND:
        if (depth >= TUFF_MAX_FILE_NESTING) {
            return NBT_FAIL(in->context, TUFF_ERROR_LIMIT, tuff_nbt_offset(in),
                            "tags are nested deeper than the limit of %d", TUFF_MAX_FILE_NESTING);
        }
        return type == NBT_LIST ? skip_list(in, depth + 1) : skip_compound(in, depth + 1);
    default:
        return type <= NBT_DOUBLE ? read_bytes(in, NULL, nbt_item_size(type))
                                  : skip_array(in, nbt_item_size(type));
    }
}

tuff_status tuff_nbt_finish(nbt_reader *in) {
    while (!in->ended) {
        TRY(unpack_more(in));
    }
    in->at = in->stop;
    return TUFF_OK;
}
