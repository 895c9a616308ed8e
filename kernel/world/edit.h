/* What the ways of editing a world have in common. */
#ifndef TUFF_WORLD_EDIT_H
#define TUFF_WORLD_EDIT_H

#include "base/context.h"
#include "world/world.h"

tuff_status tuff_refuse_cell(tuff_context *context, const int64_t cell[3]);

static inline tuff_status check_cell(tuff_context *context, const int64_t cell[3]) {
    return cell_in_world(cell) ? TUFF_OK : tuff_refuse_cell(context, cell);
}

static inline tuff_status check_block(tuff_context *context, const tuff_blocks *blocks,
                                      tuff_block id) {
    return block_has(blocks, id, TRAIT_DEFINED)
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_NOT_FOUND, "block type %u is not defined", id);
}

/** Takes a type that is being placed into the usage. */
void tuff_usage_add(usage *used, const block_type *type);

/** Keeps the types with ids `32 * word + bit` from being defined again. */
static inline void freeze_types(tuff_blocks *blocks, size_t word, uint32_t bits) {
    if (bits & ~atomic_load_explicit(&blocks->used[word], memory_order_relaxed)) {
        atomic_fetch_or_explicit(&blocks->used[word], bits, memory_order_relaxed);
    }
}

static inline void neighbor_of(const int64_t at[3], int neighbor, int64_t out[3]) {
    for (int a = 0; a < 3; a++) {
        out[a] = at[a] + neighbor_offset(neighbor, a);
    }
}

/** TRAIT_SOLID and TRAIT_PARTIAL, for the bits that a block sets in one of its neighbours. */
static inline unsigned bits_given(const block_type *type, int neighbor) {
    return (type->reached[SOLID_BITS] >> neighbor & 1) * TRAIT_SOLID |
           (type->reached[PARTIAL_BITS] >> neighbor & 1) * TRAIT_PARTIAL;
}

/** A chunk's bitmaps draw on itself and the seven above and beyond it, numbered x + 2z + 4y. */
#define SOURCE_COUNT 8

static inline int source_offset(unsigned source, int axis) {
    return (int)(source >> (axis == 0 ? 0 : axis == 2 ? 1 : 2) & 1);
}

/** The chunks whose bitmaps show these cells, as their own or in their aprons. */
static inline range chunks_showing(range cells) {
    for (int a = 0; a < 3; a++) {
        cells.min[a] -= (a == 1 ? PROBE_HEIGHT : PROBE_WIDTH) - 1;
    }
    return chunks_of_cells(cells);
}

/** A chunk's page, made writable. It stays so, and in place, until the world is next copied or the
 *  page is empty. NULL when memory runs out. */
ALWAYS_INLINE chunk_page *claim_page(tuff_world *world, const int64_t chunk[3]) {
    const chunk_page *page = directory_page(&world->chunks, chunk);
    return page_is_writable(page)
               ? (chunk_page *)page
               : tuff_directory_claim(&world->heap, &world->chunks, chunk, world->page_lost_at);
}

static inline void note_occupied(tuff_world *world, const int64_t chunk[3]) {
    const range one = range_of_one(chunk);
    world->occupied = range_union(world->occupied, &one);
}

/** Takes out the page with this number, if there still is one and it is empty. */
void tuff_world_prune(tuff_world *world, uint32_t number);
/** Frees all that the world holds. */
void tuff_world_clear(tuff_world *world);

#endif
