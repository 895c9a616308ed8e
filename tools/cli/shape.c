/* `tuff shape`: making, reading and trying bytecode files. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "cli/mesh.h"

/** What a subcommand was asked for, and what it holds while it works. */
typedef struct shape_job {
    const char *output;
    bool fit_cell, repair, hull, strict;
    double thickness, scale;
    tuff_dvec3 stretch, degrees, move;
    const char *command;
    cli_arguments arguments;
    const char *input;
    tuff_context *context;
    tuff_mesh mesh;
    tuff_shape *shape, *transformed;
    tuff_buffer code, text;
} shape_job;

static int run_job(shape_job *job, int (*work)(shape_job *), const cli_usage *usage, int argc,
                   char **argv) {
    if (!cli_parse(usage, argc, argv, &job->arguments)) {
        return job->arguments.status;
    }
    cli_engine engine = {0};
    int status = cli_open_engine(&engine, usage->name);
    job->command = usage->name;
    job->context = engine.context;
    job->input = job->arguments.operands[0];
    if (status == CLI_SUCCESS) {
        status = work(job);
    }
    tuff_mesh_release(&job->mesh);
    tuff_shape_destroy(job->shape);
    tuff_shape_destroy(job->transformed);
    tuff_buffer_release(&job->code);
    tuff_buffer_release(&job->text);
    tuff_context_destroy(engine.context);
    return status;
}

static cli_option strict_option(shape_job *job) {
    return (cli_option){.name = "strict",
                        .help = "refuse an instruction of unknown type, which is otherwise a miss",
                        .flag = &job->strict};
}

static int lacks_output(const shape_job *job) {
    return cli_misuse(job->command, "name the file to write with -o FILE");
}

static int write_output(const shape_job *job, tuff_buffer contents) {
    return tuff_file_write(job->context, job->output, contents.data, contents.size) == TUFF_OK
               ? CLI_SUCCESS
               : cli_fail_context(job->context, NULL);
}

static bool load_shape(shape_job *job) {
    uint32_t flags = job->strict ? TUFF_LOAD_STRICT : 0;
    return tuff_shape_load_file(job->context, job->input, flags, &job->shape) == TUFF_OK;
}

static int save_shape(const shape_job *job, const tuff_shape *shape) {
    return tuff_shape_save_file(job->context, shape, job->output) == TUFF_OK
               ? CLI_SUCCESS
               : cli_fail_context(job->context, NULL);
}

static int convert_mesh(shape_job *job) {
    if (!job->output) {
        return lacks_output(job);
    }
    if (job->repair && job->hull) {
        return cli_misuse(job->command, "give --repair or --hull, not both: each takes any mesh");
    }
    if (job->thickness > 0 && !job->repair && !job->hull) {
        return cli_misuse(job->command, "--thickness needs --repair or --hull");
    }
    if (tuff_mesh_load(job->context, job->input, &job->mesh) != TUFF_OK) {
        return cli_fail_context(job->context, NULL);
    }
    job->mesh.fit_cell = job->fit_cell;
    tuff_mesh_def options = tuff_default_mesh_def();
    options.mode = job->repair ? TUFF_MESH_REPAIR : job->hull ? TUFF_MESH_HULL : TUFF_MESH_CLOSED;
    options.thickness = (float)job->thickness;
    return cli_convert_mesh(job->context, job->input, &job->mesh, &options, &job->shape) == TUFF_OK
               ? save_shape(job, job->shape)
               : cli_fail_context(job->context, job->input);
}

/** About X, then Y, then Z, each an axis that stays put. */
static tuff_quat rotation_of(tuff_dvec3 degrees) {
    const double half_radians = 3.14159265358979323846 / 360;
    double sx = sin(degrees.x * half_radians), cx = cos(degrees.x * half_radians);
    double sy = sin(degrees.y * half_radians), cy = cos(degrees.y * half_radians);
    double sz = sin(degrees.z * half_radians), cz = cos(degrees.z * half_radians);
    return (tuff_quat){(float)(sx * cy * cz - cx * sy * sz), (float)(cx * sy * cz + sx * cy * sz),
                       (float)(cx * cy * sz - sx * sy * cz), (float)(cx * cy * cz + sx * sy * sz)};
}

/** What is too large becomes infinite, which the library refuses by name. */
static float narrowed(double value) {
    return fabs(value) <= FLT_MAX ? (float)value : INFINITY;
}

static tuff_vec3 scaled(tuff_dvec3 vector, double by) {
    return (tuff_vec3){narrowed(vector.x * by), narrowed(vector.y * by), narrowed(vector.z * by)};
}

static int transform_shape(shape_job *job) {
    if (!job->output) {
        return lacks_output(job);
    }
    tuff_transform transform = tuff_default_transform();
    transform.scale = scaled(job->stretch, job->scale);
    transform.rotation = rotation_of(job->degrees);
    transform.translation = scaled(job->move, 1);
    return load_shape(job) && tuff_shape_transform(job->context, job->shape, &transform,
                                                   &job->transformed) == TUFF_OK
               ? save_shape(job, job->transformed)
               : cli_fail_context(job->context, NULL);
}

static void print_bounds(tuff_context *context, const tuff_shape *shape) {
    tuff_bounds box;
    if (tuff_shape_bounds(context, shape, &box) != TUFF_OK) {
        printf("bounds         unknown: %s\n", tuff_context_error(context));
    } else if (box.min.x > box.max.x) {
        printf("bounds         empty\n");
    } else {
        printf("bounds         (%.7g, %.7g, %.7g) to (%.7g, %.7g, %.7g)\n", box.min.x, box.min.y,
               box.min.z, box.max.x, box.max.y, box.max.z);
    }
}

void cli_print_shape(tuff_context *context, const tuff_shape *shape) {
    tuff_shape_info info = tuff_shape_get_info(shape);
    printf("nodes          %zu\ndepth          %zu\n", info.nodes, info.depth);
    print_bounds(context, shape);
    printf("unknown types  %zu\nmemory         %zu bytes\n", info.unknown_types, info.memory_bytes);
}

static int describe(shape_job *job) {
    if (!load_shape(job)) {
        return cli_fail_context(job->context, NULL);
    }
    cli_print_shape(job->context, job->shape);
    return CLI_SUCCESS;
}

static int disassemble(shape_job *job) {
    if (tuff_file_read(job->context, job->input, TUFF_MAX_BYTECODE_BYTES, &job->code) != TUFF_OK) {
        return cli_fail_context(job->context, NULL);
    }
    if (tuff_shape_disassemble(job->context, job->code.data, job->code.size, &job->text) !=
        TUFF_OK) {
        return cli_fail_context(job->context, job->input);
    }
    if (job->output) {
        return write_output(job, job->text);
    }
    fwrite(job->text.data, 1, job->text.size, stdout);
    return CLI_SUCCESS;
}

static int assemble(shape_job *job) {
    if (!job->output) {
        return lacks_output(job);
    }
    return tuff_shape_assemble_file(job->context, job->input, &job->code) == TUFF_OK
               ? write_output(job, job->code)
               : cli_fail_context(job->context, NULL);
}

static bool read_coordinate(const char *text, float *out) {
    double value = 0;
    bool fits = cli_read_number(text, &value) && fabs(value) <= FLT_MAX;
    *out = fits ? (float)value : 0;
    return fits;
}

static int test_points(shape_job *job) {
    char **words = job->arguments.operands + 1;
    size_t count = job->arguments.count - 1;
    float at[3] = {0};
    if (count % 3 != 0) {
        return cli_misuse(job->command, "a point is three numbers, X Y Z, and %zu were given",
                          count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_coordinate(words[i], &at[0])) {
            return cli_misuse(job->command, "'%s' is not a number that a float can hold", words[i]);
        }
    }
    if (!load_shape(job)) {
        return cli_fail_context(job->context, NULL);
    }
    for (size_t i = 0; i < count; i++) {
        read_coordinate(words[i], &at[i % 3]);
        if (i % 3 == 2) {
            tuff_vec3 point = {at[0], at[1], at[2]};
            puts(tuff_shape_test_point(job->shape, point) ? "inside" : "outside");
        }
    }
    return CLI_SUCCESS;
}

static cli_usage one_file_usage(cli_usage usage, const cli_option *options, size_t option_count) {
    usage.options = options;
    usage.option_count = option_count;
    usage.min_operands = usage.max_operands = 1;
    return usage;
}

static int run_from_mesh(int argc, char **argv) {
    shape_job job = {0};
    const cli_option options[] = {
        cli_output_option(&job.output, "the bytecode file to write"),
        {.name = "fit-cell",
         .help = "scale it evenly into the unit cell: on the floor, centred in X and Z",
         .flag = &job.fit_cell},
        {.name = "repair",
         .help = "take any triangles: close holes, and make sheets into thin slabs",
         .flag = &job.repair},
        {.name = "hull", .help = "take the convex hull, which is one piece", .flag = &job.hull},
        {.name = "thickness",
         .value_name = "T",
         .help = "of slabs, after --fit-cell (default: 1/512 of the longest side)",
         .number = &job.thickness,
         .max = 1e30}};
    const cli_usage usage =
        one_file_usage((cli_usage){.name = "tuff shape from-mesh",
                                   .synopsis = "MESH -o FILE",
                                   .about = "Turns an OBJ or STL mesh into bytecode. Without "
                                            "--repair or --hull it must be closed.",
                                   .example = "tuff shape from-mesh cow.obj -o cow.bin --fit-cell"},
                       options, CLI_COUNT(options));
    return run_job(&job, convert_mesh, &usage, argc, argv);
}

static int run_transform(int argc, char **argv) {
    shape_job job = {.scale = 1, .stretch = {1, 1, 1}, .strict = true};
    const cli_option options[] = {
        cli_output_option(&job.output, "the bytecode file to write"),
        {"scale", 0, "S", "scale it evenly", .number = &job.scale, .min = 1e-30, .max = 1e30},
        {"stretch", 0, "X,Y,Z", "scale each axis; a negative factor mirrors",
         .place = &job.stretch},
        {"turn", 0, "X,Y,Z", "right-handed degrees about X, then Y, then Z", .place = &job.degrees},
        {"move", 0, "X,Y,Z", "move it by this much", .place = &job.move}};
    const cli_usage usage = one_file_usage(
        (cli_usage){.name = "tuff shape transform",
                    .synopsis = "FILE -o FILE",
                    .about = "Scales bytecode, then turns it about its origin, then moves it.",
                    .example =
                        "tuff shape transform cow.bin -o calf.bin --scale 0.5 --turn 0,30,0"},
        options, CLI_COUNT(options));
    return run_job(&job, transform_shape, &usage, argc, argv);
}

static int run_info(int argc, char **argv) {
    shape_job job = {0};
    const cli_option strict = strict_option(&job);
    const cli_usage usage = one_file_usage(
        (cli_usage){.name = "tuff shape info",
                    .synopsis = "FILE",
                    .about = "Prints the nodes, depth, bounds and unknown types of bytecode.",
                    .example = "tuff shape info cow.bin"},
        &strict, 1);
    return run_job(&job, describe, &usage, argc, argv);
}

static int run_disasm(int argc, char **argv) {
    shape_job job = {0};
    const cli_option output =
        cli_output_option(&job.output, "write the text here, not to standard output");
    const cli_usage usage = one_file_usage(
        (cli_usage){.name = "tuff shape disasm",
                    .synopsis = "FILE",
                    .about = "Prints bytecode as text that assembles to the same bytes.",
                    .example = "tuff shape disasm ramp.bin -o ramp.txt"},
        &output, 1);
    return run_job(&job, disassemble, &usage, argc, argv);
}

static void print_text_form(void) {
    printf(
        "\nOne statement a line; # starts a comment:\n"
        "  NAME:                        a label\n"
        "  if y > 0.5 hit               above the plane is a hit; below goes on to the next line\n"
        "  if 2*x - z > 1 goto NAME     above jumps forward to the label\n"
        "  if y > 0 goto NAME else hit  below is a hit\n"
        "  hit, miss                    the answer\n"
        "  bytes 08 03                  raw bytes, in hex\n");
}

static int run_asm(int argc, char **argv) {
    shape_job job = {0};
    const cli_option output = cli_output_option(&job.output, "the bytecode file to write");
    const cli_usage usage =
        one_file_usage((cli_usage){.name = "tuff shape asm",
                                   .synopsis = "TEXT -o FILE",
                                   .about = "Turns a shape's text form into bytecode.",
                                   .example = "tuff shape asm ramp.txt -o ramp.bin",
                                   .print_details = print_text_form},
                       &output, 1);
    return run_job(&job, assemble, &usage, argc, argv);
}

static int run_test(int argc, char **argv) {
    shape_job job = {0};
    const cli_option strict = strict_option(&job);
    const cli_usage usage = {.name = "tuff shape test",
                             .synopsis = "FILE X Y Z [X Y Z ...]",
                             .about = "Prints `inside` or `outside` for each point.",
                             .example = "tuff shape test cow.bin 0.5 0.5 0.5",
                             .options = &strict,
                             .option_count = 1,
                             .min_operands = 4,
                             .max_operands = SIZE_MAX};
    return run_job(&job, test_points, &usage, argc, argv);
}

int cli_shape(int argc, char **argv) {
    const cli_command commands[] = {
        {"from-mesh", run_from_mesh, "turn an OBJ or STL mesh into bytecode"},
        {"transform", run_transform, "move, scale and turn bytecode"},
        {"info", run_info, "print the nodes, depth, bounds and unknown types of bytecode"},
        {"disasm", run_disasm, "print bytecode as text"},
        {"asm", run_asm, "turn that text back into bytecode"},
        {"test", run_test, "say whether points are inside"},
    };
    const cli_group shape = {.name = "tuff shape",
                             .about = "Makes and reads shapes: files of plane-test bytecode.",
                             .example = "tuff shape from-mesh cow.obj -o cow.bin --fit-cell",
                             .commands = commands,
                             .command_count = CLI_COUNT(commands)};
    return cli_dispatch(&shape, argc, argv);
}
