/* Giving sheets a back. Each face becomes a prism that lies behind it, so the side that is seen
 * stays where it is. Faces that meet round a vertex form a fan and share one back corner; the walls
 * between their prisms then cancel, and leave one shell. */
#include "shape/mesh/steps.h"

/* The cosine between the normals at the sharpest fold that is mitred. */
#define SHARPEST_FOLD (-0.5)
/* Of an edge that more faces share, only this many are paired. */
#define MOST_PAIRED 8
#define MOST_RELAXATIONS 128
/* In thicknesses. Rounding offsets to it keeps the back of an axis-aligned sheet exactly flat. */
#define OFFSET_GRID 0x1p20
#define LONGEST_OFFSET 2

typedef struct fan {
    mesh_point offset; /**< In thicknesses: it should reach 1 along each face's normal. */
    mesh_point pull;
    uint32_t count;
    bool is_torn; /**< No offset suits all its faces. */
} fan;

/** The use of the edge, against this one, whose face lies most nearly flat with it. */
static uint32_t flattest_partner(const indexed_mesh *mesh, const edge_table *edges,
                                 const mesh_point *normals, uint32_t corner) {
    uint32_t partner = NO_INDEX;
    double flattest = SHARPEST_FOLD;
    uint32_t use = edges->uses[corner].first;
    for (int i = 0; i < MOST_PAIRED && use != NO_INDEX; i++, use = edges->uses[use].next) {
        double flatness = mesh_dot(normals[corner / 3], normals[use / 3]);
        if (mesh->corners[use] != mesh->corners[corner] && flatness > flattest) {
            flattest = flatness;
            partner = use;
        }
    }
    return partner;
}

static tuff_status join_fans(mesh_job *job, const indexed_mesh *mesh, const mesh_point *normals,
                             uint32_t *fan_of) {
    edge_table edges;
    TRY(tuff_mesh_find_edges(job, mesh, &edges));
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        uint32_t partner = flattest_partner(mesh, &edges, normals, corner);
        if (partner != NO_INDEX && flattest_partner(mesh, &edges, normals, partner) == corner) {
            join_sets(fan_of, corner, next_corner(partner));
        }
    }
    return TUFF_OK;
}

/** One step down the sum of squared misses. Unlike a direct solution, it does not leap along a
 *  direction that a nearly flat fan leaves all but free. Returns whether anything still moves. */
static bool relax(fan *fans, uint32_t *fan_of, const mesh_point *normals, uint32_t count) {
    for (uint32_t corner = 0; corner < count; corner++) {
        fan *own = &fans[set_of(fan_of, corner)];
        mesh_point normal = normals[corner / 3];
        own->pull =
            mesh_advance(own->pull, normal, (1 - mesh_dot(normal, own->offset)) / own->count);
    }
    bool moving = false;
    for (uint32_t i = 0; i < count; i++) {
        moving |= mesh_dot(fans[i].pull, fans[i].pull) > 0x1p-56;
        fans[i].offset = mesh_advance(fans[i].offset, fans[i].pull, 1);
        fans[i].pull = (mesh_point){{0}};
    }
    return moving;
}

static void solve_offsets(fan *fans, uint32_t *fan_of, const mesh_point *normals, uint32_t count) {
    for (uint32_t corner = 0; corner < count; corner++) {
        fans[set_of(fan_of, corner)].count++;
    }
    bool moving = true;
    for (int i = 0; i < MOST_RELAXATIONS && moving; i++) {
        moving = relax(fans, fan_of, normals, count);
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        fan *own = &fans[set_of(fan_of, corner)];
        own->is_torn |= mesh_dot(own->offset, normals[corner / 3]) < 0.5 ||
                        mesh_length(own->offset) > LONGEST_OFFSET;
    }
}

static mesh_point back_corner(mesh_point front, mesh_point offset, double thickness) {
    for (int axis = 0; axis < 3; axis++) {
        front.at[axis] -= floor(offset.at[axis] * OFFSET_GRID + 0.5) / OFFSET_GRID * thickness;
    }
    return front;
}

static void add_prism(indexed_mesh *out, const uint32_t front[3], const uint32_t back[3]) {
    add_face(out, front[0], front[1], front[2]);
    add_face(out, back[2], back[1], back[0]);
    for (int from = 2, to = 0; to < 3; from = to++) {
        /* Both prisms at an edge must choose the same diagonal for their walls to cancel. */
        bool rising = front[from] < front[to];
        add_face(out, front[to], front[from], back[rising ? from : to]);
        add_face(out, front[rising ? to : from], back[from], back[to]);
    }
}

tuff_status tuff_mesh_make_slabs(mesh_job *job, const indexed_mesh *sheets, bool mitred,
                                 indexed_mesh *out) {
    begin_step(job);
    uint32_t count = 3 * sheets->face_count;
    mesh_point *normals;
    uint32_t *fan_of;
    fan *fans;
    TAKE(job, passing, normals, sheets->face_count);
    TAKE(job, passing, fans, count);
    TRY(tuff_mesh_make_sets(job, count, &fan_of));
    for (uint32_t face = 0; face < sheets->face_count; face++) {
        normals[face] = face_normal(sheets, face);
    }
    TRY(mitred ? join_fans(job, sheets, normals, fan_of) : TUFF_OK);
    solve_offsets(fans, fan_of, normals, count);

    indexed_mesh prisms;
    TRY(tuff_mesh_begin(job, sheets, 8 * (size_t)sheets->face_count, &prisms));
    prisms.point_count += count;
    TAKE(job, lasting, prisms.points, prisms.point_count);
    for (uint32_t face = 0; face < sheets->face_count; face++) {
        const uint32_t *front = &sheets->corners[3 * (size_t)face];
        uint32_t back[3];
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t shared = set_of(fan_of, 3 * face + i);
            bool is_torn = fans[shared].is_torn;
            back[i] = sheets->point_count + (is_torn ? 3 * face + i : shared);
            prisms.points[front[i]] = sheets->points[front[i]];
            prisms.points[back[i]] =
                back_corner(prisms.points[front[i]], is_torn ? normals[face] : fans[shared].offset,
                            job->thickness);
        }
        add_prism(&prisms, front, back);
    }
    return tuff_mesh_without_opposites(job, &prisms, out);
}
