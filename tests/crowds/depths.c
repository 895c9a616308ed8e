#include <string.h>

#include "crowds/crowd.h"

#define ROOM 300

static void check_depths(crowd *c) {
    static uint32_t firsts[ROOM], seconds[ROOM];
    static tuff_entity first_ids[ROOM], second_ids[ROOM];
    static float depths[ROOM];
    static tuff_vec3 normals[ROOM];
    tuff_pairs pairs = {ROOM, 0, firsts, seconds, first_ids, second_ids};
    OK(tuff_find_neighbors(c->context, c->entities, &(tuff_neighbor_def){3, 0.25f}, NULL, &pairs));
    pairs.first_row = c->seed % 2 ? NULL : firsts;
    OK(tuff_measure_pairs(c->context, c->entities, &pairs, depths,
                          tuff_vectors_out_interleaved(normals, 0)));
    for (size_t i = 0; i < pairs.count && i < ROOM; i++) {
        const vec center = center_of(c, firsts[i]), half = half_of(c, firsts[i]),
                  other = center_of(c, seconds[i]), other_half = half_of(c, seconds[i]);
        const double depth = fmax(overlap_of(center, half, other, other_half), 0);
        const vec normal = VEC_OF(normals[i]);
        if (depths[i] != depth || vec_length(normal) != (depth > 0) ||
            overlap_of(vec_step(center, normal, depth), half, other, other_half) > 0) {
            cr_assert_fail("crowd %d, pair %zu: %g for %g", c->seed, i, (double)depths[i], depth);
        }
    }
}

Test(depths, moving_the_first_by_the_depth_along_the_normal_just_parts_them) {
    check_crowds(check_depths);
}

Test(depths, a_stranger_is_refused_before_anything_is_written) {
    crowd *c = crowd_create(FIELD, 2);
    uint32_t firsts[] = {0, 0}, seconds[] = {1, 2};
    tuff_entity ids[] = {c->view.id[0], 77};
    float depths[] = {-1, -1};
    const tuff_pairs lists[] = {{2, 2, firsts, seconds, NULL, NULL},
                                {2, 2, firsts, NULL, NULL, ids},
                                {2, 2, firsts, NULL, NULL, NULL}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        cr_assert(tuff_measure_pairs(c->context, c->entities, &lists[i], depths,
                                     (tuff_vectors_out){0}) != TUFF_OK &&
                  depths[0] == -1);
        cr_assert(strstr(tuff_context_error(c->context), i < 2 ? "pair 1" : "neither"));
    }
    crowd_destroy(c);
}
