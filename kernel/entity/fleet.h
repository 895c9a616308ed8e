/* The store's ships: the few rows that have a grid or a prop in place of a box. */
#ifndef TUFF_ENTITY_FLEET_H
#define TUFF_ENTITY_FLEET_H

#include "base/context.h"
#include "world/prop.h"

typedef struct ship {
    const tuff_world *grid; /**< The store holds a reference. For a prop, its private grid. */
    tuff_quat rotation;
    tuff_vec3 spin;
    uint32_t row;

    /* Its frame, which follows from those and from its row at each commit. */
    place origin;
    /* Lanes load these four at a time. */
    double turn[3][3];  /**< From the grid's axes to the world's. */
    double position[3]; /**< Its origin again, which a double holds exactly. */
    /** Its blocks' cells or its prop's solid, and then with overhangs too, in its own frame. */
    double cells[2][3], bounds[2][3];
    bool is_aligned; /**< It is turned by whole quarter turns. */
    bool is_prop, is_area;
    uint32_t twin; /**< An earlier ship with the same grid, if one was noticed; or else itself. */
} ship;

typedef struct fleet {
    ship *ships; /**< In no order. */
    size_t count, capacity;
    uint32_t *number; /**< A column of the store: each row's ship plus one, or 0. */

    /** While there are ships: every row's upright bounds. */
    double *center[3];
    float *half[3];
    size_t center_capacity[3], half_capacity[3];
    /** A bit for each group of the index that has a ship, and for each that has nothing else. */
    uint32_t groups, whole_groups;
    bool is_alike; /**< Any two are, by ships_are_alike(). */

    /** The grids that can be edited, most of them once, and the sum of their versions when the
     *  ships were measured. Queries read these while one of them may be measuring again. */
    const tuff_world **watched;
    size_t watched_count, watched_capacity;
    _Atomic uint64_t versions;
    atomic_bool is_measuring;
} fleet;

/** Whether rows in these two ships' frames may share a tile. */
static inline bool ships_are_alike(const ship *one, const ship *other) {
    return one->grid->blocks == other->grid->blocks && one->is_area == other->is_area;
}

/** A vector's parts along the ship's axes. */
static inline void into_ship(const ship *frame, const double from[3], double to[3]) {
    for (int a = 0; a < 3; a++) {
        to[a] =
            frame->turn[0][a] * from[0] + frame->turn[1][a] * from[1] + frame->turn[2][a] * from[2];
    }
}

static inline void out_of_ship(const ship *frame, const double from[3], double to[3]) {
    for (int a = 0; a < 3; a++) {
        to[a] = dot3(frame->turn[a], from);
    }
}

/** Where a point of the ship lies, on the nearest line of the grid. */
static inline place place_of_ship_point(const ship *frame, const double point[3]) {
    double offset[3];
    place where = frame->origin;
    out_of_ship(frame, point, offset);
    for (int a = 0; a < 3; a++) {
        where.at[a] += (int64_t)(grid_nearest(offset[a]) * GRID_ONE);
    }
    return where;
}

/* fleet.c: keeping ships. */

/** Makes room for so many ships among so many rows. */
bool tuff_reserve_fleet(tuff_entities *entities, size_t ships, size_t rows);
/** Makes a row a box again. */
void tuff_drop_ship(tuff_entities *entities, size_t row);
/** Tells their ships where these rows are now. */
void tuff_follow_rows(tuff_entities *entities, size_t first, size_t count);
/** There must be room. The rows are copied apart. */
void tuff_copy_fleet(tuff_entities *target, const tuff_entities *source);
uint64_t tuff_hash_fleet(uint64_t hash, const tuff_entities *entities);
void tuff_release_fleet(tuff_entities *entities);
/** What is wrong with a ship of this kind and place, or NULL. */
const char *tuff_ship_fault(const ship *one, tuff_dvec3 position, int kind);

/* frames.c: placing them. */

/** Works out a frame from the grid and the rotation. The position must be in the world. */
void tuff_place_ship(ship *one, tuff_dvec3 position);
/** The first and last steps of a commit. The first returns a row that makes no sense, or SIZE_MAX.
 */
size_t tuff_place_fleet(tuff_entities *entities);
void tuff_note_fleet_groups(tuff_entities *entities);
/** Brings a committed store up to date with edits of its grids. Any number of queries may call it
 *  at once: one does the work, and the others wait. */
tuff_status tuff_follow_grids(tuff_context *context, const tuff_entities *entities);
/** Refuses a world that is the grid of one of its own entities. Either may be NULL. */
tuff_status tuff_check_not_aboard(tuff_context *context, const tuff_world *world,
                                  const tuff_entities *entities);

#endif
