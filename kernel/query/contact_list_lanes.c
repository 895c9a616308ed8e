/* Writes contact lists: each row's blocks as they come, and then its entities by id. */
#include "base/sort.h"
#include "query/contact_stream.h"
#include "query/depths.h"

/** How many contacts ahead the list is fetched. */
#define WRITE_AHEAD 128

/** How many of `count` more contacts fit the list. */
static size_t room_for(const list_sink *sink, size_t count) {
    return min_size(count, sink->capacity - min_size(sink->count, sink->capacity));
}

static void clear_column(const list_sink *sink, int column, size_t count) {
    if (sink->columns[column] && count > 0) {
        memset((char *)sink->columns[column] + sink->count * sink->sizes[column], 0,
               count * sink->sizes[column]);
    }
}

static bool wants_depths(const list_sink *sink) {
    return sink->columns[CONTACT_DEPTH] || sink->columns[CONTACT_NORMAL];
}

/** For the list's next contacts: the blocks with these numbers, or else one row's entities. */
static NOINLINE void write_depths(const contact_stream *stream, const quad *cells,
                                  const int32_t *numbers, int32_t row, const loose_key *ids,
                                  size_t count) {
    const list_sink *sink = stream->sink;
    measured_contact contacts[DEPTH_BATCH];
    for (size_t done = 0; done < count; done += DEPTH_BATCH) {
        const size_t some = min_size(count - done, DEPTH_BATCH);
        for (size_t i = 0; i < some; i++) {
            const int32_t *cell = cells ? cells[numbers[done + i]].whole : NULL;
            contacts[i] =
                cell ? (measured_contact){.row = cell[3], .cell = {cell[0], cell[1], cell[2]}}
                     : (measured_contact){.row = row, .entity = ids[done + i]};
        }
        LANE_NAME(measure_contacts)(&stream->search, contacts, (int)some);
        for (size_t i = 0; i < some; i++) {
            WRITE_ROW(sink->columns[CONTACT_DEPTH], sink->count + done + i, contacts[i].depth);
            WRITE_ROW(sink->columns[CONTACT_NORMAL], sink->count + done + i, contacts[i].normal);
        }
    }
}

ALWAYS_INLINE void store_cell(char *to, const quad *home, const quad *cell) {
    FOR_AXES (a) {
        const int64_t sum = (int64_t)home->whole[a] * DIM + cell->whole[a];
        memcpy(to + (size_t)a * sizeof sum, &sum, sizeof sum);
    }
}

static void write_blocks(contact_stream *stream, const listed_blocks *blocks,
                         const int32_t *numbers, int count) {
    list_sink *sink = stream->sink;
    const size_t at = sink->count, first = stream->first, fit = room_for(sink, (size_t)count);
    const quad *homes = stream->search.rows->chunk, *cells = blocks->cell;
    uint8_t *flags = stream->job->query.out.flags, *parts = sink->columns[CONTACT_PART];
    char *row_column = sink->columns[CONTACT_ROW], *cell_column = sink->columns[CONTACT_CELL];
    for (size_t i = 0; (row_column || cell_column) && i < fit; i++) {
        const quad *cell = &cells[numbers[i]], *home = &homes[cell->whole[3]];
        const uint32_t row = (uint32_t)first + (uint32_t)cell->whole[3];
        if (cell_column) {
            fetch_beyond(cell_column, (at + i + WRITE_AHEAD) * sizeof(tuff_cell));
            store_cell(cell_column + (at + i) * sizeof(tuff_cell), home, cell);
        }
        WRITE_ROW(row_column, at + i, row);
    }
    for (size_t i = 0; sink->columns[CONTACT_BLOCK] && i < fit; i++) {
        const tuff_block id =
            block_in_strip(&stream->strips, blocks->strip[numbers[i]], cells[numbers[i]].whole);
        WRITE_ROW(sink->columns[CONTACT_BLOCK], at + i, id);
    }
    for (size_t i = 0; parts && i < fit; i++) {
        parts[at + i] = (uint8_t)blocks->part[numbers[i]];
    }
    clear_column(sink, CONTACT_ENTITY, fit);
    if (wants_depths(sink)) {
        write_depths(stream, cells, numbers, 0, NULL, fit);
    }
    for (int i = 0; flags && i < count; i++) {
        flags[first + (size_t)cells[numbers[i]].whole[3]] = TUFF_HIT;
    }
    sink->count += (size_t)count;
}

void LANE_NAME(list_blocks)(contact_stream *stream, const listed_blocks *blocks,
                            const int32_t *numbers, int count) {
    const entity_contacts *entities = &stream->entities;
    while (count > 0) {
        int run = count;
        LANE_NAME(list_entities_before)(stream, blocks->cell[numbers[0]].whole[3]);
        if (entities->written < entities->rows.count) {
            const int32_t last = entities->rows.rows[entities->written];
            for (run = 1; run < count && blocks->cell[numbers[run]].whole[3] <= last;) {
                run++;
            }
        }
        write_blocks(stream, blocks, numbers, run);
        numbers += run;
        count -= run;
    }
}

/** Notes every row's entities, in no order. */
typedef struct tile_search {
    search search;
    overlap_test test;
    int32_t *counts;
    size_t total;
    int32_t row[ENTITY_BATCH], other[ENTITY_BATCH];
} tile_search;

static void collect_for_tile(search *self, const candidates *found) {
    tile_search *all = (tile_search *)self;
    FOR_LANES (lane, all->test(self, found)) {
        const size_t at = all->total++ % ENTITY_BATCH;
        all->counts[found->row[lane]]++;
        all->row[at] = found->row[lane];
        all->other[at] = lane_get(found->piece, lane);
    }
}

static NOINLINE void sort_by_row(contact_stream *stream, const row_list lists[COLLIDER_KINDS],
                                 int count) {
    entity_contacts *entities = &stream->entities;
    tile_search all;
    all.search = stream->search;
    all.search.collect = collect_for_tile;
    all.counts = entities->end;
    all.total = 0;
    memset(entities->end, 0, (size_t)count * sizeof *entities->end);
    FOR_LANES (kind, stream->kinds) {
        all.test = overlap_test_for((collider_kind)kind);
        LANE_NAME(search_boxes_and_ship_bounds)(&all.search, &lists[kind]);
    }
    entities->fit = all.total <= ENTITY_BATCH;
    for (int32_t row = 0, start = 0; all.total > 0 && row < count; row++) {
        const int32_t own = entities->end[row];
        entities->rows.rows[entities->rows.count] = row;
        entities->rows.count += own > 0;
        entities->end[row] = start;
        start += own;
    }
    for (size_t i = 0; entities->fit && i < all.total; i++) {
        entities->ids[entities->end[all.row[i]]++] =
            stream->search.scene->entities->rows.id[all.other[i]];
    }
}

void LANE_NAME(find_entity_contacts)(contact_stream *stream, const row_list lists[COLLIDER_KINDS],
                                     int count) {
    stream->entities.rows.count = stream->entities.written = 0;
    if (stream->search.scene->entities) {
        sort_by_row(stream, lists, count);
    }
}

/** Keeps the lowest ids of one row that are above `after`. */
typedef struct row_search {
    search search;
    overlap_test test;
    tuff_entity after;
    loose_key *ids;
    size_t room, total;
} row_search;

static void collect_for_row(search *self, const candidates *found) {
    row_search *own = (row_search *)self;
    FOR_LANES (lane, own->test(self, found)) {
        const tuff_entity id = self->scene->entities->rows.id[lane_get(found->piece, lane)];
        if (id > own->after) {
            tuff_keep_lowest(own->ids, own->room, own->total++, id);
        }
    }
}

/** Adds `count` contacts with boxes. `ids` holds those that fit, in order. */
static void write_boxes(contact_stream *stream, int32_t row, const loose_key *ids, size_t count) {
    list_sink *sink = stream->sink;
    const size_t fit = room_for(sink, count);
    const uint32_t number = (uint32_t)stream->first + (uint32_t)row;
    for (size_t i = 0; i < fit; i++) {
        WRITE_ROW(sink->columns[CONTACT_ROW], sink->count + i, number);
    }
    for (size_t i = 0; sink->columns[CONTACT_ENTITY] && i < fit; i++) {
        const tuff_entity id = ids[i];
        WRITE_ROW(sink->columns[CONTACT_ENTITY], sink->count + i, id);
    }
    clear_column(sink, CONTACT_CELL, fit);
    clear_column(sink, CONTACT_BLOCK, fit);
    clear_column(sink, CONTACT_PART, fit);
    if (wants_depths(sink)) {
        write_depths(stream, NULL, NULL, row, ids, fit);
    }
    if (stream->job->query.out.flags) {
        stream->job->query.out.flags[stream->first + (size_t)row] = TUFF_HIT;
    }
    sink->count += count;
}

/** Where there are ships, `ids` holds them all. */
static void write_entities(contact_stream *stream, int32_t row, const loose_key *ids,
                           size_t count) {
    const tuff_entities *store = stream->search.scene->ships;
    if (!store) {
        write_boxes(stream, row, ids, count);
    }
    for (size_t i = 0; store && i < count; i++) {
        const ship *frame = ship_of_row(store, (size_t)store->slots[ids[i] & SLOT_MASK].row);
        if (frame) {
            LANE_NAME(list_ship_contacts)(stream, row, frame);
        } else {
            write_boxes(stream, row, ids + i, 1);
        }
    }
}

/** For crowded tiles: searches again for one row, and sorts its ids in the list itself. */
static NOINLINE void list_crowd(contact_stream *stream, int32_t row) {
    const list_sink *sink = stream->sink;
    row_search own = {.search = stream->search,
                      .test = overlap_test_for((collider_kind)stream->search.rows->kind[row])};
    row_list list;
    list.count = 1;
    list.rows[0] = row;
    pad_list(&list);
    own.search.collect = collect_for_row;
    const bool has_ships = stream->search.scene->ships != NULL;
    if (sink->columns[CONTACT_ENTITY] && sink->count < sink->capacity && !has_ships) {
        own.ids = (loose_key *)sink->columns[CONTACT_ENTITY] + sink->count;
        own.room = sink->capacity - sink->count;
    } else if (wants_depths(sink) || has_ships) {
        /* With no column of ids to sort in, they are taken a batch at a time. */
        own.ids = stream->entities.ids;
        own.room = ENTITY_BATCH;
    }
    for (bool more = true; more; own.total = 0) {
        LANE_NAME(search_boxes_and_ship_bounds)(&own.search, &list);
        tuff_sort_keys(own.ids, min_size(own.total, own.room));
        more = own.room > 0 && (has_ships ? own.total : room_for(sink, own.total)) > own.room;
        write_entities(stream, row, own.ids, more ? own.room : own.total);
        own.after = more ? own.ids[own.room - 1] : TUFF_NO_ENTITY;
    }
}

void LANE_NAME(list_entities_before)(contact_stream *stream, int32_t row) {
    entity_contacts *entities = &stream->entities;
    for (; entities->written < entities->rows.count && entities->rows.rows[entities->written] < row;
         entities->written++) {
        const int32_t next = entities->rows.rows[entities->written];
        if (!entities->fit) {
            list_crowd(stream, next);
            continue;
        }
        const int32_t start = next > 0 ? entities->end[next - 1] : 0;
        const size_t count = (size_t)(entities->end[next] - start);
        tuff_sort_keys(entities->ids + start, count);
        write_entities(stream, next, entities->ids + start, count);
    }
}
