/* Offers every entity to every row. */
#include "broad/search.h"

static void offer_all(search *finder, const row_list *list) {
    const scene *seen = finder->scene;
    const tuff_entities *entities = seen->entities;
    for (size_t other = 0; entities && other < entities->rows.count; other++) {
        const grid_box box = entity_box(entities, other);
        const layer_set layers = entity_layers(entities, other);
        for (int at = 0; seen->entity_kinds >> entities->rows.kind[other] & 1 && at < list->count;
             at += LANES) {
            candidates found = {
                .row = list->rows + at,
                .owner = OWNER_ENTITY,
                .piece = lane_int((int32_t)other),
                .layers = lane_int((int32_t)layers.layers),
                .traits =
                    lane_int(entities->rows.kind[other] == TUFF_ENTITY_AREA ? PIECE_SENSOR : 0)};
            int32_t cell[3][LANES];
            unsigned near = 0;
            for (int i = 0; i < LANES; i++) {
                bool close = !seen->ignore_by_row ||
                             finder->rows->ignore[found.row[i]] != entities->rows.id[other];
                FOR_AXES (a) {
                    const int64_t apart = ((box.min[a] + box.max[a]) >> (GRID_BITS + 1)) -
                                          (int64_t)finder->rows->chunk[found.row[i]].whole[a] * DIM;
                    close &= apart > -100000 && apart < 100000;
                    cell[a][i] = close ? (int32_t)apart : 0;
                }
                near |= (unsigned)close << i;
            }
            FOR_AXES (a) {
                const int64_t half = (box.max[a] - box.min[a]) / 2,
                              center = (box.min[a] + half) & (GRID_ONE - 1);
                found.box.cell[a] = lane_load(cell[a]);
                found.box.spread[a] = lane_int((int32_t)(half >> GRID_BITS));
                found.box.min[a] = lane_int((int32_t)(center - (half & (GRID_ONE - 1))));
                found.box.max[a] = lane_int((int32_t)(center + (half & (GRID_ONE - 1))));
            }
            found.live =
                mask_first(list->count - at) & mask_from_bits(near) &
                rows_accept(finder, lane_load(found.row), found.layers,
                            lane_int((int32_t)(seen->rule.kind == RULE_AUDIO ? layers.audio_mask
                                                                             : layers.mask)));
            finder->collect(finder, &found);
        }
    }
}

void LANE_NAME(search_entities_in_bounds)(search *finder, const row_list *list) {
    offer_all(finder, list);
}

void LANE_NAME(search_entities_along_paths)(search *finder, const row_list *list) {
    offer_all(finder, list);
}
