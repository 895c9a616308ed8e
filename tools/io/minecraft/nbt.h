/* Reads NBT, packed with gzip or plain, as a stream: its memory does not grow with the file. */
#ifndef TUFF_IO_NBT_H
#define TUFF_IO_NBT_H

#include "base/compress.h"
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

/** The size of a value, or of each item of an array. Zero for the other types. */
static inline size_t nbt_item_size(nbt_type type) {
    static const uint8_t sizes[NBT_TYPE_COUNT] = {
        [NBT_BYTE] = 1,       [NBT_SHORT] = 2,     [NBT_INT] = 4,
        [NBT_LONG] = 8,       [NBT_FLOAT] = 4,     [NBT_DOUBLE] = 8,
        [NBT_BYTE_ARRAY] = 1, [NBT_INT_ARRAY] = 4, [NBT_LONG_ARRAY] = 8};
    return sizes[type];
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
