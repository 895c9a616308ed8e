/* Short cuts that fill the slots from occupancy bits and outlines, with no piece loaded. */
#include "broad/outlines.h"
#include "broad/probe.h"
#include "motion/slots.h"

/** Takes the first of a probe's cubes out of its words. */
ALWAYS_INLINE void take_first_cell(const lane_i32 corner[3], lane_i32 words[PROBE_WIDTH],
                                   lane_i32 cell[3]) {
    first_cell(corner, words, cell);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        words[z] =
            lane_select(lane_equal(cell[2] - corner[2], z), words[z] & (words[z] - 1), words[z]);
    }
}

/** Gives each row of a vector its next cube, in a slot that none of them has used. */
ALWAYS_INLINE void fill_slot(nearby *near, int number, const int32_t cells[3][LANES],
                             const obstacle_name names[LANES], int at) {
    box_slot *slot = &near->boxes[number];
    FOR_AXES (a) {
        slot->bounds.min[a] = wide_load_i32(cells[a] + at);
        slot->bounds.max[a] = slot->bounds.min[a] + 1.0;
    }
    memcpy(slot->name, names + at, sizeof slot->name);
}

/** Where the lanes are the rows of whole vectors in order, they fill a slot at a time. */
unsigned keep_cubes(search *finder, const lane_probe *probe, const int32_t rows[LANES]) {
    nearby *vectors = &((surroundings *)finder)->near[rows[0] / WIDE];
    lane_mask left = probe->any_cube;
    if (rows[0] % LANES != 0 || !mask_all(lane_equal(lane_load(rows) - lane_numbers(), rows[0])) ||
        vectors[0].used[LIST_BOXES] + vectors[LANES / WIDE - 1].used[LIST_BOXES] > 0) {
        return 0;
    }
    lane_i32 words[PROBE_WIDTH], count = lane_int(0);
    memcpy(words, probe->cubes, sizeof words);
    for (int number = 0; mask_any(left) && number < vectors->room[LIST_BOXES]; number++) {
        lane_i32 cell[3];
        int32_t cells[3][LANES];
        obstacle_name names[LANES];
        take_first_cell(probe->corner, words, cell);
        lane_store_records(names, cell[0], cell[1], cell[2], lane_int(CUBE_PIECE));
        FOR_AXES (a) {
            lane_store(cells[a], lane_select(left, cell[a], (int32_t)FAR_AWAY));
        }
        UNROLLED
        for (int at = 0; at < LANES; at += WIDE) {
            nearby *near = &vectors[at / WIDE];
            fill_slot(near, number, (const int32_t(*)[LANES])cells, names, at);
            near->used[LIST_BOXES] += (mask_bits(left) >> at & ((1u << WIDE) - 1)) != 0;
            near->opened[LIST_BOXES] = (int)max_i64(near->opened[LIST_BOXES], number + 1);
        }
        count += lane_flag(left, 1);
        left = lane_nonzero(words[0] | words[1] | words[2] | words[3]);
    }
    for (int at = 0; at < LANES; at += WIDE) {
        memcpy(vectors[at / WIDE].count[LIST_BOXES], (const int32_t *)&count + at,
               WIDE * sizeof(int32_t));
    }
    return mask_bits(mask_not(left));
}

/** One box of each of a vector of outlines. Floats hold these exactly. */
typedef struct outline_boxes {
    _Alignas(64) float min[3][LANES];
    float max[3][LANES];
    obstacle_name names[LANES];
} outline_boxes;

ALWAYS_INLINE void unpack_boxes(const outlines *found, int box, lane_i32 number,
                                outline_boxes *to) {
    FOR_AXES (a) {
        lane_spill(to->min[a], lane_bits_of(lane_to_f32(low_side_of_outline(found, box, a)) *
                                            (float)GRID_STEP));
        lane_spill(to->max[a], lane_bits_of(lane_to_f32(high_side_of_outline(found, box, a)) *
                                            (float)GRID_STEP));
    }
    lane_store_records(to->names, found->cell[0], found->cell[1], found->cell[2], number);
}

ALWAYS_INLINE obstacle obstacle_of_box(const outline_boxes *boxes, unsigned i) {
    return (obstacle){{boxes->min[0][i], boxes->min[1][i], boxes->min[2][i]},
                      {boxes->max[0][i], boxes->max[1][i], boxes->max[2][i]},
                      boxes->names[i]};
}

unsigned keep_outlines(search *finder, const outlines *found) {
    surroundings *around = (surroundings *)finder;
    const piece_table *table = &finder->scene->blocks->pieces;
    lane_i32 words[4];
    lane_gather_records(around->limits, found->row, words);
    const outline_limits limits = {words[0], words[1]};
    const lane_mask live = found->live & lane_at_least(limits.above, 0),
                    exact = live & found->exact,
                    met[2] = {outline_meets(found, 0, limits), outline_meets(found, 1, limits)},
                    has_two = lane_nonzero((found->first[0] ^ found->first[1]) << 2 |
                                           (found->last[0] ^ found->last[1]));
    const lane_i32 number = lane_gather(table->spans, lane_load(found->id)) >> SPAN_FIRST_SHIFT;
    outline_boxes boxes;
    unpack_boxes(found, 0, number, &boxes);
    FOR_LANES (i, mask_bits(mask_without(exact & met[0], found->sloped))) {
        const obstacle one = obstacle_of_box(&boxes, i);
        keep_box(around, found->row[i], &one);
    }
    FOR_LANES (i, mask_bits(exact & met[0] & found->sloped)) {
        const obstacle one = obstacle_of_box(&boxes, i);
        put_convex(&take_convex_slot(around, found->row[i], &one.name)->shape,
                   (int)((unsigned)found->row[i] % WIDE), &one, table->pieces[one.name.piece].hull);
    }
    unpack_boxes(found, 1, number + 1, &boxes);
    FOR_LANES (i, mask_bits(exact & met[1] & has_two)) {
        const obstacle one = obstacle_of_box(&boxes, i);
        keep_box(around, found->row[i], &one);
    }
    return mask_bits(exact | mask_without(live, met[0] | met[1]));
}
