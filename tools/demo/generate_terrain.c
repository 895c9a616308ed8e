/* Hills, caves and trees from value noise, in plain float arithmetic. */
#include <stdlib.h>
#include <string.h>

#include "demo/generate_parts.h"

#define BEACH_LEVEL 45
#define CONIFER_LEVEL 64
#define ROCK_LEVEL 78
#define SNOW_LEVEL 84
#define SOIL_DEPTH 4
/** How far beyond the village the hills take to reach their full height. */
#define VILLAGE_FADE 28
#define CAVE_WIDTH 16
#define CAVE_HEIGHT 12
#define CAVE_LEVELS (DEMO_HEIGHT / CAVE_HEIGHT + 2)
/** Each square of this side holds one tree at most. */
#define TREE_SPACING 7

/* The noise fields. They take the place of Y in a lattice point, above any cave level. */
enum { FIELD_HILLS = 100, FIELD_FOREST = 110, FIELD_TREES = 111, FIELD_SECOND_CAVE = 200 };

/** From -1 to 1. */
static float lattice_value(uint64_t seed, int x, int y, int z) {
    uint64_t state = demo_state_at(seed, x, y, z);
    return demo_next_unit(&state) * 2.0f - 1.0f;
}

static float blend(float from, float to, float share) {
    return from + (to - from) * share;
}

static float ease(int part, int whole) {
    float share = (float)part / (float)whole;
    return share * share * (3.0f - 2.0f * share);
}

static float noise(uint64_t seed, int field, int x, int z, int period) {
    int i = x / period, k = z / period;
    float across = ease(x % period, period);
    float near =
        blend(lattice_value(seed, i, field, k), lattice_value(seed, i + 1, field, k), across);
    float far = blend(lattice_value(seed, i, field, k + 1),
                      lattice_value(seed, i + 1, field, k + 1), across);
    return blend(near, far, ease(z % period, period));
}

/** How far a column lies outside the village, up to VILLAGE_FADE. */
static int village_distance(const demo_world_def *def, int x, int z) {
    int along_x = abs(x - def->size / 2), along_z = abs(z - def->size / 2);
    int outside = (along_x > along_z ? along_x : along_z) - def->village_size / 2 - 2;
    if (def->village_size == 0 || outside > VILLAGE_FADE) {
        return VILLAGE_FADE;
    }
    return outside < 0 ? 0 : outside;
}

/** The first layer of air above a column. */
static int ground_level(const demo_world_def *def, int x, int z) {
    float hills = 3.0f + 22.0f * noise(def->seed, FIELD_HILLS, x, z, 112) +
                  10.0f * noise(def->seed, FIELD_HILLS + 1, x, z, 43) +
                  3.0f * noise(def->seed, FIELD_HILLS + 2, x, z, 17);
    return (int)(VILLAGE_LEVEL + 0.5f + hills * ease(village_distance(def, x, z), VILLAGE_FADE));
}

static void draw_column(const demo_strip *strip, int x, int z, int level) {
    uint8_t top = DEMO_GRASS, below = DEMO_DIRT;
    if (level <= BEACH_LEVEL) {
        top = below = DEMO_SAND;
    } else if (level >= ROCK_LEVEL) {
        top = level >= SNOW_LEVEL ? DEMO_SNOW : DEMO_STONE;
        below = DEMO_STONE;
    }
    strip_row(strip, level - 1, z)[x] = top;
    for (int y = level - SOIL_DEPTH; y < level - 1; y++) {
        strip_row(strip, y, z)[x] = below;
    }
}

/** Two noise fields down one lattice column. Tunnels run where both are near zero. */
typedef struct cave_column {
    float first[CAVE_LEVELS], second[CAVE_LEVELS];
} cave_column;

static cave_column cave_column_at(uint64_t seed, int x, int z) {
    cave_column column;
    int i = x / CAVE_WIDTH, k = z / CAVE_WIDTH;
    float share = (float)(z % CAVE_WIDTH) / CAVE_WIDTH;
    for (int j = 0; j < CAVE_LEVELS; j++) {
        int second = FIELD_SECOND_CAVE + j;
        column.first[j] =
            blend(lattice_value(seed, i, j, k), lattice_value(seed, i, j, k + 1), share);
        column.second[j] =
            blend(lattice_value(seed, i, second, k), lattice_value(seed, i, second, k + 1), share);
    }
    return column;
}

static float cave_field_at(const float *levels, int y) {
    return blend(levels[y / CAVE_HEIGHT], levels[y / CAVE_HEIGHT + 1],
                 (float)(y % CAVE_HEIGHT) / CAVE_HEIGHT);
}

/** Hollows out the cells below `roofs`, between two lattice columns. */
static void carve_caves(const demo_strip *strip, int x, int z, const int *roofs, int highest) {
    const float squared_radius = 0.014f;
    cave_column left = cave_column_at(strip->def.seed, x, z);
    cave_column right = cave_column_at(strip->def.seed, x + CAVE_WIDTH, z);
    for (int y = 2; y < highest; y++) {
        float first_left = cave_field_at(left.first, y),
              first_right = cave_field_at(right.first, y);
        float second_left = cave_field_at(left.second, y);
        float second_right = cave_field_at(right.second, y);
        uint8_t *row = strip_row(strip, y, z) + x;
        for (int i = 0; i < CAVE_WIDTH; i++) {
            float first = blend(first_left, first_right, (float)i / CAVE_WIDTH);
            float second = blend(second_left, second_right, (float)i / CAVE_WIDTH);
            bool hollow = (first * first + second * second < squared_radius) & (y < roofs[i]);
            row[i] = hollow ? TUFF_AIR : row[i];
        }
    }
}

/** Draws CAVE_WIDTH columns along X. */
static void draw_ground(const demo_strip *strip, int x, int z) {
    int levels[CAVE_WIDTH], roofs[CAVE_WIDTH], highest = 0;
    for (int i = 0; i < CAVE_WIDTH; i++) {
        levels[i] = ground_level(&strip->def, x + i, z);
        highest = levels[i] > highest ? levels[i] : highest;
        bool may_open = village_distance(&strip->def, x + i, z) == VILLAGE_FADE;
        roofs[i] = may_open ? levels[i] : levels[i] - 2 * SOIL_DEPTH;
    }
    for (int y = 0; y < highest; y++) {
        uint8_t *row = strip_row(strip, y, z) + x;
        for (int i = 0; i < CAVE_WIDTH; i++) {
            row[i] = y < levels[i] ? DEMO_STONE : TUFF_AIR;
        }
    }
    for (int i = 0; i < CAVE_WIDTH; i++) {
        draw_column(strip, x + i, z, levels[i]);
    }
    carve_caves(strip, x, z, roofs, highest);
}

static void plant_tree(const demo_strip *strip, int square_x, int square_z) {
    const demo_world_def *def = &strip->def;
    demo_pen pen = {.strip = strip,
                    .random = demo_state_at(def->seed, square_x, FIELD_TREES, square_z)};
    pen.x = square_x * TREE_SPACING + demo_next_below(&pen.random, TREE_SPACING - 2);
    pen.z = square_z * TREE_SPACING + demo_next_below(&pen.random, TREE_SPACING - 2);
    pen.y = ground_level(def, pen.x, pen.z);
    float chance = 0.25f + 0.6f * noise(def->seed, FIELD_FOREST, pen.x, pen.z, 60);
    if (demo_next_unit(&pen.random) < chance && pen.y > BEACH_LEVEL && pen.y < ROCK_LEVEL &&
        village_distance(def, pen.x, pen.z) > 3) {
        bool high = pen.y + demo_next_below(&pen.random, 8) > CONIFER_LEVEL;
        demo_draw_tree(&pen, high ? DEMO_NEEDLES : DEMO_LEAVES);
    }
}

void demo_draw_terrain(const demo_strip *strip) {
    int size = strip->def.size, end_z = strip->first_z + STRIP_DEPTH;
    memset(strip->ids, TUFF_AIR, (size_t)size * DEMO_HEIGHT * STRIP_DEPTH);
    for (int z = strip->first_z; z < end_z; z++) {
        for (int x = 0; x < size; x += CAVE_WIDTH) {
            draw_ground(strip, x, z);
        }
    }
    int first_square = strip->first_z > 0 ? strip->first_z / TREE_SPACING - 1 : 0;
    for (int k = first_square; k <= end_z / TREE_SPACING + 1; k++) {
        for (int i = 0; i < size / TREE_SPACING; i++) {
            plant_tree(strip, i, k);
        }
    }
}
