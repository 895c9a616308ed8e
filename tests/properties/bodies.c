#include <criterion/criterion.h>
#include <string.h>

#include "properties/trial.h"

#define BODIES 250
#define ROOM ((size_t)BODIES * BODIES)

typedef void (*body_check)(scene *s);

static void check_many_scenes(body_check check) {
    for (uint64_t seed = 0; seed < seed_count(21); seed++) {
        scene_def def = scene_def_from_seed(seed);
        def.empty = true;
        def.last_type = STONE;
        def.bodies = seed % 4 ? BODIES : seed % BODIES;
        scene *s = scene_create(def);
        for (size_t round = 0; round < 4; round++) {
            const char *backend = tuff_backend_name((seed + round) % tuff_backend_count());
            MUST(s->context, tuff_context_set_backend(s->context, backend));
            check(s);
            scene_edit_bodies(s);
        }
        scene_destroy(s);
    }
}

static bool are_a_pair(const model_body *a, const model_body *b, double margin) {
    const convex box = {vec_sub(a->center, a->half), vec_add(a->center, a->half), NULL};
    return a != b && materials_interact(a->material, b->material) &&
           convex_gap(&box, &(probe){.center = b->center, .half = b->half}) < margin - TOUCH;
}

static size_t body_index(const scene *s, tuff_entity id) {
    size_t i = 0;
    while (i < s->model.body_count && s->model.bodies[i].id != id) {
        i++;
    }
    cr_assert_lt(i, s->model.body_count, "scene %d: it lists a stranger", (int)s->def.seed);
    return i;
}

static uint32_t first_rows[ROOM], second_rows[ROOM];
static tuff_entity firsts[ROOM], seconds[ROOM];
static bool listed[BODIES][BODIES];

/** Marks each entry in `listed`, once it is found to be a true pair and no repeat. */
static void mark_entries(const scene *s, const tuff_pairs *pairs, double margin) {
    const tuff_entity_view view = tuff_entities_view(s->entities);
    memset(listed, 0, sizeof listed);
    for (size_t i = 0; i < pairs->count; i++) {
        cr_assert(view.id[first_rows[i]] == firsts[i] && view.id[second_rows[i]] == seconds[i]);
        size_t a = body_index(s, firsts[i]), b = body_index(s, seconds[i]);
        cr_assert(!listed[a][b] && are_a_pair(&s->model.bodies[a], &s->model.bodies[b], margin),
                  "scene %d: bodies %zu and %zu are no new pair", (int)s->def.seed, a, b);
        listed[a][b] = true;
    }
}

static void check_pairs(scene *s) {
    tuff_pairs pairs = {ROOM, 0, first_rows, second_rows, firsts, seconds};
    MUST(s->context, tuff_find_pairs(s->context, s->entities, &pairs));
    mark_entries(s, &pairs, TOUCH / 4);
    for (size_t i = 0; i < pairs.count; i++) {
        cr_assert_lt(first_rows[i], second_rows[i]);
    }
    for (size_t a = 0; a < s->model.body_count; a++) {
        for (size_t b = 0; b < a; b++) {
            if (!listed[a][b] && !listed[b][a] &&
                are_a_pair(&s->model.bodies[a], &s->model.bodies[b], -TOUCH / 4)) {
                cr_assert_fail("scene %d: it missed bodies %zu and %zu", (int)s->def.seed, a, b);
            }
        }
    }
}

Test(oracle, pairs) {
    check_many_scenes(check_pairs);
}

static void check_neighbors(scene *s) {
    static uint32_t counts[2 * BODIES];
    tuff_neighbor_def def = {.cap = (uint32_t)random_int(&s->random, 1, 12)};
    def.margin = s->def.far_chunks ? 0 : (float)random_int(&s->random, 0, 2) / 2;
    tuff_pairs pairs = {ROOM, 0, first_rows, second_rows, firsts, seconds};
    MUST(s->context, tuff_find_neighbors(s->context, s->entities, &def, counts, &pairs));
    mark_entries(s, &pairs, def.margin + TOUCH / 4);
    for (size_t i = 1; i < pairs.count; i++) {
        cr_assert_leq(first_rows[i - 1], first_rows[i]);
    }
    for (size_t a = 0; a < s->model.body_count; a++) {
        uint32_t found = 0, sure = 0;
        for (size_t b = 0; b < s->model.body_count; b++) {
            found += listed[a][b];
            sure += are_a_pair(&s->model.bodies[a], &s->model.bodies[b], def.margin - TOUCH / 4);
        }
        size_t own_row = 0;
        cr_assert(tuff_entities_find(s->entities, s->model.bodies[a].id, &own_row));
        cr_assert(counts[own_row] == found && found <= def.cap &&
                      (found == def.cap || found >= sure),
                  "scene %d: body %zu has %u of %u neighbours", (int)s->def.seed, a, found, sure);
    }
}

Test(oracle, neighbors) {
    check_many_scenes(check_neighbors);
}

typedef struct visit {
    tuff_entity area, entity;
} visit;

/** Who is in which area, going by the events alone. */
static visit visits[ROOM];
static size_t visit_count;

static size_t find_visit(tuff_entity area, tuff_entity entity) {
    size_t i = 0;
    while (i < visit_count && (visits[i].area != area || visits[i].entity != entity)) {
        i++;
    }
    return i;
}

static void follow_events(scene *s) {
    static uint8_t entered[ROOM];
    tuff_area_events events = {ROOM, 0, firsts, seconds, entered};
    MUST(s->context, tuff_take_area_events(s->context, s->entities, &events));
    for (size_t i = 0; i < events.count; i++) {
        size_t place = find_visit(firsts[i], seconds[i]);
        cr_assert_eq(entered[i], place == visit_count, "scene %d: a false event", (int)s->def.seed);
        if (entered[i]) {
            visits[visit_count++] = (visit){firsts[i], seconds[i]};
        } else {
            visits[place] = visits[--visit_count];
        }
    }
}

static void check_area_events(scene *s) {
    static uint64_t last_seed;
    visit_count = s->def.seed == last_seed ? visit_count : 0;
    last_seed = s->def.seed;
    follow_events(s);
    size_t found = 0;
    for (size_t i = 0; i < s->model.body_count * s->model.body_count; i++) {
        const model_body *area = &s->model.bodies[i / s->model.body_count];
        const model_body *guest = &s->model.bodies[i % s->model.body_count];
        if (area->material.sensor && !guest->material.sensor &&
            are_a_pair(area, guest, TOUCH / 4)) {
            bool inside = find_visit(area->id, guest->id) < visit_count;
            cr_assert(inside || !are_a_pair(area, guest, -TOUCH / 4), "an entry is missing");
            found += inside;
        }
    }
    cr_assert_eq(found, visit_count, "scene %d: an exit is missing", (int)s->def.seed);
}

Test(oracle, area_events) {
    check_many_scenes(check_area_events);
}

/** How far the box is above the plane that it is furthest above. */
static double height_above(const tuff_camera *camera, vec center, vec half) {
    double height = -INFINITY;
    const convex box = {vec_sub(center, half), vec_add(center, half), NULL};
    for (size_t i = 0; i < camera->plane_count; i++) {
        vec down = vec_scale(VEC_OF(camera->planes[i].normal), -1);
        height =
            fmax(height, convex_gap_along(&box, &(probe){0}, down) - camera->planes[i].distance);
    }
    return height;
}

static void check_culling(scene *s) {
    tuff_plane planes[TUFF_MAX_CAMERA_PLANES];
    tuff_camera camera = {scene_place(s, scene_random_place(s, 10)), planes, 0, 0};
    camera.plane_count = (size_t)random_int(&s->random, 0, TUFF_MAX_CAMERA_PLANES);
    camera.render_mask = scene_random_mask(s);
    for (size_t i = 0; i < camera.plane_count; i++) {
        planes[i].normal = vec3_of(random_vec(&s->random, -1, 1));
        planes[i].distance = (float)random_real(&s->random, -1, 20);
    }
    tuff_visible visible = {ROOM, 0, first_rows, firsts};
    MUST(s->context, tuff_cull_entities(s->context, s->entities, &camera, &visible));
    const tuff_entity_view view = tuff_entities_view(s->entities);
    size_t next = 0;
    for (size_t i = 0; i < view.count; i++) {
        vec center = vec_sub(VEC(view.x[i], view.y[i], view.z[i]), VEC_OF(camera.origin));
        vec half = VEC(view.half_x[i], view.half_y[i], view.half_z[i]);
        double height = view.render_layers[i] & camera.render_mask
                            ? INFINITY
                            : height_above(&camera, center, half);
        double doubt = ACCURACY + 2e-6 * (vec_length(center) + vec_length(half));
        bool shown = next < visible.count && first_rows[next] == i && firsts[next] == view.id[i];
        cr_assert(shown ? height < doubt : height > -doubt, "scene %d, row %zu", (int)s->def.seed,
                  i);
        next += shown;
    }
    cr_assert_eq(next, visible.count);
}

Test(oracle, culling) {
    check_many_scenes(check_culling);
}
