/* Reading and writing by path. Each test runs in a folder of its own. */
#include "io/harness.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/tuff-io-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    harness_begin();
}

static int remove_files(void) {
    int count = 0;
    DIR *listing = opendir(".");
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        count += unlink(entry->d_name) == 0;
    }
    if (listing) {
        closedir(listing);
    }
    return count;
}

static void leave_folder(void) {
    remove_files();
    rmdir(folder);
    harness_end();
}

TestSuite(files, .init = enter_folder, .fini = leave_folder);

static tuff_status write_text(const char *path, const char *text) {
    return tuff_file_write(context, path, text, strlen(text));
}

static void expect_contents(const char *path, const char *text) {
    tuff_buffer file;
    SUCCEEDS(tuff_file_read(context, path, strlen(text), &file));
    cr_expect_str_eq((const char *)file.data, text);
    tuff_buffer_release(&file);
}

Test(files, a_world_is_known_by_content_and_errors_name_the_file) {
    bytes file = sample_vox();
    SUCCEEDS(tuff_file_write(context, "level.scn", file.data, file.size));
    SUCCEEDS(tuff_file_write(context, "cut.vox", file.data, 100));
    free(file.data);
    tuff_scene *scene;
    SUCCEEDS(tuff_scene_load(context, "level.scn", NULL, &scene));
    cr_expect_eq(tuff_scene_get_info(scene).format, TUFF_FORMAT_VOX);
    tuff_scene_destroy(scene);
    expect_error(tuff_scene_load(context, "cut.vox", NULL, &scene), TUFF_ERROR_FORMAT,
                 "cut.vox: byte offset 8");
    expect_error(tuff_scene_load(context, "none", NULL, &scene), TUFF_ERROR_IO,
                 "none: cannot open");
    expect_error(tuff_scene_load(context, ".", NULL, &scene), TUFF_ERROR_FORMAT,
                 "not a Minecraft save");
    expect_error(tuff_scene_load(context, NULL, NULL, &scene), TUFF_ERROR_ARGUMENT, "NULL");
    cr_assert_eq(truncate("cut.vox", (off_t)TUFF_MAX_FILE_BYTES + 1), 0);
    expect_error(tuff_scene_load(context, "cut.vox", NULL, &scene), TUFF_ERROR_LIMIT, "larger");
}

Test(files, a_table_loads_from_a_folder) {
    tuff_block_table *table;
    SUCCEEDS(write_text("blocks.json", sample_blocks_json));
    expect_error(tuff_block_table_load(context, "./", &table), TUFF_ERROR_IO,
                 "./blockCollisionShapes.json: cannot open");
    SUCCEEDS(write_text("blockCollisionShapes.json", sample_shapes_json));
    tuff_status status;
    size_t turn = 0;
    do {
        failing_allocation = ++turn;
        status = tuff_block_table_load(context, folder, &table);
    } while (status == TUFF_ERROR_MEMORY);
    SUCCEEDS(status);
    cr_expect_eq(tuff_block_table_get_info(table).states, STATE_COUNT);
    tuff_block_table_destroy(table);
}

Test(files, pipes_are_written_in_place_and_read_to_the_limit) {
    int ends[2];
    char path[32];
    cr_assert_eq(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    SUCCEEDS(write_text(path, "through"));
    close(ends[1]);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    expect_contents(path, "through");
    tuff_buffer endless;
    expect_error(tuff_file_read(context, "/dev/zero", 200000, &endless), TUFF_ERROR_LIMIT,
                 "limit of 200000 bytes");
}

Test(files, an_open_descriptor_keeps_what_was_written_before) {
    SUCCEEDS(write_text("log", "one "));
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", open("log", O_WRONLY | O_APPEND));
    cr_assert_eq(symlink(path, "stdout"), 0);
    SUCCEEDS(write_text("stdout", "two"));
    expect_contents("log", "one two");
}

Test(files, a_write_follows_links_and_keeps_permissions) {
    cr_assert(symlink("./target", "link") == 0 && symlink("loop", "loop") == 0);
    SUCCEEDS(write_text("link", "first"));
    cr_assert_eq(chmod("target", 0640), 0);
    SUCCEEDS(write_text("link", ""));
    expect_contents("target", "");
    struct stat facts;
    cr_expect(lstat("link", &facts) == 0 && S_ISLNK(facts.st_mode));
    cr_expect(stat("target", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    expect_error(write_text("loop", "x"), TUFF_ERROR_IO, "loop: cannot write");
    cr_expect_eq(remove_files(), 3);
}

Test(files, a_failed_write_leaves_no_half_file_and_spares_the_old_one) {
    SUCCEEDS(write_text("old", "kept"));
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){8, usual.rlim_max});
    tuff_status replacing = write_text("old", "more than eight bytes");
    tuff_status creating = write_text("new", "more than eight bytes");
    setrlimit(RLIMIT_FSIZE, &usual);
    cr_expect_eq(replacing, TUFF_ERROR_IO);
    expect_error(creating, TUFF_ERROR_IO, "new: cannot write: File too large");
    expect_contents("old", "kept");
    expect_error(write_text("no/folder", "x"), TUFF_ERROR_IO, "No such file");
    expect_error(write_text(".", "x"), TUFF_ERROR_IO, "directory");
    expect_error(write_text("/dev/full", "x"), TUFF_ERROR_IO, "No space left");
    cr_expect_eq(remove_files(), 1);
}
