/* The text form, and shapes in files. */
#include <stdio.h>

#include "fixture.h"
#include "tuff/shape_io.h"

static tuff_status assemble(const char *text, program wanted) {
    tuff_buffer code = {0};
    tuff_status status = tuff_shape_assemble(context, text, strlen(text), &code);
    CHECK(status != TUFF_OK ||
              (code.size == wanted.size && memcmp(code.data, wanted.bytes, code.size) == 0),
          "other bytes came of:\n%s", text);
    tuff_buffer_release(&code);
    return status;
}

static tuff_status round_trip(void *data) {
    const program *code = data;
    tuff_buffer text = {0};
    tuff_status status = tuff_shape_disassemble(context, code->bytes, code->size, &text);
    status = status == TUFF_OK ? assemble((const char *)text.data, *code) : status;
    tuff_buffer_release(&text);
    return status;
}

SHAPE_TEST(shape_text, a_listing_reads_as_its_geometry) {
    program code = from_hex("1400 0013 3f000000 a003 bf800000 80000000 ff800000 0802 abcdef"
                            "7800 40000000 0000 e803");
    tuff_buffer text = {0};
    SUCCEEDS(tuff_shape_disassemble(context, code.bytes, code.size, &text));
    cr_assert_str_eq((const char *)text.data, "    if y > 0.5 goto at27\n"
                                              "    if -x - 0*z > -inf hit offset last\n"
                                              "    miss\n"
                                              "    bytes ab cd ef  # no instruction starts here\n"
                                              "at27:\n"
                                              "    if z > 2 goto at35 else hit offset last\n"
                                              "at35:\n"
                                              "    bytes e8 03  # hit\n");
    tuff_buffer_release(&text);
    refuse_each_allocation(round_trip, &code);
}

SHAPE_TEST(shape_text, people_may_write_it_their_own_way) {
    program ramp = from_hex("4001 0000 bf800000 40000000 3f000000 0802");
    SUCCEEDS(assemble("if -x + 2*y > 0.5 goto out else hit\nout:\nmiss\n", ramp));
    SUCCEEDS(assemble("\xEF\xBB\xBF# a ramp\r\n\r\n\tIF 2y+-1.0X>5E-1 GoTo Out ELSE HIT # up\r\n"
                      "out : MISS",
                      ramp));
    SUCCEEDS(assemble("if -z > 0 hit\nmiss", from_hex("8003 00000000 bf800000 00000000 0802")));
}

SHAPE_TEST(shape_text, a_jump_may_land_inside_an_instruction) {
    program code = from_hex("1000 0002 00000000 9400 08030000 0802");
    SUCCEEDS(round_trip(&code));
    SUCCEEDS(assemble("if x > 0 goto a+2\na: bytes 9400 08030000\nmiss", code));
}

SHAPE_TEST(shape_text, whatever_loads_comes_back_byte_for_byte) {
    size_t loads = 0;
    for (size_t i = 0; i < 1500; i++) {
        program code = random_program(1 + i % 30);
        for (size_t damage = i % 4; damage > 0; damage--) {
            code.bytes[random_below((uint32_t)code.size)] ^= (uint8_t)(1 << random_below(8));
        }
        tuff_shape *shape = NULL;
        tuff_status status = tuff_shape_load(context, code.bytes, code.size, 0, &shape);
        tuff_shape_destroy(shape);
        CHECK(round_trip(&code) == status, "%s", tuff_context_error(context));
        loads += status == TUFF_OK;
    }
    cr_assert(loads > 1000);
}

SHAPE_TEST(shape_text, errors_name_their_line) {
    static const char *const cases[][2] = {
        {"# nothing\n", "no instructions"},
        {"\nhit me", "line 2: expected `if`"},
        {"if w > 0 hit\nmiss", "line 1: expected x, y or z at `w"},
        {"if x + x > 0 hit\nmiss", "line 1: the sum has x twice"},
        {"if x < 0 hit\nmiss", "line 1: expected `>`"},
        {"if x > 0,5 hit\nmiss", "line 1: expected `hit` or `goto` at `,5"},
        {"if x > nan hit\nmiss", "line 1: expected a number"},
        {"if x > 1e39 hit\nmiss", "line 1: `1e39`"},
        {"if x > 0 hit else miss", "line 1: expected `hit` after `else`"},
        {"if x > 0 goto end\nmiss", "line 1: there is no label `end`"},
        {"a: hit\nif x > 0 goto a\nmiss", "line 2: jumps only go forward"},
        {"a: hit\nb: hit\nA: miss", "line 3: the label `A` is already on line 1"},
        {"if x > 0 hit\n\nif y > 0 hit\n# end", "line 3: the test at byte 6 goes on"},
        {"if x > 0 hit\nbytes 9000 7fc00000\nmiss", "line 2: the instruction at byte 6 has a NaN"},
        {"bytes 080", "line 1: `080`"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        FAILS(assemble(cases[i][0], from_hex("")), TUFF_ERROR_FORMAT, cases[i][1]);
    }
    FAILS(assemble("if x > 0 goto a+65535\nmiss\na: hit", from_hex("")), TUFF_ERROR_LIMIT,
          "line 1: `a` is 65537 bytes on");
}

SHAPE_TEST(shape_text, files_are_read_and_written_by_path) {
    const char *path = "shape_by_path.tmp";
    const char *text = "if y > 1 hit\nmiss\n";
    SUCCEEDS(tuff_file_write(context, path, text, strlen(text)));
    tuff_mesh mesh = {0};
    FAILS(tuff_mesh_load(context, path, &mesh), TUFF_ERROR_FORMAT, "shape_by_path.tmp: not an OBJ");
    tuff_buffer code = {0};
    SUCCEEDS(tuff_shape_assemble_file(context, path, &code));
    SUCCEEDS(tuff_shape_save_file(context, loaded((program){code.data, code.size}), path));
    tuff_buffer_release(&code);
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_load_file(context, path, TUFF_LOAD_STRICT, &shape));
    cr_assert(tuff_shape_test_point(kept(shape), (tuff_vec3){0, 2, 0}));
    cr_assert(remove(path) == 0);
    FAILS(tuff_shape_load_file(context, path, 0, &shape), TUFF_ERROR_IO, path);
}
