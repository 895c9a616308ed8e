/* A batch with a world for each run of rows gives each row what its own world alone gives it. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/scene.h"

#define ROWS 700
#define WORLDS 4
#define MAX_CONTACTS 100000

typedef struct answers {
    uint8_t overlaps[ROWS], any_overlaps[ROWS], casts[ROWS];
    tuff_block overlapped[ROWS], struck[ROWS], support[ROWS];
    float distance[ROWS];
    tuff_vec3 normal[ROWS];
    uint32_t contact_sums[ROWS];
    tuff_dvec3 moved[ROWS];
    uint16_t move_flags[ROWS];
    tuff_layers sensed[ROWS];
} answers;

typedef struct trial {
    scene *s;
    tuff_dvec3 center[ROWS];
    tuff_vec3 motion[ROWS];
    tuff_collider_kind kind;
    tuff_filter filter;
    tuff_mover mover;
} trial;

static void sum_contacts(const trial *t, const tuff_world *world, const tuff_colliders *asked,
                         answers *out) {
    static uint32_t rows[MAX_CONTACTS];
    static tuff_block ids[MAX_CONTACTS];
    tuff_contact_list list = tuff_default_contact_list();
    list.capacity = MAX_CONTACTS;
    list.row = rows;
    list.block = ids;
    MUST(t->s->context,
         tuff_list_contacts(t->s->context, world, t->s->entities, asked, &t->filter, &list));
    cr_assert_leq(list.count, MAX_CONTACTS);
    for (size_t i = 0; i < list.count; i++) {
        out->contact_sums[rows[i]] = out->contact_sums[rows[i]] * 31 + ids[i] + 1;
    }
}

static void ask(const trial *t, const tuff_world *world, const tuff_world *const *worlds,
                size_t run, answers *out) {
    tuff_context *context = t->s->context;
    const tuff_entities *entities = t->s->entities;
    memset(out, 0, sizeof *out);
    tuff_colliders rows = tuff_default_colliders();
    rows.count = ROWS;
    rows.center = tuff_positions_interleaved(t->center, 0);
    rows.kind = t->kind;
    rows.half = rows.axis = (tuff_vec3){0.3f, 0.9f, 0.3f};
    rows.radius = 0.4f;
    rows.direction = tuff_vectors_interleaved(t->motion, 0);
    rows.length = 20;
    rows.worlds = worlds;
    rows.rows_per_world = run;
    MUST(context, tuff_overlap_colliders(context, world, entities, &rows, &t->filter,
                                         &(tuff_hits){.flags = out->any_overlaps}));
    MUST(context,
         tuff_overlap_colliders(context, world, entities, &rows, &t->filter,
                                &(tuff_hits){.flags = out->overlaps, .block = out->overlapped}));
    const tuff_hits hits = {.flags = out->casts,
                            .block = out->struck,
                            .distance = out->distance,
                            .normal = tuff_vectors_out_interleaved(out->normal, 0)};
    MUST(context, tuff_cast_colliders(context, world, entities, &rows, &t->filter, &hits));
    sum_contacts(t, world, &rows, out);

    tuff_characters walkers = tuff_default_characters();
    walkers.moves = (tuff_moves){
        .count = ROWS, .center = rows.center, .half = rows.half, .motion = rows.direction};
    walkers.worlds = worlds;
    walkers.rows_per_world = run;
    tuff_character_results results = tuff_default_character_results();
    results.moved = (tuff_move_results){.center = tuff_positions_out_interleaved(out->moved, 0),
                                        .flags = out->move_flags,
                                        .support_block = out->support,
                                        .sensed = out->sensed};
    MUST(context, tuff_move_characters(context, world, entities, &walkers, &t->mover, &results));
}

#define SAME(field) (memcmp(&got->field[row], &wanted->field[row], sizeof got->field[row]) == 0)

static bool same_row(const answers *got, const answers *wanted, size_t row) {
    /* NOLINTBEGIN(bugprone-suspicious-memory-comparison): the bits are what is compared. */
    return SAME(overlaps) && SAME(any_overlaps) && SAME(casts) && SAME(overlapped) &&
           SAME(struck) && SAME(support) && SAME(distance) && SAME(normal) && SAME(contact_sums) &&
           SAME(moved) && SAME(move_flags) && SAME(sensed);
    /* NOLINTEND(bugprone-suspicious-memory-comparison) */
}

static void compare_runs(const trial *t, tuff_world *const worlds[WORLDS]) {
    static answers alone[WORLDS], together;
    const tuff_world *by_run[ROWS];
    for (size_t i = 0; i < WORLDS; i++) {
        ask(t, worlds[i], NULL, 1, &alone[i]);
    }
    cr_assert_neq(memcmp(alone[0].casts, alone[1].casts, ROWS), 0);
    for (size_t i = 0; i < ROWS; i++) {
        by_run[i] = worlds[i % WORLDS];
    }
    for (size_t run = 1; run < ROWS; run *= 5) {
        ask(t, NULL, by_run, run, &together);
        for (size_t row = 0; row < ROWS; row++) {
            cr_assert(same_row(&together, &alone[row / run % WORLDS], row),
                      "seed %llu on %s, runs of %zu, row %zu", (unsigned long long)t->s->def.seed,
                      tuff_context_backend(t->s->context), run, row);
        }
    }
}

Test(worlds, each_row_gets_the_answers_of_its_own) {
    static trial t;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        scene *s = t.s = scene_create(
            (scene_def){.seed = seed, .last_type = LAST_TYPE, .bodies = seed % 3 ? 0 : 20});
        /* The first is empty, so nothing about the batch can be learnt from it. */
        tuff_world *worlds[WORLDS];
        for (size_t i = 0; i < WORLDS; i++) {
            MUST(s->context, tuff_world_create(s->context, s->blocks, &worlds[i]));
            for (size_t edit = 0; edit < 20 * i; edit++) {
                scene_edit_world(s);
            }
            if (i > 0) {
                MUST(s->context, tuff_world_copy(s->context, worlds[i], s->world));
            }
        }
        for (size_t row = 0; row < ROWS; row++) {
            const vec from = scene_random_place(s, 8), to = scene_random_place(s, 1);
            t.center[row] = scene_place(s, from);
            t.motion[row] = (tuff_vec3){(float)(to.v[0] - SCENE_MIDDLE), -0.5f,
                                        (float)(to.v[2] - SCENE_MIDDLE)};
        }
        t.kind = (tuff_collider_kind)(seed % 5);
        t.filter = tuff_default_filter();
        t.filter.sensors = seed % 2;
        t.mover = tuff_default_mover();
        t.filter.unloaded = t.mover.unloaded = seed % 4 ? TUFF_UNLOADED_EMPTY : TUFF_UNLOADED_STOP;
        for (size_t backend = 0; backend < tuff_backend_count(); backend++) {
            MUST(s->context, tuff_context_set_backend(s->context, tuff_backend_name(backend)));
            compare_runs(&t, worlds);
        }
        for (size_t i = 0; i < WORLDS; i++) {
            tuff_world_destroy(worlds[i]);
        }
        scene_destroy(s);
    }
}

Test(worlds, must_be_there_and_share_a_table) {
    scene *one = scene_create((scene_def){.last_type = DIRT}),
          *other = scene_create((scene_def){.last_type = DIRT});
    const tuff_dvec3 centers[2] = {{0}};
    const tuff_world *worlds[2] = {one->world, NULL};
    tuff_colliders rows = tuff_default_colliders();
    rows.count = 2;
    rows.center = tuff_positions_interleaved(centers, 0);
    rows.worlds = worlds;
    const char *const causes[] = {"`worlds[1]` is NULL", "different block tables", "is 0"};
    for (int i = 0; i < 3; i++) {
        cr_assert_eq(tuff_overlap_colliders(one->context, NULL, NULL, &rows, NULL, &(tuff_hits){0}),
                     TUFF_ERROR_ARGUMENT);
        cr_assert_not_null(strstr(tuff_context_error(one->context), causes[i]));
        worlds[1] = other->world;
        rows.rows_per_world = i == 0;
    }
    scene_destroy(one);
    scene_destroy(other);
}
