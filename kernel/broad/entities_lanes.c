/* Chooses the groups of entities that a list of rows must search, and searches them by bounds. */
#include "broad/entities.h"

static bool needs_exact_rule(const scene *seen, const entity_group *group) {
    const group_totals *totals = &group->totals;
    const bool tags_suffice = (totals->any_layers ^ totals->all_layers) >> group->tag_shift <= 0xFF;
    return seen->rule.kind == RULE_AUDIO || !tags_suffice ||
           (seen->rule.kind == RULE_PHYSICS && totals->any_masks != totals->all_masks);
}

static void search_bounds(entity_search *self, const row_list *list) {
    const entity_group *group = self->group;
    const cell_grid grid = group->grid;
    for (int at = 0; at < list->count; at += LANES) {
        const lane_seekers rows = read_seekers(self, list, at, false);
        if (group->totals.count <= FEW_MEMBERS) {
            test_members(self, &rows, false);
            continue;
        }
        lane_i32 low[3], high[3], reach[3];
        FOR_AXES (a) {
            const lane_i32 both = rows.half[a] + group->half[a],
                           offset = rows.center[a] - grid.origin[a];
            low[a] = offset - both;
            high[a] = offset + both;
            reach[a] = group->one_size ? both : rows.half[a];
        }
        const lane_cells cells = cells_between(group, &grid, rows.live, low, high);
        if (mask_any(cells.some | cells.whole)) {
            keep_for_rows(self->center, list->rows + at, rows.center, rows.forbidden);
            keep_for_rows(self->reach, list->rows + at, reach, rows.needed);
            add_cells(self, &grid, cells, rows.row);
        }
    }
}

/** The chunks that a list's rows are in, and how far they reach beyond those, in blocks. */
typedef struct list_bounds {
    int32_t min[4], max[4], extent[4], horizon;
} list_bounds;

/** Sizes and horizons are compared by their bits, which is right wherever they are not negative. */
static list_bounds bounds_of_list(const tile *rows, const int32_t *numbers, int count,
                                  bool travels) {
    list_bounds bounds = {.min = {INT32_MAX, INT32_MAX, INT32_MAX, INT32_MAX},
                          .max = {INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN}};
    for (int i = 0; i < count; i++) {
        const int32_t row = numbers[i];
        UNROLLED
        for (int a = 0; a < 4; a++) {
            const int32_t chunk = rows->chunk[row].whole[a], extent = rows->extent[row].whole[a];
            bounds.min[a] = chunk < bounds.min[a] ? chunk : bounds.min[a];
            bounds.max[a] = chunk > bounds.max[a] ? chunk : bounds.max[a];
            bounds.extent[a] = extent > bounds.extent[a] ? extent : bounds.extent[a];
        }
    }
    for (int i = 0; travels && i < count; i++) {
        const int32_t horizon = rows->inverse[numbers[i]].whole[3];
        bounds.horizon = horizon > bounds.horizon ? horizon : bounds.horizon;
    }
    return bounds;
}

static float float_of_bits(int32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool group_in_reach(const group_totals *totals, const list_bounds *bounds) {
    bool near = true;
    for (int a = 0; a < 3; a++) {
        const float reach = float_of_bits(bounds->extent[a]) + float_of_bits(bounds->horizon) +
                            float_of_bits(totals->max_half[a]);
        /* A row's centre may lie a few blocks outside its chunk. */
        const int64_t chunks = (int64_t)reach / DIM + 3;
        near &= bounds->min[a] - chunks <= totals->max_chunk[a] &&
                bounds->max[a] + chunks >= totals->min_chunk[a];
    }
    return near;
}

static uint32_t groups_in_reach(const search *finder, uint32_t groups, const int32_t *rows,
                                int count, bool travels) {
    const list_bounds bounds = bounds_of_list(finder->rows, rows, count, travels);
    uint32_t near = 0;
    FOR_GROUPS (number, groups) {
        near |=
            (uint32_t)group_in_reach(&finder->scene->entities->index.groups[number].totals, &bounds)
            << number;
    }
    return near;
}

static void find_ignored(entity_search *self, const row_list *list) {
    const tuff_entities *entities = self->entities;
    const tuff_entity *ids = self->finder->rows->ignore;
    if (!self->finder->scene->ignore_by_row) {
        memset(self->ignored, 0xFF, sizeof self->ignored);
        return;
    }
    for (int i = 0; i < list->count; i++) {
        const tuff_entity id = ids[list->rows[i]];
        const entity_slot *slot =
            entities->slots + min_size(id & SLOT_MASK, entities->slot_count - 1);
        self->ignored[list->rows[i]] = slot->id == id ? (int32_t)slot->row : -1;
    }
}

static void search_groups(search *finder, const row_list *list, bool travels) {
    const scene *seen = finder->scene;
    if (!seen->entities || list->count == 0) {
        return;
    }
    const entity_index *index = &seen->entities->index;
    const fleet *ships = &seen->entities->fleet;
    uint32_t groups = groups_of_kinds(index, seen->entity_kinds) &
                      (seen->shows_ship_bounds ? ships->groups : ~ships->whole_groups);
    /* Where the first row is near every group, the others need not be looked at. */
    if (groups_in_reach(finder, groups, list->rows, 1, travels) != groups) {
        groups = groups_in_reach(finder, groups, list->rows, list->count, travels);
    }
    if (!groups) {
        return;
    }
    entity_search self;
    self.finder = finder;
    self.entities = seen->entities;
    self.travels = travels;
    self.run_count = self.match_count = 0;
    find_ignored(&self, list);
    FOR_GROUPS (number, groups) {
        self.group = &index->groups[number];
        self.has_both_forms = (ships->groups & ~ships->whole_groups) >> number & 1;
        self.tests_rule = needs_exact_rule(seen, self.group);
        (travels ? LANE_NAME(search_group_along_paths) : search_bounds)(&self, list);
        if (self.run_count > 0) {
            LANE_NAME(scan_entity_runs)(&self);
        }
        LANE_NAME(offer_entities)(&self);
    }
}

void LANE_NAME(search_entities_in_bounds)(search *finder, const row_list *list) {
    search_groups(finder, list, false);
}

void LANE_NAME(search_entities_along_paths)(search *finder, const row_list *list) {
    search_groups(finder, list, true);
}

ALWAYS_INLINE lane_mask boxes_near_group(const entity_index *index, const entity_group *group,
                                         const lane_i32 center[3], const lane_i32 half[3]) {
    lane_i32 low[3], high[3], reach[3];
    FOR_AXES (a) {
        reach[a] = half[a] + (group->half[a] + ROW_MARGIN);
        low[a] = center[a] - group->grid.origin[a] - reach[a];
        high[a] = center[a] - group->grid.origin[a] + reach[a];
    }
    if (group->totals.count > FEW_MEMBERS) {
        const lane_cells cells = cells_between(group, &group->grid, mask_where(true), low, high);
        return cells.some | cells.whole;
    }
    lane_mask near = mask_where(false);
    for (uint32_t at = group->first; at < group->first + group->totals.count; at++) {
        const int32_t *member = index->records[at].at;
        near |= near_box((const lane_i32[3]){center[0] - member[0], center[1] - member[1],
                                             center[2] - member[2]},
                         reach);
    }
    return near;
}

unsigned LANE_NAME(boxes_near_entities)(const scene *seen, const lane_i32 center[3],
                                        const lane_i32 half[3]) {
    const entity_index *index = &seen->entities->index;
    lane_mask near = mask_where(false);
    FOR_GROUPS (number,
                groups_of_kinds(index, seen->ships ? ship_kinds_seen(seen) : seen->entity_kinds)) {
        near |= boxes_near_group(index, &index->groups[number], center, half);
    }
    return mask_bits(near);
}
