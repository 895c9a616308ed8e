/* The first half of the quick pass: reads moves into lanes, and finds what is near them. */
#include "motion/settle.h"
#include "simd/backend.h"

/** A larger half extent or motion is kept out, so that nothing can overflow. */
#define MAX_QUICK_LENGTH 8.0f

/** What a batch may give once for all its rows. */
typedef struct lane_settings {
    lane_i32 half[3], options, step, layers, mask, refused;
    lane_mask small, valid;
} lane_settings;

typedef struct span {
    summary sum;
    probe_aim aims[SPAN_VECTORS];
    probe_batch batch;
    /** Where to read the id of the block that each row ends on. */
    const chunk_entry *support_entries[SPAN_ROWS];
    int32_t support_indices[SPAN_ROWS];
    row_list near_entities;
    candidate_queue queue;
    tile rows;
} span;

ALWAYS_INLINE lane_i32 steps_of(lane_f32 blocks, lane_mask fits) {
    return lane_round(lane_select(fits, blocks, 0.0f) * (float)GRID_ONE);
}

ALWAYS_INLINE void load_halves(const move_job *job, const tuff_vectors *halves, lane_rows rows,
                               lane_settings *to) {
    lane_f32 half[3];
    load_vectors(halves, rows, job->in.half, half);
    to->small = mask_where(true);
    FOR_AXES (a) {
        const lane_mask fits =
            lane_at_least(half[a], 0.0f) & lane_at_most(half[a], MAX_QUICK_LENGTH);
        to->half[a] = lane_max(steps_of(half[a], fits), GRID_TOUCH);
        to->small &= fits;
    }
}

/** mover_fault() in lanes, and the settings of the movers that pass. */
ALWAYS_INLINE void read_movers(const tuff_mover *movers, lane_i32 index, lane_settings *to) {
    _Static_assert(sizeof(tuff_mover) == 2 * sizeof(quad) &&
                       offsetof(tuff_mover, edge_guard) == sizeof(quad),
                   "a mover is two quads");
    int32_t quads[LANES];
    lane_i32 first[4], second[4];
    lane_store(quads, index * 2);
    lane_gather_records(movers, quads, first);
    lane_gather_records((const char *)movers + sizeof(quad), quads, second);
    const lane_f32 step = lane_from_bits(first[1]), snap = lane_from_bits(first[2]),
                   slope = lane_from_bits(first[3]);
    to->valid = lane_within(first[0] | second[1], 2) & lane_at_least(step, 0.0f) &
                lane_at_most(step, MAX_QUICK_LENGTH) & lane_at_least(snap, 0.0f) &
                lane_at_most(snap, TUFF_MAX_SIZE) & lane_at_least(slope, 0.0f) &
                lane_at_most(slope, 90.0f);
    to->options = lane_flag(lane_equal(first[0], TUFF_MODE_AXES), OPTION_AXES) |
                  lane_flag(lane_greater(snap, 0.0f), OPTION_SNAPS) |
                  lane_flag(lane_nonzero(second[0] & 0xFF), OPTION_GUARDS);
    to->step = steps_of(step, to->valid) + lane_flag(lane_greater(step, 0.0f), 1);
    to->layers = second[2];
    to->mask = second[3];
}

/** Brings the settings up to date for the rows that have their own. */
ALWAYS_INLINE void load_settings(const move_job *job, lane_rows rows, lane_settings *to) {
    if (job->in.halves.x) {
        load_halves(job, &job->in.halves, rows, to);
    }
    if (!job->scene.rule_by_row) {
        return;
    }
    if (job->in.movers) {
        read_movers((const void *)((const char *)job->in.movers + rows.first * sizeof(tuff_mover)),
                    lane_min(lane_numbers(), rows.count - 1), to);
    }
    to->layers = job->in.row_layers ? load_words(job->in.row_layers, 0, rows) : to->layers;
    to->mask = job->in.row_masks ? load_words(job->in.row_masks, 0, rows) : to->mask;
    to->refused = classes_refused(&job->scene, to->layers, to->mask);
}

ALWAYS_INLINE lane_mask rows_to_move(const move_job *job, lane_rows rows) {
    const lane_mask used = mask_first(rows.count);
    return job->kinds ? used & lane_equal(lane_load_u8(job->kinds + rows.first), TUFF_ENTITY_MOVER)
                      : used;
}

ALWAYS_INLINE void load_move(const move_job *job, lane_rows rows, const lane_settings *settings,
                             lane_move *move) {
    lane_f32 motion[3];
    move->start = load_places(&job->in.center, rows);
    load_vectors(&job->in.motion, rows, (tuff_vec3){0}, motion);
    move->wanted = rows_to_move(job, rows);
    /* Near the world's edge a move may leave it. */
    lane_mask sure = move->wanted & move->start.usable & settings->small & settings->valid &
                     mask_where(!job->scene.skips_short_cuts) & is_inland(move->start.chunk);
    FOR_AXES (a) {
        const lane_mask fits = lane_at_most(lane_abs(motion[a]), MAX_QUICK_LENGTH);
        move->motion[a] = steps_of(motion[a], fits);
        move->half[a] = settings->half[a];
        sure &= fits;
    }
    move->options = settings->options;
    move->step = settings->step;
    move->refused = settings->refused;
    if (UNLIKELY(job->at_feet)) {
        move->start.local[1] += settings->half[1];
    }
    if (UNLIKELY(job->previous_flags)) {
        move->options |=
            lane_flag(has_option(move, OPTION_AXES) &
                          lane_nonzero(load_flags(job->previous_flags, rows) & TUFF_MOVE_GROUNDED),
                      OPTION_WAS_GROUNDED);
    }
    if (UNLIKELY(job->unsticks)) {
        const lane_f32 limit = load_floats(job->limits, rows, job->limit);
        sure &= lane_at_least(limit, 0.0f) & lane_at_most(limit, TUFF_MAX_LENGTH);
    }
    move->sure = sure;
}

ALWAYS_INLINE void cells_in_reach(const lane_move *move, lane_i32 low[3], lane_i32 high[3]) {
    reach_of(move, low, high);
    FOR_AXES (a) {
        low[a] >>= GRID_BITS;
        high[a] >>= GRID_BITS;
    }
}

ALWAYS_INLINE void queue_missing(span *to, lane_mask mask, lane_i32 row, const lane_i32 low[3],
                                 const lane_i32 high[3]) {
    if (to->sum.finder.scene->missing) {
        int32_t rows[LANES];
        lane_store(rows, row);
        LANE_NAME(offer_missing)(&to->queue, &mask, rows, low, high);
    }
}

/** Cuts up a range that is too large for one probe. Its cubes go to the summary like all else. */
static NOINLINE void queue_oversized(span *to, lane_mask mask, lane_i32 row, const lane_i32 low[3],
                                     const lane_i32 high[3]) {
    const usage *used = &to->sum.finder.scene->usage;
    lane_i32 from[3], last[3];
    for (from[1] = low[1]; mask_any(mask &= lane_at_most(from[1], high[1]));
         from[1] = last[1] + 1) {
        last[1] =
            lane_min(((from[1] - used->reach_up[1]) & ~3) + (WORD_HEIGHT - 1 - used->reach_down[1]),
                     high[1]);
        for (from[2] = low[2]; mask_any(mask & lane_at_most(from[2], high[2]));
             from[2] += PROBE_WIDTH) {
            last[2] = lane_min(from[2] + (PROBE_WIDTH - 1), high[2]);
            for (from[0] = low[0]; mask_any(mask & lane_at_most(from[0], high[0]));
                 from[0] += PROBE_WIDTH) {
                last[0] = lane_min(from[0] + (PROBE_WIDTH - 1), high[0]);
                const lane_mask some =
                    mask & lane_at_most(from[0], high[0]) & lane_at_most(from[2], high[2]);
                const lane_i32 sizes = (last[0] - from[0]) + (last[1] - from[1]) * 0x100 +
                                       (last[2] - from[2]) * 0x10000;
                push_cells(&to->queue.ranges, some, row, from, &sizes, NULL);
                queue_missing(to, some, row, from, last);
                if (to->queue.ranges.count >= QUEUE_ROWS) {
                    LANE_NAME(open_ranges)(&to->queue);
                }
            }
        }
    }
}

ALWAYS_INLINE void sense_fluids(const move_job *job, const probe_aim *aim, const tile *rows,
                                int done, lane_probe *probe, lane_move *move) {
    const scene *seen = &job->scene;
    lane_body box = body_of(move, false);
    const lane_i32 layers = take_fluids(
        seen, aim,
        seen->rule_by_row ? lane_load(rows->layers + done) : lane_int((int32_t)seen->rule.layers),
        seen->rule_by_row ? lane_load(rows->mask + done) : lane_int((int32_t)seen->rule.mask),
        probe, box.cubes);
    move->sensed = lane_keep(any_cube_in(&box, box.low, box.high), layers);
    move->near_sensors = lane_keep(has_cubes(&box), layers);
}

/** Lists a vector's rows that an entity may touch, and returns whether there are any. */
ALWAYS_INLINE bool list_near_entities(const move_job *job, const lane_move *move, lane_mask small,
                                      int done, span *to) {
    lane_mask near = move->sure;
    if (!job->others.along[0]) {
        lane_i32 low[3], high[3];
        cells_in_reach(move, low, high);
        high[1] += 1; /* A ramp may take it up there. */
        near &= near_entities(&job->scene, move->start.chunk, low, high) | mask_not(small);
    }
    add_rows(&to->near_entities, near, lane_numbers() + done);
    return mask_any(near);
}

ALWAYS_INLINE lane_mask has_headroom(const probe_aim *aim, const lane_move *move) {
    const lane_i32 head = ((move->start.local[1] + move->half[1]) >> GRID_BITS) - aim->corner[1];
    const lane_i32 words =
        lane_load(aim->words[SOLID_BITS][0]) | lane_load(aim->words[SOLID_BITS][1]) |
        lane_load(aim->words[PARTIAL_BITS][0]) | lane_load(aim->words[PARTIAL_BITS][1]);
    return lane_within(head, WORD_HEIGHT - 1) & lane_equal(words & lane_bit(head & 7) * 0x0303, 0);
}

/** Keeps the probe's cubes, and queues all else that is near. */
ALWAYS_INLINE void read_surroundings(const move_job *job, const probe_aim *aim, int done,
                                     span *to) {
    const scene *seen = &job->scene;
    lane_move *move = &to->sum.moves[done / LANES];
    lane_probe probe = read_probe(seen, aim);
    const lane_i32 row = lane_numbers() + done;
    const lane_mask oversized = mask_without(move->sure, aim->active);
    FOR_AXES (a) {
        move->corner[a] = probe.corner[a];
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        move->cubes[z] = probe.cubes[z];
    }
    move->is_narrow = aim->rows == 2 && !mask_any(lane_nonzero(aim->across >> 16));
    move->is_near_others = false;
    if (sees_fluids(seen) && mask_any(probe.any_partial)) {
        sense_fluids(job, aim, &to->rows, done, &probe, move);
    }
    const bool has_company = seen->entities && list_near_entities(job, move, aim->active, done, to);
    if (!mask_any(probe.any_partial | oversized) && !has_company && !seen->missing) {
        return;
    }
    open_summary(&to->sum, done, aim->active);
    move->has_headroom =
        move->is_narrow && aim->has_partial ? has_headroom(aim, move) : mask_where(false);
    if (has_company || seen->missing || mask_any(oversized)) {
        describe_rows(&to->sum, done);
    }
    queue_partial(&to->queue, probe.any_partial, row, &probe);
    if (seen->missing || mask_any(oversized)) {
        lane_i32 low[3], high[3];
        cells_in_reach(move, low, high);
        queue_missing(to, aim->active, row, low, high);
        queue_oversized(to, oversized, row, low, high);
    }
}

/** Reads a vector of rows, aims its probe, and asks for the memory that both will need. */
ALWAYS_INLINE void begin_vector(const move_job *job, const world_view *view, lane_rows rows,
                                int done, lane_settings *settings, span *to) {
    const scene *seen = &job->scene;
    lane_move *move = &to->sum.moves[done / LANES];
    probe_aim *aim = &to->aims[done / LANES];
    load_settings(job, rows, settings);
    load_move(job, rows, settings, move);
    if (seen->rule_by_row) {
        lane_store(to->rows.layers + done, settings->layers);
        lane_store(to->rows.mask + done, settings->mask);
    }
    for (int i = 0; UNLIKELY(seen->world_by_row) && i < rows.count; i++) {
        to->rows.world[done + i] = world_of_batch_row(seen, rows.first + (size_t)i);
    }
    if (seen->world) {
        const lane_i32 home[4] = {move->start.chunk[0], move->start.chunk[1], move->start.chunk[2],
                                  settings->refused};
        lane_i32 low[3], high[3];
        cells_in_reach(move, low, high);
        aim_probe(seen, view, lane_numbers() + done, home, low, high, move->sure, aim, &to->batch);
    }
}

static void search_entities(const move_job *job, size_t first, int count, span *to) {
    if (job->in.ignore) {
        memcpy(to->rows.ignore, (const char *)job->in.ignore + first * sizeof(tuff_entity),
               (size_t)count * sizeof(tuff_entity));
    }
    for (int i = 0; job->others.along[0] && i < to->near_entities.count; i++) {
        reach_moving_entities(&job->others, to->rows.extent[to->near_entities.rows[i]].real);
    }
    pad_list(&to->near_entities);
    if (to->near_entities.count > 0) {
        LANE_NAME(search_entities_in_bounds)(&to->sum.finder, &to->near_entities);
        if (job->scene.ships) {
            sum_up_ships(&to->sum, &to->near_entities);
        }
    }
}

static void find_surroundings(const move_job *job, size_t first, int count, span *to) {
    const scene *seen = &job->scene;
    clear_list(&to->near_entities);
    LANE_NAME(fetch_probes)(seen, &to->batch);
    for (int done = 0; done < count; done += LANES) {
        lane_move *move = &to->sum.moves[done / LANES];
        move->sensed = move->near_sensors = lane_int(0);
        if (seen->world) {
            read_surroundings(job, &to->aims[done / LANES], done, to);
        } else {
            memset(move->corner, 0, sizeof move->corner);
            memset(move->cubes, 0, sizeof move->cubes);
            move->is_narrow = true;
            move->has_headroom = mask_where(false);
            open_summary(&to->sum, done, mask_where(false));
            describe_rows(&to->sum, done);
            list_near_entities(job, move, mask_where(false), done, to);
        }
    }
    if (seen->world) {
        LANE_NAME(flush_queue)(&to->queue);
        sum_up_ramps(&to->sum);
    }

    if (seen->entities) {
        search_entities(job, first, count, to);
    }
}

/** Writes the cells. Their ids are read once the span is settled, so that the cache misses overlap.
 */
static NOINLINE void store_support(const move_job *job, const world_view *view, lane_rows rows,
                                   int done, span *from) {
    const lane_move *move = &from->sum.moves[done / LANES];
    int32_t chunks[3][LANES], cells[3][LANES];
    FOR_AXES (a) {
        lane_store(chunks[a], lane_keep(move->supported, move->start.chunk[a]));
        lane_store(cells[a], lane_keep(move->supported, move->support[a]));
    }
    for (int i = 0; job->out.support_cell && i < rows.count; i++) {
        const tuff_cell cell = {(int64_t)chunks[0][i] * DIM + cells[0][i],
                                (int64_t)chunks[1][i] * DIM + cells[1][i],
                                (int64_t)chunks[2][i] * DIM + cells[2][i]};
        WRITE_ROW(job->out.support_cell, rows.first + (size_t)i, cell);
    }
    if (job->out.support_block) {
        find_cell_entries(view, lane_numbers() + done, move->start.chunk, move->support,
                          move->supported, from->support_entries + done);
        lane_store(from->support_indices + done,
                   index_in_chunk(move->support) | lane_flag(mask_not(move->supported), -1));
    }
}

static void store_support_blocks(const move_job *job, size_t first, int count, const span *from) {
    for (int i = 0; i < count; i++) {
        const int32_t index = from->support_indices[i];
        const tuff_block block = entry_block(from->support_entries[i], index & (CHUNK_CELLS - 1)),
                         kept = index < 0 ? TUFF_AIR : block;
        WRITE_ROW(job->out.support_block, first + (size_t)i, kept);
    }
}

static unsigned settle_narrow(const move_job *job, lane_rows rows, span *from, int done) {
    return mask_bits(
        settle_vector(job, rows, &from->sum.moves[done / LANES], &from->sum, done, true));
}

static NOINLINE unsigned settle_wide(const move_job *job, lane_rows rows, span *from, int done) {
    return mask_bits(
        settle_vector(job, rows, &from->sum.moves[done / LANES], &from->sum, done, false));
}

/** `offset` is the vector's first row, counted from the first that the quick pass was given. */
ALWAYS_INLINE void leave_rows(const span *from, int done, lane_mask unsettled, int offset,
                              left_moves *to) {
    const lane_move *move = &from->sum.moves[done / LANES];
    lane_i32 kind = lane_int(LEFT_STEPPING);
    if (move->is_near_others) {
        const lane_i32 facing = lane_load(from->sum.near_hulls + done),
                       rise = (lane_load(from->sum.highest + done) >> 1) -
                              (move->start.local[1] - move->half[1]);
        const lane_mask climbs =
            (lane_less((facing << 16) ^ move->motion[0], 0) & lane_nonzero(facing & 0xFFFE)) |
            (lane_less(facing ^ move->motion[2], 0) & lane_nonzero(facing >> 16));
        kind = lane_select(lane_nonzero(facing),
                           lane_select(climbs, lane_int(LEFT_CLIMBING), LEFT_DESCENDING),
                           lane_flag(lane_at_most(rise, move->step), LEFT_STEPPING));
    }
    /* Kinds that lie side by side then share that axis. */
    kind |=
        lane_keep(has_option(move, OPTION_AXES),
                  lane_flag(lane_less(lane_abs(move->motion[0]), lane_abs(move->motion[2])), 1) ^
                      (kind >> 1 & 1));
    to->count =
        append_lanes(to->rows, to->count, unsettled, (lane_numbers() + offset) * LEFT_KINDS + kind);
}

int LANE_NAME(settle_moves)(const void *data, size_t first, int count, left_moves *left) {
    const move_job *job = data;
    span near;
    lane_settings settings;
    int settled = 0;
    near.batch.count = 0;
    begin_summary(&near.sum, job, &near.rows);
    if (job->scene.world) {
        begin_queue(&near.queue, &near.sum.finder, false);
    }
    load_halves(job, &(tuff_vectors){0}, (lane_rows){0, LANES}, &settings);
    read_movers(&job->mover, lane_int(0), &settings);
    settings.refused = lane_int((int32_t)job->scene.refused_classes);
    const world_view view = job->scene.world ? view_of(&job->scene, &near.rows) : (world_view){0};
    /* Each vector that is settled makes room for one of the next span, whose loads then have time.
     */
    for (int begun = -SPAN_ROWS; begun < count; begun += SPAN_ROWS) {
        const int to_settle = begun < 0 ? 0 : (int)min_i64(count - begun, SPAN_ROWS),
                  next = begun + SPAN_ROWS, to_begin = (int)min_i64(count - next, SPAN_ROWS);
        if (to_settle > 0) {
            find_surroundings(job, first + (size_t)begun, to_settle, &near);
        }
        for (int done = 0; done < to_settle || done < to_begin; done += LANES) {
            if (done < to_settle) {
                const lane_rows rows = rows_at(first + (size_t)begun, done, to_settle);
                const lane_move *move = &near.sum.moves[done / LANES];
                const lane_mask sure = mask_from_bits(
                    (move->is_narrow ? settle_narrow : settle_wide)(job, rows, &near, done));
                settled += mask_count(sure);
                if (job->scene.world && (job->out.support_cell || job->out.support_block)) {
                    store_support(job, &view, rows, done, &near);
                }
                leave_rows(&near, done, mask_without(move->wanted, sure), begun + done, left);
            }
            if (done < to_begin) {
                begin_vector(job, &view, rows_at(first + (size_t)next, done, to_begin), done,
                             &settings, &near);
            }
        }
        if (job->scene.world && job->out.support_block && to_settle > 0) {
            store_support_blocks(job, first + (size_t)begun, to_settle, &near);
        }
    }
    return settled;
}
