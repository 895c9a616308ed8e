#include "world/lookup.h"

void LANE_NAME(locate_entries_in_worlds)(const tuff_world *const *worlds, lane_i32 number,
                                         lane_i32 x, lane_i32 y, lane_i32 z, entry_places *to,
                                         int at) {
    const lane_i32 chunk[3] = {x, y, z};
    _Static_assert(offsetof(page_table, layer) == offsetof(page_table, low) + 7 * sizeof(int32_t),
                   "a dense table is described by two quads");
    uint32_t numbers[LANES], indices[LANES];
    int32_t quads[2][LANES][4];
    const page_table *tables[LANES];
    uintptr_t hashed = 0;
    lane_spill(numbers, number);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        tables[i] = &worlds[numbers[i]]->chunks.table;
        KEEP_SCALAR(tables[i]);
        hashed |= (uintptr_t)tables[i]->keys;
        const char *words = (const char *)tables[i] + offsetof(page_table, low);
        memcpy(quads[0][i], words, sizeof quads[0][i]);
        memcpy(quads[1][i], words + sizeof quads[0][i], sizeof quads[1][i]);
    }
    lane_i32 words[8], page[3];
    lane_mask inside = mask_where(true);
    lane_load_records(quads[0], words);
    lane_load_records(quads[1], words + 4);
    FOR_AXES (a) {
        const lane_i32 offset = chunk[a] - words[a];
        inside &= lane_less(offset + INT32_MIN, words[3 + a] + INT32_MIN);
        page[a] = offset >> PAGE_BITS;
    }
    lane_spill(indices, lane_keep(inside, page[0] + page[2] * words[6] + page[1] * words[7] + 1));
    for (unsigned i = 0; UNLIKELY(hashed) && i < LANES; i++) {
        indices[i] = (uint32_t)page_table_index(
            tables[i],
            (int64_t[3]){lane_get(chunk[0], i), lane_get(chunk[1], i), lane_get(chunk[2], i)});
    }
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const chunk_page *found = tables[i]->pages[indices[i]];
        KEEP_SCALAR(found);
        to->own[at + i] = found;
    }
    to->pages = to->own;
    store_entry_places(to, at, lane_numbers() + at, chunk);
}
