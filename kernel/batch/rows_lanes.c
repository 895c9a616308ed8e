#include "batch/rows.h"

void LANE_NAME(read_words)(const void *array, size_t stride, lane_rows rows, int32_t out[LANES]) {
    memset(out, 0, sizeof(int32_t) * LANES);
    for (int i = 0; i < rows.count; i++) {
        memcpy(&out[i], (const char *)array + row_offset(rows.first + (size_t)i, stride, 4), 4);
    }
}

unsigned LANE_NAME(check_places)(const tuff_positions *from, lane_rows rows,
                                 int32_t out[6][LANES]) {
    unsigned usable = 0;
    for (int i = 0; i < LANES; i++) {
        place found = {{0}};
        const bool valid = i < rows.count && read_place(from, rows.first + (size_t)i, &found);
        usable |= (unsigned)valid << i;
        for (int a = 0; a < 3; a++) {
            out[a][i] = valid ? (int32_t)(found.at[a] >> (GRID_BITS + DIM_BITS)) : 0;
            out[3 + a][i] = valid ? (int32_t)(found.at[a] & (DIM * GRID_ONE - 1)) : 0;
        }
    }
    return usable;
}

void LANE_NAME(write_elements)(void *array, size_t stride, size_t size, size_t first,
                               unsigned lanes, const int32_t values[LANES]) {
    FOR_LANES (lane, lanes) {
        char *to = (char *)array + row_offset(first + lane, stride, size);
        if (size == 4) {
            memcpy(to, &values[lane], 4);
        } else {
            memcpy(to, &values[lane], size);
        }
    }
}

void LANE_NAME(write_places)(const tuff_positions_out *to, size_t first, unsigned lanes,
                             const int32_t values[6][LANES]) {
    FOR_LANES (lane, lanes) {
        place joined;
        for (int a = 0; a < 3; a++) {
            joined.at[a] = (int64_t)values[a][lane] * DIM * GRID_ONE + values[3 + a][lane];
        }
        tuff_write_place(to, first + lane, joined);
    }
}
