#include "broad/queue.h"

#include "broad/outlines.h"

/** The neighbours straight above and below, whose overhangs a probe finds by itself. */
#define IN_COLUMN (1u << NEIGHBOR_SELF | 1u << (NEIGHBOR_SELF - 9) | 1u << (NEIGHBOR_SELF + 9))
/** Going down a tree one branch at a time adds at most this many to the stack. */
#define TREE_DEPTH 16

unsigned LANE_NAME(may_meet)(const candidate_queue *queue, const candidates *found,
                             float times[LANES]) {
    const tile *rows = queue->finder->rows;
    lane_i32 center[4];
    lane_f32 extent[4], inverse[4];
    lane_gather_records(rows->center, found->row, center);
    lane_gather_quads(rows->extent, found->row, extent);
    lane_gather_quads(rows->inverse, found->row, inverse);
    lane_gaps gaps = gaps_from_point(&found->box, center);
    FOR_AXES (a) {
        const lane_f32 reach =
            extent[a] + (extent[a] + lane_abs(gaps.low[a]) + 4.0f) * TIME_ROUNDING;
        gaps.low[a] -= reach;
        gaps.high[a] += reach;
    }
    if (!queue->travels) {
        lane_store_f32(times, lane_float(0.0f));
        return mask_bits(found->live & holds_center(&gaps));
    }
    if (queue->finder->scene->pierced) {
        inverse[3] = lane_float(NEVER);
    }
    const lane_interval inside = cross_box(&gaps, inverse);
    lane_store_f32(times, lane_max(inside.enter, 0.0f));
    return mask_bits(found->live & inside.met &
                     lane_at_most(inside.enter, lane_max(inverse[3], 0.0f)));
}

void LANE_NAME(offer_cubes)(candidate_queue *queue) {
    cell_queue *cubes = &queue->cubes;
    const lane_i32 one = lane_int(GRID_ONE);
    candidates found = {
        .box.max = {one, one, one}, .piece = lane_int(CUBE_PIECE), .owner = OWNER_BLOCK};
    pad_cells(cubes);
    for (int at = 0; at < cubes->count; at += LANES) {
        found.row = cubes->row + at;
        found.live = mask_first(cubes->count - at);
        load_cells(cubes, at, found.box.cell);
        queue->finder->collect(queue->finder, &found);
    }
    cubes->count = 0;
}

ALWAYS_INLINE void load_blocks(const search *finder, const cell_queue *from, int at, lane_mask live,
                               candidates *found) {
    load_cells(from, at, found->box.cell);
    found->box.spread[0] = found->box.spread[1] = found->box.spread[2] = lane_int(0);
    found->live = live;
    found->owner = OWNER_BLOCK;
    load_pieces(finder, lane_load(from->row + at), from->first + at, found);
}

/** The first `count` of a vector of entries, less those whose rows need nothing more. */
ALWAYS_INLINE lane_mask still_wanted(const search *finder, const cell_queue *from, int at,
                                     int count) {
    lane_mask live = mask_first(count);
    if (finder->drops_finished) {
        live &= lane_at_least(
            lane_gather(horizon_of(finder->rows, 0), lane_load(from->row + at) * 4), 0);
    }
    return live;
}

static NOINLINE void offer_hulls(candidate_queue *queue) {
    cell_queue *hulls = &queue->hulls;
    candidates found;
    pad_cells(hulls);
    for (int at = 0; at < hulls->count; at += LANES) {
        found.row = hulls->row + at;
        load_blocks(queue->finder, hulls, at,
                    still_wanted(queue->finder, hulls, at, hulls->count - at), &found);
        queue->finder->collect(queue->finder, &found);
    }
    hulls->count = 0;
}

/** Offers the next piece of each of a vector of entries. What is left of them goes to `rest`, which
 *  may be where they came from, and the children of branches go on the stack. */
ALWAYS_INLINE void offer_next_pieces(candidate_queue *queue, const cell_queue *from, int at,
                                     lane_mask live, cell_queue *rest) {
    candidates found;
    const lane_i32 row = lane_load(from->row + at), number = lane_load(from->first + at),
                   end = lane_load(from->end + at), next = number + 1;
    found.row = from->row + at;
    load_blocks(queue->finder, from, at, live, &found);
    for (int a = 0; UNLIKELY(queue->fence) && a < 3; a++) {
        const lane_box *box = &found.box;
        found.live &=
            lane_at_most(box->cell[a] + (box->min[a] >> GRID_BITS), (int32_t)queue->fence->max[a]) &
            lane_at_least(box->cell[a] + ((box->max[a] - 1) >> GRID_BITS),
                          (int32_t)queue->fence->min[a]);
    }
    const lane_mask branch = found.live & lane_nonzero(found.traits & PIECE_BRANCH);
    lane_mask opened = branch;
    if (UNLIKELY(mask_any(branch))) {
        float unused[LANES];
        opened &= mask_from_bits(LANE_NAME(may_meet)(queue, &found, unused));
        found.live ^= branch;
    }
    /* One hull makes a whole vector dear, so a few among boxes wait for their like. */
    const lane_mask hull = found.live & lane_nonzero(found.traits & PIECE_HULL);
    if (mask_any(hull) && mask_count(hull) <= LANES / 2) {
        push_cells(&queue->hulls, hull, row, found.box.cell, &number, NULL);
        found.live ^= hull;
    }
    if (mask_any(found.live)) {
        queue->finder->collect(queue->finder, &found);
    }
    /* Only now, since these may overwrite the rows that the collector reads. */
    push_cells(rest, live & lane_less(next, end), row, found.box.cell, &next, &end);
    if (UNLIKELY(mask_any(opened))) {
        const lane_i32 first = number + lane_shift_unsigned(found.traits, PIECE_SKIP_SHIFT),
                       last = first + (found.traits >> PIECE_CHILDREN_SHIFT & PIECE_CHILDREN_MASK);
        push_cells(&queue->branches, opened, row, found.box.cell, &first, &last);
    }
    if (UNLIKELY(queue->hulls.count >= QUEUE_ROWS)) {
        offer_hulls(queue);
    }
}

/** Works down the stack of branches until no more than `kept` are left. */
static void open_branches(candidate_queue *queue, int kept) {
    cell_queue *stack = &queue->branches;
    while (stack->count > kept) {
        const int taken =
            stack->count > QUEUE_ROWS - TREE_DEPTH ? 1 : (int)min_i64(stack->count, LANES);
        pad_cells(stack);
        stack->count -= taken;
        offer_next_pieces(queue, stack, stack->count,
                          still_wanted(queue->finder, stack, stack->count, taken), stack);
    }
}

/** Gives the pieces of a few blocks a lane each, where rounds of them would be nearly empty. */
static void spread_blocks(cell_queue *blocks) {
    int32_t kept[6][LANES];
    const int count = blocks->count;
    int32_t *const columns[6] = {blocks->row,     blocks->cell[0], blocks->cell[1],
                                 blocks->cell[2], blocks->first,   blocks->end};
    UNROLLED
    for (int column = 0; column < 6; column++) {
        lane_spill(kept[column], lane_load(columns[column]));
    }
    int spread = 0;
    for (int i = 0; i < count; i++) {
        const lane_i32 first = lane_numbers() + kept[4][i];
        UNROLLED
        for (int column = 0; column < 4; column++) {
            lane_store(columns[column] + spread, lane_int(kept[column][i]));
        }
        lane_store(blocks->first + spread, first);
        lane_store(blocks->end + spread, lane_select(mask_first(LANES - 1), first + 1, kept[5][i]));
        spread += (int)min_i64(kept[5][i] - kept[4][i], LANES);
    }
    blocks->count = spread;
}

/** Each round offers one piece of every block that has any left. */
static void open_blocks(candidate_queue *queue, int kept) {
    cell_queue *blocks = &queue->blocks;
    while (blocks->count > kept) {
        if (LANES > 4 && blocks->count <= LANES / 2) {
            spread_blocks(blocks);
        }
        const int count = blocks->count;
        pad_cells(blocks);
        blocks->count = 0;
        for (int at = 0; at < count; at += LANES) {
            offer_next_pieces(queue, blocks, at, mask_first(count - at), blocks);
            if (UNLIKELY(queue->branches.count >= 2 * LANES)) {
                open_branches(queue, LANES - 1);
            }
        }
    }
}

static void look_up_cells(candidate_queue *queue, cell_queue *cells) {
    search *finder = queue->finder;
    const world_view view = queue->view;
    const uint32_t *spans = finder->scene->blocks->pieces.spans;
    const int count = cells->count;
    entry_places places;
    int32_t ids[QUEUE_ROOM];
    pad_cells(cells);
    for (int at = 0; at < count; at += LANES) {
        lane_i32 home[4], cell[3];
        lane_gather_records(finder->rows->chunk, cells->row + at, home);
        load_cells(cells, at, cell);
        locate_cells(&view, lane_load(cells->row + at), home, cell, mask_first(count - at), &places,
                     at);
        lane_store(ids + at, index_in_chunk(cell));
    }
    /* In a loop of its own, so that the cache misses overlap. */
    for (int i = 0; i < count; i++) {
        ids[i] = entry_block(entry_at(&places, i), ids[i]);
    }
    lane_store(ids + count, lane_int(TUFF_AIR));
    cells->count = 0;
    for (int at = 0; at < count; at += LANES) {
        outlines found;
        lane_mask open = found.present = mask_first(count - at);
        found.row = cells->row + at;
        load_cells(cells, at, found.cell);
        if (finder->collect_outlines) {
            load_outlines(finder, ids + at, &found);
            open = mask_without(open, mask_from_bits(finder->collect_outlines(finder, &found)));
            if (!mask_any(open)) {
                continue;
            }
        }
        const lane_i32 span = lane_gather(spans, lane_load(ids + at)),
                       first = span >> SPAN_FIRST_SHIFT, end = first + (span & SPAN_COUNT);
        open &=
            lane_equal((lane_load(cells->first + at) & OVERHANGS_ONLY) * SPAN_OVERHANGS & ~span, 0);
        push_cells(&queue->blocks, open & lane_less(first, end), lane_load(found.row), found.cell,
                   &first, &end);
        if (queue->blocks.count >= QUEUE_ROWS) {
            open_blocks(queue, QUEUE_ROWS / 2);
        }
    }
}

void LANE_NAME(open_cells)(candidate_queue *queue) {
    cell_queue *cells = &queue->cells, spare;
    const lane_i32 only = lane_int(OVERHANGS_ONLY);
    const int count = cells->count;
    spare.count = 0;
    for (uint32_t left = queue->finder->scene->usage.reached & ~(1u << NEIGHBOR_SELF); left;
         left &= left - 1) {
        const int neighbor = __builtin_ctz(left);
        /* While there is room, they are looked up together with the cells. */
        cell_queue *owners = cells->count + count <= QUEUE_ROWS ? cells : &spare;
        for (int at = 0; at < count; at += LANES) {
            const lane_mask wanted = lane_equal(lane_load(cells->first + at), CELL_AND_OWNERS) |
                                     mask_where(!(IN_COLUMN >> neighbor & 1));
            lane_i32 owner[3];
            FOR_AXES (a) {
                owner[a] = lane_load(cells->cell[a] + at) - neighbor_offset(neighbor, a);
            }
            push_cells(owners, wanted & mask_first(count - at), lane_load(cells->row + at), owner,
                       &only, NULL);
        }
        if (spare.count > 0) {
            look_up_cells(queue, &spare);
        }
    }
    look_up_cells(queue, cells);
}

/** Each round takes the lowest bit out of every word that has one left. */
void LANE_NAME(open_words)(candidate_queue *queue, cell_queue *words) {

    while (words->count > 0) {
        const int count = words->count;
        words->count = 0;
        for (int at = 0; at < count; at += LANES) {
            const lane_mask live = mask_first(count - at);
            const lane_i32 row = lane_load(words->row + at), word = lane_load(words->first + at),
                           bit = lane_lowest_bit(word), rest = word & (word - 1);
            lane_i32 corner[3];
            load_cells(words, at, corner);
            push_cells(words, live & lane_nonzero(rest), row, corner, &rest, NULL);
            const lane_i32 cell[3] = {corner[0] + (bit >> 3), corner[1] + (bit & 7), corner[2]};
            if (words == &queue->cube_words) {
                queue_cubes(queue, live, row, cell);
            } else {
                queue_cells(queue, live, row, cell, CELL_ALONE);
            }
        }
    }
}

void LANE_NAME(flush_queue)(candidate_queue *queue) {
    if (queue->ranges.count > 0) {
        LANE_NAME(open_ranges)(queue);
    }
    if (queue->cube_words.count + queue->cubes.count > 0) {
        LANE_NAME(open_words)(queue, &queue->cube_words);
        LANE_NAME(offer_cubes)(queue);
    }
    if (queue->partial_words.count + queue->cells.count + queue->blocks.count +
            queue->branches.count >
        0) {
        LANE_NAME(open_words)(queue, &queue->partial_words);
        LANE_NAME(open_cells)(queue);
        open_blocks(queue, 0);
        open_branches(queue, 0);
    }
    if (queue->hulls.count > 0) {
        offer_hulls(queue);
    }
}
