/* The chunk directory: a hash of all chunks, under a dense window where they cluster. The window is
 * only a cache, so no result depends on where it lies. */
#ifndef TUFF_WORLD_DIRECTORY_H
#define TUFF_WORLD_DIRECTORY_H

#include "world/chunk.h"

/* A plane's entry packs what a query needs to know of a chunk into one word. Zero means missing. */
#define ENTRY_OCTANTS 0xFF /**< Which eighths hold a mark: bit x + 2z + 4y. */
#define ENTRY_LOADED 0x100
#define ENTRY_SPECIAL 0x200 /**< In a solid entry: the special plane is not empty. */
#define ENTRY_SLOT_SHIFT 10 /**< Above this, the plane's slot in the pool. */

/** The window has a table for each plane's entries, and this one of record numbers plus one. */
#define RECORD_TABLE PLANE_COUNT
#define TABLE_COUNT (PLANE_COUNT + 1)

typedef struct directory {
    chunk_record *records;
    size_t record_count, record_capacity;
    size_t live_count;
    uint32_t first_free; /**< A record number plus one. */

    uint32_t *buckets; /**< Record numbers plus one, probed in line. */
    size_t bucket_count;

    range window;
    uint32_t size[3];
    size_t volume;
    uint32_t
        *tables;     /**< TABLE_COUNT tables of `volume` + 1 words; the last word is always zero. */
    size_t outliers; /**< Records outside the window. */
    size_t changes;  /**< Records added or removed since the window was placed. */
} directory;

static inline const uint32_t *directory_table(const directory *chunks, int table) {
    return chunks->tables + (size_t)table * (chunks->volume + 1);
}

/** The chunk's index in the window's tables; outside the window, `volume`. */
static inline size_t window_index(const directory *chunks, const int64_t at[3]) {
    uint64_t x = (uint64_t)(at[0] - chunks->window.min[0]);
    uint64_t y = (uint64_t)(at[1] - chunks->window.min[1]);
    uint64_t z = (uint64_t)(at[2] - chunks->window.min[2]);
    bool inside = (x < chunks->size[0]) & (y < chunks->size[1]) & (z < chunks->size[2]);
    return inside ? (size_t)((y * chunks->size[2] + z) * chunks->size[0] + x) : chunks->volume;
}

/** What the window would hold in `table`, from the hash. */
uint32_t tuff_directory_search(const directory *chunks, int table, const int64_t at[3]);

static inline uint32_t directory_read(const directory *chunks, int table, const int64_t at[3]) {
    size_t index = window_index(chunks, at);
    if (UNLIKELY(index == chunks->volume && chunks->outliers)) {
        return tuff_directory_search(chunks, table, at);
    }
    return directory_table(chunks, table)[index];
}

/** The chunk's record, or NULL. Valid until the next record is added. */
static inline chunk_record *directory_find(const directory *chunks, const int64_t at[3]) {
    uint32_t number = directory_read(chunks, RECORD_TABLE, at);
    return number ? &chunks->records[number - 1] : NULL;
}

bool tuff_directory_init(heap *owner, directory *chunks);
void tuff_directory_free(heap *owner, directory *chunks);
/** Copies the records, whose `blocks` still point into the source. */
bool tuff_directory_copy(heap *owner, directory *target, const directory *source);
/** Finds the record, or adds one for a missing chunk. NULL when memory runs out. */
chunk_record *tuff_directory_ensure(heap *owner, directory *chunks, const int64_t at[3]);
void tuff_directory_remove(directory *chunks, chunk_record *chunk);
/** Brings the window up to date with the record's entries. */
void tuff_directory_publish(directory *chunks, chunk_record *chunk);

/** Returns false to end the walk. */
typedef bool (*chunk_visitor)(void *user, const chunk_record *chunk);

/** Visits the records in a range of under 2^32 chunks, in Y, Z, X order. The cost follows the
 *  number of records. False if the visitor ended it. */
bool tuff_directory_walk(const directory *chunks, range wanted, chunk_visitor visit, void *user);

#endif
