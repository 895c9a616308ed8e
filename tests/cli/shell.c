#include "cli/shell.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* Criterion gives each test a process of its own. */
static char sandbox[] = "/tmp/tuff-test-XXXXXX";
static char *last_out, *last_err;

static int run_shell(const char *script) {
    pid_t child = fork();
    if (child == 0) {
        execl("/bin/sh", "sh", "-c", script, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void enter_sandbox(void) {
    cr_assert(mkdtemp(sandbox) && chdir(sandbox) == 0);
}

void leave_sandbox(void) {
    char script[64];
    snprintf(script, sizeof script, "rm -r %s", sandbox);
    run_shell(script);
    free(last_out);
    free(last_err);
}

static void read_text(const char *path, char **text) {
    FILE *file = fopen(path, "rb");
    cr_assert(file && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    free(*text);
    *text = calloc(size + 1, 1);
    cr_assert(*text && fread(*text, 1, size, file) == size);
    fclose(file);
}

ending shell(const char *format, ...) {
    char line[2048], script[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    snprintf(script, sizeof script, "PATH=\"%s:$PATH\"; (%s) </dev/null >.out 2>.err", TUFF_FOLDER,
             line);
    int status = run_shell(script);
    read_text(".out", &last_out);
    read_text(".err", &last_err);
    return (ending){status, last_out, last_err};
}

static void replace_all(char *text, char from, char to) {
    for (; (text = strchr(text, from)); text++) {
        *text = to;
    }
}

ending query(const char *arguments, const char *lines) {
    char *text = strdup(lines);
    replace_all(text, '\'', '"');
    write_file(".in", text, strlen(text));
    free(text);
    ending run = shell("tuff query %s <.in", arguments);
    replace_all(last_out, '"', '\'');
    return run;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void put_word(FILE *file, int word) {
    for (int shift = 0; shift < 32; shift += 8) {
        fputc((int)((unsigned)word >> shift & 255), file);
    }
}

static void put_chunk(FILE *file, const char *name, int size, int children_size) {
    fputs(name, file);
    put_word(file, size);
    put_word(file, children_size);
}

void write_cube_model(const char *path, int side) {
    const int cells = side * side * side;
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file);
    fputs("VOX ", file);
    put_word(file, 150);
    put_chunk(file, "MAIN", 0, 3 * 12 + 12 + 4 + 4 * cells + 1024);
    put_chunk(file, "SIZE", 12, 0);
    for (int axis = 0; axis < 3; axis++) {
        put_word(file, side);
    }
    put_chunk(file, "XYZI", 4 + 4 * cells, 0);
    put_word(file, cells);
    for (int i = 0; i < cells; i++) {
        put_word(file, i % side | i / side % side << 8 | i / side / side << 16 | 1 << 24);
    }
    put_chunk(file, "RGBA", 1024, 0);
    for (int i = 0; i < 256; i++) {
        fwrite("\xE0\x20\x20\xFF", 1, 4, file);
    }
    cr_assert_eq(fclose(file), 0);
}

void write_scene(const char *path) {
    static const char text[] =
        "[Floor]\n[StaticBody3D]\n[Node3D]\nposition = (0, -0.5, 0)\n[/Node3D]\n"
        "[/StaticBody3D]\n[/Floor]\n"
        "[FloorShape]\nparent = @Floor\n[CollisionShape3D]\n"
        "shape = { type = \"cube\", size = (8, 1, 8) }\n[/CollisionShape3D]\n[/FloorShape]\n"
        "[Ann]\n[CharacterBody3D]\n[Node3D]\nposition = (2, 0.9, 2)\n[/Node3D]\n"
        "[/CharacterBody3D]\n[/Ann]\n";
    write_file(path, text, sizeof text - 1);
}

void expect_refusal(ending run, int status, const char *part) {
    cr_expect_eq(run.status, status, "status %d, with: %s", run.status, run.err);
    cr_expect_str_empty(run.out);
    expect_text(run.err, part);
}
