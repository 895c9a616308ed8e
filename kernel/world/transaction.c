#include "world/transaction.h"

/** Enough for one chunk and those whose aprons show it. */
#define FIRST_LOG 16

void tuff_transaction_begin(transaction *edit, tuff_context *context, tuff_world *world,
                            range cells) {
    edit->context = context;
    edit->world = world;
    edit->log = NULL;
    edit->log_count = edit->log_capacity = edit->placed_words = 0;
    edit->cells = cells;
    edit->overhangs = false;
    edit->old_usage = world->usage;
    edit->old_loaded_count = world->loaded_count;
}

bool tuff_transaction_replace(transaction *edit, const int64_t chunk[3], const chunk_entry *entry,
                              bool new_ids) {
    tuff_world *world = edit->world;
    const size_t needed = edit->log_count < FIRST_LOG ? FIRST_LOG : edit->log_count + 1;
    chunk_page *page =
        tuff_reserve(&world->heap, &edit->log, &edit->log_capacity, needed, sizeof *edit->log)
            ? claim_page(world, chunk)
            : NULL;
    if (!page) {
        tuff_entry_release(&world->heap.allocator, entry, world_entry_of_chunk(world, chunk));
        return false;
    }
    const int index = page_index_of(chunk);
    const chunk_entry *old = &page->entries[index];
    edit->log[edit->log_count++] =
        (replacement){*old,
                      page->number,
                      (uint8_t)index,
                      {entry->bits[0] != old->bits[0], entry->bits[1] != old->bits[1]},
                      entry->blocks != old->blocks,
                      new_ids};
    tuff_page_store(page, index, entry);
    return true;
}

/** What the ids of a chunk have between them. */
typedef struct contents {
    unsigned traits, classes;
} contents;

static tuff_status place_type(transaction *edit, tuff_block id, contents *found) {
    const tuff_blocks *blocks = edit->world->blocks;
    TRY(check_block(edit->context, blocks, id));
    for (; edit->placed_words <= id / 32u; edit->placed_words++) {
        edit->placed[edit->placed_words] = 0;
    }
    if (!(edit->placed[id / 32] >> id % 32 & 1)) {
        edit->placed[id / 32] |= 1u << id % 32;
        tuff_usage_add(&edit->world->usage, &blocks->types[id]);
    }
    found->traits |= blocks->traits[id];
    found->classes |= classes_of(&blocks->types[id]);
    return TUFF_OK;
}

static tuff_status place_types(transaction *edit, const tuff_block ids[CHUNK_CELLS],
                               contents *found) {
    /* The last id that was met with each low byte. Air needs no placing. */
    tuff_block met[UINT8_MAX + 1] = {TUFF_AIR};
    for (const tuff_block *row = ids; row < ids + CHUNK_CELLS; row += DIM) {
        if (met[(uint8_t)row[0]] == row[0] && row_is_uniform(row)) {
            continue;
        }
        UNROLLED
        for (int x = 0; x < DIM; x++) {
            if (UNLIKELY(met[(uint8_t)row[x]] != row[x])) {
                met[(uint8_t)row[x]] = row[x];
                TRY(place_type(edit, row[x], found));
            }
        }
    }
    return TUFF_OK;
}

static tuff_status set_chunk(transaction *edit, const int64_t chunk[3], const chunk_blocks *blocks,
                             tuff_block uniform, contents found, bool loaded) {
    tuff_world *world = edit->world;
    chunk_entry entry = *world_entry_of_chunk(world, chunk);
    const bool was_loaded = entry.flags & ENTRY_LOADED, overhangs = found.traits & TRAIT_OVERHANG;
    if (!blocks && !entry.blocks && uniform == entry.uniform && loaded == was_loaded) {
        return TUFF_OK;
    }
    edit->overhangs |= overhangs || entry.own & OWN_OVERHANG;
    entry.blocks = blocks;
    entry.uniform = uniform;
    /* An overhang that has gone may have left a bitmap beside the chunk. The flag stays until an
     * edit of the whole chunk has looked there. */
    const range cells = cells_of_chunks(range_of_one(chunk));
    const bool whole = range_holds(&edit->cells, cells.min) && range_holds(&edit->cells, cells.max);
    entry.own &= OWN_FULL(SOLID_BITS) | OWN_FULL(PARTIAL_BITS) | (whole ? 0 : OWN_OVERHANG);
    entry.own |= (uint16_t)(found.classes | (overhangs ? OWN_OVERHANG : 0));
    entry.flags = (entry.flags & ~(uint32_t)ENTRY_LOADED) | (loaded ? ENTRY_LOADED : 0);
    if (!tuff_transaction_replace(edit, chunk, &entry, true)) {
        return FAIL_MEMORY(edit->context, "a chunk");
    }
    world->loaded_count = world->loaded_count + loaded - was_loaded;
    return TUFF_OK;
}

tuff_status tuff_transaction_set_uniform(transaction *edit, const int64_t chunk[3], tuff_block id) {
    contents found = {0};
    TRY(place_type(edit, id, &found));
    return set_chunk(edit, chunk, NULL, id, found, true);
}

tuff_status tuff_transaction_set_ids(transaction *edit, const int64_t chunk[3],
                                     const tuff_block ids[CHUNK_CELLS]) {
    if (ids_are_uniform(ids)) {
        return tuff_transaction_set_uniform(edit, chunk, ids[0]);
    }
    contents found = {0};
    TRY(place_types(edit, ids, &found));
    chunk_blocks *blocks = tuff_chunk_create(&edit->world->heap.allocator);
    if (!blocks) {
        return FAIL_MEMORY(edit->context, "a chunk");
    }
    memcpy(blocks->ids, ids, sizeof blocks->ids);
    tuff_chunk_pack(blocks);
    return set_chunk(edit, chunk, blocks, TUFF_AIR, found, true);
}

tuff_status tuff_transaction_drop(transaction *edit, const int64_t chunk[3]) {
    return set_chunk(edit, chunk, NULL, TUFF_AIR, (contents){0}, false);
}

static void commit(transaction *edit) {
    tuff_world *world = edit->world;
    world->version += edit->log_count > 0;
    for (size_t i = 0; i < edit->log_count; i++) {
        const replacement *done = &edit->log[i];
        for (int which = 0; which < BITMAP_COUNT; which++) {
            if (done->new_bits[which]) {
                tuff_stock_return(&world->heap.allocator, &world->stock, done->old.bits[which]);
            }
        }
        if (done->new_blocks) {
            tuff_shared_release(&world->heap.allocator, done->old.blocks);
        }
        if (done->new_ids) {
            page_note_edit(world->chunks.list[done->page].page, done->index, world->version);
        }
    }
    for (size_t word = 0; word < edit->placed_words; word++) {
        freeze_types(world->blocks, word, edit->placed[word]);
    }
}

static void undo(transaction *edit) {
    tuff_world *world = edit->world;
    for (size_t i = edit->log_count; i-- > 0;) {
        const replacement *done = &edit->log[i];
        chunk_page *page = world->chunks.list[done->page].page;
        tuff_entry_release(&world->heap.allocator, &page->entries[done->index], &done->old);
        tuff_page_store(page, done->index, &done->old);
    }
    world->usage = edit->old_usage;
    world->loaded_count = edit->old_loaded_count;
}

tuff_status tuff_transaction_end(transaction *edit, tuff_status status) {
    tuff_world *world = edit->world;
    const range occupied = world->occupied;
    if (status == TUFF_OK && edit->log_count > 0 && !tuff_transaction_update_bitmaps(edit)) {
        status = FAIL_MEMORY(edit->context, "the occupancy bitmaps of a chunk");
    }
    if (status == TUFF_OK) {
        commit(edit);
    } else {
        undo(edit);
        world->occupied = occupied;
    }
    for (size_t i = 0; i < edit->log_count; i++) {
        tuff_world_prune(world, edit->log[i].page);
    }
    tuff_release(&world->heap, edit->log);
    if (world->loaded_count == 0) {
        tuff_world_clear(world);
    }
    return status;
}
