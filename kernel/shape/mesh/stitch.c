/* Closing cracks: corners that differ by rounding, and T-junctions. Only open edges are touched. */
#include "base/sort.h"
#include "shape/mesh/steps.h"

/* A split can leave a vertex on one of the new edges. */
#define MOST_ROUNDS 3
/* For each open edge. More means a heap of edges on one line, which no splitting would close. */
#define JUNCTIONS_PER_EDGE 4
#define VISITS_PER_EDGE 512
#define SPARE_VISITS ((size_t)1 << 22)

/** The ends of the open edges. */
typedef struct loose_ends {
    uint32_t *vertices;
    uint32_t count;
    box_tree tree;
} loose_ends;

/** The vertices that lie on each open edge, in the direction of its first use. */
typedef struct junctions {
    keyed *found;
    uint32_t *starts; /**< By corner, with one more at the end. */
    size_t count, room, visits_left;
} junctions;

static tuff_status find_loose_ends(mesh_job *job, const indexed_mesh *mesh, const edge_table *edges,
                                   loose_ends *out) {
    bool *listed;
    mesh_box *boxes;
    *out = (loose_ends){0};
    TAKE(job, passing, listed, mesh->point_count);
    TAKE(job, passing, boxes, 2 * (size_t)edges->open_count);
    TAKE(job, passing, out->vertices, 2 * (size_t)edges->open_count);
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        for (int end = 0; end < 2 && edges->uses[corner].balance != 0; end++) {
            uint32_t vertex = mesh->corners[end ? next_corner(corner) : corner];
            if (!listed[vertex]) {
                listed[vertex] = true;
                boxes[out->count] = (mesh_box){mesh->points[vertex], mesh->points[vertex]};
                out->vertices[out->count++] = vertex;
            }
        }
    }
    return tuff_box_tree_build(job, boxes, out->count, &out->tree);
}

/** Gives the vertex's name to every loose end within reach that has none yet. */
static size_t claim_neighbours(const indexed_mesh *mesh, const loose_ends *ends, uint32_t vertex,
                               double reach, uint32_t *names) {
    size_t claimed = 0;
    mesh_point centre = mesh->points[vertex];
    names[vertex] = vertex;
    for (uint32_t at = 0; at < ends->tree.node_count;) {
        const box_node *node = &ends->tree.nodes[at];
        bool met = mesh_box_is_near(&node->box, centre, reach);
        for (uint32_t i = 0; met && is_leaf(&ends->tree, at) && i < node->count; i++) {
            uint32_t other = ends->vertices[ends->tree.items[node->first + i]];
            if (names[other] == NO_INDEX && mesh_distance(mesh->points[other], centre) <= reach) {
                names[other] = vertex;
                claimed++;
            }
        }
        at = met ? at + 1 : node->skip;
    }
    return claimed;
}

/** The position that most faces use wins, as it is the likeliest to be the one that was meant. */
static tuff_status weld(mesh_job *job, indexed_mesh *mesh, double reach, stitches *done) {
    loose_ends ends;
    uint32_t *names;
    keyed *order;
    TRY(find_loose_ends(job, mesh, &done->edges, &ends));
    TAKE(job, passing, names, mesh->point_count);
    TAKE(job, passing, order, ends.count);
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        names[mesh->corners[corner]]++;
    }
    for (uint32_t i = 0; i < ends.count; i++) {
        order[i] = (keyed){-(double)names[ends.vertices[i]], ends.vertices[i]};
    }
    tuff_sort_keyed(order, ends.count);
    for (uint32_t vertex = 0; vertex < mesh->point_count; vertex++) {
        names[vertex] = NO_INDEX;
    }
    for (uint32_t i = 0; i < ends.count; i++) {
        if (names[order[i].index] == NO_INDEX) {
            done->welded_vertices += claim_neighbours(mesh, &ends, order[i].index, reach, names);
        }
    }
    indexed_mesh welded;
    TRY(tuff_mesh_begin(job, mesh, mesh->face_count, &welded));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t at[3];
        for (uint32_t i = 0; i < 3; i++) {
            at[i] = mesh->corners[3 * face + i];
            at[i] = names[at[i]] == NO_INDEX ? at[i] : names[at[i]];
        }
        add_face(&welded, at[0], at[1], at[2]);
    }
    *mesh = welded;
    return TUFF_OK;
}

static bool segment_nears_box(mesh_point from, mesh_point to, const mesh_box *box, double reach) {
    double enter = 0;
    double leave = 1;
    for (int axis = 0; axis < 3 && enter <= leave; axis++) {
        double low = box->min.at[axis] - reach - from.at[axis];
        double high = box->max.at[axis] + reach - from.at[axis];
        double along = to.at[axis] - from.at[axis];
        if (along == 0) {
            leave = low > 0 || high < 0 ? -1 : leave;
            continue;
        }
        double first = (along > 0 ? low : high) / along;
        double last = (along > 0 ? high : low) / along;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
    }
    return enter <= leave;
}

static void find_on_edge(const indexed_mesh *mesh, const loose_ends *ends, uint32_t corner,
                         double reach, junctions *list) {
    mesh_point from = corner_point(mesh, corner);
    mesh_point to = corner_point(mesh, next_corner(corner));
    for (uint32_t at = 0; at < ends->tree.node_count && list->visits_left > 0;
         list->visits_left--) {
        const box_node *node = &ends->tree.nodes[at];
        bool met = segment_nears_box(from, to, &node->box, reach);
        for (uint32_t i = 0; met && is_leaf(&ends->tree, at) && i < node->count; i++) {
            uint32_t vertex = ends->vertices[ends->tree.items[node->first + i]];
            double share = mesh_share_along(from, to, mesh->points[vertex]);
            if (share > 0 && share < 1 && list->count < list->room &&
                mesh_distance(mesh_between(from, to, share), mesh->points[vertex]) <= reach) {
                list->found[list->count++] = (keyed){share, vertex};
            }
        }
        at = met ? at + 1 : node->skip;
    }
    tuff_sort_keyed(list->found + list->starts[corner], list->count - list->starts[corner]);
}

static tuff_status find_junctions(mesh_job *job, const indexed_mesh *mesh, const edge_table *edges,
                                  double reach, junctions *out) {
    loose_ends ends;
    TRY(find_loose_ends(job, mesh, edges, &ends));
    uint32_t corner_count = 3 * mesh->face_count;
    uint64_t visits = SPARE_VISITS + (uint64_t)VISITS_PER_EDGE * edges->open_count;
    *out = (junctions){.room = JUNCTIONS_PER_EDGE * (size_t)edges->open_count,
                       .visits_left = visits < SIZE_MAX ? (size_t)visits : SIZE_MAX};
    TAKE(job, passing, out->found, out->room);
    TAKE(job, passing, out->starts, (size_t)corner_count + 1);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        if (edges->uses[corner].balance != 0) {
            find_on_edge(mesh, &ends, corner, reach, out);
        }
        out->starts[corner + 1] = (uint32_t)out->count;
    }
    return TUFF_OK;
}

static uint32_t junctions_on(const junctions *list, const edge_table *edges, uint32_t corner) {
    uint32_t first = edges->uses[corner].first;
    return list->starts[first + 1] - list->starts[first];
}

/** Joins each stretch of the corner's edge to the hub. */
static void add_fan(const indexed_mesh *mesh, const edge_table *edges, const junctions *list,
                    uint32_t corner, uint32_t hub, indexed_mesh *out) {
    uint32_t first = edges->uses[corner].first;
    uint32_t count = junctions_on(list, edges, corner);
    bool forwards = mesh->corners[corner] == mesh->corners[first];
    uint32_t from = mesh->corners[corner];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t to = list->found[list->starts[first] + (forwards ? i : count - 1 - i)].index;
        add_face(out, from, to, hub);
        from = to;
    }
    add_face(out, from, mesh->corners[next_corner(corner)], hub);
}

static void split_face(const indexed_mesh *mesh, const edge_table *edges, const junctions *list,
                       uint32_t face, indexed_mesh *out) {
    uint32_t split = 3 * face;
    int split_count = 0;
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (junctions_on(list, edges, corner) > 0) {
            split = corner;
            split_count++;
        }
    }
    if (split_count <= 1) {
        add_fan(mesh, edges, list, split, mesh->corners[next_corner(next_corner(split))], out);
        return;
    }
    out->points[out->point_count] = face_centroid(mesh, face);
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        add_fan(mesh, edges, list, corner, out->point_count, out);
    }
    out->point_count++;
}

static tuff_status split_edges(mesh_job *job, indexed_mesh *mesh, double reach, stitches *done) {
    junctions list;
    TRY(find_junctions(job, mesh, &done->edges, reach, &list));
    uint64_t added = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        added += junctions_on(&list, &done->edges, corner);
    }
    if (added == 0 || list.count == list.room || added > 2 * (uint64_t)list.room ||
        mesh->face_count + added > 4 * TUFF_MAX_MESH_TRIANGLES) {
        return TUFF_OK;
    }
    /* A face with a hub has two junctions or more, and two faces besides theirs. */
    indexed_mesh split;
    TRY(tuff_mesh_begin(job, mesh, mesh->face_count + 2 * (size_t)added, &split));
    TAKE(job, lasting, split.points, mesh->point_count + (size_t)added / 2);
    for (uint32_t vertex = 0; vertex < mesh->point_count; vertex++) {
        split.points[vertex] = mesh->points[vertex];
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        split_face(mesh, &done->edges, &list, face, &split);
    }
    *mesh = split;
    done->t_junctions += list.count;
    return TUFF_OK;
}

static tuff_status survey(mesh_job *job, const indexed_mesh *mesh, stitches *done) {
    begin_step(job);
    return tuff_mesh_find_edges(job, mesh, &done->edges);
}

tuff_status tuff_mesh_stitch(mesh_job *job, indexed_mesh *mesh, double reach, stitches *out) {
    *out = (stitches){0};
    TRY(survey(job, mesh, out));
    if (out->edges.open_count > 0) {
        TRY(weld(job, mesh, reach, out));
        TRY(survey(job, mesh, out));
    }
    for (int round = 0; round < MOST_ROUNDS && out->edges.open_count > 0; round++) {
        size_t before = out->t_junctions;
        TRY(split_edges(job, mesh, reach, out));
        if (out->t_junctions == before) {
            break;
        }
        TRY(survey(job, mesh, out));
    }
    return TUFF_OK;
}
