#include "broad/search.h"

void LANE_NAME(read_tile)(const scene *seen, const collider_arrays *from, size_t first, int count,
                          tile *to, row_list lists[COLLIDER_KINDS]) {
    const lane_f32 zero = lane_float(0.0f);
    lane_size size = load_sizes(&(tuff_vectors){0}, from->half, (lane_rows){0, LANES});
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        clear_list(&lists[kind]);
    }
    for (int done = 0; done < count; done += LANES) {
        const lane_rows rows = rows_at(first, done, count);
        const lane_place center = load_places(&from->position, rows);
        if (from->halves.x) {
            size = load_sizes(&from->halves, from->half, rows);
        }
        lane_mask valid = center.usable & size.valid;
        if (from->travels) {
            const lane_path path = load_paths(from, rows);
            valid &= path.valid;
            store_vector_quads(to->direction + done, path.unit, path.length);
            store_vector_quads(to->inverse + done, path.inverse, REACH_OF(path.length));
        } else {
            memset(to->inverse + done, 0, LANES * sizeof(quad));
        }
        const lane_i32 layers = load_layers(seen->row_layers, rows, seen->rule.layers),
                       mask = load_layers(seen->row_masks, rows, seen->rule.mask),
                       kind =
                           lane_select(valid, kinds_by_size(from->kind, &size), COLLIDER_INVALID);
        const lane_mask sized = lane_equal(kind, (int32_t)from->kind);
        const lane_f32 extent[3] = {lane_select(sized, size.extent[0], zero),
                                    lane_select(sized, size.extent[1], zero),
                                    lane_select(sized, size.extent[2], zero)};
        lane_store(to->layers + done, layers);
        lane_store(to->mask + done, mask);
        store_whole_quads(to->chunk + done, center.chunk, classes_refused(seen, layers, mask));
        store_whole_quads(to->center + done, center.local, lane_int(0));
        lane_store(to->kind + done, kind);
        store_vector_quads(to->extent + done, extent,
                           from->kind == COLLIDER_SPHERE ? extent[0] : zero);
        add_rows(&lists[from->kind], sized, lane_numbers() + done);
        if (UNLIKELY(mask_any(mask_without(valid, sized)))) {
            add_rows(&lists[COLLIDER_POINT], mask_without(valid, sized), lane_numbers() + done);
        }
    }
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        pad_list(&lists[kind]);
    }
    if (seen->entities && seen->ignore_by_row) {
        memcpy(to->ignore, (const char *)from->ignore + first * sizeof *to->ignore,
               (size_t)count * sizeof *to->ignore);
    }
}
