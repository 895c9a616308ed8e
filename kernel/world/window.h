/* Keeps the directory's dense window over the largest cluster of chunks. */
#ifndef TUFF_WORLD_WINDOW_H
#define TUFF_WORLD_WINDOW_H

#include "world/directory.h"

/** Takes note of a new record, and moves the window if that is due. It cannot fail: without memory
 *  for a new window, the record is found through the hash. */
void tuff_window_admit(heap *owner, directory *chunks, const chunk_record *chunk);
/** Writes a record's words, or zeros once it is out of use, if it lies in the window. */
void tuff_window_write(directory *chunks, const chunk_record *chunk);

#endif
