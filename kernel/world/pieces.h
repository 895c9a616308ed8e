/* The piece table: the pieces of every block type, flat and in the numbers that lanes use. */
#ifndef TUFF_WORLD_PIECES_H
#define TUFF_WORLD_PIECES_H

#include "base/memory.h"
#include "geometry/piece.h"
#include "layers/rules.h"
#include "world/outline.h"

enum {
    PIECE_PART = 3, /**< These bits hold the part's number. */
    PIECE_SENSOR = 4,
    PIECE_ONE_WAY = 8,
    PIECE_HULL = 16, /**< It has sloped planes as well as bounds. */
    /** It is only the bounds of others: a branch in the tree of a part with many pieces. */
    PIECE_BRANCH = 32,
    PIECE_MASKED = 64, /**< Its mask or its audio mask is not empty. */
    /** A branch has this many children, side by side, which lie this far after it. */
    PIECE_CHILDREN_SHIFT = 8,
    PIECE_CHILDREN_MASK = 15,
    PIECE_SKIP_SHIFT = 12
};

/** Three quads. Bounds are in grid steps from the cell's corner. */
typedef struct packed_piece {
    int32_t min[3];
    uint32_t traits;
    int32_t max[3];
    tuff_layers layers;
    tuff_layers mask, audio_mask;
    _Alignas(8) const piece *hull;
} packed_piece;

#define PIECE_QUADS ((int32_t)sizeof(packed_piece) / 16)
/** Stands for any plain cube. */
#define CUBE_PIECE 0

/* A span is where a type's outermost pieces lie: their count, a flag, and the first's number. */
#define SPAN_COUNT 31
#define SPAN_OVERHANGS 32
#define SPAN_FIRST_SHIFT 6

typedef struct piece_table {
    packed_piece *pieces;
    size_t count, capacity;
    size_t unused;     /**< Entries that no type uses any more. */
    uint32_t *spans;   /**< By block id. */
    outline *outlines; /**< By block id. */
    size_t span_capacity, outline_capacity;
    /** The layers that any exact outline has had, and those that all have had. */
    tuff_layers any_layers, all_layers;
} piece_table;

struct block_type;

bool tuff_piece_table_init(heap *owner, piece_table *table);
void tuff_piece_table_free(heap *owner, piece_table *table);
/** Gives type `id` the pieces of `type`, or those of type `like` if that is not air. False, with
 *  nothing changed, when memory runs out. */
bool tuff_piece_table_set(heap *owner, piece_table *table, tuff_block id,
                          const struct block_type *type, tuff_block like);

#endif
