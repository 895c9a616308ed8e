#include "world/window.h"

#define SAMPLE_COUNT 32
#define MAX_SIDE (1 << 20)
/** A chunk this near the window is the cluster growing or drifting, not an outlier. */
#define NEAR_CHUNKS 4

void tuff_window_write(directory *chunks, const chunk_record *chunk) {
    size_t index = window_index(chunks, chunk->at);
    if (index < chunks->volume) {
        const uint32_t words[TABLE_COUNT] = {chunk->entry[SOLID_PLANE], chunk->entry[SPECIAL_PLANE],
                                             (uint32_t)(chunk - chunks->records) + 1};
        for (size_t table = 0; table < TABLE_COUNT; table++) {
            chunks->tables[table * (chunks->volume + 1) + index] = chunk->in_use ? words[table] : 0;
        }
    }
}

static range grown(range r, int64_t by) {
    for (int a = 0; a < 3; a++) {
        r.min[a] -= by;
        r.max[a] += by;
    }
    return r;
}

/** With room to spare, so that a growing world moves its window only now and then. */
static range with_margin(range r) {
    const range world = grown((range){{0, 0, 0}, {-1, -1, -1}}, WORLD_CELLS / DIM + 2);
    for (int a = 0; a < 3; a++) {
        int64_t margin = 1 + (r.max[a] - r.min[a]) / 6;
        r.min[a] -= margin;
        r.max[a] += margin;
    }
    return range_intersection(r, &world);
}

/** Memory has to follow the number of chunks. */
static bool affordable(const directory *chunks, range r) {
    r = with_margin(r);
    bool fits = range_volume(&r) <= min_i64(16384 + 64 * (int64_t)chunks->live_count, 1 << 28);
    for (int a = 0; a < 3; a++) {
        fits &= r.max[a] - r.min[a] < MAX_SIDE;
    }
    return fits;
}

static range bounds_within(const directory *chunks, range limit) {
    range bounds = range_of_nothing();
    for (size_t i = 0; i < chunks->record_count; i++) {
        const chunk_record *chunk = &chunks->records[i];
        if (chunk->in_use && range_holds(&limit, chunk->at)) {
            range one = range_of_one(chunk->at);
            bounds = range_union(bounds, &one);
        }
    }
    return bounds;
}

/** Of a sample of the records, the one with the most others near it. */
static const chunk_record *find_crowded(const directory *chunks, const chunk_record *newest) {
    const chunk_record *sample[SAMPLE_COUNT], *best = newest;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        const chunk_record *chunk = &chunks->records[i * chunks->record_count / SAMPLE_COUNT];
        sample[i] = chunk->in_use ? chunk : newest;
    }
    int most = 0;
    for (size_t i = 0; i < SAMPLE_COUNT; i++) {
        range near = grown(range_of_one(sample[i]->at), 32);
        int count = 0;
        for (size_t other = 0; other < SAMPLE_COUNT; other++) {
            count += range_holds(&near, sample[other]->at);
        }
        if (count > most) {
            most = count;
            best = sample[i];
        }
    }
    return best;
}

static range choose_window(const directory *chunks, const chunk_record *newest) {
    range center = range_of_one(newest->at);
    range cluster = bounds_within(chunks, grown(center, WORLD_CELLS));
    if (!affordable(chunks, cluster)) {
        center = range_of_one(find_crowded(chunks, newest)->at);
    }
    for (int64_t radius = 1024; !affordable(chunks, cluster); radius /= 2) {
        cluster = bounds_within(chunks, grown(center, radius));
    }
    return with_margin(cluster);
}

static void move_window(heap *owner, directory *chunks, range window) {
    size_t volume = (size_t)range_volume(&window);
    uint32_t *tables = tuff_allocate_zeroed(owner, TABLE_COUNT * (volume + 1), sizeof *tables);
    if (!tables) {
        return;
    }
    tuff_release(owner, chunks->tables);
    chunks->tables = tables;
    chunks->window = window;
    chunks->volume = volume;
    for (int a = 0; a < 3; a++) {
        chunks->size[a] = (uint32_t)(window.max[a] - window.min[a] + 1);
    }
    chunks->outliers = 0;
    for (size_t i = 0; i < chunks->record_count; i++) {
        const chunk_record *chunk = &chunks->records[i];
        if (chunk->in_use) {
            chunks->outliers += !range_holds(&window, chunk->at);
            tuff_window_write(chunks, chunk);
        }
    }
}

void tuff_window_admit(heap *owner, directory *chunks, const chunk_record *chunk) {
    chunks->changes++;
    tuff_window_write(chunks, chunk);
    if (range_holds(&chunks->window, chunk->at)) {
        return;
    }
    /* Placing the window reads every record. That is paid for by the changes since the last time,
     * or by the margin that the only cluster has just used up. */
    range near = grown(chunks->window, NEAR_CHUNKS);
    bool outgrown = chunks->outliers == 0 && range_holds(&near, chunk->at);
    chunks->outliers++;
    if (outgrown || chunks->changes > (chunks->record_count + chunks->volume / 16) / 8) {
        chunks->changes = 0;
        move_window(owner, chunks, choose_window(chunks, chunk));
    }
}
