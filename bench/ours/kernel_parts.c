#include "ours/kernel_parts.h"

#include "base/context.h"
#include "base/float_mode.h"
#include "simd/kernels.h"
#include "world/world.h"

bool bench_plan_scan(const tuff_world *world, const int min[3], const int max[3],
                     bench_scan *scan) {
    const chunk_record *chunk = world_chunk_at(world, (int64_t[3]){min[0], min[1], min[2]});
    scan->blocks = chunk ? chunk->blocks : NULL;
    for (int axis = 0; axis < 3; axis++) {
        scan->low[axis] = min[axis] & (TUFF_CHUNK_DIM - 1);
        int high = scan->low[axis] + max[axis] - min[axis];
        scan->high[axis] = high < TUFF_CHUNK_DIM ? high : TUFF_CHUNK_DIM - 1;
    }
    return scan->blocks != NULL;
}

uint64_t bench_run_scans(const tuff_context *context, const bench_scan *scans, size_t count,
                         bool sum_cells) {
    uint16_t cells[TUFF_CHUNK_CELLS + LIST_PADDING];
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        int found =
            context->kernels->scan_list(scans[i].blocks, scans[i].low, scans[i].high, cells);
        total += (uint64_t)found;
        for (int j = 0; sum_cells && j < found; j++) {
            total = total * 1000003u + cells[j];
        }
    }
    return total;
}

void bench_switch_float_mode(size_t count) {
    for (size_t i = 0; i < count; i++) {
        float_mode_leave(float_mode_enter());
    }
}
