/* Eight lanes: AVX2. */
#ifndef TUFF_SIMD_ISA_AVX2_H
#define TUFF_SIMD_ISA_AVX2_H

#include <simde/x86/avx2.h>

#define LANE_BACKEND avx2
#define LANES 8
#define LANE_BYTES 32
#define SIMD(name) simde_mm256_##name
typedef simde__m256i simd_int;
typedef simde__m256 simd_float;
typedef simde__m256d simd_double;

#include "simd/isa/vector.h"

typedef simd_int lane_packing;

ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (lane_i32)SIMD(cvtps_epi32)(a);
}
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    return (lane_i32)SIMD(sllv_epi32)(SIMD(set1_epi32)(1), (simd_int)number);
}
ALWAYS_INLINE lane_i32 lane_gather_bytes(const void *base, lane_i32 offset) {
    return (lane_i32)SIMD(i32gather_epi32)((const int32_t *)base, (simd_int)offset, 1);
}
ALWAYS_INLINE lane_i32 lane_gather(const void *words, lane_i32 index) {
    return (lane_i32)SIMD(i32gather_epi32)((const int32_t *)words, (simd_int)index, 4);
}

ALWAYS_INLINE void lane_gather_spaced_quads(const void *quads, size_t spacing,
                                            const int32_t index[LANES], lane_f32 out[4]) {
    const float *words = quads;
    simd_float rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rows[i] = SIMD(loadu2_m128)(words + (size_t)index[i + 4] * spacing * 4,
                                    words + (size_t)index[i] * spacing * 4);
    }
    transpose_quads(rows, out);
}

/* For each mask, the numbers of its set lanes side by side, four bits each. */
#define PACK_RANK(m, i)                                                                            \
    (((m)&1) * ((i) > 0) + ((m) >> 1 & 1) * ((i) > 1) + ((m) >> 2 & 1) * ((i) > 2) +               \
     ((m) >> 3 & 1) * ((i) > 3) + ((m) >> 4 & 1) * ((i) > 4) + ((m) >> 5 & 1) * ((i) > 5) +        \
     ((m) >> 6 & 1) * ((i) > 6))
#define PACK_LANE(m, i) (((m) >> (i)&1) * (i) << 4 * PACK_RANK(m, i))
#define PACK_1(m)                                                                                  \
    (PACK_LANE(m, 1) | PACK_LANE(m, 2) | PACK_LANE(m, 3) | PACK_LANE(m, 4) | PACK_LANE(m, 5) |     \
     PACK_LANE(m, 6) | PACK_LANE(m, 7))
#define PACK_4(m) PACK_1(m), PACK_1((m) + 1), PACK_1((m) + 2), PACK_1((m) + 3)
#define PACK_16(m) PACK_4(m), PACK_4((m) + 4), PACK_4((m) + 8), PACK_4((m) + 12)
#define PACK_64(m) PACK_16(m), PACK_16((m) + 16), PACK_16((m) + 32), PACK_16((m) + 48)

ALWAYS_INLINE lane_packing lane_packing_of(lane_mask mask) {
    static const int32_t orders[256] = {PACK_64(0), PACK_64(64), PACK_64(128), PACK_64(192)};
    return (simd_int)((lane_i32)SIMD(set1_epi32)(orders[mask_bits(mask)]) >>
                      (lane_i32){0, 4, 8, 12, 16, 20, 24, 28});
}

ALWAYS_INLINE void lane_pack(void *to, lane_i32 value, lane_packing packing) {
    SIMD(storeu_si256)(to, SIMD(permutevar8x32_epi32)((simd_int)value, packing));
}

ALWAYS_INLINE simde__m128i lower_half(lane_i32 value) {
    return SIMD(castsi256_si128)((simd_int)value);
}
ALWAYS_INLINE simde__m128i upper_half(lane_i32 value) {
    return SIMD(extracti128_si256)((simd_int)value, 1);
}

ALWAYS_INLINE lane_i32 lane_permute(lane_i32 value, lane_i32 order) {
    return (lane_i32)SIMD(permutevar8x32_epi32)((simd_int)value, (simd_int)order);
}
ALWAYS_INLINE half_f64 lower_half_from_i32(lane_i32 value) {
    return SIMD(cvtepi32_pd)(lower_half(value));
}
ALWAYS_INLINE half_f64 lower_half_from_f32(lane_f32 value) {
    return SIMD(cvtps_pd)(SIMD(castps256_ps128)(value));
}

ALWAYS_INLINE void half_gather_quads(const double *const addresses[LANES / 2], half_f64 out[4]) {
    UNROLLED
    for (int i = 0; i < 4; i += 2) {
        const simd_double even = SIMD(loadu2_m128d)(addresses[2] + i, addresses[0] + i),
                          odd = SIMD(loadu2_m128d)(addresses[3] + i, addresses[1] + i);
        out[i] = SIMD(unpacklo_pd)(even, odd);
        out[i + 1] = SIMD(unpackhi_pd)(even, odd);
    }
}

ALWAYS_INLINE void lane_store_u8(uint8_t *to, lane_i32 value) {
    simde__m128i words = simde_mm_packus_epi32(lower_half(value), upper_half(value)),
                 bytes = simde_mm_packus_epi16(words, words);
    memcpy(to, &bytes, LANES);
}

ALWAYS_INLINE void lane_store_u16(uint16_t *to, lane_i32 value) {
    simde_mm_storeu_si128(to, simde_mm_packus_epi32(lower_half(value), upper_half(value)));
}

ALWAYS_INLINE void lane_split_f64(const void *from, lane_i32 *chunk, lane_i32 *local) {
    half_f64 chunks[2], locals[2];
    half_split(from, &chunks[0], &locals[0]);
    half_split((const char *)from + sizeof(half_f64), &chunks[1], &locals[1]);
    *chunk =
        (lane_i32)SIMD(set_m128i)(SIMD(cvttpd_epi32)(chunks[1]), SIMD(cvttpd_epi32)(chunks[0]));
    *local =
        (lane_i32)SIMD(set_m128i)(SIMD(cvttpd_epi32)(locals[1]), SIMD(cvttpd_epi32)(locals[0]));
}

ALWAYS_INLINE lane_i32 lane_floor_f64(const void *from) {
    return (lane_i32)SIMD(set_m128i)(
        SIMD(cvttpd_epi32)(half_floor((const char *)from + sizeof(half_f64))),
        SIMD(cvttpd_epi32)(half_floor(from)));
}

ALWAYS_INLINE void half_join(char *to, simde__m128i mask, simde__m128i chunk, simde__m128i local) {
    half_f64 value = SIMD(cvtepi32_pd)(chunk) * DIM + SIMD(cvtepi32_pd)(local) * GRID_STEP, kept;
    memcpy(&kept, to, sizeof kept);
    kept = SIMD(blendv_pd)(kept, value, (simd_double)SIMD(cvtepi32_epi64)(mask));
    memcpy(to, &kept, sizeof kept);
}

ALWAYS_INLINE void lane_join_f64(void *to, lane_mask mask, lane_i32 chunk, lane_i32 local) {
    half_join(to, lower_half(mask), lower_half(chunk), lower_half(local));
    half_join((char *)to + sizeof(half_f64), upper_half(mask), upper_half(chunk),
              upper_half(local));
}

ALWAYS_INLINE lane_i32 lane_load_u8(const uint8_t *from) {
    int64_t bytes;
    memcpy(&bytes, from, sizeof bytes);
    return (lane_i32)SIMD(cvtepu8_epi32)(simde_mm_cvtsi64_si128(bytes));
}

ALWAYS_INLINE lane_i32 lane_running_sum(lane_i32 value) {
    value += (lane_i32)SIMD(slli_si256)((simd_int)value, 4);
    value += (lane_i32)SIMD(slli_si256)((simd_int)value, 8);
    return value + ((value[3] - (lane_i32){0}) & (lane_i32){0, 0, 0, 0, -1, -1, -1, -1});
}

#endif
