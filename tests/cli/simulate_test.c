/* The frames and the report of `tuff simulate`. */
#include <cjson/cJSON.h>

#include "cli/shell.h"

SANDBOXED(simulate);

/** The caller deletes the report. */
static cJSON *simulate(const char *arguments) {
    ending run = shell("tuff simulate --json %s", arguments);
    cr_assert_eq(run.status, 0, "%s", run.err);
    cr_expect_str_empty(run.err);
    cJSON *report = cJSON_ParseWithOpts(run.out, NULL, true);
    cr_assert_not_null(report, "%s", run.out);
    cr_expect(cJSON_IsTrue(cJSON_GetObjectItem(report, "match")));
    return report;
}

static const char *text_of(const cJSON *report, const char *name) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(report, name));
}

static double number_of(const cJSON *object, const char *name) {
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
}

static double found_by(const cJSON *report, const char *stage) {
    return number_of(cJSON_GetObjectItem(cJSON_GetObjectItem(report, "stages"), stage), "found");
}

Test(simulate, every_stage_finds_something_in_the_built_in_world) {
    cJSON *report = simulate("--entities 8000 --frames 6");
    const cJSON *stages = cJSON_GetObjectItem(report, "stages");
    cr_expect_eq(cJSON_GetArraySize(stages), 13);
    for (const cJSON *stage = stages->child; stage; stage = stage->next) {
        cr_expect_gt(number_of(stage, "found"), 0, "%s", stage->string);
    }
    cr_expect_gt(found_by(report, "move"), 4000, "most walkers are on the ground");
    cr_expect_gt(number_of(cJSON_GetObjectItem(report, "rejected"), "broad"), 0);
    cJSON_Delete(report);
}

Test(simulate, the_hash_follows_the_seed_and_frames_but_not_the_threads) {
    static const struct {
        const char *arguments;
        bool same;
    } runs[] = {{"cube.vox --entities 9000 --frames 2 --threads 2 --backend scalar", true},
                {"cube.vox --entities 9000 --frames 2 --threads 7", true},
                {"cube.vox --entities 9000 --frames 2 --seed 2", false},
                {"cube.vox --entities 9000 --frames 2 --ships 3", false},
                {"cube.vox --entities 9000 --frames 1", false}};
    write_cube_model("cube.vox", 6);
    cJSON *first = simulate("cube.vox --entities 9000 --frames 2");
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        cJSON *other = simulate(runs[i].arguments);
        cr_expect_eq(strcmp(text_of(first, "hash"), text_of(other, "hash")) == 0, runs[i].same,
                     "%s", runs[i].arguments);
        cJSON_Delete(other);
    }
    cJSON_Delete(first);
}

Test(simulate, a_crowd_is_spread_around_a_tiny_model_or_a_scene) {
    static const char *const runs[] = {"dot.vox --entities 2000 --frames 3",
                                       "room.scn --entities 2000 --frames 3"};
    write_cube_model("dot.vox", 1);
    write_scene("room.scn");
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        cJSON *report = simulate(runs[i]);
        cr_expect_gt(found_by(report, "move"), 1500);
        cr_expect_lt(found_by(report, "pairs"), 2000);
        cJSON_Delete(report);
    }
}

Test(simulate, no_walkers_or_one_will_do_and_a_path_stays_text) {
    write_cube_model("a\"b\\\xFF.vox", 1);
    cJSON *none = simulate("a*.vox --entities 0"), *one = simulate("a*.vox --entities 1");
    cr_expect_str_eq(text_of(none, "world"), "a\"b\\\xEF\xBF\xBD.vox");
    cr_expect_eq(found_by(none, "move"), 0);
    cr_expect_gt(found_by(one, "move"), 0);
    cJSON_Delete(none);
    cJSON_Delete(one);
}

Test(simulate, the_report_for_people_comes_with_a_picture) {
    write_cube_model("cube.vox", 2);
    ending run = shell("tuff simulate cube.vox --entities 50 --frames 2 --picture last.png "
                       "--width 64 --height 40");
    cr_expect_eq(run.status, 0, "%s", run.err);
    expect_text(run.out, "50 walkers");
    expect_text(run.out, "narrow stage");
    expect_text(run.out, ": match\n");
    expect_text(shell("head -c 4 last.png").out, "\x89PNG");
}
