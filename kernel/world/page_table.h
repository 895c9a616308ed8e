/* Builds and changes the directory's dense table or hash. */
#ifndef TUFF_WORLD_PAGE_TABLE_H
#define TUFF_WORLD_PAGE_TABLE_H

#include "world/directory.h"

page_table tuff_empty_page_table(void);
void tuff_page_table_free(heap *owner, page_table *table);
/** Makes `target` the same as `source`. False, with nothing changed, when memory runs out. */
bool tuff_page_table_copy(heap *owner, page_table *target, const page_table *source);

/** Enters a page that has just been listed. False, with nothing changed, when memory runs out. */
bool tuff_page_table_add(heap *owner, directory *chunks, const listed_page *listed);
/** Forgets a page that has just left the list, and now and then makes the table smaller. */
void tuff_page_table_remove(heap *owner, directory *chunks, const listed_page *listed);

#endif
