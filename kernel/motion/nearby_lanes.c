#include "motion/nearby.h"

#include "motion/drift.h"

/** Where the obstacle of an empty lane lies. */
#define FAR_AWAY 1e9
/** A search reaches this far past its region, and by this share of its size, to cover rounding. */
#define SEARCH_MARGIN (2 * TOUCH)
#define SEARCH_ROUNDING 0x1p-21
/** A shorter path is cheaper to search by its bounds. */
#define LONG_PATH 4.0

/** One candidate. */
typedef struct obstacle {
    double min[3], max[3];
    obstacle_name name;
} obstacle;

static const int slot_counts[SLOT_LISTS] = {BOX_SLOTS, CONVEX_SLOTS, SENSOR_SLOTS};

/** Joins blocks and grid steps into doubles, which is exact. */
ALWAYS_INLINE void store_blocks(double to[LANES], lane_i32 blocks, lane_i32 steps) {
    int32_t wholes[LANES], parts[LANES];
    lane_store(wholes, blocks);
    lane_store(parts, steps);
    for (int i = 0; i < LANES; i++) {
        to[i] = wholes[i] + parts[i] * GRID_STEP;
    }
}

ALWAYS_INLINE void clear_bounds(wide_bounds *bounds) {
    FOR_AXES (a) {
        bounds->min[a] = bounds->max[a] = wide_number(FAR_AWAY);
    }
}

ALWAYS_INLINE void open_slot(nearby *near, slot_list list, int number) {
    if (list == LIST_BOXES) {
        clear_bounds(&near->boxes[number].bounds);
    } else if (list == LIST_CONVEXES) {
        convex_slot *slot = &near->convexes[number];
        clear_bounds(&slot->shape.bounds);
        clear_hulls(&slot->shape);
        slot->one_way = slot->missing = slot->moves = slot->yields = wide_where(false);
    } else {
        clear_bounds(&near->sensors[number].shape.bounds);
        clear_hulls(&near->sensors[number].shape);
        near->sensors[number].layers = wide_where(false);
    }
}

/** A lane whose slots are full begins again at the first, once they have been folded. */
ALWAYS_INLINE int take_slot(surroundings *around, nearby *near, slot_list list, int lane) {
    if (UNLIKELY(near->count[list][lane] == slot_counts[list])) {
        if (around->asked) {
            around->fold(around->asked, near);
        }
        *(list == LIST_SENSORS ? &near->lacks_sensors : &near->lacks_solids) |= 1u << lane;
        near->count[list][lane] = 0;
    }
    const int number = near->count[list][lane]++;
    if (number == near->used[list]) {
        open_slot(near, list, near->used[list]++);
    }
    return number;
}

ALWAYS_INLINE void put_bounds(wide_bounds *bounds, int lane, const obstacle *found) {
    FOR_AXES (a) {
        wide_put(&bounds->min[a], lane, found->min[a]);
        wide_put(&bounds->max[a], lane, found->max[a]);
    }
}

static void put_convex(wide_convex *shape, int lane, const obstacle *found, const piece *hull) {
    put_bounds(&shape->bounds, lane, found);
    FOR_AXES (a) {
        wide_put(&shape->origin[a], lane, found->name.cell[a]);
    }
    shape->hulls.hull[lane] = hull;
    shape->hulls.planes = larger_count(shape->hulls.planes, hull->plane_count);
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

static NOINLINE void keep_other(surroundings *around, const candidates *from, unsigned index,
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
        wide_put_bits(&slot->layers, lane, (uint32_t)lane_get(from->layers, index));
    } else if (from->owner != OWNER_MISSING && !moves && !yields &&
               !(traits & (PIECE_HULL | PIECE_ONE_WAY))) {
        box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, lane)];
        put_bounds(&slot->bounds, lane, &found);
        slot->name[lane] = found.name;
    } else if (from->owner != OWNER_MISSING || around->stops[row]) {
        convex_slot *slot = &near->convexes[take_slot(around, near, LIST_CONVEXES, lane)];
        put_convex(&slot->shape, lane, &found, hull);
        wide_put_bits(&slot->one_way, lane, -(int64_t)((traits & PIECE_ONE_WAY) != 0));
        wide_put_bits(&slot->missing, lane, -(int64_t)(from->owner == OWNER_MISSING));
        wide_put_bits(&slot->moves, lane, -(int64_t)moves);
        wide_put_bits(&slot->yields, lane, -(int64_t)yields);
        slot->name[lane] = found.name;
    }
}

void keep_obstacle(surroundings *around, int row, const placed_obstacle *found) {
    const int lane = row % WIDE;
    const bool one_way = found->traits & PIECE_ONE_WAY;
    nearby *near = &around->near[row / WIDE];
    obstacle plain = {.name = found->name};
    wide_convex *shape;
    memcpy(plain.min, found->min, sizeof plain.min);
    memcpy(plain.max, found->max, sizeof plain.max);
    if (found->traits & PIECE_SENSOR) {
        sensor_slot *slot = &near->sensors[take_slot(around, near, LIST_SENSORS, lane)];
        wide_put_bits(&slot->layers, lane, found->layers);
        shape = &slot->shape;
    } else if (found->moves || one_way || found->hull->plane_count > 0) {
        convex_slot *slot = &near->convexes[take_slot(around, near, LIST_CONVEXES, lane)];
        wide_put_bits(&slot->one_way, lane, -(int64_t)one_way);
        wide_put_bits(&slot->moves, lane, -(int64_t)found->moves);
        wide_put_bits(&slot->missing, lane, 0);
        wide_put_bits(&slot->yields, lane, 0);
        slot->name[lane] = found->name;
        shape = &slot->shape;
    } else {
        box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, lane)];
        put_bounds(&slot->bounds, lane, &plain);
        slot->name[lane] = found->name;
        return;
    }
    put_convex(shape, lane, &plain, found->hull);
    FOR_AXES (a) {
        wide_put(&shape->origin[a], lane, found->origin[a]);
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
        wide_mask *sensed = &around->near[found->row[index] / WIDE].sensed;
        const int lane = found->row[index] % WIDE;
        wide_put_bits(sensed, lane,
                      wide_get_bits(*sensed, lane) | (uint32_t)lane_get(found->layers, index));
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
    return (turns & (turns - 1)) == 0 || turns % BOX_SLOTS == 0;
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

static void collect(search *finder, const candidates *found) {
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
        lane_gather_records(around->shift, found->row, shift);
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
            const unsigned row = (unsigned)found->row[i], lane = row % WIDE;
            nearby *near = &around->near[row / WIDE];
            box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, (int)lane)];
            put_bounds(&slot->bounds, (int)lane, &one);
            slot->name[lane] = names[i];
        } else {
            keep_other(around, found, i, one);
        }
    }
    if (around->asked && (around->asked->travels || around->asked->ends_early) &&
        is_time_to_fold(around)) {
        bring_in_horizons(around, found->row[__builtin_ctz(mask_bits(live))]);
    }
}

/** Sets a row of the tile. A centre beyond the world's edge is brought back, and its extent grown.
 */
static void aim_row(surroundings *around, int row, const double center[3], const double extent[3]) {
    tile *rows = &around->rows;
    FOR_AXES (a) {
        const int64_t home = around->home[row][a], at = grid_floor(center[a]);
        int64_t moved = around->asked ? at >> (GRID_BITS + DIM_BITS) : 0;
        moved = min_i64(max_i64(home + moved, INT32_MIN), INT32_MAX) - home;
        const int64_t local = at - moved * DIM * GRID_ONE,
                      kept = min_i64(max_i64(local, -4 * GRID_ONE), (int64_t)(DIM + 4) * GRID_ONE);
        rows->chunk[row].whole[a] = (int32_t)(home + moved);
        rows->center[row].whole[a] = (int32_t)kept;
        rows->extent[row].real[a] = (float)grid_nearest(
            (extent[a] + fabs((double)(local - kept)) * GRID_STEP + SEARCH_MARGIN) *
            (1.0 + SEARCH_ROUNDING));
        around->shift[row].whole[a] = (int32_t)(moved * DIM);
    }
    rows->center[row].whole[3] = 0;
    rows->kind[row] = COLLIDER_BOX;
    rows->extent[row].real[3] = rows->direction[row].real[3] = *horizon_of(rows, row) = 0.0f;
}

static void aim_at_bounds(surroundings *around, int row, const wide_bounds *region) {
    double center[3], extent[3];
    FOR_AXES (a) {
        const double min = wide_get(region->min[a], row % WIDE),
                     max = wide_get(region->max[a], row % WIDE);
        center[a] = (min + max) / 2;
        extent[a] = (max - min) / 2;
    }
    aim_row(around, row, center, extent);
}

/** False if the path is too short for that to pay. */
static bool aim_along_path(surroundings *around, int row, const question *asked) {
    double from[3], along[3], extent[3];
    FOR_AXES (a) {
        from[a] = wide_get(asked->from[a], row % WIDE);
        along[a] = wide_get(asked->to[a], row % WIDE) - from[a];
    }
    const double length = sqrt(dot3(along, along));
    if (!asked->travels || length < LONG_PATH) {
        return false;
    }
    FOR_AXES (a) {
        const bool moves = fabs(along[a]) > GRID_STEP;
        extent[a] = wide_get(asked->half[a], row % WIDE) + fabs(along[a]) * SEARCH_ROUNDING;
        around->rows.direction[row].real[a] = moves ? (float)(along[a] / length) : 0.0f;
        around->rows.inverse[row].real[a] = moves ? (float)(length / along[a]) : NEVER_INVERSE;
    }
    aim_row(around, row, from, extent);
    around->rows.direction[row].real[3] = *horizon_of(&around->rows, row) =
        (float)(length * (1.0 + SEARCH_ROUNDING));
    return true;
}

static void search_rows(surroundings *around, row_list *list, bool along_paths) {
    const scene *seen = around->finder.scene;
    if (list->count == 0) {
        return;
    }
    pad_list(list);
    if (seen->world) {
        (along_paths ? LANE_NAME(search_blocks_along_paths)
                     : LANE_NAME(search_blocks_in_bounds))(&around->finder, list);
    }
    if (!seen->entities) {
        return;
    }
    for (int i = 0; around->job->others.along[0] && i < list->count; i++) {
        reach_moving_entities(&around->job->others, around->rows.extent[list->rows[i]].real);
    }
    (along_paths ? LANE_NAME(search_entities_along_paths)
                 : LANE_NAME(search_entities_in_bounds))(&around->finder, list);
    if (seen->ships) {
        gather_ships(around, list, along_paths);
    }
}

void gather_nearby(surroundings *around, int count) {
    row_list list;
    around->finder =
        (search){.scene = &around->job->scene, .rows = &around->rows, .collect = collect};
    around->asked = NULL;
    around->turned.clearings = 0;
    around->turned.count = around->turned.plane_count = 0;
    list.count = 0;
    for (int row = 0; row < count; row++) {
        nearby *near = &around->near[row / WIDE];
        if (row % WIDE == 0) {
            memset(near->used, 0, sizeof near->used);
            memset(near->count, 0, sizeof near->count);
            near->sensed = wide_where(false);
        }
        if (!(near->lacks_solids >> row % WIDE & 1)) {
            aim_at_bounds(around, row, &near->region);
            list.rows[list.count++] = row;
        }
    }
    search_rows(around, &list, false);
}

void ask_sources(surroundings *around, nearby *near, question *asked, slot_fold fold,
                 unsigned lanes) {
    const int first = (int)(near - around->near) * WIDE;
    scene seen = around->job->scene;
    row_list in_bounds, on_paths;
    wide_bounds region;
    seen.solids = !asked->senses;
    seen.missing &= !asked->senses;
    seen.sensors &= asked->senses;
    seen.entity_kinds = asked->senses ? SEES_AREAS : SEES_SOLIDS;
    seen.world = seen.solids || seen.sensors ? seen.world : NULL;
    around->finder.scene = &seen;
    around->asked = asked;
    around->fold = fold;
    around->turns = 0;
    in_bounds.count = on_paths.count = 0;
    FOR_AXES (a) {
        region.min[a] = wide_min(asked->from[a], asked->to[a]) - asked->half[a];
        region.max[a] = wide_max(asked->from[a], asked->to[a]) + asked->half[a];
    }
    FOR_LANES (lane, lanes & wide_bits(wide_at_least(asked->horizon, 0.0))) {
        const int row = first + (int)lane;
        if (aim_along_path(around, row, asked)) {
            on_paths.rows[on_paths.count++] = row;
        } else {
            aim_at_bounds(around, row, &region);
            in_bounds.rows[in_bounds.count++] = row;
        }
    }
    search_rows(around, &in_bounds, false);
    search_rows(around, &on_paths, true);
    fold(asked, near);
    around->finder.scene = &around->job->scene;
    around->asked = NULL;
}
