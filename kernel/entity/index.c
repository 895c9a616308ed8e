/* Builds the index: surveys the rows, lays out the groups, and sorts those that have changed. */
#include "entity/index.h"

#include <string.h>

#include "entity/columns.h"
#include "simd/kernels.h"

/** The fewest rows that are worth a task, and the most tasks. */
#define TASK_ROWS 16384
#define MAX_BUILD_TASKS 16
/** Each task of a sort reads all of the group's keys, so there are fewer. */
#define MAX_SORT_TASKS 4

/** Small groups get more keys for each member, out of a common stock, so that most searches of them
 *  end at an empty cell. Solids and areas get most: every move searches them, and few of them move.
 */
#define KEYS_PER_MEMBER 2
#define SPARE_KEYS_PER_MOVER 8
#define SPARE_KEYS_PER_MEMBER 96
#define SPARE_KEYS 49152
#define MIN_KEYS 64
/** A table is followed by the levels of heights and a spare one, each with room to overrun. */
#define TABLE_WORDS(keys) ((keys) + MAX_LANES + (HEIGHT_LEVELS + 1) * ((keys) / 4 + MAX_LANES))

void tuff_carve_index(carver *from, size_t capacity, entity_index *index) {
    const size_t keys =
        capacity * KEYS_PER_MEMBER + min_size(capacity * SPARE_KEYS_PER_MEMBER, SPARE_KEYS);
    for (int a = 0; a < 3; a++) {
        index->center[a] = carve(from, capacity, sizeof(int32_t));
    }
    index->layers = carve(from, capacity, sizeof(tuff_layers));
    index->group = carve(from, capacity, sizeof(uint8_t));
    index->records = carve(from, capacity, sizeof(entity_record));
    index->halves = carve(from, capacity, sizeof(entity_record));
    index->tables =
        carve(from, TABLE_WORDS(keys) + min_size(capacity, MAX_GROUPS) * TABLE_WORDS(MIN_KEYS),
              sizeof(uint32_t));
    index->members = carve(from, capacity, sizeof(uint32_t));
    index->keys = carve(from, capacity, sizeof(uint32_t));
    index->task_members = carve(from, capacity + MAX_SORT_TASKS * MAX_LANES, sizeof(uint32_t));
    index->task_keys = carve(from, capacity + MAX_SORT_TASKS * MAX_LANES, sizeof(uint32_t));
    index->max_tasks = min_size(capacity / TASK_ROWS + 1, MAX_BUILD_TASKS);
    index->surveys = carve(from, index->max_tasks * sizeof(row_survey), 1);
    index->surveyed = index->sorted = 0;
}

typedef struct build_job {
    const tuff_context *context;
    tuff_entities *entities;
    entity_index *index;
    size_t tasks;   /**< Of the pass that is under way. */
    uint32_t stale; /**< The groups to sort. */
    entity_group *group;
    const uint32_t *members;
} build_job;

static size_t tasks_for(const build_job *job, size_t rows, size_t most) {
    return job->context->parallel_for ? min_size(rows / TASK_ROWS + 1, most) : 1;
}

/** Each task is given one tile, whose number is its own. */
static void run_tasks(build_job *job, size_t tasks, tile_work work) {
    job->tasks = tasks;
    tuff_run_tiles(job->context, tasks * TILE_ROWS, 1, work, job);
}

/** Where a task's share of `count` begins. No vector, and no column, lies across two shares. */
static size_t share_start(const build_job *job, size_t count, size_t task) {
    return task == job->tasks ? count : count / 64 * task / job->tasks * 64;
}

static void survey_task(const void *data, size_t tile_start, int unused) {
    (void)unused;
    const build_job *job = data;
    const size_t task = tile_start / TILE_ROWS, count = job->entities->rows.count;
    job->context->kernels->survey_entities(job->entities, share_start(job, count, task),
                                           share_start(job, count, task + 1),
                                           &job->index->surveys[task]);
}

static void list_task(const void *data, size_t tile_start, int unused) {
    (void)unused;
    const build_job *job = data;
    const entity_index *index = job->index;
    const size_t task = tile_start / TILE_ROWS, count = job->entities->rows.count;
    FOR_GROUPS (number, job->stale & index->surveys[task].present) {
        uint32_t *to = index->members + index->groups[number].first;
        for (const row_survey *earlier = index->surveys; earlier < index->surveys + task;
             earlier++) {
            to += earlier->present >> number & 1 ? earlier->totals[number].count : 0;
        }
        job->context->kernels->list_members(index, number, share_start(job, count, task),
                                            index->surveys[task].totals[number].count, to);
    }
}

static void key_task(const void *data, size_t tile_start, int unused) {
    (void)unused;
    const build_job *job = data;
    const size_t task = tile_start / TILE_ROWS, count = job->group->totals.count;
    job->context->kernels->key_entities(job->index, job->group, job->members,
                                        share_start(job, count, task),
                                        share_start(job, count, task + 1), job->index->keys);
}

static void sort_task(const void *data, size_t tile_start, int unused) {
    (void)unused;
    const build_job *job = data;
    const size_t task = tile_start / TILE_ROWS, keys = (size_t)job->group->grid.key_count;
    const sort_job stretch = {job->index, job->group, job->members,
                              (int32_t)share_start(job, keys, task),
                              (int32_t)share_start(job, keys, task + 1)};
    job->context->kernels->sort_entities(&stretch, task);
}

static void size_task(const void *data, size_t tile_start, int unused) {
    (void)unused;
    const build_job *job = data;
    const size_t task = tile_start / TILE_ROWS, count = job->group->totals.count;
    job->context->kernels->size_entities(job->entities,
                                         job->group->first + share_start(job, count, task),
                                         job->group->first + share_start(job, count, task + 1));
}

static int32_t min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

void tuff_add_totals(group_totals *sum, const group_totals *more) {
    if (sum->count == 0) {
        *sum = *more;
        return;
    }
    sum->count += more->count;
    for (int a = 0; a < 3; a++) {
        sum->min_chunk[a] = min_i32(sum->min_chunk[a], more->min_chunk[a]);
        sum->max_chunk[a] = max_i32(sum->max_chunk[a], more->max_chunk[a]);
        sum->min_half[a] = min_i32(sum->min_half[a], more->min_half[a]);
        sum->max_half[a] = max_i32(sum->max_half[a], more->max_half[a]);
    }
    sum->all_layers &= more->all_layers;
    sum->all_masks &= more->all_masks;
    sum->any_layers |= more->any_layers;
    sum->any_masks |= more->any_masks;
}

static void describe_group(entity_group *group, uint32_t number) {
    static const tuff_entity_kind kinds[ROLE_COUNT] = {TUFF_ENTITY_SOLID, TUFF_ENTITY_AREA,
                                                       TUFF_ENTITY_MOVER, TUFF_ENTITY_MOVER};
    const group_totals *totals = &group->totals;
    group->kind = kinds[number / SIZE_LEVELS];
    group->one_size = true;
    for (int a = 0; a < 3; a++) {
        float half;
        memcpy(&half, &totals->max_half[a], sizeof half);
        group->half[a] = coarse_half(half);
        group->one_size &= totals->min_half[a] == totals->max_half[a];
    }
    group->tag_shift = __builtin_ctz((totals->any_layers ^ totals->all_layers) | 1u << ROW_BITS);
    group->heights = (int32_t *)group->table + group->key_room + MAX_LANES;
    group->height_stride = (int32_t)group->key_room / 4 + MAX_LANES;
}

static uint32_t keys_for(uint32_t number, uint32_t members, int groups) {
    if (members <= FEW_MEMBERS) {
        return MIN_KEYS;
    }
    const int64_t each =
        number / SIZE_LEVELS >= ROLE_MOVER ? SPARE_KEYS_PER_MOVER : SPARE_KEYS_PER_MEMBER;
    const int64_t spare = min_i64(members * each, SPARE_KEYS / groups);
    return (uint32_t)max_i64((int64_t)members * KEYS_PER_MEMBER, spare);
}

/** Gives each group its totals, its stretch and its table. One for which any is new is unsorted. */
static void lay_out_groups(entity_index *index, const row_survey *surveys, size_t tasks) {
    index->present = index->kinds = 0;
    for (const row_survey *part = surveys; part < surveys + tasks; part++) {
        index->present |= part->present;
        index->sorted &= ~part->changed;
    }
    index->sorted &= index->present;
    group_totals all = {0};
    uint32_t *table = index->tables;
    FOR_GROUPS (number, index->present) {
        entity_group *group = &index->groups[number];
        group_totals totals = {0};
        for (const row_survey *part = surveys; part < surveys + tasks; part++) {
            if (part->present >> number & 1) {
                tuff_add_totals(&totals, &part->totals[number]);
            }
        }
        const uint32_t keys = keys_for(number, totals.count, __builtin_popcount(index->present));
        if (memcmp(&totals, &group->totals, sizeof totals) != 0 || group->first != all.count ||
            group->table != table || group->key_room != keys) {
            index->sorted &= ~(1u << number);
            *group = (entity_group){
                .totals = totals, .first = all.count, .key_room = keys, .table = table};
            describe_group(group, number);
        }
        table += TABLE_WORDS(keys);
        tuff_add_totals(&all, &totals);
        index->kinds |= 1u << group->kind;
    }
    index->wraps = false;
    for (int a = 0; a < 3; a++) {
        index->wraps |= (int64_t)all.max_chunk[a] - all.min_chunk[a] > 2 * COARSE_RANGE / DIM;
    }
}

static void sort_group(build_job *job) {
    const size_t count = job->group->totals.count;
    job->members =
        count < job->entities->rows.count ? job->index->members + job->group->first : NULL;
    tuff_choose_cells(job->context, job->index, job->group, job->members);
    run_tasks(job, tasks_for(job, count, MAX_BUILD_TASKS), key_task);
    run_tasks(job, tasks_for(job, count, MAX_SORT_TASKS), sort_task);
    if (job->group->grid.has_heights && count > FEW_MEMBERS) {
        job->context->kernels->spread_heights(job->group);
    }
}

size_t tuff_index_build(const tuff_context *context, tuff_entities *entities, unsigned kinds) {
    entity_index *index = &entities->index;
    build_job job = {.context = context, .entities = entities, .index = index};
    const size_t tasks = tasks_for(&job, entities->rows.count, index->max_tasks);
    run_tasks(&job, tasks, survey_task);
    index->surveyed = entities->rows.count;
    for (size_t task = 0; task < tasks; task++) {
        if (index->surveys[task].faulty != SIZE_MAX) {
            index->surveyed = index->sorted = 0;
            return index->surveys[task].faulty;
        }
    }
    lay_out_groups(index, index->surveys, tasks);
    const uint32_t wanted = groups_of_kinds(index, kinds);
    job.stale = wanted & ~index->sorted;
    if (job.stale && __builtin_popcount(index->present) > 1) {
        run_tasks(&job, tasks, list_task);
    }
    FOR_GROUPS (number, wanted) {
        job.group = &index->groups[number];
        if (job.stale >> number & 1) {
            sort_group(&job);
        }
        /* The survey does not notice a size that changes within its group's range. */
        if (!job.group->one_size) {
            run_tasks(&job, tasks_for(&job, job.group->totals.count, MAX_BUILD_TASKS), size_task);
        }
    }
    index->sorted |= wanted;
    return SIZE_MAX;
}
