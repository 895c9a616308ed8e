#include "simd/kernels.h"

#if defined(TUFF_LANES_AVX512)
const tuff_kernels tuff_kernels_avx512 = {"avx512"};
#elif defined(TUFF_LANES_AVX2)
const tuff_kernels tuff_kernels_avx2 = {"avx2"};
#elif defined(TUFF_LANES_SSE4)
const tuff_kernels tuff_kernels_sse4 = {"sse4"};
#else
const tuff_kernels tuff_kernels_scalar = {"scalar"};
#endif
