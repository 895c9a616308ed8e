/* The broad stage of contact lists: the scan of a packed list. */
#include "batch/rows.h"
#include "motion/legacy/contacts.h"
#include "simd/backend.h"

/** A list entry is one byte of a cell's index, so one scan can tell this many rows apart. */
#define ROWS_PER_SCAN (256 / DIM)

/** The broad stage for some rows of one layer. Returns a bit for each match from entry `at` on. */
ALWAYS_INLINE uint32_t match_entries(const chunk_blocks *blocks, int at, int end, int low_x,
                                     int high_x) {
    uint32_t matches = lane_match_entries(blocks->list + at, low_x, high_x);
    return end - at >= LANE_BYTES ? matches : matches & ((1u << (end - at)) - 1);
}

ALWAYS_INLINE int scan_list(const chunk_blocks *blocks, const int low[3], const int high[3],
                            uint16_t *cells) {
    int count = 0;
    for (int y = low[1]; y <= high[1]; y++) {
        for (int z = low[2]; z <= high[2]; z += ROWS_PER_SCAN) {
            const int row = y * DIM + z,
                      end = blocks->row_start[row + min_i64(high[2] - z + 1, ROWS_PER_SCAN)];
            for (int at = blocks->row_start[row]; at < end; at += LANE_BYTES) {
                FOR_LANES (entry, match_entries(blocks, at, end, low[0], high[0])) {
                    cells[count++] =
                        (uint16_t)(row * DIM +
                                   (uint8_t)(blocks->list[at + (int)entry] - row * DIM));
                }
            }
        }
    }
    return count;
}

int LANE_NAME(scan_list)(const chunk_blocks *blocks, const int low[3], const int high[3],
                         uint16_t *cells) {
    return scan_list(blocks, low, high, cells);
}
