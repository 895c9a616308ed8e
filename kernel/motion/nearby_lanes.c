#include "motion/nearby.h"

#include "motion/drift.h"

/** Where the obstacle of an empty lane lies. */
#define FAR_AWAY 1e9
/** A search reaches this far past its region, and by this share of its size, to cover rounding. */
#define SEARCH_MARGIN (2 * TOUCH)
#define SEARCH_ROUNDING 0x1p-21
/** A shorter path is cheaper to search by its bounds. */
#define LONG_PATH 4.0
/** Of the blocks around a box of more cells than this, only samples are offered. */
#define LARGE_BOX 4096.0
#define MOST_TURNS_UNFOLDED 48
/** Emptying these box slots beforehand saves a branch that is hard to guess. */
#define USUAL_BOXES (WIDE == 1 ? 0 : 6)

/** One candidate. */
typedef struct obstacle {
    double min[3], max[3];
    obstacle_name name;
} obstacle;

/** Joins blocks and grid steps into doubles, which is exact. */
ALWAYS_INLINE void store_blocks(double to[LANES], lane_i32 blocks, lane_i32 steps) {
    UNROLLED
    for (int half = 0; half < LANES; half += WIDE) {
        wide_store(to + half, wide_load_i32((const int32_t *)&blocks + half) +
                                  wide_load_i32((const int32_t *)&steps + half) * GRID_STEP);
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
        near->sensors[number].layers = (wide_flags){0};
    }
}

/** A lane whose slots are full begins again at the first, once they have been folded. */
static NOINLINE int find_slot(surroundings *around, nearby *near, slot_list list, int lane) {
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

ALWAYS_INLINE int take_slot(surroundings *around, nearby *near, slot_list list, int lane) {
    int number = near->count[list][lane];
    if (UNLIKELY(number == near->opened[list])) {
        number = find_slot(around, near, list, lane);
    }
    near->count[list][lane] = number + 1;
    near->used[list] = number < near->used[list] ? near->used[list] : number + 1;
    return number;
}

ALWAYS_INLINE void put_bounds(wide_bounds *bounds, int lane, const obstacle *found) {
    FOR_AXES (a) {
        wide_put(&bounds->min[a], lane, found->min[a]);
        wide_put(&bounds->max[a], lane, found->max[a]);
    }
}

ALWAYS_INLINE void put_convex(wide_convex *shape, int lane, const obstacle *found,
                              const piece *hull) {
    put_bounds(&shape->bounds, lane, found);
    FOR_AXES (a) {
        wide_put(&shape->origin[a], lane, found->name.cell[a]);
    }
    put_hull(shape, lane, hull);
    wide_put_mask(&shape->is_turned, lane, false);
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
        box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, lane)];
        put_bounds(&slot->bounds, lane, &found);
        slot->name[lane] = found.name;
    } else if (from->owner != OWNER_MISSING || around->options[row] & OPTION_STOPS) {
        convex_slot *slot = &near->convexes[take_slot(around, near, LIST_CONVEXES, lane)];
        put_convex(&slot->shape, lane, &found, hull);
        wide_put_mask(&slot->one_way, lane, (traits & PIECE_ONE_WAY) != 0);
        wide_put_mask(&slot->missing, lane, from->owner == OWNER_MISSING);
        wide_put_mask(&slot->moves, lane, moves);
        wide_put_mask(&slot->yields, lane, yields);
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
        wide_put_flags(&slot->layers, lane, found->layers);
        shape = &slot->shape;
        shape->slabs = &around->turned->sensors[slot - around->sensors];
    } else if (found->moves || one_way || found->hull->plane_count > 0 || found->turn) {
        convex_slot *slot = &near->convexes[take_slot(around, near, LIST_CONVEXES, lane)];
        wide_put_mask(&slot->one_way, lane, one_way);
        wide_put_mask(&slot->moves, lane, found->moves);
        wide_put_mask(&slot->missing, lane, false);
        wide_put_mask(&slot->yields, lane, false);
        slot->name[lane] = found->name;
        shape = &slot->shape;
        shape->slabs = &around->turned->convexes[slot - around->convexes];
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
    if (found->turn) {
        put_slabs(shape, lane, found->turn, found->half);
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
    FOR_LANES (i, mask_bits(live) & plain) {
        const unsigned row = (unsigned)found->row[i], lane = row % WIDE;
        nearby *near = &around->near[row / WIDE];
        box_slot *slot = &near->boxes[take_slot(around, near, LIST_BOXES, (int)lane)];
        FOR_AXES (a) {
            wide_put(&slot->bounds.min[a], (int)lane, min[a][i]);
            wide_put(&slot->bounds.max[a], (int)lane, max[a][i]);
        }
        slot->name[lane] = names[i];
    }
    FOR_LANES (i, mask_bits(live) & ~plain) {
        keep_other(around, found, i,
                   (obstacle){{min[0][i], min[1][i], min[2][i]},
                              {max[0][i], max[1][i], max[2][i]},
                              names[i]});
    }
    if (around->asked && (around->asked->travels || around->asked->ends_early) &&
        is_time_to_fold(around)) {
        bring_in_horizons(around, found->row[__builtin_ctz(mask_bits(live))]);
    }
}

/** Sets some rows of the tile from a vector that begins at `first`. A centre beyond the world's
 * edge is brought back, and its extent grown. */
static void aim_rows(surroundings *around, int first, unsigned lanes, const wide center[3],
                     const wide extent[3]) {
    tile *rows = &around->rows;
    int32_t chunks[3][WIDE], centers[3][WIDE];
    float extents[3][WIDE];
    FOR_AXES (a) {
        const wide home = wide_load_i32(around->home_by_axis[a] + first),
                   at = wide_on_grid(center[a]);
        const wide chunk = !around->asked
                               ? home
                               : wide_min(wide_max(home + wide_round(at * (1.0 / DIM) - 0.5, 1.0),
                                                   INT32_MIN),
                                          INT32_MAX),
                   local = at - (chunk - home) * DIM,
                   kept = wide_min(wide_max(local, -4.0), DIM + 4.0);
        wide_store_i32(chunks[a], chunk);
        wide_store_i32(centers[a], kept * GRID_ONE);
        wide_store_f32(extents[a],
                       wide_on_grid((extent[a] + wide_abs(local - kept) + SEARCH_MARGIN) *
                                    (1.0 + SEARCH_ROUNDING)));
    }
    FOR_LANES (lane, lanes) {
        const int row = first + (int)lane;
        FOR_AXES (a) {
            rows->chunk[row].whole[a] = chunks[a][lane];
            rows->center[row].whole[a] = centers[a][lane];
            rows->extent[row].real[a] = extents[a][lane];
        }
        rows->center[row].whole[3] = 0;
        rows->kind[row] = COLLIDER_BOX;
        rows->extent[row].real[3] = rows->direction[row].real[3] = *horizon_of(rows, row) = 0.0f;
    }
}

/** Adds the rows to a list. */
static void aim_at_bounds(surroundings *around, int first, unsigned lanes,
                          const wide_bounds *region, row_list *list) {
    wide center[3], extent[3];
    FOR_AXES (a) {
        center[a] = (region->min[a] + region->max[a]) * 0.5;
        extent[a] = (region->max[a] - region->min[a]) * 0.5;
    }
    aim_rows(around, first, lanes, center, extent);
    add_rows(list, mask_from_bits(lanes), lane_numbers() + first);
}

/** Takes those whose paths are long enough for that to pay, and returns them. */
static unsigned aim_along_paths(surroundings *around, int first, unsigned lanes,
                                const question *asked, row_list *list) {
    wide along[3], extent[3];
    FOR_AXES (a) {
        along[a] = asked->to[a] - asked->from[a];
        extent[a] = asked->half[a] + wide_abs(along[a]) * SEARCH_ROUNDING;
    }
    const wide lengths = wide_sqrt(wide_dot(along, along));
    lanes &= asked->travels ? wide_bits(wide_at_least(lengths, LONG_PATH)) : 0;
    if (!lanes) {
        return 0;
    }
    aim_rows(around, first, lanes, asked->from, extent);
    add_rows(list, mask_from_bits(lanes), lane_numbers() + first);
    FOR_LANES (lane, lanes) {
        const int row = first + (int)lane;
        const double length = wide_get(lengths, (int)lane);
        FOR_AXES (a) {
            const double part = wide_get(along[a], (int)lane);
            const bool moves = fabs(part) > GRID_STEP;
            around->rows.direction[row].real[a] = moves ? (float)(part / length) : 0.0f;
            around->rows.inverse[row].real[a] = moves ? (float)(length / part) : NEVER_INVERSE;
        }
        around->rows.direction[row].real[3] = *horizon_of(&around->rows, row) =
            (float)(length * (1.0 + SEARCH_ROUNDING));
    }
    return lanes;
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

void gather_nearby(surroundings *around, int first, int count) {
    const int vectors = (count + WIDE - 1) / WIDE,
              shares = (int)max_i64(vectors, GROUP_VECTORS / 2);
    row_list list;
    around->finder =
        (search){.scene = &around->job->scene, .rows = &around->rows, .collect = collect};
    around->asked = NULL;
    if (around->turned) {
        around->turned->clearings = 0;
        around->turned->count = around->turned->plane_count = 0;
    }
    list.count = 0;
    around->gathered = &around->near[first / WIDE];
    around->gathered_end = around->gathered + vectors;
    for (int i = 0; i < vectors; i++) {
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
        while (near->opened[LIST_BOXES] < USUAL_BOXES) {
            open_slot(near, LIST_BOXES, near->opened[LIST_BOXES]++);
        }
        near->sensed = (wide_flags){0};
        aim_at_bounds(around, first + i * WIDE, near->present & ~near->lacks_solids, &near->region,
                      &list);
    }
    search_rows(around, &list, false);
}

static wide_bounds bounds_asked(const question *asked) {
    wide_bounds region;
    FOR_AXES (a) {
        region.min[a] = wide_min(asked->from[a], asked->to[a]) - asked->half[a];
        region.max[a] = wide_max(asked->from[a], asked->to[a]) + asked->half[a];
    }
    return region;
}

static void search_lanes(surroundings *around, const scene *seen, int first, unsigned lanes) {
    const wide_bounds region = bounds_asked(around->asked);
    row_list in_bounds, on_paths;
    around->finder.scene = seen;
    in_bounds.count = on_paths.count = 0;
    lanes ^= aim_along_paths(around, first, lanes, around->asked, &on_paths);
    aim_at_bounds(around, first, lanes, &region, &in_bounds);
    search_rows(around, &in_bounds, false);
    search_rows(around, &on_paths, true);
}

static NOINLINE void search_for_large_boxes(surroundings *around, const scene *seen, int first,
                                            unsigned lanes) {
    const wide_bounds region = bounds_asked(around->asked);
    scene rest = *seen;
    row_list aimed;
    unsigned lack_missing = 0;
    aimed.count = 0;
    around->finder.scene = seen;
    aim_at_bounds(around, first, lanes, &region, &aimed);
    FOR_LANES (lane, lanes) {
        lack_missing |= (unsigned)sample_blocks(around, first + (int)lane) << lane;
    }
    rest.world = NULL;
    search_lanes(around, &rest, first, lanes);
    rest.world = seen->world;
    rest.entities = NULL;
    rest.solids = false;
    search_lanes(around, &rest, first, lack_missing);
}

void ask_sources(surroundings *around, nearby *near, question *asked, slot_fold fold,
                 unsigned lanes) {
    const int first = (int)(near - around->near) * WIDE;
    const wide *half = asked->half;
    scene seen = around->job->scene;
    seen.solids = !asked->senses;
    seen.missing &= !asked->senses;
    seen.sensors &= asked->senses;
    seen.entity_kinds = asked->senses ? SEES_AREAS : SEES_SOLIDS;
    seen.world = seen.solids || seen.sensors ? seen.world : NULL;
    around->asked = asked;
    around->fold = fold;
    around->turns = 0;
    lanes &= wide_bits(wide_at_least(asked->horizon, 0.0));
    /* How far a box must be pushed does depend on where each block lies. */
    const unsigned large =
        seen.world && !around->job->unsticks && !seen.skips_short_cuts
            ? lanes & wide_bits(wide_greater((half[0] + 0.5) * (half[1] + 0.5) * (half[2] + 0.5),
                                             LARGE_BOX / 8))
            : 0;
    search_lanes(around, &seen, first, lanes & ~large);
    if (large) {
        search_for_large_boxes(around, &seen, first, large);
    }
    fold(asked, near);
    around->finder.scene = &around->job->scene;
    around->asked = NULL;
}
