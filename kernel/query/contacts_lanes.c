/* Contacts of small boxes. The bit planes say which boxes may meet anything, and narrow each to the
 * layers where it may; the packed list then gives the blocks. */
#include "query/contacts.h"
#include "query/probe.h"

/** A list entry is one byte of a cell's index, so one scan can tell this many rows apart. */
#define ROWS_PER_SCAN (256 / DIM)
#define PREFETCH_DISTANCE 8

/** The broad stage for some rows of one layer. Returns a bit for each match from entry `at` on. */
ALWAYS_INLINE uint32_t match_entries(const chunk_blocks *blocks, int at, int end, int low_x,
                                     int high_x) {
    uint32_t matches = lane_match_entries(blocks->list + at, low_x, high_x);
    return end - at >= LANE_BYTES ? matches : matches & ((1u << (end - at)) - 1);
}

ALWAYS_INLINE int scan_list(const chunk_blocks *blocks, const int low[3], const int high[3],
                            uint16_t *cells) {
    int count = 0;
    for (int y = low[1]; y <= high[1]; y++) {
        for (int z = low[2]; z <= high[2]; z += ROWS_PER_SCAN) {
            const int row = y * DIM + z,
                      end = blocks->row_start[row + min_i64(high[2] - z + 1, ROWS_PER_SCAN)];
            for (int at = blocks->row_start[row]; at < end; at += LANE_BYTES) {
                FOR_LANES (entry, match_entries(blocks, at, end, low[0], high[0])) {
                    cells[count++] =
                        (uint16_t)(row * DIM +
                                   (uint8_t)(blocks->list[at + (int)entry] - row * DIM));
                }
            }
        }
    }
    return count;
}

int LANE_NAME(scan_list)(const chunk_blocks *blocks, const int low[3], const int high[3],
                         uint16_t *cells) {
    return scan_list(blocks, low, high, cells);
}

/** The most cells that a probe and the owners of its overhangs can span. */
#define MAX_SCANNED ((PROBE_WIDTH + 2) * (WORD_HEIGHT + 2) * (PROBE_WIDTH + 2))

enum { SCAN_NONE, SCAN_CUBES, SCAN_SHAPES };

/** The rows of a tile that need more work, in order. */
typedef struct busy_rows {
    uint32_t row[TILE_BUFFER];
    int32_t scan[TILE_BUFFER];
    /** The cells to scan: the chunk of the lowest, and low + 256 * high from its corner. */
    int32_t chunk[3][TILE_BUFFER], cells[3][TILE_BUFFER];
    /** For SCAN_SHAPES, the core in grid steps from that corner. */
    int32_t min[3][TILE_BUFFER], max[3][TILE_BUFFER];
    const chunk_record *record[TILE_BUFFER];
    int count;
} busy_rows;

/** Brings `low` and `high` in to the layers that hold a mark, and where cells are special, out to
 *  the blocks that may overhang them. */
ALWAYS_INLINE void choose_cells(const usage *used, const lane_probe *probe, lane_i32 low[3],
                                lane_i32 high[3]) {
    lane_i32 marks = lane_int(0);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        marks |= probe->cubes[z] | probe->special[z];
    }
    low[1] = probe->corner[1] + lane_lowest_bit(merge_columns(marks));
    high[1] = probe->corner[1] + lane_highest_bit(merge_columns(marks));
    for (int a = 0; a < 3 && mask_any(probe->doubt); a++) {
        low[a] -= lane_flag(probe->doubt, used->reach_up[a]);
        high[a] += lane_flag(probe->doubt, used->reach_down[a]);
    }
}

ALWAYS_INLINE void find_busy_rows(const query *asked, size_t first, int count, busy_rows *busy) {
    const lane_world view = lane_world_of(asked->scene.world);
    lane_halves sizes = common_halves(asked->half);
    int found = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        lane_place center = load_places(&asked->position, rows);
        lane_i32 low[3], high[3];
        update_halves(&sizes, &asked->halves, rows);
        core_cells(center.local, sizes.half, low, high);
        lane_probe probe = probe_cells(&view, center.chunk, low, high, center.usable & sizes.small,
                                       asked->scene.sensors);
        const lane_mask known = center.usable & sizes.small & probe.fits,
                        scans = known & (probe.any_cube | probe.doubt),
                        plain = mask_without(rows_trust_cubes(asked, rows), probe.doubt);
        const lane_mask wanted =
            mask_without(mask_first(rows.count),
                         asked->scene.entities ? mask_where(false) : mask_without(known, scans));
        store_elements(asked->out.flags, 0, 1, rows, lane_int(0));
        choose_cells(&view.world->usage, &probe, low, high);
        const lane_packing packing = lane_packing_of(wanted);
        lane_pack(busy->row + found,
                  row_numbers(rows) | lane_flag(known, (int32_t)ROW_CLEAR_OF_BLOCKS), packing);
        lane_pack(
            busy->scan + found,
            lane_select(scans, lane_select(plain, lane_int(SCAN_CUBES), SCAN_SHAPES), SCAN_NONE),
            packing);
        FOR_AXES (a) {
            const lane_i32 corner = low[a] & ~DIM_MASK;
            lane_pack(busy->chunk[a] + found, center.chunk[a] + (low[a] >> DIM_BITS), packing);
            lane_pack(busy->cells[a] + found, (low[a] - corner) | (high[a] - corner) << 8, packing);
            if (mask_any(mask_without(scans, plain))) {
                const lane_i32 at = center.local[a] - corner * GRID_ONE;
                lane_pack(busy->min[a] + found, at - (sizes.half[a] - GRID_TOUCH), packing);
                lane_pack(busy->max[a] + found, at + (sizes.half[a] - GRID_TOUCH), packing);
            }
        }
        found += mask_count(wanted);
    }
    busy->count = found;
}

/** The narrow stage: whether busy row `i` meets a block, and by which part. */
ALWAYS_INLINE bool meets_block(const query *asked, const busy_rows *busy, int i,
                               const int64_t cell[3], tuff_block id, uint32_t *part) {
    const scene *seen = &asked->scene;
    const tuff_blocks *blocks = seen->world->blocks;
    const uint32_t row = busy->row[i] & ~ROW_CLEAR_OF_BLOCKS;
    const layer_rule rule = {RULE_QUERY, word_for_row(asked->row_layers, row, seen->rule.layers),
                             word_for_row(asked->row_masks, row, seen->rule.mask)};
    const sketch_span span = blocks->types[id].sketched;
    for (uint32_t number = span.first; number < span.first + span.count; number++) {
        const piece_sketch *sketch = &blocks->sketched.sketches[number];
        bool near = rule_accepts(&rule, &(surface){.layers = sketch->layers}) &
                    (seen->sensors | !(sketch->traits & SKETCH_SENSOR));
        FOR_AXES (a) {
            const int32_t corner = (int32_t)(cell[a] - (int64_t)busy->chunk[a][i] * DIM) * GRID_ONE;
            near &= (corner + sketch->min[a] <= busy->max[a][i]) &
                    (corner + sketch->max[a] > busy->min[a][i]);
        }
        if (near) {
            *part = sketch->traits & SKETCH_PART;
            return !(sketch->sloped || sketch->traits & SKETCH_ROUGH) ||
                   tuff_contact_block(asked, row, cell, id, part);
        }
    }
    return false;
}

ALWAYS_INLINE void list_chunk(const query *asked, const busy_rows *busy, int i,
                              const chunk_record *chunk, const int low[3], const int high[3],
                              list_sink *sink) {
    const uint32_t row = busy->row[i] & ~ROW_CLEAR_OF_BLOCKS;
    const bool plain = busy->scan[i] == SCAN_CUBES;
    uint16_t cells[MAX_SCANNED];
    int count = 0;
    if (chunk->blocks) {
        count = scan_list(chunk->blocks, low, high, cells);
    } else {
        const range all = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
        FOR_RANGE (at, all) {
            cells[count++] = (uint16_t)cell_index_of(at);
        }
    }
    for (const uint16_t *index = cells; index < cells + count; index++) {
        const tuff_block id = chunk_get(chunk, *index);
        const int64_t cell[3] = {chunk->at[0] * DIM + (*index & DIM_MASK),
                                 chunk->at[1] * DIM + (*index >> 2 * DIM_BITS),
                                 chunk->at[2] * DIM + (*index >> DIM_BITS & DIM_MASK)};
        uint32_t part = 0;
        /* The list also holds sensors, and blocks with no collision. */
        if (plain ? block_has(asked->scene.world->blocks, id, MARK_SOLID)
                  : meets_block(asked, busy, i, cell, id, &part)) {
            append_contact(sink, row, (tuff_cell){cell[0], cell[1], cell[2]}, id, (uint8_t)part,
                           TUFF_NO_ENTITY);
        }
    }
}

/** The chunk stage. */
ALWAYS_INLINE void list_blocks(const query *asked, const busy_rows *busy, int i, list_sink *sink) {
    int low[3], high[3];
    FOR_AXES (a) {
        low[a] = busy->cells[a][i] & 0xFF;
        high[a] = busy->cells[a][i] >> 8;
    }
    if ((high[0] | high[1] | high[2]) < DIM) {
        if (busy->record[i]) {
            list_chunk(asked, busy, i, busy->record[i], low, high, sink);
        }
        return;
    }
    const range steps = {{0, 0, 0},
                         {high[0] >> DIM_BITS, high[1] >> DIM_BITS, high[2] >> DIM_BITS}};
    FOR_RANGE (step, steps) {
        int64_t at[3];
        int from[3], to[3];
        FOR_AXES (a) {
            at[a] = busy->chunk[a][i] + step[a];
            from[a] = step[a] ? 0 : low[a];
            to[a] = (int)min_i64(high[a] - step[a] * DIM, DIM_MASK);
        }
        const chunk_record *chunk = directory_find(&asked->scene.world->chunks, at);
        if (chunk) {
            list_chunk(asked, busy, i, chunk, from, to, sink);
        }
    }
}

/** A scan is three loads that each wait for the last, so they are started well ahead. */
ALWAYS_INLINE void prefetch_row(const busy_rows *busy, int i, bool entries) {
    const chunk_blocks *blocks =
        i < busy->count && busy->record[i] ? busy->record[i]->blocks : NULL;
    if (blocks) {
        int index = cell_index(busy->cells[0][i] & DIM_MASK, busy->cells[1][i] & DIM_MASK,
                               busy->cells[2][i] & DIM_MASK);
        if (entries) {
            __builtin_prefetch(blocks->list + blocks->row_start[index / DIM]);
        } else {
            __builtin_prefetch(blocks->row_start + index / DIM);
            __builtin_prefetch(blocks->ids + index);
            __builtin_prefetch(blocks->ids + (index + DIM) % CHUNK_CELLS);
            if (busy->scan[i] == SCAN_SHAPES) {
                __builtin_prefetch(blocks->ids + (index + CHUNK_ROWS) % CHUNK_CELLS);
            }
        }
    }
}

void LANE_NAME(find_contacts)(const void *data, size_t first, int count, list_sink *sink) {
    const contact_job *job = data;
    const query *asked = &job->query;
    const tuff_world *world = asked->scene.world;
    busy_rows busy;
    find_busy_rows(asked, first, count, &busy);
    for (int i = 0; i < busy.count; i++) {
        busy.record[i] =
            busy.scan[i] == SCAN_NONE
                ? NULL
                : directory_find(&world->chunks, (int64_t[3]){busy.chunk[0][i], busy.chunk[1][i],
                                                              busy.chunk[2][i]});
    }
    list_sink own = *sink;
    for (int i = 0; i < busy.count; i++) {
        prefetch_row(&busy, i + 2 * PREFETCH_DISTANCE, false);
        prefetch_row(&busy, i + PREFETCH_DISTANCE, true);
        const size_t before = own.count;
        const bool scans = busy.scan[i] != SCAN_NONE;
        if (scans) {
            list_blocks(asked, &busy, i, &own);
        }
        if (!scans || asked->scene.entities) {
            sink->count = own.count;
            tuff_contact_row(job, busy.row[i], sink);
            own.count = sink->count;
        }
        if (scans && asked->out.flags) {
            asked->out.flags[busy.row[i] & ~ROW_CLEAR_OF_BLOCKS] =
                own.count > before ? TUFF_HIT : 0;
        }
    }
    sink->count = own.count;
}
