/* Finds the part of space in which to draw a lone shape. */
#include "cli/picture/picture.h"

enum { PROBES = 64, SMALLEST_SCALE = -8, LARGEST_SCALE = 15 };

/** Joins the probes that hit, in one layer of a grid that runs from -reach to reach. */
static tuff_status probe_layer(tuff_context *context, const tuff_shape *shape, float reach,
                               int layer, region *found) {
    const float step = 2 * reach / PROBES, first = step / 2 - reach;
    tuff_vec3 points[PROBES * PROBES], *next = points;
    uint8_t flags[PROBES * PROBES];
    for (int z = 0; z < PROBES; z++) {
        for (int x = 0; x < PROBES; x++) {
            *next++ = (tuff_vec3){first + step * (float)x, first + step * (float)layer,
                                  first + step * (float)z};
        }
    }
    CLI_TRY(tuff_shape_test_points(context, shape, tuff_vectors_interleaved(points, 0),
                                   CLI_COUNT(points), flags));
    for (size_t i = 0; i < CLI_COUNT(points); i++) {
        if (flags[i] & TUFF_HIT) {
            *found = region_join(*found, (region){widen(points[i]), widen(points[i])});
        }
    }
    return TUFF_OK;
}

/** For a shape with too many pieces to measure: roughly where grids of every size meet it. */
static tuff_status probe_bounds(tuff_context *context, const tuff_shape *shape, region *found) {
    *found = region_empty();
    for (int scale = SMALLEST_SCALE; scale <= LARGEST_SCALE; scale++) {
        for (int layer = 0; layer < PROBES; layer++) {
            CLI_TRY(probe_layer(context, shape, ldexpf(1, scale), layer, found));
        }
    }
    if (!region_is_empty(*found)) {
        *found = region_grown(*found, region_diagonal(*found) / 4);
    }
    return TUFF_OK;
}

static double finite_span(double min, double max) {
    return isfinite(max - min) ? max - min : 0;
}

/** Gives an axis with no end the length `span`, and returns whether it had none. */
static bool cut_axis(double *min, double *max, double span) {
    bool endless = isinf(*min) || isinf(*max);
    if (isinf(*min)) {
        *min = isinf(*max) ? 0 : *max - span;
    }
    if (isinf(*max)) {
        *max = *min + span;
    }
    return endless;
}

static bool cut_endless(region *box) {
    double span =
        fmax(fmax(1, finite_span(box->min.x, box->max.x)),
             fmax(finite_span(box->min.y, box->max.y), finite_span(box->min.z, box->max.z)));
    bool x = cut_axis(&box->min.x, &box->max.x, span), y = cut_axis(&box->min.y, &box->max.y, span);
    return cut_axis(&box->min.z, &box->max.z, span) || x || y;
}

tuff_status picture_of_shape(tuff_context *context, const tuff_shape *shape, picture_subject *out) {
    tuff_bounds exact = {0};
    tuff_status status = tuff_shape_bounds(context, shape, &exact);
    region box = {widen(exact.min), widen(exact.max)};
    CLI_TRY(status == TUFF_ERROR_LIMIT ? probe_bounds(context, shape, &box) : status);
    *out = (picture_subject){.shape = shape, .whole = true, .empty = region_is_empty(box)};
    if (out->empty) {
        box = (region){.max = {1, 1, 1}};
    }
    out->cut = cut_endless(&box);
    out->bounds = out->focus = region_grown(box, region_diagonal(box) / 256 + 4 * TUFF_TOUCH);
    return TUFF_OK;
}
