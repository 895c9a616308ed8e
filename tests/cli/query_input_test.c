/* How `tuff query` takes its input: as people save it, in any pieces, and at any length. */
#include <stdio.h>
#include <stdlib.h>

#include "cli/query/query.h"
#include "cli/shell.h"

SANDBOXED(query_input);

Test(query_input, windows_text_blank_lines_and_nulls_are_fine) {
    ending run = query("", "\xEF\xBB\xBF{'op':'type','id':1.0}\r\n\r\n \t\n"
                           "{ 'id':1, 'op':'fill', 'from':[0,0,0],\t'to':[1e0,0,0] }\r\n"
                           "{'op':'point','at':[1,0,0],'ignore':null,'expect':{'hit':true}}");
    cr_expect_eq(run.status, 0);
    cr_expect_str_eq(run.out, "{'line':5,'hit':true}\n");
}

Test(query_input, utf_16_is_named) {
    write_file("wide", "\xFF\xFE{\0}\0", 6);
    expect_text(shell("tuff query <wide").out, "UTF-16");
}

Test(query_input, a_program_that_waits_for_each_reply_gets_it) {
    /* The second question is sent only once the first is answered, and half of it comes early. */
    ending run = shell("mkfifo in out; timeout 60 tuff query <in >out & exec 3>in 4<out\n"
                       "printf '{\"op\":\"point\",\"at\":[0,0,0]}\\n{\"op\":' >&3\n"
                       "read -r first <&4; echo '\"pairs\"}' >&3; read -r second <&4\n"
                       "exec 3>&-; echo \"$first $second\"; wait $!");
    cr_expect_eq(run.status, 0);
    cr_expect_str_eq(run.out, "{\"line\":1,\"hit\":false} {\"line\":2,\"pairs\":[]}\n");
}

Test(query_input, lines_past_a_limit_are_refused_and_the_next_is_read) {
    static const char *const limits[][3] = {{"136000000", " ", "longer than 129 MiB"},
                                            {"5000000", ",", "more than 4194304 values"},
                                            {"100000", "[", "nests more than 64 deep"}};
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        ending run =
            shell("{ head -c %s /dev/zero | tr '\\0' '%s'; echo; echo '{\"op\":\"pairs\"}'; }"
                  " | tuff query",
                  limits[i][0], limits[i][1]);
        cr_expect_eq(run.status, 1);
        expect_text(run.out, limits[i][2]);
        expect_text(run.out, "{\"line\":2,\"pairs\":[]}");
    }
}

/** Feeds the text in pieces of one size. The caller frees the answers. */
static char *answer_in_pieces(const char *text, size_t size, size_t piece) {
    tuff_context *context;
    cli_world world;
    char *answers;
    size_t length;
    FILE *out = open_memstream(&answers, &length);
    cr_assert_eq(tuff_context_create(NULL, &context), TUFF_OK);
    cr_assert_eq(cli_open_world(context, NULL, NULL, &world), CLI_SUCCESS);
    query_state *state = query_create(context, &world, out);
    for (size_t at = 0; at < size; at += piece) {
        query_feed(state, text + at, size - at < piece ? size - at : piece);
    }
    cr_expect(query_finish(state));
    query_destroy(state);
    cli_close_world(&world);
    tuff_context_destroy(context);
    fclose(out);
    return answers;
}

Test(query_input, thousands_of_bodies_give_the_same_answers_however_the_input_is_cut) {
    enum { BODIES = 5000 };
    char *text, *expected;
    size_t size, expected_size;
    FILE *lines = open_memstream(&text, &size),
         *answers = open_memstream(&expected, &expected_size);
    for (int i = 0; i < BODIES; i++) {
        fprintf(lines, "{\"op\":\"body\",\"name\":\"n%d\",\"at\":[%d,0,0],\"half\":[1,1,1]}\n", i,
                4 * i);
    }
    /* Each box covers two bodies, and ignores the first. */
    for (int i = 0; i + 1 < BODIES; i++) {
        fprintf(lines,
                "{\"op\":\"contacts\",\"at\":[%d,0,0],\"half\":[2,1,1],\"ignore\":\"n%d\"}\n",
                4 * i + 2, i);
        fprintf(answers, "{\"line\":%d,\"cells\":[],\"bodies\":[\"n%d\"]}\n", BODIES + i + 1,
                i + 1);
    }
    fclose(lines);
    fclose(answers);
    const size_t pieces[] = {1, 1000, size};
    for (size_t i = 0; i < sizeof pieces / sizeof *pieces; i++) {
        char *got = answer_in_pieces(text, size, pieces[i]);
        cr_expect(strcmp(got, expected) == 0, "in pieces of %zu: %.200s", pieces[i], got);
        free(got);
    }
    free(text);
    free(expected);
}

Test(query_input, a_huge_list_of_contacts_is_an_error_for_its_own_line) {
    ending run = query("", "{'op':'type','id':1}\n"
                           "{'op':'fill','from':[0,0,0],'to':[287,255,255],'id':1}\n"
                           "{'op':'contacts','at':[0,0,0],'half':[300,300,300]}\n"
                           "{'op':'contacts','at':[0,0,0],'half':[1,1,1]}\n");
    expect_text(run.out, "{'line':3,'error':'the box has more contacts");
    expect_text(run.out, "{'line':4,'cells':[[0,0,0]],'bodies':[]}");
}
