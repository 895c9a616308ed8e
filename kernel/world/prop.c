/* Cuts a shape by cells. Its bounds are halved again and again, and each half keeps only the tests
 * that cross it, so that the inside becomes cubes and each cell on the surface a small block type.
 */
#include "world/prop.h"

#include <string.h>

#include "base/float_mode.h"
#include "shape/bytecode/draft.h"

/** Bounds the time for a shape whose planes cross all of its cells. */
#define MOST_CUT_CELLS (1 << 20)
#define CUBE_ID 1
#define NOT_REACHED UINT32_MAX

/** A cell's shape and bounds, and its type: air if it has no volume. */
typedef struct known_cell {
    tuff_shape *shape;
    tuff_bounds bounds;
    tuff_block id;
} known_cell;

typedef struct cutter {
    tuff_context *context;
    tuff_prop *prop;
    double min[3], max[3];
    uint32_t *copies;  /**< Room for a word for each node. */
    known_cell *known; /**< A hash table, so that cells which are alike share a type. */
    size_t known_count, slot_count, cut_cells;
    tuff_block last_id;
    bool has_solid;
} cutter;

static uint64_t hash_shape(const tuff_shape *shape, tuff_bounds bounds) {
    uint64_t hash = tuff_hash_bytes(shape->root, &bounds, sizeof bounds);
    hash = tuff_hash_bytes(hash, shape->planes, shape->node_count * sizeof *shape->planes);
    return tuff_hash_bytes(hash, shape->next, shape->node_count * sizeof *shape->next);
}

/* NOLINTBEGIN(bugprone-suspicious-memory-comparison): equal bits are what is wanted. */
static bool is_alike(const known_cell *known, const tuff_shape *shape, tuff_bounds bounds) {
    const tuff_shape *other = known->shape;
    return other->node_count == shape->node_count && other->root == shape->root &&
           memcmp(&known->bounds, &bounds, sizeof bounds) == 0 &&
           memcmp(other->planes, shape->planes, shape->node_count * sizeof *shape->planes) == 0 &&
           memcmp(other->next, shape->next, shape->node_count * sizeof *shape->next) == 0;
}
/* NOLINTEND(bugprone-suspicious-memory-comparison) */

/** Bit 0 is set if some of the box lies below the plane, and bit 1 if some lies above. */
static unsigned sides_of(const float plane[4], const double min[3], const double max[3]) {
    double low = -(double)plane[3], high = low;
    for (int a = 0; a < 3; a++) {
        low += min_f64(plane[a] * min[a], plane[a] * max[a]);
        high += max_f64(plane[a] * min[a], plane[a] * max[a]);
    }
    return high <= 0.0 ? 1 : low >= 0.0 ? 2 : 3;
}

/** The shape as it is within a box, measured from `origin`. */
static tuff_status trim(cutter *job, const tuff_shape *shape, const double min[3],
                        const double max[3], const double origin[3], tuff_shape **out) {
    uint32_t *copies = job->copies;
    memset(copies, 0xFF, ((size_t)shape->node_count + 2) * sizeof *copies);
    copies[shape->root] = 0;
    for (uint32_t node = 0; node < shape->node_count; node++) {
        if (copies[node] == NOT_REACHED) {
            continue;
        }
        copies[node] = sides_of(shape->planes[node], min, max);
        for (int side = 0; side < 2; side++) {
            if (copies[node] >> side & 1) {
                copies[shape->next[node][side]] = 0;
            }
        }
    }
    draft made = {.context = job->context};
    copies[SHAPE_MISS(shape)] = DRAFT_MISS;
    copies[SHAPE_HIT(shape)] = DRAFT_HIT;
    for (uint32_t node = shape->node_count; node-- > 0;) {
        const uint32_t sides = copies[node], *next = shape->next[node];
        const float *old = shape->planes[node];
        if (sides != NOT_REACHED) {
            const double normal[3] = {old[0], old[1], old[2]};
            const float plane[4] = {old[0], old[1], old[2], (float)(old[3] - dot3(normal, origin))};
            copies[node] =
                tuff_draft_test(&made, plane, copies[next[sides == 2]], copies[next[sides != 1]]);
        }
    }
    return tuff_draft_finish(&made, copies[shape->root], out);
}

static void grow_solid(cutter *job, const double min[3], const double max[3]) {
    tuff_prop *prop = job->prop;
    for (int a = 0; a < 3; a++) {
        prop->min[a] = job->has_solid ? min_f64(prop->min[a], min[a]) : min[a];
        prop->max[a] = job->has_solid ? max_f64(prop->max[a], max[a]) : max[a];
    }
    job->has_solid = true;
}

static tuff_status refuse_detail(const cutter *job) {
    return FAIL(job->context, TUFF_ERROR_LIMIT,
                "the prop has more than %d cells on its surface, or %d that differ: split it",
                MOST_CUT_CELLS, UINT16_MAX);
}

/** Finds or defines a cell's type. Takes over `*shape` if that is new. */
static tuff_status find_type(cutter *job, tuff_shape **shape, tuff_bounds bounds, tuff_block *id) {
    size_t slot = (size_t)(hash_shape(*shape, bounds) % job->slot_count);
    for (; job->known[slot].shape; slot = (slot + 1) % job->slot_count) {
        if (is_alike(&job->known[slot], *shape, bounds)) {
            *id = job->known[slot].id;
            return TUFF_OK;
        }
    }
    if (job->last_id == UINT16_MAX) {
        return refuse_detail(job);
    }
    tuff_blocks *blocks = job->prop->grid->blocks;
    tuff_part part = tuff_default_part();
    part.form = TUFF_PART_SHAPE;
    part.shape = *shape;
    part.bounds = bounds;
    *id = (tuff_block)(job->last_id + 1);
    TRY(tuff_blocks_define(job->context, blocks, *id, &part, 1));
    const tuff_block_info info = tuff_blocks_get_info(blocks, *id);
    *id = info.cube ? CUBE_ID : info.solid ? ++job->last_id : TUFF_AIR;
    if (job->known_count < job->slot_count / 2) {
        job->known[slot] = (known_cell){*shape, bounds, *id};
        job->known_count++;
        *shape = NULL;
    }
    return TUFF_OK;
}

static tuff_cell cell_of(const int64_t at[3]) {
    return (tuff_cell){at[0], at[1], at[2]};
}

static tuff_status place_cell(cutter *job, tuff_shape **shape, const int64_t cell[3], double min[3],
                              double max[3]) {
    float low[3], high[3];
    tuff_block id = TUFF_AIR;
    if (++job->cut_cells > MOST_CUT_CELLS) {
        return refuse_detail(job);
    }
    for (int a = 0; a < 3; a++) {
        low[a] = (float)(min[a] - (double)cell[a]);
        high[a] = (float)(max[a] - (double)cell[a]);
    }
    TRY(find_type(job, shape, (tuff_bounds){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}},
                  &id));
    if (id == TUFF_AIR) {
        return TUFF_OK;
    }
    const solid *made = job->prop->grid->blocks->types[id].parts[0].solid;
    for (int a = 0; a < 3; a++) {
        min[a] = (double)cell[a] + made->min[a];
        max[a] = (double)cell[a] + made->max[a];
    }
    grow_solid(job, min, max);
    return tuff_world_set_cell(job->context, job->prop->grid, cell_of(cell), id);
}

static tuff_status cut(cutter *job, const tuff_shape *whole, range cells) {
    const bool single = range_volume(&cells) == 1;
    double min[3], max[3], origin[3];
    bool clipped = false;
    int longest = 0;
    for (int a = 0; a < 3; a++) {
        min[a] = max_f64((double)cells.min[a], job->min[a]);
        max[a] = min_f64((double)cells.max[a] + 1, job->max[a]);
        origin[a] = single ? (double)cells.min[a] : 0.0;
        clipped |= max[a] - min[a] != (double)(cells.max[a] + 1 - cells.min[a]);
        if (cells.max[a] - cells.min[a] > cells.max[longest] - cells.min[longest]) {
            longest = a;
        }
    }
    tuff_shape *shape = NULL;
    tuff_status status = TUFF_OK;
    TRY(trim(job, whole, min, max, origin, &shape));
    if (shape->root == SHAPE_HIT(shape) && !clipped) {
        grow_solid(job, min, max);
        status = tuff_world_fill(job->context, job->prop->grid, cell_of(cells.min),
                                 cell_of(cells.max), CUBE_ID);
    } else if (shape->root != SHAPE_MISS(shape) && single) {
        status = place_cell(job, &shape, cells.min, min, max);
    } else if (shape->root != SHAPE_MISS(shape)) {
        range rest = cells;
        cells.max[longest] = (cells.min[longest] + cells.max[longest]) >> 1;
        rest.min[longest] = cells.max[longest] + 1;
        status = cut(job, shape, cells);
        status = status == TUFF_OK ? cut(job, shape, rest) : status;
    }
    tuff_shape_destroy(shape);
    return status;
}

static tuff_status fill_grid(cutter *job, const tuff_shape *shape) {
    tuff_context *context = job->context;
    tuff_prop *prop = job->prop;
    const tuff_part cube = tuff_default_part();
    draft copy = {.context = context};
    const uint32_t root = tuff_draft_copy(&copy, shape, DRAFT_MISS);
    TRY(tuff_draft_finish(&copy, root, &prop->shape));
    for (size_t i = 0; i < (size_t)prop->shape->node_count * 4; i++) {
        prop->shape->planes[i / 4][i % 4] += 0.0f; /* Bytecode does not keep a negative zero. */
    }
    prop->hash = hash_shape(prop->shape, prop->bounds);
    TRY(tuff_blocks_define(context, prop->grid->blocks, CUBE_ID, &cube, 1));
    range cells;
    for (int a = 0; a < 3; a++) {
        if (job->min[a] == job->max[a]) {
            return TUFF_OK;
        }
        cells.min[a] = floor_i64(job->min[a]);
        cells.max[a] = -floor_i64(-job->max[a]) - 1;
    }
    job->slot_count = 2 * (size_t)min_i64(range_volume(&cells), BLOCK_IDS) + 1;
    job->known = tuff_allocate_zeroed(&context->heap, job->slot_count, sizeof *job->known);
    job->copies =
        tuff_allocate(&context->heap, (size_t)prop->shape->node_count + 2, sizeof *job->copies);
    const tuff_status status =
        job->known && job->copies ? cut(job, prop->shape, cells) : FAIL_MEMORY(context, "a prop");
    for (size_t slot = 0; job->known && slot < job->slot_count; slot++) {
        tuff_shape_destroy(job->known[slot].shape);
    }
    tuff_release(&context->heap, job->known);
    tuff_release(&context->heap, job->copies);
    return status;
}

static NOINLINE tuff_status create(tuff_context *context, const tuff_shape *shape,
                                   tuff_bounds bounds, tuff_prop **out) {
    cutter job = {.context = context,
                  .min = {bounds.min.x, bounds.min.y, bounds.min.z},
                  .max = {bounds.max.x, bounds.max.y, bounds.max.z},
                  .last_id = CUBE_ID};
    for (int a = 0; a < 3; a++) {
        const double min = job.min[a], max = job.max[a];
        if (!(min >= -TUFF_MAX_SHIP_REACH && min <= max && max <= TUFF_MAX_SHIP_REACH &&
              max - min <= TUFF_MAX_PROP_SIZE)) {
            return FAIL(context, min <= max ? TUFF_ERROR_LIMIT : TUFF_ERROR_ARGUMENT,
                        "the prop's bounds run from %g to %g on %c; they must run upwards by at "
                        "most %d, within %d of 0",
                        min, max, "xyz"[a], TUFF_MAX_PROP_SIZE, TUFF_MAX_SHIP_REACH);
        }
    }
    tuff_blocks *blocks = NULL;
    tuff_world *grid = NULL;
    TRY(tuff_blocks_create(context, &blocks));
    tuff_status status = tuff_world_create(context, blocks, &grid);
    tuff_blocks_destroy(blocks);
    TRY(status);
    job.prop = grid->prop = tuff_allocate(&grid->heap, 1, sizeof *job.prop);
    if (job.prop) {
        *job.prop = (tuff_prop){.grid = grid, .bounds = bounds};
    }
    status = job.prop ? fill_grid(&job, shape) : FAIL_MEMORY(context, "a prop");
    if (status == TUFF_OK) {
        *out = job.prop;
    } else {
        tuff_world_destroy(grid);
    }
    return status;
}

tuff_status tuff_prop_create(tuff_context *context, const tuff_shape *shape, tuff_bounds bounds,
                             tuff_prop **out) {
    REQUIRE(context, context);
    REQUIRE(context, shape);
    REQUIRE(context, out);
    WITH_STANDARD_FLOATS(tuff_status, create(context, shape, bounds, out));
}

void tuff_prop_destroy(tuff_prop *prop) {
    tuff_world_destroy(prop ? prop->grid : NULL);
}

const tuff_shape *tuff_prop_get_shape(const tuff_prop *prop, tuff_bounds *bounds) {
    if (prop && bounds) {
        *bounds = prop->bounds;
    }
    return prop ? prop->shape : NULL;
}
