#include "broad/search.h"

void LANE_NAME(read_rows)(const scene *seen, const collider_arrays *from, size_t first, int begin,
                          int count, tile *to) {
    const lane_f32 zero = lane_float(0.0f);
    lane_size size = load_sizes(&(tuff_vectors){0}, from->half, (lane_rows){0, LANES});
    for (int done = begin; done < count; done += LANES) {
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
            clear_horizons(to, done);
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
    }
    if (from->shapes) {
        LANE_NAME(read_shapes)(from->shapes, first, begin, count, to);
    }
    if (seen->entities && seen->ignore_by_row) {
        memcpy(to->ignore + begin,
               (const char *)from->ignore + (first + (size_t)begin) * sizeof *to->ignore,
               (size_t)(count - begin) * sizeof *to->ignore);
    }
    for (int i = begin; seen->world_by_row && i < count; i++) {
        to->world[i] = world_of_batch_row(seen, first + (size_t)i);
    }
}

void LANE_NAME(read_tile)(const scene *seen, const collider_arrays *from, size_t first, int count,
                          tile *to, row_list lists[COLLIDER_KINDS]) {
    LANE_NAME(read_rows)(seen, from, first, 0, count, to);
    unsigned present = from->shapes ? ~0u : 0;
    for (int at = 0; !from->shapes && at < count; at += LANES) {
        const lane_i32 kind = lane_load(to->kind + at);
        FOR_LANES (lane, mask_bits(mask_not(lane_equal(kind, (int32_t)from->kind)))) {
            present |= 1u << to->kind[at + (int)lane];
        }
    }
    present |= 1u << from->kind;
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        clear_list(&lists[kind]);
        for (int at = 0; present >> kind & 1 && at < count; at += LANES) {
            add_rows(&lists[kind], lane_equal(lane_load(to->kind + at), kind), lane_numbers() + at);
        }
        pad_list(&lists[kind]);
    }
}
