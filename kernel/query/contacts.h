/* What a contact query is asked. */
#ifndef TUFF_QUERY_CONTACTS_H
#define TUFF_QUERY_CONTACTS_H

#include "query/query.h"

/** The columns of its list. */
enum {
    CONTACT_ROW,
    CONTACT_CELL,
    CONTACT_BLOCK,
    CONTACT_PART,
    CONTACT_ENTITY,
    CONTACT_DEPTH,
    CONTACT_NORMAL
};

typedef struct contact_job {
    query query;
    tuff_stage_counts *stages; /**< When set, the tiles must run on one thread. */
} contact_job;

#endif
