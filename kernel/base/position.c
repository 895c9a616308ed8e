#include "base/context.h"
#include "base/float_mode.h"
#include "base/grid.h"

static uint32_t chunk_unsigned(int64_t coordinate) {
    return (uint32_t)coordinate + TUFF_CHUNK_ORIGIN;
}

bool tuff_place_from_exact(const tuff_position *from, place *out) {
    const uint32_t chunks[3] = {from->chunk.x, from->chunk.y, from->chunk.z};
    const float offsets[3] = {from->offset.x, from->offset.y, from->offset.z};
    for (int a = 0; a < 3; a++) {
        if (from->block[a] >= DIM || !(offsets[a] >= 0.0f && offsets[a] < 1.0f)) {
            return false;
        }
        out->at[a] = (chunk_signed(chunks[a]) * DIM + from->block[a]) * GRID_ONE +
                     (int64_t)(offsets[a] * GRID_ONE);
    }
    return true;
}

tuff_position tuff_place_to_exact(place from) {
    uint32_t chunks[3], blocks[3];
    float offsets[3];
    for (int a = 0; a < 3; a++) {
        int64_t at = grid_clamp(from.at[a]);
        chunks[a] = chunk_unsigned(at >> (GRID_BITS + DIM_BITS));
        blocks[a] = (uint32_t)(at >> GRID_BITS) & DIM_MASK;
        offsets[a] = (float)(at & (GRID_ONE - 1)) * (float)GRID_STEP;
    }
    return (tuff_position){{chunks[0], chunks[1], chunks[2]},
                           {blocks[0], blocks[1], blocks[2]},
                           {offsets[0], offsets[1], offsets[2]}};
}

tuff_chunk tuff_chunk_at(int32_t x, int32_t y, int32_t z) {
    return (tuff_chunk){chunk_unsigned(x), chunk_unsigned(y), chunk_unsigned(z)};
}

tuff_chunk tuff_chunk_of(tuff_cell cell) {
    return (tuff_chunk){chunk_unsigned(cell.x >> DIM_BITS), chunk_unsigned(cell.y >> DIM_BITS),
                        chunk_unsigned(cell.z >> DIM_BITS)};
}

tuff_cell tuff_chunk_corner(tuff_chunk chunk) {
    return (tuff_cell){chunk_signed(chunk.x) * DIM, chunk_signed(chunk.y) * DIM,
                       chunk_signed(chunk.z) * DIM};
}

tuff_cell tuff_position_cell(tuff_position position) {
    tuff_cell corner = tuff_chunk_corner(position.chunk);
    return (tuff_cell){corner.x + position.block[0], corner.y + position.block[1],
                       corner.z + position.block[2]};
}

static NOINLINE tuff_status convert(tuff_context *context, tuff_dvec3 from, tuff_position *out) {
    place found;
    if (!place_from_f64(from.x, from.y, from.z, &found)) {
        return FAIL(context, TUFF_ERROR_LIMIT, "the position (%g, %g, %g) is not in the world",
                    from.x, from.y, from.z);
    }
    *out = tuff_place_to_exact(found);
    return TUFF_OK;
}

tuff_status tuff_position_from_f64(tuff_context *context, tuff_dvec3 coordinates,
                                   tuff_position *out) {
    REQUIRE(context, out);
    WITH_STANDARD_FLOATS(tuff_status, convert(context, coordinates, out));
}

static NOINLINE tuff_status add(tuff_context *context, const tuff_position *position, tuff_dvec3 by,
                                tuff_position *out) {
    place sum;
    if (!tuff_place_from_exact(position, &sum)) {
        return FAIL(context, TUFF_ERROR_ARGUMENT, "the position's block or offset is out of range");
    }
    const double steps[3] = {by.x, by.y, by.z};
    bool fits = true;
    for (int a = 0; a < 3 && fits; a++) {
        fits = fabs(steps[a]) <= 2.0 * (double)WORLD_CELLS;
        if (fits) {
            int64_t whole = (int64_t)steps[a];
            sum.at[a] += whole * GRID_ONE + grid_floor(grid_nearest(steps[a] - (double)whole));
        }
    }
    if (!fits || !place_in_world(sum)) {
        return FAIL(context, TUFF_ERROR_LIMIT, "adding (%g, %g, %g) leaves the world", by.x, by.y,
                    by.z);
    }
    *out = tuff_place_to_exact(sum);
    return TUFF_OK;
}

tuff_status tuff_position_add(tuff_context *context, tuff_position position, tuff_dvec3 by,
                              tuff_position *out) {
    REQUIRE(context, out);
    WITH_STANDARD_FLOATS(tuff_status, add(context, &position, by, out));
}

/** `out` is volatile so that the work cannot be moved out of the standard mode. */
static NOINLINE void subtract(const tuff_position *a, const tuff_position *b,
                              volatile tuff_dvec3 *out) {
    tuff_cell to = tuff_position_cell(*a), from = tuff_position_cell(*b);
    out->x = (double)(to.x - from.x) + ((double)a->offset.x - (double)b->offset.x);
    out->y = (double)(to.y - from.y) + ((double)a->offset.y - (double)b->offset.y);
    out->z = (double)(to.z - from.z) + ((double)a->offset.z - (double)b->offset.z);
}

tuff_dvec3 tuff_position_subtract(tuff_position a, tuff_position b) {
    tuff_dvec3 difference;
    float_mode host = float_mode_enter();
    subtract(&a, &b, &difference);
    float_mode_leave(host);
    return difference;
}

tuff_dvec3 tuff_position_to_f64(tuff_position position) {
    return tuff_position_subtract(position, (tuff_position){.chunk = tuff_chunk_at(0, 0, 0)});
}
