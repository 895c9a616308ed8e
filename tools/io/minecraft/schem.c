/* Unpacks a schematic's cells into chunks. */
#include "minecraft/schem.h"

#include <stdlib.h>

enum { SIDE = TUFF_CHUNK_DIM };

typedef struct schem_loader {
    tuff_context *context;
    importer *target;
    const schem_outline *outline;

    nbt_reader *in;
    const uint8_t *at, *stop; /**< The block data at hand. */
    size_t data_left;         /**< The bytes after that. */
    tuff_block *slab;         /**< Whole layers of cells, up to a chunk high. */
} schem_loader;

static size_t data_offset(const schem_loader *work) {
    return tuff_nbt_offset(work->in) - (size_t)(work->stop - work->at);
}

static tuff_status read_varint(schem_loader *work, uint64_t *out) {
    *out = 0;
    for (int shift = 0; shift < 35; shift += 7) {
        if (work->at == work->stop) {
            size_t count;
            if (work->data_left == 0) {
                return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work), "%s",
                                "the block data ends before the last cell");
            }
            TRY(tuff_nbt_take(work->in, work->data_left, &work->at, &count));
            work->stop = work->at + count;
            work->data_left -= count;
        }
        uint8_t byte = *work->at++;
        *out |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return TUFF_OK;
        }
    }
    return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work) - 5, "%s",
                    "a cell's varint is longer than five bytes");
}

static int compare_index(const void *key, const void *item) {
    uint64_t wanted = *(const uint64_t *)key, index = ((const palette_entry *)item)->index;
    return (wanted > index) - (wanted < index);
}

static palette_entry *find_entry(const schem_outline *outline, uint64_t index) {
    palette_entry *entries = outline->palette.items;
    size_t count = outline->palette.count;
    if (index < count && entries[index].index == index) {
        return &entries[index];
    }
    return count > 0 ? bsearch(&index, entries, count, sizeof *entries, compare_index) : NULL;
}

/** Most cells repeat the one before: counts the copies of a one-byte index, eight at a time. */
static size_t take_repeats(schem_loader *work, uint8_t index, size_t most) {
    const uint8_t *at = work->at;
    size_t count = 0, left = (size_t)(work->stop - at);
    most = left < most ? left : most;
    for (uint64_t eight; count + 8 <= most; count += 8) {
        memcpy(&eight, at + count, 8);
        if (eight != index * (UINT64_MAX / 255)) {
            break;
        }
    }
    while (count < most && at[count] == index) {
        count++;
    }
    work->at += count;
    return count;
}

static tuff_status read_cells(schem_loader *work, tuff_block *cells, size_t count) {
    for (size_t done = 0; done < count;) {
        uint64_t index;
        TRY(read_varint(work, &index));
        palette_entry *entry = find_entry(work->outline, index);
        if (!entry) {
            return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work) - 1,
                            "a cell has index %llu, which is not in the palette",
                            (unsigned long long)index);
        }
        size_t run = 1 + (index < 0x80 ? take_repeats(work, (uint8_t)index, count - done - 1) : 0);
        TRY(tuff_importer_count(work->target, entry->state, run));
        tuff_block id = work->target->states.items[entry->state].id;
        for (size_t i = 0; i < run; i++) {
            cells[done + i] = id;
        }
        done += run;
    }
    return TUFF_OK;
}

static size_t up_to_a_side(size_t count) {
    return count < SIDE ? count : SIDE;
}

static tuff_status read_slabs(schem_loader *work, cell_box slab) {
    const int32_t *size = work->outline->size;
    size_t layer = (size_t)size[0] * (size_t)size[2], height = (size_t)size[1];
    work->slab = tuff_io_allocate(work->context, layer * up_to_a_side(height), sizeof *work->slab);
    if (!work->slab) {
        return OUT_OF_MEMORY(work->context);
    }
    TRY(tuff_nbt_skip_bytes(work->in, work->outline->data_offset));
    work->data_left = work->outline->data_size;
    for (size_t y = 0; y < height; y += SIDE) {
        TRY(read_cells(work, work->slab, layer * up_to_a_side(height - y)));
        slab.min.y = (int64_t)y;
        slab.max.y = (int64_t)(y + up_to_a_side(height - y) - 1);
        TRY(tuff_importer_place(work->target, slab, work->slab));
    }
    if (work->data_left > 0 || work->at != work->stop) {
        return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work), "%s",
                        "the block data goes on after the last cell");
    }
    return TUFF_OK;
}

tuff_status tuff_read_schem(importer *in, const uint8_t *bytes, size_t byte_count,
                            const schem_outline *outline) {
    tuff_scene_info *info = &in->scene->info;
    const tuff_cell size = {outline->size[0], outline->size[1], outline->size[2]};
    const cell_box all = {.max = {size.x - 1, size.y - 1, size.z - 1}};
    info->version = outline->version;
    info->size = size;
    info->palette_size = outline->palette.count;
    TRY(tuff_importer_begin(in, outline->data_version));
    if (size.x == 0 || size.y == 0 || size.z == 0 || !outline->has_data) {
        return tuff_importer_place(in, all, NULL);
    }
    schem_loader work = {.context = in->context, .target = in, .outline = outline};
    TRY(tuff_nbt_open(in->context, bytes, byte_count, &work.in));
    tuff_status status = read_slabs(&work, all);
    tuff_nbt_close(work.in);
    tuff_io_release(work.slab);
    return status;
}
