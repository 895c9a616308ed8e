#include "motion/legacy/query.h"

#include "base/float_mode.h"

/** A listener this near a wall's surface, such as one on the floor, is not behind it. */
#define LISTENER_SLACK 0x1p-14

void tuff_scene_choose_roles(scene *seen, unsigned roles) {
    seen->roles = roles;
    if (seen->entities && !(seen->entities->index.kinds & roles)) {
        seen->entities = NULL;
    }
}

tuff_status tuff_query_begin(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_filter *filter,
                             query *asked) {
    static const tuff_filter everything = {.layers = TUFF_LAYERS_ALL};
    static const query empty;
    REQUIRE(context, context);
    TRY(tuff_check_committed(context, entities));
    filter = filter ? filter : &everything;
    if (!unloaded_is_valid(filter->unloaded)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT,
                    "the filter's `unloaded` has the unknown value %d", (int)filter->unloaded);
    }
    *asked = empty;
    scene *seen = &asked->scene;
    seen->world = world;
    seen->entities = entities;
    seen->kernels = context->kernels;
    seen->rule = (layer_rule){RULE_QUERY, filter->layers, filter->mask};
    seen->roles = filter->sensors ? ROLES_BODY | ROLES_AREA : ROLES_BODY;
    seen->solids = true;
    seen->sensors = filter->sensors;
    seen->missing = filter->unloaded == TUFF_UNLOADED_STOP;
    asked->row_layers = filter->row_layers;
    asked->row_masks = filter->row_masks;
    return TUFF_OK;
}

static void settle_scene(query *asked) {
    scene *seen = &asked->scene;
    tuff_scene_choose_roles(seen, seen->roles);
    seen->sensors &= seen->world && seen->world->usage.sensors;
    seen->missing &= seen->world && asked->travels;
    seen->trusts_cubes = trusts_cubes(seen->world, &seen->rule);
}

tuff_status tuff_query_check(tuff_context *context, query *asked) {
    TRY(tuff_check_row_count(context, asked->count));
    if (asked->count > 0) {
        TRY(tuff_check_positions(context, &asked->position, "positions"));
        TRY(tuff_check_optional_vectors(context, &asked->halves, "halves"));
        TRY(tuff_check_positions_out(context, &asked->out.point, "point"));
        TRY(tuff_check_vectors_out(context, &asked->out.normal, "normal"));
    }
    if (asked->count > 0 && asked->travels) {
        TRY(asked->scene.rule.kind == RULE_AUDIO
                ? tuff_check_positions(context, &asked->listener, "listener")
                : tuff_check_vectors(context, &asked->direction, "direction"));
    }
    const tuff_hits *out = &asked->out;
    asked->detailed = out->distance || out->point.x || out->normal.x || out->cell || out->block ||
                      out->part || out->entity;
    settle_scene(asked);
    return TUFF_OK;
}

static const char *read_sound(const query *asked, size_t row, float direction[3], float *length) {
    place source, listener;
    if (!read_place(&asked->position, row, &source) ||
        !read_place(&asked->listener, row, &listener)) {
        return FAULT_POSITION;
    }
    double apart[3];
    for (int a = 0; a < 3; a++) {
        apart[a] = (double)(listener.at[a] - source.at[a]) * GRID_STEP;
        direction[a] = (float)apart[a];
    }
    double distance = sqrt(dot3(apart, apart));
    direction[1] = distance > 0.0 ? direction[1] : 1.0f;
    *length = (float)max_f64(distance * (1.0 - 0x1p-20) - LISTENER_SLACK, 0.0);
    return distance <= TUFF_MAX_LENGTH ? NULL
                                       : "the listener is more than 65536 blocks from the source";
}

const char *tuff_read_course(const query *asked, size_t row, float direction[3], float *length) {
    if (asked->scene.rule.kind == RULE_AUDIO) {
        return read_sound(asked, row, direction, length);
    }
    vector_for_row(&asked->direction, row, (tuff_vec3){0}, direction);
    *length = float_for_row(asked->lengths, row, asked->length);
    return length_is_valid(*length) ? NULL : FAULT_LENGTH;
}

static const char *read_direction(const query *asked, size_t row, query_row *out) {
    float direction[3], largest = 0.0f;
    const char *fault = tuff_read_course(asked, row, direction, &out->length);
    if (fault) {
        return fault;
    }
    for (int a = 0; a < 3; a++) {
        if (!isfinite(direction[a])) {
            return FAULT_DIRECTION;
        }
        largest = fabsf(direction[a]) > largest ? fabsf(direction[a]) : largest;
    }
    if (largest == 0.0f) {
        return FAULT_DIRECTION;
    }
    const float scaled[3] = {direction[0] / largest, direction[1] / largest,
                             direction[2] / largest};
    float length = sqrtf(scaled[0] * scaled[0] + scaled[1] * scaled[1] + scaled[2] * scaled[2]),
          shrink = 1.0f / length;
    for (int a = 0; a < 3; a++) {
        bool moves = fabsf(scaled[a]) >= MIN_DIRECTION;
        out->unit[a] = moves ? scaled[a] * shrink : 0.0f;
        out->inverse[a] = moves ? length / scaled[a] : NEVER_INVERSE;
    }
    out->length += 0.0f; /* Negative zero becomes zero. */
    return NULL;
}

const char *tuff_read_row(const query *asked, size_t row, query_row *out) {
    place where;
    out->scene = asked->scene;
    if (!read_place(&asked->position, row, &where)) {
        return FAULT_POSITION;
    }
    scene_move_to(&out->scene, where, out->center);
    float half[3];
    vector_for_row(&asked->halves, row, asked->half, half);
    for (int a = 0; a < 3; a++) {
        if (!size_is_valid(half[a])) {
            return FAULT_SIZE;
        }
        out->half[a] = grid_nearest(half[a]);
    }
    if (asked->ignore) {
        READ_ROW(out->scene.ignore, asked->ignore, row);
    }
    if (asked->row_layers || asked->row_masks) {
        out->scene.rule.layers = word_for_row(asked->row_layers, row, asked->scene.rule.layers);
        out->scene.rule.mask = word_for_row(asked->row_masks, row, asked->scene.rule.mask);
        out->scene.trusts_cubes = trusts_cubes(out->scene.world, &out->scene.rule);
    }
    return asked->travels ? read_direction(asked, row, out) : NULL;
}
