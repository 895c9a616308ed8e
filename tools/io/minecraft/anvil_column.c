/* One column's NBT. Until 1.18 its tags lie inside "Level", under capitalised names. */
#include "minecraft/anvil.h"
#include "minecraft/packed.h"
#include "minecraft/releases.h"

enum { LEAST_BITS = 4, MOST_BITS = 16, FIRST_PADDED_DATA_VERSION = 2527 };
/* A section's Y is a signed byte. */
enum { LOWEST_SECTION = INT8_MIN, HIGHEST_SECTION = INT8_MAX, MOST_SECTIONS = 256 };

static bool is_finished(nbt_value status) {
    static const char *const names[] = {"full", "fullchunk", "postprocessed"};
    return tuff_io_is_any_word(tuff_state_block_name(tuff_nbt_string(status)), names,
                               COUNT_OF(names));
}

/** The overworld has run from section -4 to 19 since 1.18, and the others from 0 to 15. */
static void find_height(nbt_value lowest, anvil_column *out) {
    tuff_nbt_integer(lowest, &out->lowest);
    out->lowest = out->lowest >= LOWEST_SECTION && out->lowest < 0 ? out->lowest : 0;
    out->highest = out->lowest == -4 ? 19 : 15;
}

tuff_status tuff_anvil_open_column(tuff_context *context, nbt_value root, anvil_column *out) {
    enum { VERSION, LEVEL, X, Y, Z, STATUS, SECTIONS = STATUS + 2, RETROGEN = SECTIONS + 2 };
    static const char *const names[] = {
        "DataVersion", "Level",  "xPos",     "yPos",     "zPos",
        "Status",      "status", "Sections", "sections", "below_zero_retrogen"};
    nbt_value found[COUNT_OF(names)];
    tuff_nbt_find(root, names, COUNT_OF(names), found);
    *out = (anvil_column){0};
    tuff_nbt_integer(found[VERSION], &out->data_version);
    bool wrapped = nbt_is_present(found[LEVEL]);
    if (wrapped) {
        tuff_nbt_find(found[LEVEL], names, COUNT_OF(names), found);
    }
    nbt_value status = nbt_either(found[STATUS], found[STATUS + 1]);
    out->sections = nbt_either(found[SECTIONS], found[SECTIONS + 1]);
    if (!wrapped && !nbt_is_present(found[X]) && out->sections.type != NBT_LIST) {
        out->kind = COLUMN_WITHOUT_BLOCKS;
        return TUFF_OK;
    }
    if (!tuff_nbt_integer(found[X], &out->place.x) || !tuff_nbt_integer(found[Z], &out->place.z)) {
        return FAIL(context, TUFF_ERROR_FORMAT, "it has no xPos or zPos");
    }
    if (out->data_version < FIRST_DATA_VERSION_WITH_STATES) {
        out->kind = COLUMN_TOO_OLD;
    } else if (status.type != NBT_STRING) {
        return FAIL(context, TUFF_ERROR_FORMAT, "it has no Status");
    } else if (!is_finished(status)) {
        out->kind = nbt_is_present(found[RETROGEN]) ? COLUMN_HALF_UPGRADED : COLUMN_UNFINISHED;
    }
    find_height(found[Y], out);
    return TUFF_OK;
}

/** The two packings never take the same number of words unless they are the same, so the length
 *  tells them apart. Editors may also write more bits than the palette needs. */
static bool find_packing(size_t words, size_t palette_size, bool usually_padded,
                         packed_indices *out) {
    unsigned needed = tuff_packed_bits(palette_size, LEAST_BITS);
    for (out->bits = needed; out->bits <= MOST_BITS; out->bits++) {
        for (int other = 0; other <= (out->bits == needed); other++) {
            out->padded = usually_padded != other;
            if (tuff_packed_words(*out, SECTION_CELLS) == words) {
                return true;
            }
        }
    }
    return false;
}

typedef struct anvil_section {
    bool present;
    nbt_value palette;
    packed_indices cells; /**< With no words if it is all one state. */
} anvil_section;

/** Checks all of a section, and leaves it in the importer's palette and in `work->section`. */
static tuff_status unpack_section(anvil_reader *work, const anvil_section *section) {
    importer *in = work->in;
    TRY(tuff_importer_read_palette(in, section->palette));
    if (!section->cells.words) {
        memset(work->section, 0, sizeof work->section);
        return TUFF_OK;
    }
    return tuff_packed_read(in->context, section->cells, 0, SECTION_CELLS, in->palette.count,
                            work->section);
}

static tuff_status open_section(anvil_reader *work, const anvil_column *column, nbt_value tags,
                                anvil_section *sections) {
    static const char *const names[] = {"Y", "Palette", "BlockStates", "block_states"};
    static const char *const inner_names[] = {"palette", "data"};
    tuff_context *context = work->in->context;
    nbt_value found[COUNT_OF(names)], *palette = &found[1], *data = &found[2];
    tuff_nbt_find(tags, names, COUNT_OF(names), found);
    if (nbt_is_present(found[3])) {
        tuff_nbt_find(found[3], inner_names, COUNT_OF(inner_names), palette);
    } else if (!nbt_is_present(*palette) && !nbt_is_present(*data)) {
        return TUFF_OK; /* It only holds light. */
    }
    int32_t y;
    if (!tuff_nbt_integer(found[0], &y) || y < LOWEST_SECTION || y > HIGHEST_SECTION) {
        return FAIL(context, TUFF_ERROR_FORMAT, "a section has no Y from -128 to 127");
    }
    anvil_section *section = &sections[y - LOWEST_SECTION];
    *section = (anvil_section){.present = true, .palette = *palette};
    size_t palette_size = tuff_nbt_items(*palette).left;
    nbt_cursor words = tuff_nbt_items(*data);
    if (palette_size == 1) {
        return TUFF_OK;
    }
    section->cells.words = words.at;
    if (palette_size == 0 || data->type != NBT_LONG_ARRAY ||
        !find_packing(words.left, palette_size, column->data_version >= FIRST_PADDED_DATA_VERSION,
                      &section->cells)) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "section %d has %zu words of cells, which do not suit its palette of %zu", y,
                    words.left, palette_size);
    }
    return TUFF_OK;
}

static cell_box box_of_section(map_place column, int y) {
    tuff_cell min = {(int64_t)column.x * SECTION_SIDE, (int64_t)y * SECTION_SIDE,
                     (int64_t)column.z * SECTION_SIDE};
    return (cell_box){
        min, {min.x + SECTION_SIDE - 1, min.y + SECTION_SIDE - 1, min.z + SECTION_SIDE - 1}};
}

static tuff_status place_section(anvil_reader *work, const anvil_section *section, cell_box box) {
    importer *in = work->in;
    if (!section->present) {
        return tuff_importer_place(in, box, NULL);
    }
    TRY(unpack_section(work, section));
    if (!section->cells.words) {
        TRY(tuff_importer_count(in, in->palette.items[0], 0));
        if (in->states.items[in->palette.items[0]].id == TUFF_AIR) {
            return tuff_importer_place(in, box, NULL);
        }
    }
    TRY(tuff_importer_resolve(in, work->section, SECTION_CELLS));
    return tuff_importer_place(in, box, work->section);
}

tuff_status tuff_anvil_place_column(anvil_reader *work, const anvil_column *column, map_place at) {
    anvil_section sections[MOST_SECTIONS] = {0};
    nbt_cursor listed = tuff_nbt_items(column->sections);
    for (nbt_value tags; tuff_nbt_next(&listed, &tags);) {
        TRY(open_section(work, column, tags, sections));
    }
    int lowest = column->lowest, highest = column->highest;
    for (int y = LOWEST_SECTION; y <= HIGHEST_SECTION; y++) {
        const anvil_section *section = &sections[y - LOWEST_SECTION];
        tuff_status status = section->present ? unpack_section(work, section) : TUFF_OK;
        if (status != TUFF_OK) {
            return FAIL(work->in->context, status, "section %d: %s", y,
                        tuff_context_error(work->in->context));
        }
        lowest = section->present && y < lowest ? y : lowest;
        highest = section->present && y > highest ? y : highest;
    }
    for (int y = lowest; y <= highest; y++) {
        cell_box box = box_of_section(at, y), wanted = box;
        if (tuff_importer_clip(work->in, &wanted)) {
            TRY(place_section(work, &sections[y - LOWEST_SECTION], box));
        }
    }
    return TUFF_OK;
}
