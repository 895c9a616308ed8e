/* A world beside a model of it that shares nothing: plain arrays for a few far-apart areas. */
#ifndef TESTS_WORLD_MIRROR_H
#define TESTS_WORLD_MIRROR_H

#include "world/types.h"
#include "world/world.h"

/** One at the origin, one far from it, and one at each end of the world. */
#define AREAS 4
#define AREA_CHUNKS 3
#define AREA_CELLS (AREA_CHUNKS * DIM)

typedef struct area {
    tuff_block ids[AREA_CELLS][AREA_CELLS][AREA_CELLS]; /**< By X, Y and Z. */
    bool loaded[AREA_CHUNKS][AREA_CHUNKS][AREA_CHUNKS];
} area;

typedef struct mirror {
    tuff_context *context;
    tuff_world *world;
    area areas[AREAS];
} mirror;

/** A cell of an area, counted from its corner. */
tuff_cell area_cell(int number, const int64_t at[3]);
tuff_chunk area_chunk(int number, const int64_t at[3]);

/** Sets a cell of the model alone. */
void model_set(area *model, const int64_t at[3], tuff_block id);
/** Makes one random edit, of any kind, to the world, and to the model if that succeeds. */
tuff_status mirror_edit(mirror *pair, generator *random);
/** The same for a paste. The two may be one. */
tuff_status mirror_paste(mirror *target, const mirror *source, generator *random);
/** Asserts that the world has the model's ids, loaded chunks and hash. */
void mirror_compare(const mirror *pair);
/** Asserts that every bitmap, flag and packed list follows from the model's ids. */
void mirror_audit(const mirror *pair);

#endif
