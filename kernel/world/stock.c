#include "world/stock.h"

/** A world that has made fewer bitmaps fits the CPU's caches anyway. */
#define LARGE_WORLD 512
#define BATCH 32
#define MEMORY_PAGE 4096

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
static void add_spares(const tuff_allocator *allocator, bitmap_stock *stock, int count) {
    for (spare_bitmap *spare;
         count-- > 0 && (spare = tuff_shared_create(allocator, sizeof *spare));) {
        add_spare(stock, spare);
    }
}

static occupancy *take_spare(bitmap_stock *stock, spare_bitmap **link, const occupancy *source) {
    spare_bitmap *taken = *link;
    *link = taken->next;
    stock->count--;
    stock->taken++;
    taken->bits = *source;
    return &taken->bits;
}

occupancy *tuff_stock_take(const tuff_allocator *allocator, bitmap_stock *stock,
                           const occupancy *source) {
    if (!stock->first) {
        add_spares(allocator, stock, stock->taken < LARGE_WORLD ? 1 : BATCH);
    }
    return stock->first ? take_spare(stock, &stock->first, source) : NULL;
}

static bool share_page(const occupancy *one, const occupancy *other) {
    return ((uintptr_t)&one->columns[COLUMN_BYTES / 2] ^
            (uintptr_t)&other->columns[COLUMN_BYTES / 2]) < MEMORY_PAGE;
}

/** The link to the first of two spares in a row that share a page, or NULL. */
static spare_bitmap **find_pair(bitmap_stock *stock) {
    for (spare_bitmap **link = &stock->first; *link && (*link)->next; link = &(*link)->next) {
        if (share_page(&(*link)->bits, &(*link)->next->bits)) {
            return link;
        }
    }
    return NULL;
}

void tuff_stock_pair_up(const tuff_allocator *allocator, bitmap_stock *stock, chunk_entry *entry,
                        const chunk_entry *old) {
    if (2 * sizeof(occupancy) > MEMORY_PAGE || stock->taken < LARGE_WORLD ||
        memcmp(entry->bits, old->bits, sizeof old->bits) == 0 ||
        !occupancy_is_writable(entry->bits[SOLID_BITS]) ||
        !occupancy_is_writable(entry->bits[PARTIAL_BITS]) ||
        share_page(entry->bits[SOLID_BITS], entry->bits[PARTIAL_BITS])) {
        return;
    }
    if (stock->count <= BATCH && !find_pair(stock)) {
        add_spares(allocator, stock, BATCH);
    }
    spare_bitmap **pair = find_pair(stock);
    const chunk_entry apart = *entry;
    for (int which = 0; pair && which < BITMAP_COUNT; which++) {
        entry->bits[which] = take_spare(stock, pair, apart.bits[which]);
    }
    for (int which = 0; pair && which < BITMAP_COUNT; which++) {
        if (apart.bits[which] != old->bits[which]) {
            tuff_stock_return(allocator, stock, apart.bits[which]);
        }
    }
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
