#include "base/numbers.h"

#include <string.h>

uint64_t tuff_hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    const unsigned char *from = bytes;
    size_t done = 0;
    for (; done + 8 <= size; done += 8) {
        uint64_t word;
        memcpy(&word, from + done, 8);
        hash = hash_mix(hash, word);
    }
    for (; done < size; done++) {
        hash = hash_mix(hash, from[done]);
    }
    return hash_mix(hash, size);
}
