/* The .nbt of a structure block: a palette, and a list of cells with their places. */
#include "minecraft/importer.h"
#include "minecraft/releases.h"

typedef struct placed_cells {
    LIST(tuff_cell) places;
    LIST(tuff_block) ids;
} placed_cells;

static tuff_status read_blocks(importer *in, nbt_value list, tuff_cell size, placed_cells *out) {
    static const char *const names[] = {"pos", "state"};
    nbt_cursor blocks = tuff_nbt_items(list);
    size_t number = 0;
    for (nbt_value block; tuff_nbt_next(&blocks, &block); number++) {
        nbt_value found[COUNT_OF(names)];
        tuff_nbt_find(block, names, COUNT_OF(names), found);
        tuff_cell at;
        int32_t state;
        if (!tuff_nbt_cell(found[0], &at) || !tuff_nbt_integer(found[1], &state)) {
            return FAIL(in->context, TUFF_ERROR_FORMAT, "block %zu lacks its pos or state", number);
        }
        if (state < 0 || (size_t)state >= in->palette.count) {
            return FAIL(in->context, TUFF_ERROR_FORMAT,
                        "block %zu has state %d, which is not in the palette of %zu", number, state,
                        in->palette.count);
        }
        if (at.x < 0 || at.y < 0 || at.z < 0 || at.x >= size.x || at.y >= size.y ||
            at.z >= size.z) {
            TRY(tuff_scene_warn(in->context, in->scene,
                                "the structure has blocks outside its size; they are kept"));
        }
        if (tuff_importer_clip(in, &(cell_box){at, at})) {
            TRY(LIST_PUSH(in->context, out->places, at));
            TRY(LIST_PUSH(in->context, out->ids, (tuff_block)state));
        }
    }
    TRY(tuff_importer_resolve(in, out->ids.items, out->ids.count));
    return out->ids.count == 0
               ? TUFF_OK
               : tuff_world_set_cells(in->context, in->scene->world, out->places.items,
                                      out->ids.count, out->ids.items);
}

/** A shipwreck has a palette for each kind of wood, of which the game draws one. */
static tuff_status read_palette(importer *in, nbt_value palette, nbt_value choices) {
    nbt_cursor palettes = tuff_nbt_items(choices);
    if (!nbt_is_present(palette) && tuff_nbt_next(&palettes, &palette) && palettes.left > 0) {
        TRY(tuff_scene_warn(in->context, in->scene,
                            "the structure has %zu palettes; the first is used",
                            palettes.left + 1));
    }
    return tuff_nbt_items(palette).left == 0 ? TUFF_OK : tuff_importer_read_palette(in, palette);
}

tuff_status tuff_read_structure(importer *in, nbt_value root) {
    enum { DATA_VERSION, SIZE, PALETTE, PALETTES, BLOCKS };
    static const char *const names[] = {"DataVersion", "size", "palette", "palettes", "blocks"};
    nbt_value found[COUNT_OF(names)];
    tuff_nbt_find(root, names, COUNT_OF(names), found);
    int32_t data_version = 0;
    if (tuff_nbt_integer(found[DATA_VERSION], &data_version) &&
        data_version < FIRST_DATA_VERSION_WITH_STATES) {
        return TOO_OLD(in->context, "this structure block's file");
    }
    tuff_cell size;
    if (!tuff_nbt_cell(found[SIZE], &size) || size.x < 0 || size.y < 0 || size.z < 0) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "the NBT data has no proper size, so it is not a whole structure block's file");
    }
    TRY(tuff_check_build_size(in->context, size));
    in->scene->info.size = size;
    TRY(tuff_importer_begin(in, data_version));
    TRY(read_palette(in, found[PALETTE], found[PALETTES]));
    TRY(tuff_importer_place(in, (cell_box){.max = {size.x - 1, size.y - 1, size.z - 1}}, NULL));
    placed_cells cells = {0};
    tuff_status status = read_blocks(in, found[BLOCKS], size, &cells);
    tuff_io_release(cells.places.items);
    tuff_io_release(cells.ids.items);
    return status;
}
