/* What the vector back ends share. Each defines LANES, and SIMD() to name SIMDe's function of its
 * width, before it includes this. */
#ifndef TUFF_SIMD_ISA_VECTOR_H
#define TUFF_SIMD_ISA_VECTOR_H

typedef int32_t lane_i32 __attribute__((vector_size(4 * LANES)));
typedef uint32_t lane_u32 __attribute__((vector_size(4 * LANES)));
typedef float lane_f32 __attribute__((vector_size(4 * LANES)));
/** Doubles for half of the lanes. */
typedef double half_f64 __attribute__((vector_size(4 * LANES)));

ALWAYS_INLINE lane_i32 lane_min_i32(lane_i32 a, lane_i32 b) {
    return (lane_i32)SIMD(min_epi32)((simd_int)a, (simd_int)b);
}
ALWAYS_INLINE lane_i32 lane_max_i32(lane_i32 a, lane_i32 b) {
    return (lane_i32)SIMD(max_epi32)((simd_int)a, (simd_int)b);
}
ALWAYS_INLINE lane_i32 lane_abs_i32(lane_i32 a) {
    return (lane_i32)SIMD(abs_epi32)((simd_int)a);
}
ALWAYS_INLINE lane_f32 lane_min_f32(lane_f32 a, lane_f32 b) {
    return (lane_f32)SIMD(min_ps)((simd_float)a, (simd_float)b);
}
ALWAYS_INLINE lane_f32 lane_max_f32(lane_f32 a, lane_f32 b) {
    return (lane_f32)SIMD(max_ps)((simd_float)a, (simd_float)b);
}
ALWAYS_INLINE lane_f32 lane_sqrt(lane_f32 a) {
    return (lane_f32)SIMD(sqrt_ps)((simd_float)a);
}
ALWAYS_INLINE lane_f32 lane_to_f32(lane_i32 a) {
    return __builtin_convertvector(a, lane_f32);
}
ALWAYS_INLINE lane_i32 lane_truncate(lane_f32 a) {
    return __builtin_convertvector(a, lane_i32);
}

#if LANES < 16
/* Without mask registers, a mask is a lane of all ones or all zeros. */
typedef lane_i32 lane_mask;

ALWAYS_INLINE unsigned mask_bits(lane_mask mask) {
    return (unsigned)SIMD(movemask_ps)((simd_float)mask);
}

ALWAYS_INLINE lane_mask mask_from_bits(unsigned bits) {
    static const int32_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    lane_i32 own;
    memcpy(&own, lane_bits, sizeof own);
    return (own & (int32_t)bits) == own;
}

ALWAYS_INLINE lane_mask mask_not(lane_mask mask) {
    return ~mask;
}
ALWAYS_INLINE lane_mask lane_less_i32(lane_i32 a, lane_i32 b) {
    return a < b;
}
ALWAYS_INLINE lane_mask lane_equal_i32(lane_i32 a, lane_i32 b) {
    return a == b;
}
ALWAYS_INLINE lane_mask lane_less_f32(lane_f32 a, lane_f32 b) {
    return a < b;
}
ALWAYS_INLINE lane_mask lane_at_most_f32(lane_f32 a, lane_f32 b) {
    return a <= b;
}
ALWAYS_INLINE lane_mask lane_equal_f32(lane_f32 a, lane_f32 b) {
    return a == b;
}
ALWAYS_INLINE lane_f32 lane_select_f32(lane_mask mask, lane_f32 a, lane_f32 b) {
    return (lane_f32)SIMD(blendv_ps)((simd_float)b, (simd_float)a, (simd_float)mask);
}
ALWAYS_INLINE lane_i32 lane_select_i32(lane_mask mask, lane_i32 a, lane_i32 b) {
    return (lane_i32)lane_select_f32(mask, (lane_f32)a, (lane_f32)b);
}

ALWAYS_INLINE half_f64 half_floor(const char *from) {
    half_f64 value;
    memcpy(&value, from, sizeof value);
    return (half_f64)SIMD(floor_pd)((simd_double)value);
}

/** Splits half of the lanes' coordinates into whole numbers: the chunk, and the place in it. */
ALWAYS_INLINE void half_split(const char *from, half_f64 *chunk, half_f64 *local) {
    half_f64 value;
    memcpy(&value, from, sizeof value);
    half_f64 at = (half_f64)SIMD(floor_pd)((simd_double)(value * GRID_ONE));
    *chunk = (half_f64)SIMD(floor_pd)((simd_double)(at * (GRID_STEP / DIM)));
    *local = at - *chunk * (DIM * GRID_ONE);
}
#endif

/** Transposes the 4 x 4 floats in each 128-bit part of four vectors. */
ALWAYS_INLINE void transpose_quads(const simd_float rows[4], lane_f32 out[4]) {
    simd_double low[2], high[2];
    UNROLLED
    for (int i = 0; i < 2; i++) {
        low[i] = (simd_double)SIMD(unpacklo_ps)(rows[2 * i], rows[2 * i + 1]);
        high[i] = (simd_double)SIMD(unpackhi_ps)(rows[2 * i], rows[2 * i + 1]);
    }
    out[0] = (lane_f32)SIMD(unpacklo_pd)(low[0], low[1]);
    out[1] = (lane_f32)SIMD(unpackhi_pd)(low[0], low[1]);
    out[2] = (lane_f32)SIMD(unpacklo_pd)(high[0], high[1]);
    out[3] = (lane_f32)SIMD(unpackhi_pd)(high[0], high[1]);
}

#if LANES < 16
ALWAYS_INLINE void lane_store_quads(void *quads, const lane_f32 words[4]) {
    typedef float one_quad __attribute__((vector_size(16), aligned(4), may_alias));
    lane_f32 rows[4];
    transpose_quads((const simd_float[4]){(simd_float)words[0], (simd_float)words[1],
                                          (simd_float)words[2], (simd_float)words[3]},
                    rows);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const lane_f32 row = rows[i % 4];
        const int at = i / 4 * 4;
        ((one_quad *)quads)[i] = (one_quad){row[at], row[at + 1], row[at + 2], row[at + 3]};
    }
}
#endif

ALWAYS_INLINE uint32_t lane_reject_entries(const uint8_t *entries, int32_t lows, int32_t highs) {
    typedef int8_t lane_i8 __attribute__((vector_size(LANE_BYTES)));
    typedef int32_t four_bytes __attribute__((vector_size(LANE_BYTES)));
    lane_i8 x;
    memcpy(&x, entries, sizeof x);
    x &= DIM_MASK;
    const lane_i8 signs =
        (x - (lane_i8)(lows - (four_bytes){0})) | ((lane_i8)(highs - (four_bytes){0}) - x);
#if LANES == 4
    return (uint32_t)SIMD(movemask_epi8)((simd_int)signs);
#else
    return (uint32_t)simde_mm256_movemask_epi8((simde__m256i)signs);
#endif
}

ALWAYS_INLINE lane_i32 lane_last(lane_i32 value) {
    return value[LANES - 1] - (lane_i32){0};
}

#endif
