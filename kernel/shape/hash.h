/* Hashes of coordinates, the same on every platform. */
#ifndef TUFF_SHAPE_HASH_H
#define TUFF_SHAPE_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t hash_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word ^ word >> 32) * 0x9E3779B97F4A7C15u;
    hash = (hash ^ hash >> 29) * 0xD6E8FEB86659FD93u;
    return hash ^ hash >> 32;
}

/** Zero and minus zero hash alike. */
static inline uint64_t hash_double(uint64_t hash, double value) {
    value += 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_word(hash, bits);
}

#endif
