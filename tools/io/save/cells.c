/* The CELL section. It does not depend on the size of a chunk: space is cut into groups as large as
 * the largest chunk, and those into bricks as small as the smallest. */
#include "save/sections.h"

#include <stdlib.h>

enum {
    BRICK_SIDE = 8,
    BRICK_CELLS = BRICK_SIDE * BRICK_SIDE * BRICK_SIDE,
    GROUP_SIDE = 32,
    SIDE = TUFF_CHUNK_DIM,
    BRICKS_IN_CHUNK = SIDE * SIDE * SIDE / BRICK_CELLS,
    BRICKS_IN_GROUP = 64,
    LARGEST_PALETTE = 255,
    LEAST_GROUP_BYTES = 20
};

/** Bricks are numbered along a Z curve, so those of any chunk follow one another. This is where a
 *  brick begins along an axis: 0 for X, 1 for Z and 2 for Y. */
static int brick_offset(int brick, int axis) {
    return ((brick >> axis & 1) | (brick >> (axis + 2) & 2)) * BRICK_SIDE;
}

/** Where a row of a brick's cells lies in its chunk. */
static size_t row_in_chunk(int brick, int row) {
    int y = brick_offset(brick, 2) + row / BRICK_SIDE,
        z = brick_offset(brick, 1) + row % BRICK_SIDE;
    return (size_t)(y * SIDE + z) * SIDE + (size_t)brick_offset(brick, 0);
}

typedef struct group_place {
    int32_t x, y, z;
} group_place;

static tuff_cell corner_of(group_place group, int brick) {
    return (tuff_cell){(int64_t)group.x * GROUP_SIDE + brick_offset(brick, 0),
                       (int64_t)group.y * GROUP_SIDE + brick_offset(brick, 2),
                       (int64_t)group.z * GROUP_SIDE + brick_offset(brick, 1)};
}

static int compare_groups(const void *a, const void *b) {
    const group_place *first = a, *second = b;
    if (first->y != second->y) {
        return first->y < second->y ? -1 : 1;
    }
    if (first->z != second->z) {
        return first->z < second->z ? -1 : 1;
    }
    return (first->x > second->x) - (first->x < second->x);
}

static bool is_uniform(const tuff_block *ids, size_t count) {
    return memcmp(ids, ids + 1, (count - 1) * sizeof *ids) == 0;
}

typedef struct cell_writer {
    save_writer *out;
    const tuff_save_def *def;
    LIST(group_place) groups;
    tuff_block chunk[TUFF_CHUNK_CELLS];
    uint16_t place_in_palette[UINT16_MAX + 1]; /**< Plus one, while a brick is written. */
    bool known_defined[UINT16_MAX + 1];
} cell_writer;

static tuff_status check_defined(cell_writer *work, tuff_block id) {
    if (!work->known_defined[id] && !tuff_blocks_get_info(work->def->blocks, id).defined) {
        return FAIL(
            work->out->context, TUFF_ERROR_ARGUMENT,
            "the world holds block id %u, which these block types lack: they are not its own", id);
    }
    work->known_defined[id] = true;
    return TUFF_OK;
}

static tuff_status write_brick(cell_writer *work, int brick, bool uniform) {
    tuff_block cells[BRICK_CELLS], palette[BRICK_CELLS];
    uint8_t indices[BRICK_CELLS];
    size_t count = 0;
    for (int row = 0; row < (uniform ? 1 : BRICK_SIDE * BRICK_SIDE); row++) {
        memcpy(cells + (size_t)row * BRICK_SIDE, work->chunk + row_in_chunk(brick, row),
               BRICK_SIDE * sizeof *cells);
    }
    for (size_t i = 0; i < (uniform ? 1 : BRICK_CELLS); i++) {
        uint16_t *place = &work->place_in_palette[cells[i]];
        if (*place == 0) {
            palette[count++] = cells[i];
            *place = (uint16_t)count;
        }
        indices[i] = (uint8_t)(*place - 1);
    }
    for (size_t i = 0; i < count; i++) {
        work->place_in_palette[palette[i]] = 0;
        TRY(check_defined(work, palette[i]));
    }
    bool plain = count > LARGEST_PALETTE;
    tuff_put_number(work->out, plain ? 0 : count, 1);
    tuff_put_array(work->out, plain ? cells : palette, plain ? BRICK_CELLS : count, sizeof *cells);
    tuff_put_bytes(work->out, indices, plain || count == 1 ? 0 : BRICK_CELLS);
    return work->out->status;
}

static tuff_status write_group(cell_writer *work, group_place group) {
    const tuff_world *world = work->def->world;
    uint64_t loaded = 0;
    for (int brick = 0; brick < BRICKS_IN_GROUP; brick++) {
        loaded |= (uint64_t)tuff_world_has_chunk(world, tuff_chunk_of(corner_of(group, brick)))
                  << brick;
    }
    tuff_put_array(work->out, (const int32_t[]){group.x, group.y, group.z}, 3, sizeof(int32_t));
    tuff_put_number(work->out, loaded, 8);
    for (int first = 0; first < BRICKS_IN_GROUP; first += BRICKS_IN_CHUNK) {
        if (loaded >> first & 1) {
            TRY(tuff_world_get_chunk(work->out->context, world,
                                     tuff_chunk_of(corner_of(group, first)), work->chunk,
                                     TUFF_ORDER_YZX));
            bool uniform = is_uniform(work->chunk, TUFF_CHUNK_CELLS);
            for (int brick = 0; brick < BRICKS_IN_CHUNK; brick++) {
                TRY(write_brick(work, brick, uniform));
            }
        }
    }
    return TUFF_OK;
}

static int32_t group_along(int64_t cell) {
    return (int32_t)((cell - (cell & (GROUP_SIDE - 1))) / GROUP_SIDE);
}

static tuff_status write_groups(cell_writer *work) {
    save_writer *out = work->out;
    tuff_chunk chunk;
    for (size_t cursor = 0;
         work->def->world && tuff_world_next_chunk(work->def->world, &cursor, &chunk);) {
        tuff_cell at = tuff_chunk_corner(chunk);
        TRY(LIST_PUSH(out->context, work->groups,
                      (group_place){group_along(at.x), group_along(at.y), group_along(at.z)}));
    }
    const group_place *groups = work->groups.items;
    if (groups) {
        qsort(work->groups.items, work->groups.count, sizeof *groups, compare_groups);
    }
    size_t count_at = out->bytes.size, count = 0;
    tuff_put_number(out, 0, 4);
    for (size_t i = 0; groups && i < work->groups.count; i++) {
        if (i == 0 || compare_groups(&groups[i - 1], &groups[i]) != 0) {
            TRY(write_group(work, groups[i]));
            count++;
        }
    }
    tuff_patch_number(out, count_at, count);
    return TUFF_OK;
}

tuff_status tuff_write_cells(save_writer *out, const tuff_save_def *def) {
    cell_writer *work = tuff_io_allocate(out->context, 1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(out->context);
    }
    work->out = out;
    work->def = def;
    tuff_status status = write_groups(work);
    tuff_io_release(work->groups.items);
    tuff_io_release(work);
    return status;
}

typedef struct saved_brick {
    size_t count; /**< Of its palette, or zero if it lists its ids. */
    tuff_block palette[LARGEST_PALETTE];
    const uint8_t *cells;
} saved_brick;

typedef struct cell_reader {
    save_reader *in;
    tuff_world *world;
    saved_brick bricks[BRICKS_IN_CHUNK];
    tuff_block chunk[TUFF_CHUNK_CELLS];
} cell_reader;

static tuff_status unpack_brick(cell_reader *work, int number) {
    const saved_brick *brick = &work->bricks[number];
    for (int row = 0; row < BRICK_SIDE * BRICK_SIDE; row++) {
        tuff_block *cells = work->chunk + row_in_chunk(number, row);
        for (size_t x = 0, i = (size_t)row * BRICK_SIDE; x < BRICK_SIDE; x++, i++) {
            size_t index = brick->count > 1 ? brick->cells[i] : 0;
            if (brick->count > 0 && index >= brick->count) {
                return BAD_SAVE(work->in, "a cell has index %zu, which is not in its palette",
                                index);
            }
            cells[x] = brick->count > 0
                           ? brick->palette[index]
                           : (tuff_block)(brick->cells[i * 2] | brick->cells[i * 2 + 1] << 8);
        }
    }
    return TUFF_OK;
}

/** Bricks that the file lacks are air, in a chunk that has others. */
static tuff_status read_chunk(cell_reader *work, tuff_cell corner, uint64_t loaded) {
    save_reader *in = work->in;
    bool uniform = true;
    for (int i = 0; i < BRICKS_IN_CHUNK; i++) {
        saved_brick *brick = &work->bricks[i];
        brick->count = 1;
        brick->palette[0] = TUFF_AIR;
        if (loaded >> i & 1) {
            brick->count = (size_t)tuff_take_number(in, 1);
            tuff_take_array(in, brick->palette, brick->count, sizeof(tuff_block));
            brick->cells = tuff_take_bytes(in, (size_t)BRICK_CELLS *
                                                   (brick->count == 0 ? 2 : brick->count > 1));
        }
        uniform &= brick->count == 1 && brick->palette[0] == work->bricks[0].palette[0];
    }
    TRY(in->status);
    const tuff_cell back = tuff_chunk_corner(tuff_chunk_of(corner));
    if (memcmp(&back, &corner, sizeof back) != 0) {
        return FAIL(in->context, TUFF_ERROR_LIMIT,
                    "cell (%lld, %lld, %lld) lies outside a world with chunks of %d",
                    (long long)corner.x, (long long)corner.y, (long long)corner.z, SIDE);
    }
    if (uniform) {
        tuff_cell last = {corner.x + SIDE - 1, corner.y + SIDE - 1, corner.z + SIDE - 1};
        return tuff_world_fill(in->context, work->world, corner, last, work->bricks[0].palette[0]);
    }
    for (int i = 0; i < BRICKS_IN_CHUNK; i++) {
        TRY(unpack_brick(work, i));
    }
    return tuff_world_set_chunk(in->context, work->world, tuff_chunk_of(corner), work->chunk,
                                TUFF_ORDER_YZX);
}

static tuff_status read_groups(cell_reader *work) {
    const uint64_t one_chunk = UINT64_MAX >> (BRICKS_IN_GROUP - BRICKS_IN_CHUNK);
    save_reader *in = work->in;
    group_place last = {0};
    for (size_t i = 0, count = tuff_take_count(in, LEAST_GROUP_BYTES); i < count; i++) {
        int32_t at[3] = {0};
        tuff_take_array(in, at, 3, sizeof *at);
        const group_place group = {at[0], at[1], at[2]};
        const uint64_t loaded = tuff_take_number(in, 8);
        TRY(in->status);
        if (i > 0 && compare_groups(&last, &group) >= 0) {
            return BAD_SAVE(in, "group (%d, %d, %d) is out of order", at[0], at[1], at[2]);
        }
        for (int first = 0; first < BRICKS_IN_GROUP; first += BRICKS_IN_CHUNK) {
            uint64_t bricks = loaded >> first & one_chunk;
            TRY(bricks != 0 ? read_chunk(work, corner_of(group, first), bricks) : TUFF_OK);
        }
        last = group;
    }
    return TUFF_OK;
}

tuff_status tuff_read_cells(save_reader *in, tuff_scene *scene) {
    cell_reader *work = tuff_io_allocate(in->context, 1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(in->context);
    }
    work->in = in;
    work->world = scene->world;
    tuff_status status = read_groups(work);
    tuff_io_release(work);
    return status;
}
