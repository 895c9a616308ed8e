#include <stdlib.h>
#include <string.h>

#include "crowds/crowd.h"

#define ROWS 140
#define MOST 40

static double distance_to(const crowd *c, vec point, size_t row) {
    const vec offset = vec_sub(center_of(c, row), point), half = half_of(c, row);
    vec apart;
    for (int a = 0; a < 3; a++) {
        apart.v[a] = fmax(fabs(offset.v[a]) - half.v[a], 0);
    }
    return vec_length(apart);
}

typedef struct answer {
    uint32_t found;
    const tuff_entity *entity;
    const float *distance;
} answer;

static void check_list(const crowd *c, const tuff_filter *filter, size_t row,
                       const tuff_point *point, uint32_t count, double limit, answer got) {
    for (size_t i = 0, at = 0; i < count; i++) {
        if (i >= got.found) {
            cr_assert(got.entity[i] == TUFF_NO_ENTITY && got.distance[i] == limit);
            continue;
        }
        cr_assert(tuff_entities_find(c->entities, got.entity[i], &at) &&
                  filter_shows(c, filter, row, at) && got.entity[i] != point->ignore);
        cr_assert(got.distance[i] <= limit &&
                  fabs(got.distance[i] - distance_to(c, VEC_OF(point->position), at)) <=
                      1e-6 * got.distance[i]);
        cr_assert(i == 0 || got.distance[i - 1] < got.distance[i] ||
                  (got.distance[i - 1] == got.distance[i] && got.entity[i - 1] < got.entity[i]));
    }
    const double bound = (got.found == count ? got.distance[count - 1] : limit) * (1 - 1e-6);
    for (size_t other = 0; other < c->view.count; other++) {
        const tuff_entity id = c->view.id[other];
        if (fabs(c->view.x[other] - point->position.x) > bound + c->view.half_x[other] ||
            id == point->ignore || !filter_shows(c, filter, row, other)) {
            continue;
        }
        const double distance = distance_to(c, VEC_OF(point->position), other);
        bool fine = distance >= bound &&
                    (distance > 0 || (got.found == count && id > got.entity[count - 1]));
        for (size_t i = 0; i < got.found; i++) {
            fine |= got.entity[i] == id;
        }
        if (!fine) {
            cr_assert_fail("crowd %d, row %zu: it missed row %zu", c->seed, row, other);
        }
    }
}

static void check_nearest(crowd *c) {
    static tuff_dvec3 places[ROWS];
    static tuff_entity ignored[ROWS], ids[ROWS * MOST], twin_ids[MOST];
    static float limits[ROWS], distances[ROWS * MOST], twin_distances[MOST];
    static uint32_t found[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        places[row] = dvec3_of(place_near_member(c, row % 4 == 0 ? 0 : row % 4 == 1 ? 300 : 3));
        ignored[row] = c->view.id[random_bits(&c->random) % c->view.count];
        limits[row] = row % 3 == 0 ? TUFF_MAX_SIZE : (float)random_int(&c->random, 0, 12);
    }
    const uint32_t count = (uint32_t)random_int(&c->random, 1, c->seed % 4 ? 4 : MOST);
    const tuff_nearest_def def = {sizeof def, count, 0, limits};
    tuff_filter filter = random_filter(c, ROWS);
    if (c->seed % 2) {
        /* Few are on one layer, so that the batch gets a store of its own. */
        filter = (tuff_filter){.layers = TUFF_LAYERS(1), .sensors = filter.sensors};
    }
    OK(tuff_find_nearest(c->context, c->entities,
                         &(tuff_points){ROWS, tuff_positions_interleaved(places, 0), ignored}, &def,
                         &filter,
                         &(tuff_nearest){sizeof(tuff_nearest), NULL, found, ids, distances}));
    for (size_t row = 0; row < ROWS; row += 3) {
        check_list(c, &filter, row, &(tuff_point){places[row], ignored[row]}, count, limits[row],
                   (answer){found[row], ids + row * count, distances + row * count});
        row += row % 2;
    }
    OK(tuff_find_nearest_to_point(
        c->context, c->entities, &(tuff_point){places[0], ignored[0]}, &def, &filter,
        &(tuff_nearest){sizeof(tuff_nearest), NULL, NULL, twin_ids, twin_distances}));
    for (size_t i = 0; i < count; i++) {
        cr_assert(ids[i] == twin_ids[i] && distances[i] == twin_distances[i]);
    }
}

Test(nearest, they_are_those_of_brute_force) {
    check_crowds(check_nearest);
}

Test(nearest, bad_rows_are_flagged_and_bad_calls_refused) {
    crowd *c = crowd_create(FIELD, 1);
    const tuff_dvec3 center = dvec3_of(center_of(c, 0)),
                     above = {center.x, center.y + 2.875, center.z};
    const tuff_dvec3 places[] = {center, above, above, {NAN, 0, 0}, center, center};
    const float limits[] = {0, 2, 1.999f, 1, -1, 5000};
    uint8_t flags[COUNT_OF(places)];
    tuff_nearest_def def = tuff_default_nearest_def();
    tuff_nearest out = tuff_default_nearest();
    def.limits = limits;
    out.flags = flags;
    const tuff_points points = {COUNT_OF(places), tuff_positions_interleaved(places, 0), NULL};
    OK(tuff_find_nearest(c->context, c->entities, &points, &def, NULL, &out));
    const uint8_t wanted[] = {TUFF_HIT | TUFF_HIT_INSIDE, TUFF_HIT,         0,
                              TUFF_HIT_INVALID,           TUFF_HIT_INVALID, TUFF_HIT_INVALID};
    cr_assert_arr_eq(flags, wanted, sizeof flags);

    cr_assert(tuff_find_nearest_to_point(c->context, c->entities, &(tuff_point){places[3], 0}, NULL,
                                         NULL, &out) &&
              strstr(tuff_context_error(c->context), "position"));
    cr_assert(
        tuff_find_nearest(c->context, c->entities, &points, &(tuff_nearest_def){0}, NULL, &out) &&
        strstr(tuff_context_error(c->context), "tuff_default_nearest_def"));
    cr_assert(tuff_find_nearest(c->context, c->entities, &points, NULL, NULL, &(tuff_nearest){0}) &&
              strstr(tuff_context_error(c->context), "tuff_default_nearest()"));
    def.max_hits = TUFF_MAX_NEAREST + 1;
    cr_assert(tuff_find_nearest(c->context, c->entities, &points, &def, NULL, &out) &&
              strstr(tuff_context_error(c->context), "count"));
    crowd_destroy(c);
}
