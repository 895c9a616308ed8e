#include "query/crossings.h"

bool tuff_crossing_precedes(const tile *rows, int32_t row, const crossing *one,
                            const crossing *other) {
    if (one->entry != other->entry) {
        return one->entry < other->entry;
    }
    if (one->is_entity != other->is_entity) {
        return other->is_entity;
    }
    /* Cells that are entered at once come in the order of the ray's walk. */
    for (int a = 0; a < 3; a++) {
        if (one->owner[a] != other->owner[a]) {
            const bool backwards = !one->is_entity && rows->direction[row].real[a] < 0.0f;
            return (one->owner[a] < other->owner[a]) != backwards;
        }
    }
    return false;
}

static bool have_one_owner(const crossing *one, const crossing *other) {
    return one->owner[0] == other->owner[0] && one->owner[1] == other->owner[1] &&
           one->owner[2] == other->owner[2] && one->is_entity == other->is_entity;
}

/** `after` is the next further one, or NO_CROSSING. */
static void set_link(crossing_pool *pool, crossing_chain *chain, int32_t after, int32_t to) {
    if (after == NO_CROSSING) {
        chain->furthest = to;
    } else {
        pool->crossings[after].nearer = (int16_t)to;
    }
}

static void remove_crossing(crossing_pool *pool, crossing_chain *chain, int32_t after, int32_t at) {
    crossing *gone = &pool->crossings[at];
    if (pool->ends_early) {
        chain->count--;
        chain->cost -= counted_cost(pool, chain, gone);
    }
    set_link(pool, chain, after, gone->nearer);
    gone->nearer = (int16_t)pool->first_free;
    pool->first_free = at;
}

static void lower_horizon(crossing_pool *pool, int32_t row, float entry) {
    float *horizon = horizon_of(pool->rows, row);
    const float wanted = entry + PIERCE_SLACK(entry);
    *horizon = wanted < *horizon ? wanted : *horizon;
}

/** The costs were summed in another order than the list's, so they must be enough with some to
 *  spare. */
static bool ends_ray(const crossing_pool *pool, const crossing_chain *chain, uint32_t count,
                     double cost) {
    return (pool->piercing->max_hits > 0 && count >= pool->piercing->max_hits) ||
           cost > (chain->budget + 1.0) * 0x1p-30 + chain->budget;
}

void tuff_limit_chain(crossing_pool *pool, int32_t row) {
    crossing_chain *chain = &pool->chains[row];
    if (pool->resumed || !ends_ray(pool, chain, chain->count, chain->cost)) {
        return;
    }
    const crossing *last = &pool->crossings[chain->furthest];
    /* A piece must stay, since another of its owner's may yet be found nearer. */
    while (last->is_whole && last->nearer != NO_CROSSING &&
           ends_ray(pool, chain, chain->count - 1, chain->cost - counted_cost(pool, chain, last))) {
        remove_crossing(pool, chain, NO_CROSSING, chain->furthest);
        last = &pool->crossings[chain->furthest];
    }
    lower_horizon(pool, row, last->entry);
}

/** For the same reason, pieces that lie a little past the cut are kept. */
static bool is_put_off(const crossing_pool *pool, int32_t row, const crossing *met) {
    return pool->is_cut &&
           (met->is_whole ? !tuff_crossing_precedes(pool->rows, row, met, &pool->cut)
                          : met->entry > pool->cut.entry + pool->block_span);
}

/** They must stay in the chain until its next cut, which only whole ones do, and only while
 *  tuff_limit_chain() takes none. */
static void choose_landmarks(crossing_pool *pool, const crossing_chain *chain) {
    int passed = 0;
    pool->landmark_count = 0;
    for (int32_t at = chain->furthest; at != NO_CROSSING && (pool->resumed || !pool->ends_early);
         at = pool->crossings[at].nearer) {
        if (pool->crossings[at].is_whole && ++passed % (POOL_CROSSINGS / MOST_LANDMARKS) == 0) {
            pool->landmarks[pool->landmark_count++] = at;
        }
    }
}

/** Puts off the furthest quarter of a row that fills the pool. */
static void cut_chain(crossing_pool *pool, int32_t row) {
    crossing_chain *chain = &pool->chains[row];
    int32_t at = chain->furthest;
    for (int i = 0; i < POOL_CROSSINGS / 4; i++) {
        at = pool->crossings[at].nearer;
    }
    if (!pool->is_cut ||
        tuff_crossing_precedes(pool->rows, row, &pool->crossings[at], &pool->cut)) {
        pool->cut = pool->crossings[at];
    }
    pool->is_cut = true;
    int32_t after = NO_CROSSING;
    for (at = chain->furthest; at != NO_CROSSING;) {
        const int32_t next = pool->crossings[at].nearer;
        if (is_put_off(pool, row, &pool->crossings[at])) {
            remove_crossing(pool, chain, after, at);
        } else {
            after = at;
        }
        at = next;
    }
    choose_landmarks(pool, chain);
    lower_horizon(pool, row, pool->cut.entry);
}

static void make_room(crossing_pool *pool) {
    while (pool->first_free == NO_CROSSING && pool->end_row > pool->first_row + 1) {
        crossing_chain *chain = &pool->chains[--pool->end_row];
        *horizon_of(pool->rows, pool->end_row) = ROW_FINISHED;
        while (chain->furthest != NO_CROSSING) {
            remove_crossing(pool, chain, NO_CROSSING, chain->furthest);
        }
    }
    if (pool->first_free == NO_CROSSING) {
        cut_chain(pool, pool->first_row);
    }
}

/** Takes what is known of the same block out of the chain, and adds it to `met`. */
static void merge_pieces(crossing_pool *pool, crossing_chain *chain, crossing *met) {
    int32_t after = NO_CROSSING;
    for (int32_t at = chain->furthest;
         at != NO_CROSSING && pool->crossings[at].entry >= met->entry - pool->block_span;
         after = at, at = pool->crossings[at].nearer) {
        const crossing *known = &pool->crossings[at];
        if (have_one_owner(known, met)) {
            if (known->entry < met->entry ||
                (known->entry == met->entry && known->part < met->part)) {
                met->entry = known->entry;
                met->part = known->part;
            }
            met->exit = known->exit > met->exit ? known->exit : met->exit;
            remove_crossing(pool, chain, after, at);
            return;
        }
    }
}

void tuff_add_crossing(crossing_pool *pool, int32_t row, const crossing *met) {
    crossing_chain *chain = &pool->chains[row];
    crossing merged = *met;
    if (is_put_off(pool, row, met) || (pool->resumed && met->is_whole &&
                                       tuff_crossing_precedes(pool->rows, row, met, &pool->from))) {
        return;
    }
    if (!met->is_whole) {
        merge_pieces(pool, chain, &merged);
    }
    if (pool->used == POOL_CROSSINGS) {
        make_room(pool);
        if (row >= pool->end_row) {
            return;
        }
    }
    int32_t after = NO_CROSSING, before = chain->furthest;
    for (int i = 0;
         pool->is_cut && i < pool->landmark_count &&
         tuff_crossing_precedes(pool->rows, row, &merged, &pool->crossings[pool->landmarks[i]]);
         i++) {
        before = pool->landmarks[i];
    }
    while (before != NO_CROSSING &&
           tuff_crossing_precedes(pool->rows, row, &merged, &pool->crossings[before])) {
        after = before;
        before = pool->crossings[before].nearer;
    }
    if (before != NO_CROSSING && have_one_owner(&merged, &pool->crossings[before])) {
        return;
    }
    const int32_t at = pool->first_free != NO_CROSSING ? pool->first_free : pool->used++;
    if (at == pool->first_free) {
        pool->first_free = pool->crossings[at].nearer;
    }
    merged.nearer = (int16_t)before;
    pool->crossings[at] = merged;
    set_link(pool, chain, after, at);
    if (pool->ends_early) {
        chain->count++;
        chain->cost += counted_cost(pool, chain, &merged);
        tuff_limit_chain(pool, row);
    }
}
