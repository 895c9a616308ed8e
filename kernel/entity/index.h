/* The entity index. Entities fall into groups by role and size. Each group is sorted by the grid
 * cell of its boxes' low corners, with cells no smaller than its boxes, and a table says where each
 * cell's run begins. Cells along X have adjacent keys, so a row of cells is one run.
 *
 * The sorted boxes are coarse: 2^-14 steps, rounded outwards, wrapping every 2^18 blocks. They can
 * only let too much through, and whatever they leave in doubt is checked against the store. */
#ifndef TUFF_ENTITY_INDEX_H
#define TUFF_ENTITY_INDEX_H

#include "base/grid.h"
#include "base/tasks.h"
#include "simd/kernels.h"
#include "tuff/layers.h"

#define COARSE_BITS 14
#define COARSE_DROP (GRID_BITS - COARSE_BITS)
/** Coarse boxes that overlap by more than this really do, unless they lie a wrap apart. */
#define COARSE_DOUBT 8

/** Shy movers ignore their own kind, as bullets do; a group of them can skip its pairs outright. */
enum { ROLE_MOVER, ROLE_SOLID, ROLE_AREA, ROLE_SHY_MOVER, ROLE_COUNT };
#define ROLES_SOLID (1u << ROLE_SOLID)
#define ROLES_AREA (1u << ROLE_AREA)
#define ROLES_BODY (1u << ROLE_MOVER | 1u << ROLE_SHY_MOVER | ROLES_SOLID)

/** Each level holds boxes up to four times the size of the last, from 1/8 of a block. */
#define SIZE_LEVELS 10
#define MAX_GROUPS (ROLE_COUNT * SIZE_LEVELS)
/** With this many keys or more, a cell's neighbours all have different keys. */
#define MIN_KEYS 128
/** How many rows ahead a sort fetches what it will write. */
#define SORT_AHEAD 32

/** A box's corner, as one load or store. */
typedef struct box_corner {
    _Alignas(16) int32_t at[3];
    uint32_t row;
} box_corner;

typedef struct entity_group {
    uint32_t first, count; /**< Its stretch of the sorted arrays. */
    uint32_t role;
    uint32_t *table; /**< For each key, and one more, where its run begins. */
    uint32_t key_mask, key_step[3];
    int shift[3];      /**< From coarse steps to cells. */
    int32_t extent[3]; /**< Of its largest coarse box. */
    bool one_size;     /**< Then its high corners are not stored. */
    range chunks;      /**< Those that hold its centres. */
    /** The layers and mask bits that all its members have, and that any has. */
    tuff_layers all_layers, all_masks, any_layers, any_masks;
} entity_group;

typedef struct entity_index {
    entity_group groups[MAX_GROUPS];
    uint32_t group_count;
    uint32_t roles; /**< A bit for each role that has a group. */
    bool wraps;     /**< Entities lie so far apart that coarse boxes may overlap by wrapping. */

    /* By row. `keys` holds each row's group while the groups are formed. */
    int32_t *row_min[3];
    uint32_t *keys;
    uint32_t *members; /**< The rows of each group, before sorting. */

    /* Sorted. */
    box_corner *low, *high;
    uint32_t *layers, *mask; /**< Not stored for a group whose members all have the same. */

    uint32_t *tables;
} entity_index;

/** A box that travels, in coarse steps. Its `reach` is its half size and a margin for rounding. */
typedef struct coarse_path {
    int32_t origin[3];
    float travel[3], inverse[3], reach[3];
} coarse_path;

/** A box to search with. It must span less than 2^16 blocks. */
typedef struct coarse_box {
    int32_t min[3], max[3];
    /** The physics rule's test, made before the geometry's. The caller must already have asked
     *  group_refuses(), which settles it for a group with one surface. */
    bool tests_layers;
    tuff_layers layers, mask;
    const coarse_path *path; /**< Optional: only what lies near this is wanted. */
} coarse_box;

/** The bias keeps the wrap away from the origin. */
static inline int32_t coarse_of(int64_t at) {
    return (int32_t)((uint32_t)(at >> COARSE_DROP) + 0x80000000u);
}

static inline uint32_t cell_of_coarse(const entity_group *group, int axis, int32_t at) {
    return (uint32_t)at >> group->shift[axis];
}

/** Whether the physics rule turns down every member, by bits that they all share. */
static inline bool group_refuses(const entity_group *group, tuff_layers layers, tuff_layers mask) {
    return (mask & group->all_layers) || (layers & group->all_masks) || mask == TUFF_LAYERS_ALL ||
           group->all_masks == TUFF_LAYERS_ALL;
}

/** Whether its members all accept each other. */
static inline bool group_is_sociable(const entity_group *group) {
    return !(group->any_masks & group->any_layers) && group->any_masks != TUFF_LAYERS_ALL;
}

static inline bool group_has_one_surface(const entity_group *group) {
    return group->all_layers == group->any_layers && group->all_masks == group->any_masks;
}

/** The cells that its boxes may reach. */
static inline range group_reach(const entity_group *group) {
    range cells = cells_of_chunks(group->chunks);
    for (int a = 0; a < 3; a++) {
        int64_t margin = (group->extent[a] >> (COARSE_BITS + 1)) + 1;
        cells.min[a] -= margin;
        cells.max[a] += margin;
    }
    return cells;
}

/** Words of `tables` that any grouping of this many entities can need. */
static inline size_t index_table_words(size_t capacity) {
    return capacity * 3 + min_size(capacity, MAX_GROUPS) * (MIN_KEYS + 2);
}

/** Builds the index. Returns the first row that makes no sense, or SIZE_MAX. */
size_t tuff_index_build(const tuff_kernels *kernels, struct tuff_entities *entities);

struct grid_box;
struct layer_rule;

/** Visits the rows of the group whose boxes may touch `box`, each once. `path` and `rule` may be
 * NULL; they only save work, and the visitor must apply them. False if the visitor ended the
 * search. */
bool tuff_search_group(const tuff_kernels *kernels, const struct tuff_entities *entities,
                       const entity_group *group, const struct grid_box *box,
                       const coarse_path *path, const struct layer_rule *rule, row_visitor visit,
                       void *user);
/** The same, over the groups with any of these roles. */
bool tuff_search_roles(const tuff_kernels *kernels, const struct tuff_entities *entities,
                       unsigned roles, const struct grid_box *box, const struct layer_rule *rule,
                       row_visitor visit, void *user);

#endif
