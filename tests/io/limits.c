/* Small files that ask for too much. Each is refused inside an address space of 1 GiB. */
#include "io/harness.h"

#include <stdio.h>
#include <sys/resource.h>

#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT(bugprone-reserved-identifier): GCC 12 lacks it. */
#endif

/* A sanitizer reserves terabytes of addresses for itself. */
static void begin_with_cap(void) {
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&                             \
    !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
    cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1u << 30, 1u << 30}), 0);
#endif
    harness_begin();
}

TestSuite(limits, .init = begin_with_cap, .fini = harness_end);

/** A model of `voxels` copies of one voxel, doubled `times`, each copy `spread` further along. */
static bytes doubled(size_t voxels, uint32_t times, int64_t spread) {
    bytes file = vox_begin(200), list = {0};
    for (size_t i = 0; i < voxels; i++) {
        put_big(&list, 1, 4);
    }
    vox_model(&file, 1, 1, 1, list.data, voxels);
    free(list.data);
    for (uint32_t id = 0; id < times * 2; id += 2, spread *= 2) {
        char frame[32];
        snprintf(frame, sizeof frame, "_t=%lld 0 0", (long long)spread);
        vox_group(&file, id, (const uint32_t[]){id + 1, id + 2}, 2);
        vox_transform(&file, id + 1, "", id + 2, 0, frame);
    }
    vox_shape(&file, times * 2, 0, "");
    return file;
}

Test(limits, shared_vox_nodes_cannot_multiply_without_end) {
    cr_expect_eq(tuff_world_get_info(tuff_scene_world(load(doubled(1, 10, 1), NULL))).cells, 1024);
    expect_refused(doubled(1, 60, 0), TUFF_ERROR_LIMIT, "instances pass the limit");
    expect_refused(doubled(4096, 20, 0), TUFF_ERROR_LIMIT, "place 4294967296 voxels");
    expect_refused(doubled(1, 21, 32), TUFF_ERROR_LIMIT, "would take more memory than its limit");
}

static bytes chain_of_transforms(uint32_t count, const char *frame) {
    bytes file = vox_begin(200);
    vox_model(&file, 1, 1, 1, (const uint8_t[]){0, 0, 0, 1}, 1);
    for (uint32_t id = 0; id < count; id++) {
        vox_transform(&file, id, "", id + 1, 0, frame);
    }
    vox_shape(&file, count, 0, "");
    return file;
}

Test(limits, a_vox_graph_nests_64_deep_and_stays_in_the_world) {
    cr_expect_eq(block_at(load(chain_of_transforms(64, "_t=1 0 0"), NULL), 64, 0, -1), 1);
    expect_refused(chain_of_transforms(65, ""), TUFF_ERROR_LIMIT, "limit of 64");
    expect_refused(chain_of_transforms(50000, ""), TUFF_ERROR_LIMIT, "limit of 64");
    expect_refused(chain_of_transforms(40, "_t=0 0 -2000000000"), TUFF_ERROR_LIMIT,
                   "outside the world");
}

Test(limits, claimed_sizes_are_checked_before_anything_is_allocated) {
    bytes file = vox_begin(150);
    vox_model(&file, 2048, 2048, 2048, NULL, 0);
    expect_refused(file, TUFF_ERROR_LIMIT, "2^31 cells");
    schem_def def = {.version = 2, .size = {65535, 65535, 65535}, .palette = "air"};
    expect_refused(schem_of(def), TUFF_ERROR_LIMIT, "65535 x 65535 x 65535 is past the limit");
    def = (schem_def){.version = 3, .size = {40000, 1, 40000}};
    expect_refused(schem_of(def), TUFF_ERROR_LIMIT, "2^20 chunks");
    def = (schem_def){.version = 2, .size = {1000, 500, 1000}, .palette = "air"};
    expect_refused(schem_of(def), TUFF_ERROR_FORMAT, "0 bytes of block data cannot be");
    for (uint32_t count = INT32_MAX; count <= (uint32_t)INT32_MAX + 1; count++) {
        file = (bytes){0};
        nbt_name(&file, TAG_COMPOUND, "Schematic");
        nbt_integer(&file, TAG_BYTES, "BlockData", count);
        expect_refused(file, count == INT32_MAX ? TUFF_ERROR_LIMIT : TUFF_ERROR_FORMAT,
                       count == INT32_MAX ? "limit of 1 GiB" : "a length is negative");
    }
}

Test(limits, a_gzip_bomb_stops_at_a_gibibyte) {
    const size_t mebibyte = (size_t)1 << 20;
    bytes member = gzipped((bytes){calloc(mebibyte, 1), mebibyte, mebibyte});
    bytes file = gzipped(sample_schem(2));
    for (int i = 0; i < 3000; i++) {
        put_bytes(&file, member.data, member.size);
    }
    free(member.data);
    expect_refused(file, TUFF_ERROR_LIMIT, "unpacks to more than the limit of 1 GiB");
}

static bytes nested(const char *start, const char *opening, const char *closing, int times,
                    const char *end) {
    bytes file = bytes_of(start);
    for (int i = 0; i < times * 2; i++) {
        put_text(&file, "%s", i < times ? opening : closing);
    }
    put_text(&file, "%s", end);
    return file;
}

static bytes nested_compounds(int depth) {
    bytes file = schem_of((schem_def){.version = 3});
    file.size--;
    for (int i = 1; i < depth; i++) {
        nbt_name(&file, TAG_COMPOUND, "inner");
    }
    for (int i = 0; i < depth; i++) {
        nbt_end(&file);
    }
    return file;
}

Test(limits, tags_and_values_nest_64_deep) {
    load(nested_compounds(64), NULL);
    load(nested("", "[a]", "[/a]", 64, ""), NULL);
    load(nested("$a = ", "[", "]", 64, ""), NULL);
    for (int depth = 65; depth < 100000; depth *= 1000) {
        expect_refused(nested_compounds(depth), TUFF_ERROR_LIMIT, "limit of 64");
        expect_refused(nested("", "[a]", "[/a]", depth, ""), TUFF_ERROR_LIMIT, "column 193");
        expect_refused(nested("$a = ", "{a:", "}", depth, ""), TUFF_ERROR_LIMIT, "limit of 64");
        bytes json = nested("", "[", "]", depth, "");
        tuff_block_table *table;
        expect_error(tuff_block_table_read(context, json.data, json.size, "", 0, &table),
                     TUFF_ERROR_LIMIT, "column 65: nested deeper");
        free(json.data);
    }
}

Test(limits, a_palette_and_its_states_are_bounded) {
    bytes many = nested("", "a ", "", 65536, ""), wordy = nested("snow[", "a,", "", 65, "]");
    put_big(&many, 0, 1);
    put_big(&wordy, 0, 1);
    schem_def def = {2, false, {1, 1, 1}, (const char *)many.data, .data = "", .data_size = 1};
    expect_refused(schem_of(def), TUFF_ERROR_LIMIT, "limit of 65535 block states");
    def.palette = (const char *)wordy.data;
    expect_refused(schem_of(def), TUFF_ERROR_LIMIT, "more properties than the limit");
    free(many.data);
    free(wordy.data);
}

Test(limits, a_scene_cannot_reuse_long_text_without_end) {
    bytes file = nested("$m = [1", " ", "", 100000, "] [B] [Area3D]");
    for (int i = 0; i < 1000; i++) {
        put_text(&file, " audio_mask = $m ");
    }
    put_text(&file, "[/Area3D] [/B]");
    expect_refused(file, TUFF_ERROR_LIMIT, "variables expand past the limit");
    expect_refused(nested("[", "a", "", 1025, "/]"), TUFF_ERROR_LIMIT, "limit of 1024 bytes");
}

Test(limits, the_caller_can_set_the_memory_limit_of_the_load_alone) {
    bytes file = sample_vox();
    tuff_scene_def def = tuff_default_scene_def();
    tuff_scene *scene;
    def.memory_limit = 4096;
    expect_error(tuff_scene_read(context, file.data, file.size, &def, &scene), TUFF_ERROR_LIMIT,
                 "limit of 4096 bytes");
    def.memory_limit = (size_t)4 << 20;
    SUCCEEDS(tuff_scene_read(context, file.data, file.size, &def, &scene));
    for (int64_t x = 0; live_bytes < 2 * def.memory_limit; x += TUFF_CHUNK_DIM) {
        SUCCEEDS(tuff_world_set_cell(context, tuff_scene_world(scene), (tuff_cell){x, 0, 0}, 1));
    }
    tuff_scene_destroy(scene);
    free(file.data);
}
