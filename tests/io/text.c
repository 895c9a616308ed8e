/* Text as people save it, and numbers whatever the host has set. */
#include "text/number.h"

#include "io/harness.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <stdio.h>

IO_SUITE(text);

typedef struct saving {
    const char *mark, *line_end, *space;
    int wide; /**< For UTF-16, the shift that puts a character in its place in a big-endian pair. */
} saving;

enum { NARROW = -1 };

static bytes saved_as(const char *text, saving how) {
    bytes out = bytes_of(how.mark);
    for (; *text; text++) {
        char same[2] = {*text, 0};
        for (const char *c = *text == '\n'  ? how.line_end
                             : *text == ' ' ? how.space
                                            : same;
             *c; c++) {
            put_big(&out, (uint32_t)(uint8_t)*c << (how.wide > 0 ? how.wide : 0),
                    how.wide == NARROW ? 1 : 2);
        }
    }
    return out;
}

static const saving savings[] = {{"", "\r\n", " ", NARROW},
                                 {"", "\r", "\t", NARROW},
                                 {"\xEF\xBB\xBF", " \n\n", "\xC2\xA0", NARROW},
                                 {"\xFF\xFE", "\r\n", " ", 8},
                                 {"\xFE\xFF", "\n", "\xA0", 0}};

static uint64_t hash_of(bytes scene) {
    return tuff_entities_hash(tuff_scene_entities(load(scene, NULL)));
}

static void expect_true_table(saving how) {
    bytes blocks = saved_as(sample_blocks_json, how), shapes = saved_as(sample_shapes_json, how);
    tuff_block_table *table;
    SUCCEEDS(
        tuff_block_table_read(context, blocks.data, blocks.size, shapes.data, shapes.size, &table));
    tuff_piece_info post;
    tuff_blocks *types = tuff_scene_blocks(load(sample_schem(2), table));
    cr_assert_eq(tuff_blocks_list_pieces(types, STATE_FENCE, &post, 1), 1);
    cr_expect(post.bounds.min.x == 0.375f && post.bounds.max.y == 1.5f);
    tuff_block_table_destroy(table);
    free(blocks.data);
    free(shapes.data);
}

Test(text, every_way_of_saving_gives_the_same_result) {
    uint64_t hash = hash_of(bytes_of(sample_scene));
    for (size_t i = 0; i < LENGTH_OF(savings); i++) {
        cr_expect_eq(hash_of(saved_as(sample_scene, savings[i])), hash, "way %zu", i);
        expect_true_table(savings[i]);
    }
    expect_refused(saved_as("[A]\n\n)", savings[3]), TUFF_ERROR_FORMAT, "line 3, column 1");
}

Test(text, utf16_becomes_utf8) {
    tuff_buffer text;
    SUCCEEDS(tuff_io_decode_text(context, "\xFE\xFF\0\xE4\x20\xAC\xD8\x3D\xDE\0\0\x1A", 12, &text));
    cr_expect_str_eq((const char *)text.data, "\xC3\xA4\xE2\x82\xAC\xF0\x9F\x98\x80");
    tuff_buffer_release(&text);
    expect_error(tuff_io_decode_text(context, "\xFE\xFF\0a\0", 5, &text), TUFF_ERROR_FORMAT,
                 "column 2: the UTF-16 text is cut off");
    expect_error(tuff_io_decode_text(context, "\xFE\xFF\0a\xDC\0", 6, &text), TUFF_ERROR_FORMAT,
                 "column 2: the UTF-16 text has half");
    expect_error(tuff_io_decode_text(context, "a\nb\0", 4, &text), TUFF_ERROR_FORMAT,
                 "line 2, column 2: a zero byte");
}

static bool reads_as(const char *text, double wanted) {
    double value;
    return tuff_io_parse_double(span_of(text), &value) && value == wanted;
}

static void expect_exact_numbers(void) {
    cr_expect(reads_as("0.1", 0.1) && reads_as("-.5", -0.5) && reads_as("+2.", 2));
    cr_expect(reads_as("1.5E-3", 1.5e-3) && reads_as("00e99999999999999999999", 0));
    cr_expect(reads_as("1.7976931348623157e308", DBL_MAX) && reads_as("1e-999", 0));
    cr_expect(reads_as("9007199254740993", 0x1p53), "a tie goes to even");
    float narrow;
    cr_expect(tuff_io_parse_float(span_of("1.00000005960464478"), &narrow) &&
                  narrow == 0x1.000002p0f,
              "by way of a double it would round twice");
    cr_expect_str_eq(tuff_io_format_double(-1234.5).text, "-1234.5");
    cr_expect_str_eq(tuff_io_format_double(0x1.3333333333334p-2).text, "0.30000000000000004");
    cr_expect_str_eq(tuff_io_format_float(0.1f).text, "0.1");
}

Test(text, numbers_are_rounded_once) {
    expect_exact_numbers();
    char long_tie[2000];
    snprintf(long_tie, sizeof long_tie, "9007199254740993.%01500d", 1);
    cr_expect(reads_as(long_tie, 0x1p53 + 2), "a digit far out breaks the tie");
    const char *bad[] = {"", "-", ".", "1e", "e1", "1,5", "1.2.3", "0x10", "inf", " 1", "1e309"};
    for (size_t i = 0; i < LENGTH_OF(bad); i++) {
        double value;
        cr_expect(!tuff_io_parse_double(span_of(bad[i]), &value), "%s", bad[i]);
    }
    int64_t whole;
    cr_expect(tuff_io_parse_integer(span_of("-9223372036854775807"), &whole) &&
              whole == -INT64_MAX);
    cr_expect(!tuff_io_parse_integer(span_of("9223372036854775808"), &whole));
}

Test(text, the_rounding_mode_changes_nothing) {
    uint64_t hash = hash_of(replaced(sample_scene, "(0, 90, 0)", "(10.1, 20, 30)"));
    fesetround(FE_UPWARD);
    expect_exact_numbers();
    cr_expect_eq(hash_of(replaced(sample_scene, "(0, 90, 0)", "(10.1, 20, 30)")), hash);
    cr_expect_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
}

Test(text, a_decimal_comma_in_the_locale_changes_nothing) {
#ifdef LOCALE_FOLDER
    uint64_t hash = hash_of(bytes_of(sample_scene));
    setenv("LOCPATH", LOCALE_FOLDER, 1);
    cr_assert(setlocale(LC_NUMERIC, "comma"));
    cr_assert_str_eq(localeconv()->decimal_point, ",");
    expect_exact_numbers();
    cr_expect_eq(hash_of(bytes_of(sample_scene)), hash);
    expect_true_table(savings[0]);
    setlocale(LC_NUMERIC, "C");
#else
    cr_skip_test("localedef was not found");
#endif
}
