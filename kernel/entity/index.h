/* The entity index. Entities fall into groups by role and size. A group is sorted by the cell that
 * holds each centre, and a table says where each cell's run begins. Cells lie in strips along X and
 * have adjacent keys, so a stretch of a strip is one run. Four cells make a square column, for
 * which the range of heights is kept.
 *
 * The sorted centres are coarse, and wrap around. They can only let too much through, and exact
 * boxes are read from the store. The layout follows from the rows alone. */
#ifndef TUFF_ENTITY_INDEX_H
#define TUFF_ENTITY_INDEX_H

#include "base/grid.h"
#include "base/tasks.h"
#include "tuff/entities.h"

/** Coarse steps in a block. It is no round number, so that arenas a round number of blocks apart
 *  do not wrap onto the same keys. */
#define COARSE_ONE 15013
/** Coarse centres tell apart all that lies within this many blocks either side of one place. */
#define COARSE_RANGE 100000
/** No search reaches further than this many chunks. */
#define SEARCH_CHUNKS ((1 << 17) / DIM)

/** Movers that ignore their own layers, as bullets do, are kept apart so that their pairs can be
 *  skipped outright. What seldom moves comes first, and so keeps its place in the sorted arrays. */
enum { ROLE_SOLID, ROLE_AREA, ROLE_MOVER, ROLE_SELF_IGNORING, ROLE_COUNT };
/** Each level holds half extents up to four times those of the last, from 1/16 of a block. */
#define SIZE_LEVELS 8
#define MAX_GROUPS (ROLE_COUNT * SIZE_LEVELS)
#define ALL_KINDS 7u

/** A group this small is always scanned whole. */
#define FEW_MEMBERS 8
#define COLUMN_BITS 2
/** Level n of the heights covers 2 << n columns each way. */
#define HEIGHT_LEVELS 3
#define MAX_HEIGHT 32767

#define ROW_BITS 24
#define ROW_MASK ((1 << ROW_BITS) - 1)

typedef struct entity_record {
    _Alignas(16) int32_t at[3];
    /** Its row, below the eight of its layer bits that begin at the group's `tag_shift`. */
    uint32_t word;
} entity_record;

/** What is known of some entities together. */
typedef struct group_totals {
    uint32_t count;
    int32_t min_chunk[3], max_chunk[3]; /**< Of their centres. */
    int32_t min_half[3], max_half[3];   /**< The bits of floats. */
    tuff_layers all_layers, all_masks, any_layers, any_masks;
} group_totals;

/** What a stretch of rows holds. */
typedef struct row_survey {
    group_totals totals[MAX_GROUPS]; /**< Set only for the groups that are `present`. */
    uint32_t present, changed;       /**< A bit for each group. */
    size_t faulty;                   /**< The first row that makes no sense, or SIZE_MAX. */
} row_survey;

/** How coarse centres become keys. Where the cells outnumber the keys, far cells share them. */
typedef struct cell_grid {
    int32_t origin[3];
    int shift[3];
    int32_t min_cell[3], max_cell[3];
    /** No two cells share a key in a box that is at most this many across. */
    int32_t period[3];
    int32_t key_step[3], key_bias, key_mask, key_count;
    bool layered; /**< Cells are cut along Y too, as for a tower. */
    bool wraps;   /**< The members are too far apart for COARSE_RANGE. */
    bool has_heights;
    int height_shift;
} cell_grid;

typedef struct entity_group {
    group_totals totals;
    uint32_t first; /**< Of its stretch of the sorted arrays. */
    tuff_entity_kind kind;
    int32_t half[3]; /**< The largest, in coarse steps. */
    bool one_size;   /**< Then it has no `halves`. */
    int tag_shift;
    cell_grid grid;
    uint32_t key_room;
    uint32_t *table; /**< For each key, and one more, where its run begins. */
    /** For each level and column: the highest centre, above MAX_HEIGHT less the lowest. Zero is
     *  empty. */
    int32_t *heights;
    int32_t height_stride;
} entity_group;

typedef struct entity_index {
    entity_group groups[MAX_GROUPS];
    uint32_t present, sorted; /**< A bit for each group. */
    unsigned kinds;           /**< A bit for each tuff_entity_kind. */
    bool wraps;               /**< Coarse boxes may overlap only because they wrap. */

    /* By row, as last surveyed. */
    size_t surveyed;
    int32_t *center[3];
    tuff_layers *layers;
    uint8_t *group;

    /* By group, and sorted. */
    entity_record *records, *halves;
    uint32_t *tables;

    /* Room to work in. */
    uint32_t *members, *keys, *task_members, *task_keys;
    row_survey *surveys;
    size_t max_tasks;
} entity_index;

/** The members of a group that have keys from `first_key` up to `end_key`. */
typedef struct sort_job {
    entity_index *index;
    const entity_group *group;
    const uint32_t *members; /**< NULL for all the rows. */
    int32_t first_key, end_key;
} sort_job;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare. */
/** Runs the statement that follows with the number of each group in a set. */
#define FOR_GROUPS(number, set)                                                                    \
    for (uint32_t left_##number = (set), number = 0;                                               \
         left_##number && ((number) = (uint32_t)__builtin_ctz(left_##number), true);               \
         left_##number &= left_##number - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/** The groups of these kinds, each of which is a bit. */
static inline uint32_t groups_of_kinds(const entity_index *index, unsigned kinds) {
    const uint32_t levels = (1u << SIZE_LEVELS) - 1;
    const uint32_t movers =
        levels << ROLE_MOVER * SIZE_LEVELS | levels << ROLE_SELF_IGNORING * SIZE_LEVELS;
    return index->present & ((kinds >> TUFF_ENTITY_SOLID & 1) * levels << ROLE_SOLID * SIZE_LEVELS |
                             (kinds >> TUFF_ENTITY_AREA & 1) * levels << ROLE_AREA * SIZE_LEVELS |
                             (kinds >> TUFF_ENTITY_MOVER & 1) * movers);
}

/* A half extent in coarse steps is rounded up by enough to cover its centre's rounding too. */
#define COARSE_HALF_SCALE (COARSE_ONE + 0.01f)
#define COARSE_HALF_MARGIN 2

static inline int32_t coarse_half(float half) {
    return (int32_t)(half * COARSE_HALF_SCALE) + COARSE_HALF_MARGIN;
}

/** Coarse boxes whose half extents add up to `reach` truly overlap if they do by more than this,
 *  unless the index wraps. */
static inline int32_t coarse_doubt(int32_t reach) {
    return 10 + (reach >> 19);
}

static inline int32_t cell_of_coarse(const cell_grid *grid, int axis, int32_t at) {
    return axis == 1 && !grid->layered ? 0 : (at - grid->origin[axis]) >> grid->shift[axis];
}

/** The bits of a record's word that stand for any of these layers. */
static inline int32_t tag_of_layers(const entity_group *group, tuff_layers layers) {
    return (int32_t)(layers >> group->tag_shift << ROW_BITS);
}

/** Whether the physics rule turns down every member, by bits that they all share. */
static inline bool group_refuses(const group_totals *group, tuff_layers layers, tuff_layers mask) {
    return (mask & group->all_layers) || (layers & group->all_masks) || mask == TUFF_LAYERS_ALL ||
           group->all_masks == TUFF_LAYERS_ALL;
}

/** Whether it accepts every member. */
static inline bool group_accepts(const group_totals *group, tuff_layers layers, tuff_layers mask) {
    return !(mask & group->any_layers) && !(layers & group->any_masks) && mask != TUFF_LAYERS_ALL &&
           group->any_masks != TUFF_LAYERS_ALL;
}

static inline bool group_has_one_layer_set(const group_totals *group) {
    return group->all_layers == group->any_layers && group->all_masks == group->any_masks;
}

void tuff_add_totals(group_totals *sum, const group_totals *more);

struct carver;
/** Lays out the index of so many rows. Unless that is only being measured, it must be built again.
 */
void tuff_carve_index(struct carver *from, size_t capacity, entity_index *index);

/** Checks every row, and brings the groups of these kinds up to date. Returns the first row that
 *  makes no sense, or SIZE_MAX. */
size_t tuff_index_build(const tuff_context *context, tuff_entities *entities, unsigned kinds);

/** Chooses the cells of a group whose totals and table are set. `members` is as in a sort_job. */
void tuff_choose_cells(const tuff_context *context, entity_index *index, entity_group *group,
                       const uint32_t *members);

#endif
