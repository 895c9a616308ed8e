/* What the kernels for points and for overlaps share: a verdict for each row of a tile, which the
 * bit planes give and the narrow stage adds to. */
#ifndef TUFF_QUERY_VERDICTS_H
#define TUFF_QUERY_VERDICTS_H

#include "query/narrow.h"

/** What is known of a row. With neither bit, it meets no block. */
enum { VERDICT_HIT = TUFF_HIT, VERDICT_UNSURE = 2 };

typedef struct overlap_tile {
    narrow_stage narrow;
    int32_t verdicts[TILE_BUFFER];
    const query *asked;
    size_t first;
} overlap_tile;

static inline void test_pieces(void *user, const lane_pieces *pieces) {
    overlap_tile *tile = user;
    const query *asked = tile->asked;
    lane_f32 error, height = height_above_slope(pieces, &error);
    lane_mask near = pieces->live & lane_at_most(height, error);
    FOR_AXES (a) {
        lane_i32 core = pieces->carried[CARRY_CORE + a];
        near &= lane_at_most(pieces->min[a], core) & lane_greater(pieces->max[a], -core);
    }
    lane_mask certain = lane_less(height, -error) & lane_equal(pieces->traits & SKETCH_ROUGH, 0) &
                        mask_where(asked->shape != PROBE_SPHERE);
    int32_t rows[LANES], verdicts[LANES];
    lane_store(rows, pieces->carried[CARRY_ROW]);
    lane_store(verdicts, lane_select(certain, lane_int(VERDICT_HIT), VERDICT_UNSURE));
    FOR_LANES (lane, mask_bits(near)) {
        tile->verdicts[rows[lane]] |= verdicts[lane];
    }
    FOR_LANES (lane, asked->sensed ? mask_bits(near & certain) : 0) {
        const size_t row = tile->first + (size_t)rows[lane];
        const tuff_layers sensed =
            word_for_row(asked->sensed, row, 0) | (tuff_layers)lane_get(pieces->layers, lane);
        WRITE_ROW(asked->sensed, row, sensed);
    }
}

ALWAYS_INLINE void begin_tile(overlap_tile *tile, const query *asked, size_t first) {
    narrow_begin(&tile->narrow, asked, first, CARRIED_FOR_BOXES, test_pieces, tile);
    tile->asked = asked;
    tile->first = first;
}

ALWAYS_INLINE lane_i32 verdict_of(lane_mask hit, lane_mask known) {
    return lane_select(hit, lane_int(VERDICT_HIT), lane_flag(mask_not(known), VERDICT_UNSURE));
}

/** Writes the flags, and defers the rows that are in doubt or still need something found. */
ALWAYS_INLINE int settle(const query *asked, overlap_tile *tile, int count, uint32_t *deferred) {
    LANE_NAME(narrow_flush)(&tile->narrow);
    /* Sensing needs every piece, and not only one. */
    const bool hit_settles = !asked->detailed && asked->scene.solids;
    int deferred_count = 0;
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(tile->first, done, count);
        const lane_i32 verdict = lane_load(tile->verdicts + done);
        store_elements(asked->out.flags, 0, 1, rows, verdict & VERDICT_HIT);
        lane_mask later = asked->detailed || asked->scene.entities
                              ? mask_first(rows.count)
                              : mask_first(rows.count) & lane_nonzero(verdict & VERDICT_UNSURE);
        later = mask_without(later, lane_nonzero(verdict & (hit_settles ? VERDICT_HIT : 0)));
        if (UNLIKELY(mask_any(later))) {
            deferred_count =
                append_lanes(deferred, deferred_count, later,
                             row_numbers(rows) |
                                 lane_flag(lane_equal(verdict, 0), (int32_t)ROW_CLEAR_OF_BLOCKS));
        }
    }
    return deferred_count;
}

#endif
