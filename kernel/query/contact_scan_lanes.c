/* The broad and narrow stages of contact lists: the scan of the packed list, and the test of each
 * listed block's pieces. */
#include "broad/outlines.h"
#include "broad/queue.h"
#include "query/contact_stream.h"

/** Blocks wait until there are this many. A strip adds at most 256. */
#define BLOCK_BATCH 512
#define BLOCK_ROOM (BLOCK_BATCH + 256 + MAX_LANES)
/** Takes what would be written for a lane that is not met. */
#define SPARE_BLOCK (BLOCK_ROOM - 1)
#define NO_PART TUFF_MAX_PARTS
/** The list entries that are compared before any match is looked at. */
#define SCAN_BYTES (LANES == 1 ? 2 * LANE_BYTES : 32)
/** Matches are written this many at a time. The spare ones keep a word from running out. */
#define MATCHES_AT_ONCE (LANES == 1 ? 2 : 4)
#define SPARE_MATCHES ((uint64_t)15 << 32)
/** How many strips ahead the list is fetched. */
#define SCAN_AHEAD 8
/** Pieces wait until there are this many. */
#define PIECE_BATCH 64
#define PIECE_ROOM (PIECE_BATCH + SPAN_COUNT + MAX_LANES)

typedef struct block_queue {
    quad cell[BLOCK_ROOM];
    int32_t strip[BLOCK_ROOM];
    int32_t part[BLOCK_ROOM];                 /**< The first that the row overlaps, or NO_PART. */
    int32_t open[BLOCK_ROOM], id[BLOCK_ROOM]; /**< Those whose types are being looked at. */
    uint8_t entry[BLOCK_ROOM];                /**< As in the packed list. */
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

/** Reads some blocks' cells and rows. */
ALWAYS_INLINE void load_blocks(const block_queue *blocks, const int32_t numbers[LANES],
                               lane_i32 cell[3], int32_t rows[LANES]) {
    lane_i32 words[4];
    lane_gather_records(blocks->cell, numbers, words);
    lane_spill(rows, words[3]);
    FOR_AXES (a) {
        cell[a] = words[a];
    }
}

/** Tests pieces, each of a block. */
static void test_pieces(const contact_stream *stream, block_queue *blocks, int32_t *owners,
                        int32_t *pieces, int count) {
    lane_store(owners + count, lane_int(owners[0]));
    lane_store(pieces + count, lane_int(CUBE_PIECE));
    for (int at = 0; at < count; at += LANES) {
        int32_t rows[LANES], traits[LANES];
        candidates found;
        load_blocks(blocks, owners + at, found.box.cell, rows);
        found.box.spread[0] = found.box.spread[1] = found.box.spread[2] = lane_int(0);
        found.row = rows;
        found.live = mask_first(count - at);
        found.owner = OWNER_BLOCK;
        load_pieces(&stream->search, lane_load(rows), pieces + at, &found);
        lane_spill(traits, found.traits);
        FOR_LANES (lane, any_kind_meets(&stream->search, stream->kinds, &found)) {
            const int32_t block = owners[at + (int)lane], part = traits[lane] & PIECE_PART;
            if (UNLIKELY(traits[lane] & PIECE_BRANCH)) {
                blocks->part[block] = part < blocks->part[block]
                                          ? first_part_in_tree(stream, blocks->cell[block].whole)
                                          : blocks->part[block];
            } else {
                blocks->part[block] = (int32_t)min_i64(blocks->part[block], part);
            }
        }
    }
}

/** Settles the open blocks that their outlines can, and returns how many stay open. */
static int test_outlines(const contact_stream *stream, block_queue *blocks, int count) {
    int kept = 0;
    lane_store(blocks->open + count, lane_int(blocks->open[0]));
    lane_store(blocks->id + count, lane_int(TUFF_AIR));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 block = lane_load(blocks->open + at), id = lane_load(blocks->id + at);
        int32_t rows[LANES], places[LANES];
        outlines found;
        found.row = rows;
        found.present = mask_first(count - at);
        lane_mask met;
        load_blocks(blocks, blocks->open + at, found.cell, rows);
        load_outlines(&stream->search, blocks->id + at, &found);
        const lane_mask open =
            mask_without(found.present, cores_meet_outlines(&stream->search, &found, &met));
        lane_spill(places, lane_select(met, block, SPARE_BLOCK));
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            blocks->part[places[i]] = 0;
        }
        append_lanes(blocks->open, kept, open, block);
        kept = append_lanes(blocks->id, kept, open, id);
    }
    return kept;
}

static void test_types(const contact_stream *stream, block_queue *blocks, int count) {
    const scene *seen = stream->search.scene;
    /* In a loop of its own, so that the cache misses overlap. */
    for (int i = 0; i < count; i++) {
        const int32_t block = blocks->open[i];
        blocks->id[i] =
            block_in_strip(&stream->strips, blocks->strip[block], blocks->cell[block].whole);
    }
    if (all_upright(stream) && seen->solids && !seen->skips_short_cuts) {
        count = test_outlines(stream, blocks, count);
    }
    int32_t owners[PIECE_ROOM], pieces[PIECE_ROOM];
    for (int i = 0, waiting = 0; i < count; i++) {
        const int32_t span = (int32_t)seen->blocks->pieces.spans[blocks->id[i]];
        int done = 0;
        do {
            lane_store(owners + waiting + done, lane_int(blocks->open[i]));
            lane_store(pieces + waiting + done, lane_numbers() + (span >> SPAN_FIRST_SHIFT) + done);
        } while ((done += LANES) < (span & SPAN_COUNT));
        waiting += span & SPAN_COUNT;
        if (waiting >= PIECE_BATCH || i == count - 1) {
            test_pieces(stream, blocks, owners, pieces, waiting);
            waiting = 0;
        }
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
        lane_i32 bits[4];
        lane_gather_records(strips->cells, blocks->strip + at, bits);
        const lane_i32 low_x = bits[2] << 16 >> 16, low_z = bits[2] >> 16,
                       x = (entry - low_x) & DIM_MASK,
                       z = ((entry >> DIM_BITS) - low_z) & (STRIP_DEPTH - 1),
                       bit = lane_bit(((x << 3) + z + (bits[3] >> 8)) & 31);
        lane_store_records(blocks->cell + at, low_x + x, bits[3] >> 16, low_z + z, bits[3] & 0xFF);
        lane_store(blocks->part + at, lane_flag(lane_equal(bits[0] & bit, 0), NO_PART));
        open =
            append_lanes(blocks->open, open, mask_first(count - at) & lane_nonzero(bits[1] & bit),
                         lane_numbers() + at);
    }
    if (open > 0) {
        test_types(stream, blocks, open);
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
        for (int x = strips->low_x[strip] & 0xFF; x <= (strips->high_x[strip] & 0xFF); x++) {
            blocks->strip[count] = strip;
            blocks->entry[count++] = (uint8_t)((strips->first[strip] + z) * DIM + x);
        }
    }
    return count;
}

/** The broad stage: compares up to SCAN_BYTES of a strip's entries with its range of X. */
ALWAYS_INLINE ptrdiff_t scan_entries(const strip_queue *strips, ptrdiff_t strip,
                                     const uint8_t *entries, int length, block_queue *blocks,
                                     ptrdiff_t count) {
    uint64_t matches = 0;
    UNROLLED
    for (int at = 0; at < SCAN_BYTES; at += LANE_BYTES) {
        matches |=
            (uint64_t)lane_reject_entries(entries + at, strips->low_x[strip], strips->high_x[strip])
            << at;
    }
    matches = ~matches & (((uint64_t)1 << length) - 1);
    const ptrdiff_t end = count + __builtin_popcountll(matches);
    /* Writing a few too many saves a branch that is hard to guess. */
    matches |= SPARE_MATCHES;
    do {
        UNROLLED
        for (int i = 0; i < MATCHES_AT_ONCE; i++) {
            blocks->strip[count + i] = (int32_t)strip;
        }
        UNROLLED
        for (int i = 0; i < MATCHES_AT_ONCE; i++, matches &= matches - 1) {
            blocks->entry[count + i] = entries[__builtin_ctzll(matches)];
        }
        count += MATCHES_AT_ONCE;
    } while (UNLIKELY(count < end));
    return end;
}

ALWAYS_INLINE ptrdiff_t scan_strip(const strip_queue *strips, ptrdiff_t strip,
                                   const uint8_t *entries, int length, block_queue *blocks,
                                   ptrdiff_t count) {
    for (; UNLIKELY(length > SCAN_BYTES); length -= SCAN_BYTES, entries += SCAN_BYTES) {
        count = scan_entries(strips, strip, entries, SCAN_BYTES, blocks, count);
    }
    return scan_entries(strips, strip, entries, length, blocks, count);
}

/** Where in its chunk's list each strip lies. Those of a uniform chunk have no entries. */
typedef struct list_stretches {
    const uint8_t *entries[STRIP_ROOM];
    int32_t length[STRIP_ROOM];
} list_stretches;

/** Also starts to load it. */
ALWAYS_INLINE void find_stretch(const strip_queue *strips, ptrdiff_t strip, list_stretches *to) {
    const chunk_blocks *chunk = strips->chunk[strip]->blocks;
    if (UNLIKELY(!chunk)) {
        to->entries[strip] = NULL;
        return;
    }
    const uint16_t *start = chunk->row_start + strips->first[strip];
    const uint8_t *entries = chunk->list + start[0];
    to->length[strip] = start[strips->depth[strip]] - start[0];
    to->entries[strip] = entries;
    __builtin_prefetch(entries);
    __builtin_prefetch(entries + SCAN_BYTES - 1);
    __builtin_prefetch((const char *)chunk + strips->ahead[strip]);
    __builtin_prefetch((const char *)chunk + strips->ahead[strip] + DIM * sizeof(tuff_block));
}

void LANE_NAME(scan_strips)(contact_stream *stream) {
    strip_queue *strips = &stream->strips;
    const ptrdiff_t total = strips->count;
    list_stretches stretches;
    block_queue blocks;
    ptrdiff_t count = 0;
    for (ptrdiff_t i = 0; i < total && i < SCAN_AHEAD; i++) {
        find_stretch(strips, i, &stretches);
    }
    for (ptrdiff_t i = 0; i < total; i++) {
        if (i + SCAN_AHEAD < total) {
            find_stretch(strips, i + SCAN_AHEAD, &stretches);
        }
        if (UNLIKELY(!stretches.entries[i])) {
            count = fill_strip(strips, (int)i, &blocks, (int)count);
        } else {
            count =
                scan_strip(strips, i, stretches.entries[i], stretches.length[i], &blocks, count);
        }
        if (UNLIKELY(count >= BLOCK_BATCH)) {
            test_blocks(stream, &blocks, (int)count);
            count = 0;
        }
    }
    test_blocks(stream, &blocks, (int)count);
    strips->count = 0;
}
