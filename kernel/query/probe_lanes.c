#include "query/probe.h"

void LANE_NAME(search_outliers)(const tuff_world *world, int plane, unsigned lanes,
                                const int32_t chunk[3][LANES], int32_t entries[LANES]) {
    FOR_LANES (lane, lanes) {
        entries[lane] = (int32_t)tuff_directory_search(
            &world->chunks, plane, (int64_t[3]){chunk[0][lane], chunk[1][lane], chunk[2][lane]});
    }
}
