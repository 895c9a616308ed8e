/* The chunk stage of contact lists: cuts each row's cells into strips. For a row that fits a probe,
 * the occupancy bits leave out the strips where nothing can be met. */
#include "broad/queue.h"
#include "query/contact_stream.h"
#include "simd/backend.h"

/** What the probes of a tile's rows found. */
typedef struct probed_rows {
    /** The row's chunk; then its probe's corner and its last X and Z from there, a byte each
     *  but for the last two, which share one. */
    quad probe[TILE_BUFFER];
    /** For each two Z, the words of cubes and then the partial ones. */
    quad words[PROBE_WIDTH / 2][TILE_BUFFER];
    bool any_deep; /**< Otherwise only the first two Z have any bit. */
    /** The names of a row's first four strips: 32 times the row, plus the strip's bit. */
    quad names[TILE_BUFFER];
    /** A bit for each strip in the list's order; or none if the row is too large. */
    int32_t strips[TILE_BUFFER];
    row_list busy; /**< The rows that may meet a block. */
} probed_rows;

/** A probe lies in up to two chunks on each axis. This many of its cells lie in the first. */
ALWAYS_INLINE lane_i32 cells_in_first_chunk(lane_i32 corner) {
    return DIM - (corner & DIM_MASK);
}

ALWAYS_INLINE lane_i32 swap_bits(lane_i32 word, int32_t lower, int apart) {
    const lane_i32 differing = (word ^ word >> apart) & lower;
    return word ^ differing ^ differing << apart;
}

/** Bit 16z + 8x + y is for layer y in chunk (x, z). But where the upper four layers lie in other
 *  chunks they come last, and it is bit 16(y / 4) + 8z + 4x + y % 4. */
ALWAYS_INLINE lane_i32 strips_of_probe(const lane_probe *probe) {
    const lane_i32 near_rows = cells_in_first_chunk(probe->corner[2]),
                   near_columns = bits_for_x(
                       lane_int(0),
                       lane_min(cells_in_first_chunk(probe->corner[0]), PROBE_WIDTH) - 1);
    lane_i32 near = probe->cubes[0] | probe->partial[0], far = lane_int(0);
    UNROLLED
    for (int z = 1; z < PROBE_WIDTH; z++) {
        const lane_i32 word = probe->cubes[z] | probe->partial[z],
                       is_near = lane_flag(lane_greater(near_rows, z), -1);
        near |= word & is_near;
        far |= word & ~is_near;
    }
    const lane_i32 strips =
        merge_columns(near & near_columns) | merge_columns(near & ~near_columns) << 8 |
        merge_columns(far & near_columns) << 16 | merge_columns(far & ~near_columns) << 24;
    return lane_select(lane_less(cells_in_first_chunk(probe->corner[1]), WORD_HEIGHT),
                       swap_bits(swap_bits(strips, 0x00F000F0, 4), 0x0000FF00, 8), strips);
}

ALWAYS_INLINE bool overhangs_sideways(const usage *used) {
    return used->reach_up[0] | used->reach_up[2] | used->reach_down[0] | used->reach_down[2];
}

ALWAYS_INLINE void cells_of_rows(const search *finder, int at, lane_i32 low[3], lane_i32 high[3]) {
    lane_i32 center[4];
    lane_f32 half[4];
    int32_t rows[LANES];
    lane_store(rows, lane_numbers() + at);
    lane_load_records(finder->rows->center + at, center);
    read_extents(finder, rows, half);
    cells_of_core(center, half, low, high);
}

/** Where blocks overhang sideways, the probe takes in the cells that they could do so from. */
ALWAYS_INLINE void aim_rows(const contact_stream *stream, const world_view *view, int at,
                            probe_aim *aim, lane_i32 home[4], lane_i32 *width, probe_batch *batch) {
    const scene *seen = stream->search.scene;
    const tile *rows = stream->search.rows;
    lane_i32 low[3], high[3];
    lane_load_records(rows->chunk + at, home);
    cells_of_rows(&stream->search, at, low, high);
    const bool sideways = overhangs_sideways(&seen->usage);
    for (int a = 0; UNLIKELY(sideways) && a < 3; a += 2) {
        low[a] -= seen->usage.reach_up[a];
        high[a] += seen->usage.reach_down[a];
    }
    aim_probe(seen, view, lane_numbers() + at, home, low, high,
              lane_less(lane_load(rows->kind + at), COLLIDER_INVALID), aim, batch);
    aim->across = sideways ? aim->owners : aim->across;
    /* The world's edge may have cut a wider row down to fit. */
    *width = lane_min(high[0] - aim->corner[0], PROBE_WIDTH - 1);
}

/** Of the cells that were taken in so, only partial ones matter, and only if the row's own cells
 *  have a partial one too. */
ALWAYS_INLINE void trim_probe(const search *finder, int at, lane_probe *probe) {
    lane_i32 low[3], high[3], partial = lane_int(0);
    cells_of_rows(finder, at, low, high);
    FOR_AXES (a) {
        low[a] = lane_max(low[a] - probe->corner[a], 0);
        high[a] = lane_min(high[a] - probe->corner[a], a == 1 ? WORD_HEIGHT - 1 : PROBE_WIDTH - 1);
    }
    const lane_i32 across = bits_for_x(low[0], high[0]) & bits_for_y(low[1], high[1]);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        const lane_i32 own = lane_keep(lane_at_most(low[2], z) & lane_at_least(high[2], z), across);
        probe->cubes[z] &= own;
        partial |= probe->partial[z] & own;
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        probe->partial[z] &= lane_flag(lane_nonzero(partial), -1);
    }
}

ALWAYS_INLINE void keep_words(probed_rows *probed, int at, const lane_probe *probe, bool is_deep) {
    if (is_deep && !probed->any_deep) {
        memset(probed->words[1], 0, (size_t)at * sizeof(quad));
        probed->any_deep = true;
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z += 2) {
        if (z == 0 || probed->any_deep) {
            lane_store_records(probed->words[z / 2] + at, probe->cubes[z], probe->cubes[z + 1],
                               probe->partial[z], probe->partial[z + 1]);
        }
    }
}

ALWAYS_INLINE void name_strips(probed_rows *probed, int at, lane_i32 strips) {
    lane_i32 names[4];
    lane_store(probed->strips + at, strips);
    UNROLLED
    for (int i = 0; i < 4; i++, strips &= strips - 1) {
        names[i] = (lane_numbers() + at) * 32 + lane_lowest_bit(strips);
    }
    store_whole_quads(probed->names + at, names, names[3]);
}

static void probe_rows(const contact_stream *stream, int count, probed_rows *probed) {
    const scene *seen = stream->search.scene;
    const tile *rows = stream->search.rows;
    const world_view view = view_of(seen, rows);
    probe_aim aims[AIMED_VECTORS];
    lane_i32 widths[AIMED_VECTORS], homes[AIMED_VECTORS][4];
    probe_batch batch;
    batch.count = 0;
    clear_list(&probed->busy);
    probed->any_deep = false;
    for (int done = 0; done < count; done += AIMED_ROWS) {
        const int end = (int)min_i64(count, done + AIMED_ROWS);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            aim_rows(stream, &view, at, &aims[i], homes[i], &widths[i], &batch);
        }
        LANE_NAME(fetch_probes)(seen, &batch);
        for (int i = 0, at = done; at < end; i++, at += LANES) {
            const lane_i32 kind = lane_load(rows->kind + at);
            lane_probe probe = read_probe(seen, &aims[i]);
            if (UNLIKELY(overhangs_sideways(&seen->usage))) {
                trim_probe(&stream->search, at, &probe);
            }
            if (!all_upright(stream)) {
                UNROLLED
                for (int z = 0; z < PROBE_WIDTH; z++) {
                    const lane_i32 unsure =
                        lane_keep(lane_greater(kind, COLLIDER_BOX), probe.cubes[z]);
                    probe.cubes[z] ^= unsure;
                    probe.partial[z] |= unsure;
                }
            }
            const lane_i32 strips = strips_of_probe(&probe);
            const lane_mask busy = lane_nonzero(strips) |
                                   mask_without(lane_less(kind, COLLIDER_INVALID), aims[i].active);
            const lane_i32 *corner = probe.corner;
            store_whole_quads(probed->probe + at, homes[i],
                              (corner[0] & 0xFF) | (corner[1] & 0xFF) << 8 |
                                  (corner[2] & 0xFF) << 16 | (widths[i] & 3) << 24 |
                                  aims[i].depth << 28);
            keep_words(probed, at, &probe, aims[i].rows > 2);
            name_strips(probed, at, strips);
            add_rows(&probed->busy, busy, lane_numbers() + at);
        }
    }
}

/** One layer of a probe's cubes and of its partial cells, with cell (x, z) in bit 8x + z. */
ALWAYS_INLINE void read_layer(const probed_rows *probed, const int32_t *row, lane_i32 y,
                              lane_i32 layers[2]) {
    layers[0] = layers[1] = lane_int(0);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z += 2) {
        lane_i32 words[4];
        if (z == 0 || probed->any_deep) {
            lane_gather_records(probed->words[z / 2], row, words);
            UNROLLED
            for (int i = 0; i < 4; i++) {
                layers[i / 2] |= (words[i] >> y & EACH_BYTE) << (z + i % 2);
            }
        }
    }
}

/** Finds the chunks of a vector of strips, and starts to load where their rows begin. */
ALWAYS_INLINE void fetch_strips(const entry_places *places, strip_queue *strips, int at) {
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        const chunk_entry *entry = entry_at(places, i);
        KEEP_SCALAR(entry);
        strips->chunk[at + i] = entry;
        fetch_soon(entry->blocks, offsetof(chunk_blocks, row_start) +
                                      (uint32_t)strips->first[at + i] * sizeof(uint16_t));
    }
}

/** Scans the named strips of probed rows. */
static void scan_probed_strips(contact_stream *stream, const probed_rows *probed, int32_t *names,
                               int count) {
    const scene *seen = stream->search.scene;
    const tile *rows = stream->search.rows;
    const world_view view = view_of(seen, rows);
    strip_queue *strips = &stream->strips;
    int32_t numbers[STRIP_ROOM];
    if (count == 0) {
        return;
    }
    if (strips->count > 0) {
        LANE_NAME(scan_strips)(stream);
    }
    lane_store(names + count, lane_int(names[0]));
    for (int at = 0; at < count; at += LANES) {
        lane_store(numbers + at, lane_load(names + at) >> 5);
    }
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 name = lane_load(names + at), row = name >> 5;
        lane_i32 home[4], corner[3], cell[3], from[3], to[3], layers[2];
        entry_places places;
        lane_gather_records(probed->probe, numbers + at, home);
        FOR_AXES (a) {
            corner[a] = home[3] << (24 - 8 * a) >> 24;
        }
        const lane_mask stacked = lane_less(cells_in_first_chunk(corner[1]), WORD_HEIGHT);
        const lane_i32 chunk = lane_select(stacked, name >> 2, name >> 3);
        from[1] = lane_select(stacked, (name & 3) | (name >> 2 & 4), name & 7);
        UNROLLED
        for (int a = 0; a < 3; a += 2) {
            const lane_i32 near = cells_in_first_chunk(corner[a]),
                           last = home[3] >> (24 + 2 * a) & 3;
            const lane_mask is_near = lane_equal(chunk & (1 + a / 2), 0);
            from[a] = lane_select(is_near, lane_int(0), near);
            to[a] = lane_select(is_near, lane_min(last, near - 1), last);
        }
        FOR_AXES (a) {
            cell[a] = corner[a] + from[a];
        }
        const lane_i32 first = (cell[1] & DIM_MASK) * DIM + (cell[2] & DIM_MASK),
                       x = cell[0] & DIM_MASK;
        lane_spill(strips->first + at, first);
        locate_cells(&view, row, home, cell, mask_where(true), &places, 0);
        read_layer(probed, numbers + at, from[1], layers);
        lane_store_records(strips->cells + at, layers[0], layers[1], STRIP_PLACE(cell[0], cell[2]),
                           STRIP_OWNER(row, from[0] << 3 | from[2], cell[1]));
        lane_store(strips->depth + at, to[2] - from[2] + 1);
        lane_store(strips->low_x + at, x * EACH_BYTE);
        lane_store(strips->high_x + at, ((corner[0] + to[0]) & DIM_MASK) * EACH_BYTE);
        lane_store(strips->ahead + at,
                   lane_select(lane_nonzero(layers[1]),
                               (first * DIM + x) * 2 + (int32_t)offsetof(chunk_blocks, ids),
                               first * 2 + (int32_t)offsetof(chunk_blocks, row_start)));
        fetch_strips(&places, strips, at);
    }
    strips->count = count;
    LANE_NAME(scan_strips)(stream);
}

typedef struct chunk_walk {
    contact_stream *stream;
    int32_t row;
    int64_t corner[3]; /**< The cell at the corner of the row's chunk. */
    range cells;
} chunk_walk;

/** Only an upright box comes near every chunk in its bounds. Blocks overhang by up to a cell. */
static NOINLINE bool misses_cells(const chunk_walk *walk, range cells) {
    int32_t rows[LANES];
    FOR_AXES (a) {
        cells.min[a] -= walk->corner[a] + 1;
        cells.max[a] -= walk->corner[a] - 1;
    }
    const candidates box = box_around_cells(walk->row, &cells, rows);
    return !any_kind_meets(&walk->stream->search, walk->stream->kinds, &box);
}

static bool queue_chunk(void *user, const int64_t at[3], const chunk_entry *chunk) {
    const chunk_walk *walk = user;
    strip_queue *strips = &walk->stream->strips;
    tuff_stage_counts *stages = walk->stream->job->stages;
    const range cells = range_intersection(cells_of_chunks(range_of_one(at)), &walk->cells);
    if (walk->stream->search.rows->kind[walk->row] > COLLIDER_BOX && misses_cells(walk, cells)) {
        return true;
    }
    if (stages) {
        stages->chunks_rejected -= (chunk->flags & ENTRY_LOADED) != 0;
        stages->broad_rejected += (uint64_t)entry_block_count(chunk);
    }
    if (entry_block_count(chunk) == 0) {
        return true;
    }
    for (int64_t y = cells.min[1]; y <= cells.max[1]; y++) {
        for (int64_t z = cells.min[2]; z <= cells.max[2]; z += STRIP_DEPTH) {
            const int i = strips->count++;
            strips->cells[i] = (quad){
                {0, -1, (int32_t)STRIP_PLACE(cells.min[0] - walk->corner[0], z - walk->corner[2]),
                 (int32_t)STRIP_OWNER(walk->row, 0, y - walk->corner[1])}};
            strips->chunk[i] = chunk;
            strips->first[i] = (int32_t)((y & DIM_MASK) * DIM + (z & DIM_MASK));
            strips->depth[i] = (int32_t)min_i64(cells.max[2] - z + 1, STRIP_DEPTH);
            strips->low_x[i] = (int32_t)(cells.min[0] & DIM_MASK) * EACH_BYTE;
            strips->high_x[i] = (int32_t)(cells.max[0] & DIM_MASK) * EACH_BYTE;
            strips->ahead[i] = 0;
            if (strips->count >= STRIP_BATCH) {
                LANE_NAME(scan_strips)(walk->stream);
            }
        }
    }
    return true;
}

static bool lacks_partial(void *user, const int64_t at[3], const chunk_entry *chunk) {
    (void)user;
    (void)at;
    return !entry_octants(chunk, PARTIAL_BITS);
}

/** Queues every strip in a row's reach, for a row of any size. */
static void queue_all_strips(contact_stream *stream, int32_t row) {
    const tile *rows = stream->search.rows;
    const tuff_world *world = world_of_row(&stream->search, row);
    chunk_walk walk = {.stream = stream, .row = row};
    lane_i32 low[3], high[3];
    cells_of_rows(&stream->search, row - row % LANES, low, high);
    FOR_AXES (a) {
        walk.corner[a] = (int64_t)rows->chunk[row].whole[a] * DIM;
        walk.cells.min[a] = walk.corner[a] + lane_get(low[a], (unsigned)row % LANES);
        walk.cells.max[a] = walk.corner[a] + lane_get(high[a], (unsigned)row % LANES);
    }
    if (world->usage.partial &&
        !tuff_world_walk(world, chunks_of_cells(walk.cells), lacks_partial, NULL)) {
        walk.cells = with_overhang_owners(&world->usage, walk.cells);
    }
    if (stream->job->stages) {
        stream->job->stages->chunks_rejected += world->loaded_count;
    }
    tuff_world_walk(world, chunks_of_cells(walk.cells), queue_chunk, &walk);
}

static void queue_rows(contact_stream *stream, int count) {
    probed_rows probed;
    int32_t names[STRIP_ROOM];
    int named = 0;
    probe_rows(stream, count, &probed);
    for (const int32_t *row = probed.busy.rows; row < probed.busy.rows + probed.busy.count; row++) {
        const uint32_t strips = (uint32_t)probed.strips[*row];
        const int own = __builtin_popcount(strips);
        /* Writing a few too many saves a branch that is hard to guess. */
        memcpy(names + named, &probed.names[*row], sizeof(quad));
        if (UNLIKELY(own > 4)) {
            int32_t *next = names + named;
            FOR_LANES (bit, strips) {
                *next++ = *row * 32 + (int32_t)bit;
            }
        }
        named += own;
        if (UNLIKELY(named >= STRIP_BATCH || !strips)) {
            scan_probed_strips(stream, &probed, names, named);
            named = 0;
            if (!strips) {
                queue_all_strips(stream, *row);
            }
        }
    }
    scan_probed_strips(stream, &probed, names, named);
}

void LANE_NAME(contact_tile)(const void *job, size_t first, int count, list_sink *sink) {
    const contact_job *asked = job;
    const scene *seen = &asked->query.scene;
    tile rows;
    row_list lists[COLLIDER_KINDS];
    contact_stream stream;
    stream.search = (search){.scene = seen, .rows = &rows};
    stream.job = asked;
    stream.sink = sink;
    stream.first = first;
    stream.kinds = 0;
    stream.strips.count = 0;
    LANE_NAME(read_tile)(seen, &asked->query.colliders, first, count, &rows, lists);
    stream.search.common_extent = find_common_extent(&asked->query.colliders, &rows, lists);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        stream.kinds |= (unsigned)(lists[kind].count > 0) << kind;
    }
    for (int at = 0; asked->query.out.flags && at < count; at += LANES) {
        store_elements(
            asked->query.out.flags, 0, 1, rows_at(first, at, count),
            lane_flag(lane_equal(lane_load(rows.kind + at), COLLIDER_INVALID), TUFF_HIT_INVALID));
    }
    LANE_NAME(find_entity_contacts)(&stream, lists, count);
    if (seen->world && (asked->stages || seen->skips_short_cuts)) {
        for (int32_t row = 0; row < count; row++) {
            if (rows.kind[row] != COLLIDER_INVALID) {
                queue_all_strips(&stream, row);
            }
        }
    } else if (seen->world) {
        queue_rows(&stream, count);
    }
    if (stream.strips.count > 0) {
        LANE_NAME(scan_strips)(&stream);
    }
    LANE_NAME(list_entities_before)(&stream, count);
}
