/* Each type's pieces lie in one run, after a header. Types that were defined alike share a run. */
#include "world/pieces.h"

#include <string.h>

#include "base/grid.h"
#include "world/blocks.h"

/** A type with more pieces than this gets a tree for each part. */
#define MOST_WITHOUT_TREE 16
#define BRANCH_CHILDREN 4
#define MAX_TABLE_PIECES ((size_t)1 << (31 - SPAN_FIRST_SHIFT))

/** It takes the place of a piece. */
typedef struct run_header {
    uint32_t size; /**< With the header. */
    uint32_t users;
    uint32_t moved_to; /**< While the table is compacted. */
} run_header;

static run_header read_header(const piece_table *table, size_t at) {
    run_header header;
    memcpy(&header, &table->pieces[at], sizeof header);
    return header;
}

static void write_header(piece_table *table, size_t at, run_header header) {
    memcpy(&table->pieces[at], &header, sizeof header);
}

static size_t header_of(uint32_t span) {
    return (span >> SPAN_FIRST_SHIFT) - 1;
}

/** Makes room for the ids below `count`. New ones have no pieces. */
static bool reserve_ids(heap *owner, piece_table *table, size_t count) {
    const size_t spans = table->span_capacity, outlines = table->outline_capacity;
    if (!tuff_reserve(owner, &table->spans, &table->span_capacity, count, sizeof(uint32_t))) {
        return false;
    }
    memset(table->spans + spans, 0, (table->span_capacity - spans) * sizeof(uint32_t));
    if (!tuff_reserve(owner, &table->outlines, &table->outline_capacity, count, sizeof(outline))) {
        return false;
    }
    memset(table->outlines + outlines, 0, (table->outline_capacity - outlines) * sizeof(outline));
    return true;
}

bool tuff_piece_table_init(heap *owner, piece_table *table) {
    if (!tuff_reserve(owner, &table->pieces, &table->capacity, 1, sizeof(packed_piece)) ||
        !reserve_ids(owner, table, 1)) {
        return false;
    }
    table->all_layers = TUFF_LAYERS_ALL;
    table->pieces[CUBE_PIECE] = (packed_piece){.max = {GRID_ONE, GRID_ONE, GRID_ONE}};
    table->count = 1;
    return true;
}

void tuff_piece_table_free(heap *owner, piece_table *table) {
    tuff_release(owner, table->pieces);
    tuff_release(owner, table->spans);
    tuff_release(owner, table->outlines);
}

/** Where child `child` of a branch begins. A solid's pieces are sorted so that halves lie together.
 */
static uint32_t child_start(uint32_t count, uint32_t child) {
    const uint32_t half = count / 2;
    const uint32_t starts[BRANCH_CHILDREN + 1] = {0, half / 2, half, half + (count - half) / 2,
                                                  count};
    return count <= BRANCH_CHILDREN ? (uint32_t)min_size(child, count) : starts[child];
}

/** The entries below one that stands for `count` pieces. */
static size_t count_descendants(uint32_t count) {
    size_t total = 0;
    for (uint32_t i = 0; count > 1 && i < min_size(count, BRANCH_CHILDREN); i++) {
        total += 1 + count_descendants(child_start(count, i + 1) - child_start(count, i));
    }
    return total;
}

/** Writes entry `at` to stand for these pieces, and appends its descendants. */
static void pack_pieces(piece_table *table, size_t at, const packed_piece *blank,
                        const piece *pieces, uint32_t count) {
    packed_piece packed = *blank;
    for (int a = 0; a < 3; a++) {
        double min = pieces->min[a], max = pieces->max[a];
        for (uint32_t i = 1; i < count; i++) {
            min = min_f64(min, pieces[i].min[a]);
            max = max_f64(max, pieces[i].max[a]);
        }
        packed.min[a] = (int32_t)grid_floor(min);
        packed.max[a] = (int32_t)grid_floor(max);
    }
    if (count > 1) {
        const uint32_t children = (uint32_t)min_size(count, BRANCH_CHILDREN);
        const size_t first = table->count;
        table->count += children;
        packed.traits |= PIECE_BRANCH | children << PIECE_CHILDREN_SHIFT |
                         (uint32_t)(first - at) << PIECE_SKIP_SHIFT;
        for (uint32_t i = 0; i < children; i++) {
            const uint32_t start = child_start(count, i);
            pack_pieces(table, first + i, blank, pieces + start, child_start(count, i + 1) - start);
        }
    } else if (!piece_is_box(pieces)) {
        packed.traits |= PIECE_HULL;
        packed.hull = pieces;
    }
    table->pieces[at] = packed;
}

static bool overhangs(const solid *shape) {
    bool outside = false;
    for (int a = 0; a < 3; a++) {
        outside |= shape->min[a] < 0.0 || shape->max[a] > 1.0;
    }
    return outside;
}

/** Returns the new run's span, or 0 when memory runs out. */
static uint32_t append_run(heap *owner, piece_table *table, const block_type *type) {
    uint32_t pieces = 0, outermost = 0, flags = 0;
    size_t size = 1;
    for (uint32_t i = 0; i < type->part_count; i++) {
        pieces += type->parts[i].solid->piece_count;
    }
    const bool flat = pieces <= MOST_WITHOUT_TREE;
    for (uint32_t i = 0; i < type->part_count; i++) {
        const uint32_t count = type->parts[i].solid->piece_count;
        outermost += flat ? count : count > 0;
        size += flat ? 0 : count_descendants(count);
    }
    size += outermost;
    if (table->count + size > MAX_TABLE_PIECES ||
        !tuff_reserve(owner, &table->pieces, &table->capacity, table->count + size,
                      sizeof(packed_piece))) {
        return 0;
    }
    const size_t first = table->count + 1;
    write_header(table, first - 1, (run_header){.size = (uint32_t)size});
    table->count = first + outermost;
    size_t at = first;
    for (uint32_t i = 0; i < type->part_count; i++) {
        const block_part *part = &type->parts[i];
        const packed_piece blank = {
            .traits = i | (part->sensor ? PIECE_SENSOR : 0) | (part->one_way ? PIECE_ONE_WAY : 0) |
                      (part->layers.mask | part->layers.audio_mask ? PIECE_MASKED : 0),
            .layers = part->layers.layers,
            .mask = part->layers.mask,
            .audio_mask = part->layers.audio_mask};
        const uint32_t count = part->solid->piece_count, each = flat ? 1 : count;
        for (uint32_t done = 0; done < count; done += each) {
            pack_pieces(table, at++, &blank, part->solid->pieces + done, each);
        }
        flags |= overhangs(part->solid) ? SPAN_OVERHANGS : 0;
    }
    return (uint32_t)first << SPAN_FIRST_SHIFT | flags | outermost;
}

static void add_users(piece_table *table, uint32_t span, int change) {
    if (span) {
        run_header header = read_header(table, header_of(span));
        header.users += (uint32_t)change;
        table->unused += header.users == 0 ? header.size : 0;
        write_header(table, header_of(span), header);
    }
}

/** Closes the gaps that unused runs leave, and gives back the spare room if it can. */
static void compact(heap *owner, piece_table *table) {
    uint32_t kept = 1;
    for (size_t at = 1; at < table->count;) {
        run_header header = read_header(table, at);
        header.moved_to = kept;
        kept += header.users ? header.size : 0;
        write_header(table, at, header);
        at += header.size;
    }
    for (uint32_t *span = table->spans; span < table->spans + table->span_capacity; span++) {
        if (*span) {
            *span = (read_header(table, header_of(*span)).moved_to + 1) << SPAN_FIRST_SHIFT |
                    (*span & (SPAN_OVERHANGS | SPAN_COUNT));
        }
    }
    for (size_t at = 1; at < table->count;) {
        const run_header header = read_header(table, at);
        memmove(table->pieces + header.moved_to, table->pieces + at,
                header.users ? header.size * sizeof(packed_piece) : 0);
        at += header.size;
    }
    table->count = kept;
    table->unused = 0;
    packed_piece *smaller = tuff_duplicate(owner, table->pieces, kept, sizeof(packed_piece));
    if (smaller) {
        tuff_release(owner, table->pieces);
        table->pieces = smaller;
        table->capacity = kept;
    }
}

bool tuff_piece_table_set(heap *owner, piece_table *table, tuff_block id, const block_type *type,
                          tuff_block like) {
    if (!reserve_ids(owner, table, (size_t)id + 1)) {
        return false;
    }
    uint32_t span = table->spans[like];
    if (like == TUFF_AIR && type->part_count > 0 && !(span = append_run(owner, table, type))) {
        return false;
    }
    add_users(table, span, 1);
    add_users(table, table->spans[id], -1);
    table->spans[id] = span;
    table->outlines[id] = like == TUFF_AIR ? tuff_outline_of(type) : table->outlines[like];
    if (table->outlines[id].box.first & OUTLINE_EXACT) {
        table->any_layers |= type->parts[0].layers.layers;
        table->all_layers &= type->parts[0].layers.layers;
    }
    /* Compacting reads every span, so it waits until it frees about as much. */
    if (table->unused > table->count / 2 && table->unused > table->span_capacity / 64) {
        compact(owner, table);
    }
    return true;
}
