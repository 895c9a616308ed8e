#include "world/planes.h"

#define MAX_SLOTS min_size(INT32_MAX / sizeof(bit_plane), (size_t)1 << (32 - ENTRY_SLOT_SHIFT))

bool tuff_planes_reserve(heap *owner, plane_pool *pool, size_t count) {
    size_t needed = pool->slot_count + count - min_size(count, pool->free_count);
    return needed <= MAX_SLOTS &&
           tuff_reserve(owner, &pool->slots, &pool->slot_capacity, needed, sizeof(bit_plane));
}

static uint32_t take_slot(plane_pool *pool) {
    if (pool->free_count == 0) {
        return (uint32_t)pool->slot_count++;
    }
    uint32_t slot = pool->first_free;
    pool->first_free = pool->slots[slot].bricks[0];
    pool->free_count--;
    return slot;
}

static bit_plane *plane_of(plane_pool *pool, const chunk_record *chunk, int plane) {
    return &pool->slots[chunk->entry[plane] >> ENTRY_SLOT_SHIFT];
}

static void set_octants(chunk_record *chunk, int plane, uint32_t octants) {
    chunk->entry[plane] = (chunk->entry[plane] & ~(uint32_t)ENTRY_OCTANTS) | octants;
}

static void set_slot(chunk_record *chunk, int plane, uint32_t slot, bool owned) {
    chunk->entry[plane] =
        (chunk->entry[plane] & ((1u << ENTRY_SLOT_SHIFT) - 1)) | slot << ENTRY_SLOT_SHIFT;
    chunk->owns_plane[plane] = owned;
}

static void share(plane_pool *pool, chunk_record *chunk, int plane, uint32_t slot) {
    if (chunk->owns_plane[plane]) {
        plane_of(pool, chunk, plane)->bricks[0] = pool->first_free;
        pool->first_free = chunk->entry[plane] >> ENTRY_SLOT_SHIFT;
        pool->free_count++;
    }
    set_slot(chunk, plane, slot, false);
}

void tuff_plane_unshare(plane_pool *pool, chunk_record *chunk, int plane) {
    if (!chunk->owns_plane[plane]) {
        uint32_t slot = take_slot(pool);
        pool->slots[slot] = *plane_of(pool, chunk, plane);
        set_slot(chunk, plane, slot, true);
    }
}

/** Whether the eighth of the chunk that holds a cell has any mark. */
static bool octant_is_marked(const bit_plane *bits, int x, int y, int z) {
    const int half = DIM / 2;
    const uint32_t *corner = &bits->bricks[BRICK_INDEX(x & half, y & half, z & half)];
    uint32_t any = 0;
    for (int dy = 0; dy < half; dy += 2) {
        for (int dz = 0; dz < half; dz += 4) {
            for (int dx = 0; dx < half; dx += 4) {
                any |= corner[BRICK_INDEX(dx, dy, dz)];
            }
        }
    }
    return any != 0;
}

static uint32_t find_octants(const bit_plane *bits) {
    uint32_t octants = 0;
    for (int i = 0; i < 8; i++) {
        const int x = (i & 1) * DIM / 2, y = (i >> 2) * DIM / 2, z = (i >> 1 & 1) * DIM / 2;
        octants |= (uint32_t)octant_is_marked(bits, x, y, z) << OCTANT_BIT(x, y, z);
    }
    return octants;
}

static void set_column_bit(uint8_t *column, int bit, bool marked) {
    *column = (uint8_t)((*column & ~(1 << bit)) | marked << bit);
}

void tuff_plane_set(plane_pool *pool, chunk_record *chunk, int plane, const int cell[3],
                    bool marked) {
    const int x = cell[0], y = cell[1], z = cell[2];
    bit_plane *bits = plane_of(pool, chunk, plane);
    if (y < DIM) {
        set_column_bit(&bits->columns[COLUMN_INDEX(x, y, z)], y & 3, marked);
    }
    if (y >= 4) {
        set_column_bit(&bits->columns[COLUMN_INDEX(x, y - 4, z)], (y & 3) + 4, marked);
    }
    if (x >= DIM || y >= DIM || z >= DIM || plane_bit(bits, x, y, z) == marked) {
        return;
    }
    uint32_t brick = bits->bricks[BRICK_INDEX(x, y, z)] ^= 1u << BRICK_BIT(x, y, z);
    chunk->cover[plane] = COVER_SOME;
    if (brick != 0 || octant_is_marked(bits, x, y, z)) {
        chunk->entry[plane] |= 1u << OCTANT_BIT(x, y, z);
    } else {
        chunk->entry[plane] &= ~(1u << OCTANT_BIT(x, y, z));
    }
}

static coverage find_coverage(const uint8_t marks[CHUNK_CELLS], int plane) {
    uint8_t any = 0, all = MARK_BITS;
    for (int i = 0; i < CHUNK_CELLS; i++) {
        any |= marks[i];
        all &= marks[i];
    }
    return all >> plane & 1 ? COVER_ALL : any >> plane & 1 ? COVER_SOME : COVER_NONE;
}

void tuff_plane_fill(plane_pool *pool, chunk_record *chunk, int plane,
                     const uint8_t marks[CHUNK_CELLS]) {
    chunk->cover[plane] = (uint8_t)find_coverage(marks, plane);
    if (chunk->cover[plane] != COVER_SOME) {
        return;
    }
    tuff_plane_unshare(pool, chunk, plane);
    bit_plane *bits = plane_of(pool, chunk, plane);
    /* Only the low half of each column: stitching copies the high half from the slab above. */
    for (int y = 0; y < DIM; y += 4) {
        for (int z = 0; z < DIM; z += 4) {
            for (int x = 0; x < DIM; x += 4) {
                uint32_t bricks[2] = {0, 0};
                UNROLLED
                for (int dz = 0; dz < 4; dz++) {
                    uint32_t columns = 0;
                    UNROLLED
                    for (int dy = 0; dy < 4; dy++) {
                        uint32_t four;
                        memcpy(&four, marks + cell_index(x, y + dy, z + dz), sizeof four);
                        four = four >> plane & 0x01010101u;
                        columns |= four << dy;
                        /* The product gathers the four bytes' low bits in its top four. */
                        bricks[dy / 2] |= four * 0x10204080u >> 28 << BRICK_BIT(0, dy, dz);
                    }
                    memcpy(bits->columns + COLUMN_INDEX(x, y, z + dz), &columns, sizeof columns);
                }
                bits->bricks[BRICK_INDEX(x, y, z)] = bricks[0];
                bits->bricks[BRICK_INDEX(x, y + 2, z)] = bricks[1];
            }
        }
    }
    set_octants(chunk, plane, find_octants(bits));
}

/** A source's columns, or NULL with `fill` in their place. */
typedef struct column_source {
    const uint8_t *columns;
    uint8_t fill;
} column_source;

/** Reads the low halves of one row of columns. The slab above the last is the next chunk's first.
 */
static void read_row(const column_source sources[SOURCE_COUNT], int slab, int z,
                     uint8_t row[COLUMN_SIDE]) {
    const column_source *near = &sources[(slab == COLUMN_SLABS) * 4 + (z >= DIM) * 2],
                        *far = near + 1;
    int index = COLUMN_INDEX(0, slab % COLUMN_SLABS * 4, z % DIM);
    if (near->columns) {
        memcpy(row, near->columns + index, DIM);
    } else {
        memset(row, near->fill, DIM);
    }
    for (int x = 0; x < COLUMN_SIDE - DIM; x++) {
        row[DIM + x] = far->columns ? far->columns[index + x] : far->fill;
    }
}

/** Returns whether any cell is marked. */
static bool write_columns(const column_source sources[SOURCE_COUNT], bit_plane *bits) {
    const int slab_bytes = COLUMN_SIDE * COLUMN_SIDE;
    uint8_t halves[COLUMN_BYTES + COLUMN_SIDE * COLUMN_SIDE], any = 0;
    for (int slab = 0; slab <= COLUMN_SLABS; slab++) {
        for (int z = 0; z < COLUMN_SIDE; z++) {
            read_row(sources, slab, z, halves + slab * slab_bytes + z * COLUMN_SIDE);
        }
    }
    for (int i = 0; i < COLUMN_BYTES; i++) {
        bits->columns[i] = (uint8_t)((halves[i] & 15) | halves[i + slab_bytes] << 4);
        any |= bits->columns[i];
    }
    if (!sources[0].columns) {
        memset(bits->bricks, sources[0].fill, sizeof bits->bricks);
    }
    return any != 0;
}

void tuff_plane_stitch(plane_pool *pool, chunk_record *const sources[SOURCE_COUNT], int plane) {
    chunk_record *chunk = sources[0];
    column_source from[SOURCE_COUNT];
    unsigned pattern = 0;
    bool mixed = false;
    for (int i = 0; i < SOURCE_COUNT; i++) {
        coverage cover = sources[i] ? sources[i]->cover[plane] : COVER_NONE;
        from[i].columns = cover == COVER_SOME ? plane_of(pool, sources[i], plane)->columns : NULL;
        from[i].fill = cover == COVER_ALL ? 0xFF : 0;
        pattern |= (unsigned)(cover == COVER_ALL) << i;
        mixed |= cover == COVER_SOME;
    }
    if (!from[0].columns) {
        set_octants(chunk, plane, from[0].fill);
    }
    if (mixed) {
        tuff_plane_unshare(pool, chunk, plane);
        if (!write_columns(from, plane_of(pool, chunk, plane))) {
            chunk->cover[plane] = COVER_NONE;
            share(pool, chunk, plane, 0);
        }
        return;
    }
    if (pattern && !pool->shared[pattern]) {
        pool->shared[pattern] = take_slot(pool);
        write_columns(from, &pool->slots[pool->shared[pattern]]);
    }
    share(pool, chunk, plane, pool->shared[pattern]);
}
