/* What the generator's files share. */
#ifndef TUFF_DEMO_GENERATE_PARTS_H
#define TUFF_DEMO_GENERATE_PARTS_H

#include "demo/generate.h"
#include "demo/generate_random.h"

/** The depth in Z of the part of the world that is drawn at a time: whole chunks of any size. */
#define STRIP_DEPTH 32
/** The first layer of air above the village's ground. */
#define VILLAGE_LEVEL 58

/** A strip across the whole world. What is drawn outside it is dropped, so a tree or house on its
 *  border is simply drawn again for the next strip. */
typedef struct demo_strip {
    demo_world_def def;
    int first_z;
    uint8_t *ids; /**< In Y, Z, X order. */
} demo_strip;

static inline uint8_t *strip_row(const demo_strip *strip, int y, int z) {
    return strip->ids + (size_t)(y * STRIP_DEPTH + z - strip->first_z) * (size_t)strip->def.size;
}

/** Draws around a point of its own, turned by quarter turns about Y. */
typedef struct demo_pen {
    const demo_strip *strip;
    int x, y, z;
    int turns;
    uint64_t random;
} demo_pen;

/** Sets the cells between two corners, both included. Types that face a way turn with the pen. */
void demo_draw_box(const demo_pen *pen, int x0, int y0, int z0, int x1, int y1, int z1, int id);
void demo_draw_cell(const demo_pen *pen, int x, int y, int z, int id);
/** A tree whose trunk starts at the pen. Needles make a conifer. It reaches 3 cells sideways. */
void demo_draw_tree(demo_pen *pen, int foliage);

tuff_status demo_define_blocks(tuff_context *context, tuff_blocks *blocks);
/** Overwrites the strip with hills, caves and trees. */
void demo_draw_terrain(const demo_strip *strip);
void demo_draw_village(const demo_strip *strip);

#endif
