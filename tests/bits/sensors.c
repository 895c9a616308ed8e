/* As rows.c, for distances, piercing rays, cameras, drawings and the nearest entities. */
#include "support/sensors.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "bits/general_path.h"
#include "support/host_mode.h"
#include "support/threads.h"

/** Doubles both ways, as the one-item twins have. */
#define DOUBLES ((layout){0})

typedef void (*variation)(scene *s, sensor_batch b, const answer *wanted);

static bool is_about_points(sensor_kind kind) {
    return kind == SENSOR_DISTANCE || kind == SENSOR_NEAREST;
}

static void use_backend(const scene *s, size_t index) {
    MUST(s->context,
         tuff_context_set_backend(s->context, tuff_backend_name(index % tuff_backend_count())));
}

static void vary(variation check, uint64_t seeds, size_t count) {
    for (uint64_t seed = 0; seed < seed_count(seeds); seed++) {
        scene *s = sensor_scene_create(seed);
        for (sensor_kind kind = 0; kind < SENSOR_KINDS; kind++) {
            const sensor_batch b = sensor_batch_random(s, kind, count);
            use_backend(s, 0);
            sensed found = ask_sensors(s, s->context, &b, DOUBLES);
            use_backend(s, tuff_backend_count() - 1 + seed * kind);
            check(s, b, found.answers);
            sensed_free(&found);
            free(b.rows.rows);
        }
        scene_destroy(s);
    }
}

static void expect_batch(const scene *s, const sensor_batch *b, layout how, const answer *wanted) {
    sensed found = ask_sensors(s, s->context, b, how);
    for (size_t i = 0; i < b->rows.count; i++) {
        /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point. */
        if (memcmp(&found.answers[i], &wanted[i], sizeof *wanted) != 0) {
            cr_log_error("wanted%s", describe(s, &b->rows, &b->rows.rows[i], &wanted[i]));
            cr_assert_fail("sensor %d differs in row %zu%s", b->kind, i,
                           describe(s, &b->rows, &b->rows.rows[i], &found.answers[i]));
        }
    }
    sensed_free(&found);
}

static void on_every_path(scene *s, sensor_batch b, const answer *wanted) {
    for (size_t i = 1; i < tuff_backend_count(); i++) {
        use_backend(s, i);
        expect_batch(s, &b, DOUBLES, wanted);
    }
    use_general_path(s->context, true);
    expect_batch(s, &b, DOUBLES, wanted);
    use_general_path(s->context, false);
}

Test(sensor_bits, on_every_back_end_and_without_short_cuts) {
    vary(on_every_path, 35, 150);
}

static void one_by_one(scene *s, sensor_batch b, const answer *wanted) {
    b.one_by_one = true;
    expect_batch(s, &b, DOUBLES, wanted);
}

Test(sensor_bits, through_the_one_item_twins) {
    vary(one_by_one, 14, 50);
}

static void in_awkward_arrays(scene *s, sensor_batch b, const answer *wanted) {
    for (int mode = 1; mode < HOST_MODES; mode++) {
        const size_t skipped = (size_t)mode * 7;
        b.rows.rows += skipped;
        b.rows.count -= skipped;
        wanted += skipped;
        const layout how = {.shift = (size_t)mode,
                            .padding = mode == 2 ? 5 : 0,
                            .per_row = true,
                            .host_mode = mode};
        expect_batch(s, &b, how, wanted);
    }
}

Test(sensor_bits, at_any_count_and_alignment_and_in_any_float_mode) {
    vary(in_awkward_arrays, 10, 43);
}

static void reversed_on_threads(scene *s, sensor_batch b, const answer *wanted) {
    const size_t count = is_about_points(b.kind) ? 4200 : 1100;
    row *rows = must_allocate(count, sizeof *rows);
    answer *answers = must_allocate(count, sizeof *answers);
    for (size_t i = 0; i < count; i++) {
        rows[count - 1 - i] = b.rows.rows[i % b.rows.count];
        answers[count - 1 - i] = wanted[i % b.rows.count];
    }
    b.rows.rows = rows;
    b.rows.count = count;
    thread_team team = {.threads = 3};
    tuff_context_set_parallel_for(s->context, run_on_threads, &team);
    expect_batch(s, &b, DOUBLES, answers);
    tuff_context_set_parallel_for(s->context, NULL, NULL);
    cr_assert(team.tasks > 1);
    free(answers);
    free(rows);
}

Test(sensor_bits, in_any_order_and_on_threads) {
    vary(reversed_on_threads, 5, 37);
}

static void among_bad_rows(scene *s, sensor_batch b, const answer *wanted) {
    for (size_t i = 0; i < b.rows.count; i += 3) {
        row *r = &b.rows.rows[i];
        if (i % 2) {
            r->at.v[i / 6 % 3] = NAN;
        } else if (is_about_points(b.kind)) {
            r->length = i % 4 ? -1 : 65537;
        } else {
            r->velocity = (tuff_vec3){i % 4 ? NAN : 0, 0, 0};
            r->radius = b.kind == SENSOR_PIERCE && i % 4 == 0 ? 4097 : 0;
            r->half.y = -1;
        }
    }
    sensed found = ask_sensors(s, s->context, &b, DOUBLES);
    for (size_t i = 0; i < b.rows.count; i++) {
        cr_assert(i % 3 ? memcmp((const char *)&found.answers[i], (const char *)&wanted[i],
                                 sizeof *wanted) == 0
                        : found.answers[i].flags == TUFF_HIT_INVALID,
                  "sensor %d%s", b.kind, describe(s, &b.rows, &b.rows.rows[i], &found.answers[i]));
    }
    sensed_free(&found);
}

Test(sensor_bits, beside_rows_that_make_no_sense) {
    vary(among_bad_rows, 7, 60);
}

/** Fans in a small world of cubes have a short cut of their own. */
Test(sensor_bits, of_cameras_in_small_worlds) {
    for (uint64_t seed = 0; seed < seed_count(14); seed++) {
        scene_def def = scene_def_from_seed(seed);
        def.empty = true;
        def.far_chunks = 0;
        def.last_type = LAST_PLAIN_CUBE;
        def.aligned = seed % 2;
        scene *s = scene_create(def);
        for (int i = 0; i < 3000; i++) {
            const vec cell =
                vec_snap(random_vec(&s->random, SCENE_MIDDLE - 16, SCENE_MIDDLE + 16), 1);
            scene_fill(s, cell, cell,
                       cell.v[1] < SCENE_MIDDLE + 4 * (double)(seed % 5) ? STONE : 0);
        }
        sensor_batch b = sensor_batch_random(s, SENSOR_CAMERA, 24);
        b.rows.unloaded = TUFF_UNLOADED_EMPTY;
        b.pattern.width = 17;
        b.pattern.height = 15;
        b.one_by_one = true;
        use_general_path(s->context, true);
        sensed found = ask_sensors(s, s->context, &b, DOUBLES);
        use_general_path(s->context, false);
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            use_backend(s, i);
            expect_batch(s, &b, DOUBLES, found.answers);
        }
        sensed_free(&found);
        free(b.rows.rows);
        scene_destroy(s);
    }
}
