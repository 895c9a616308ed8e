/* Points, overlaps and sensing. */
#include "query/geometry.h"
#include "query/query.h"

#define OVERLAP_GRAIN 8

typedef struct overlap_search {
    search search;
    const query_row *row;
    probe_shape shape;
    bool exhaustive; /**< Of several entities the lowest row is named, so all must be seen. */
    answer result;
    tuff_layers sensed;
} overlap_search;

static bool is_overlapped(const overlap_search *overlap, const obstacle *found) {
    const query_row *row = overlap->row;
    double nearest[3];
    if (overlap->shape == PROBE_POINT) {
        return tuff_obstacle_holds(found, row->center);
    }
    if (overlap->shape == PROBE_SPHERE && row->half[0] > 2 * TOUCH) {
        return tuff_obstacle_nearest(found, row->center, nearest) <= row->half[0] - TOUCH;
    }
    return tuff_obstacle_meets(found, &overlap->search);
}

static bool visit_overlap(search *self, const obstacle *found) {
    overlap_search *overlap = (overlap_search *)self;
    if (!is_overlapped(overlap, found)) {
        return true;
    }
    if (!overlap->result.flags || tuff_obstacle_precedes(found, &overlap->result.what)) {
        overlap->result.what = *found;
    }
    overlap->result.flags = TUFF_HIT;
    return overlap->exhaustive && found->kind == OBSTACLE_ENTITY;
}

static bool visit_sensor(search *self, const obstacle *found) {
    overlap_search *overlap = (overlap_search *)self;
    if (is_overlapped(overlap, found)) {
        overlap->result.flags = TUFF_HIT;
        overlap->sensed |= found->layers;
    }
    return true;
}

static const char *overlap_row(const query *asked, uint32_t tagged) {
    const size_t number = tagged & ~ROW_CLEAR_OF_BLOCKS;
    query_row row;
    overlap_search overlap;
    const char *fault = tuff_read_row(asked, number, &row);
    overlap.result.flags = fault ? TUFF_HIT_INVALID : 0;
    overlap.result.distance = 0.0f;
    memset(overlap.result.normal, 0, sizeof overlap.result.normal);
    overlap.sensed = TUFF_LAYERS_NONE;
    if (!fault) {
        overlap.search.scene = &row.scene;
        overlap.search.visit = row.scene.solids ? visit_overlap : visit_sensor;
        overlap.search.path = NULL;
        overlap.row = &row;
        overlap.shape = asked->shape;
        overlap.exhaustive = asked->out.entity != NULL;
        memcpy(overlap.result.point, row.center, sizeof row.center);
        search_core(&overlap.search, row.center, row.half);
        if (tagged & ROW_CLEAR_OF_BLOCKS) {
            tuff_search_entities(&overlap.search);
        } else {
            tuff_search_scene(&overlap.search);
        }
    }
    tuff_write_answer(asked, number, &row.scene, &overlap.result);
    WRITE_ROW(asked->sensed, number, overlap.sensed);
    return fault;
}

static void overlap_tile(const void *job, size_t first, int count) {
    const query *asked = job;
    for (int i = 0; i < count; i++) {
        overlap_row(asked, (uint32_t)first + (uint32_t)i);
    }
}

static tuff_status run_batch(tuff_context *context, query *asked, size_t count,
                             const tuff_hits *out) {
    REQUIRE(context, out);
    asked->count = count;
    asked->out = *out;
    TRY(tuff_query_check(context, asked));
    tuff_run_tiles(context, count, OVERLAP_GRAIN, overlap_tile, asked);
    return TUFF_OK;
}

static tuff_status run_one(tuff_context *context, query *asked, const tuff_dvec3 *position,
                           const tuff_entity *ignore, tuff_hit *out) {
    REQUIRE(context, out);
    asked->position = one_position(position);
    asked->ignore = ignore;
    asked->out = tuff_hit_as_arrays(out);
    return tuff_query_one(context, asked, overlap_row);
}

tuff_status tuff_test_points(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_points *points,
                             const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    REQUIRE(context, points);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    asked.position = points->position;
    asked.ignore = points->ignore;
    return run_batch(context, &asked, points->count, out);
}

tuff_status tuff_test_point(tuff_context *context, const tuff_world *world,
                            const tuff_entities *entities, const tuff_point *point,
                            const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, point);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    return run_one(context, &asked, &point->position, &point->ignore, out);
}

tuff_status tuff_overlap_boxes(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    REQUIRE(context, boxes);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    query_boxes(&asked, boxes);
    return run_batch(context, &asked, boxes->count, out);
}

tuff_status tuff_overlap_box(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_box *box,
                             const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, box);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    asked.shape = PROBE_BOX;
    asked.half = box->half;
    return run_one(context, &asked, &box->center, &box->ignore, out);
}

tuff_status tuff_overlap_spheres(tuff_context *context, const tuff_world *world,
                                 const tuff_entities *entities, const tuff_spheres *spheres,
                                 const tuff_filter *filter, const tuff_hits *out) {
    query asked;
    REQUIRE(context, spheres);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    query_spheres(&asked, spheres->radius, spheres->radii);
    asked.position = spheres->center;
    asked.ignore = spheres->ignore;
    return run_batch(context, &asked, spheres->count, out);
}

tuff_status tuff_overlap_sphere(tuff_context *context, const tuff_world *world,
                                const tuff_entities *entities, const tuff_sphere *sphere,
                                const tuff_filter *filter, tuff_hit *out) {
    query asked;
    REQUIRE(context, sphere);
    TRY(tuff_query_begin(context, world, entities, filter, &asked));
    query_spheres(&asked, sphere->radius, NULL);
    return run_one(context, &asked, &sphere->center, &sphere->ignore, out);
}

static tuff_status begin_sensing(tuff_context *context, const tuff_world *world,
                                 const tuff_entities *entities, const tuff_boxes *boxes,
                                 const tuff_filter *filter, query *asked) {
    TRY(tuff_query_begin(context, world, entities, filter, asked));
    query_boxes(asked, boxes);
    asked->scene.solids = false;
    asked->scene.sensors = true;
    asked->scene.roles = ROLES_AREA;
    return TUFF_OK;
}

tuff_status tuff_sense_boxes(tuff_context *context, const tuff_world *world,
                             const tuff_entities *entities, const tuff_boxes *boxes,
                             const tuff_filter *filter, const tuff_sensed *out) {
    query asked;
    REQUIRE(context, boxes);
    REQUIRE(context, out);
    TRY(begin_sensing(context, world, entities, boxes, filter, &asked));
    asked.sensed = out->layers;
    return run_batch(context, &asked, boxes->count, &(tuff_hits){.flags = out->flags});
}

tuff_status tuff_sense_box(tuff_context *context, const tuff_world *world,
                           const tuff_entities *entities, const tuff_box *box,
                           const tuff_filter *filter, tuff_layers *out) {
    query asked;
    REQUIRE(context, box);
    REQUIRE(context, out);
    tuff_boxes one = one_box(box);
    TRY(begin_sensing(context, world, entities, &one, filter, &asked));
    asked.sensed = out;
    return tuff_query_one(context, &asked, overlap_row);
}
