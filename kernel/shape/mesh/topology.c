#include "shape/mesh/topology.h"

#include <stdlib.h>

#include "shape/hash.h"

tuff_status tuff_mesh_make_sets(mesh_job *job, uint32_t count, uint32_t **parents) {
    TAKE(job, passing, *parents, count);
    for (uint32_t i = 0; i < count; i++) {
        (*parents)[i] = i;
    }
    return TUFF_OK;
}

tuff_status tuff_mesh_match_keys(mesh_job *job, const mesh_key *keys, uint32_t count,
                                 uint32_t **firsts) {
    size_t mask = 0;
    while (mask < (size_t)count + count / 2) {
        mask = 2 * mask + 1;
    }
    uint32_t *slots; /* One more than a key's index. */
    TAKE(job, passing, slots, mask + 1);
    TAKE(job, passing, *firsts, count);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t *words = keys[i].words;
        size_t slot = (size_t)hash_mix(hash_mix(hash_mix(1, words[0]), words[1]), words[2]) & mask;
        while (slots[slot] && memcmp(&keys[slots[slot] - 1], words, sizeof *keys) != 0) {
            slot = (slot + 1) & mask;
        }
        slots[slot] = slots[slot] ? slots[slot] : i + 1;
        (*firsts)[i] = slots[slot] - 1;
    }
    return TUFF_OK;
}

tuff_status tuff_mesh_index(mesh_job *job, const tuff_mesh *mesh, indexed_mesh *out) {
    begin_step(job);
    uint32_t count = 3 * (uint32_t)mesh->triangle_count;
    mesh_key *keys;
    TAKE(job, passing, keys, count);
    for (uint32_t corner = 0; corner < count; corner++) {
        tuff_dvec3 at = mesh->vertices[mesh->indices[corner]];
        /* The sums turn -0 into 0. */
        memcpy(&keys[corner], (double[3]){at.x + 0.0, at.y + 0.0, at.z + 0.0}, sizeof *keys);
    }
    uint32_t *names;
    TRY(tuff_mesh_match_keys(job, keys, count, &names));
    uint32_t distinct = 0;
    for (uint32_t corner = 0; corner < count; corner++) {
        names[corner] = names[corner] == corner ? distinct++ : names[names[corner]];
    }
    *out = (indexed_mesh){.point_count = distinct};
    TAKE(job, lasting, out->points, distinct);
    TAKE(job, lasting, out->corners, count);
    for (uint32_t corner = 0; corner < count; corner++) {
        memcpy(&out->points[names[corner]], &keys[corner], sizeof *keys);
        if (corner % 3 == 2) {
            add_face(out, names[corner - 2], names[corner - 1], names[corner]);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_mesh_begin(mesh_job *job, const indexed_mesh *like, size_t room,
                            indexed_mesh *out) {
    *out = (indexed_mesh){.points = like->points, .point_count = like->point_count};
    TAKE(job, lasting, out->corners, 3 * room);
    return TUFF_OK;
}

tuff_status tuff_mesh_find_edges(mesh_job *job, const indexed_mesh *mesh, edge_table *out) {
    uint32_t count = 3 * mesh->face_count;
    mesh_key *keys;
    TAKE(job, passing, keys, count);
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t from = mesh->corners[corner];
        uint32_t to = mesh->corners[next_corner(corner)];
        keys[corner] = (mesh_key){{from < to ? from : to, from < to ? to : from}};
    }
    uint32_t *firsts;
    TRY(tuff_mesh_match_keys(job, keys, count, &firsts));
    *out = (edge_table){0};
    TAKE(job, passing, out->uses, count);
    for (uint32_t corner = 0; corner < count; corner++) {
        edge_use *first = &out->uses[firsts[corner]];
        out->uses[corner].first = firsts[corner];
        out->uses[corner].next = first->next;
        first->next = firsts[corner] == corner ? NO_INDEX : corner;
        first->count++;
        first->balance += mesh->corners[corner] == mesh->corners[firsts[corner]] ? 1 : -1;
    }
    for (uint32_t corner = 0; corner < count; corner++) {
        if (out->uses[corner].balance != 0) {
            out->open_count++;
            out->open_length += abs(out->uses[corner].balance) * edge_length(mesh, corner);
        }
    }
    return TUFF_OK;
}

/** 1 when the face's vertex numbers rise as one goes round it, and -1 when they fall. */
static int face_sense(const indexed_mesh *mesh, uint32_t face) {
    const uint32_t *at = &mesh->corners[3 * (size_t)face];
    return (at[0] < at[1]) + (at[1] < at[2]) + (at[2] < at[0]) == 2 ? 1 : -1;
}

static tuff_status match_faces(mesh_job *job, const indexed_mesh *mesh, bool by_sense,
                               uint32_t **firsts) {
    mesh_key *keys;
    TAKE(job, passing, keys, mesh->face_count);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        const uint32_t *at = &mesh->corners[3 * (size_t)face];
        int lowest = at[1] < at[0];
        lowest = at[2] < at[lowest] ? 2 : lowest;
        int step = by_sense || face_sense(mesh, face) > 0 ? 1 : 2;
        keys[face] = (mesh_key){{at[lowest], at[(lowest + step) % 3], at[(lowest + 2 * step) % 3]}};
    }
    return tuff_mesh_match_keys(job, keys, mesh->face_count, firsts);
}

tuff_status tuff_mesh_without_repeats(mesh_job *job, const indexed_mesh *mesh, indexed_mesh *out) {
    begin_step(job);
    uint32_t *firsts;
    TRY(match_faces(job, mesh, true, &firsts));
    TRY(tuff_mesh_begin(job, mesh, mesh->face_count, out));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (firsts[face] == face) {
            copy_face(out, mesh, face);
        }
    }
    return TUFF_OK;
}

tuff_status tuff_mesh_without_opposites(mesh_job *job, const indexed_mesh *mesh,
                                        indexed_mesh *out) {
    begin_step(job);
    uint32_t *firsts;
    int32_t *surplus;
    TRY(match_faces(job, mesh, false, &firsts));
    TAKE(job, passing, surplus, mesh->face_count);
    TRY(tuff_mesh_begin(job, mesh, mesh->face_count, out));
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        surplus[firsts[face]] += face_sense(mesh, face);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (surplus[firsts[face]] * face_sense(mesh, face) > 0) {
            surplus[firsts[face]] -= face_sense(mesh, face);
            copy_face(out, mesh, face);
        }
    }
    return TUFF_OK;
}
