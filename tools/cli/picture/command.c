/* `tuff render`: its options, and what it makes of each kind of file. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/mesh.h"
#include "cli/picture/picture.h"
#include "cli/scenery.h"

enum { VILLAGE_WORLD_SIZE = 320, VILLAGERS = 90 };
/** Past this, a place is outside the world. */
#define FARTHEST ((double)TUFF_CHUNK_ORIGIN * TUFF_CHUNK_DIM)

typedef struct render_job {
    cli_engine engine;
    const char *path, *output;
    cli_loading loading;
    int64_t seed;
    picture_def def;
    cli_world world;
    tuff_shape *shape;
    picture_subject subject;
} render_job;

static int open_village(render_job *job) {
    tuff_context *context = job->engine.context;
    region village;
    if (cli_open_world(context, NULL, &job->loading, &job->world) != CLI_SUCCESS) {
        return CLI_FAILURE;
    }
    if (scenery_generate(context, &job->world, job->seed, VILLAGE_WORLD_SIZE, &village) !=
        TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    region streets = village;
    streets.min.y -= 1;
    if (scenery_add_walkers(context, &job->world, streets, job->seed, VILLAGERS) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    job->subject = picture_of_part(&job->world, scenery_village_heart(village));
    return CLI_SUCCESS;
}

static int read_mesh(render_job *job, tuff_buffer file) {
    tuff_context *context = job->engine.context;
    tuff_mesh mesh = {0};
    bool converted = tuff_mesh_read(context, file.data, file.size, &mesh) == TUFF_OK &&
                     cli_convert_any_mesh(context, job->path, &mesh, &job->shape) == TUFF_OK;
    tuff_mesh_release(&mesh);
    return converted ? CLI_SUCCESS : cli_fail_context(context, job->path);
}

/** Bytecode has no signature, and nearly any file loads as one instruction of unknown type. */
static int read_bytecode(render_job *job, tuff_buffer file) {
    const char *foreign = "is not a world, an OBJ or STL mesh, or bytecode";
    if (tuff_shape_load(job->engine.context, file.data, file.size, 0, &job->shape) != TUFF_OK) {
        return cli_fail("%s %s: %s", job->path, foreign, tuff_context_error(job->engine.context));
    }
    tuff_shape_info info = tuff_shape_get_info(job->shape);
    if (info.unknown_types > 0 && info.nodes == 0) {
        return cli_fail("%s %s: it starts with an instruction of unknown type", job->path, foreign);
    }
    if (info.unknown_types > 0) {
        cli_warn("%s: instructions of unknown type count as misses: %zu", job->path,
                 info.unknown_types);
    }
    return CLI_SUCCESS;
}

static int read_subject(render_job *job, tuff_buffer file, tuff_format format) {
    tuff_context *context = job->engine.context;
    const bool mesh = format == TUFF_FORMAT_OBJ || format == TUFF_FORMAT_STL;
    if (!mesh && format != TUFF_FORMAT_UNKNOWN) {
        if (cli_read_world(context, job->path, file, &job->loading, &job->world) != CLI_SUCCESS) {
            return CLI_FAILURE;
        }
        job->subject = picture_of_world(&job->world);
        return CLI_SUCCESS;
    }
    if ((mesh ? read_mesh : read_bytecode)(job, file) != CLI_SUCCESS) {
        return CLI_FAILURE;
    }
    return picture_of_shape(context, job->shape, &job->subject) == TUFF_OK
               ? CLI_SUCCESS
               : cli_fail_context(context, job->path);
}

static void warn_of_gaps(const render_job *job) {
    const region *box = &job->subject.bounds;
    if (job->subject.empty) {
        cli_warn("%s holds nothing to draw", job->path);
    } else if (job->subject.cut) {
        cli_warn("%s has no end, so it is cut to (%.3g, %.3g, %.3g) to (%.3g, %.3g, %.3g)",
                 job->path, box->min.x, box->min.y, box->min.z, box->max.x, box->max.y, box->max.z);
    } else if (region_diagonal(*box) > TUFF_MAX_LENGTH) {
        cli_warn("%s is wider than the longest ray, so its far side may be missing", job->path);
    }
}

static int open_file(render_job *job) {
    tuff_buffer file = {0};
    tuff_format format;
    int status = cli_read_file(job->engine.context, job->path, &file, &format);
    if (status == CLI_SUCCESS) {
        status = read_subject(job, file, format);
    }
    tuff_buffer_release(&file);
    if (status == CLI_SUCCESS) {
        warn_of_gaps(job);
    }
    return status;
}

static bool is_standard_output(const char *path) {
    struct stat file, output;
    return stat(path, &file) == 0 && fstat(STDOUT_FILENO, &output) == 0 && file.st_ino != 0 &&
           file.st_dev == output.st_dev && file.st_ino == output.st_ino;
}

static int draw(const render_job *job) {
    tuff_context *context = job->engine.context;
    FILE *figures = is_standard_output(job->output) ? stderr : stdout;
    picture_cost cost;
    if (picture_write(context, &job->subject, &job->def, job->output, &cost) != TUFF_OK) {
        return cli_fail_context(context, NULL);
    }
    double millions = (double)cost.rays / 1e6;
    fprintf(figures, "%s: %d x %d, %.2f million rays in %.2f s on %s: %.1f million rays a second\n",
            job->output, (int)job->def.width, (int)job->def.height, millions, cost.ray_seconds,
            tuff_context_backend(context), cost.ray_seconds > 0 ? millions / cost.ray_seconds : 0);
    return CLI_SUCCESS;
}

static bool is_outside_world(tuff_dvec3 place) {
    return fmax(fabs(place.x), fmax(fabs(place.y), fabs(place.z))) > FARTHEST;
}

static int check_options(const render_job *job, const char *command) {
    const picture_def *def = &job->def;
    if (!job->output) {
        return cli_misuse(command, "name the picture to write with -o or --output");
    }
    if (is_outside_world(def->eye) || is_outside_world(def->target)) {
        return cli_misuse(command, "%s is outside the world",
                          is_outside_world(def->eye) ? "--eye" : "--target");
    }
    if (!isnan(def->eye.x) && !(isnan(def->yaw) && isnan(def->pitch))) {
        return cli_misuse(command, "--eye takes the place of --yaw and --pitch: aim with --target");
    }
    if (length_of(minus(def->eye, def->target)) == 0) {
        return cli_misuse(command, "--eye and --target are the same place");
    }
    return CLI_SUCCESS;
}

static int render(render_job *job, const char *command) {
    int status = check_options(job, command);
    if (status == CLI_SUCCESS) {
        status = cli_open_engine(&job->engine, command);
    }
    if (status == CLI_SUCCESS) {
        status = job->path ? open_file(job) : open_village(job);
    }
    if (status == CLI_SUCCESS) {
        status = draw(job);
    }
    tuff_shape_destroy(job->shape);
    cli_close_world(&job->world);
    tuff_context_destroy(job->engine.context);
    return status;
}

int cli_render(int argc, char **argv) {
    render_job job = {.seed = SCENERY_DEFAULT_SEED, .def = picture_default_def()};
    picture_def *def = &job.def;
    const cli_option options[] = {
        cli_output_option(&job.output, "the PNG file to write"),
        picture_width_option(def),
        picture_height_option(def),
        {"samples", 0, "N", "N x N rays for each pixel (default: 2)", .integer = &def->samples,
         .min = 1, .max = PICTURE_MAX_SAMPLES},
        {"yaw", 0, "DEGREES", "the side to look from: 0 is +Z, 90 is +X", .number = &def->yaw,
         .min = -360, .max = 360},
        {"pitch", 0, "DEGREES", "how far to look down (default: 32)", .number = &def->pitch,
         .min = -90, .max = 90},
        {"zoom", 0, "FACTOR", "1 frames it all, and 2 shows half as much", .number = &def->zoom,
         .min = 0.001, .max = 1e6},
        {"target", 0, "X,Y,Z", "the place in the middle of the picture", .place = &def->target},
        {"eye", 0, "X,Y,Z", "stand here, in place of --yaw and --pitch", .place = &def->eye},
        {"fov", 0, "DEGREES", "the view's height as an angle (default: 35)", .number = &def->fov,
         .min = 1, .max = 170},
        scenery_seed_option(&job.seed),
        CLI_LOADING_OPTIONS(&job.loading),
        cli_backend_option(&job.engine),
        cli_threads_option(&job.engine)};
    const cli_usage usage = {
        .name = "tuff render",
        .synopsis = "[FILE] -o PICTURE",
        .about = "Draws what the collision code sees, with batch rays. FILE is a world, an OBJ or\n"
                 "STL mesh, or bytecode; without one, the built-in village.\n" CLI_WORLD_HELP,
        .example = "tuff render castle.vox -o castle.png --yaw 120 --zoom 1.5",
        .options = options,
        .option_count = CLI_COUNT(options),
        .max_operands = 1};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    job.path = arguments.operands[0];
    return render(&job, usage.name);
}
