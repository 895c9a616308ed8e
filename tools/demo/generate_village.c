/* The village: a grid of plots between paths. A plot is drawn around its centre, with its front
 * towards -Z and layer 0 the first above the ground, and is then turned at random. */
#include <stdlib.h>

#include "demo/generate_parts.h"

#define PLOT_PITCH 16
/** A plot's cells run from -PLOT_REACH to PLOT_REACH; the rest of the pitch is path. */
#define PLOT_REACH 6
#define TALLEST_BUILDING 21
#define FIELD_PLOTS 300

/* Added to a type that faces a way. */
enum { TO_BACK = 0, TO_RIGHT = 1, TO_FRONT = 2, TO_LEFT = 3 };

typedef struct roofing {
    int slope, ridge;
} roofing;

static const roofing tiles = {DEMO_TILE_RAMP, DEMO_TILE_SLAB};
static const roofing slates = {DEMO_SLATE_RAMP, DEMO_SLATE_SLAB};
static const roofing thatch = {DEMO_THATCH_STAIRS, DEMO_THATCH_SLAB};

static int choose(demo_pen *pen, int count) {
    return demo_next_below(&pen->random, count);
}

static demo_pen turned(const demo_pen *pen, int turns) {
    demo_pen copy = *pen;
    copy.turns += turns;
    return copy;
}

/** A gabled roof with its ridge along X, and eaves one cell beyond the walls. */
static void draw_roof(const demo_pen *pen, int width, int depth, int y, roofing roof, int gable) {
    for (int z = depth + 1; z > 0; z--, y++) {
        demo_draw_box(pen, -width, y, 1 - z, width, y, z - 1, gable);
        demo_draw_box(pen, -width - 1, y, -z, width + 1, y, -z, roof.slope + TO_BACK);
        demo_draw_box(pen, -width - 1, y, z, width + 1, y, z, roof.slope + TO_FRONT);
    }
    demo_draw_box(pen, -width - 1, y, 0, width + 1, y, 0, roof.ridge);
}

/** A square of fence with a gate at the front. */
static void draw_fence(const demo_pen *pen, int reach, int y) {
    for (int side = 0; side < 4; side++) {
        demo_pen facing = turned(pen, side);
        demo_draw_box(&facing, 1 - reach, y, reach, reach - 1, y, reach, DEMO_FENCE);
        demo_draw_cell(&facing, reach, y, reach, DEMO_FENCE_CORNER);
    }
    demo_draw_box(pen, -1, y, -reach, 1, y, -reach, TUFF_AIR);
}

static void draw_lamp(const demo_pen *pen, int x, int z) {
    demo_draw_box(pen, x, 0, z, x, 2, z, DEMO_POST);
    demo_draw_cell(pen, x, 3, z, DEMO_LANTERN);
}

/** One timber-framed wall of one storey, at the back. */
static void draw_wall(const demo_pen *pen, int width, int depth, int y) {
    demo_draw_box(pen, -width, y, depth, width, y + 2, depth, DEMO_PLASTER);
    demo_draw_box(pen, -width, y, depth, -width, y + 2, depth, DEMO_LOG);
    demo_draw_box(pen, width, y, depth, width, y + 2, depth, DEMO_LOG);
    demo_draw_box(pen, -width, y + 3, depth, width, y + 3, depth, DEMO_LOG);
    for (int x = 2 - width; x <= width - 2; x += 2) {
        demo_draw_cell(pen, x, y + 1, depth, DEMO_PANE);
    }
}

static void draw_house(demo_pen *pen) {
    const roofing roofs[] = {tiles, tiles, slates, thatch};
    int width = 3 + choose(pen, 2);
    int depth = 2 + choose(pen, 2);
    int storeys = choose(pen, 3) == 0 ? 2 : 1, eaves = 4 * storeys;
    demo_draw_box(pen, -width, 0, -depth, width, 0, depth, DEMO_COBBLES);
    for (int wall = 0; wall < 4 * storeys; wall++) {
        demo_pen facing = turned(pen, wall);
        bool gable = wall % 2;
        draw_wall(&facing, gable ? depth : width, gable ? width : depth, 1 + wall / 4 * 4);
    }
    draw_roof(pen, width, depth, eaves, roofs[choose(pen, 4)], DEMO_PLASTER);
    demo_draw_box(pen, width - 1, eaves, 1, width - 1, eaves + depth + 1, 1, DEMO_BRICKS);
    demo_draw_cell(pen, width - 1, eaves + depth + 2, 1, DEMO_COBBLE_SLAB);
    demo_draw_box(pen, 0, 1, -depth, 0, 2, -depth, TUFF_AIR);
    demo_draw_box(pen, -1, 0, -depth - 1, 1, 0, -depth - 1, DEMO_STAIRS + TO_BACK);
    demo_draw_box(pen, 0, -1, -PLOT_REACH, 0, -1, -depth - 2, DEMO_PATH);
    if (choose(pen, 2) == 0) {
        draw_fence(pen, PLOT_REACH, 0);
    } else {
        demo_draw_box(pen, 2, 0, -PLOT_REACH, PLOT_REACH - 1, 0, -PLOT_REACH, DEMO_LEAVES);
        demo_draw_box(pen, -PLOT_REACH, 0, -depth, -width - 1, 0, depth, DEMO_PLANK_SLAB);
        draw_lamp(pen, -PLOT_REACH, -PLOT_REACH);
    }
}

static void draw_tower(demo_pen *pen) {
    int height = 10 + choose(pen, 4);
    demo_draw_box(pen, -4, 0, -4, 4, 0, 4, DEMO_COBBLE_SLAB);
    demo_draw_box(pen, -2, 0, -2, 2, height - 1, 2, DEMO_COBBLES);
    demo_draw_box(pen, -3, height, -3, 3, height, 3, DEMO_PLANKS);
    draw_fence(pen, 3, height + 1);
    for (int side = 0; side < 4; side++) {
        demo_pen facing = turned(pen, side);
        demo_draw_box(&facing, -2, 0, -3, 2, 0, -3, DEMO_COBBLES);
        demo_draw_box(&facing, -2, 1, -3, 2, 1, -3, DEMO_RAMP + TO_BACK);
        demo_draw_box(&facing, 0, height - 4, 2, 0, height - 3, 2, DEMO_PANE);
        demo_draw_box(&facing, 2, height + 1, 2, 2, height + 4, 2, DEMO_LOG);
    }
    demo_draw_box(pen, 0, 0, -2, 0, height, -2, DEMO_COBBLES);
    demo_draw_box(pen, 0, 0, -3, 0, height, -3, DEMO_LADDER + TO_BACK);
    draw_roof(pen, 2, 2, height + 4, slates, DEMO_PLANKS);
}

static void draw_field(demo_pen *pen) {
    demo_draw_box(pen, -5, -1, -4, 5, -1, 5, DEMO_DIRT);
    for (int side = -1; side <= 1; side += 2) {
        int crop = choose(pen, 3) == 0 ? DEMO_CABBAGE : DEMO_WHEAT;
        demo_draw_box(pen, 3 * side - 1, 0, -3, 3 * side + 1, 0, 4, crop);
    }
    demo_draw_box(pen, 0, -1, -3, 0, -1, 4, DEMO_WATER);
    draw_fence(pen, PLOT_REACH, 0);
}

static void draw_pond(demo_pen *pen) {
    for (int z = -PLOT_REACH; z <= PLOT_REACH; z++) {
        for (int x = -PLOT_REACH; x <= PLOT_REACH; x++) {
            int spread = x * x + 2 * z * z;
            if (spread <= 58) {
                demo_draw_box(pen, x, -2, z, x, -1, z, DEMO_SAND);
            }
            if (spread <= 35) {
                demo_draw_cell(pen, x, -1, z, DEMO_WATER);
            }
        }
    }
    for (int end = 0; end < 4; end += 2) {
        demo_pen facing = turned(pen, end);
        demo_draw_box(&facing, -1, 0, -5, 1, 0, -5, DEMO_GENTLE_RAMP_FOOT + TO_BACK);
        demo_draw_box(&facing, -1, 0, -4, 1, 0, -4, DEMO_GENTLE_RAMP_HEAD + TO_BACK);
        demo_draw_box(&facing, 0, 0, -3, 1, 0, 3, DEMO_PLANKS);
        demo_draw_box(&facing, 1, 1, -3, 1, 1, 3, DEMO_FENCE + TO_RIGHT);
    }
    draw_lamp(pen, PLOT_REACH, PLOT_REACH);
}

/** A raised square with stairs on two sides, ramps on the others, and a tree on top. */
static void draw_terrace(demo_pen *pen) {
    for (int y = 0; y < 2; y++) {
        int reach = 4 - y;
        demo_draw_box(pen, -reach, y, -reach, reach, y, reach, DEMO_COBBLES);
        for (int side = 0; side < 4; side++) {
            demo_pen facing = turned(pen, side);
            demo_draw_box(&facing, -2, y, -reach - 1, 2, y, -reach - 1,
                          (side % 2 ? DEMO_RAMP : DEMO_STAIRS) + TO_BACK);
        }
    }
    demo_draw_box(pen, -1, 1, -1, 1, 1, 1, DEMO_GRASS);
    demo_pen top = *pen;
    top.y += 2;
    demo_draw_tree(&top, DEMO_BLOSSOM);
}

static void draw_orchard(demo_pen *pen) {
    for (int tree = 0; tree < 3; tree++) {
        demo_pen spot = *pen;
        spot.x += tree == 2 ? 0 : 6 * tree - 3;
        spot.z += tree == 2 ? 3 : -3;
        demo_draw_tree(&spot, choose(pen, 3) == 0 ? DEMO_BLOSSOM : DEMO_LEAVES);
        pen->random = spot.random + 1;
    }
}

/** The square in the middle: a roofed well, benches and lamps. */
static void draw_square(demo_pen *pen) {
    demo_draw_box(pen, -PLOT_REACH, -1, -PLOT_REACH, PLOT_REACH, -1, PLOT_REACH, DEMO_COBBLES);
    demo_draw_box(pen, -3, 0, -3, 3, 0, 3, DEMO_COBBLE_SLAB);
    demo_draw_box(pen, -2, 0, -2, 2, 0, 2, DEMO_BRICKS);
    demo_draw_box(pen, -1, 0, -1, 1, 0, 1, DEMO_WATER);
    for (int side = 0; side < 4; side++) {
        demo_pen facing = turned(pen, side);
        demo_draw_box(&facing, 2, 1, 2, 2, 3, 2, DEMO_POST);
        demo_draw_box(&facing, 2, 0, PLOT_REACH, 4, 0, PLOT_REACH, DEMO_STAIRS + TO_BACK);
        draw_lamp(&facing, PLOT_REACH, PLOT_REACH);
    }
    draw_roof(pen, 1, 1, 4, tiles, DEMO_PLANKS);
}

typedef void (*plot_drawer)(demo_pen *pen);

/** The plots around the square are fixed, so that a small village has one of everything. */
static plot_drawer plot_kind(demo_pen *pen, int x, int z) {
    static const plot_drawer middle[3][3] = {{draw_tower, draw_house, draw_terrace},
                                             {draw_house, draw_square, draw_house},
                                             {draw_field, draw_house, draw_pond}};
    static const plot_drawer others[] = {
        draw_house, draw_house, draw_house, draw_house,   draw_house,   draw_house,
        draw_house, draw_house, draw_house, draw_field,   draw_field,   draw_field,
        draw_pond,  draw_pond,  draw_tower, draw_terrace, draw_orchard, draw_orchard};
    if (abs(x) <= 1 && abs(z) <= 1) {
        return middle[z + 1][x + 1];
    }
    return others[choose(pen, (int)(sizeof others / sizeof *others))];
}

static void draw_plot(demo_pen *pen, int x, int z) {
    const int edge = PLOT_PITCH / 2;
    demo_draw_box(pen, -edge, -1, -edge, edge, -1, edge, DEMO_PATH);
    demo_draw_box(pen, -PLOT_REACH, -1, -PLOT_REACH, PLOT_REACH, -1, PLOT_REACH, DEMO_GRASS);
    pen->turns = choose(pen, 4);
    plot_kind(pen, x, z)(pen);
}

bool demo_village_bounds(const demo_world_def *def, tuff_cell *min, tuff_cell *max) {
    int side = def->village_size / PLOT_PITCH * PLOT_PITCH, first = (def->size - side) / 2;
    *min = (tuff_cell){first, VILLAGE_LEVEL - 1, first};
    *max = (tuff_cell){first + side - 1, VILLAGE_LEVEL + TALLEST_BUILDING - 1, first + side - 1};
    return side > 0;
}

void demo_draw_village(const demo_strip *strip) {
    const demo_world_def *def = &strip->def;
    int plots = def->village_size / PLOT_PITCH;
    int first_center = (def->size - (plots - 1) * PLOT_PITCH) / 2;
    for (int k = 0; k < plots; k++) {
        int z = first_center + k * PLOT_PITCH;
        if (z + PLOT_PITCH < strip->first_z || z - PLOT_PITCH > strip->first_z + STRIP_DEPTH) {
            continue;
        }
        for (int i = 0; i < plots; i++) {
            uint64_t random = demo_state_at(def->seed, i, FIELD_PLOTS, k);
            demo_pen pen = {strip, first_center + i * PLOT_PITCH, VILLAGE_LEVEL, z, 0, random};
            draw_plot(&pen, i - plots / 2, k - plots / 2);
        }
    }
}
