#include "shape/convex/cells.h"

#include <string.h>

#define NOISE 0x1p-42
/* Boxes merge afterwards, so for now there may be more cells than a part can hold. */
#define MOST_CELLS ((size_t)4 * TUFF_MAX_PIECES)
/* Pairs are tried only among this many cells, to keep joining cheap. */
#define MOST_JOINED 48
/* A query rejects small pieces by their bounds, but must test every plane of a large one. */
#define MOST_JOINED_CORNERS 40

tuff_status tuff_cells_begin(tuff_context *context, const tuff_shape *shape, const double min[3],
                             const double max[3], cell_list *list) {
    *list = (cell_list){0};
    TRY(tuff_cut_begin(context, shape, &list->cut));
    list->cut.cutter.noise = NOISE;
    memcpy(list->min, min, sizeof list->min);
    memcpy(list->max, max, sizeof list->max);
    draft *tests = &list->cut.tests;
    /* No path reaches these tests. They give the box's faces labels like any other's. */
    for (int face = 0; face < 6; face++) {
        bool high = face % 2;
        float plane[4] = {0, 0, 0, (float)(high ? max : min)[face / 2]};
        plane[face / 2] = 1;
        list->box_labels[face] = 2 * tuff_draft_test(tests, plane, DRAFT_MISS, DRAFT_HIT) + !high;
    }
    TRY(tests->status);
    list->listed = tuff_allocate_zeroed(&context->heap, 2 * (tests->count + DRAFT_FIRST_TEST),
                                        sizeof *list->listed);
    return list->listed ? TUFF_OK : FAIL_MEMORY(context, "convex pieces");
}

void tuff_cells_end(cell_list *list) {
    for (size_t i = 0; i < list->cut.hit_count; i++) {
        tuff_polytope_release(&list->cut.cutter, &list->cells[i]);
    }
    heap *from = &list->cut.context->heap;
    tuff_release(from, list->cells);
    tuff_release(from, list->faces);
    tuff_release(from, list->listed);
    tuff_cut_end(&list->cut);
}

tuff_status tuff_cells_list_faces(cell_list *list, polytope cell, size_t *count) {
    if (!tuff_reserve(&list->cut.context->heap, &list->faces, &list->face_capacity,
                      *count + 3 * (size_t)cell.count, sizeof *list->faces)) {
        return FAIL_MEMORY(list->cut.context, "convex pieces");
    }
    size_t first = *count;
    for (uint32_t i = 0; i < 3 * cell.count; i++) {
        uint32_t label = cell.corners[i / 3].face[i % 3];
        list->faces[*count] = label;
        *count += !list->listed[label];
        list->listed[label] = true;
    }
    for (size_t i = first; i < *count; i++) {
        list->listed[list->faces[i]] = false;
    }
    list->cut.cutter.work += 3 * (size_t)cell.count;
    return TUFF_OK;
}

static tuff_status make_box(cell_list *list, const double min[3], const double max[3],
                            polytope *out) {
    return tuff_polytope_box(&list->cut.cutter, min, max, list->box_labels, out)
               ? TUFF_OK
               : FAIL_MEMORY(list->cut.context, "convex pieces");
}

static tuff_status keep_cell(shape_cut *cut, polytope *cell) {
    cell_list *list = cut->visitor.data;
    if (cut->hit_count == MOST_CELLS) {
        return FAIL(cut->context, TUFF_ERROR_LIMIT, "the shape has more than %d convex pieces",
                    TUFF_MAX_PIECES);
    }
    if (!tuff_reserve(&cut->context->heap, &list->cells, &list->capacity, cut->hit_count + 1,
                      sizeof *list->cells)) {
        return FAIL_MEMORY(cut->context, "convex pieces");
    }
    list->cells[cut->hit_count++] = *cell;
    *cell = (polytope){0};
    return TUFF_OK;
}

static bool may_join_at(shape_cut *cut, polytope cell, uint32_t label) {
    cut->cutter.work += 4;
    for (uint32_t i = 0; cell.count <= MOST_JOINED_CORNERS && i < cell.count; i++) {
        const uint32_t *face = cell.corners[i].face;
        cut->cutter.work++;
        if (face[0] == label || face[1] == label || face[2] == label) {
            return true;
        }
    }
    return false;
}

static bool lies_within(shape_cut *cut, polytope cell, uint32_t label) {
    unit_plane plane = tuff_cut_face(cut, label);
    cut->cutter.work += cell.count + 8;
    for (uint32_t i = 0; i < cell.count; i++) {
        if (plane_height(&plane, cell.corners[i].at) > NOISE) {
            return false;
        }
    }
    return true;
}

/** Cuts the box down by the listed faces, leaving out those on `test`. */
static tuff_status rebuild(cell_list *list, size_t face_count, uint32_t test, polytope *out) {
    clipper *cutter = &list->cut.cutter;
    TRY(make_box(list, list->min, list->max, out));
    for (size_t i = 0; i < face_count; i++) {
        unit_plane plane = tuff_cut_face(&list->cut, list->faces[i]);
        if (list->faces[i] / 2 != test && tuff_polytope_side(cutter, *out, &plane) == SIDE_BOTH) {
            polytope whole = *out;
            bool made = tuff_polytope_part(cutter, whole, SIDE_BELOW, list->faces[i], out);
            tuff_polytope_release(cutter, &whole);
            if (!made) {
                return FAIL_MEMORY(list->cut.context, "convex pieces");
            }
        }
    }
    return TUFF_OK;
}

/** Two cells that meet at `test` make a convex one when each lies within the other's remaining
 *  faces. Then `below` becomes their union, and `above` is released. */
static tuff_status try_to_join(cell_list *list, uint32_t test, polytope *below, polytope *above) {
    size_t count = 0;
    TRY(tuff_cells_list_faces(list, *below, &count));
    size_t below_count = count;
    TRY(tuff_cells_list_faces(list, *above, &count));
    for (size_t i = 0; i < count; i++) {
        uint32_t label = list->faces[i];
        if (label / 2 != test &&
            !lies_within(&list->cut, i < below_count ? *above : *below, label)) {
            return TUFF_OK;
        }
    }
    polytope both;
    TRY(rebuild(list, count, test, &both));
    tuff_polytope_release(&list->cut.cutter, below);
    tuff_polytope_release(&list->cut.cutter, above);
    *below = both;
    return TUFF_OK;
}

static tuff_status join_across(shape_cut *cut, uint32_t test, size_t first) {
    cell_list *list = cut->visitor.data;
    size_t end = cut->hit_count;
    if (end - first > MOST_JOINED) {
        return TUFF_OK;
    }
    /* The side above is cut first, so its cells come first. */
    for (size_t i = first; i < end; i++) {
        polytope *below = &list->cells[i];
        size_t candidates = may_join_at(cut, *below, 2 * test + SIDE_BELOW) ? i : first;
        for (size_t j = first; j < candidates; j++) {
            if (may_join_at(cut, list->cells[j], 2 * test + SIDE_ABOVE)) {
                TRY(try_to_join(list, test, below, &list->cells[j]));
                candidates = list->cells[j].corners ? candidates : first;
            }
        }
    }
    cut->hit_count = first;
    for (size_t i = first; i < end; i++) {
        list->cells[cut->hit_count] = list->cells[i];
        cut->hit_count += list->cells[i].corners != NULL;
    }
    return TUFF_OK;
}

tuff_status tuff_cells_find(cell_list *list) {
    polytope space;
    TRY(make_box(list, list->min, list->max, &space));
    list->cut.visitor = (cut_visitor){.hit = keep_cell, .joined = join_across, .data = list};
    return tuff_cut_run(&list->cut, space);
}

tuff_status tuff_cells_fill(cell_list *list, const double min[3], const double max[3],
                            bool *fills) {
    polytope space;
    TRY(make_box(list, min, max, &space));
    list->cut.visitor = (cut_visitor){.stop_at_miss = true};
    tuff_status status = tuff_cut_run(&list->cut, space);
    *fills = status == TUFF_OK && !list->cut.met_miss;
    return status == TUFF_ERROR_LIMIT ? TUFF_OK : status;
}
