#include "query/quick.h"

#include "base/float_mode.h"
#include "query/probe.h"

/** Whether the solid marks mean what they say to this call. */
ALWAYS_INLINE bool is_simple(const tuff_world *world, const tuff_filter *filter) {
    const layer_rule rule = {RULE_QUERY, filter ? filter->layers : TUFF_LAYERS_ALL,
                             filter ? filter->mask : TUFF_LAYERS_NONE};
    return world &&
           (!filter ||
            (!filter->row_layers && !filter->row_masks && unloaded_is_valid(filter->unloaded))) &&
           trusts_cubes(world, &rule);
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

bool tuff_quick_point(const tuff_world *world, const tuff_point *point, const tuff_filter *filter,
                      tuff_hit *out) {
    place where;
    if (!is_simple(world, filter) || !read_in_any_mode(&point->position.x, &where.at[0]) ||
        !read_in_any_mode(&point->position.y, &where.at[1]) ||
        !read_in_any_mode(&point->position.z, &where.at[2])) {
        return false;
    }
    const int64_t cell[3] = {where.at[0] >> GRID_BITS, where.at[1] >> GRID_BITS,
                             where.at[2] >> GRID_BITS};
    if (world->usage.special && world_marked_at(world, SPECIAL_PLANE, cell)) {
        return false;
    }
    const tuff_block id = world_block_at(world, cell);
    write_hit(where, block_has(world->blocks, id, MARK_SOLID), cell, id, out);
    return true;
}

bool tuff_quick_box(const tuff_world *world, const tuff_box *box, const tuff_filter *filter,
                    tuff_hit *out) {
    if (!is_simple(world, filter) || !float_mode_is_standard(float_mode_read())) {
        return false;
    }
    const lane_world view = lane_world_of(world);
    const tuff_positions position = one_position(&box->center);
    const lane_place center = load_places(&position, (lane_rows){0, 1});
    const lane_halves sizes = common_halves(box->half);
    if (!(center.usable & sizes.small)) {
        return false;
    }
    lane_i32 low[3], high[3], first[3];
    core_cells(center.local, sizes.half, low, high);
    const lane_probe probe =
        probe_cells(&view, center.chunk, low, high, true, filter && filter->sensors);
    if (!probe.fits || probe.doubt) {
        return false;
    }
    first_cube(probe.corner, probe.cubes, first);
    place where;
    int64_t cell[3];
    FOR_AXES (a) {
        where.at[a] = (int64_t)center.chunk[a] * DIM * GRID_ONE + center.local[a];
        cell[a] = (int64_t)center.chunk[a] * DIM + first[a];
    }
    write_hit(where, probe.any_cube, cell, probe.any_cube ? world_block_at(world, cell) : TUFF_AIR,
              out);
    return true;
}
