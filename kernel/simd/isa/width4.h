/* Four lanes: SSE4 on x86-64, which SIMDe turns into NEON, and wasm.h into WebAssembly. */
#ifndef TUFF_SIMD_ISA_WIDTH4_H
#define TUFF_SIMD_ISA_WIDTH4_H

#if defined(TUFF_LANES_WASM)
#include "simd/isa/wasm.h"
#else
#include <simde/x86/sse4.1.h>
#define SIMD(name) simde_mm_##name
typedef simde__m128i simd_int;
typedef simde__m128 simd_float;
typedef simde__m128d simd_double;
#endif

#if defined(TUFF_LANES_NEON)
#define LANE_BACKEND neon
#elif defined(TUFF_LANES_WASM)
#define LANE_BACKEND wasm
#else
#define LANE_BACKEND sse4
#endif
#define LANES 4
#define LANE_BYTES 16

#include "simd/isa/vector.h"

typedef simd_int lane_packing;

#if defined(TUFF_LANES_NEON)
ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (lane_i32)vcvtnq_s32_f32((float32x4_t)a);
}
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    return (lane_i32)((lane_u32){1, 1, 1, 1} << (lane_u32)(number & 31));
}

/** NEON converts NaN to zero, which is a real chunk. */
ALWAYS_INLINE lane_i32 halves_to_i32(half_f64 low, half_f64 high) {
    float64x2_t lowest = vdupq_n_f64(INT32_MIN);
    return (lane_i32)vcombine_s32(
        vqmovn_s64(vcvtq_s64_f64(vmaxnmq_f64((float64x2_t)low, lowest))),
        vqmovn_s64(vcvtq_s64_f64(vmaxnmq_f64((float64x2_t)high, lowest))));
}
#elif defined(TUFF_LANES_WASM)
ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (lane_i32)wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)a));
}

/** There is no shift by each lane's own count. Byte k of a lane looks up `number - 8k` in a table,
 *  which gives zero out of range. */
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    const v128_t bits = wasm_u8x16_const(1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0);
    const v128_t low = (v128_t)(number & 31);
    const v128_t in_each_byte =
        wasm_i8x16_shuffle(low, low, 0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
    return (lane_i32)wasm_i8x16_swizzle(bits,
                                        wasm_i8x16_sub(in_each_byte, wasm_i32x4_splat(0x18100800)));
}

/** The doubles are whole. Adding 1.5 * 2^52 leaves each in its low word, which is quicker than a
 *  saturating conversion. NaN, which that would turn into a real chunk, goes to the lowest. */
ALWAYS_INLINE v128_t whole_in_low_words(half_f64 value) {
    const v128_t clamped = wasm_f64x2_pmin(
        wasm_f64x2_splat(INT32_MAX), wasm_f64x2_pmax(wasm_f64x2_splat(INT32_MIN), (v128_t)value));
    return (v128_t)((half_f64)clamped + 0x1.8p52);
}

ALWAYS_INLINE lane_i32 halves_to_i32(half_f64 low, half_f64 high) {
    return (lane_i32)wasm_i32x4_shuffle(whole_in_low_words(low), whole_in_low_words(high), 0, 2, 4,
                                        6);
}
#else
ALWAYS_INLINE lane_i32 lane_round(lane_f32 a) {
    return (lane_i32)SIMD(cvtps_epi32)((simd_float)a);
}

/** SSE4 cannot shift each lane by its own count, so this builds the float -2^number. */
ALWAYS_INLINE lane_i32 lane_bit(lane_i32 number) {
    return -lane_truncate((lane_f32)(((number & 31) + 127) << 23 | INT32_MIN));
}

ALWAYS_INLINE lane_i32 halves_to_i32(half_f64 low, half_f64 high) {
    return (lane_i32)SIMD(unpacklo_epi64)(SIMD(cvttpd_epi32)(low), SIMD(cvttpd_epi32)(high));
}
#endif

ALWAYS_INLINE int32_t word_at(const void *base, ptrdiff_t offset) {
    int32_t word;
    memcpy(&word, (const char *)base + offset, sizeof word);
    return word;
}

ALWAYS_INLINE lane_i32 lane_gather_bytes(const void *base, lane_i32 offset) {
    return (lane_i32){word_at(base, offset[0]), word_at(base, offset[1]), word_at(base, offset[2]),
                      word_at(base, offset[3])};
}

ALWAYS_INLINE lane_i32 lane_gather(const void *words, lane_i32 index) {
    /* The words may be floats. */
    typedef int32_t any_word __attribute__((may_alias));
    const any_word *from = words;
    return (lane_i32){from[index[0]], from[index[1]], from[index[2]], from[index[3]]};
}

ALWAYS_INLINE void lane_gather_spaced_quads(const void *quads, size_t spacing,
                                            const int32_t index[LANES], lane_f32 out[4]) {
    const float *words = quads;
    simd_float rows[4];
    UNROLLED
    for (int i = 0; i < 4; i++) {
        rows[i] = SIMD(loadu_ps)(words + (size_t)index[i] * spacing * 4);
    }
    transpose_quads(rows, out);
}

ALWAYS_INLINE lane_packing lane_packing_of(lane_mask mask) {
    enum { A = 0x03020100, B = 0x07060504, C = 0x0B0A0908, D = 0x0F0E0D0C };
    static const lane_i32 shuffles[16] = {
        {0}, {A},    {B},    {A, B},    {C},    {A, C},    {B, C},    {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D}};
    return (simd_int)shuffles[mask_bits(mask)];
}

ALWAYS_INLINE void lane_pack(void *to, lane_i32 value, lane_packing packing) {
    simd_int packed = SIMD(shuffle_epi8)((simd_int)value, packing);
    memcpy(to, &packed, sizeof packed);
}

ALWAYS_INLINE void lane_store_u8(uint8_t *to, lane_i32 value) {
    simd_int words = SIMD(packus_epi32)((simd_int)value, (simd_int)value),
             bytes = SIMD(packus_epi16)(words, words);
    memcpy(to, &bytes, LANES);
}

ALWAYS_INLINE void lane_store_u16(uint16_t *to, lane_i32 value) {
    simd_int words = SIMD(packus_epi32)((simd_int)value, (simd_int)value);
    memcpy(to, &words, sizeof *to * LANES);
}

ALWAYS_INLINE lane_i32 lane_floor_f64(const void *from) {
    return halves_to_i32(half_floor(from), half_floor((const char *)from + sizeof(half_f64)));
}

ALWAYS_INLINE void lane_split_f64(const void *from, lane_i32 *chunk, lane_i32 *local) {
    half_f64 chunks[2], locals[2];
    half_split(from, &chunks[0], &locals[0]);
    half_split((const char *)from + sizeof(half_f64), &chunks[1], &locals[1]);
    *chunk = halves_to_i32(chunks[0], chunks[1]);
    *local = halves_to_i32(locals[0], locals[1]);
}

ALWAYS_INLINE void half_join(char *to, simd_int mask, simd_int chunk, simd_int local) {
    half_f64 value =
        (half_f64)SIMD(cvtepi32_pd)(chunk) * DIM + (half_f64)SIMD(cvtepi32_pd)(local) * GRID_STEP;
    simd_double kept;
    memcpy(&kept, to, sizeof kept);
    kept = SIMD(blendv_pd)(kept, (simd_double)value, (simd_double)SIMD(cvtepi32_epi64)(mask));
    memcpy(to, &kept, sizeof kept);
}

ALWAYS_INLINE simd_int upper_half(lane_i32 value) {
    return SIMD(unpackhi_epi64)((simd_int)value, (simd_int)value);
}

ALWAYS_INLINE void lane_join_f64(void *to, lane_mask mask, lane_i32 chunk, lane_i32 local) {
    half_join(to, (simd_int)mask, (simd_int)chunk, (simd_int)local);
    half_join((char *)to + sizeof(half_f64), upper_half(mask), upper_half(chunk),
              upper_half(local));
}

ALWAYS_INLINE lane_i32 lane_load_u8(const uint8_t *from) {
    return (lane_i32)SIMD(cvtepu8_epi32)(SIMD(cvtsi32_si128)(word_at(from, 0)));
}

ALWAYS_INLINE lane_i32 lane_running_sum(lane_i32 value) {
    value += (lane_i32)SIMD(slli_si128)((simd_int)value, 4);
    return value + (lane_i32)SIMD(slli_si128)((simd_int)value, 8);
}

#endif
