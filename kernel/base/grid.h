/* The kernel's own form of a position: a whole number of 2^-24 blocks from the origin. Sums and
 * differences of these are exact, which is what makes results the same anywhere in the world. */
#ifndef TUFF_BASE_GRID_H
#define TUFF_BASE_GRID_H

#include "base/numbers.h"
#include "tuff/position.h"

#define DIM TUFF_CHUNK_DIM
#define DIM_BITS (DIM == 8 ? 3 : DIM == 16 ? 4 : 5)
#define DIM_MASK (DIM - 1)

#define GRID_BITS 24
#define GRID_ONE (1 << GRID_BITS)
#define GRID_STEP (1.0 / GRID_ONE)
#define GRID_TOUCH (GRID_ONE >> 16)

/** Cells run from -WORLD_CELLS up to WORLD_CELLS - 1. */
#define WORLD_CELLS ((int64_t)DIM << 31)

#define TOUCH ((double)TUFF_TOUCH)

/** A direction's part that is smaller than this counts as zero, and has the inverse below. */
#define MIN_DIRECTION 1e-20f
#define NEVER_INVERSE 1e30f

typedef struct place {
    int64_t at[3];
} place;

/** Cells, or chunks in signed coordinates. Both ends are included. */
typedef struct range {
    int64_t min[3], max[3];
} range;

/** `value` must be finite and in the world. */
static inline int64_t grid_floor(double value) {
    return floor_i64(value * GRID_ONE);
}

/** For sizes and motions: the nearest line of the grid, and the even one on a tie. */
static inline double grid_nearest(double value) {
    const double shifter = 0x1.8p52 * GRID_STEP;
    return value + shifter - shifter;
}

static inline bool coordinate_in_world(double value) {
    return value >= -(double)WORLD_CELLS && value < (double)WORLD_CELLS;
}

static inline bool cell_in_world(const int64_t cell[3]) {
    bool inside = true;
    for (int a = 0; a < 3; a++) {
        inside &= cell[a] >= -WORLD_CELLS && cell[a] < WORLD_CELLS;
    }
    return inside;
}

static inline bool place_from_f64(double x, double y, double z, place *out) {
    if (!(coordinate_in_world(x) && coordinate_in_world(y) && coordinate_in_world(z))) {
        return false;
    }
    *out = (place){{grid_floor(x), grid_floor(y), grid_floor(z)}};
    return true;
}

/** A path may end beyond the world; the place that is written never does. */
static inline int64_t grid_clamp(int64_t value) {
    return min_i64(max_i64(value, -WORLD_CELLS * GRID_ONE), WORLD_CELLS * GRID_ONE - 1);
}

/** The last half step below the world's end would round to the end itself, which is outside. */
static inline double grid_to_f64(int64_t value) {
    return min_f64((double)grid_clamp(value) * GRID_STEP, (double)WORLD_CELLS * (1.0 - 0x1p-53));
}

static inline bool place_in_world(place where) {
    return cell_in_world(
        (int64_t[3]){where.at[0] >> GRID_BITS, where.at[1] >> GRID_BITS, where.at[2] >> GRID_BITS});
}

/** False for a block or offset out of range. */
bool tuff_place_from_exact(const tuff_position *from, place *out);
tuff_position tuff_place_to_exact(place from);

static inline int64_t chunk_signed(uint32_t coordinate) {
    return (int64_t)coordinate - (int64_t)TUFF_CHUNK_ORIGIN;
}

static inline bool range_is_empty(const range *r) {
    return r->min[0] > r->max[0] || r->min[1] > r->max[1] || r->min[2] > r->max[2];
}

static inline bool range_holds(const range *r, const int64_t at[3]) {
    bool inside = true;
    for (int a = 0; a < 3; a++) {
        inside &= at[a] >= r->min[a] && at[a] <= r->max[a];
    }
    return inside;
}

static inline range range_of_nothing(void) {
    const int64_t far = WORLD_CELLS * 2;
    return (range){{far, far, far}, {-far, -far, -far}};
}

static inline range range_of_one(const int64_t at[3]) {
    return (range){{at[0], at[1], at[2]}, {at[0], at[1], at[2]}};
}

static inline range range_union(range r, const range *other) {
    for (int a = 0; a < 3; a++) {
        r.min[a] = min_i64(r.min[a], other->min[a]);
        r.max[a] = max_i64(r.max[a], other->max[a]);
    }
    return r;
}

static inline range range_intersection(range r, const range *other) {
    for (int a = 0; a < 3; a++) {
        r.min[a] = max_i64(r.min[a], other->min[a]);
        r.max[a] = min_i64(r.max[a], other->max[a]);
    }
    return r;
}

/** Stops growing at 2^60, so that it cannot overflow. */
static inline int64_t range_volume(const range *r) {
    int64_t volume = 1;
    for (int a = 0; a < 3; a++) {
        if (__builtin_mul_overflow(volume, max_i64(r->max[a] - r->min[a] + 1, 0), &volume)) {
            volume = INT64_MAX;
        }
    }
    return min_i64(volume, (int64_t)1 << 60);
}

static inline range chunks_of_cells(range r) {
    for (int a = 0; a < 3; a++) {
        r.min[a] >>= DIM_BITS;
        r.max[a] >>= DIM_BITS;
    }
    return r;
}

static inline range cells_of_chunks(range r) {
    for (int a = 0; a < 3; a++) {
        r.min[a] = r.min[a] * DIM;
        r.max[a] = r.max[a] * DIM + DIM_MASK;
    }
    return r;
}

/** Steps `at` through a range in Y, Z, X order. False once it has passed the last. */
static inline bool range_step(const range *r, int64_t at[3]) {
    if (++at[0] <= r->max[0]) {
        return true;
    }
    at[0] = r->min[0];
    if (++at[2] <= r->max[2]) {
        return true;
    }
    at[2] = r->min[2];
    return ++at[1] <= r->max[1];
}

/** Runs the statement that follows with `at` as each place in the range. */
#define FOR_RANGE(at, r)                                                                           \
    for (int64_t at[3] = {(r).min[0], (r).min[1], (r).min[2]}, more_##at = !range_is_empty(&(r));  \
         more_##at; more_##at = range_step(&(r), at))

#endif
