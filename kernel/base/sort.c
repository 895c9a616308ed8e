#include "base/sort.h"

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

/** A kind of item, none larger than a `keyed`. It is a constant wherever it is used. */
typedef struct ordering {
    size_t size;
    bool (*precedes)(const void *one, const void *other);
} ordering;

static bool key_precedes(const void *one, const void *other) {
    return *(const loose_key *)one < *(const loose_key *)other;
}

static bool keyed_precedes(const void *one, const void *other) {
    const keyed *a = one, *b = other;
    return a->key < b->key || (a->key == b->key && a->index < b->index);
}

static const ordering by_key = {sizeof(uint64_t), key_precedes},
                      by_keyed = {sizeof(keyed), keyed_precedes};

/** Puts an item in a hole of the heap, and moves larger children up. */
ALWAYS_INLINE void sift_down(ordering by, char *items, size_t count, size_t hole,
                             const void *item) {
    for (size_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count &&
                 by.precedes(items + child * by.size, items + (child + 1) * by.size);
        if (!by.precedes(item, items + child * by.size)) {
            break;
        }
        memcpy(items + hole * by.size, items + child * by.size, by.size);
    }
    memcpy(items + hole * by.size, item, by.size);
}

typedef union held_item {
    uint64_t key;
    keyed pair;
} held_item;

ALWAYS_INLINE void make_heap(ordering by, char *items, size_t count) {
    for (size_t i = count / 2; i-- > 0;) {
        held_item item;
        memcpy(&item, items + i * by.size, by.size);
        sift_down(by, items, count, i, &item);
    }
}

ALWAYS_INLINE void heap_sort(ordering by, char *items, size_t count) {
    make_heap(by, items, count);
    while (count-- > 1) {
        held_item last;
        memcpy(&last, items + count * by.size, by.size);
        memcpy(items + count * by.size, items, by.size);
        sift_down(by, items, count, 0, &last);
    }
}

void tuff_sort_keys(loose_key *keys, size_t count) {
    heap_sort(by_key, (char *)keys, count);
}

void tuff_sort_keyed(keyed *items, size_t count) {
    heap_sort(by_keyed, (char *)items, count);
}

void tuff_keep_lowest(loose_key *keys, size_t capacity, size_t seen, uint64_t key) {
    if (seen < capacity) {
        keys[seen] = key;
        return;
    }
    if (seen == capacity) {
        make_heap(by_key, (char *)keys, capacity);
    }
    if (capacity > 0 && key < keys[0]) {
        sift_down(by_key, (char *)keys, capacity, 0, &key);
    }
}
