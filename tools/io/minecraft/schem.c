/* Turns a schematic's palette into block types, and its cells into chunks. */
#include "minecraft/schem.h"

#include "minecraft/block_table.h"

#include <stdlib.h>

enum { SIDE = TUFF_CHUNK_DIM };

typedef struct schem_loader {
    tuff_context *context;
    tuff_scene *scene;
    const tuff_block_table *table;
    schem_outline outline;
    size_t next_id; /**< For the next state that no table gives an id. */
    state_definer definer;

    nbt_reader *in;
    const uint8_t *at, *stop; /**< The block data at hand. */
    size_t data_left;         /**< The bytes after that. */
    tuff_block *slab;         /**< Whole layers of cells, up to a chunk high. */
    tuff_block *chunk;
} schem_loader;

static bool is_air(span state) {
    static const char *const names[] = {"air", "cave_air", "void_air"};
    return tuff_io_is_any_word(tuff_state_block_name(state), names, COUNT_OF(names));
}

/** Defines a state that has no table's id: as a cube, or if a table lacks it, as nothing. */
static tuff_status define_unlisted(schem_loader *work, tuff_block *id) {
    if (work->next_id > UINT16_MAX) {
        return FAIL(work->context, TUFF_ERROR_LIMIT,
                    "with the blocks that the table lacks, the states pass the limit of 65536 ids");
    }
    tuff_part part = tuff_default_part();
    part.form = work->table ? TUFF_PART_BOXES : TUFF_PART_CUBE;
    *id = (tuff_block)work->next_id++;
    return tuff_blocks_define(work->context, work->scene->blocks, *id, &part, 1);
}

static tuff_status define_listed(schem_loader *work, span state, const table_block *block,
                                 tuff_block *id) {
    *id = block->default_state;
    span name = tuff_state_block_name(state), properties = tuff_state_properties(state);
    if (block->guessed_shapes) {
        TRY(tuff_scene_warn(work->context, work->scene,
                            "the block table's two files disagree on %.*s, so its shape is a guess",
                            SPAN_ARGUMENTS(name)));
    }
    for (int count = 0; properties.length > 0; count++) {
        if (count == MOST_PROPERTIES) {
            return FAIL(work->context, TUFF_ERROR_LIMIT,
                        "%.*s has more properties than the limit of %d", SPAN_ARGUMENTS(name),
                        MOST_PROPERTIES);
        }
        span setting = tuff_io_split(&properties, ',');
        setting_result result = tuff_table_apply(work->table, block, setting, id);
        if (result != SETTING_APPLIED) {
            span shown = result == UNKNOWN_VALUE ? setting : tuff_io_split(&setting, '=');
            TRY(tuff_scene_warn(work->context, work->scene,
                                "the block table has no %.*s[%.*s]; the property is ignored",
                                SPAN_ARGUMENTS(name), SPAN_ARGUMENTS(shown)));
        }
    }
    return tuff_table_define(work->context, work->table, *id, &work->definer);
}

static const table_block *find_block(const schem_loader *work, span state) {
    return work->table ? tuff_table_find_block(work->table, tuff_state_block_name(state)) : NULL;
}

static tuff_status define_entry(schem_loader *work, palette_entry *entry) {
    span state = tuff_keys_at(&work->outline.names, entry->name);
    if (is_air(state)) {
        return TUFF_OK;
    }
    const table_block *block = find_block(work, state);
    TRY(block ? define_listed(work, state, block, &entry->id) : define_unlisted(work, &entry->id));
    return tuff_names_add(work->context, &work->scene->block_names, entry->id, state);
}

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
        palette_entry *entry = find_entry(&work->outline, index);
        if (!entry) {
            return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work) - 1,
                            "a cell has index %llu, which is not in the palette",
                            (unsigned long long)index);
        }
        if (entry->cells == 0) {
            TRY(define_entry(work, entry));
        }
        size_t run = 1 + (index < 0x80 ? take_repeats(work, (uint8_t)index, count - done - 1) : 0);
        entry->cells += run;
        tuff_block id = entry->id;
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

/** Sets the chunk whose lowest cell is (x, y, z) from the slab, with air past the schematic. */
static tuff_status set_chunk(schem_loader *work, size_t x, size_t y, size_t z) {
    const int32_t *size = work->outline.size;
    size_t width = (size_t)size[0], length = (size_t)size[2];
    size_t columns = up_to_a_side(width - x), rows = up_to_a_side(length - z);
    size_t layers = up_to_a_side((size_t)size[1] - y);
    if (columns * rows * layers < TUFF_CHUNK_CELLS) {
        memset(work->chunk, 0, TUFF_CHUNK_CELLS * sizeof *work->chunk);
    }
    for (size_t layer = 0; layer < layers; layer++) {
        for (size_t row = 0; row < rows; row++) {
            memcpy(work->chunk + (layer * SIDE + row) * SIDE,
                   work->slab + (layer * length + z + row) * width + x,
                   columns * sizeof *work->chunk);
        }
    }
    tuff_chunk place = tuff_chunk_of((tuff_cell){(int64_t)x, (int64_t)y, (int64_t)z});
    return tuff_world_set_chunk(work->context, work->scene->world, place, work->chunk,
                                TUFF_ORDER_YZX);
}

static tuff_status read_slabs(schem_loader *work) {
    const int32_t *size = work->outline.size;
    size_t width = (size_t)size[0], height = (size_t)size[1], length = (size_t)size[2];
    work->slab =
        tuff_io_allocate(work->context, width * length * up_to_a_side(height), sizeof *work->slab);
    work->chunk = tuff_io_allocate(work->context, TUFF_CHUNK_CELLS, sizeof *work->chunk);
    if (!work->slab || !work->chunk) {
        return OUT_OF_MEMORY(work->context);
    }
    TRY(tuff_nbt_skip_bytes(work->in, work->outline.data_offset));
    work->data_left = work->outline.data_size;
    for (size_t y = 0; y < height; y += SIDE) {
        TRY(read_cells(work, work->slab, width * length * up_to_a_side(height - y)));
        for (size_t z = 0; z < length; z += SIDE) {
            for (size_t x = 0; x < width; x += SIDE) {
                TRY(set_chunk(work, x, y, z));
            }
        }
    }
    if (work->data_left > 0 || work->at != work->stop) {
        return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, data_offset(work), "%s",
                        "the block data goes on after the last cell");
    }
    return TUFF_OK;
}

/** Names each block that the table lacks once, with the cells of all its states. */
static tuff_status warn_of_unknown(schem_loader *work, key_set *unknown, uint64_t *cells) {
    for (size_t i = 0; i < work->outline.palette.count; i++) {
        const palette_entry *entry = &work->outline.palette.items[i];
        span state = tuff_keys_at(&work->outline.names, entry->name);
        if (entry->id != TUFF_AIR && !find_block(work, state)) {
            size_t index;
            TRY(tuff_keys_add(work->context, unknown, tuff_io_split(&state, '['), &index));
            cells[index] += entry->cells;
        }
    }
    for (size_t i = 0; i < key_count(unknown); i++) {
        TRY(tuff_scene_warn(work->context, work->scene,
                            "the block table lacks %.200s, which has no collision (%llu %s)",
                            tuff_keys_at(unknown, i).start, (unsigned long long)cells[i],
                            cells[i] == 1 ? "cell" : "cells"));
    }
    return TUFF_OK;
}

static tuff_status warn(schem_loader *work) {
    if (!work->table) {
        return tuff_scene_warn(work->context, work->scene,
                               "with no block table (--blocks), every block but air is a cube");
    }
    key_set unknown = {0};
    uint64_t *cells = tuff_io_allocate(work->context, work->outline.palette.count, sizeof *cells);
    tuff_status status =
        cells ? warn_of_unknown(work, &unknown, cells) : OUT_OF_MEMORY(work->context);
    tuff_keys_release(&unknown);
    tuff_io_release(cells);
    return status;
}

static tuff_status load(schem_loader *work, const uint8_t *bytes, size_t byte_count) {
    TRY(tuff_schem_outline(work->context, bytes, byte_count, &work->outline));
    const int32_t *size = work->outline.size;
    bool empty = size[0] == 0 || size[1] == 0 || size[2] == 0;
    if (!empty && work->outline.has_data) {
        TRY(tuff_nbt_open(work->context, bytes, byte_count, &work->in));
        TRY(read_slabs(work));
    } else if (!empty) {
        TRY(tuff_world_fill(work->context, work->scene->world, (tuff_cell){0, 0, 0},
                            (tuff_cell){size[0] - 1, size[1] - 1, size[2] - 1}, TUFF_AIR));
    }
    tuff_scene_info *info = &work->scene->info;
    info->version = work->outline.version;
    info->data_version = work->outline.data_version;
    info->size = (tuff_cell){size[0], size[1], size[2]};
    info->palette_size = work->outline.palette.count;
    info->block_types = key_count(&work->scene->block_names.ids);
    return warn(work);
}

tuff_status tuff_read_schem(tuff_context *context, const uint8_t *bytes, size_t size,
                            const tuff_block_table *table, tuff_scene *scene) {
    schem_loader work = {.context = context,
                         .scene = scene,
                         .table = table,
                         .next_id = table ? table->states.count : 1,
                         .definer = {.blocks = scene->blocks}};
    tuff_status status = load(&work, bytes, size);
    tuff_nbt_close(work.in);
    tuff_io_release(work.slab);
    tuff_io_release(work.chunk);
    tuff_definer_release(&work.definer);
    tuff_keys_release(&work.outline.names);
    tuff_io_release(work.outline.palette.items);
    return status;
}
