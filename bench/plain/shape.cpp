// A direct interpreter for bytecode that is known to be well formed.
#include <cstring>

#include "plain/plain.hpp"

namespace bench {
namespace {

constexpr unsigned hit_above = 0x8000, hit_below = 0x4000, offset_last = 0x2000, type_bits = 0x1FFF;

enum Type : unsigned {
    plane_xyz = 0x0000,
    plane_xy = 0x0001,
    plane_yz = 0x0002,
    plane_xz = 0x0003,
    plane_x = 0x1000,
    plane_y = 0x1400,
    plane_z = 0x1800,
    always_hit = 0x0803
};

unsigned take_u16(const uint8_t *&code) {
    code += 2;
    return static_cast<unsigned>(code[-2] << 8 | code[-1]);
}

float take_float(const uint8_t *&code) {
    uint32_t bits = uint32_t{code[0]} << 24 | uint32_t{code[1]} << 16 | uint32_t{code[2]} << 8 |
                    uint32_t{code[3]};
    code += 4;
    float value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

float take_sum(const uint8_t *&code, float first, float second) {
    float sum = take_float(code) * first;
    return sum + take_float(code) * second;
}

bool contains(const uint8_t *code, float x, float y, float z) {
    for (;;) {
        unsigned word = take_u16(code), offset = 0;
        if (!(word & (hit_above | offset_last))) {
            offset = take_u16(code);
        }
        float height;
        switch (__builtin_expect(word & type_bits, plane_xyz)) {
        case plane_xyz:
            height = take_sum(code, x, y);
            height += take_float(code) * z;
            break;
        case plane_xy:
            height = take_sum(code, x, y);
            break;
        case plane_yz:
            height = take_sum(code, y, z);
            break;
        case plane_xz:
            height = take_sum(code, x, z);
            break;
        case plane_x:
            height = x;
            break;
        case plane_y:
            height = y;
            break;
        case plane_z:
            height = z;
            break;
        default:
            return (word & type_bits) == always_hit;
        }
        bool above = height > take_float(code);
        if ((word & (hit_above | offset_last)) == offset_last) {
            offset = take_u16(code);
        }
        if (word & (above ? hit_above : hit_below)) {
            return true;
        }
        code += above ? offset : 0;
    }
}

} // namespace

Trial plain_shape(const Job &job) {
    return row_by_row(job, [code = job.bytecode.data()](const Batch &in, size_t row, Results &out) {
        out.flags[row] = contains(code, in.vector.x[row], in.vector.y[row], in.vector.z[row]);
    });
}

} // namespace bench
