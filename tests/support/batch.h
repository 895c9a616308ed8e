/* One form for the rows and answers of every query, so that one test can cover them all. Places
 * and cells are local to the scene. */
#ifndef TESTS_SUPPORT_BATCH_H
#define TESTS_SUPPORT_BATCH_H

#include "support/scene.h"

typedef enum query_kind {
    QUERY_POINT,
    QUERY_BOX,
    QUERY_SPHERE,
    QUERY_CONTACTS,
    QUERY_COLLIDER, /**< This, the next and QUERY_COLLIDER_CAST take every shape. */
    QUERY_COLLIDER_CONTACTS,
    QUERY_SENSE,
    QUERY_RAY,
    QUERY_ANY_RAY,
    QUERY_BOX_CAST,
    QUERY_COLLIDER_CAST,
    QUERY_SPHERE_CAST,
    QUERY_SOUND,
    QUERY_MOVE,
    QUERY_UNSTICK,
    QUERY_KINDS
} query_kind;

/** What its kind of query does not read is zero. */
typedef struct row {
    vec at, listener;
    tuff_vec3 half;
    tuff_vec3 direction; /**< A move's motion. */
    tuff_vec3 velocity;
    float radius;
    uint8_t shape; /**< A tuff_collider_kind. */
    tuff_vec3 axis;
    tuff_quat rotation;
    float length; /**< An unstick's limit. */
    tuff_layers layers, mask;
    tuff_entity ignore;
    tuff_mover mover; /**< Its layers and mask are the two above. */
} row;

typedef struct batch {
    query_kind kind;
    bool bodies, sensors;
    tuff_unloaded unloaded;
    size_t count;
    row *rows;
} batch;

/** It has no padding, so two can be compared and hashed as bytes. */
typedef struct answer {
    vec point; /**< A move's centre. */
    tuff_cell cell;
    tuff_entity entity;
    uint64_t contact_hash;
    tuff_vec3 normal, velocity;
    float distance; /**< A move's height stepped. */
    tuff_layers sensed;
    uint32_t contact_count;
    uint32_t flags, block, part;
} answer;

/** The outputs beside the flags. */
enum {
    OUT_POINT = 1,
    OUT_CELL = 2,
    OUT_ENTITY = 4,
    OUT_NORMAL = 8,
    OUT_VELOCITY = 16,
    OUT_DISTANCE = 32,
    OUT_SENSED = 64,
    OUT_BLOCK = 128,
    OUT_PART = 256,
    OUT_ALL = 511
};

/** How the call is made. None of it may change an answer. */
typedef struct layout {
    tuff_position_form form, out_form;
    size_t shift;    /**< Bytes by which every array is off its alignment. */
    size_t padding;  /**< If not zero, vectors are interleaved, with this many bytes after each. */
    bool per_row;    /**< Give every value for each row, even where all rows agree. */
    unsigned unused; /**< Outputs to leave NULL. Their answers are zero. */
    int host_mode;   /**< From host_mode.h. */
} layout;

/** Where floats are measured from. It is in the world even when the middle is on its edge. */
#define FLOAT_ORIGIN VEC(SCENE_MIDDLE - 1, SCENE_MIDDLE, SCENE_MIDDLE)

/** Doubles in, exact positions out. */
#define PLAIN_LAYOUT ((layout){.out_form = TUFF_FORM_EXACT})

/** Draws the rows and the options from the scene's generator. Free `rows` afterwards. */
batch batch_random(scene *s, query_kind kind, size_t count);

/** A row's collider at rest, for the oracle. */
probe row_probe(const row *r);

/** Asks the rows in one call; free the answers. */
answer *ask_batch(const scene *s, tuff_context *context, const batch *b, layout how);
/** Asks one row through the one-item twin. */
answer ask_twin(const scene *s, const batch *b, const row *r);

#define MOST_CONTACTS 10000
/** The same for contacts, which it also lists unless `contacts` is NULL. A depth is a `distance`.
 */
tuff_status ask_twin_for_contacts(const scene *s, const batch *b, const row *r, answer *a,
                                  answer *contacts);

/** The row, its answer and its scene as text, in a buffer that the next call reuses. */
const char *describe(const scene *s, const batch *b, const row *r, const answer *a);

/* For the two ask functions. */

static inline bool takes_any_shape(query_kind kind) {
    return kind == QUERY_COLLIDER || kind == QUERY_COLLIDER_CONTACTS || kind == QUERY_COLLIDER_CAST;
}

static inline bool lists_contacts(query_kind kind) {
    return kind == QUERY_CONTACTS || kind == QUERY_COLLIDER_CONTACTS;
}

tuff_filter batch_filter(const batch *b, const row *r);
tuff_mover row_mover(const row *r);
/** Makes the answer's cell local, if it names one. */
void answer_localize(const scene *s, answer *a);
/** Folds one contact into the answer's count and hash. */
void answer_add_contact(answer *a, answer contact);

#endif
