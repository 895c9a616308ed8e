/* Four lanes in WebAssembly. This gives width4.h the SSE operations that it names, each as one or
 * two instructions of SIMD128. SIMDe would do many of them a lane at a time. */
#ifndef TUFF_SIMD_ISA_WASM_H
#define TUFF_SIMD_ISA_WASM_H

#include <wasm_simd128.h>

#define SIMD(name) wasm_as_##name
typedef v128_t simd_int;
typedef v128_t simd_float;
typedef v128_t simd_double;

#define wasm_as_loadu_ps wasm_v128_load
#define wasm_as_cvtsi32_si128 wasm_i32x4_splat

#define wasm_as_min_epi32 wasm_i32x4_min
#define wasm_as_max_epi32 wasm_i32x4_max
#define wasm_as_abs_epi32 wasm_i32x4_abs
/* The pseudo-minimum and -maximum are x86's, with their arguments the other way round. */
#define wasm_as_min_ps(a, b) wasm_f32x4_pmin(b, a)
#define wasm_as_max_ps(a, b) wasm_f32x4_pmax(b, a)
#define wasm_as_min_pd(a, b) wasm_f64x2_pmin(b, a)
#define wasm_as_max_pd(a, b) wasm_f64x2_pmax(b, a)
#define wasm_as_sqrt_ps wasm_f32x4_sqrt
#define wasm_as_sqrt_pd wasm_f64x2_sqrt
#define wasm_as_floor_pd wasm_f64x2_floor

#define wasm_as_movemask_epi8 wasm_i8x16_bitmask
#define wasm_as_movemask_ps wasm_i32x4_bitmask
#define wasm_as_movemask_pd wasm_i64x2_bitmask
/* These read every bit of a mask, not only its sign. */
#define wasm_as_blendv_ps(clear, set, mask) wasm_v128_bitselect(set, clear, mask)
#define wasm_as_blendv_pd wasm_as_blendv_ps

#define wasm_as_shuffle_epi8 wasm_i8x16_swizzle
#define wasm_as_unpacklo_ps(a, b) wasm_i32x4_shuffle(a, b, 0, 4, 1, 5)
#define wasm_as_unpackhi_ps(a, b) wasm_i32x4_shuffle(a, b, 2, 6, 3, 7)
#define wasm_as_unpacklo_pd(a, b) wasm_i64x2_shuffle(a, b, 0, 2)
#define wasm_as_unpackhi_pd(a, b) wasm_i64x2_shuffle(a, b, 1, 3)
#define wasm_as_unpackhi_epi64 wasm_as_unpackhi_pd
/** By whole lanes only. */
#define wasm_as_slli_si128(a, bytes)                                                               \
    wasm_i32x4_shuffle(wasm_i32x4_splat(0), a, 4 - (bytes) / 4, 5 - (bytes) / 4, 6 - (bytes) / 4,  \
                       7 - (bytes) / 4)

#define wasm_as_packus_epi32 wasm_u16x8_narrow_i32x4
#define wasm_as_packus_epi16 wasm_u8x16_narrow_i16x8
#define wasm_as_cvtepu8_epi32(a) wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(a))
#define wasm_as_cvtepi32_epi64 wasm_i64x2_extend_low_i32x4
#define wasm_as_cvtepi32_pd wasm_f64x2_convert_low_i32x4

#endif
