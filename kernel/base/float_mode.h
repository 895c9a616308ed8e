/* Hosts turn on flush-to-zero or change the rounding, and either would change results. Every call
 * and task that computes with floats runs between these two functions. Keep the arithmetic in
 * another function, marked NOINLINE, or the compiler may move it across them. */
#ifndef TUFF_BASE_FLOAT_MODE_H
#define TUFF_BASE_FLOAT_MODE_H

#include <float.h>
#include <stdint.h>

#include "base/compiler.h"

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) ||           \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__)
#error "Tuff gives the same bits everywhere, and cannot be built with -ffast-math or its parts"
#endif
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Tuff needs floats to be evaluated as floats: on 32-bit x86, use -msse2 -mfpmath=sse"
#endif

#if defined(__SSE2__)

typedef uint32_t float_mode;
#define FLOAT_MODE_STANDARD 0x1F80u
#define FLOAT_MODE_STICKY_FLAGS 0x3Fu

static inline float_mode float_mode_read(void) {
    float_mode mode;
    __asm__ volatile("stmxcsr %0" : "=m"(mode) : : "memory");
    return mode;
}

static inline void float_mode_write(float_mode mode) {
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}

#elif defined(__aarch64__)

typedef uint64_t float_mode;
#define FLOAT_MODE_STANDARD 0u
#define FLOAT_MODE_STICKY_FLAGS 0u

static inline float_mode float_mode_read(void) {
    float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode) : : "memory");
    return mode;
}

static inline void float_mode_write(float_mode mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#elif defined(__wasm__)

/* WebAssembly has one mode. */
typedef unsigned float_mode;
#define FLOAT_MODE_STANDARD 0u
#define FLOAT_MODE_STICKY_FLAGS 0u

static inline float_mode float_mode_read(void) {
    return FLOAT_MODE_STANDARD;
}

static inline void float_mode_write(float_mode mode) {
    (void)mode;
}

#else

#include <fenv.h>

typedef unsigned float_mode;
#define FLOAT_MODE_STANDARD ((unsigned)FE_TONEAREST)
#define FLOAT_MODE_STICKY_FLAGS 0u

static inline float_mode float_mode_read(void) {
    return (float_mode)fegetround();
}

static inline void float_mode_write(float_mode mode) {
    fesetround((int)mode);
}

#endif

static inline int float_mode_is_standard(float_mode mode) {
    return (mode | FLOAT_MODE_STICKY_FLAGS) == (FLOAT_MODE_STANDARD | FLOAT_MODE_STICKY_FLAGS);
}

/** Returns the host's mode. Writing the mode is slow, so it is done only when it differs. */
static inline float_mode float_mode_enter(void) {
    float_mode host = float_mode_read();
    if (!float_mode_is_standard(host)) {
        float_mode_write(FLOAT_MODE_STANDARD);
    }
    return host;
}

static inline void float_mode_leave(float_mode host) {
    if (!float_mode_is_standard(host)) {
        float_mode_write(host);
    }
}

/** Returns the value of `call`, made in the standard mode. */
#define WITH_STANDARD_FLOATS(type, call)                                                           \
    do {                                                                                           \
        float_mode host_mode = float_mode_enter();                                                 \
        type call_result = (call);                                                                 \
        float_mode_leave(host_mode);                                                               \
        return call_result;                                                                        \
    } while (0)

#endif
