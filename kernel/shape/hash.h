/* Hashes of coordinates, the same on every platform. */
#ifndef TUFF_SHAPE_HASH_H
#define TUFF_SHAPE_HASH_H

#include <string.h>

#include "base/numbers.h"

/** Zero and minus zero hash alike. */
static inline uint64_t hash_double(uint64_t hash, double value) {
    value += 0.0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return hash_mix(hash, bits);
}

#endif
