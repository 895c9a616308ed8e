#include "world/layout.h"

/** As many ids as fit the vectors that every CPU has. */
#define TILE 8
typedef tuff_block id_vector __attribute__((vector_size(TILE * sizeof(tuff_block))));

static const char order_names[][4] = {"YZX", "YXZ", "XYZ", "XZY", "ZXY", "ZYX"};

tuff_status tuff_check_order(tuff_context *context, tuff_axis_order order) {
    return (size_t)order < sizeof order_names / sizeof *order_names
               ? TUFF_OK
               : FAIL(context, TUFF_ERROR_ARGUMENT, "%d is not an axis order", (int)order);
}

layout tuff_layout_in_order(tuff_axis_order order, const int64_t sides[3]) {
    layout array = {0};
    ptrdiff_t step = 1;
    for (int i = 2; i >= 0; i--) {
        const int axis = order_names[order][i] - 'X';
        array.steps[axis] = step;
        step *= (ptrdiff_t)sides[axis];
    }
    return array;
}

range tuff_turn_box(range box, unsigned turns) {
    for (unsigned i = 0; i < turns % 4; i++) {
        box = (range){{box.min[2], box.min[1], -box.max[0]}, {box.max[2], box.max[1], -box.min[0]}};
    }
    return box;
}

/** The same array, with an axis running the other way. */
static layout flipped(layout array, int axis, int64_t side) {
    array.first += (ptrdiff_t)(side - 1) * array.steps[axis];
    array.steps[axis] = -array.steps[axis];
    return array;
}

layout tuff_turn_layout(layout array, const int64_t sides[3], unsigned turns) {
    for (unsigned i = 0; i < turns % 4; i++) {
        array = flipped(array, 0, sides[i % 2 ? 2 : 0]);
        array = (layout){array.first, {array.steps[2], array.steps[1], array.steps[0]}};
    }
    return array;
}

ALWAYS_INLINE id_vector load_ids(const loose_block *from) {
    id_vector ids;
    memcpy(&ids, from, sizeof ids);
    return ids;
}

ALWAYS_INLINE void store_ids(loose_block *to, id_vector ids) {
    memcpy(to, &ids, sizeof ids);
}

/** In steps that each are one instruction, even with SSE2 alone. */
ALWAYS_INLINE id_vector reversed(id_vector ids) {
    typedef uint32_t pair_vector __attribute__((vector_size(sizeof(id_vector))));
    pair_vector pairs = (pair_vector)ids;
    pairs = (pair_vector){pairs[3], pairs[2], pairs[1], pairs[0]};
    return (id_vector)(pairs << 16 | pairs >> 16);
}

/** Copies a row, which in the source runs forwards with a `step` of 1 or backwards with -1. The
 * last vector may overlap the one before. */
ALWAYS_INLINE void copy_row(loose_block *to, const loose_block *from, ptrdiff_t step,
                            ptrdiff_t length) {
    if (length < TILE) {
        for (ptrdiff_t i = 0; i < length; i++) {
            to[i] = from[i * step];
        }
        return;
    }
    for (ptrdiff_t done = 0; done < length; done += TILE) {
        const ptrdiff_t i = done < length - TILE ? done : length - TILE;
        store_ids(to + i, step > 0 ? load_ids(from + i) : reversed(load_ids(from - i - TILE + 1)));
    }
}

ALWAYS_INLINE void transpose_tile(loose_block *to, ptrdiff_t to_step, const loose_block *from,
                                  ptrdiff_t from_step) {
    id_vector rows[TILE], next[TILE];
    UNROLLED
    for (int i = 0; i < TILE; i++) {
        rows[i] = load_ids(from + i * from_step);
    }
    /* Three perfect shuffles. */
    UNROLLED
    for (int round = 0; round < 3; round++) {
        UNROLLED
        for (int i = 0; i < TILE / 2; i++) {
            const id_vector a = rows[i], b = rows[i + TILE / 2];
            next[2 * i] = (id_vector){a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]};
            next[2 * i + 1] = (id_vector){a[4], b[4], a[5], b[5], a[6], b[6], a[7], b[7]};
        }
        memcpy(rows, next, sizeof rows);
    }
    UNROLLED
    for (int i = 0; i < TILE; i++) {
        store_ids(to + i * to_step, rows[i]);
    }
}

/** Makes each of the source's `rows` into a column of the target. */
ALWAYS_INLINE void transpose(loose_block *to, ptrdiff_t to_step, const loose_block *from,
                             ptrdiff_t from_step, ptrdiff_t rows, ptrdiff_t columns) {
    const ptrdiff_t tiled_rows = rows / TILE * TILE, tiled_columns = columns / TILE * TILE;
    for (ptrdiff_t row = 0; row < tiled_rows; row += TILE) {
        for (ptrdiff_t column = 0; column < tiled_columns; column += TILE) {
            transpose_tile(to + column * to_step + row, to_step, from + row * from_step + column,
                           from_step);
        }
        for (ptrdiff_t column = tiled_columns; column < columns; column++) {
            UNROLLED
            for (ptrdiff_t i = 0; i < TILE; i++) {
                to[column * to_step + row + i] = from[(row + i) * from_step + column];
            }
        }
    }
    for (ptrdiff_t row = tiled_rows; row < rows; row++) {
        for (ptrdiff_t column = 0; column < columns; column++) {
            to[column * to_step + row] = from[row * from_step + column];
        }
    }
}

/** The axis along which neighbours lie side by side. Where an array is one cell thick, there may be
 *  a choice. */
static int fastest_axis(const layout *array, const int64_t sides[3]) {
    int best = -1;
    for (int a = 0; a < 3; a++) {
        if ((array->steps[a] == 1 || array->steps[a] == -1) &&
            (best < 0 || sides[a] > sides[best])) {
            best = a;
        }
    }
    return best < 0 ? 0 : best;
}

void tuff_copy_box(loose_block *target, layout to, const loose_block *source, layout from,
                   const int64_t sides[3]) {
    const int writing = fastest_axis(&to, sides), reading = fastest_axis(&from, sides);
    for (int a = 0; a < 3; a++) {
        if (a == writing ? to.steps[a] < 0 : from.steps[a] < 0) {
            to = flipped(to, a, sides[a]);
            from = flipped(from, a, sides[a]);
        }
    }
    const int inner = writing != reading ? reading : writing == 2 ? 0 : 2;
    const int outer = 3 - writing - inner;
    const ptrdiff_t length = (ptrdiff_t)sides[writing], rows = (ptrdiff_t)sides[inner];
    const ptrdiff_t to_step = to.steps[inner], from_step = from.steps[inner];
    for (ptrdiff_t i = 0; i < sides[outer]; i++) {
        loose_block *out = target + to.first + i * to.steps[outer];
        const loose_block *in = source + from.first + i * from.steps[outer];
        if (writing != reading) {
            transpose(out, to_step, in, from.steps[writing], length, rows);
        } else if (from.steps[reading] > 0) {
            for (ptrdiff_t row = 0; row < rows; row++) {
                copy_row(out + row * to_step, in + row * from_step, 1, length);
            }
        } else {
            for (ptrdiff_t row = 0; row < rows; row++) {
                copy_row(out + row * to_step, in + row * from_step, -1, length);
            }
        }
    }
}

void tuff_read_chunk(const chunk_entry *entry, const int64_t chunk[3], tuff_block missing,
                     const range *box, loose_block *target, layout to) {
    const range cells = cells_of_chunks(range_of_one(chunk)), part = range_intersection(cells, box);
    int64_t sides[3];
    sides_of(&part, sides);
    to = layout_of_part(to, box, &part);
    if (entry->blocks) {
        tuff_copy_box(target, to, entry->blocks->ids, layout_of_part(chunk_layout(), &cells, &part),
                      sides);
        return;
    }
    tuff_block row[DIM];
    for (int i = 0; i < DIM; i++) {
        row[i] = entry->flags & ENTRY_LOADED ? entry->uniform : missing;
    }
    layout repeated = {0};
    repeated.steps[fastest_axis(&to, sides)] = 1;
    tuff_copy_box(target, to, row, repeated, sides);
}
