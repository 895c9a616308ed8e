#include <criterion/criterion.h>

#include "bits/general_path.h"
#include "support/playground.h"
#include "support/threads.h"

static uint64_t play(tuff_move_mode mode, const char *backend, bool general, thread_team *team) {
    playground game = playground_create(mode, team ? 2500 : 300, 20, mode);
    tuff_context *context = game.scene->context;
    uint64_t hash = 0;
    MUST(context, tuff_context_set_backend(context, backend));
    use_general_path(context, general);
    if (team && team->threads > 1) {
        tuff_context_set_parallel_for(context, run_on_threads, team);
    }
    game.def.mover.snap = 0.5f;
    for (int tick = 0; tick < (team ? 30 : 120); tick++) {
        playground_steer(&game);
        hash = hash * 31 + playground_tick(&game);
    }
    playground_destroy(&game);
    return hash;
}

Test(same_bits, of_ticks_on_every_back_end_and_on_the_general_path) {
    for (tuff_move_mode mode = TUFF_MODE_SLIDE; mode <= TUFF_MODE_AXES; mode++) {
        const uint64_t wanted = play(mode, tuff_backend_name(0), true, NULL);
        for (size_t i = 0; i < tuff_backend_count(); i++) {
            cr_expect_eq(play(mode, tuff_backend_name(i), false, NULL), wanted, "%s, mode %d",
                         tuff_backend_name(i), mode);
        }
    }
}

Test(same_bits, of_ticks_on_threads) {
    thread_team alone = {.threads = 1}, team = {.threads = 3};
    cr_expect_eq(play(TUFF_MODE_SLIDE, tuff_backend_name(0), false, &alone),
                 play(TUFF_MODE_SLIDE, tuff_backend_name(0), false, &team));
    cr_expect_gt(team.tasks, 0);
}
