/* A convex piece of a solid. */
#ifndef TUFF_GEOMETRY_PIECE_H
#define TUFF_GEOMETRY_PIECE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The piece lies where dot(normal, p) <= distance. The normal has unit length. */
typedef struct piece_plane {
    double normal[3];
    double distance;
} piece_plane;

/** A face as the bytecode tests it, for point queries: the piece is on the `above` side. */
typedef struct piece_test {
    float plane[4];
    bool above;
} piece_test;

typedef struct piece_edge {
    double from[3], to[3];
} piece_edge;

typedef struct piece_corner {
    double at[4]; /**< The last is padding, so that lanes can load it whole. */
} piece_corner;

/** Convex, with volume. Its bounds are its six axis planes, so `planes` holds only sloped ones: its
 *  faces, then its bevels (each edge crossed with each axis). A box has none of the lists.
 *  Bounds lie on the grid of 2^-24: a face on an axis plane is rounded to the nearest line, so that
 *  neighbours stay joined, and any other extent outwards. */
typedef struct piece {
    double min[3], max[3];
    const piece_plane *planes;
    const piece_test *tests; /**< One for each face. */
    const piece_edge *edges; /**< All its edges, those of axis faces too. */
    const piece_corner *corners;
    uint32_t exposed_count; /**< Its first faces are those that other pieces do not bury. */
    uint32_t face_count;
    uint32_t plane_count;
    uint32_t edge_count;
    uint32_t direction_count; /**< Each later edge is parallel to one of this many. */
    uint32_t corner_count;
} piece;

/** Its lists lie in one block, which begins at `planes`. */
static inline size_t piece_lists_size(const piece *p) {
    return p->plane_count * sizeof *p->planes + p->edge_count * sizeof *p->edges +
           p->corner_count * sizeof *p->corners + p->face_count * sizeof *p->tests;
}

static inline void piece_place_lists(piece *p, const void *block) {
    p->planes = block;
    p->edges = (const piece_edge *)(p->planes + p->plane_count);
    p->corners = (const piece_corner *)(p->edges + p->edge_count);
    p->tests = (const piece_test *)(p->corners + p->corner_count);
}

static inline bool piece_is_box(const piece *p) {
    return p->face_count == 0;
}

#endif
