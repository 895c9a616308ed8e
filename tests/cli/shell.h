/* Runs the command as a user would: from a shell, in an empty folder of the test's own. */
#ifndef TESTS_CLI_SHELL_H
#define TESTS_CLI_SHELL_H

#include <criterion/criterion.h>
#include <string.h>

/** The texts last until the next run. */
typedef struct ending {
    int status;
    const char *out, *err;
} ending;

void enter_sandbox(void);
void leave_sandbox(void);
#define SANDBOXED(suite) TestSuite(suite, .init = enter_sandbox, .fini = leave_sandbox)

/** Runs a line of shell, with `tuff` on the path and nothing on standard input. */
ending shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
/** Runs `tuff query ARGUMENTS` on the lines. In them, ' stands for ", and so it does in `out`. */
ending query(const char *arguments, const char *lines);

void write_file(const char *path, const void *bytes, size_t size);
/** Writes a .vox file whose model is a red cube with `side` cells a side, up to 6. */
void write_cube_model(const char *path, int side);
/** Writes a scene with a solid "Floor", whose top is at y = 0, and a mover "Ann" standing on it. */
void write_scene(const char *path);

#define expect_text(text, part)                                                                    \
    cr_expect(strstr(text, part) != NULL, "'%s' is not in:\n%.2000s", part, text)

/** Expects a status, no results, and a message that holds `part`. */
void expect_refusal(ending run, int status, const char *part);

#endif
