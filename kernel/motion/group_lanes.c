#include "motion/group.h"
#include "world/lookup.h"

/** A motion with no longer part than this is within the limit. */
#define ORDINARY_MOTION (TUFF_MAX_LENGTH / 2)
/** No larger half extent leaves the next chunk, or is refused near a ship. */
#define ORDINARY_HALF ((float)TUFF_MAX_RIDER_SIZE)

/** A vector of rows, as they were given. */
typedef struct given_moves {
    _Alignas(64) int32_t chunk[3][LANES];
    int32_t local[3][LANES];
    float half[3][LANES], motion[3][LANES], velocity[3][LANES];
    float limit[LANES], step[LANES], snap[LANES], max_slope[LANES];
    int32_t options[LANES];
    tuff_layers layers[LANES], mask[LANES];
} given_moves;

static int32_t options_of(const tuff_mover *mover) {
    return OPTION_VALID | (mover->mode == TUFF_MODE_AXES ? OPTION_AXES : 0) |
           (mover->edge_guard ? OPTION_GUARDS : 0) |
           (mover->unloaded == TUFF_UNLOADED_STOP ? OPTION_STOPS : 0);
}

static void put_mover(given_moves *to, unsigned lane, const tuff_mover *mover) {
    to->step[lane] = mover->step;
    to->snap[lane] = mover->snap;
    to->max_slope[lane] = mover->max_slope;
    to->options[lane] = options_of(mover);
    to->layers[lane] = mover->layers;
    to->mask[lane] = mover->mask;
}

/** Returns the lanes whose movers are sound. */
ALWAYS_INLINE lane_mask read_movers(const move_job *job, const int32_t numbers[LANES],
                                    given_moves *to) {
    const tuff_mover *common = &job->mover;
    unsigned sound = ALL_LANE_BITS;
    lane_store_f32(to->step, lane_float(common->step));
    lane_store_f32(to->snap, lane_float(common->snap));
    lane_store_f32(to->max_slope, lane_float(common->max_slope));
    lane_store(to->options, lane_int(options_of(common)));
    lane_store(to->layers, lane_int((int32_t)common->layers));
    lane_store(to->mask, lane_int((int32_t)common->mask));
    for (unsigned i = 0; job->in.movers && i < LANES; i++) {
        tuff_mover own;
        READ_ROW(own, job->in.movers, (size_t)numbers[i]);
        if (mover_fault(&own)) {
            sound ^= 1u << i;
        } else {
            put_mover(to, i, &own);
        }
    }
    return mask_from_bits(sound);
}

static void read_listed_vectors(const tuff_vectors *from, tuff_vec3 common,
                                const int32_t numbers[LANES], float to[3][LANES]) {
    const float *const arrays[3] = {from->x, from->y, from->z};
    const size_t stride = row_offset(1, from->stride, sizeof(float));
    if (!from->x) {
        lane_store_f32(to[0], lane_float(common.x));
        lane_store_f32(to[1], lane_float(common.y));
        lane_store_f32(to[2], lane_float(common.z));
        return;
    }
    for (int i = 0; i < LANES; i++) {
        FOR_AXES (a) {
            copy_word((int32_t *)&to[a][i], (const char *)arrays[a] + (size_t)numbers[i] * stride);
        }
    }
}

/** Returns the lanes that need no closer look. */
ALWAYS_INLINE lane_mask read_ordinary_rows(const move_job *job, const int32_t numbers[LANES],
                                           given_moves *to) {
    lane_place center = load_listed_places(&job->in.center, 0, numbers);
    read_listed_vectors(&job->in.halves, job->in.half, numbers, to->half);
    read_listed_vectors(&job->in.motion, (tuff_vec3){0}, numbers, to->motion);
    if (memcmp(&job->in.velocity, &job->in.motion, sizeof job->in.motion) == 0) {
        memcpy(to->velocity, to->motion, sizeof to->motion);
    } else {
        read_listed_vectors(&job->in.velocity, (tuff_vec3){0}, numbers, to->velocity);
    }
    lane_store_f32(to->limit, lane_float(0.0f));
    lane_mask ordinary = center.usable & read_movers(job, numbers, to) & mask_where(!job->unsticks);
    FOR_AXES (a) {
        const lane_f32 given = lane_load_f32(to->half[a]);
        const lane_mask fits = lane_at_least(given, 0.0f) & lane_at_most(given, ORDINARY_HALF);
        const lane_i32 half =
            lane_max(lane_round(lane_select(fits, given, 0.0f) * (float)GRID_ONE), GRID_TOUCH);
        ordinary &= fits & lane_at_most(lane_abs(lane_load_f32(to->motion[a])), ORDINARY_MOTION) &
                    lane_at_most(lane_abs(lane_load_f32(to->velocity[a])), FLT_MAX);
        lane_store_f32(to->half[a], lane_to_f32(half) * (float)GRID_STEP);
        center.local[a] += a == 1 && job->at_feet ? half : lane_int(0);
        lane_store(to->chunk[a], center.chunk[a] + (center.local[a] >> (GRID_BITS + DIM_BITS)));
        lane_store(to->local[a], center.local[a] & (DIM * GRID_ONE - 1));
    }
    return ordinary;
}

/** A row that is invalid or not `wanted` becomes a harmless one. */
static NOINLINE void read_other_row(const move_job *job, size_t number, bool wanted, unsigned lane,
                                    given_moves *to) {
    move_row row;
    const bool valid = wanted && !tuff_read_move(job, number, &row);
    if (!valid) {
        row = (move_row){.half = {1.0f, 1.0f, 1.0f}};
    }
    if (wanted && !valid) {
        tuff_write_invalid_move(job, number);
    }
    FOR_AXES (a) {
        to->chunk[a][lane] = (int32_t)(row.center.at[a] >> (GRID_BITS + DIM_BITS));
        to->local[a][lane] = (int32_t)(row.center.at[a] & (DIM * GRID_ONE - 1));
        to->half[a][lane] = row.half[a];
        to->motion[a][lane] = row.motion[a];
        to->velocity[a][lane] = row.velocity[a];
    }
    to->limit[lane] = row.limit;
    put_mover(to, lane, &row.mover);
    to->options[lane] &= valid ? ~0 : 0;
}

/** What only some batches give for each row. */
static void read_extras(surroundings *around, int first, int count, given_moves *to) {
    const move_job *job = around->job;
    for (int i = 0; i < count; i++) {
        const size_t number = (size_t)around->numbers[first + i];
        to->layers[i] = word_for_row(job->in.row_layers, number, to->layers[i]);
        to->mask[i] = word_for_row(job->in.row_masks, number, to->mask[i]);
        if (job->previous_flags) {
            uint16_t flags;
            READ_ROW(flags, job->previous_flags, number);
            to->options[i] |= (flags & TUFF_MOVE_GROUNDED ? OPTION_WAS_GROUNDED : 0) |
                              (flags & TUFF_MOVE_CRUSHED ? OPTION_WAS_CRUSHED : 0);
        }
        if (job->in.ignore) {
            READ_ROW(around->rows.ignore[first + i], job->in.ignore, number);
        }
        if (job->scene.world_by_row) {
            around->rows.world[first + i] = world_of_batch_row(&job->scene, number);
        }
    }
}

ALWAYS_INLINE void keep_for_search(surroundings *around, int first, const given_moves *from) {
    lane_i32 chunk[3], local[3];
    lane_f32 half[3];
    FOR_AXES (a) {
        chunk[a] = lane_load(from->chunk[a]);
        local[a] = lane_load(from->local[a]);
        half[a] = lane_load_f32(from->half[a]);
        lane_store(around->home_by_axis[a] + first, chunk[a]);
    }
    const lane_i32 layers = lane_load(from->layers), mask = lane_load(from->mask);
    store_whole_quads(around->rows.chunk + first, chunk,
                      classes_refused(&around->job->scene, layers, mask));
    memcpy(around->home + first, around->rows.chunk + first, LANES * sizeof(quad));
    store_whole_quads(around->start + first, local, lane_int(0));
    store_vector_quads(around->half + first, half, lane_float(0.0f));
    lane_store(around->rows.layers + first, layers);
    lane_store(around->rows.mask + first, mask);
    lane_store(around->options + first, lane_load(from->options));
}

ALWAYS_INLINE void widen(const given_moves *from, int at, move_vector *to) {
    const wide_flags options = wide_load_flags(from->options + at);
    body *box = &to->box;
    FOR_AXES (a) {
        to->at[a] = wide_load_i32(from->local[a] + at) * GRID_STEP;
        to->motion[a] = wide_on_grid(wide_load_f32(from->motion[a] + at));
        to->velocity[a] = wide_load_f32(from->velocity[a] + at);
        box->half[a] = wide_load_f32(from->half[a] + at);
    }
    to->limit = wide_load_f32(from->limit + at);
    to->max_slope = wide_load_f32(from->max_slope + at);
    to->crushed_by = wide_number(0.0);
    to->active = wide_nonzero(options & OPTION_VALID);
    to->was_crushed = wide_nonzero(options & OPTION_WAS_CRUSHED);
    box->step = wide_load_f32(from->step + at);
    box->snap = wide_load_f32(from->snap + at);
    box->by_axes = wide_nonzero(options & OPTION_AXES);
    box->guards = wide_nonzero(options & OPTION_GUARDS);
    box->was_grounded = wide_nonzero(options & OPTION_WAS_GROUNDED);
}

void read_group(move_group *group, int count) {
    surroundings *around = &group->around;
    const move_job *job = around->job;
    const int32_t *numbers = around->numbers;
    for (int first = 0; first < count; first += LANES) {
        given_moves given;
        const lane_mask ordinary = read_ordinary_rows(job, numbers + first, &given);
        FOR_LANES (lane, mask_bits(mask_not(ordinary))) {
            read_other_row(job, (size_t)numbers[first + (int)lane], first + (int)lane < count, lane,
                           &given);
        }
        if (job->scene.rule_by_row || job->previous_flags || job->in.ignore ||
            job->scene.world_by_row) {
            read_extras(around, first, (int)min_i64(count - first, LANES), &given);
        }
        lane_store(given.options, lane_keep(mask_first(count - first), lane_load(given.options)));
        keep_for_search(around, first, &given);
        for (int at = 0; at < LANES; at += WIDE) {
            widen(&given, at, &group->vectors[(first + at) / WIDE]);
        }
    }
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

/** For any form, and at the world's edge. False if the box has left the world. */
static NOINLINE bool write_other_place(const surroundings *around, int row, const wide at[3],
                                       double lowered) {
    const size_t number = (size_t)around->numbers[row];
    place end;
    FOR_AXES (a) {
        end.at[a] = (int64_t)around->home[row][a] * DIM * GRID_ONE +
                    (int64_t)(wide_get(at[a], row % WIDE) * GRID_ONE);
    }
    if (!place_in_world(end)) {
        tuff_write_invalid_move(around->job, number);
        return false;
    }
    end.at[1] -= (int64_t)(lowered * GRID_ONE);
    tuff_write_place(&around->job->out.center, number, end);
    return true;
}

/** Returns the lanes that are still in the world. */
ALWAYS_INLINE unsigned write_places(const move_group *group, int first, const wide at[3]) {
    const surroundings *around = &group->around;
    const move_vector *vector = &group->vectors[first / WIDE];
    const tuff_positions_out to = around->job->out.center;
    void *const arrays[3] = {to.x, to.y, to.z};
    const wide lowered = around->job->at_feet ? vector->box.half[1] : wide_number(0.0);
    unsigned sound = wide_bits(vector->active),
             ordinary = to.x && to.form == TUFF_FORM_F64 ? sound : 0;
    double ends[3][WIDE];
    FOR_AXES (a) {
        const wide end = wide_load_i32(around->home_by_axis[a] + first) * DIM +
                         (a == 1 ? at[a] - lowered : at[a]);
        ordinary &= wide_bits(wide_less(wide_abs(end), (double)LANE_CHUNK_LIMIT * DIM));
        wide_store(ends[a], end);
    }
    FOR_LANES (lane, ordinary) {
        const size_t offset =
            row_offset((size_t)around->numbers[first + (int)lane], to.stride, sizeof(double));
        FOR_AXES (a) {
            memcpy((char *)arrays[a] + offset, &ends[a][lane], sizeof(double));
        }
    }
    FOR_LANES (lane, sound & ~ordinary) {
        sound ^= (unsigned)!write_other_place(around, first + (int)lane, at,
                                              wide_get(lowered, (int)lane))
                 << lane;
    }
    return sound;
}

static void write_details(const move_group *group, int row, const progress *state,
                          const support *under) {
    const move_job *job = group->around.job;
    const size_t number = (size_t)group->around.numbers[row];
    const int lane = row % WIDE;
    const tuff_layers sensed = (tuff_layers)wide_get_flags(state->sensed, lane);
    const float stepped = (float)wide_get(state->stepped, lane) + 0.0f;
    WRITE_ROW(job->out.sensed, number, sensed);
    WRITE_ROW(job->out.stepped, number, stepped);
    write_lane(&job->out.velocity, number, state->velocity, lane);
    write_lane(&job->out.ground_normal, number, under->normal, lane);
    write_lane(&job->wall_normal, number, state->wall, lane);
    if (wide_get_flags(state->flags, lane) & TUFF_MOVE_CRUSHED) {
        const size_t crusher = (size_t)wide_get(group->vectors[row / WIDE].crushed_by, lane);
        WRITE_ROW(job->crushed_by, number, job->scene.entities->rows.id[crusher]);
    }
    if (under->named >> lane & 1) {
        double foot[3];
        find_foot(&group->vectors[row / WIDE].box, state->at, lane, foot);
        write_support(&group->around, row, number, foot, &under->name[lane]);
    }
}

int write_vector_of_group(const move_group *group, int first, const progress *state,
                          const support *under) {
    const move_job *job = group->around.job;
    /* Taken out first: a lane that is read after the writes below waits for their cache misses. */
    int32_t all_flags[WIDE];
    FOR_WIDE(i) {
        all_flags[i] = (int32_t)wide_get_flags(state->flags, i);
    }
    KEEP_IN_MEMORY(all_flags);
    const unsigned sound = write_places(group, first, state->at);
    const bool is_detailed = job->out.sensed || job->out.stepped || job->out.velocity.x ||
                             job->out.ground_normal.x || job->wall_normal.x || job->crushed_by ||
                             under->named;
    FOR_LANES (lane, sound) {
        const uint16_t flags = (uint16_t)all_flags[lane];
        WRITE_ROW(job->out.flags, (size_t)group->around.numbers[first + (int)lane], flags);
        if (is_detailed) {
            write_details(group, first + (int)lane, state, under);
        }
    }
    return __builtin_popcount(sound);
}
