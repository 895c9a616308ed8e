/* Seeded crowds, laid out in the ways that strain an index, and brute force to check them by. All
 * their numbers are multiples of 1/64, so doubles hold sums exactly and many boxes just touch. */
#ifndef TESTS_CROWDS_CROWD_H
#define TESTS_CROWDS_CROWD_H

#include <criterion/criterion.h>

#include "support/common.h"

#define OK(call) MUST(c->context, call)

typedef enum layout {
    FIELD,
    SPARSE,
    ARENAS,
    WORLD_APART,
    SEAM,
    TOWER,
    HEAP,
    LINE,
    CLOUD,
    LAYOUTS
} layout;

typedef struct crowd {
    tuff_context *context;
    tuff_entities *entities;
    tuff_entity_view view;
    generator random;
    layout layout;
    int seed;
    double side;
} crowd;

/** The seed also picks the layout, whether sizes, kinds and layers vary, and where it all lies. */
crowd *crowd_create(int seed, size_t count);
void crowd_destroy(crowd *c);
/** Runs a check on crowds of every layout, once on each back end. */
void check_crowds(void (*check)(crowd *c));

vec center_of(const crowd *c, size_t row);
vec half_of(const crowd *c, size_t row);
/** A place within `reach` of a member. */
vec place_near_member(crowd *c, double reach);
/** The least overlap on any axis, below zero where they are apart. */
double overlap_of(vec center, vec half, vec other_center, vec other_half);
bool rows_accept(const crowd *c, size_t one, size_t other);
/** Gives the filter, whose arrays last until the next call, a rule for the batch or for each row.
 */
tuff_filter random_filter(crowd *c, size_t rows);
bool filter_shows(const crowd *c, const tuff_filter *filter, size_t row, size_t entity);

#endif
