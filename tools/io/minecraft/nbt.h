/* Reads NBT, packed with gzip or plain, as a stream: its memory does not grow with the file. */
#ifndef TUFF_IO_NBT_H
#define TUFF_IO_NBT_H

#include "text/text.h"

typedef enum nbt_type {
    NBT_END,
    NBT_BYTE,
    NBT_SHORT,
    NBT_INT,
    NBT_LONG,
    NBT_FLOAT,
    NBT_DOUBLE,
    NBT_BYTE_ARRAY,
    NBT_STRING,
    NBT_LIST,
    NBT_COMPOUND,
    NBT_INT_ARRAY,
    NBT_LONG_ARRAY,
    NBT_TYPE_COUNT
} nbt_type;

typedef struct nbt_reader nbt_reader;

typedef struct nbt_tag {
    nbt_type type;
    span name; /**< Valid until the next tag is read. */
    size_t offset;
} nbt_tag;

/** For a message that begins with a place in the unpacked bytes. */
#define NBT_FAIL(context, status, offset, format, ...)                                             \
    FAIL(context, status, "byte offset %zu of the NBT data: " format, (size_t)(offset), __VA_ARGS__)

static inline bool is_gzip(const uint8_t *bytes, size_t size) {
    return size >= 2 && bytes[0] == 0x1F && bytes[1] == 0x8B;
}

/** `size` is at most TUFF_MAX_FILE_BYTES. */
tuff_status tuff_nbt_open(tuff_context *context, const uint8_t *bytes, size_t size,
                          nbt_reader **out);
void tuff_nbt_close(nbt_reader *in);
/** How many unpacked bytes have been read. */
size_t tuff_nbt_offset(const nbt_reader *in);

/** Reads the type and name of the root, or of a compound's next tag. */
tuff_status tuff_nbt_next_tag(nbt_reader *in, nbt_tag *tag);
/** Reads the value of a tag that must be a byte, a short or an int. */
tuff_status tuff_nbt_read_integer(nbt_reader *in, const nbt_tag *tag, int32_t *out);
/** Reads the count that begins an array of `size`-byte items, and checks it against the limit. */
tuff_status tuff_nbt_read_count(nbt_reader *in, size_t size, size_t *count);
/** Takes at least one raw byte and at most `most`. They are valid until the next call. */
tuff_status tuff_nbt_take(nbt_reader *in, size_t most, const uint8_t **bytes, size_t *count);
tuff_status tuff_nbt_skip_bytes(nbt_reader *in, size_t count);
/** Skips a value that lies inside `depth` compounds and lists. */
tuff_status tuff_nbt_skip_value(nbt_reader *in, nbt_type type, int depth);
/** Unpacks the rest, which checks the size limit and gzip's checksum. */
tuff_status tuff_nbt_finish(nbt_reader *in);

#endif
