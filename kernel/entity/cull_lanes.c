#include "batch/rows.h"
#include "entity/pairs.h"
#include "simd/backend.h"

/** From the camera to each centre. Chunks are halved first, so their difference cannot overflow. */
ALWAYS_INLINE lane_f32 from_origin(const lane_place *center, int axis, int64_t origin) {
    const int32_t chunk = (int32_t)(origin >> (GRID_BITS + DIM_BITS)),
                  local = (int32_t)(origin & (DIM * GRID_ONE - 1));
    lane_f32 chunks = lane_to_f32((center->chunk[axis] >> 1) - (chunk >> 1)) * 2.0f +
                      lane_to_f32((center->chunk[axis] & 1) - (chunk & 1));
    return chunks * (float)DIM + lane_to_f32(center->local[axis] - local) * (float)GRID_STEP;
}

ALWAYS_INLINE lane_mask in_view(const cull_job *job, size_t first) {
    const tuff_entity_arrays *store = &job->entities->rows;
    const entity_bounds bounds = bounds_of_entities(job->entities);
    const tuff_positions centers = {
        .x = bounds.center[0], .y = bounds.center[1], .z = bounds.center[2]};
    lane_place center = load_places(&centers, (lane_rows){first, LANES});
    lane_f32 at[3], half[3];
    FOR_AXES (a) {
        at[a] = from_origin(&center, a, job->origin.at[a]);
        half[a] = lane_load_f32(bounds.half[a] + first);
    }
    lane_mask seen =
        lane_equal(lane_load(store->render_layers + first) & (int32_t)job->camera.render_mask, 0);
    for (size_t i = 0; i < job->camera.plane_count; i++) {
        const tuff_plane *plane = &job->camera.planes[i];
        lane_f32 height =
            at[0] * plane->normal.x + at[1] * plane->normal.y + at[2] * plane->normal.z;
        lane_f32 reach = half[0] * fabsf(plane->normal.x) + half[1] * fabsf(plane->normal.y) +
                         half[2] * fabsf(plane->normal.z);
        seen = mask_without(seen, lane_greater(height - reach, plane->distance));
    }
    return seen;
}

void LANE_NAME(cull_entities)(const void *data, size_t first, int count, list_sink *sink) {
    const cull_job *job = data;
    uint32_t visible[TILE_BUFFER];
    int found = 0;
    for (int done = 0; done < count; done += LANES) {
        lane_rows rows = rows_at(first, done, count);
        found = append_lanes(visible, found, in_view(job, rows.first) & mask_first(rows.count),
                             row_numbers(rows));
    }
    for (size_t i = 0; i < (size_t)found && sink->count + i < sink->capacity; i++) {
        WRITE_ROW(sink->columns[VISIBLE_ROW], sink->count + i, visible[i]);
        WRITE_ROW(sink->columns[VISIBLE_ENTITY], sink->count + i,
                  job->entities->rows.id[visible[i]]);
    }
    sink->count += (size_t)found;
}
