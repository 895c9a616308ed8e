/* Goes through the chunks in a range, at a cost that follows those that are there. A run is the
 * chunks of one page that lie in a row along X. */
#include "base/float_mode.h"
#include "base/sort.h"
#include "world/world.h"

/** Up to this many runs, it is quicker to look them all up than to read the list of pages. */
#define FEW_RUNS 256
#define BATCH_RUNS 1024

typedef struct walk {
    const directory *chunks;
    range wanted;
    range runs; /**< In pages along X, and in chunks along Y and Z. */
    chunk_visitor visit;
    void *user;
} walk;

static range runs_of(range chunks) {
    chunks.min[0] = page_of_chunk(chunks.min[0]);
    chunks.max[0] = page_of_chunk(chunks.max[0]);
    return chunks;
}

static bool visit_run(const walk *along, const int64_t run[3]) {
    const int64_t first = first_chunk_of_page(run[0]);
    const int64_t last = min_i64(first + PAGE_MASK, along->wanted.max[0]);
    int64_t at[3] = {max_i64(first, along->wanted.min[0]), run[1], run[2]};
    const chunk_page *page = directory_page(along->chunks, at);
    for (int index = page_index_of(at); at[0] <= last; at[0]++, index++) {
        if (page->used >> index & 1 && !along->visit(along->user, at, &page->entries[index])) {
            return false;
        }
    }
    return true;
}

/** Narrows the range to the pages in it, and returns how many they are. */
static int64_t narrow_to_pages(const directory *chunks, range *wanted) {
    range bounds = range_of_nothing();
    int64_t count = 0;
    for (size_t i = 0; i < chunks->list_count; i++) {
        const range part = range_intersection(listed_chunks(&chunks->list[i]), wanted);
        if (chunks->list[i].page && !range_is_empty(&part)) {
            bounds = range_union(bounds, &part);
            count++;
        }
    }
    *wanted = bounds;
    return count;
}

static int64_t side_of(const range *r, int axis) {
    return r->max[axis] - r->min[axis] + 1;
}

/** Where a run comes in the walk. */
static uint64_t rank_of(const range *runs, const int64_t run[3]) {
    const int64_t row = (run[1] - runs->min[1]) * side_of(runs, 2) + run[2] - runs->min[2];
    return (uint64_t)(row * side_of(runs, 0) + run[0] - runs->min[0]);
}

/** Collects the ranks of the next runs that lie in a page, from `first` on and in order. A walk may
 *  not allocate, so it takes them a batch at a time. */
static size_t next_batch(const walk *along, uint64_t first, uint64_t ranks[BATCH_RUNS]) {
    size_t seen = 0;
    for (size_t i = 0; i < along->chunks->list_count; i++) {
        const listed_page *listed = &along->chunks->list[i];
        const range runs = range_intersection(runs_of(listed_chunks(listed)), &along->runs);
        if (!listed->page) {
            continue;
        }
        FOR_RANGE (run, runs) {
            const uint64_t rank = rank_of(&along->runs, run);
            if (rank >= first) {
                tuff_keep_lowest(ranks, BATCH_RUNS, seen++, rank);
            }
        }
    }
    tuff_sort_keys(ranks, min_size(seen, BATCH_RUNS));
    return min_size(seen, BATCH_RUNS);
}

static NOINLINE bool walk_sparse(const walk *along) {
    const range *runs = &along->runs;
    uint64_t ranks[BATCH_RUNS], first = 0;
    for (size_t count = BATCH_RUNS; count == BATCH_RUNS;) {
        count = next_batch(along, first, ranks);
        for (size_t i = 0; i < count; i++) {
            const int64_t rank = (int64_t)ranks[i], row = rank / side_of(runs, 0);
            if (!visit_run(along, (int64_t[3]){runs->min[0] + rank % side_of(runs, 0),
                                               runs->min[1] + row / side_of(runs, 2),
                                               runs->min[2] + row % side_of(runs, 2)})) {
                return false;
            }
            first = ranks[i] + 1;
        }
    }
    return true;
}

bool tuff_world_walk(const tuff_world *world, range chunks, chunk_visitor visit, void *user) {
    walk along = {&world->chunks, chunks, runs_of(chunks), visit, user};
    if (range_volume(&along.runs) > FEW_RUNS + (int64_t)world->chunks.list_count) {
        const int64_t pages = narrow_to_pages(&world->chunks, &along.wanted);
        along.runs = runs_of(along.wanted);
        if (range_volume(&along.runs) > pages * PAGE_SIDE * PAGE_SIDE * 16) {
            return walk_sparse(&along);
        }
    }
    FOR_RANGE (run, along.runs) {
        if (!visit_run(&along, run)) {
            return false;
        }
    }
    return true;
}

static bool edited_since(const chunk_page *page, const range *chunks, uint64_t version) {
    bool edited = false;
    FOR_RANGE (at, *chunks) {
        edited |= page->edited[page_index_of(at)] > version;
    }
    return edited;
}

bool tuff_world_changed_since(const tuff_world *world, range cells, uint64_t version) {
    if (version == world->version || version < world->copied_at) {
        return version != world->version;
    }
    const directory *chunks = &world->chunks;
    const range wanted = chunks_of_cells(with_overhang_owners(&world->usage, cells));
    /* A page that is gone has taken its chunks' versions with it. */
    const bool lost = world->page_lost_at > version;
    if (range_volume(&wanted) > FEW_RUNS + (int64_t)chunks->list_count) {
        bool edited = lost;
        for (size_t i = 0; i < chunks->list_count && !edited; i++) {
            const range part = range_intersection(listed_chunks(&chunks->list[i]), &wanted);
            edited = chunks->list[i].page && edited_since(chunks->list[i].page, &part, version);
        }
        return edited;
    }
    FOR_RANGE (at, wanted) {
        const chunk_page *page = directory_page(chunks, at);
        if (page == &tuff_empty_page ? lost : page->edited[page_index_of(at)] > version) {
            return true;
        }
    }
    return false;
}
