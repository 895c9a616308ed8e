/* What the contact query shares with its vector kernel. */
#ifndef TUFF_QUERY_CONTACTS_H
#define TUFF_QUERY_CONTACTS_H

#include "motion/legacy/query.h"

enum { CONTACT_ROW, CONTACT_CELL, CONTACT_BLOCK, CONTACT_PART, CONTACT_ENTITY };

typedef struct contact_job {
    query query;
    tuff_stage_counts *stages; /**< When set, the tiles run on one thread. */
} contact_job;

static inline void append_contact(list_sink *sink, uint32_t row, tuff_cell cell, tuff_block block,
                                  uint8_t part, tuff_entity entity) {
    size_t at = sink->count++;
    if (at < sink->capacity) {
        WRITE_ROW(sink->columns[CONTACT_ROW], at, row);
        WRITE_ROW(sink->columns[CONTACT_CELL], at, cell);
        WRITE_ROW(sink->columns[CONTACT_BLOCK], at, block);
        WRITE_ROW(sink->columns[CONTACT_PART], at, part);
        WRITE_ROW(sink->columns[CONTACT_ENTITY], at, entity);
    }
}

/** Lists one row's contacts on the general path, and returns what is wrong with it, or NULL. */
const char *tuff_contact_row(const contact_job *job, uint32_t tagged, list_sink *sink);
/** Whether a row's box meets one block, and by which part. */
bool tuff_contact_block(const query *asked, uint32_t number, const int64_t cell[3], tuff_block id,
                        uint32_t *part);

#endif
