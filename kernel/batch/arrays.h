/* Reads and writes single rows of a caller's arrays, in any form and at any alignment. */
#ifndef TUFF_BATCH_ARRAYS_H
#define TUFF_BATCH_ARRAYS_H

#include <string.h>

#include "base/context.h"
#include "base/grid.h"
#include "tuff/batch.h"

/** Copies element `row` of a caller's array into a variable of the same type, or the reverse. */
#define READ_ROW(variable, array, row)                                                             \
    memcpy(&(variable), (const char *)(array) + (row) * sizeof(variable), sizeof(variable))
#define WRITE_ROW(array, row, variable)                                                            \
    do {                                                                                           \
        if (array) {                                                                               \
            memcpy((char *)(array) + (row) * sizeof(variable), &(variable), sizeof(variable));     \
        }                                                                                          \
    } while (0)

/* What can be wrong with a row. */
#define FAULT_POSITION "the position is NaN, infinite or outside the world"
#define FAULT_SIZE "a half extent or radius is not a number from 0 to 4096"
#define FAULT_LENGTH "the length is not a number from 0 to 65536"
#define FAULT_DIRECTION "the direction is zero, NaN or infinite"
#define FAULT_VELOCITY "the velocity is NaN or infinite"

static inline bool size_is_valid(float size) {
    return size >= 0.0f && size <= TUFF_MAX_SIZE;
}

static inline bool length_is_valid(float length) {
    return length >= 0.0f && length <= TUFF_MAX_LENGTH;
}

static inline size_t row_offset(size_t row, size_t stride, size_t packed) {
    return row * (stride ? stride : packed);
}

static inline bool is_packed(size_t stride, size_t packed) {
    return stride == 0 || stride == packed;
}

/** The array may be NULL. */
static inline void clear_rows(void *array, size_t size, size_t first, int count) {
    if (array) {
        memset((char *)array + first * size, 0, (size_t)count * size);
    }
}

static inline double read_f64(const void *array, size_t offset) {
    double value;
    memcpy(&value, (const char *)array + offset, sizeof value);
    return value;
}

static inline float read_f32(const void *array, size_t offset) {
    float value;
    memcpy(&value, (const char *)array + offset, sizeof value);
    return value;
}

/** A row's own value if there is an array, and otherwise the batch's. */
static inline float float_for_row(const float *array, size_t row, float common) {
    return array ? read_f32(array, row * sizeof(float)) : common;
}

static inline uint32_t word_for_row(const uint32_t *array, size_t row, uint32_t common) {
    if (array) {
        READ_ROW(common, array, row);
    }
    return common;
}

static inline void vector_for_row(const tuff_vectors *from, size_t row, tuff_vec3 common,
                                  float out[3]) {
    size_t offset = row_offset(row, from->stride, sizeof(float));
    out[0] = from->x ? read_f32(from->x, offset) : common.x;
    out[1] = from->x ? read_f32(from->y, offset) : common.y;
    out[2] = from->x ? read_f32(from->z, offset) : common.z;
}

static inline void write_vector(const tuff_vectors_out *to, size_t row, const float value[3]) {
    if (to->x) {
        size_t offset = row_offset(row, to->stride, sizeof(float));
        memcpy((char *)to->x + offset, &value[0], sizeof(float));
        memcpy((char *)to->y + offset, &value[1], sizeof(float));
        memcpy((char *)to->z + offset, &value[2], sizeof(float));
    }
}

/** For the forms other than doubles. */
bool tuff_read_other_place(const tuff_positions *from, size_t row, place *out);

/** False if the position is not in the world. */
static inline bool read_place(const tuff_positions *from, size_t row, place *out) {
    if (from->form != TUFF_FORM_F64) {
        return tuff_read_other_place(from, row, out);
    }
    size_t offset = row_offset(row, from->stride, sizeof(double));
    return place_from_f64(read_f64(from->x, offset), read_f64(from->y, offset),
                          read_f64(from->z, offset), out);
}

/** Does nothing when the positions are not wanted. */
void tuff_write_place(const tuff_positions_out *to, size_t row, place value);

/* These check the description of an array, not its rows. `name` goes into the message. */
tuff_status tuff_check_positions(tuff_context *context, const tuff_positions *positions,
                                 const char *name);
tuff_status tuff_check_vectors(tuff_context *context, const tuff_vectors *vectors,
                               const char *name);
/** These three pass when the arrays are left out. */
tuff_status tuff_check_optional_vectors(tuff_context *context, const tuff_vectors *vectors,
                                        const char *name);
tuff_status tuff_check_positions_out(tuff_context *context, const tuff_positions_out *positions,
                                     const char *name);
tuff_status tuff_check_vectors_out(tuff_context *context, const tuff_vectors_out *vectors,
                                   const char *name);
tuff_status tuff_check_row_count(tuff_context *context, size_t count);

#endif
