/* Chooses a back end. This file is built with baseline flags, so it runs on any CPU. */
#include <string.h>

#include "base/context.h"
#include "simd/kernels.h"

#define MAX_BACKENDS 4

#if defined(__x86_64__) &&                                                                         \
    (defined(TUFF_HAS_SSE4) || defined(TUFF_HAS_AVX2) || defined(TUFF_HAS_AVX512))

#include <cpuid.h>

#if defined(TUFF_HAS_AVX512)
static const tuff_kernels *const avx512_kernels = &tuff_kernels_avx512;
#else
static const tuff_kernels *const avx512_kernels = NULL;
#endif

static bool has_all(unsigned bits, unsigned wanted) {
    return (bits & wanted) == wanted;
}

/** The register sets that the operating system saves on a task switch. */
static unsigned saved_registers(void) {
    unsigned low, high;
    __asm__("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

static size_t list_vector_backends(const tuff_kernels **list) {
    const unsigned ymm_state = 0x06, zmm_state = 0xE6;
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(1, &eax, &ebx, &ecx, &edx) ||
        !has_all(ecx, bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT)) {
        return 0;
    }
    size_t count = 0;
#if defined(TUFF_HAS_SSE4)
    list[count++] = &tuff_kernels_sse4;
#endif
    if (!has_all(ecx, bit_OSXSAVE | bit_AVX) || !has_all(saved_registers(), ymm_state) ||
        !__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) ||
        !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
        return count;
    }
#if defined(TUFF_HAS_AVX2)
    list[count++] = &tuff_kernels_avx2;
#endif
    if (!avx512_kernels || !has_all(saved_registers(), zmm_state) ||
        !has_all(ebx, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW | (unsigned)bit_AVX512VL)) {
        return count;
    }
    list[count++] = avx512_kernels;
    return count;
}

/** The first CPUs with AVX-512 lower their clock to run it. Those with VBMI2 (Ice Lake, Zen 4 and
 *  later) do not, so only there is it the default. */
static bool runs_at_full_speed(const tuff_kernels *kernels) {
    unsigned eax, ebx, ecx, edx;
    return kernels != avx512_kernels ||
           (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && has_all(ecx, bit_AVX512VBMI2));
}

#else

static size_t list_vector_backends(const tuff_kernels **list) {
#if defined(TUFF_HAS_NEON)
    list[0] = &tuff_kernels_neon;
    return 1;
#elif defined(TUFF_HAS_WASM)
    list[0] = &tuff_kernels_wasm;
    return 1;
#else
    (void)list;
    return 0;
#endif
}

static bool runs_at_full_speed(const tuff_kernels *kernels) {
    (void)kernels;
    return true;
}

#endif

static size_t list_backends(const tuff_kernels *list[MAX_BACKENDS]) {
    list[0] = &tuff_kernels_scalar;
    return 1 + list_vector_backends(list + 1);
}

size_t tuff_backend_count(void) {
    const tuff_kernels *list[MAX_BACKENDS];
    return list_backends(list);
}

const char *tuff_backend_name(size_t index) {
    const tuff_kernels *list[MAX_BACKENDS];
    return index < list_backends(list) ? list[index]->name : NULL;
}

tuff_status tuff_context_set_backend(tuff_context *context, const char *name) {
    REQUIRE(context, context);
    const tuff_kernels *list[MAX_BACKENDS];
    size_t count = list_backends(list);
    for (size_t i = count; i-- > 0;) {
        if (name ? strcmp(name, list[i]->name) == 0 : runs_at_full_speed(list[i])) {
            context->kernels = list[i];
            return TUFF_OK;
        }
    }
    tuff_set_error(context, "no back end named \"%.64s\" runs here; choose from scalar",
                   name ? name : "");
    for (size_t i = 1; i < count; i++) {
        tuff_set_error(context, "%s, %s", context->error, list[i]->name);
    }
    return TUFF_ERROR_UNSUPPORTED;
}

const char *tuff_context_backend(const tuff_context *context) {
    return context ? context->kernels->name : "";
}
