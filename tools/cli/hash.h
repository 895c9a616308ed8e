/* A quick hash, which also serves as a random number for any pair of counters. */
#ifndef TUFF_CLI_HASH_H
#define TUFF_CLI_HASH_H

#include <string.h>

#include "demo/generate_random.h"

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    return demo_mix((hash + DEMO_STRIDE) ^ word);
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < 8 ? size - at : 8);
        hash = hash_word(hash, word);
    }
    return hash_word(hash, size);
}

#endif
