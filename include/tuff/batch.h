/* How a batch call finds the caller's arrays. Any count and any alignment will do, with no padding.
 * A `stride` is the bytes from one row to the next, for arrays of structs; 0 means tightly packed.
 */
#ifndef TUFF_BATCH_H
#define TUFF_BATCH_H

#include "tuff/position.h"
#include "tuff/types.h"

typedef enum tuff_position_form {
    TUFF_FORM_F64 = 0,  /**< `x`, `y` and `z` point to doubles in world coordinates. */
    TUFF_FORM_F32 = 1,  /**< They point to floats measured from `origin`. */
    TUFF_FORM_EXACT = 2 /**< `x` alone is used, and points to tuff_position structs. */
} tuff_position_form;

/** Positions to read. Make one with a tuff_positions_*() call. */
typedef struct tuff_positions {
    const void *x, *y, *z;
    size_t stride;
    tuff_position_form form;
    tuff_dvec3 origin;
} tuff_positions;

/** Positions to write. With `x` NULL they are not wanted. */
typedef struct tuff_positions_out {
    void *x, *y, *z;
    size_t stride;
    tuff_position_form form;
    tuff_dvec3 origin;
} tuff_positions_out;

/** Directions, sizes or motions to read. */
typedef struct tuff_vectors {
    const float *x, *y, *z;
    size_t stride;
} tuff_vectors;

/** Vectors to write. With `x` NULL they are not wanted. */
typedef struct tuff_vectors_out {
    float *x, *y, *z;
    size_t stride;
} tuff_vectors_out;

/** Three arrays of doubles: the fastest form. */
TUFF_API tuff_positions tuff_positions_f64(const double *x, const double *y, const double *z);
TUFF_API tuff_positions tuff_positions_f32(tuff_dvec3 origin, const float *x, const float *y,
                                           const float *z);
/** A tuff_dvec3 every `stride` bytes, or with 0 an array of them. */
TUFF_API tuff_positions tuff_positions_interleaved(const tuff_dvec3 *first, size_t stride);
TUFF_API tuff_positions tuff_positions_exact(const tuff_position *first, size_t stride);

TUFF_API tuff_positions_out tuff_positions_out_f64(double *x, double *y, double *z);
TUFF_API tuff_positions_out tuff_positions_out_f32(tuff_dvec3 origin, float *x, float *y, float *z);
TUFF_API tuff_positions_out tuff_positions_out_interleaved(tuff_dvec3 *first, size_t stride);
TUFF_API tuff_positions_out tuff_positions_out_exact(tuff_position *first, size_t stride);

/** Three arrays of floats: the fastest form. */
TUFF_API tuff_vectors tuff_vectors_f32(const float *x, const float *y, const float *z);
/** A tuff_vec3 every `stride` bytes, or with 0 an array of them. */
TUFF_API tuff_vectors tuff_vectors_interleaved(const tuff_vec3 *first, size_t stride);

TUFF_API tuff_vectors_out tuff_vectors_out_f32(float *x, float *y, float *z);
TUFF_API tuff_vectors_out tuff_vectors_out_interleaved(tuff_vec3 *first, size_t stride);

#endif
