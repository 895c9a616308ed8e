/* The narrow stage in lanes: from cells with the special mark to the pieces that may be there.
 *
 * A row has few such cells and a cell few pieces, so each goes through a queue in which those of
 * many rows lie side by side. A kernel adds cells, along with what it needs to know of their rows,
 * and its test is called with full vectors of pieces. Cells are counted from the window's corner,
 * and so are centres, in grid steps that wrap. */
#ifndef TUFF_QUERY_NARROW_H
#define TUFF_QUERY_NARROW_H

#include <float.h>

#include "query/probe.h"

#define QUEUE_ROWS 96
#define QUEUE_ROOM (QUEUE_ROWS + MAX_LANES)

/* What is carried along for a row. Its number counts from the tile's first. */
enum {
    CARRY_ROW,
    CARRY_CENTER,
    CARRY_CORE = CARRY_CENTER + 3,
    CARRY_DIRECTION = CARRY_CORE + 3,
    CARRY_HORIZON = CARRY_DIRECTION + 3,
    CARRIED_FOR_BOXES = CARRY_DIRECTION,
    CARRIED_FOR_MOVES = CARRY_HORIZON,
    CARRIED_FOR_PATHS = CARRY_HORIZON + 1
};

typedef struct narrow_queue {
    int32_t carried[CARRIED_FOR_PATHS][QUEUE_ROOM];
    int32_t cell[3][QUEUE_ROOM];
    /** For a probe, its words of cells; for a block, its next sketch and the end of them. */
    int32_t rest[PROBE_WIDTH][QUEUE_ROOM];
    int count;
} narrow_queue;

/** A vector of pieces that their rows accept. */
typedef struct lane_pieces {
    lane_i32 carried[CARRIED_FOR_PATHS];
    lane_i32 corner[3];      /**< Of the owner's cell, in grid steps from the row's centre. */
    lane_i32 min[3], max[3]; /**< Likewise. */
    lane_f32 slope[4];
    lane_i32 sketch, traits, layers;
    lane_mask live;
} lane_pieces;

/** A row's pieces from one cell come in order. It may be shown a piece twice. */
typedef void (*piece_visitor)(void *user, const lane_pieces *pieces);

typedef struct narrow_stage {
    _Alignas(64) narrow_queue probes;
    _Alignas(64) narrow_queue cells;
    _Alignas(64) narrow_queue blocks;
    const scene *seen;
    const char *row_layers, *row_masks; /**< From the tile's first row on, or NULL. */
    int carried;
    piece_visitor test;
    void *user;
} narrow_stage;

ALWAYS_INLINE void narrow_begin(narrow_stage *stage, const query *asked, size_t first, int carried,
                                piece_visitor test, void *user) {
    stage->probes.count = stage->cells.count = stage->blocks.count = 0;
    stage->seen = &asked->scene;
    stage->row_layers = asked->row_layers ? (const char *)asked->row_layers + first * 4 : NULL;
    stage->row_masks = asked->row_masks ? (const char *)asked->row_masks + first * 4 : NULL;
    stage->carried = carried;
    stage->test = test;
    stage->user = user;
}

/** Runs the test on all that is queued. */
void LANE_NAME(narrow_flush)(narrow_stage *stage);
/** Makes room in the queue of probes. */
void LANE_NAME(narrow_open_probes)(narrow_stage *stage);

/** Queues the cells whose bits are set in `words`, laid out as a probe's are from `corner`. */
ALWAYS_INLINE void narrow_add(narrow_stage *stage, lane_mask mask, const lane_i32 *carried,
                              int carried_count, const lane_i32 corner[3],
                              const lane_i32 words[PROBE_WIDTH]) {
    narrow_queue *queue = &stage->probes;
    const int count = queue->count;
    const lane_packing packing = lane_packing_of(mask);
    UNROLLED
    for (int i = 0; i < carried_count; i++) {
        lane_pack(queue->carried[i] + count, carried[i], packing);
    }
    FOR_AXES (a) {
        lane_pack(queue->cell[a] + count, corner[a], packing);
    }
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        lane_pack(queue->rest[z] + count, words[z], packing);
    }
    queue->count = count + mask_count(mask);
    if (queue->count > QUEUE_ROWS - LANES) {
        LANE_NAME(narrow_open_probes)(stage);
    }
}

/** Queues a probe's special cells, and fills in the row's centre and core, which were counted from
 *  the corner of `chunk`. */
ALWAYS_INLINE void narrow_add_probe(narrow_stage *stage, const lane_world *view, lane_mask mask,
                                    lane_i32 *carried, int carried_count, const lane_place *center,
                                    const lane_i32 half[3], const lane_probe *probe) {
    lane_i32 corner[3];
    FOR_AXES (a) {
        lane_i32 home = window_cell(view, a, center->chunk[a]);
        corner[a] = home + probe->corner[a];
        carried[CARRY_CENTER + a] = home * GRID_ONE + center->local[a];
        carried[CARRY_CORE + a] = half[a] - GRID_TOUCH;
    }
    narrow_add(stage, mask, carried, carried_count, corner, probe->special);
}

/** How far each core lies above its piece's slope, in grid steps, and how far off that may be. */
ALWAYS_INLINE lane_f32 height_above_slope(const lane_pieces *pieces, lane_f32 *error) {
    lane_f32 height = pieces->slope[3] * -(float)GRID_ONE, size = lane_float(8.0f * GRID_ONE);
    FOR_AXES (a) {
        lane_f32 corner = lane_to_f32(pieces->corner[a]),
                 core = lane_to_f32(pieces->carried[CARRY_CORE + a]);
        height -= pieces->slope[a] * corner + lane_abs(pieces->slope[a]) * core;
        size += lane_abs(corner) + core;
    }
    *error = size * 0x1p-21f;
    return height;
}

/** Where a travelling box may hit its piece, and in `earliest` a time before its core enters. */
ALWAYS_INLINE lane_mask may_hit_piece(const lane_pieces *pieces, lane_f32 *earliest) {
    const float crawl = 1e-20f, rounding = 0x1p-20f, margin = 4.0f, skin = GRID_TOUCH;
    lane_f32 enter = lane_float(0.0f), touch = enter, exit = lane_float(FLT_MAX),
             closing = lane_float(0x1p-21f);
    FOR_AXES (a) {
        lane_f32 direction = lane_from_bits(pieces->carried[CARRY_DIRECTION + a]),
                 pace = 1.0f / lane_max(lane_abs(direction), crawl);
        lane_mask forward = lane_greater(direction, 0.0f);
        lane_i32 core = pieces->carried[CARRY_CORE + a];
        lane_f32 near = lane_to_f32(lane_select(forward, pieces->min[a], -pieces->max[a]) - core),
                 far = lane_to_f32(lane_select(forward, pieces->max[a], -pieces->min[a]) + core);
        enter = lane_max(enter, (near - margin) * pace);
        touch = lane_max(touch, (near - (margin + skin)) * pace);
        exit = lane_min(exit, (far + margin) * pace);
        closing -= pieces->slope[a] * direction;
    }
    lane_f32 error, gap = height_above_slope(pieces, &error);
    gap -= error;
    lane_mask closes = lane_greater(closing, 0.0f);
    lane_f32 pace = 1.0f / lane_max(lane_abs(closing), crawl);
    enter = lane_select(closes, lane_max(enter, gap * pace), enter);
    touch = lane_select(closes, lane_max(touch, (gap - 2.0f * skin) * pace), touch);
    exit = lane_select(closes, exit, lane_min(exit, -gap * pace));
    const float to_blocks = (float)GRID_STEP * (1.0f - rounding);
    *earliest = enter * to_blocks;
    return pieces->live & lane_at_most(enter * (1.0f - rounding), exit) &
           lane_at_most(touch * to_blocks, lane_from_bits(pieces->carried[CARRY_HORIZON]));
}

#endif
