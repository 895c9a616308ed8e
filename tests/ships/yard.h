/* Builds the grids, props and ships of the tests. The fixture's store keeps them. */
#ifndef TESTS_SHIPS_YARD_H
#define TESTS_SHIPS_YARD_H

#include "kernel/fixture.h"

#define UPRIGHT ((tuff_quat){0, 0, 0, 1})
#define WEDGE_SIZE 6.0f

tuff_quat turn_about(vec axis, double degrees);
tuff_quat random_turn(generator *g);
vec turned(tuff_quat by, vec v);
vec unturned(tuff_quat by, vec v);

/** The caller destroys these. */
tuff_world *box_grid(tuff_cell from, tuff_cell to, int id);
/** It rises from the origin towards +X at 45 degrees, and is as wide as it is long. */
tuff_prop *wedge_prop(void);
/** Scatters blocks up to `last` through the cells from 0 to `size` - 1, and notes them in `known`
 *  unless that is NULL. */
void scatter_blocks(generator *g, tuff_world *grid, int size, int one_in, int last, model *known);

typedef struct pose {
    vec at;
    tuff_quat rotation;
} pose;

vec in_world(pose ship, vec point);
/** A collider in a ship's frame, for the oracle. */
probe probe_in(pose ship, const tuff_collider *c);
/** An empty model with the fixture's types. */
model *model_of_palette(void);
void release_model(model *known);

/** Adds a ship, and commits. */
tuff_entity launch(tuff_entity_kind kind, const tuff_world *grid, const tuff_prop *prop,
                   tuff_dvec3 at, tuff_quat rotation);
void move_to(tuff_entity id, vec at);
/** Sets a ship's velocity and spin, and commits. */
void steer(tuff_entity id, tuff_vec3 velocity, tuff_vec3 spin);
size_t row_of(tuff_entity id);
tuff_dvec3 place_of(tuff_entity id);
unsigned flags_of(tuff_entity id);
/** One of any kind, within `reach` of a point and heading roughly for it. */
tuff_collider random_collider(generator *g, vec around, double reach);

#endif
