/* Moves rows into ships' frames. It works in doubles, and from exact differences of places. */
#include "broad/ships.h"

#include "base/rotation.h"

/** Covers all rounding when a row is compared with a ship's bounds. */
#define BOUNDS_SLACK 0x1p-5
/** A path begins this far from a turned ship's cells, which is beyond any overhang. */
#define APPROACH 1.125
/** Where it begins is a multiple of this, so that the rest of its length is exact. */
#define START_STEP 0x1p-4

/** A row as a ship sees it. */
typedef struct boarder {
    double center[3], extent[3], unit[3], inverse[3];
    double start, horizon;
} boarder;

static void turn_floats(const ship *frame, const float from[3], double to[3]) {
    into_ship(frame, (const double[3]){from[0], from[1], from[2]}, to);
}

/** The axis of the world along which an aligned ship's own lies. */
static int outer_axis(const ship *frame, int axis) {
    return (frame->turn[1][axis] != 0.0) + 2 * (frame->turn[2][axis] != 0.0);
}

/** Bounds that hold their collider whatever the rounding, on the grid. */
static double padded(double extent) {
    return grid_nearest(extent * (1.0 + 0x1p-19) + 2 * TOUCH);
}

void tuff_set_turned_box(tile *to, int at, tuff_quat rotation, const float half[3]) {
    const double sizes[3] = {half[0], half[1], half[2]};
    double axes[3][3];
    rotation_matrix(rotation, axes);
    to->kind[at] = COLLIDER_TURNED;
    to->rotation[at] = (quad){.real = {rotation.x, rotation.y, rotation.z, rotation.w}};
    to->shape[at] = (quad){.real = {half[0], half[1], half[2], 0.0f}};
    for (int a = 0; a < 3; a++) {
        const double shares[3] = {fabs(axes[a][0]), fabs(axes[a][1]), fabs(axes[a][2])};
        to->extent[at].real[a] = (float)padded(dot3(shares, sizes));
    }
    to->extent[at].real[3] = 0.0f;
}

static void turn_box(const ship *frame, tuff_quat rotation, const float half[3], tile *to, int at,
                     double extent[3]) {
    tuff_set_turned_box(to, at, rotation_within(frame->rotation, rotation), half);
    for (int a = 0; a < 3; a++) {
        extent[a] = to->extent[at].real[a];
    }
}

static void turn_collider(const ship *frame, const tile *from, int32_t row, tile *to, int at,
                          double extent[3]) {
    const float *own = from->extent[row].real, *shape = from->shape[row].real,
                *turn = from->rotation[row].real;
    const int32_t kind = to->kind[at] = from->kind[row];
    if (kind == COLLIDER_TURNED) {
        turn_box(frame, (tuff_quat){turn[0], turn[1], turn[2], turn[3]}, shape, to, at, extent);
    } else if (kind == COLLIDER_BOX && !frame->is_aligned) {
        turn_box(frame, (tuff_quat){0, 0, 0, 1}, own, to, at, extent);
    } else if (kind == COLLIDER_CAPSULE) {
        double axis[3];
        turn_floats(frame, shape, axis);
        to->shape[at] = (quad){.real = {(float)axis[0], (float)axis[1], (float)axis[2], shape[3]}};
        for (int a = 0; a < 3; a++) {
            extent[a] = padded(fabs(axis[a]) + shape[3]);
        }
    } else {
        for (int a = 0; a < 3; a++) {
            extent[a] = own[kind == COLLIDER_BOX ? outer_axis(frame, a) : a];
        }
    }
}

static bool reaches_bounds(const ship *frame, const boarder *row) {
    bool near = true;
    for (int a = 0; a < 3; a++) {
        const double reach = row->extent[a] + BOUNDS_SLACK;
        near &= (row->center[a] + reach >= frame->bounds[0][a]) &
                (row->center[a] - reach <= frame->bounds[1][a]);
    }
    return near;
}

/** Keeps the stretch of a path that is near the ship. Where it begins depends only on the row and
 *  on the grid's cells, since that decides the last bits of a hit. */
static bool clip_path(const ship *frame, boarder *row) {
    double enter = 0.0, approach = 0.0;
    for (int a = 0; a < 3; a++) {
        const double pace = fabs(row->inverse[a]), reach = (row->extent[a] + BOUNDS_SLACK) * pace;
        double bounds[2], cells[2];
        for (int side = 0; side < 2; side++) {
            bounds[side] = (frame->bounds[side][a] - row->center[a]) * row->inverse[a];
            cells[side] = (frame->cells[side][a] - row->center[a]) * row->inverse[a];
        }
        enter = max_f64(min_f64(bounds[0], bounds[1]) - reach, enter);
        row->horizon = min_f64(max_f64(bounds[0], bounds[1]) + reach, row->horizon);
        approach =
            max_f64(min_f64(cells[0], cells[1]) - (row->extent[a] + APPROACH) * pace, approach);
    }
    if (enter > row->horizon) {
        return false;
    }
    /* An aligned ship gives the very bits that its blocks would in the world. */
    row->start = frame->is_aligned ? 0.0 : (double)(int32_t)(approach / START_STEP) * START_STEP;
    return true;
}

static bool turn_path(const ship *frame, const tile *from, int32_t row, tile *to, int at,
                      boarder *moved) {
    float *unit = to->direction[at].real, *inverse = to->inverse[at].real;
    turn_floats(frame, from->direction[row].real, moved->unit);
    for (int a = 0; a < 3; a++) {
        const bool moves = fabs(moved->unit[a]) >= (frame->is_aligned ? 1e-30 : MIN_DIRECTION);
        const int outer = outer_axis(frame, a) % 3;
        moved->inverse[a] = !moves ? NEVER_INVERSE
                            : frame->is_aligned
                                ? from->inverse[row].real[outer] * frame->turn[outer][a]
                                : 1.0 / moved->unit[a];
        unit[a] = moves ? (float)moved->unit[a] : 0.0f;
        inverse[a] = (float)moved->inverse[a];
    }
    if (!frame->is_aligned) {
        /* Its times are rounded otherwise than those that set the horizon. */
        moved->horizon += (moved->horizon + 1.0) * 0x1p-17;
    }
    if (!clip_path(frame, moved)) {
        return false;
    }
    const float length = from->direction[row].real[3];
    unit[3] = moved->start > 0.0 ? REACH_OF(length) - (float)moved->start : length;
    inverse[3] = (float)min_f64(moved->horizon - moved->start, REACH_OF(unit[3]));
    for (int a = 0; a < 3; a++) {
        moved->center[a] += moved->unit[a] * moved->start;
    }
    return true;
}

void tuff_board_ship(ship_tile *to, const scene *outer, const tile *from, int32_t row,
                     const ship *frame, bool travels) {
    const int at = to->count;
    tile *rows = &to->rows;
    boarder moved;
    moved.start = 0.0;
    moved.horizon = from->inverse[row].real[3];
    double offset[3];
    for (int a = 0; a < 3; a++) {
        const int64_t steps = (int64_t)from->chunk[row].whole[a] * DIM * GRID_ONE +
                              from->center[row].whole[a] - frame->origin.at[a];
        offset[a] = (double)steps * GRID_STEP;
    }
    into_ship(frame, offset, moved.center);
    turn_collider(frame, from, row, rows, at, moved.extent);
    if (moved.horizon < 0.0 || (travels ? !turn_path(frame, from, row, rows, at, &moved)
                                        : !reaches_bounds(frame, &moved))) {
        return;
    }
    if (!travels) {
        rows->direction[at] = (quad){.real = {0.0f, 0.0f, 0.0f, 0.0f}};
        rows->inverse[at] = from->inverse[row];
    }
    for (int a = 0; a < 3; a++) {
        const int64_t steps = (int64_t)(grid_nearest(moved.center[a]) * GRID_ONE);
        rows->chunk[at].whole[a] = (int32_t)(steps >> (GRID_BITS + DIM_BITS));
        rows->center[at].whole[a] = (int32_t)(steps & (DIM * GRID_ONE - 1));
        rows->extent[at].real[a] = (float)moved.extent[a];
    }
    rows->center[at].whole[3] = 0;
    rows->extent[at].real[3] = from->extent[row].real[3];
    if (outer->rule_by_row) {
        rows->layers[at] = from->layers[row];
        rows->mask[at] = from->mask[row];
    }
    rows->world[at] = frame->grid;
    to->outer_row[at] = row;
    to->ship[at] = frame;
    to->start[at] = (float)moved.start;
    to->count++;
}

/** The classes of plain cube that a row's own rule turns down, as they lie in a chunk's entry. */
static int32_t refused_by_row(const scene *seen, const tile *rows, int at) {
    const layer_rule rule = {seen->rule.kind, rows->layers[at], rows->mask[at]};
    uint32_t refused = 0;
    for (uint32_t left = seen->usage.cube_classes; left; left &= left - 1) {
        const int number = __builtin_ctz(left);
        refused |= (uint32_t)!rule_accepts(&rule, &seen->blocks->cube_classes[number]) << number;
    }
    return (int32_t)(refused << ENTRY_CLASS_SHIFT);
}

void tuff_settle_ship_tile(ship_tile *aboard, const scene *outer) {
    const ship *first = aboard->ship[0];
    tile *rows = &aboard->rows;
    scene *seen = &aboard->scene;
    *seen = (scene){.world = first->grid,
                    .rule = outer->rule,
                    .solids = outer->solids || first->is_area,
                    .sensors = outer->ship_sensors || first->is_area,
                    .pierced = outer->pierced,
                    .rule_by_row = outer->rule_by_row,
                    .skips_short_cuts = outer->skips_short_cuts,
                    .usage = first->grid->usage};
    if (first->is_prop || first->is_area) {
        /* The entity's own layers have decided. */
        seen->rule = (layer_rule){RULE_QUERY, TUFF_LAYERS_ALL, TUFF_LAYERS_NONE};
        seen->rule_by_row = false;
    }
    for (int at = 1; at < aboard->count; at++) {
        if (rows->world[at] != rows->world[at - 1]) {
            seen->world_by_row = true;
            add_usage(&seen->usage, &rows->world[at]->usage);
        }
    }
    tuff_scene_settle_blocks(seen);
    for (int kind = 0; kind < COLLIDER_KINDS; kind++) {
        aboard->lists[kind].count = 0;
    }
    for (int at = 0; at < aboard->count; at++) {
        row_list *list = &aboard->lists[rows->kind[at]];
        list->rows[list->count++] = at;
        rows->chunk[at].whole[3] = (int32_t)seen->refused_classes |
                                   (seen->rule_by_row ? refused_by_row(seen, rows, at) : 0);
    }
    for (row_list *list = aboard->lists; list < aboard->lists + COLLIDER_KINDS; list++) {
        for (int i = 0; list->count > 0 && i < MAX_LANES; i++) {
            list->rows[list->count + i] = list->rows[0];
        }
    }
}
