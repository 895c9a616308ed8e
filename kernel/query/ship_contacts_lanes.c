/* The contacts of one row with one ship: each cell of a grid, or a prop as a whole. */
#include "broad/queue.h"
#include "query/contact_stream.h"
#include "query/depths.h"

#define MARK_WORDS (CHUNK_CELLS / 64)

/** Sources keep no order, so the cells that are met are marked a chunk at a time. */
typedef struct contacts_aboard {
    search search;
    overlap_test test;
    list_sink *sink;
    const ship *frame;
    uint32_t number;
    tuff_entity id;
    range cells;      /**< Those that the row touches, from the corner of its chunk. */
    int32_t first[3]; /**< Likewise, the chunk's lowest. */
    uint64_t marks[TUFF_MAX_PARTS][MARK_WORDS];
    measured_contact waiting[DEPTH_BATCH], deepest;
    int count;
    bool meets_prop;
} contacts_aboard;

static void collect_marks(search *finder, const candidates *found) {
    contacts_aboard *self = (contacts_aboard *)finder;
    const lane_i32 *cell = found->box.cell, mark = index_in_chunk(cell);
    const lane_mask in_chunk = lane_within(
        (cell[0] - self->first[0]) | (cell[1] - self->first[1]) | (cell[2] - self->first[2]), DIM);
    FOR_LANES (lane, self->test(finder, found) & mask_bits(in_chunk)) {
        const int32_t index = lane_get(mark, lane);
        self->marks[lane_get(found->traits, lane) & PIECE_PART][index / 64] |= (uint64_t)1
                                                                               << index % 64;
    }
}

static NOINLINE void mark_cells(contacts_aboard *self, range cells) {
    candidate_queue queue;
    begin_queue(&queue, &self->search, false);
    LANE_NAME(queue_range)(&queue, 0, cells);
    LANE_NAME(flush_queue)(&queue);
}

static void write_push(const contacts_aboard *self, size_t at, const measured_contact *from) {
    double turned[3];
    out_of_ship(self->frame, (const double[3]){from->normal.x, from->normal.y, from->normal.z},
                turned);
    const tuff_vec3 normal = {(float)turned[0] + 0.0f, (float)turned[1] + 0.0f,
                              (float)turned[2] + 0.0f};
    WRITE_ROW(self->sink->columns[CONTACT_DEPTH], at, from->depth);
    WRITE_ROW(self->sink->columns[CONTACT_NORMAL], at, normal);
}

/** In a grid, the waiting contacts are the last that fit the list. */
static void measure_waiting(contacts_aboard *self) {
    const size_t end = min_size(self->sink->count, self->sink->capacity);
    if (self->count > 0) {
        LANE_NAME(measure_contacts)(&self->search, self->waiting, self->count);
    }
    for (int i = 0; i < self->count; i++) {
        if (!self->frame->is_prop) {
            write_push(self, end - (size_t)(self->count - i), &self->waiting[i]);
        } else if (self->waiting[i].depth > self->deepest.depth) {
            self->deepest = self->waiting[i];
        }
    }
    self->count = 0;
}

static void write_contact(const contacts_aboard *self, tuff_cell cell, tuff_block id,
                          uint8_t part) {
    list_sink *sink = self->sink;
    const size_t at = sink->count++;
    if (at < sink->capacity) {
        WRITE_ROW(sink->columns[CONTACT_ROW], at, self->number);
        WRITE_ROW(sink->columns[CONTACT_CELL], at, cell);
        WRITE_ROW(sink->columns[CONTACT_BLOCK], at, id);
        WRITE_ROW(sink->columns[CONTACT_PART], at, part);
        WRITE_ROW(sink->columns[CONTACT_ENTITY], at, self->id);
    }
}

static void list_cell(contacts_aboard *self, const int64_t chunk[3], const chunk_entry *entry,
                      int index) {
    const list_sink *sink = self->sink;
    const int x = index % DIM, y = index / (DIM * DIM), z = index / DIM % DIM;
    const bool measures = sink->count < sink->capacity &&
                          (sink->columns[CONTACT_DEPTH] || sink->columns[CONTACT_NORMAL]);
    uint8_t part = 0;
    while (!(self->marks[part][index / 64] >> index % 64 & 1)) {
        part++;
    }
    self->meets_prop = self->frame->is_prop;
    if (!self->meets_prop) {
        write_contact(self, (tuff_cell){chunk[0] * DIM + x, chunk[1] * DIM + y, chunk[2] * DIM + z},
                      entry_block(entry, index), part);
    }
    if (measures) {
        self->waiting[self->count++] = (measured_contact){
            .cell = {self->first[0] + x, self->first[1] + y, self->first[2] + z}};
    }
    if (self->count == DEPTH_BATCH) {
        measure_waiting(self);
    }
}

static bool list_chunk(void *user, const int64_t at[3], const chunk_entry *entry) {
    contacts_aboard *self = user;
    const usage *used = &self->search.scene->usage;
    range cells;
    FOR_AXES (a) {
        self->first[a] = (int32_t)(at[a] - self->search.rows->chunk[0].whole[a]) * DIM;
        cells.min[a] = self->first[a] - used->reach_down[a];
        cells.max[a] = self->first[a] + DIM_MASK + used->reach_up[a];
    }
    cells = range_intersection(cells, &self->cells);
    if (entry_block_count(entry) == 0 || range_is_empty(&cells)) {
        return true;
    }
    memset(self->marks, 0, sizeof self->marks);
    mark_cells(self, cells);
    for (int word = 0; word < MARK_WORDS; word++) {
        for (uint64_t left = self->marks[0][word] | self->marks[1][word] | self->marks[2][word] |
                             self->marks[3][word];
             left; left &= left - 1) {
            list_cell(self, at, entry, word * 64 + __builtin_ctzll(left));
        }
    }
    return true;
}

void LANE_NAME(list_ship_contacts)(contact_stream *stream, int32_t row, const ship *frame) {
    const scene *seen = stream->search.scene;
    list_sink *sink = stream->sink;
    const size_t before = sink->count;
    ship_tile aboard;
    if (!LANE_NAME(board_one_ship)(&aboard, &stream->search, &row, 1, frame)) {
        return;
    }
    contacts_aboard self;
    self.search = (search){.scene = &aboard.scene, .rows = &aboard.rows, .collect = collect_marks};
    self.test = overlap_test_for((collider_kind)aboard.rows.kind[0]);
    self.sink = sink;
    self.frame = frame;
    self.number = (uint32_t)stream->first + (uint32_t)row;
    self.id = seen->ships->rows.id[frame->row];
    self.deepest = (measured_contact){.depth = -1.0f};
    self.count = 0;
    self.meets_prop = false;
    range owners;
    FOR_AXES (a) {
        const int64_t center = aboard.rows.center[0].whole[a],
                      half = grid_floor(aboard.rows.extent[0].real[a]),
                      corner = (int64_t)aboard.rows.chunk[0].whole[a] * DIM;
        owners.min[a] = corner + (self.cells.min[a] = (center - half) >> GRID_BITS);
        owners.max[a] = corner + (self.cells.max[a] = (center + half) >> GRID_BITS);
    }
    tuff_world_walk(frame->grid, chunks_of_cells(with_overhang_owners(&frame->grid->usage, owners)),
                    list_chunk, &self);
    measure_waiting(&self);
    if (self.meets_prop) {
        write_contact(&self, (tuff_cell){0}, TUFF_AIR, 0);
        if (before < sink->capacity) {
            write_push(&self, before, &self.deepest);
        }
    }
    if (sink->count > before && stream->job->query.out.flags) {
        stream->job->query.out.flags[self.number] = TUFF_HIT;
    }
}
