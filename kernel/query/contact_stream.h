/* A tile's contacts in the making. Rows become strips (the chunk stage), strips become blocks (the
 * broad stage), and blocks become contacts (the narrow stage). Each step is a flat pass over many
 * rows' worth and keeps their order, so the list needs no sorting. */
#ifndef TUFF_QUERY_CONTACT_STREAM_H
#define TUFF_QUERY_CONTACT_STREAM_H

#include "query/contacts.h"
#include "query/meets.h"

/** A list entry is one byte of a cell's index, so one scan can tell this many rows of cells apart.
 */
#define STRIP_DEPTH (DIM < 256 / DIM ? DIM : 256 / DIM)
/** Strips wait until there are this many. A row that fits a probe has at most 32. */
#define STRIP_BATCH 256
#define STRIP_ROOM (STRIP_BATCH + 32 + MAX_LANES)
/** A tile's contacts with entities are sorted together if they are no more than this. */
#define ENTITY_BATCH 1024

/* A strip's lowest cell is counted from the corner of its row's chunk. These are macros, so that
 * they serve both numbers and lanes. */
#define STRIP_PLACE(x, z) (((x)&0xFFFF) | (z)*0x10000)
#define STRIP_OWNER(row, shift, y) ((row) | (shift) << 8 | (y)*0x10000)
_Static_assert(TILE_ROWS <= 256 && 4 * (int)TUFF_MAX_SIZE < INT16_MAX, "they fit those fields");

/** A strip is a rectangle of cells in one layer of one chunk. Its rows of cells lie side by side in
 *  the packed list. */
typedef struct strip_queue {
    /** The cells that are contacts if listed; those whose types must be looked up; STRIP_PLACE();
     *  and STRIP_OWNER(). The cell x and z from its lowest has bit 8x + z + `shift`, modulo 32. */
    quad cells[STRIP_ROOM];
    const chunk_entry *chunk[STRIP_ROOM];
    /** The first of the chunk's rows of cells, and how many. */
    int32_t first[STRIP_ROOM], depth[STRIP_ROOM];
    int32_t low_x[STRIP_ROOM], high_x[STRIP_ROOM]; /**< In the chunk, times EACH_BYTE. */
    /** Where in the chunk's blocks it will be read next, if that is not in the list. */
    int32_t ahead[STRIP_ROOM];
    int count;
} strip_queue;

/** The entities that the tile's rows overlap. */
typedef struct entity_contacts {
    row_list rows; /**< Those that have any. */
    int written;   /**< How many of those are in the list. */
    /** Each row's ids end at this place in `ids`, unless they did not all fit. */
    int32_t end[TILE_ROWS];
    bool fit;
    tuff_entity ids[ENTITY_BATCH];
} entity_contacts;

typedef struct contact_stream {
    search search;
    const contact_job *job;
    list_sink *sink;
    size_t first;   /**< The tile's, in the batch. */
    unsigned kinds; /**< A bit for each kind of collider in the tile. */
    strip_queue strips;
    entity_contacts entities;
} contact_stream;

/** Blocks that have passed the broad stage. */
typedef struct listed_blocks {
    const quad *cell; /**< From the corner of its row's chunk; then the row. */
    const int32_t *strip, *part;
} listed_blocks;

/** Takes the waiting strips through the broad and narrow stages, and into the list. */
void LANE_NAME(scan_strips)(contact_stream *stream);
/** Fills in `entities`. */
void LANE_NAME(find_entity_contacts)(contact_stream *stream, const row_list lists[COLLIDER_KINDS],
                                     int count);
/** Lists the entities of the rows before `row` that are still to be listed. */
void LANE_NAME(list_entities_before)(contact_stream *stream, int32_t row);
/** Lists a row's contacts with a ship whose bounds it overlaps. */
void LANE_NAME(list_ship_contacts)(contact_stream *stream, int32_t row, const ship *frame);
/** Lists the blocks with these numbers, and any entities that belong between them. */
void LANE_NAME(list_blocks)(contact_stream *stream, const listed_blocks *blocks,
                            const int32_t *numbers, int count);

ALWAYS_INLINE tuff_block block_in_strip(const strip_queue *strips, int32_t strip,
                                        const int32_t cell[3]) {
    return entry_block(strips->chunk[strip],
                       cell_index(cell[0] & DIM_MASK, cell[1] & DIM_MASK, cell[2] & DIM_MASK));
}

/** Only a point or an upright box meets all that lies in its bounds. */
ALWAYS_INLINE bool all_upright(const contact_stream *stream) {
    return !(stream->kinds & ~(1u << COLLIDER_POINT | 1u << COLLIDER_BOX));
}

/** Which candidates their rows overlap, whatever the rows' kinds. */
ALWAYS_INLINE unsigned any_kind_meets(const search *finder, unsigned kinds,
                                      const candidates *found) {
    if (!UNLIKELY(kinds & (kinds - 1))) {
        return overlap_test_for((collider_kind)__builtin_ctz(kinds))(finder, found);
    }
    const lane_i32 own = lane_gather(finder->rows->kind, lane_load(found->row));
    candidates some = *found;
    unsigned met = 0;
    FOR_LANES (kind, kinds) {
        some.live = found->live & lane_equal(own, (int32_t)kind);
        met |= mask_any(some.live) ? overlap_test_for((collider_kind)kind)(finder, &some) : 0;
    }
    return met;
}

#endif
