#include "minecraft/releases.h"

static const release_span releases[] = {
    {"1.13", 1519, 8582},
    {"1.13.1 to 1.13.2", 1631, 8599},
    {"1.14 to 1.14.4", 1976, 11271},
    {"1.15 to 1.15.2", 2230, 11337},
    {"1.16 to 1.16.1", 2567, 17104},
    {"1.16.2 to 1.16.5", 2586, 17112},
    {"1.17 to 1.18.2", 2975, 20342},
    {"1.19 to 1.19.2", 3120, 21448},
    {"1.19.3", 3218, 23232},
    {"1.19.4", 3337, 23725},
    {"1.20 to 1.20.1", 3465, 24135},
    {"1.20.2", 3578, 24276},
    {"1.20.3 to 1.20.4", 3700, 26644},
    {"1.20.5 to 1.21.1", 3955, 26684},
    {"1.21.2 to 1.21.3", 4082, 27318},
    {"1.21.4", 4189, 27866},
    {"1.21.5", 4325, 27914},
    {"1.21.6 to 1.21.8", 4440, 27946},
    {"1.21.9 to 1.21.11", 4671, 29671},
    {"26.1 to 26.1.2", 4790, 29873},
};

const release_span *tuff_releases_of_data_version(int data_version) {
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        if (data_version <= releases[i].last_data_version) {
            return &releases[i];
        }
    }
    return NULL;
}

const release_span *tuff_releases_of_state_count(size_t states) {
    for (size_t i = 0; i < COUNT_OF(releases); i++) {
        if (states == releases[i].states) {
            return &releases[i];
        }
    }
    return NULL;
}

/** The other name in the first pair that has this one. */
static span other_name(const char *const (*pairs)[2], size_t count, span name) {
    for (size_t i = 0; i < count * 2; i++) {
        if (tuff_io_is_word(name, pairs[i / 2][i % 2])) {
            return span_of(pairs[i / 2][1 - i % 2]);
        }
    }
    return span_of("");
}

span tuff_other_block_name(span name) {
    static const char *const pairs[][2] = {{"sign", "oak_sign"},
                                           {"wall_sign", "oak_wall_sign"},
                                           {"stone_slab", "smooth_stone_slab"},
                                           {"grass_path", "dirt_path"},
                                           {"grass", "short_grass"},
                                           {"chain", "iron_chain"},
                                           {"cauldron", "water_cauldron"},
                                           {"cauldron", "lava_cauldron"},
                                           {"cauldron", "powder_snow_cauldron"}};
    return other_name(pairs, COUNT_OF(pairs), name);
}

span tuff_other_value_name(span block, span value) {
    /* Before 1.16 a wall's side was only there or not. */
    static const char *const sides[][2] = {{"false", "none"}, {"true", "low"}, {"true", "tall"}};
    bool wall = block.length > 5 && tuff_io_is_word(span_after(block, block.length - 5), "_wall");
    return other_name(sides, wall ? COUNT_OF(sides) : 0, value);
}
