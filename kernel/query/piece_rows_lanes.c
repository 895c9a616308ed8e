/* The collector for a ship's pieces. Lanes test each piece's bounds, which settles whether a box
 * overlaps. Slopes and depths go on to the pieces themselves, a pair at a time. */
#include "query/piece_rows.h"

#include "geometry/convex_pair.h"
#include "query/oriented.h"

/** A face is buried if there is something this far in front of its middle. */
#define BURIAL_HEIGHT 0x1p-12

typedef struct piece_search {
    search search;
    piece_rows *own;
    sailing_mode mode;
    const ship_tile *aboard; /**< NULL in the world's own frame. */
} piece_search;

static unsigned buried_sides(const row_view *view, const int32_t cell[3], const posed_piece *one,
                             bool is_sensor) {
    double middle[3];
    unsigned buried = 0;
    tuff_piece_middle(one, middle);
    for (int side = 0; side < 6; side++) {
        double point[3] = {cell[0] + middle[0], cell[1] + middle[1], cell[2] + middle[2]};
        placed_piece cover;
        const int a = side / 2;
        point[a] = cell[a] + (side % 2 ? one->max[a] + BURIAL_HEIGHT : one->min[a] - BURIAL_HEIGHT);
        buried |= (unsigned)tuff_piece_at(view, point, is_sensor, &cover) << side;
    }
    return buried;
}

/** Both pieces are measured from the row's centre, along the axes of the other's frame. */
static posed_piece pose_own(const piece_search *self, int32_t row) {
    const own_piece *own = &self->own->pieces[self->aboard ? self->aboard->outer_row[row] : row];
    const ship *frame = &self->own->frame;
    posed_piece one = {.hull = own->hull};
    FOR_AXES (a) {
        const double axis[3] = {frame->turn[0][a], frame->turn[1][a], frame->turn[2][a]};
        double turned[3] = {axis[0], axis[1], axis[2]};
        if (self->aboard) {
            into_ship(self->aboard->ship[row], axis, turned);
        }
        one.min[a] = own->min[a];
        one.max[a] = own->max[a];
        FOR_AXES (b) {
            one.turn[b][a] = turned[b];
            one.at[b] -= turned[b] * (one.min[a] + one.max[a]) / 2;
        }
    }
    return one;
}

static posed_piece pose_other(const piece_search *self, const candidates *found, unsigned lane) {
    const int32_t *center = self->search.rows->center[found->row[lane]].whole;
    posed_piece other = {.turn = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    FOR_AXES (a) {
        const int32_t spread = lane_get(found->box.spread[a], lane);
        other.at[a] = lane_get(found->box.cell[a], lane) - center[a] * GRID_STEP;
        other.min[a] = lane_get(found->box.min[a], lane) * GRID_STEP - spread;
        other.max[a] = lane_get(found->box.max[a], lane) * GRID_STEP + spread;
    }
    if (found->owner == OWNER_BLOCK) {
        other.hull = self->search.scene->blocks->pieces.pieces[lane_get(found->piece, lane)].hull;
    }
    return other;
}

static void bury(const piece_search *self, const candidates *found, unsigned lane, posed_piece *one,
                 posed_piece *other) {
    const int32_t row = found->row[lane];
    const own_piece *own = &self->own->pieces[self->aboard ? self->aboard->outer_row[row] : row];
    if (self->own->frame.grid) {
        one->buried = buried_sides(&self->own->view, own->cell, one, own->is_sensor);
    }
    if (found->owner == OWNER_BLOCK) {
        const row_view view = tuff_row_view(self->search.scene, self->search.rows, row);
        const int32_t cell[3] = {lane_get(found->box.cell[0], lane),
                                 lane_get(found->box.cell[1], lane),
                                 lane_get(found->box.cell[2], lane)};
        other->buried =
            buried_sides(&view, cell, other, lane_get(found->traits, lane) & PIECE_SENSOR);
    }
}

static piece_contact name_contact(const piece_search *self, const candidates *found,
                                  unsigned lane) {
    const int32_t row = found->row[lane], number = lane_get(found->piece, lane);
    piece_contact met = {.depth = 1.0f, .entity = found->owner == OWNER_ENTITY ? number + 1 : -1};
    if (found->owner == OWNER_BLOCK) {
        int64_t cell[3];
        FOR_AXES (a) {
            cell[a] = (int64_t)self->search.rows->chunk[row].whole[a] * DIM +
                      lane_get(found->box.cell[a], lane);
        }
        met.cell = (tuff_cell){cell[0], cell[1], cell[2]};
        met.block = world_block_at(world_of_row(&self->search, row), cell);
        met.part = lane_get(found->traits, lane) & PIECE_PART;
        met.piece = number;
        met.entity = self->aboard ? (int32_t)self->aboard->ship[row]->row + 1 : 0;
    }
    return met;
}

/** One total order, since sources keep none. */
static bool beats(const piece_contact *one, const piece_contact *old) {
    const int64_t keys[2][5] = {
        {(uint32_t)one->entity, one->cell.y, one->cell.z, one->cell.x, one->piece},
        {(uint32_t)old->entity, old->cell.y, old->cell.z, old->cell.x, old->piece}};
    if (old->piece < 0 || one->depth != old->depth) {
        return old->piece < 0 || one->depth > old->depth;
    }
    int i = 0;
    while (i < 4 && keys[0][i] == keys[1][i]) {
        i++;
    }
    return keys[0][i] < keys[1][i];
}

static void turn_back(const piece_search *self, int32_t row, const double from[3], float to[3]) {
    double turned[3] = {from[0], from[1], from[2]};
    if (self->aboard) {
        out_of_ship(self->aboard->ship[row], from, turned);
    }
    FOR_AXES (a) {
        to[a] = (float)turned[a] + 0.0f;
    }
}

static int side_of(const float normal[3]) {
    int axis = 0;
    FOR_AXES (a) {
        axis = fabsf(normal[a]) > fabsf(normal[axis]) ? a : axis;
    }
    return 2 * axis + (normal[axis] > 0.0f);
}

static bool sweep_pair(const piece_search *self, const candidates *found, unsigned lane,
                       posed_piece *one, posed_piece *other, piece_contact *met) {
    const int32_t row = found->row[lane];
    const float *unit = self->search.rows->direction[row].real,
                start = self->aboard ? self->aboard->start[row] : 0.0f;
    const double direction[3] = {unit[0], unit[1], unit[2]};
    double point[3];
    piece_sweep sweep;
    if (!tuff_sweep_piece(one, other, direction, *horizon_of(self->search.rows, row), &sweep)) {
        return false;
    }
    if (sweep.enter < 0.0) {
        return true;
    }
    bury(self, found, lane, one, other);
    tuff_sweep_piece(one, other, direction, NEVER, &sweep);
    const double touch = max_f64(sweep.touch, 0.0);
    FOR_AXES (a) {
        one->at[a] += direction[a] * touch;
    }
    tuff_shared_point(one, other, TOUCH, point);
    FOR_AXES (a) {
        point[a] += direction[a] * start;
    }
    met->depth = -(float)(sweep.enter + start);
    met->distance = (float)(touch + start) * LONG_CAST_SCALE;
    turn_back(self, row, sweep.normal, met->normal);
    turn_back(self, row, point, met->offset);
    return true;
}

static void meet_pair(const piece_search *self, const candidates *found, unsigned lane) {
    const int32_t row = found->row[lane], outer = self->aboard ? self->aboard->outer_row[row] : row;
    posed_piece one = pose_own(self, row), other = pose_other(self, found, lane);
    piece_contact met = name_contact(self, found, lane), *kept = self->own->contacts[outer];
    if (self->mode == SAILING_CAST
            ? !sweep_pair(self, found, lane, &one, &other, &met)
            : one.hull && !tuff_pieces_overlap(&one, &other, self->own->job->margin)) {
        return;
    }
    if (self->mode == SAILING_CONTACTS) {
        double normal[3], point[3];
        bury(self, found, lane, &one, &other);
        met.depth = (float)tuff_push_piece(&one, &other, normal);
        tuff_shared_point(&one, &other, GRID_STEP, point);
        turn_back(self, row, normal, met.normal);
        turn_back(self, row, point, met.offset);
        kept += side_of(met.normal);
    }
    if (beats(&met, kept)) {
        *kept = met;
    }
}

static unsigned bounds_sweep_into(const search *finder, const candidates *found) {
    lane_i32 center[4];
    lane_f32 unit[4], inverse[4];
    lane_gather_records(finder->rows->center, found->row, center);
    lane_gather_quads(finder->rows->direction, found->row, unit);
    lane_gather_quads(finder->rows->inverse, found->row, inverse);
    const lane_turned box = load_turned(finder->rows, found->row);
    const lane_gaps gaps = gaps_from_point(&found->box, center);
    return mask_bits(sweep_turned_box(&box, &gaps, unit, inverse, inverse[3], found->live).met);
}

static void collect_pairs(search *finder, const candidates *found) {
    const piece_search *self = (piece_search *)finder;
    FOR_LANES (lane, (self->mode == SAILING_CAST ? bounds_sweep_into
                                                 : LANE_NAME(turned_boxes_meet))(finder, found)) {
        meet_pair(self, found, lane);
    }
}

static void meet_aboard(void *user, ship_tile *aboard) {
    piece_search inner = *(const piece_search *)user;
    inner.search.scene = &aboard->scene;
    inner.search.rows = &aboard->rows;
    inner.aboard = aboard;
    LANE_NAME(search_blocks_aboard)
    (&inner.search, aboard, COLLIDER_TURNED, inner.mode == SAILING_CAST);
}

static NOINLINE void meet_only(piece_search *self, const row_list *list) {
    ship_tile aboard;
    if (LANE_NAME(board_one_ship)(&aboard, &self->search, list->rows, list->count,
                                  self->own->job->only)) {
        meet_aboard(self, &aboard);
    }
}

void LANE_NAME(meet_pieces)(piece_rows *own, const row_list *list, sailing_mode mode) {
    piece_search self = {
        {.scene = &own->job->query.scene, .rows = &own->rows, .collect = collect_pairs},
        own,
        mode,
        NULL};
    const bool travels = mode == SAILING_CAST;
    for (int i = 0; i < list->count; i++) {
        for (int side = 0; side < PIECE_CONTACTS; side++) {
            own->contacts[list->rows[i]][side].piece = -1;
        }
    }
    if (own->job->only) {
        meet_only(&self, list);
        return;
    }
    (travels ? LANE_NAME(search_blocks_along_paths)
             : LANE_NAME(search_blocks_in_bounds))(&self.search, list);
    (travels ? LANE_NAME(search_entities_along_paths)
             : LANE_NAME(search_entities_in_bounds))(&self.search, list);
    LANE_NAME(search_ships)(&self.search, list, travels, meet_aboard, &self);
}
