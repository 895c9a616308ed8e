#include "support/host_mode.h"

#include <fenv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static const int roundings[HOST_MODES] = {FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO};

static bool flushes(int mode) {
    return mode == HOST_FLUSHES || mode == HOST_FLUSHES_AND_TRUNCATES;
}

void host_mode_enter(int mode) {
    fesetround(roundings[mode]);
    if (flushes(mode)) {
#if defined(__SSE2__)
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
        unsigned long control;
        __asm__ volatile("mrs %0, fpcr\n orr %0, %0, #0x1000000\n msr fpcr, %0" : "=&r"(control));
#endif
    }
}

void host_mode_leave(int mode) {
    volatile float subnormal = 0x1p-140f, one = 1, sliver = 0x1p-30f;
    bool flushed = subnormal * one == 0, rounded_up = one + sliver > 1;
#if !defined(__SSE2__) && !defined(__aarch64__)
    flushed = flushes(mode);
#endif
    if (flushed != flushes(mode) || rounded_up != (mode == HOST_ROUNDS_UP)) {
        fputs("a call did not restore the host's floating-point mode\n", stderr);
        abort();
    }
    if (mode != HOST_STANDARD) {
        fesetenv(FE_DFL_ENV);
    }
}
