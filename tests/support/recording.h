/* Each function makes some calls, and folds every bit of their answers into a hash. */
#ifndef TESTS_SUPPORT_RECORDING_H
#define TESTS_SUPPORT_RECORDING_H

#include "support/batch.h"

uint64_t record_batch(uint64_t hash, const scene *s, tuff_context *context, const batch *b);
/** Pairs, neighbours, their depths and what a camera sees, in the order given. */
uint64_t record_pairs(uint64_t hash, tuff_context *context, const tuff_entities *entities);
/** A game's ticks: an edit, a step, pairs and area events; and then the state that they leave. */
uint64_t record_ticks(uint64_t hash, scene *s, int ticks);
/** A short game with lifts, crates, sleepers and a crowd that is pushed apart. */
uint64_t record_playground(uint64_t hash, uint64_t seed, const char *backend);
/** Adds a turned grid, which the scene's model knows nothing of. Not for the world's edge. */
void launch_ship(scene *s);
/** The bytecode of a shape made from a random mesh, and points and rays on it. */
uint64_t record_shape(uint64_t hash, tuff_context *context, uint64_t seed);

#endif
