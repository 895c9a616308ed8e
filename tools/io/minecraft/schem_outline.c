#include "minecraft/schem.h"

#include <stdlib.h>

enum { MISSING = -1 };

static const char *const size_names[] = {"Width", "Height", "Length"};

typedef struct outliner {
    tuff_context *context;
    importer *states;
    nbt_reader *in;
    schem_outline *out;
    size_t tags;
    bool has_palette;
    const char *foreign; /**< An unsupported format, of which a tag was seen. */
} outliner;

static bool is_tag(const nbt_tag *tag, const char *name) {
    return span_equals(tag->name, span_of(name));
}

static tuff_status add_palette_entry(outliner *work, const nbt_tag *tag) {
    schem_outline *out = work->out;
    int32_t index;
    TRY(tuff_nbt_read_integer(work->in, tag, &index));
    if (index < 0) {
        return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, tag->offset,
                        "the palette gives %.*s a negative index", SPAN_ARGUMENTS(tag->name));
    }
    if (out->palette.count == MOST_STATES || tag->name.length > LONGEST_STATE) {
        return NBT_FAIL(work->context, TUFF_ERROR_LIMIT, tag->offset,
                        "the palette passes the limit of %d block states of %d bytes each",
                        MOST_STATES, LONGEST_STATE);
    }
    palette_entry entry = {.index = (uint32_t)index};
    TRY(tuff_importer_add_state(work->states, tag->name, &entry.state));
    return LIST_PUSH(work->context, out->palette, entry);
}

static tuff_status read_size(outliner *work, const nbt_tag *tag, int32_t *size) {
    TRY(tuff_nbt_read_integer(work->in, tag, size));
    if (tag->type == NBT_SHORT) {
        *size = (uint16_t)*size; /* NBT has no unsigned short. */
    }
    if (*size < 0) {
        return NBT_FAIL(work->context, TUFF_ERROR_FORMAT, tag->offset, "%.*s is negative",
                        SPAN_ARGUMENTS(tag->name));
    }
    return TUFF_OK;
}

static tuff_status note_data(outliner *work) {
    TRY(tuff_nbt_read_count(work->in, 1, &work->out->data_size));
    work->out->has_data = true;
    work->out->data_offset = tuff_nbt_offset(work->in);
    return tuff_nbt_skip_bytes(work->in, work->out->data_size);
}

static void note_other_format(outliner *work, const nbt_tag *tag) {
    if (is_tag(tag, "Materials") || (is_tag(tag, "Blocks") && tag->type == NBT_BYTE_ARRAY)) {
        work->foreign = "an old MCEdit .schematic file, which is unsupported: save it as a Sponge "
                        ".schem";
    } else if (is_tag(tag, "Data") && tag->type == NBT_COMPOUND) {
        work->foreign = "a Minecraft save's level.dat or other data, which holds no blocks: give "
                        "the save's folder";
    } else if (is_tag(tag, "Map") || is_tag(tag, "Level")) {
        work->foreign = "a level or chunk from before Minecraft 1.13, which is unsupported";
    } else if (is_tag(tag, "Regions") && tag->type == NBT_COMPOUND) {
        work->out->format = TUFF_FORMAT_LITEMATIC;
    } else if (is_tag(tag, "blocks") && tag->type == NBT_LIST) {
        work->out->format = TUFF_FORMAT_STRUCTURE;
    }
}

/** The compound that a tag stands in. Version 3 wraps the schematic in a nameless root. */
typedef enum section { ROOT, SCHEMATIC, BLOCKS, PALETTE } section;

static tuff_status read_compound(outliner *work, section where, int depth);

static tuff_status read_tag(outliner *work, const nbt_tag *tag, section where, int depth) {
    if (where == PALETTE) {
        return add_palette_entry(work, tag);
    }
    if (tag->type == NBT_COMPOUND && (is_tag(tag, "Palette") || is_tag(tag, "BlockPalette"))) {
        work->has_palette = true;
        return read_compound(work, PALETTE, depth + 1);
    }
    if (tag->type == NBT_BYTE_ARRAY && is_tag(tag, where == BLOCKS ? "Data" : "BlockData")) {
        return note_data(work);
    }
    if (where == BLOCKS) {
        return tuff_nbt_skip_value(work->in, tag->type, depth);
    }
    if (tag->type == NBT_COMPOUND && where == ROOT && is_tag(tag, "Schematic")) {
        return read_compound(work, SCHEMATIC, depth + 1);
    }
    if (tag->type == NBT_COMPOUND && is_tag(tag, "Blocks")) {
        return read_compound(work, BLOCKS, depth + 1);
    }
    if (is_tag(tag, "Version")) {
        return tuff_nbt_read_integer(work->in, tag, &work->out->version);
    }
    if (is_tag(tag, "DataVersion")) {
        return tuff_nbt_read_integer(work->in, tag, &work->out->data_version);
    }
    for (int i = 0; i < 3; i++) {
        if (is_tag(tag, size_names[i])) {
            return read_size(work, tag, &work->out->size[i]);
        }
    }
    note_other_format(work, tag);
    return tuff_nbt_skip_value(work->in, tag->type, depth);
}

static tuff_status read_compound(outliner *work, section where, int depth) {
    /* Each takes time to recognise, and a schematic has a dozen besides its palette. */
    const size_t most_tags = (size_t)1 << 17;
    while (work->tags++ < most_tags) {
        nbt_tag tag;
        TRY(tuff_nbt_next_tag(work->in, &tag));
        if (tag.type == NBT_END) {
            return TUFF_OK;
        }
        TRY(read_tag(work, &tag, where, depth));
    }
    return NBT_FAIL(work->context, TUFF_ERROR_LIMIT, tuff_nbt_offset(work->in),
                    "the schematic has more fields than the limit of %zu", most_tags);
}

static tuff_status read_root(outliner *work) {
    const uint8_t *type;
    size_t count;
    TRY(tuff_nbt_take(work->in, 1, &type, &count));
    if (*type != NBT_COMPOUND) {
        return FAIL(work->context, TUFF_ERROR_FORMAT,
                    "byte offset 0: this gzip file holds no NBT data, so it is no Minecraft build");
    }
    TRY(tuff_nbt_skip_value(work->in, NBT_STRING, 0));
    return read_compound(work, ROOT, 1);
}

static tuff_status check_fields(const outliner *work) {
    const schem_outline *out = work->out;
    if (work->foreign && !out->has_data) {
        return FAIL(work->context, TUFF_ERROR_UNSUPPORTED, "this is %s", work->foreign);
    }
    const char *lacking = out->version == MISSING ? "Version" : NULL;
    if (!lacking && (out->version < 1 || out->version > 3)) {
        return FAIL(work->context, TUFF_ERROR_UNSUPPORTED,
                    "Sponge schematic version %d is unsupported: only 1 to 3 are read",
                    out->version);
    }
    for (int i = 0; i < 3 && !lacking; i++) {
        lacking = out->size[i] == MISSING ? size_names[i] : NULL;
    }
    /* Version 3 may hold no blocks at all. */
    if (!lacking && (out->version < 3 || out->has_data || work->has_palette)) {
        lacking = !out->has_data ? "block data" : !work->has_palette ? "Palette" : NULL;
    }
    return lacking ? FAIL(work->context, TUFF_ERROR_FORMAT,
                          "the NBT data has no %s, so it is not a whole Sponge schematic", lacking)
                   : TUFF_OK;
}

static tuff_status check_size(tuff_context *context, const schem_outline *out) {
    const int32_t *size = out->size;
    TRY(tuff_check_build_size(context, (tuff_cell){size[0], size[1], size[2]}));
    uint64_t cells = (uint64_t)size[0] * (uint64_t)size[1] * (uint64_t)size[2];
    if (out->has_data && (out->data_size < cells || out->data_size > cells * 5)) {
        return NBT_FAIL(context, TUFF_ERROR_FORMAT, out->data_offset,
                        "%zu bytes of block data cannot be the cells of %d x %d x %d",
                        out->data_size, size[0], size[1], size[2]);
    }
    return TUFF_OK;
}

static int compare_entries(const void *a, const void *b) {
    const palette_entry *first = a, *second = b;
    if (first->index != second->index) {
        return first->index < second->index ? -1 : 1;
    }
    return (first->state > second->state) - (first->state < second->state);
}

static tuff_status sort_palette(const importer *in, schem_outline *out) {
    palette_entry *entries = out->palette.items;
    if (out->palette.count > 0) {
        qsort(entries, out->palette.count, sizeof *entries, compare_entries);
    }
    for (size_t i = 1; i < out->palette.count; i++) {
        if (entries[i].index == entries[i - 1].index) {
            span first = tuff_keys_at(&in->state_texts, entries[i - 1].state);
            span second = tuff_keys_at(&in->state_texts, entries[i].state);
            return FAIL(in->context, TUFF_ERROR_FORMAT,
                        "the palette gives index %u to %.*s and to %.*s", entries[i].index,
                        SPAN_ARGUMENTS(first), SPAN_ARGUMENTS(second));
        }
    }
    return TUFF_OK;
}

tuff_status tuff_schem_outline(importer *in, const uint8_t *bytes, size_t size,
                               schem_outline *out) {
    tuff_context *context = in->context;
    *out = (schem_outline){
        .format = TUFF_FORMAT_SCHEM, .version = MISSING, .size = {MISSING, MISSING, MISSING}};
    outliner work = {.context = context, .states = in, .out = out};
    TRY(tuff_nbt_open(context, bytes, size, &work.in));
    tuff_status status = read_root(&work);
    /* Damage to the gzip data shows as bad NBT first, and is the better cause to name. */
    if (status == TUFF_OK || status == TUFF_ERROR_FORMAT) {
        tuff_status rest = tuff_nbt_finish(work.in);
        status = rest == TUFF_OK ? status : rest;
    }
    out->unpacked_size = tuff_nbt_offset(work.in);
    tuff_nbt_close(work.in);
    TRY(status);
    out->format = out->has_data ? TUFF_FORMAT_SCHEM : out->format;
    if (out->format != TUFF_FORMAT_SCHEM) {
        return TUFF_OK;
    }
    TRY(check_fields(&work));
    TRY(check_size(context, out));
    return sort_palette(in, out);
}
