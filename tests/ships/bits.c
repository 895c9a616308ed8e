/* Answers that must be equal to the last bit. */
#include "ships/yard.h"
#include "support/threads.h"

#define ROWS 600
#define ROOM 40000

FIXTURE(ship_bits);

/** Where a grid's cell 0 lies in the world, so that its answers can be compared with the world's.
 */
typedef struct survey {
    const tuff_world *world;
    const tuff_entities *entities;
    tuff_cell shift;
    bool names_entities;
    tuff_collider rows[ROWS];
    uint8_t kinds[ROWS];
    float radii[ROWS], lengths[ROWS];
    uint64_t hashes[ROWS];
    /* Results. */
    uint8_t flags[ROWS], part[ROOM];
    uint32_t row[ROOM];
    float near[ROOM], far[ROOM];
    tuff_vec3 normal[ROOM];
    tuff_dvec3 point[ROWS];
    tuff_cell cell[ROOM];
    tuff_block block[ROOM];
    tuff_entity entity[ROOM];
} survey;

static survey *plan_survey(generator *g, vec around, double reach) {
    survey *s = must_allocate(1, sizeof *s);
    for (int i = 0; i < ROWS; i++) {
        s->rows[i] = random_collider(g, around, reach);
        s->kinds[i] = (uint8_t)s->rows[i].kind;
        s->radii[i] = s->rows[i].radius;
        s->lengths[i] = s->rows[i].length;
    }
    return s;
}

static void note(survey *s, size_t row, size_t at) {
    const tuff_cell shift = s->entity[at] ? s->shift : CELL(0, 0, 0);
    const int64_t name[6] = {s->cell[at].x + shift.x,
                             s->cell[at].y + shift.y,
                             s->cell[at].z + shift.z,
                             s->block[at],
                             s->part[at],
                             s->names_entities ? (int64_t)s->entity[at] : 0};
    uint64_t hash = hash_bytes(s->hashes[row], name, sizeof name);
    hash = hash_bytes(hash, &s->near[at], sizeof(float));
    s->hashes[row] = hash_bytes(hash, &s->normal[at], sizeof(tuff_vec3));
}

static void note_hits(survey *s, size_t first, size_t count) {
    for (size_t i = 0; i < count; i++) {
        note(s, first + i, i);
        s->hashes[first + i] =
            hash_bytes(s->hashes[first + i] + s->flags[i], &s->point[i], sizeof(tuff_dvec3));
    }
}

static void note_list(survey *s, size_t first, size_t count) {
    cr_assert(count <= ROOM);
    for (size_t i = 0; i < count; i++) {
        note(s, first + s->row[i], i);
    }
}

static void ask(survey *s, size_t first, size_t count) {
    const tuff_collider *row = s->rows + first;
    tuff_colliders c = tuff_default_colliders();
    c.count = count;
    c.center = tuff_positions_interleaved(&row->center, sizeof *row);
    c.kinds = s->kinds + first;
    c.halves = tuff_vectors_interleaved(&row->half, sizeof *row);
    c.radii = s->radii + first;
    c.axes = tuff_vectors_interleaved(&row->axis, sizeof *row);
    c.rotations = &row->rotation;
    c.rotation_stride = sizeof *row;
    c.direction = tuff_vectors_interleaved(&row->direction, sizeof *row);
    c.lengths = s->lengths + first;
    const tuff_hits hits = {s->flags,
                            s->near,
                            tuff_positions_out_interleaved(s->point, 0),
                            tuff_vectors_out_interleaved(s->normal, 0),
                            s->cell,
                            s->block,
                            s->part,
                            s->entity};
    OK(tuff_cast_colliders(context, s->world, s->entities, &c, NULL, &hits));
    note_hits(s, first, count);
    OK(tuff_overlap_colliders(context, s->world, s->entities, &c, NULL, &hits));
    note_hits(s, first, count);
    const tuff_distances points = {sizeof points, count, c.center, .limit = 12};
    OK(tuff_find_distances(context, s->world, s->entities, &points, NULL, &hits));
    note_hits(s, first, count);
    tuff_contact_list list = {sizeof list, ROOM,      .row = s->row, s->cell,  s->block,
                              s->part,     s->entity, s->near,       s->normal};
    OK(tuff_list_contacts(context, s->world, s->entities, &c, NULL, &list));
    note_list(s, first, list.count);
    const tuff_rays rays = {count, c.center, c.direction, .lengths = c.lengths};
    tuff_pierced pierced = {sizeof pierced, ROOM,     .row = s->row, s->near,  s->far,
                            s->cell,        s->block, s->part,       s->entity};
    OK(tuff_pierce_rays(context, s->world, s->entities, &rays, NULL, NULL, &pierced));
    for (size_t i = 0; i < pierced.count && i < ROOM; i++) {
        s->normal[i] = BY(s->far[i], 0, 0);
    }
    note_list(s, first, pierced.count);
}

static uint64_t ask_all(survey *s, size_t batch) {
    for (size_t i = 0; i < ROWS; i++) {
        s->hashes[i] = 0;
    }
    for (size_t first = 0; first < ROWS; first += batch) {
        ask(s, first, batch);
    }
    return hash_bytes(0, s->hashes, sizeof s->hashes);
}

Test(ship_bits, an_upright_grid_at_a_whole_chunk_gives_the_answers_of_the_world) {
    generator g = {1};
    tuff_world *grid = box_grid(CELL(0, 0, 0), CELL(0, 0, 0), STONE);
    tuff_paste paste = tuff_default_paste();
    scatter_blocks(&g, grid, 20, 30, SPLIT_CUBE, NULL);
    paste.to = CELL(19, 19, 19);
    paste.at = CELL(64, -32, 96);
    OK(tuff_world_paste(context, world, grid, &paste));
    launch(TUFF_ENTITY_SOLID, grid, NULL, AT(64, -32, 96), UPRIGHT);
    survey *s = plan_survey(&g, VEC(74, -22, 106), 14);
    for (int i = 0; i < ROWS; i++) {
        /* A turned box's quaternion is scaled before it is turned, and a capsule's bounds grow. */
        s->kinds[i] %= TUFF_COLLIDER_CAPSULE;
    }
    s->shift = paste.at;
    s->world = world;
    const uint64_t wanted = ask_all(s, ROWS);
    s->world = NULL;
    s->entities = entities;
    cr_expect(ask_all(s, ROWS) == wanted);
    tuff_world_destroy(grid);
    free(s);
}

static uint64_t hash_voyages(survey *s) {
    const tuff_entity_view view = tuff_entities_view(entities);
    uint64_t hash = 0;
    for (size_t row = 0; row < view.count; row += 5) {
        tuff_ship_contacts list = {sizeof list, ROWS,      .cell = s->cell, .entity = s->entity,
                                   s->point,    s->normal, s->near};
        tuff_hit hit;
        OK(tuff_list_ship_contacts(context, world, entities, view.id[row], NULL, &list));
        for (size_t i = 0; i < list.count && i < ROWS; i++) {
            hash = hash_bytes(hash + s->entity[i], &s->point[i], sizeof *s->point);
            hash = hash_bytes(hash_bytes(hash, &s->normal[i], sizeof *s->normal), &s->near[i], 4);
        }
        OK(tuff_cast_ship(context, world, entities, view.id[row], BY(1, -1, 2), 9, NULL, &hit));
        hash = hash_bytes(hash + hit.entity + hit.flags, &hit.point, sizeof hit.point);
    }
    return hash;
}

Test(ship_bits, back_ends_threads_and_batch_sizes_change_nothing) {
    generator g = {2};
    tuff_prop *prop = wedge_prop();
    scatter_blocks(&g, world, 30, 200, SPLIT_CUBE, NULL);
    for (int i = 0; i < 40; i++) {
        tuff_world *grid = box_grid(CELL(-1, 0, 0), CELL(1, 0, 0), STONE);
        const tuff_dvec3 at = dvec3_of(random_vec(&g, -10, 40));
        scatter_blocks(&g, grid, 5, 6, i % 2 ? SPLIT_CUBE : STONE, NULL);
        launch(TUFF_ENTITY_SOLID, i % 3 ? grid : NULL, i % 3 ? NULL : prop, at, random_turn(&g));
        add_body(TUFF_ENTITY_SOLID, dvec3_of(random_vec(&g, 0, 30)), CUBE(i % 2 ? 4 : 0.5));
        tuff_world_destroy(grid);
    }
    survey *s = plan_survey(&g, VEC(15, 15, 15), 25);
    s->world = world;
    s->entities = entities;
    s->names_entities = true;
    const uint64_t wanted = ask_all(s, ROWS), voyages = hash_voyages(s);
    for (size_t i = 0; i < tuff_backend_count(); i++) {
        OK(tuff_context_set_backend(context, tuff_backend_name(i)));
        cr_expect(ask_all(s, ROWS) == wanted && ask_all(s, 1) == wanted &&
                      ask_all(s, 25) == wanted && hash_voyages(s) == voyages,
                  "%s", tuff_backend_name(i));
    }
    thread_team team = {.threads = 3};
    tuff_context_set_parallel_for(context, run_on_threads, &team);
    cr_expect(ask_all(s, ROWS) == wanted);
    tuff_prop_destroy(prop);
    free(s);
}
