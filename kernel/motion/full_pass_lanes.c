/* The full pass: takes any move, a group of rows at a time, and works in lanes of doubles. */
#include "motion/body.h"
#include "simd/backend.h"

/** What is gathered reaches this far past a move, to take in the ground and any push out of
 * contact. */
#define GATHER_MARGIN (2 * CONTACT_DEPTH)
/** A larger region would not fit the slots anyway, or is cheaper to follow along its path. */
#define MAX_GATHERED_VOLUME 512.0

typedef struct move_vector {
    body box;
    wide at[3], motion[3], velocity[3];
    wide limit, max_slope;
    wide_mask active, was_crushed;
    wide crushed_by;
} move_vector;

typedef struct move_group {
    move_vector vectors[GROUP_VECTORS];

    int count;
    surroundings around;
} move_group;

static void add_row(move_group *group, size_t number, const move_row *given) {
    surroundings *around = &group->around;
    const move_job *job = around->job;
    const int row = group->count++, lane = row % WIDE;
    move_vector *vector = &group->vectors[row / WIDE];
    body *box = &vector->box;
    if (lane == 0) {
        *vector = (move_vector){.box.half = {wide_number(1.0), wide_number(1.0), wide_number(1.0)}};
    }
    around->numbers[row] = number;
    FOR_AXES (a) {
        const int32_t local = (int32_t)(given->center.at[a] & (DIM * GRID_ONE - 1));
        around->home[row][a] = (int32_t)(given->center.at[a] >> (GRID_BITS + DIM_BITS));
        around->start[row].whole[a] = local;
        around->half[row].real[a] = given->half[a];
        wide_put(&vector->at[a], lane, local * GRID_STEP);
        wide_put(&vector->motion[a], lane, given->motion[a]);
        wide_put(&vector->velocity[a], lane, given->velocity[a]);
        wide_put(&box->half[a], lane, given->half[a]);
    }
    around->half[row].real[3] = 0.0f;
    around->start[row].whole[3] = 0;
    around->stops[row] = given->mover.unloaded == TUFF_UNLOADED_STOP;
    wide_put(&vector->limit, lane, given->limit);
    wide_put(&vector->max_slope, lane, given->mover.max_slope);
    wide_put(&box->step, lane, given->mover.step);
    wide_put(&box->snap, lane, given->mover.snap);
    wide_put_bits(&box->by_axes, lane, -(int64_t)(given->mover.mode == TUFF_MODE_AXES));
    wide_put_bits(&box->guards, lane, -(int64_t)given->mover.edge_guard);
    wide_put_bits(&vector->active, lane, -1);
    if (job->previous_flags) {
        uint16_t flags;
        READ_ROW(flags, job->previous_flags, number);
        wide_put_bits(&box->was_grounded, lane, -(int64_t)((flags & TUFF_MOVE_GROUNDED) != 0));
        wide_put_bits(&vector->was_crushed, lane, -(int64_t)((flags & TUFF_MOVE_CRUSHED) != 0));
    }
    around->rows.layers[row] = own_layers(job, number, &given->mover);
    around->rows.mask[row] = own_mask(job, number, &given->mover);
    if (job->in.ignore) {
        READ_ROW(around->rows.ignore[row], job->in.ignore, number);
    }
    if (job->scene.world_by_row) {
        around->rows.world[row] = world_of_batch_row(&job->scene, number);
    }
}

/** By its series, because libm's cosine differs between platforms. */
static wide cosine_of_degrees(wide degrees) {
    static const double factors[] = {1.0 / 240, 1.0 / 182, 1.0 / 132, 1.0 / 90,
                                     1.0 / 56,  1.0 / 30,  1.0 / 12,  1.0 / 2};
    const wide angle = degrees * (3.14159265358979323846 / 180.0);
    wide sum = wide_number(1.0);
    for (size_t i = 0; i < sizeof factors / sizeof *factors; i++) {
        sum = 1.0 - sum * (angle * angle * factors[i]);
    }
    return sum;
}

/** Finishes the bodies, and chooses what to gather for them. */
static void prepare(surroundings *around, move_vector *vector, nearby *near) {
    const move_job *job = around->job;
    body *box = &vector->box;
    box->around = around;
    box->near = near;
    box->senses = job->senses;
    box->knows_ground = job->previous_flags != NULL;
    box->ground_cosine = cosine_of_degrees(vector->max_slope);
    wide volume = wide_number(1.0);
    FOR_AXES (a) {
        vector->motion[a] = wide_on_grid(vector->motion[a]);
        wide down = wide_min(vector->motion[a], 0.0), up = wide_max(vector->motion[a], 0.0);
        if (job->unsticks) {
            up = wide_min(vector->limit, 0.5);
            down = -up;
        } else if (a == 1) {
            down = wide_min(down, -wide_max(box->snap, wide_select(box->guards, box->step, 0.0)));
            up += box->step;
        }
        near->region.min[a] = vector->at[a] + down - box->half[a] - GATHER_MARGIN;
        near->region.max[a] = vector->at[a] + up + box->half[a] + GATHER_MARGIN;
        volume *= near->region.max[a] - near->region.min[a] + 1.0;
    }
    near->lacks_solids = near->lacks_sensors = wide_bits(wide_greater(volume, MAX_GATHERED_VOLUME));
}

/** Adding zero turns a negative zero into zero. */
ALWAYS_INLINE void write_lane(const tuff_vectors_out *to, size_t number, const wide vector[3],
                              int lane) {
    if (to->x) {
        write_vector(to, number,
                     (const float[3]){(float)wide_get(vector[0], lane) + 0.0f,
                                      (float)wide_get(vector[1], lane) + 0.0f,
                                      (float)wide_get(vector[2], lane) + 0.0f});
    }
}

static void write_support(const surroundings *around, int row, size_t number, const double foot[3],
                          const obstacle_name *name) {
    const move_job *job = around->job;
    if (name->piece < 0) {
        const tuff_entity_arrays *rows = &job->scene.entities->rows;
        const size_t own = entity_row_of(name);
        WRITE_ROW(job->out.support_entity, number, rows->id[own]);
        float velocity[3] = {rows->velocity_x[own], rows->velocity_y[own], rows->velocity_z[own]};
        write_ship_support(around, row, foot, name, velocity);
        write_vector(&job->support_velocity, number, velocity);
        return;
    }
    int64_t at[3];
    FOR_AXES (a) {
        at[a] = (int64_t)around->home[row][a] * DIM + name->cell[a];
    }
    write_support_cell(job, number, at);
}

/** False if the box has left the world. */
static bool write_row(const move_group *group, int row, const progress *state,
                      const support *under) {
    const move_job *job = group->around.job;
    const size_t number = group->around.numbers[row];
    const int lane = row % WIDE;
    place end;
    FOR_AXES (a) {
        end.at[a] = (int64_t)group->around.home[row][a] * DIM * GRID_ONE +
                    (int64_t)(wide_get(state->at[a], lane) * GRID_ONE);
    }
    if (!place_in_world(end)) {
        tuff_write_invalid_move(job, number);
        return false;
    }
    const uint16_t flags = (uint16_t)wide_get_bits(state->flags, lane);
    const tuff_layers sensed = (tuff_layers)wide_get_bits(state->sensed, lane);
    const float stepped = (float)wide_get(state->stepped, lane) + 0.0f;
    end.at[1] -= job->at_feet ? (int64_t)((double)group->around.half[row].real[1] * GRID_ONE) : 0;
    tuff_write_place(&job->out.center, number, end);
    WRITE_ROW(job->out.flags, number, flags);
    WRITE_ROW(job->out.sensed, number, sensed);
    WRITE_ROW(job->out.stepped, number, stepped);
    write_lane(&job->out.velocity, number, state->velocity, lane);
    write_lane(&job->out.ground_normal, number, under->normal, lane);
    write_lane(&job->wall_normal, number, state->wall, lane);
    if (flags & TUFF_MOVE_CRUSHED) {
        const size_t crusher = (size_t)wide_get(group->vectors[row / WIDE].crushed_by, lane);
        WRITE_ROW(job->crushed_by, number, job->scene.entities->rows.id[crusher]);
    }
    if (under->named >> lane & 1) {
        double foot[3];
        find_foot(&group->vectors[row / WIDE].box, state->at, lane, foot);
        write_support(&group->around, row, number, foot, &under->name[lane]);
    }
    return true;
}

/** Returns how many rows were sound. */
static int move_vector_of_group(move_group *group, int first) {
    const move_job *job = group->around.job;
    move_vector *vector = &group->vectors[first / WIDE];
    body *box = &vector->box;
    const wide zero = wide_number(0.0);
    progress state = {.at = {vector->at[0], vector->at[1], vector->at[2]},
                      .velocity = {vector->velocity[0], vector->velocity[1], vector->velocity[2]},
                      .sensed = box->near->sensed};
    support under;
    under.normal[0] = under.normal[1] = under.normal[2] = zero;
    under.named = 0;
    if (job->unsticks) {
        (job->any_direction ? push_out_body : unstick_body)(box, &state, vector->limit,
                                                            vector->active);
    } else {
        if (box->senses) {
            sense_along(box, &state, under.normal, zero, vector->active);
        }
        const wide_mask crushed = job->carries ? carry_body(box, &state, vector->was_crushed,
                                                            vector->active, &vector->crushed_by)
                                               : wide_where(false);
        move_body(box, &state, vector->motion, vector->active & ~crushed, &under);
    }
    int sound = 0;
    FOR_LANES (lane, wide_bits(vector->active)) {
        sound += write_row(group, first + (int)lane, &state, &under);
    }
    return sound;
}

static int move_group_rows(move_group *group) {
    surroundings *around = &group->around;
    tile *rows = &around->rows;
    int sound = 0;
    for (int first = 0; first < group->count; first += WIDE) {
        prepare(around, &group->vectors[first / WIDE], &around->near[first / WIDE]);
    }
    for (int first = 0; first < group->count; first += LANES) {
        int32_t refused[LANES];
        const lane_mask used = mask_first(group->count - first);
        lane_store(refused, classes_refused(&around->job->scene,
                                            lane_select(used, lane_load(rows->layers + first), 0),
                                            lane_select(used, lane_load(rows->mask + first), 0)));
        for (int i = 0; i < LANES; i++) {
            rows->chunk[first + i].whole[3] = refused[i];
        }
    }
    gather_nearby(around, group->count);
    for (int first = 0; first < group->count; first += WIDE) {
        sound += move_vector_of_group(group, first);
    }
    group->count = 0;
    return sound;
}

static NOINLINE int move_rows(const move_job *job, const int32_t *rows, int count,
                              piece_plane *turned_planes) {
    move_group group;
    int sound = 0;
    group.around.job = job;
    group.around.turned.planes = turned_planes;
    group.count = 0;
    for (int i = 0; i < count; i++) {
        move_row given;
        if (tuff_read_move(job, (size_t)rows[i], &given)) {
            tuff_write_invalid_move(job, (size_t)rows[i]);
        } else {
            add_row(&group, (size_t)rows[i], &given);
        }
        if (group.count == GROUP_ROWS || (group.count > 0 && i == count - 1)) {
            sound += move_group_rows(&group);
        }
    }
    return sound;
}

/** Only a scene with ships pays for this much stack. */
static NOINLINE int move_rows_among_ships(const move_job *job, const int32_t *rows, int count) {
    piece_plane planes[TURNED_PLANES];
    return move_rows(job, rows, count, planes);
}

int LANE_NAME(finish_moves)(const void *data, const int32_t *rows, int count) {
    const move_job *job = data;
    return job->scene.ships ? move_rows_among_ships(job, rows, count)
                            : move_rows(job, rows, count, NULL);
}
