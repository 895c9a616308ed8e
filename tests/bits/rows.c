/* A row's answer depends on the row and the scene, and on nothing else. Each test takes the answers
 * of the scalar back end, changes one thing that must not matter, and compares every bit. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "bits/general_path.h"
#include "support/batch.h"
#include "support/host_mode.h"
#include "support/threads.h"

typedef struct baseline {
    scene *scene;
    batch batch;
    answer *answers;
} baseline;

typedef void (*variation)(baseline *base);

static void use_backend(const scene *s, size_t index) {
    MUST(s->context,
         tuff_context_set_backend(s->context, tuff_backend_name(index % tuff_backend_count())));
}

static void vary(variation check, uint64_t seeds, size_t count) {
    for (uint64_t seed = 0; seed < seed_count(seeds); seed++) {
        baseline base = {.scene = scene_create(scene_def_from_seed(seed))};
        for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
            base.batch = batch_random(base.scene, kind, count);
            use_backend(base.scene, 0);
            base.answers = ask_batch(base.scene, base.scene->context, &base.batch, PLAIN_LAYOUT);
            use_backend(base.scene, tuff_backend_count() - 1 + seed * kind);
            check(&base);
            free(base.answers);
            free(base.batch.rows);
        }
        scene_destroy(base.scene);
    }
}

static void expect_answer(const scene *s, const batch *b, size_t i, answer got, answer wanted) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are the point. */
    if (memcmp(&got, &wanted, sizeof got) != 0) {
        cr_log_error("wanted%s", describe(s, b, &b->rows[i], &wanted));
        cr_assert_fail("row %zu of %zu differs%s", i, b->count, describe(s, b, &b->rows[i], &got));
    }
}

/** What an answer becomes when outputs are left out, or positions are written as floats. */
static answer as_laid_out(const scene *s, answer a, layout how) {
    static const answer zero;
    if (vec_length(a.point) > 0 && how.out_form == TUFF_FORM_F64) {
        tuff_dvec3 rounded = scene_place(s, a.point);
        rounded.x = fmin(rounded.x, nextafter(WORLD_EDGE, 0));
        a.point = scene_local(s, rounded);
    } else if (vec_length(a.point) > 0 && how.out_form == TUFF_FORM_F32) {
        const tuff_vec3 rounded = vec3_of(vec_sub(a.point, FLOAT_ORIGIN));
        a.point = vec_add(VEC_OF(rounded), FLOAT_ORIGIN);
    }
    a.point = how.unused & OUT_POINT ? zero.point : a.point;
    /* With no block beside it, the world's cell 0 cannot be told from no cell. */
    const tuff_cell named = scene_cell(s, VEC_OF(a.cell));
    const bool lost = how.unused & OUT_BLOCK && !named.x && !named.y && !named.z;
    a.cell = how.unused & OUT_CELL || lost ? zero.cell : a.cell;
    a.entity = how.unused & OUT_ENTITY ? 0 : a.entity;
    a.normal = how.unused & OUT_NORMAL ? zero.normal : a.normal;
    a.velocity = how.unused & OUT_VELOCITY ? zero.velocity : a.velocity;
    a.distance = how.unused & OUT_DISTANCE ? 0 : a.distance;
    a.sensed = how.unused & OUT_SENSED ? 0 : a.sensed;
    a.block = how.unused & OUT_BLOCK ? 0 : a.block;
    a.part = how.unused & OUT_PART ? 0 : a.part;
    return a;
}

static void expect_batch(const scene *s, const batch *b, layout how, const answer *wanted) {
    answer *got = ask_batch(s, s->context, b, how);
    for (size_t i = 0; i < b->count; i++) {
        expect_answer(s, b, i, got[i], as_laid_out(s, wanted[i], how));
    }
    free(got);
}

static void expect_layout(const baseline *base, layout how) {
    expect_batch(base->scene, &base->batch, how, base->answers);
}

static void on_every_backend(baseline *base) {
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        use_backend(base->scene, i);
        expect_layout(base, PLAIN_LAYOUT);
    }
}

Test(same_bits, on_every_back_end) {
    vary(on_every_backend, 35, 150);
}

static void in_smaller_batches(baseline *base) {
    static const size_t counts[] = {0, 1, 7, 8, 9, 15, 16, 17, 63, 64, 65};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const size_t first = base->batch.count - counts[i] - i;
        batch part = base->batch;
        part.count = counts[i];
        part.rows += first;
        expect_batch(base->scene, &part, PLAIN_LAYOUT, base->answers + first);
    }
}

Test(same_bits, for_small_counts) {
    vary(in_smaller_batches, 12, 80);
}

/** The baseline's rows over and over, which spares the scalar back end a long batch. */
static void expect_repeated(const baseline *base, size_t count) {
    batch large = base->batch;
    large.count = count;
    large.rows = must_allocate(count, sizeof(row));
    answer *wanted = must_allocate(count, sizeof *wanted);
    for (size_t i = 0; i < count; i++) {
        large.rows[i] = base->batch.rows[i % base->batch.count];
        wanted[i] = base->answers[i % base->batch.count];
    }
    expect_batch(base->scene, &large, PLAIN_LAYOUT, wanted);
    free(wanted);
    free(large.rows);
}

static void in_a_large_batch(baseline *base) {
    expect_repeated(base, 16385);
}

Test(same_bits, for_16385_rows) {
    vary(in_a_large_batch, 2, 211);
}

static void on_threads(baseline *base) {
    static const size_t sizes[] = {1, 2, 7};
    thread_team team = {.threads = sizes[(base->scene->def.seed + base->batch.kind) % 3]};
    tuff_context_set_parallel_for(base->scene->context, run_on_threads, &team);
    expect_repeated(base, 9001);
    tuff_context_set_parallel_for(base->scene->context, NULL, NULL);
    cr_assert_gt(team.tasks, 1, "query %d was not split", base->batch.kind);
}

Test(same_bits, on_1_2_and_7_threads) {
    vary(on_threads, 3, 211);
}

static void reversed(baseline *base) {
    for (size_t a = 0, b = base->batch.count - 1; a < b; a++, b--) {
        const row first_row = base->batch.rows[a];
        const answer first_answer = base->answers[a];
        base->batch.rows[a] = base->batch.rows[b];
        base->answers[a] = base->answers[b];
        base->batch.rows[b] = first_row;
        base->answers[b] = first_answer;
    }
    expect_layout(base, PLAIN_LAYOUT);
}

Test(same_bits, with_the_rows_reversed) {
    vary(reversed, 10, 150);
}

static void unaligned_and_strided(baseline *base) {
    expect_layout(base, (layout){.shift = 1});
    expect_layout(base, (layout){.shift = 4, .per_row = true});
    expect_layout(base, (layout){.padding = 8});
    expect_layout(base, (layout){.shift = 3, .padding = 5, .per_row = true});
}

Test(same_bits, in_unaligned_and_strided_arrays) {
    vary(unaligned_and_strided, 10, 75);
}

static void in_every_form(baseline *base) {
    for (size_t i = 0; i < 6; i++) {
        expect_layout(base, (layout){.form = (tuff_position_form)(i % 3),
                                     .out_form = (tuff_position_form)((i + i / 3) % 3),
                                     .shift = i / 3,
                                     .padding = i % 2 * 3});
    }
}

Test(same_bits, in_every_form_of_position) {
    vary(in_every_form, 14, 40);
}

static void with_fewer_outputs(baseline *base) {
    expect_layout(base, (layout){.unused = OUT_ALL});
    expect_layout(base, (layout){.unused = OUT_SENSED});
    expect_layout(base, (layout){.unused = OUT_ALL & (unsigned)random_bits(&base->scene->random)});
}

Test(same_bits, whichever_outputs_are_wanted) {
    vary(with_fewer_outputs, 20, 100);
}

static void through_the_twins(baseline *base) {
    for (size_t i = 0; i < base->batch.count; i++) {
        expect_answer(base->scene, &base->batch, i,
                      ask_twin(base->scene, &base->batch, &base->batch.rows[i]),
                      as_laid_out(base->scene, base->answers[i], (layout){0}));
    }
}

Test(same_bits, from_the_one_item_twins) {
    vary(through_the_twins, 35, 100);
}

static void in_an_odd_float_mode(baseline *base) {
    /* With a subnormal direction, flushing to zero would make the row invalid. */
    row *tiny = &base->batch.rows[0];
    tiny->direction = vec3_of(vec_scale(vec_unit(VEC_OF(tiny->direction)), 0x1p-135));
    answer *wanted = ask_batch(base->scene, base->scene->context, &base->batch, PLAIN_LAYOUT);
    for (int mode = 0; mode < HOST_MODES; mode++) {
        expect_batch(base->scene, &base->batch,
                     (layout){.out_form = (tuff_position_form)(mode % 3), .host_mode = mode},
                     wanted);
    }
    free(wanted);
}

Test(same_bits, whatever_float_mode_the_host_has_set) {
    vary(in_an_odd_float_mode, 10, 60);
}

static void expect_in_a_like_scene(const baseline *base, scene_def def) {
    scene *other = scene_create(def);
    MUST(other->context,
         tuff_context_set_backend(other->context, tuff_context_backend(base->scene->context)));
    expect_batch(other, &base->batch, PLAIN_LAYOUT, base->answers);
    scene_destroy(other);
}

static void moved_by_whole_chunks(baseline *base) {
    scene_def def = base->scene->def;
    if (def.middle.x != WORLD_EDGE) {
        def.middle = (tuff_cell){-1000000000, WORLD_EDGE / 2 + 96, def.middle.z + 32};
        expect_in_a_like_scene(base, def);
    }
}

Test(same_bits, in_a_scene_moved_by_whole_chunks) {
    vary(moved_by_whole_chunks, 10, 200);
}

static void with_disguised_cubes(baseline *base) {
    scene_def def = base->scene->def;
    def.disguised = true;
    /* A plain cube and an overhanging one take different places in a tie with another block's
     * piece, at the same distance along a ray. */
    const query_kind kind = base->batch.kind;
    if (def.last_type <= LAST_CUBE || kind < QUERY_RAY || kind > QUERY_SPHERE_CAST) {
        expect_in_a_like_scene(base, def);
    }
}

Test(same_bits, when_cubes_are_disguised_as_partial_blocks) {
    vary(with_disguised_cubes, 16, 300);
}

static void on_the_general_path(baseline *base) {
    use_general_path(base->scene->context, true);
    expect_layout(base, PLAIN_LAYOUT);
    use_general_path(base->scene->context, false);
}

Test(same_bits, on_the_general_path) {
    vary(on_the_general_path, 35, 200);
}

/** Expects the general path's answers from a back end, and returns them. */
static answer *expect_general_answers(scene *s, const batch *b, size_t backend, layout how) {
    use_general_path(s->context, true);
    answer *wanted = ask_batch(s, s->context, b, PLAIN_LAYOUT);
    use_general_path(s->context, false);
    use_backend(s, backend);
    expect_batch(s, b, how, wanted);
    return wanted;
}

/** Of the blocks around a large box, the mover takes only samples. */
Test(same_bits, on_the_general_path_for_large_boxes) {
    for (uint64_t seed = 0; seed < seed_count(7); seed++) {
        scene *s = scene_create(scene_def_from_seed(seed));
        batch b = batch_random(s, QUERY_MOVE, 10);
        for (row *r = b.rows; r < b.rows + b.count; r++) {
            const vec half = vec_snap(random_vec(&s->random, 8, 11), 0.25);
            const int axis = random_int(&s->random, 0, 2);
            r->half = vec3_of(half);
            r->at.v[axis] += (axis == 0 ? -1 : 1) * half.v[axis] * random_int(&s->random, 0, 2);
        }
        for (int tick = 0; tick < 3; tick++) {
            answer *wanted = expect_general_answers(s, &b, seed + (size_t)tick, PLAIN_LAYOUT);
            for (size_t i = 0; i < b.count; i++) {
                const vec motion = random_vec(&s->random, i % 8 ? -3 : -90, 1);
                b.rows[i].direction = b.rows[i].velocity = vec3_of(motion);
                if (!(wanted[i].flags & TUFF_MOVE_INVALID)) {
                    b.rows[i].at = vec_snap(wanted[i].point, 0x1p-16);
                }
            }
            free(wanted);
        }
        free(b.rows);
        scene_destroy(s);
    }
}

/** A floor with wide pits, a few bumps, and cubes that hang at the height of heads. */
static void build_pitted_floor(scene *s) {
    generator *g = &s->random;
    scene_fill(s, VEC(0, 18, 0), VEC(63, 19, 63), STONE);
    for (int i = 0; i < 14; i++) {
        const vec corner = VEC(random_int(g, 0, 54), 19, random_int(g, 0, 54));
        scene_fill(s, corner, vec_add(corner, VEC(random_int(g, 3, 9), 0, random_int(g, 3, 9))),
                   TUFF_AIR);
    }
    for (int i = 0; i < 50; i++) {
        const vec cell = VEC(random_int(g, 0, 63), random_int(g, 20, 26), random_int(g, 0, 63));
        scene_fill(s, cell, cell, STONE);
    }
}

/** The quick pass sums up the cubes around these from several probes. */
Test(same_bits, on_the_general_path_for_wide_walkers) {
    for (uint64_t seed = 0; seed < seed_count(4); seed++) {
        scene *s = scene_create((scene_def){.seed = seed, .last_type = LAST_TYPE, .empty = true});
        generator *g = &s->random;
        row rows[100];
        const batch b = {.kind = QUERY_MOVE, .count = COUNT_OF(rows), .rows = rows};
        int grounded = 0;
        build_pitted_floor(s);
        for (row *r = rows; r < rows + b.count; r++) {
            *r = (row){.at = vec_snap(random_vec(g, 8, 56), 0.125),
                       .half = vec3_of(vec_snap(random_vec(g, 1.25, 3), 0.125)),
                       .layers = TUFF_LAYERS_ALL,
                       .mover = tuff_default_mover()};
            r->at.v[1] = 20 + r->half.y;
            r->mover.mode = seed % 2 ? TUFF_MODE_AXES : TUFF_MODE_SLIDE;
        }
        for (int tick = 0; tick < 20; tick++) {
            for (row *r = rows; r < rows + b.count; r++) {
                vec motion = vec_snap(random_vec(g, -0.5, 0.5), tick % 2 ? 0.125 : 0x1p-16);
                motion.v[1] = random_one_in(g, 5) ? 0.375 : -0.25;
                r->direction = r->velocity = vec3_of(motion);
            }
            const layout how = {.unused = tick % 3 ? OUT_ALL & ~(OUT_POINT | OUT_VELOCITY) : 0};
            answer *wanted = expect_general_answers(s, &b, (size_t)tick, how);
            for (size_t i = 0; i < b.count; i++) {
                rows[i].at = vec_snap(wanted[i].point, 0x1p-16);
                grounded += (wanted[i].flags & TUFF_MOVE_GROUNDED) != 0;
            }
            free(wanted);
        }
        cr_assert_gt(grounded, 500);
        scene_destroy(s);
    }
}

/** Random places seldom rest on a partial block, but boxes that have walked for a while do. */
Test(same_bits, on_the_general_path_after_walking) {
    for (uint64_t seed = 0; seed < seed_count(35); seed++) {
        scene *s = scene_create(scene_def_from_seed(seed));
        batch b = batch_random(s, QUERY_MOVE, 150);
        for (int tick = 0; tick < 20; tick++) {
            const layout how = {.unused = tick % 3 ? 0 : OUT_ALL & ~(OUT_POINT | OUT_VELOCITY)};
            answer *wanted = expect_general_answers(s, &b, (size_t)tick, how);
            for (size_t i = 0; i < b.count; i++) {
                static const double falls[] = {-1, -1, -0.125, -0.125, -0.125, -1e-5, 0, 0.25};
                vec motion = random_vec(&s->random, -0.4, 0.4);
                motion.v[1] = falls[random_int(&s->random, 0, 7)];
                motion = s->def.aligned ? vec_snap(motion, 0.125) : motion;
                b.rows[i].direction = b.rows[i].velocity = vec3_of(motion);
                if (!(wanted[i].flags & TUFF_MOVE_INVALID)) {
                    b.rows[i].at = scene_local(s, scene_place(s, wanted[i].point));
                }
            }
            free(wanted);
        }
        free(b.rows);
        scene_destroy(s);
    }
}

static void far_from_most_chunks(baseline *base) {
    scene_def def = base->scene->def;
    def.far_chunks = def.far_chunks ? 0 : 14;
    expect_in_a_like_scene(base, def);
}

Test(same_bits, with_or_without_a_larger_cluster_far_away) {
    vary(far_from_most_chunks, 11, 200);
}

/** Returns false if the row has no such field to spoil. */
static bool spoil(row *r, query_kind kind, int fault) {
    static const float not_finite[] = {NAN, INFINITY, -INFINITY};
    const bool casts = kind >= QUERY_RAY && kind <= QUERY_SPHERE_CAST;
    const bool round = kind == QUERY_SPHERE || kind == QUERY_SPHERE_CAST ||
                       r->shape == TUFF_COLLIDER_SPHERE || r->shape == TUFF_COLLIDER_CAPSULE;
    const bool boxy = kind == QUERY_BOX || kind == QUERY_CONTACTS || kind == QUERY_SENSE ||
                      kind == QUERY_BOX_CAST || kind >= QUERY_MOVE ||
                      r->shape == TUFF_COLLIDER_BOX || r->shape == TUFF_COLLIDER_TURNED_BOX;
    const float bad = not_finite[fault / 8 % 3];
    float *sizes[] = {&r->half.x, &r->half.y, &r->half.z};
    float *size = round ? &r->radius : sizes[fault % 3];
    if (r->shape >= TUFF_COLLIDER_CAPSULE && fault % 8 >= 4 && fault % 2) {
        r->axis.z = fault / 8 ? bad : -TUFF_MAX_SIZE - 1;
        r->rotation = (tuff_quat){0, fault / 8 ? bad : 0, 0, 0};
        return true;
    }
    switch (fault % 8) {
    case 0:
        r->at.v[fault % 3] = bad;
        return true;
    case 1:
        (kind == QUERY_SOUND ? &r->listener : &r->at)->v[fault % 3] = 1e12;
        return true;
    case 2:
        *size = bad;
        return round || boxy;
    case 3:
        *size = fault / 8 % 2 ? -0.5f : TUFF_MAX_SIZE + 1;
        return round || boxy;
    case 4:
        r->direction.y = bad;
        return casts || kind == QUERY_MOVE;
    case 5:
        r->direction = (tuff_vec3){casts ? 0 : TUFF_MAX_LENGTH + 1, 0, 0};
        return casts || kind == QUERY_MOVE;
    case 6:
        r->length = r->mover.step = bad;
        return casts || kind >= QUERY_MOVE;
    default:
        r->length = fault / 8 % 2 ? -1 : TUFF_MAX_LENGTH + 1;
        r->velocity.z = bad;
        return casts || kind >= QUERY_MOVE;
    }
}

static void with_bad_rows(baseline *base) {
    const query_kind kind = base->batch.kind;
    const answer invalid = {.flags = kind >= QUERY_MOVE ? TUFF_MOVE_INVALID : TUFF_HIT_INVALID};
    for (int fault = 0; fault < 24; fault++) {
        const size_t i = 3 * (size_t)fault + 1;
        row spoilt = base->batch.rows[i];
        spoilt.mover.edge_guard |= kind == QUERY_MOVE && fault % 3;
        if (!spoil(&spoilt, kind, fault)) {
            continue;
        }
        base->batch.rows[i] = spoilt;
        base->answers[i] = invalid;
        /* A twin's mover belongs to the call, so a bad one fails it before any row is read. */
        if (kind < QUERY_MOVE || isfinite(spoilt.mover.step)) {
            expect_answer(base->scene, &base->batch, i,
                          ask_twin(base->scene, &base->batch, &spoilt), invalid);
        }
    }
    for (tuff_position_form form = 0; form <= TUFF_FORM_EXACT; form++) {
        expect_layout(base, (layout){.form = form});
    }
    expect_layout(base, (layout){.unused = OUT_ALL});
}

Test(same_bits, beside_bad_rows_which_are_flagged) {
    vary(with_bad_rows, 12, 75);
}
