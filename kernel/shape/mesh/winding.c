#include "shape/mesh/winding.h"

#define PI 3.14159265358979323846
/* In a node's radii. */
#define FAR_ENOUGH 2.5
#define FACE_WORK 4

/** atan2, right to 1e-5. The C library's would not give the same bits everywhere. */
static double angle_of(double y, double x) {
    double low = fabs(y) < fabs(x) ? fabs(y) : fabs(x);
    double high = fabs(y) < fabs(x) ? fabs(x) : fabs(y);
    if (high == 0) {
        return 0;
    }
    /* Past the tangent of 22.5 degrees, measure from 45: the series then converges quickly. */
    bool from_diagonal = low > 0.41421356 * high;
    double t = from_diagonal ? (low - high) / (low + high) : low / high;
    double s = t * t;
    double angle = t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s * (1.0 / 9)))));
    angle += from_diagonal ? PI / 4 : 0;
    angle = fabs(y) < fabs(x) ? angle : PI / 2 - angle;
    angle = x < 0 ? PI - angle : angle;
    return y < 0 ? -angle : angle;
}

/** By the formula of Van Oosterom and Strackee. */
double tuff_face_winding(const indexed_mesh *mesh, uint32_t face, mesh_point point) {
    mesh_point a = mesh_minus(corner_point(mesh, 3 * face), point);
    mesh_point b = mesh_minus(corner_point(mesh, 3 * face + 1), point);
    mesh_point c = mesh_minus(corner_point(mesh, 3 * face + 2), point);
    double to_a = mesh_length(a);
    double to_b = mesh_length(b);
    double to_c = mesh_length(c);
    double across =
        to_a * to_b * to_c + mesh_dot(a, b) * to_c + mesh_dot(b, c) * to_a + mesh_dot(c, a) * to_b;
    return angle_of(mesh_dot(a, mesh_cross(b, c)), across) * (1 / (2 * PI));
}

static dipole dipole_of(const indexed_mesh *mesh, const uint32_t *faces, uint32_t count) {
    dipole made = {.centre = corner_point(mesh, 3 * faces[0])};
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        mesh_point area = face_area_vector(mesh, faces[i]);
        double weight = mesh_length(area);
        total += weight;
        made.area = mesh_advance(made.area, area, 1);
        if (weight > 0) {
            made.centre = mesh_between(made.centre, face_centroid(mesh, faces[i]), weight / total);
        }
    }
    for (uint32_t i = 0; i < 3 * count; i++) {
        mesh_point offset = mesh_minus(corner_point(mesh, 3 * faces[i / 3] + i % 3), made.centre);
        double squared = FAR_ENOUGH * FAR_ENOUGH * mesh_dot(offset, offset);
        made.far_squared = squared > made.far_squared ? squared : made.far_squared;
    }
    return made;
}

tuff_status tuff_field_build(mesh_job *job, const indexed_mesh *mesh, winding_field *out) {
    mesh_box *boxes;
    TAKE(job, passing, boxes, mesh->face_count);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        boxes[face] = mesh_empty_box();
        for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
            mesh_box_include(&boxes[face], corner_point(mesh, corner));
        }
    }
    *out = (winding_field){.mesh = *mesh};
    TRY(tuff_box_tree_build(job, boxes, mesh->face_count, &out->tree));
    TAKE(job, lasting, out->dipoles, out->tree.node_count);
    for (uint32_t at = 0; at < out->tree.node_count; at++) {
        const box_node *node = &out->tree.nodes[at];
        out->dipoles[at] = dipole_of(mesh, out->tree.items + node->first, node->count);
    }
    return TUFF_OK;
}

double tuff_field_winding(winding_field *field, mesh_point point) {
    double winding = 0;
    for (uint32_t at = 0; at < field->tree.node_count; field->work++) {
        const box_node *node = &field->tree.nodes[at];
        const dipole *lump = &field->dipoles[at];
        mesh_point offset = mesh_minus(lump->centre, point);
        double squared = mesh_dot(offset, offset);
        if (squared > lump->far_squared) {
            winding += mesh_dot(offset, lump->area) / (4 * PI * squared * sqrt(squared));
            at = node->skip;
            continue;
        }
        for (uint32_t i = 0; is_leaf(&field->tree, at) && i < node->count; i++) {
            field->work += FACE_WORK;
            winding += tuff_face_winding(&field->mesh, field->tree.items[node->first + i], point);
        }
        at++;
    }
    return winding;
}

static bool face_is_near(const indexed_mesh *mesh, uint32_t face, mesh_point point, double reach) {
    mesh_point normal = face_normal(mesh, face);
    if (fabs(mesh_dot(normal, mesh_minus(point, corner_point(mesh, 3 * face)))) > reach) {
        return false;
    }
    bool over_face = true;
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        mesh_point from = corner_point(mesh, corner);
        mesh_point to = corner_point(mesh, next_corner(corner));
        double share = mesh_share_along(from, to, point);
        share = share < 0 ? 0 : share > 1 ? 1 : share;
        if (mesh_distance(mesh_between(from, to, share), point) <= reach) {
            return true;
        }
        over_face &= mesh_dot(normal, mesh_area_vector(from, to, point)) > 0;
    }
    return over_face;
}

bool tuff_field_is_near(winding_field *field, mesh_point point, double reach) {
    for (uint32_t at = 0; at < field->tree.node_count; field->work++) {
        const box_node *node = &field->tree.nodes[at];
        bool met = mesh_box_is_near(&node->box, point, reach);
        for (uint32_t i = 0; met && is_leaf(&field->tree, at) && i < node->count; i++) {
            field->work += FACE_WORK;
            if (face_is_near(&field->mesh, field->tree.items[node->first + i], point, reach)) {
                return true;
            }
        }
        at = met ? at + 1 : node->skip;
    }
    return false;
}
