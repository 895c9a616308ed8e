#include "world/directory.h"

#include "base/float_mode.h"
#include "world/window.h"

#define FIRST_BUCKETS 16
#define WALK_BATCH 1024

static size_t home_bucket(const directory *chunks, const int64_t at[3]) {
    uint64_t sum = (uint64_t)at[0] * 0x9E3779B97F4A7C15u + (uint64_t)at[1] * 0xC2B2AE3D27D4EB4Fu +
                   (uint64_t)at[2] * 0x165667B19E3779F9u;
    return (size_t)((sum ^ sum >> 31) * 0xD6E8FEB86659FD93u >> 32) & (chunks->bucket_count - 1);
}

/** The bucket that holds the chunk, or the empty one where it would go. */
static size_t find_bucket(const directory *chunks, const int64_t at[3]) {
    size_t bucket = home_bucket(chunks, at);
    for (; chunks->buckets[bucket]; bucket = (bucket + 1) & (chunks->bucket_count - 1)) {
        const int64_t *other = chunks->records[chunks->buckets[bucket] - 1].at;
        if (other[0] == at[0] && other[1] == at[1] && other[2] == at[2]) {
            break;
        }
    }
    return bucket;
}

uint32_t tuff_directory_search(const directory *chunks, int table, const int64_t at[3]) {
    uint32_t number = chunks->buckets[find_bucket(chunks, at)];
    return number && table != RECORD_TABLE ? chunks->records[number - 1].entry[table] : number;
}

static bool rehash(heap *owner, directory *chunks, size_t bucket_count) {
    uint32_t *buckets = tuff_allocate_zeroed(owner, bucket_count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    tuff_release(owner, chunks->buckets);
    chunks->buckets = buckets;
    chunks->bucket_count = bucket_count;
    for (size_t i = 0; i < chunks->record_count; i++) {
        if (chunks->records[i].in_use) {
            buckets[find_bucket(chunks, chunks->records[i].at)] = (uint32_t)i + 1;
        }
    }
    return true;
}

bool tuff_directory_init(heap *owner, directory *chunks) {
    *chunks = (directory){.window = {.max = {-1, -1, -1}}};
    chunks->tables = tuff_allocate_zeroed(owner, TABLE_COUNT, sizeof(uint32_t));
    return chunks->tables && rehash(owner, chunks, FIRST_BUCKETS);
}

void tuff_directory_free(heap *owner, directory *chunks) {
    tuff_release(owner, chunks->records);
    tuff_release(owner, chunks->buckets);
    tuff_release(owner, chunks->tables);
}

bool tuff_directory_copy(heap *owner, directory *target, const directory *source) {
    *target = *source;
    target->record_capacity = source->record_count;
    target->records =
        tuff_duplicate(owner, source->records, source->record_count, sizeof(chunk_record));
    target->buckets =
        tuff_duplicate(owner, source->buckets, source->bucket_count, sizeof(uint32_t));
    target->tables =
        tuff_duplicate(owner, source->tables, TABLE_COUNT * (source->volume + 1), sizeof(uint32_t));
    return target->records && target->buckets && target->tables;
}

void tuff_directory_publish(directory *chunks, chunk_record *chunk) {
    uint32_t loaded = chunk->loaded ? ENTRY_LOADED : 0;
    uint32_t special = chunk->entry[SPECIAL_PLANE] >> ENTRY_SLOT_SHIFT ? ENTRY_SPECIAL : 0;
    chunk->entry[SOLID_PLANE] =
        (chunk->entry[SOLID_PLANE] & ~(uint32_t)(ENTRY_LOADED | ENTRY_SPECIAL)) | loaded | special;
    tuff_window_write(chunks, chunk);
}

chunk_record *tuff_directory_ensure(heap *owner, directory *chunks, const int64_t at[3]) {
    uint32_t number = directory_read(chunks, RECORD_TABLE, at);
    if (number) {
        return &chunks->records[number - 1];
    }
    if (chunks->live_count * 2 >= chunks->bucket_count &&
        !rehash(owner, chunks, chunks->bucket_count * 2)) {
        return NULL;
    }
    number = chunks->first_free;
    if (number) {
        chunks->first_free = chunks->records[number - 1].next_free;
    } else if (chunks->record_count < INT32_MAX &&
               tuff_reserve(owner, &chunks->records, &chunks->record_capacity,
                            chunks->record_count + 1, sizeof *chunks->records)) {
        number = (uint32_t)++chunks->record_count;
    } else {
        return NULL;
    }
    chunk_record *chunk = &chunks->records[number - 1];
    *chunk = (chunk_record){.at = {at[0], at[1], at[2]}, .in_use = true};
    chunks->buckets[find_bucket(chunks, at)] = number;
    chunks->live_count++;
    tuff_window_admit(owner, chunks, chunk);
    return chunk;
}

void tuff_directory_remove(directory *chunks, chunk_record *chunk) {
    const size_t mask = chunks->bucket_count - 1;
    size_t hole = find_bucket(chunks, chunk->at);
    uint32_t number = chunks->buckets[hole];
    /* Later records move back into the hole, so that no probe ends early at it. */
    for (size_t next = (hole + 1) & mask; chunks->buckets[next]; next = (next + 1) & mask) {
        size_t home = home_bucket(chunks, chunks->records[chunks->buckets[next] - 1].at);
        if (((next - home) & mask) >= ((next - hole) & mask)) {
            chunks->buckets[hole] = chunks->buckets[next];
            hole = next;
        }
    }
    chunks->buckets[hole] = 0;
    chunk->in_use = chunk->loaded = false;
    chunk->next_free = chunks->first_free;
    chunks->first_free = number;
    chunks->live_count--;
    chunks->changes++;
    chunks->outliers -= !range_holds(&chunks->window, chunk->at);
    tuff_window_write(chunks, chunk);
}

/** Where a chunk comes in a walk of the range, counted from 1. */
static uint64_t walk_rank(const range *r, const int64_t at[3]) {
    int64_t rank = (at[1] - r->min[1]) * (r->max[2] - r->min[2] + 1) + at[2] - r->min[2];
    return (uint64_t)(rank * (r->max[0] - r->min[0] + 1) + at[0] - r->min[0] + 1);
}

/** Collects the first records after `rank`, in order, as rank << 32 | number. A walk may not
 *  allocate, so it takes them a batch at a time. */
static size_t next_batch(const directory *chunks, const range *wanted, uint64_t rank,
                         uint64_t batch[2 * WALK_BATCH]) {
    size_t count = 0;
    uint64_t cutoff = UINT64_MAX;
    for (size_t i = 0; i < chunks->record_count; i++) {
        const chunk_record *chunk = &chunks->records[i];
        if (!chunk->in_use || !range_holds(wanted, chunk->at)) {
            continue;
        }
        uint64_t key = walk_rank(wanted, chunk->at) << 32 | i;
        if (key >> 32 > rank && key < cutoff) {
            batch[count++] = key;
        }
        if (count == 2 * WALK_BATCH) {
            tuff_sort_keys(batch, count);
            count = WALK_BATCH;
            cutoff = batch[WALK_BATCH];
        }
    }
    tuff_sort_keys(batch, count);
    return min_size(count, WALK_BATCH);
}

static NOINLINE bool walk_sparse(const directory *chunks, const range *wanted, chunk_visitor visit,
                                 void *user) {
    uint64_t batch[2 * WALK_BATCH], rank = 0;
    for (size_t count = WALK_BATCH; count == WALK_BATCH;) {
        count = next_batch(chunks, wanted, rank, batch);
        for (size_t i = 0; i < count; i++) {
            if (!visit(user, &chunks->records[(uint32_t)batch[i]])) {
                return false;
            }
            rank = batch[i] >> 32;
        }
    }
    return true;
}

bool tuff_directory_walk(const directory *chunks, range wanted, chunk_visitor visit, void *user) {
    if (!chunks->outliers) {
        wanted = range_intersection(wanted, &chunks->window);
    }
    if (range_volume(&wanted) > 64 + 4 * (int64_t)chunks->record_count) {
        return walk_sparse(chunks, &wanted, visit, user);
    }
    FOR_RANGE (at, wanted) {
        const chunk_record *chunk = directory_find(chunks, at);
        if (chunk && !visit(user, chunk)) {
            return false;
        }
    }
    return true;
}
