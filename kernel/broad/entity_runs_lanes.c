/* Scans runs of the entity index, and offers what they hold. */
#include "broad/entities.h"
#include "entity/boxes.h"

/** How many runs ahead a scan fetches records. */
#define SCAN_AHEAD 12
/** It is quicker to gather the records of runs no longer than this. */
#define SHORT_RUN (LANES / 8)
/** A group up to this size is taken to be in the cache. */
#define CACHED_MEMBERS 4096

ALWAYS_INLINE void pad_matches(entity_search *self, int count) {
    lane_store(self->match_row + count, lane_int(self->match_row[0]));
    lane_store(self->match_word + count, lane_int(self->match_word[0]));
}

/** Drops the matches of the wrong form or that their row's rule turns down, and returns how many
 * are left. */
static int filter_matches(entity_search *self, int count) {
    const scene *seen = self->finder->scene;
    const tuff_entity_arrays *store = &self->entities->rows;
    const tuff_layers *masks =
        seen->rule.kind == RULE_AUDIO ? store->audio_mask : store->collision_mask;
    int kept = 0;
    pad_matches(self, count);
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 row = lane_load(self->match_row + at),
                       entity = lane_load(self->match_word + at) & ROW_MASK;
        lane_mask live = mask_first(count - at);
        if (self->tests_rule) {
            live &= rows_accept(self->finder, row, lane_gather(store->collision_layers, entity),
                                lane_gather(masks, entity));
        }
        if (self->has_both_forms) {
            const lane_mask box = lane_equal(lane_gather(self->entities->fleet.number, entity), 0);
            live &= seen->shows_ship_bounds ? mask_not(box) : box;
        }
        append_lanes(self->match_row, kept, live, row);
        kept = append_lanes(self->match_word, kept, live, entity);
    }
    return kept;
}

void LANE_NAME(offer_entities)(entity_search *self) {
    const tuff_entities *entities = self->entities;
    const entity_group *group = self->group;
    search *finder = self->finder;
    int count = self->match_count;
    self->match_count = 0;
    if (count > 0 && (self->tests_rule || self->has_both_forms)) {
        count = filter_matches(self, count);
    }
    if (count == 0) {
        return;
    }
    pad_matches(self, count);
    const entity_bounds bounds = bounds_of_entities(entities);
    for (int i = LANES; !finder->ignores_boxes && group->totals.count > CACHED_MEMBERS && i < count;
         i++) {
        FOR_AXES (a) {
            __builtin_prefetch(bounds.center[a] + (self->match_word[i] & ROW_MASK));
        }
    }
    candidates found;
    found.owner = OWNER_ENTITY;
    found.traits = lane_int(group->kind == TUFF_ENTITY_AREA ? PIECE_SENSOR : 0);
    found.layers = lane_int((int32_t)group->totals.all_layers);
    for (int at = 0; at < count; at += LANES) {
        found.row = self->match_row + at;
        found.piece = lane_load(self->match_word + at) & ROW_MASK;
        if (finder->ignores_boxes) {
            found.live = mask_first(count - at);
            finder->collect(finder, &found);
            continue;
        }
        lane_store(self->match_word + at, found.piece);
        lane_i32 chunk[4];
        lane_gather_records(finder->rows->chunk, found.row, chunk);
        const lane_entities loaded = load_entities(entities, self->match_word + at,
                                                   group->one_size ? group->totals.max_half : NULL);
        found.live = mask_first(count - at) & boxes_from_chunk(&loaded, chunk, &found.box);
        if (group->kind == TUFF_ENTITY_SOLID) {
            found.traits = lane_flag(
                lane_nonzero(lane_gather(entities->traits.flags, found.piece) & TUFF_TRAIT_ONE_WAY),
                PIECE_ONE_WAY);
        } else if (group->kind == TUFF_ENTITY_AREA &&
                   group->totals.all_layers != group->totals.any_layers) {
            found.layers = lane_gather(entities->rows.collision_layers, found.piece);
        }
        finder->collect(finder, &found);
    }
}

ALWAYS_INLINE void fetch_run(const entity_record *first) {
    __builtin_prefetch(first);
    __builtin_prefetch(first + 4);
    __builtin_prefetch(first + 7);
}

/** Tests each run against its row, with a record to a lane. */
ALWAYS_INLINE void scan_runs(entity_search *self, int count, bool travels, bool one_size) {
    const entity_record *records = self->entities->index.records,
                        *halves = self->entities->index.halves;
    tile *rows = self->finder->rows;
    int matches = self->match_count;
    memset(self->run_begin + count, 0, SCAN_AHEAD * sizeof *self->run_begin);
    for (int i = 1; i < count && i < SCAN_AHEAD; i++) {
        fetch_run(records + self->run_begin[i]);
    }
    for (int i = 0; i < count; i++) {
        const int32_t row = self->run_row[i], end = self->run_end[i];
        const quad *center = &self->center[row], *own_reach = &self->reach[row];
        fetch_run(records + self->run_begin[i + SCAN_AHEAD]);
        int32_t at = self->run_begin[i];
        do {
            lane_i32 record[4], half[4], offset[3], reach[3];
            lane_f32 slowness[3], times[3];
            lane_load_records(records + at, record);
            if (!one_size) {
                lane_load_records(halves + at, half);
            }
            lane_mask live =
                mask_first(end - at) & word_allows(record[3], lane_int(center->whole[3]),
                                                   lane_int(own_reach->whole[3]),
                                                   lane_int(self->ignored[row]));
            FOR_AXES (a) {
                offset[a] = record[a] - center->whole[a];
                if (travels) {
                    slowness[a] = lane_float(self->slowness[row].real[a]);
                    times[a] = one_size ? lane_float(own_reach->real[a])
                                        : lane_to_f32(half[a]) * lane_abs(slowness[a]) +
                                              own_reach->real[a];
                } else {
                    reach[a] =
                        one_size ? lane_int(own_reach->whole[a]) : half[a] + own_reach->whole[a];
                }
            }
            live &= travels ? near_path(offset, slowness, times, lane_float(*horizon_of(rows, row)))
                            : near_box(offset, reach);
            matches = add_matches(self, matches, live, lane_int(row), record[3]);
            at += LANES;
        } while (at < end && *horizon_of(rows, row) >= 0.0f);
    }
    self->match_count = matches;
}

/** Tests records, each against its own row. */
static void test_records(entity_search *self, int32_t *rows, int32_t *numbers, int count) {
    const entity_index *index = &self->entities->index;
    const bool one_size = self->group->one_size, ignores = self->finder->scene->ignore_by_row;
    int matches = self->match_count;
    lane_store(rows + count, lane_int(rows[0]));
    lane_store(numbers + count, lane_int(numbers[0]));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 row = lane_load(rows + at);
        lane_i32 record[4], half[4] = {0}, center[4], reach[4], offset[3];
        lane_gather_records(index->records, numbers + at, record);
        lane_gather_records(self->center, rows + at, center);
        lane_gather_records(self->reach, rows + at, reach);
        if (!one_size) {
            lane_gather_records(index->halves, numbers + at, half);
        }
        lane_mask live = mask_first(count - at) &
                         word_allows(record[3], center[3], reach[3],
                                     ignores ? lane_gather(self->ignored, row) : lane_int(-1));
        FOR_AXES (a) {
            offset[a] = record[a] - center[a];
        }
        if (self->travels) {
            lane_f32 slowness[4], times[3];
            lane_gather_quads(self->slowness, rows + at, slowness);
            FOR_AXES (a) {
                times[a] = lane_to_f32(half[a]) * lane_abs(slowness[a]) + lane_from_bits(reach[a]);
            }
            live &= near_path(offset, slowness, times, slowness[3]);
        } else {
            live &= near_box(offset, (const lane_i32[3]){half[0] + reach[0], half[1] + reach[1],
                                                         half[2] + reach[2]});
        }
        matches = add_matches(self, matches, live, row, record[3]);
    }
    self->match_count = matches;
}

/** For runs that would leave most lanes empty. Each round tests the first record of every run. */
static void scan_short_runs(entity_search *self, int count) {
    while (count > 0) {
        int kept = 0;
        test_records(self, self->run_row, self->run_begin, count);
        for (int at = 0; at < count; at += LANES) {
            const lane_i32 next = lane_load(self->run_begin + at) + 1,
                           end = lane_load(self->run_end + at);
            const lane_mask more = mask_first(count - at) & lane_less(next, end);
            append_lanes(self->run_row, kept, more, lane_load(self->run_row + at));
            append_lanes(self->run_begin, kept, more, next);
            kept = append_lanes(self->run_end, kept, more, end);
        }
        count = kept;
    }
}

void LANE_NAME(scan_entity_runs)(entity_search *self) {
    const uint32_t *table = self->group->table;
    const int count = self->run_count;
    int kept = 0, long_runs = 0;
    lane_mask too_long = mask_where(false);
    self->run_count = 0;
    lane_store(self->run_begin + count, lane_int(0));
    lane_store(self->run_end + count, lane_int(0));
    for (int at = 0; at < count; at += LANES) {
        const lane_i32 begin = lane_gather(table, lane_load(self->run_begin + at)),
                       end = lane_gather(table, lane_load(self->run_end + at));
        const lane_mask some = lane_less(begin, end);
        long_runs += mask_count(lane_greater(end - begin, SHORT_RUN));
        too_long |= lane_greater(end - begin, LANES);
        append_lanes(self->run_row, kept, some, lane_load(self->run_row + at));
        append_lanes(self->run_begin, kept, some, begin);
        kept = append_lanes(self->run_end, kept, some, end);
    }
    if (SHORT_RUN > 0 && long_runs * 4 < kept && !mask_any(too_long)) {
        scan_short_runs(self, kept);
    } else if (self->travels && self->group->one_size) {
        scan_runs(self, kept, true, true);
    } else if (self->travels) {
        scan_runs(self, kept, true, false);
    } else if (self->group->one_size) {
        scan_runs(self, kept, false, true);
    } else {
        scan_runs(self, kept, false, false);
    }
}
