/* Gathers the pieces of ships. Each becomes an obstacle in the world's axes, where it ends the
 * tick, so that the rest of the mover treats it like a slope of the world. */
#include "motion/body.h"
#include "motion/voyage.h"

/** What a turn may add to a box's reach, in chords: enough for steep ground under a corner. */
#define TURN_MARGIN 6.0
/** More than a grid is tall. */
#define COLUMN (8 * TUFF_MAX_SHIP_REACH)

/** It holds the piece's form too, and keeps the order of the world's names. */
static obstacle_name name_aboard(const ship *frame, const int32_t cell[3], int32_t form) {
    return (obstacle_name){{(cell[0] + COLUMN / 2) * COLUMN + cell[1] + COLUMN / 2, form, cell[2]},
                           ~(int32_t)frame->row};
}

static plate plate_of_name(const obstacle_name *name) {
    return (plate){
        {name->cell[0] / COLUMN - COLUMN / 2, name->cell[0] % COLUMN - COLUMN / 2, name->cell[2]},
        {more_cells_of_form(name->cell[1], 0), 0, more_cells_of_form(name->cell[1], 2)}};
}

/** A point that is measured from a row's chunk, in a ship's frame. */
static void point_aboard(const surroundings *around, int row, const ship *frame,
                         const double point[3], double local[3]) {
    double offset[3];
    origin_from_chunk(frame, around->home[row], offset);
    FOR_AXES (a) {
        offset[a] = point[a] + GRID_STEP / 2 - offset[a];
    }
    into_ship(frame, offset, local);
}

typedef struct boarding {
    search finder;
    surroundings *around;
    const ship_tile *aboard;
} boarding;

/** Forgets the turned pieces and the slots that may point at them. */
static void make_room(surroundings *around, nearby *asking) {
    turned_store *store = &around->turned;
    if (around->asked) {
        around->fold(around->asked, asking);
    }
    for (nearby *near = around->gathered; near < around->gathered_end; near++) {
        near->lacks_solids = near->lacks_sensors = (1u << WIDE) - 1;
        for (int list = LIST_CONVEXES; list <= LIST_SENSORS; list++) {
            near->used[list] = near->opened[list] = 0;
            memset(near->count[list], 0, sizeof near->count[list]);
        }
    }
    store->count = store->plane_count = 0;
    store->clearings++;
}

static const piece *turned_hull(surroundings *around, int row, const ship *frame, int32_t form) {
    turned_store *store = &around->turned;
    for (int i = store->count - 1; i >= 0; i--) {
        if (store->pieces[i].frame == frame && store->pieces[i].form == form) {
            return &store->pieces[i].hull;
        }
    }
    if (store->count == TURNED_PIECES || store->plane_count > TURNED_PLANES - MAX_TURNED_PLANES) {
        make_room(around, &around->near[row / WIDE]);
    }
    turned_piece *made = &store->pieces[store->count++];
    tuff_turn_piece(frame, form, store->planes + store->plane_count, made);
    store->plane_count += (int)made->hull.plane_count;
    return &made->hull;
}

/** Whether it touches what was asked about, as that lies or as the ship would take it along. */
static bool is_wanted(const surroundings *around, int row, const voyage *trip,
                      const double origin[3], const placed_obstacle *found) {
    const question *asked = around->asked;
    const wide_bounds *region = &around->near[row / WIDE].region;
    const int lane = row % WIDE;
    double center[3], extent[3], motion[3] = {0};
    FOR_AXES (a) {
        const double one = wide_get(asked ? asked->from[a] : region->min[a], lane),
                     other = wide_get(asked ? asked->to[a] : region->max[a], lane);
        center[a] = (one + other) / 2;
        extent[a] = fabs(one - other) / 2 + (asked ? wide_get(asked->half[a], lane) : 0.0);
    }
    double margin = 2 * TOUCH;
    if (trip) {
        motion_aboard(trip, origin, center, motion);
        margin += TURN_MARGIN * sqrt(dot3(trip->chord, trip->chord) * dot3(extent, extent));
    }
    bool touches = true;
    FOR_AXES (a) {
        touches &= found->min[a] <= center[a] + extent[a] + max_f64(motion[a], 0.0) + margin &&
                   found->max[a] >= center[a] - extent[a] + min_f64(motion[a], 0.0) - margin;
    }
    return touches;
}

/** Whether a row's slots have a cell's piece, as part of a plate. */
static bool has_piece(const surroundings *around, int row, const ship *frame, const int32_t cell[3],
                      int32_t number) {
    const nearby *near = &around->near[row / WIDE];
    for (int i = 0; i < near->count[LIST_CONVEXES][row % WIDE]; i++) {
        const obstacle_name *name = &near->convexes[i].name[row % WIDE];
        if (name->piece == ~(int32_t)frame->row && number_of_form(name->cell[1]) == number) {
            const plate whole = plate_of_name(name);
            if (plate_holds(&whole, cell)) {
                return true;
            }
        }
    }
    return false;
}

/** Plates are laid around where the row starts, so that every search for it finds the same ones. */
static plate find_plate(const surroundings *around, int row, const ship *frame,
                        const int32_t cell[3]) {
    const int32_t *start = around->start[row].whole;
    double middle[3];
    point_aboard(
        around, row, frame,
        (const double[3]){start[0] * GRID_STEP, start[1] * GRID_STEP, start[2] * GRID_STEP},
        middle);
    return tuff_find_plate(frame->grid, cell, middle);
}

static void keep_piece(const boarding *self, const candidates *from, unsigned index) {
    surroundings *around = self->around;
    const int32_t at = from->row[index], row = self->aboard->outer_row[at],
                  number = lane_get(from->piece, index);
    const ship *frame = self->aboard->ship[at];
    plate cells = {0};
    FOR_AXES (a) {
        cells.cell[a] =
            self->aboard->rows.chunk[at].whole[a] * DIM + lane_get(from->box.cell[a], index);
    }
    if (!frame->is_aligned && !frame->is_area &&
        piece_joins_up(&frame->grid->blocks->pieces.pieces[number])) {
        if (has_piece(around, row, frame, cells.cell, number)) {
            return;
        }
        cells = find_plate(around, row, frame, cells.cell);
    }
    const int32_t form = form_of(number, &cells), *cell = cells.cell;
    const voyage *trip = voyage_of(&around->job->others, frame);
    const piece *hull = turned_hull(around, row, frame, form);
    placed_obstacle found = {.name = name_aboard(frame, cell, form),
                             .hull = hull->plane_count > 0 ? hull : &no_hull,
                             .traits = lane_get(from->traits, index),
                             .moves = trip != NULL};
    double origin[3];
    origin_from_chunk(frame, around->home[row], origin);
    out_of_ship(frame, (const double[3]){cell[0], cell[1], cell[2]}, found.origin);
    FOR_AXES (a) {
        found.origin[a] += origin[a];
        found.min[a] = found.origin[a] + hull->min[a];
        found.max[a] = found.origin[a] + hull->max[a];
    }
    if (frame->is_area) {
        found.traits |= PIECE_SENSOR;
        found.layers = around->job->scene.entities->rows.collision_layers[frame->row];
    } else if (found.traits & PIECE_SENSOR) {
        found.layers = (tuff_layers)lane_get(from->layers, index);
    }
    if (is_wanted(around, row, trip, origin, &found)) {
        keep_obstacle(around, row, &found);
    }
}

static void collect_pieces(search *finder, const candidates *found) {
    FOR_LANES (index, mask_bits(found->live)) {
        keep_piece((const boarding *)finder, found, index);
    }
}

typedef struct ship_visit {
    surroundings *around;
    bool travels;
} ship_visit;

static void visit_ships(void *user, ship_tile *aboard) {
    const ship_visit *visit = user;
    boarding self = {{.scene = &aboard->scene, .rows = &aboard->rows, .collect = collect_pieces},
                     visit->around,
                     aboard};
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_BOX, visit->travels);
    LANE_NAME(search_blocks_aboard)(&self.finder, aboard, COLLIDER_TURNED, visit->travels);
}

void gather_ships(surroundings *around, const row_list *list, bool along_paths) {
    ship_visit visit = {around, along_paths};
    const ship *ends = around->job->others.ends;
    LANE_NAME(search_ships_in_frames)
    (&around->finder, ends, list, along_paths, visit_ships, &visit);
}

void restore_hulls(const body *box, const obstacle_name names[WIDE], wide_mask mask,
                   wide_convex *shape) {
    surroundings *around = box->around;
    /* After one more clearing they all fit. */
    for (unsigned seen = 0; seen != around->turned.clearings;) {
        seen = around->turned.clearings;
        FOR_LANES (lane, wide_bits(mask)) {
            if (names[lane].piece < 0) {
                put_hull(shape, (int)lane,
                         turned_hull(around, row_of_lane(box, (int)lane),
                                     ship_at_end(around->job, entity_row_of(&names[lane])),
                                     names[lane].cell[1]));
            }
        }
    }
}

bool is_under_center(const surroundings *around, int row, const double foot[3],
                     const obstacle_name *name) {
    const ship *frame = ship_at_end(around->job, entity_row_of(name));
    if (!frame) {
        return false;
    }
    const plate cells = plate_of_name(name);
    double local[3];
    point_aboard(around, row, frame, foot, local);
    const double *up = frame->turn[1];
    const int upright = fabs(up[1]) >= max_f64(fabs(up[0]), fabs(up[2])) ? 1
                        : fabs(up[0]) >= fabs(up[2])                     ? 0
                                                                         : 2;
    bool is_under = true;
    FOR_AXES (a) {
        is_under &= a == upright ||
                    (uint64_t)(floor_i64(local[a]) - cells.cell[a]) <= (uint64_t)cells.more[a];
    }
    return is_under;
}

void write_ship_support(const surroundings *around, int row, const double foot[3],
                        const obstacle_name *name, float velocity[3]) {
    const move_job *job = around->job;
    const ship *frame = ship_at_end(job, entity_row_of(name));
    if (!frame) {
        return;
    }
    const double spin[3] = {frame->spin.x, frame->spin.y, frame->spin.z};
    double origin[3];
    origin_from_chunk(frame, around->home[row], origin);
    FOR_AXES (a) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        velocity[a] += (float)(spin[b] * (foot[c] - origin[c]) - spin[c] * (foot[b] - origin[b]));
    }
    if (!frame->is_prop) {
        const plate cells = plate_of_name(name);
        double local[3];
        int64_t at[3];
        point_aboard(around, row, frame, foot, local);
        FOR_AXES (a) {
            at[a] =
                min_i64(max_i64(floor_i64(local[a]), cells.cell[a]), cells.cell[a] + cells.more[a]);
        }
        const tuff_cell cell = {at[0], at[1], at[2]};
        const tuff_block block = world_block_at(frame->grid, at);
        WRITE_ROW(job->out.support_cell, (size_t)around->numbers[row], cell);
        WRITE_ROW(job->out.support_block, (size_t)around->numbers[row], block);
    }
}
