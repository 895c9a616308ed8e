#include "shape/sort.h"

#include <stdbool.h>

static bool precedes(keyed a, keyed b) {
    return a.key < b.key || (a.key == b.key && a.index < b.index);
}

/** Puts `item` in the heap's hole, moving larger children up. */
static void sink(keyed *items, size_t count, size_t hole, keyed item) {
    for (size_t child = 2 * hole + 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && precedes(items[child], items[child + 1]);
        if (!precedes(item, items[child])) {
            break;
        }
        items[hole] = items[child];
        hole = child;
    }
    items[hole] = item;
}

void tuff_sort_keyed(keyed *items, size_t count) {
    for (size_t i = count / 2; i-- > 0;) {
        sink(items, count, i, items[i]);
    }
    while (count-- > 1) {
        keyed last = items[count];
        items[count] = items[0];
        sink(items, count, 0, last);
    }
}
