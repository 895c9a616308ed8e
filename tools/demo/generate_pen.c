/* Draws boxes and trees into a strip. */
#include "demo/generate_parts.h"

static int turned_id(int id, int turns) {
    if (id < DEMO_STAIRS) {
        return id;
    }
    int facing = (id - DEMO_STAIRS) % 4;
    return id - facing + (facing + turns) % 4;
}

void demo_draw_cell(const demo_pen *pen, int x, int y, int z, int id) {
    for (int turn = 0; turn < pen->turns % 4; turn++) {
        int old_x = x;
        x = z;
        z = -old_x;
    }
    x += pen->x;
    y += pen->y;
    z += pen->z;
    const demo_strip *strip = pen->strip;
    if (x >= 0 && x < strip->def.size && y >= 0 && y < DEMO_HEIGHT && z >= strip->first_z &&
        z < strip->first_z + STRIP_DEPTH) {
        strip_row(strip, y, z)[x] = (uint8_t)turned_id(id, pen->turns);
    }
}

void demo_draw_box(const demo_pen *pen, int x0, int y0, int z0, int x1, int y1, int z1, int id) {
    for (int y = y0; y <= y1; y++) {
        for (int z = z0; z <= z1; z++) {
            for (int x = x0; x <= x1; x++) {
                demo_draw_cell(pen, x, y, z, id);
            }
        }
    }
}

/** A level disc of the cells whose squared distance from the pen is at most `limit`. */
static void draw_disc(const demo_pen *pen, int y, int limit, int id) {
    for (int z = -3; z <= 3; z++) {
        for (int x = -3; x <= 3; x++) {
            if (x * x + z * z <= limit) {
                demo_draw_cell(pen, x, y, z, id);
            }
        }
    }
}

void demo_draw_tree(demo_pen *pen, int foliage) {
    static const int crowns[3][8] = {
        {8, 2, 5, 1, 2, 1, 0, -1}, {5, 5, 2, 1, -1, -1, -1, -1}, {5, 10, 10, 5, 2, -1, -1, -1}};
    const int *crown = crowns[foliage == DEMO_NEEDLES ? 0 : 1 + demo_next_below(&pen->random, 2)];
    int trunk = 2 + demo_next_below(&pen->random, 3);
    for (int layer = 0; layer < 8; layer++) {
        draw_disc(pen, trunk + layer, crown[layer], foliage);
    }
    demo_draw_box(pen, 0, -1, 0, 0, trunk, 0, DEMO_LOG);
}
