/* Debug drawing: a collector that marks what a row overlaps in a bitmap, a chunk of cells or a run
 * of entities at a time, so that they can be drawn in order. */
#include "query/drawing.h"

#include "broad/chunks.h"
#include "broad/queue.h"
#include "query/meets.h"
#include "simd/backend.h"

#define MARK_BITS (1 << 18)

typedef struct drawing_search {
    search search;
    overlap_test test;
    pen pen;
    int32_t row;
    range cells;      /**< Those that the row touches, from the corner of its chunk. */
    int32_t first[3]; /**< The cell, or the entity's row, that the first mark stands for. */
    uint64_t marks[MARK_BITS / 64];
} drawing_search;

static void collect_marks(search *finder, const candidates *found) {
    drawing_search *self = (drawing_search *)finder;
    lane_i32 mark = found->piece - self->first[0];
    lane_mask wanted = lane_within(mark, MARK_BITS);
    if (found->owner == OWNER_BLOCK) {
        mark = index_in_chunk(found->box.cell);
        wanted = lane_within((found->box.cell[0] - self->first[0]) |
                                 (found->box.cell[1] - self->first[1]) |
                                 (found->box.cell[2] - self->first[2]),
                             DIM);
    }
    uint32_t marks[LANES];
    lane_store(marks, mark);
    FOR_LANES (lane, self->test(finder, found) & mask_bits(wanted)) {
        self->marks[marks[lane] / 64] |= (uint64_t)1 << marks[lane] % 64;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
#define FOR_MARKS(mark, self, count)                                                               \
    for (size_t word = 0, mark = 0; word * 64 < (count); word++)                                   \
        for (uint64_t left = (self)->marks[word];                                                  \
             left && (mark = word * 64 + (size_t)__builtin_ctzll(left), true); left &= left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static void mark_cells(drawing_search *self, candidate_queue *queue, range cells) {
    cells = range_intersection(cells, &self->cells);
    if (!range_is_empty(&cells)) {
        LANE_NAME(queue_range)(queue, self->row, cells);
    }
}

static bool draw_chunk(void *user, const int64_t at[3], const chunk_entry *entry) {
    drawing_search *self = user;
    const scene *seen = self->search.scene;
    unsigned sides = 0;
    if (!chunk_may_be_seen(seen, &self->pen.rule, entry)) {
        return true;
    }
    const bool whole = tuff_chunk_sides(&self->pen, at, entry, &sides);
    if (whole && !sides) {
        return true;
    }
    range cells;
    FOR_AXES (a) {
        self->first[a] = (int32_t)(at[a] - self->search.rows->chunk[self->row].whole[a]) * DIM;
        cells.min[a] = self->first[a] - (whole ? 0 : seen->usage.reach_down[a]);
        cells.max[a] = self->first[a] + DIM_MASK + (whole ? 0 : seen->usage.reach_up[a]);
    }
    candidate_queue queue;
    begin_queue(&queue, &self->search, false);
    memset(self->marks, 0, CHUNK_CELLS / 8);
    if (!whole) {
        mark_cells(self, &queue, cells);
    }
    for (; sides; sides &= sides - 1) {
        const int side = __builtin_ctz(sides), axis = side / 2;
        range layer = cells;
        layer.min[axis] = layer.max[axis] = side % 2 ? cells.max[axis] : cells.min[axis];
        mark_cells(self, &queue, layer);
    }
    LANE_NAME(flush_queue)(&queue);
    FOR_MARKS (mark, self, CHUNK_CELLS) {
        tuff_draw_block(&self->pen, at, entry, (int)mark);
    }
    return true;
}

static void draw_blocks(drawing_search *self) {
    const scene *seen = self->search.scene;
    const tile *rows = self->search.rows;
    range owners;
    FOR_AXES (a) {
        const int64_t center = rows->center[self->row].whole[a],
                      half = grid_floor(rows->extent[self->row].real[a]),
                      corner = (int64_t)rows->chunk[self->row].whole[a] * DIM;
        self->cells.min[a] = (center - half) >> GRID_BITS;
        self->cells.max[a] = (center + half) >> GRID_BITS;
        owners.min[a] = corner + self->cells.min[a];
        owners.max[a] = corner + self->cells.max[a];
    }
    tuff_world_walk(seen->world, chunks_of_cells(with_overhang_owners(&seen->usage, owners)),
                    draw_chunk, self);
}

static NOINLINE void draw_ship(const drawing_search *outer, const ship *frame) {
    ship_tile aboard;
    if (LANE_NAME(board_one_ship)(&aboard, &outer->search, &outer->row, 1, frame)) {
        drawing_search self;
        self.search =
            (search){.scene = &aboard.scene, .rows = &aboard.rows, .collect = collect_marks};
        self.test = overlap_test_for((collider_kind)aboard.rows.kind[0]);
        self.row = 0;
        self.pen = outer->pen;
        self.pen.rule = rule_of_row(&aboard.scene, &aboard.rows, 0);
        self.pen.scene = &aboard.scene;
        self.pen.frame = frame;
        draw_blocks(&self);
    }
}

static void draw_entities(drawing_search *self) {
    const size_t total = self->search.scene->entities->rows.count;
    row_list alone = {.count = 1, .rows = {self->row}};
    pad_list(&alone);
    for (size_t first = 0; first < total; first += MARK_BITS) {
        const size_t count = min_size(total - first, MARK_BITS);
        self->first[0] = (int32_t)first;
        memset(self->marks, 0, (count + 63) / 64 * sizeof *self->marks);
        LANE_NAME(search_boxes_and_ship_bounds)(&self->search, &alone);
        FOR_MARKS (mark, self, count) {
            const ship *frame = ship_of_row(self->search.scene->entities, first + mark);
            if (frame) {
                draw_ship(self, frame);
            } else {
                tuff_draw_entity(&self->pen, first + mark);
            }
        }
    }
}

void LANE_NAME(drawing_tile)(const void *job, size_t first, int count, list_sink *sink) {
    const drawing_job *asked = job;
    const scene *seen = &asked->query.scene;
    tile rows;
    row_list lists[COLLIDER_KINDS];
    drawing_search self;
    self.search = (search){.scene = seen, .rows = &rows, .collect = collect_marks};
    LANE_NAME(read_tile)(seen, &asked->query.colliders, first, count, &rows, lists);
    for (self.row = 0; self.row < count; self.row++) {
        const size_t before = sink->count, number = first + (size_t)self.row;
        uint8_t flags = TUFF_HIT_INVALID;
        if (rows.kind[self.row] != COLLIDER_INVALID) {
            self.test = overlap_test_for((collider_kind)rows.kind[self.row]);
            self.pen = (pen){asked, sink, rule_of_row(seen, &rows, self.row), (uint32_t)number,
                             seen,  NULL};
            if (seen->world) {
                draw_blocks(&self);
            }
            if (seen->entities) {
                draw_entities(&self);
            }
            flags = sink->count > before ? TUFF_HIT : 0;
        }
        WRITE_ROW(asked->query.out.flags, number, flags);
    }
}
