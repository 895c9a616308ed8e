/* Contact lists, through the three stages: chunks, the packed list, and each block's own shape. */
#include "motion/legacy/contacts.h"

#include "base/float_mode.h"
#include "motion/legacy/geometry.h"

typedef struct contact_search {
    search search;
    const contact_job *job;
    list_sink *sink;
    uint32_t row;
    range cells;
    uint32_t part;
    loose_key *ids; /**< The rest of the entity column. */
    size_t id_room, id_count;
} contact_search;

static bool visit_piece(search *self, const obstacle *found) {
    ((contact_search *)self)->part = found->number;
    return !tuff_obstacle_meets(found, self);
}

static bool visit_entity(search *self, const obstacle *found) {
    contact_search *contacts = (contact_search *)self;
    append_contact(contacts->sink, contacts->row, (tuff_cell){0}, TUFF_AIR, 0, TUFF_NO_ENTITY);
    tuff_keep_lowest(contacts->ids, contacts->id_room, contacts->id_count++,
                     self->scene->entities->rows.id[found->number]);
    return true;
}

/** In order of id, since the index's order depends on where the scene lies. */
static void list_entities(contact_search *contacts) {
    const list_sink *sink = contacts->sink;
    if (sink->columns[CONTACT_ENTITY] && sink->count < sink->capacity) {
        contacts->ids = (loose_key *)sink->columns[CONTACT_ENTITY] + sink->count;
        contacts->id_room = sink->capacity - sink->count;
    }
    contacts->search.visit = visit_entity;
    tuff_search_entities(&contacts->search);
    tuff_sort_keys(contacts->ids, min_size(contacts->id_count, contacts->id_room));
}

/** The narrow stage. */
static void test_block(contact_search *contacts, const int64_t cell[3], tuff_block id) {
    if (!tuff_search_cell(&contacts->search, cell, id)) {
        append_contact(contacts->sink, contacts->row, (tuff_cell){cell[0], cell[1], cell[2]}, id,
                       (uint8_t)contacts->part, TUFF_NO_ENTITY);
    } else if (contacts->job->stages) {
        contacts->job->stages->narrow_rejected++;
    }
}

/** The broad stage, a layer at a time. Returns how many blocks passed it. */
static int scan_chunk(contact_search *contacts, const int64_t at[3], const chunk_entry *chunk,
                      const range *cells) {
    int low[3], high[3], passed = 0;
    for (int a = 0; a < 3; a++) {
        low[a] = (int)(cells->min[a] & DIM_MASK);
        high[a] = (int)(cells->max[a] & DIM_MASK);
    }
    for (int64_t y = cells->min[1]; y <= cells->max[1]; y++) {
        uint16_t found[CHUNK_ROWS];
        low[1] = high[1] = (int)(y & DIM_MASK);
        int count = contacts->search.scene->kernels->scan_list(chunk->blocks, low, high, found);
        for (int i = 0; i < count; i++) {
            const int64_t cell[3] = {at[0] * DIM + (found[i] & DIM_MASK), y,
                                     at[2] * DIM + (found[i] >> DIM_BITS & DIM_MASK)};
            test_block(contacts, cell, chunk->blocks->ids[found[i]]);
        }
        passed += count;
    }
    return passed;
}

static bool visit_chunk(void *user, const int64_t at[3], const chunk_entry *chunk) {
    contact_search *contacts = user;
    range cells = range_intersection(cells_of_chunks(range_of_one(at)), &contacts->cells);
    int passed = 0;
    if (chunk->blocks) {
        passed = scan_chunk(contacts, at, chunk, &cells);
    } else if (chunk->uniform != TUFF_AIR) {
        FOR_RANGE (cell, cells) {
            test_block(contacts, cell, chunk->uniform);
        }
        passed = (int)range_volume(&cells);
    }
    if (contacts->job->stages) {
        contacts->job->stages->chunks_rejected -= (chunk->flags & ENTRY_LOADED) != 0;
        contacts->job->stages->broad_rejected += (uint64_t)(entry_block_count(chunk) - passed);
    }
    return true;
}

static bool lacks_special(void *user, const int64_t at[3], const chunk_entry *chunk) {
    (void)user;
    (void)at;
    return !entry_octants(chunk, PARTIAL_BITS);
}

static void list_blocks(contact_search *contacts) {
    const tuff_world *world = contacts->search.scene->world;
    contacts->cells = search_cells(&contacts->search);
    if (world->usage.partial &&
        !tuff_world_walk(world, chunks_of_cells(contacts->cells), lacks_special, NULL)) {
        contacts->cells = with_overhang_owners(&world->usage, contacts->cells);
    }
    if (contacts->job->stages) {
        contacts->job->stages->chunks_rejected += world->loaded_count;
    }
    contacts->search.visit = visit_piece;
    tuff_world_walk(world, chunks_of_cells(contacts->cells), visit_chunk, contacts);
}

NOINLINE const char *tuff_contact_row(const contact_job *job, uint32_t tagged, list_sink *sink) {
    query_row row;
    contact_search contacts = {
        .search.scene = &row.scene, .job = job, .sink = sink, .row = tagged & ~ROW_CLEAR_OF_BLOCKS};
    const size_t before = sink->count;
    const char *fault = tuff_read_row(&job->query, contacts.row, &row);
    if (!fault) {
        search_core(&contacts.search, row.center, row.half);
        if (row.scene.world && !(tagged & ROW_CLEAR_OF_BLOCKS)) {
            list_blocks(&contacts);
        }
        list_entities(&contacts);
    }
    uint8_t flags = fault ? TUFF_HIT_INVALID : sink->count > before ? TUFF_HIT : 0;
    WRITE_ROW(job->query.out.flags, contacts.row, flags);
    return fault;
}

bool tuff_contact_block(const query *asked, uint32_t number, const int64_t cell[3], tuff_block id,
                        uint32_t *part) {
    query_row row;
    contact_search contacts;
    if (tuff_read_row(asked, number, &row)) {
        return false;
    }
    contacts.search = (search){.scene = &row.scene, .visit = visit_piece};
    contacts.part = 0;
    search_core(&contacts.search, row.center, row.half);
    const bool meets = !tuff_search_cell(&contacts.search, cell, id);
    *part = contacts.part;
    return meets;
}

static void general_tile(const void *job, size_t first, int count, list_sink *sink) {
    for (int i = 0; i < count; i++) {
        tuff_contact_row(job, (uint32_t)first + (uint32_t)i, sink);
    }
}

static tuff_status begin(tuff_context *context, const tuff_world *world,
                         const tuff_entities *entities, const tuff_boxes *boxes,
                         const tuff_filter *filter, const tuff_contacts *out, contact_job *job,
                         list_sink *sink) {
    REQUIRE(context, out);
    TRY(tuff_query_begin(context, world, entities, filter, &job->query));
    query_boxes(&job->query, boxes);
    job->query.out.flags = out->flags;
    TRY(tuff_query_check(context, &job->query));
    job->stages = out->stages;
    if (job->stages) {
        *job->stages = (tuff_stage_counts){0};
    }
    *sink = (list_sink){.columns = {out->row, out->cell, out->block, out->part, out->entity},
                        .sizes = {sizeof *out->row, sizeof *out->cell, sizeof *out->block,
                                  sizeof *out->part, sizeof *out->entity},
                        .capacity = out->capacity};
    return TUFF_OK;
}

tuff_status tuff_find_contacts(tuff_context *context, const tuff_world *world,
                               const tuff_entities *entities, const tuff_boxes *boxes,
                               const tuff_filter *filter, tuff_contacts *out) {
    contact_job job;
    list_sink sink;
    REQUIRE(context, boxes);
    TRY(begin(context, world, entities, boxes, filter, out, &job, &sink));
    if (job.stages) {
        TRY(tuff_run_list(&(tuff_context){0}, boxes->count, general_tile, &job, &sink));
    } else {
        TRY(tuff_run_list(context, boxes->count, general_tile, &job, &sink));
    }
    out->count = sink.count;
    return TUFF_OK;
}

tuff_status tuff_find_box_contacts(tuff_context *context, const tuff_world *world,
                                   const tuff_entities *entities, const tuff_box *box,
                                   const tuff_filter *filter, tuff_contacts *out) {
    contact_job job;
    list_sink sink;
    REQUIRE(context, box);
    tuff_boxes one = one_box(box);
    TRY(begin(context, world, entities, &one, filter, out, &job, &sink));
    uint8_t flags = TUFF_HIT_INVALID;
    job.query.out.flags = &flags;
    float_mode host = float_mode_enter();
    const char *fault = flags & TUFF_HIT_INVALID ? tuff_contact_row(&job, 0, &sink) : NULL;
    float_mode_leave(host);
    WRITE_ROW(out->flags, (size_t)0, flags);
    out->count = sink.count;
    return fault ? FAIL(context, TUFF_ERROR_ARGUMENT, "%s", fault) : TUFF_OK;
}
