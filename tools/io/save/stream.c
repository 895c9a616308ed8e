#include "save/stream.h"

/** Turns the machine's order of bytes into the file's, or back. */
static void order_bytes(uint8_t *items, size_t count, size_t size) {
    const uint16_t one = 1;
    for (size_t i = 0; *(const uint8_t *)&one == 0 && i < count; i++, items += size) {
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            uint8_t kept = items[low];
            items[low] = items[high];
            items[high] = kept;
        }
    }
}

void tuff_put_bytes(save_writer *out, const void *bytes, size_t size) {
    if (out->status == TUFF_OK) {
        out->status = size > TUFF_MAX_FILE_BYTES - out->bytes.size
                          ? FAIL(out->context, TUFF_ERROR_LIMIT,
                                 "the save would be larger than the limit of 1 GiB")
                          : tuff_io_append(out->context, &out->bytes, bytes, size);
    }
}

void tuff_put_number(save_writer *out, uint64_t number, size_t size) {
    order_bytes((uint8_t *)&number, 1, sizeof number);
    tuff_put_bytes(out, &number, size);
}

void tuff_put_array(save_writer *out, const void *items, size_t count, size_t size) {
    tuff_put_bytes(out, items, count * size);
    if (out->status == TUFF_OK) {
        order_bytes(out->bytes.data + out->bytes.size - count * size, count, size);
    }
}

void tuff_put_text(save_writer *out, span text) {
    tuff_put_number(out, text.length, 4);
    tuff_put_bytes(out, text.start, text.length);
}

void tuff_patch_number(save_writer *out, size_t offset, size_t number) {
    for (size_t i = 0; out->status == TUFF_OK && i < 4; i++) {
        out->bytes.data[offset + i] = (uint8_t)(number >> 8 * i);
    }
}

static bool has_room(save_reader *in, uint64_t size) {
    if (in->status == TUFF_OK && size > (uint64_t)(in->end - in->at)) {
        in->status = FAIL(in->context, TUFF_ERROR_FORMAT, "it ends too soon");
    }
    return in->status == TUFF_OK;
}

const uint8_t *tuff_take_bytes(save_reader *in, size_t size) {
    if (!has_room(in, size)) {
        return NULL;
    }
    in->at += size;
    return in->at - size;
}

uint64_t tuff_take_number(save_reader *in, size_t size) {
    const uint8_t *bytes = tuff_take_bytes(in, size);
    uint64_t number = 0;
    for (size_t i = 0; bytes && i < size; i++) {
        number |= (uint64_t)bytes[i] << 8 * i;
    }
    return number;
}

size_t tuff_take_count(save_reader *in, size_t least_size) {
    uint64_t count = tuff_take_number(in, 4);
    return has_room(in, count * least_size) ? (size_t)count : 0;
}

void tuff_take_array(save_reader *in, void *items, size_t count, size_t size) {
    const uint8_t *bytes = tuff_take_bytes(in, count * size);
    if (bytes && count > 0) {
        order_bytes(memcpy(items, bytes, count * size), count, size);
    }
}

span tuff_take_text(save_reader *in) {
    size_t length = tuff_take_count(in, 1);
    const uint8_t *bytes = tuff_take_bytes(in, length);
    return bytes ? (span){(const char *)bytes, length} : span_of("");
}
