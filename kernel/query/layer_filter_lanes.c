#include "batch/rows.h"
#include "query/layer_filter.h"
#include "simd/backend.h"

void LANE_NAME(filter_layers)(const void *job, size_t first, int count) {
    const layer_filter filter = *(const layer_filter *)job;
    const lane_i32 layers = lane_int((int32_t)filter.layers);
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_i32 other = load_words(filter.other_layers, 0, rows);
        lane_mask accepted =
            mask_where(filter.possible) & lane_equal(other & (int32_t)filter.mask, 0);
        if (filter.needs_match) {
            accepted &= lane_nonzero(other & layers);
        }
        if (filter.other_masks) {
            accepted &= lane_mask_admits(load_words(filter.other_masks, 0, rows), layers);
        }
        store_elements(filter.accepted, 0, 1, rows, lane_flag(accepted, 1));
    }
}
