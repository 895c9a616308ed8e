#include "geometry/convex_pair.h"

#include "geometry/tolerances.h"

#define BOX_EDGES 12
/** Added to a push that leads straight through a buried face: more than any cell is wide. */
#define BURIED_HANDICAP 2.0

static void into_piece(const posed_piece *one, const double from[3], double to[3]) {
    for (int a = 0; a < 3; a++) {
        to[a] = one->turn[0][a] * from[0] + one->turn[1][a] * from[1] + one->turn[2][a] * from[2];
    }
}

static void out_of_piece(const posed_piece *one, const double from[3], double to[3]) {
    for (int a = 0; a < 3; a++) {
        to[a] = dot3(one->turn[a], from);
    }
}

static uint32_t edge_count(const posed_piece *one) {
    return one->hull ? one->hull->edge_count : BOX_EDGES;
}

static uint32_t slope_count(const posed_piece *one) {
    return one->hull ? one->hull->face_count : 0;
}

/** A box's first three lie along X, Y and Z. */
static piece_edge edge_of(const posed_piece *one, uint32_t number) {
    if (one->hull) {
        return one->hull->edges[number];
    }
    piece_edge edge;
    for (uint32_t a = 0; a < 3; a++) {
        const uint32_t turn = (a + 3 - number % 3) % 3;
        edge.from[a] = number / 3 & turn ? one->max[a] : one->min[a];
        edge.to[a] = turn ? edge.from[a] : one->max[a];
    }
    return edge;
}

void tuff_piece_middle(const posed_piece *one, double middle[3]) {
    middle[0] = middle[1] = middle[2] = 0.0;
    for (uint32_t i = 0; i < edge_count(one); i++) {
        const piece_edge edge = edge_of(one, i);
        for (int a = 0; a < 3; a++) {
            middle[a] += (edge.from[a] + edge.to[a]) / (2.0 * edge_count(one));
        }
    }
}

/** The least and the largest of its dot products with an axis. */
static void find_span(const posed_piece *one, const double axis[3], double span[2]) {
    double own[3], low = one->hull ? NEVER : 0.0, high = -low;
    into_piece(one, axis, own);
    for (int a = 0; !one->hull && a < 3; a++) {
        low += min_f64(own[a] * one->min[a], own[a] * one->max[a]);
        high += max_f64(own[a] * one->min[a], own[a] * one->max[a]);
    }
    for (uint32_t i = 0; one->hull && i < one->hull->corner_count; i++) {
        const double height = dot3(own, one->hull->corners[i].at);
        low = min_f64(low, height);
        high = max_f64(high, height);
    }
    span[0] = low + dot3(axis, one->at);
    span[1] = high + dot3(axis, one->at);
}

/** Walks the axes that could part two pieces: the faces of each, and then their edges crossed. */
typedef struct axis_walk {
    const posed_piece *one, *other;
    uint64_t next;
    double axis[3];
    /** How far `one` must go against the axis, and along it, to be clear. */
    double depth[2];
} axis_walk;

static uint32_t edge_directions(const posed_piece *one) {
    return one->hull ? one->hull->direction_count : 3;
}

static void edge_direction(const posed_piece *one, uint64_t number, double direction[3]) {
    const piece_edge edge = edge_of(one, (uint32_t)number);
    out_of_piece(one,
                 (const double[3]){edge.to[0] - edge.from[0], edge.to[1] - edge.from[1],
                                   edge.to[2] - edge.from[2]},
                 direction);
}

/** False past the last. It is zero for edges that are parallel. */
static bool find_axis(axis_walk *walk, uint64_t number) {
    for (int side = 0; side < 2; side++) {
        const posed_piece *owner = side ? walk->one : walk->other;
        const double along[3] = {number == 0, number == 1, number == 2};
        if (number < 3 + slope_count(owner)) {
            out_of_piece(owner, number < 3 ? along : owner->hull->planes[number - 3].normal,
                         walk->axis);
            return true;
        }
        number -= 3 + slope_count(owner);
    }
    const uint32_t count = edge_directions(walk->one);
    if (number >= (uint64_t)count * edge_directions(walk->other)) {
        return false;
    }
    double u[3], v[3];
    edge_direction(walk->one, number % count, u);
    edge_direction(walk->other, number / count, v);
    for (int a = 0; a < 3; a++) {
        walk->axis[a] = u[(a + 1) % 3] * v[(a + 2) % 3] - u[(a + 2) % 3] * v[(a + 1) % 3];
    }
    const double squared = dot3(walk->axis, walk->axis),
                 scale =
                     squared > SLIVER * SLIVER * dot3(u, u) * dot3(v, v) ? 1 / sqrt(squared) : 0;
    for (int a = 0; a < 3; a++) {
        walk->axis[a] *= scale;
    }
    return true;
}

static bool next_axis(axis_walk *walk) {
    do {
        if (!find_axis(walk, walk->next++)) {
            return false;
        }
    } while (dot3(walk->axis, walk->axis) == 0.0);
    double own[2], other[2];
    find_span(walk->one, walk->axis, own);
    find_span(walk->other, walk->axis, other);
    walk->depth[0] = own[1] - other[0];
    walk->depth[1] = other[1] - own[0];
    return true;
}

bool tuff_pieces_overlap(const posed_piece *one, const posed_piece *other, double margin) {
    for (axis_walk walk = {.one = one, .other = other}; next_axis(&walk);) {
        if (min_f64(walk.depth[0], walk.depth[1]) + margin <= TOUCH) {
            return false;
        }
    }
    return true;
}

/** How much of a way out of a piece leads through a buried face, from 0 to 1. */
static double buried_share(const posed_piece *one, const double axis[3], double sign) {
    double own[3], share = 0.0;
    into_piece(one, (const double[3]){axis[0] * sign, axis[1] * sign, axis[2] * sign}, own);
    for (uint32_t i = 0; i < slope_count(one); i++) {
        if (dot3(own, one->hull->planes[i].normal) > 1.0 - ON_FACE) {
            return i < one->hull->exposed_count ? 0.0 : 1.0;
        }
    }
    for (int a = 0; a < 3; a++) {
        share = one->buried >> (2 * a + (own[a] > 0.0)) & 1 ? max_f64(share, fabs(own[a])) : share;
    }
    return share;
}

static double handicap_of(const axis_walk *walk, double sign) {
    return buried_share(walk->other, walk->axis, sign) + buried_share(walk->one, walk->axis, -sign);
}

static void take_normal(const axis_walk *walk, double sign, double normal[3]) {
    for (int a = 0; a < 3; a++) {
        normal[a] = walk->axis[a] * sign;
    }
}

double tuff_push_piece(const posed_piece *one, const posed_piece *other, double normal[3]) {
    double least = NEVER, depth = 0.0;
    for (axis_walk walk = {.one = one, .other = other}; next_axis(&walk);) {
        for (int side = 0; side < 2; side++) {
            const double sign = side ? 1.0 : -1.0;
            if (walk.depth[side] + SLIVER >= least) {
                continue;
            }
            const double cost = walk.depth[side] + handicap_of(&walk, sign) * BURIED_HANDICAP;
            if (cost + SLIVER < least) {
                least = cost;
                depth = walk.depth[side];
                take_normal(&walk, sign, normal);
            }
        }
    }
    return depth;
}

bool tuff_sweep_piece(const posed_piece *one, const posed_piece *other, const double unit[3],
                      double horizon, piece_sweep *out) {
    double enter = -NEVER, exit = NEVER, latest = -NEVER, delay = 0.0;
    *out = (piece_sweep){.touch = -NEVER};
    for (axis_walk walk = {.one = one, .other = other}; next_axis(&walk);) {
        const double speed = dot3(walk.axis, unit), pace = 1.0 / max_f64(fabs(speed), PARALLEL);
        const int behind = speed > 0.0;
        const double sign = behind ? -1.0 : 1.0, time = (TOUCH - walk.depth[!behind]) * pace;
        /* In a tie, a face that shows wins over an edge or a buried face. */
        const double lateness = handicap_of(&walk, sign) * TIE_SLACK(max_f64(time, 0.0));
        if (time - lateness > latest + SLIVER) {
            latest = time - lateness;
            delay = lateness;
            take_normal(&walk, sign, out->normal);
        }
        enter = max_f64(enter, time);
        exit = min_f64(exit, (walk.depth[behind] - TOUCH) * pace);
        out->touch = max_f64(out->touch, -walk.depth[!behind] * pace);
        if (max_f64(enter, 0.0) >= exit || out->touch > horizon) {
            return false;
        }
    }
    out->enter = enter < 0.0 ? enter : enter + delay;
    return true;
}

/** Shortens a stretch of an edge, whose ends are this far above a plane, to what is below it. */
static void clip_edge(double from, double to, double stretch[2]) {
    if (from > 0.0 && to > 0.0) {
        stretch[0] = NEVER;
    } else if (from > 0.0) {
        stretch[0] = max_f64(stretch[0], from / (from - to));
    } else if (to > 0.0) {
        stretch[1] = min_f64(stretch[1], from / (from - to));
    }
}

/** Adds up the middles of what lies in `other` of each edge of `one`, and returns their number. */
static int add_edges_within(const posed_piece *one, const posed_piece *other, double slack,
                            double sum[3]) {
    int count = 0;
    for (uint32_t i = 0; i < edge_count(one); i++) {
        const piece_edge edge = edge_of(one, i);
        double ends[2][3], own[2][3], stretch[2] = {0.0, 1.0};
        for (int end = 0; end < 2; end++) {
            out_of_piece(one, end ? edge.to : edge.from, ends[end]);
            for (int a = 0; a < 3; a++) {
                ends[end][a] += one->at[a] - other->at[a];
            }
            into_piece(other, ends[end], own[end]);
        }
        for (int a = 0; a < 3; a++) {
            clip_edge(own[0][a] - other->max[a] - slack, own[1][a] - other->max[a] - slack,
                      stretch);
            clip_edge(other->min[a] - slack - own[0][a], other->min[a] - slack - own[1][a],
                      stretch);
        }
        for (uint32_t face = 0; face < slope_count(other); face++) {
            const piece_plane *plane = &other->hull->planes[face];
            clip_edge(dot3(plane->normal, own[0]) - plane->distance - slack,
                      dot3(plane->normal, own[1]) - plane->distance - slack, stretch);
        }
        for (int a = 0; stretch[0] <= stretch[1] && a < 3; a++) {
            sum[a] += other->at[a] + ends[0][a] +
                      (ends[1][a] - ends[0][a]) * (stretch[0] + stretch[1]) / 2;
        }
        count += stretch[0] <= stretch[1];
    }
    return count;
}

void tuff_shared_point(const posed_piece *one, const posed_piece *other, double slack,
                       double point[3]) {
    double sum[3] = {0.0, 0.0, 0.0};
    int count = add_edges_within(one, other, slack, sum);
    count += add_edges_within(other, one, slack, sum);
    for (int a = 0; a < 3; a++) {
        point[a] = count > 0 ? sum[a] / count : 0.0;
    }
}
