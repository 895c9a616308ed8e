/* Palette indices, packed from the lowest bit up into big-endian 64-bit words. */
#ifndef TUFF_IO_PACKED_H
#define TUFF_IO_PACKED_H

#include "minecraft/nbt_value.h"

typedef struct packed_indices {
    const uint8_t *words;
    unsigned bits; /**< From 1 to 16. */
    bool padded;   /**< No index runs from one word into the next, as in worlds since 1.16. */
} packed_indices;

/** The bits that an index needs, and no fewer than `least`. */
unsigned tuff_packed_bits(size_t palette_size, unsigned least);
/** The words that `count` indices take. */
uint64_t tuff_packed_words(packed_indices packed, uint64_t count);
/** Reads `count` indices from number `first` on. One outside the palette is a FORMAT error. */
tuff_status tuff_packed_read(tuff_context *context, packed_indices packed, uint64_t first,
                             size_t count, size_t palette_size, uint16_t *out);

#endif
