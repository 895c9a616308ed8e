/* The kernel's sort. It allocates nothing, and orders ties the same way on every platform. */
#ifndef TUFF_BASE_SORT_H
#define TUFF_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

/** A key that may lie in a caller's array, at any alignment. */
typedef uint64_t loose_key __attribute__((aligned(1)));

typedef struct keyed {
    double key;
    uint32_t index;
} keyed;

void tuff_sort_keys(loose_key *keys, size_t count);
/** By rising key, and then by index. No key may be NaN. */
void tuff_sort_keyed(keyed *items, size_t count);
/** Takes one more key after `seen` others, and keeps the lowest `capacity` of them, in no order. */
void tuff_keep_lowest(loose_key *keys, size_t capacity, size_t seen, uint64_t key);

#endif
