/* A sort that allocates nothing and orders ties the same way on every platform. */
#ifndef TUFF_SHAPE_SORT_H
#define TUFF_SHAPE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct keyed {
    double key;
    uint32_t index;
} keyed;

/** By rising key, and then by index. No key may be NaN. */
void tuff_sort_keyed(keyed *items, size_t count);

#endif
