/* Tells formats apart by their content. */
#include "mesh/mesh.h"
#include "minecraft/nbt.h"
#include "scene/scene.h"

static bool starts_with(span text, const char *start, size_t length) {
    return text.length >= length && memcmp(text.start, start, length) == 0;
}

static bool is_letter(char c) {
    return to_lower(c) >= 'a' && to_lower(c) <= 'z';
}

/** A compound named Schematic, or a nameless one whose first tag has a name. */
static bool is_plain_nbt(span file) {
    return starts_with(file, "\n\0\tSchematic", 12) ||
           (file.length > 6 && starts_with(file, "\n\0\0", 3) && file.start[3] > NBT_END &&
            file.start[3] < NBT_TYPE_COUNT && file.start[4] == 0 && is_letter(file.start[6]));
}

/** A tag, or the definition of a variable. */
static bool is_scene(span text) {
    if (text.length < 2) {
        return false;
    }
    span name = tuff_io_trim(span_after(text, 1));
    bool named = name.length > 0 && (is_letter(name.start[0]) || name.start[0] == '_' ||
                                     name.start[0] == '@' || (uint8_t)name.start[0] > 127);
    return named && (text.start[0] == '[' || text.start[0] == '$' || text.start[0] == '@');
}

tuff_format tuff_detect_format(const void *bytes, size_t size) {
    static const char *const obj_words[] = {"v", "vt", "vn", "vp", "f",      "l",
                                            "o", "g",  "s",  "p",  "mtllib", "usemtl"};
    span file = {bytes, bytes ? size : 0};
    if (starts_with(file, SAVE_SIGNATURE, strlen(SAVE_SIGNATURE))) {
        return TUFF_FORMAT_SAVE;
    }
    if (starts_with(file, "VOX ", 4)) {
        return TUFF_FORMAT_VOX;
    }
    if (is_gzip(bytes, file.length) || is_plain_nbt(file)) {
        return TUFF_FORMAT_SCHEM;
    }
    if (tuff_io_is_binary_stl(bytes, file.length)) {
        return TUFF_FORMAT_STL;
    }
    if (tuff_is_region_file(bytes, file.length)) {
        return TUFF_FORMAT_ANVIL;
    }
    char room[256];
    span text = tuff_io_peek_text(bytes, file.length, room, sizeof room);
    if (is_scene(text)) {
        return TUFF_FORMAT_SCN;
    }
    span word = tuff_io_next_word(&text);
    if (tuff_io_is_word(word, "solid")) {
        return TUFF_FORMAT_STL;
    }
    bool obj = text.length > 0 && tuff_io_is_any_word(word, obj_words, COUNT_OF(obj_words));
    return obj ? TUFF_FORMAT_OBJ : TUFF_FORMAT_UNKNOWN;
}

static bool holds(span file, const char *word) {
    size_t length = strlen(word);
    for (; file.length >= length; file = span_after(file, 1)) {
        if (file.start[0] == word[0] && starts_with(file, word, length)) {
            return true;
        }
    }
    return false;
}

const char *tuff_name_unsupported(const uint8_t *bytes, size_t size) {
    const size_t searched = (size_t)1 << 20;
    const span file = {(const char *)bytes, size};
    const span tail = span_after(file, size > searched ? size - searched : 0);
    if (tuff_detect_format(bytes, size) != TUFF_FORMAT_UNKNOWN) {
        return NULL;
    }
    if (starts_with(file, "PK\3\4", 4)) {
        /* A zip file lists its contents at its end. */
        return holds(tail, "levelname.txt") || holds(tail, "db/CURRENT")
                   ? "a zipped .mcworld file: " BEDROCK_WORLD
                   : "a zip archive: unpack it first";
    }
    if (size >= strlen(SAVE_SIGNATURE) && starts_with(file, SAVE_SIGNATURE, 5)) {
        return "a .tuff save that was copied as text, which damaged it";
    }
    /* Bedrock's NBT is little-endian, and in level.dat follows a version and a length. */
    if (size > 11 && little_endian_32(bytes + 4) == size - 8 &&
        starts_with(span_after(file, 8), "\n\0\0", 3)) {
        return "the level.dat of " BEDROCK_WORLD;
    }
    if (starts_with(file, "\n\0\0", 3) && holds(tail, "structure_world_origin")) {
        return "a .mcstructure file of Bedrock Edition, which is unsupported";
    }
    return NULL;
}
