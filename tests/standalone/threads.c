/* Uses Tuff from threads in both the ways that it allows, and checks that the answers are those of
 * one thread. It is meant for ThreadSanitizer. */
#include "support/threads.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/recording.h"

#define READERS 3
#define ROWS 4500

typedef struct reading {
    const scene *scene;
    batch batches[QUERY_KINDS];
    uint64_t hashes[READERS];
} reading;

static scene *create_scene(void) {
    return scene_create((scene_def){.seed = 9, .last_type = LAST_TYPE, .bodies = 60});
}

/** A reader has a context of its own, and shares all else. */
static void read_scene(void *data, size_t reader) {
    reading *shared = data;
    tuff_context *context = NULL;
    fesetround(FE_TONEAREST);
    MUST(NULL, tuff_context_create(NULL, &context));
    shared->hashes[reader] = record_pairs(0, context, shared->scene->entities);
    for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
        shared->hashes[reader] =
            record_batch(shared->hashes[reader], shared->scene, context, &shared->batches[kind]);
    }
    tuff_context_destroy(context);
}

static bool readers_agree(void) {
    scene *s = create_scene();
    reading shared = {.scene = s};
    for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
        shared.batches[kind] = batch_random(s, kind, 200);
    }
    run_on_threads(&(thread_team){.threads = READERS}, READERS, read_scene, &shared);
    const uint64_t alongside = shared.hashes[0];
    read_scene(&shared, 0);
    bool agree = alongside == shared.hashes[0];
    for (size_t reader = 1; reader < READERS; reader++) {
        agree = agree && shared.hashes[reader] == alongside;
    }
    for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
        free(shared.batches[kind].rows);
    }
    scene_destroy(s);
    return agree;
}

static void add_crowd(scene *s) {
    tuff_entity_def def = tuff_default_entity_def();
    for (int i = 0; i < 2 * ROWS; i++) {
        def.center = dvec3_of(random_vec(&s->random, -25, 25));
        def.velocity = vec3_of(random_vec(&s->random, -5, 5));
        MUST(s->context, tuff_entities_add(s->context, s->entities, &def, 1, NULL));
    }
}

/** With no threads in the team, there is no hook. */
static uint64_t play_through_the_hook(thread_team *team) {
    scene *s = create_scene();
    tuff_context_set_parallel_for(s->context, team->threads ? run_on_threads : NULL, team);
    uint64_t hash = 0;
    for (query_kind kind = 0; kind < QUERY_KINDS; kind++) {
        batch b = batch_random(s, kind, ROWS);
        hash = record_batch(hash, s, s->context, &b);
        free(b.rows);
    }
    add_crowd(s);
    hash = record_ticks(hash, s, 2);
    scene_destroy(s);
    return hash;
}

int main(void) {
    const uint64_t wanted = play_through_the_hook(&(thread_team){0});
    thread_team teams[] = {{.threads = 2}, {.threads = 7}};
    for (size_t i = 0; i < COUNT_OF(teams); i++) {
        if (play_through_the_hook(&teams[i]) != wanted || teams[i].tasks < 2 * QUERY_KINDS) {
            printf("%zu threads gave another hash, or too few tasks\n", teams[i].threads);
            return EXIT_FAILURE;
        }
    }
    if (!readers_agree()) {
        puts("queries that ran at the same time disagree");
        return EXIT_FAILURE;
    }
    puts("the same hash on 1, 2 and 7 threads, and from queries that ran at the same time");
    return EXIT_SUCCESS;
}
