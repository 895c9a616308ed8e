/* Files that are cut off or foreign, and memory that runs out. */
#include "io/harness.h"
#include "io/save_sample.h"

IO_SUITE(damage);

/** Reads from an allocation of exactly that size, so that a sanitizer sees a step past its end. */
static tuff_status read_start(bytes file, size_t size) {
    uint8_t *copy = memcpy(malloc(size), file.data, size);
    tuff_scene *scene = NULL;
    tuff_status status = tuff_scene_read(context, copy, size, NULL, &scene);
    tuff_scene_destroy(scene);
    free(copy);
    return status;
}

Test(damage, a_binary_file_cut_anywhere_gives_a_byte_offset) {
    bytes files[] = {sample_vox(),       sample_schem(2),
                     sample_schem(3),    gzipped(sample_schem(3)),
                     sample_litematic(), gzipped(sample_structure(3465))};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        for (size_t size = 1; size < files[i].size; size++) {
            expect_error(read_start(files[i], size), TUFF_ERROR_FORMAT,
                         size < 12 ? "byte offset" : "cut off");
        }
        free(files[i].data);
    }
}

Test(damage, a_scene_cut_inside_a_node_gives_line_and_column) {
    bytes file = bytes_of(sample_scene);
    size_t last_node = (size_t)(strstr(sample_scene, "[Trigger]") - sample_scene);
    for (size_t size = 1; size < file.size; size++) {
        tuff_status status = read_start(file, size);
        if (size > last_node) {
            expect_error(status, TUFF_ERROR_FORMAT, ", column ");
        }
        cr_expect(status == TUFF_OK || status == TUFF_ERROR_FORMAT);
    }
    free(file.data);
}

Test(damage, a_table_cut_anywhere_gives_line_and_column) {
    size_t blocks = strlen(sample_blocks_json), shapes = strlen(sample_shapes_json);
    tuff_block_table *table;
    for (size_t size = 0; size < blocks + shapes; size++) {
        bool in_blocks = size < blocks;
        expect_error(tuff_block_table_read(context, sample_blocks_json, in_blocks ? size : blocks,
                                           sample_shapes_json, in_blocks ? shapes : size - blocks,
                                           &table),
                     TUFF_ERROR_FORMAT, in_blocks ? "blocks.json: line" : "Shapes.json: line");
    }
}

Test(damage, foreign_files_are_told_from_worlds) {
    const struct {
        const char *text;
        tuff_format format;
        const char *cause;
    } cases[] = {{"", TUFF_FORMAT_UNKNOWN, "the file is empty"},
                 {"\x89PNG\r\n", TUFF_FORMAT_UNKNOWN, "byte offset 0: not a .tuff, .vox"},
                 {"[{\"id\": 0}]", TUFF_FORMAT_UNKNOWN, "not a .tuff, .vox"},
                 {"# only a comment", TUFF_FORMAT_UNKNOWN, "not a .tuff, .vox"},
                 {"[section]\nkey = 1\n", TUFF_FORMAT_SCN, "[section] is never closed"},
                 {"\xEF\xBB\xBF# made by hand\r\n\r\nV 0 0 0", TUFF_FORMAT_OBJ, "an OBJ mesh"},
                 {"  SOLID part\n", TUFF_FORMAT_STL, "an STL mesh"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        cr_expect_eq(tuff_detect_format(cases[i].text, strlen(cases[i].text)), cases[i].format);
        expect_refused(bytes_of(cases[i].text), TUFF_ERROR_FORMAT, cases[i].cause);
    }
    const uint8_t binary_stl[84 + 50] = {'[', 'a', [80] = 1};
    cr_expect_eq(tuff_detect_format(binary_stl, sizeof binary_stl), TUFF_FORMAT_STL);
}

/** Frees what it makes, and on success sums that up in `*digest`. */
typedef tuff_status attempt(bytes file, uint64_t *digest);

/** The kernel can do without some of its memory, but must then give the same result. */
static void fail_each_allocation(attempt *run, bytes file) {
    uint64_t wanted = 0;
    SUCCEEDS(run(file, &wanted));
    size_t before = live_bytes, refusals = 0;
    for (size_t turn = 1; failing_allocation == 0; turn++) {
        uint64_t digest = 0;
        failing_allocation = turn;
        tuff_status status = run(file, &digest);
        if (status == TUFF_OK) {
            cr_expect_eq(digest, wanted, "allocation %zu", turn);
        } else {
            expect_error(status, TUFF_ERROR_MEMORY, "memory");
            refusals++;
        }
        cr_assert_eq(live_bytes, before, "allocation %zu", turn);
    }
    cr_expect_gt(refusals, 5);
    failing_allocation = 0;
    free(file.data);
}

static tuff_status read_scene(bytes file, uint64_t *digest) {
    tuff_scene_def def = tuff_default_scene_def();
    def.block_table = sample_table();
    tuff_scene *scene = NULL;
    tuff_status status = tuff_scene_read(context, file.data, file.size, &def, &scene);
    if (status == TUFF_OK) {
        *digest = tuff_world_hash(tuff_scene_world(scene)) ^
                  tuff_entities_hash(tuff_scene_entities(scene));
    }
    tuff_scene_destroy(scene);
    return status;
}

static tuff_status make_blocks(bytes file, uint64_t *digest) {
    tuff_block_table *table = NULL;
    tuff_blocks *blocks = NULL;
    tuff_status status = tuff_block_table_read(context, file.data, file.size, sample_shapes_json,
                                               strlen(sample_shapes_json), &table);
    if (status == TUFF_OK) {
        status = tuff_block_table_make_blocks(context, table, &blocks);
    }
    for (int state = 0; status == TUFF_OK && state < STATE_COUNT; state++) {
        *digest = *digest * 5 + tuff_blocks_get_info(blocks, (tuff_block)state).pieces;
    }
    tuff_block_table_destroy(table);
    tuff_blocks_destroy(blocks);
    return status;
}

static tuff_status load_and_save(bytes file, uint64_t *digest) {
    tuff_scene *scene = NULL;
    tuff_buffer again = {0};
    tuff_status status = tuff_scene_read(context, file.data, file.size, NULL, &scene);
    const tuff_save_def def = save_def_of((sample_state){
        tuff_scene_blocks(scene), tuff_scene_world(scene), tuff_scene_entities(scene)});
    status = status == TUFF_OK ? tuff_save_to_memory(context, &def, &again) : status;
    for (size_t i = 0; i < again.size; i++) {
        *digest = *digest * 31 + again.data[i];
    }
    tuff_buffer_release(&again);
    tuff_scene_destroy(scene);
    return status;
}

Test(damage, any_allocation_of_a_load_or_a_save_may_fail) {
    const sample_state state = sample_state_create(context);
    const tuff_save_def def = save_def_of(state);
    tuff_buffer file;
    bytes copy = {0};
    SUCCEEDS(tuff_save_to_memory(context, &def, &file));
    put_bytes(&copy, file.data, file.size);
    tuff_buffer_release(&file);
    sample_state_destroy(state);
    fail_each_allocation(load_and_save, copy);
}

Test(damage, any_allocation_may_fail) {
    fail_each_allocation(read_scene, sample_vox());
    fail_each_allocation(read_scene, gzipped(sample_schem(3)));
    fail_each_allocation(read_scene, gzipped(sample_litematic()));
    fail_each_allocation(read_scene, sample_structure(3465));
    fail_each_allocation(read_scene, sample_region());
    fail_each_allocation(read_scene, bytes_of(sample_scene));
    fail_each_allocation(make_blocks, bytes_of(sample_blocks_json));
}
