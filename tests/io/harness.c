#include "io/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

tuff_context *context;
size_t live_bytes, failing_allocation;

static tuff_scene *last_scene;
static tuff_block_table *shared_table;
static char folder[64];

static void *allocate(void *user, size_t size) {
    (void)user;
    void *memory = failing_allocation > 0 && --failing_allocation == 0 ? NULL : malloc(size);
    live_bytes += memory ? size : 0;
    return memory;
}

static void release(void *user, void *memory, size_t size) {
    (void)user;
    live_bytes -= size;
    free(memory);
}

void harness_begin(void) {
    tuff_context_def def = tuff_default_context_def();
    def.allocator = (tuff_allocator){allocate, release, NULL};
    cr_assert(tuff_context_create(&def, &context) == TUFF_OK);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void harness_end(void) {
    if (folder[0]) {
        nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    }
    tuff_scene_destroy(last_scene);
    tuff_block_table_destroy(shared_table);
    tuff_context_destroy(context);
    if (live_bytes != 0) {
        fprintf(stderr, "%zu bytes were never released\n", live_bytes);
        abort();
    }
}

const tuff_block_table *sample_table(void) {
    if (!shared_table) {
        SUCCEEDS(tuff_block_table_read(context, sample_blocks_json, strlen(sample_blocks_json),
                                       sample_shapes_json, strlen(sample_shapes_json),
                                       &shared_table));
    }
    return shared_table;
}

tuff_scene *load(bytes file, const tuff_block_table *table) {
    tuff_scene_destroy(last_scene);
    last_scene = NULL;
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = table;
    tuff_status status = tuff_scene_read(context, file.data, file.size, &def, &last_scene);
    free(file.data);
    SUCCEEDS(status);
    return last_scene;
}

tuff_scene *import(tuff_import_def def) {
    tuff_scene_destroy(last_scene);
    last_scene = NULL;
    SUCCEEDS(tuff_scene_import(context, &def, &last_scene));
    return last_scene;
}

const char *test_path(const char *name) {
    static char path[512];
    if (!folder[0]) {
        snprintf(folder, sizeof folder, "/tmp/tuff-test-XXXXXX");
        cr_assert(mkdtemp(folder));
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path, 0777);
    }
    return path;
}

void write_file(const char *name, bytes file) {
    SUCCEEDS(tuff_file_write(context, test_path(name), file.data, file.size));
    free(file.data);
}

void expect_error(tuff_status got, tuff_status status, const char *cause) {
    const char *message = tuff_context_error(context);
    cr_expect(got == status && strstr(message, cause), "wanted %s with \"%s\"; got %s with \"%s\"",
              tuff_status_name(status), cause, tuff_status_name(got), message);
}

void expect_refused(bytes file, tuff_status status, const char *cause) {
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = sample_table();
    tuff_scene *scene = NULL;
    size_t before = live_bytes;
    expect_error(tuff_scene_read(context, file.data, file.size, &def, &scene), status, cause);
    cr_expect(!scene && live_bytes == before);
    free(file.data);
}

void expect_warnings(const tuff_scene *scene, const char *const *parts) {
    size_t i = 0;
    for (; parts[i]; i++) {
        const char *warning = tuff_scene_warning(scene, i);
        cr_expect(warning && strstr(warning, parts[i]), "wanted \"%s\"; got \"%s\"", parts[i],
                  warning ? warning : "");
    }
    cr_expect(!tuff_scene_warning(scene, i), "one more warning: %s", tuff_scene_warning(scene, i));
}

tuff_block block_at(tuff_scene *scene, int64_t x, int64_t y, int64_t z) {
    return tuff_world_get_cell(tuff_scene_world(scene), (tuff_cell){x, y, z});
}

bytes replaced(const char *text, const char *old, const char *fresh) {
    const char *at = strstr(text, old);
    if (!at) {
        abort();
    }
    bytes out = {0};
    put_bytes(&out, text, (size_t)(at - text));
    put_text(&out, "%s%s", fresh, at + strlen(old));
    return out;
}
