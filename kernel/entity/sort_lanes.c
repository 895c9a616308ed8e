/* The counting sort of one group, and its heights. */
#include "entity/coarse.h"

#define SORT_ROWS 256
/** How many members ahead a pass fetches what it will write. */
#define SORT_AHEAD 24

/** The rows of a vector of members. They often follow each other, and then need no gathers. */
typedef struct lane_members {
    lane_i32 rows;
    size_t first;
    bool adjacent;
} lane_members;

ALWAYS_INLINE lane_members members_at(const uint32_t *members, size_t at, size_t end) {
    if (!members) {
        return (lane_members){lane_numbers() + (int32_t)at, at, true};
    }
    const lane_i32 rows = lane_select(mask_first((int)(end - at)), lane_load(members + at), 0);
    return (lane_members){rows, members[at],
                          mask_all(lane_equal(rows - lane_numbers(), (int32_t)members[at]))};
}

ALWAYS_INLINE lane_i32 words_of(const void *column, const lane_members *members) {
    return members->adjacent ? lane_load((const int32_t *)column + members->first)
                             : lane_gather(column, members->rows);
}

void LANE_NAME(key_entities)(const entity_index *index, const entity_group *group,
                             const uint32_t *members, size_t begin, size_t end, uint32_t *keys) {
    const cell_grid grid = group->grid;
    const int32_t *const centers[3] = {index->center[0], index->center[1], index->center[2]};
    for (size_t at = begin; at < end; at += LANES) {
        const lane_members some = members_at(members, at, end);
        lane_i32 cell[3];
        FOR_AXES (a) {
            cell[a] = a == 1 && !grid.layered
                          ? lane_int(0)
                          : cells_at(&grid, a, words_of(centers[a], &some) - grid.origin[a]);
        }
        lane_store(keys + at, keys_of_cells(&grid, cell));
    }
}

/** Some members with their keys, and where the first of them goes. */
typedef struct keyed_members {
    const uint32_t *members;
    uint32_t *keys; /**< They are then replaced by places in the sorted arrays. */
    size_t count;
    uint32_t first;
} keyed_members;

/** Copies out the members of one task, to a stretch that overlaps no other task's. */
static keyed_members pick_members(const sort_job *job, size_t task) {
    const uint32_t *keys = job->index->keys;
    const int count = (int)job->group->totals.count;
    const int32_t first_key = job->first_key, width = job->end_key - first_key;
    size_t earlier = 0;
    for (int at = 0; first_key > 0 && at < count; at += LANES) {
        earlier +=
            (size_t)mask_count(mask_first(count - at) & lane_less(lane_load(keys + at), first_key));
    }
    uint32_t *own_members = job->index->task_members + earlier + task * MAX_LANES,
             *own_keys = job->index->task_keys + earlier + task * MAX_LANES;
    const uint32_t *members = job->members;
    int found = 0;
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 key = lane_load(keys + at);
        const lane_mask own = mask_first(count - at) & lane_within(key - first_key, width);
        append_lanes(own_keys, found, own, key);
        found = append_lanes(own_members, found, own,
                             members ? lane_load(members + at) : lane_numbers() + at);
    }
    return (keyed_members){own_members, own_keys, (size_t)found,
                           job->group->first + (uint32_t)earlier};
}

/** Leaves where each key's run begins in `next`. */
static void count_keys(const sort_job *job, const keyed_members *own, uint32_t *next) {
    const uint32_t *keys = own->keys;
    const size_t count = own->count;
    const int32_t end_key = job->end_key;
    memset(next + job->first_key, 0, (size_t)(end_key - job->first_key) * sizeof *next);
    size_t i = 0;
    for (; i + SORT_AHEAD < count; i++) {
        __builtin_prefetch(next + keys[i + SORT_AHEAD], 1);
        next[keys[i]]++;
    }
    for (; i < count; i++) {
        next[keys[i]]++;
    }
    lane_i32 start = lane_int((int32_t)own->first);
    for (int32_t key = job->first_key; key < end_key; key += LANES) {
        const lane_i32 counts = lane_load(next + key), sums = lane_running_sum(counts);
        lane_store(next + key, start + sums - counts);
        start += lane_last(sums);
    }
}

/** A column's entry in the heights, as its two halves. */
typedef struct height_range {
    int16_t depth, top;
} height_range;

static void find_places(const sort_job *job, const keyed_members *own, size_t first, int count,
                        uint32_t *next) {
    const entity_group *group = job->group;
    const cell_grid grid = group->grid;
    height_range heights[SORT_ROWS];
    for (int done = 0; done < count; done += LANES) {
        const lane_members some = members_at(own->members, first + (size_t)done, own->count);
        const lane_i32 height =
            heights_at(&grid, words_of(job->index->center[1], &some) - grid.origin[1]);
        lane_store(heights + done, height << 16 | (MAX_HEIGHT - height));
    }
    uint32_t *keys = own->keys + first;
    char *columns =
        (char *)(group->heights + (ptrdiff_t)(HEIGHT_LEVELS - 1) * group->height_stride);
    for (int i = 0; i < count; i++) {
        const uint32_t key = keys[i];
        char *column = columns + (key >> COLUMN_BITS) * sizeof(height_range);
        height_range known;
        memcpy(&known, column, sizeof known);
        known.depth = (int16_t)(heights[i].depth > known.depth ? heights[i].depth : known.depth);
        known.top = (int16_t)(heights[i].top > known.top ? heights[i].top : known.top);
        memcpy(column, &known, sizeof known);
        keys[i] = next[key]++;
    }
}

/** A pass of its own, so that the records do not push the table out of the cache. */
static void write_records(const sort_job *job, const keyed_members *given) {
    const keyed_members own = *given;
    const int32_t *const centers[3] = {job->index->center[0], job->index->center[1],
                                       job->index->center[2]};
    const tuff_layers *layers = job->index->layers, common = job->group->totals.all_layers;
    const bool varies = common != job->group->totals.any_layers;
    const int tag_shift = job->group->tag_shift;
    entity_record *records = job->index->records;
    for (size_t at = 0; at < own.count; at += LANES) {
        const lane_members some = members_at(own.members, at, own.count);
        const lane_i32 tag = lane_shift_unsigned(
            varies ? words_of(layers, &some) : lane_int((int32_t)common), tag_shift);
        entity_record made[LANES];
        lane_store_records(made, words_of(centers[0], &some), words_of(centers[1], &some),
                           words_of(centers[2], &some), some.rows | tag << ROW_BITS);
        if (at + LANES + SORT_AHEAD > own.count) {
            for (size_t i = 0; i < LANES && at + i < own.count; i++) {
                records[own.keys[at + i]] = made[i];
            }
            continue;
        }
        UNROLLED
        for (size_t i = 0; i < LANES; i++) {
            __builtin_prefetch(records + own.keys[at + i + SORT_AHEAD], 1);
            records[own.keys[at + i]] = made[i];
        }
    }
}

/** The heights of single columns are left where the last level will go. */
void LANE_NAME(sort_entities)(const sort_job *job, size_t task) {
    const entity_group *group = job->group;
    const keyed_members own =
        job->end_key - job->first_key == group->grid.key_count
            ? (keyed_members){job->members, job->index->keys, group->totals.count, group->first}
            : pick_members(job, task);
    /* Once a key's members are placed, its entry has become the start of the next key's run. */
    uint32_t *next = group->table + 1;
    if (task == 0) {
        group->table[0] = group->first;
    }
    memset(group->heights + (ptrdiff_t)(HEIGHT_LEVELS - 1) * group->height_stride +
               (job->first_key >> COLUMN_BITS),
           0, (size_t)((job->end_key - job->first_key) >> COLUMN_BITS) * sizeof *group->heights);
    count_keys(job, &own, next);
    for (size_t first = 0; first < own.count; first += SORT_ROWS) {
        find_places(job, &own, first, (int)min_size(SORT_ROWS, own.count - first), next);
    }
    write_records(job, &own);
}

void LANE_NAME(size_entities)(tuff_entities *entities, size_t begin, size_t end) {
    const entity_bounds bounds = bounds_of_entities(entities);
    const entity_index *index = &entities->index;
    for (size_t at = begin; at < end; at += LANES) {
        const int count = (int)min_size(LANES, end - at);
        uint32_t rows[LANES];
        for (int i = 0; i < LANES; i++) {
            rows[i] = i < count ? index->records[at + (size_t)i].word & ROW_MASK : 0;
        }
        lane_i32 half[3];
        FOR_AXES (a) {
            half[a] = coarse_halves(lane_from_bits(
                lane_gather(bounds.half[a], LANE_LIST(lane_i32, LANES, (int32_t *)rows))));
        }
        entity_record last[LANES];
        lane_store_records(count == LANES ? index->halves + at : last, half[0], half[1], half[2],
                           lane_int(0));
        if (count < LANES) {
            memcpy(index->halves + at, last, (size_t)count * sizeof *last);
        }
    }
}

ALWAYS_INLINE void join_heights(int32_t *to, const int32_t *one, const int32_t *other,
                                int32_t count) {
    for (int32_t at = 0; at < count; at += LANES) {
        const lane_i32 a = lane_load(one + at), b = lane_load(other + at);
        lane_store(to + at, (lane_max(a, b) & ~0xFFFF) | lane_max(a & 0xFFFF, b & 0xFFFF));
    }
}

/** Joins each column with the one `step` further on, around the table's end. */
static void join_columns(int32_t *to, const int32_t *from, int32_t step, int32_t count) {
    step %= count;
    join_heights(to, from, from + step, count - step);
    join_heights(to + count - step, from + count - step, from, step);
}

void LANE_NAME(spread_heights)(const entity_group *group) {
    const ptrdiff_t stride = group->height_stride;
    const int32_t count = group->grid.key_count >> COLUMN_BITS,
                  strip = group->grid.key_step[2] >> COLUMN_BITS;
    int32_t *spare = group->heights + HEIGHT_LEVELS * stride;
    for (int level = 0; level < HEIGHT_LEVELS; level++) {
        join_columns(spare, group->heights + (level + HEIGHT_LEVELS - 1) % HEIGHT_LEVELS * stride,
                     1 << level, count);
        join_columns(group->heights + level * stride, spare, strip << level, count);
    }
}
