/* From a convex cell to a piece: bounds on the grid, faces, bevels and edges. */
#include "shape/convex/pieces.h"

#include <string.h>

#include "base/numbers.h"
#include "shape/convex/exposure.h"

/* Shorter edges are the ones between corners that share a position. */
#define SHORTEST_EDGE 0x1p-36
/* A smaller part of a unit normal counts as none. */
#define LEAST_SLOPE 0x1p-36
/* In grid steps: what a corner may stray past a line without taking the bounds to the next. */
#define GRID_NOISE 0x1p-12

/** The sine of an angle that is only rounding. */
#define PARALLEL_EDGES 1e-12

/** A piece's lists as they are filled. With no arrays yet, the entries are only counted. */
typedef struct outline {
    piece *part;
    piece_plane *planes;
    piece_test *tests;
    piece_edge *edges;
} outline;

static tuff_status append(piece_list *list, const piece *part) {
    if (!tuff_reserve(&list->context->heap, &list->pieces, &list->capacity, list->count + 1,
                      sizeof *part)) {
        return FAIL_MEMORY(list->context, "convex pieces");
    }
    list->pieces[list->count++] = *part;
    return TUFF_OK;
}

tuff_status tuff_pieces_add_box(piece_list *list, const double min[3], const double max[3]) {
    piece box = {0};
    for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = nearest_grid_line(min[axis]);
        box.max[axis] = nearest_grid_line(max[axis]);
    }
    return piece_has_volume(&box) ? append(list, &box) : TUFF_OK;
}

static void set_bounds(piece *part, const cell_list *cells, polytope cell, size_t face_count) {
    tuff_polytope_bounds(cell, part->min, part->max);
    for (int axis = 0; axis < 3; axis++) {
        part->min[axis] = floor(part->min[axis] * PIECE_GRID + GRID_NOISE) / PIECE_GRID;
        part->max[axis] = 0 - floor(GRID_NOISE - part->max[axis] * PIECE_GRID) / PIECE_GRID;
    }
    for (size_t i = 0; i < face_count; i++) {
        unit_plane face = tuff_cut_face(&cells->cut, cells->faces[i]);
        int axis = normal_axis(face.normal);
        if (axis >= 0) {
            double *bound = face.normal[axis] > 0 ? part->max : part->min;
            bound[axis] = nearest_grid_line(face.normal[axis] * face.distance);
        }
    }
}

static void add_plane(outline *lists, const unit_plane *plane) {
    if (lists->planes) {
        const double *normal = plane->normal;
        lists->planes[lists->part->plane_count] =
            (piece_plane){{normal[0], normal[1], normal[2]}, plane->distance};
    }
    lists->part->plane_count++;
}

static void add_face(outline *lists, const shape_cut *cut, uint32_t label) {
    unit_plane face = tuff_cut_face(cut, label);
    if (normal_axis(face.normal) >= 0) {
        return;
    }
    if (lists->tests) {
        piece_test *test = &lists->tests[lists->part->face_count];
        memcpy(test->plane, face_test(cut, label), sizeof test->plane);
        test->above = label % 2 == SIDE_ABOVE;
    }
    lists->part->face_count++;
    add_plane(lists, &face);
}

/** The edge crossed with an axis bounds the piece only where the edge is on its outline as seen
 *  along that axis: where one face looks up the axis and the other down. The bevel is then the
 *  blend of the two that looks neither way, so each comes up once and touches the edge. */
static void add_bevel(outline *lists, const piece_edge *edge, const double left[3],
                      const double right[3], int axis) {
    double left_share = fabs(right[axis]);
    double right_share = fabs(left[axis]);
    if (left[axis] * right[axis] > 0 || left_share < LEAST_SLOPE || right_share < LEAST_SLOPE) {
        return;
    }
    int u = (axis + 1) % 3;
    int v = (axis + 2) % 3;
    double along_u = left_share * left[u] + right_share * right[u];
    double along_v = left_share * left[v] + right_share * right[v];
    double length = sqrt(along_u * along_u + along_v * along_v);
    if (fabs(along_u) <= length * LEAST_SLOPE || fabs(along_v) <= length * LEAST_SLOPE) {
        return;
    }
    unit_plane bevel = {0};
    bevel.normal[u] = along_u / length;
    bevel.normal[v] = along_v / length;
    double from = plane_height(&bevel, edge->from);
    double to = plane_height(&bevel, edge->to);
    bevel.distance = from > to ? from : to;
    add_plane(lists, &bevel);
}

static bool are_parallel(const piece_edge *one, const piece_edge *other) {
    double u[3], v[3], across[3];
    for (int a = 0; a < 3; a++) {
        u[a] = one->to[a] - one->from[a];
        v[a] = other->to[a] - other->from[a];
    }
    for (int a = 0; a < 3; a++) {
        across[a] = u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3];
    }
    return dot3(across, across) <= dot3(u, u) * dot3(v, v) * (PARALLEL_EDGES * PARALLEL_EDGES);
}

static uint32_t put_directions_first(piece_edge *edges, uint32_t count) {
    uint32_t directions = 0;
    for (uint32_t i = 0; i < count; i++) {
        const piece_edge edge = edges[i];
        uint32_t like = 0;
        while (like < directions && !are_parallel(&edges[like], &edge)) {
            like++;
        }
        if (like == directions) {
            edges[i] = edges[directions];
            edges[directions++] = edge;
        }
    }
    return directions;
}

static void add_edge(outline *lists, const shape_cut *cut, polytope cell, uint32_t end) {
    const polytope_corner *corner = &cell.corners[end / 3];
    uint32_t far = corner->twin[end % 3];
    piece_edge edge;
    memcpy(edge.from, corner->at, sizeof edge.from);
    memcpy(edge.to, cell.corners[far / 3].at, sizeof edge.to);
    double length = fabs(edge.to[0] - edge.from[0]) + fabs(edge.to[1] - edge.from[1]) +
                    fabs(edge.to[2] - edge.from[2]);
    if (far < end || length < SHORTEST_EDGE) {
        return;
    }
    if (lists->edges) {
        lists->edges[lists->part->edge_count] = edge;
    }
    lists->part->edge_count++;
    unit_plane left = tuff_cut_face(cut, corner->face[end % 3]);
    unit_plane right = tuff_cut_face(cut, corner->face[(end + 2) % 3]);
    for (int axis = 0; axis < 3; axis++) {
        add_bevel(lists, &edge, left.normal, right.normal, axis);
    }
}

static void trace(outline lists, const cell_list *cells, polytope cell, size_t face_count) {
    lists.part->face_count = lists.part->plane_count = lists.part->edge_count = 0;
    for (size_t i = 0; i < face_count; i++) {
        add_face(&lists, &cells->cut, cells->faces[i]);
    }
    for (uint32_t end = 0; lists.part->face_count > 0 && end < 3 * cell.count; end++) {
        add_edge(&lists, &cells->cut, cell, end);
    }
}

/** Moves the sloped faces that are exposed to the front of the list, and returns how many they are.
 */
static uint32_t put_exposed_first(cell_list *cells, polytope cell, size_t face_count) {
    uint32_t exposed = 0;
    for (size_t i = 0; i < face_count; i++) {
        const uint32_t label = cells->faces[i];
        if (normal_axis(tuff_cut_face(&cells->cut, label).normal) < 0 &&
            tuff_face_is_exposed(cells, cell, label)) {
            cells->faces[i] = cells->faces[exposed];
            cells->faces[exposed++] = label;
        }
    }
    return exposed;
}

tuff_status tuff_pieces_add_cell(piece_list *list, cell_list *cells, polytope cell) {
    size_t face_count = 0;
    TRY(tuff_cells_list_faces(cells, cell, &face_count));
    piece counted = {0};
    set_bounds(&counted, cells, cell, face_count);
    if (!piece_has_volume(&counted)) {
        return TUFF_OK;
    }
    counted.exposed_count = put_exposed_first(cells, cell, face_count);
    trace((outline){.part = &counted}, cells, cell, face_count);
    TRY(append(list, &counted));
    if (counted.face_count == 0) {
        return TUFF_OK;
    }
    piece *part = &list->pieces[list->count - 1];
    part->corner_count = (uint32_t)cell.count;
    void *block = tuff_allocate_zeroed(&list->context->heap, 1, piece_lists_size(part));
    if (!block) {
        return FAIL_MEMORY(list->context, "convex pieces");
    }
    piece_place_lists(part, block);
    const outline lists = {part, block, (piece_test *)part->tests, (piece_edge *)part->edges};
    trace(lists, cells, cell, face_count);
    part->direction_count = put_directions_first(lists.edges, part->edge_count);
    for (uint32_t i = 0; i < part->corner_count; i++) {
        memcpy((piece_corner *)&part->corners[i], cell.corners[i].at, sizeof cell.corners[i].at);
    }
    return TUFF_OK;
}

piece tuff_pieces_bounds(const piece *pieces, size_t count) {
    piece all = {0};
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            double min = pieces[i].min[axis];
            double max = pieces[i].max[axis];
            all.min[axis] = i == 0 || min < all.min[axis] ? min : all.min[axis];
            all.max[axis] = i == 0 || max > all.max[axis] ? max : all.max[axis];
        }
    }
    return all;
}

void tuff_pieces_release(piece_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        tuff_release(&list->context->heap, (void *)list->pieces[i].planes);
    }
    tuff_release(&list->context->heap, list->pieces);
    *list = (piece_list){.context = list->context};
}
