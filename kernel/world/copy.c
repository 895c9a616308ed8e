/* Copying and hashing worlds, each at the cost of what has changed. */
#include "world/patterns.h"
#include "world/transaction.h"

static bool same_allocator(const tuff_allocator *a, const tuff_allocator *b) {
    return a->allocate == b->allocate && a->release == b->release && a->user == b->user;
}

static tuff_status share_chunks(tuff_context *context, tuff_world *target,
                                const tuff_world *source) {
    if (!tuff_directory_share(&target->heap, &target->chunks, &source->chunks)) {
        return FAIL_MEMORY(context, "a copy of the world");
    }
    if (source->patterns) {
        shared_retain(source->patterns);
    }
    tuff_patterns_release(&target->heap.allocator, target->patterns);
    target->patterns = source->patterns;
    return TUFF_OK;
}

/** A world may outlive every allocator but its own, so it shares nothing that came from another. */
static tuff_status duplicate_chunks(tuff_context *context, tuff_world *target,
                                    const tuff_world *source) {
    tuff_world copy = {.chunks = tuff_empty_directory(),
                       .blocks = target->blocks,
                       .heap = heap_like(&target->heap)};
    tuff_status status = TUFF_OK;
    size_t cursor = 0;
    for (tuff_chunk chunk; status == TUFF_OK && tuff_world_next_chunk(source, &cursor, &chunk);) {
        const int64_t at[3] = {chunk_signed(chunk.x), chunk_signed(chunk.y), chunk_signed(chunk.z)};
        const chunk_entry *entry = world_entry_of_chunk(source, at);
        transaction edit;
        tuff_transaction_begin(&edit, context, &copy, cells_of_chunks(range_of_one(at)));
        status = tuff_transaction_end(
            &edit, entry->blocks ? tuff_transaction_set_ids(&edit, at, entry->blocks->ids)
                                 : tuff_transaction_set_uniform(&edit, at, entry->uniform));
    }
    tuff_world_clear(status == TUFF_OK ? target : &copy);
    if (status == TUFF_OK) {
        target->chunks = copy.chunks;
        target->patterns = copy.patterns;
        target->stock = copy.stock;
        target->heap.bytes += copy.heap.bytes;
        target->version += copy.version;
    }
    return status;
}

tuff_status tuff_world_copy(tuff_context *context, tuff_world *target, const tuff_world *source) {
    REQUIRE(context, target);
    REQUIRE(context, source);
    if (target->blocks != source->blocks) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the two worlds use different block tables");
    }
    if (target == source) {
        return TUFF_OK;
    }
    TRY(same_allocator(&target->heap.allocator, &source->heap.allocator)
            ? share_chunks(context, target, source)
            : duplicate_chunks(context, target, source));
    target->usage = source->usage;
    target->occupied = source->occupied;
    target->loaded_count = source->loaded_count;
    /* Past the versions that the source's pages hold, too. */
    target->version = (target->version > source->version ? target->version : source->version) + 1;
    target->copied_at = target->version;
    return TUFF_OK;
}

/* Any thread that hashes a world may store a hash in a block that it shares, since they would all
 * store the same. */

static uint64_t recall(const _Atomic uint64_t *hash) {
    return atomic_load_explicit((_Atomic uint64_t *)hash, memory_order_relaxed);
}

static uint64_t remember(const _Atomic uint64_t *hash, uint64_t value) {
    atomic_store_explicit((_Atomic uint64_t *)hash, value, memory_order_relaxed);
    return value;
}

static uint64_t hash_chunk(const listed_page *listed, size_t index) {
    const chunk_entry *entry = &listed->page->entries[index];
    const chunk_blocks *blocks = entry->blocks;
    const uint64_t known = blocks ? recall(&blocks->hash) : 0;
    if (known || !(entry->flags & ENTRY_LOADED)) {
        return known;
    }
    int64_t at[3];
    listed_chunk(listed, index, at);
    const uint64_t start = tuff_hash_bytes(0, at, sizeof at);
    return blocks ? remember(&blocks->hash, tuff_hash_bytes(start, blocks->ids, sizeof blocks->ids))
                  : hash_mix(start, entry->uniform);
}

static uint64_t hash_page(const listed_page *listed) {
    uint64_t sum = recall(&listed->page->hash);
    if (sum == 0) {
        FOR_USED (index, listed->page) {
            sum += hash_chunk(listed, (size_t)index);
        }
        if (sum != 0) {
            remember(&listed->page->hash, sum);
        }
    }
    return sum;
}

uint64_t tuff_world_hash(const tuff_world *world) {
    /* A sum, so that the order of the chunks does not matter. */
    uint64_t sum = 0;
    for (size_t i = 0; world && i < world->chunks.list_count; i++) {
        sum += world->chunks.list[i].page ? hash_page(&world->chunks.list[i]) : 0;
    }
    return hash_mix(sum, world ? world->loaded_count : 0);
}
