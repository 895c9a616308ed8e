/* The shortest push that parts a collider from a convex piece, through faces that are not buried.
 */
#ifndef TUFF_GEOMETRY_PUSH_H
#define TUFF_GEOMETRY_PUSH_H

#include "geometry/separation.h"

/** Faces past these, as hull_face() numbers them, count as exposed. */
#define MOST_BURIED 32
/** A vertex this near a plane lies in it. */
#define IN_PLANE (4 * SLIVER)
/** A box's face is sampled this far from its edges, where even a gentle ramp on it has risen. */
#define SAMPLE_INSET 0x1p-6
/** A face is buried if there is something this far in front of its sample. */
#define SAMPLE_HEIGHT 0x1p-12

typedef struct wide_push {
    wide normal[3], depth;
} wide_push;

typedef struct push_search {
    const wide_solid *other;
    const wide_collider *collider;
    uint32_t faces;
    wide_mask buried[MOST_BURIED];
    wide_push shortest;
    wide_push exposed; /**< Its depth is NEVER while there is none. */
} push_search;

/** The middle of the hull's vertex, edge or face that lies furthest along a normal. Returns the
 *  number of ends of edges there, which is six or more only for a face. */
static inline wide hull_feature(const wide_solid *other, const wide normal[3], wide middle[3]) {
    wide low, high, count = wide_number(0.0);
    double edges[WIDE];
    solid_span(other, normal, &low, &high);
    FOR_WIDE(i) {
        edges[i] = other->hulls.hull[i]->edge_count;
    }
    middle[0] = middle[1] = middle[2] = count;
    for (uint32_t i = 0; i < other->hulls.edges; i++) {
        const wide_edge edge = hull_edge(&other->hulls, i);
        const wide height = wide_dot(normal, edge.from) - high;
        const wide_mask own = wide_less((double)i, wide_of(edges)),
                        from = own & wide_greater(height, -IN_PLANE),
                        to = own & wide_greater(height + wide_dot(normal, edge.along), -IN_PLANE);
        FOR_AXES (a) {
            middle[a] += wide_select(from, edge.from[a], 0.0) +
                         wide_select(to, edge.from[a] + edge.along[a], 0.0);
        }
        count += wide_select(from, 1.0, 0.0) + wide_select(to, 1.0, 0.0);
    }
    FOR_AXES (a) {
        middle[a] /= wide_max(count, 1.0);
    }
    return count;
}

/** A point just in front of a face: for a box near the collider, for a hull at the face's middle.
 *  Returns where there is such a face, as a hull's bounds may only touch it. */
static inline wide_mask face_sample(const push_search *self, uint32_t number, wide point[3]) {
    const wide_solid *other = self->other;
    const wide_plane face = hull_face(&other->hulls, other->min, other->max, number);
    wide_mask real = wide_where(true);
    if (other->sloped) {
        double faces[WIDE];
        FOR_WIDE(i) {
            faces[i] = 6 + other->hulls.hull[i]->face_count;
        }
        real = wide_at_least(hull_feature(other, face.normal, point), 6.0) &
               wide_less((double)number, wide_of(faces));
    } else {
        FOR_AXES (a) {
            const wide inset = wide_min((other->max[a] - other->min[a]) * 0.25, SAMPLE_INSET);
            point[a] = wide_min(wide_max(self->collider->center[a], other->min[a] + inset),
                                other->max[a] - inset);
        }
    }
    const wide rise = SAMPLE_HEIGHT - height_above(&face, point);
    FOR_AXES (a) {
        point[a] += face.normal[a] * rise;
    }
    return real;
}

/** A push goes through the vertex, edge or face that lies furthest along it. That is buried if any
 *  face that it is part of is. */
static inline wide_mask is_buried(const push_search *self, const wide normal[3]) {
    const wide_solid *other = self->other;
    wide_mask buried = wide_where(false);
    wide middle[3] = {0};
    if (other->sloped) {
        hull_feature(other, normal, middle);
    }
    for (uint32_t i = 0; i < self->faces; i++) {
        const wide_plane face = hull_face(&other->hulls, other->min, other->max, i);
        buried |=
            self->buried[i] & (other->sloped ? wide_greater(height_above(&face, middle), -IN_PLANE)
                                             : wide_greater(wide_dot(face.normal, normal), SLIVER));
    }
    return buried;
}

ALWAYS_INLINE void choose_push(wide_push *to, wide_mask mask, const wide_push *from) {
    to->depth = wide_select(mask, from->depth, to->depth);
    FOR_AXES (a) {
        to->normal[a] = wide_select(mask, from->normal[a], to->normal[a]);
    }
}

/** Tries the pushes both ways across a slab. Rounding does not let one displace an earlier one. */
static inline void try_slab(push_search *self, const wide_slab *slab) {
    wide margin;
    const wide reach = collider_reach(self->collider, slab->normal, &margin);
    for (int side = 0; side < 2; side++) {
        const double sign = side ? -1.0 : 1.0;
        const wide_push push = {
            {slab->normal[0] * sign, slab->normal[1] * sign, slab->normal[2] * sign},
            reach + (side ? -slab->low : slab->high)};
        const wide_mask shorter = wide_less(push.depth + SLIVER, self->exposed.depth);
        choose_push(&self->shortest, wide_less(push.depth + SLIVER, self->shortest.depth), &push);
        if (wide_any(shorter)) {
            choose_push(&self->exposed, shorter & ~is_buried(self, push.normal), &push);
        }
    }
}

/** Once the buried faces are known. It leaves out the ways to the nearest points of a round
 *  collider, which the caller tries next. */
static inline void try_separating_axes(push_search *self) {
    self->shortest = self->exposed = (wide_push){.depth = wide_number(NEVER)};
    for (uint32_t i = 0; i < slab_count(self->other, self->collider); i++) {
        const wide_slab slab = solid_slab(self->other, self->collider, i);
        try_slab(self, &slab);
    }
}

#endif
