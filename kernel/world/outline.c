#include "world/outline.h"

#include "world/blocks.h"

/** Rounds outwards, and returns whether that changed nothing. */
static bool set_box(outline_box *to, const double min[3], const double max[3]) {
    int32_t first[3], last[3];
    bool on_grid = true;
    for (int a = 0; a < 3; a++) {
        const int64_t low = floor_i64(min[a] * OUTLINE_ONE),
                      high = -floor_i64(-max[a] * OUTLINE_ONE);
        first[a] = (int32_t)low + OUTLINE_ONE;
        last[a] = (int32_t)high - 1 + OUTLINE_ONE;
        on_grid &= (double)low == min[a] * OUTLINE_ONE && (double)high == max[a] * OUTLINE_ONE;
    }
    *to = (outline_box){OUTLINE_WORD(first[0], first[1], first[2]),
                        OUTLINE_WORD(last[0], last[1], last[2])};
    return on_grid;
}

/** For a solid of one hull. This and the next return whether the outline is just that solid. */
static bool set_slope(outline *to, const piece *hull) {
    const bool on_grid = set_box(&to->box, hull->min, hull->max);
    for (int i = 0; i < 4; i++) {
        const double part = i < 3 ? hull->planes->normal[i] : hull->planes->distance;
        to->plane[i] = (int16_t)floor_i64(part * OUTLINE_PLANE_ONE + 0.5);
    }
    to->box.last |= OUTLINE_SLOPED;
    return on_grid && hull->plane_count == 1;
}

static bool set_pieces(outline *to, const piece *pieces, uint32_t count) {
    const piece *last = pieces + count - 1;
    if (count == 1 && !piece_is_box(pieces)) {
        return set_slope(to, pieces);
    }
    outline made;
    const bool exact = count <= 2 && piece_is_box(pieces) && piece_is_box(last) &&
                       set_box(&made.box, pieces->min, pieces->max) &&
                       set_box(&made.other, last->min, last->max);
    *to = exact ? made : *to;
    return exact;
}

outline tuff_outline_of(const block_type *type) {
    const block_part *first = type->parts;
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
    if (solid_parts) {
        set_box(&made.box, min, max);
        made.other = made.box;
    }
    if (solid_parts == 1 && set_pieces(&made, first->solid->pieces, first->solid->piece_count) &&
        !first->one_way && first->layers.layers && !first->layers.mask) {
        flags |= OUTLINE_EXACT;
    }
    made.box.first |= flags;
    return made;
}
