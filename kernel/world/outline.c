#include "world/outline.h"

#include "world/blocks.h"

/** Rounds outwards, and returns whether that changed nothing. */
static bool set_box(outline *to, int number, const double min[3], const double max[3]) {
    int32_t first[3], last[3];
    bool on_grid = true;
    for (int a = 0; a < 3; a++) {
        const int64_t low = floor_i64(min[a] * OUTLINE_ONE),
                      high = -floor_i64(-max[a] * OUTLINE_ONE);
        first[a] = (int32_t)low + OUTLINE_ONE;
        last[a] = (int32_t)high - 1 + OUTLINE_ONE;
        on_grid &= (double)low == min[a] * OUTLINE_ONE && (double)high == max[a] * OUTLINE_ONE;
    }
    to->boxes[number].first = OUTLINE_WORD(first[0], first[1], first[2]);
    to->boxes[number].last = OUTLINE_WORD(last[0], last[1], last[2]);
    return on_grid;
}

static bool set_exact_boxes(outline *to, const block_part *part) {
    const uint32_t count = part->solid->piece_count;
    bool exact = count <= 2 && !part->one_way && part->layers.layers && !part->layers.mask;
    for (int i = 0; exact && i < 2; i++) {
        const piece *box = &part->solid->pieces[i ? count - 1 : 0];
        exact = piece_is_box(box) && set_box(to, i, box->min, box->max);
    }
    return exact;
}

outline tuff_outline_of(const block_type *type) {
    outline made = {0};
    double min[3] = {2.0, 2.0, 2.0}, max[3] = {-1.0, -1.0, -1.0};
    uint32_t solid_parts = 0;
    int32_t flags = 0;
    for (uint32_t i = 0; i < type->part_count; i++) {
        const solid *shape = type->parts[i].solid;
        flags |= type->parts[i].sensor ? OUTLINE_SENSORS : 0;
        for (uint32_t k = 0; !type->parts[i].sensor && k < shape->piece_count; k++) {
            solid_parts |= 1u << i;
            for (int a = 0; a < 3; a++) {
                min[a] = min_f64(min[a], shape->pieces[k].min[a]);
                max[a] = max_f64(max[a], shape->pieces[k].max[a]);
            }
        }
    }
    if (solid_parts == 1 && set_exact_boxes(&made, &type->parts[0])) {
        flags |= OUTLINE_EXACT;
    } else if (solid_parts) {
        set_box(&made, 0, min, max);
        made.boxes[1] = made.boxes[0];
    }
    made.boxes[0].first |= flags;
    return made;
}
