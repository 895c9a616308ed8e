#include "support/program.h"

#include <string.h>

enum {
    HIT_ABOVE = 0x8000,
    HIT_BELOW = 0x4000,
    JUMP_LAST = 0x2000,
    FAIL = 0x0802,
    SUCCEED = 0x0803
};

static void put(program *code, size_t number, int bytes) {
    while (bytes-- > 0) {
        code->bytes[code->size++] = (uint8_t)(number >> 8 * bytes);
    }
}

static void put_float(program *code, float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    put(code, bits, 4);
}

static void append(program *code, const program *tail) {
    memcpy(code->bytes + code->size, tail->bytes, tail->size);
    code->size += tail->size;
}

static program leaf(bool hit) {
    program code = {0};
    put(&code, hit ? SUCCEED : FAIL, 2);
    return code;
}

static bool is_hit(const program *code) {
    return code->size == 2 && code->bytes[1] == (SUCCEED & 0xFF);
}

static program branch(tuff_plane plane, const program *below, const program *above,
                      bool jump_last) {
    const float normal[3] = {plane.normal.x, plane.normal.y, plane.normal.z};
    int left_out = normal[2] == 0 ? 2 : normal[0] == 0 ? 0 : normal[1] == 0 ? 1 : -1;
    static const size_t type_without[] = {2, 3, 1};
    bool jumps = !is_hit(above), goes_on = !is_hit(below);
    program code = {0};
    put(&code,
        (left_out < 0 ? 0 : type_without[left_out]) | (jumps ? 0 : HIT_ABOVE) |
            (goes_on ? 0 : HIT_BELOW) | (jump_last ? JUMP_LAST : 0),
        2);
    put(&code, goes_on ? below->size : 0, jumps && !jump_last ? 2 : 0);
    for (int axis = 0; axis < 3; axis++) {
        if (axis != left_out) {
            put_float(&code, normal[axis]);
        }
    }
    put_float(&code, plane.distance);
    put(&code, goes_on ? below->size : 0, jumps && jump_last ? 2 : 0);
    if (goes_on) {
        append(&code, below);
    }
    if (jumps) {
        append(&code, above);
    }
    return code;
}

program program_convex(const tuff_plane *planes, size_t count) {
    program code = leaf(true), miss = leaf(false);
    while (count-- > 0) {
        code = branch(planes[count], &code, &miss, false);
    }
    return code;
}

static program random_tree(generator *g, int depth, bool hit) {
    if (depth == 0) {
        return leaf(hit);
    }
    vec normal = random_vec(g, -2, 2);
    if (random_one_in(g, 2)) {
        normal.v[random_int(g, 0, 2)] = 0;
    }
    tuff_plane plane = {vec3_of(normal), (float)vec_dot(normal, random_vec(g, 0.2, 0.8))};
    program below = random_tree(g, random_int(g, 0, depth - 1), hit);
    program above = random_tree(g, random_int(g, 0, depth - 1), !hit);
    return branch(plane, &below, &above, random_one_in(g, 2));
}

program program_random(generator *g) {
    return random_tree(g, 4, random_one_in(g, 2));
}

tuff_shape *program_load(tuff_context *context, const program *code) {
    tuff_shape *shape = NULL;
    MUST(context, tuff_shape_load(context, code->bytes, code->size, TUFF_LOAD_STRICT, &shape));
    return shape;
}
