/* A small world fits on the stack as a word for each column, and the rays of a fan go much the same
 * way. So a vector of them walks it cell by cell, in registers. They cross planes at the same times
 * and in the same order as in rays_lanes.c. */
#include "broad/fans.h"

#define MOST_COLUMNS_A_SIDE 48
#define COLUMN_HEIGHT 32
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
    uint32_t any = 0;
    for (int z = 0; z < DIM; z++) {
        int32_t *line = to->columns + ((corner[2] + z + 1) << PITCH_BITS) + corner[0] + 1;
        uint32_t words[DIM];
        memcpy(words, line, sizeof words);
        for (int y = 0; y < DIM; y += WORD_HEIGHT) {
            for (int x = 0; x < DIM; x++) {
                words[x] |= (uint32_t)bytes[COLUMN_INDEX(x, y, z)] << (corner[1] + y);
                any |= words[x];
            }
        }
        memcpy(line, words, sizeof words);
    }
    *layers |= any;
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

/** Walks from cell `home`, and returns the bit of each ray's first cube in `column`, or zero. */
ALWAYS_INLINE lane_i32 walk(const small_world *world, const int32_t home[3], const float origin[3],
                            const lane_f32 inverse[4], lane_mask live, lane_i32 *column) {
    lane_f32 plane[3], step[3], times[3], end = inverse[3];
    lane_mask forward[3];
    FOR_AXES (a) {
        forward[a] = lane_greater(inverse[a], 0.0f);
        plane[a] = lane_select(forward[a], lane_float(1.0f), 0.0f);
        step[a] = lane_select(forward[a], lane_float(1.0f), -1.0f);
        const lane_f32 last = lane_to_f32(lane_flag(forward[a], world->size[a]) - home[a]);
        end = lane_min(end, (last - origin[a]) * inverse[a]);
    }
    const lane_i32 across = lane_truncate(step[0]), along = lane_truncate(step[2]) << PITCH_BITS,
                   up = lane_truncate(step[1]);
    lane_i32 at = lane_int(((home[2] + 1) << PITCH_BITS) + home[0] + 1), layer = lane_int(home[1]),
             found = lane_int(0);
    *column = at;
    do {
        const lane_i32 bit = lane_gather(world->columns, lane_keep(live, at)) &
                             lane_keep(lane_equal(layer & ~(COLUMN_HEIGHT - 1), 0), lane_bit(layer));
        const lane_mask first = mask_without(lane_equal(found, 0), lane_equal(bit, 0));
        *column = lane_select(first, at, *column);
        found = lane_select(first, bit, found);
        FOR_AXES (a) {
            times[a] = (plane[a] - origin[a]) * inverse[a];
        }
        const lane_f32 time = lane_least(times);
        const lane_mask by_x = lane_equal(times[0], time),
                        by_y = mask_without(lane_equal(times[1], time), by_x),
                        crosses[3] = {by_x, by_y, mask_not(by_x | by_y)};
        FOR_AXES (a) {
            plane[a] += lane_from_bits(lane_keep(crosses[a], lane_bits_of(step[a])));
        }
        at += (lane_keep(by_x, across)) + (lane_keep(crosses[2], along));
        layer += lane_keep(by_y, up);
        /* A ray that has hit walks on unheeded, so that no gather waits for the one before. */
        live &= lane_at_most(time, end);
    } while (mask_any(live & lane_equal(found, 0)));
    return found;
}

static bool share_origin(const tile *rows, const row_list *list) {
    const quad *chunk = &rows->chunk[list->rows[0]], *center = &rows->center[list->rows[0]];
    int32_t differing = 0;
    for (int i = list->count - 1; i > 0 && !differing; i--) {
        FOR_AXES (a) {
            differing |= (rows->chunk[list->rows[i]].whole[a] ^ chunk->whole[a]) |
                         (rows->center[list->rows[i]].whole[a] ^ center->whole[a]);
        }
    }
    return !differing;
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
    int32_t home[3], corner[3];
    float origin[3];
    FOR_AXES (a) {
        const int32_t center = rows->center[list->rows[0]].whole[a];
        const int64_t size = cells.max[a] + 1 - cells.min[a],
                      low = cells.min[a] - (int64_t)rows->chunk[list->rows[0]].whole[a] * DIM,
                      cell = (center >> GRID_BITS) - low;
        if (size > (a == 1 ? COLUMN_HEIGHT : MOST_COLUMNS_A_SIDE) || cell < 0 || cell >= size) {
            return false;
        }
        world.size[a] = (int32_t)size;
        corner[a] = (int32_t)low;
        home[a] = (int32_t)cell;
        origin[a] = (float)(center & (GRID_ONE - 1)) * (float)GRID_STEP;
    }
    if (!share_origin(rows, list) || starts_on_cube(seen->world, rows, list->rows[0])) {
        return false;
    }
    copy_world(&world, seen->world);
    for (int at = 0; at < list->count; at += LANES) {
        lane_f32 inverse[4];
        lane_i32 column;
        lane_gather_quads(rows->inverse, list->rows + at, inverse);
        const lane_i32 bit =
            walk(&world, home, origin, inverse, mask_first(list->count - at), &column);
        queue_cubes(queue, lane_nonzero(bit), lane_load(list->rows + at),
                    (const lane_i32[3]){(column & ((1 << PITCH_BITS) - 1)) + (corner[0] - 1),
                                        lane_lowest_bit(bit) + corner[1],
                                        (column >> PITCH_BITS) + (corner[2] - 1)});
    }
    return true;
}
