/* The broad and narrow stages of contact lists: the scan of the packed list, and the test of each
 * listed block's pieces. */
#include "broad/queue.h"
#include "query/contact_stream.h"

/** Blocks wait until there are this many. A strip adds at most 256. */
#define BLOCK_BATCH 512
#define BLOCK_ROOM (BLOCK_BATCH + 256 + MAX_LANES)
/** Takes what would be written for a lane that is not live. */
#define SPARE_BLOCK (BLOCK_ROOM - 1)
#define NO_PART TUFF_MAX_PARTS
/** The list entries that are compared before any match is looked at. */
#define SCAN_BYTES (LANES == 1 ? 2 * LANE_BYTES : 32)

typedef struct block_queue {
    quad cell[BLOCK_ROOM];
    int32_t strip[BLOCK_ROOM];
    int32_t part[BLOCK_ROOM]; /**< The first that the row overlaps, or NO_PART. */
    /** Those whose pieces are being tested, each with its next piece and their end. */
    int32_t open[BLOCK_ROOM], next[BLOCK_ROOM], end[BLOCK_ROOM];
    uint8_t entry[BLOCK_ROOM]; /**< As in the packed list. */
} block_queue;

typedef struct tree_search {
    search search;
    unsigned kinds;
    int32_t part;
} tree_search;

static void collect_part(search *self, const candidates *found) {
    tree_search *tree = (tree_search *)self;
    FOR_LANES (lane, any_kind_meets(self, tree->kinds, found)) {
        tree->part = (int32_t)min_i64(tree->part, lane_get(found->traits, lane) & PIECE_PART);
    }
}

/** For a block with a tree of pieces, which fills vectors by itself. */
static NOINLINE int32_t first_part_in_tree(const contact_stream *stream, const int32_t cell[4]) {
    tree_search tree = {stream->search, stream->kinds, NO_PART};
    candidate_queue queue;
    tree.search.collect = collect_part;
    begin_queue(&queue, &tree.search, false);
    queue_cells(&queue, mask_first(1), lane_int(cell[3]),
                (const lane_i32[3]){lane_int(cell[0]), lane_int(cell[1]), lane_int(cell[2])}, 0);
    LANE_NAME(flush_queue)(&queue);
    return tree.part;
}

/** Tests the next piece of every open block, and returns how many stay open. */
static int test_next_pieces(const contact_stream *stream, block_queue *blocks, int count) {
    int kept = 0;
    lane_store(blocks->open + count, lane_int(blocks->open[0]));
    lane_store(blocks->next + count, lane_int(CUBE_PIECE));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 block = lane_load(blocks->open + at), number = lane_load(blocks->next + at),
                       end = lane_load(blocks->end + at);
        const lane_mask live = mask_first(count - at) & lane_less(number, end);
        int32_t rows[LANES], places[LANES], parts[LANES];
        lane_i32 cell[4];
        candidates found;
        lane_gather_records(blocks->cell, blocks->open + at, cell);
        lane_spill(rows, cell[3]);
        FOR_AXES (a) {
            found.box.cell[a] = cell[a];
            found.box.spread[a] = lane_int(0);
        }
        found.row = rows;
        found.live = live;
        found.owner = OWNER_BLOCK;
        load_pieces(&stream->search, cell[3], blocks->next + at, &found);
        const lane_mask met =
            mask_from_bits(any_kind_meets(&stream->search, stream->kinds, &found));
        lane_spill(places, lane_select(met, block, SPARE_BLOCK));
        lane_spill(parts, found.traits & PIECE_PART);
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            blocks->part[places[i]] = parts[i];
        }
        FOR_LANES (lane, mask_bits(met & lane_nonzero(found.traits & PIECE_BRANCH))) {
            blocks->part[places[lane]] =
                first_part_in_tree(stream, blocks->cell[places[lane]].whole);
        }
        const lane_mask goes_on = mask_without(live, met) & lane_less(number + 1, end);
        append_lanes(blocks->open, kept, goes_on, block);
        append_lanes(blocks->next, kept, goes_on, number + 1);
        kept = append_lanes(blocks->end, kept, goes_on, end);
    }
    return kept;
}

/** A type's pieces are in the order of its parts, so the first that is met ends the test. */
static void test_pieces(const contact_stream *stream, block_queue *blocks, int count) {
    const uint32_t *spans = stream->search.scene->blocks->pieces.spans;
    /* In loops of their own, so that the cache misses overlap. */
    for (int i = 0; i < count; i++) {
        const int32_t block = blocks->open[i];
        blocks->next[i] =
            block_in_strip(&stream->strips, blocks->strip[block], blocks->cell[block].whole);
    }
    for (int i = 0; i < count; i++) {
        blocks->next[i] = (int32_t)spans[blocks->next[i]];
    }
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 span = lane_load(blocks->next + at), first = span >> SPAN_FIRST_SHIFT;
        lane_store(blocks->next + at, first);
        lane_store(blocks->end + at, first + (span & SPAN_COUNT));
    }
    while (count > 0) {
        count = test_next_pieces(stream, blocks, count);
    }
}

/** The narrow stage. The bits settle plain cubes, and blocks that the row cannot see. */
static void test_blocks(contact_stream *stream, block_queue *blocks, int count) {
    const strip_queue *strips = &stream->strips;
    int open = 0, kept = 0;
    lane_store(blocks->strip + count, lane_int(0));
    memset(blocks->entry + count, 0, LANES);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 entry = lane_load_u8(blocks->entry + at);
        lane_i32 corner[4], bits[4];
        lane_gather_records(strips->corner, blocks->strip + at, corner);
        lane_gather_records(strips->bits, blocks->strip + at, bits);
        const lane_i32 x = (entry - corner[0]) & DIM_MASK,
                       z = ((entry >> DIM_BITS) - corner[2]) & (STRIP_DEPTH - 1),
                       bit = lane_bit(((x << 3) + z + bits[2]) & 31);
        lane_store_records(blocks->cell + at, corner[0] + x, corner[1], corner[2] + z, corner[3]);
        lane_store(blocks->part + at, lane_flag(lane_equal(bits[0] & bit, 0), NO_PART));
        open =
            append_lanes(blocks->open, open, mask_first(count - at) & lane_nonzero(bits[1] & bit),
                         lane_numbers() + at);
    }
    if (open > 0) {
        test_pieces(stream, blocks, open);
    }
    for (int at = 0; at < count; at += LANES) {
        kept =
            append_lanes(blocks->open, kept,
                         mask_first(count - at) & lane_less(lane_load(blocks->part + at), NO_PART),
                         lane_numbers() + at);
    }
    if (stream->job->stages) {
        stream->job->stages->broad_rejected -= (uint64_t)count;
        stream->job->stages->narrow_rejected += (uint64_t)(count - kept);
    }
    const listed_blocks listed = {blocks->cell, blocks->strip, blocks->part};
    LANE_NAME(list_blocks)(stream, &listed, blocks->open, kept);
}

/** A uniform chunk has no list: all of the strip's cells pass, or with air none. */
static int fill_strip(const strip_queue *strips, int strip, block_queue *blocks, int count) {
    for (int z = 0; strips->chunk[strip]->uniform != TUFF_AIR && z < strips->depth[strip]; z++) {
        for (int x = strips->low_x[strip]; x <= strips->high_x[strip]; x++) {
            blocks->strip[count] = strip;
            blocks->entry[count++] = (uint8_t)((strips->first[strip] + z) * DIM + x);
        }
    }
    return count;
}

/** The broad stage: compares a strip's entries with its range of X, a vector at a time. */
ALWAYS_INLINE int scan_strip(const strip_queue *strips, int strip, const uint8_t *entries,
                             int length, block_queue *blocks, ptrdiff_t count) {
    const int low = strips->low_x[strip], high = strips->high_x[strip];
    do {
        uint64_t matches = 0;
        UNROLLED
        for (int at = 0; at < SCAN_BYTES; at += LANE_BYTES) {
            matches |= (uint64_t)lane_match_entries(entries + at, low, high) << at;
        }
        matches &= ((uint64_t)1 << min_i64(length, SCAN_BYTES)) - 1;
        const ptrdiff_t end = count + __builtin_popcountll(matches);
        /* Writing a few too many saves a branch that is hard to guess. */
        matches |= SPARE_BITS;
        do {
            lane_store(blocks->strip + count, lane_int(strip));
            blocks->strip[count + BITS_AT_ONCE - 1] = strip;
            UNROLLED
            for (int i = 0; i < BITS_AT_ONCE; i++, matches &= matches - 1) {
                blocks->entry[count + i] = entries[__builtin_ctzll(matches)];
            }
            count += BITS_AT_ONCE;
        } while (UNLIKELY(count < end));
        count = end;
        entries += SCAN_BYTES;
        length -= SCAN_BYTES;
    } while (UNLIKELY(length > 0));
    return (int)count;
}

void LANE_NAME(scan_strips)(contact_stream *stream) {
    strip_queue *strips = &stream->strips;
    const int total = strips->count;
    const uint8_t *entries[STRIP_ROOM];
    int32_t lengths[STRIP_ROOM];
    block_queue blocks;
    int count = 0;
    /* In a loop of its own, so that the cache misses overlap. */
    for (int i = 0; i < total; i++) {
        const chunk_blocks *chunk = strips->chunk[i]->blocks;
        entries[i] = NULL;
        if (!UNLIKELY(!chunk)) {
            const uint16_t *start = chunk->row_start + strips->first[i];
            entries[i] = chunk->list + start[0];
            lengths[i] = start[strips->depth[i]] - start[0];
            __builtin_prefetch(entries[i]);
            __builtin_prefetch(entries[i] + SCAN_BYTES - 1);
        }
    }
    for (int i = 0; i < total; i++) {
        count = UNLIKELY(!entries[i])
                    ? fill_strip(strips, i, &blocks, count)
                    : scan_strip(strips, i, entries[i], lengths[i], &blocks, count);
        if (UNLIKELY(count >= BLOCK_BATCH)) {
            test_blocks(stream, &blocks, count);
            count = 0;
        }
    }
    test_blocks(stream, &blocks, count);
    strips->count = 0;
}
