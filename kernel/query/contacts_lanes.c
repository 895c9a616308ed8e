/* Contacts among plain cubes. The bit planes say which boxes meet anything, and narrow each to the
 * layers where it does; the packed list then gives the blocks. */
#include "query/contacts.h"
#include "query/probe.h"

/** A list entry is one byte of a cell's index, so one scan can tell this many rows apart. */
#define ROWS_PER_SCAN (256 / DIM)
#define PREFETCH_DISTANCE 8

/** The broad stage for some rows of one layer. Returns a bit for each match from entry `at` on. */
ALWAYS_INLINE uint32_t match_entries(const chunk_blocks *blocks, int at, int end, int low_x,
                                     int high_x) {
    uint32_t matches = lane_match_entries(blocks->list + at, low_x, high_x);
    return LANE_BYTES == 1 || end - at >= LANE_BYTES ? matches : matches & ((1u << (end - at)) - 1);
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

/** The rows of a tile that need more work, in order. */
typedef struct busy_rows {
    uint32_t row[TILE_BUFFER];
    /** The cells to scan: the chunk of the lowest, and low + 256 * high from its corner. Negative
     * when the row takes the general path. */
    int32_t chunk[3][TILE_BUFFER], cells[3][TILE_BUFFER];
    const chunk_record *record[TILE_BUFFER];
    int count;
} busy_rows;

/** Brings `low` and `high` in to the layers that hold a cube. */
ALWAYS_INLINE void narrow_to_cubes(const lane_probe *probe, lane_i32 low[3], lane_i32 high[3]) {
    lane_i32 layers =
        merge_columns(probe->cubes[0] | probe->cubes[1] | probe->cubes[2] | probe->cubes[3]);
    low[1] = probe->corner[1] + lane_lowest_bit(layers);
    high[1] = probe->corner[1] + lane_highest_bit(layers);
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
        lane_mask plain = mask_without(center.usable & sizes.small & probe.fits, probe.doubt),
                  clear = mask_without(plain, probe.any_cube);
        lane_mask scans = plain & probe.any_cube & rows_trust_cubes(asked, rows);
        lane_mask wanted =
            mask_without(mask_first(rows.count), asked->scene.entities ? mask_where(false) : clear);
        store_elements(asked->out.flags, 0, 1, rows, lane_flag(scans, TUFF_HIT));
        narrow_to_cubes(&probe, low, high);
        lane_packing packing = lane_packing_of(wanted);
        lane_pack(busy->row + found,
                  row_numbers(rows) | lane_flag(clear | scans, (int32_t)ROW_CLEAR_OF_BLOCKS),
                  packing);
        FOR_AXES (a) {
            lane_i32 corner = low[a] & ~DIM_MASK;
            lane_pack(busy->chunk[a] + found, center.chunk[a] + (low[a] >> DIM_BITS), packing);
            lane_pack(busy->cells[a] + found,
                      lane_select(scans, (low[a] - corner) | (high[a] - corner) << 8, -1), packing);
        }
        found += mask_count(wanted);
    }
    busy->count = found;
}

ALWAYS_INLINE void list_chunk(const tuff_world *world, const chunk_record *chunk, const int low[3],
                              const int high[3], uint32_t row, list_sink *sink) {
    uint16_t cells[PROBE_WIDTH * WORD_HEIGHT * PROBE_WIDTH];
    int count = 0;
    if (chunk->blocks) {
        count = scan_list(chunk->blocks, low, high, cells);
    } else {
        const range all = {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
        FOR_RANGE (at, all) {
            cells[count++] = (uint16_t)cell_index_of(at);
        }
    }
    for (int i = 0; i < count; i++) {
        /* The list also holds sensors, and blocks with no collision. */
        tuff_block id = chunk_get(chunk, cells[i]);
        if (block_has(world->blocks, id, MARK_SOLID)) {
            tuff_cell cell = {chunk->at[0] * DIM + (cells[i] & DIM_MASK),
                              chunk->at[1] * DIM + (cells[i] >> 2 * DIM_BITS),
                              chunk->at[2] * DIM + (cells[i] >> DIM_BITS & DIM_MASK)};
            append_contact(sink, row, cell, id, 0, TUFF_NO_ENTITY);
        }
    }
}

/** The chunk stage: a box this small reaches two chunks on each axis at most. */
ALWAYS_INLINE void list_cubes(const tuff_world *world, const busy_rows *busy, int i,
                              list_sink *sink) {
    const uint32_t row = busy->row[i] & ~ROW_CLEAR_OF_BLOCKS;
    int low[3], high[3];
    FOR_AXES (a) {
        low[a] = busy->cells[a][i] & 0xFF;
        high[a] = busy->cells[a][i] >> 8;
    }
    if ((high[0] | high[1] | high[2]) < DIM) {
        list_chunk(world, busy->record[i], low, high, row, sink);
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
        const chunk_record *chunk = directory_find(&world->chunks, at);
        if (chunk) {
            list_chunk(world, chunk, from, to, row, sink);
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
        }
    }
}

void LANE_NAME(find_contacts)(const void *data, size_t first, int count, list_sink *sink) {
    const contact_job *job = data;
    const query asked = job->query;
    const tuff_world *world = asked.scene.world;
    busy_rows busy;
    find_busy_rows(&asked, first, count, &busy);
    for (int i = 0; i < busy.count; i++) {
        busy.record[i] =
            busy.cells[0][i] < 0
                ? NULL
                : directory_find(&world->chunks, (int64_t[3]){busy.chunk[0][i], busy.chunk[1][i],
                                                              busy.chunk[2][i]});
    }
    list_sink own = *sink;
    for (int i = 0; i < busy.count; i++) {
        prefetch_row(&busy, i + 2 * PREFETCH_DISTANCE, false);
        prefetch_row(&busy, i + PREFETCH_DISTANCE, true);
        bool scans = busy.cells[0][i] >= 0;
        if (scans) {
            list_cubes(world, &busy, i, &own);
        }
        if (!scans || asked.scene.entities) {
            sink->count = own.count;
            tuff_contact_row(job, busy.row[i], sink);
            own.count = sink->count;
        }
        if (scans && asked.out.flags) {
            asked.out.flags[busy.row[i] & ~ROW_CLEAR_OF_BLOCKS] = TUFF_HIT;
        }
    }
    sink->count = own.count;
}
