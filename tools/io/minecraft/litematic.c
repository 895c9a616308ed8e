/* Litematica's .litematic: named regions, each with a palette and packed cells. */
#include "minecraft/importer.h"
#include "minecraft/packed.h"
#include "minecraft/releases.h"

#include <stdio.h>
#include <stdlib.h>

enum { FIRST_VERSION_WITH_STATES = 5, LEAST_BITS = 2, SIDE = TUFF_CHUNK_DIM };

typedef struct litematic_reader {
    importer *in;
    uint64_t cells; /**< In the regions so far. */
    tuff_block tile[TUFF_CHUNK_CELLS];
} litematic_reader;

typedef struct litematic_region {
    tuff_cell corner, size;
    packed_indices cells;
} litematic_region;

/** A negative size reaches down from the position. The cells still run up from the lowest. */
static int64_t lowest(int64_t position, int64_t size) {
    return size < 0 ? position + size + 1 : position;
}

static tuff_status open_region(litematic_reader *work, nbt_value tags, litematic_region *out) {
    static const char *const names[] = {"Position", "Size", "BlockStatePalette", "BlockStates"};
    tuff_context *context = work->in->context;
    nbt_value found[COUNT_OF(names)];
    tuff_nbt_find(tags, names, COUNT_OF(names), found);
    tuff_cell at, size;
    if (!tuff_nbt_cell(found[0], &at) || !tuff_nbt_cell(found[1], &size) ||
        found[3].type != NBT_LONG_ARRAY) {
        return FAIL(context, TUFF_ERROR_FORMAT, "it lacks its Position, Size or BlockStates");
    }
    out->corner = (tuff_cell){lowest(at.x, size.x), lowest(at.y, size.y), lowest(at.z, size.z)};
    out->size = size = (tuff_cell){llabs(size.x), llabs(size.y), llabs(size.z)};
    TRY(tuff_check_build_size(context, size));
    uint64_t cells = (uint64_t)(size.x * size.y * size.z);
    work->cells += cells > TUFF_CHUNK_CELLS ? cells : TUFF_CHUNK_CELLS;
    if (work->cells > TUFF_MAX_FILE_CELLS) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the regions pass the limit of 2^31 cells");
    }
    TRY(tuff_importer_read_palette(work->in, found[2]));
    nbt_cursor words = tuff_nbt_items(found[3]);
    out->cells =
        (packed_indices){words.at, tuff_packed_bits(work->in->palette.count, LEAST_BITS), false};
    /* Some writers round up by a word. */
    uint64_t needed = tuff_packed_words(out->cells, cells);
    if (words.left != needed && words.left != needed + 1) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "BlockStates has %zu words, but %llu cells of %u bits take %llu", words.left,
                    (unsigned long long)cells, out->cells.bits, (unsigned long long)needed);
    }
    return TUFF_OK;
}

/** Reads the cells of a box that lies within one chunk. */
static tuff_status read_tile(litematic_reader *work, const litematic_region *region, cell_box box) {
    importer *in = work->in;
    const tuff_cell corner = region->corner, size = region->size;
    size_t width = (size_t)(box.max.x - box.min.x + 1), count = 0;
    for (int64_t y = box.min.y - corner.y; y <= box.max.y - corner.y; y++) {
        for (int64_t z = box.min.z - corner.z; z <= box.max.z - corner.z; z++, count += width) {
            uint64_t first = (uint64_t)((y * size.z + z) * size.x + box.min.x - corner.x);
            TRY(tuff_packed_read(in->context, region->cells, first, width, in->palette.count,
                                 work->tile + count));
        }
    }
    TRY(tuff_importer_resolve(in, work->tile, count));
    return tuff_importer_place(in, box, work->tile);
}

/** The last cell, along an axis, of the chunk that holds `first`, or else `last`. */
static int64_t tile_end(int64_t first, int64_t last) {
    int64_t end = first | (SIDE - 1);
    return end < last ? end : last;
}

static tuff_status read_region(litematic_reader *work, nbt_value tags) {
    litematic_region region;
    TRY(open_region(work, tags, &region));
    const tuff_cell corner = region.corner, size = region.size;
    cell_box all = {corner, {corner.x + size.x - 1, corner.y + size.y - 1, corner.z + size.z - 1}};
    if (!tuff_importer_clip(work->in, &all)) {
        return TUFF_OK;
    }
    cell_box tile;
    for (tile.min.y = all.min.y; tile.min.y <= all.max.y; tile.min.y = tile.max.y + 1) {
        tile.max.y = tile_end(tile.min.y, all.max.y);
        for (tile.min.z = all.min.z; tile.min.z <= all.max.z; tile.min.z = tile.max.z + 1) {
            tile.max.z = tile_end(tile.min.z, all.max.z);
            for (tile.min.x = all.min.x; tile.min.x <= all.max.x; tile.min.x = tile.max.x + 1) {
                tile.max.x = tile_end(tile.min.x, all.max.x);
                TRY(read_tile(work, &region, tile));
            }
        }
    }
    return TUFF_OK;
}

static tuff_status read_regions(litematic_reader *work, nbt_value regions) {
    nbt_cursor members = tuff_nbt_members(regions);
    for (nbt_value tags; tuff_nbt_next(&members, &tags);) {
        char place[80];
        snprintf(place, sizeof place, "region \"%.*s\"", SPAN_ARGUMENTS(members.name));
        TRY(tuff_io_locate_error(work->in->context, read_region(work, tags), place));
    }
    return TUFF_OK;
}

tuff_status tuff_read_litematic(importer *in, nbt_value root) {
    static const char *const names[] = {"Version", "MinecraftDataVersion", "Metadata", "Regions"};
    nbt_value found[COUNT_OF(names)];
    tuff_nbt_find(root, names, COUNT_OF(names), found);
    int32_t version = 0, data_version = 0;
    if (!tuff_nbt_integer(found[0], &version)) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "the NBT data has no Version, so it is not a whole Litematica file");
    }
    if (tuff_nbt_integer(found[1], &data_version) && data_version > 0
            ? data_version < FIRST_DATA_VERSION_WITH_STATES
            : version < FIRST_VERSION_WITH_STATES) {
        return TOO_OLD(in->context, "this Litematica file");
    }
    in->scene->info.version = version;
    tuff_nbt_cell(tuff_nbt_member(found[2], "EnclosingSize"), &in->scene->info.size);
    TRY(tuff_importer_begin(in, data_version));
    litematic_reader *work = tuff_io_allocate(in->context, 1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(in->context);
    }
    work->in = in;
    tuff_status status = read_regions(work, found[3]);
    tuff_io_release(work);
    return status;
}
