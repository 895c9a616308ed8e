/* Finds entities in a region, and blocks or entities along a path. */
#include "motion/legacy/scene.h"

/** The shortest stretch of path that is searched at a time, in blocks; and the longest. */
#define MIN_STRETCH 3.0
#define MAX_STRETCH 4096.0
/** Covers touching, and the rounding of a ray's float distances. */
#define MARGIN (2.0 * TOUCH)
#define MARGIN_PER_BLOCK 0x1p-20

static bool visit_entity(void *user, uint32_t row) {
    search *region = user;
    const scene *seen = region->scene;
    layer_set other = entity_layers(seen->entities, row);
    if (seen->entities->rows.id[row] == seen->ignore || !rule_accepts(&seen->rule, &other)) {
        return true;
    }
    grid_box box = entity_box(seen->entities, row);
    obstacle found = {.number = row, .layers = other.layers, .kind = OBSTACLE_ENTITY};
    for (int a = 0; a < 3; a++) {
        found.min[a] = (double)(box.min[a] - seen->origin[a] * GRID_ONE) * GRID_STEP;
        found.max[a] = (double)(box.max[a] - seen->origin[a] * GRID_ONE) * GRID_STEP;
    }
    return !search_touches(region, found.min, found.max) || region->visit(region, &found);
}

bool tuff_search_entities(search *region) {
    if (!region->scene->entities) {
        return true;
    }
    const entity_index *index = &region->scene->entities->index;
    FOR_GROUPS(number, groups_of_kinds(index, region->scene->roles)) {
        const entity_group *group = &index->groups[number];
        for (uint32_t at = group->first; at < group->first + group->totals.count; at++) {
            if (!visit_entity(region, index->records[at].word & ROW_MASK)) {
                return false;
            }
        }
    }
    return true;
}

bool tuff_clip_path(const box_path *path, const double min[3], const double max[3], double *begin,
                    double *end) {
    for (int a = 0; a < 3; a++) {
        double low = min[a] - path->center[a], high = max[a] - path->center[a];
        double reach = path->half[a] + MARGIN + min_f64(fabs(low), fabs(high)) * MARGIN_PER_BLOCK;
        low -= reach;
        high += reach;
        if (path->inverse[a] != 0.0) {
            *begin = max_f64(*begin, min_f64(low * path->inverse[a], high * path->inverse[a]));
            *end = min_f64(*end, max_f64(low * path->inverse[a], high * path->inverse[a]));
        } else if (low > 0.0 || high < 0.0) {
            return false;
        }
    }
    return *begin <= *end;
}

static bool clip_to_cells(const search *region, range cells, double *begin, double *end) {
    double min[3], max[3];
    for (int a = 0; a < 3; a++) {
        min[a] = (double)(cells.min[a] - region->scene->origin[a]);
        max[a] = (double)(cells.max[a] + 1 - region->scene->origin[a]);
    }
    return !range_is_empty(&cells) && tuff_clip_path(region->path, min, max, begin, end);
}

/** Sets the region to what the path covers between two times. */
static void cover(search *region, double begin, double end) {
    const box_path *path = region->path;
    for (int a = 0; a < 3; a++) {
        double from = path->direction[a] * begin, to = path->direction[a] * end;
        /* Across its path a box only meets what it overlaps, which spares it the floor that it
         * rests on. */
        double reach = path->inverse[a] != 0.0
                           ? path->half[a] + MARGIN + fabs(to) * MARGIN_PER_BLOCK
                           : max_f64(path->half[a] - TOUCH / 2, 0.0);
        region->min[a] = path->center[a] + min_f64(from, to) - reach;
        region->max[a] = path->center[a] + max_f64(from, to) + reach + GRID_STEP / 2;
    }
}

/** The time that it takes to go this far along the fastest axis. */
static double time_for(const box_path *path, double blocks) {
    double speed = max_f64(max_f64(fabs(path->direction[0]), fabs(path->direction[1])),
                           fabs(path->direction[2]));
    return speed > 0.0 ? blocks / speed : HUGE_VAL;
}

bool tuff_walk_blocks(search *region) {
    const box_path *path = region->path;
    const tuff_world *world = region->scene->world;
    double begin = 0.0, end = path->horizon, stretch = time_for(path, MIN_STRETCH);
    if (!world || (end > stretch && !region->scene->missing &&
                   !clip_to_cells(region, cells_of_chunks(world->occupied), &begin, &end))) {
        return true;
    }
    range done = range_of_nothing();
    do {
        double next = min_f64(begin + stretch, end);
        cover(region, begin, next);
        range cells = search_cells(region);
        /* A cell is searched once, so its pieces must be offered for all of the path that is left.
         */
        if (next < end) {
            cover(region, begin, end);
        }
        if (!tuff_search_new_cells(region, cells, &done)) {
            return false;
        }
        done = cells;
        begin = next;
    } while (begin < min_f64(end, path->horizon));
    return true;
}

bool tuff_walk_entities(search *region) {
    cover(region, 0.0, region->path->horizon);
    return tuff_search_entities(region);
}
