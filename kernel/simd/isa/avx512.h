/* Sixteen lanes: AVX-512 F, DQ, BW and VL. What SIMDe 0.7.4 lacks (gathers, conversions, and some
 * masked forms) is written with the compiler's own intrinsics. */
#ifndef TUFF_SIMD_ISA_AVX512_H
#define TUFF_SIMD_ISA_AVX512_H

#include <simde/x86/avx512/abs.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/cmpeq.h>
#include <simde/x86/avx512/cmpgt.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/sllv.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>

#define LANE_BACKEND avx512
#define LANES 16
/** A box's stretch of the packed list is short, so a wider load would only cross more cache lines.
 */
#define LANE_BYTES 32
#define SIMD(name) simde_mm512_##name
typedef simde__m512i simd_int;
typedef simde__m512 simd_float;
typedef simde__m512d simd_double;

#include "simd/isa/vector.h"

typedef simde__mmask16 lane_mask;
typedef simde__mmask16 lane_packing;

/** If GCC 12 joins a compare with the widening of its mask, it may spill only the narrow part. */
ALWAYS_INLINE unsigned mask_bits(lane_mask mask) {
    KEEP_SCALAR(mask);
    return mask;
}
ALWAYS_INLINE lane_mask mask_from_bits(unsigned bits) {
    return (lane_mask)bits;
}
ALWAYS_INLINE lane_mask mask_not(lane_mask mask) {
    return (lane_mask)~mask;
}
ALWAYS_INLINE lane_mask lane_less_i32(lane_i32 a, lane_i32 b) {
    return SIMD(cmpgt_epi32_mask)((simd_int)b, (simd_int)a);
}
ALWAYS_INLINE lane_mask lane_equal_i32(lane_i32 a, lane_i32 b) {
    return SIMD(cmpeq_epi32_mask)((simd_int)a, (simd_int)b);
}
ALWAYS_INLINE lane_mask lane_at_most_i32(lane_i32 a, lane_i32 b) {
    return _mm512_cmple_epi32_mask((simd_int)a, (simd_int)b);
}
ALWAYS_INLINE lane_mask lane_within(lane_i32 value, int32_t limit) {
    return _mm512_cmplt_epu32_mask((simd_int)value, SIMD(set1_epi32)(limit));
}
ALWAYS_INLINE lane_mask lane_share_bits(lane_i32 a, lane_i32 b) {
    return _mm512_test_epi32_mask((simd_int)a, (simd_int)b);
}
ALWAYS_INLINE lane_i32 lane_keep(lane_mask mask, lane_i32 value) {
    return (lane_i32)_mm512_maskz_mov_epi32(mask, (simd_int)value);
}
ALWAYS_INLINE lane_mask lane_less_f32(lane_f32 a, lane_f32 b) {
    return SIMD(cmp_ps_mask)(a, b, SIMDE_CMP_LT_OQ);
}
ALWAYS_INLINE lane_mask lane_at_most_f32(lane_f32 a, lane_f32 b) {
    return SIMD(cmp_ps_mask)(a, b, SIMDE_CMP_LE_OQ);
}
ALWAYS_INLINE lane_mask lane_equal_f32(lane_f32 a, lane_f32 b) {
    return SIMD(cmp_ps_mask)(a, b, SIMDE_CMP_EQ_OQ);
}
ALWAYS_INLINE lane_f32 lane_select_f32(lane_mask mask, lane_f32 a, lane_f32 b) {
    return SIMD(mask_blend_ps)(mask, b, a);
}
ALWAYS_INLINE lane_i32 lane_select_i32(lane_mask mask, lane_i32 a, lane_i32 b) {
    return (lane_i32)SIMD(mask_blend_epi32)(mask, (simd_int)b, (simd_int)a);
}
ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (lane_i32)_mm512_cvtps_epi32(a);
}
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    return (lane_i32)SIMD(sllv_epi32)(SIMD(set1_epi32)(1), (simd_int)number);
}

/* Without optimisation, GCC's own macros for these trip its sign warning. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
ALWAYS_INLINE lane_i32 lane_gather_bytes(const void *base, lane_i32 offset) {
    return (lane_i32)_mm512_i32gather_epi32((simd_int)offset, base, 1);
}
ALWAYS_INLINE lane_i32 lane_gather(const void *words, lane_i32 index) {
    return (lane_i32)_mm512_i32gather_epi32((simd_int)index, words, 4);
}

ALWAYS_INLINE void lane_gather_spaced_quads(const void *quads, size_t spacing,
                                            const int32_t index[LANES], lane_f32 out[4]) {
    const float *words = quads;
    simd_float rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rows[i] = _mm512_castps128_ps512(_mm_loadu_ps(words + (size_t)index[i] * spacing * 4));
        rows[i] = _mm512_insertf32x4(rows[i],
                                     _mm_loadu_ps(words + (size_t)index[i + 4] * spacing * 4), 1);
        rows[i] = _mm512_insertf32x4(rows[i],
                                     _mm_loadu_ps(words + (size_t)index[i + 8] * spacing * 4), 2);
        rows[i] = _mm512_insertf32x4(rows[i],
                                     _mm_loadu_ps(words + (size_t)index[i + 12] * spacing * 4), 3);
    }
    transpose_quads(rows, out);
}

/** Picks words from two vectors: 0 to 15 from the first, and 16 to 31 from the second. */
ALWAYS_INLINE simd_float pick_words(simd_float first, simd_float second, lane_i32 order) {
    return _mm512_permutex2var_ps(first, (simd_int)order, second);
}

ALWAYS_INLINE void lane_load_quads(const void *quads, lane_f32 out[4]) {
    const lane_i32 pairs = {0, 4, 8, 12, 16, 20, 24, 28, 1, 5, 9, 13, 17, 21, 25, 29};
    const float *words = quads;
    UNROLLED
    for (int i = 0; i < 4; i += 2) {
        const simd_float first = pick_words(_mm512_loadu_ps(words), _mm512_loadu_ps(words + 16),
                                            pairs + i),
                         second = pick_words(_mm512_loadu_ps(words + 32),
                                             _mm512_loadu_ps(words + 48), pairs + i);
        out[i] = _mm512_shuffle_f32x4(first, second, 0x44);
        out[i + 1] = _mm512_shuffle_f32x4(first, second, 0xEE);
    }
}

ALWAYS_INLINE void lane_store_quads(void *quads, const lane_f32 words[4]) {
    const lane_i32 four = {0, 8, 16, 24, 1, 9, 17, 25, 2, 10, 18, 26, 3, 11, 19, 27};
    const simd_float halves[2][2] = {{_mm512_shuffle_f32x4(words[0], words[1], 0x44),
                                      _mm512_shuffle_f32x4(words[2], words[3], 0x44)},
                                     {_mm512_shuffle_f32x4(words[0], words[1], 0xEE),
                                      _mm512_shuffle_f32x4(words[2], words[3], 0xEE)}};
    UNROLLED
    for (int i = 0; i < 4; i++) {
        _mm512_storeu_ps((float *)quads + i * LANES,
                         pick_words(halves[i / 2][0], halves[i / 2][1], four + i % 2 * 4));
    }
}

ALWAYS_INLINE lane_i32 lane_permute(lane_i32 value, lane_i32 order) {
    return (lane_i32)_mm512_permutexvar_epi32((simd_int)order, (simd_int)value);
}
ALWAYS_INLINE half_f64 lower_half_from_i32(lane_i32 value) {
    return _mm512_cvtepi32_pd(_mm512_castsi512_si256((simd_int)value));
}
ALWAYS_INLINE half_f64 lower_half_from_f32(lane_f32 value) {
    return _mm512_cvtps_pd(_mm512_castps512_ps256(value));
}

ALWAYS_INLINE void half_gather_quads(const double *const addresses[LANES / 2], half_f64 out[4]) {
    simd_double rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const int lane = i / 2 * 4 + i % 2;
        rows[i] = _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(addresses[lane])),
                                     _mm256_loadu_pd(addresses[lane + 2]), 1);
    }
    const simd_double even[2] = {_mm512_unpacklo_pd(rows[0], rows[1]),
                                 _mm512_unpacklo_pd(rows[2], rows[3])},
                      odd[2] = {_mm512_unpackhi_pd(rows[0], rows[1]),
                                _mm512_unpackhi_pd(rows[2], rows[3])};
    out[0] = _mm512_shuffle_f64x2(even[0], even[1], 0x88);
    out[1] = _mm512_shuffle_f64x2(odd[0], odd[1], 0x88);
    out[2] = _mm512_shuffle_f64x2(even[0], even[1], 0xDD);
    out[3] = _mm512_shuffle_f64x2(odd[0], odd[1], 0xDD);
}

/** Coordinates on the grid, as 64-bit integers. NaN and infinity become the lowest. */
ALWAYS_INLINE simd_int half_to_grid(const char *from) {
    return _mm512_cvt_roundpd_epi64(_mm512_loadu_pd(from) * GRID_ONE,
                                    _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

ALWAYS_INLINE __m256i half_floor(const char *from) {
    return _mm512_cvt_roundpd_epi32(_mm512_loadu_pd(from),
                                    _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

ALWAYS_INLINE lane_i32 lane_floor_f64(const void *from) {
    return (lane_i32)_mm512_inserti64x4(_mm512_castsi256_si512(half_floor(from)),
                                        half_floor((const char *)from + sizeof(half_f64)), 1);
}

ALWAYS_INLINE void lane_split_f64(const void *from, lane_i32 *chunk, lane_i32 *local) {
    const lane_i32 even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    const int bits = GRID_BITS + DIM_BITS;
    simd_int first = half_to_grid(from),
             second = half_to_grid((const char *)from + sizeof(half_f64));
    lane_i32 low = (lane_i32)_mm512_permutex2var_epi32(first, (simd_int)even, second);
    lane_i32 high = (lane_i32)_mm512_permutex2var_epi32(first, (simd_int)(even + 1), second);
    high = lane_min_i32(lane_max_i32(high, -(1 << (bits - 1)) - (lane_i32){0}),
                        (1 << (bits - 1)) - (lane_i32){0});
    *chunk = high << (32 - bits) | (lane_i32)((lane_u32)low >> bits);
    *local = low & (DIM * GRID_ONE - 1);
}

ALWAYS_INLINE void lane_join_f64(void *to, lane_mask mask, lane_i32 chunk, lane_i32 local) {
    half_f64 first = _mm512_cvtepi32_pd(_mm512_castsi512_si256((simd_int)chunk)) * DIM +
                     _mm512_cvtepi32_pd(_mm512_castsi512_si256((simd_int)local)) * GRID_STEP;
    half_f64 second = _mm512_cvtepi32_pd(_mm512_extracti64x4_epi64((simd_int)chunk, 1)) * DIM +
                      _mm512_cvtepi32_pd(_mm512_extracti64x4_epi64((simd_int)local, 1)) * GRID_STEP;
    _mm512_mask_storeu_pd(to, (__mmask8)mask, first);
    _mm512_mask_storeu_pd((char *)to + sizeof first, (__mmask8)(mask >> 8), second);
}
#pragma GCC diagnostic pop

ALWAYS_INLINE lane_packing lane_packing_of(lane_mask mask) {
    return mask;
}

/** Packs in a register: the form that stores as it packs is very slow on Zen 4. */
ALWAYS_INLINE void lane_pack(void *to, lane_i32 value, lane_packing packing) {
    _mm512_storeu_si512(to, _mm512_mask_compress_epi32((simd_int)value, packing, (simd_int)value));
}

/** Intel CPUs are slow to forward a word from the upper half of a whole vector's store. */
ALWAYS_INLINE void lane_store_halves(void *to, lane_i32 value) {
    simde_mm256_storeu_si256(to, _mm512_castsi512_si256((simd_int)value));
    simde_mm256_storeu_si256((char *)to + 32, _mm512_extracti64x4_epi64((simd_int)value, 1));
}

ALWAYS_INLINE void lane_store_u8(uint8_t *to, lane_i32 value) {
    simde_mm_storeu_si128(to, _mm512_cvtepi32_epi8((simd_int)value));
}
ALWAYS_INLINE void lane_store_u16(uint16_t *to, lane_i32 value) {
    simde_mm256_storeu_si256(to, _mm512_cvtepi32_epi16((simd_int)value));
}

ALWAYS_INLINE lane_i32 lane_load_u8(const uint8_t *from) {
    return (lane_i32)_mm512_cvtepu8_epi32(simde_mm_loadu_si128(from));
}

ALWAYS_INLINE lane_i32 lane_running_sum(lane_i32 value) {
    const lane_i32 numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    UNROLLED
    for (int step = 1; step < LANES; step *= 2) {
        value += (lane_i32)_mm512_maskz_permutexvar_epi32(
            (lane_mask)(0xFFFF << step), (simd_int)(numbers - step), (simd_int)value);
    }
    return value;
}

#endif
