/* Goes through a ship chunk by chunk. Each chunk's blocks are first asked about in 64 bricks, and
 * then piece by piece only in the bricks that touch something. */
#include "entity/boxes.h"
#include "query/piece_rows.h"
#include "query/sweeps.h"
#include "simd/backend.h"

#define BRICK_CELLS (DIM / 4)
/** A brick is grown by this much, so that it meets whatever its pieces do. */
#define BRICK_MARGIN 0x1p-8f

typedef struct sailing {
    piece_rows own;
    scene grid;
    float best;    /**< The `depth` of the job's hit. */
    float horizon; /**< For a cast. */
    bool is_done;
} sailing;

static place center_of_row(const tile *rows, int row) {
    place center;
    FOR_AXES (a) {
        center.at[a] =
            (int64_t)rows->chunk[row].whole[a] * DIM * GRID_ONE + rows->center[row].whole[a];
    }
    return center;
}

static void add_row(sailing *self, const own_piece *added) {
    piece_rows *own = &self->own;
    const sailing_job *job = own->job;
    const int row = own->count++;
    tile *rows = &own->rows;
    double middle[3];
    float half[3];
    own->pieces[row] = *added;
    FOR_AXES (a) {
        middle[a] = added->cell[a] + ((double)added->min[a] + added->max[a]) / 2;
        half[a] = (added->max[a] - added->min[a]) / 2 + job->margin;
    }
    const place center = place_of_ship_point(&own->frame, middle);
    FOR_AXES (a) {
        rows->chunk[row].whole[a] = (int32_t)(center.at[a] >> (GRID_BITS + DIM_BITS));
        rows->center[row].whole[a] = (int32_t)(center.at[a] & (DIM * GRID_ONE - 1));
    }
    rows->chunk[row].whole[3] = (int32_t)job->query.scene.refused_classes;
    rows->center[row].whole[3] = 0;
    rows->direction[row] = job->direction;
    rows->inverse[row] = job->inverse;
    *horizon_of(rows, row) = self->horizon;
    rows->ignore[row] = job->entities->rows.id[job->row];
    const turned_collider box = tuff_turned_box(own->frame.rotation, half);
    rows->kind[row] = COLLIDER_TURNED;
    rows->shape[row] = box.shape;
    rows->rotation[row] = box.rotation;
    rows->extent[row] = (quad){.real = {box.extent[0], box.extent[1], box.extent[2], 0.0f}};
}

/** Boxes are cast in lanes, as any turned box is. */
static NOINLINE void cast_boxes(piece_rows *own, const row_list *list, bool any_hit) {
    const scene *seen = &own->job->query.scene;
    tile_hits hits;
    hit_search best = {{.scene = seen, .rows = &own->rows}, &hits, any_hit, !any_hit};
    clear_hits(&hits, own->count);
    LANE_NAME(cast_rows)(&best, COLLIDER_TURNED, list);
    for (const int32_t *row = list->rows; row < list->rows + list->count; row++) {
        piece_contact *met = own->contacts[*row];
        const int32_t *owner = hits.owner[*row].whole, *center = own->rows.center[*row].whole,
                      time = hits.rank[*row] - RANK_TIME;
        *met = (piece_contact){.depth = 1.0f, .piece = hits.rank[*row] == RANK_NONE ? -1 : 0};
        if (met->piece < 0 || any_hit) {
            continue;
        }
        const int32_t kind = hits.order[*row] >> ORDER_OWNER_SHIFT;
        int64_t cell[3] = {owner[0], owner[1], owner[2]};
        met->entity = kind == OWNER_ENTITY ? (owner[3] & ROW_MASK) + 1 : -(kind == OWNER_MISSING);
        if (kind == OWNER_BLOCK) {
            FOR_AXES (a) {
                cell[a] += (int64_t)own->rows.chunk[*row].whole[a] * DIM;
            }
            met->block = world_block_at(seen->world, cell);
            met->part = seen->blocks->pieces.pieces[owner[3]].traits & PIECE_PART;
        } else if (kind == OWNER_ENTITY && ship_of_row(seen->entities, owner[3] & ROW_MASK)) {
            met->block =
                world_block_at(ship_of_row(seen->entities, owner[3] & ROW_MASK)->grid, cell);
            met->part = (uint8_t)(owner[3] >> ROW_BITS);
        }
        met->cell = (tuff_cell){cell[0], cell[1], cell[2]};
        if (time >= 0) {
            memcpy(&met->depth, &time, sizeof time);
            met->depth = -met->depth;
            met->distance = hits.surface[*row].real[3];
            FOR_AXES (a) {
                met->normal[a] = hits.surface[*row].real[a] + 0.0f;
                met->offset[a] =
                    (float)(hits.point_blocks[*row].whole[a] +
                            ((double)hits.point_steps[*row].whole[a] - center[a]) * GRID_STEP);
            }
        }
    }
}

static void ask_rows(piece_rows *own, bool any_hit) {
    const sailing_mode mode = own->job->mode;
    row_list lists[2];
    clear_list(&lists[0]);
    clear_list(&lists[1]);
    for (int row = 0; row < own->count; row++) {
        row_list *list = &lists[mode == SAILING_CAST && !own->pieces[row].hull];
        list->rows[list->count++] = row;
    }
    pad_list(&lists[0]);
    pad_list(&lists[1]);
    if (lists[0].count > 0) {
        LANE_NAME(meet_pieces)(own, &lists[0], any_hit ? SAILING_OVERLAP : mode);
    }
    if (lists[1].count > 0) {
        cast_boxes(own, &lists[1], any_hit);
    }
}

static tuff_hit hit_of(const piece_rows *own, int row, const piece_contact *met) {
    const sailing_job *job = own->job;
    const ship *other =
        met->entity > 0 ? ship_of_row(job->entities, (size_t)met->entity - 1) : NULL;
    const bool inside = job->mode == SAILING_CAST && met->depth > 0.0f,
               has_cell = met->entity == 0 || (other && !other->is_prop);
    const place center = center_of_row(&own->rows, row);
    tuff_hit hit = {.flags = TUFF_HIT_UNLOADED, .distance = met->distance};
    if (met->entity >= 0) {
        hit.flags = inside ? TUFF_HIT | TUFF_HIT_INSIDE : TUFF_HIT;
        hit.normal = (tuff_vec3){met->normal[0], met->normal[1], met->normal[2]};
        hit.point = (tuff_dvec3){grid_to_f64(center.at[0]) + met->offset[0],
                                 grid_to_f64(center.at[1]) + met->offset[1],
                                 grid_to_f64(center.at[2]) + met->offset[2]};
        hit.entity = met->entity > 0 ? job->entities->rows.id[met->entity - 1] : TUFF_NO_ENTITY;
    }
    if (has_cell) {
        hit.cell = met->cell;
        hit.block = met->block;
        hit.part = met->part;
    }
    return hit;
}

static void list_contact(const piece_rows *own, int row, const piece_contact *met) {
    tuff_ship_contacts *out = own->job->contacts;
    const size_t at = out->count++;
    if (at >= out->capacity) {
        return;
    }
    const tuff_hit hit = hit_of(own, row, met);
    const int32_t *cell = own->pieces[row].cell;
    const tuff_cell own_cell =
        own->frame.is_prop ? (tuff_cell){0} : (tuff_cell){cell[0], cell[1], cell[2]};
    WRITE_ROW(out->own_cell, at, own_cell);
    WRITE_ROW(out->cell, at, hit.cell);
    WRITE_ROW(out->block, at, hit.block);
    WRITE_ROW(out->entity, at, hit.entity);
    WRITE_ROW(out->point, at, hit.point);
    WRITE_ROW(out->normal, at, hit.normal);
    WRITE_ROW(out->depth, at, met->depth);
}

static NOINLINE void flush_pieces(sailing *self) {
    piece_rows *own = &self->own;
    sailing_job *job = own->job;
    const int sides = job->mode == SAILING_CONTACTS ? PIECE_CONTACTS : 1;
    ask_rows(own, false);
    for (int i = 0; i < own->count * sides; i++) {
        const piece_contact *met = &own->contacts[i / sides][i % sides];
        if (met->piece < 0) {
            continue;
        }
        if (job->contacts) {
            list_contact(own, i / sides, met);
        }
        if (!job->hit.flags || met->depth > self->best) {
            job->hit = hit_of(own, i / sides, met);
            job->hit.distance = job->mode == SAILING_CONTACTS ? met->depth : met->distance;
            self->best = met->depth;
        }
    }
    own->count = 0;
    if (job->hit.flags && job->mode != SAILING_CONTACTS) {
        const float horizon = 2.0f * TIE_SLACK(-self->best) - self->best;
        self->is_done = self->best > 0.0f;
        self->horizon = horizon < self->horizon ? horizon : self->horizon;
    }
}

static bool add_piece(void *user, const placed_piece *found) {
    sailing *self = user;
    own_piece added = {.hull = found->piece->hull,
                       .is_sensor = found->piece->traits & PIECE_SENSOR};
    FOR_AXES (a) {
        added.cell[a] = found->cell[a];
        added.min[a] = (float)(found->piece->min[a] * GRID_STEP);
        added.max[a] = (float)(found->piece->max[a] * GRID_STEP);
    }
    add_row(self, &added);
    if (self->own.count == PIECE_ROWS) {
        flush_pieces(self);
    }
    return !self->is_done;
}

static range cells_of_brick(const int64_t chunk[3], int brick) {
    const int at[3] = {brick & 3, brick >> 4, brick >> 2 & 3};
    range cells;
    FOR_AXES (a) {
        cells.min[a] = chunk[a] * DIM + (int64_t)at[a] * BRICK_CELLS;
        cells.max[a] = cells.min[a] + BRICK_CELLS - 1;
    }
    return cells;
}

/** The bounds of the blocks in each of a chunk's bricks. */
static void bound_bricks(const int64_t chunk[3], const chunk_entry *entry, range bricks[64]) {
    const chunk_blocks *blocks = entry->blocks;
    for (int brick = 0; brick < 64; brick++) {
        bricks[brick] = blocks ? range_of_nothing() : cells_of_brick(chunk, brick);
    }
    for (int line = 0; blocks && line < CHUNK_ROWS; line++) {
        const int y = line / DIM, z = line % DIM;
        for (int i = blocks->row_start[line]; i < blocks->row_start[line + 1]; i++) {
            const int x = blocks->list[i] & DIM_MASK;
            const range cell = range_of_one(
                (const int64_t[3]){chunk[0] * DIM + x, chunk[1] * DIM + y, chunk[2] * DIM + z});
            range *brick = &bricks[y / BRICK_CELLS << 4 | z / BRICK_CELLS << 2 | x / BRICK_CELLS];
            *brick = range_union(*brick, &cell);
        }
    }
}

static bool sail_chunk(void *user, const int64_t chunk[3], const chunk_entry *entry) {
    static const double low[3] = {-NEVER, -NEVER, -NEVER}, high[3] = {NEVER, NEVER, NEVER};
    sailing *self = user;
    piece_rows *own = &self->own;
    const usage *used = &own->frame.grid->usage;
    range bricks[64];
    int count = 0;
    if (entry_block_count(entry) == 0) {
        return true;
    }
    bound_bricks(chunk, entry, bricks);
    for (const range *cells = bricks; cells < bricks + 64; cells++) {
        if (!range_is_empty(cells)) {
            own_piece bounds = {0};
            FOR_AXES (a) {
                bounds.cell[a] = (int32_t)cells->min[a];
                bounds.min[a] = -(float)used->reach_down[a] - BRICK_MARGIN;
                bounds.max[a] =
                    (float)(cells->max[a] - cells->min[a] + 1 + used->reach_up[a]) + BRICK_MARGIN;
            }
            bricks[own->count] = *cells;
            add_row(self, &bounds);
        }
    }
    ask_rows(own, true);
    for (int row = 0; row < own->count; row++) {
        bricks[count] = bricks[row];
        count += own->contacts[row][0].piece >= 0;
    }
    own->count = 0;
    for (int i = 0; i < count; i++) {
        FOR_RANGE (at, bricks[i]) {
            const int32_t cell[3] = {(int32_t)at[0], (int32_t)at[1], (int32_t)at[2]};
            if (!tuff_visit_pieces(&own->view, cell, low, high, add_piece, self)) {
                return false;
            }
        }
    }
    flush_pieces(self);
    return !self->is_done;
}

void LANE_NAME(sail)(void *data) {
    _Static_assert(PIECE_ROWS >= 64, "a chunk's bricks are asked about at once");
    sailing_job *job = data;
    const ship *frame = ship_of_row(job->entities, job->row);
    sailing self;
    self.own.job = job;
    self.own.count = 0;
    self.best = 0.0f;
    self.horizon = job->inverse.real[3];
    self.is_done = false;
    job->hit = (tuff_hit){0};
    if (frame) {
        self.own.frame = *frame;
        self.grid = (scene){.world = frame->grid,
                            .rule = {RULE_QUERY, TUFF_LAYERS_ALL, TUFF_LAYERS_NONE},
                            .solids = true,
                            .sensors = frame->is_area,
                            .usage = frame->grid->usage};
        tuff_scene_settle_blocks(&self.grid);
        self.own.view = (row_view){&self.grid, frame->grid, self.grid.rule, {0, 0, 0}};
        const range cells = tuff_world_cell_bounds(frame->grid);
        if (!range_is_empty(&cells)) {
            tuff_world_walk(frame->grid, chunks_of_cells(cells), sail_chunk, &self);
        }
        return;
    }
    const tuff_entity_arrays *rows = &job->entities->rows;
    const float half[3] = {rows->half_x[job->row], rows->half_y[job->row], rows->half_z[job->row]};
    const tuff_dvec3 at = position_of_row(job->entities, job->row);
    self.own.frame = (ship){.rotation = {0, 0, 0, 1}, .turn = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    place_from_f64(at.x, at.y, at.z, &self.own.frame.origin);
    add_row(&self, &(own_piece){.min = {-half[0], -half[1], -half[2]},
                                .max = {half[0], half[1], half[2]}});
    flush_pieces(&self);
}

bool LANE_NAME(pair_with_ship)(const tuff_entities *entities, size_t one, size_t other,
                               float margin, float push[4]) {
    /* The smaller asks, since the cost follows its pieces. */
    const entity_bounds bounds = bounds_of_entities(entities);
    const float sizes[2] = {bounds.half[0][one] + bounds.half[1][one] + bounds.half[2][one],
                            bounds.half[0][other] + bounds.half[1][other] + bounds.half[2][other]};
    const bool swaps =
        !ship_of_row(entities, other) ||
        (ship_of_row(entities, one) && (sizes[0] == sizes[1] ? one > other : sizes[0] > sizes[1]));
    sailing_job job = {
        .query.scene = {.rule = {RULE_QUERY, TUFF_LAYERS_ALL, TUFF_LAYERS_NONE}, .solids = true},
        .mode = push ? SAILING_CONTACTS : SAILING_OVERLAP,
        .row = swaps ? other : one,
        .entities = entities,
        .only = ship_of_row(entities, swaps ? one : other),
        .margin = margin};
    if (!ship_of_row(entities, job.row)) {
        const layer_set box = entity_layers(entities, job.row);
        job.query.scene.rule = (layer_rule){RULE_PHYSICS, box.layers, box.mask};
    }
    LANE_NAME(sail)(&job);
    if (push) {
        const float sign = swaps ? -1.0f : 1.0f;
        push[0] = job.hit.normal.x * sign + 0.0f;
        push[1] = job.hit.normal.y * sign + 0.0f;
        push[2] = job.hit.normal.z * sign + 0.0f;
        push[3] = job.hit.distance;
    }
    return job.hit.flags != 0;
}
