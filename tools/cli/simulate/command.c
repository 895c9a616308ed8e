/* `tuff simulate`: its options, and the loop over the frames. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/picture/picture.h"
#include "cli/simulate/simulate.h"

typedef struct settings {
    cli_engine engine;
    const char *path, *picture;
    cli_loading loading;
    int64_t entities, ships, frames, seed;
    picture_def look;
    bool json;
} settings;

/** `rejected` is NULL unless it is wanted. */
static tuff_status play_frame(game *run, tuff_stage_counts *rejected) {
    CLI_TRY(walkers_move(run));
    CLI_TRY(queries_run(run));
    if (rejected) {
        CLI_TRY(queries_count_rejections(run, rejected));
    }
    CLI_TRY(walkers_build(run));
    run->frame++;
    return TUFF_OK;
}

/** The first stage whose results differ between the games, or STAGE_COUNT. */
static stage_id first_difference(const game games[2]) {
    stage_id stage = 0;
    while (stage < STAGE_COUNT && games[0].stages[stage].hash == games[1].stages[stage].hash) {
        stage++;
    }
    return stage;
}

/** The games take turns at each frame, so that a busy machine slows both alike. It stops early if
 *  their results differ. Returns the game whose call failed, or NULL. */
static const game *play_frames(game games[2], int64_t frames, tuff_stage_counts *rejected) {
    for (int64_t frame = 1; frame <= frames && first_difference(games) == STAGE_COUNT; frame++) {
        cli_show_progress("Frame %" PRId64 " of %" PRId64, frame, frames);
        for (size_t i = 0; i < 2; i++) {
            if (play_frame(&games[i], i == 1 && frame == frames ? rejected : NULL) != TUFF_OK) {
                return &games[i];
            }
        }
    }
    for (size_t i = 0; i < 2; i++) {
        if (tuff_entities_commit(games[i].context, games[i].entities) != TUFF_OK) {
            return &games[i];
        }
    }
    return NULL;
}

static int draw_last_frame(const game *run, const cli_world *start, const settings *chosen) {
    const cli_world world = {start->scene, start->blocks, run->world, run->entities};
    const picture_subject subject = picture_of_part(&world, run->place->sight);
    picture_cost cost;
    return picture_write(run->context, &subject, &chosen->look, chosen->picture, &cost) == TUFF_OK
               ? CLI_SUCCESS
               : cli_fail_context(run->context, NULL);
}

static int play_and_report(const settings *chosen, game games[2], const cli_world *world) {
    outcome result = {.scalar = &games[0], .chosen = &games[1], .threads = chosen->engine.threads};
    const game *failed = play_frames(games, chosen->frames, &result.rejected);
    cli_show_progress(NULL);
    if (failed) {
        return cli_fail_context(failed->context, NULL);
    }
    result.scalar_hash = game_hash(&games[0]);
    result.chosen_hash = game_hash(&games[1]);
    (chosen->json ? report_json : report_text)(&result);
    if (result.scalar_hash != result.chosen_hash) {
        stage_id stage = first_difference(games);
        return cli_fail("the back ends disagree in frame %" PRIu64 ", first in: %s", games[0].frame,
                        stage < STAGE_COUNT ? report_stage_name(stage) : "the final state");
    }
    if (!cli_flush()) {
        return CLI_FAILURE;
    }
    return chosen->picture ? draw_last_frame(&games[1], world, chosen) : CLI_SUCCESS;
}

static int simulate_world(const settings *chosen, tuff_context *scalar, const cli_world *world) {
    tuff_context *context = chosen->engine.context;
    arena place = {.path = chosen->path,
                   .seed = chosen->seed,
                   .walkers = (size_t)chosen->entities,
                   .ships = (size_t)chosen->ships};
    if (arena_build(context, world, &place) != TUFF_OK) {
        return cli_fail_context(context, chosen->path);
    }
    game games[2] = {{.place = &place, .context = scalar}, {.place = &place, .context = context}};
    int status = CLI_SUCCESS;
    for (size_t i = 0; i < 2 && status == CLI_SUCCESS; i++) {
        if (game_open(&games[i], world) != TUFF_OK) {
            status = cli_fail_context(games[i].context, NULL);
        }
    }
    if (status == CLI_SUCCESS) {
        status = play_and_report(chosen, games, world);
    }
    game_close(&games[0]);
    game_close(&games[1]);
    return status;
}

static int simulate(settings *chosen, const char *command) {
    cli_engine scalar = {.backend = "scalar", .threads_wanted = chosen->engine.threads_wanted};
    cli_world world = {0};
    int status = cli_open_engine(&chosen->engine, command);
    if (status == CLI_SUCCESS) {
        status = cli_open_engine(&scalar, command);
    }
    if (status == CLI_SUCCESS) {
        status = cli_open_world(chosen->engine.context, chosen->path, &chosen->loading, &world);
    }
    if (status == CLI_SUCCESS) {
        status = simulate_world(chosen, scalar.context, &world);
    }
    cli_close_world(&world);
    tuff_context_destroy(scalar.context);
    tuff_context_destroy(chosen->engine.context);
    return status;
}

int cli_simulate(int argc, char **argv) {
    settings chosen = {.entities = 100000,
                       .frames = 20,
                       .seed = SCENERY_DEFAULT_SEED,
                       .look = picture_default_def()};
    const cli_option options[] = {
        {"entities", 0, "N", "how many walkers (default: 100000)", .integer = &chosen.entities,
         .max = TUFF_MAX_ENTITIES},
        {"ships", 0, "N", "how many turning ships among them (default: 0)",
         .integer = &chosen.ships, .max = 10000},
        {"frames", 0, "N", "how many frames, of 1/20 s each (default: 20)",
         .integer = &chosen.frames, .min = 1, .max = 1e9},
        {"json", 0, NULL, "print the report as one JSON object", .flag = &chosen.json},
        {"picture", 0, "FILE", "draw the last frame as a PNG file", .text = &chosen.picture},
        picture_width_option(&chosen.look),
        picture_height_option(&chosen.look),
        scenery_seed_option(&chosen.seed),
        CLI_LOADING_OPTIONS(&chosen.loading),
        cli_backend_option(&chosen.engine),
        cli_threads_option(&chosen.engine)};
    const cli_usage usage = {
        .name = "tuff simulate",
        .synopsis = "[WORLD]",
        .about =
            "Plays frames of a crowd that walks, shoots and builds, on the scalar back end and\n"
            "on the best one. Prints each stage's time, and fails if their results differ.\n"
            "Without WORLD, it generates hills and a village.\n" CLI_WORLD_HELP,
        .example = "tuff simulate --entities 5000 --frames 200 --picture last.png",
        .options = options,
        .option_count = CLI_COUNT(options),
        .max_operands = 1};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    chosen.path = arguments.operands[0];
    return simulate(&chosen, usage.name);
}
