#include "query/drawing.h"

#include "broad/chunks.h"

/** A hull's vertices lie this near its faces, those on an axis plane having been rounded. */
#define ON_AXIS_FACE (2 * GRID_STEP)
#define ON_SLOPE 1e-8

/** What is being drawn. Corners are measured from `origin`. */
typedef struct figure {
    const pen *to;
    double origin[3];
    tuff_cell cell;
    tuff_block block;
    uint8_t part;
    tuff_entity entity;
} figure;

static bool draws_edges(const figure *drawn) {
    return drawn->to->job->primitive == TUFF_DRAW_EDGES;
}

/** An edge has no third corner. */
static void add_primitive(const figure *drawn, const double *const corners[3]) {
    const ship *frame = drawn->to->frame;
    list_sink *sink = drawn->to->sink;
    const size_t at = sink->count++, count = corners[2] ? 3 : 2;
    if (at >= sink->capacity) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        double at_own[3], moved[3];
        for (int a = 0; a < 3; a++) {
            moved[a] = at_own[a] = drawn->origin[a] + corners[i][a];
        }
        for (int a = 0; frame && a < 3; a++) {
            moved[a] = grid_to_f64(frame->origin.at[a]) + dot3(frame->turn[a], at_own);
        }
        const tuff_dvec3 corner = {moved[0], moved[1], moved[2]};
        WRITE_ROW(sink->columns[DRAWN_CORNERS], at * count + i, corner);
    }
    WRITE_ROW(sink->columns[DRAWN_ROW], at, drawn->to->row);
    const bool is_prop = frame && frame->is_prop;
    const tuff_cell cell = is_prop ? (tuff_cell){0} : drawn->cell;
    const tuff_block block = is_prop ? TUFF_AIR : drawn->block;
    const tuff_entity entity =
        frame ? drawn->to->job->query.scene.ships->rows.id[frame->row] : drawn->entity;
    WRITE_ROW(sink->columns[DRAWN_CELL], at, cell);
    WRITE_ROW(sink->columns[DRAWN_BLOCK], at, block);
    WRITE_ROW(sink->columns[DRAWN_PART], at, drawn->part);
    WRITE_ROW(sink->columns[DRAWN_ENTITY], at, entity);
}

/** Draws the sides whose bits are set, or every edge of any of them. */
static void draw_box(const figure *drawn, const double min[3], const double max[3],
                     unsigned sides) {
    double corners[8][3];
    for (int i = 0; i < 8; i++) {
        for (int a = 0; a < 3; a++) {
            corners[i][a] = i >> a & 1 ? max[a] : min[a];
        }
    }
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        for (int i = 0; draws_edges(drawn) && i < 4; i++) {
            const int from = (i & 1) << b | (i >> 1) << c;
            if ((sides >> (2 * b + (i & 1)) | sides >> (2 * c + (i >> 1))) & 1) {
                add_primitive(drawn, (const double *[3]){corners[from], corners[from | 1 << a]});
            }
        }
        for (int high = 0; !draws_edges(drawn) && high < 2; high++) {
            const double *first = corners[high << a],
                         *across = corners[high << a | 1 << b | 1 << c];
            if (sides >> (2 * a + high) & 1) {
                add_primitive(drawn, (const double *[3]){
                                         first, corners[high << a | 1 << (high ? b : c)], across});
                add_primitive(drawn, (const double *[3]){first, across,
                                                         corners[high << a | 1 << (high ? c : b)]});
            }
        }
    }
}

/** A fan from the first vertex that is found on a plane, to each edge that lies in it. */
static void draw_face(const figure *drawn, const piece *hull, const piece_plane *plane,
                      double tolerance) {
    const double *apex = NULL;
    for (const piece_edge *edge = hull->edges; edge < hull->edges + hull->edge_count; edge++) {
        if (fabs(dot3(plane->normal, edge->from) - plane->distance) > tolerance ||
            fabs(dot3(plane->normal, edge->to) - plane->distance) > tolerance) {
            continue;
        }
        apex = apex ? apex : edge->from;
        double area = 0.0;
        for (int a = 0; a < 3; a++) {
            const int b = (a + 1) % 3, c = (a + 2) % 3;
            area += plane->normal[a] * ((edge->from[b] - apex[b]) * (edge->to[c] - apex[c]) -
                                        (edge->from[c] - apex[c]) * (edge->to[b] - apex[b]));
        }
        if (fabs(area) > GRID_STEP * GRID_STEP) {
            add_primitive(drawn, (const double *[3]){apex, area > 0.0 ? edge->from : edge->to,
                                                     area > 0.0 ? edge->to : edge->from});
        }
    }
}

static void draw_hull(const figure *drawn, const piece *hull) {
    if (draws_edges(drawn)) {
        for (uint32_t i = 0; i < hull->edge_count; i++) {
            add_primitive(drawn, (const double *[3]){hull->edges[i].from, hull->edges[i].to});
        }
        return;
    }
    for (int side = 0; side < SIDE_COUNT; side++) {
        piece_plane plane = {.distance = side % 2 ? hull->max[side / 2] : -hull->min[side / 2]};
        plane.normal[side / 2] = side % 2 ? 1.0 : -1.0;
        draw_face(drawn, hull, &plane, ON_AXIS_FACE);
    }
    for (uint32_t i = 0; i < hull->face_count; i++) {
        draw_face(drawn, hull, &hull->planes[i], ON_SLOPE);
    }
}

static bool is_cube(const block_part *part) {
    return part->geometry == NULL;
}

/** Whether a block hides the side of a cube of type `id` that it lies against. Water hides water.
 */
static bool buries(const pen *to, tuff_block neighbor, tuff_block id) {
    const scene *seen = to->scene;
    if (neighbor == id || neighbor == TUFF_AIR) {
        return neighbor == id;
    }
    const block_type *type = &seen->blocks->types[neighbor];
    bool buried = false;
    for (const block_part *part = type->parts; part < type->parts + type->part_count; part++) {
        buried |= is_cube(part) && !part->sensor && part_is_seen(seen, &to->rule, part);
    }
    return buried;
}

static unsigned open_sides(const pen *to, const int64_t cell[3], const chunk_entry *entry,
                           tuff_block id) {
    unsigned sides = 0;
    UNROLLED
    for (int side = 0; side < SIDE_COUNT; side++) {
        int64_t next[3] = {cell[0], cell[1], cell[2]};
        next[side / 2] += side % 2 ? 1 : -1;
        const tuff_block neighbor = (next[side / 2] ^ cell[side / 2]) >> DIM_BITS
                                        ? world_block_at(to->scene->world, next)
                                        : entry_block(entry, cell_index_of(next));
        sides |= (unsigned)!buries(to, neighbor, id) << side;
    }
    return sides;
}

/** How many primitives draw_box() gives. */
static size_t count_for_sides(const figure *drawn, unsigned sides) {
    const unsigned x = (sides & 1) + (sides >> 1 & 1), y = (sides >> 2 & 1) + (sides >> 3 & 1),
                   z = (sides >> 4 & 1) + (sides >> 5 & 1);
    return draws_edges(drawn) ? 4 * (x + y + z) - (x * y + y * z + z * x) : 2 * (x + y + z);
}

static void draw_piece(const figure *drawn, const piece *one, unsigned sides) {
    list_sink *sink = drawn->to->sink;
    if (!piece_is_box(one)) {
        draw_hull(drawn, one);
    } else if (sink->count >= sink->capacity) {
        sink->count += count_for_sides(drawn, sides);
    } else {
        draw_box(drawn, one->min, one->max, sides);
    }
}

void tuff_draw_block(const pen *to, const int64_t chunk[3], const chunk_entry *entry, int index) {
    const scene *seen = to->scene;
    const int64_t cell[3] = {chunk[0] * DIM + index % DIM, chunk[1] * DIM + index / (DIM * DIM),
                             chunk[2] * DIM + index / DIM % DIM};
    figure drawn = {.to = to,
                    .origin = {(double)cell[0], (double)cell[1], (double)cell[2]},
                    .cell = {cell[0], cell[1], cell[2]},
                    .block = entry_block(entry, index)};
    const block_type *type = &seen->blocks->types[drawn.block];
    for (; drawn.part < type->part_count; drawn.part++) {
        const block_part *part = &type->parts[drawn.part];
        if (!part_is_seen(seen, &to->rule, part)) {
            continue;
        }
        const unsigned sides = is_cube(part) ? open_sides(to, cell, entry, drawn.block) : ALL_SIDES;
        for (uint32_t i = 0; sides && i < part->solid->piece_count; i++) {
            draw_piece(&drawn, &part->solid->pieces[i], sides);
        }
    }
}

void tuff_draw_entity(const pen *to, size_t row) {
    const tuff_entities *entities = to->job->query.scene.entities;
    const grid_box box = entity_box(entities, row);
    piece bounds = {0};
    for (int a = 0; a < 3; a++) {
        bounds.min[a] = (double)box.min[a] * GRID_STEP;
        bounds.max[a] = (double)box.max[a] * GRID_STEP;
    }
    draw_piece(&(figure){.to = to, .entity = entities->rows.id[row]}, &bounds, ALL_SIDES);
}

bool tuff_chunk_sides(const pen *to, const int64_t chunk[3], const chunk_entry *entry,
                      unsigned *sides) {
    const scene *seen = to->scene;
    if (entry->blocks) {
        return false;
    }
    const block_type *type = &seen->blocks->types[entry->uniform];
    for (const block_part *part = type->parts; part < type->parts + type->part_count; part++) {
        if (!is_cube(part) && part_is_seen(seen, &to->rule, part)) {
            return false;
        }
    }
    *sides = 0;
    for (int side = 0; side < SIDE_COUNT; side++) {
        int64_t next[3] = {chunk[0], chunk[1], chunk[2]};
        next[side / 2] += side % 2 ? 1 : -1;
        const chunk_entry *neighbor = world_entry_of_chunk(seen->world, next);
        *sides |= (unsigned)(neighbor->blocks || !buries(to, neighbor->uniform, entry->uniform))
                  << side;
    }
    return true;
}
