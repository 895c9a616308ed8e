/* Gathers the pieces of ships. Each becomes an obstacle in the world's axes, where it ends the
 * tick, so that the rest of the mover treats it like a slope of the world. */
#include "motion/aboard.h"

#include "base/rotation.h"
#include "broad/probe.h"

/** What a turn may add to a box's reach, in chords: enough for steep ground under a corner. */
#define TURN_MARGIN 6.0

typedef struct boarding {
    search finder;
    surroundings *around;
    const ship_tile *aboard;
} boarding;

/** Whether the question is done with all that lies within its box, as these bounds do. */
ALWAYS_INLINE bool is_engulfed(const question *asked, int lane, const double min[3],
                               const double max[3]) {
    bool is_inside = wide_bits(asked->knows_inside) >> lane & 1;
    FOR_AXES (a) {
        const double from = wide_get(asked->from[a], lane),
                     inner = wide_get(asked->half[a], lane) - 2 * CONTACT_DEPTH;
        is_inside &= (min[a] > from - inner) & (max[a] < from + inner);
    }
    return is_inside;
}

/** Whether it touches what was asked about, as that lies or as the ship would take it along. */
ALWAYS_INLINE bool is_wanted(const surroundings *around, int row, const voyage *trip,
                             const double origin[3], const placed_obstacle *found) {
    const question *asked = around->asked;
    const wide_bounds *region = &around->near[row / WIDE].region;
    const int lane = row % WIDE;
    double low[3], high[3], margin = 2 * TOUCH;
    FOR_AXES (a) {
        low[a] = wide_get(region->min[a], lane);
        high[a] = wide_get(region->max[a], lane);
    }
    for (int a = 0; asked && a < 3; a++) {
        const double from = wide_get(asked->from[a], lane), to = wide_get(asked->to[a], lane);
        low[a] = min_f64(from, to) - wide_get(asked->half[a], lane);
        high[a] = max_f64(from, to) + wide_get(asked->half[a], lane);
    }
    if (asked && !trip && is_engulfed(asked, lane, found->min, found->max)) {
        return false;
    }
    if (trip) {
        double center[3], extent[3], motion[3];
        FOR_AXES (a) {
            center[a] = (low[a] + high[a]) / 2;
            extent[a] = (high[a] - low[a]) / 2;
        }
        motion_aboard(trip, origin, center, motion);
        margin += TURN_MARGIN * sqrt(dot3(trip->chord, trip->chord) * dot3(extent, extent));
        FOR_AXES (a) {
            low[a] += min_f64(motion[a], 0.0);
            high[a] += max_f64(motion[a], 0.0);
        }
    }
    bool touches = true;
    FOR_AXES (a) {
        touches &= (found->min[a] <= high[a] + margin) & (found->max[a] >= low[a] - margin);
    }
    return touches;
}

static bool has_obstacle(const surroundings *around, int row, const obstacle_name *name) {
    const nearby *near = &around->near[row / WIDE];
    bool found = false;
    for (int i = 0; i < near->count[LIST_CONVEXES][row % WIDE]; i++) {
        found |= memcmp(&near->convexes[i].name[row % WIDE], name, sizeof *name) == 0;
    }
    return found;
}

/** A row of the tile aboard. */
typedef struct passenger {
    surroundings *around;
    int row; /**< In the group. */
    const ship *frame;
    const voyage *trip;
    double origin[3]; /**< The ship's, from the corner of the row's own chunk. */
    bool has_plates;
    deck_view deck;
} passenger;

/** Plates are laid around where the row starts, so that every search for it finds the same ones. */
ALWAYS_INLINE void meet_passenger(const boarding *self, int32_t at, passenger *who) {
    const scene *seen = &self->aboard->scene;
    const tile *rows = &self->aboard->rows;
    const ship *frame = self->aboard->ship[at];
    surroundings *around = self->around;
    const int row = self->aboard->outer_row[at];
    double offset[3], middle[3];
    who->around = around;
    who->row = row;
    who->frame = frame;
    who->trip = voyage_of(&around->job->others, frame);
    who->has_plates = !frame->is_aligned && !frame->is_area;
    who->deck.grid = frame->grid;
    who->deck.rule = seen->rule;
    who->deck.refused = (uint32_t)rows->chunk[at].whole[3];
    if (seen->rule_by_row) {
        who->deck.rule.layers = rows->layers[at];
        who->deck.rule.mask = rows->mask[at];
    }
    origin_from_chunk(frame, around->home[row], who->origin);
    FOR_AXES (a) {
        offset[a] = around->start[row].whole[a] * GRID_STEP - who->origin[a];
    }
    into_ship(frame, offset, middle);
    center_squares(&who->deck, middle);
}

ALWAYS_INLINE void place_box(const ship *frame, const packed_piece *source, const plate *cells,
                             placed_obstacle *found) {
    double middle[3];
    FOR_AXES (a) {
        found->half[a] = ((source->max[a] - source->min[a]) * GRID_STEP + cells->more[a]) / 2;
        middle[a] = cells->cell[a] + source->min[a] * GRID_STEP + found->half[a];
    }
    out_of_ship(frame, middle, found->origin);
    FOR_AXES (a) {
        found->max[a] = turned_reach(frame->turn[a], found->half);
        found->min[a] = -found->max[a];
    }
    found->hull = &no_hull;
    found->turn = frame->is_aligned ? NULL : frame->turn;
}

static void place_hull(const passenger *who, int32_t number, const int32_t cell[3],
                       placed_obstacle *found) {
    const piece *hull = turned_hull(who->around, who->row, who->frame, number);
    out_of_ship(who->frame, (const double[3]){cell[0], cell[1], cell[2]}, found->origin);
    memcpy(found->min, hull->min, sizeof found->min);
    memcpy(found->max, hull->max, sizeof found->max);
    found->hull = hull->plane_count > 0 ? hull : &no_hull;
    found->turn = NULL;
}

/** Grows one cell to the plate that holds its piece. */
ALWAYS_INLINE void grow_plate(const passenger *who, plate *cells) {
    if (who->has_plates &&
        (cells->number == CUBE_PIECE ||
         piece_joins_up(&who->deck.grid->blocks->pieces.pieces[cells->number]))) {
        tuff_grow_plate(&who->deck, cells);
    }
}

ALWAYS_INLINE void keep_plate(const passenger *who, const plate *cells) {
    surroundings *around = who->around;
    const ship *frame = who->frame;
    const packed_piece *source = &frame->grid->blocks->pieces.pieces[cells->number];
    placed_obstacle found;
    found.name = name_aboard(frame, cells);
    if (who->has_plates && has_obstacle(around, who->row, &found.name)) {
        return;
    }
    found.traits = (int32_t)source->traits | (frame->is_area ? PIECE_SENSOR : 0);
    found.layers = frame->is_area ? around->job->scene.entities->rows.collision_layers[frame->row]
                                  : source->layers;
    found.moves = who->trip != NULL;
    if (source->traits & PIECE_HULL) {
        place_hull(who, cells->number, cells->cell, &found);
    } else {
        place_box(frame, source, cells, &found);
    }
    FOR_AXES (a) {
        found.origin[a] += who->origin[a];
        found.min[a] += found.origin[a];
        found.max[a] += found.origin[a];
    }
    if (is_wanted(around, who->row, who->trip, who->origin, &found)) {
        keep_obstacle(around, who->row, &found);
    }
}

static void collect_pieces(search *finder, const candidates *found) {
    FOR_LANES (lane, mask_bits(found->live)) {
        const int32_t at = found->row[lane];
        passenger who;
        plate cells = {.number = lane_get(found->piece, lane)};
        meet_passenger((const boarding *)finder, at, &who);
        FOR_AXES (a) {
            cells.cell[a] =
                finder->rows->chunk[at].whole[a] * DIM + lane_get(found->box.cell[a], lane);
        }
        grow_plate(&who, &cells);
        keep_plate(&who, &cells);
    }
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
    _Static_assert(sizeof(plate) == 2 * sizeof(quad), "a plate is two quads");
    passenger who[LANES];
    plate plates[LANES];
    int32_t quads[LANES];
    lane_i32 corner[4], words[PROBE_WIDTH], low[4], high[4];
    unsigned left = mask_bits(probe->any_cube);
    memcpy(words, probe->cubes, sizeof words);
    lane_store(quads, lane_numbers() * 2);
    lane_gather_records(finder->rows->chunk, rows, corner);
    FOR_AXES (a) {
        corner[a] = corner[a] * DIM + probe->corner[a];
    }
    FOR_LANES (lane, left) {
        meet_passenger((const boarding *)finder, rows[lane], &who[lane]);
    }
    while (left) {
        quad cells[LANES];
        lowest_cube(corner, words, low);
        store_whole_quads(cells, low, lane_int(CUBE_PIECE));
        UNROLLED
        for (int i = 0; i < LANES; i++) {
            memcpy(&plates[i], (const quad[2]){cells[i]}, sizeof(plate));
        }
        FOR_LANES (lane, left) {
            grow_plate(&who[lane], &plates[lane]);
        }
        FOR_LANES (lane, left) {
            keep_plate(&who[lane], &plates[lane]);
        }
        lane_gather_records(plates, quads, low);
        lane_gather_records((const quad *)plates + 1, quads, high);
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
    boarding self = {{.scene = &aboard->scene,
                      .rows = &aboard->rows,
                      .collect = collect_pieces,
                      .collect_cubes = collect_cubes},
                     visit->around,
                     aboard};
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
