#include "batch/rows.h"
#include "simd/backend.h"

#define KERNEL_ENTRY(result, name, parameters) LANE_NAME(name),

const tuff_kernels LANE_NAME(kernels) = {LANE_TEXT(LANE_BACKEND), TUFF_KERNELS(KERNEL_ENTRY)};
