/* The shortest push that parts the two entities of each pair. */
#include "entity/boxes.h"
#include "entity/pairs.h"

/** Where either is a ship, replaces the push of their bounds. */
static NOINLINE void measure_ships(const depth_job *job, size_t pair, size_t one, size_t other) {
    float push[4];
    if (ship_of_row(job->entities, one) || ship_of_row(job->entities, other)) {
        LANE_NAME(pair_with_ship)(job->entities, one, other, 0.0f, push);
        WRITE_ROW(job->depth, pair, push[3]);
        store_vectors(
            &job->normal, (lane_rows){pair, 1}, mask_where(true),
            (const lane_f32[3]){lane_float(push[0]), lane_float(push[1]), lane_float(push[2])});
    }
}

void LANE_NAME(measure_pairs)(const void *data, size_t first, int count) {
    const depth_job *job = data;
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        int32_t sides[2][LANES] = {{0}};
        for (int side = 0; side < 2; side++) {
            for (int i = 0; i < rows.count; i++) {
                sides[side][i] = (int32_t)row_in_pair(job, side, rows.first + (size_t)i);
            }
        }
        lane_mask near;
        const lane_gaps gaps = gaps_between(job->entities, sides[0], sides[1], 0.0f, &near);
        lane_f32 depths[3], normal[3];
        FOR_AXES (a) {
            depths[a] = lane_min(0.0f - gaps.low[a], gaps.high[a]);
        }
        const lane_f32 depth = lane_least(depths);
        const lane_mask overlap = near & lane_at_least(depth, TUFF_TOUCH);
        lane_mask open = overlap;
        FOR_AXES (a) {
            const lane_mask chosen = open & lane_equal(depths[a], depth);
            normal[a] = lane_select(
                chosen, lane_select(lane_equal(gaps.high[a], depth), lane_float(1.0f), -1.0f),
                0.0f);
            open = mask_without(open, chosen);
        }
        store_elements(job->depth, 0, sizeof(float), rows,
                       lane_bits_of(lane_select(overlap, depth, 0.0f)));
        store_vectors(&job->normal, rows, mask_where(true), normal);
        FOR_LANES (lane, job->entities->fleet.count > 0
                             ? mask_bits(overlap & mask_first(rows.count))
                             : 0) {
            measure_ships(job, rows.first + lane, (size_t)sides[0][lane], (size_t)sides[1][lane]);
        }
    }
}
