/* Turns a .scn file's bodies into entities. */
#include "scn/scn_nodes.h"

#include <math.h>

/** What is worked out for each node. */
typedef struct node_links {
    bool entered, placed;
    size_t child;      /**< The way back down, while its parents are placed. */
    size_t next_shape; /**< A body's first shape, or a shape's next, plus one. */
} node_links;

typedef struct scn_loader {
    scn_document document;
    tuff_scene *scene;
    scn_node_list nodes;
    node_links *links;
} scn_loader;

typedef struct centered_box {
    double center[3], half[3];
} centered_box;

/** Makes a node's placement, and its parents', relative to the world. Chains may be any length. */
static tuff_status place_node(scn_loader *work, size_t start) {
    scn_node *nodes = work->nodes.items;
    size_t below = NO_KEY;
    for (size_t at = start; at != NO_KEY && !work->links[at].placed; at = nodes[at].parent) {
        if (work->links[at].entered) {
            return SCN_FAIL(&work->document, nodes[at].name.start,
                            "%.*s is its own ancestor: the parents form a cycle",
                            SPAN_ARGUMENTS(nodes[at].name));
        }
        work->links[at].entered = true;
        work->links[at].child = below;
        below = at;
    }
    for (size_t at = below; at != NO_KEY; at = work->links[at].child) {
        if (nodes[at].parent != NO_KEY) {
            nodes[at].where =
                tuff_placement_compose(&nodes[nodes[at].parent].where, &nodes[at].where);
        }
        work->links[at].placed = true;
    }
    return TUFF_OK;
}

static tuff_status warn(scn_loader *work, const scn_node *body, const char *what) {
    return tuff_scene_warn(work->document.context, work->scene, "%.*s %s",
                           SPAN_ARGUMENTS(body->name), what);
}

static tuff_status add_entity(scn_loader *work, const scn_node *body, const centered_box *box) {
    tuff_context *context = work->document.context;
    tuff_entity_def def = body->body;
    tuff_position position;
    def.center = (tuff_dvec3){box->center[0], box->center[1], box->center[2]};
    bool fits = box->half[0] <= TUFF_MAX_SIZE && box->half[1] <= TUFF_MAX_SIZE &&
                box->half[2] <= TUFF_MAX_SIZE;
    if (!fits || tuff_position_from_f64(NULL, def.center, &position) != TUFF_OK) {
        return SCN_LIMIT(&work->document, body->name.start, "%.*s %s", SPAN_ARGUMENTS(body->name),
                         fits ? "lies outside the world"
                              : "is wider than the limit of 8192 blocks");
    }
    def.half = (tuff_vec3){(float)box->half[0], (float)box->half[1], (float)box->half[2]};
    tuff_entity id;
    TRY(tuff_entities_add(context, work->scene->entities, &def, 1, &id));
    return tuff_names_add(context, &work->scene->entity_names, id, body->name);
}

/** A shape as Perro gives it to its physics. */
typedef struct collider {
    placement where;
    rounded_box shape;
} collider;

/** The body's scale multiplies the shape's own, axis by axis, and leaves its offset alone. What is
 *  round stays round, at the largest scale across it. */
static collider collider_of(const scn_node *body, const scn_node *shape) {
    double scale[3];
    const placement rigid = tuff_placement_without_scale(&body->where, scale);
    collider made = {shape->turn, shape->shape};
    if (shape == body) {
        made.where = IDENTITY_PLACEMENT;
        made.where.position[1] = -made.shape.half[1] - made.shape.radius[1];
    } else {
        for (int i = 0; i < 3; i++) {
            made.where.position[i] = shape->position[i];
            scale[i] *= fabs(shape->scale[i]);
        }
        for (int i = 0; i < 3; i++) {
            made.shape.half[i] *= scale[i];
            made.shape.radius[i] *= fmax(fmax(scale[0], scale[2]), shape->ball ? scale[1] : 0);
        }
    }
    made.where = tuff_placement_compose(&rigid, &made.where);
    return made;
}

static centered_box box_around(const collider *placed) {
    centered_box box;
    for (int i = 0; i < 3; i++) {
        box.center[i] = placed->where.position[i];
        box.half[i] = tuff_placement_reach(&placed->where, &placed->shape, i);
    }
    return box;
}

static void enclose(centered_box *box, const centered_box *other) {
    for (int i = 0; i < 3; i++) {
        double low = fmin(box->center[i] - box->half[i], other->center[i] - other->half[i]);
        double high = fmax(box->center[i] + box->half[i], other->center[i] + other->half[i]);
        box->center[i] = (low + high) / 2;
        box->half[i] = (high - low) / 2;
    }
}

/** A solid gives an entity for each shape, so that a room stays hollow. A mover or an area must be
 *  one entity, or it would meet itself. */
static tuff_status add_body(scn_loader *work, size_t index) {
    const scn_node *body = &work->nodes.items[index];
    const double *at = body->where.position;
    centered_box box = {{at[0], at[1], at[2]}, {0.3, 0.9, 0.3}};
    size_t shapes = 0;
    const size_t first = body->water ? index + 1 : work->links[index].next_shape;
    for (size_t link = first; link > 0; link = work->links[link - 1].next_shape) {
        const scn_node *shape = &work->nodes.items[link - 1];
        if (shape->unreadable) {
            TRY(warn(work, body, "has a shape that is a mesh or of no known type; it is skipped"));
            continue;
        }
        const collider placed = collider_of(body, shape);
        if (shape->inexact || tuff_placement_is_tilted(&placed.where)) {
            TRY(warn(work, body,
                     shape->inexact ? "has a round or sloped shape, which becomes its bounding box"
                                    : "has a rotated shape, which becomes its bounding box"));
        }
        centered_box next = box_around(&placed);
        if (shapes > 0 && body->body.kind == TUFF_ENTITY_SOLID) {
            TRY(add_entity(work, body, &box));
        } else if (shapes > 0) {
            TRY(warn(work, body, "has several shapes, which become one bounding box"));
            enclose(&next, &box);
        }
        box = next;
        shapes++;
    }
    return shapes > 0 || first == 0 ? add_entity(work, body, &box) : TUFF_OK;
}

static tuff_status load(scn_loader *work, const uint8_t *bytes, size_t size) {
    tuff_context *context = work->document.context;
    TRY(tuff_io_decode_text(context, bytes, size, &work->document.text));
    TRY(tuff_scn_parse(&work->document));
    TRY(tuff_scn_read_nodes(&work->document, work->scene, &work->nodes));
    work->links = tuff_io_allocate(context, work->nodes.count, sizeof *work->links);
    if (!work->links) {
        return OUT_OF_MEMORY(context);
    }
    const scn_node *nodes = work->nodes.items;
    for (size_t i = work->nodes.count; i-- > 0;) {
        size_t parent = nodes[i].parent;
        if (nodes[i].role == NODE_SHAPE && parent != NO_KEY && nodes[parent].role == NODE_BODY) {
            work->links[i].next_shape = work->links[parent].next_shape;
            work->links[parent].next_shape = i + 1;
        }
        TRY(place_node(work, i));
    }
    for (size_t i = 0; i < work->nodes.count; i++) {
        if (nodes[i].role == NODE_BODY) {
            TRY(add_body(work, i));
        }
    }
    return tuff_entities_commit(context, work->scene->entities);
}

tuff_status tuff_read_scn(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene) {
    scn_loader work = {.document = {.context = context}, .scene = scene};
    tuff_status status = load(&work, bytes, size);
    tuff_buffer_release(&work.document.text);
    tuff_io_release(work.document.items.items);
    tuff_io_release(work.nodes.items);
    tuff_io_release(work.links);
    return status;
}
