/* A save's frame: a header, then its sections in one zlib stream. */
#include "base/compress.h"
#include "save/sections.h"

enum { VERSION_AT = 8, UNPACKED_SIZE_AT = 12, PACKED_SIZE_AT = 16, CHECKSUM_AT = 20, HEADER = 24 };
/** Deflate cannot pack tighter than this. */
enum { BEST_RATIO = 1032 };

/* In the order of the file. A reader skips a section that it does not know only if its tag begins
 * with a small letter. */
static const struct {
    const char *tag;
    section_writer *write;
    section_reader *read;
} sections[] = {{"TYPE", tuff_write_types, tuff_read_types},
                {"CELL", tuff_write_cells, tuff_read_cells},
                {"ENTS", tuff_write_entities, tuff_read_entities},
                {"SHIP", tuff_write_ships, tuff_read_ships},
                {"name", tuff_write_names, tuff_read_names}};

static uint32_t checksum_of(const uint8_t *file, size_t size) {
    return (uint32_t)crc32(crc32(0, file, CHECKSUM_AT), file + HEADER, (uInt)(size - HEADER));
}

static tuff_status write_sections(save_writer *out, const tuff_save_def *def) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        tuff_put_bytes(out, sections[i].tag, 4);
        tuff_put_number(out, 0, 4);
        const size_t start = out->bytes.size;
        TRY(sections[i].write(out, def));
        tuff_patch_number(out, start - 4, out->bytes.size - start);
        /* An empty section is left out. */
        out->bytes.size -= out->status == TUFF_OK && out->bytes.size == start ? 8 : 0;
    }
    return out->status;
}

static tuff_status write_file(save_writer *file, tuff_buffer body) {
    tuff_put_bytes(file, SAVE_SIGNATURE, VERSION_AT);
    tuff_put_number(file, TUFF_SAVE_VERSION, 4);
    tuff_put_number(file, body.size, 4);
    tuff_put_number(file, 0, HEADER - PACKED_SIZE_AT);
    TRY(file->status);
    TRY(tuff_io_deflate(file->context, body.data, body.size, &file->bytes));
    if (file->bytes.size > TUFF_MAX_FILE_BYTES) {
        return FAIL(file->context, TUFF_ERROR_LIMIT,
                    "the save would be larger than the limit of 1 GiB");
    }
    tuff_patch_number(file, PACKED_SIZE_AT, file->bytes.size - HEADER);
    tuff_patch_number(file, CHECKSUM_AT, checksum_of(file->bytes.data, file->bytes.size));
    return TUFF_OK;
}

tuff_save_def tuff_default_save_def(void) {
    return (tuff_save_def){.size = sizeof(tuff_save_def)};
}

tuff_status tuff_save_to_memory(tuff_context *context, const tuff_save_def *def, tuff_buffer *out) {
    if (!context || !def || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the definition or the output is NULL");
    }
    if (def->size != sizeof *def) {
        return WRONG_SIZE(context, "tuff_default_save_def");
    }
    if (def->world && !def->blocks) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "a world cannot be saved without its block types");
    }
    save_writer body = {.context = context}, file = {.context = context};
    tuff_status status = write_sections(&body, def);
    status = status == TUFF_OK ? write_file(&file, body.bytes) : status;
    tuff_buffer_release(&body.bytes);
    if (status == TUFF_OK) {
        *out = file.bytes;
    } else {
        tuff_buffer_release(&file.bytes);
    }
    return status;
}

tuff_status tuff_save_to_file(tuff_context *context, const tuff_save_def *def, const char *path) {
    tuff_buffer file;
    TRY(tuff_save_to_memory(context, def, &file));
    tuff_status status = tuff_file_write(context, path, file.data, file.size);
    tuff_buffer_release(&file);
    return status;
}

/** `*next` is the first of the known sections that may still come. */
static tuff_status read_section(save_reader *in, span tag, size_t *next, tuff_scene *scene) {
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        if (!span_equals(tag, span_of(sections[i].tag))) {
            continue;
        }
        if (i < *next) {
            return BAD_SAVE(in, "it is out of order");
        }
        *next = i + 1;
        TRY(sections[i].read(in, scene));
        TRY(in->status);
        return in->at == in->end ? TUFF_OK : BAD_SAVE(in, "it goes on after its end");
    }
    if (tag.start[0] < 'a' || tag.start[0] > 'z') {
        return NEWER_SAVE(in, "%s", "it");
    }
    return tuff_scene_warn(in->context, scene, "the section %.4s is not known, and is skipped",
                           tag.start);
}

static tuff_status read_sections(tuff_context *context, tuff_buffer body, tuff_scene *scene) {
    save_reader all = {context, TUFF_OK, body.data, body.data + body.size};
    for (size_t next = 0; all.at < all.end;) {
        const uint8_t *tag = tuff_take_bytes(&all, 4);
        span content = tuff_take_text(&all);
        const uint8_t *start = all.status == TUFF_OK ? (const uint8_t *)content.start : all.at;
        save_reader in = {context, all.status, start, start + content.length};
        tuff_status status = all.status == TUFF_OK
                                 ? read_section(&in, (span){(const char *)tag, 4}, &next, scene)
                                 : all.status;
        if (status != TUFF_OK) {
            /* What the kernel refuses here is the file's fault, not the caller's. */
            bool refused = status == TUFF_ERROR_ARGUMENT || status == TUFF_ERROR_NOT_FOUND;
            return FAIL(context, refused ? TUFF_ERROR_FORMAT : status,
                        "byte offset %zu of the unpacked data, in section %.4s: %s",
                        (size_t)(in.at - body.data), tag ? (const char *)tag : "",
                        tuff_context_error(context));
        }
    }
    return TUFF_OK;
}

static tuff_status check_frame(tuff_context *context, const uint8_t *bytes, size_t size) {
    uint32_t version = size >= HEADER ? little_endian_32(bytes + VERSION_AT) : 1;
    if (version < 1 || version > TUFF_SAVE_VERSION) {
        return FAIL(context, TUFF_ERROR_UNSUPPORTED,
                    "byte offset %d: the save is of version %u, and this release of Tuff reads up "
                    "to %d",
                    VERSION_AT, version, TUFF_SAVE_VERSION);
    }
    size_t packed = size >= HEADER ? little_endian_32(bytes + PACKED_SIZE_AT) : 0;
    if (size < HEADER || size - HEADER != packed) {
        bool short_of_it = size < HEADER || size - HEADER < packed;
        return FAIL(context, TUFF_ERROR_FORMAT, "byte offset %zu: the save %s",
                    short_of_it ? size : HEADER + packed,
                    short_of_it ? "is cut off" : "goes on after its end");
    }
    size_t unpacked = little_endian_32(bytes + UNPACKED_SIZE_AT);
    if (checksum_of(bytes, size) != little_endian_32(bytes + CHECKSUM_AT)) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "byte offset %d: the checksum does not match, so the save is damaged",
                    CHECKSUM_AT);
    }
    if (unpacked > TUFF_MAX_FILE_BYTES || unpacked / BEST_RATIO > packed) {
        return FAIL(context, TUFF_ERROR_LIMIT,
                    "byte offset %d: %zu bytes unpacked are past the limit of 1 GiB, or of what "
                    "the file can hold",
                    UNPACKED_SIZE_AT, unpacked);
    }
    return TUFF_OK;
}

static tuff_status unpack(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_buffer *body) {
    size_t unpacked = little_endian_32(bytes + UNPACKED_SIZE_AT);
    TRY(tuff_io_reserve(context, &body->data, unpacked + 1, 1));
    TRY(tuff_io_inflate(context, bytes + HEADER, size - HEADER, unpacked, body));
    return body->size == unpacked
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_FORMAT,
                      "byte offset %d: the data unpacks to %zu bytes, not to %zu", UNPACKED_SIZE_AT,
                      body->size, unpacked);
}

tuff_status tuff_read_save(tuff_context *context, const uint8_t *bytes, size_t size,
                           tuff_scene *scene) {
    TRY(check_frame(context, bytes, size));
    scene->info.version = (int)little_endian_32(bytes + VERSION_AT);
    tuff_buffer body = {0};
    tuff_status status = unpack(context, bytes, size, &body);
    status = status == TUFF_OK ? read_sections(context, body, scene) : status;
    tuff_buffer_release(&body);
    return status;
}
