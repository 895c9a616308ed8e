#include <criterion/criterion.h>
#include <stdlib.h>

#include "support/scene.h"

#define CHUNKS (MODEL_SIZE / TUFF_CHUNK_DIM)

/** Returns how many of the chunk's cells are not air. */
static uint64_t compare_chunk(const scene *s, vec corner, tuff_block *ids) {
    uint64_t filled = 0;
    MUST(s->context,
         tuff_world_get_chunk(s->context, s->world, tuff_chunk_of(scene_cell(s, corner)), ids,
                              TUFF_ORDER_XYZ));
    for (int i = 0; i < (int)TUFF_CHUNK_CELLS; i++) {
        int x = (int)corner.v[0] + i / TUFF_CHUNK_DIM / TUFF_CHUNK_DIM;
        int y = (int)corner.v[1] + i / TUFF_CHUNK_DIM % TUFF_CHUNK_DIM;
        int z = (int)corner.v[2] + i % TUFF_CHUNK_DIM;
        if (ids[i] != s->model.cells[x][y][z] ||
            (i % 37 == 0 && ids[i] != tuff_world_get_cell(s->world, scene_cell(s, VEC(x, y, z))))) {
            cr_assert_fail("scene %d, cell %d %d %d", (int)s->def.seed, x, y, z);
        }
        filled += ids[i] != TUFF_AIR;
    }
    return filled;
}

static void compare_world(const scene *s) {
    tuff_block *ids = must_allocate(TUFF_CHUNK_CELLS, sizeof *ids);
    uint64_t filled = 0, loaded = 0;
    for (int i = 0; i < CHUNKS * CHUNKS * CHUNKS; i++) {
        int x = i / CHUNKS / CHUNKS, y = i / CHUNKS % CHUNKS, z = i % CHUNKS;
        vec corner = vec_scale(VEC(x, y, z), TUFF_CHUNK_DIM);
        cr_assert_eq(tuff_world_has_chunk(s->world, tuff_chunk_of(scene_cell(s, corner))),
                     s->model.loaded[x][y][z]);
        if (s->model.loaded[x][y][z]) {
            filled += compare_chunk(s, corner, ids);
            loaded++;
        }
    }
    const tuff_world_info info = tuff_world_get_info(s->world);
    cr_assert(info.cells == filled && info.chunks == loaded, "scene %d", (int)s->def.seed);
    free(ids);
}

Test(oracle, cells_after_random_edits) {
    for (uint64_t seed = 0; seed < seed_count(14); seed++) {
        scene_def def = scene_def_from_seed(seed);
        def.far_chunks = 0;
        scene *s = scene_create(def);
        for (int edit = 1; edit <= 100; edit++) {
            scene_edit_world(s);
            if (edit % 50 == 0) {
                compare_world(s);
            }
        }
        scene_destroy(s);
    }
}
