/* The questions of a frame. Each stage makes its inputs, times the library's call alone, and hashes
 * all that it gave back. */
#include <stdlib.h>

#include "cli/hash.h"
#include "cli/simulate/simulate.h"

/** One walker in so many does each thing in a frame, and one shot in so many edits the world. */
enum { SHOOTS = 4, THROWS_BOX = 8, THROWS_BALL = 16, CALLS = 16, EDITS = 64 };
#define EYE_HEIGHT 0.72
#define SHOT_LENGTH 64.0f
#define THROW_LENGTH 4.0f
#define THROWN_SIZE 0.25f
#define HEARING 16.0

/** A run of walkers' rows. */
typedef struct squad {
    size_t first, count;
} squad;

/** The walkers take turns. */
static squad squad_of_frame(const game *run, size_t turns) {
    const size_t turn = (size_t)(run->frame % turns), walkers = run->place->walkers;
    const size_t first = walkers * turn / turns;
    return (squad){run->place->first_walker + first, walkers * (turn + 1) / turns - first};
}

/** Fills `places` with the squad's centres, raised by `lift` and moved on by `seconds` of walking.
 */
static tuff_positions place_squad(game *run, squad who, double lift, double seconds) {
    const tuff_entity_view view = tuff_entities_view(run->entities);
    for (size_t i = 0, row = who.first; i < who.count; i++, row++) {
        run->places[i] =
            (tuff_dvec3){view.x[row] + view.velocity_x[row] * seconds, view.y[row] + lift,
                         view.z[row] + view.velocity_z[row] * seconds};
    }
    return tuff_positions_interleaved(run->places, 0);
}

static tuff_vectors aim_squad(game *run, squad who) {
    for (size_t i = 0; i < who.count; i++) {
        run->vectors[i] = narrow(game_random_offset(game_random(run, who.first + i, ~run->frame)));
    }
    return tuff_vectors_interleaved(run->vectors, 0);
}

static const tuff_entity *ids_of(const game *run, squad who) {
    return tuff_entities_view(run->entities).id + who.first;
}

static stage_total *record_flags(game *run, stage_id stage, double start, size_t rows) {
    stage_total *total = game_record(run, stage, start, rows);
    for (size_t i = 0; i < rows; i++) {
        total->found += run->flags[i] & TUFF_HIT;
    }
    total->hash = hash_bytes(total->hash, run->flags, rows);
    return total;
}

static tuff_hits full_hits(const game *run) {
    return (tuff_hits){.flags = run->flags,
                       .distance = run->distances,
                       .cell = run->cells,
                       .entity = run->targets};
}

static void record_hits(game *run, stage_id stage, double start, size_t rows) {
    stage_total *total = record_flags(run, stage, start, rows);
    total->hash = hash_bytes(total->hash, run->distances, rows * sizeof *run->distances);
    total->hash = hash_bytes(total->hash, run->cells, rows * sizeof *run->cells);
    total->hash = hash_bytes(total->hash, run->targets, rows * sizeof *run->targets);
}

/** Is there ground a little way ahead, and room to walk there? */
static tuff_status look_ahead(game *run) {
    const squad all = squad_of_frame(run, 1);
    const tuff_hits hits = {.flags = run->flags};
    const tuff_points points = {.count = all.count, .position = place_squad(run, all, -1, 0.25)};
    double start = clock_seconds();
    CLI_TRY(tuff_test_points(run->context, run->world, NULL, &points, NULL, &hits));
    record_flags(run, STAGE_POINTS, start, all.count);

    const tuff_boxes boxes = {.count = all.count,
                              .center = place_squad(run, all, 0, 0.25),
                              .half = tuff_default_entity_def().half};
    start = clock_seconds();
    CLI_TRY(tuff_overlap_boxes(run->context, run->world, NULL, &boxes, NULL, &hits));
    record_flags(run, STAGE_OVERLAPS, start, all.count);
    return TUFF_OK;
}

/** Keeps a few of the blocks that were shot, to dig out or to build on. */
static void plan_edits(game *run, size_t shots) {
    run->edit_count = 0;
    for (size_t i = 0; i < shots; i += EDITS) {
        tuff_cell cell = run->cells[i];
        if (run->flags[i] == TUFF_HIT && run->targets[i] == TUFF_NO_ENTITY) {
            bool digs = run->edit_count % 2 && (double)cell.y > run->place->ground.min.y;
            cell.y += !digs;
            run->edit_cells[run->edit_count] = cell;
            run->edit_ids[run->edit_count++] = digs ? TUFF_AIR : run->place->brick;
        }
    }
}

static tuff_status shoot(game *run) {
    const squad who = squad_of_frame(run, SHOOTS);
    const tuff_rays rays = {.count = who.count,
                            .origin = place_squad(run, who, EYE_HEIGHT, 0),
                            .direction = aim_squad(run, who),
                            .length = SHOT_LENGTH};
    /* Shots pass through the shooter's own team. */
    tuff_filter filter = tuff_default_filter();
    filter.row_masks = tuff_entities_view(run->entities).collision_layers + who.first;
    const tuff_hits hits = full_hits(run);
    double start = clock_seconds();
    CLI_TRY(tuff_cast_rays(run->context, run->world, run->entities, &rays, &filter, &hits));
    record_hits(run, STAGE_RAYS, start, who.count);
    plan_edits(run, who.count);
    return TUFF_OK;
}

static tuff_status throw_boxes(game *run) {
    const squad who = squad_of_frame(run, THROWS_BOX);
    const tuff_box_casts casts = {.count = who.count,
                                  .origin = place_squad(run, who, 0, 0),
                                  .direction = aim_squad(run, who),
                                  .length = THROW_LENGTH,
                                  .half = {THROWN_SIZE, THROWN_SIZE, THROWN_SIZE},
                                  .ignore = ids_of(run, who)};
    const tuff_hits hits = full_hits(run);
    double start = clock_seconds();
    CLI_TRY(tuff_cast_boxes(run->context, run->world, run->entities, &casts, NULL, &hits));
    record_hits(run, STAGE_BOX_CASTS, start, who.count);
    return TUFF_OK;
}

static tuff_status throw_balls(game *run) {
    const squad who = squad_of_frame(run, THROWS_BALL);
    const tuff_sphere_casts casts = {.count = who.count,
                                     .origin = place_squad(run, who, 0, 0),
                                     .direction = aim_squad(run, who),
                                     .length = THROW_LENGTH,
                                     .radius = THROWN_SIZE,
                                     .ignore = ids_of(run, who)};
    const tuff_hits hits = full_hits(run);
    double start = clock_seconds();
    CLI_TRY(tuff_cast_spheres(run->context, run->world, run->entities, &casts, NULL, &hits));
    record_hits(run, STAGE_SPHERE_CASTS, start, who.count);
    return TUFF_OK;
}

static tuff_status call_out(game *run) {
    const squad who = squad_of_frame(run, CALLS);
    const tuff_sounds sounds = {.count = who.count,
                                .source = place_squad(run, who, EYE_HEIGHT, 0),
                                .listener = tuff_positions_interleaved(run->listeners, 0),
                                .audio_layer = TUFF_LAYERS(1)};
    aim_squad(run, who);
    for (size_t i = 0; i < who.count; i++) {
        tuff_dvec3 level = {run->vectors[i].x, 0, run->vectors[i].z};
        run->listeners[i] = along(run->places[i], level, HEARING);
    }
    const tuff_hits hits = {.flags = run->flags};
    double start = clock_seconds();
    CLI_TRY(tuff_test_sounds(run->context, run->world, run->entities, &sounds, NULL, &hits));
    record_flags(run, STAGE_SOUNDS, start, who.count);
    return TUFF_OK;
}

/* The stages that give lists. Each has two arrays, which lie one after the other in its scratch. */

typedef struct list {
    void *first, *second;
    size_t capacity, count;
} list;

typedef struct list_stage {
    stage_id id;
    size_t first_size, second_size; /**< Of an element. The first is a multiple of the second. */
    tuff_status (*find)(game *run, list *out);
} list_stage;

/** The walkers' own boxes, grown to reach the ground and walls that they touch. */
static tuff_status find_touched(game *run, tuff_contacts *contacts) {
    const tuff_entity_view view = tuff_entities_view(run->entities);
    const size_t first = run->place->first_walker;
    const tuff_boxes boxes = {
        .count = run->place->walkers,
        .center = tuff_positions_f64(view.x + first, view.y + first, view.z + first),
        .half = {0.35f, 0.95f, 0.35f}};
    return tuff_find_contacts(run->context, run->world, NULL, &boxes, NULL, contacts);
}

static tuff_status find_contacts(game *run, list *out) {
    tuff_contacts contacts = {.capacity = out->capacity, .cell = out->first, .row = out->second};
    tuff_status status = find_touched(run, &contacts);
    out->count = contacts.count;
    return status;
}

static tuff_status find_pairs(game *run, list *out) {
    tuff_pairs pairs = {
        .capacity = out->capacity, .first_row = out->first, .second_row = out->second};
    tuff_status status = tuff_find_pairs(run->context, run->entities, &pairs);
    out->count = pairs.count;
    return status;
}

static tuff_status find_events(game *run, list *out) {
    tuff_area_events events = {
        .capacity = out->capacity, .entity = out->first, .entered = out->second};
    tuff_status status = tuff_take_area_events(run->context, run->entities, &events);
    out->count = events.count;
    return status;
}

/** A camera in the middle looks along +Z with a right-angled view, and hides the areas. */
static tuff_status find_visible(game *run, list *out) {
    static const tuff_plane planes[] = {{{1, 0, -1}, 0},  {{-1, 0, -1}, 0}, {{0, 1, -1}, 0},
                                        {{0, -1, -1}, 0}, {{0, 0, -1}, 0},  {{0, 0, 1}, 192}};
    const tuff_camera camera = {.origin = region_center(run->place->sight),
                                .planes = planes,
                                .plane_count = CLI_COUNT(planes),
                                .render_mask = TUFF_LAYERS(3)};
    tuff_visible visible = {.capacity = out->capacity, .entity = out->first, .row = out->second};
    tuff_status status = tuff_cull_entities(run->context, run->entities, &camera, &visible);
    out->count = visible.count;
    return status;
}

/** A list that does not fit is grown and asked for again, and only the last try is timed. */
static tuff_status run_list_stage(game *run, const list_stage *stage, size_t rows) {
    const size_t element_size = stage->first_size + stage->second_size;
    scratch *room = &run->lists[stage->id];
    list found = {.count = rows};
    double start;
    do {
        if (!room->memory || found.count * element_size > room->size) {
            free(room->memory);
            room->size = (found.count + found.count / 2 + 1) * element_size;
            room->memory = malloc(room->size);
        }
        if (!room->memory) {
            return cli_out_of_memory(run->context);
        }
        found.capacity = room->size / element_size;
        found.first = room->memory;
        found.second = (char *)room->memory + found.capacity * stage->first_size;
        start = clock_seconds();
        CLI_TRY(stage->find(run, &found));
    } while (found.count > found.capacity);

    stage_total *total = game_record(run, stage->id, start, rows);
    total->found += found.count;
    total->hash = hash_bytes(total->hash, found.first, found.count * stage->first_size);
    total->hash = hash_bytes(total->hash, found.second, found.count * stage->second_size);
    return TUFF_OK;
}

tuff_status queries_run(game *run) {
    static const list_stage contacts = {STAGE_CONTACTS, sizeof(tuff_cell), sizeof(uint32_t),
                                        find_contacts};
    static const list_stage of_entities[] = {
        {STAGE_PAIRS, sizeof(uint32_t), sizeof(uint32_t), find_pairs},
        {STAGE_AREAS, sizeof(tuff_entity), sizeof(uint8_t), find_events},
        {STAGE_CULLING, sizeof(tuff_entity), sizeof(uint32_t), find_visible}};
    CLI_TRY(look_ahead(run));
    CLI_TRY(run_list_stage(run, &contacts, run->place->walkers));
    CLI_TRY(shoot(run));
    CLI_TRY(throw_boxes(run));
    CLI_TRY(throw_balls(run));
    CLI_TRY(call_out(run));
    for (size_t i = 0; i < CLI_COUNT(of_entities); i++) {
        CLI_TRY(run_list_stage(run, &of_entities[i], tuff_entities_view(run->entities).count));
    }
    return TUFF_OK;
}

tuff_status queries_count_rejections(game *run, tuff_stage_counts *counts) {
    return find_touched(run, &(tuff_contacts){.stages = counts});
}
