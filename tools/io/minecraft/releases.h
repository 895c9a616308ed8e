/* Minecraft's data versions, and the names that changed between them. */
#ifndef TUFF_IO_RELEASES_H
#define TUFF_IO_RELEASES_H

#include "text/text.h"

enum {
    /** 17w47a, the snapshot of 1.13 that replaced numeric ids with block states. */
    FIRST_DATA_VERSION_WITH_STATES = 1451,
    DATA_VERSION_OF_1_13 = 1519
};

/** Releases in a row that have the same block states. */
typedef struct release_span {
    const char *name;
    int last_data_version;
    size_t states;
} release_span;

/* Both are NULL for a release that is not known here. */
const release_span *tuff_releases_of_data_version(int data_version);
const release_span *tuff_releases_of_state_count(size_t states);

/** What a block is called in other versions, older or newer. Empty if it has no other name. */
span tuff_other_block_name(span name);
/** The same for a value of one of a block's properties. */
span tuff_other_value_name(span block, span value);

#endif
