/* The input is a script of edits and queries. Two players follow it, each with a back end and a
 * world of its own, and must agree on every bit after every step. */
#ifndef TESTS_FUZZ_BACKENDS_H
#define TESTS_FUZZ_BACKENDS_H

#include "fuzz/fuzz.h"

enum { MOST_ROWS = 40, MOST_LISTED = 64, BLOCK_TYPES = 12 };

/** Room for the outputs of any call. It is cleared before each step and compared as bytes. */
typedef struct outcome {
    tuff_status status;
    uint64_t count, hash;
    tuff_stage_counts stages;
    uint8_t flags[MOST_LISTED], part[MOST_LISTED];
    uint16_t move_flags[MOST_LISTED];
    float distance[MOST_LISTED];
    tuff_dvec3 point[MOST_LISTED];
    tuff_vec3 normal[MOST_LISTED], velocity[MOST_LISTED];
    tuff_cell cell[MOST_LISTED];
    tuff_block block[MOST_LISTED];
    tuff_entity entity[MOST_LISTED], other[MOST_LISTED];
    uint32_t row[MOST_LISTED];
    tuff_layers layers[MOST_LISTED];
} outcome;

typedef struct player {
    const uint8_t *script, *end;
    uint64_t noise; /**< If not zero, bytes come from this generator instead of the script. */
    tuff_cell origin;
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    outcome out;
} player;

/* Most values lie on a coarse grid, so that things touch exactly. A few are any bits at all. Draw
 * one in each statement: C leaves the order within one to the compiler. */

/** Zero once the script has run out. */
uint8_t draw_byte(player *self);
/** Usually from -`reach` to `reach`. */
float draw_number(player *self, float reach);
tuff_vec3 draw_vector(player *self, float reach);
float draw_size(player *self, float reach);
tuff_vec3 draw_half(player *self);
tuff_dvec3 draw_place(player *self);
tuff_layers draw_layers(player *self, tuff_layers usual);
/** One of the store's entities, or none. */
tuff_entity draw_entity(player *self);

tuff_status play_edit(player *self);
tuff_status play_query(player *self);

#endif
