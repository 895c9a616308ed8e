/* Builds the occupancy bitmaps of the chunks that a transaction has set, and of their neighbours.
 */
#include "world/patterns.h"
#include "world/transaction.h"

/** The bits of a chunk's own cells, as TRAIT_SOLID and TRAIT_PARTIAL. */
typedef struct cell_bits {
    unsigned any, all;
    uint8_t cells[CHUNK_CELLS]; /**< Written only if `any` and `all` differ. */
} cell_bits;

static void read_traits(const uint8_t *traits, const chunk_entry *entry, uint8_t *restrict cells) {
    if (!entry->blocks) {
        memset(cells, traits[entry->uniform], CHUNK_CELLS);
        return;
    }
    for (int first = 0; first < CHUNK_CELLS; first += DIM) {
        const tuff_block *row = entry->blocks->ids + first;
        if (row_is_uniform(row)) {
            memset(cells + first, traits[row[0]], DIM);
            continue;
        }
        for (int x = 0; x < DIM; x++) {
            cells[first + x] = traits[row[x]];
        }
    }
}

/** Adds the bits that the overhangs in the chunk at `at` set in the cells of `inside`. */
static void add_overhangs(const tuff_world *world, const int64_t at[3], const range *inside,
                          uint8_t cells[CHUNK_CELLS]) {
    const chunk_entry *owner = world_entry_of_chunk(world, at);
    const range owned = cells_of_chunks(range_of_one(at));
    const range near = range_intersection(with_overhang_owners(&world->usage, *inside), &owned);
    FOR_RANGE (cell, near) {
        const tuff_block id = entry_block(owner, cell_index_of(cell));
        if (!block_has(world->blocks, id, TRAIT_OVERHANG)) {
            continue;
        }
        const block_type *type = &world->blocks->types[id];
        for (uint32_t left = type->reached[PARTIAL_BITS]; left; left &= left - 1) {
            int64_t target[3];
            neighbor_of(cell, __builtin_ctz(left), target);
            if (range_holds(inside, target)) {
                cells[cell_index_of(target)] |= (uint8_t)bits_given(type, __builtin_ctz(left));
            }
        }
    }
}

static void find_cell_bits(const tuff_world *world, const int64_t chunk[3],
                           const chunk_entry *entry, cell_bits *found) {
    found->any = found->all = world->blocks->traits[entry->uniform] & TRAIT_BITS;
    bool by_cell = entry->blocks != NULL;
    if (by_cell) {
        read_traits(world->blocks->traits, entry, found->cells);
    } else if (found->all == TRAIT_BITS) {
        return;
    }
    const range inside = cells_of_chunks(range_of_one(chunk));
    const range near = chunks_of_cells(with_overhang_owners(&world->usage, inside));
    FOR_RANGE (at, near) {
        if (world_entry_of_chunk(world, at)->own & OWN_OVERHANG) {
            if (!by_cell) {
                read_traits(world->blocks->traits, entry, found->cells);
            }
            by_cell = true;
            add_overhangs(world, at, &inside, found->cells);
        }
    }
    if (by_cell) {
        uint8_t any = 0, all = TRAIT_BITS;
        for (int i = 0; i < CHUNK_CELLS; i++) {
            any |= found->cells[i];
            all &= found->cells[i];
        }
        found->any = any & TRAIT_BITS;
        found->all = all;
    }
}

static void set_octants(chunk_entry *entry, int which, uint32_t octants, bool full) {
    const int shift = which * ENTRY_PARTIAL_SHIFT;
    entry->flags = (entry->flags & ~((uint32_t)ENTRY_OCTANTS << shift)) | octants << shift;
    entry->own = (uint16_t)((entry->own & ~OWN_FULL(which)) | (full ? OWN_FULL(which) : 0));
    if (which == SOLID_BITS) {
        entry_set_top(entry, octants ? DIM - 1 : 0);
    }
}

/** The sources' pattern, or PATTERN_COUNT if one of them is neither full nor empty. */
static unsigned pattern_of(const chunk_entry *const sources[SOURCE_COUNT], int which) {
    unsigned pattern = 0;
    for (int i = 0; i < SOURCE_COUNT; i++) {
        if (sources[i]->own & OWN_FULL(which)) {
            pattern |= 1u << i;
        } else if (entry_octants(sources[i], which)) {
            return PATTERN_COUNT;
        }
    }
    return pattern;
}

/** Gives `entry`, which is also the first source, the right bitmap. `own` is NULL if the chunk's
 *  own cells are as they were. False, with the bitmap as it was, when memory runs out. */
static bool update_bitmap(tuff_world *world, chunk_entry *entry,
                          const chunk_entry *const sources[SOURCE_COUNT], const cell_bits *own,
                          int which) {
    const bool mixed = own && (own->any ^ own->all) >> which & 1;
    if (own) {
        set_octants(entry, which, own->any >> which & 1 ? ENTRY_OCTANTS : 0, own->all >> which & 1);
    }
    const occupancy *old = entry->bits[which];
    const unsigned pattern = pattern_of(sources, which);
    const occupancy *known = pattern < PATTERN_COUNT ? find_pattern(world, pattern) : NULL;
    if (known) {
        if (known != old && known != &tuff_empty_occupancy) {
            shared_retain(known);
        }
        entry->bits[which] = known;
        return true;
    }
    occupancy bits;
    if (mixed) {
        tuff_occupancy_fill(&bits, own->cells, which);
        set_octants(entry, which, tuff_occupancy_octants(&bits), false);
        if (which == SOLID_BITS) {
            entry_set_top(entry, tuff_occupancy_top(&bits));
        }
    } else if (own) {
        memset(&bits, own->all >> which & 1 ? 0xFF : 0, sizeof bits);
    } else {
        bits = *old;
    }
    tuff_occupancy_stitch(&bits,
                          (const occupancy *[3]){sources[1]->bits[which], sources[4]->bits[which],
                                                 sources[2]->bits[which]});
    if (!entry_octants(entry, which) && occupancy_equal(&bits, &tuff_empty_occupancy)) {
        entry->bits[which] = &tuff_empty_occupancy;
        return true;
    }
    if (pattern == PATTERN_COUNT && occupancy_equal(&bits, old)) {
        return true;
    }
    const occupancy *made = tuff_stock_take(&world->heap.allocator, &world->stock, &bits);
    if (!made || (pattern < PATTERN_COUNT && !tuff_patterns_add(world, pattern, made))) {
        tuff_shared_release(&world->heap.allocator, made);
        return false;
    }
    entry->bits[which] = made;
    return true;
}

/** The chunks above and beyond this one must be up to date. */
static bool update_chunk(transaction *edit, const int64_t chunk[3], bool own_cells_changed) {
    tuff_world *world = edit->world;
    const chunk_entry *old = world_entry_of_chunk(world, chunk);
    chunk_entry entry = *old;
    const chunk_entry *sources[SOURCE_COUNT] = {&entry};
    uint32_t classes = entry.own;
    for (unsigned i = 1; i < SOURCE_COUNT; i++) {
        sources[i] = world_entry_of_chunk(world, (int64_t[3]){chunk[0] + source_offset(i, 0),
                                                              chunk[1] + source_offset(i, 1),
                                                              chunk[2] + source_offset(i, 2)});
        classes |= sources[i]->own;
    }
    cell_bits own;
    if (own_cells_changed) {
        find_cell_bits(world, chunk, &entry, &own);
        if (own.any) {
            note_occupied(world, chunk);
        }
    }
    for (int which = 0; which < BITMAP_COUNT; which++) {
        if (!update_bitmap(world, &entry, sources, own_cells_changed ? &own : NULL, which)) {
            tuff_entry_release(&world->heap.allocator, &entry, old);
            return false;
        }
    }
    tuff_stock_pair_up(&world->heap.allocator, &world->stock, &entry, old);
    const uint32_t shown = (entry.bits[SOLID_BITS] != &tuff_empty_occupancy ? ENTRY_CUBES : 0) |
                           (entry.bits[PARTIAL_BITS] != &tuff_empty_occupancy ? ENTRY_SENSORS : 0);
    entry.flags =
        (entry.flags & ~(ENTRY_CUBES | ENTRY_SENSORS)) | (classes << ENTRY_CLASS_SHIFT & shown);
    return (entry.flags == old->flags && entry.own == old->own &&
            entry.bits[SOLID_BITS] == old->bits[SOLID_BITS] &&
            entry.bits[PARTIAL_BITS] == old->bits[PARTIAL_BITS]) ||
           tuff_transaction_replace(edit, chunk, &entry, false);
}

bool tuff_transaction_update_bitmaps(transaction *edit) {
    const usage *used = &edit->world->usage;
    range reached = edit->cells;
    for (int a = 0; edit->overhangs && a < 3; a++) {
        reached.min[a] -= used->reach_down[a];
        reached.max[a] += used->reach_up[a];
    }
    const range shown = chunks_showing(reached);
    reached = chunks_of_cells(reached);
    /* Downwards, since an apron is copied from the chunks above and beyond. */
    int64_t at[3];
    for (at[1] = shown.max[1]; at[1] >= shown.min[1]; at[1]--) {
        for (at[2] = shown.max[2]; at[2] >= shown.min[2]; at[2]--) {
            for (at[0] = shown.max[0]; at[0] >= shown.min[0]; at[0]--) {
                if (!update_chunk(edit, at, range_holds(&reached, at))) {
                    return false;
                }
            }
        }
    }
    return true;
}
