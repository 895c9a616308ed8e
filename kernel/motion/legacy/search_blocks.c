/* Finds the pieces of blocks in a range of cells, by way of the bit planes. */
#include "motion/legacy/scene.h"

/** Up to this many cells, probing them all is quicker than going chunk by chunk. */
#define DIRECT_CELLS 4096

static bool visit_pieces(search *region, const piece *pieces, uint32_t count, obstacle *found) {
    for (const piece *next = pieces; next < pieces + count; next++) {
        for (int a = 0; a < 3; a++) {
            found->min[a] = next->min[a] + found->cell[a];
            found->max[a] = next->max[a] + found->cell[a];
        }
        found->sloped = piece_is_box(next) ? NULL : next;
        if (search_touches(region, found->min, found->max) && !region->visit(region, found)) {
            return false;
        }
    }
    return true;
}

static bool reaches_node(const search *region, const piece_node *node, const int32_t cell[3]) {
    double min[3], max[3], begin = 0.0, end = region->path ? region->path->horizon : 0.0;
    for (int a = 0; a < 3; a++) {
        min[a] = (double)node->min[a] + cell[a];
        max[a] = (double)node->max[a] + cell[a];
    }
    return search_touches(region, min, max) &&
           (!region->path || tuff_clip_path(region->path, min, max, &begin, &end));
}

static bool visit_tree(search *region, const solid *shape, obstacle *found) {
    for (uint32_t at = 0; at < shape->node_count;) {
        const piece_node *node = &shape->nodes[at];
        if (!reaches_node(region, node, found->cell)) {
            at = node->skip;
        } else if (visit_pieces(region, shape->pieces + node->first, node->count, found)) {
            at++;
        } else {
            return false;
        }
    }
    return true;
}

bool tuff_search_cell(search *region, const int64_t cell[3], tuff_block id) {
    const scene *seen = region->scene;
    const block_type *type = &seen->world->blocks->types[id];
    obstacle found;
    found.kind = OBSTACLE_BLOCK;
    for (int a = 0; a < 3; a++) {
        found.cell[a] = (int32_t)(cell[a] - seen->origin[a]);
    }
    for (uint32_t i = 0; i < type->part_count; i++) {
        const block_part *part = &type->parts[i];
        if (!(part->sensor ? seen->sensors : seen->solids) ||
            !rule_accepts(&seen->rule, &part->layers)) {
            continue;
        }
        found.number = i;
        found.layers = part->layers.layers;
        const solid *shape = part->solid;
        if (!(shape->node_count
                  ? visit_tree(region, shape, &found)
                  : visit_pieces(region, shape->pieces, shape->piece_count, &found))) {
            return false;
        }
    }
    return true;
}

typedef struct block_search {
    search *region;
    range cells;
    bool overhangs_only;
    bool met_special;
} block_search;

static bool visit_marked(block_search *blocks, const int64_t cell[3], bool special) {
    search *region = blocks->region;
    const scene *seen = region->scene;
    if (!special && seen->trusts_cubes) {
        obstacle cube = cube_obstacle((int32_t)(cell[0] - seen->origin[0]),
                                      (int32_t)(cell[1] - seen->origin[1]),
                                      (int32_t)(cell[2] - seen->origin[2]));
        return region->visit(region, &cube);
    }
    blocks->met_special |= special;
    tuff_block id = world_block_at(seen->world, cell);
    return (blocks->overhangs_only && !block_has(seen->world->blocks, id, TRAIT_OVERHANG)) ||
           tuff_search_cell(region, cell, id);
}

/** Visits the marked cells of one probe's worth, from `low` on, in Z, X, Y order. */
static bool probe(block_search *blocks, const int64_t low[3], const int64_t high[3]) {
    const scene *seen = blocks->region->scene;
    const tuff_world *world = seen->world;
    const chunk_entry *entry = world_entry_at(world, low);
    const occupancy *solid_bits = entry->bits[SOLID_BITS],
                    *special_bits = entry->bits[PARTIAL_BITS];
    const int x = (int)(low[0] & DIM_MASK), y = (int)(low[1] & DIM_MASK),
              z = (int)(low[2] & DIM_MASK);
    const int64_t width = min_i64(high[0] - low[0] + 1, PROBE_WIDTH),
                  height = min_i64(high[1] - low[1] + 1, PROBE_HEIGHT);
    const uint32_t wanted = ((1u << height) - 1) * (0x01010101u >> 8 * (PROBE_WIDTH - width));
    for (int dz = 0; dz < PROBE_WIDTH && low[2] + dz <= high[2]; dz++) {
        uint32_t special = occupancy_columns(special_bits, x, y, z + dz);
        uint32_t marked = (seen->solids ? occupancy_columns(solid_bits, x, y, z + dz) : 0) |
                          (seen->sensors ? special : 0);
        for (marked &= wanted & (blocks->overhangs_only ? special : ~0u); marked;
             marked &= marked - 1) {
            int bit = __builtin_ctz(marked);
            if (!visit_marked(blocks, (int64_t[3]){low[0] + bit / 8, low[1] + bit % 8, low[2] + dz},
                              special >> bit & 1)) {
                return false;
            }
        }
    }
    return true;
}

static bool probe_all(block_search *blocks, const range *cells) {
    int64_t low[3];
    for (low[1] = cells->min[1]; low[1] <= cells->max[1]; low[1] += PROBE_HEIGHT) {
        for (low[2] = cells->min[2]; low[2] <= cells->max[2]; low[2] += PROBE_WIDTH) {
            for (low[0] = cells->min[0]; low[0] <= cells->max[0]; low[0] += PROBE_WIDTH) {
                if (!probe(blocks, low, cells->max)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static bool visit_chunk(void *user, const int64_t at[3], const chunk_entry *chunk) {
    block_search *blocks = user;
    const scene *seen = blocks->region->scene;
    bool special = entry_octants(chunk, PARTIAL_BITS);
    bool marked = (seen->solids && entry_octants(chunk, SOLID_BITS)) || (seen->sensors && special);
    range cells = range_intersection(cells_of_chunks(range_of_one(at)), &blocks->cells);
    return !marked || (blocks->overhangs_only && !special) || probe_all(blocks, &cells);
}

static bool search_range(block_search *blocks, range cells) {
    if (range_volume(&cells) <= DIRECT_CELLS) {
        return probe_all(blocks, &cells);
    }
    blocks->cells = cells;
    return tuff_world_walk(blocks->region->scene->world, chunks_of_cells(cells), visit_chunk,
                           blocks);
}

/** Cuts what is in `cells` but not in `done` into slabs, and returns how many. */
static int subtract(range cells, const range *done, range slabs[6]) {
    range shared = range_intersection(cells, done);
    if (range_is_empty(&shared)) {
        slabs[0] = cells;
        return 1;
    }
    int count = 0;
    for (int a = 0; a < 3; a++) {
        if (cells.min[a] < shared.min[a]) {
            slabs[count] = cells;
            slabs[count++].max[a] = shared.min[a] - 1;
        }
        if (cells.max[a] > shared.max[a]) {
            slabs[count] = cells;
            slabs[count++].min[a] = shared.max[a] + 1;
        }
        cells.min[a] = shared.min[a];
        cells.max[a] = shared.max[a];
    }
    return count;
}

bool tuff_search_blocks(search *region, range cells) {
    block_search blocks;
    blocks.region = region;
    blocks.overhangs_only = blocks.met_special = false;
    if (!search_range(&blocks, cells)) {
        return false;
    }
    /* An overhang marks the cells that it reaches, so without such a mark there is none. */
    range around[6];
    int count =
        blocks.met_special
            ? subtract(with_overhang_owners(&region->scene->world->usage, cells), &cells, around)
            : 0;
    blocks.overhangs_only = true;
    for (int i = 0; i < count; i++) {
        if (!search_range(&blocks, around[i])) {
            return false;
        }
    }
    return true;
}

static bool search_missing(search *region, range cells, const range *done) {
    const scene *seen = region->scene;
    range slabs[6], chunks_done = range_is_empty(done) ? *done : chunks_of_cells(*done);
    int count = subtract(chunks_of_cells(cells), &chunks_done, slabs);
    for (int i = 0; i < count; i++) {
        FOR_RANGE (at, slabs[i]) {
            if (world_entry_of_chunk(seen->world, at)->flags & ENTRY_LOADED) {
                continue;
            }
            obstacle gap = {.kind = OBSTACLE_MISSING};
            for (int a = 0; a < 3; a++) {
                gap.min[a] = (double)(at[a] * DIM - seen->origin[a]);
                gap.max[a] = gap.min[a] + DIM;
            }
            if (!region->visit(region, &gap)) {
                return false;
            }
        }
    }
    return true;
}

bool tuff_search_new_cells(search *region, range cells, const range *done) {
    range slabs[6];
    int count = subtract(cells, done, slabs);
    for (int i = 0; i < count; i++) {
        if (!tuff_search_blocks(region, slabs[i])) {
            return false;
        }
    }
    return !region->scene->missing || search_missing(region, cells, done);
}

bool tuff_search_scene(search *region) {
    const scene *seen = region->scene;
    if (seen->world) {
        range cells = search_cells(region), nothing = range_of_nothing();
        if (!tuff_search_blocks(region, cells) ||
            (seen->missing && !search_missing(region, cells, &nothing))) {
            return false;
        }
    }
    return tuff_search_entities(region);
}
