#include "motion/slots.h"

#include "motion/drift.h"

#define MOST_TURNS_UNFOLDED 48

void share_slots(surroundings *around) {
    const int shares = (int)max_i64(around->gathered_end - around->gathered, GROUP_VECTORS / 2);
    for (int i = 0; around->gathered + i < around->gathered_end; i++) {
        nearby *near = around->gathered + i;
        near->room[LIST_BOXES] = BOX_SLOTS / shares;
        near->room[LIST_CONVEXES] = CONVEX_SLOTS / shares;
        near->room[LIST_SENSORS] = SENSOR_SLOTS / shares;
        near->boxes = around->boxes + i * near->room[LIST_BOXES];
        near->convexes = around->convexes + i * near->room[LIST_CONVEXES];
        near->sensors = around->sensors + i * near->room[LIST_SENSORS];
        memset(near->used, 0, sizeof near->used);
        memset(near->opened, 0, sizeof near->opened);
        memset(near->count, 0, sizeof near->count);
        near->sensed = (wide_flags){0};
    }
}

int find_slot(surroundings *around, nearby *near, slot_list list, int lane) {
    if (near->opened[list] < near->room[list]) {
        open_slot(near, list, near->opened[list]);
        return near->opened[list]++;
    }
    if (around->asked) {
        around->fold(around->asked, near);
    }
    *(list == LIST_SENSORS ? &near->lacks_sensors : &near->lacks_solids) |= 1u << lane;
    around->has_overflowed = true;
    return 0;
}

/** Joins blocks and grid steps into doubles, which is exact. */
ALWAYS_INLINE void store_blocks(double to[LANES], lane_i32 blocks, lane_i32 steps) {
    UNROLLED
    for (int half = 0; half < LANES; half += WIDE) {
        wide_store(to + half,
                   wide_of_lanes(&blocks, half) + wide_of_lanes(&steps, half) * GRID_STEP);
    }
}

/** Puts an entity where it ends the tick. Returns whether it moves. */
static bool place_entity(const entity_motion *others, obstacle *found) {
    bool moves = false;
    FOR_AXES (a) {
        const double motion = motion_of_entity(others, a, entity_row_of(&found->name));
        found->min[a] += others->done ? 0.0 : motion;
        found->max[a] += others->done ? 0.0 : motion;
        moves |= motion != 0.0;
    }
    return moves;
}

/** Of two solids that collide with the world, the higher one yields, and else that in the later
 * row. */
static bool yields_to(const surroundings *around, int row, size_t other) {
    const uint32_t *own_rows = around->job->others.own_rows;
    const tuff_entities *entities = around->job->scene.entities;
    if (!own_rows || !is_crate(entities, other)) {
        return false;
    }
    const size_t own = own_rows[around->numbers[row]];
    const int64_t above = entity_box(entities, other).min[1] - entity_box(entities, own).min[1];
    return above > 0 || (above == 0 && other > own);
}

ALWAYS_INLINE void keep_other(surroundings *around, const candidates *from, unsigned index,
                              obstacle found) {
    const int row = from->row[index], lane = row % WIDE;
    const int32_t traits = lane_get(from->traits, index);
    const piece *hull = traits & PIECE_HULL
                            ? around->finder.scene->blocks->pieces.pieces[found.name.piece].hull
                            : &no_hull;
    const bool yields =
        from->owner == OWNER_ENTITY && yields_to(around, row, entity_row_of(&found.name));
    const bool moves =
        from->owner == OWNER_ENTITY && !yields && place_entity(&around->job->others, &found);
    nearby *near = &around->near[row / WIDE];
    if (traits & PIECE_SENSOR) {
        sensor_slot *slot = &near->sensors[take_slot(around, near, LIST_SENSORS, lane)];
        put_convex(&slot->shape, lane, &found, hull);
        wide_put_flags(&slot->layers, lane, (uint32_t)lane_get(from->layers, index));
    } else if (from->owner != OWNER_MISSING && !moves && !yields &&
               !(traits & (PIECE_HULL | PIECE_ONE_WAY))) {
        keep_box(around, row, &found);
    } else if (from->owner != OWNER_MISSING || around->options[row] & OPTION_STOPS) {
        convex_slot *slot = take_convex_slot(around, row, &found.name);
        put_convex(&slot->shape, lane, &found, hull);
        wide_put_mask(&slot->one_way, lane, (traits & PIECE_ONE_WAY) != 0);
        wide_put_mask(&slot->missing, lane, from->owner == OWNER_MISSING);
        wide_put_mask(&slot->moves, lane, moves);
        wide_put_mask(&slot->yields, lane, yields);
    }
}

ALWAYS_INLINE lane_gaps gaps_from_rows(const candidates *found, const quad *centers,
                                       const quad *halves) {
    lane_i32 center[4];
    lane_f32 half[4];
    lane_gather_records(centers, found->row, center);
    lane_gather_quads(halves, found->row, half);
    return gaps_from_box(&found->box, center, half);
}

/** Takes note of the plain sensors that their rows start in, and returns those. */
static lane_mask sense_at_start(surroundings *around, const candidates *found, lane_mask sensors) {
    const lane_gaps gaps = core_gaps(gaps_from_rows(found, around->start, around->half));
    sensors &= holds_center(&gaps) & lane_equal(found->traits & PIECE_HULL, 0);
    FOR_LANES (index, mask_bits(sensors)) {
        wide_flags *sensed = &around->near[found->row[index] / WIDE].sensed;
        const int lane = found->row[index] % WIDE;
        wide_put_flags(sensed, lane,
                       wide_get_flags(*sensed, lane) | (uint32_t)lane_get(found->layers, index));
    }
    return sensors;
}

static lane_mask worth_keeping(surroundings *around, const candidates *found) {
    lane_mask live = found->live;
    if (around->asked && around->asked->ends_early) {
        live &= lane_at_least(
            lane_from_bits(lane_gather(horizon_of(&around->rows, 0), lane_load(found->row) * 4)),
            0.0f);
    }
    if (!mask_any(live) || found->owner == OWNER_MISSING ||
        (around->asked && around->asked->travels)) {
        return live;
    }
    if (found->owner == OWNER_BLOCK && mask_any(live & lane_nonzero(found->piece))) {
        const lane_gaps gaps = gaps_from_rows(found, around->rows.center, around->rows.extent);
        live &= holds_center(&gaps);
    }
    const lane_mask sensors = live & lane_nonzero(found->traits & PIECE_SENSOR);
    if (!around->asked && mask_any(sensors) &&
        (found->owner == OWNER_BLOCK || !around->job->others.along[0])) {
        live = mask_without(live, sense_at_start(around, found, sensors));
    }
    return live;
}

/** At first after every few candidates, and then ever more seldom. */
static bool is_time_to_fold(surroundings *around) {
    const unsigned turns = ++around->turns;
    return (turns & (turns - 1)) == 0 || turns % MOST_TURNS_UNFOLDED == 0;
}

/** Lets a question that has found something cut its search short. */
static void bring_in_horizons(surroundings *around, int32_t row) {
    const int first = row - row % WIDE;
    around->fold(around->asked, &around->near[row / WIDE]);
    FOR_LANES (lane, wide_bits(around->asked->active)) {
        const double share = wide_get(around->asked->horizon, (int)lane);
        const float length = around->rows.direction[first + (int)lane].real[3];
        *horizon_of(&around->rows, first + (int)lane) =
            share < 0.0 ? ROW_FINISHED : (float)min_f64(share * length + 1.0, length);
    }
}

void keep_candidates(search *finder, const candidates *found) {
    surroundings *around = (surroundings *)finder;
    const lane_mask live = worth_keeping(around, found);
    if (!mask_any(live)) {
        return;
    }
    const unsigned plain =
        found->owner == OWNER_BLOCK
            ? mask_bits(lane_equal(found->traits & (PIECE_SENSOR | PIECE_HULL | PIECE_ONE_WAY), 0))
            : 0;
    lane_i32 shift[4] = {lane_int(0), lane_int(0), lane_int(0), lane_int(0)}, cell[3];
    double min[3][LANES], max[3][LANES];
    obstacle_name names[LANES];
    if (around->asked) {
        lane_i32 home[4];
        lane_gather_records(around->rows.chunk, found->row, shift);
        lane_gather_records(around->home, found->row, home);
        FOR_AXES (a) {
            shift[a] = (shift[a] - home[a]) * DIM;
        }
    }
    FOR_AXES (a) {
        cell[a] = found->box.cell[a] + shift[a];
        store_blocks(min[a], cell[a] - found->box.spread[a], found->box.min[a]);
        store_blocks(max[a], cell[a] + found->box.spread[a], found->box.max[a]);
    }
    lane_store_records(names, cell[0], cell[1], cell[2],
                       found->owner == OWNER_ENTITY ? ~found->piece : found->piece);
    FOR_LANES (i, mask_bits(live)) {
        const obstacle one = {
            {min[0][i], min[1][i], min[2][i]}, {max[0][i], max[1][i], max[2][i]}, names[i]};
        if (plain >> i & 1) {
            keep_box(around, found->row[i], &one);
        } else {
            keep_other(around, found, i, one);
        }
    }
    if (around->asked && (around->asked->travels || around->asked->ends_early) &&
        is_time_to_fold(around)) {
        bring_in_horizons(around, found->row[__builtin_ctz(mask_bits(live))]);
    }
}
