#include "shape/solid.h"

#include "shape/convex/pieces.h"

static piece box_of(tuff_bounds box) {
    return (piece){.min = {box.min.x, box.min.y, box.min.z},
                   .max = {box.max.x, box.max.y, box.max.z}};
}

static double volume_of(const piece *box) {
    return (box->max[0] - box->min[0]) * (box->max[1] - box->min[1]) * (box->max[2] - box->min[2]);
}

/** A quick no for most lists: whether the pieces are large enough to fill their bounds. */
static bool may_fill_bounds(const piece_list *list) {
    piece all = tuff_pieces_bounds(list->pieces, list->count);
    double volume = 0;
    for (size_t i = 0; i < list->count; i++) {
        volume += volume_of(&list->pieces[i]);
    }
    return list->count > 1 && volume >= volume_of(&all) * (1 - 0x1p-30);
}

/** Pieces can make up a box though no two of them do, as a pinwheel's do. */
static tuff_status collapse_if_box(piece_list *list, cell_list *cells) {
    piece all = tuff_pieces_bounds(list->pieces, list->count);
    bool fills = false;
    TRY(tuff_cells_fill(cells, all.min, all.max, &fills));
    if (!fills) {
        return TUFF_OK;
    }
    tuff_pieces_release(list);
    return tuff_pieces_add_box(list, all.min, all.max);
}

static tuff_vec3 narrowed(const double point[3]) {
    return (tuff_vec3){(float)point[0], (float)point[1], (float)point[2]};
}

static tuff_status shape_of_boxes(const piece_list *list, tuff_shape **out) {
    tuff_bounds *boxes = tuff_allocate(&list->context->heap, list->count, sizeof *boxes);
    if (!boxes) {
        return FAIL_MEMORY(list->context, "a block part");
    }
    for (size_t i = 0; i < list->count; i++) {
        boxes[i] = (tuff_bounds){narrowed(list->pieces[i].min), narrowed(list->pieces[i].max)};
    }
    tuff_status status = tuff_shape_from_boxes(list->context, boxes, list->count, out);
    tuff_release(&list->context->heap, boxes);
    return status;
}

static tuff_status gather_boxes(piece_list *list, const tuff_bounds *boxes, size_t count) {
    if (count > TUFF_MAX_PIECES) {
        return FAIL(list->context, TUFF_ERROR_LIMIT, "the part has %zu boxes; the limit is %d",
                    count, TUFF_MAX_PIECES);
    }
    for (size_t i = 0; i < count; i++) {
        piece box = box_of(boxes[i]);
        TRY(tuff_pieces_add_box(list, box.min, box.max));
    }
    TRY(tuff_pieces_merge_boxes(list));
    if (!may_fill_bounds(list)) {
        return TUFF_OK;
    }
    tuff_shape *shape = NULL;
    tuff_status status = shape_of_boxes(list, &shape);
    if (status != TUFF_OK) {
        /* Boxes too tangled to unite are still right as they are. */
        return status == TUFF_ERROR_LIMIT ? TUFF_OK : status;
    }
    piece all = tuff_pieces_bounds(list->pieces, list->count);
    cell_list cells;
    status = tuff_cells_begin(list->context, shape, all.min, all.max, &cells);
    if (status == TUFF_OK) {
        status = collapse_if_box(list, &cells);
    }
    tuff_cells_end(&cells);
    tuff_shape_destroy(shape);
    return status;
}

static tuff_status gather_cells(piece_list *list, cell_list *cells) {
    TRY(tuff_cells_find(cells));
    for (size_t i = 0; i < cells->cut.hit_count; i++) {
        TRY(tuff_pieces_add_cell(list, cells, cells->cells[i]));
    }
    TRY(tuff_pieces_merge_boxes(list));
    if (may_fill_bounds(list)) {
        TRY(collapse_if_box(list, cells));
    }
    if (list->count > TUFF_MAX_PIECES) {
        return FAIL(list->context, TUFF_ERROR_LIMIT,
                    "the shape has %zu convex pieces; the limit is %d", list->count,
                    TUFF_MAX_PIECES);
    }
    return TUFF_OK;
}

static tuff_status finish(piece_list *list, tuff_status status, heap *owner, solid **out) {
    if (status == TUFF_OK) {
        status = tuff_pieces_pack(list, owner, out);
    }
    tuff_pieces_release(list);
    return status;
}

tuff_status tuff_solid_from_boxes(tuff_context *context, heap *owner, const tuff_bounds *boxes,
                                  size_t count, solid **out) {
    piece_list list = {.context = context};
    return finish(&list, gather_boxes(&list, boxes, count), owner, out);
}

tuff_status tuff_solid_from_shape(tuff_context *context, heap *owner, const tuff_shape *shape,
                                  tuff_bounds clip, solid **out) {
    piece_list list = {.context = context};
    piece space = box_of(clip);
    for (int axis = 0; axis < 3; axis++) {
        space.min[axis] = nearest_grid_line(space.min[axis]);
        space.max[axis] = nearest_grid_line(space.max[axis]);
    }
    if (!piece_has_volume(&space)) {
        return finish(&list, TUFF_OK, owner, out);
    }
    cell_list cells;
    tuff_status status = tuff_cells_begin(context, shape, space.min, space.max, &cells);
    if (status == TUFF_OK) {
        status = gather_cells(&list, &cells);
    }
    tuff_cells_end(&cells);
    return finish(&list, status, owner, out);
}
