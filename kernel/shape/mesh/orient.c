/* Making neighbouring faces agree on which side is out. A patch is a run of faces that agree. */
#include "shape/mesh/steps.h"

typedef struct patch {
    double open_length, clash_length; /**< Of its border: with nothing, and with other patches. */
    double lead; /**< At the first patch of a surface: the area wound as it is, less the rest. */
} patch;

/** The other face's corner on an edge that just two faces share, asked at its first use. */
static uint32_t sole_partner(const edge_table *edges, uint32_t corner) {
    return edges->uses[corner].count == 2 ? edges->uses[corner].next : NO_INDEX;
}

/** Each patch p has two members in `sides`: 2p as it is, and 2p + 1 flipped. Members in one set
 *  agree. A clash that would join a patch to its own reverse, as on a Moebius strip, is left. */
static void note_clash(uint32_t *sides, uint32_t a, uint32_t b) {
    if (set_of(sides, 2 * a) != set_of(sides, 2 * b)) {
        join_sets(sides, 2 * a, 2 * b + 1);
        join_sets(sides, 2 * a + 1, 2 * b);
    }
}

static void measure_borders(const indexed_mesh *mesh, const edge_table *edges, uint32_t *patch_of,
                            patch *patches, uint32_t *sides) {
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        uint32_t own = set_of(patch_of, corner / 3);
        uint32_t partner = sole_partner(edges, corner);
        if (edges->uses[corner].count == 1) {
            patches[own].open_length += edge_length(mesh, corner);
        } else if (partner != NO_INDEX && set_of(patch_of, partner / 3) != own) {
            uint32_t other = set_of(patch_of, partner / 3);
            patches[own].clash_length += edge_length(mesh, corner);
            patches[other].clash_length += edge_length(mesh, corner);
            note_clash(sides, own, other);
        }
    }
}

tuff_status tuff_mesh_orient(mesh_job *job, indexed_mesh *mesh) {
    begin_step(job);
    edge_table edges;
    uint32_t *patch_of;
    uint32_t *sides;
    patch *patches;
    TRY(tuff_mesh_find_edges(job, mesh, &edges));
    TRY(tuff_mesh_make_sets(job, mesh->face_count, &patch_of));
    TRY(tuff_mesh_make_sets(job, 2 * mesh->face_count, &sides));
    TAKE(job, passing, patches, mesh->face_count);
    for (uint32_t corner = 0; corner < 3 * mesh->face_count; corner++) {
        if (sole_partner(&edges, corner) != NO_INDEX && edges.uses[corner].balance == 0) {
            join_sets(patch_of, corner / 3, sole_partner(&edges, corner) / 3);
        }
    }
    measure_borders(mesh, &edges, patch_of, patches, sides);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        uint32_t side = set_of(sides, 2 * set_of(patch_of, face));
        patches[side / 2].lead += side % 2 ? -face_area(mesh, face) : face_area(mesh, face);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const patch *own = &patches[set_of(patch_of, face)];
        uint32_t side = set_of(sides, 2 * set_of(patch_of, face));
        bool outvoted = (patches[side / 2].lead < 0) != (side % 2 == 1);
        /* Separate parts also clash where their rims happen to meet, as a wall's and a floor's. */
        if (outvoted && own->clash_length > own->open_length / 2) {
            flip_face(mesh, face);
            job->report.flipped_triangles++;
        }
    }
    return TUFF_OK;
}
