/* A contact's push is that of its deepest piece. If the collider then still overlaps the block, as
 * in the corner of a stair, further pushes are added. */
#include "query/depths.h"

#include "broad/cell_pieces.h"
#include "geometry/capsule.h"
#include "geometry/push.h"
#include "query/oriented.h"

/** After this many, a collider is wedged in its block, and is pushed out of the block's bounds. */
#define MOST_PUSHES 6
/** How many of the pieces that bury a piece's faces are asked for their pushes. */
#define MOST_COVERS 6

typedef struct push {
    double normal[3], depth;
    bool exposed;
} push;

/** A contact on its way out. Places are in blocks from the corner of its row's chunk. */
typedef struct parting {
    row_view view;
    int32_t row;
    double center[3], moved[3];
    push deepest; /**< Of this round. */
} parting;

/** A collider and a piece. The piece is measured from `cell`. */
typedef struct pairing {
    parting *contact;
    const packed_piece *piece; /**< NULL for a box that no block can bury. */
    int32_t cell[3];
    double min[3], max[3];
} pairing;

/** Boxes and hulls wait apart, until they fill a vector. */
typedef struct pairing_queue {
    const tile *rows;
    parting *current;
    pairing waiting[2][WIDE];
    int count[2];
} pairing_queue;

/** A vector of pairings, with the pieces that bury their faces. */
typedef struct wide_pairing {
    wide_solid other;
    wide_collider collider;
    push_search pushes;
    placed_piece covers[WIDE][MOST_COVERS];
    int cover_count[WIDE];
} wide_pairing;

static pairing pair_with(parting *contact, const placed_piece *found) {
    pairing pair = {
        contact, found->piece, {found->cell[0], found->cell[1], found->cell[2]}, {0}, {0}};
    FOR_AXES (a) {
        pair.min[a] = found->piece->min[a] * GRID_STEP;
        pair.max[a] = found->piece->max[a] * GRID_STEP;
    }
    return pair;
}

static bool is_hull(const pairing *pair) {
    return pair->piece && pair->piece->hull;
}

/** The lanes in order, with the last repeated. */
static wide_pick first_lanes(int count) {
    unsigned bits = (1u << count) - 1;
    return pick_lanes(&bits);
}

static void load_colliders(const tile *rows, const pairing *pairs, const wide_pick *pick,
                           wide_collider *to) {
    int32_t numbers[LANES];
    lane_f32 extent[4], shape[4], rotation[4], half[3];
    bool oriented = false;
    to->count = 0;
    for (int i = 0; i < LANES; i++) {
        numbers[i] = pairs[pick->lane[i % WIDE]].contact->row;
        const int32_t own = rows->kind[numbers[i]];
        oriented |= own >= COLLIDER_CAPSULE;
        to->count = larger_count(to->count, own == COLLIDER_SPHERE    ? 0
                                            : own == COLLIDER_CAPSULE ? 1
                                                                      : 3);
    }
    const lane_i32 kind = lane_gather(rows->kind, lane_load(numbers));
    const lane_mask turned = lane_equal(kind, COLLIDER_TURNED),
                    capsule = lane_equal(kind, COLLIDER_CAPSULE),
                    round = capsule | lane_equal(kind, COLLIDER_SPHERE);
    const lane_f32 zero = lane_float(0.0f);
    lane_gather_quads(rows->extent, numbers, extent);
    lane_gather_quads(oriented ? rows->shape : rows->extent, numbers, shape);
    lane_gather_quads(oriented ? rows->rotation : rows->extent, numbers, rotation);
    for (int i = 0; i < 4; i++) {
        rotation[i] = lane_select(turned, rotation[i], i == 3 ? 1.0f : 0.0f);
    }
    const lane_turned box = turned_box_of(rotation, shape);
    /* A capsule's one axis is as long as the capsule's own, and has a half extent of one. */
    FOR_AXES (i) {
        half[i] = lane_select(round, lane_select(capsule, lane_float(1.0f), zero),
                              lane_max(lane_select(turned, shape[i], extent[i]), TUFF_TOUCH));
        to->half[i] = wide_from_f32(&half[i], pick);
        FOR_AXES (a) {
            const lane_f32 part = lane_select(
                round, i == 0 ? lane_select(capsule, shape[a], zero) : zero, box.axis[i][a]);
            to->axis[i][a] = wide_from_f32(&part, pick);
        }
    }
    const lane_f32 radius = lane_select(round, extent[3], zero);
    to->radius = wide_from_f32(&radius, pick);
}

static void load_pairings(const tile *rows, const pairing *pairs, const wide_pick *pick,
                          wide_pairing *to) {
    load_colliders(rows, pairs, pick, &to->collider);
    FOR_AXES (a) {
        double centers[WIDE], mins[WIDE], maxes[WIDE];
        FOR_WIDE(i) {
            const pairing *pair = &pairs[pick->lane[i]];
            centers[i] = pair->contact->center[a] - pair->cell[a] + pair->contact->moved[a];
            mins[i] = pair->min[a];
            maxes[i] = pair->max[a];
        }
        to->collider.center[a] = wide_of(centers);
        to->other.min[a] = wide_of(mins);
        to->other.max[a] = wide_of(maxes);
    }
    if (!is_hull(pairs)) {
        begin_box_solid(&to->other);
        return;
    }
    FOR_WIDE(i) {
        to->other.hulls.hull[i] = pairs[pick->lane[i]].piece->hull;
    }
    count_hull_parts(&to->other.hulls);
    begin_hull_solid(&to->other);
}

static void find_buried_faces(const pairing *pairs, int count, wide_pairing *to) {
    push_search *pushes = &to->pushes;
    memset(to->cover_count, 0, sizeof to->cover_count);
    pushes->faces = (uint32_t)min_size(6 + to->other.hulls.faces, MOST_BURIED);
    for (uint32_t face = 0; face < pushes->faces; face++) {
        wide samples[3];
        double buried[WIDE] = {0};
        FOR_LANES (i, wide_bits(face_sample(pushes, face, samples)) & ((1u << count) - 1)) {
            double point[3];
            placed_piece cover;
            FOR_AXES (a) {
                point[a] = pairs[i].cell[a] + wide_get(samples[a], (int)i);
            }
            if (pairs[i].piece && tuff_piece_at(&pairs[i].contact->view, point,
                                                pairs[i].piece->traits & PIECE_SENSOR, &cover)) {
                buried[i] = 1.0;
                if (to->cover_count[i] < MOST_COVERS) {
                    to->covers[i][to->cover_count[i]++] = cover;
                }
            }
        }
        pushes->buried[face] = wide_greater(wide_of(buried), 0.0);
    }
}

/** The way to a box from a round collider's axis. If `opened`, the box goes on without end behind
 *  its buried faces. */
static void way_to_box(const wide_pairing *pair, bool opened, wide offset[3]) {
    const wide_pick all = first_lanes(WIDE);
    lane_gaps gaps = {0};
    lane_f32 axis[3] = {0}, inverse[3], way[3];
    for (size_t a = 0; a < 3; a++) {
        const wide_mask low = pair->pushes.buried[2 * a] & wide_where(opened),
                        high = pair->pushes.buried[2 * a + 1] & wide_where(opened);
        const wide center = pair->collider.center[a], far = wide_number(TUFF_MAX_LENGTH);
        unpick_f32(wide_select(low, -far, pair->other.min[a] - center), &all, &gaps.low[a]);
        unpick_f32(wide_select(high, far, pair->other.max[a] - center), &all, &gaps.high[a]);
        unpick_f32(pair->collider.axis[0][a], &all, &axis[a]);
    }
    invert_axis(axis, inverse);
    axis_to_box(&gaps, axis, inverse, way);
    pick_vector(way, &all, offset);
}

static void find_pushes(const tile *rows, const pairing *pairs, int count, wide_pairing *to) {
    const wide_pick pick = first_lanes(count);
    load_pairings(rows, pairs, &pick, to);
    to->pushes.other = &to->other;
    to->pushes.collider = &to->collider;
    find_buried_faces(pairs, count, to);
    try_separating_axes(&to->pushes);
    const wide_mask round = wide_greater(to->collider.radius, 0.0);
    for (int opened = 0; wide_any(round) && opened < 2 - to->other.sloped; opened++) {
        wide offset[3];
        if (to->other.sloped) {
            axis_to_hull(&to->other.hulls, to->collider.center, to->collider.axis[0], offset);
        } else {
            way_to_box(to, opened, offset);
        }
        FOR_AXES (a) {
            offset[a] = wide_select(round, offset[a], 0.0);
        }
        const wide_slab slab = slab_along(&to->other, &to->collider, offset);
        try_slab(&to->pushes, &slab);
    }
}

static push push_in_lane(const wide_push *from, int lane, bool exposed) {
    return (push){{wide_get(from->normal[0], lane), wide_get(from->normal[1], lane),
                   wide_get(from->normal[2], lane)},
                  wide_get(from->depth, lane),
                  exposed};
}

/** How far the collider must go along a unit normal to clear one lane's piece; and how wide it is.
 */
static double depth_along(const wide_pairing *pair, int lane, const double normal[3],
                          double *width) {
    const wide way[3] = {wide_number(normal[0]), wide_number(normal[1]), wide_number(normal[2])};
    wide low, high, margin;
    solid_span(&pair->other, way, &low, &high);
    const wide reach = collider_reach(&pair->collider, way, &margin);
    *width = 2.0 * wide_get(reach, lane);
    return wide_get(high - wide_dot(way, pair->collider.center) + reach, lane);
}

/** A piece that lies behind the surface of one that buries it, such as the cube under a ramp, may
 *  be pushed the same way. */
static NOINLINE void borrow_push(const tile *rows, const wide_pairing *pair, int lane,
                                 parting *contact, push *best) {
    for (int hulls = 0; hulls < 2; hulls++) {
        pairing covers[MOST_COVERS];
        int count = 0;
        for (int i = 0; i < pair->cover_count[lane]; i++) {
            covers[count] = pair_with(contact, &pair->covers[lane][i]);
            count += is_hull(&covers[count]) == hulls;
        }
        wide_pairing lenders;
        for (int i = 0; i < count; i++) {
            if (i % WIDE == 0) {
                find_pushes(rows, covers + i, (int)min_i64(count - i, WIDE), &lenders);
            }
            push lent = push_in_lane(&lenders.pushes.exposed, i % WIDE, true);
            double width;
            const double depth = depth_along(pair, lane, lent.normal, &width);
            if (lent.depth < NEVER && depth <= lent.depth + TOUCH && depth + SLIVER < best->depth) {
                lent.depth = depth;
                *best = lent;
            }
        }
    }
}

static push best_push(const tile *rows, const wide_pairing *pair, int lane, parting *contact) {
    const push shortest = push_in_lane(&pair->pushes.shortest, lane, false);
    push best = push_in_lane(&pair->pushes.exposed, lane, true);
    if (best.depth > shortest.depth + SLIVER) {
        double width;
        depth_along(pair, lane, best.normal, &width);
        /* Among boxes, a face that cuts through the collider is as good as any. */
        bool doubtful = best.depth > width;
        for (int i = 0; i < pair->cover_count[lane]; i++) {
            doubtful |= pair->covers[lane][i].piece->hull != NULL;
        }
        if (doubtful) {
            borrow_push(rows, pair, lane, contact, &best);
        }
    }
    return best.depth < NEVER ? best : shortest;
}

/** One total order, so that it does not matter when each piece is looked at. */
static bool is_deeper(const push *one, const push *other) {
    if (one->exposed != other->exposed) {
        return one->exposed;
    }
    for (int a = 0; one->depth == other->depth && a < 3; a++) {
        if (one->normal[a] != other->normal[a]) {
            return one->normal[a] > other->normal[a];
        }
    }
    return one->depth > other->depth;
}

static NOINLINE void flush_pairings(pairing_queue *queue, int hulls) {
    const pairing *pairs = queue->waiting[hulls];
    const int count = queue->count[hulls];
    wide_pairing pair;
    if (count == 0) {
        return;
    }
    queue->count[hulls] = 0;
    find_pushes(queue->rows, pairs, count, &pair);
    for (int i = 0; i < count; i++) {
        if (wide_get(pair.pushes.shortest.depth, i) > TOUCH / 4) {
            const push found = best_push(queue->rows, &pair, i, pairs[i].contact);
            if (is_deeper(&found, &pairs[i].contact->deepest)) {
                pairs[i].contact->deepest = found;
            }
        }
    }
}

static void queue_pairing(pairing_queue *queue, const pairing *pair) {
    const int hulls = is_hull(pair);
    queue->waiting[hulls][queue->count[hulls]++] = *pair;
    if (queue->count[hulls] == WIDE) {
        flush_pairings(queue, hulls);
    }
}

static bool queue_piece(void *user, const placed_piece *found) {
    pairing_queue *queue = user;
    const pairing pair = pair_with(queue->current, found);
    queue_pairing(queue, &pair);
    return true;
}

static bool grow_bounds(void *user, const placed_piece *found) {
    pairing *bounds = user;
    FOR_AXES (a) {
        bounds->min[a] = min_f64(bounds->min[a], found->piece->min[a] * GRID_STEP);
        bounds->max[a] = max_f64(bounds->max[a], found->piece->max[a] * GRID_STEP);
    }
    return true;
}

static void queue_entity(pairing_queue *queue, parting *contact, tuff_entity id) {
    const tuff_entities *entities = contact->view.scene->entities;
    size_t number = 0;
    tuff_entities_find(entities, id, &number);
    const grid_box box = entity_box(entities, number);
    pairing pair = {.contact = contact};
    FOR_AXES (a) {
        pair.min[a] = (double)(box.min[a] - contact->view.corner[a] * GRID_ONE) * GRID_STEP;
        pair.max[a] = (double)(box.max[a] - contact->view.corner[a] * GRID_ONE) * GRID_STEP;
    }
    queue_pairing(queue, &pair);
}

static void queue_block(pairing_queue *queue, parting *contact, const int32_t cell[3],
                        bool wedged) {
    pairing bounds = {contact, NULL, {cell[0], cell[1], cell[2]}, {2, 2, 2}, {-1, -1, -1}};
    double low[3], high[3];
    FOR_AXES (a) {
        const double reach = wedged ? NEVER : queue->rows->extent[contact->row].real[a] + TOUCH;
        contact->moved[a] = wedged ? 0.0 : contact->moved[a];
        low[a] = contact->center[a] + contact->moved[a] - reach;
        high[a] = contact->center[a] + contact->moved[a] + reach;
    }
    queue->current = contact;
    if (wedged) {
        tuff_visit_pieces(&contact->view, cell, low, high, grow_bounds, &bounds);
        queue_pairing(queue, &bounds);
    } else {
        tuff_visit_pieces(&contact->view, cell, low, high, queue_piece, queue);
    }
}

/** Whether one push is sure to be enough. */
static bool is_convex(const parting *contact, const measured_contact *asked) {
    if (asked->entity) {
        return true;
    }
    const piece_table *table = &contact->view.scene->blocks->pieces;
    const int64_t *corner = contact->view.corner;
    const uint32_t span = table->spans[world_block_at(
        contact->view.world,
        (const int64_t[3]){corner[0] + asked->cell[0], corner[1] + asked->cell[1],
                           corner[2] + asked->cell[2]})];
    return (span & SPAN_COUNT) == 1 &&
           !(table->pieces[span >> SPAN_FIRST_SHIFT].traits & PIECE_BRANCH);
}

static void write_push(const parting *contact, measured_contact *to) {
    const double *moved = contact->moved, depth = sqrt(dot3(moved, moved));
    to->depth = (float)depth;
    /* Adding zero turns a negative zero into zero. */
    to->normal = depth > 0.0 ? (tuff_vec3){(float)(moved[0] / depth) + 0.0f,
                                           (float)(moved[1] / depth) + 0.0f,
                                           (float)(moved[2] / depth) + 0.0f}
                             : (tuff_vec3){0.0f, 1.0f, 0.0f};
}

void LANE_NAME(measure_contacts)(const search *finder, measured_contact *contacts, int count) {
    pairing_queue queue = {.rows = finder->rows};
    parting partings[DEPTH_BATCH];
    int open[DEPTH_BATCH];
    for (int i = 0; i < count; i++) {
        const int32_t row = contacts[i].row, *center = finder->rows->center[row].whole;
        partings[i] = (parting){
            .view = tuff_row_view(finder->scene, finder->rows, row),
            .row = row,
            .center = {center[0] * GRID_STEP, center[1] * GRID_STEP, center[2] * GRID_STEP}};
        open[i] = i;
    }
    for (int round = 0, kept = 0; count > 0; round++, count = kept, kept = 0) {
        for (const int *i = open; i < open + count; i++) {
            partings[*i].deepest = (push){0};
            if (contacts[*i].entity) {
                queue_entity(&queue, &partings[*i], contacts[*i].entity);
            } else {
                queue_block(&queue, &partings[*i], contacts[*i].cell, round == MOST_PUSHES);
            }
        }
        flush_pairings(&queue, 0);
        flush_pairings(&queue, 1);
        for (const int *i = open; i < open + count; i++) {
            parting *contact = &partings[*i];
            FOR_AXES (a) {
                contact->moved[a] += contact->deepest.normal[a] * contact->deepest.depth;
            }
            if (contact->deepest.depth > 0.0 && round < MOST_PUSHES &&
                !is_convex(contact, &contacts[*i])) {
                open[kept++] = *i;
            } else {
                write_push(contact, &contacts[*i]);
            }
        }
    }
}
