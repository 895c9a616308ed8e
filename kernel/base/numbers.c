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

static void sift_down(loose_key *keys, size_t parent, size_t count) {
    uint64_t key = keys[parent];
    for (size_t child; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && keys[child + 1] > keys[child];
        if (keys[child] <= key) {
            break;
        }
        keys[parent] = keys[child];
    }
    keys[parent] = key;
}

static void make_heap(loose_key *keys, size_t count) {
    for (size_t i = count / 2; i-- > 0;) {
        sift_down(keys, i, count);
    }
}

void tuff_keep_lowest(loose_key *keys, size_t capacity, size_t seen, uint64_t key) {
    if (seen < capacity) {
        keys[seen] = key;
        return;
    }
    if (seen == capacity) {
        make_heap(keys, capacity);
    }
    if (capacity > 0 && key < keys[0]) {
        keys[0] = key;
        sift_down(keys, 0, capacity);
    }
}

void tuff_sort_keys(loose_key *keys, size_t count) {
    make_heap(keys, count);
    while (count > 1) {
        uint64_t largest = keys[0];
        keys[0] = keys[--count];
        keys[count] = largest;
        sift_down(keys, 0, count);
    }
}
