#include "motion/turned_pieces.h"

/** Unit vectors that differ by less than this in each part are one direction. */
#define SAME_DIRECTION 1e-9

typedef struct turning {
    const ship *frame;
    const piece *hull; /**< NULL to take only its bounds. */
    double min[3], max[3];
    piece_plane *planes;
    uint32_t count;
} turning;

/** How far the piece reaches along a direction of the ship's frame. */
static double reach_along(const turning *work, const double direction[3]) {
    double reach = work->hull ? -HUGE_VAL : 0.0;
    for (int a = 0; !work->hull && a < 3; a++) {
        reach += direction[a] * (direction[a] > 0.0 ? work->max[a] : work->min[a]);
    }
    for (uint32_t i = 0; work->hull && i < work->hull->corner_count; i++) {
        reach = max_f64(reach, dot3(direction, work->hull->corners[i].at));
    }
    return reach;
}

static bool same_direction(const double one[3], const double other[3]) {
    return fabs(one[0] - other[0]) < SAME_DIRECTION && fabs(one[1] - other[1]) < SAME_DIRECTION &&
           fabs(one[2] - other[2]) < SAME_DIRECTION;
}

/** Leaves out repeats, and the planes on the world's axes, which the bounds stand for. */
static void add_plane(turning *work, const double normal[3], double distance) {
    piece_plane plane = {.distance = distance};
    int zeros = 0;
    out_of_ship(work->frame, normal, plane.normal);
    for (int a = 0; a < 3; a++) {
        const bool is_zero = fabs(plane.normal[a]) < SAME_DIRECTION;
        plane.normal[a] = is_zero ? 0.0 : plane.normal[a];
        zeros += is_zero;
    }
    bool is_new = zeros < 2 && work->count < MAX_TURNED_PLANES;
    for (uint32_t i = 0; is_new && i < work->count; i++) {
        is_new = !same_direction(plane.normal, work->planes[i].normal);
    }
    if (is_new) {
        work->planes[work->count++] = plane;
    }
}

static void add_faces(turning *work, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        add_plane(work, work->hull->planes[i].normal, work->hull->planes[i].distance);
    }
}

/** An edge crossed with each of the world's axes, where that plane rests on the edge. */
static void add_bevels(turning *work, const piece_edge *edge) {
    const double along[3] = {edge->to[0] - edge->from[0], edge->to[1] - edge->from[1],
                             edge->to[2] - edge->from[2]};
    for (int a = 0; a < 3; a++) {
        const double *axis = work->frame->turn[a];
        const double across[3] = {along[1] * axis[2] - along[2] * axis[1],
                                  along[2] * axis[0] - along[0] * axis[2],
                                  along[0] * axis[1] - along[1] * axis[0]};
        const double length = sqrt(dot3(across, across));
        for (int sign = -1; length > SAME_DIRECTION && sign <= 1; sign += 2) {
            const double scale = sign / length,
                         normal[3] = {across[0] * scale, across[1] * scale, across[2] * scale};
            const double reach = reach_along(work, normal);
            if (dot3(normal, edge->from) >= reach - GRID_STEP) {
                add_plane(work, normal, reach);
            }
        }
    }
}

static void add_hull(turning *work, piece *out) {
    static const double axes[2][3][3] = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                                         {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
    const piece *hull = work->hull;
    const bool is_aligned = work->frame->is_aligned;
    add_faces(work, 0, hull->exposed_count);
    out->exposed_count = work->count;
    add_faces(work, hull->exposed_count, is_aligned ? hull->plane_count : hull->face_count);
    for (int a = 0; a < 3; a++) {
        add_plane(work, axes[0][a], work->max[a]);
        add_plane(work, axes[1][a], -work->min[a]);
    }
    out->face_count = work->count;
    /* Quarter turns keep a piece's own bevels. */
    for (uint32_t i = 0; !is_aligned && i < hull->edge_count; i++) {
        add_bevels(work, &hull->edges[i]);
    }
}

void tuff_turn_piece(const ship *frame, int32_t number, piece_plane *planes, turned_piece *out) {
    const packed_piece *source = &frame->grid->blocks->pieces.pieces[number];
    turning work = {.frame = frame, .hull = source->hull, .planes = planes};
    *out = (turned_piece){.hull.planes = planes, .frame = frame, .number = number};
    for (int a = 0; a < 3; a++) {
        work.min[a] = source->min[a] * GRID_STEP;
        work.max[a] = source->max[a] * GRID_STEP;
    }
    add_hull(&work, &out->hull);
    for (int a = 0; a < 3; a++) {
        const double *axis = frame->turn[a];
        /* A face that stays upright keeps its place on the grid, and so its neighbours. */
        turning bounded = work;
        bounded.hull =
            (axis[0] == 0.0) + (axis[1] == 0.0) + (axis[2] == 0.0) == 2 ? NULL : work.hull;
        out->hull.max[a] = reach_along(&bounded, axis);
        out->hull.min[a] = -reach_along(&bounded, (const double[3]){-axis[0], -axis[1], -axis[2]});
    }
    out->hull.plane_count = work.count;
}
