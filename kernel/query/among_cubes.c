#include "query/among_cubes.h"

#include "base/float_mode.h"
#include "query/meets.h"

/** Whether every plain cube in the world counts for this call. */
ALWAYS_INLINE bool sees_all_cubes(const tuff_context *context, const tuff_world *world,
                                  const tuff_filter *filter) {
    const layer_rule rule = {RULE_QUERY, filter ? filter->layers : TUFF_LAYERS_ALL,
                             filter ? filter->mask : TUFF_LAYERS_NONE};
    bool all = world && !context->skips_short_cuts &&
               (!filter || (!filter->row_layers && !filter->row_masks &&
                            filter->unloaded == TUFF_UNLOADED_EMPTY));
    for (uint32_t left = all ? world->usage.cube_classes : 0; left; left &= left - 1) {
        all &= rule_accepts(&rule, &world->blocks->cube_classes[__builtin_ctz(left)]);
    }
    return all;
}

/** Written without a branch, so that the caller need not wait for the block's id. */
ALWAYS_INLINE void write_hit(place where, bool hit, const int64_t cell[3], tuff_block id,
                             tuff_hit *out) {
    const int64_t kept = -(int64_t)hit;
    out->flags = (uint8_t)(TUFF_HIT & kept);
    out->distance = 0.0f;
    /* It came from doubles within the world, so it needs none of grid_to_f64()'s clamps. */
    out->point = (tuff_dvec3){(double)where.at[0] * GRID_STEP, (double)where.at[1] * GRID_STEP,
                              (double)where.at[2] * GRID_STEP};
    out->normal = (tuff_vec3){0};
    out->cell = (tuff_cell){cell[0] & kept, cell[1] & kept, cell[2] & kept};
    out->block = (tuff_block)(id & kept);
    out->part = 0;
    out->entity = TUFF_NO_ENTITY;
}

/** Reading the floating-point mode is slow, and no mode changes how a normal number or zero is put
 *  on the grid. False for any other, and outside the world. */
ALWAYS_INLINE bool read_in_any_mode(const double *from, int64_t *out) {
    const uint64_t least = (uint64_t)1 << 53, limit = (uint64_t)(1023 + 31 + DIM_BITS) << 53;
    uint64_t bits;
    memcpy(&bits, from, sizeof bits);
    if (UNLIKELY((bits << 1) - least >= limit - least) && bits != 0) {
        return false;
    }
    *out = grid_floor(*from);
    return true;
}

ALWAYS_INLINE bool read_position(const tuff_dvec3 *from, place *out) {
    return read_in_any_mode(&from->x, &out->at[0]) && read_in_any_mode(&from->y, &out->at[1]) &&
           read_in_any_mode(&from->z, &out->at[2]);
}

bool tuff_point_among_cubes(const tuff_context *context, const tuff_world *world,
                            const tuff_point *point, const tuff_filter *filter, tuff_hit *out) {
    place where;
    if (!sees_all_cubes(context, world, filter) || !read_position(&point->position, &where)) {
        return false;
    }
    const int64_t cell[3] = {where.at[0] >> GRID_BITS, where.at[1] >> GRID_BITS,
                             where.at[2] >> GRID_BITS};
    if (world->usage.partial && world_bit_at(world, PARTIAL_BITS, cell)) {
        return false;
    }
    const tuff_block id = world_block_at(world, cell);
    write_hit(where, block_has(world->blocks, id, TRAIT_SOLID), cell, id, out);
    return true;
}

bool tuff_box_among_cubes(const tuff_context *context, const tuff_world *world, const tuff_box *box,
                          const tuff_filter *filter, tuff_hit *out) {
    place where;
    if (!sees_all_cubes(context, world, filter) || !read_position(&box->center, &where) ||
        !float_mode_is_standard(float_mode_read())) {
        return false;
    }
    const lane_size size = load_sizes(&(tuff_vectors){0}, box->half, (lane_rows){0, 1});
    const scene seen = {.world = world,
                        .solids = true,
                        .sensors = filter && filter->sensors,
                        .usage = world->usage,
                        .near_edge = true};
    const world_view view = view_of(&seen, NULL);
    lane_i32 home[4] = {0}, center[3], low[3], high[3], first[3];
    probe_aim aim;
    FOR_AXES (a) {
        home[a] = (int32_t)(where.at[a] >> (GRID_BITS + DIM_BITS));
        center[a] = (int32_t)(where.at[a] & (DIM * GRID_ONE - 1));
    }
    cells_of_core(center, size.extent, low, high);
    probe_batch batch;
    batch.count = 0;
    aim_probe(&seen, &view, 0, home, low, high, size.valid, &aim, &batch);
    fetch_batch(&batch, seen.usage.partial ? BITMAP_COUNT : 1);
    const lane_probe probe = read_probe(&seen, &aim);
    if (!aim.active || probe.any_partial) {
        return false;
    }
    first_cell(probe.corner, probe.cubes, first);
    const int64_t cell[3] = {(int64_t)home[0] * DIM + first[0], (int64_t)home[1] * DIM + first[1],
                             (int64_t)home[2] * DIM + first[2]};
    write_hit(where, probe.any_cube, cell, probe.any_cube ? world_block_at(world, cell) : TUFF_AIR,
              out);
    return true;
}
