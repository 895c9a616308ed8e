/* What the parts of the interpreter share. */
#ifndef TUFF_CLI_QUERY_STATE_H
#define TUFF_CLI_QUERY_STATE_H

#include "cli/query/line.h"
#include "cli/query/names.h"
#include "cli/query/query.h"

enum { BATCH_ROWS = 4096, MAX_REPEAT = 1000000, MAX_LIST_LENGTH = 1 << 24 };

typedef enum batch_kind {
    BATCH_POINTS,
    BATCH_OVERLAPS,
    BATCH_CONTACTS,
    BATCH_RAYS,
    BATCH_CASTS,
    BATCH_SOUNDS,
    BATCH_DISTANCES,
    BATCH_PIERCES,
    BATCH_MOVES,
    BATCH_UNSTICKS
} batch_kind;

/** What the rows of a batch must have in common. */
typedef struct batch_key {
    batch_kind kind;
    bool sensors;
    tuff_unloaded unloaded;
    bool knows_ground, any_direction;
    int64_t repeat, max_hits;
} batch_key;

/** One question. Each kind reads only its own fields. */
typedef struct batch_row {
    uint64_t line;
    tuff_dvec3 at, to;
    tuff_vec3 half;
    tuff_vec3 vector; /**< A direction or a motion. */
    float length;     /**< Also the limit of an unstick. */
    float radius;     /**< Also the margin of a piercing ray. */
    tuff_collider_kind collider;
    tuff_vec3 axis;
    tuff_quat rotation;
    tuff_entity ignore;
    tuff_mover mover; /**< Its layers and mask also serve as a filter's, or a sound's. */
} batch_row;

/** The questions that wait for an answer. */
typedef struct query_batch {
    batch_key key;
    size_t count;
    batch_row rows[BATCH_ROWS];
    /* The library takes these inputs only as packed arrays. */
    float lengths[BATCH_ROWS], radii[BATCH_ROWS];
    uint8_t colliders[BATCH_ROWS];
    tuff_entity ignore[BATCH_ROWS];
    tuff_layers layers[BATCH_ROWS], masks[BATCH_ROWS];
    tuff_mover movers[BATCH_ROWS];
    uint16_t previous_flags[BATCH_ROWS];
    /* Results. */
    uint8_t flags[BATCH_ROWS];
    uint16_t move_flags[BATCH_ROWS];
    float distances[BATCH_ROWS];
    tuff_vec3 normals[BATCH_ROWS];
    tuff_dvec3 centers[BATCH_ROWS];
    tuff_cell cells[BATCH_ROWS];
    tuff_block blocks[BATCH_ROWS];
    tuff_entity entities[BATCH_ROWS];
} query_batch;

/** A line that is still arriving. */
typedef struct line_buffer {
    char *text;
    size_t size, capacity;
    const char *fault; /**< Why the rest of it is being skipped, or NULL. */
} line_buffer;

struct query_state {
    tuff_context *context;
    cli_world world;
    FILE *out;
    uint64_t lines_read;
    bool failed;
    bool uncommitted; /**< Bodies were added, and no question has needed them yet. */
    line_buffer pending;
    name_table bodies, grid_names;
    tuff_world **grids;    /**< One for each of their names. */
    tuff_entity *supports; /**< From the last tick, for the bodies that there were then. */
    size_t support_count;
    bool typed[UINT16_MAX + 1]; /**< The ids that a `type` line has defined. */
    query_batch batch;
};

/* operations.c */

/** Acts on a parsed line, or leaves a fault in it. */
void query_run_operation(query_state *state, query_line *line);

/* ships.c */

/** Fills the grid of this name, which is made on first use. */
void query_fill_grid(query_state *state, query_line *line, const char *name, tuff_cell from,
                     tuff_cell to, tuff_block id);
/** Adds a body in the form that its line gives: a box, a grid or a shape. */
bool query_add_body(query_state *state, query_line *line, const tuff_entity_def *def,
                    const tuff_entity_traits *traits);
void query_release_grids(query_state *state);

/* questions.c */

/** Reads a question, and puts it in the batch. */
void query_ask(query_state *state, query_line *line, batch_kind kind);
/** The body that the line's `ignore` names, if any. */
tuff_entity query_read_ignored(const query_state *state, query_line *line);

/* crowds.c */

void query_nearest(query_state *state, query_line *line);
void query_separate(query_state *state, query_line *line);

tuff_mover query_read_mover(query_line *line);

/* ticks.c */

void query_tick(query_state *state, query_line *line);
void query_where(query_state *state, query_line *line);

/* batch.c */

/** Answers the waiting questions. This comes before any other answer, and before any edit. */
void query_answer_batch(query_state *state);
/** Brings the bodies' index up to date. */
tuff_status query_commit(query_state *state);
/** The filter of the rows from `first` on. */
tuff_filter query_filter_from(const query_batch *batch, size_t first);

/* sensors.c */

void query_answer_distances(query_state *state);
void query_answer_pierces(query_state *state);

/* answers.c: an answer is begun, given fields, and ended. */

void answer_begin(query_state *state, uint64_t line);
/** Starts a field, and returns the stream for its value. */
FILE *answer_field(query_state *state, const char *name);
void answer_boolean(query_state *state, const char *name, bool value);
/** Writes nothing for false. */
void answer_flag(query_state *state, const char *name, bool value);
void answer_body_name(query_state *state, tuff_entity entity);
void answer_end(query_state *state);
/** A whole answer. */
void answer_error(query_state *state, uint64_t line, const char *message);

#endif
