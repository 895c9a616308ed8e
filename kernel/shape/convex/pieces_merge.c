/* Joining boxes into larger ones, an axis at a time. */
#include "base/sort.h"
#include "shape/convex/pieces.h"
#include "shape/hash.h"

/* Later passes find little, and each costs two sorts. */
#define MOST_PASSES 12

static double section_key(const piece *box, int axis) {
    uint64_t hash = 1;
    for (int other = (axis + 1) % 3; other != axis; other = (other + 1) % 3) {
        hash = hash_double(hash_double(hash, box->min[other]), box->max[other]);
    }
    return (double)(hash >> 12);
}

static bool continues(const piece *box, const piece *next, int axis) {
    for (int other = (axis + 1) % 3; other != axis; other = (other + 1) % 3) {
        if (box->min[other] != next->min[other] || box->max[other] != next->max[other]) {
            return false;
        }
    }
    return next->min[axis] <= box->max[axis];
}

/** Lines up the boxes of each cross-section along the axis. One that is swallowed loses its volume.
 */
static void merge_along(piece_list *list, int axis, keyed *by_start, keyed *by_section) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->pieces[i].face_count == 0) {
            by_start[count++] = (keyed){list->pieces[i].min[axis], i};
        }
    }
    tuff_sort_keyed(by_start, count);
    for (uint32_t i = 0; i < count; i++) {
        by_section[i] = (keyed){section_key(&list->pieces[by_start[i].index], axis), i};
    }
    tuff_sort_keyed(by_section, count);
    piece *box = NULL;
    for (uint32_t i = 0; i < count; i++) {
        piece *next = &list->pieces[by_start[by_section[i].index].index];
        if (box && by_section[i].key == by_section[i - 1].key && continues(box, next, axis)) {
            box->max[axis] = next->max[axis] > box->max[axis] ? next->max[axis] : box->max[axis];
            next->max[axis] = next->min[axis];
        } else {
            box = next;
        }
    }
}

static bool drop_swallowed(piece_list *list) {
    size_t before = list->count;
    list->count = 0;
    for (size_t i = 0; i < before; i++) {
        if (piece_has_volume(&list->pieces[i])) {
            list->pieces[list->count++] = list->pieces[i];
        }
    }
    return list->count < before;
}

tuff_status tuff_pieces_merge_boxes(piece_list *list) {
    keyed *order = tuff_allocate(&list->context->heap, 2 * list->count, sizeof *order);
    if (!order) {
        return FAIL_MEMORY(list->context, "convex pieces");
    }
    for (int pass = 0, idle = 0; pass < MOST_PASSES && idle < 3; pass++) {
        /* X, then Z, then Y: floors come out whole, with no seam to stand on. */
        merge_along(list, 2 * pass % 3, order, order + list->count);
        idle = drop_swallowed(list) ? 1 : idle + 1;
    }
    tuff_release(&list->context->heap, order);
    return TUFF_OK;
}
