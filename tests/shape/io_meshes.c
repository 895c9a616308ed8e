/* Reading OBJ and STL. */
#include <math.h>
#include <stdio.h>

#include "fixture.h"
#include "tuff/shape_io.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\n"
#define FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"

static const int faces[4][3] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};
static const float corners[4][3] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};

static program text_of(const char *text) {
    return (program){(uint8_t *)text, strlen(text)};
}

static tuff_status read_file(void *data) {
    const program *file = data;
    tuff_mesh mesh = {0};
    tuff_status status = tuff_mesh_read(context, file->bytes, file->size, &mesh);
    tuff_mesh_release(&mesh);
    return status;
}

static void check_is_the_tetrahedron(program file) {
    tuff_mesh mesh = {0};
    SUCCEEDS(tuff_mesh_read(context, file.bytes, file.size, &mesh));
    cr_assert(mesh.triangle_count == 4);
    for (size_t i = 0; i < 12; i++) {
        tuff_dvec3 at = mesh.vertices[mesh.indices[i]];
        const float *wanted = corners[faces[i / 3][i % 3]];
        cr_assert(at.x == wanted[0] && at.y == wanted[1] && at.z == wanted[2], "corner %zu", i);
    }
    tuff_shape *shape = NULL;
    SUCCEEDS(tuff_shape_from_mesh(context, &mesh, &shape));
    cr_assert(tuff_shape_test_point(kept(shape), (tuff_vec3){0.1f, 0.1f, 2}));
    tuff_mesh_release(&mesh);
}

static program binary_stl(void) {
    program file = {scratch(300), 284};
    memcpy(file.bytes, "solid but binary\n", 18);
    file.bytes[80] = 4;
    for (size_t i = 0; i < 36; i++) {
        uint32_t bits;
        memcpy(&bits, &corners[faces[i / 9][i / 3 % 3]][i % 3], sizeof bits);
        for (size_t byte = 0; byte < 4; byte++) {
            file.bytes[96 + 50 * (i / 9) + 4 * (i % 9) + byte] = (uint8_t)(bits >> 8 * byte);
        }
    }
    return file;
}

SHAPE_TEST(mesh_files, obj_is_read_however_it_was_saved) {
    static const char *const files[] = {
        CORNERS "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4",
        "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n" CORNERS,
        "\xEF\xBB\xBF# C:\\models\\\r\nmtllib a b.mtl\r\no one\r\nV\t0 0 0 1\r\n"
        "v 1e0 0 0 0.5 0.5 0.5\r\n\r\nv 0 +2. 0 # top\r\nvt 0 0\r\nvn 0 0 1\r\n"
        "F -3/1 -1/1/1 -2//1\r\no two\r\nv 0 0 3,0\r\nf 1 2 \\\r\n -1\r\nf 1 4 3\r\nf 2 3 4\r\n"};
    for (size_t i = 0; i < LENGTH_OF(files); i++) {
        check_is_the_tetrahedron(text_of(files[i]));
    }
}

SHAPE_TEST(mesh_files, text_stl_may_hold_several_solids) {
    char text[1024];
    int length = 0;
    for (size_t i = 0; i < 12; i++) {
        const float *at = corners[faces[i / 3][i % 3]];
        length += snprintf(
            text + length, sizeof text - (size_t)length, "%s\tVertex %dE0 %d %d\r\n%s",
            i % 3 ? "" : "SOLID a facet\nfacet normal nan nan nan outer loop\n", (int)at[0],
            (int)at[1], (int)at[2], i % 3 < 2 ? "" : "endloop\nendfacet\nendsolid a\n\n");
    }
    check_is_the_tetrahedron(text_of(text));
}

SHAPE_TEST(mesh_files, binary_stl_may_start_with_solid_and_end_with_padding) {
    program file = binary_stl();
    check_is_the_tetrahedron(file);
    file.size += 2;
    check_is_the_tetrahedron(file);
}

SHAPE_TEST(mesh_files, binary_stl_may_hold_colours_or_count_attribute_bytes) {
    program plain = binary_stl();
    plain.bytes[0] = 0;
    for (uint8_t extra = 1; extra < 100; extra += 19) {
        program file = {scratch(1000), 84};
        memcpy(file.bytes, plain.bytes, 84);
        for (size_t record = 84; record < plain.size; record += 50) {
            plain.bytes[record + 48] = extra;
            memcpy(file.bytes + file.size, plain.bytes + record, 50);
            file.size += 50u + extra;
        }
        cr_assert(tuff_detect_format(file.bytes, file.size) == TUFF_FORMAT_STL);
        check_is_the_tetrahedron(file);
        check_is_the_tetrahedron(plain);
    }
}

SHAPE_TEST(mesh_files, broken_binary_stl_is_refused_with_its_place) {
    program file = binary_stl();
    FAILS(read_file(&(program){file.bytes, 283}), TUFF_ERROR_FORMAT, "is cut off");
    FAILS(read_file(&(program){file.bytes, 40}), TUFF_ERROR_FORMAT, "cut off at byte 40");
    memset(file.bytes + 100, 0xFF, 4);
    FAILS(read_file(&file), TUFF_ERROR_FORMAT, "byte 100 is not a finite");
    file.bytes[80] = 3;
    FAILS(read_file(&file), TUFF_ERROR_FORMAT, "runs on past its end");
}

SHAPE_TEST(mesh_files, a_concave_polygon_is_split_without_overlap) {
    program comb = text_of("v 0 0 0\nv 0 5 0\nv 0 5 3\nv 0 4 3\nv 0 4 1\nv 0 3 1\nv 0 3 3\n"
                           "v 0 2 3\nv 0 2 1\nv 0 1 1\nv 0 1 3\nv 0 0 3\n"
                           "f 1 2 3 4 5 6 7 8 9 10 11 12\nf 3 2 1 12 11 10 9 8 7 6 5 4\n");
    tuff_mesh mesh = {0};
    SUCCEEDS(tuff_mesh_read(context, comb.bytes, comb.size, &mesh));
    double area = 0;
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        tuff_dvec3 a = mesh.vertices[mesh.indices[3 * i]];
        tuff_dvec3 b = mesh.vertices[mesh.indices[3 * i + 1]];
        tuff_dvec3 c = mesh.vertices[mesh.indices[3 * i + 2]];
        area += fabs((b.y - a.y) * (c.z - a.z) - (b.z - a.z) * (c.y - a.y)) / 2;
    }
    cr_assert(mesh.triangle_count == 20 && area == 22, "the area is %g", area);
    tuff_mesh_release(&mesh);
    refuse_each_allocation(read_file, &comb);
}

SHAPE_TEST(mesh_files, broken_text_is_refused_with_its_line) {
    static const char *const cases[][2] = {
        {"", "empty"},
        {"{\"a\": 1}", "not an OBJ or STL"},
        {"some words\n", "not an OBJ or STL"},
        {"VOX \x96", "a world file"},
        {CORNERS, "no faces"},
        {"v 0 \\\n0 0\nv 1 2\n", "line 3: a vertex needs three"},
        {"v 0 nan 0\n", "line 1: the coordinate `nan`"},
        {CORNERS "v1 2 3\n", "line 5: `v1`"},
        {CORNERS "f 1 2\n", "line 5: a face needs three"},
        {CORNERS "f 0 1 2\n", "line 5: `0`"},
        {CORNERS "f 1 2 5\n", "line 5: there is no vertex 5"},
        {CORNERS "f 1 2 -5\n" CORNERS, "line 5: there is no vertex -5"},
        {"solid\n" FACET, "cut off after line 6"},
        {"solid\n" FACET "endfacet\n", "line 7: expected `vertex` or `endloop`"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        program file = text_of(cases[i][0]);
        FAILS(read_file(&file), TUFF_ERROR_FORMAT, cases[i][1]);
    }
}
