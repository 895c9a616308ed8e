/* Picks the movers that a tick has to move. */
#include "batch/rows.h"
#include "simd/backend.h"
#include "tuff/entities.h"

int LANE_NAME(list_awake)(const uint8_t *kinds, const float *reach, size_t first, int count,
                          uint32_t *rows, int *sleeping) {
    int awake = 0, movers = 0;
    for (int done = 0; done < count; done += LANES) {
        const size_t row = first + (size_t)done;
        lane_mask moves =
            mask_first(count - done) & lane_equal(lane_load_u8(kinds + row), TUFF_ENTITY_MOVER);
        movers += mask_count(moves);
        if (reach) {
            moves &= lane_equal(lane_load(reach + row), 0);
        }
        awake = append_lanes(rows, awake, moves, lane_numbers() + (int32_t)row);
    }
    *sleeping = movers - awake;
    return awake;
}
