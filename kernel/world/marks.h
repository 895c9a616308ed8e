/* Keeps the bit planes true to the ids. An edit first prepares, which may fail but changes nothing
 * that a caller can see; then it changes the ids and updates, which cannot fail. */
#ifndef TUFF_WORLD_MARKS_H
#define TUFF_WORLD_MARKS_H

#include "world/world.h"

/** Prepares for a cell to change from type `old` to type `id`. */
bool tuff_marks_prepare_cell(tuff_world *world, const int64_t cell[3], tuff_block old,
                             tuff_block id);
void tuff_marks_update_cell(tuff_world *world, const int64_t cell[3], tuff_block old,
                            tuff_block id);
/** Both steps at once, for air or a plain cube in a chunk that holds no overhang. False, with
 *  nothing changed, unless the cell has no special mark and its planes are already writable. */
bool tuff_marks_repaint_cell(tuff_world *world, chunk_record *owner, const int64_t cell[3],
                             tuff_block id);

/** A change to whole chunks. */
typedef struct chunk_change {
    range chunks;
    usage usage;        /**< The world's, as it will be afterwards. */
    size_t mixed_count; /**< How many of the chunks may end up with more than one id. */
    bool adds_marks;
    bool overhangs; /**< Among the blocks that come or go. */
} chunk_change;

bool tuff_marks_prepare_chunks(tuff_world *world, const chunk_change *change);
/** Also takes away the records that preparing made for nothing, so it follows a failure too. */
void tuff_marks_update_chunks(tuff_world *world, const chunk_change *change, bool changed);

#endif
