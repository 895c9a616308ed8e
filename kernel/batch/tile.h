/* A tile: up to TILE_ROWS checked rows, read once from the caller's arrays. Sources and collectors
 * reach rows by number and in any order, so each row's numbers lie in quads, which lanes can fetch
 * four words at a time. */
#ifndef TUFF_BATCH_TILE_H
#define TUFF_BATCH_TILE_H

#include "base/grid.h"
#include "base/tasks.h"
#include "tuff/layers.h"

typedef union quad {
    _Alignas(16) int32_t whole[4];
    float real[4];
} quad;

/** What asks. A point that travels is a ray. */
typedef enum collider_kind {
    COLLIDER_POINT,
    COLLIDER_BOX,
    COLLIDER_SPHERE,
    COLLIDER_CAPSULE,
    COLLIDER_TURNED,
    COLLIDER_KINDS,
    COLLIDER_INVALID = COLLIDER_KINDS
} collider_kind;

/** The horizon of a row that needs no more candidates. */
#define ROW_FINISHED (-1.0f)
/** Lets a hit at exactly the length through, whatever the rounding. */
#define REACH_OF(length) ((length) * (1.0f + 0x1p-22f) + 0x1p-22f)

typedef struct tile {
    /** The row's signed chunk; then the classes of plain cube that its layer rule turns down. All
     *  else is measured from this chunk's corner. */
    _Alignas(64) quad chunk[TILE_BUFFER];
    /** Its centre in grid steps, in that chunk or within a few blocks of it. */
    quad center[TILE_BUFFER];
    /** Half the size of its bounds, in blocks and on the grid; then its radius. */
    quad extent[TILE_BUFFER];
    /** For paths alone: a unit direction; then the length. */
    quad direction[TILE_BUFFER];
    /** The direction's inverse; then the horizon, a distance past which nothing matters. Collectors
     *  bring it in as they find things. Rows that do not travel have a horizon too, of zero. */
    quad inverse[TILE_BUFFER];
    /** For capsules alone, the axis and the radius; for turned boxes, their own half extents. */
    quad shape[TILE_BUFFER];
    quad rotation[TILE_BUFFER]; /**< For turned boxes alone: a quaternion, of a length near one. */
    int32_t kind[TILE_BUFFER];
    /** Set only where the scene says that rows have their own. */
    tuff_layers layers[TILE_BUFFER], mask[TILE_BUFFER];
    tuff_entity ignore[TILE_BUFFER];
    const tuff_world *world[TILE_BUFFER];
} tile;

/** Some of a tile's rows. So that a whole vector can be read, call pad_list() before using it. */
typedef struct row_list {
    int count;
    _Alignas(64) int32_t rows[TILE_BUFFER];
} row_list;

static inline float *horizon_of(tile *rows, int32_t row) {
    return &rows->inverse[row].real[3];
}

#endif
