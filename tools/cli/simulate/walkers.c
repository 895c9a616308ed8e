/* What the walkers do: wander, jump, climb, swim, dig and build. */
#include "cli/hash.h"
#include "cli/simulate/simulate.h"
#include "demo/generate.h"

#define WALK_SPEED 4.3
#define JUMP_SPEED 10.0f
#define CLIMB_SPEED 4.0f
#define PUSH_LIMIT 3.0f
enum { FRAMES_ON_A_HEADING = 40, FRAMES_BETWEEN_HOPS = 100, EDGE_MARGIN = 3 };

static bool near_edge(const region *ground, double x, double z) {
    return x < ground->min.x + EDGE_MARGIN || x > ground->max.x - EDGE_MARGIN ||
           z < ground->min.z + EDGE_MARGIN || z > ground->max.z - EDGE_MARGIN;
}

static void steer(const game *run, const tuff_entity_arrays *arrays, size_t row) {
    const region *ground = &run->place->ground;
    const uint64_t age = run->frame + row;
    const uint16_t flags = arrays->move_flags[row];
    tuff_dvec3 heading = game_random_offset(game_random(run, row, age / FRAMES_ON_A_HEADING));
    if (near_edge(ground, arrays->x[row], arrays->z[row])) {
        heading = minus(region_center(*ground), (tuff_dvec3){arrays->x[row], 0, arrays->z[row]});
    }
    heading.y = 0;
    tuff_vec3 velocity = narrow(scaled(unit(heading), WALK_SPEED));
    arrays->velocity_x[row] = velocity.x;
    arrays->velocity_z[row] = velocity.z;
    bool blocked = flags & TUFF_BLOCKED_SIDEWAYS;
    if (run->sensed[row] & DEMO_LAYER_WATER || (blocked && run->sensed[row] & DEMO_LAYER_LADDER)) {
        arrays->velocity_y[row] = CLIMB_SPEED;
    } else if (flags & TUFF_MOVE_GROUNDED && (blocked || age % FRAMES_BETWEEN_HOPS == 0)) {
        arrays->velocity_y[row] = JUMP_SPEED;
    }
}

/** A mover that falls out of the world starts again where it began. */
static void rescue_fallen(const game *run, const tuff_entity_arrays *arrays) {
    const tuff_entity_view start = tuff_entities_view(run->start);
    for (size_t row = 0; row < arrays->count; row++) {
        if (arrays->y[row] < run->place->ground.min.y) {
            arrays->x[row] = start.x[row];
            arrays->y[row] = start.y[row];
            arrays->z[row] = start.z[row];
            arrays->velocity_y[row] = 0;
        }
    }
}

/** Ships need the tick that carries. */
static tuff_status step(const game *run, const tuff_step_def *def, const tuff_move_results *moved) {
    tuff_tick_def tick = tuff_default_tick_def();
    tuff_tick_results results = tuff_default_tick_results();
    tick.mover = def->mover;
    results.moved = *moved;
    return run->place->ships > 0
               ? tuff_tick_entities(run->context, run->world, run->entities, &tick, &results)
               : tuff_step_entities(run->context, run->world, run->entities, def, moved);
}

tuff_status walkers_move(game *run) {
    tuff_entity_arrays arrays = tuff_entities_edit(run->entities);
    rescue_fallen(run, &arrays);
    for (size_t row = run->place->first_walker; row < arrays.count; row++) {
        steer(run, &arrays, row);
    }
    tuff_step_def def = tuff_default_step_def();
    def.mover.step = 0.6f;
    const tuff_move_results results = {.sensed = run->sensed};

    double start = clock_seconds();
    CLI_TRY(step(run, &def, &results));
    stage_total *total = game_record(run, STAGE_MOVE, start, arrays.count);

    for (size_t row = 0; row < arrays.count; row++) {
        total->found += (arrays.move_flags[row] & TUFF_MOVE_GROUNDED) != 0;
    }
    total->hash = hash_word(total->hash, tuff_entities_hash(run->entities));
    total->hash = hash_bytes(total->hash, run->sensed, arrays.count * sizeof *run->sensed);
    return TUFF_OK;
}

/** Gathers the walkers that the last move found inside a solid: centres, and ids as `targets`. */
static size_t gather_stuck(game *run) {
    const tuff_entity_view view = tuff_entities_view(run->entities);
    size_t count = 0;
    for (size_t row = run->place->first_walker; row < view.count; row++) {
        if (view.move_flags[row] & TUFF_MOVE_STUCK) {
            run->places[count] = (tuff_dvec3){view.x[row], view.y[row], view.z[row]};
            run->targets[count++] = view.id[row];
        }
    }
    return count;
}

static tuff_status free_stuck(game *run) {
    const tuff_unsticks boxes = {.count = gather_stuck(run),
                                 .center = tuff_positions_interleaved(run->places, 0),
                                 .half = tuff_default_entity_def().half,
                                 .limit = PUSH_LIMIT};
    const tuff_move_results results = {.center = tuff_positions_out_interleaved(run->places, 0)};

    double start = clock_seconds();
    CLI_TRY(tuff_unstick_boxes(run->context, run->world, run->entities, &boxes, NULL, &results));
    stage_total *total = game_record(run, STAGE_UNSTICK, start, boxes.count);

    total->hash = hash_bytes(total->hash, run->places, boxes.count * sizeof *run->places);
    /* The edit stays open for the next frame's steering. */
    tuff_entity_arrays arrays = tuff_entities_edit(run->entities);
    for (size_t i = 0, row; i < boxes.count; i++) {
        if (tuff_entities_find(run->entities, run->targets[i], &row)) {
            tuff_dvec3 to = run->places[i];
            total->found += to.x != arrays.x[row] || to.y != arrays.y[row] || to.z != arrays.z[row];
            arrays.x[row] = to.x;
            arrays.y[row] = to.y;
            arrays.z[row] = to.z;
        }
    }
    return TUFF_OK;
}

tuff_status walkers_build(game *run) {
    double start = clock_seconds();
    CLI_TRY(tuff_world_set_cells(run->context, run->world, run->edit_cells, run->edit_count,
                                 run->edit_ids));
    stage_total *total = game_record(run, STAGE_EDITS, start, run->edit_count);

    for (size_t i = 0; i < run->edit_count; i++) {
        total->found += run->edit_ids[i] != TUFF_AIR;
    }
    total->hash = hash_bytes(total->hash, run->edit_cells, run->edit_count * sizeof(tuff_cell));
    return free_stuck(run);
}
