/* The blocks around a box that is far larger than they are. On an axis where a block lies well
 * within the box, its place makes no difference to a move. So of the blocks of one type that differ
 * only on such axes it is enough to offer one, and a face of any size yields a few for each layer.
 */
#include "broad/queue.h"
#include "motion/nearby.h"

/** A cell lies well within a box if it is this far inside, which is more than any overhang. */
#define INNER_MARGIN 2.0
/** A path is taken in stretches of this length on any axis. */
#define STRETCH 64.0
#define KEPT_TYPES 64

typedef struct sampler {
    candidate_queue queue;
    surroundings *around;
    int row;
    int64_t home[3];   /**< The cell at the corner of the row's own chunk, */
    int64_t corner[3]; /**< and of the one that it has in the tile. */
    int64_t column[3]; /**< A cell under or over its centre. */
    range cells;       /**< The blocks here are all alike to the box, but for their types. */
    bool is_inside;    /**< They lie within it on every axis. */
    /** The first of each type so far, in the order of names. Types may push each other out. */
    tuff_block types[KEPT_TYPES];
    obstacle_name firsts[KEPT_TYPES];
} sampler;

static void offer_cells(sampler *self, range cells) {
    FOR_AXES (a) {
        cells.min[a] -= self->corner[a];
        cells.max[a] -= self->corner[a];
    }
    if (!range_is_empty(&cells)) {
        LANE_NAME(queue_range)(&self->queue, self->row, cells);
    }
}

static void fold_so_far(sampler *self) {
    surroundings *around = self->around;
    LANE_NAME(flush_queue)(&self->queue);
    around->fold(around->asked, &around->near[self->row / WIDE]);
}

static bool knows_inside(const sampler *self) {
    return wide_bits(self->around->asked->knows_inside) >> self->row % WIDE & 1;
}

static bool shows_blocks(const sampler *self, const chunk_entry *entry) {
    return entry_octants(entry, self->queue.finder->scene->solids ? SOLID_BITS : PARTIAL_BITS);
}

static void sample_block(sampler *self, tuff_block id, const int64_t cell[3]) {
    const obstacle_name name = {{(int32_t)(cell[0] - self->home[0]),
                                 (int32_t)(cell[1] - self->home[1]),
                                 (int32_t)(cell[2] - self->home[2])},
                                0};
    if (self->types[id % KEPT_TYPES] != id ||
        name_precedes(&name, &self->firsts[id % KEPT_TYPES])) {
        self->types[id % KEPT_TYPES] = id;
        self->firsts[id % KEPT_TYPES] = name;
        offer_cells(self, range_of_one(cell));
        if (self->is_inside) {
            fold_so_far(self);
        }
    }
}

static bool sample_chunk(void *user, const int64_t at[3], const chunk_entry *entry) {
    sampler *self = user;
    if (!shows_blocks(self, entry)) {
        return true;
    }
    range cells = range_intersection(cells_of_chunks(range_of_one(at)), &self->cells);
    cells = entry->blocks ? cells : range_of_one(cells.min);
    tuff_block seen[KEPT_TYPES] = {TUFF_AIR};
    int64_t cell[3];
    for (cell[2] = cells.min[2]; cell[2] <= cells.max[2]; cell[2]++) {
        for (cell[0] = cells.min[0]; cell[0] <= cells.max[0]; cell[0]++) {
            for (cell[1] = cells.min[1]; cell[1] <= cells.max[1]; cell[1]++) {
                const tuff_block id = entry_block(entry, cell_index_of(cell));
                if (seen[id % KEPT_TYPES] != id && id != TUFF_AIR) {
                    seen[id % KEPT_TYPES] = id;
                    sample_block(self, id, cell);
                }
            }
        }
    }
    return !(self->is_inside && knows_inside(self));
}

static bool is_blank(void *user, const int64_t at[3], const chunk_entry *entry) {
    (void)at;
    return !shows_blocks(user, entry);
}

static bool walk_cells(sampler *self, const range *cells, chunk_visitor visit) {
    return range_is_empty(cells) || tuff_world_walk(world_of_row(self->queue.finder, self->row),
                                                    chunks_of_cells(*cells), visit, self);
}

/** `inner` has a bit for each axis on which all of the part lies well within the box. */
static void sample_part(sampler *self, const range *part, unsigned inner) {
    self->is_inside = inner == 7;
    if ((self->is_inside && knows_inside(self)) || walk_cells(self, part, is_blank)) {
        return;
    }
    if (!inner) {
        offer_cells(self, *part);
        return;
    }
    range starts = *part, column = *part;
    FOR_AXES (a) {
        starts.max[a] = inner >> a & 1 ? part->min[a] : part->max[a];
    }
    FOR_RANGE (start, starts) {
        FOR_AXES (a) {
            self->cells.min[a] = start[a];
            self->cells.max[a] = inner >> a & 1 ? part->max[a] : start[a];
        }
        memset(self->types, 0, sizeof self->types);
        walk_cells(self, &self->cells, sample_chunk);
    }
    /* The support is the block under the centre, if there is one. */
    for (int a = 0; a < 3; a += 2) {
        column.min[a] = column.max[a] = self->column[a];
    }
    if (!(inner & 2)) {
        offer_cells(self, range_intersection(column, part));
    }
}

/** The cells that a box may meet between two shares of its way, and those that stay within it. */
static void find_cells(const sampler *self, double begin, double end, range *outer, range *inner) {
    const question *asked = self->around->asked;
    const int lane = self->row % WIDE;
    FOR_AXES (a) {
        const double from = wide_get(asked->from[a], lane), half = wide_get(asked->half[a], lane),
                     along = wide_get(asked->to[a], lane) - from,
                     low = from + min_f64(along * begin, along * end),
                     high = from + max_f64(along * begin, along * end),
                     reach = half + (along == 0.0 ? GRID_STEP - TOUCH : 2 * TOUCH);
        outer->min[a] = self->home[a] + floor_i64(low - reach);
        outer->max[a] = self->home[a] + floor_i64(high + reach);
        inner->min[a] = self->home[a] + floor_i64(high - half + INNER_MARGIN) + 1;
        inner->max[a] =
            max_i64(self->home[a] + floor_i64(low + half - INNER_MARGIN) - 1, inner->min[a] - 1);
    }
}

static void sample_stretch(sampler *self, double begin, double end) {
    const tuff_world *world = world_of_row(self->queue.finder, self->row);
    const range occupied = cells_of_chunks(world->occupied);
    range outer, inner;
    find_cells(self, begin, end, &outer, &inner);
    outer = range_intersection(with_overhang_owners(&world->usage, outer), &occupied);
    if (range_is_empty(&outer)) {
        return;
    }
    for (int number = 0; number < NEIGHBOR_COUNT; number++) {
        range part;
        unsigned within = 0;
        FOR_AXES (a) {
            const int side = neighbor_offset(number, a);
            part.min[a] = side < 0 ? outer.min[a] : side > 0 ? inner.max[a] + 1 : inner.min[a];
            part.max[a] = side > 0 ? outer.max[a] : side < 0 ? inner.min[a] - 1 : inner.max[a];
            within |= (unsigned)(side == 0) << a;
        }
        part = range_intersection(part, &outer);
        /* What is inside it later on, it has met by then. */
        if (number != NEIGHBOR_SELF || begin == 0.0) {
            sample_part(self, &part, within);
        }
    }
    fold_so_far(self);
}

/** Offers one, if the box starts deep in any missing chunk. */
static bool finds_missing_chunk(sampler *self) {
    const tuff_world *world = world_of_row(self->queue.finder, self->row);
    range outer, inner;
    find_cells(self, 0.0, 0.0, &outer, &inner);
    FOR_AXES (a) {
        inner.min[a] = max_i64(inner.min[a], -WORLD_CELLS);
        inner.max[a] = min_i64(inner.max[a], WORLD_CELLS - 1);
    }
    if (range_is_empty(&inner)) {
        return false;
    }
    const range chunks = chunks_of_cells(inner);
    FOR_RANGE (at, chunks) {
        if (!(world_entry_of_chunk(world, at)->flags & ENTRY_LOADED)) {
            offer_cells(self, range_intersection(cells_of_chunks(range_of_one(at)), &inner));
            LANE_NAME(flush_queue)(&self->queue);
            return true;
        }
    }
    return false;
}

bool sample_blocks(surroundings *around, int row) {
    const question *asked = around->asked;
    const scene *whole = around->finder.scene;
    const int lane = row % WIDE;
    scene seen = *whole;
    sampler self;
    double longest = 0.0;
    self.around = around;
    self.row = row;
    FOR_AXES (a) {
        const double from = wide_get(asked->from[a], lane);
        self.home[a] = (int64_t)around->home[row][a] * DIM;
        self.corner[a] = (int64_t)around->rows.chunk[row].whole[a] * DIM;
        self.column[a] = self.home[a] + floor_i64(from);
        longest = max_f64(longest, fabs(wide_get(asked->to[a], lane) - from));
    }
    seen.missing = false;
    around->finder.scene = &seen;
    begin_queue(&self.queue, &around->finder, false);
    const double stretch = asked->travels ? STRETCH / max_f64(longest, STRETCH) : 1.0;
    for (int i = 0; i == 0 || i * stretch < wide_get(asked->horizon, lane); i++) {
        sample_stretch(&self, i * stretch, min_f64((i + 1) * stretch, 1.0));
    }
    seen.missing = whole->missing && around->options[row] & OPTION_STOPS;
    seen.solids = seen.sensors = false;
    const bool lacks_missing = seen.missing && (asked->travels || !finds_missing_chunk(&self));
    around->finder.scene = whole;
    return lacks_missing;
}
