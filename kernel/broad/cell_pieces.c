#include "broad/cell_pieces.h"

typedef struct piece_walk {
    const row_view *view;
    const double *low, *high;
    piece_visitor visit;
    void *user;
    placed_piece found;
} piece_walk;

row_view tuff_row_view(const scene *seen, const tile *rows, int32_t row) {
    const int32_t *chunk = rows->chunk[row].whole;
    return (row_view){seen,
                      seen->world_by_row ? rows->world[row] : seen->world,
                      seen->rule_by_row
                          ? (layer_rule){seen->rule.kind, rows->layers[row], rows->mask[row]}
                          : seen->rule,
                      {(int64_t)chunk[0] * DIM, (int64_t)chunk[1] * DIM, (int64_t)chunk[2] * DIM}};
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as a tree of pieces, which is under ten. */
static bool walk_pieces(piece_walk *walk, const packed_piece *first, uint32_t count) {
    const scene *seen = walk->view->scene;
    for (const packed_piece *next = first; next < first + count; next++) {
        bool near = (next->traits & PIECE_SENSOR ? seen->sensors : seen->solids) &&
                    rule_accepts(&walk->view->rule,
                                 &(layer_set){next->layers, next->mask, next->audio_mask});
        for (int a = 0; a < 3; a++) {
            near &= walk->found.cell[a] + next->min[a] * GRID_STEP <= walk->high[a] &&
                    walk->found.cell[a] + next->max[a] * GRID_STEP >= walk->low[a];
        }
        walk->found.piece = next;
        if (near && !(next->traits & PIECE_BRANCH
                          ? walk_pieces(walk, next + (next->traits >> PIECE_SKIP_SHIFT),
                                        next->traits >> PIECE_CHILDREN_SHIFT & PIECE_CHILDREN_MASK)
                          : walk->visit(walk->user, &walk->found))) {
            return false;
        }
    }
    return true;
}

bool tuff_visit_pieces(const row_view *view, const int32_t cell[3], const double low[3],
                       const double high[3], piece_visitor visit, void *user) {
    const int64_t at[3] = {view->corner[0] + cell[0], view->corner[1] + cell[1],
                           view->corner[2] + cell[2]};
    const piece_table *table = &view->scene->blocks->pieces;
    const uint32_t span = table->spans[world_block_at(view->world, at)];
    piece_walk walk = {view, low, high, visit, user, {NULL, {cell[0], cell[1], cell[2]}}};
    return walk_pieces(&walk, table->pieces + (span >> SPAN_FIRST_SHIFT), span & SPAN_COUNT);
}

typedef struct point_search {
    const double *point;
    bool sensor;
    placed_piece *out;
} point_search;

static bool misses_point(void *user, const placed_piece *found) {
    const point_search *wanted = user;
    const piece *hull = found->piece->hull;
    const double local[3] = {wanted->point[0] - found->cell[0], wanted->point[1] - found->cell[1],
                             wanted->point[2] - found->cell[2]};
    bool holds = ((found->piece->traits & PIECE_SENSOR) != 0) == wanted->sensor;
    for (int a = 0; a < 3; a++) {
        holds &= local[a] < found->piece->max[a] * GRID_STEP;
    }
    for (uint32_t i = 0; holds && hull && i < hull->face_count; i++) {
        holds = dot3(hull->planes[i].normal, local) <= hull->planes[i].distance + GRID_STEP;
    }
    *wanted->out = *found;
    return !holds;
}

bool tuff_piece_at(const row_view *view, const double point[3], bool sensor, placed_piece *out) {
    point_search wanted = {point, sensor, out};
    int32_t cell[3];
    int64_t at[3];
    for (int a = 0; a < 3; a++) {
        cell[a] = (int32_t)floor_i64(point[a]);
        at[a] = view->corner[a] + cell[a];
    }
    const bool partial = view->scene->usage.partial && world_bit_at(view->world, PARTIAL_BITS, at);
    if (!partial && !world_bit_at(view->world, SOLID_BITS, at)) {
        return false;
    }
    if (!tuff_visit_pieces(view, cell, point, point, misses_point, &wanted)) {
        return true;
    }
    for (uint32_t left = partial ? view->scene->usage.reached & ~(1u << NEIGHBOR_SELF) : 0; left;
         left &= left - 1) {
        int32_t owner[3];
        for (int a = 0; a < 3; a++) {
            owner[a] = cell[a] - neighbor_offset(__builtin_ctz(left), a);
        }
        if (!tuff_visit_pieces(view, owner, point, point, misses_point, &wanted)) {
            return true;
        }
    }
    return false;
}
