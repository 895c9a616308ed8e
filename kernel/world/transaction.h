/* An edit of whole chunks, which has all of its effect or none. It writes into no block, but
 * replaces entries, and keeps the old ones until it knows that it has succeeded. */
#ifndef TUFF_WORLD_TRANSACTION_H
#define TUFF_WORLD_TRANSACTION_H

#include "world/edit.h"

typedef struct replacement {
    chunk_entry old;
    uint32_t page;
    uint8_t index;
    /** Whether it replaced each bitmap, the blocks, and anything that a caller can read. */
    bool new_bits[BITMAP_COUNT], new_blocks, new_ids;
} replacement;

typedef struct transaction {
    tuff_context *context;
    tuff_world *world;
    replacement *log;
    size_t log_count, log_capacity;
    range cells;    /**< No other cell may change. Ending costs as much as this holds. */
    bool overhangs; /**< Among the blocks that come or go. */
    usage old_usage;
    size_t old_loaded_count;
    uint32_t placed[BLOCK_IDS / 32]; /**< A bit for each id; only `placed_words` are cleared. */
    size_t placed_words;
} transaction;

void tuff_transaction_begin(transaction *edit, tuff_context *context, tuff_world *world,
                            range cells);

/* Each of these sets a chunk. The world's ids show that at once; its bitmaps do not. */

tuff_status tuff_transaction_set_uniform(transaction *edit, const int64_t chunk[3], tuff_block id);
tuff_status tuff_transaction_set_ids(transaction *edit, const int64_t chunk[3],
                                     const tuff_block ids[CHUNK_CELLS]);
tuff_status tuff_transaction_drop(transaction *edit, const int64_t chunk[3]);

/** Completes the edit if `status` is TUFF_OK, and otherwise undoes it. Returns how it ended. */
tuff_status tuff_transaction_end(transaction *edit, tuff_status status);

/** Stores an entry, and takes over whatever it points to that the old one did not. False, with that
 *  released, when memory runs out. */
bool tuff_transaction_replace(transaction *edit, const int64_t chunk[3], const chunk_entry *entry,
                              bool new_ids);
/** Makes the bitmaps true to the ids again. False when memory runs out. */
bool tuff_transaction_update_bitmaps(transaction *edit);

#endif
