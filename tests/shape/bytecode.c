/* Loading and writing. */
#include <math.h>

#include "fixture.h"

static bool hits(const char *hex, float x, float y, float z) {
    return tuff_shape_test_point(loaded(from_hex(hex)), (tuff_vec3){x, y, z});
}

static tuff_status load_hex(const char *hex, uint32_t flags) {
    program code = from_hex(hex);
    tuff_shape *shape = NULL;
    tuff_status status = tuff_shape_load(context, code.bytes, code.size, flags, &shape);
    cr_assert((kept(shape) != NULL) == (status == TUFF_OK));
    return status;
}

static void check_alike(program code, const tuff_shape *shape, program rewritten, int points) {
    for (int i = 0; i < points; i++) {
        tuff_vec3 point = random_point(-2, 2);
        if (i % 2) {
            point = (tuff_vec3){floorf(point.x * 2) / 2, floorf(point.y), floorf(point.z)};
        }
        bool inside = interpret(code, point, NULL);
        CHECK(tuff_shape_test_point(shape, point) == inside, "the table differs");
        CHECK(interpret(rewritten, point, NULL) == inside, "the written bytes differ");
    }
}

SHAPE_TEST(bytecode, each_type_tests_its_own_coordinates_and_the_plane_is_below) {
    static const struct {
        const char *hex;
        tuff_vec3 on, above;
    } cases[] = {{"8000 3f800000 40000000 40400000 41600000 0802", {1, 2, 3}, {1, 2, 3.01f}},
                 {"8001 3f800000 40000000 40a00000 0802", {1, 2, 9}, {1, 2.01f, -9}},
                 {"8002 3f800000 40000000 40a00000 0802", {9, 1, 2}, {-9, 1, 2.01f}},
                 {"8003 3f800000 40000000 40a00000 0802", {1, 9, 2}, {1, -9, 2.01f}},
                 {"9000 40a00000 0802", {5, 9, 9}, {5.01f, 0, 0}},
                 {"9400 40a00000 0802", {9, 5, 9}, {0, 5.01f, 0}},
                 {"9800 40a00000 0802", {9, 9, 5}, {0, 0, 5.01f}}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        const tuff_shape *shape = loaded(from_hex(cases[i].hex));
        cr_assert(!tuff_shape_test_point(shape, cases[i].on), "%s", cases[i].hex);
        cr_assert(tuff_shape_test_point(shape, cases[i].above), "%s", cases[i].hex);
        program again = written(shape);
        cr_assert(again.size == from_hex(cases[i].hex).size);
        cr_assert(memcmp(again.bytes, from_hex(cases[i].hex).bytes, again.size) == 0);
    }
}

SHAPE_TEST(bytecode, leaves_answer_at_once_whatever_their_flags) {
    cr_assert(hits("0803", 0, 0, 0) && hits("e803", 0, 0, 0));
    cr_assert(!hits("0802", 0, 0, 0) && !hits("e802", 0, 0, 0));
}

SHAPE_TEST(bytecode, the_flags_choose_which_sides_hit_and_where_the_offset_is) {
    cr_assert(hits("5000 0000 40a00000 0802", 5, 0, 0) &&
              !hits("5000 0000 40a00000 0802", 6, 0, 0));
    cr_assert(hits("d000 40a00000", 4, 0, 0) && hits("d000 40a00000", 6, 0, 0));
    cr_assert(hits("1000 0003 40a00000 0802 ff 0803", 6, 0, 0));
    cr_assert(hits("3000 40a00000 0003 0802 ff 0803", 6, 0, 0));
    cr_assert(!hits("b000 40a00000 0802", 4, 0, 0), "the top bit leaves no offset on either side");
}

SHAPE_TEST(bytecode, unknown_types_miss_and_are_counted_where_reachable) {
    const char *hex = "1000 0004 40a00000 c123 0777 0804";
    cr_assert(!hits(hex, 0, 0, 0) && !hits(hex, 9, 0, 0));
    cr_assert(tuff_shape_get_info(loaded(from_hex(hex))).unknown_types == 2);
    FAILS(load_hex(hex, TUFF_LOAD_STRICT), TUFF_ERROR_FORMAT, "byte 8 has the unknown type 0x0123");
    SUCCEEDS(load_hex("0803 0123", TUFF_LOAD_STRICT));
}

SHAPE_TEST(bytecode, broken_code_is_refused_with_its_byte_offset) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {"08", "byte 0 is cut off"},
        {"9000 40a00000 9400 40a000", "byte 6 is cut off"},
        {"9000 40a00000", "goes on to byte 6"},
        {"1000 0002 40a00000 0802", "jumps to byte 10"},
        {"9000 40a00000 9000 ffc00001 0802", "NaN parameter, at byte 8"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        FAILS(load_hex(cases[i][0], 0), TUFF_ERROR_FORMAT, cases[i][1]);
    }
    SUCCEEDS(load_hex("0802 9000 7fc000", 0));
    FAILS(load_hex("0802", 2), TUFF_ERROR_ARGUMENT, "flags");
}

SHAPE_TEST(bytecode, more_than_64_mib_is_refused) {
    tuff_shape *shape = NULL;
    size_t size = TUFF_MAX_BYTECODE_BYTES + 1;
    FAILS(tuff_shape_load(context, scratch(size), size, 0, &shape), TUFF_ERROR_LIMIT, "64 MiB");
}

SHAPE_TEST(bytecode, infinite_parameters_follow_float_arithmetic) {
    cr_assert(hits("9000 ff800000 0802", -1e38f, 0, 0) && !hits("9000 7f800000 0802", 1e38f, 0, 0));
    const char *hex = "8001 7f800000 3f800000 00000000 0802";
    cr_assert(hits(hex, 1, -9, 0) && !hits(hex, -1, 9, 0));
    cr_assert(!hits(hex, 0, 9, 0), "infinity times zero is not above anything");
}

SHAPE_TEST(bytecode, shared_targets_stay_shared) {
    tuff_shape_info info = tuff_shape_get_info(loaded(random_ladder(200, "0802 0803")));
    cr_assert(info.nodes == 798 && info.depth == 400, "%zu, %zu", info.nodes, info.depth);
}

SHAPE_TEST(bytecode, random_programs_load_and_write_as_they_run) {
    for (size_t i = 0; i < 300; i++) {
        program code = random_program(1 + i % 60 * (i % 7));
        const tuff_shape *shape = loaded(code);
        check_alike(code, shape, written(shape), 200);
    }
}

SHAPE_TEST(bytecode, the_writer_aligns_parameters_by_the_side_of_the_offset) {
    program code = written(loaded(from_hex("3000 3f800000 0002 0802 5400 0000 40000000 0802")));
    program aligned = from_hex("1000 0002 3f800000 0802 7400 40000000 0000 0802");
    cr_assert(code.size == aligned.size && memcmp(code.bytes, aligned.bytes, code.size) == 0);
}

SHAPE_TEST(bytecode, a_short_buffer_is_left_alone_and_told_the_size) {
    uint8_t bytes[7] = {0};
    size_t size = 0;
    FAILS(tuff_shape_write(context, loaded(from_hex("9000 40a00000 0802")), bytes, 7, &size),
          TUFF_ERROR_ARGUMENT, "needs 8 bytes");
    cr_assert(size == 8 && bytes[0] == 0);
}

/** Each test on X jumps to a test on Y of its own, `count` instructions on. */
static program crossing_jumps(size_t count) {
    program code = {scratch(16 * count + 2), 0};
    for (size_t i = 0; i < count; i++) {
        put_word(&code, 0x1000);
        put_word(&code, 8 * (count - 1) + 2);
        put_float(&code, 2 - 4 * (float)i / (float)count);
    }
    put_word(&code, 0x0802);
    for (size_t i = 0; i < count; i++) {
        put_word(&code, 0x9400);
        put_float(&code, random_between(-2, 2));
        put_word(&code, 0x0802);
    }
    return code;
}

SHAPE_TEST(bytecode, thousands_of_jumps_of_full_length_need_no_bridges) {
    program code = crossing_jumps(8192);
    const tuff_shape *shape = loaded(code);
    program again = written(shape);
    cr_assert(again.size == code.size);
    check_alike(code, shape, again, 200);
}

SHAPE_TEST(bytecode, long_jumps_are_bridged_and_the_bridges_vanish_on_loading) {
    const tuff_shape *parts[2] = {loaded(random_ladder(6000, "0802 0803")), NULL};
    parts[1] = loaded(crossing_jumps(100));
    tuff_shape *first = NULL;
    SUCCEEDS(tuff_shape_union(context, parts, 2, &first));
    parts[1] = kept(first);
    parts[0] = loaded(from_hex("1800 0002 00000000 0802 0803"));
    tuff_shape *all = NULL;
    SUCCEEDS(tuff_shape_union(context, parts, 2, &all));
    program code = written(kept(all));
    cr_assert(code.size > 4 * (size_t)UINT16_MAX);
    check_alike(code, all, written(loaded(code)), 100);
    cr_assert(tuff_shape_get_info(loaded(code)).nodes == tuff_shape_get_info(all).nodes);
}

static tuff_status load_and_write(void *data) {
    const program *code = data;
    tuff_shape *shape = NULL;
    size_t size = 0;
    tuff_status status = tuff_shape_load(context, code->bytes, code->size, 0, &shape);
    status = status == TUFF_OK ? tuff_shape_write(context, shape, NULL, 0, &size) : status;
    tuff_shape_destroy(shape);
    return status;
}

SHAPE_TEST(bytecode, running_out_of_memory_leaks_nothing) {
    program code = from_hex("5000 0000 ff800000 1000 0002 3f800000 0802 5400 0000 40000000 0802");
    refuse_each_allocation(load_and_write, &code);
}
