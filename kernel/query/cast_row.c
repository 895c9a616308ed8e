#include "query/cast_row.h"

#include "base/float_mode.h"
#include "query/ray.h"
#include "query/sweep.h"

/** A box or sphere of no size is a ray. */
static bool is_ray(const query *asked, const query_row *row) {
    double largest = max_f64(max_f64(row->half[0], row->half[1]), row->half[2]);
    return largest <= (asked->shape == PROBE_SPHERE ? 2 * TOUCH : 0.0);
}

static void begin_sweep(const query *asked, const query_row *row, float length, sweep *moving) {
    const double direction[3] = {row->unit[0], row->unit[1], row->unit[2]};
    tuff_sweep_begin(moving, &row->scene, asked->shape == PROBE_SPHERE ? SWEEP_SPHERE : SWEEP_BOX,
                     row->center, row->half, direction, REACH_OF(length));
}

static answer answer_of_sweep(const query_row *row, const sweep *moving) {
    const impact *hit = &moving->first;
    bool missing = hit->what.kind == OBSTACLE_MISSING;
    answer result = {.flags = missing       ? TUFF_HIT_UNLOADED
                              : hit->inside ? TUFF_HIT | TUFF_HIT_INSIDE
                                            : TUFF_HIT,
                     .what = hit->what};
    /* At an axis plane, in the same floats as the vector kernel. */
    float distance = hit->stop_axis >= 0 ? (float)hit->gap * fabsf(row->inverse[hit->stop_axis])
                                         : (float)hit->time;
    distance *= distance > LONG_CAST ? LONG_CAST_SCALE : 1.0f;
    result.distance = (distance < row->length ? distance : row->length) + 0.0f;
    for (int a = 0; !missing && a < 3; a++) {
        result.normal[a] = (float)hit->normal[a] + 0.0f;
    }
    return result;
}

static void sweep_blocks(const query *asked, const query_row *row, answer *result) {
    sweep moving;
    begin_sweep(asked, row, row->length, &moving);
    tuff_walk_blocks(&moving.search);
    if (moving.found) {
        *result = answer_of_sweep(row, &moving);
    }
}

/** Sets the pieces that the vector kernel shortlisted against the cube that it found, if it did. */
static void sweep_shortlist(const query *asked, const query_row *row, const shortlist *list,
                            uint16_t head, answer *result) {
    sweep moving;
    begin_sweep(asked, row, row->length, &moving);
    for (const shortlist_entry *entry = &list->entries[head]; entry != list->entries;
         entry = &list->entries[entry->next]) {
        if ((!moving.found || entry->earliest <= moving.first.core_time) &&
            !tuff_search_sketch(&moving.search,
                                (int32_t[3]){entry->cell[0], entry->cell[1], entry->cell[2]},
                                entry->sketch)) {
            /* It starts inside, and which block is named then follows the order of a full search.
             */
            sweep_blocks(asked, row, result);
            return;
        }
    }
    if (moving.found && result->flags &&
        result->distance <= moving.first.core_time * 1.001 + TOUCH) {
        moving.search.visit(&moving.search, &result->what);
    }
    if (moving.found) {
        *result = answer_of_sweep(row, &moving);
    }
}

static void sweep_entities(const query *asked, const query_row *row, answer *result) {
    if (!row->scene.entities || result->flags & TUFF_HIT_INSIDE) {
        return;
    }
    sweep moving;
    begin_sweep(asked, row, result->distance, &moving);
    tuff_walk_entities(&moving.search);
    if (moving.found) {
        answer nearest = answer_of_sweep(row, &moving);
        if (!(result->flags & TUFF_HIT) || nearest.distance < result->distance ||
            moving.first.inside) {
            *result = nearest;
        }
    }
}

static void find_point(const query *asked, const query_row *row, answer *result) {
    double center[3], normal[3];
    for (int a = 0; a < 3; a++) {
        center[a] = result->point[a] = row->center[a] + (double)row->unit[a] * result->distance;
        normal[a] = result->normal[a];
    }
    if (result->flags != TUFF_HIT) {
        return;
    }
    if (is_ray(asked, row)) {
        /* Exactly on an axis face, so that it can be the start of another ray. */
        for (int a = 0; a < 3; a++) {
            result->point[a] = normal[a] == 1.0 && !result->what.sloped ? result->what.max[a]
                               : normal[a] == -1.0 && !result->what.sloped
                                   ? result->what.min[a]
                                   : clamp_f64(center[a], result->what.min[a], result->what.max[a]);
        }
    } else if (asked->shape == PROBE_SPHERE) {
        tuff_obstacle_nearest(&result->what, center, result->point);
    } else {
        tuff_obstacle_contact(&result->what, center, row->half, normal, result->point);
    }
}

/** What a vector kernel found for one row. */
typedef struct path_so_far {
    int32_t face, offset[3];
    float distance;
    const shortlist *pieces;
    uint16_t head;
} path_so_far;

static const char *finish_row(const query *asked, size_t number, const path_so_far *path) {
    const int32_t face = path->head == SHORTLIST_LOST ? FACE_DEFERRED : path->face,
                  *offset = path->offset;
    query_row row;
    const char *fault = tuff_read_row(asked, number, &row);
    if (fault) {
        tuff_write_answer(asked, number, &row.scene, &(answer){.flags = TUFF_HIT_INVALID});
        return fault;
    }
    answer result = {.distance = row.length};
    if (face >= 0) {
        result = (answer){.flags = TUFF_HIT,
                          .distance = path->distance,
                          .what = cube_obstacle(offset[0], offset[1], offset[2])};
        result.normal[face] = row.unit[face] > 0.0f ? -1.0f : 1.0f;
    }
    if (is_ray(asked, &row)) {
        if (face == FACE_DEFERRED) {
            tuff_trace_blocks(&row, offset, asked->any_hit, &result);
        }
        tuff_trace_entities(&row, asked->any_hit, &result);
    } else {
        if (face == FACE_DEFERRED) {
            sweep_blocks(asked, &row, &result);
        } else if (path->head) {
            sweep_shortlist(asked, &row, path->pieces, path->head, &result);
        }
        sweep_entities(asked, &row, &result);
    }
    if (asked->any_hit) {
        result.flags &= (uint8_t)~TUFF_HIT_INSIDE;
    } else if (asked->out.point.x) {
        find_point(asked, &row, &result);
    }
    tuff_write_answer(asked, number, &row.scene, &result);
    return NULL;
}

static const char *cast_row(const query *asked, uint32_t row) {
    return finish_row(asked, row, &(path_so_far){.face = FACE_DEFERRED});
}

const char *tuff_cast_one(const query *asked, uint32_t row) {
    return cast_row(asked, row);
}

void tuff_cast_tile(const void *job, size_t first, int count) {
    for (int i = 0; i < count; i++) {
        cast_row(job, (uint32_t)first + (uint32_t)i);
    }
}
