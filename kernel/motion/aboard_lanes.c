/* Gathers the pieces of ships. Each becomes an obstacle in the world's axes, where it ends the
 * tick, so that the rest of the mover treats it like a slope of the world. */
#include "motion/aboard.h"

#include "base/rotation.h"
#include "broad/chunks.h"
#include "broad/frames.h"
#include "broad/probe.h"
#include "motion/slots.h"

/** What a turn may add to a box's reach, in chords: enough for steep ground under a corner. */
#define TURN_MARGIN 6.0

typedef struct boarding {
    search finder;
    surroundings *around;
    const ship_tile *aboard;
    wide_bounds asked; /**< The bounds of the question, if there is one. */
} boarding;

/** A vector of rows of the tile aboard. Places are measured from the corner of each row's own
 * chunk. */
typedef struct passengers {
    wide turn[LANES / WIDE][3][3];
    double origin[3][LANES]; /**< The ship's. */
    /** What was asked about, as that lies and as the ship would take it along. */
    double low[3][LANES], high[3][LANES];
    int32_t corner[3][LANES]; /**< As in a deck_view. */
    int32_t row[LANES];       /**< In the group. */
    const int32_t *at;        /**< In the tile aboard. */
    const ship *frame[LANES];
    unsigned carried; /**< Their ships move. */
} passengers;

static NOINLINE void allow_for_voyage(const voyage *trip, unsigned lane, passengers *who) {
    double origin[3], center[3], extent[3], motion[3];
    FOR_AXES (a) {
        origin[a] = who->origin[a][lane];
        center[a] = (who->low[a][lane] + who->high[a][lane]) / 2;
        extent[a] = (who->high[a][lane] - who->low[a][lane]) / 2;
    }
    motion_aboard(trip, origin, center, motion);
    const double margin = TURN_MARGIN * sqrt(dot3(trip->chord, trip->chord) * dot3(extent, extent));
    FOR_AXES (a) {
        who->low[a][lane] += min_f64(motion[a], 0.0) - margin;
        who->high[a][lane] += max_f64(motion[a], 0.0) + margin;
    }
    who->carried |= 1u << lane;
}

/** Plates are laid around where a row starts, so that every search for it finds the same ones. */
static void meet_passengers(const boarding *self, const int32_t at[LANES], unsigned lanes,
                            passengers *who) {
    const surroundings *around = self->around;
    lane_i32 home[4], start[4];
    who->at = at;
    who->carried = 0;
    for (int i = 0; i < LANES; i++) {
        const unsigned row = (unsigned)self->aboard->outer_row[at[i]];
        const wide_bounds *wanted = around->asked ? &self->asked : &around->near[row / WIDE].region;
        who->row[i] = (int32_t)row;
        who->frame[i] = self->aboard->ship[at[i]];
        FOR_AXES (a) {
            memcpy(&who->low[a][i], (const double *)&wanted->min[a] + row % WIDE, sizeof(double));
            memcpy(&who->high[a][i], (const double *)&wanted->max[a] + row % WIDE, sizeof(double));
        }
    }
    lane_gather_records(around->home, who->row, home);
    lane_gather_records(around->start, who->row, start);
    UNROLLED
    for (int half = 0; half < LANES; half += WIDE) {
        const wide_frame frame = load_frames(who->frame + half);
        wide offset[3];
        memcpy(who->turn[half / WIDE], frame.turn, sizeof frame.turn);
        FOR_AXES (a) {
            const wide origin = frame.position[a] - wide_of_lanes(&home[a], half) * DIM;
            wide_store(who->origin[a] + half, origin);
            offset[a] = wide_of_lanes(&start[a], half) * GRID_STEP - origin;
        }
        for (int a = 0; a < 3; a += 2) {
            wide_store_i32(who->corner[a] + half, SQUARE_CORNER(part_aboard(&frame, offset, a)));
        }
    }
    FOR_LANES (lane, around->job->others.ends ? lanes : 0) {
        const voyage *trip = voyage_of(&around->job->others, who->frame[lane]);
        if (trip) {
            allow_for_voyage(trip, lane, who);
        }
    }
}

ALWAYS_INLINE bool has_plates(const ship *frame) {
    return !frame->is_aligned && !frame->is_area;
}

/** Grows each lane's cell to the plate that holds its piece. */
static void grow_plates(const boarding *self, const passengers *who, unsigned lanes,
                        plate plates[LANES]) {
    const scene *seen = &self->aboard->scene;
    const tile *rows = &self->aboard->rows;
    FOR_LANES (lane, lanes) {
        if (has_plates(who->frame[lane]) &&
            piece_joins_up(&seen->blocks->pieces.pieces[plates[lane].number])) {
            const deck_view view = {who->frame[lane]->grid,
                                    rule_of_row(seen, rows, who->at[lane]),
                                    (uint32_t)rows->chunk[who->at[lane]].whole[3],
                                    {who->corner[0][lane], 0, who->corner[2][lane]}};
            tuff_grow_plate(&view, &plates[lane]);
        }
    }
}

/** A vector of plates, as turned boxes. A hull's is the box of its bounds. */
typedef struct placed_plates {
    _Alignas(64) double center[3][LANES];
    double half[3][LANES], min[3][LANES], max[3][LANES];
} placed_plates;

/** `low` and `more` are the plates' two quads. Returns those that touch what was asked about. */
ALWAYS_INLINE unsigned place_plates(const piece_table *table, const passengers *who,
                                    const lane_i32 low[4], const lane_i32 more[4],
                                    placed_plates *to) {
    int32_t numbers[LANES];
    lane_f32 words[2][4];
    lane_i32 ends[2][4];
    unsigned wanted = 0;
    lane_spill(numbers, low[3]);
    lane_gather_spaced_quads(table->pieces->min, PIECE_QUADS, numbers, words[0]);
    lane_gather_spaced_quads(table->pieces->max, PIECE_QUADS, numbers, words[1]);
    lane_bits_of_quads(words[0], ends[0]);
    lane_bits_of_quads(words[1], ends[1]);
    UNROLLED
    for (int at = 0; at < LANES; at += WIDE) {
        wide half[3], middle[3];
        wide_mask touches = wide_where(true);
        FOR_AXES (a) {
            const wide first = wide_of_lanes(&ends[0][a], at);
            half[a] = ((wide_of_lanes(&ends[1][a], at) - first) * GRID_STEP +
                       wide_of_lanes(&more[a], at)) /
                      2;
            middle[a] = wide_of_lanes(&low[a], at) + first * GRID_STEP + half[a];
            wide_store(to->half[a] + at, half[a]);
        }
        FOR_AXES (a) {
            const wide *turn = who->turn[at / WIDE][a];
            const wide center = wide_dot(turn, middle) + wide_load(who->origin[a] + at),
                       reach = box_reach(turn, half);
            wide_store(to->center[a] + at, center);
            wide_store(to->min[a] + at, center - reach);
            wide_store(to->max[a] + at, center + reach);
            touches &= wide_at_most(center - reach, wide_load(who->high[a] + at) + 2 * TOUCH) &
                       wide_at_least(center + reach, wide_load(who->low[a] + at) - 2 * TOUCH);
        }
        wanted |= wide_bits(touches) << at;
    }
    return wanted;
}

/** Whether the question is done with all that lies within its box, as this does. */
ALWAYS_INLINE bool is_engulfed(const question *asked, int lane, const obstacle *found) {
    bool is_inside = wide_bits(asked->knows_inside) >> lane & 1;
    FOR_AXES (a) {
        const double from = wide_get(asked->from[a], lane),
                     inner = wide_get(asked->half[a], lane) - 2 * CONTACT_DEPTH;
        is_inside &= (found->min[a] > from - inner) & (found->max[a] < from + inner);
    }
    return is_inside;
}

ALWAYS_INLINE bool has_obstacle(const surroundings *around, unsigned row,
                                const obstacle_name *name) {
    const nearby *near = &around->near[row / WIDE];
    bool found = false;
    for (int i = 0; i < near->count[LIST_CONVEXES][row % WIDE]; i++) {
        found |= memcmp(&near->convexes[i].name[row % WIDE], name, sizeof *name) == 0;
    }
    return found;
}

/** Gives a hull its own bounds, and the corner of its cell as its origin. */
static NOINLINE const piece *place_hull(surroundings *around, const passengers *who, unsigned lane,
                                        const plate *cells, obstacle *found, double origin[3]) {
    const ship *frame = who->frame[lane];
    const piece *hull = turned_hull(around, who->row[lane], frame, cells->number);
    out_of_ship(frame, (const double[3]){cells->cell[0], cells->cell[1], cells->cell[2]}, origin);
    FOR_AXES (a) {
        origin[a] += who->origin[a][lane];
        found->min[a] = hull->min[a] + origin[a];
        found->max[a] = hull->max[a] + origin[a];
    }
    return hull->plane_count > 0 ? hull : &no_hull;
}

/** Takes the slot for a piece that is more than a still box. */
ALWAYS_INLINE wide_convex *take_shape(surroundings *around, unsigned row, const ship *frame,
                                      const packed_piece *source, const obstacle_name *name,
                                      bool moves) {
    const int lane = (int)(row % WIDE);
    if (frame->is_area || source->traits & PIECE_SENSOR) {
        nearby *near = &around->near[row / WIDE];
        sensor_slot *slot = &near->sensors[take_slot(around, near, LIST_SENSORS, lane)];
        wide_put_flags(&slot->layers, lane,
                       frame->is_area
                           ? around->job->scene.entities->rows.collision_layers[frame->row]
                           : source->layers);
        slot->shape.slabs = &around->turned->sensors[slot - around->sensors];
        return &slot->shape;
    }
    convex_slot *slot = take_convex_slot(around, (int)row, name);
    wide_put_mask(&slot->one_way, lane, (source->traits & PIECE_ONE_WAY) != 0);
    wide_put_mask(&slot->moves, lane, moves);
    slot->shape.slabs = &around->turned->convexes[slot - around->convexes];
    return &slot->shape;
}

ALWAYS_INLINE void keep_plate(const boarding *self, const passengers *who, unsigned lane,
                              const plate *cells, const placed_plates *placed) {
    surroundings *around = self->around;
    const ship *frame = who->frame[lane];
    const packed_piece *source = &self->aboard->scene.blocks->pieces.pieces[cells->number];
    const unsigned row = (unsigned)who->row[lane];
    const bool moves = who->carried >> lane & 1,
               is_turned = !frame->is_aligned && !(source->traits & PIECE_HULL);
    const piece *hull = &no_hull;
    obstacle found = {.name = name_aboard(frame, cells)};
    double origin[3], half[3];
    FOR_AXES (a) {
        found.min[a] = placed->min[a][lane];
        found.max[a] = placed->max[a][lane];
        origin[a] = placed->center[a][lane];
        half[a] = placed->half[a][lane];
    }
    if ((has_plates(frame) && has_obstacle(around, row, &found.name)) ||
        (around->asked && !moves && is_engulfed(around->asked, (int)(row % WIDE), &found))) {
        return;
    }
    if (source->traits & PIECE_HULL) {
        obstacle exact = found;
        double corner[3];
        hull = place_hull(around, who, lane, cells, &exact, corner);
        found = exact;
        memcpy(origin, corner, sizeof origin);
    }
    if (!is_turned && !moves && hull == &no_hull && !frame->is_area &&
        !(source->traits & (PIECE_SENSOR | PIECE_ONE_WAY))) {
        keep_box(around, (int)row, &found);
        return;
    }
    wide_convex *shape = take_shape(around, row, frame, source, &found.name, moves);
    put_convex(shape, (int)(row % WIDE), &found, hull);
    FOR_AXES (a) {
        wide_put(&shape->origin[a], (int)(row % WIDE), origin[a]);
    }
    if (is_turned) {
        put_slabs(shape, (int)(row % WIDE), frame->turn, half);
    }
}

/** Keeps the plates that hold a vector of cells' pieces, and leaves their two quads in `low` and
 *  `more`. The last of `low` is the piece's number. */
static void keep_plates(const boarding *self, const passengers *who, unsigned lanes,
                        lane_i32 low[4], lane_i32 more[4]) {
    _Static_assert(sizeof(plate) == 2 * sizeof(quad), "a plate is two quads");
    plate plates[LANES];
    quad cells[LANES];
    placed_plates placed;
    store_whole_quads(cells, low, low[3]);
    UNROLLED
    for (int i = 0; i < LANES; i++) {
        memcpy(&plates[i], (const quad[2]){cells[i]}, sizeof(plate));
    }
    grow_plates(self, who, lanes, plates);
    lane_f32 words[2][4];
    lane_gather_spaced_quads(plates, 2, lanes_in_order, words[0]);
    lane_gather_spaced_quads(plates->more, 2, lanes_in_order, words[1]);
    lane_bits_of_quads(words[0], low);
    lane_bits_of_quads(words[1], more);
    FOR_LANES (lane,
               lanes & place_plates(&self->aboard->scene.blocks->pieces, who, low, more, &placed)) {
        keep_plate(self, who, lane, &plates[lane], &placed);
    }
}

static void collect_pieces(search *finder, const candidates *found) {
    passengers who;
    lane_i32 low[4], more[4];
    meet_passengers((const boarding *)finder, found->row, mask_bits(found->live), &who);
    lane_gather_records(finder->rows->chunk, found->row, low);
    FOR_AXES (a) {
        low[a] = lane_keep(found->live, low[a] * DIM + found->box.cell[a]);
    }
    low[3] = found->piece;
    keep_plates((const boarding *)finder, &who, mask_bits(found->live), low, more);
}

/** In a lane that has none, it is the corner. */
ALWAYS_INLINE void lowest_cube(const lane_i32 corner[3], const lane_i32 words[PROBE_WIDTH],
                               lane_i32 cell[3]) {
    const lane_i32 layers = merge_columns(words[0] | words[1] | words[2] | words[3]),
                   lowest = (layers & -layers) * EACH_BYTE;
    first_cell(
        corner,
        (const lane_i32[PROBE_WIDTH]){(words[0] & lowest) | lane_flag(lane_equal(layers, 0), 1),
                                      words[1] & lowest, words[2] & lowest, words[3] & lowest},
        cell);
}

/** Clears the cells from `low` to `high`, which may reach beyond the probe, and returns where any
 *  are left. */
ALWAYS_INLINE lane_mask cross_off(const lane_i32 low[3], const lane_i32 high[3],
                                  lane_i32 words[PROBE_WIDTH]) {
    const lane_i32 across = bits_for_x(lane_max(low[0], 0), lane_min(high[0], PROBE_WIDTH - 1)) &
                            bits_for_y(low[1], high[1]);
    UNROLLED
    for (int z = 0; z < PROBE_WIDTH; z++) {
        words[z] &= ~lane_keep(lane_at_most(low[2], z) & lane_at_least(high[2], z), across);
    }
    return lane_nonzero(words[0] | words[1] | words[2] | words[3]);
}

/** A plate for every row at a time, and from below, so that decks share the first slot. */
static unsigned collect_cubes(search *finder, const lane_probe *probe, const int32_t rows[LANES]) {
    passengers who;
    lane_i32 corner[4], words[PROBE_WIDTH], low[4], high[4];
    unsigned left = mask_bits(probe->any_cube);
    if (!left) {
        return ALL_LANE_BITS;
    }
    memcpy(words, probe->cubes, sizeof words);
    lane_gather_records(finder->rows->chunk, rows, corner);
    FOR_AXES (a) {
        corner[a] = corner[a] * DIM + probe->corner[a];
    }
    meet_passengers((const boarding *)finder, rows, left, &who);
    while (left) {
        lowest_cube(corner, words, low);
        low[3] = lane_int(CUBE_PIECE);
        keep_plates((const boarding *)finder, &who, left, low, high);
        FOR_AXES (a) {
            low[a] -= corner[a];
            high[a] += low[a];
        }
        left = mask_bits(cross_off(low, high, words));
    }
    return ALL_LANE_BITS;
}

/** Goes by the upright bounds of the cells, and returns a share of the way. */
static float time_to_cells(search *finder, const candidates *box) {
    const boarding *self = (const boarding *)finder;
    const question *asked = self->around->asked;
    const int at = box->row[0], row = self->aboard->outer_row[at], lane = row % WIDE;
    const ship *frame = self->aboard->ship[at];
    double middle[3], size[3], center[3], origin[3], enter = 0.0;
    double exit = wide_get(asked->horizon, lane);
    bool is_inside = wide_bits(asked->knows_inside) >> lane & 1;
    FOR_AXES (a) {
        const double low = lane_get(box->box.min[a], 0) * GRID_STEP,
                     high = lane_get(box->box.max[a], 0) * GRID_STEP;
        middle[a] = finder->rows->chunk[at].whole[a] * DIM + lane_get(box->box.cell[a], 0) +
                    (low + high) / 2;
        size[a] = lane_get(box->box.spread[a], 0) + (high - low) / 2;
    }
    origin_from_chunk(frame, self->around->home[row], origin);
    out_of_ship(frame, middle, center);
    FOR_AXES (a) {
        const double from = wide_get(asked->from[a], lane);
        const double offset = origin[a] + center[a] - from, half = wide_get(asked->half[a], lane),
                     along = wide_get(asked->to[a], lane) - from,
                     pace = 1.0 / (fabs(along) > ALONG_PLANE ? along : ALONG_PLANE),
                     own = turned_reach(frame->turn[a], size) +
                           2.0 * self->around->job->others.most[a];
        if (asked->travels) {
            enter = max_f64(enter, offset * pace - (half + own) * fabs(pace));
            exit = min_f64(exit, offset * pace + (half + own) * fabs(pace));
        } else if (fabs(offset - along / 2) > half + own + fabs(along) / 2) {
            return NEVER;
        }
        /* A block may overhang its cell by one. */
        is_inside &= fabs(offset) + own + 2.0 < half;
    }
    return enter <= exit && !is_inside ? (float)enter : NEVER;
}

typedef struct ship_visit {
    surroundings *around;
    bool travels;
} ship_visit;

static void visit_ships(void *user, ship_tile *aboard) {
    const ship_visit *visit = user;
    boarding self = {.finder = {.scene = &aboard->scene,
                                .rows = &aboard->rows,
                                .collect = collect_pieces,
                                .collect_cubes = collect_cubes},
                     .around = visit->around,
                     .aboard = aboard};
    if (visit->around->asked) {
        self.asked = bounds_asked(visit->around->asked);
    }
    self.finder.time_to_box = visit->around->asked ? time_to_cells : NULL;
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_BOX, visit->travels);
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_TURNED, visit->travels);
}

void gather_ships(surroundings *around, const row_list *list, bool along_paths) {
    ship_visit visit = {around, along_paths};
    const ship *ends = around->job->others.ends;
    LANE_NAME(search_ships_in_frames)
    (&around->finder, ends, list, along_paths, visit_ships, &visit);
}
