/* Chooses a group's cells: from its bounds where it is spread evenly, and otherwise from how often
 * a sample of its members share a key. */
#include "entity/index.h"
#include "simd/kernels.h"

#define MIN_SHIFT 8
#define MAX_SHIFT 28
/** Tasks share out a table in stretches of this many keys. */
#define KEY_GRAIN 64
/** A smaller group is not sampled. */
#define MIN_SAMPLED 64
/** The sample is four times the root of the count, so that this many of it repeat a key for each
 *  entity in the average one's cell. */
#define REPEATS_PER_SHARER 8
/** Cells are made smaller when they hold this many, down to where they hold the second number. */
#define CROWDED 7
#define ROOMY 4

static int bits_to_hold(uint64_t value) {
    return value <= 1 ? 0 : 64 - __builtin_clzll(value - 1);
}

/** Sets the origin to the middle of the group's bounds, and gives their half size. */
static void center_grid(const group_totals *totals, cell_grid *grid, int32_t radius[3]) {
    *grid = (cell_grid){0};
    for (int a = 0; a < 3; a++) {
        const int64_t low = (int64_t)totals->min_chunk[a] * DIM,
                      half = ((int64_t)totals->max_chunk[a] + 1) * DIM / 2 - low / 2;
        const bool wraps = half > COARSE_RANGE;
        grid->origin[a] = (int32_t)(uint32_t)((low + half) * COARSE_ONE);
        radius[a] = wraps ? INT32_MAX : (int32_t)half * COARSE_ONE + COARSE_HALF_MARGIN;
        grid->wraps |= wraps;
    }
    grid->height_shift = (int)max_i64(bits_to_hold((uint64_t)radius[1]) - 14, 0);
}

/** Shortens the longest sides until there are no more than `columns`. */
static void fold(int64_t sides[3], int64_t columns) {
    while ((double)sides[0] * (double)sides[1] * (double)sides[2] > (double)columns) {
        const int level = sides[2] > sides[0] ? 2 : 0,
                  longest = sides[1] > sides[level] ? 1 : level;
        sides[longest] -= sides[longest] / 8 + 1;
        /* Odd steps reach every key of a table that wraps. */
        sides[longest] -= sides[longest] > 2 && sides[longest] % 2 == 0;
    }
}

/** Makes columns 2^shift coarse steps wide. Returns whether each cell has a key of its own. */
static bool size_cells(entity_group *group, const int32_t radius[3], int shift, bool layered) {
    cell_grid *grid = &group->grid;
    grid->layered = layered;
    grid->has_heights = !layered && radius[1] != INT32_MAX;
    grid->shift[0] = shift - COLUMN_BITS;
    grid->shift[1] = (int)max_i64(shift, bits_to_hold(2 * (uint64_t)group->half[1]));
    grid->shift[2] = shift;
    int64_t sides[3];
    for (int a = 0; a < 3; a++) {
        const int column_shift = a == 0 ? shift : grid->shift[a],
                  split = column_shift - grid->shift[a];
        const int32_t low = a == 1 && !layered ? 0 : ~radius[a] >> column_shift,
                      high = a == 1 && !layered ? 0 : radius[a] >> column_shift;
        grid->min_cell[a] = low * (1 << split);
        grid->max_cell[a] = (high + 1) * (1 << split) - 1;
        sides[a] = (int64_t)high - low + 1;
    }
    const int64_t room = group->key_room / KEY_GRAIN * KEY_GRAIN >> COLUMN_BITS;
    const bool fits = (double)sides[0] * (double)sides[1] * (double)sides[2] <= (double)room;
    if (fits) {
        const int64_t keys = sides[0] * sides[1] * sides[2] << COLUMN_BITS;
        grid->key_count = (int32_t)((keys + KEY_GRAIN - 1) / KEY_GRAIN * KEY_GRAIN);
        grid->key_mask = -1;
    } else {
        grid->key_count = 1 << (bits_to_hold((uint64_t)group->key_room + 1) - 1);
        grid->key_mask = grid->key_count - 1;
        fold(sides, grid->key_count >> COLUMN_BITS);
    }
    grid->period[0] = (int32_t)sides[0] << COLUMN_BITS;
    grid->period[1] = (int32_t)sides[1];
    grid->period[2] = (int32_t)sides[2];
    grid->key_step[0] = 1;
    grid->key_step[1] = grid->period[0] * grid->period[2];
    grid->key_step[2] = grid->period[0];
    grid->key_bias = 0;
    for (int a = 0; a < 3; a++) {
        grid->key_bias -= grid->min_cell[a] * grid->key_step[a];
    }
    return fits;
}

typedef struct sample {
    const tuff_kernels *kernels;
    entity_index *index;
    entity_group *group;
    const int32_t *radius;
    uint32_t count;
} sample;

static void draw_sample(sample *drawn, const uint32_t *members) {
    const uint32_t count = drawn->group->totals.count;
    drawn->count = 4 * (uint32_t)sqrt(count);
    for (uint32_t i = 0; i < drawn->count; i++) {
        const uint32_t at = (uint32_t)((hash_mix(count, i) >> 32) * count >> 32);
        drawn->index->task_members[i] = members ? members[at] : at;
    }
}

/** How many of the sample have a key that came before, with such cells. */
static uint32_t count_repeats(const sample *drawn, int shift, bool layered) {
    uint32_t *keys = drawn->index->task_keys, *seen = drawn->group->table, repeats = 0;
    size_cells(drawn->group, drawn->radius, shift, layered);
    drawn->kernels->key_entities(drawn->index, drawn->group, drawn->index->task_members, 0,
                                 drawn->count, keys);
    for (uint32_t i = 0; i < drawn->count; i++) {
        seen[keys[i]] = 0;
    }
    for (uint32_t i = 0; i < drawn->count; i++) {
        repeats += seen[keys[i]];
        seen[keys[i]] = 1;
    }
    return repeats;
}

/** A heap stays crowded in cells of any size, so only what the smallest cells would gain counts. */
static void refine(const sample *drawn, int least, int shift) {
    const uint32_t crowded = CROWDED * REPEATS_PER_SHARER;
    if (count_repeats(drawn, shift, false) <= crowded) {
        return;
    }
    uint32_t fewest = count_repeats(drawn, least, false);
    bool layered = false;
    if (fewest > crowded) {
        const uint32_t in_layers = count_repeats(drawn, least, true);
        layered = in_layers < fewest / 3;
        fewest = layered ? in_layers : fewest;
    }
    const uint32_t enough = (uint32_t)max_i64(fewest + fewest / 2, ROOMY * REPEATS_PER_SHARER);
    while (count_repeats(drawn, shift, layered) > enough && shift > least) {
        shift--;
    }
}

void tuff_choose_cells(const tuff_context *context, entity_index *index, entity_group *group,
                       const uint32_t *members) {
    int32_t radius[3];
    center_grid(&group->totals, &group->grid, radius);
    /* A member can then meet only those of the strips beside its own. */
    const int least = (int)max_i64(
        bits_to_hold(2 * (uint64_t)max_i64(group->half[0], group->half[2])), MIN_SHIFT);
    const uint64_t area = 4 * (uint64_t)radius[0] * (uint64_t)radius[2];
    int shift = (int)max_i64(
        min_i64((bits_to_hold(area / group->key_room) + COLUMN_BITS) / 2, MAX_SHIFT), least);
    while (!size_cells(group, radius, shift, false) && shift < MAX_SHIFT) {
        shift++;
    }
    if (group->totals.count >= MIN_SAMPLED) {
        sample drawn = {context->kernels, index, group, radius, 0};
        draw_sample(&drawn, members);
        refine(&drawn, least, shift);
    }
}
