/* A large world allocates its bitmaps many at a time. Allocators then put them side by side, and
 * not between the chunks' far larger ids, so queries touch much less of the CPU's page tables. */
#ifndef TUFF_WORLD_STOCK_H
#define TUFF_WORLD_STOCK_H

#include "world/page.h"

typedef struct bitmap_stock {
    union spare_bitmap *first;
    size_t count, taken;
} bitmap_stock;

/** A writable copy of `source`. NULL when memory runs out. */
occupancy *tuff_stock_take(const tuff_allocator *allocator, bitmap_stock *stock,
                           const occupancy *source);
/** Moves a new entry's two bitmaps into one page of memory, if it can. `old` is what it replaces,
 *  and keeps its own. */
void tuff_stock_pair_up(const tuff_allocator *allocator, bitmap_stock *stock, chunk_entry *entry,
                        const chunk_entry *old);
/** Gives up a bitmap. One that nothing else owns may be kept, so that no gap opens. */
void tuff_stock_return(const tuff_allocator *allocator, bitmap_stock *stock, const occupancy *bits);
void tuff_stock_clear(const tuff_allocator *allocator, bitmap_stock *stock);
size_t tuff_stock_bytes(const bitmap_stock *stock);

#endif
