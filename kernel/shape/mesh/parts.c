/* Telling which parts of an open mesh have an inside. A part is a set of faces joined by edges.
 *
 * Caps close any part, but those of a hoop or a banner would fill what should stay clear. Just
 * within a true hole the winding number is a half or more; within a hoop's it is far less. */
#include <stdlib.h>

#include "base/sort.h"
#include "shape/mesh/steps.h"

#define SAMPLES 32
#define LEAST_WINDING_IN_HOLE 0.4
/* The mean winding number on the surface is 0.37 for a crate with no bottom, and 0 for a sheet. */
#define INSIDE_OUT (-0.28)
/* A part that faces inwards is taken for a pit or a corner, unless its holes are this small. */
#define MOST_OPEN_WHEN_REVERSED 0.3
/* A cosine. A tile has sides at least this steep, where a sail or a meadow has hardly any. */
#define STEEP 0.75
#define LEAST_STEEP_SHARE 0.01
/* Of the mesh's size, squared: a smaller part is a stud or a bump, however gentle. */
#define SMALLEST_SAIL (1.0 / 16)

/** An open edge. Its ends are named apart for each part that meets there. */
typedef struct rim_edge {
    uint32_t vertex; /**< Where it starts. */
    uint32_t from, to;
    uint32_t next; /**< Another edge from the same place. */
} rim_edge;

typedef struct rim_walk {
    rim_edge *edges;
    keyed *by_part;
    uint32_t count;
    uint32_t *leaving; /**< By place: the list of edges not yet walked. */
    uint32_t *visited; /**< By place: one more than its position on the path, or 0. */
    uint32_t *path, *loop;
} rim_walk;

typedef struct part {
    mesh_point origin;
    double area, volume; /**< The volume is of the cone from `origin`. */
    mesh_point facing;   /**< The sum of its faces' area vectors. */
    double steep_area;   /**< Of the faces that turn well away from that. */
    bool is_sheet;
} part;

/** Picks faces from a run, each by its share of the area. */
static uint32_t pick_faces(const indexed_mesh *mesh, uint32_t first, uint32_t picked[SAMPLES],
                           double *area) {
    *area = 0;
    for (uint32_t face = first; face < mesh->face_count; face++) {
        *area += face_area(mesh, face);
    }
    uint32_t count = 0;
    double passed = 0;
    for (uint32_t face = first; face < mesh->face_count; face++) {
        passed += face_area(mesh, face);
        while (count < SAMPLES && passed > (count + 0.5) / SAMPLES * *area) {
            picked[count++] = face;
        }
    }
    return count;
}

/** A point on the face, which differs from sample to sample. */
static mesh_point sample_point(const indexed_mesh *mesh, uint32_t face, uint32_t sample) {
    return mesh_between(face_centroid(mesh, face), corner_point(mesh, 3 * face + sample % 3),
                        (sample % 7) / 10.0);
}

static bool is_inside_out(const mesh_job *job, winding_field *whole) {
    uint32_t faces[SAMPLES];
    double area;
    uint32_t count = pick_faces(&whole->mesh, 0, faces, &area);
    double sum = 0;
    for (uint32_t i = 0; i < 2 * count; i++) {
        mesh_point on_face = sample_point(&whole->mesh, faces[i / 2], i / 2);
        mesh_point normal = face_normal(&whole->mesh, faces[i / 2]);
        sum += tuff_field_winding(whole,
                                  mesh_advance(on_face, normal, (i % 2 ? 4 : -4) * job->tolerance));
    }
    return sum < INSIDE_OUT * 2 * count;
}

static double cone_volume(const indexed_mesh *mesh, uint32_t face, mesh_point apex) {
    return mesh_dot(face_area_vector(mesh, face), mesh_minus(corner_point(mesh, 3 * face), apex)) /
           3;
}

static double caps_winding(const indexed_mesh *caps, uint32_t first, mesh_point point) {
    double winding = 0;
    for (uint32_t face = first; face < caps->face_count; face++) {
        winding += tuff_face_winding(caps, face, point);
    }
    return winding;
}

static bool is_sail(const mesh_job *job, const part *open) {
    return open->steep_area < LEAST_STEEP_SHARE * open->area &&
           open->area > SMALLEST_SAIL * job->size * job->size;
}

/** The part's caps are those from `first` on. */
static bool has_inside(const mesh_job *job, winding_field *whole, const part *open,
                       const indexed_mesh *caps, uint32_t first) {
    double volume = open->volume;
    for (uint32_t face = first; face < caps->face_count; face++) {
        volume += cone_volume(caps, face, open->origin);
    }
    double step = job->size * MESH_LEEWAY / 8;
    if (fabs(volume) < open->area * job->tolerance * 8 || is_sail(job, open)) {
        return false;
    }
    uint32_t faces[SAMPLES];
    double cap_area;
    uint32_t count = pick_faces(caps, first, faces, &cap_area);
    double sign = volume > 0 ? 1 : -1;
    double alone = 0;
    double among_others = 0;
    uint32_t counted = 0;
    for (uint32_t i = 0; i < count; i++) {
        mesh_point on_cap = sample_point(caps, faces[i], i);
        mesh_point normal = face_normal(caps, faces[i]);
        mesh_point within = mesh_advance(on_cap, normal, -sign * step);
        double behind = caps_winding(caps, first, within);
        double before = caps_winding(caps, first, mesh_advance(on_cap, normal, sign * step));
        /* In the middle of a ring-shaped hole, two caps cancel. */
        if (fabs(behind - before) > 0.5) {
            counted++;
            alone += 0.5 - fabs(behind + before) / 2;
            among_others += sign * tuff_field_winding(whole, within);
        }
    }
    cap_area *= (double)counted / SAMPLES;
    double least = LEAST_WINDING_IN_HOLE * counted;
    return fabs(volume) > cap_area * step && (alone >= least || among_others >= least) &&
           (volume > 0 || cap_area < MOST_OPEN_WHEN_REVERSED * open->area);
}

static tuff_status find_rims(mesh_job *job, const indexed_mesh *mesh, const edge_table *edges,
                             uint32_t *part_of, rim_walk *out) {
    size_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        count += (size_t)abs(edges->uses[corner].balance);
    }
    mesh_key *ends;
    *out = (rim_walk){0};
    TAKE(job, passing, ends, 2 * count);
    TAKE(job, passing, out->edges, count);
    TAKE(job, passing, out->by_part, count);
    TAKE(job, passing, out->leaving, 2 * count);
    TAKE(job, passing, out->visited, 2 * count);
    TAKE(job, passing, out->path, count);
    TAKE(job, passing, out->loop, count);
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        int32_t balance = edges->uses[corner].balance;
        for (int32_t copy = 0; copy < abs(balance); copy++, out->count++) {
            uint32_t owner = set_of(part_of, corner / 3);
            uint32_t from = mesh->corners[balance > 0 ? corner : next_corner(corner)];
            uint32_t to = mesh->corners[balance > 0 ? next_corner(corner) : corner];
            ends[2 * (size_t)out->count] = (mesh_key){{owner, from}};
            ends[2 * (size_t)out->count + 1] = (mesh_key){{owner, to}};
            out->edges[out->count].vertex = from;
            out->by_part[out->count] = (keyed){owner, out->count};
        }
    }
    uint32_t *places;
    TRY(tuff_mesh_match_keys(job, ends, 2 * out->count, &places));
    for (size_t place = 0; place < 2 * count; place++) {
        out->leaving[place] = NO_INDEX;
    }
    for (uint32_t i = 0; i < out->count; i++) {
        rim_edge *edge = &out->edges[i];
        edge->from = places[2 * (size_t)i];
        edge->to = places[2 * (size_t)i + 1];
        edge->next = out->leaving[edge->from];
        out->leaving[edge->from] = i;
    }
    tuff_sort_keyed(out->by_part, count);
    return TUFF_OK;
}

/** Walks on until no edge leaves, and caps a loop each time that the path meets itself. As many
 *  edges leave a place as reach it, so the walk ends where it began. */
static tuff_status cap_loops(mesh_job *job, rim_walk *rims, uint32_t place, indexed_mesh *caps,
                             size_t *holes) {
    for (uint32_t length = 0; rims->leaving[place] != NO_INDEX;) {
        rims->path[length] = rims->leaving[place];
        const rim_edge *edge = &rims->edges[rims->path[length]];
        rims->leaving[place] = edge->next;
        rims->visited[place] = ++length;
        place = edge->to;
        if (rims->visited[place]) {
            uint32_t start = rims->visited[place] - 1;
            for (uint32_t i = start; i < length; i++) {
                rims->loop[i - start] = rims->edges[rims->path[i]].vertex;
                rims->visited[rims->edges[rims->path[i]].from] = 0;
            }
            TRY(tuff_mesh_cap_loop(job, rims->loop, length - start, caps));
            ++*holes;
            length = start;
        }
    }
    return TUFF_OK;
}

/** Keeps the caps of the parts that have an inside, and marks the others as sheets. */
static tuff_status cap_parts(mesh_job *job, winding_field *whole, rim_walk *rims, part *parts,
                             indexed_mesh *caps) {
    for (uint32_t i = 0; i < rims->count;) {
        double owner = rims->by_part[i].key;
        uint32_t first_cap = caps->face_count;
        size_t holes = 0;
        for (; i < rims->count && rims->by_part[i].key == owner; i++) {
            TRY(cap_loops(job, rims, rims->edges[rims->by_part[i].index].from, caps, &holes));
        }
        part *open = &parts[(uint32_t)owner];
        open->is_sheet = !has_inside(job, whole, open, caps, first_cap);
        caps->face_count = open->is_sheet ? first_cap : caps->face_count;
        job->report.closed_holes += open->is_sheet ? 0 : holes;
    }
    return TUFF_OK;
}

static tuff_status assemble(mesh_job *job, const indexed_mesh *mesh, uint32_t *part_of,
                            const part *parts, indexed_mesh *caps, open_parts *out) {
    TRY(tuff_mesh_begin(job, mesh, (size_t)mesh->face_count + caps->face_count, &out->faces));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (!parts[set_of(part_of, face)].is_sheet) {
            copy_face(&out->faces, mesh, face);
        }
    }
    for (uint32_t face = 0; face < caps->face_count; face++) {
        copy_face(&out->faces, caps, face);
        flip_face(caps, face);
    }
    out->first_sheet = out->faces.face_count;
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (parts[set_of(part_of, face)].is_sheet) {
            copy_face(&out->faces, mesh, face);
            copy_face(caps, mesh, face);
        }
    }
    return tuff_field_build(job, caps, &out->remainder);
}

static void measure_parts(const indexed_mesh *mesh, uint32_t *part_of, part *parts) {
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        part *own = &parts[set_of(part_of, face)];
        own->origin = corner_point(mesh, 3 * set_of(part_of, face));
        own->area += face_area(mesh, face);
        own->facing = mesh_advance(own->facing, face_area_vector(mesh, face), 1);
        own->volume += cone_volume(mesh, face, own->origin);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        part *own = &parts[set_of(part_of, face)];
        if (mesh_dot(face_normal(mesh, face), own->facing) <= STEEP * mesh_length(own->facing)) {
            own->steep_area += face_area(mesh, face);
        }
    }
}

tuff_status tuff_mesh_close_parts(mesh_job *job, indexed_mesh *mesh, open_parts *out) {
    begin_step(job);
    out->margin = 2 * job->size * MESH_LEEWAY;
    TRY(tuff_field_build(job, mesh, &out->whole));
    if (is_inside_out(job, &out->whole)) {
        for (uint32_t face = 0; face < mesh->face_count; face++) {
            flip_face(mesh, face);
        }
        TRY(tuff_field_build(job, mesh, &out->whole));
    }
    edge_table edges;
    uint32_t *part_of;
    part *parts;
    TRY(tuff_mesh_find_edges(job, mesh, &edges));
    TRY(tuff_mesh_make_sets(job, mesh->face_count, &part_of));
    TAKE(job, passing, parts, mesh->face_count);
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        join_sets(part_of, corner / 3, edges.uses[corner].first / 3);
    }
    measure_parts(mesh, part_of, parts);
    rim_walk rims;
    indexed_mesh caps;
    TRY(find_rims(job, mesh, &edges, part_of, &rims));
    TRY(tuff_mesh_begin(job, mesh, (size_t)rims.count + mesh->face_count, &caps));
    TRY(cap_parts(job, &out->whole, &rims, parts, &caps));
    return assemble(job, mesh, part_of, parts, &caps, out);
}
