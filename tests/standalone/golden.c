/* Plays a fixed run of every query and the mover on each back end, and compares the hash of all the
 * answers with the recorded one. `golden --backends` lists the back ends instead, and
 * `golden --default` names the one that a new context takes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/batch.h"
#include "support/recording.h"
#include "support/sensors.h"

/* For chunks of 16. It changes only when the kernel's answers, or the run itself, are meant to. */
#define GOLDEN_HASH UINT64_C(0x396213328aa760f9)

#define SCENES 15
#define ROWS 120

static uint64_t ask_everything(uint64_t hash, scene *s, size_t rows) {
    for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
        batch b = batch_random(s, kind, kind == QUERY_MOVE ? 4 * rows : rows);
        hash = record_batch(hash, s, s->context, &b);
        free(b.rows);
        scene_edit_world(s);
    }
    return record_sensors(hash, s, rows / 2);
}

static uint64_t play_scene(uint64_t hash, uint64_t seed, const char *backend) {
    scene *s = scene_create(scene_def_from_seed(seed));
    MUST(s->context, tuff_context_set_backend(s->context, backend));
    hash = ask_everything(hash, s, ROWS);
    hash = record_shape(hash, s->context, seed);
    hash = record_ticks(hash, s, 10);
    if (llabs(s->def.middle.x) < WORLD_EDGE / 2 && seed % 2) {
        launch_ship(s);
        hash = ask_everything(hash, s, ROWS / 4);
    }
    scene_destroy(s);
    return seed % 7 ? hash : record_playground(hash, seed, backend);
}

static bool answer_question(const char *question) {
    if (strcmp(question, "--backends") == 0) {
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            puts(tuff_backend_name(i));
        }
        return true;
    }
    tuff_context *context = NULL;
    MUST(NULL, tuff_context_create(NULL, &context));
    puts(tuff_context_backend(context));
    tuff_context_destroy(context);
    return strcmp(question, "--default") == 0;
}

int main(int argc, char **argv) {
    if (argc > 1) {
        return answer_question(argv[1]) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    uint64_t wanted = GOLDEN_HASH;
    int status = EXIT_SUCCESS;
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        uint64_t hash = 0;
        for (uint64_t seed = 0; seed < SCENES; seed++) {
            hash = play_scene(hash, seed, tuff_backend_name(i));
        }
        /* Other chunk sizes load other space, so there the back ends need only agree. */
        wanted = TUFF_CHUNK_DIM != 16 && i == 0 ? hash : wanted;
        printf("%-7s 0x%016" PRIx64 "%s\n", tuff_backend_name(i), hash,
               hash == wanted ? "" : " is not GOLDEN_HASH in tests/standalone/golden.c");
        status = hash == wanted ? status : EXIT_FAILURE;
    }
    return status;
}
