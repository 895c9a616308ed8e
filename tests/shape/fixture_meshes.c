#include <math.h>

#include "fixture.h"

#define ROOM 8192

test_mesh empty_mesh(void) {
    return (test_mesh){scratch(sizeof(tuff_dvec3[ROOM][3])), scratch(sizeof(uint32_t[ROOM][3])), 0,
                       0};
}

tuff_mesh mesh_of(const test_mesh *mesh) {
    return (tuff_mesh){mesh->vertices, mesh->vertex_count, mesh->indices, mesh->triangle_count,
                       false};
}

static void add_triangle(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    CHECK(mesh->triangle_count < ROOM, "the mesh is full");
    memcpy(mesh->indices + 3 * mesh->triangle_count++, (uint32_t[3]){a, b, c}, sizeof(uint32_t[3]));
}

static void add_quad(test_mesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

void turn_inside_out(test_mesh *mesh, size_t first, size_t end) {
    for (uint32_t *corners = mesh->indices + 3 * first; first < end; first++, corners += 3) {
        uint32_t swapped = corners[0];
        corners[0] = corners[1];
        corners[1] = swapped;
    }
}

void add_loose_triangle(test_mesh *mesh, tuff_dvec3 a, tuff_dvec3 b, tuff_dvec3 c) {
    uint32_t first = (uint32_t)mesh->vertex_count;
    add_triangle(mesh, first, first + 1, first + 2);
    memcpy(mesh->vertices + first, (tuff_dvec3[3]){a, b, c}, sizeof(tuff_dvec3[3]));
    mesh->vertex_count += 3;
}

void add_box(test_mesh *mesh, tuff_dvec3 min, tuff_dvec3 max, unsigned sides) {
    static const int quads[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    tuff_dvec3 at[8];
    for (int i = 0; i < 8; i++) {
        at[i] = (tuff_dvec3){i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z};
    }
    for (int side = 0; side < 6; side++) {
        const int *quad = quads[side];
        if (sides >> side & 1) {
            add_loose_triangle(mesh, at[quad[0]], at[quad[1]], at[quad[2]]);
            add_loose_triangle(mesh, at[quad[0]], at[quad[2]], at[quad[3]]);
        }
    }
}

test_mesh shredded(const test_mesh *whole, float noise) {
    test_mesh shreds = empty_mesh();
    for (size_t i = 0; i < whole->triangle_count; i++) {
        tuff_dvec3 corners[3];
        for (size_t corner = 0; corner < 3; corner++) {
            tuff_dvec3 at = whole->vertices[whole->indices[3 * i + corner]];
            tuff_vec3 by = random_point(-noise, noise);
            corners[corner] = (tuff_dvec3){at.x + by.x, at.y + by.y, at.z + by.z};
        }
        add_loose_triangle(&shreds, corners[0], corners[1], corners[2]);
    }
    return shreds;
}

void add_prism(test_mesh *mesh, uint32_t points, double inner, double outer, tuff_dvec3 centre) {
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0; i <= points; i++) {
        double radius = i == points ? 0 : i % 2 ? inner : outer;
        for (int top = 0; top < 2; top++) {
            mesh->vertices[mesh->vertex_count++] =
                (tuff_dvec3){centre.x + radius * cos(TURN * i / points),
                             centre.y + radius * sin(TURN * i / points), centre.z + top};
        }
    }
    for (uint32_t i = 0, hub = first + 2 * points; i < points; i++) {
        uint32_t here = first + 2 * i;
        uint32_t next = first + 2 * ((i + 1) % points);
        add_quad(mesh, here, next, next + 1, here + 1);
        add_triangle(mesh, hub, next, here);
        add_triangle(mesh, hub + 1, here + 1, next + 1);
    }
}

void add_torus(test_mesh *mesh, uint32_t around, uint32_t across) {
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (uint32_t i = 0; i < around; i++) {
        for (uint32_t j = 0; j < across; j++) {
            double tube = 0.4 + 0.05 * sin(3 * TURN * i / around);
            double radius = 1 + tube * cos(TURN * j / across);
            mesh->vertices[mesh->vertex_count++] =
                (tuff_dvec3){radius * cos(TURN * i / around), radius * sin(TURN * i / around),
                             tube * sin(TURN * j / across)};
            uint32_t ring = first + i * across;
            uint32_t next = first + (i + 1) % around * across;
            add_quad(mesh, ring + j, next + j, next + (j + 1) % across, ring + (j + 1) % across);
        }
    }
}

static double dot(tuff_dvec3 a, tuff_dvec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double winding_number(const tuff_mesh *mesh, tuff_vec3 point) {
    double angle = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        tuff_dvec3 to[3];
        for (size_t corner = 0; corner < 3; corner++) {
            tuff_dvec3 at = mesh->vertices[mesh->indices[3 * i + corner]];
            at = (tuff_dvec3){at.x - point.x, at.y - point.y, at.z - point.z};
            double length = sqrt(dot(at, at));
            to[corner] = (tuff_dvec3){at.x / length, at.y / length, at.z / length};
        }
        tuff_dvec3 cross = {to[1].y * to[2].z - to[1].z * to[2].y,
                            to[1].z * to[2].x - to[1].x * to[2].z,
                            to[1].x * to[2].y - to[1].y * to[2].x};
        angle +=
            atan2(dot(to[0], cross), 1 + dot(to[0], to[1]) + dot(to[1], to[2]) + dot(to[2], to[0]));
    }
    return angle / TURN;
}
