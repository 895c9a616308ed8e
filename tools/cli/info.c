/* `tuff info`: what a world, mesh or bytecode file holds. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "cli/mesh.h"

enum { BLOCK_IDS = UINT16_MAX + 1, MOST_LISTED = 10, MOST_TRIED_TRIANGLES = 20000 };

typedef struct info_job {
    const char *path;
    cli_loading loading;
    bool all;
    tuff_context *context;
    tuff_buffer file;
    cli_world world;
    tuff_mesh mesh;
    tuff_shape *shape;
} info_job;

typedef struct type_count {
    uint64_t cells;
    tuff_block id;
} type_count;

typedef struct census {
    type_count types[BLOCK_IDS];
    tuff_block chunk[TUFF_CHUNK_CELLS];
} census;

static void print_count(const char *label, uint64_t count) {
    printf("%-15s%" PRIu64 "\n", label, count);
}

static void print_heading(const info_job *job, const char *format, int version) {
    printf("format         %s", format);
    if (version != 0) {
        printf(", version %d", version);
    }
    putchar('\n');
    if (job->file.data) {
        printf("file size      %zu bytes\n", job->file.size);
    }
}

static void print_size(tuff_cell size) {
    printf("size           %" PRId64 " x %" PRId64 " x %" PRId64 "\n", size.x, size.y, size.z);
}

/** A name comes from the file, and must not steer the terminal. */
static void print_name(const char *name) {
    for (; name && *name; name++) {
        putchar((unsigned char)*name < ' ' || *name == 127 ? '?' : *name);
    }
}

static int most_common_first(const void *a, const void *b) {
    const type_count *first = a, *second = b;
    if (first->cells != second->cells) {
        return first->cells > second->cells ? -1 : 1;
    }
    return first->id - second->id;
}

static void count_types(const info_job *job, census *out) {
    const tuff_world *world = tuff_scene_world(job->world.scene);
    tuff_chunk chunk;
    for (size_t cursor = 0; tuff_world_next_chunk(world, &cursor, &chunk);) {
        tuff_world_get_chunk(job->context, world, chunk, out->chunk, TUFF_ORDER_YZX);
        for (size_t i = 0; i < TUFF_CHUNK_CELLS; i++) {
            if (out->chunk[i] != TUFF_AIR) {
                out->types[out->chunk[i]].cells++;
            }
        }
    }
    for (size_t id = 0; id < BLOCK_IDS; id++) {
        out->types[id].id = (tuff_block)id;
    }
    qsort(out->types, BLOCK_IDS, sizeof *out->types, most_common_first);
}

static void print_type(const info_job *job, type_count type) {
    tuff_block_info info = tuff_blocks_get_info(tuff_scene_blocks(job->world.scene), type.id);
    const char *form = info.cube ? "cube" : info.solid ? "boxes" : info.sensor ? "sensor" : "none";
    printf("%12" PRIu64 " %6d  %-6s%-8s ", type.cells, type.id, form,
           info.solid && info.sensor ? "+sensor" : "");
    uint32_t rgb;
    if (tuff_scene_block_color(job->world.scene, type.id, &rgb)) {
        printf("#%06" PRIx32, rgb);
    }
    print_name(tuff_scene_block_name(job->world.scene, type.id));
    putchar('\n');
}

static int list_types(const info_job *job) {
    census *found = calloc(1, sizeof *found);
    if (!found) {
        return cli_fail("out of memory");
    }
    count_types(job, found);
    size_t count = 0;
    while (found->types[count].cells > 0) {
        count++;
    }
    size_t shown = job->all || count < MOST_LISTED ? count : MOST_LISTED;
    printf("\n%12s %6s  %-14s %s\n", "cells", "id", "collision", "block");
    for (size_t i = 0; i < shown; i++) {
        print_type(job, found->types[i]);
    }
    if (shown < count) {
        printf("and %zu more: --all lists them\n", count - shown);
    }
    free(found);
    return CLI_SUCCESS;
}

static void list_entities(const info_job *job, tuff_entity_view all) {
    static const char *const kinds[] = {"mover", "solid", "area"};
    size_t shown = job->all || all.count < MOST_LISTED ? all.count : MOST_LISTED;
    putchar('\n');
    for (size_t row = 0; row < shown; row++) {
        char layers[TUFF_LAYERS_TEXT_SIZE], mask[TUFF_LAYERS_TEXT_SIZE];
        tuff_layers_format(all.collision_layers[row], layers);
        tuff_layers_format(all.collision_mask[row], mask);
        print_name(tuff_scene_entity_name(job->world.scene, all.id[row]));
        printf(": %s at (%.12g, %.12g, %.12g), %g x %g x %g, layers %s, mask %s\n",
               kinds[all.kind[row]], all.x[row], all.y[row], all.z[row], all.half_x[row] * 2,
               all.half_y[row] * 2, all.half_z[row] * 2, layers, mask);
    }
    if (shown < all.count) {
        printf("and %zu more: --all lists them\n", all.count - shown);
    }
}

static void print_bodies(tuff_entity_view all) {
    size_t kinds[3] = {0};
    for (size_t row = 0; row < all.count; row++) {
        kinds[all.kind[row]]++;
    }
    print_count("entities", all.count);
    print_count("movers", kinds[TUFF_ENTITY_MOVER]);
    print_count("solids", kinds[TUFF_ENTITY_SOLID]);
    print_count("areas", kinds[TUFF_ENTITY_AREA]);
}

static void print_source(const info_job *job, tuff_scene_info info, tuff_world_info world) {
    if (info.format == TUFF_FORMAT_VOX) {
        print_heading(job, "MagicaVoxel .vox", info.version);
        int64_t any = world.cells > 0;
        print_size((tuff_cell){world.max.x - world.min.x + any, world.max.y - world.min.y + any,
                               world.max.z - world.min.z + any});
        print_count("models", info.models);
        printf("instances      %zu, and %zu hidden\n", info.instances, info.hidden_instances);
        print_count("placed voxels", info.placed_voxels);
    } else if (info.format == TUFF_FORMAT_SAVE) {
        print_heading(job, "Tuff save", info.version);
        print_bodies(tuff_entities_view(job->world.entities));
    } else {
        static const char *const names[] = {[TUFF_FORMAT_SCHEM] = "Sponge .schem",
                                            [TUFF_FORMAT_ANVIL] = "Minecraft world (Anvil)",
                                            [TUFF_FORMAT_LITEMATIC] = "Litematica .litematic",
                                            [TUFF_FORMAT_STRUCTURE] = "structure block .nbt"};
        print_heading(job, names[info.format], info.version);
        if (info.format != TUFF_FORMAT_ANVIL) {
            print_size(info.size);
        }
        printf("data version   %d\n", info.data_version);
        print_count("palette", info.palette_size);
    }
}

static void print_cells(tuff_world_info world) {
    if (world.cells > 0) {
        printf("bounds         (%" PRId64 ", %" PRId64 ", %" PRId64 ") to (%" PRId64 ", %" PRId64
               ", %" PRId64 ")\n",
               world.min.x, world.min.y, world.min.z, world.max.x, world.max.y, world.max.z);
    }
    print_count("cells", world.cells);
    print_count("solid cells", world.solid_cells);
    print_count("chunks", world.chunks);
}

static int describe_world(info_job *job) {
    if (cli_read_world(job->context, job->path, job->file, &job->loading, &job->world) !=
        CLI_SUCCESS) {
        return CLI_FAILURE;
    }
    size_t warnings = 0;
    while (tuff_scene_warning(job->world.scene, warnings)) {
        warnings++;
    }
    tuff_scene_info info = tuff_scene_get_info(job->world.scene);
    tuff_world_info world = tuff_world_get_info(tuff_scene_world(job->world.scene));
    tuff_entity_view entities = tuff_entities_view(tuff_scene_entities(job->world.scene));
    if (info.format == TUFF_FORMAT_SCN) {
        print_heading(job, ".scn scene", 0);
        print_count("nodes", info.nodes);
        print_bodies(entities);
    } else {
        print_source(job, info, world);
        print_cells(world);
        print_count("block types", info.block_types);
    }
    printf("memory         %zu bytes\n",
           world.memory_bytes + tuff_blocks_memory(tuff_scene_blocks(job->world.scene)) +
               tuff_entities_memory(tuff_scene_entities(job->world.scene)));
    print_count("warnings", warnings);
    if (entities.count > 0) {
        list_entities(job, entities);
    }
    return world.cells > 0 ? list_types(job) : CLI_SUCCESS;
}

static void print_mesh_bounds(const tuff_mesh *mesh) {
    tuff_dvec3 min = mesh->vertices[mesh->indices[0]], max = min;
    for (size_t i = 1; i < mesh->triangle_count * 3; i++) {
        tuff_dvec3 at = mesh->vertices[mesh->indices[i]];
        min = (tuff_dvec3){fmin(min.x, at.x), fmin(min.y, at.y), fmin(min.z, at.z)};
        max = (tuff_dvec3){fmax(max.x, at.x), fmax(max.y, at.y), fmax(max.z, at.z)};
    }
    printf("size           %.7g x %.7g x %.7g\n", max.x - min.x, max.y - min.y, max.z - min.z);
    printf("bounds         (%.7g, %.7g, %.7g) to (%.7g, %.7g, %.7g)\n", min.x, min.y, min.z, max.x,
           max.y, max.z);
}

static int describe_mesh(info_job *job, tuff_format format) {
    const tuff_mesh *mesh = &job->mesh;
    print_heading(job, format == TUFF_FORMAT_STL ? "STL mesh" : "OBJ mesh", 0);
    if (mesh->triangle_count > 0) {
        print_mesh_bounds(mesh);
    }
    print_count("vertices", mesh->vertex_count);
    print_count("triangles", mesh->triangle_count);
    printf("memory         %zu bytes\n", mesh->vertex_count * sizeof *mesh->vertices +
                                             mesh->triangle_count * 3 * sizeof *mesh->indices);
    if (mesh->triangle_count > MOST_TRIED_TRIANGLES && !job->all) {
        printf("as a shape     not tried, as it would take a while: --all tries it\n");
    } else if (cli_convert_any_mesh(job->context, job->path, mesh, &job->shape) == TUFF_OK) {
        tuff_shape_info info = tuff_shape_get_info(job->shape);
        printf("as a shape     %zu nodes, depth %zu\n", info.nodes, info.depth);
    } else {
        printf("as a shape     refused: %s\n", tuff_context_error(job->context));
    }
    return CLI_SUCCESS;
}

/** Nearly any bytes are bytecode if unknown instructions are allowed, so here they are not. */
static int describe_unmarked(info_job *job) {
    const tuff_buffer *file = &job->file;
    if (tuff_shape_load(job->context, file->data, file->size, TUFF_LOAD_STRICT, &job->shape) ==
        TUFF_OK) {
        print_heading(job, "bytecode", 0);
        cli_print_shape(job->context, job->shape);
        return CLI_SUCCESS;
    }
    char as_bytecode[512];
    snprintf(as_bytecode, sizeof as_bytecode, "%s", tuff_context_error(job->context));
    if (tuff_mesh_read(job->context, file->data, file->size, &job->mesh) == TUFF_OK) {
        return describe_mesh(job, TUFF_FORMAT_OBJ);
    }
    return cli_fail("%s: not a world of any known format\n  as a mesh: %s\n  as bytecode: %s",
                    job->path, tuff_context_error(job->context), as_bytecode);
}

static int describe_file(info_job *job) {
    tuff_format format;
    if (cli_read_file(job->context, job->path, &job->file, &format) != CLI_SUCCESS) {
        return CLI_FAILURE;
    }
    if (format == TUFF_FORMAT_OBJ || format == TUFF_FORMAT_STL) {
        cli_warn_of_loading(&job->loading, format, false);
        return tuff_mesh_read(job->context, job->file.data, job->file.size, &job->mesh) == TUFF_OK
                   ? describe_mesh(job, format)
                   : cli_fail_context(job->context, job->path);
    }
    bool unmarked = format == TUFF_FORMAT_UNKNOWN && job->file.size > 0;
    return unmarked ? describe_unmarked(job) : describe_world(job);
}

int cli_info(int argc, char **argv) {
    info_job job = {0};
    const cli_option options[] = {
        CLI_LOADING_OPTIONS(&job.loading),
        {.name = "all",
         .help = "list every block type or entity, and try a large mesh as a shape",
         .flag = &job.all}};
    const cli_usage usage = {
        .name = "tuff info",
        .synopsis = "FILE",
        .about = "Describes a world, an OBJ or STL mesh, or a bytecode file.\n" CLI_WORLD_HELP,
        .example = "tuff info house.schem --blocks minecraft-data/data/pc/1.21.5",
        .options = options,
        .option_count = CLI_COUNT(options),
        .min_operands = 1,
        .max_operands = 1};
    cli_arguments arguments;
    if (!cli_parse(&usage, argc, argv, &arguments)) {
        return arguments.status;
    }
    cli_engine engine = {0};
    int status = cli_open_engine(&engine, usage.name);
    job.path = arguments.operands[0];
    job.context = engine.context;
    if (status == CLI_SUCCESS) {
        status = describe_file(&job);
    }
    tuff_shape_destroy(job.shape);
    tuff_mesh_release(&job.mesh);
    cli_close_world(&job.world);
    tuff_buffer_release(&job.file);
    tuff_context_destroy(engine.context);
    return status;
}
