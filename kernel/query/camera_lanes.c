/* Cameras: rays that are made in the tile from a pose and a pattern, and cast like any others. */
#include "query/camera.h"

#include "query/sweeps.h"
#include "simd/backend.h"

/** Consecutive rays that are cast in one world. */
typedef struct camera_run {
    const camera_job *job;
    query query;
    tile rows;
    row_list valid;
    /** For planar depths, each ray's share along its camera's axis. */
    _Alignas(64) float foreshortening[TILE_BUFFER];
} camera_run;

/** Where the rays through a pinhole's pixels cross its image. */
ALWAYS_INLINE void pinhole_directions(const tuff_ray_pattern *pattern, lane_i32 column,
                                      lane_i32 line, lane_f32 direction[3]) {
    const int32_t width = (int32_t)pattern->width, height = (int32_t)pattern->height;
    direction[0] = (lane_to_f32(column) - lane_to_f32(width - 1 - column)) *
                   (pattern->half_width / (float)width);
    direction[1] = (lane_to_f32(height - 1 - line) - lane_to_f32(line)) *
                   (pattern->half_height / (float)height);
    direction[2] = lane_float(-1.0f);
}

/** Reads a list's directions, scaled so that turning them cannot overflow. */
ALWAYS_INLINE lane_mask listed_directions(const tuff_ray_pattern *pattern, lane_rows rays,
                                          lane_f32 direction[3]) {
    load_vectors(&pattern->directions, rays, (tuff_vec3){0}, direction);
    const lane_i32 largest = lane_max(
        lane_max(lane_bits_of(lane_abs(direction[0])), lane_bits_of(lane_abs(direction[1]))),
        lane_bits_of(lane_abs(direction[2])));
    const lane_mask valid = lane_within(largest - 1, 0x7F7FFFFF);
    FOR_AXES (a) {
        direction[a] = lane_select(valid, direction[a] / lane_from_bits(largest), 1.0f);
    }
    return valid;
}

/** Brings columns that are past the image's right side down to the lines below. */
ALWAYS_INLINE void wrap_columns(int32_t width, lane_i32 *column, lane_i32 *line) {
    for (lane_mask past; mask_any(past = lane_at_least(*column, width));) {
        *column -= lane_flag(past, width);
        *line += lane_flag(past, 1);
    }
}

/** Fills in what all of a camera's rays share, for `count` rows of the tile from `at`. */
static void place_rays(camera_run *run, size_t camera, const place *position, int at, int count) {
    const scene *seen = &run->query.scene;
    const tuff_entity *ignore = run->job->cameras.ignore;
    const lane_i32 layers =
                       lane_int((int32_t)word_for_row(seen->row_layers, camera, seen->rule.layers)),
                   mask = lane_int((int32_t)word_for_row(seen->row_masks, camera, seen->rule.mask));
    tile *to = &run->rows;
    quad chunk, center = {{0}};
    FOR_AXES (a) {
        chunk.whole[a] = (int32_t)(position->at[a] >> (GRID_BITS + DIM_BITS));
        center.whole[a] = (int32_t)(position->at[a] & (DIM * GRID_ONE - 1));
    }
    chunk.whole[3] = lane_get(classes_refused(seen, layers, mask), 0);
    for (int row = at; row < at + count; row++) {
        to->chunk[row] = chunk;
        to->center[row] = center;
    }
    memset(to->extent + at, 0, (size_t)count * sizeof(quad));
    for (int row = at; seen->rule_by_row && row < at + count; row += LANES) {
        lane_store(to->layers + row, layers);
        lane_store(to->mask + row, mask);
    }
    for (int row = at; seen->entities && ignore && row < at + count; row++) {
        READ_ROW(to->ignore[row], ignore, camera);
    }
}

/** Puts `count` of a camera's rays, from number `first` on, into the tile at `at`. */
static void aim_rays(camera_run *run, size_t camera, size_t first, int at, int count) {
    const tuff_ray_pattern pattern = run->job->pattern;
    const int32_t width = (int32_t)pattern.width;
    const lane_f32 length = lane_abs(lane_float(pattern.length));
    tile *to = &run->rows;
    camera_pose pose;
    const bool posed = !tuff_read_pose(&run->job->cameras, camera, &pose);
    place_rays(run, camera, &pose.position, at, count);
    lane_i32 column = lane_numbers() + (int32_t)(first % pattern.width),
             line = lane_int((int32_t)(first / pattern.width));
    for (int done = 0; done < count; done += LANES, column += LANES) {
        lane_path path = {.valid = mask_first(posed ? count - done : 0)};
        lane_f32 own[3], turned[3], sizes[3];
        if (pattern.directions.x) {
            path.valid &= listed_directions(&pattern, rows_at(first, done, count), own);
        } else {
            wrap_columns(width, &column, &line);
            pinhole_directions(&pattern, column, line, own);
        }
        FOR_AXES (a) {
            turned[a] =
                own[0] * pose.axes[0][a] + own[1] * pose.axes[1][a] + own[2] * pose.axes[2][a];
            sizes[a] = lane_abs(turned[a]);
        }
        set_direction(&path, turned, lane_largest(sizes));
        if (pattern.planar_depth) {
            lane_store_f32(run->foreshortening + at + done, 1.0f / lane_sqrt(lane_dot(own, own)));
        }
        store_vector_quads(to->direction + at + done, path.unit, length);
        store_vector_quads(to->inverse + at + done, path.inverse, REACH_OF(length));
        lane_store(to->kind + at + done,
                   lane_select(path.valid, lane_int(COLLIDER_POINT), COLLIDER_INVALID));
        add_rows(&run->valid, path.valid, lane_numbers() + (at + done));
    }
}

/** Gives the lanes past a run's last ray harmless numbers. */
static void pad_rays(tile *rows, int count) {
    for (int row = count; row % LANES != 0; row++) {
        rows->chunk[row] = rows->center[row] = rows->direction[row] = (quad){{0}};
        rows->kind[row] = COLLIDER_INVALID;
    }
}

static void flatten_depths(const camera_run *run, const tile_hits *hits, size_t first, int count) {
    float *depths = run->query.out.distance;
    for (int at = 0; at < count; at += LANES) {
        const lane_rows rows = rows_at(first, at, count);
        const lane_f32 share = lane_select(lane_less(lane_load(hits->rank + at), RANK_NONE),
                                           lane_load_f32(run->foreshortening + at), 1.0f);
        store_elements(depths, 0, 4, rows, lane_bits_of(load_floats(depths, rows, 0.0f) * share));
    }
}

/** Casts as many of these rays as lie in the first one's world, and returns their number. */
static int cast_run(camera_run *run, size_t first, int most) {
    const camera_job *job = run->job;
    size_t camera = first / job->rays, ray = first % job->rays;
    const tuff_world *world = world_of_camera(job, camera);
    run->query.scene = job->query.scene;
    run->query.scene.world = world;
    tuff_scene_settle(job->context, &run->query.scene);
    clear_list(&run->valid);
    int count = 0;
    for (; count < most && world_of_camera(job, camera) == world; camera++, ray = 0) {
        const int taken = (int)min_size(job->rays - ray, (size_t)(most - count));
        aim_rays(run, camera, ray, count, taken);
        count += taken;
    }
    pad_rays(&run->rows, count);
    pad_list(&run->valid);

    tile_hits hits;
    hit_search best = {.search = {.scene = &run->query.scene, .rows = &run->rows},
                       .hits = &hits,
                       .wants_points = run->query.out.point.x != NULL};
    clear_hits(&hits, count);
    if (run->valid.count > 0) {
        LANE_NAME(cast_rows)(&best, COLLIDER_POINT, &run->valid);
    }
    LANE_NAME(write_hits)(&run->query, first, count, &run->rows, &hits);
    if (job->pattern.planar_depth && run->query.out.distance) {
        flatten_depths(run, &hits, first, count);
    }
    return count;
}

void LANE_NAME(camera_tile)(const void *job, size_t first, int count) {
    camera_run run;
    run.job = job;
    run.query = run.job->query;
    for (int done = 0; done < count;) {
        done += cast_run(&run, first + (size_t)done, count - done);
    }
}
