/* The candidate queue: from occupancy bits to cells, from cells to their types, and from those to
 * pieces. A row has few of each, so those of many rows wait side by side until they fill vectors.
 * Cells are counted from the corner of their row's chunk. */
#ifndef TUFF_BROAD_QUEUE_H
#define TUFF_BROAD_QUEUE_H

#include "broad/probe.h"

#define QUEUE_ROWS 128
/** A probe adds up to a vector for each of its words before the queue is looked at. */
#define QUEUE_ROOM (QUEUE_ROWS + (PROBE_WIDTH + 1) * LANES)

/* In a cell's `first`: whether only a block that overhangs is wanted, or also the blocks that may
 * overhang the cell. */
enum { CELL_ALONE, OVERHANGS_ONLY, CELL_AND_OWNERS };

typedef struct cell_queue {
    _Alignas(64) int32_t row[QUEUE_ROOM];
    int32_t cell[3][QUEUE_ROOM];
    /** `first` holds a word's bits, or a range's size less one, a byte for each axis. For a block,
     * these are its next piece and their end. */
    int32_t first[QUEUE_ROOM], end[QUEUE_ROOM];
    int count;
} cell_queue;

typedef struct candidate_queue {
    cell_queue ranges, cube_words, partial_words, cubes, cells, blocks, branches, hulls;
    search *finder;
    world_view view;
    const range *fence; /**< If set, only the pieces that reach into these cells are offered. */
    bool travels;       /**< Its rows do, so a tree of pieces is searched along their paths. */
} candidate_queue;

ALWAYS_INLINE void begin_queue(candidate_queue *queue, search *finder, bool travels) {
    queue->ranges.count = queue->cube_words.count = queue->partial_words.count =
        queue->cubes.count = queue->cells.count = queue->blocks.count = queue->branches.count =
            queue->hulls.count = 0;
    queue->finder = finder;
    queue->view = view_of(finder->scene, finder->rows);
    queue->fence = NULL;
    queue->travels = travels;
}

/** Offers all that is waiting. */
void LANE_NAME(flush_queue)(candidate_queue *queue);
/* Each of these empties one queue into the next. */
void LANE_NAME(open_words)(candidate_queue *queue, cell_queue *words);
void LANE_NAME(open_cells)(candidate_queue *queue);
void LANE_NAME(offer_cubes)(candidate_queue *queue);
void LANE_NAME(open_ranges)(candidate_queue *queue);
/** Offers the missing chunks that hold any cell from `low` to `high`, a probe's worth at most. */
void LANE_NAME(offer_missing)(candidate_queue *queue, const lane_mask *mask,
                              const int32_t row[LANES], const lane_i32 low[3],
                              const lane_i32 high[3]);
/** Queues all in a range of cells of any size, for one row. False once the row is finished. */
bool LANE_NAME(queue_range)(candidate_queue *queue, int32_t row, range cells);
/** Where the bounds of each candidate's row, which need not travel, may still meet it, and when. */
unsigned LANE_NAME(may_meet)(const candidate_queue *queue, const candidates *found,
                             float times[LANES]);
/** The cells that a row's bounds touch between two times. */
range LANE_NAME(cells_on_path)(const tile *rows, int32_t row, double begin, double end);

/** A little more than a range of cells, in the first lane. `rows` receives the row. */
ALWAYS_INLINE candidates box_around_cells(int32_t row, const range *cells, int32_t rows[LANES]) {
    candidates box = {.live = mask_first(1), .row = rows, .owner = OWNER_MISSING};
    lane_store(rows, lane_int(row));
    FOR_AXES (a) {
        const int32_t size = (int32_t)(cells->max[a] - cells->min[a] + 1);
        box.box.cell[a] = lane_int((int32_t)cells->min[a] + size / 2);
        box.box.spread[a] = lane_int(size / 2);
        box.box.min[a] = lane_int(-GRID_ONE / 4);
        box.box.max[a] = lane_int(size % 2 * GRID_ONE + GRID_ONE / 4);
    }
    return box;
}

ALWAYS_INLINE void push_cells(cell_queue *to, lane_mask mask, lane_i32 row, const lane_i32 cell[3],
                              const lane_i32 *first, const lane_i32 *end) {
    const lane_packing packing = lane_packing_of(mask);
    const int count = to->count;
    lane_pack(to->row + count, row, packing);
    FOR_AXES (a) {
        lane_pack(to->cell[a] + count, cell[a], packing);
    }
    if (first) {
        lane_pack(to->first + count, *first, packing);
    }
    if (end) {
        lane_pack(to->end + count, *end, packing);
    }
    to->count = count + mask_count(mask);
}

/** Gives the lanes past the last harmless numbers. */
ALWAYS_INLINE void pad_cells(cell_queue *queue) {
    if (LANES > 1) {
        const lane_i32 none = lane_int(0);
        lane_store(queue->row + queue->count, none);
        lane_store(queue->first + queue->count, none);
    }
}

ALWAYS_INLINE void load_cells(const cell_queue *from, int at, lane_i32 cell[3]) {
    FOR_AXES (a) {
        cell[a] = lane_load(from->cell[a] + at);
    }
}

/** Reads pieces by number, and leaves live those that their rows see. */
ALWAYS_INLINE void load_pieces(const search *finder, lane_i32 row, const int32_t numbers[LANES],
                               candidates *found) {
    const scene *seen = finder->scene;
    const packed_piece *table = seen->blocks->pieces.pieces;
    const lane_i32 number = lane_load(numbers);
    lane_f32 words[2][4];
    lane_i32 low[4], high[4], other_mask = lane_int(0);
    lane_gather_spaced_quads(table->min, PIECE_QUADS, numbers, words[0]);
    lane_gather_spaced_quads(table->max, PIECE_QUADS, numbers, words[1]);
    lane_bits_of_quads(words[0], low);
    lane_bits_of_quads(words[1], high);
    if (seen->rule.kind != RULE_QUERY && mask_any(lane_nonzero(low[3] & PIECE_MASKED))) {
        other_mask = lane_gather(seen->rule.kind == RULE_AUDIO ? &table->audio_mask : &table->mask,
                                 number * (PIECE_QUADS * 4));
    }
    FOR_AXES (a) {
        found->box.min[a] = low[a];
        found->box.max[a] = high[a];
    }
    found->piece = number;
    found->traits = low[3];
    found->layers = high[3];
    const lane_mask sensor = lane_nonzero(low[3] & PIECE_SENSOR);
    found->live &=
        ((sensor & mask_where(seen->sensors)) | mask_without(mask_where(seen->solids), sensor)) &
        rows_accept(finder, row, high[3], other_mask);
}

ALWAYS_INLINE void queue_cubes(candidate_queue *queue, lane_mask mask, lane_i32 row,
                               const lane_i32 cell[3]) {
    push_cells(&queue->cubes, mask, row, cell, NULL, NULL);
    if (queue->cubes.count >= QUEUE_ROWS) {
        LANE_NAME(offer_cubes)(queue);
    }
}

ALWAYS_INLINE void queue_cells(candidate_queue *queue, lane_mask mask, lane_i32 row,
                               const lane_i32 cell[3], int32_t wanted) {
    const lane_i32 first = lane_int(wanted);
    push_cells(&queue->cells, mask, row, cell, &first, NULL);
    if (queue->cells.count >= QUEUE_ROWS) {
        LANE_NAME(open_cells)(queue);
    }
}

ALWAYS_INLINE void queue_words(candidate_queue *queue, cell_queue *to, lane_mask mask, lane_i32 row,
                               const lane_i32 corner[3], const lane_i32 words[PROBE_WIDTH]) {
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        const lane_mask some = mask & lane_nonzero(words[z]);
        if (z < 2 || mask_any(some)) {
            push_cells(to, some, row, (const lane_i32[3]){corner[0], corner[1], corner[2] + z},
                       &words[z], NULL);
        }
    }
    if (to->count >= QUEUE_ROWS) {
        LANE_NAME(open_words)(queue, to);
    }
}

/** Queues a probe's partial cells, and whatever may overhang them. */
ALWAYS_INLINE void queue_partial(candidate_queue *queue, lane_mask mask, lane_i32 row,
                                 const lane_probe *probe) {
    if (mask_any(mask & probe->any_partial)) {
        queue_words(queue, &queue->partial_words, mask, row, probe->corner, probe->partial);
    }
}

#endif
