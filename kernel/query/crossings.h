/* What a group of piercing rays has met so far: a sorted chain for each row, in a pool of fixed
 * size. When the pool is full the last rows are put off. When one row fills it, that row's far end
 * is put off, and it is searched again from there. */
#ifndef TUFF_QUERY_CROSSINGS_H
#define TUFF_QUERY_CROSSINGS_H

#include <float.h>
#include <string.h>

#include "base/numbers.h"
#include "batch/tile.h"
#include "tuff/pierce.h"

/** It leaves room on the stack for a tile of rows in the frames of ships. */
#define POOL_CROSSINGS 1792
#define MOST_LANDMARKS 64
#define NO_CROSSING (-1)
/** Covers the rounding between a piece's entry and the time at which a source comes to it. */
#define PIERCE_SLACK(time) (((time) + 1.0f) * 0x1p-17f)

typedef struct crossing {
    float entry, exit;
    /** A cell, as in `candidates`; or an entity's row in its store, and a cell of its grid. */
    int32_t owner[3];
    tuff_block block; /**< Set only if it is wanted, and always in a ship's grid. */
    uint8_t part;
    bool is_entity;
    bool is_whole;  /**< Its owner has no other piece. */
    int16_t nearer; /**< The next in the chain. */
} crossing;

/** In a ship's grid, X and Z share a word. */
static inline int32_t pack_column(int32_t x, int32_t z) {
    return x * 65536 + z + 32768;
}

static inline tuff_cell cell_aboard(const crossing *met) {
    return (tuff_cell){met->owner[1] >> 16, met->owner[2], (met->owner[1] & 65535) - 32768};
}

/** Whether it is a cell, of the world or of a ship. */
static inline bool crosses_cell(const crossing *met) {
    return !met->is_entity || met->block != TUFF_AIR;
}

typedef struct crossing_chain {
    int32_t furthest;
    uint32_t count;
    double budget, cost; /**< In `cost`, no one crossing counts for much more than the budget. */
    float unloaded;      /**< Where the ray enters a missing chunk, or infinity. */
} crossing_chain;

typedef struct crossing_pool {
    const tuff_piercing *piercing;
    tile *rows;
    bool ends_early;  /**< By a cap or a budget. */
    float block_span; /**< The longest way through one block's pieces. */
    int32_t first_row, end_row;
    /** For a row that is alone: crossings before `from` were listed earlier, and those from `cut`
     *  on are put off. */
    bool resumed, is_cut;
    crossing from, cut;
    /** Crossings at even steps along a chain that has been cut, furthest first, so that a crowd
     * need not be walked through for each new one. */
    int32_t landmarks[MOST_LANDMARKS], landmark_count;
    int32_t used, first_free;
    crossing_chain chains[TILE_ROWS];
    crossing crossings[POOL_CROSSINGS];
} crossing_pool;

/** The list's order, for the ray in `row`. */
bool tuff_crossing_precedes(const tile *rows, int32_t row, const crossing *one,
                            const crossing *other);
/** Merges a piece's crossing with those of its owner's other pieces. It may lower `end_row`. */
void tuff_add_crossing(crossing_pool *pool, int32_t row, const crossing *met);
/** Brings a row's horizon in, if its crossings are enough to end it. */
void tuff_limit_chain(crossing_pool *pool, int32_t row);

/** It is above any budget where the cost is infinite. */
static inline double cost_of_crossing(const tuff_piercing *piercing, const crossing *met) {
    float cost = crosses_cell(met) ? piercing->block_cost : piercing->entity_cost;
    if (crosses_cell(met) && met->block < piercing->block_cost_count) {
        memcpy(&cost, (const char *)piercing->block_costs + met->block * sizeof cost, sizeof cost);
    }
    return cost > FLT_MAX ? 2.0 * FLT_MAX
                          : cost * (crosses_cell(met) ? (double)met->exit - met->entry : 1.0);
}

static inline double counted_cost(const crossing_pool *pool, const crossing_chain *chain,
                                  const crossing *met) {
    return min_f64(cost_of_crossing(pool->piercing, met), 2.0 * chain->budget + 1.0);
}

/** tuff_add_crossing(), with a short cut for a whole owner that lies past all the others. */
ALWAYS_INLINE void add_crossing(crossing_pool *pool, int32_t row, const crossing *met) {
    crossing_chain *chain = &pool->chains[row];
    if (UNLIKELY(!met->is_whole || pool->used == POOL_CROSSINGS || pool->resumed ||
                 (chain->furthest != NO_CROSSING &&
                  met->entry <= pool->crossings[chain->furthest].entry))) {
        tuff_add_crossing(pool, row, met);
        return;
    }
    pool->crossings[pool->used] = *met;
    pool->crossings[pool->used].nearer = (int16_t)chain->furthest;
    chain->furthest = pool->used++;
    if (pool->ends_early) {
        chain->count++;
        chain->cost += counted_cost(pool, chain, met);
        tuff_limit_chain(pool, row);
    }
}

#endif
