#include "world/stock.h"

#include "world/page.h"

/** A world that has made fewer bitmaps fits the CPU's caches anyway. */
#define LARGE_WORLD 512
#define BATCH 32

typedef union spare_bitmap {
    occupancy bits;
    union spare_bitmap *next;
} spare_bitmap;

static void add_spare(bitmap_stock *stock, spare_bitmap *spare) {
    spare->next = stock->first;
    stock->first = spare;
    stock->count++;
}

/** Makes do with what it gets. */
static void refill(const tuff_allocator *allocator, bitmap_stock *stock) {
    while (stock->count < (stock->taken < LARGE_WORLD ? 1 : BATCH)) {
        spare_bitmap *spare = tuff_shared_create(allocator, sizeof *spare);
        if (!spare) {
            return;
        }
        add_spare(stock, spare);
    }
}

occupancy *tuff_stock_take(const tuff_allocator *allocator, bitmap_stock *stock,
                           const occupancy *source) {
    if (!stock->first) {
        refill(allocator, stock);
    }
    spare_bitmap *taken = stock->first;
    if (!taken) {
        return NULL;
    }
    stock->first = taken->next;
    stock->count--;
    stock->taken++;
    taken->bits = *source;
    return &taken->bits;
}

void tuff_stock_return(const tuff_allocator *allocator, bitmap_stock *stock,
                       const occupancy *bits) {
    if (stock->taken >= LARGE_WORLD && stock->count < 2 * BATCH && occupancy_is_writable(bits)) {
        add_spare(stock, (spare_bitmap *)bits);
    } else {
        tuff_occupancy_release(allocator, bits);
    }
}

void tuff_stock_clear(const tuff_allocator *allocator, bitmap_stock *stock) {
    for (spare_bitmap *spare; (spare = stock->first);) {
        stock->first = spare->next;
        tuff_shared_free(allocator, spare);
    }
    *stock = (bitmap_stock){0};
}

size_t tuff_stock_bytes(const bitmap_stock *stock) {
    return stock->first ? stock->count * tuff_shared_bytes(stock->first, 0) : 0;
}
