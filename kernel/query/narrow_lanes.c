#include "query/narrow.h"

/** Appends some of a vector of entries to a queue, which may be the one that they are in. */
ALWAYS_INLINE int pass_on(const narrow_queue *from, int at, int carried, lane_mask mask,
                          const lane_i32 cell[3], const lane_i32 *rest, int rest_count,
                          narrow_queue *to, int count) {
    const lane_packing packing = lane_packing_of(mask);
    for (int i = 0; i < carried; i++) {
        lane_pack(to->carried[i] + count, lane_load(from->carried[i] + at), packing);
    }
    FOR_AXES (a) {
        lane_pack(to->cell[a] + count, cell[a], packing);
    }
    UNROLLED
    for (int i = 0; i < rest_count; i++) {
        lane_pack(to->rest[i] + count, rest[i], packing);
    }
    return count + mask_count(mask);
}

ALWAYS_INLINE void queued_cells(const narrow_queue *queue, int at, lane_i32 cell[3]) {
    FOR_AXES (a) {
        cell[a] = lane_load(queue->cell[a] + at);
    }
}

ALWAYS_INLINE lane_i32 rule_word(const char *by_row, lane_i32 row, tuff_layers common) {
    return by_row ? lane_gather_bytes(by_row, row * 4) : lane_int((int32_t)common);
}

/** Reads the sketches whose first quads are listed, and leaves live those that their rows see. */
ALWAYS_INLINE void read_sketches(const narrow_stage *stage, const int32_t quads[LANES],
                                 const lane_i32 cell[3], lane_pieces *pieces) {
    const scene *seen = stage->seen;
    const piece_sketch *table = seen->world->blocks->sketched.sketches;
    lane_i32 low[4], high[4], face[4];
    lane_gather_records(table->min, quads, low);
    lane_gather_records(table->max, quads, high);
    lane_gather_quads(table->slope, quads, pieces->slope);
    lane_gather_records(&table->layers, quads, face);
    FOR_AXES (a) {
        pieces->corner[a] = cell[a] * GRID_ONE - pieces->carried[CARRY_CENTER + a];
        pieces->min[a] = pieces->corner[a] + low[a];
        pieces->max[a] = pieces->corner[a] + high[a];
    }
    pieces->sketch = lane_load(quads) / SKETCH_QUADS;
    pieces->traits = low[3];
    pieces->layers = face[0];
    const lane_i32 row = lane_select(pieces->live, pieces->carried[CARRY_ROW], 0);
    const lane_mask sensor = lane_nonzero(pieces->traits & SKETCH_SENSOR);
    const lane_mask accepted =
        ((sensor & mask_where(seen->sensors)) | mask_without(mask_where(seen->solids), sensor)) &
        lane_rule_accepts(seen->rule.kind, rule_word(stage->row_layers, row, seen->rule.layers),
                          rule_word(stage->row_masks, row, seen->rule.mask), face[0],
                          seen->rule.kind == RULE_AUDIO ? high[3] : face[1]);
    pieces->live &= accepted | lane_equal(pieces->sketch, UNKNOWN_SKETCH);
}

/** Each pass tests the next piece of every block that has one left. */
static void test_blocks(narrow_stage *stage) {
    narrow_queue *blocks = &stage->blocks;
    const int carried = stage->carried;
    for (int left = blocks->count, kept = 0; left > 0; left = kept, kept = 0) {
        lane_store(blocks->rest[0] + left, lane_int(0));
        for (int at = 0; at < left; at += LANES) {
            const lane_mask live = mask_first(left - at);
            lane_pieces pieces;
            lane_i32 cell[3];
            pieces.live = live;
            for (int i = 0; i < carried; i++) {
                pieces.carried[i] = lane_load(blocks->carried[i] + at);
            }
            queued_cells(blocks, at, cell);
            read_sketches(stage, blocks->rest[0] + at, cell, &pieces);
            stage->test(stage->user, &pieces);
            const lane_i32 rest[2] = {lane_load(blocks->rest[0] + at) + SKETCH_QUADS,
                                      lane_load(blocks->rest[1] + at)};
            kept = pass_on(blocks, at, carried, live & lane_less(rest[0], rest[1]), cell, rest, 2,
                           blocks, kept);
        }
    }
    blocks->count = 0;
}

/** Where the blocks lie that reach the queued cells as this neighbour of theirs. */
ALWAYS_INLINE void load_owners(const narrow_queue *cells, int at, int neighbor, lane_i32 cell[3]) {
    FOR_AXES (a) {
        cell[a] = lane_load(cells->cell[a] + at) - neighbor_offset(neighbor, a);
    }
}

/** Queues the blocks that reach the queued cells as one of their neighbours, or as themselves. The
 *  ids are read in a loop of their own, so that its cache misses overlap. */
static void find_blocks(narrow_stage *stage, int neighbor) {
    const tuff_world *world = stage->seen->world;
    const lane_world view = lane_world_of(world);
    const uint32_t *record_table = directory_table(&world->chunks, RECORD_TABLE);
    const narrow_queue *cells = &stage->cells;
    const int count = cells->count;
    int32_t records[QUEUE_ROOM], indices[QUEUE_ROOM], firsts[QUEUE_ROOM], ends[QUEUE_ROOM];
    for (int at = 0; at < count; at += LANES) {
        lane_i32 cell[3];
        lane_mask inside;
        load_owners(cells, at, neighbor, cell);
        const lane_i32 chunk[3] = {cell[0] >> DIM_BITS, cell[1] >> DIM_BITS, cell[2] >> DIM_BITS};
        lane_i32 record = lane_gather(record_table, window_slot(&view, chunk, &inside));
        lane_store(records + at, lane_select(inside, record, view.outliers ? -1 : 0));
        lane_store(indices + at, ((cell[1] & DIM_MASK) * DIM + (cell[2] & DIM_MASK)) * DIM +
                                     (cell[0] & DIM_MASK));
    }
    for (int i = 0; i < count; i++) {
        const chunk_record *chunk = records[i] > 0 ? &world->chunks.records[records[i] - 1] : NULL;
        indices[i] = chunk ? chunk_get(chunk, indices[i]) : TUFF_AIR;
    }
    for (int i = 0; i < count; i++) {
        const block_type *type = &world->blocks->types[indices[i]];
        const uint32_t reaches =
            (type->marked[SOLID_PLANE] | type->marked[SPECIAL_PLANE]) >> neighbor & 1;
        firsts[i] = (int32_t)type->sketched.first;
        ends[i] = (int32_t)(type->sketched.first + type->sketched.count * reaches);
    }
    for (int at = 0; at < count; at += LANES) {
        const lane_mask unknown = lane_less(lane_load(records + at), 0);
        const lane_i32 rest[2] = {
            lane_select(unknown, lane_int(UNKNOWN_SKETCH), lane_load(firsts + at)) * SKETCH_QUADS,
            lane_select(unknown, lane_int(UNKNOWN_SKETCH + 1), lane_load(ends + at)) *
                SKETCH_QUADS};
        lane_i32 cell[3];
        load_owners(cells, at, neighbor, cell);
        stage->blocks.count =
            pass_on(cells, at, stage->carried, mask_first(count - at) & lane_less(rest[0], rest[1]),
                    cell, rest, 2, &stage->blocks, stage->blocks.count);
        if (stage->blocks.count > QUEUE_ROWS - LANES) {
            test_blocks(stage);
        }
    }
}

static void open_cells(narrow_stage *stage) {
    for (uint32_t left = stage->seen->world->usage.reached; left; left &= left - 1) {
        find_blocks(stage, __builtin_ctz(left));
    }
    stage->cells.count = 0;
}

/** Each pass takes the first cell out of every probe that has one left. */
void LANE_NAME(narrow_open_probes)(narrow_stage *stage) {
    narrow_queue *probes = &stage->probes;
    const int carried = stage->carried;
    for (int left = probes->count, kept = 0; left > 0; left = kept, kept = 0) {
        for (int at = 0; at < left; at += LANES) {
            const lane_mask live = mask_first(left - at);
            lane_i32 corner[3], cell[3], words[PROBE_WIDTH], any = lane_int(0);
            queued_cells(probes, at, corner);
            UNROLLED
            for (int z = 0; z < PROBE_WIDTH; z++) {
                words[z] = lane_load(probes->rest[z] + at);
            }
            first_cube(corner, words, cell);
            UNROLLED
            for (int z = 0; z < PROBE_WIDTH; z++) {
                words[z] &= words[z] - lane_flag(lane_equal(cell[2] - corner[2], z), 1);
                any |= words[z];
            }
            stage->cells.count = pass_on(probes, at, carried, live, cell, NULL, 0, &stage->cells,
                                         stage->cells.count);
            if (mask_any(live & lane_nonzero(any))) {
                kept = pass_on(probes, at, carried, live & lane_nonzero(any), corner, words,
                               PROBE_WIDTH, probes, kept);
            }
            if (stage->cells.count > QUEUE_ROWS - LANES) {
                open_cells(stage);
            }
        }
    }
    probes->count = 0;
}

void LANE_NAME(narrow_flush)(narrow_stage *stage) {
    if (stage->probes.count + stage->cells.count + stage->blocks.count > 0) {
        LANE_NAME(narrow_open_probes)(stage);
        open_cells(stage);
        test_blocks(stage);
    }
}
