/* One description for every kind of batch query, and one row of it on the general path. */
#ifndef TUFF_QUERY_QUERY_H
#define TUFF_QUERY_QUERY_H

#include "batch/arrays.h"
#include "motion/legacy/scene.h"
#include "tuff/query.h"

typedef enum probe_shape { PROBE_POINT, PROBE_BOX, PROBE_SPHERE } probe_shape;

typedef struct query {
    scene scene; /**< As every row sees it, until it has its own origin, layers and `ignore`. */
    size_t count;
    probe_shape shape;
    bool travels;  /**< It has a direction and a length; or, for a sound, a listener. */
    bool any_hit;  /**< Only whether something is hit matters. */
    bool detailed; /**< More than flags is wanted. */
    tuff_positions position, listener;
    tuff_vectors direction;
    float length;
    const float *lengths;
    tuff_vec3 half; /**< A radius is all three. */
    tuff_vectors halves;
    const tuff_entity *ignore;
    const tuff_layers *row_layers, *row_masks;
    tuff_hits out;
    tuff_layers *sensed;
} query;

/** Set in a deferred row's number when it is known to meet no block. */
#define ROW_CLEAR_OF_BLOCKS 0x80000000u

/* A direction is made unit length in floats, in the same steps on both paths. */
#define MIN_DIRECTION 1e-20f /**< A smaller part counts as zero, */
#define NEVER_INVERSE 1e30f  /**< and has this inverse. */
/** Lets a hit at exactly the length through, whatever the rounding. */
#define REACH_OF(length) ((length) * (1.0f + 0x1p-22f) + 0x1p-22f)
/** Past this distance a float's rounding could put a box into what it hit, so it stops a hair
 * short. */
#define LONG_CAST 32.0f
#define LONG_CAST_SCALE (1.0f - 0x1p-21f)

typedef struct query_row {
    scene scene;
    double center[3], half[3];
    float unit[3], inverse[3];
    float length;
} query_row;

typedef struct answer {
    uint8_t flags;
    float distance;
    float normal[3];
    double point[3];
    obstacle what; /**< With TUFF_HIT. */
} answer;

/** For each cast of a tile, a chain of the pieces that it may hit. Entry 0 ends a chain. */
#define SHORTLIST_ENTRIES 2048
typedef struct shortlist_entry {
    uint32_t sketch;
    float earliest; /**< Its core enters no sooner. */
    uint16_t next;
    int8_t cell[3]; /**< The owner, from the cast's own cell. */
} shortlist_entry;

typedef struct shortlist {
    shortlist_entry entries[SHORTLIST_ENTRIES];
    uint16_t head[TILE_ROWS], tail[TILE_ROWS];
    int count;
} shortlist;
/** As a head: the pieces could not all be listed. */
#define SHORTLIST_LOST UINT16_MAX

/** What the vector kernels found along each path of a tile. */
typedef struct path_tile {
    int32_t chunk[3][TILE_ROWS], block[3][TILE_ROWS]; /**< The cell where the path begins. */
    /** From there to the cube that was hit, or to the cell from which a deferred ray goes on. */
    int32_t offset[3][TILE_ROWS];
    int32_t face[TILE_ROWS]; /**< The axis of the face that was hit, or one of these two. */
    float distance[TILE_ROWS];
    shortlist *pieces; /**< For casts; the face and distance leave these pieces out. */
} path_tile;
enum { FACE_NONE = -1, FACE_DEFERRED = -2 };

static inline bool unloaded_is_valid(tuff_unloaded unloaded) {
    return unloaded == TUFF_UNLOADED_EMPTY || unloaded == TUFF_UNLOADED_STOP;
}

/** Fills in the scene and the filter. `filter` may be NULL. */
tuff_status tuff_query_begin(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_filter *filter,
                             query *asked);
/** Checks the arrays, once the inputs and outputs are filled in. */
tuff_status tuff_query_check(tuff_context *context, query *asked);
/** Leaves the entities out when none has one of the scene's roles. */
void tuff_scene_choose_roles(scene *seen, unsigned roles);

/** Each returns what is wrong with the row, or NULL. */
const char *tuff_read_row(const query *asked, size_t row, query_row *out);
const char *tuff_read_course(const query *asked, size_t row, float direction[3], float *length);
void tuff_write_answer(const query *asked, size_t row, const scene *seen, const answer *found);

/** Points the outputs at one struct. */
tuff_hits tuff_hit_as_arrays(tuff_hit *hit);
static inline tuff_positions one_position(const tuff_dvec3 *at) {
    return (tuff_positions){.x = &at->x, .y = &at->y, .z = &at->z};
}
static inline tuff_vectors one_vector(const tuff_vec3 *vector) {
    return (tuff_vectors){&vector->x, &vector->y, &vector->z, 0};
}

static inline tuff_boxes one_box(const tuff_box *box) {
    return (tuff_boxes){.count = 1,
                        .center = one_position(&box->center),
                        .half = box->half,
                        .ignore = &box->ignore};
}

static inline void query_boxes(query *asked, const tuff_boxes *boxes) {
    asked->count = boxes->count;
    asked->shape = PROBE_BOX;
    asked->position = boxes->center;
    asked->half = boxes->half;
    asked->halves = boxes->halves;
    asked->ignore = boxes->ignore;
}

/* Rays and casts have these fields in common, by name. */
#define RAYS_OF(casts)                                                                             \
    (&(tuff_rays){(casts)->count, (casts)->origin, (casts)->direction, (casts)->length,            \
                  (casts)->lengths, (casts)->ignore})
#define RAYS_OF_ONE(cast)                                                                          \
    (&(tuff_rays){1, one_position(&(cast)->origin), one_vector(&(cast)->direction),                \
                  (cast)->length, NULL, &(cast)->ignore})

static inline void query_rays(query *asked, const tuff_rays *rays) {
    asked->count = rays->count;
    asked->travels = true;
    asked->position = rays->origin;
    asked->direction = rays->direction;
    asked->length = rays->length;
    asked->lengths = rays->lengths;
    asked->ignore = rays->ignore;
}

static inline void query_spheres(query *asked, float radius, const float *radii) {
    asked->shape = PROBE_SPHERE;
    asked->half = (tuff_vec3){radius, radius, radius};
    asked->halves = (tuff_vectors){radii, radii, radii, 0};
}

/** Answers one row on the general path, and returns what is wrong with it, or NULL. */
typedef const char *(*row_work)(const query *asked, uint32_t row);
/** Runs a one-item twin. */
tuff_status tuff_query_one(tuff_context *context, query *asked, row_work work);

#endif
