/* Finds a table's two files. minecraft-data keeps each file once, in the folder of some version,
 * and its dataPaths.json says which ones make up each of the others. */
#include "base/folder.h"
#include "minecraft/block_table.h"
#include "minecraft/releases.h"
#include "text/json.h"

#include <stdio.h>

#define PATHS_FILE "dataPaths.json"

/** What a search has opened, to release afterwards. */
typedef struct table_search {
    tuff_context *context;
    file_path data; /**< The folder of dataPaths.json. */
    cJSON *paths, *versions;
    file_path blocks_path, shapes_path;
    tuff_buffer blocks, shapes;
} table_search;

static tuff_status load_json(tuff_context *context, file_path path, cJSON **out) {
    tuff_buffer file;
    TRY(tuff_file_read(context, path.text, MOST_JSON_BYTES, &file));
    tuff_status status = tuff_io_parse_json(context, span_of_buffer(file), out);
    tuff_buffer_release(&file);
    return tuff_io_locate_error(context, status, path.text);
}

static bool has_both_files(const char *folder) {
    return tuff_io_has_entry(folder, BLOCKS_FILE) && tuff_io_has_entry(folder, SHAPES_FILE);
}

/** From the npm package, the repository, its data folder, or an edition's folder in that. */
static bool find_data_folder(const char *folder, file_path *out) {
    static const char *const ways[] = {".", "data", "minecraft-data/data", ".."};
    size_t count = COUNT_OF(ways) - !tuff_io_has_entry(folder, "common");
    for (size_t i = 0; i < count && !has_both_files(folder); i++) {
        *out = tuff_io_path(folder, "%s", ways[i]);
        if (tuff_io_has_entry(out->text, PATHS_FILE)) {
            return true;
        }
    }
    return false;
}

bool tuff_table_folder_has_versions(const char *folder) {
    file_path data;
    return find_data_folder(folder, &data);
}

static const cJSON *paths_of(const table_search *search, const char *edition, const char *version) {
    return version ? json_member(json_member(search->paths, edition), version) : NULL;
}

static tuff_status follow_paths(table_search *search, const cJSON *paths) {
    const char *blocks = cJSON_GetStringValue(json_member(paths, "blocks"));
    const char *shapes = cJSON_GetStringValue(json_member(paths, "blockCollisionShapes"));
    if (!blocks || !shapes) {
        return FAIL(search->context, TUFF_ERROR_UNSUPPORTED,
                    PATHS_FILE " gives version %.60s no blocks or no collision shapes",
                    paths->string);
    }
    search->blocks_path = tuff_io_path(search->data.text, "%s/" BLOCKS_FILE, blocks);
    search->shapes_path = tuff_io_path(search->data.text, "%s/" SHAPES_FILE, shapes);
    return TUFF_OK;
}

/** The first version at or after the wanted one has all its blocks. Failing that, the newest. */
static tuff_status choose_version(table_search *search, int wanted) {
    TRY(load_json(search->context, tuff_io_path(search->data.text, PATHS_FILE), &search->paths));
    TRY(load_json(search->context,
                  tuff_io_path(search->data.text, "pc/common/protocolVersions.json"),
                  &search->versions));
    const double least = wanted > 0 ? wanted : INT32_MAX;
    const cJSON *best = NULL;
    double best_number = 0;
    for (const cJSON *json = search->versions->child; json; json = json->next) {
        const char *name = cJSON_GetStringValue(json_member(json, "minecraftVersion"));
        const cJSON *paths = paths_of(search, "pc", name);
        double number = cJSON_GetNumberValue(json_member(json, "dataVersion"));
        bool better =
            best_number < least ? number > best_number : number >= least && number < best_number;
        if (better && number >= DATA_VERSION_OF_1_13 &&
            json_member(paths, "blockCollisionShapes")) {
            best = paths;
            best_number = number;
        }
    }
    return best ? follow_paths(search, best)
                : FAIL(search->context, TUFF_ERROR_FORMAT,
                       "%.200s: it lists no Java version from 1.13 on",
                       tuff_io_path(search->data.text, PATHS_FILE).text);
}

/** Takes the last part off a path. */
static const char *take_last_part(file_path *path, char name[PATH_SIZE]) {
    size_t length = strlen(path->text);
    while (length > 1 && tuff_io_folder_length(path->text) == length) {
        path->text[--length] = 0;
    }
    char *last = path->text + tuff_io_folder_length(path->text);
    snprintf(name, PATH_SIZE, "%s", last);
    *last = 0;
    return name;
}

/** A version that shares all its files may have no folder. One that is reached through "." or a
 *  link is known by its version.json. */
static tuff_status follow_version(table_search *search, const char *folder) {
    char room[PATH_SIZE];
    file_path parent = tuff_io_path("", "%s", folder);
    const char *name = take_last_part(&parent, room);
    search->data =
        tuff_io_is_folder(folder) ? tuff_io_path(folder, "../..") : tuff_io_path(parent.text, "..");
    if (!tuff_io_has_entry(search->data.text, PATHS_FILE)) {
        return TUFF_OK;
    }
    TRY(load_json(search->context, tuff_io_path(search->data.text, PATHS_FILE), &search->paths));
    if (!paths_of(search, "pc", name) && !paths_of(search, "bedrock", name) &&
        tuff_io_has_entry(folder, "version.json")) {
        TRY(load_json(search->context, tuff_io_path(folder, "version.json"), &search->versions));
        name = cJSON_GetStringValue(json_member(search->versions, "minecraftVersion"));
    }
    if (paths_of(search, "pc", name)) {
        return follow_paths(search, paths_of(search, "pc", name));
    }
    return paths_of(search, "bedrock", name) ? FAIL(search->context, TUFF_ERROR_UNSUPPORTED,
                                                    "%.200s: this is " BEDROCK_TABLE, folder)
                                             : TUFF_OK;
}

static tuff_status find_files(table_search *search, const tuff_block_table_def *def) {
    char name[PATH_SIZE];
    file_path parent = tuff_io_path("", "%s", def->folder);
    search->blocks_path = tuff_io_path(def->folder, BLOCKS_FILE);
    search->shapes_path = tuff_io_path(def->folder, SHAPES_FILE);
    if (!find_data_folder(def->folder, &search->data)) {
        return has_both_files(def->folder) ? TUFF_OK : follow_version(search, def->folder);
    }
    return strcmp(take_last_part(&parent, name), "bedrock") == 0
               ? FAIL(search->context, TUFF_ERROR_UNSUPPORTED,
                      "%.200s: each version here is " BEDROCK_TABLE, def->folder)
               : choose_version(search, def->data_version);
}

static tuff_status load_table(table_search *search, const tuff_block_table_def *def,
                              tuff_block_table **out) {
    TRY(find_files(search, def));
    const char *blocks = search->blocks_path.text, *shapes = search->shapes_path.text;
    TRY(tuff_file_read(search->context, blocks, MOST_JSON_BYTES, &search->blocks));
    TRY(tuff_file_read(search->context, shapes, MOST_JSON_BYTES, &search->shapes));
    return tuff_table_parse(search->context, (table_file){span_of_buffer(search->blocks), blocks},
                            (table_file){span_of_buffer(search->shapes), shapes}, def->details,
                            out);
}

tuff_block_table_def tuff_default_block_table_def(void) {
    return (tuff_block_table_def){.size = sizeof(tuff_block_table_def)};
}

tuff_status tuff_block_table_create(tuff_context *context, const tuff_block_table_def *def,
                                    tuff_block_table **out) {
    if (!context || !def || !out) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the definition or the output is NULL");
    }
    if (def->size != sizeof *def) {
        return WRONG_SIZE(context, "tuff_default_block_table_def");
    }
    if (def->details & ~TUFF_TABLE_ALL_DETAILS) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the details %#x hold an unknown flag",
                    def->details);
    }
    if (!def->folder) {
        return def->blocks_json && def->shapes_json
                   ? tuff_table_parse(
                         context, (table_file){{def->blocks_json, def->blocks_size}, BLOCKS_FILE},
                         (table_file){{def->shapes_json, def->shapes_size}, SHAPES_FILE},
                         def->details, out)
                   : FAIL(context, TUFF_ERROR_ARGUMENT, "the table's folder and a text are NULL");
    }
    table_search search = {.context = context};
    tuff_status status = load_table(&search, def, out);
    cJSON_Delete(search.paths);
    cJSON_Delete(search.versions);
    tuff_buffer_release(&search.blocks);
    tuff_buffer_release(&search.shapes);
    return status;
}

tuff_status tuff_block_table_load(tuff_context *context, const char *folder,
                                  tuff_block_table **out) {
    tuff_block_table_def def = tuff_default_block_table_def();
    def.folder = folder;
    return tuff_block_table_create(context, &def, out);
}

tuff_status tuff_block_table_read(tuff_context *context, const void *blocks_json,
                                  size_t blocks_size, const void *shapes_json, size_t shapes_size,
                                  tuff_block_table **out) {
    tuff_block_table_def def = tuff_default_block_table_def();
    def.blocks_json = blocks_json;
    def.blocks_size = blocks_size;
    def.shapes_json = shapes_json;
    def.shapes_size = shapes_size;
    return tuff_block_table_create(context, &def, out);
}
