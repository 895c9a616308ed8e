/* Triangles that share vertices, and how they meet. Corner c belongs to face c / 3, and also names
 * the edge that sets out from it. */
#ifndef TUFF_SHAPE_MESH_TOPOLOGY_H
#define TUFF_SHAPE_MESH_TOPOLOGY_H

#include "shape/mesh/job.h"

#define NO_INDEX UINT32_MAX

/** Points are never changed once meshes share them. */
typedef struct indexed_mesh {
    mesh_point *points;
    uint32_t *corners;
    uint32_t point_count, face_count;
} indexed_mesh;

/** A face's use of an edge. The two counts are kept at the edge's first use, and are 0 elsewhere.
 */
typedef struct edge_use {
    uint32_t first, next; /**< The uses of one edge form a list, which ends in NO_INDEX. */
    uint32_t count;
    int32_t balance; /**< Uses in the first's direction, less those against it: 0 unless open. */
} edge_use;

typedef struct edge_table {
    edge_use *uses; /**< By corner, in the passing pool. */
    uint32_t open_count;
    double open_length; /**< An edge counts as often as it is out of balance. */
} edge_table;

typedef struct mesh_key {
    uint64_t words[3];
} mesh_key;

static inline uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline mesh_point corner_point(const indexed_mesh *mesh, uint32_t corner) {
    return mesh->points[mesh->corners[corner]];
}

static inline double edge_length(const indexed_mesh *mesh, uint32_t corner) {
    return mesh_distance(corner_point(mesh, corner), corner_point(mesh, next_corner(corner)));
}

static inline mesh_point face_area_vector(const indexed_mesh *mesh, uint32_t face) {
    return mesh_area_vector(corner_point(mesh, 3 * face), corner_point(mesh, 3 * face + 1),
                            corner_point(mesh, 3 * face + 2));
}

static inline double face_area(const indexed_mesh *mesh, uint32_t face) {
    return mesh_length(face_area_vector(mesh, face));
}

/** Zero for a face with no area. */
static inline mesh_point face_normal(const indexed_mesh *mesh, uint32_t face) {
    mesh_point normal = face_area_vector(mesh, face);
    return mesh_normalize(&normal) ? normal : (mesh_point){{0}};
}

static inline mesh_point face_centroid(const indexed_mesh *mesh, uint32_t face) {
    return mesh_centroid(corner_point(mesh, 3 * face), corner_point(mesh, 3 * face + 1),
                         corner_point(mesh, 3 * face + 2));
}

/** There must be room. A face that repeats a vertex is left out, which opens no edge. */
static inline void add_face(indexed_mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    if (a != b && b != c && c != a) {
        uint32_t *corners = &mesh->corners[3 * (size_t)mesh->face_count++];
        corners[0] = a;
        corners[1] = b;
        corners[2] = c;
    }
}

static inline void copy_face(indexed_mesh *to, const indexed_mesh *from, uint32_t face) {
    const uint32_t *corners = &from->corners[3 * (size_t)face];
    add_face(to, corners[0], corners[1], corners[2]);
}

static inline void flip_face(indexed_mesh *mesh, uint32_t face) {
    uint32_t *corners = &mesh->corners[3 * (size_t)face];
    uint32_t first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

/** Disjoint sets, each named by its lowest member. */
static inline uint32_t set_of(uint32_t *parents, uint32_t member) {
    while (parents[member] != member) {
        member = parents[member] = parents[parents[member]];
    }
    return member;
}

static inline void join_sets(uint32_t *parents, uint32_t a, uint32_t b) {
    a = set_of(parents, a);
    b = set_of(parents, b);
    parents[a < b ? b : a] = a < b ? a : b;
}

/** Sets of one member each, in the passing pool. */
tuff_status tuff_mesh_make_sets(mesh_job *job, uint32_t count, uint32_t **parents);
/** For each key, the index of the first that equals it, in the passing pool. */
tuff_status tuff_mesh_match_keys(mesh_job *job, const mesh_key *keys, uint32_t count,
                                 uint32_t **firsts);

/** The caller's mesh, with one vertex for each position. */
tuff_status tuff_mesh_index(mesh_job *job, const tuff_mesh *mesh, indexed_mesh *out);
/** A mesh with the same points, no faces yet, and lasting room for `room` of them. */
tuff_status tuff_mesh_begin(mesh_job *job, const indexed_mesh *like, size_t room,
                            indexed_mesh *out);
tuff_status tuff_mesh_find_edges(mesh_job *job, const indexed_mesh *mesh, edge_table *out);
/** A copy with only the first of any faces that have the same corners in the same order. */
tuff_status tuff_mesh_without_repeats(mesh_job *job, const indexed_mesh *mesh, indexed_mesh *out);
/** A copy without pairs of faces that lie back to back. It has the same winding numbers. */
tuff_status tuff_mesh_without_opposites(mesh_job *job, const indexed_mesh *mesh, indexed_mesh *out);

#endif
