/* A seeded scene, built twice: in Tuff, and in the oracle's model. Its local coordinates are the
 * model's, and the action is around SCENE_MIDDLE, where chunks of every size meet. */
#ifndef TESTS_SUPPORT_SCENE_H
#define TESTS_SUPPORT_SCENE_H

#include "support/palette.h"

#define SCENE_MIDDLE 32

typedef struct scene_def {
    uint64_t seed;
    tuff_cell middle; /**< Where SCENE_MIDDLE lies in the world: a multiple of 32. */
    int last_type;
    size_t bodies;
    bool empty;     /**< No blocks to begin with. */
    bool aligned;   /**< Bodies and rows lie on a coarse grid, so that many touch exactly. */
    bool disguised; /**< See palette_disguise(). */
    int far_chunks; /**< The side of a cube of chunks, with bodies, millions of blocks away. */
} scene_def;

typedef struct scene {
    scene_def def;
    generator random;
    tuff_context *context;
    tuff_blocks *blocks;
    tuff_world *world;
    tuff_entities *entities;
    model model;
} scene;

/** A different mix of options for each seed. */
scene_def scene_def_from_seed(uint64_t seed);

scene *scene_create(scene_def def);
void scene_destroy(scene *s);

tuff_cell scene_cell(const scene *s, vec local);
tuff_dvec3 scene_place(const scene *s, vec local);
vec scene_local(const scene *s, tuff_dvec3 place);
bool scene_in_world(const scene *s, vec local);

/** Fills between two local cells, both included, as far as the world and the model reach. */
void scene_fill(scene *s, vec from, vec to, int id);
/** Makes one random edit of any kind to the world. */
void scene_edit_world(scene *s);
/** Moves, resizes, removes and adds some bodies, and commits. */
void scene_edit_bodies(scene *s);

/** A place near the middle that doubles hold exactly, even at the world's edge. */
vec scene_random_place(scene *s, double spread);
/** Mostly the default, and otherwise a few low layers, none or all. */
tuff_layers scene_random_layers(scene *s);
tuff_layers scene_random_mask(scene *s);

#endif
