/* A state that uses all that a save can hold. version1.tuff is a save of it, so it must not change:
 * what later versions add goes into tests of its own. */
#ifndef TESTS_IO_SAVE_SAMPLE_H
#define TESTS_IO_SAVE_SAMPLE_H

#include "io/samples.h"
#include "tuff/save.h"

typedef struct sample_state {
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
} sample_state;

enum { TYPE_CUBE = 1, TYPE_WET_FENCE, TYPE_RAMP, TYPE_LEDGE, FIRST_ALIKE = 1000, ALIKE = 300 };

/** Aborts on failure. Its chunks cover the same space at every chunk size. */
sample_state sample_state_create(tuff_context *context);
void sample_state_destroy(sample_state state);
tuff_save_def save_def_of(sample_state state);

/** A save's sections, unpacked. */
bytes save_body(const uint8_t *file, size_t size);
/** Puts a header with a true checksum around any sections. */
bytes save_around(const uint8_t *body, size_t size);

#endif
