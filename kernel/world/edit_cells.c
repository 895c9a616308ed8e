/* Setting single cells, in place. An edit first claims all that it will write to, which may fail
 * but changes nothing that a caller can see. Then it writes, which cannot fail. Setting the cell
 * back writes to the same, so a batch can be undone without memory. */
#include "base/float_mode.h"
#include "world/edit.h"

#define OWN_CELL (1u << NEIGHBOR_SELF)
/** A batch this short keeps its history on the stack. */
#define SHORT_BATCH 256
/** How many cells ahead a batch starts to fetch. */
#define LOOKAHEAD 2

/** The chunks whose bitmaps show a cell: its own, and those below whose aprons it is in. */
typedef struct showing {
    int64_t chunk[3];
    int local[3];
    unsigned sources; /**< The cell's chunk is source i of a chunk, for each subset i of this. */
    chunk_entry *entries[SOURCE_COUNT];
} showing;

typedef struct cell_edit {
    showing own;
    /** For each bitmap, the neighbours whose bit may change. */
    uint32_t changing[BITMAP_COUNT];
} cell_edit;

ALWAYS_INLINE void locate(const int64_t cell[3], showing *shown) {
    for (int a = 0; a < 3; a++) {
        shown->chunk[a] = cell[a] >> DIM_BITS;
        shown->local[a] = (int)(cell[a] & DIM_MASK);
    }
    shown->sources = (unsigned)(shown->local[0] < PROBE_WIDTH - 1) |
                     (unsigned)(shown->local[2] < PROBE_WIDTH - 1) << 1 |
                     (unsigned)(shown->local[1] < PROBE_HEIGHT - 1) << 2;
}

static NOINLINE bool clone_bitmap(tuff_world *world, chunk_page *page, chunk_entry *entry,
                                  int which) {
    const occupancy *bits = tuff_occupancy_clone(&world->heap.allocator, entry->bits[which]);
    if (bits) {
        tuff_occupancy_release(&world->heap.allocator, entry->bits[which]);
        entry->bits[which] = bits;
        page->used |= (uint64_t)1 << (entry - page->entries);
    }
    return bits != NULL;
}

static NOINLINE bool clone_blocks(tuff_world *world, chunk_page *page, chunk_entry *entry) {
    const tuff_allocator *allocator = &world->heap.allocator;
    const chunk_blocks *blocks = entry->blocks ? tuff_chunk_clone(allocator, entry->blocks)
                                               : tuff_chunk_expand(allocator, entry->uniform);
    if (blocks) {
        tuff_shared_release(allocator, entry->blocks);
        entry->blocks = blocks;
        page->used |= (uint64_t)1 << (entry - page->entries);
    }
    return blocks != NULL;
}

ALWAYS_INLINE void prefetch_columns(const occupancy *bits, int x, int y, int z) {
    __builtin_prefetch(&bits->columns[COLUMN_INDEX(x, min_i64(y, DIM - 1), z)]);
    __builtin_prefetch(&bits->columns[COLUMN_INDEX(x, max_i64(y - 4, 0), z)]);
}

ALWAYS_INLINE bool claim_entry(tuff_world *world, chunk_page *page, chunk_entry *entry,
                               unsigned traits) {
    for (int which = 0; which < BITMAP_COUNT; which++) {
        if (traits >> which & 1 && UNLIKELY(!occupancy_is_writable(entry->bits[which])) &&
            !clone_bitmap(world, page, entry, which)) {
            return false;
        }
    }
    return true;
}

/** Makes writable the bitmaps that show a cell, of those named by `traits`. `own` is the page of
 * the cell's chunk, already claimed. */
ALWAYS_INLINE bool claim_bitmaps(tuff_world *world, chunk_page *own, showing *shown,
                                 unsigned traits) {
    const int index = page_index_of(shown->chunk);
    /* The axes along which the chunk is the first of its page, as in `sources`. */
    const unsigned first = (unsigned)!(index & PAGE_INDEX(PAGE_MASK, 0, 0)) |
                           (unsigned)!(index & PAGE_INDEX(0, 0, PAGE_MASK)) << 1 |
                           (unsigned)!(index & PAGE_INDEX(0, PAGE_MASK, 0)) << 2;
    shown->entries[0] = &own->entries[index];
    for (unsigned i = shown->sources; i; i = (i - 1) & shown->sources) {
        const int x = source_offset(i, 0), y = source_offset(i, 1), z = source_offset(i, 2);
        chunk_page *page = own;
        int there = index - PAGE_INDEX(x, y, z);
        if (i & first) {
            const int64_t at[3] = {shown->chunk[0] - x, shown->chunk[1] - y, shown->chunk[2] - z};
            there = page_index_of(at);
            if (!(page = claim_page(world, at))) {
                return false;
            }
        }
        shown->entries[i] = &page->entries[there];
        prefetch_columns(page->entries[there].bits[SOLID_BITS], shown->local[0] + x * DIM,
                         shown->local[1] + y * DIM, shown->local[2] + z * DIM);
        if (!claim_entry(world, page, shown->entries[i], traits)) {
            return false;
        }
    }
    return claim_entry(world, own, shown->entries[0], traits);
}

/** Writes a cell's bit in one bitmap of each chunk that shows it, and adds to their flags. */
ALWAYS_INLINE void write_bit(tuff_world *world, const showing *shown, int which, bool value,
                             uint32_t flags) {
    const int x = shown->local[0], y = shown->local[1], z = shown->local[2];
    for (unsigned i = shown->sources; i; i = (i - 1) & shown->sources) {
        occupancy_set_column((occupancy *)shown->entries[i]->bits[which],
                             x + source_offset(i, 0) * DIM, y + source_offset(i, 1) * DIM,
                             z + source_offset(i, 2) * DIM, value);
        shown->entries[i]->flags |= flags;
    }
    chunk_entry *entry = shown->entries[0];
    occupancy *bits = (occupancy *)entry->bits[which];
    const uint32_t octant = 1u << (OCTANT_BIT(x, y, z) + which * ENTRY_PARTIAL_SHIFT);
    occupancy_set_column(bits, x, y, z, value);
    entry->flags |= flags;
    entry->own &= (uint16_t)~OWN_FULL(which);
    if (which == SOLID_BITS && UNLIKELY(value & (y >= (int)CLEAR_LAYER(entry->flags)))) {
        entry_set_top(entry, y);
    }
    if (!occupancy_set_brick(bits, x, y, z, value) && !tuff_occupancy_in_octant(bits, x, y, z)) {
        entry->flags &= ~octant;
        if (which == SOLID_BITS) {
            entry_set_top(entry, tuff_occupancy_top(bits));
        }
    } else if (!(entry->flags & octant)) {
        entry->flags |= octant;
        note_occupied(world, shown->chunk);
    }
}

ALWAYS_INLINE void write_bits(tuff_world *world, const showing *shown, unsigned traits,
                              unsigned values, uint32_t classes) {
    if (traits & TRAIT_SOLID) {
        write_bit(world, shown, SOLID_BITS, values & TRAIT_SOLID,
                  classes << ENTRY_CLASS_SHIFT & ENTRY_CUBES);
    }
    if (traits & TRAIT_PARTIAL) {
        write_bit(world, shown, PARTIAL_BITS, values & TRAIT_PARTIAL,
                  classes << ENTRY_CLASS_SHIFT & ENTRY_SENSORS);
    }
}

static unsigned traits_changing(const cell_edit *edit, int neighbor) {
    return (edit->changing[SOLID_BITS] >> neighbor & 1) * TRAIT_SOLID |
           (edit->changing[PARTIAL_BITS] >> neighbor & 1) * TRAIT_PARTIAL;
}

/** A cell's bits, from its own block and from any that overhang it. */
static unsigned gather_bits(const tuff_world *world, const int64_t cell[3]) {
    const range owners = with_overhang_owners(&world->usage, range_of_one(cell));
    unsigned bits = 0;
    FOR_RANGE (at, owners) {
        const int64_t neighbor =
            NEIGHBOR_SELF + (cell[1] - at[1]) * 9 + (cell[2] - at[2]) * 3 + (cell[0] - at[0]);
        bits |= bits_given(&world->blocks->types[world_block_at(world, at)], (int)neighbor);
    }
    return bits;
}

/** Claims the bits that an overhang gains or loses around a cell, and may write them. */
static NOINLINE bool edit_overhang(tuff_world *world, const cell_edit *edit, const int64_t cell[3],
                                   bool write) {
    uint32_t left = (edit->changing[SOLID_BITS] | edit->changing[PARTIAL_BITS]) & ~OWN_CELL;
    for (; left; left &= left - 1) {
        const unsigned traits = traits_changing(edit, __builtin_ctz(left));
        int64_t target[3];
        showing shown;
        neighbor_of(cell, __builtin_ctz(left), target);
        locate(target, &shown);
        chunk_page *page = claim_page(world, shown.chunk);
        if (!page || !claim_bitmaps(world, page, &shown, traits)) {
            return false;
        }
        if (write) {
            write_bits(world, &shown, traits, gather_bits(world, target), 0);
        }
    }
    return true;
}

/** An edit writes to a dozen cache lines. Asking for them all at once overlaps the misses. */
ALWAYS_INLINE void prefetch(const chunk_entry *entry, const int64_t cell[3]) {
    const int x = (int)(cell[0] & DIM_MASK), y = (int)(cell[1] & DIM_MASK),
              z = (int)(cell[2] & DIM_MASK);
    const occupancy *bits = entry->bits[SOLID_BITS];
    const chunk_blocks *blocks = entry->blocks;
    if (!blocks) {
        return;
    }
    __builtin_prefetch(&blocks->ids[cell_index(x, y, z)]);
    __builtin_prefetch(blocks);
    UNROLLED
    for (int row = 32; row <= CHUNK_ROWS; row += 32) {
        __builtin_prefetch(&blocks->row_start[row]);
    }
    __builtin_prefetch(bits);
    __builtin_prefetch(&bits->bricks[BRICK_INDEX(x, y, z)]);
    prefetch_columns(bits, x, y, z);
}

static bool may_be_uniform(const chunk_blocks *blocks) {
    return blocks->row_start[CHUNK_ROWS] % CHUNK_CELLS == 0;
}

ALWAYS_INLINE void write_cell(tuff_world *world, const cell_edit *edit, chunk_entry *entry,
                              const int64_t cell[3], tuff_block id) {
    const block_type *type = &world->blocks->types[id];
    if (type->reached[PARTIAL_BITS] | (type->cube_class & ~world->usage.cube_classes)) {
        tuff_usage_add(&world->usage, type);
    }
    entry->own |=
        (uint16_t)(classes_of(type) | (type->reached[PARTIAL_BITS] & ~OWN_CELL ? OWN_OVERHANG : 0));
    tuff_chunk_set((chunk_blocks *)entry->blocks, cell_index_of(cell), id);
    const unsigned traits = traits_changing(edit, NEIGHBOR_SELF);
    if (traits) {
        /* Whatever overhangs a cell sets its partial bit. */
        const bool overhung = world->usage.reached & ~OWN_CELL &&
                              occupancy_bit(entry->bits[PARTIAL_BITS], edit->own.local[0],
                                            edit->own.local[1], edit->own.local[2]);
        write_bits(world, &edit->own, traits,
                   overhung ? gather_bits(world, cell) : world->blocks->traits[id],
                   classes_of(type));
    }
}

/** What setting a cell did. */
typedef struct change {
    tuff_block old;
    bool loaded_chunk;
    bool may_be_uniform; /**< Its chunk is now all air, or has none. */
} change;

/** False, with no cell changed, when memory runs out. */
static bool set_cell(tuff_world *world, const tuff_cell *where, tuff_block id, change *made) {
    const int64_t cell[3] = {where->x, where->y, where->z};
    cell_edit edit;
    locate(cell, &edit.own);
    const int index = page_index_of(edit.own.chunk);
    const chunk_page *found = directory_page(&world->chunks, edit.own.chunk);
    const chunk_entry *before = &found->entries[index];
    prefetch(before, cell);
    const tuff_block old = entry_block(before, cell_index_of(cell));
    *made = (change){old, !(before->flags & ENTRY_LOADED), false};
    if (old == id && !made->loaded_chunk) {
        return true;
    }
    chunk_page *page =
        page_is_writable(found) ? (chunk_page *)found : claim_page(world, edit.own.chunk);
    if (!page) {
        return false;
    }
    chunk_entry *entry = &page->entries[index];
    if (old != id) {
        if (UNLIKELY(!entry->blocks || !shared_is_writable(entry->blocks)) &&
            !clone_blocks(world, page, entry)) {
            return false;
        }
        const chunk_blocks *blocks = entry->blocks;
        __builtin_prefetch(&blocks->list[blocks->row_start[cell_index_of(cell) / DIM]]);
        __builtin_prefetch(&blocks->list[blocks->row_start[CHUNK_ROWS]]);
        const block_type *going = &world->blocks->types[old], *coming = &world->blocks->types[id];
        for (int which = 0; which < BITMAP_COUNT; which++) {
            edit.changing[which] = going->reached[which] ^ coming->reached[which];
        }
        /* The bit stays, but the entries that show it must learn of the new class. */
        edit.changing[SOLID_BITS] |= going->cube_class != coming->cube_class ? OWN_CELL : 0;
        edit.changing[PARTIAL_BITS] |= going->sensor_class != coming->sensor_class ? OWN_CELL : 0;
        const unsigned traits = traits_changing(&edit, NEIGHBOR_SELF);
        const bool overhang = (edit.changing[SOLID_BITS] | edit.changing[PARTIAL_BITS]) & ~OWN_CELL;
        if ((traits && !claim_bitmaps(world, page, &edit.own, traits)) ||
            (overhang && !edit_overhang(world, &edit, cell, false))) {
            return false;
        }
        write_cell(world, &edit, entry, cell, id);
        if (overhang) {
            edit_overhang(world, &edit, cell, true);
        }
        made->may_be_uniform = may_be_uniform(blocks);
    }
    page_note_edit(page, index, ++world->version);
    if (made->loaded_chunk) {
        entry->flags |= ENTRY_LOADED;
        page->used |= (uint64_t)1 << index;
        world->loaded_count++;
    }
    return true;
}

/** Gives back what a chunk holds for nothing: the blocks of one id, and after a failure, bitmaps
 *  with no bit and a page with no chunk. */
static void tidy(tuff_world *world, const int64_t chunk[3], bool failed) {
    if (!page_is_writable(directory_page(&world->chunks, chunk))) {
        return;
    }
    chunk_page *page = claim_page(world, chunk);
    const int index = page_index_of(chunk);
    chunk_entry entry = page->entries[index];
    if (entry.blocks && may_be_uniform(entry.blocks) &&
        (entry_block_count(&entry) == 0 || ids_are_uniform(entry.blocks->ids))) {
        entry.uniform = entry.blocks->ids[0];
        entry.blocks = NULL;
    }
    if (!failed && entry.blocks) {
        return;
    }
    for (int which = 0; failed && which < BITMAP_COUNT; which++) {
        if (occupancy_equal(entry.bits[which], &tuff_empty_occupancy)) {
            entry.bits[which] = &tuff_empty_occupancy;
        }
    }
    tuff_entry_release(&world->heap.allocator, &page->entries[index], &entry);
    tuff_page_store(page, index, &entry);
    tuff_world_prune(world, page->number);
}

static range chunk_of(const tuff_cell *cell) {
    return chunks_of_cells(range_of_one((int64_t[3]){cell->x, cell->y, cell->z}));
}

/** Takes back the first `count` changes, after the next has failed. */
static NOINLINE void undo(tuff_world *world, const tuff_cell *cells, const change *history,
                          size_t count) {
    for (size_t i = count; i-- > 0;) {
        change undone;
        set_cell(world, &cells[i], history[i].old, &undone);
        if (history[i].loaded_chunk) {
            const range chunk = chunk_of(&cells[i]);
            ((chunk_entry *)world_entry_of_chunk(world, chunk.min))->flags &=
                ~(uint32_t)ENTRY_LOADED;
            world->loaded_count--;
        }
    }
    for (size_t i = 0; i <= count; i++) {
        range near = range_of_one((int64_t[3]){cells[i].x, cells[i].y, cells[i].z});
        for (int a = 0; a < 3; a++) {
            near.min[a]--;
            near.max[a]++;
        }
        near = chunks_showing(near);
        FOR_RANGE (at, near) {
            tidy(world, at, true);
        }
    }
}

ALWAYS_INLINE tuff_status set_cells(tuff_context *context, tuff_world *world,
                                    const tuff_cell *cells, size_t count, const tuff_block *ids,
                                    change *history) {
    for (size_t i = 0; i < count; i++) {
        TRY(check_cell(context, (int64_t[3]){cells[i].x, cells[i].y, cells[i].z}));
        TRY(check_block(context, world->blocks, ids[i]));
    }
    for (size_t i = 0; i < count; i++) {
        if (i + LOOKAHEAD < count) {
            const tuff_cell *next = &cells[i + LOOKAHEAD];
            const int64_t cell[3] = {next->x, next->y, next->z};
            prefetch(world_entry_at(world, cell), cell);
        }
        if (!set_cell(world, &cells[i], ids[i], &history[i])) {
            undo(world, cells, history, i);
            return FAIL_MEMORY(context, "a chunk");
        }
    }
    for (size_t i = 0; i < count; i++) {
        freeze_types(world->blocks, ids[i] / 32, 1u << ids[i] % 32);
        if (history[i].may_be_uniform) {
            tidy(world, chunk_of(&cells[i]).min, false);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_world_set_cells(tuff_context *context, tuff_world *world, const tuff_cell *cells,
                                 size_t count, const tuff_block *ids) {
    REQUIRE(context, world);
    if (count > 0) {
        REQUIRE(context, cells);
        REQUIRE(context, ids);
    }
    change few[SHORT_BATCH];
    change *many = count > SHORT_BATCH ? tuff_allocate(&world->heap, count, sizeof *many) : NULL;
    if (count > SHORT_BATCH && !many) {
        return FAIL_MEMORY(context, "a batch of cells");
    }
    const tuff_status status = set_cells(context, world, cells, count, ids, many ? many : few);
    tuff_release(&world->heap, many);
    return status;
}

tuff_status tuff_world_set_cell(tuff_context *context, tuff_world *world, tuff_cell cell,
                                tuff_block id) {
    REQUIRE(context, world);
    change made;
    return set_cells(context, world, &cell, 1, &id, &made);
}
