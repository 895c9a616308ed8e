/* Reading and writing boxes of cells, a chunk at a time. */
#ifndef TUFF_WORLD_REGIONS_H
#define TUFF_WORLD_REGIONS_H

#include "world/layout.h"
#include "world/transaction.h"

/** Finds the box between two opposite corners, and checks it against the limits. `what` goes into
 *  the message. */
tuff_status tuff_check_box(tuff_context *context, const char *what, tuff_cell from, tuff_cell to,
                           range *box);
/** Copies a box in or near the world into an array, with `missing` for missing chunks. */
void tuff_read_region(const tuff_world *world, const range *box, tuff_block missing,
                      loose_block *target, layout to);
/** Copies a chunk's ids in their own order. */
void tuff_entry_read_ids(const chunk_entry *entry, tuff_block ids[CHUNK_CELLS]);

/** Sets a chunk, of whose cells `part` is in the box. */
typedef tuff_status (*chunk_writer)(transaction *edit, const int64_t chunk[3], const range *part,
                                    const void *user);
/** Calls `write` for each chunk that the box touches, in one transaction. */
tuff_status tuff_write_chunks(tuff_context *context, tuff_world *world, const range *box,
                              chunk_writer write, const void *user);

#endif
