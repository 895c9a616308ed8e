/* The colours of blocks, entities and shapes. */
#include "cli/hash.h"
#include "cli/picture/parts.h"
#include "demo/generate.h"

enum { SHAPE_RGB = 0xD9A066, PLAIN_RGB = 0xA9A49A, WATER_RGB = 0x3F76E4, AREA_RGB = 0xFFD23C };

typedef struct word_color {
    const char *word;
    uint32_t rgb;
} word_color;

/** A schematic has names but no colours. The first entry found in a name, as whole words, wins. */
static const word_color word_colors[] = {
    {"water", WATER_RGB},        {"lava", 0xFF7A14},          {"cherry_leaves", 0xEBB0C8},
    {"leaves", 0x4C8A36},        {"vine", 0x4C8A36},          {"grass", 0x74A84A},
    {"moss", 0x62823A},          {"mossy", 0x75826A},         {"cactus", 0x588A34},
    {"nether_brick", 0x452228},  {"nether_bricks", 0x452228}, {"red_sand", 0xBE6A2A},
    {"red_sandstone", 0xBE6A2A}, {"light_blue", 0x5AB0DA},    {"light_gray", 0x9A9A94},
    {"ice", 0x9ABCF4},           {"white", 0xEAECEC},         {"orange", 0xE87A22},
    {"magenta", 0xBC4CB4},       {"yellow", 0xF2C630},        {"lime", 0x74B828},
    {"pink", 0xEC90AC},          {"gray", 0x52565A},          {"cyan", 0x228C94},
    {"purple", 0x7C34AC},        {"blue", 0x3C44A4},          {"brown", 0x78502E},
    {"green", 0x58702A},         {"red", 0xA8302A},           {"black", 0x26262C},
    {"glass", 0xBADCE6},         {"dark_oak", 0x6E4C2C},      {"spruce", 0x9C7444},
    {"birch", 0xCCBC84},         {"jungle", 0xA67A54},        {"acacia", 0xB06038},
    {"mangrove", 0x7C3A34},      {"cherry", 0xE0B0A8},        {"bamboo", 0xBCB052},
    {"crimson", 0x74364C},       {"warped", 0x307268},        {"log", 0x745A36},
    {"oak", 0xC49E62},           {"chest", 0xA87A34},         {"barrel", 0x8A6840},
    {"bookshelf", 0x8A6840},     {"ladder", 0x8A6840},        {"table", 0x8A6840},
    {"dirt", 0x8A6446},          {"farmland", 0x6A482C},      {"podzol", 0x64462A},
    {"mud", 0x86684E},           {"sand", 0xDCD0A4},          {"sandstone", 0xD8CA98},
    {"snow", 0xF4F8FA},          {"quartz", 0xECE6DE},        {"calcite", 0xDEE0DC},
    {"diorite", 0xC4C4C4},       {"granite", 0x9C6C5A},       {"deepslate", 0x505056},
    {"blackstone", 0x38323A},    {"basalt", 0x505056},        {"bedrock", 0x484848},
    {"obsidian", 0x241C34},      {"netherrack", 0x743232},    {"prismarine", 0x62A298},
    {"stone", 0x8C8C8C},         {"cobblestone", 0x808080},   {"andesite", 0x909092},
    {"gravel", 0x8C8684},        {"ore", 0x868482},           {"brick", 0xA05C4A},
    {"bricks", 0xA05C4A},        {"terracotta", 0xA06448},    {"clay", 0xA2A8B4},
    {"copper", 0xC07052},        {"iron", 0xC8C8C8},          {"gold", 0xF4D040},
    {"hay", 0xC4A430},           {"pumpkin", 0xD07C1E},       {"lantern", 0xF4C468},
    {"glowstone", 0xF4C468},
};

static bool has_word(const char *name, const char *word) {
    size_t end = strcspn(name, "["), length = strlen(word);
    for (size_t at = 0; at < end; at += strcspn(name + at, "_:[") + 1) {
        if (strncmp(name + at, word, length) == 0 && strchr("_[", name[at + length])) {
            return true;
        }
    }
    return false;
}

static uint32_t block_rgb(const tuff_scene *scene, tuff_block id) {
    uint32_t rgb;
    if (!scene) {
        return demo_block_color(id);
    }
    if (tuff_scene_block_color(scene, id, &rgb)) {
        return rgb;
    }
    const char *name = tuff_scene_block_name(scene, id);
    for (size_t i = 0; name && i < CLI_COUNT(word_colors); i++) {
        if (has_word(name, word_colors[i].word)) {
            return word_colors[i].rgb;
        }
    }
    return PLAIN_RGB;
}

static tuff_entity_kind kind_of(const tuff_entities *entities, tuff_entity id) {
    size_t row = 0;
    tuff_entities_find(entities, id, &row);
    return (tuff_entity_kind)tuff_entities_view(entities).kind[row];
}

static uint32_t entity_rgb(const tuff_entities *entities, tuff_entity id) {
    static const uint32_t movers[] = {0xE2483C, 0x2F78DC, 0xF29A2E, 0x9452CC, 0x22B2AA, 0xEC6CA4};
    switch (kind_of(entities, id)) {
    case TUFF_ENTITY_SOLID:
        return PLAIN_RGB;
    case TUFF_ENTITY_AREA:
        return AREA_RGB;
    default:
        return movers[id % CLI_COUNT(movers)];
    }
}

color color_from_rgb(uint32_t rgb) {
    /* A gamma of 2, which a square root undoes. */
    color level = scaled((color){rgb >> 16 & 255, rgb >> 8 & 255, rgb & 255}, 1.0 / 255);
    return (color){level.x * level.x, level.y * level.y, level.z * level.z};
}

/** Sets a fence or stairs off from the planks of the same wood. */
static double shade_of_name(const char *name) {
    return 0.8 + 0.1 * (double)(hash_bytes(0, name, strcspn(name, "[")) % 5);
}

static const block_look *look_of(palette *known, const picture_subject *subject, tuff_block id) {
    block_look *look = &known->looks[id];
    if (!look->known) {
        const char *name = subject->scene ? tuff_scene_block_name(subject->scene, id) : NULL;
        const uint32_t rgb = block_rgb(subject->scene, id);
        const bool guessed = name && !tuff_scene_block_color(subject->scene, id, &(uint32_t){0});
        const bool flooded = name && strstr(name, "waterlogged=true");
        *look = (block_look){
            .known = true,
            .has_sensor = tuff_blocks_get_info(subject->blocks, id).sensor,
            .solid = narrow(scaled(color_from_rgb(rgb), guessed ? shade_of_name(name) : 1)),
            .sensor = narrow(color_from_rgb(flooded ? WATER_RGB : rgb))};
    }
    return look;
}

/** Whether a hit has an entity's colour. The blocks of a solid ship have the world's, if they come
 *  from its table. */
static bool shows_entity(const tracer *rays, size_t row) {
    const picture_subject *subject = rays->subject;
    const tuff_entity id = rays->entity[row];
    return id != TUFF_NO_ENTITY &&
           (rays->block[row] == TUFF_AIR || kind_of(subject->entities, id) == TUFF_ENTITY_AREA ||
            tuff_world_get_blocks(tuff_entities_get_ship(subject->entities, id).grid) !=
                subject->blocks);
}

bool may_be_sensor(palette *known, const tracer *rays, size_t row) {
    const picture_subject *subject = rays->subject;
    if (shows_entity(rays, row)) {
        return kind_of(subject->entities, rays->entity[row]) == TUFF_ENTITY_AREA;
    }
    return !subject->shape && look_of(known, subject, rays->block[row])->has_sensor;
}

color color_of_hit(palette *known, const tracer *rays, size_t row, bool sensor) {
    const picture_subject *subject = rays->subject;
    if (subject->shape) {
        return color_from_rgb(SHAPE_RGB);
    }
    if (shows_entity(rays, row)) {
        return color_from_rgb(entity_rgb(subject->entities, rays->entity[row]));
    }
    const block_look *look = look_of(known, subject, rays->block[row]);
    if (sensor) {
        return widen(look->sensor);
    }
    /* A shade of its own for each cell shows the grid. */
    uint64_t shade = hash_bytes(0, &rays->cell[row], sizeof(tuff_cell)) % 5;
    return scaled(widen(look->solid), 0.95 + 0.025 * (double)shade);
}
