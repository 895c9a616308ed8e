/* A region file: a sector of places, a sector of times, then each column's length, compression and
 * data. A column of more than 255 sectors lies in a file of its own beside the region. */
#include "base/folder.h"
#include "minecraft/anvil.h"
#include "text/number.h"

#include <stdio.h>

enum { HEADER_BYTES = 2 * SECTOR_BYTES, COLUMN_HEADER = 5 };
enum { GZIP = 1, ZLIB = 2, PLAIN = 3, LZ4 = 4, CUSTOM = 127, KEPT_OUTSIDE = 128 };

#define MOST_COLUMN_BYTES ((size_t)256 << 20)

/** Where a column is in its file: zero for none, or its first sector above their count. */
static uint32_t location_of(const uint8_t *bytes, size_t size, size_t slot) {
    return slot * 4 + 4 <= size ? big_endian_32(bytes + slot * 4) : 0;
}

static bool starts_a_column(const uint8_t *bytes, size_t size, uint32_t location) {
    uint64_t at = (uint64_t)(location >> 8) * SECTOR_BYTES;
    if (at + COLUMN_HEADER > size) {
        return false;
    }
    uint32_t length = big_endian_32(bytes + at), compression = bytes[at + 4] % KEPT_OUTSIDE;
    return length > 0 && length < (location & 0xFF) * SECTOR_BYTES &&
           ((compression >= GZIP && compression <= LZ4) || compression == CUSTOM);
}

/* The format has no signature, so this weighs the places. A file that is cut off before its first
 * column passes only if all are such as small columns have, which text never is. */
bool tuff_is_region_file(const uint8_t *bytes, size_t size) {
    const uint32_t most_sectors = TUFF_MAX_FILE_BYTES / SECTOR_BYTES;
    size_t listed = 0, possible = 0, small = 0, found = 0;
    for (size_t slot = 0; slot < REGION_COLUMNS; slot++) {
        uint32_t location = location_of(bytes, size, slot), sectors = location & 0xFF;
        bool in_range = location >> 8 >= 2 && location >> 8 < most_sectors && sectors > 0;
        listed += location != 0;
        possible += in_range;
        small += in_range && sectors < 8;
        found += in_range && starts_a_column(bytes, size, location);
    }
    if (listed == 0) {
        return size >= HEADER_BYTES && size % SECTOR_BYTES == 0;
    }
    return found > 0 ? possible * 2 >= listed || found >= 8 : small == listed && size >= 64;
}

bool tuff_anvil_parse_name(const char *name, const char *extension, map_place *out) {
    const int64_t farthest = INT32_MAX / REGION_SIDE - 1;
    span rest = span_of(name);
    int64_t x, z;
    bool named = tuff_io_is_word(tuff_io_split(&rest, '.'), "r") &&
                 tuff_io_parse_integer(tuff_io_split(&rest, '.'), &x) &&
                 tuff_io_parse_integer(tuff_io_split(&rest, '.'), &z) &&
                 tuff_io_is_word(rest, extension) && x >= -farthest && x <= farthest &&
                 z >= -farthest && z <= farthest;
    if (named) {
        *out = (map_place){(int32_t)x, (int32_t)z};
    }
    return named;
}

static map_place place_of_slot(const region_file *region, size_t slot) {
    return (map_place){region->place.x * REGION_SIDE + (int32_t)(slot % REGION_SIDE),
                       region->place.z * REGION_SIDE + (int32_t)(slot / REGION_SIDE)};
}

static bool is_in_area(const importer *in, const region_file *region, size_t slot) {
    map_place at = place_of_slot(region, slot);
    int64_t x = (int64_t)at.x * SECTION_SIDE, z = (int64_t)at.z * SECTION_SIDE;
    cell_box box = {{x, INT64_MIN, z}, {x + SECTION_SIDE - 1, INT64_MAX, z + SECTION_SIDE - 1}};
    return !region->placed || tuff_importer_clip(in, &box);
}

size_t tuff_anvil_count_columns(const importer *in, const region_file *region) {
    size_t count = 0;
    for (size_t slot = 0; slot < REGION_COLUMNS; slot++) {
        count +=
            location_of(region->bytes, region->size, slot) != 0 && is_in_area(in, region, slot);
    }
    return count;
}

static const char *name_of(const region_file *region) {
    return region->path + tuff_io_folder_length(region->path);
}

typedef struct stored_column {
    const uint8_t *bytes;
    size_t size;
    int compression;
    bool outside;
} stored_column;

static tuff_status find_column(tuff_context *context, const region_file *region, size_t slot,
                               stored_column *out) {
    uint64_t at = (uint64_t)(location_of(region->bytes, region->size, slot) >> 8) * SECTOR_BYTES;
    if (at < HEADER_BYTES) {
        return FAIL(context, TUFF_ERROR_FORMAT, "its place lies inside the header");
    }
    /* Its count of sectors is not checked: servers have let that overflow. */
    uint32_t length = at + COLUMN_HEADER <= region->size ? big_endian_32(region->bytes + at) : 1;
    if (at + 4 + length > region->size) {
        return FAIL(context, TUFF_ERROR_FORMAT, "it is cut off: the file ends at byte offset %zu",
                    region->size);
    }
    if (length == 0) {
        return FAIL(context, TUFF_ERROR_FORMAT, "its length is zero");
    }
    const uint8_t *header = region->bytes + at;
    *out = (stored_column){header + COLUMN_HEADER, length - 1, header[4] % KEPT_OUTSIDE,
                           header[4] >= KEPT_OUTSIDE};
    return TUFF_OK;
}

static tuff_status read_outside(anvil_reader *work, region_file *region, size_t slot,
                                stored_column *column) {
    tuff_context *context = work->in->context;
    region->placed =
        region->placed ||
        (region->path && tuff_anvil_parse_name(name_of(region), "mca", &region->place));
    if (!region->path || !region->placed) {
        return FAIL(context, TUFF_ERROR_FORMAT,
                    "it is kept in a .mcc file beside the region, whose path is not known");
    }
    map_place at = place_of_slot(region, slot);
    file_path path = tuff_io_path("", "%.*sc.%d.%d.mcc", (int)tuff_io_folder_length(region->path),
                                  region->path, at.x, at.z);
    tuff_buffer_release(&work->outside);
    TRY(tuff_file_read(context, path.text, MOST_COLUMN_BYTES, &work->outside));
    column->bytes = work->outside.data;
    column->size = work->outside.size;
    return TUFF_OK;
}

static tuff_status unpack_column(anvil_reader *work, stored_column stored, anvil_column *out) {
    tuff_context *context = work->in->context;
    switch (stored.compression) {
    case GZIP:
    case ZLIB:
        TRY(tuff_io_inflate(context, stored.bytes, stored.size, MOST_COLUMN_BYTES,
                            &work->unpacked));
        break;
    case LZ4:
        TRY(tuff_io_unpack_lz4(context, stored.bytes, stored.size, MOST_COLUMN_BYTES,
                               &work->unpacked));
        break;
    case PLAIN:
        TRY(tuff_io_append(context, &work->unpacked, stored.bytes, stored.size));
        break;
    default:
        return FAIL(
            context, TUFF_ERROR_FORMAT, "its compression is %d, which %s", stored.compression,
            stored.compression == CUSTOM ? "stands for a mod's own" : "the game never writes");
    }
    nbt_value root;
    TRY(tuff_nbt_root(context, work->unpacked.data, work->unpacked.size, &root));
    return tuff_anvil_open_column(context, root, out);
}

static int32_t region_of(int32_t column) {
    return (column - (column & (REGION_SIDE - 1))) / REGION_SIDE;
}

static tuff_status check_place(anvil_reader *work, region_file *region, size_t slot,
                               map_place claimed) {
    tuff_context *context = work->in->context;
    if ((uint32_t)claimed.z % REGION_SIDE != slot / REGION_SIDE ||
        (uint32_t)claimed.x % REGION_SIDE != slot % REGION_SIDE) {
        return FAIL(context, TUFF_ERROR_FORMAT, "it holds chunk (%d, %d)", claimed.x, claimed.z);
    }
    map_place home = {region_of(claimed.x), region_of(claimed.z)};
    if (!region->placed) {
        region->place = home;
        region->placed = true;
    }
    if (work->surveying || (home.x == region->place.x && home.z == region->place.z)) {
        return TUFF_OK;
    }
    return tuff_scene_warn(context, work->in->scene,
                           "chunks that were saved in region (%d, %d) are placed in (%d, %d), with "
                           "the file that holds them",
                           home.x, home.z, region->place.x, region->place.z);
}

static tuff_status open_column(anvil_reader *work, region_file *region, size_t slot,
                               anvil_column *out) {
    stored_column stored;
    TRY(find_column(work->in->context, region, slot, &stored));
    TRY(stored.outside ? read_outside(work, region, slot, &stored) : TUFF_OK);
    TRY(unpack_column(work, stored, out));
    return out->kind == COLUMN_WITHOUT_BLOCKS ? TUFF_OK
                                              : check_place(work, region, slot, out->place);
}

static tuff_status skip_column(anvil_reader *work, const region_file *region, size_t slot,
                               tuff_status status) {
    char what[MESSAGE_SIZE];
    map_place at = place_of_slot(region, slot);
    snprintf(what, sizeof what, "%.100s%schunk (%d, %d)%s at byte offset %llu",
             region->in_folder ? name_of(region) : "", region->in_folder ? ": " : "", at.x, at.z,
             region->placed ? "" : " of the region",
             (unsigned long long)(location_of(region->bytes, region->size, slot) >> 8) *
                 SECTOR_BYTES);
    return tuff_anvil_skip_damage(work, status, what);
}

static tuff_status read_column(anvil_reader *work, region_file *region, size_t slot) {
    anvil_column column;
    tuff_status status = open_column(work, region, slot, &column);
    if (status != TUFF_OK) {
        return skip_column(work, region, slot, status);
    }
    if (column.kind == COLUMN_FINISHED && column.data_version > work->newest) {
        work->newest = column.data_version;
    }
    if (column.kind == COLUMN_FINISHED && !work->surveying) {
        TRY(work->begun ? TUFF_OK : tuff_importer_begin(work->in, work->newest));
        work->begun = true;
        status = tuff_anvil_place_column(work, &column, place_of_slot(region, slot));
    }
    work->columns[column.kind] += status == TUFF_OK && !work->surveying;
    return status == TUFF_ERROR_FORMAT ? skip_column(work, region, slot, status) : status;
}

/** A file that stands alone may have been renamed, so the first column that opens places it. */
static tuff_status place_lone_region(anvil_reader *work, region_file *region) {
    const size_t most_bytes = MOST_COLUMN_BYTES / 4;
    for (size_t slot = 0, bytes = 0; slot < REGION_COLUMNS && !region->placed && bytes < most_bytes;
         slot++, bytes += work->unpacked.size) {
        stored_column stored;
        anvil_column column;
        work->unpacked.size = 0;
        if (find_column(work->in->context, region, slot, &stored) == TUFF_OK && !stored.outside &&
            open_column(work, region, slot, &column) == TUFF_ERROR_MEMORY) {
            return TUFF_ERROR_MEMORY;
        }
    }
    return TUFF_OK;
}

tuff_status tuff_anvil_read_region(anvil_reader *work, region_file *region) {
    const tuff_import_def *def = work->in->def;
    TRY(place_lone_region(work, region));
    uint64_t unpacked = 0;
    for (size_t slot = 0; slot < REGION_COLUMNS; slot++) {
        if (location_of(region->bytes, region->size, slot) == 0) {
            continue;
        }
        bool wanted = is_in_area(work->in, region, slot);
        work->unpacked.size = 0;
        TRY(wanted ? read_column(work, region, slot) : TUFF_OK);
        unpacked += work->unpacked.size;
        if (unpacked > TUFF_MAX_FILE_BYTES) {
            return FAIL(work->in->context, TUFF_ERROR_LIMIT,
                        "the first %zu chunks of %.100s unpack to more than the limit of 1 GiB",
                        slot + 1, region->in_folder ? name_of(region) : "the region");
        }
        if (def->progress && (wanted || !region->in_folder) && work->steps_done < work->steps) {
            def->progress(def->progress_user, ++work->steps_done, work->steps);
        }
    }
    return TUFF_OK;
}

static tuff_status read_lone_region(anvil_reader *work, void *region) {
    return tuff_anvil_read_region(work, region);
}

tuff_status tuff_read_region_file(importer *in, const uint8_t *bytes, size_t size) {
    if (size < HEADER_BYTES) {
        return FAIL(in->context, TUFF_ERROR_FORMAT,
                    "byte offset %zu: the region file is cut off inside its header", size);
    }
    region_file region = {.path = in->def->path, .bytes = bytes, .size = size};
    return tuff_anvil_read(in, tuff_anvil_count_columns(in, &region), read_lone_region, &region);
}
