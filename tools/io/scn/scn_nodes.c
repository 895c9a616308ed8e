/* Gives a .scn file's tags and fields their meaning. An outer tag is a node. The tag inside it is
 * its type, and those further in hold the fields that the type inherits. */
#include "scn/scn_nodes.h"

#include "scn/scn_names.h"
#include "text/number.h"

#include <math.h>

typedef struct node_reader {
    tuff_context *context;
    const scn_document *document;
    tuff_scene *scene;
    scn_node_list *nodes;
    scn_names names;
} node_reader;

typedef struct shape_fields {
    span type;
    double size[3], radius, half_height;
    double depth; /**< Of water whose shape has no height. */
} shape_fields;

/** A node while its fields are read. */
typedef struct draft {
    size_t index;
    scn_node node;
    shape_fields water; /**< A body of water is its own shape. */
} draft;

#define BAD_VALUE(in, item, ...) SCN_FAIL((in)->document, (item)->text.start, __VA_ARGS__)

static tuff_status resolve(node_reader *in, const scn_item **value) {
    return tuff_scn_resolve(&in->names, value);
}

static tuff_status read_number(node_reader *in, const scn_item *value, double *out) {
    TRY(resolve(in, &value));
    if (value->kind != SCN_WORD || !tuff_io_parse_double(value->text, out)) {
        return BAD_VALUE(in, value, "\"%.*s\" is not a finite number", SPAN_ARGUMENTS(value->text));
    }
    return TUFF_OK;
}

/** Reads three numbers, or if `count` is given, three or four. */
static tuff_status read_vector(node_reader *in, const scn_item *field, double *out, size_t *count) {
    const scn_item *value = field;
    TRY(resolve(in, &value));
    size_t found = value->size - 1;
    if (value->kind != SCN_LIST || (found != 3 && (found != 4 || !count))) {
        return BAD_VALUE(in, value, "%.*s needs three numbers, as in (1, 2.5, 3)%s",
                         SPAN_ARGUMENTS(field->key), count ? ", or four" : "");
    }
    for (size_t i = 0; i < found; i++) {
        TRY(read_number(in, value + 1 + i, &out[i]));
    }
    if (count) {
        *count = found;
    }
    return TUFF_OK;
}

static tuff_status read_rotation(node_reader *in, const scn_item *field, placement *out) {
    double parts[4] = {0};
    size_t count = 3;
    bool degrees = !tuff_io_is_word(field->key, "rotation");
    TRY(read_vector(in, field, parts, degrees ? NULL : &count));
    if (count == 4) {
        return tuff_placement_from_quaternion(parts, out)
                   ? TUFF_OK
                   : BAD_VALUE(in, field, "this quaternion has no length, so it is no rotation");
    }
    for (int i = 0; i < 3 && !degrees; i++) {
        parts[i] *= DEGREES_IN_A_RADIAN;
    }
    *out = tuff_placement_from_degrees(parts);
    return TUFF_OK;
}

static tuff_status read_shape_field(node_reader *in, const scn_item *field, shape_fields *out) {
    span key = field->key;
    if (tuff_io_is_word(key, "type") || tuff_io_is_word(key, "kind")) {
        TRY(resolve(in, &field));
        out->type = field->text;
    } else if (tuff_io_is_word(key, "size")) {
        TRY(read_vector(in, field, out->size, NULL));
    } else if (tuff_io_is_word(key, "radius")) {
        TRY(read_number(in, field, &out->radius));
    } else if (tuff_io_is_word(key, "half_height") || tuff_io_is_word(key, "height")) {
        TRY(read_number(in, field, &out->half_height));
        out->half_height /= tuff_io_is_word(key, "height") ? 2 : 1;
    }
    if (out->size[0] < 0 || out->size[1] < 0 || out->size[2] < 0 || out->radius < 0 ||
        out->half_height < 0) {
        return BAD_VALUE(in, field, "%.*s is negative", SPAN_ARGUMENTS(key));
    }
    return TUFF_OK;
}

static void set_shape(scn_node *node, const shape_fields *given) {
    static const char *const boxes[] = {"cube", "box"};
    static const char *const angular[] = {"tri_prism",          "triprism", "tri_pyr",
                                          "triangular_pyramid", "sq_pyr",   "square_pyramid"};
    const double *size = given->size, radius = given->radius;
    node->inexact = !tuff_io_is_any_word(given->type, boxes, COUNT_OF(boxes));
    node->unreadable = false;
    node->ball = tuff_io_is_word(given->type, "sphere");
    if (!node->inexact || tuff_io_is_any_word(given->type, angular, COUNT_OF(angular))) {
        node->shape = (rounded_box){.half = {size[0] / 2, size[1] / 2, size[2] / 2}};
    } else if (node->ball) {
        node->shape = (rounded_box){.radius = {radius, radius, radius}};
    } else if (tuff_io_is_word(given->type, "capsule")) {
        node->shape = (rounded_box){{0, given->half_height, 0}, {radius, radius, radius}};
    } else if (tuff_io_is_word(given->type, "cylinder") || tuff_io_is_word(given->type, "cone")) {
        node->shape = (rounded_box){{0, given->half_height, 0}, {radius, 0, radius}};
    } else {
        node->unreadable = true;
    }
}

static tuff_status read_shape(node_reader *in, const scn_item *value, shape_fields *given) {
    TRY(resolve(in, &value));
    given->type = span_of("");
    given->size[0] = given->size[1] = given->size[2] = 1;
    given->radius = given->half_height = 0.5;
    if (value->kind == SCN_OBJECT) {
        FOR_EACH_INSIDE(field, value) {
            TRY(read_shape_field(in, field, given));
        }
    }
    if (value->kind != SCN_STRING && given->type.length == 0) {
        return BAD_VALUE(in, value, "expected a shape, as in { type = cube, size = (1, 2, 1) }");
    }
    return TUFF_OK;
}

static tuff_status read_shape_node_field(node_reader *in, const scn_item *field, scn_node *node) {
    if (tuff_io_is_word(field->key, "shape")) {
        shape_fields given;
        TRY(read_shape(in, field, &given));
        set_shape(node, &given);
    }
    node->unreadable |= tuff_io_is_word(field->key, "trimesh");
    return TUFF_OK;
}

/** Older files give water a `size` of two numbers, and a `depth`. */
static tuff_status read_water_field(node_reader *in, const scn_item *field, shape_fields *water) {
    const scn_item *value = field;
    if (tuff_io_is_word(field->key, "shape")) {
        return read_shape(in, field, water);
    }
    if (tuff_io_is_word(field->key, "depth")) {
        TRY(read_number(in, field, &water->depth));
    } else if (tuff_io_is_word(field->key, "size")) {
        TRY(resolve(in, &value));
        bool flat = value->kind == SCN_LIST && value->size == 3;
        water->type = span_of(flat ? "rect" : "cube");
        TRY(flat ? read_number(in, value + 1, &water->size[0])
                 : read_vector(in, field, water->size, NULL));
        TRY(flat ? read_number(in, value + 2, &water->size[2]) : TUFF_OK);
    }
    return water->depth < 0 || water->size[0] < 0 || water->size[1] < 0 || water->size[2] < 0
               ? BAD_VALUE(in, field, "%.*s is negative", SPAN_ARGUMENTS(field->key))
               : TUFF_OK;
}

static void set_water_shape(scn_node *node, shape_fields water) {
    if (tuff_io_is_word(water.type, "rect")) {
        water.type = span_of("cube");
        water.size[1] = water.depth;
    } else if (tuff_io_is_word(water.type, "sphere") || tuff_io_is_word(water.type, "circle")) {
        water.type = span_of("cylinder");
        water.half_height = water.depth / 2;
    }
    set_shape(node, &water);
}

static bool find_layer_field(tuff_entity_def *body, span key, tuff_layers **found) {
    const struct {
        const char *name;
        tuff_layers *field;
    } fields[] = {
        {"collision_layers", &body->collision_layers}, {"collision_mask", &body->collision_mask},
        {"render_layers", &body->render_layers},       {"render_mask", &body->render_mask},
        {"audio_layer", &body->audio_layer},           {"audio_mask", &body->audio_mask},
        {"blend_layers", &body->blend_layers},         {"blend_mask", &body->blend_mask}};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (tuff_io_is_word(key, fields[i].name)) {
            *found = fields[i].field;
            return true;
        }
    }
    return false;
}

/** A bare number is the set's bits. */
static tuff_status read_layers(node_reader *in, const scn_item *field, tuff_layers *out) {
    const scn_item *value = field;
    TRY(resolve(in, &value));
    double bits;
    if (value->kind == SCN_WORD && tuff_io_parse_double(value->text, &bits)) {
        if (bits < 0 || bits > UINT32_MAX || bits != floor(bits)) {
            return BAD_VALUE(in, value,
                             "%.*s: as bits, a set is a whole number from 0 to 4294967295",
                             SPAN_ARGUMENTS(field->key));
        }
        *out = (tuff_layers)bits;
        return TUFF_OK;
    }
    span text;
    TRY(tuff_scn_expand(&in->names, value, &text));
    return tuff_layers_parse(in->context, text.start, text.length, out) == TUFF_OK
               ? TUFF_OK
               : BAD_VALUE(in, value, "%.*s: %s", SPAN_ARGUMENTS(field->key),
                           tuff_context_error(in->context));
}

static tuff_status read_body_field(node_reader *in, const scn_item *field, scn_node *node) {
    span key = field->key;
    tuff_layers *layers;
    if (find_layer_field(&node->body, key, &layers)) {
        TRY(read_layers(in, field, layers));
    } else if (tuff_io_is_word(key, "enabled") && tuff_io_is_word(field->text, "false")) {
        return tuff_scene_warn(in->context, in->scene, "%.*s is not enabled, but collides here",
                               SPAN_ARGUMENTS(node->name));
    }
    return TUFF_OK;
}

static tuff_status read_field(node_reader *in, const scn_item *field, draft *out) {
    static const char *const rotations[] = {"rotation", "rotation_deg", "rotation_degrees"};
    if (tuff_io_is_word(field->key, "position")) {
        return read_vector(in, field, out->node.position, NULL);
    }
    if (tuff_io_is_any_word(field->key, rotations, COUNT_OF(rotations))) {
        return read_rotation(in, field, &out->node.turn);
    }
    if (tuff_io_is_word(field->key, "scale")) {
        return read_vector(in, field, out->node.scale, NULL);
    }
    if (out->node.role == NODE_SHAPE) {
        return read_shape_node_field(in, field, &out->node);
    }
    TRY(out->node.water ? read_water_field(in, field, &out->water) : TUFF_OK);
    return out->node.role == NODE_BODY ? read_body_field(in, field, &out->node) : TUFF_OK;
}

static tuff_status read_parent(node_reader *in, const scn_item *value, size_t *parent) {
    /* A scene that names no root has its nodes at the top. */
    if (tuff_io_is_word(value->text, "$root") && !tuff_scn_is_defined(&in->names, value)) {
        return TUFF_OK;
    }
    TRY(resolve(in, &value));
    span name = span_after(value->text, has_sigil(value, '@'));
    *parent = tuff_scn_find_node(&in->names, name);
    if (*parent == NO_KEY && !tuff_io_is_word(value->text, "null")) {
        return BAD_VALUE(in, value, "the parent %.*s is not a node in this file",
                         SPAN_ARGUMENTS(name));
    }
    return TUFF_OK;
}

static node_role role_of(span type, tuff_entity_kind *kind) {
    static const char *const movers[] = {"CharacterBody3D", "RigidBody3D"};
    bool solid = tuff_io_is_word(type, "StaticBody3D");
    bool area = tuff_io_is_word(type, "Area3D") || tuff_io_is_word(type, "WaterBody3D");
    *kind = solid ? TUFF_ENTITY_SOLID : area ? TUFF_ENTITY_AREA : TUFF_ENTITY_MOVER;
    if (solid || area || tuff_io_is_any_word(type, movers, COUNT_OF(movers))) {
        return NODE_BODY;
    }
    return tuff_io_is_word(type, "CollisionShape3D") ? NODE_SHAPE : NODE_OTHER;
}

/** Fields such as `position` mean something else to 2D and interface nodes. */
static bool is_spatial(span type) {
    return type.length >= 2 && tuff_io_is_word(span_after(type, type.length - 2), "3D");
}

static draft start_node(size_t index, span name, span type) {
    draft made = {.index = index,
                  .node = {.name = name,
                           .parent = NO_KEY,
                           .body = tuff_default_entity_def(),
                           .turn = IDENTITY_PLACEMENT,
                           .scale = {1, 1, 1},
                           .shape = {.half = {0.5, 0.5, 0.5}},
                           .water = tuff_io_is_word(type, "WaterBody3D")},
                  .water = {.type = span_of("cube"), .size = {500, 35, 500}, .depth = 35}};
    made.node.role = role_of(type, &made.node.body.kind);
    return made;
}

static void finish_node(node_reader *in, draft *made) {
    scn_node *node = &made->node;
    const double *scale = node->scale;
    const placement stretch = {.matrix = {{scale[0], 0, 0}, {0, scale[1], 0}, {0, 0, scale[2]}}};
    node->where = tuff_placement_compose(&node->turn, &stretch);
    memcpy(node->where.position, node->position, sizeof node->position);
    if (node->water) {
        set_water_shape(node, made->water);
    }
    in->nodes->items[made->index] = made->node;
}

static tuff_status read_type(node_reader *in, const scn_item *tag, draft *out);

/** A shape's tag may stand inside its body's, in place of a node of its own. */
static tuff_status read_inner_shape(node_reader *in, const scn_item *tag, const draft *owner) {
    draft shape = start_node(in->nodes->count, owner->node.name, tag->key);
    shape.node.parent = owner->index;
    TRY(LIST_PUSH(in->context, *in->nodes, shape.node));
    TRY(read_type(in, tag, &shape));
    finish_node(in, &shape);
    return TUFF_OK;
}

static tuff_status read_type(node_reader *in, const scn_item *tag, draft *out) {
    FOR_EACH_INSIDE(item, tag) {
        tuff_entity_kind kind;
        if (item->kind != SCN_TAG) {
            TRY(is_spatial(tag->key) ? read_field(in, item, out) : TUFF_OK);
        } else if (role_of(item->key, &kind) == NODE_BODY) {
            return BAD_VALUE(in, item, "[%.*s] must stand directly inside an outer tag, its name",
                             SPAN_ARGUMENTS(item->key));
        } else if (role_of(item->key, &kind) == NODE_SHAPE) {
            TRY(read_inner_shape(in, item, out));
        } else {
            TRY(read_type(in, item, out));
        }
    }
    return TUFF_OK;
}

static tuff_status find_type(node_reader *in, const scn_item *tag, const scn_item **type) {
    FOR_EACH_INSIDE(item, tag) {
        if (item->kind == SCN_TAG && *type) {
            return BAD_VALUE(in, item,
                             "%.*s has a type already: put [%.*s] inside that tag, or make it a "
                             "node with `parent`",
                             SPAN_ARGUMENTS(tag->key), SPAN_ARGUMENTS(item->key));
        }
        *type = item->kind == SCN_TAG ? item : *type;
    }
    return TUFF_OK;
}

static tuff_status read_node(node_reader *in, const scn_item *tag, size_t index) {
    const scn_item *type = NULL;
    TRY(find_type(in, tag, &type));
    draft made = start_node(index, tag->key, type ? type->key : span_of(""));
    FOR_EACH_INSIDE(item, tag) {
        if (item->kind == SCN_TAG) {
            TRY(read_type(in, item, &made));
        } else if (tuff_io_is_word(item->key, "parent")) {
            TRY(read_parent(in, item, &made.node.parent));
        } else if (tuff_io_is_word(item->key, "root_of")) {
            TRY(tuff_scene_warn(in->context, in->scene, "%.*s takes in %.*s, which is not loaded",
                                SPAN_ARGUMENTS(tag->key), SPAN_ARGUMENTS(item->text)));
        } else if (type && is_spatial(type->key)) {
            TRY(read_field(in, item, &made));
        }
    }
    finish_node(in, &made);
    return TUFF_OK;
}

static tuff_status read_all(node_reader *in) {
    const scn_item *file = in->document->items.items;
    TRY(tuff_scn_gather_names(&in->names, &in->scene->info.nodes));
    while (in->nodes->count < in->scene->info.nodes) {
        TRY(LIST_PUSH(in->context, *in->nodes, (scn_node){0}));
    }
    size_t index = 0;
    FOR_EACH_INSIDE(item, file) {
        if (item->kind == SCN_TAG) {
            TRY(read_node(in, item, index++));
        }
    }
    return TUFF_OK;
}

tuff_status tuff_scn_read_nodes(const scn_document *document, tuff_scene *scene,
                                scn_node_list *nodes) {
    node_reader in = {.context = document->context,
                      .document = document,
                      .scene = scene,
                      .nodes = nodes,
                      .names = {.document = document}};
    tuff_status status = read_all(&in);
    tuff_scn_release_names(&in.names);
    return status;
}
