/* Declares the kernels of the back end that is being compiled. */
#ifndef TUFF_SIMD_BACKEND_H
#define TUFF_SIMD_BACKEND_H

#include "simd/kernels.h"
#include "simd/lanes.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): as for KERNEL_FIELD. */
#define KERNEL_DECLARATION(result, name, parameters) result LANE_NAME(name) parameters;
TUFF_KERNELS(KERNEL_DECLARATION)

#endif
