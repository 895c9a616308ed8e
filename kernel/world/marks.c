#include "world/marks.h"

#define OWN_CELL (1u << NEIGHBOR_SELF)

static void note_marked(tuff_world *world, const int64_t chunk_at[3]) {
    range one = range_of_one(chunk_at);
    world->marked = range_union(world->marked, &one);
}

static void neighbor_of(const int64_t at[3], int neighbor, int64_t out[3]) {
    for (int a = 0; a < 3; a++) {
        out[a] = at[a] + neighbor_offset(neighbor, a);
    }
}

/** The marks that a block gives to one of its neighbours. */
static unsigned marks_given(const block_type *type, int neighbor) {
    return (type->marked[SOLID_PLANE] >> neighbor & 1) * MARK_SOLID |
           (type->marked[SPECIAL_PLANE] >> neighbor & 1) * MARK_SPECIAL;
}

/** The chunks whose planes show a cell: its own, and those whose apron it is in. */
static range chunks_showing(const int64_t cell[3]) {
    range cells = {
        {cell[0] - (PROBE_WIDTH - 1), cell[1] - (PROBE_HEIGHT - 1), cell[2] - (PROBE_WIDTH - 1)},
        {cell[0], cell[1], cell[2]}};
    return chunks_of_cells(cells);
}

static uint32_t cells_affected(const tuff_world *world, tuff_block old, tuff_block id) {
    if (!block_has(world->blocks, old, TRAIT_OVERHANG) &&
        !block_has(world->blocks, id, TRAIT_OVERHANG)) {
        return (world->blocks->traits[old] | world->blocks->traits[id]) & MARK_BITS ? OWN_CELL : 0;
    }
    return world->blocks->types[old].marked[SPECIAL_PLANE] |
           world->blocks->types[id].marked[SPECIAL_PLANE] | OWN_CELL;
}

/** Makes writable each plane in which the cell may gain one of `marks`, or lose any. */
static bool prepare_painting(tuff_world *world, const int64_t cell[3], unsigned marks) {
    range showing = chunks_showing(cell);
    FOR_RANGE (at, showing) {
        chunk_record *chunk = directory_find(&world->chunks, at);
        if (!chunk && marks && !(chunk = tuff_directory_ensure(&world->heap, &world->chunks, at))) {
            return false;
        }
        for (int plane = 0; chunk && plane < PLANE_COUNT; plane++) {
            if (!chunk->owns_plane[plane] &&
                (marks >> plane & 1 || chunk->entry[plane] >> ENTRY_SLOT_SHIFT)) {
                if (!tuff_planes_reserve(&world->heap, &world->planes, 1)) {
                    return false;
                }
                tuff_plane_unshare(&world->planes, chunk, plane);
                tuff_directory_publish(&world->chunks, chunk);
            }
        }
    }
    return true;
}

bool tuff_marks_prepare_cell(tuff_world *world, const int64_t cell[3], tuff_block old,
                             tuff_block id) {
    uint32_t affected = cells_affected(world, old, id);
    if (affected == OWN_CELL) {
        return prepare_painting(world, cell, world->blocks->traits[id] & MARK_BITS);
    }
    for (; affected; affected &= affected - 1) {
        int neighbor = __builtin_ctz(affected);
        int64_t target[3];
        neighbor_of(cell, neighbor, target);
        if (!prepare_painting(world, target, marks_given(&world->blocks->types[id], neighbor))) {
            return false;
        }
    }
    return true;
}

static void paint(tuff_world *world, const int64_t cell[3], unsigned marks) {
    range showing = chunks_showing(cell);
    FOR_RANGE (at, showing) {
        chunk_record *chunk = directory_find(&world->chunks, at);
        if (!chunk) {
            continue;
        }
        const int local[3] = {(int)(cell[0] - at[0] * DIM), (int)(cell[1] - at[1] * DIM),
                              (int)(cell[2] - at[2] * DIM)};
        const uint32_t before[PLANE_COUNT] = {chunk->entry[0], chunk->entry[1]};
        for (int plane = 0; plane < PLANE_COUNT; plane++) {
            if (chunk->owns_plane[plane]) {
                tuff_plane_set(&world->planes, chunk, plane, local, marks >> plane & 1);
            }
        }
        if (before[0] != chunk->entry[0] || before[1] != chunk->entry[1]) {
            tuff_directory_publish(&world->chunks, chunk);
            note_marked(world, at);
        }
    }
}

bool tuff_marks_repaint_cell(tuff_world *world, chunk_record *owner, const int64_t cell[3],
                             tuff_block id) {
    const int local[3] = {(int)(cell[0] & DIM_MASK), (int)(cell[1] & DIM_MASK),
                          (int)(cell[2] & DIM_MASK)};
    if (!owner->owns_plane[SOLID_PLANE] ||
        block_has(world->blocks, id, MARK_SPECIAL | TRAIT_OVERHANG) ||
        plane_bit(plane_of_entry(&world->planes, owner->entry[SPECIAL_PLANE]), local[0], local[1],
                  local[2])) {
        return false;
    }
    /* The chunks before it whose aprons show the cell, numbered x + 2z + 4y. */
    const unsigned aprons = (unsigned)(local[0] < PROBE_WIDTH - 1) |
                            (unsigned)(local[2] < PROBE_WIDTH - 1) << 1 |
                            (unsigned)(local[1] < PROBE_HEIGHT - 1) << 2;
    chunk_record *showing[SOURCE_COUNT];
    for (unsigned i = aprons; i; i = (i - 1) & aprons) {
        showing[i] = directory_find(&world->chunks,
                                    (int64_t[3]){owner->at[0] - (i & 1), owner->at[1] - (i >> 2),
                                                 owner->at[2] - (i >> 1 & 1)});
        if (!showing[i] || !showing[i]->owns_plane[SOLID_PLANE]) {
            return false;
        }
    }
    const bool marked = block_has(world->blocks, id, MARK_SOLID);
    for (unsigned i = aprons; i; i = (i - 1) & aprons) {
        const int there[3] = {local[0] + (i & 1 ? DIM : 0), local[1] + (i & 4 ? DIM : 0),
                              local[2] + (i & 2 ? DIM : 0)};
        tuff_plane_set(&world->planes, showing[i], SOLID_PLANE, there, marked);
    }
    const uint32_t before = owner->entry[SOLID_PLANE];
    tuff_plane_set(&world->planes, owner, SOLID_PLANE, local, marked);
    if (before != owner->entry[SOLID_PLANE]) {
        tuff_directory_publish(&world->chunks, owner);
        note_marked(world, owner->at);
    }
    return true;
}

/** A cell's marks, from its own block and from any that overhang it. */
static unsigned gather_marks(const tuff_world *world, const int64_t cell[3]) {
    range owners = with_overhang_owners(&world->usage, range_of_one(cell));
    unsigned marks = 0;
    FOR_RANGE (at, owners) {
        int64_t neighbor =
            NEIGHBOR_SELF + (cell[1] - at[1]) * 9 + (cell[2] - at[2]) * 3 + (cell[0] - at[0]);
        marks |= marks_given(&world->blocks->types[world_block_at(world, at)], (int)neighbor);
    }
    return marks;
}

void tuff_marks_update_cell(tuff_world *world, const int64_t cell[3], tuff_block old,
                            tuff_block id) {
    uint32_t affected = cells_affected(world, old, id);
    if (affected == OWN_CELL &&
        !(world->usage.special && world_marked_at(world, SPECIAL_PLANE, cell))) {
        paint(world, cell, world->blocks->traits[id] & MARK_BITS);
        return;
    }
    for (; affected; affected &= affected - 1) {
        int64_t target[3];
        neighbor_of(cell, __builtin_ctz(affected), target);
        paint(world, target, gather_marks(world, target));
    }
}

/** Adds the marks that the overhangs in `owner` give to the cells in `cells`. */
static void add_overhangs(const tuff_world *world, const chunk_record *owner, const range *cells,
                          uint8_t marks[CHUNK_CELLS]) {
    range owned = cells_of_chunks(range_of_one(owner->at));
    range near = range_intersection(with_overhang_owners(&world->usage, *cells), &owned);
    FOR_RANGE (at, near) {
        tuff_block id = chunk_get(owner, cell_index_of(at));
        if (!block_has(world->blocks, id, TRAIT_OVERHANG)) {
            continue;
        }
        const block_type *type = &world->blocks->types[id];
        for (uint32_t left = type->marked[SPECIAL_PLANE]; left; left &= left - 1) {
            int64_t target[3];
            neighbor_of(at, __builtin_ctz(left), target);
            if (range_holds(cells, target)) {
                marks[cell_index_of(target)] |= (uint8_t)marks_given(type, __builtin_ctz(left));
            }
        }
    }
}

/** Lists the chunks whose overhangs may reach into these cells. */
static int find_overhanging(const tuff_world *world, const range *cells,
                            const chunk_record *found[NEIGHBOR_COUNT]) {
    range near = chunks_of_cells(with_overhang_owners(&world->usage, *cells));
    int count = 0;
    FOR_RANGE (at, near) {
        const chunk_record *other = directory_find(&world->chunks, at);
        if (other && other->overhangs) {
            found[count++] = other;
        }
    }
    return count;
}

static void mark_own_cells(tuff_world *world, chunk_record *chunk) {
    const uint8_t *traits = world->blocks->traits;
    const chunk_record *overhanging[NEIGHBOR_COUNT];
    range cells = cells_of_chunks(range_of_one(chunk->at));
    unsigned base = traits[chunk->uniform] & MARK_BITS;
    int count =
        !chunk->blocks && base == MARK_BITS ? 0 : find_overhanging(world, &cells, overhanging);
    if (!chunk->blocks && count == 0) {
        for (int plane = 0; plane < PLANE_COUNT; plane++) {
            chunk->cover[plane] = base >> plane & 1 ? COVER_ALL : COVER_NONE;
        }
    } else {
        uint8_t marks[CHUNK_CELLS];
        for (int i = 0; i < CHUNK_CELLS; i++) {
            marks[i] = traits[chunk_get(chunk, i)] & MARK_BITS;
        }
        for (int i = 0; i < count; i++) {
            add_overhangs(world, overhanging[i], &cells, marks);
        }
        for (int plane = 0; plane < PLANE_COUNT; plane++) {
            tuff_plane_fill(&world->planes, chunk, plane, marks);
        }
    }
    if (chunk->cover[SOLID_PLANE] != COVER_NONE || chunk->cover[SPECIAL_PLANE] != COVER_NONE) {
        note_marked(world, chunk->at);
    }
}

static void stitch(tuff_world *world, chunk_record *chunk) {
    chunk_record *sources[SOURCE_COUNT] = {chunk};
    for (int i = 1; i < SOURCE_COUNT; i++) {
        sources[i] = directory_find(&world->chunks,
                                    (int64_t[3]){chunk->at[0] + (i & 1), chunk->at[1] + (i >> 2),
                                                 chunk->at[2] + (i >> 1 & 1)});
    }
    for (int plane = 0; plane < PLANE_COUNT; plane++) {
        tuff_plane_stitch(&world->planes, sources, plane);
    }
    tuff_directory_publish(&world->chunks, chunk);
}

/** The chunks whose own marks may change. */
static range chunks_remarked(const chunk_change *change) {
    range chunks = change->chunks;
    for (int a = 0; change->overhangs && a < 3; a++) {
        chunks.min[a] -= change->usage.reach_down[a];
        chunks.max[a] += change->usage.reach_up[a];
    }
    return chunks;
}

/** Those, and the ones whose aprons draw on them. */
static range chunks_restitched(const chunk_change *change) {
    range chunks = chunks_remarked(change);
    for (int a = 0; a < 3; a++) {
        chunks.min[a]--;
    }
    return chunks;
}

/** An upper bound on the planes that a change can take from the pool. Only chunks at or beside a
 *  mixed one need their own, so a huge uniform fill needs few. */
static size_t planes_needed(const tuff_world *world, const chunk_change *change) {
    range touched = chunks_restitched(change), around = touched;
    size_t most = (size_t)range_volume(&touched), mixed = change->mixed_count;
    if (most > 1024 && !change->overhangs) {
        for (int a = 0; a < 3; a++) {
            around.max[a]++;
        }
        FOR_RANGE (at, around) {
            const chunk_record *chunk = directory_find(&world->chunks, at);
            mixed += chunk && (chunk->overhangs || chunk->cover[0] == COVER_SOME ||
                               chunk->cover[1] == COVER_SOME);
        }
        most = min_size(most,
                        mixed * (change->usage.special ? 64 : SOURCE_COUNT) + (1 << SOURCE_COUNT));
    }
    return most * (change->usage.special ? PLANE_COUNT : 1);
}

bool tuff_marks_prepare_chunks(tuff_world *world, const chunk_change *change) {
    range touched = chunks_restitched(change);
    if (!tuff_planes_reserve(&world->heap, &world->planes, planes_needed(world, change))) {
        return false;
    }
    if (change->adds_marks) {
        FOR_RANGE (at, touched) {
            if (!tuff_directory_ensure(&world->heap, &world->chunks, at)) {
                return false;
            }
        }
    }
    return true;
}

static bool is_needed(const chunk_record *chunk) {
    return chunk->loaded ||
           (chunk->entry[SOLID_PLANE] | chunk->entry[SPECIAL_PLANE]) >> ENTRY_SLOT_SHIFT;
}

void tuff_marks_update_chunks(tuff_world *world, const chunk_change *change, bool changed) {
    range remarked = chunks_remarked(change), restitched = chunks_restitched(change);
    if (changed) {
        FOR_RANGE (at, remarked) {
            chunk_record *chunk = directory_find(&world->chunks, at);
            if (chunk) {
                mark_own_cells(world, chunk);
            }
        }
    }
    FOR_RANGE (at, restitched) {
        chunk_record *chunk = directory_find(&world->chunks, at);
        if (chunk && changed) {
            stitch(world, chunk);
        } else if (chunk) {
            tuff_chunk_collapse(&world->heap, chunk);
        }
        if (chunk && !is_needed(chunk)) {
            tuff_directory_remove(&world->chunks, chunk);
        }
    }
    if (world->loaded_count == 0) {
        world->marked = range_of_nothing();
    }
}
