/* The table of functions that each back end provides. */
#ifndef TUFF_SIMD_KERNELS_H
#define TUFF_SIMD_KERNELS_H

typedef struct tuff_kernels {
    const char *name;
} tuff_kernels;

extern const tuff_kernels tuff_kernels_scalar, tuff_kernels_sse4, tuff_kernels_neon,
    tuff_kernels_avx2, tuff_kernels_avx512;

#endif
