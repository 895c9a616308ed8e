/* A convex piece of a solid. */
#ifndef TUFF_GEOMETRY_PIECE_H
#define TUFF_GEOMETRY_PIECE_H

#include <stdbool.h>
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

/** Convex, with volume. Its bounds are its six axis planes, so `planes` holds only sloped ones: its
 *  faces, then its bevels (each edge crossed with each axis). A box has none of the three lists.
 *  Bounds lie on the grid of 2^-24: a face on an axis plane is rounded to the nearest line, so that
 *  neighbours stay joined, and any other extent outwards. */
typedef struct piece {
    double min[3], max[3];
    const piece_plane *planes;
    const piece_test *tests; /**< One for each face. */
    const piece_edge *edges; /**< All its edges, those of axis faces too. */
    uint32_t exposed_count;  /**< Its first faces are those that other pieces do not bury. */
    uint32_t face_count;
    uint32_t plane_count;
    uint32_t edge_count;
} piece;

static inline bool piece_is_box(const piece *p) {
    return p->face_count == 0;
}

#endif
