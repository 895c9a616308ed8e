/* Paths through a group of entities. A path is a box of cells for each stride, and its strides
 * lengthen while the heights say that it is in the open. */
#include "broad/entities.h"

/** The rows that are still on their way through a group. Times are distances along the path. */
typedef struct wavefront {
    _Alignas(64) int32_t row[TILE_BUFFER];
    int32_t origin[3][TILE_BUFFER], reach[3][TILE_BUFFER]; /**< From the grid's origin. */
    float speed[3][TILE_BUFFER];                           /**< In coarse steps. */
    float time[TILE_BUFFER], stop[TILE_BUFFER];
    /** The shortest stride, the time to cross a column, and how many columns to add to the next. */
    float stride[TILE_BUFFER], pace[TILE_BUFFER], extra[TILE_BUFFER];
} wavefront;

/** From each row's chunk to `chunk`, in blocks. Beyond the reach of any search it stops growing. */
ALWAYS_INLINE lane_f32 blocks_to_chunk(lane_i32 own, int32_t chunk) {
    const int32_t least = (int32_t)max_i64((int64_t)chunk - SEARCH_CHUNKS, INT32_MIN),
                  most = (int32_t)min_i64((int64_t)chunk + SEARCH_CHUNKS, INT32_MAX);
    return lane_to_f32((chunk - lane_min(lane_max(own, least), most)) * DIM);
}

/** The times between which each path is within reach of the chunks that hold the members. */
ALWAYS_INLINE void clip_to_group(const entity_group *group, const lane_seekers *rows,
                                 lane_f32 *enter, lane_f32 *exit) {
    *enter = lane_float(0.0f);
    *exit = rows->inverse[3];
    FOR_AXES (a) {
        const lane_f32 local = lane_to_f32(rows->local[a]) * (float)GRID_STEP,
                       reach = lane_to_f32(rows->half[a] + group->half[a]) * (1.0f / COARSE_ONE) +
                               0.125f;
        const lane_f32 low = (blocks_to_chunk(rows->chunk[a], group->totals.min_chunk[a]) - local -
                              reach) *
                             rows->inverse[a],
                       high = (blocks_to_chunk(rows->chunk[a], group->totals.max_chunk[a]) - local +
                               reach + (float)DIM) *
                              rows->inverse[a];
        *enter = lane_max(*enter, lane_min(low, high));
        *exit = lane_min(*exit, lane_max(low, high));
    }
}

/** Adds a vector of rows to the wavefront, and returns its new length. */
ALWAYS_INLINE int begin_paths(entity_search *self, const cell_grid *grid, const lane_seekers *rows,
                              const int32_t numbers[LANES], wavefront *front, int count) {
    const entity_group *group = self->group;
    lane_f32 enter, exit, unit[4];
    clip_to_group(group, rows, &enter, &exit);
    lane_mask live = rows->live & lane_at_most(enter, exit);
    if (!mask_any(live)) {
        return count;
    }
    lane_i32 slowness[3], times[3], reach[3];
    lane_f32 step_time[3];
    FOR_AXES (a) {
        const lane_f32 slow = rows->inverse[a] * (1.0f / COARSE_ONE);
        reach[a] = rows->half[a] + group->half[a];
        step_time[a] = lane_abs(slow);
        slowness[a] = lane_bits_of(slow);
        times[a] =
            lane_bits_of(lane_to_f32(group->one_size ? reach[a] : rows->half[a]) * step_time[a]);
    }
    keep_for_rows(self->center, numbers, rows->center, rows->forbidden);
    keep_for_rows(self->reach, numbers, times, rows->needed);
    keep_for_rows(self->slowness, numbers, slowness, lane_bits_of(rows->inverse[3]));

    /* A stride's box fits two columns each way, unless the row is too wide for that. */
    const float column = (float)(1 << grid->shift[2]);
    const lane_f32 width = lane_to_f32(lane_max(reach[0], reach[2]) * 2 + 2),
                   flat_time = lane_min(step_time[0], step_time[2]);
    const lane_f32 stride_time =
        grid->layered
            ? lane_min(flat_time, step_time[1] * (float)(1 << (grid->shift[1] - grid->shift[2])))
            : flat_time;
    const lane_f32 stride =
        lane_max(lane_max(column - width, width * 2.0f), column / 2) * stride_time;
    /* Past so many runs, it is cheaper to test every member once. */
    const lane_mask whole = live & lane_greater((exit - enter) * (width * (1 / column) + 1.0f),
                                                stride * ((float)group->totals.count / 2));
    add_whole_group(self, whole, rows->row);
    live = mask_without(live, whole);

    const lane_packing packing = lane_packing_of(live);
    read_listed_quads(self->finder->rows->direction, numbers, unit);
    lane_pack(front->row + count, rows->row, packing);
    FOR_AXES (a) {
        lane_pack(front->origin[a] + count, rows->center[a] - grid->origin[a], packing);
        lane_pack(front->reach[a] + count, reach[a], packing);
        pack_floats(front->speed[a] + count, unit[a] * (float)COARSE_ONE, packing);
    }
    pack_floats(front->time + count, enter, packing);
    pack_floats(front->stop + count, exit, packing);
    pack_floats(front->stride + count, stride, packing);
    pack_floats(front->pace + count, flat_time * column, packing);
    lane_store_f32(front->extra + count, lane_float(0.0f));
    return count + mask_count(live);
}

/** Takes one stride along every path, and returns how many go on. */
static int advance_paths(entity_search *self, wavefront *front, int count) {
    const entity_group *group = self->group;
    const cell_grid grid = group->grid;
    const float longest = grid.has_heights ? (float)((1 << HEIGHT_LEVELS) - 2) : 0.0f;
    int kept = 0;
    for (int at = 0; at < count; at += LANES) {
        lane_mask live = mask_first(count - at);
        const lane_i32 row = lane_select(live, lane_load(front->row + at), 0);
        const lane_f32 horizon =
            lane_from_bits(lane_gather(horizon_of(self->finder->rows, 0), row * 4));
        const lane_f32 stride = lane_load_f32(front->stride + at),
                       pace = lane_load_f32(front->pace + at),
                       extra = lane_load_f32(front->extra + at),
                       begin = lane_load_f32(front->time + at),
                       stop = lane_min(lane_load_f32(front->stop + at), horizon);
        const lane_f32 end = lane_min(begin + stride + pace * extra, stop);
        live &= lane_at_most(begin, stop);
        lane_i32 origin[3], reach[3], low[3], high[3];
        lane_f32 speed[3];
        FOR_AXES (a) {
            origin[a] = lane_load(front->origin[a] + at);
            reach[a] = lane_load(front->reach[a] + at);
            speed[a] = lane_load_f32(front->speed[a] + at);
            const lane_i32 from = lane_truncate(speed[a] * begin),
                           to = lane_truncate(speed[a] * end);
            low[a] = origin[a] + lane_min(from, to) - reach[a];
            high[a] = origin[a] + lane_max(from, to) + reach[a];
        }
        lane_cells cells = cells_between(group, &grid, live, low, high);
        /* A long stride that meets anything is taken again, shorter. */
        const lane_mask meets = cells.some | cells.whole,
                        again = meets & lane_less(begin + stride, end);
        cells.some = mask_without(cells.some, again);
        cells.whole = mask_without(cells.whole, again);
        if (LANES > 1 || mask_any(meets)) {
            add_cells(self, &grid, cells, row);
        }

        const lane_mask goes_on = live & (again | lane_less(end, stop));
        const lane_packing packing = lane_packing_of(goes_on);
        lane_pack(front->row + kept, row, packing);
        FOR_AXES (a) {
            lane_pack(front->origin[a] + kept, origin[a], packing);
            lane_pack(front->reach[a] + kept, reach[a], packing);
            pack_floats(front->speed[a] + kept, speed[a], packing);
        }
        pack_floats(front->time + kept, lane_select(again, begin, end), packing);
        pack_floats(front->stop + kept, stop, packing);
        pack_floats(front->stride + kept, stride, packing);
        pack_floats(front->pace + kept, pace, packing);
        pack_floats(front->extra + kept,
                    lane_select(meets, lane_max(extra * 0.5f - 1.0f, 0.0f),
                                lane_min(extra * 2.0f + 2.0f, longest)),
                    packing);
        kept += mask_count(goes_on);
    }
    return kept;
}

void LANE_NAME(search_group_along_paths)(entity_search *self, const row_list *list) {
    const cell_grid grid = self->group->grid;
    wavefront front;
    int count = 0;
    for (int at = 0; at < list->count; at += LANES) {
        const lane_seekers rows = read_seekers(self, list, at, true);
        if (self->group->totals.count <= FEW_MEMBERS) {
            test_members(self, &rows, true);
        } else {
            count = begin_paths(self, &grid, &rows, list->rows + at, &front, count);
        }
    }
    while (count > 0) {
        count = advance_paths(self, &front, count);
        /* What is found now shortens the paths, but is not worth a vector that is mostly empty. */
        if (self->run_count >= LANES) {
            LANE_NAME(scan_entity_runs)(self);
        }
        if (self->match_count >= LANES) {
            LANE_NAME(offer_entities)(self);
        }
    }
}
