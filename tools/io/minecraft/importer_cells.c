/* Puts boxes of cells into the world's chunks, whatever their size. */
#include "minecraft/importer.h"

enum { SIDE = TUFF_CHUNK_DIM };

/** The product of the sizes in units of `side` cells, or more than 2^32 if it is. */
static uint64_t volume_in(tuff_cell size, int64_t side) {
    const uint64_t cap = (uint64_t)1 << 32;
    const int64_t sizes[3] = {size.x, size.y, size.z};
    uint64_t volume = 1;
    for (int i = 0; i < 3; i++) {
        volume = (volume > cap ? cap + 1 : volume) * (uint64_t)((sizes[i] + side - 1) / side);
    }
    return volume;
}

tuff_status tuff_check_build_size(tuff_context *context, tuff_cell size) {
    bool too_many_cells = volume_in(size, 1) > TUFF_MAX_FILE_CELLS;
    if (too_many_cells || volume_in(size, SIDE) > TUFF_MAX_FILL_CHUNKS) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "the size %lld x %lld x %lld is past the limit of %s", (long long)size.x,
                    (long long)size.y, (long long)size.z,
                    too_many_cells ? "2^31 cells" : "2^20 chunks");
    }
    return TUFF_OK;
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static bool intersect(cell_box *box, cell_box other) {
    tuff_cell *min = &box->min, *max = &box->max;
    *min = (tuff_cell){larger(min->x, other.min.x), larger(min->y, other.min.y),
                       larger(min->z, other.min.z)};
    *max = (tuff_cell){smaller(max->x, other.max.x), smaller(max->y, other.max.y),
                       smaller(max->z, other.max.z)};
    return min->x <= max->x && min->y <= max->y && min->z <= max->z;
}

bool tuff_importer_clip(const importer *in, cell_box *box) {
    return intersect(box, (cell_box){in->def->area_min, in->def->area_max});
}

static size_t index_in(const cell_box *box, int64_t x, int64_t y, int64_t z) {
    int64_t width = box->max.x - box->min.x + 1, length = box->max.z - box->min.z + 1;
    return (size_t)(((y - box->min.y) * length + z - box->min.z) * width + x - box->min.x);
}

static tuff_status place_in_chunk(importer *in, tuff_chunk chunk, const cell_box *source,
                                  cell_box wanted, const tuff_block *ids) {
    tuff_world *world = in->scene->world;
    const tuff_cell corner = tuff_chunk_corner(chunk);
    const cell_box target = {corner,
                             {corner.x + SIDE - 1, corner.y + SIDE - 1, corner.z + SIDE - 1}};
    bool loaded = tuff_world_has_chunk(world, chunk);
    if (!ids) {
        return loaded ? TUFF_OK
                      : tuff_world_fill(in->context, world, target.min, target.max, TUFF_AIR);
    }
    if (loaded) {
        TRY(tuff_world_get_chunk(in->context, world, chunk, in->chunk, TUFF_ORDER_YZX));
    } else {
        memset(in->chunk, 0, sizeof in->chunk);
    }
    intersect(&wanted, target);
    for (int64_t y = wanted.min.y; y <= wanted.max.y; y++) {
        for (int64_t z = wanted.min.z; z <= wanted.max.z; z++) {
            const tuff_block *from = ids + index_in(source, wanted.min.x, y, z);
            tuff_block *to = in->chunk + index_in(&target, wanted.min.x, y, z);
            for (int64_t x = 0; x <= wanted.max.x - wanted.min.x; x++) {
                to[x] = from[x] == TUFF_AIR ? to[x] : from[x];
            }
        }
    }
    return tuff_world_set_chunk(in->context, world, chunk, in->chunk, TUFF_ORDER_YZX);
}

tuff_status tuff_importer_place(importer *in, cell_box box, const tuff_block *ids) {
    cell_box wanted = box;
    if (!tuff_importer_clip(in, &wanted)) {
        return TUFF_OK;
    }
    const tuff_chunk first = tuff_chunk_of(wanted.min), last = tuff_chunk_of(wanted.max);
    for (uint32_t y = first.y; y <= last.y; y++) {
        for (uint32_t z = first.z; z <= last.z; z++) {
            for (uint32_t x = first.x; x <= last.x; x++) {
                TRY(place_in_chunk(in, (tuff_chunk){x, y, z}, &box, wanted, ids));
            }
        }
    }
    return TUFF_OK;
}

static tuff_status define_submerged(importer *in, tuff_block state, tuff_block submerged) {
    if (tuff_scene_block_name(in->scene, submerged)) {
        return TUFF_OK;
    }
    char name[TUFF_STATE_TEXT_SIZE];
    tuff_block_table_state_text(in->table, state, name);
    TRY(tuff_table_define(in->context, in->table, submerged, &in->definer));
    return tuff_names_add(in->context, &in->scene->block_names, submerged, span_of(name));
}

static tuff_status submerge_chunk(importer *in, tuff_chunk chunk) {
    enum { LAYER = SIDE * SIDE };
    tuff_world *world = in->scene->world;
    const tuff_cell corner = tuff_chunk_corner(chunk);
    TRY(tuff_world_get_chunk(in->context, world, chunk, in->chunk, TUFF_ORDER_YZX));
    bool changed = false;
    for (int i = 0; i < LAYER * SIDE; i++) {
        tuff_block state = in->chunk[i];
        if (state >= in->table->states.count || !in->table->states.items[state].twin) {
            continue;
        }
        tuff_cell over_top = {corner.x + i % SIDE, corner.y + SIDE, corner.z + i / SIDE % SIDE};
        tuff_block above =
            i + LAYER < LAYER * SIDE ? in->chunk[i + LAYER] : tuff_world_get_cell(world, over_top);
        in->chunk[i] = tuff_block_table_submerged(in->table, state, above);
        if (in->chunk[i] != state) {
            changed = true;
            TRY(define_submerged(in, state, in->chunk[i]));
        }
    }
    return changed ? tuff_world_set_chunk(in->context, world, chunk, in->chunk, TUFF_ORDER_YZX)
                   : TUFF_OK;
}

tuff_status tuff_importer_submerge(importer *in) {
    bool needed = in->table && in->table->details & TUFF_TABLE_FLUID_HEIGHTS;
    tuff_chunk chunk;
    for (size_t cursor = 0; needed && tuff_world_next_chunk(in->scene->world, &cursor, &chunk);) {
        TRY(submerge_chunk(in, chunk));
    }
    return TUFF_OK;
}
