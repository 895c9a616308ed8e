/* The index finds what brute force finds. */
#include <stdlib.h>

#include "crowds/crowd.h"

#define ROWS 150
#define ROOM 200000
#define TOUCH ((double)TUFF_TOUCH)

static uint32_t firsts[ROOM], seconds[ROOM];

static uint64_t mark_of(uint32_t first, uint32_t second) {
    return hash_bytes(0, (const uint32_t[]){first, second}, 2 * sizeof first);
}

static void check_pairs(crowd *c) {
    tuff_pairs pairs = {.capacity = ROOM, .first_row = firsts, .second_row = seconds};
    OK(tuff_find_pairs(c->context, c->entities, &pairs));
    cr_assert_leq(pairs.count, ROOM);
    uint64_t sum = 0;
    for (size_t i = 0; i < pairs.count; i++) {
        sum += mark_of(firsts[i], seconds[i]);
    }
    size_t count = 0;
    for (uint32_t one = 0; one < c->view.count; one++) {
        for (uint32_t other = one + 1; other < c->view.count; other++) {
            if (fabs(c->view.x[one] - c->view.x[other]) <
                    c->view.half_x[one] + c->view.half_x[other] &&
                rows_accept(c, one, other) &&
                overlap_of(center_of(c, one), half_of(c, one), center_of(c, other),
                           half_of(c, other)) >= TOUCH) {
                count++;
                sum -= mark_of(one, other);
            }
        }
    }
    cr_assert(count == pairs.count && sum == 0, "crowd %d: %zu pairs for %zu", c->seed, pairs.count,
              count);
}

Test(index, pairs_are_those_of_brute_force) {
    check_crowds(check_pairs);
}

static void check_neighbors(crowd *c) {
    static uint32_t counts[2000];
    const tuff_neighbor_def def = {c->seed % 2 ? 5 : UINT32_MAX, (float)(c->seed % 4) * 1.5f};
    OK(tuff_find_neighbors(c->context, c->entities, &def, counts, NULL));
    for (size_t one = 0; one < c->view.count; one += 11) {
        uint32_t count = 0;
        for (size_t other = 0; other < c->view.count; other++) {
            count += other != one && count < def.cap && rows_accept(c, one, other) &&
                     overlap_of(center_of(c, one), half_of(c, one), center_of(c, other),
                                half_of(c, other)) +
                             def.margin >=
                         TOUCH;
        }
        cr_assert(counts[one] == count, "crowd %d, row %zu: %u for %u", c->seed, one, counts[one],
                  count);
    }
}

Test(index, neighbors_are_those_of_brute_force) {
    check_crowds(check_neighbors);
}

typedef struct askers {
    tuff_dvec3 centers[ROWS];
    tuff_vec3 halves[ROWS], directions[ROWS];
    float lengths[ROWS], distances[ROWS];
    tuff_entity ignored[ROWS], found[ROWS];
    uint8_t flags[ROWS];
} askers;

static void make_askers(crowd *c, askers *rows) {
    for (size_t row = 0; row < ROWS; row++) {
        const double largest = random_one_in(&c->random, 30)  ? TUFF_MAX_SIZE
                               : random_one_in(&c->random, 8) ? 12
                                                              : 0.5;
        const double size = random_real(&c->random, 0, largest);
        const vec center =
            place_near_member(c, random_one_in(&c->random, 6) ? 20000 : 2 + 2 * size);
        const vec half = vec_snap(random_vec(&c->random, 0, size), 1.0 / 64);
        vec direction = random_one_in(&c->random, 2) ? random_vec(&c->random, -1, 1)
                                                     : vec_sub(place_near_member(c, 1), center);
        direction.v[1] *= random_one_in(&c->random, 4) ? 0 : 1;
        direction.v[0] *= random_one_in(&c->random, 8) ? 0 : 1;
        direction.v[2] += vec_length(direction) == 0;
        rows->centers[row] = dvec3_of(center);
        rows->halves[row] = vec3_of(vec_add(half, VEC(0x1p-7, 0x1p-7, 0x1p-7)));
        rows->directions[row] = vec3_of(direction);
        rows->lengths[row] =
            random_one_in(&c->random, 3) ? TUFF_MAX_LENGTH : (float)random_real(&c->random, 0, 60);
        rows->ignored[row] = c->view.id[random_bits(&c->random) % c->view.count];
    }
}

static void check_overlaps(crowd *c) {
    static askers rows;
    make_askers(c, &rows);
    const tuff_filter filter = random_filter(c, ROWS);
    const tuff_boxes boxes = {.count = ROWS,
                              .center = tuff_positions_interleaved(rows.centers, 0),
                              .halves = tuff_vectors_interleaved(rows.halves, 0),
                              .ignore = rows.ignored};
    OK(tuff_overlap_boxes(c->context, NULL, c->entities, &boxes, &filter,
                          &(tuff_hits){.entity = rows.found}));
    for (size_t row = 0; row < ROWS; row++) {
        tuff_entity first = TUFF_NO_ENTITY;
        for (size_t i = 0; i < c->view.count && !first; i++) {
            const bool meets = overlap_of(VEC_OF(rows.centers[row]), VEC_OF(rows.halves[row]),
                                          center_of(c, i), half_of(c, i)) > TOUCH;
            first = meets && filter_shows(c, &filter, row, i) && c->view.id[i] != rows.ignored[row]
                        ? c->view.id[i]
                        : first;
        }
        cr_assert(rows.found[row] == first, "crowd %d, row %zu", c->seed, row);
    }
}

Test(index, an_overlap_names_the_first_row_that_brute_force_finds) {
    check_crowds(check_overlaps);
}

/** When a point that travels from the origin is first in a box. */
static double entry_time(vec center, vec half, vec unit) {
    const double at[3] = {center.v[0], center.v[1], center.v[2]},
                 reach[3] = {half.v[0], half.v[1], half.v[2]},
                 speed[3] = {unit.v[0], unit.v[1], unit.v[2]};
    double enter = 0, leave = INFINITY;
    for (int a = 0; a < 3; a++) {
        if (reach[a] <= 0 || (speed[a] == 0 && fabs(at[a]) >= reach[a])) {
            return INFINITY;
        }
        if (speed[a] != 0) {
            const double level = at[a] / speed[a], spread = reach[a] / fabs(speed[a]);
            enter = level - spread > enter ? level - spread : enter;
            leave = level + spread < leave ? level + spread : leave;
        }
    }
    return enter < leave ? enter : INFINITY;
}

/** The first hit lies between those on boxes a little larger and a little smaller. */
static void check_distance(const crowd *c, const tuff_filter *filter, const askers *rows,
                           size_t row, vec half) {
    const vec direction = VEC_OF(rows->directions[row]),
              unit = vec_scale(direction, 1 / vec_length(direction));
    double earliest = rows->lengths[row], latest = earliest;
    for (size_t i = 0; i < c->view.count; i++) {
        if (filter_shows(c, filter, row, i) && c->view.id[i] != rows->ignored[row]) {
            const vec center = vec_sub(center_of(c, i), VEC_OF(rows->centers[row])),
                      both = vec_add(half, half_of(c, i));
            const double doubt = 1e-4 + 2e-6 * vec_length(center),
                         early = entry_time(center, vec_add(both, VEC(doubt, doubt, doubt)), unit);
            if (early < latest) {
                earliest = fmin(earliest, early);
                latest =
                    fmin(latest, entry_time(center, vec_sub(both, VEC(doubt, doubt, doubt)), unit));
            }
        }
    }
    cr_assert(rows->distances[row] >= earliest && rows->distances[row] <= latest,
              "crowd %d, row %zu: %g is not from %g to %g", c->seed, row,
              (double)rows->distances[row], earliest, latest);
}

static void check_paths(crowd *c) {
    static askers rows;
    make_askers(c, &rows);
    const tuff_filter filter = random_filter(c, ROWS);
    const tuff_hits hits = {.distance = rows.distances};
    const tuff_box_casts casts = {.count = ROWS,
                                  .origin = tuff_positions_interleaved(rows.centers, 0),
                                  .direction = tuff_vectors_interleaved(rows.directions, 0),
                                  .lengths = rows.lengths,
                                  .halves = tuff_vectors_interleaved(rows.halves, 0),
                                  .ignore = rows.ignored};
    OK(tuff_cast_boxes(c->context, NULL, c->entities, &casts, &filter, &hits));
    for (size_t row = 0; row < ROWS; row++) {
        check_distance(c, &filter, &rows, row, VEC_OF(rows.halves[row]));
    }
    const tuff_rays rays = {ROWS, casts.origin, casts.direction, 0, rows.lengths, rows.ignored};
    OK(tuff_cast_rays(c->context, NULL, c->entities, &rays, &filter, &hits));
    for (size_t row = 0; row < ROWS; row++) {
        check_distance(c, &filter, &rows, row, VEC(0, 0, 0));
    }
}

Test(index, rays_and_casts_stop_where_brute_force_does) {
    check_crowds(check_paths);
}
