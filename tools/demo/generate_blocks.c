/* The built-in block types: their shapes and colours. */
#include "demo/generate_parts.h"

#define MAX_BOXES 6

/** A type's shape as it faces +Z. With no boxes and no slope it is a cube. */
typedef struct block_form {
    size_t box_count;
    int sixteenths[MAX_BOXES][6]; /**< Each box's lowest corner, then its highest. */
    float rise, foot;             /**< A ramp's top is at `foot + rise * z`. */
} block_form;

static const block_form cube = {0};
static const block_form slab = {.box_count = 1, .sixteenths = {{0, 0, 0, 16, 8, 16}}};
static const block_form post = {.box_count = 1, .sixteenths = {{6, 0, 6, 10, 16, 10}}};
static const block_form lantern = {.box_count = 1, .sixteenths = {{4, 0, 4, 12, 9, 12}}};
static const block_form wheat = {.box_count = 2,
                                 .sixteenths = {{2, 0, 3, 6, 9, 13}, {10, 0, 3, 14, 8, 13}}};
static const block_form cabbage = {.box_count = 1, .sixteenths = {{3, 0, 3, 13, 7, 13}}};
static const block_form water = {.box_count = 1, .sixteenths = {{0, 0, 0, 16, 14, 16}}};
static const block_form stairs = {.box_count = 2,
                                  .sixteenths = {{0, 0, 0, 16, 8, 16}, {0, 8, 8, 16, 16, 16}}};
static const block_form ramp = {.rise = 1.0f};
static const block_form gentle_foot = {.rise = 0.5f};
static const block_form gentle_head = {.rise = 0.5f, .foot = 0.5f};
static const block_form pane = {.box_count = 1, .sixteenths = {{0, 0, 7, 16, 16, 9}}};
static const block_form fence = {
    .box_count = 3,
    .sixteenths = {{6, 0, 6, 10, 24, 10}, {0, 7, 7, 16, 10, 9}, {0, 17, 7, 16, 20, 9}}};
static const block_form fence_corner = {.box_count = 5,
                                        .sixteenths = {{6, 0, 6, 10, 24, 10},
                                                       {0, 7, 7, 6, 10, 9},
                                                       {0, 17, 7, 6, 20, 9},
                                                       {7, 7, 0, 9, 10, 6},
                                                       {7, 17, 0, 9, 20, 6}}};
static const block_form ladder = {.box_count = 4,
                                  .sixteenths = {{2, 0, 13, 4, 16, 16},
                                                 {12, 0, 13, 14, 16, 16},
                                                 {4, 3, 13, 12, 5, 16},
                                                 {4, 11, 13, 12, 13, 16}}};
static const int ladder_reach[6] = {2, 0, 12, 14, 16, 16};

static const struct {
    const block_form *form;
    uint32_t color;
} types[DEMO_BLOCK_COUNT] = {
    [DEMO_STONE] = {&cube, 0x8D8F94},
    [DEMO_DIRT] = {&cube, 0x8A6644},
    [DEMO_GRASS] = {&cube, 0x7DB356},
    [DEMO_SAND] = {&cube, 0xE0D29B},
    [DEMO_SNOW] = {&cube, 0xF2F5F8},
    [DEMO_LOG] = {&cube, 0x644629},
    [DEMO_LEAVES] = {&cube, 0x4C9440},
    [DEMO_NEEDLES] = {&cube, 0x326B48},
    [DEMO_BLOSSOM] = {&cube, 0xEDAFC4},
    [DEMO_PLANKS] = {&cube, 0xC29A60},
    [DEMO_PLASTER] = {&cube, 0xF1E7D0},
    [DEMO_COBBLES] = {&cube, 0xA7A59E},
    [DEMO_PATH] = {&cube, 0xCDB98F},
    [DEMO_BRICKS] = {&cube, 0xA65B45},
    [DEMO_PLANK_SLAB] = {&slab, 0xC29A60},
    [DEMO_COBBLE_SLAB] = {&slab, 0xB8B6AE},
    [DEMO_TILE_SLAB] = {&slab, 0xA8402F},
    [DEMO_SLATE_SLAB] = {&slab, 0x475C7A},
    [DEMO_THATCH_SLAB] = {&slab, 0xC49C45},
    [DEMO_POST] = {&post, 0x644629},
    [DEMO_LANTERN] = {&lantern, 0xFFD966},
    [DEMO_WHEAT] = {&wheat, 0xE3C552},
    [DEMO_CABBAGE] = {&cabbage, 0x62B04A},
    [DEMO_WATER] = {&water, 0x4A94D6},
    [DEMO_STAIRS] = {&stairs, 0xB8B6AE},
    [DEMO_THATCH_STAIRS] = {&stairs, 0xD9B458},
    [DEMO_RAMP] = {&ramp, 0xB8B6AE},
    [DEMO_TILE_RAMP] = {&ramp, 0xC9553D},
    [DEMO_SLATE_RAMP] = {&ramp, 0x5C769B},
    [DEMO_GENTLE_RAMP_FOOT] = {&gentle_foot, 0xC29A60},
    [DEMO_GENTLE_RAMP_HEAD] = {&gentle_head, 0xC29A60},
    [DEMO_FENCE] = {&fence, 0x9C7443},
    [DEMO_FENCE_CORNER] = {&fence_corner, 0x9C7443},
    [DEMO_PANE] = {&pane, 0x8FC6E0},
    [DEMO_LADDER] = {&ladder, 0x7A5630},
};

static int facing_of(tuff_block id) {
    return id < DEMO_STAIRS ? 0 : (id - DEMO_STAIRS) % 4;
}

static const block_form *form_of(tuff_block id) {
    return types[id - facing_of(id)].form;
}

uint32_t demo_block_color(tuff_block id) {
    return id < DEMO_BLOCK_COUNT ? types[id - facing_of(id)].color : types[DEMO_STONE].color;
}

bool demo_block_slope(tuff_block id, tuff_plane *plane) {
    if (id == TUFF_AIR || id >= DEMO_BLOCK_COUNT || form_of(id)->rise == 0.0f) {
        return false;
    }
    *plane = (tuff_plane){{0.0f, 1.0f, -form_of(id)->rise}, form_of(id)->foot};
    /* A quarter turn takes the cell's point (x, z) to (z, 1 - x). */
    for (int turn = 0; turn < facing_of(id); turn++) {
        tuff_vec3 normal = plane->normal;
        *plane = (tuff_plane){{normal.z, normal.y, -normal.x}, plane->distance - normal.x};
    }
    return true;
}

static tuff_bounds turned_box(const int sixteenths[6], int turns) {
    float corners[6];
    for (int i = 0; i < 6; i++) {
        corners[i] = (float)sixteenths[i] / 16.0f;
    }
    tuff_bounds box = {{corners[0], corners[1], corners[2]}, {corners[3], corners[4], corners[5]}};
    for (int turn = 0; turn < turns; turn++) {
        box = (tuff_bounds){{box.min.z, box.min.y, 1.0f - box.max.x},
                            {box.max.z, box.max.y, 1.0f - box.min.x}};
    }
    return box;
}

static tuff_status define_ramp(tuff_context *context, tuff_blocks *blocks, tuff_block id,
                               tuff_plane slope) {
    tuff_shape *shape = NULL;
    tuff_status status = tuff_shape_from_planes(context, &slope, 1, &shape);
    if (status == TUFF_OK) {
        tuff_part part = tuff_default_part();
        part.form = TUFF_PART_SHAPE;
        part.shape = shape;
        status = tuff_blocks_define(context, blocks, id, &part, 1);
    }
    tuff_shape_destroy(shape);
    return status;
}

static tuff_part boxes_part(const tuff_bounds *boxes, size_t count) {
    tuff_part part = tuff_default_part();
    part.form = count > 0 ? TUFF_PART_BOXES : TUFF_PART_CUBE;
    part.boxes = boxes;
    part.box_count = count;
    return part;
}

static tuff_part as_sensor(tuff_part part, tuff_layers layers) {
    part.sensor = true;
    part.collision_layers = layers;
    return part;
}

static tuff_status define_boxes(tuff_context *context, tuff_blocks *blocks, tuff_block id) {
    const block_form *form = form_of(id);
    tuff_bounds boxes[MAX_BOXES], reach = turned_box(ladder_reach, facing_of(id));
    for (size_t i = 0; i < form->box_count; i++) {
        boxes[i] = turned_box(form->sixteenths[i], facing_of(id));
    }
    tuff_part body = boxes_part(boxes, form->box_count);
    tuff_part parts[2] = {form == &water ? as_sensor(body, DEMO_LAYER_WATER) : body,
                          as_sensor(boxes_part(&reach, 1), DEMO_LAYER_LADDER)};
    return tuff_blocks_define(context, blocks, id, parts, form == &ladder ? 2 : 1);
}

tuff_status demo_define_blocks(tuff_context *context, tuff_blocks *blocks) {
    tuff_status status = TUFF_OK;
    for (tuff_block id = 1; status == TUFF_OK && id < DEMO_BLOCK_COUNT; id++) {
        tuff_plane slope;
        status = demo_block_slope(id, &slope) ? define_ramp(context, blocks, id, slope)
                                              : define_boxes(context, blocks, id);
    }
    return status;
}
