#include "oracle/bytecode.h"

#include <stdlib.h>
#include <string.h>

enum { HIT = -1, MISS = -2 };

/** Successors are byte offsets, HIT or MISS. */
typedef struct instruction {
    bool is_test;
    vec normal;
    double distance;
    long above, below;
} instruction;

static uint32_t read_number(const uint8_t *program, long *at, int bytes) {
    uint32_t number = 0;
    while (bytes-- > 0) {
        number = number << 8 | program[(*at)++];
    }
    return number;
}

static double read_float(const uint8_t *program, long *at) {
    uint32_t bits = read_number(program, at, 4);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static const char *axes_of(uint32_t type) {
    static const struct {
        uint32_t type;
        const char *axes;
    } tests[] = {{0, "xyz"},    {1, "xy"},     {2, "yz"},    {3, "xz"},
                 {0x1000, "x"}, {0x1400, "y"}, {0x1800, "z"}};
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        if (tests[i].type == type) {
            return tests[i].axes;
        }
    }
    return NULL;
}

static instruction decode(const uint8_t *program, long at) {
    uint32_t word = read_number(program, &at, 2), jump = 0;
    const char *axes = axes_of(word & 0x1FFF);
    if (!axes) {
        return (instruction){.below = (word & 0x1FFF) == 0x0803 ? HIT : MISS};
    }
    bool jumps = !(word & 0x8000), jump_is_last = word & 0x2000;
    instruction test = {.is_test = true};
    if (jumps && !jump_is_last) {
        jump = read_number(program, &at, 2);
    }
    for (const char *axis = axes; *axis; axis++) {
        test.normal.v[*axis - 'x'] = axes[1] ? read_float(program, &at) : 1;
    }
    test.distance = read_float(program, &at);
    if (jumps && jump_is_last) {
        jump = read_number(program, &at, 2);
    }
    test.above = jumps ? at + (long)jump : HIT;
    test.below = word & 0x4000 ? HIT : at;
    return test;
}

bool bytecode_holds(const uint8_t *program, vec point) {
    long at = 0;
    while (at >= 0) {
        instruction step = decode(program, at);
        at = step.is_test && vec_dot(step.normal, point) > step.distance ? step.above : step.below;
    }
    return at == HIT;
}

static void follow(const uint8_t *program, long at, hull *path, oracle_solid *out) {
    if (at == HIT) {
        if (out->count == SOLID_MAX_PIECES) {
            abort();
        }
        out->hulls[out->count] = *path;
        out->count += convex_from_hull(&out->hulls[out->count], &out->pieces[out->count]);
    }
    if (at < 0) {
        return;
    }
    instruction step = decode(program, at);
    if (!step.is_test) {
        follow(program, step.below, path, out);
        return;
    }
    if (path->plane_count == HULL_MAX_PLANES) {
        abort();
    }
    half_space *side = &path->planes[path->plane_count++];
    *side = (half_space){vec_unit(step.normal), step.distance / vec_length(step.normal)};
    follow(program, step.below, path, out);
    *side = (half_space){vec_scale(side->normal, -1), -side->distance};
    follow(program, step.above, path, out);
    path->plane_count--;
}

void bytecode_cut(const uint8_t *program, vec min, vec max, oracle_solid *out) {
    hull path = {0};
    for (int axis = 0; axis < 3; axis++) {
        path.planes[path.plane_count++] = (half_space){vec_axis(axis, 1), max.v[axis]};
        path.planes[path.plane_count++] = (half_space){vec_axis(axis, -1), -min.v[axis]};
    }
    *out = (oracle_solid){.hulls = malloc(SOLID_MAX_PIECES * sizeof(hull))};
    if (!out->hulls) {
        abort();
    }
    follow(program, 0, &path, out);
}
