/* The nearest entities. Each row searches a cube, which grows until its list is full of entities
 * that are nearer than any outside could be. */
#include "query/nearest.h"

#include "geometry/distance.h"
#include "query/distance.h"
#include "simd/backend.h"

/** The lists of as many rows as fit are worked on together. */
#define LIST_ROOM (2 * TUFF_MAX_NEAREST)

typedef struct nearest_search {
    search search;
    const nearest_job *job;
    size_t first;
    /** By row: all up to the first has been seen, and nothing past the second is wanted. */
    _Alignas(64) float seen[TILE_BUFFER];
    float wanted[TILE_BUFFER];
    uint32_t found[TILE_BUFFER];
    float distances[LIST_ROOM];
    tuff_entity ids[LIST_ROOM];
} nearest_search;

static void insert(nearest_search *self, int32_t row, float distance, tuff_entity id) {
    const uint32_t room = self->job->def.max_hits, found = self->found[row];
    float *distances = self->distances + (size_t)row * room;
    tuff_entity *ids = self->ids + (size_t)row * room;
    uint32_t at = found;
    while (at > 0 &&
           (distances[at - 1] > distance || (distances[at - 1] == distance && ids[at - 1] > id))) {
        at--;
    }
    if (at == room || (at > 0 && ids[at - 1] == id)) {
        return;
    }
    self->found[row] += found < room;
    for (uint32_t i = self->found[row] - 1; i > at; i--) {
        distances[i] = distances[i - 1];
        ids[i] = ids[i - 1];
    }
    distances[at] = distance;
    ids[at] = id;
    if (self->found[row] == room) {
        self->wanted[row] = distances[room - 1];
    }
}

static void offer(nearest_search *self, int32_t row, float distance, size_t entity) {
    const tuff_entity *ignore = self->job->asked.colliders.ignore,
                      id = self->search.scene->entities->rows.id[entity];
    tuff_entity ignored = TUFF_NO_ENTITY;
    if (ignore) {
        READ_ROW(ignored, ignore, self->first + (size_t)row);
    }
    if (id != ignored) {
        insert(self, row, distance, id);
    }
}

/** A ship is as far as its nearest solid. */
static void measure_aboard(void *user, ship_tile *aboard) {
    nearest_search *self = user;
    tile_hits hits;
    hit_search best = {.search = {.scene = &aboard->scene, .rows = &aboard->rows}, .hits = &hits};
    for (int at = 0; at < aboard->count; at++) {
        aboard->rows.direction[at].real[3] = *horizon_of(&aboard->rows, at) =
            DISTANCE_SLACK(self->wanted[aboard->outer_row[at]]);
    }
    clear_hits(&hits, aboard->count);
    LANE_NAME(find_nearest_solids)(&best, &aboard->lists[COLLIDER_POINT]);
    for (int at = 0; at < aboard->count; at++) {
        const int32_t row = aboard->outer_row[at];
        if (hits.rank[at] != RANK_NONE && hits.surface[at].real[3] <= self->wanted[row]) {
            offer(self, row, hits.surface[at].real[3], aboard->ship[at]->row);
        }
    }
}

static void collect_nearest(search *finder, const candidates *found) {
    nearest_search *self = (nearest_search *)finder;
    lane_i32 center[4];
    lane_f32 apart[3];
    lane_gather_records(finder->rows->center, found->row, center);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    FOR_AXES (a) {
        apart[a] = lane_max(lane_max(gaps.low[a], 0.0f - gaps.high[a]), 0.0f);
    }
    const lane_f32 distance = lane_sqrt(lane_dot(apart, apart));
    const lane_i32 row = lane_load(found->row);
    const lane_mask fresh = found->live &
                            lane_greater(distance, lane_from_bits(lane_gather(self->seen, row))) &
                            lane_at_most(distance, lane_from_bits(lane_gather(self->wanted, row)));
    float distances[LANES];
    int32_t pieces[LANES];
    lane_store_f32(distances, distance);
    lane_store(pieces, found->piece);
    FOR_LANES (lane, mask_bits(fresh)) {
        offer(self, found->row[lane], distances[lane], (size_t)pieces[lane]);
    }
}

/** Sets the next cube of each row that needs one, and drops the others from the list. */
static void grow_cubes(nearest_search *self, row_list *list) {
    const nearest_job *job = self->job;
    int kept = 0;
    for (int i = 0; i < list->count; i++) {
        const int32_t row = list->rows[i];
        quad *extent = &self->search.rows->extent[row];
        const float done = extent->real[0], wanted = self->wanted[row];
        const float grown = done < 0.0f                             ? job->first_radius
                            : self->found[row] == job->def.max_hits ? wanted
                                                                    : 2.0f * done;
        const float next = grown < wanted ? grown : wanted;
        self->seen[row] = done;
        *extent = (quad){.real = {next, next, next, 0.0f}};
        list->rows[kept] = row;
        kept += done < wanted;
    }
    list->count = kept;
    pad_list(list);
}

static void write_row(const nearest_search *self, int32_t row, bool valid) {
    const nearest_job *job = self->job;
    const size_t room = job->def.max_hits, number = self->first + (size_t)row;
    const uint32_t found = self->found[row];
    const float *distances = self->distances + (size_t)row * room;
    const uint8_t flags = !valid                ? TUFF_HIT_INVALID
                          : found == 0          ? 0
                          : distances[0] > 0.0f ? TUFF_HIT
                                                : TUFF_HIT | TUFF_HIT_INSIDE;
    WRITE_ROW(job->out.flags, number, flags);
    WRITE_ROW(job->out.found, number, found);
    for (size_t i = 0; i < room; i++) {
        const float distance = i < found ? distances[i] : valid ? self->wanted[row] : 0.0f;
        const tuff_entity id = i < found ? self->ids[(size_t)row * room + i] : TUFF_NO_ENTITY;
        WRITE_ROW(job->out.distance, number * room + i, distance);
        WRITE_ROW(job->out.entity, number * room + i, id);
    }
}

static void find_nearest(const nearest_job *job, size_t first, int count) {
    tile rows;
    row_list list;
    nearest_search self;
    bool valid[TILE_ROWS];
    self.search = (search){.scene = &job->asked.scene, .rows = &rows, .collect = collect_nearest};
    self.job = job;
    self.first = first;
    LANE_NAME(read_rows)(&job->asked.scene, &job->asked.colliders, first, 0, count, &rows);
    clear_list(&list);
    for (int32_t row = 0; row < count; row++) {
        self.wanted[row] = float_for_row(job->def.limits, first + (size_t)row, job->def.limit);
        self.found[row] = 0;
        rows.extent[row].real[0] = -1.0f;
        valid[row] = rows.kind[row] != COLLIDER_INVALID && size_is_valid(self.wanted[row]);
        list.rows[list.count] = row;
        list.count += valid[row] && job->asked.scene.entities;
    }
    for (grow_cubes(&self, &list); list.count > 0; grow_cubes(&self, &list)) {
        LANE_NAME(search_entities_in_bounds)(&self.search, &list);
        LANE_NAME(search_ships)(&self.search, &list, false, measure_aboard, &self);
    }
    for (int32_t row = 0; row < count; row++) {
        write_row(&self, row, valid[row]);
    }
}

void LANE_NAME(nearest_tile)(const void *data, size_t first, int count) {
    const nearest_job *job = data;
    const int most = LIST_ROOM / (int)job->def.max_hits;
    for (int done = 0; done < count; done += most) {
        find_nearest(job, first + (size_t)done, (int)min_i64(most, count - done));
    }
}
