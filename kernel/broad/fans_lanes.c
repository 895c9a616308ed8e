/* A small world fits on the stack as a word for each column, and the rays of a fan go much the same
 * way. So vectors of them walk it cell by cell, in registers. They cross planes at the same times
 * and in the same order as in rays_lanes.c. */
#include "broad/fans.h"

#define MOST_COLUMNS_A_SIDE 48
#define HEIGHT_BITS 5
#define COLUMN_HEIGHT (1 << HEIGHT_BITS)
/** Between these, the rays that have ended make room for others. */
#define STEPS_A_PASS 6
#define PITCH_BITS 6
/** With fewer, copying the world does not pay. */
#define FEWEST_FAN_RAYS 48

/** Column (x, z) is word x + 1 of line z + 1, so that a ray may step out into a border of air. */
typedef struct small_world {
    _Alignas(64) int32_t columns[(MOST_COLUMNS_A_SIDE + 2) << PITCH_BITS];
    int32_t size[3]; /**< In cells, up to the highest that is filled. */
} small_world;

static void copy_chunk(small_world *to, const uint8_t *bytes, const int32_t corner[3],
                       uint32_t *layers) {
    lane_i32 any = lane_int(0);
    for (int z = 0; z < DIM; z++) {
        int32_t *line = to->columns + ((corner[2] + z + 1) << PITCH_BITS) + corner[0] + 1;
        for (int x = 0; x < DIM; x += LANES) {
            lane_i32 words = lane_int(0);
            UNROLLED
            for (int y = 0; y < DIM; y += WORD_HEIGHT) {
                words |= lane_load_u8(bytes + COLUMN_INDEX(x, y, z)) << (corner[1] + y);
            }
            words = lane_keep(mask_first(DIM - x), words);
            any |= words;
            lane_store(line + x, lane_load(line + x) | words);
        }
    }
    *layers |= lane_bits_in_any(any);
}

/** Each fan tends to have a world of its own, which is seldom in the cache. */
static void fetch_world(const tuff_world *world) {
    FOR_RANGE (at, world->occupied) {
        const uint8_t *bytes = world_entry_of_chunk(world, at)->bits[SOLID_BITS]->columns;
        for (int y = 0; y < DIM; y += WORD_HEIGHT) {
            for (int line = 0; line < DIM * COLUMN_SIDE + 63; line += 64) {
                __builtin_prefetch(bytes + COLUMN_INDEX(0, y, 0) + line, 0, 2);
            }
        }
    }
}

static void copy_world(small_world *to, const tuff_world *world) {
    uint32_t layers = 0;
    memset(to->columns, 0, ((size_t)(to->size[2] + 2) << PITCH_BITS) * sizeof *to->columns);
    FOR_RANGE (at, world->occupied) {
        const chunk_entry *entry = world_entry_of_chunk(world, at);
        int32_t corner[3];
        FOR_AXES (a) {
            corner[a] = (int32_t)(at[a] - world->occupied.min[a]) * DIM;
        }
        if (entry->flags & ENTRY_OCTANTS) {
            copy_chunk(to, entry->bits[SOLID_BITS]->columns, corner, &layers);
        }
    }
    to->size[1] = 32 - __builtin_clz(layers | 1);
}

/** The rays that are still on their way. */
typedef struct fan {
    _Alignas(64) int32_t row[TILE_BUFFER];
    int32_t column[TILE_BUFFER], layer[TILE_BUFFER];
    float inverse[3][TILE_BUFFER], end[TILE_BUFFER];
    float plane[3][TILE_BUFFER]; /**< The next to cross, from the corner of the first cell. */
    float origin[3];             /**< From there too. */
    int32_t corner[3];           /**< Of the small world, from that of the rows' chunk. */
} fan;

static void open_fan(fan *rays, const small_world *world, const int32_t home[3], const tile *rows,
                     const row_list *list) {
    for (int at = 0; at < list->count; at += LANES) {
        lane_f32 inverse[4];
        read_listed_quads(rows->inverse, list->rows + at, inverse);
        FOR_AXES (a) {
            const lane_mask forward = lane_greater(inverse[a], 0.0f);
            const lane_f32 last = lane_to_f32(lane_flag(forward, world->size[a]) - home[a]);
            inverse[3] = lane_min(inverse[3], (last - rays->origin[a]) * inverse[a]);
            lane_store_f32(rays->inverse[a] + at, inverse[a]);
            lane_store_f32(rays->plane[a] + at, lane_select(forward, lane_float(1.0f), 0.0f));
        }
        lane_store_f32(rays->end + at, inverse[3]);
        lane_store(rays->row + at, lane_load(list->rows + at));
        lane_store(rays->column + at, lane_int(((home[2] + 1) << PITCH_BITS) + home[0] + 1));
        lane_store(rays->layer + at, lane_int(home[1]));
    }
}

/** Takes a vector of rays a few cells on, queues the first cube of each, and packs those that go on
 *  after the first `kept`. Returns how many those then are. */
ALWAYS_INLINE int walk(candidate_queue *queue, const small_world *world, fan *rays, int at,
                       lane_mask live, int kept) {
    const lane_i32 row = lane_load(rays->row + at);
    const lane_f32 end = lane_load_f32(rays->end + at);
    lane_i32 column = lane_load(rays->column + at), layer = lane_load(rays->layer + at);
    lane_i32 found = lane_int(-1), step[3];
    lane_f32 plane[3], inverse[3], sign[3];
    FOR_AXES (a) {
        plane[a] = lane_load_f32(rays->plane[a] + at);
        inverse[a] = lane_load_f32(rays->inverse[a] + at);
        step[a] = lane_bits_of(inverse[a]) >> 31 | 1;
        sign[a] = lane_to_f32(step[a]);
    }
    for (int i = 0; i < STEPS_A_PASS; i++) {
        /* A ray that has hit walks on unheeded, so that no gather waits for the one before. */
        const lane_mask filled =
            live & lane_within(layer, COLUMN_HEIGHT) &
            lane_share_bits(lane_gather(world->columns, lane_keep(live, column)), lane_bit(layer));
        found = lane_select(filled & lane_less(found, 0), column * COLUMN_HEIGHT + layer, found);
        lane_f32 times[3];
        FOR_AXES (a) {
            times[a] = (plane[a] - rays->origin[a]) * inverse[a];
        }
        const lane_f32 time = lane_least(times);
        const lane_mask by_x = lane_equal(times[0], time),
                        by_y = mask_without(lane_equal(times[1], time), by_x),
                        crosses[3] = {by_x, by_y, mask_not(by_x | by_y)};
        FOR_AXES (a) {
            plane[a] = lane_select(crosses[a], plane[a] + sign[a], plane[a]);
        }
        column += lane_select(by_x, step[0], lane_keep(crosses[2], step[2] << PITCH_BITS));
        layer += lane_keep(by_y, step[1]);
        live &= lane_at_most(time, end);
    }
    const lane_i32 hit_column = lane_shift_unsigned(found, HEIGHT_BITS);
    queue_cubes(queue, lane_at_least(found, 0), row,
                (const lane_i32[3]){(hit_column & ((1 << PITCH_BITS) - 1)) + (rays->corner[0] - 1),
                                    (found & (COLUMN_HEIGHT - 1)) + rays->corner[1],
                                    (hit_column >> PITCH_BITS) + (rays->corner[2] - 1)});
    live &= lane_less(found, 0);
    const lane_packing packing = lane_packing_of(live);
    lane_pack(rays->row + kept, row, packing);
    lane_pack(rays->column + kept, column, packing);
    lane_pack(rays->layer + kept, layer, packing);
    lane_pack(rays->end + kept, lane_bits_of(end), packing);
    FOR_AXES (a) {
        lane_pack(rays->plane[a] + kept, lane_bits_of(plane[a]), packing);
        lane_pack(rays->inverse[a] + kept, lane_bits_of(inverse[a]), packing);
    }
    return kept + mask_count(live);
}

static bool share_origin(const tile *rows, const row_list *list) {
    const quad *chunk = &rows->chunk[list->rows[0]], *center = &rows->center[list->rows[0]];
    for (int i = list->count - 1; i > 0; i--) {
        if (memcmp(rows->chunk[list->rows[i]].whole, chunk->whole, sizeof *chunk) != 0 ||
            memcmp(rows->center[list->rows[i]].whole, center->whole, sizeof *center) != 0) {
            return false;
        }
    }
    return true;
}

/** Then which cube holds the start is for the general walk to say. */
static bool starts_on_cube(const tuff_world *world, const tile *rows, int32_t row) {
    range cells;
    FOR_AXES (a) {
        const int64_t at =
            (int64_t)rows->chunk[row].whole[a] * DIM * GRID_ONE + rows->center[row].whole[a];
        cells.min[a] = (at - 2 * GRID_TOUCH) >> GRID_BITS;
        cells.max[a] = (at + 2 * GRID_TOUCH) >> GRID_BITS;
    }
    FOR_RANGE (cell, cells) {
        if (world_bit_at(world, SOLID_BITS, cell)) {
            return true;
        }
    }
    return false;
}

bool LANE_NAME(walk_fan)(candidate_queue *queue, const row_list *list) {
    const scene *seen = queue->finder->scene;
    const tile *rows = queue->finder->rows;
    if (list->count < FEWEST_FAN_RAYS || seen->world_by_row || seen->pierced) {
        return false;
    }
    const range cells = cells_of_chunks(seen->world->occupied);
    small_world world;
    fan rays;
    int32_t home[3];
    FOR_AXES (a) {
        const int32_t center = rows->center[list->rows[0]].whole[a];
        const int64_t size = cells.max[a] + 1 - cells.min[a],
                      low = cells.min[a] - (int64_t)rows->chunk[list->rows[0]].whole[a] * DIM,
                      cell = (center >> GRID_BITS) - low;
        if (size > (a == 1 ? COLUMN_HEIGHT : MOST_COLUMNS_A_SIDE) || cell < 0 || cell >= size) {
            return false;
        }
        world.size[a] = (int32_t)size;
        rays.corner[a] = (int32_t)low;
        home[a] = (int32_t)cell;
        rays.origin[a] = (float)(center & (GRID_ONE - 1)) * (float)GRID_STEP;
    }
    fetch_world(seen->world);
    if (!share_origin(rows, list) || starts_on_cube(seen->world, rows, list->rows[0])) {
        return false;
    }
    copy_world(&world, seen->world);
    open_fan(&rays, &world, home, rows, list);
    for (int count = list->count, kept = 0; count > 0; count = kept, kept = 0) {
        for (int at = 0; at < count; at += LANES) {
            kept = walk(queue, &world, &rays, at, mask_first(count - at), kept);
        }
    }
    return true;
}
