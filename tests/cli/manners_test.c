/* What every subcommand does alike: help, misuse, and output that cannot be written. */
#include "cli/shell.h"
#include "tuff/tuff.h"

SANDBOXED(manners);

static const char *const commands[] = {
    "",      "simulate",   "query",     "render",       "info",       "backends",
    "shape", "shape info", "shape asm", "shape disasm", "shape test", "shape from-mesh"};

Test(manners, every_command_has_help_with_an_example_and_a_version) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        ending run = shell("tuff %s --help", commands[i]);
        cr_expect_eq(run.status, 0, "%s", commands[i]);
        cr_expect_str_empty(run.err);
        expect_text(run.out, "Usage: tuff ");
        expect_text(run.out, "\nExample:\n  ");
        cr_expect_str_eq(shell("tuff %s --version", commands[i]).out,
                         "tuff " TUFF_VERSION_STRING "\n");
    }
}

Test(manners, every_command_names_an_unknown_option) {
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        expect_refusal(shell("tuff %s --colour", commands[i]), 2, "'--colour'");
    }
}

Test(manners, misuse_exits_2_and_names_the_option) {
    static const char *const misuses[][2] = {
        {"", "a command is needed"},
        {"draw", "'draw'"},
        {"query -x", "'-x'"},
        {"query --backend", "--backend needs a value"},
        {"query --backend=", "--backend needs a value"},
        {"query --backend mmx", "--backend: 'mmx'"},
        {"query a.vox b.vox", "'b.vox'"},
        {"simulate --entities -1", "--entities: '-1'"},
        {"simulate --entities 1.5", "--entities: '1.5'"},
        {"simulate --entities 16777217", "--entities: '16777217'"},
        {"simulate --frames 0", "--frames: '0'"},
        {"simulate --frames 10x", "--frames: '10x'"},
        {"simulate --threads nan", "--threads: 'nan'"},
        {"simulate --json=yes", "--json takes no value"},
        {"render", "--output"},
        {"render -o", "-o needs a value"},
        {"render -o a.png --eye 1,2", "--eye: '1,2'"},
        {"render -o a.png --eye 1,2,3,4", "--eye: '1,2,3,4'"},
        {"render -o a.png --eye 1e300,2,3", "--eye"},
        {"render -o a.png --eye 1,2,3 --yaw 4", "--yaw"},
        {"render -o a.png --eye 1,2,3 --target 1,2,3", "--target"},
        {"render -o a.png --width 100000", "--width"},
    };
    for (size_t i = 0; i < sizeof misuses / sizeof *misuses; i++) {
        expect_refusal(shell("tuff %s", misuses[i][0]), 2, misuses[i][1]);
    }
}

Test(manners, bad_data_exits_1_and_names_the_file) {
    static const char *const readers[] = {"query", "simulate", "render -o a.png",
                                          "convert -o a.tuff"};
    write_cube_model("whole.vox", 2);
    shell("head -c 50 whole.vox >cut.vox; echo Dear diary >notes.txt; : >empty.vox");
    for (size_t i = 0; i < sizeof readers / sizeof *readers; i++) {
        expect_refusal(shell("tuff %s absent.vox", readers[i]), 1, "absent.vox");
        expect_refusal(shell("tuff %s cut.vox", readers[i]), 1, "cut.vox");
        expect_refusal(shell("tuff %s notes.txt", readers[i]), 1, "notes.txt");
        expect_refusal(shell("tuff %s empty.vox", readers[i]), 1, "empty.vox");
        expect_refusal(shell("tuff %s whole.vox --blocks nowhere", readers[i]), 1, "nowhere");
    }
}

Test(manners, every_command_takes_what_convert_wrote) {
    write_cube_model("cube.vox", 2);
    expect_refusal(shell("tuff convert cube.vox"), 2, "--output");
    expect_refusal(shell("tuff convert cube.vox -o nowhere/cube.tuff"), 1, "nowhere/cube.tuff");
    expect_refusal(shell("tuff convert cube.vox -o a --area 1,2,3"), 2, "two corners");
    expect_text(shell("tuff convert cube.vox -o cube.tuff --area 1,2,3,4").err,
                "--area has no effect");
    expect_text(query("cube.tuff", "{'op':'info'}").out, "'solid_cells':8");
    expect_text(shell("tuff info cube.tuff").out, "Tuff save, version 1");
    ending run = shell("tuff render cube.tuff -o a.png --width 40 --height 30 && "
                       "tuff render cube.vox -o b.png --width 40 --height 30 && cmp a.png b.png && "
                       "tuff simulate cube.tuff --entities 9 --frames 1 && echo all ran");
    expect_text(run.out, "all ran");
}

Test(manners, two_dashes_end_the_options) {
    write_cube_model("--odd.vox", 2);
    expect_text(query("-- --odd.vox", "{'op':'info'}").out, "'solid_cells':8");
}

Test(manners, a_full_disk_is_an_error) {
    write_cube_model("cube.vox", 2);
    expect_refusal(shell("tuff --help >/dev/full"), 1, "No space left");
    expect_refusal(shell("printf '{\"op\":\"info\"}' | tuff query >/dev/full"), 1, "No space left");
    expect_refusal(shell("tuff simulate cube.vox --entities 9 >/dev/full"), 1, "No space left");
}

Test(manners, a_closed_pipe_ends_an_endless_input_with_an_error) {
    ending run = shell("yes '{\"op\":\"info\"}' | { tuff query; echo status $? >&2; } | head -n 1");
    expect_text(run.out, "\"line\":1,");
    expect_text(run.err, "Broken pipe\nstatus 1");
}

Test(manners, unreadable_input_is_an_error) {
    expect_refusal(shell("tuff query <."), 1, "cannot read standard input");
}

Test(manners, every_listed_back_end_can_be_chosen) {
    ending run =
        shell("for name in $(tuff backends); do tuff query --backend $name && echo $name; done");
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        expect_text(run.out, tuff_backend_name(i));
    }
}
