/* Turns rows into the arrays that a batch call takes, and its arrays back into answers. Each array
 * is an allocation of exactly its size, so that a sanitizer sees a step past its end. */
#ifndef TESTS_SUPPORT_COLUMNS_H
#define TESTS_SUPPORT_COLUMNS_H

#include "support/batch.h"

typedef struct columns {
    const scene *scene;
    const batch *batch;
    layout how;
    size_t owned_count;
    void *owned[48];
} columns;

void columns_free(columns *c);

/** An array to be written, full of rubbish; NULL if the layout leaves this output out. */
void *column_out(columns *c, unsigned output, size_t size);
tuff_vectors_out vectors_out(columns *c, unsigned output);
tuff_positions_out positions_out(columns *c);

/** A member of every row as an array. */
#define COLUMN(c, member) column_in(c, offsetof(row, member), sizeof(((row *)0)->member))
void *column_in(columns *c, size_t offset, size_t size);
tuff_vectors vectors_in(columns *c, size_t offset);
tuff_positions positions_in(columns *c, size_t offset);
/** Whether a member has to be given for each row. */
#define VARIES(c, member) column_varies(c, offsetof(row, member), sizeof(((row *)0)->member))
bool column_varies(const columns *c, size_t offset, size_t size);

/** Copies element `i`, unless the array is NULL. */
void read_element(const void *array, size_t i, void *value, size_t size);
tuff_vec3 read_vector(tuff_vectors_out vectors, size_t i);
vec read_position(const columns *c, tuff_positions_out positions, size_t i);

#endif
