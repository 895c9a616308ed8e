/* Splits a batch into tiles, and shares them out through the host's hook. The tiles are the same
 * however many threads there are, so the results are too. */
#ifndef TUFF_BASE_TASKS_H
#define TUFF_BASE_TASKS_H

#include "base/context.h"

#define TILE_ROWS 256
/** The most lanes in any back end. A vector store may run this far past the end of a buffer. */
#define MAX_LANES 16
#define TILE_BUFFER (TILE_ROWS + MAX_LANES)

/** Does `count` rows from `first`, at most TILE_ROWS, in the standard floating-point mode. */
typedef void (*tile_work)(const void *job, size_t first, int count);

/** `grain` is the fewest tiles that are worth a task of their own. */
void tuff_run_tiles(const tuff_context *context, size_t rows, size_t grain, tile_work work,
                    const void *job);

/** The same, for work that takes up to `span` rows at a time, a multiple of TILE_ROWS. */
void tuff_run_spans(const tuff_context *context, size_t rows, size_t grain, size_t span,
                    tile_work work, const void *job);

#define MAX_LIST_COLUMNS 10

/** A list in the making. A column may be NULL; `count` goes on past `capacity`. */
typedef struct list_sink {
    void *columns[MAX_LIST_COLUMNS];
    size_t sizes[MAX_LIST_COLUMNS];
    size_t capacity, count;
} list_sink;

/** Appends to the list for `count` rows from `first`. It may be run twice for the same rows. */
typedef void (*list_work)(const void *job, size_t first, int count, list_sink *sink);

/** Fills `sink` as if the tiles had run in order. */
tuff_status tuff_run_list(tuff_context *context, size_t rows, list_work work, const void *job,
                          list_sink *sink);

#endif
