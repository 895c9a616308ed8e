#include "tuff/batch.h"

static size_t stride_or(size_t stride, size_t packed) {
    return stride ? stride : packed;
}

tuff_positions tuff_positions_f64(const double *x, const double *y, const double *z) {
    return (tuff_positions){.x = x, .y = y, .z = z};
}

tuff_positions tuff_positions_f32(tuff_dvec3 origin, const float *x, const float *y,
                                  const float *z) {
    return (tuff_positions){.x = x, .y = y, .z = z, .form = TUFF_FORM_F32, .origin = origin};
}

tuff_positions tuff_positions_interleaved(const tuff_dvec3 *first, size_t stride) {
    const char *bytes = (const char *)first;
    if (!bytes) {
        return (tuff_positions){0};
    }
    return (tuff_positions){.x = bytes,
                            .y = bytes + offsetof(tuff_dvec3, y),
                            .z = bytes + offsetof(tuff_dvec3, z),
                            .stride = stride_or(stride, sizeof *first)};
}

tuff_positions tuff_positions_exact(const tuff_position *first, size_t stride) {
    return (tuff_positions){.x = first, .stride = stride, .form = TUFF_FORM_EXACT};
}

/** The arrays were writable when they came in. */
static tuff_positions_out writable_positions(tuff_positions from) {
    return (tuff_positions_out){(void *)from.x, (void *)from.y, (void *)from.z,
                                from.stride,    from.form,      from.origin};
}

tuff_positions_out tuff_positions_out_f64(double *x, double *y, double *z) {
    return writable_positions(tuff_positions_f64(x, y, z));
}

tuff_positions_out tuff_positions_out_f32(tuff_dvec3 origin, float *x, float *y, float *z) {
    return writable_positions(tuff_positions_f32(origin, x, y, z));
}

tuff_positions_out tuff_positions_out_interleaved(tuff_dvec3 *first, size_t stride) {
    return writable_positions(tuff_positions_interleaved(first, stride));
}

tuff_positions_out tuff_positions_out_exact(tuff_position *first, size_t stride) {
    return writable_positions(tuff_positions_exact(first, stride));
}

tuff_vectors tuff_vectors_f32(const float *x, const float *y, const float *z) {
    return (tuff_vectors){x, y, z, 0};
}

tuff_vectors tuff_vectors_interleaved(const tuff_vec3 *first, size_t stride) {
    const float *x = (const float *)first;
    return x ? (tuff_vectors){x, x + 1, x + 2, stride_or(stride, sizeof *first)}
             : (tuff_vectors){0};
}

tuff_vectors_out tuff_vectors_out_f32(float *x, float *y, float *z) {
    return (tuff_vectors_out){x, y, z, 0};
}

tuff_vectors_out tuff_vectors_out_interleaved(tuff_vec3 *first, size_t stride) {
    tuff_vectors found = tuff_vectors_interleaved(first, stride);
    return (tuff_vectors_out){(float *)found.x, (float *)found.y, (float *)found.z, found.stride};
}
