/* Walks one ray through the cells. */
#include "query/ray.h"

typedef struct ray_walk {
    float origin[3], inverse[3];
    int32_t cell[3]; /**< From the scene's origin. */
    int32_t forward[3];
    float time; /**< When it entered the cell, and by which axis. */
    int axis;
} ray_walk;

static float crossing_time(const ray_walk *walk, int axis, int32_t plane) {
    return ((float)plane - walk->origin[axis]) * walk->inverse[axis];
}

static ray_walk walk_from(const query_row *ray, const int32_t cell[3]) {
    ray_walk walk = {.axis = -1};
    for (int a = 0; a < 3; a++) {
        walk.origin[a] = ray->unit[a] != 0.0f ? (float)ray->center[a] : 0.5f;
        walk.inverse[a] = ray->inverse[a];
        walk.forward[a] = ray->inverse[a] > 0.0f;
        walk.cell[a] = cell[a];
        float time = crossing_time(&walk, a, cell[a] + !walk.forward[a]);
        if (cell[a] != 0 && time >= walk.time) {
            walk.time = time;
            walk.axis = a;
        }
    }
    return walk;
}

/** Leaves the aligned box around the cell whose sides are one more than `masks`. */
ALWAYS_INLINE void leave_box(ray_walk *walk, const int32_t local[3], const int32_t masks[3]) {
    float times[3];
    UNROLLED
    for (int a = 0; a < 3; a++) {
        times[a] = crossing_time(
            walk, a, walk->cell[a] - (local[a] & masks[a]) + ((masks[a] + 1) & -walk->forward[a]));
    }
    float time = times[0] < times[1] ? times[0] : times[1];
    time = time < times[2] ? time : times[2];
    walk->time = time;
    walk->axis = (times[0] != time) + ((times[0] != time) & (times[1] != time));
    UNROLLED
    for (int a = 0; a < 3; a++) {
        int32_t plane = (int32_t)__builtin_lrintf(walk->origin[a] + time / walk->inverse[a]);
        float there = crossing_time(walk, a, plane);
        int32_t crossed = (there < time) | ((there == time) & (a <= walk->axis));
        int32_t step = plane - (crossed != walk->forward[a]) - walk->cell[a];
        walk->cell[a] += step & -((step > 0) == walk->forward[a]);
    }
}

static void report(const ray_search *along, answer *result) {
    result->flags = TUFF_HIT;
    result->distance = (float)min_f64(along->time, along->ray->length) + 0.0f;
    result->what = along->what;
    for (int a = 0; a < 3; a++) {
        result->normal[a] = (float)along->normal[a];
    }
}

static void report_cube(const query_row *ray, const ray_walk *walk, answer *result) {
    result->flags = TUFF_HIT;
    result->distance = (walk->time < ray->length ? walk->time : ray->length) + 0.0f;
    result->what = cube_obstacle(walk->cell[0], walk->cell[1], walk->cell[2]);
    result->normal[walk->axis] = walk->forward[walk->axis] ? -1.0f : 1.0f;
}

/** When the ray has left all the marks in the world behind. */
static float last_useful_time(const ray_search *along) {
    const scene *seen = along->search.scene;
    range cells = cells_of_chunks(seen->world->occupied);
    double min[3], max[3], begin = 0.0, end = along->reach;
    for (int a = 0; a < 3; a++) {
        min[a] = (double)(cells.min[a] - seen->origin[a] - 1);
        max[a] = (double)(cells.max[a] - seen->origin[a] + 2);
    }
    return seen->missing ||
                   (!range_is_empty(&cells) && tuff_clip_path(&along->path, min, max, &begin, &end))
               ? (float)end
               : -1.0f;
}

/** Finds the largest empty box around a cell. False if the cell itself is marked. */
ALWAYS_INLINE bool find_empty_box(const scene *seen, const chunk_entry *chunk,
                                  const int32_t local[3], int32_t masks[3]) {
    uint32_t entry = entry_octants(chunk, SOLID_BITS);
    const int index = BRICK_INDEX(local[0], local[1], local[2]);
    uint32_t brick = chunk->bits[SOLID_BITS]->bricks[index];
    if (seen->sensors) {
        brick |= chunk->bits[PARTIAL_BITS]->bricks[index];
        entry |= entry_octants(chunk, PARTIAL_BITS);
    }
    static const int32_t sizes[4][3] = {{0, 0, 0},
                                        {3, 1, 3},
                                        {DIM / 2 - 1, DIM / 2 - 1, DIM / 2 - 1},
                                        {DIM_MASK, DIM_MASK, DIM_MASK}};
    memcpy(masks,
           sizes[!brick + !(entry >> OCTANT_BIT(local[0], local[1], local[2]) & 1) +
                 !(entry & ENTRY_OCTANTS)],
           sizeof *sizes);
    return !(brick >> BRICK_BIT(local[0], local[1], local[2]) & 1);
}

static void walk_cells(const query_row *ray, const int32_t offset[3], bool any_hit,
                       answer *result) {
    const scene *seen = &ray->scene;
    ray_search along;
    tuff_ray_search_begin(&along, ray, any_hit);
    ray_walk walk = walk_from(ray, offset);
    for (float end = last_useful_time(&along); walk.time <= end;) {
        int64_t cell[3];
        int32_t local[3], masks[3];
        UNROLLED
        for (int a = 0; a < 3; a++) {
            cell[a] = seen->origin[a] + walk.cell[a];
            local[a] = (int32_t)(cell[a] & DIM_MASK);
        }
        const chunk_entry *entry = world_entry_at(seen->world, cell);
        if (along.found &&
            along.time <= walk.time + (along.what.sloped ? slope_slack(walk.time) : 0.0)) {
            break;
        }
        if (seen->missing && !(entry->flags & ENTRY_LOADED)) {
            result->flags = TUFF_HIT_UNLOADED;
            result->distance = (walk.time < ray->length ? walk.time : ray->length) + 0.0f;
            return;
        }
        if (!find_empty_box(seen, entry, local, masks)) {
            if (seen->trusts_cubes && walk.axis >= 0 &&
                !occupancy_bit(entry->bits[PARTIAL_BITS], local[0], local[1], local[2])) {
                report_cube(ray, &walk, result);
                return;
            }
            /* A piece that was hit further on may lie beyond a missing chunk, so go on to it. */
            along.any_hit = any_hit && !seen->missing;
            /* Only what lies in this cell, so that a graze cannot depend on the cells before. */
            for (int a = 0; a < 3; a++) {
                along.search.min[a] = walk.cell[a] + GRID_STEP / 2;
                along.search.max[a] = walk.cell[a] + (1.0 - GRID_STEP / 2);
            }
            if (!tuff_search_blocks(&along.search, range_of_one(cell))) {
                break;
            }
        }
        leave_box(&walk, local, masks);
    }
    if (along.found) {
        report(&along, result);
    }
}

/** A moved start may lie in another cell, which then becomes the origin of a copy of the ray. */
static void walk_moved(query_row *moved, bool any_hit, answer *result) {
    int32_t shift[3];
    for (int a = 0; a < 3; a++) {
        shift[a] = (int32_t)floor_i64(moved->center[a]);
        moved->center[a] -= shift[a];
        moved->scene.origin[a] += shift[a];
    }
    walk_cells(moved, (int32_t[3]){0, 0, 0}, any_hit, result);
    for (int a = 0; result->flags & TUFF_HIT && a < 3; a++) {
        result->what.cell[a] += shift[a];
        result->what.min[a] += shift[a];
        result->what.max[a] += shift[a];
    }
}

void tuff_trace_blocks(const query_row *ray, const int32_t offset[3], bool any_hit,
                       answer *result) {
    const scene *seen = &ray->scene;
    if (!seen->world) {
        return;
    }
    bool at_start = !(offset[0] | offset[1] | offset[2]);
    if (at_start && (world_bit_at(seen->world, SOLID_BITS, seen->origin) ||
                     (seen->sensors && world_bit_at(seen->world, PARTIAL_BITS, seen->origin)))) {
        query_row moved = *ray;
        moved.scene.entities = NULL;
        ray_start start = tuff_ray_start(&moved, result);
        if (start == START_MOVED) {
            walk_moved(&moved, any_hit, result);
        }
        if (start != START_FREE) {
            return;
        }
    }
    walk_cells(ray, offset, any_hit, result);
}

void tuff_trace_entities(const query_row *ray, bool any_hit, answer *result) {
    if (!ray->scene.entities || result->flags & (any_hit ? TUFF_HIT : TUFF_HIT_INSIDE)) {
        return;
    }
    query_row moved = *ray;
    answer nearest = {0};
    moved.scene.world = NULL;
    moved.length = result->distance;
    if (tuff_ray_start(&moved, &nearest) != START_HIT) {
        ray_search along;
        tuff_ray_search_begin(&along, &moved, any_hit && !result->flags);
        tuff_walk_entities(&along.search);
        if (along.found) {
            report(&along, &nearest);
        }
    }
    if (nearest.flags && (!(result->flags & TUFF_HIT) || nearest.distance < result->distance ||
                          nearest.flags & TUFF_HIT_INSIDE)) {
        *result = nearest;
    }
}
