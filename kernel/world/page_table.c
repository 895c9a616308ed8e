#include "world/page_table.h"

/** A dense table may have this many places, and as many again for each page, which is small beside
 *  the page itself. */
#define DENSE_PLACES 512
#define DENSE_PLACES_A_PAGE 16
#define MIN_SLOT_BITS 4
#define MAX_SLOT_BITS 30
/** Cuckoo hashing needs more than two. */
#define MIN_SLOTS_A_PAGE 3
#define MAX_DISPLACED 64
#define SEEDS_A_SIZE 4

static const chunk_page *const no_pages[1] = {&tuff_empty_page};

page_table tuff_empty_page_table(void) {
    return (page_table){.pages = (const chunk_page **)no_pages};
}

void tuff_page_table_free(heap *owner, page_table *table) {
    if (table->count) {
        tuff_release(owner, table->pages);
        tuff_release(owner, table->keys);
    }
    *table = tuff_empty_page_table();
}

/** Gives a table that has its `count` the arrays for it, all free. */
static bool allocate(heap *owner, page_table *table, bool hashed) {
    table->pages = tuff_allocate(owner, table->count + 1, sizeof(chunk_page *));
    table->keys = hashed ? tuff_allocate_zeroed(owner, table->count, sizeof(page_key)) : NULL;
    if (!table->pages || (hashed && !table->keys)) {
        tuff_page_table_free(owner, table);
        return false;
    }
    for (size_t i = 0; i <= table->count; i++) {
        table->pages[i] = &tuff_empty_page;
    }
    return true;
}

bool tuff_page_table_copy(heap *owner, page_table *target, const page_table *source) {
    page_table copy = *source;
    if (target->count == source->count && !target->keys == !source->keys) {
        copy.pages = target->pages;
        copy.keys = target->keys;
    } else if (source->count == 0 || allocate(owner, &copy, source->keys != NULL)) {
        tuff_page_table_free(owner, target);
    } else {
        return false;
    }
    if (source->count) {
        memcpy(copy.pages, source->pages, (source->count + 1) * sizeof(chunk_page *));
    }
    if (source->keys && copy.keys) {
        memcpy(copy.keys, source->keys, source->count * sizeof(page_key));
    }
    *target = copy;
    return true;
}

static void fill_slot(page_table *table, uint32_t slot, const int32_t at[3],
                      const chunk_page *page) {
    table->keys[slot] = (page_key){{at[0], at[1], at[2]}, slot + 1};
    table->pages[slot + 1] = page;
}

/** Moves pages on to their other slots until this one may be overwritten. False, with nothing
 *  changed, if that does not come to an end. */
static bool vacate(page_table *table, uint32_t slot) {
    uint32_t chain[MAX_DISPLACED + 1] = {slot};
    int moves = 0;
    for (; table->keys[chain[moves]].index; moves++) {
        if (moves == MAX_DISPLACED) {
            return false;
        }
        uint32_t slots[2];
        page_slots(table, table->keys[chain[moves]].at, slots);
        chain[moves + 1] = slots[slots[0] == chain[moves]];
    }
    for (; moves > 0; moves--) {
        const uint32_t from = chain[moves - 1];
        fill_slot(table, chain[moves], table->keys[from].at, table->pages[from + 1]);
    }
    return true;
}

/** False if the table as it is has no room for the page. */
static bool insert(page_table *table, const listed_page *listed) {
    if (!table->keys) {
        const size_t index = page_table_index(table, listed_chunks(listed).min);
        if (index) {
            table->pages[index] = listed->page;
        }
        return index != 0;
    }
    uint32_t slots[2];
    page_slots(table, listed->at, slots);
    for (int i = 0; i < 4; i++) {
        const uint32_t slot = slots[i % 2];
        if (i < 2 ? !table->keys[slot].index : vacate(table, slot)) {
            fill_slot(table, slot, listed->at, listed->page);
            return true;
        }
    }
    return false;
}

/** Plans a dense table, with a margin so that a growing or drifting world needs a new one only now
 *  and then. False if it would be too large, or its chunks would not fit in lanes. */
static bool plan_dense(const directory *chunks, page_table *table) {
    range pages = range_of_nothing();
    for (size_t i = 0; i < chunks->list_count; i++) {
        const listed_page *listed = &chunks->list[i];
        if (listed->page) {
            const range one =
                range_of_one((int64_t[3]){listed->at[0], listed->at[1], listed->at[2]});
            pages = range_union(pages, &one);
        }
    }
    bool fits = true;
    for (int a = 0; a < 3; a++) {
        const int64_t margin = (pages.max[a] - pages.min[a] + 4) / 8;
        pages.min[a] -= margin;
        pages.max[a] += margin;
        fits &= first_chunk_of_page(pages.min[a]) >= INT32_MIN &&
                first_chunk_of_page(pages.max[a] + 1) <= INT32_MAX;
    }
    const int64_t affordable = DENSE_PLACES + DENSE_PLACES_A_PAGE * (int64_t)chunks->page_count;
    if (!fits || range_volume(&pages) > min_i64(affordable, INT32_MAX / PAGE_SIDE)) {
        return false;
    }
    *table = (page_table){.count = (size_t)range_volume(&pages)};
    for (int a = 0; a < 3; a++) {
        table->low[a] = (int32_t)first_chunk_of_page(pages.min[a]);
        table->size[a] = (int32_t)(pages.max[a] - pages.min[a] + 1) * PAGE_SIDE;
    }
    table->row = table->size[0] / PAGE_SIDE;
    table->layer = table->row * (table->size[2] / PAGE_SIDE);
    return true;
}

/** Enters every page in a new table and puts that in use, or else frees it. */
static bool adopt(heap *owner, directory *chunks, page_table *table) {
    for (size_t i = 0; i < chunks->list_count; i++) {
        if (chunks->list[i].page && !insert(table, &chunks->list[i])) {
            tuff_page_table_free(owner, table);
            return false;
        }
    }
    tuff_page_table_free(owner, &chunks->table);
    chunks->table = *table;
    chunks->removals = 0;
    return true;
}

static bool rebuild(heap *owner, directory *chunks) {
    page_table table;
    if (plan_dense(chunks, &table)) {
        return allocate(owner, &table, false) && adopt(owner, chunks, &table);
    }
    int bits = MIN_SLOT_BITS;
    while (((uint64_t)1 << bits) < (uint64_t)chunks->page_count * MIN_SLOTS_A_PAGE) {
        bits++;
    }
    for (uint32_t seed = chunks->table.seed; bits <= MAX_SLOT_BITS; bits++) {
        for (int i = 0; i < SEEDS_A_SIZE; i++) {
            seed = (uint32_t)hash_mix(seed, chunks->page_count);
            table = (page_table){.count = (size_t)1 << bits, .seed = seed, .shift = 32 - bits};
            if (!allocate(owner, &table, true)) {
                return false;
            }
            if (adopt(owner, chunks, &table)) {
                return true;
            }
        }
    }
    return false;
}

bool tuff_page_table_add(heap *owner, directory *chunks, const listed_page *listed) {
    page_table *table = &chunks->table;
    const bool crowded = table->keys && chunks->page_count * MIN_SLOTS_A_PAGE > table->count;
    return (!crowded && insert(table, listed)) || rebuild(owner, chunks);
}

void tuff_page_table_remove(heap *owner, directory *chunks, const listed_page *listed) {
    page_table *table = &chunks->table, dense;
    const size_t index = page_table_index(table, listed_chunks(listed).min);
    table->pages[index] = &tuff_empty_page;
    if (table->keys) {
        table->keys[index - 1] = (page_key){0};
    }
    /* Looking for a better table reads the whole list, which the removals since the last look pay
     * for. Without memory for it, the old one still serves. */
    if (++chunks->removals > chunks->list_count / 256) {
        chunks->removals = 0;
        const bool better = plan_dense(chunks, &dense)
                                ? table->keys || dense.count * 4 < table->count
                                : chunks->page_count * DENSE_PLACES_A_PAGE * 2 < table->count;
        if (better) {
            rebuild(owner, chunks);
        }
    }
}
