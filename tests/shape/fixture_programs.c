/* Bytecode made and run by the tests alone. */
#include <stdlib.h>

#include "fixture.h"

static size_t parameter_count(size_t type) {
    return type == 0 ? 4 : type < 4 ? 3 : type == 0x1000 || type == 0x1400 || type == 0x1800;
}

program from_hex(const char *hex) {
    program code = {scratch(strlen(hex)), 0};
    for (; *hex; hex++) {
        if (*hex != ' ') {
            char pair[3] = {hex[0], hex[1], 0};
            code.bytes[code.size++] = (uint8_t)strtoul(pair, NULL, 16);
            hex++;
        }
    }
    return code;
}

void put_word(program *code, size_t word) {
    code->bytes[code->size++] = (uint8_t)(word >> 8);
    code->bytes[code->size++] = (uint8_t)word;
}

void put_float(program *code, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put_word(code, bits >> 16);
    put_word(code, bits);
}

static void put_parameters(program *code, size_t count) {
    for (size_t i = 0; i < count; i++) {
        bool round = random_below(3) == 0;
        put_float(code, round ? (float)random_below(5) / 2 - 1 : random_between(-1, 1));
    }
}

/** Written back to front, so that each target is known. */
program random_program(size_t tests) {
    static const uint16_t types[] = {0, 1, 2, 3, 0x1000, 0x1400, 0x1800};
    static const uint16_t leaves[] = {0x0802, 0x0803, 0xE803, 0x4802, 0x0123};
    size_t room = 24 * tests + 2;
    uint8_t *bytes = scratch(room);
    size_t *starts = scratch((2 * tests + 1) * sizeof *starts);
    size_t count = 0;
    size_t front = room;
    for (size_t made = 0; made < tests; made++) {
        if (made == 0 || random_below(4) == 0) {
            front -= made > 0 && random_below(3) == 0 ? 3 : 2;
            put_word(&(program){bytes, front}, leaves[random_below(LENGTH_OF(leaves))]);
            starts[count++] = front;
        }
        size_t word = types[random_below(LENGTH_OF(types))];
        size_t parameters = parameter_count(word);
        word |= random_below(8) == 0 ? 0x8000 : 0;
        word |= random_below(8) == 0 ? 0x4000 : 0;
        word |= random_below(2) == 0 ? 0x2000 : 0;
        size_t jump = starts[count - 1 - random_below(count < 40 ? (uint32_t)count : 40)] - front;
        front -= 4 * parameters + (word & 0x8000 ? 2 : 4);
        program test = {bytes, front};
        put_word(&test, word);
        if ((word & 0xA000) == 0) {
            put_word(&test, jump);
        }
        put_parameters(&test, parameters);
        if ((word & 0xA000) == 0x2000) {
            put_word(&test, jump);
        }
        starts[count++] = front;
    }
    return (program){bytes + front, room - front};
}

program random_ladder(size_t rungs, const char *ending) {
    program end = from_hex(ending);
    program code = {scratch(56 * rungs + end.size), 0};
    for (size_t rung = 0; rung < rungs; rung++) {
        tuff_vec3 normal = random_point(-1, 1);
        tuff_vec3 at = random_point(0, 1);
        size_t second = rung + 1 < rungs ? 28 : end.size / 2;
        for (size_t half = 0; half < 2; half++) {
            size_t to_next_rung = half ? 0 : 28;
            put_word(&code, 0);
            put_word(&code, 8 + to_next_rung + (half ? 0 : second));
            put_float(&code, normal.x);
            put_float(&code, normal.y);
            put_float(&code, normal.z);
            put_float(&code, normal.x * at.x + normal.y * at.y + normal.z * at.z);
            put_word(&code, 0x5000);
            put_word(&code, to_next_rung + (half ? second : 0));
            put_float(&code, -1e30f);
        }
    }
    memcpy(code.bytes + code.size, end.bytes, end.size);
    code.size += end.size;
    return code;
}

tuff_shape *loaded(program code) {
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_load(context, code.bytes, code.size, 0, &shape));
    return kept(shape);
}

program written(const tuff_shape *shape) {
    program code = {0};
    SUCCEEDS(tuff_shape_write(context, shape, NULL, 0, &code.size));
    code.bytes = scratch(code.size);
    SUCCEEDS(tuff_shape_write(context, shape, code.bytes, code.size, &code.size));
    return code;
}

static uint32_t take_word(program code, size_t *at) {
    CHECK(*at + 2 <= code.size, "the program runs past its end");
    *at += 2;
    return code.bytes[*at - 2] * 256u + code.bytes[*at - 1];
}

static float left_side(uint32_t type, const float *p, tuff_vec3 point) {
    switch (type) {
    case 0:
        return p[0] * point.x + p[1] * point.y + p[2] * point.z;
    case 1:
        return p[0] * point.x + p[1] * point.y;
    case 2:
        return p[0] * point.y + p[1] * point.z;
    case 3:
        return p[0] * point.x + p[1] * point.z;
    default:
        return type == 0x1000 ? point.x : type == 0x1400 ? point.y : point.z;
    }
}

bool interpret(program code, tuff_vec3 point, size_t *steps) {
    for (size_t at = 0;;) {
        uint32_t word = take_word(code, &at);
        size_t count = parameter_count(word & 0x1FFF);
        if (count == 0) {
            return (word & 0x1FFF) == 0x0803;
        }
        if (steps) {
            ++*steps;
        }
        size_t jump = (word & 0xA000) == 0 ? take_word(code, &at) : 0;
        float parameters[4] = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t bits = take_word(code, &at) << 16;
            bits |= take_word(code, &at);
            memcpy(&parameters[i], &bits, sizeof bits);
        }
        jump += (word & 0xA000) == 0x2000 ? take_word(code, &at) : 0;
        bool above = left_side(word & 0x1FFF, parameters, point) > parameters[count - 1];
        if (word & (above ? 0x8000 : 0x4000)) {
            return true;
        }
        at += above ? jump : 0;
    }
}
