/* Finds the region files of a save, a dimension or a region folder. */
#include "base/folder.h"
#include "minecraft/anvil.h"

#include <stdlib.h>

/** The limit on cells, in columns of the height that every world has at least. */
#define MOST_COLUMNS (TUFF_MAX_FILE_CELLS / SECTION_CELLS / 16)

typedef struct listed_region {
    map_place place;
    size_t name; /**< In the folder's `names`. */
} listed_region;

typedef struct region_folder {
    importer *in;
    file_path path;
    key_set names;
    LIST(listed_region) regions;
    bool has_anvil, has_mcregion;
} region_folder;

static tuff_status note_entry(void *user, const char *name) {
    const int64_t side = (int64_t)REGION_SIDE * SECTION_SIDE;
    region_folder *folder = user;
    listed_region region;
    folder->has_mcregion |= tuff_anvil_parse_name(name, "mcr", &region.place);
    if (!tuff_anvil_parse_name(name, "mca", &region.place)) {
        return TUFF_OK;
    }
    folder->has_anvil = true;
    int64_t x = region.place.x * side, z = region.place.z * side;
    if (!tuff_importer_clip(
            folder->in, &(cell_box){{x, INT64_MIN, z}, {x + side - 1, INT64_MAX, z + side - 1}})) {
        return TUFF_OK;
    }
    TRY(tuff_keys_add(folder->in->context, &folder->names, span_of(name), &region.name));
    return LIST_PUSH(folder->in->context, folder->regions, region);
}

/** Since 26.1 the game's own dimensions lie where those of data packs do. */
static file_path find_regions(const char *save, const char *dimension) {
    static const struct {
        const char *short_name, *name, *old_folder;
    } own[] = {{"overworld", "overworld", "region"},
               {"nether", "the_nether", "DIM-1/region"},
               {"end", "the_end", "DIM1/region"}};
    span name = tuff_state_block_name(span_of(dimension ? dimension : "overworld"));
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (tuff_io_is_word(name, own[i].short_name) || tuff_io_is_word(name, own[i].name)) {
            file_path path = tuff_io_path(save, "dimensions/minecraft/%s/region", own[i].name);
            return tuff_io_is_folder(path.text) ? path
                                                : tuff_io_path(save, "%s", own[i].old_folder);
        }
    }
    span space =
        memchr(name.start, ':', name.length) ? tuff_io_split(&name, ':') : span_of("minecraft");
    return tuff_io_path(save, "dimensions/%.*s/%.*s/region", (int)space.length, space.start,
                        (int)name.length, name.start);
}

static tuff_status refuse_folder(const region_folder *folder) {
    tuff_context *context = folder->in->context;
    const char *path = folder->in->def->path, *dimension = folder->in->def->dimension;
    if (folder->has_mcregion) {
        return TOO_OLD(context, "this world, of McRegion (.mcr) files,");
    }
    if (tuff_io_has_entry(path, "db/CURRENT") || tuff_io_has_entry(path, "levelname.txt") ||
        tuff_io_has_entry(path, "CURRENT")) {
        return FAIL(context, TUFF_ERROR_UNSUPPORTED, "this is " BEDROCK_WORLD);
    }
    if (dimension) {
        return FAIL(context, TUFF_ERROR_NOT_FOUND,
                    "it has no region files for the dimension %.60s, in %s", dimension,
                    folder->path.text + strlen(path));
    }
    bool elsewhere = tuff_io_has_entry(path, "DIM-1/region") ||
                     tuff_io_has_entry(path, "DIM1/region") ||
                     tuff_io_has_entry(path, "dimensions");
    return FAIL(context, TUFF_ERROR_FORMAT, "%s",
                elsewhere ? "this save has no overworld: name another dimension (--dimension)"
                : tuff_io_has_entry(path, "level.dat")
                    ? "this save has no region files: it is empty, or from Minecraft Alpha"
                    : "this folder is not a Minecraft save, and holds no region files (r.X.Z.mca)");
}

static int compare_regions(const void *a, const void *b) {
    map_place first = ((const listed_region *)a)->place, second = ((const listed_region *)b)->place;
    return first.z != second.z ? first.z - second.z : first.x - second.x;
}

static tuff_status list_regions(region_folder *folder) {
    const tuff_import_def *def = folder->in->def;
    folder->path = find_regions(def->path, def->dimension);
    if (!def->dimension && !tuff_io_is_folder(folder->path.text)) {
        folder->path = tuff_io_path("", "%s", def->path);
    }
    if (tuff_io_is_folder(folder->path.text)) {
        TRY(tuff_io_list_folder(folder->in->context, folder->path.text, note_entry, folder));
    }
    if (folder->regions.count > 0) {
        qsort(folder->regions.items, folder->regions.count, sizeof *folder->regions.items,
              compare_regions);
    }
    return folder->has_anvil ? TUFF_OK : refuse_folder(folder);
}

static const char *name_of(const region_folder *folder, size_t index) {
    return tuff_keys_at(&folder->names, folder->regions.items[index].name).start;
}

/** Reads only the headers, so that too large a world is refused at once. */
static tuff_status count_columns(region_folder *folder, size_t *columns) {
    importer *in = folder->in;
    map_place min = {INT32_MAX, INT32_MAX}, max = {INT32_MIN, INT32_MIN};
    for (size_t i = 0; i < folder->regions.count; i++) {
        uint8_t header[SECTOR_BYTES] = {0};
        uint64_t size = 0;
        map_place at = folder->regions.items[i].place;
        /* A file that cannot be read is reported in its turn. */
        tuff_io_read_start(in->context,
                           tuff_io_path(folder->path.text, "%s", name_of(folder, i)).text, header,
                           sizeof header, &size);
        tuff_scene_allow_for(in->scene, size);
        *columns += tuff_anvil_count_columns(
            in,
            &(region_file){.bytes = header, .size = sizeof header, .placed = true, .place = at});
        min = (map_place){at.x < min.x ? at.x : min.x, at.z < min.z ? at.z : min.z};
        max = (map_place){at.x > max.x ? at.x : max.x, at.z > max.z ? at.z : max.z};
    }
    const long long side = (long long)REGION_SIDE * SECTION_SIDE;
    return *columns <= MOST_COLUMNS
               ? TUFF_OK
               : FAIL(in->context, TUFF_ERROR_LIMIT,
                      "%zu chunks pass the limit of 2^31 cells, or %llu chunks: load a part "
                      "(--area) of x %lld to %lld and z %lld to %lld",
                      *columns, (unsigned long long)MOST_COLUMNS, min.x * side,
                      (max.x + 1) * side - 1, min.z * side, (max.z + 1) * side - 1);
}

static tuff_status read_listed(anvil_reader *work, const region_folder *folder, size_t index) {
    tuff_context *context = work->in->context;
    file_path path = tuff_io_path(folder->path.text, "%s", name_of(folder, index));
    tuff_buffer file = {0};
    tuff_status status = tuff_file_read(context, path.text, TUFF_MAX_FILE_BYTES, &file);
    /* The game leaves empty files behind. */
    if (file.size > 0 && file.size < (size_t)2 * SECTOR_BYTES) {
        status = FAIL(context, TUFF_ERROR_FORMAT,
                      "byte offset %zu: it is cut off inside its header", file.size);
    }
    region_file region = {path.text, file.data, file.size,
                          true,      true,      folder->regions.items[index].place};
    status = status == TUFF_OK ? tuff_anvil_read_region(work, &region)
                               : tuff_anvil_skip_damage(work, status, name_of(folder, index));
    tuff_buffer_release(&file);
    return status;
}

static tuff_status read_all_listed(anvil_reader *work, void *listed) {
    const region_folder *folder = listed;
    for (size_t i = 0; i < folder->regions.count; i++) {
        TRY(read_listed(work, folder, i));
    }
    return TUFF_OK;
}

static tuff_status read_folder(region_folder *folder) {
    size_t columns = 0;
    TRY(list_regions(folder));
    TRY(count_columns(folder, &columns));
    return tuff_anvil_read(folder->in, columns, read_all_listed, folder);
}

tuff_status tuff_read_world_folder(importer *in) {
    region_folder folder = {.in = in};
    tuff_status status = read_folder(&folder);
    tuff_keys_release(&folder.names);
    tuff_io_release(folder.regions.items);
    return status;
}
