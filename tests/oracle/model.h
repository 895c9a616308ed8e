/* The oracle's picture of a scene: a dense cube of cells and a list of bodies, searched by brute
 * force. Coordinates are local, from 0 to MODEL_SIZE; all beyond is missing. */
#ifndef TESTS_ORACLE_MODEL_H
#define TESTS_ORACLE_MODEL_H

#include "oracle/bytecode.h"

#define MODEL_SIZE 64
#define MODEL_TYPES 48
#define MODEL_BODIES 1024

typedef struct material {
    uint32_t layers, mask, audio_mask;
    bool sensor;
} material;

typedef struct model_part {
    oracle_solid solid;
    material material;
} model_part;

typedef struct model_type {
    size_t part_count;
    model_part parts[4];
} model_type;

typedef struct model_body {
    uint64_t id;
    vec center, half;
    material material;
    bool solid;
} model_body;

typedef struct model {
    int chunk_dim;
    model_type types[MODEL_TYPES];
    uint8_t cells[MODEL_SIZE][MODEL_SIZE][MODEL_SIZE];
    bool loaded[MODEL_SIZE / 8][MODEL_SIZE / 8][MODEL_SIZE / 8];
    size_t body_count;
    model_body bodies[MODEL_BODIES];
} model;

typedef enum rule_kind { RULE_QUERY, RULE_SENSE, RULE_MOVER, RULE_SOUND } rule_kind;

/** What a probe can meet. */
typedef struct rule {
    rule_kind kind;
    uint32_t layers, mask;
    bool sensors, bodies, missing_chunks;
    uint64_t ignore;
} rule;

/** One piece of a block, a body, or a missing chunk. The piece is measured from `corner`. */
typedef struct collider {
    convex piece;
    vec corner;
    unsigned block, part;
    uint64_t body;
    uint32_t layers;
    bool missing;
} collider;

/** Start it at zero, reuse it freely, and free `items` at the end. */
typedef struct colliders {
    size_t count, capacity;
    collider *items;
} colliders;

bool materials_interact(material a, material b);

/** Lists all that the rule lets the probe meet, and whose bounds come near its path. */
void model_gather(const model *scene, const probe *p, rule what, colliders *out);

double collider_gap(const collider *thing, probe p);
double collider_gap_along(const collider *thing, probe p, vec axis);
bool collider_span(const collider *thing, probe p, double margin, span *out);

/** The least gap to anything listed, or infinity. */
double colliders_gap(const colliders *near, probe p);

#endif
