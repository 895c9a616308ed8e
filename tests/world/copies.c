/* Many worlds that share chunks, against models that copy everything. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "world/mirror.h"

#define WORLDS 5
#define STEPS (DIM == 32 ? 60 : 300)

typedef struct ledger {
    size_t bytes;
    size_t countdown; /**< The allocation that takes this from 1 to 0 fails. */
} ledger;

static ledger ledgers[2];
/** Each with an allocator of its own. */
static tuff_context *contexts[2];
static tuff_blocks *blocks;
static mirror pairs[WORLDS];

static void *counted_allocate(void *user, size_t size) {
    ledger *book = user;
    if (book->countdown && --book->countdown == 0) {
        return NULL;
    }
    book->bytes += size;
    return memset(must_allocate(size, 1), 0xA5, size);
}

static void counted_release(void *user, void *memory, size_t size) {
    ((ledger *)user)->bytes -= size;
    free(memory);
}

static void renew(mirror *pair, tuff_context *context) {
    tuff_world_destroy(pair->world);
    memset(pair, 0, sizeof *pair);
    pair->context = context;
    MUST(context, tuff_world_create(context, blocks, &pair->world));
}

static void set_up(void) {
    for (int i = 0; i < 2; i++) {
        const tuff_context_def def = {
            .allocator = {counted_allocate, counted_release, &ledgers[i]}};
        MUST(NULL, tuff_context_create(&def, &contexts[i]));
    }
    blocks = create_types(contexts[0]);
    for (int i = 0; i < WORLDS; i++) {
        renew(&pairs[i], contexts[0]);
    }
}

static void tear_down(void) {
    for (int i = 0; i < WORLDS; i++) {
        tuff_world_destroy(pairs[i].world);
    }
    tuff_blocks_destroy(blocks);
    tuff_context_destroy(contexts[0]);
    tuff_context_destroy(contexts[1]);
    if (ledgers[0].bytes || ledgers[1].bytes) {
        abort();
    }
}

TestSuite(copies, .init = set_up, .fini = tear_down);

static tuff_status copy(mirror *target, const mirror *source) {
    const tuff_status status = tuff_world_copy(target->context, target->world, source->world);
    if (status == TUFF_OK) {
        memmove(target->areas, source->areas, sizeof target->areas);
    }
    return status;
}

static tuff_status edit_or_copy(mirror *pair, generator *random) {
    const mirror *other = &pairs[random_int(random, 0, WORLDS - 1)];
    const int choice = random_int(random, 0, 7);
    return choice < 2    ? copy(pair, other)
           : choice == 2 ? mirror_paste(pair, other, random)
                         : mirror_edit(pair, random);
}

static void check_all(void) {
    for (int i = 0; i < WORLDS; i++) {
        mirror_compare(&pairs[i]);
        mirror_audit(&pairs[i]);
    }
}

Test(copies, match_models_that_copy_everything) {
    for (uint64_t seed = 0; seed < seed_count(3); seed++) {
        generator random = {seed};
        for (int step = 1; step <= STEPS; step++) {
            mirror *pair = &pairs[random_int(&random, 0, WORLDS - 1)];
            if (random_one_in(&random, 25)) {
                renew(pair, contexts[random_one_in(&random, 4)]);
            }
            MUST(pair->context, edit_or_copy(pair, &random));
            mirror_compare(&pairs[random_int(&random, 0, WORLDS - 1)]);
            if (step % 30 == 0) {
                mirror_audit(pair);
            }
        }
        check_all();
    }
}

/** A call may survive the loss of memory that would only have made it faster. */
Test(copies, survive_the_failure_of_each_allocation) {
    generator random = {77};
    size_t failures = 0;
    renew(&pairs[0], contexts[1]);
    for (uint64_t step = 1; step <= seed_count(STEPS / 3); step++) {
        mirror *pair = &pairs[random_int(&random, 0, WORLDS - 1)];
        ledger *book = &ledgers[pair->context == contexts[1]];
        const generator before = random;
        for (size_t turn = 1;; turn += 1 + turn / 32) {
            random = before;
            book->countdown = turn;
            const tuff_status status = edit_or_copy(pair, &random);
            book->countdown = 0;
            if (status == TUFF_OK) {
                break;
            }
            cr_assert_eq(status, TUFF_ERROR_MEMORY);
            mirror_compare(pair);
            if (++failures % 100 == 0) {
                mirror_audit(pair);
            }
        }
    }
    check_all();
    cr_assert_gt(failures, 50);
}

static size_t memory_of(const tuff_world *world) {
    return tuff_world_get_info(world).memory_bytes;
}

/** 24 x 24 mixed chunks, on two layers of uniform ones. */
static void lay_ground(tuff_world *world) {
    MUST(contexts[0], tuff_world_fill(contexts[0], world, (tuff_cell){0, -2 * DIM, 0},
                                      (tuff_cell){24 * DIM - 1, 3, 24 * DIM - 1}, STONE));
}

Test(copies, take_memory_only_for_what_differs) {
    const size_t bare = ledgers[0].bytes, empty = memory_of(pairs[0].world);
    cr_assert_leq(empty, 1024);
    lay_ground(pairs[0].world);
    const size_t one = ledgers[0].bytes - bare;
    size_t reported = 0;
    for (int i = 1; i < WORLDS; i++) {
        MUST(contexts[0], tuff_world_copy(contexts[0], pairs[i].world, pairs[i - 1].world));
        MUST(contexts[0],
             tuff_world_set_cell(contexts[0], pairs[i].world, (tuff_cell){i * 50, 4, 9}, FENCE));
    }
    for (int i = 0; i < WORLDS; i++) {
        reported += memory_of(pairs[i].world) - empty;
    }
    const size_t all = ledgers[0].bytes - bare;
    cr_assert_lt(all, one + one / 10);
    cr_assert(reported <= all && reported > all - all / 100, "%zu of %zu", reported, all);
}

Test(copies, a_large_world_survives_a_failure_among_the_bitmaps_that_it_takes_at_once) {
    static tuff_block ids[TUFF_CHUNK_CELLS];
    tuff_world *world = pairs[0].world;
    generator random = {5};
    size_t survived = 0;
    for (int i = 0; i < 600; i++) {
        const tuff_chunk chunk = tuff_chunk_at(i % 24, 0, i / 24);
        const uint64_t before = tuff_world_hash(world);
        for (size_t cell = 0; cell < TUFF_CHUNK_CELLS; cell += 3) {
            ids[cell] = random_one_in(&random, 2) ? STONE : TUFF_AIR;
        }
        size_t turn = ledgers[0].countdown = 1;
        while (tuff_world_set_chunk(contexts[0], world, chunk, ids, TUFF_ORDER_YZX) != TUFF_OK) {
            cr_assert_eq(tuff_world_hash(world), before);
            ledgers[0].countdown = ++turn;
        }
        survived += ledgers[0].countdown == 0;
        ledgers[0].countdown = 0;
        cr_assert_eq(tuff_world_get_cell(world, (tuff_cell){i % 24 * DIM, 0, i / 24 * DIM}),
                     ids[0]);
    }
    cr_assert_gt(survived, 40);
}

Test(copies, hold_nothing_from_another_allocator) {
    renew(&pairs[1], contexts[1]);
    const size_t bare = ledgers[0].bytes;
    lay_ground(pairs[0].world);
    const uint64_t hash = tuff_world_hash(pairs[0].world);
    MUST(contexts[1], tuff_world_copy(contexts[1], pairs[1].world, pairs[0].world));
    renew(&pairs[0], contexts[0]);
    cr_assert_eq(ledgers[0].bytes, bare);
    cr_assert_eq(tuff_world_hash(pairs[1].world), hash);
}

Test(copies, give_back_the_memory_of_dropped_chunks) {
    tuff_world *world = pairs[0].world;
    const size_t bare = ledgers[0].bytes;
    lay_ground(world);
    const size_t full = ledgers[0].bytes - bare;
    size_t cursor = 0;
    for (tuff_chunk chunk; tuff_world_next_chunk(world, &cursor, &chunk);) {
        if (world->loaded_count == 1) {
            cr_assert_lt(ledgers[0].bytes - bare, full / 10);
        }
        MUST(contexts[0], tuff_world_drop_chunk(contexts[0], world, chunk));
    }
    cr_assert_eq(ledgers[0].bytes, bare);
}

Test(copies, a_retained_world_outlives_its_destroy_call) {
    lay_ground(pairs[0].world);
    tuff_world_retain(pairs[0].world);
    tuff_world_destroy(pairs[0].world);
    cr_assert_eq(tuff_world_get_cell(pairs[0].world, (tuff_cell){1, 1, 1}), STONE);
}
