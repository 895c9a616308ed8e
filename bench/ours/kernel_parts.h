/* Parts of the kernel that are timed by themselves. Its own headers are C, so this stands between.
 */
#ifndef TUFF_BENCH_KERNEL_PARTS_H
#define TUFF_BENCH_KERNEL_PARTS_H

#include "tuff/tuff.h"

#ifdef __cplusplus
extern "C" {
#endif

/** A range of cells in one chunk's packed list. */
typedef struct bench_scan {
    const struct chunk_blocks *blocks;
    int low[3], high[3];
} bench_scan;

/** The part of a range that lies in the chunk of its lowest corner. False if that has no list. */
bool bench_plan_scan(const tuff_world *world, const int min[3], const int max[3], bench_scan *scan);
/** Runs the scans on the context's back end, and returns how many cells they found; or with
 * `sum_cells` a checksum of those cells. */
uint64_t bench_run_scans(const tuff_context *context, const bench_scan *scans, size_t count,
                         bool sum_cells);

/** Enters and leaves the floating-point mode `count` times, as that many calls would. */
void bench_switch_float_mode(size_t count);

#ifdef __cplusplus
}
#endif

#endif
