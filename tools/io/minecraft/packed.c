#include "minecraft/packed.h"

unsigned tuff_packed_bits(size_t palette_size, unsigned least) {
    unsigned bits = least;
    while ((size_t)1 << bits < palette_size) {
        bits++;
    }
    return bits;
}

uint64_t tuff_packed_words(packed_indices packed, uint64_t count) {
    unsigned in_a_word = 64 / packed.bits;
    return packed.padded ? (count + in_a_word - 1) / in_a_word : (count * packed.bits + 63) / 64;
}

static uint64_t word_at(const uint8_t *bytes) {
    return (uint64_t)big_endian_32(bytes) << 32 | big_endian_32(bytes + 4);
}

tuff_status tuff_packed_read(tuff_context *context, packed_indices packed, uint64_t first,
                             size_t count, size_t palette_size, uint16_t *out) {
    const unsigned bits = packed.bits, in_a_word = 64 / bits;
    uint64_t bit = packed.padded ? first / in_a_word * 64 + first % in_a_word * bits : first * bits;
    for (size_t i = 0; i < count; i++, bit += bits) {
        bool fits = bit % 64 + bits <= 64;
        bit += !fits && packed.padded ? 64 - bit % 64 : 0;
        const uint8_t *word = packed.words + bit / 64 * 8;
        uint64_t value = word_at(word) >> bit % 64;
        if (!fits && !packed.padded) {
            value |= word_at(word + 8) << (63 - bit % 64) << 1;
        }
        out[i] = (uint16_t)(value & ((1u << bits) - 1));
        if (out[i] >= palette_size) {
            return FAIL(context, TUFF_ERROR_FORMAT,
                        "cell %llu has index %u, which is not in the palette of %zu",
                        (unsigned long long)(first + i), out[i], palette_size);
        }
    }
    return TUFF_OK;
}
