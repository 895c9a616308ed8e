#include "world/mirror.h"

#include <criterion/criterion.h>
#include <stdlib.h>

/** Criterion reports even the assertions that hold, which is slow in a loop over cells. */
#define INSIST(condition)                                                                          \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            cr_assert_fail("%s", #condition);                                                      \
        }                                                                                          \
    } while (0)

static const range whole_area = {{0, 0, 0}, {AREA_CELLS - 1, AREA_CELLS - 1, AREA_CELLS - 1}};

/** In chunks. The first two lie across the borders of pages. */
static const int64_t corners[AREAS][3] = {
    {-3, 0, 1},
    {2501, -4, -2502},
    {INT32_MIN, INT32_MIN, INT32_MIN},
    {INT32_MAX - 2, INT32_MAX - 2, INT32_MAX - 2},
};

tuff_cell area_cell(int number, const int64_t at[3]) {
    const int64_t *corner = corners[number];
    return (tuff_cell){corner[0] * DIM + at[0], corner[1] * DIM + at[1], corner[2] * DIM + at[2]};
}

tuff_chunk area_chunk(int number, const int64_t at[3]) {
    const int64_t *corner = corners[number];
    return tuff_chunk_at((int32_t)(corner[0] + at[0]), (int32_t)(corner[1] + at[1]),
                         (int32_t)(corner[2] + at[2]));
}

void model_set(area *model, const int64_t at[3], tuff_block id) {
    model->ids[at[0]][at[1]][at[2]] = id;
    model->loaded[at[0] / DIM][at[1] / DIM][at[2] / DIM] = true;
}

static tuff_block random_id(generator *random) {
    const int last = random_one_in(random, 2) ? GLASS : LAST_TYPE;
    return (tuff_block)(random_one_in(random, 3) ? TUFF_AIR : random_int(random, 1, last));
}

/** Mostly the first, so that the directory is dense for a while before it is hashed. */
static int random_area(generator *random) {
    return random_one_in(random, 5) ? random_int(random, 1, AREAS - 1) : 0;
}

/** Often at a chunk's side, and so often one that was drawn before. */
static int64_t random_coordinate(generator *random) {
    static const int offsets[] = {0, 0, DIM - 1, DIM - 1, 2, 3, 4};
    const int chunk = random_int(random, 0, AREA_CHUNKS - 1);
    return chunk * DIM + (random_one_in(random, 4) ? random_int(random, 0, DIM - 1)
                                                   : offsets[random_int(random, 0, 6)]);
}

static range random_box(generator *random) {
    range box;
    for (int a = 0; a < 3; a++) {
        const int64_t first = random_coordinate(random), second = random_coordinate(random);
        box.min[a] = min_i64(first, second);
        box.max[a] = max_i64(first, second);
    }
    return random_one_in(random, 3) ? cells_of_chunks(chunks_of_cells(box)) : box;
}

static tuff_status set_cells(mirror *pair, int number, generator *random) {
    int64_t at[40][3];
    tuff_cell cells[40];
    tuff_block ids[40];
    const int count = random_one_in(random, 2) ? 1 : random_int(random, 2, 40);
    for (int i = 0; i < count; i++) {
        const bool again = i > 0 && random_one_in(random, 3);
        for (int a = 0; a < 3; a++) {
            at[i][a] = again ? at[i / 2][a] : random_coordinate(random);
        }
        cells[i] = area_cell(number, at[i]);
        ids[i] = random_id(random);
    }
    const tuff_status status =
        count == 1 ? tuff_world_set_cell(pair->context, pair->world, cells[0], ids[0])
                   : tuff_world_set_cells(pair->context, pair->world, cells, (size_t)count, ids);
    for (int i = 0; status == TUFF_OK && i < count; i++) {
        model_set(&pair->areas[number], at[i], ids[i]);
    }
    return status;
}

static tuff_status fill_box(mirror *pair, int number, generator *random) {
    const range box = random_box(random);
    const tuff_block id = random_id(random);
    const tuff_status status = tuff_world_fill(
        pair->context, pair->world, area_cell(number, box.min), area_cell(number, box.max), id);
    if (status == TUFF_OK) {
        FOR_RANGE (at, box) {
            model_set(&pair->areas[number], at, id);
        }
    }
    return status;
}

/** Runs of one id, so that there are uniform rows as well as mixed ones. */
static tuff_block *random_ids(generator *random, size_t count) {
    tuff_block *ids = must_allocate(count, sizeof *ids);
    const int run = random_one_in(random, 2) ? 3 : 100;
    for (size_t i = 0; i < count; i++) {
        ids[i] = i == 0 || random_one_in(random, run) ? random_id(random) : ids[i - 1];
    }
    return ids;
}

static void model_write(area *model, const range *box, const tuff_block *ids) {
    FOR_RANGE (at, *box) {
        model_set(model, at, *ids++);
    }
}

static tuff_status set_chunk(mirror *pair, int number, generator *random) {
    const range chunks = chunks_of_cells(random_box(random));
    const range box = cells_of_chunks(range_of_one(chunks.min));
    tuff_block *ids = random_ids(random, CHUNK_CELLS);
    const tuff_status status = tuff_world_set_chunk(
        pair->context, pair->world, area_chunk(number, chunks.min), ids, TUFF_ORDER_YZX);
    if (status == TUFF_OK) {
        model_write(&pair->areas[number], &box, ids);
    }
    free(ids);
    return status;
}

static tuff_status set_region(mirror *pair, int number, generator *random) {
    const range box = random_box(random);
    const size_t count = (size_t)range_volume(&box);
    tuff_block *ids = random_ids(random, count);
    const tuff_status status =
        tuff_world_set_region(pair->context, pair->world, area_cell(number, box.max),
                              area_cell(number, box.min), ids, count, TUFF_ORDER_YZX);
    if (status == TUFF_OK) {
        model_write(&pair->areas[number], &box, ids);
    }
    free(ids);
    return status;
}

static void model_paste(area *target, const area *source, const range *box, const int64_t corner[3],
                        const tuff_paste *paste) {
    static area before;
    before = *source;
    FOR_RANGE (at, *box) {
        int64_t x = at[0] - box->min[0], z = at[2] - box->min[2];
        int64_t last_x = box->max[0] - box->min[0], last_z = box->max[2] - box->min[2];
        for (int turn = 0; turn < (paste->turns + 8) % 4; turn++) {
            const int64_t old_x = x, old_last_x = last_x;
            x = z;
            z = last_x - old_x;
            last_x = last_z;
            last_z = old_last_x;
        }
        const int64_t to[3] = {corner[0] + x, corner[1] + at[1] - box->min[1], corner[2] + z};
        tuff_block id = before.ids[at[0]][at[1]][at[2]];
        id = paste->translation ? paste->translation[id] : id;
        if (before.loaded[at[0] / DIM][at[1] / DIM][at[2] / DIM]) {
            model_set(target, to, id || !paste->skip_air ? id : target->ids[to[0]][to[1]][to[2]]);
        }
    }
}

tuff_status mirror_paste(mirror *target, const mirror *source, generator *random) {
    const int from = random_area(random), to = random_area(random);
    const range box = random_box(random);
    tuff_block translation[LAST_TYPE + 1];
    for (size_t i = 0; i < COUNT_OF(translation); i++) {
        translation[i] = random_id(random);
    }
    tuff_paste paste = tuff_default_paste();
    paste.from = area_cell(from, box.min);
    paste.to = area_cell(from, box.max);
    paste.turns = random_int(random, -5, 5);
    paste.skip_air = random_one_in(random, 3);
    paste.translation = random_one_in(random, 3) ? translation : NULL;
    paste.translation_count = COUNT_OF(translation);
    int64_t corner[3];
    for (int a = 0; a < 3; a++) {
        const int was = paste.turns % 2 ? 2 - a : a;
        corner[a] = random_int(random, 0, AREA_CELLS - 1 - (int)(box.max[was] - box.min[was]));
    }
    paste.at = area_cell(to, corner);
    const tuff_status status =
        tuff_world_paste(target->context, target->world, source->world, &paste);
    if (status == TUFF_OK) {
        model_paste(&target->areas[to], &source->areas[from], &box, corner, &paste);
    }
    return status;
}

static tuff_status drop_chunks(mirror *pair, int number, generator *random) {
    const range chunks =
        chunks_of_cells(random_one_in(random, 4) ? whole_area : random_box(random));
    FOR_RANGE (chunk, chunks) {
        const tuff_status status =
            tuff_world_drop_chunk(pair->context, pair->world, area_chunk(number, chunk));
        if (status != TUFF_OK) {
            return status;
        }
        const range box = cells_of_chunks(range_of_one(chunk));
        FOR_RANGE (at, box) {
            model_set(&pair->areas[number], at, TUFF_AIR);
        }
        pair->areas[number].loaded[chunk[0]][chunk[1]][chunk[2]] = false;
    }
    return TUFF_OK;
}

tuff_status mirror_edit(mirror *pair, generator *random) {
    static tuff_status (*const edits[])(mirror *, int, generator *) = {
        set_cells, set_cells, set_cells, fill_box, set_chunk, set_region, drop_chunks};
    const int number = random_area(random);
    return edits[random_int(random, 0, COUNT_OF(edits) - 1)](pair, number, random);
}

/** Compares a loaded chunk, and returns its part of the hash. */
static uint64_t compare_chunk(const mirror *pair, int number, const int64_t chunk[3]) {
    static tuff_block ids[CHUNK_CELLS];
    MUST(pair->context, tuff_world_get_chunk(pair->context, pair->world, area_chunk(number, chunk),
                                             ids, TUFF_ORDER_YZX));
    const range box = cells_of_chunks(range_of_one(chunk));
    FOR_RANGE (at, box) {
        INSIST(ids[cell_index_of(at)] == pair->areas[number].ids[at[0]][at[1]][at[2]]);
    }
    const int64_t *corner = corners[number];
    const int64_t at[3] = {corner[0] + chunk[0], corner[1] + chunk[1], corner[2] + chunk[2]};
    const uint64_t start = tuff_hash_bytes(0, at, sizeof at);
    INSIST(ids_are_uniform(ids) == !world_entry_of_chunk(pair->world, at)->blocks);
    return ids_are_uniform(ids) ? hash_mix(start, ids[0]) : tuff_hash_bytes(start, ids, sizeof ids);
}

void mirror_compare(const mirror *pair) {
    const range chunks = chunks_of_cells(whole_area);
    uint64_t sum = 0;
    size_t loaded = 0, walked = 0, cursor = 0;
    for (int number = 0; number < AREAS; number++) {
        FOR_RANGE (at, chunks) {
            const bool wanted = pair->areas[number].loaded[at[0]][at[1]][at[2]];
            INSIST(tuff_world_has_chunk(pair->world, area_chunk(number, at)) == wanted);
            sum += wanted ? compare_chunk(pair, number, at) : 0;
            loaded += wanted;
        }
    }
    for (tuff_chunk chunk; tuff_world_next_chunk(pair->world, &cursor, &chunk); walked++) {
        INSIST(tuff_world_has_chunk(pair->world, chunk));
    }
    INSIST(walked == loaded);
    INSIST(tuff_world_hash(pair->world) == hash_mix(sum, loaded));
}

/** The bits and classes of every cell in an area, and one cell around it. */
typedef struct expected {
    uint8_t bits[AREA_CELLS + 2][AREA_CELLS + 2][AREA_CELLS + 2];
    uint16_t classes[AREA_CELLS + 2][AREA_CELLS + 2][AREA_CELLS + 2];
} expected;

static void expect_bits(const tuff_blocks *blocks, const area *model, expected *wanted) {
    memset(wanted, 0, sizeof *wanted);
    FOR_RANGE (at, whole_area) {
        const block_type *type = &blocks->types[model->ids[at[0]][at[1]][at[2]]];
        wanted->classes[at[0] + 1][at[1] + 1][at[2] + 1] = (uint16_t)classes_of(type);
        for (int which = 0; which < BITMAP_COUNT; which++) {
            for (uint32_t left = type->reached[which]; left; left &= left - 1) {
                const int n = __builtin_ctz(left);
                wanted->bits[at[0] + n % 3][at[1] + n / 9][at[2] + n / 3 % 3] |=
                    (uint8_t)(1 << which);
            }
        }
    }
}

static void audit_list(const chunk_blocks *blocks) {
    int count = 0;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        INSIST(i % DIM != 0 || blocks->row_start[i / DIM] == count);
        INSIST(blocks->ids[i] == TUFF_AIR || blocks->list[count++] == (uint8_t)i);
    }
    INSIST(blocks->row_start[CHUNK_ROWS] == count);
}

/** Checks a cell of a chunk or its apron, and returns the octant flags that it calls for. */
static uint32_t audit_cell(const chunk_entry *entry, const int64_t at[3], unsigned bits) {
    const int x = (int)at[0], y = (int)at[1], z = (int)at[2];
    uint32_t octants = 0;
    for (int which = 0; which < BITMAP_COUNT; which++) {
        const occupancy *bitmap = entry->bits[which];
        const unsigned bit = bits >> which & 1;
        INSIST(y >= DIM || (bitmap->columns[COLUMN_INDEX(x, y, z)] >> y % 4 & 1u) == bit);
        INSIST(y < 4 || (bitmap->columns[COLUMN_INDEX(x, y - 4, z)] >> (y % 4 + 4) & 1u) == bit);
        if (x < DIM && y < DIM && z < DIM) {
            INSIST(occupancy_bit(bitmap, x, y, z) == bit);
            INSIST(bit || !(entry->own & OWN_FULL(which)));
            INSIST(!bit || which != SOLID_BITS || y < (int)CLEAR_LAYER(entry->flags));
            octants |= bit << (OCTANT_BIT(x, y, z) + which * ENTRY_PARTIAL_SHIFT);
        }
    }
    return octants;
}

static void audit_chunk(const tuff_world *world, int number, const int64_t chunk[3],
                        const expected *wanted) {
    static const range shown = {{0, 0, 0}, {COLUMN_SIDE - 1, DIM + 3, COLUMN_SIDE - 1}};
    static const range known = {{0, 0, 0}, {AREA_CELLS + 1, AREA_CELLS + 1, AREA_CELLS + 1}};
    const int64_t *corner = corners[number];
    const int64_t at[3] = {corner[0] + chunk[0], corner[1] + chunk[1], corner[2] + chunk[2]};
    const chunk_entry *entry = world_entry_of_chunk(world, at);
    uint32_t octants = 0, classes = 0;
    FOR_RANGE (cell, shown) {
        const int64_t in[3] = {chunk[0] * DIM + cell[0] + 1, chunk[1] * DIM + cell[1] + 1,
                               chunk[2] * DIM + cell[2] + 1};
        const bool near = range_holds(&known, in);
        octants |= audit_cell(entry, cell, near ? wanted->bits[in[0]][in[1]][in[2]] : 0);
        classes |= near ? wanted->classes[in[0]][in[1]][in[2]] : 0;
    }
    INSIST((entry->flags & 0xFFFF) == octants);
    INSIST((entry->flags >> ENTRY_CLASS_SHIFT & classes) == classes);
    INSIST(((world->usage.cube_classes | world->usage.fluid_classes | OTHER_SENSORS) & classes) ==
           classes);
    INSIST(!octants || range_holds(&world->occupied, at));
    if (entry->blocks) {
        audit_list(entry->blocks);
    }
}

void mirror_audit(const mirror *pair) {
    static expected wanted;
    static const range around = {{-1, -1, -1}, {AREA_CHUNKS, AREA_CHUNKS, AREA_CHUNKS}};
    for (int number = 0; number < AREAS; number++) {
        expect_bits(pair->world->blocks, &pair->areas[number], &wanted);
        FOR_RANGE (chunk, around) {
            audit_chunk(pair->world, number, chunk, &wanted);
        }
    }
}
