#include "batch/rows.h"

void LANE_NAME(read_words)(const void *array, size_t stride, lane_rows rows, int32_t out[LANES]) {
    memset(out, 0, sizeof(int32_t) * LANES);
    for (int i = 0; i < rows.count; i++) {
        memcpy(&out[i], (const char *)array + row_offset(rows.first + (size_t)i, stride, 4), 4);
    }
}

void LANE_NAME(read_places)(const tuff_positions *from, lane_rows rows, int32_t out[6][LANES]) {
    if (from->form == TUFF_FORM_F64) {
        const void *const arrays[3] = {from->x, from->y, from->z};
        for (int a = 0; a < 3; a++) {
            double values[LANES];
            lane_i32 chunk, local;
            for (int i = 0; i < LANES; i++) {
                values[i] =
                    i < rows.count
                        ? read_f64(arrays[a], row_offset(rows.first + (size_t)i, from->stride, 8))
                        : HUGE_VAL;
            }
            lane_split_f64(values, &chunk, &local);
            lane_store(out[a], chunk);
            lane_store(out[3 + a], local);
        }
        return;
    }
    for (int i = 0; i < LANES; i++) {
        place found = {{0}};
        bool valid = i < rows.count && tuff_read_other_place(from, rows.first + (size_t)i, &found);
        for (int a = 0; a < 3; a++) {
            out[a][i] = valid ? (int32_t)(found.at[a] >> (GRID_BITS + DIM_BITS)) : INT32_MIN;
            out[3 + a][i] = (int32_t)(found.at[a] & (DIM * GRID_ONE - 1));
        }
    }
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
