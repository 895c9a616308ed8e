#include "query/pierce.h"

void tuff_write_ray_end(const tuff_pierced *out, size_t row, const ray_progress *ray) {
    const float spent = (float)ray->spent;
    WRITE_ROW(out->flags, row, ray->flags);
    WRITE_ROW(out->distance, row, ray->distance);
    WRITE_ROW(out->spent, row, spent);
}

/** Charges for crossings in order, and returns how many of them the ray enters. */
static int charge(const pierce_job *job, const crossing_pool *pool, const crossing_chain *chain,
                  const int16_t *order, int count, ray_progress *ray) {
    for (int i = 0; i < count; i++) {
        const crossing *met = &pool->crossings[order[i]];
        const double cost = job->has_costs ? cost_of_crossing(&job->piercing, met) : 0.0,
                     left = chain->budget - ray->spent;
        const bool capped = ++ray->hits == job->piercing.max_hits;
        if (capped || cost > left) {
            const bool enters = !capped && crosses_cell(met) && cost <= FLT_MAX;
            ray->distance =
                (float)(met->entry + (enters ? (met->exit - met->entry) * (left / cost) : 0.0));
            ray->spent = cost > left ? chain->budget : ray->spent + cost;
            ray->flags |= TUFF_PIERCE_STOPPED;
            return i + 1;
        }
        ray->spent = min_f64(ray->spent + cost, chain->budget);
    }
    return count;
}

static void write_crossings(const pierce_job *job, const crossing_pool *pool, size_t first,
                            int32_t row, const int16_t *order, size_t count, list_sink sink) {
    const int32_t *home = pool->rows->chunk[row].whole;
    const int64_t corner[3] = {(int64_t)home[0] * DIM, (int64_t)home[1] * DIM,
                               (int64_t)home[2] * DIM};
    const uint32_t number = (uint32_t)(first + (size_t)row);
    for (size_t i = 0, at = sink.count; i < count; i++, at++) {
        const crossing *met = &pool->crossings[order[i]];
        tuff_cell cell = {corner[0] + met->owner[0], corner[1] + met->owner[1],
                          corner[2] + met->owner[2]};
        tuff_entity entity = TUFF_NO_ENTITY;
        if (met->is_entity) {
            cell = crosses_cell(met) ? cell_aboard(met) : (tuff_cell){0};
            entity = job->query.scene.entities->rows.id[met->owner[0]];
        }
        WRITE_ROW(sink.columns[PIERCED_ROW], at, number);
        WRITE_ROW(sink.columns[PIERCED_ENTRY], at, met->entry);
        WRITE_ROW(sink.columns[PIERCED_EXIT], at, met->exit);
        WRITE_ROW(sink.columns[PIERCED_CELL], at, cell);
        WRITE_ROW(sink.columns[PIERCED_BLOCK], at, met->block);
        WRITE_ROW(sink.columns[PIERCED_PART], at, met->part);
        WRITE_ROW(sink.columns[PIERCED_ENTITY], at, entity);
    }
}

bool tuff_list_pierced(const pierce_job *job, const crossing_pool *pool, size_t first, int32_t row,
                       ray_progress *ray, list_sink *sink) {
    const crossing_chain *chain = &pool->chains[row];
    const crossing *all = pool->crossings;
    int16_t order[POOL_CROSSINGS], *const end = order + POOL_CROSSINGS, *begin = end;
    int32_t at = chain->furthest;
    while (at != NO_CROSSING &&
           (all[at].entry > chain->unloaded ||
            (pool->is_cut && !tuff_crossing_precedes(pool->rows, row, &all[at], &pool->cut)))) {
        at = all[at].nearer;
    }
    for (; at != NO_CROSSING; at = all[at].nearer) {
        *--begin = (int16_t)at;
    }
    while (pool->resumed && begin < end &&
           tuff_crossing_precedes(pool->rows, row, &all[*begin], &pool->from)) {
        begin++;
    }
    const int found = (int)(end - begin);
    const size_t count =
        (size_t)(pool->ends_early ? charge(job, pool, chain, begin, found, ray) : found);
    write_crossings(job, pool, first, row, begin,
                    min_size(count, sink->capacity - min_size(sink->count, sink->capacity)), *sink);
    sink->count += count;
    ray->flags |= count > 0 ? TUFF_HIT : 0;
    if (!(ray->flags & TUFF_PIERCE_STOPPED)) {
        if (pool->is_cut && pool->cut.entry <= chain->unloaded) {
            return false;
        }
        const float length = pool->rows->direction[row].real[3];
        ray->flags |= chain->unloaded <= length ? TUFF_HIT_UNLOADED : 0;
        ray->distance = chain->unloaded <= length ? chain->unloaded : length;
    }
    tuff_write_ray_end(&job->out, first + (size_t)row, ray);
    return true;
}
