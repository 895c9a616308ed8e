/* Copies a small world's occupancy bits into an atlas. */
#include "broad/atlas.h"
#include "broad/probe.h"
#include "simd/backend.h"

/** Returns a bit for each layer that has a filled cell. */
static uint32_t copy_chunk(int32_t *columns, const uint8_t *bytes, int32_t bottom) {
    lane_i32 any = lane_int(0);
    for (int z = 0; z < DIM; z++) {
        int32_t *line = columns + (z << ATLAS_PITCH_BITS);
        for (int x = 0; x < DIM; x += LANES) {
            lane_i32 words = lane_int(0);
            UNROLLED
            for (int y = 0; y < DIM; y += WORD_HEIGHT) {
                words |= lane_load_u8(bytes + COLUMN_INDEX(x, y, z)) << (bottom + y);
            }
            words = lane_keep(mask_first(DIM - x), words);
            any |= words;
            lane_store(line + x, lane_load(line + x) | words);
        }
    }
    return lane_bits_in_any(any);
}

void LANE_NAME(copy_small_world)(const tuff_world *world, small_world *to, int32_t *columns) {
    uint32_t layers = 1;
    FOR_RANGE (at, world->occupied) {
        const chunk_entry *entry = world_entry_of_chunk(world, at);
        int32_t corner[3];
        FOR_AXES (a) {
            corner[a] = (int32_t)(at[a] - to->chunk[a]) * DIM;
        }
        if (entry->flags & ENTRY_OCTANTS) {
            layers |=
                copy_chunk(columns + ((to->z + corner[2]) << ATLAS_PITCH_BITS) + to->x + corner[0],
                           entry->bits[SOLID_BITS]->columns, corner[1]);
        }
    }
    to->size[1] = 32 - __builtin_clz(layers);
}
