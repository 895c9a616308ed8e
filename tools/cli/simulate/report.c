/* Prints the outcome, for people or as JSON. Times and counts are means over the frames. */
#include <inttypes.h>

#include "cli/json.h"
#include "cli/simulate/simulate.h"

static const struct {
    const char *name, *found;
} stage_words[STAGE_COUNT] = {
    [STAGE_MOVE] = {"move", "grounded"},
    [STAGE_POINTS] = {"points", "hits"},
    [STAGE_OVERLAPS] = {"overlaps", "hits"},
    [STAGE_CONTACTS] = {"contacts", "contacts"},
    [STAGE_RAYS] = {"rays", "hits"},
    [STAGE_BOX_CASTS] = {"box_casts", "hits"},
    [STAGE_SPHERE_CASTS] = {"sphere_casts", "hits"},
    [STAGE_SOUNDS] = {"sounds", "muffled"},
    [STAGE_PAIRS] = {"pairs", "pairs"},
    [STAGE_AREAS] = {"areas", "events"},
    [STAGE_CULLING] = {"culling", "visible"},
    [STAGE_EDITS] = {"edits", "built"},
    [STAGE_UNSTICK] = {"unstick", "freed"},
};

const char *report_stage_name(stage_id stage) {
    return stage_words[stage].name;
}

static double per_frame(const game *run, uint64_t total) {
    return (double)total / (double)run->frame;
}

/** One stage, or with STAGE_COUNT the whole frame. */
static double milliseconds(const game *run, size_t stage) {
    double seconds = 0;
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        seconds += stage == i || stage == STAGE_COUNT ? run->stages[i].seconds : 0;
    }
    return seconds * 1000 / (double)run->frame;
}

static double speedup(const outcome *result, size_t stage) {
    double chosen = milliseconds(result->chosen, stage);
    return chosen > 0 ? milliseconds(result->scalar, stage) / chosen : 1;
}

static void print_times(const outcome *result, size_t stage) {
    printf(" %11.3f %11.3f %7.2fx", milliseconds(result->scalar, stage),
           milliseconds(result->chosen, stage), speedup(result, stage));
}

static void print_heading(const outcome *result) {
    const arena *place = result->chosen->place;
    tuff_dvec3 size = minus(place->ground.max, place->ground.min);
    if (place->path) {
        printf("World:    %s, on a floor of %.0f x %.0f\n", place->path, size.x, size.z);
    } else {
        printf("World:    built in, %.0f x %.0f x %.0f, seed %" PRId64 "\n", size.x, size.y, size.z,
               place->seed);
    }
    printf("Entities: %zu walkers, %zu areas", place->walkers, place->areas);
    if (place->first_walker > place->areas) {
        printf(", %zu from the file", place->first_walker - place->areas);
    }
    printf("\nFrames:   %" PRIu64 ", on %d thread%s\n\n", result->chosen->frame, result->threads,
           result->threads == 1 ? "" : "s");
}

void report_text(const outcome *result) {
    const game *chosen = result->chosen;
    const char *backend = tuff_context_backend(chosen->context);
    print_heading(result);
    printf("%-13s %9s %11s %8s ms %8s %9s\n", "Each frame", "rows", "scalar ms", backend, "ratio",
           "found");
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        printf("%-13s %9.0f", stage_words[i].name, per_frame(chosen, chosen->stages[i].rows));
        print_times(result, i);
        printf(" %9.0f %s\n", per_frame(chosen, chosen->stages[i].found), stage_words[i].found);
    }
    printf("%-23s", "total");
    print_times(result, STAGE_COUNT);
    printf("\n\nRejected by the last frame's contact query:\n"
           "  chunk stage  %14" PRIu64 " chunks\n"
           "  broad stage  %14" PRIu64 " blocks\n"
           "  narrow stage %14" PRIu64 " blocks\n\n",
           result->rejected.chunks_rejected, result->rejected.broad_rejected,
           result->rejected.narrow_rejected);
    printf("Hash: scalar %016" PRIx64 ", %s %016" PRIx64 ": %s\n", result->scalar_hash, backend,
           result->chosen_hash, result->scalar_hash == result->chosen_hash ? "match" : "MISMATCH");
}

static void put_times(const outcome *result, size_t stage) {
    printf("\"scalar_ms\":%.6f,\"backend_ms\":%.6f,\"ratio\":%.3f}",
           milliseconds(result->scalar, stage), milliseconds(result->chosen, stage),
           speedup(result, stage));
}

void report_json(const outcome *result) {
    const game *chosen = result->chosen;
    const arena *place = chosen->place;
    fputs("{\"world\":", stdout);
    if (place->path) {
        json_put_text(stdout, place->path);
    } else {
        fputs("null", stdout);
    }
    printf(",\"seed\":%" PRId64 ",\"entities\":%zu,\"areas\":%zu,\"frames\":%" PRIu64
           ",\"threads\":%d,\"backend\":\"%s\",\"stages\":{",
           place->seed, place->walkers, place->areas, chosen->frame, result->threads,
           tuff_context_backend(chosen->context));
    for (size_t i = 0; i < STAGE_COUNT; i++) {
        printf("%s\"%s\":{\"rows\":%.2f,\"found\":%.2f,", i ? "," : "", stage_words[i].name,
               per_frame(chosen, chosen->stages[i].rows),
               per_frame(chosen, chosen->stages[i].found));
        put_times(result, i);
    }
    fputs("},\"total\":{", stdout);
    put_times(result, STAGE_COUNT);
    printf(",\"rejected\":{\"chunk\":%" PRIu64 ",\"broad\":%" PRIu64 ",\"narrow\":%" PRIu64 "}",
           result->rejected.chunks_rejected, result->rejected.broad_rejected,
           result->rejected.narrow_rejected);
    printf(",\"scalar_hash\":\"%016" PRIx64 "\",\"hash\":\"%016" PRIx64 "\",\"match\":%s}\n",
           result->scalar_hash, result->chosen_hash,
           result->scalar_hash == result->chosen_hash ? "true" : "false");
}
