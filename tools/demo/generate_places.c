/* Finds where boxes can stand, by dropping them on the columns that hold a block. Listing
 * those first makes a few voxels in a large volume as easy as open country. */
#include <stdlib.h>

#include "demo/generate_parts.h"

#define LAYER_CELLS (TUFF_CHUNK_DIM * TUFF_CHUNK_DIM)
#define DROP_ROWS 1024
/** Batches in a row in which nothing lands, before giving up. */
#define MAX_BARREN_BATCHES 64
#define MAX_DROP 4096
/** A long drop is repeated from this height, so that the box ends flush. */
#define SHORT_DROP 0.5

typedef struct search {
    tuff_context *context;
    const tuff_world *world;
    tuff_cell min, max;
    tuff_cell *tops; /**< For each column, its highest cell that is not air. */
    size_t top_count;
    int64_t highest;
    tuff_block ids[TUFF_CHUNK_CELLS];
    tuff_dvec3 centers[DROP_ROWS];
    tuff_vec3 down[DROP_ROWS];
    float distances[DROP_ROWS];
    uint8_t flags[DROP_ROWS];
} search;

static int compare_numbers(uint32_t a, uint32_t b) {
    return (a > b) - (a < b);
}

static bool same_stack(tuff_chunk a, tuff_chunk b) {
    return a.x == b.x && a.z == b.z;
}

static int by_stack_from_top(const void *left, const void *right) {
    const tuff_chunk *a = left, *b = right;
    if (same_stack(*a, *b)) {
        return compare_numbers(b->y, a->y);
    }
    return a->z != b->z ? compare_numbers(a->z, b->z) : compare_numbers(a->x, b->x);
}

/** Whether a cube of cells with this lowest corner reaches into the range. */
static bool in_range(const search *s, tuff_cell corner, int side) {
    return corner.x + side > s->min.x && corner.x <= s->max.x && corner.y + side > s->min.y &&
           corner.y <= s->max.y && corner.z + side > s->min.z && corner.z <= s->max.z;
}

/** Counts the loaded chunks in range, and lists them if `chunks` is set. */
static size_t list_chunks(const search *s, tuff_chunk *chunks) {
    size_t cursor = 0, count = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(s->world, &cursor, &chunk);) {
        if (in_range(s, tuff_chunk_corner(chunk), TUFF_CHUNK_DIM)) {
            if (chunks) {
                chunks[count] = chunk;
            }
            count++;
        }
    }
    return count;
}

/** Adds the tops of the columns that the chunks above left open, and returns how many. */
static int add_tops(search *s, tuff_chunk chunk, bool found[LAYER_CELLS]) {
    tuff_cell corner = tuff_chunk_corner(chunk);
    int added = 0;
    for (int i = TUFF_CHUNK_CELLS - 1; i >= 0; i--) {
        if (s->ids[i] == TUFF_AIR || found[i % LAYER_CELLS]) {
            continue;
        }
        tuff_cell cell = {corner.x + i % TUFF_CHUNK_DIM, corner.y + i / LAYER_CELLS,
                          corner.z + i % LAYER_CELLS / TUFF_CHUNK_DIM};
        if (in_range(s, cell, 1)) {
            found[i % LAYER_CELLS] = true;
            s->tops[s->top_count++] = cell;
            s->highest = cell.y > s->highest ? cell.y : s->highest;
            added++;
        }
    }
    return added;
}

static tuff_status scan_stacks(search *s, const tuff_chunk *chunks, size_t count) {
    for (size_t i = 0; i < count;) {
        bool found[LAYER_CELLS] = {false};
        int open = LAYER_CELLS;
        for (tuff_chunk top = chunks[i]; i < count && same_stack(top, chunks[i]); i++) {
            if (open == 0) {
                continue;
            }
            tuff_status status =
                tuff_world_get_chunk(s->context, s->world, chunks[i], s->ids, TUFF_ORDER_YZX);
            if (status != TUFF_OK) {
                return status;
            }
            open -= add_tops(s, chunks[i], found);
        }
    }
    return TUFF_OK;
}

static tuff_status out_of_memory(tuff_context *context) {
    return tuff_context_fail(context, TUFF_ERROR_MEMORY, "no memory to find places to stand");
}

static tuff_status find_tops(search *s) {
    size_t count = list_chunks(s, NULL), stacks = 1;
    tuff_chunk *chunks = calloc(count + 1, sizeof *chunks);
    if (!chunks) {
        return out_of_memory(s->context);
    }
    list_chunks(s, chunks);
    qsort(chunks, count, sizeof *chunks, by_stack_from_top);
    for (size_t i = 1; i < count; i++) {
        stacks += !same_stack(chunks[i - 1], chunks[i]);
    }
    s->tops = calloc(stacks, sizeof(tuff_cell[LAYER_CELLS]));
    tuff_status status = s->tops ? scan_stacks(s, chunks, count) : out_of_memory(s->context);
    free(chunks);
    return status;
}

/** Lowers each box onto what lies below it, less `clearance`. Those that land are kept in order. */
static tuff_status drop(search *s, tuff_vec3 half, float length, double clearance, size_t *count) {
    tuff_box_casts casts = {.count = *count,
                            .origin = tuff_positions_interleaved(s->centers, 0),
                            .direction = tuff_vectors_interleaved(s->down, 0),
                            .length = length,
                            .half = half};
    tuff_hits hits = {.flags = s->flags, .distance = s->distances};
    tuff_status status = tuff_cast_boxes(s->context, s->world, NULL, &casts, NULL, &hits);
    *count = 0;
    for (size_t i = 0; status == TUFF_OK && i < casts.count; i++) {
        tuff_dvec3 center = s->centers[i];
        center.y += clearance - s->distances[i];
        if (s->flags[i] == TUFF_HIT && center.y >= (double)s->min.y - 1.0) {
            s->centers[(*count)++] = center;
        }
    }
    return status;
}

static tuff_status land_batch(search *s, tuff_vec3 half, uint64_t *random, size_t *landed) {
    /* A part may reach one block above its cell. */
    const double headroom = 2.0 + 2.0 * SHORT_DROP + half.y;
    for (size_t i = 0; i < DROP_ROWS; i++) {
        tuff_cell top = s->tops[demo_next_bits(random) % s->top_count];
        int64_t above = s->highest - top.y < MAX_DROP ? s->highest : top.y + MAX_DROP;
        s->centers[i].x = (double)top.x + demo_next_unit(random);
        s->centers[i].y = (double)above + headroom;
        s->centers[i].z = (double)top.z + demo_next_unit(random);
        s->down[i] = (tuff_vec3){0.0f, -1.0f, 0.0f};
    }
    double depth = (double)s->highest - (double)s->min.y;
    float length = (float)(depth < 2 * MAX_DROP ? depth : 2 * MAX_DROP) + 5.0f;
    *landed = DROP_ROWS;
    tuff_status status = drop(s, half, length, SHORT_DROP, landed);
    return status == TUFF_OK ? drop(s, half, 2.0f * (float)SHORT_DROP, 0.0, landed) : status;
}

static tuff_status fill_places(search *s, tuff_vec3 half, uint64_t random, size_t count,
                               tuff_dvec3 *places) {
    for (size_t done = 0, barren = 0; done < count;) {
        if (s->top_count == 0 || barren == MAX_BARREN_BATCHES) {
            return tuff_context_fail(s->context, TUFF_ERROR_NOT_FOUND,
                                     "the world has no solid surface to stand on");
        }
        size_t landed;
        tuff_status status = land_batch(s, half, &random, &landed);
        if (status != TUFF_OK) {
            return status;
        }
        barren = landed > 0 ? 0 : barren + 1;
        for (size_t i = 0; i < landed && done < count; i++) {
            places[done++] = s->centers[i];
        }
    }
    return TUFF_OK;
}

tuff_status demo_standing_places(tuff_context *context, const tuff_world *world, tuff_cell min,
                                 tuff_cell max, tuff_vec3 half, uint64_t seed, size_t count,
                                 tuff_dvec3 *places) {
    search *s = malloc(sizeof *s);
    if (!s) {
        return out_of_memory(context);
    }
    *s = (search){.context = context, .world = world, .min = min, .max = max, .highest = min.y};
    tuff_status status = find_tops(s);
    if (status == TUFF_OK) {
        status = fill_places(s, half, seed, count, places);
    }
    free(s->tops);
    free(s);
    return status;
}
