/* usage: fuzz_seeds FOLDER. Writes each target's first inputs into a folder of its name. */
#include "fuzz/fuzz.h"
#include "io/minecraft_samples.h"
#include "io/save_sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static tuff_context *context;
static const char *folder;

/** Frees `file`. */
static void save(const char *target, bytes file) {
    static int number;
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, target);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/%s/seed-%d", folder, target, number++);
    REQUIRE(tuff_file_write(context, path, file.data, file.size) == TUFF_OK);
    free(file.data);
}

static void save_shapes(void) {
    const tuff_bounds stairs[] = {{{0, 0, 0}, {1, 0.5f, 1}}, {{0.5f, 0, 0}, {1, 1, 1}}};
    const tuff_plane planes[] = {
        {{1, 1, 1}, 2}, {{-1, 1, 0}, 0}, {{0, 1, -1}, 0.5f}, {{1, 0, -1}, 0.75f}};
    tuff_shape *shapes[2];
    REQUIRE(tuff_shape_from_boxes(context, stairs, 2, &shapes[0]) == TUFF_OK);
    REQUIRE(tuff_shape_from_planes(context, planes, 4, &shapes[1]) == TUFF_OK);
    for (int i = 0; i < 2; i++) {
        bytes code = {malloc(1024), 0, 1024};
        tuff_buffer text;
        REQUIRE(tuff_shape_write(context, shapes[i], code.data, 1024, &code.size) == TUFF_OK);
        REQUIRE(tuff_shape_disassemble(context, code.data, code.size, &text) == TUFF_OK);
        save("bytecode", code);
        save("shape_text", bytes_of((const char *)text.data));
        tuff_buffer_release(&text);
        tuff_shape_destroy(shapes[i]);
    }
}

static void save_meshes(void) {
    save("obj", bytes_of("# two parts\no cube\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\n"
                         "v 1 0 1\nv 1 1 1\nv 0 1 1\nvt 0 0\nvn 0 0 1\nf 4/1/1 3/1/1 2/1/1 1/1/1\n"
                         "f 5//1 6//1 7//1 8//1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
                         "g tip\nv 2 0 0\nv 3 0 0\nv 2 1e0 0\nv 2 0 .5\n"
                         "f -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"));
    static const int corners[4][3] = {{0, 2, 1}, {0, 1, 4}, {0, 4, 2}, {1, 2, 4}};
    static const uint8_t blank[80];
    const uint32_t one = 0x3F800000;
    bytes text = bytes_of("solid tip\n"), binary = {0};
    put_bytes(&binary, blank, 80);
    put_little(&binary, 4);
    for (int face = 0; face < 4; face++) {
        put_text(&text, "facet normal 0 0 0\nouter loop\n");
        put_bytes(&binary, blank, 12);
        for (int i = 0; i < 3; i++) {
            int bits = corners[face][i];
            put_text(&text, "vertex %d %d %d\n", bits & 1, bits >> 1 & 1, bits >> 2);
            for (int axis = 0; axis < 3; axis++) {
                put_little(&binary, bits >> axis & 1 ? one : 0);
            }
        }
        put_text(&text, "endloop\nendfacet\n");
        put_bytes(&binary, blank, 2);
    }
    put_text(&text, "endsolid tip\n");
    save("stl", text);
    save("stl", binary);
}

static void save_query_lines(void) {
    /* Written with ' for ". */
    static const char *const setup =
        "{'op':'type','id':1}\n"
        "{'op':'type','id':2,'boxes':[[0,0,0,1,0.5,1]],'layers':'only(2)','sensor':false}\n"
        "{'op':'type','id':3,'bytecode':'54000002000000000802','bounds':[0,0,0,1,1,1]}\n"
        "{'op':'fill','from':[-2,-1,-2],'to':[2,-1,2],'id':1}\n"
        "{'op':'fill','from':[1,0,0],'to':[1,0,0],'id':2}\n"
        "{'op':'body','name':'a','at':[0,2,0],'half':[1,1,1],'kind':'solid','mask':'[3]'}\n";
    static const char *const questions[] = {
        "{'op':'info'}\n{'op':'pairs'}\n{'op':'point','at':[0,-0.5,0],'sensors':true}\n",
        "{'op':'shape_points','bytecode':'0803','points':[[0,0,0]]}\n",
        "{'op':'overlap','at':[0,0,0],'radius':1}\n{'op':'contacts','at':[0,0,0],'half':[1,1,1]}\n",
        "{'op':'ray','at':[0,5,0],'dir':[0,-1,0],'length':9,'ignore':'a','unloaded':'stop'}\n",
        "{'op':'cast','at':[4,0.5,0],'dir':[-1,0,0],'length':9,'half':[0.3,0.3,0.3]}\n",
        "{'op':'occlusion','at':[0,5,0],'to':[0,-5,0],'audio_layer':'all'}\n",
        "{'op':'unstick','at':[0,0,0],'half':[0.3,0.3,0.3],'limit':2}\n",
        ("{'op':'move','at':[0,0.3,0],'half':[0.3,0.3,0.3],'by':[1,-1,0],'mode':'axes','step':0.6,"
         "'snap':0.1,'max_slope':40,'edge_guard':true,'repeat':2}")};
    for (size_t i = 0; i < sizeof questions / sizeof *questions; i++) {
        bytes lines = {0};
        put_text(&lines, "%s%s", setup, questions[i]);
        for (size_t at = 0; at < lines.size; at++) {
            lines.data[at] = lines.data[at] == '\'' ? '"' : lines.data[at];
        }
        save("query_lines", lines);
    }
}

/** Any bytes are a script. */
static void save_scripts(void) {
    uint32_t state = 1;
    for (int script = 0; script < 24; script++) {
        bytes file = {0};
        for (int i = 0; i < 2000; i++) {
            state = state * 1664525 + 1013904223;
            put_big(&file, state >> 24, 1);
        }
        save("backends", file);
    }
}

/** Each is the start of a header, then one chunk. */
static void save_regions(void) {
    const uint32_t versions[] = {1631, 2586, 3839, 5023};
    for (uint32_t i = 0; i < 16; i++) {
        column_def column = {
            .data_version = versions[i % 4], .palette = "air stone", .uniform = i % 8 < 4};
        bytes region = {0}, seed = {0};
        region_put(&region, 0, i / 4 + 1, compressed(column_of(column), i / 4 + 1));
        put_bytes(&seed, region.data, 16);
        put_bytes(&seed, region.data + 8192, region.size - 8192);
        free(region.data);
        save("anvil", seed);
    }
}

/** The sample's types, its entities, and a small world, each as sections and as a whole file. */
static void save_saves(void) {
    const sample_state state = sample_state_create(context);
    bytes schematic = sample_schem(2);
    tuff_scene *scene;
    REQUIRE(tuff_scene_read(context, schematic.data, schematic.size, NULL, &scene) == TUFF_OK);
    tuff_save_def defs[] = {
        save_def_of((sample_state){.blocks = state.blocks}),
        save_def_of((sample_state){.entities = state.entities}),
        save_def_of((sample_state){tuff_scene_blocks(scene), tuff_scene_world(scene), NULL})};
    defs[2].names = scene;
    for (size_t i = 0; i < sizeof defs / sizeof *defs; i++) {
        tuff_buffer file;
        REQUIRE(tuff_save_to_memory(context, &defs[i], &file) == TUFF_OK);
        bytes body = save_body(file.data, file.size);
        save("save", save_around(body.data, body.size));
        save("save", body);
        tuff_buffer_release(&file);
    }
    tuff_scene_destroy(scene);
    free(schematic.data);
    sample_state_destroy(state);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2 && tuff_context_create(NULL, &context) == TUFF_OK);
    folder = argv[1];
    save_shapes();
    save_meshes();
    save_query_lines();
    save_scripts();
    const char *masks[] = {"all", "None", "[1, 2.0]", "only(1, 32)", "without([3, 1e1])"};
    for (size_t i = 0; i < sizeof masks / sizeof *masks; i++) {
        save("mask_text", bytes_of(masks[i]));
    }
    save("vox", sample_vox());
    save("schem", sample_schem(2));
    save("schem", sample_schem(3));
    save("schem", gzipped(sample_schem(3)));
    save("litematic", sample_litematic());
    save("structure", sample_structure(3465));
    save_regions();
    save_saves();
    save("scn", bytes_of(sample_scene));
    bytes table = {0};
    put_bytes(&table, sample_blocks_json, strlen(sample_blocks_json) + 1);
    put_bytes(&table, sample_shapes_json, strlen(sample_shapes_json) + 1);
    put_text(&table, "minecraft:oak_slab[type=top,waterlogged=true]");
    save("block_table", table);
    tuff_context_destroy(context);
    return 0;
}
