/* Walks a .vox scene graph and places its models. The graph is measured first, a node at a time,
 * since shared nodes let a few bytes ask for 2^64 instances. */
#include "vox/vox.h"

#define MOST_VISITS ((uint64_t)1 << 24)
/** Cells lie within this of the origin. */
#define WORLD_REACH ((int64_t)TUFF_CHUNK_ORIGIN * TUFF_CHUNK_DIM)

/** What a node stands for, with all that is below it. */
typedef struct node_totals {
    bool entered, finished;
    int levels;
    uint64_t visits, instances, shown, shown_voxels;
} node_totals;

/** A chunk's colours, gathered before the world sees them. */
typedef struct staged_chunk {
    tuff_chunk place;
    uint8_t *colors;
} staged_chunk;

typedef struct placer {
    tuff_context *context;
    const vox_file *file;
    tuff_scene *scene;
    node_totals *totals;
    key_set chunk_places;
    LIST(staged_chunk) chunks;
    staged_chunk recent[1024]; /**< Spares most voxels a look-up. */
    tuff_block ids[TUFF_CHUNK_CELLS];
} placer;

static uint32_t child_id(const vox_node *node, size_t child) {
    return little_endian_32(node->children + child * 4);
}

static size_t find_node(const vox_file *file, uint32_t id) {
    return tuff_keys_find(&file->node_ids, KEY_OF(id));
}

static bool is_hidden(const vox_file *file, const vox_node *node) {
    return node->hidden || (node->kind == VOX_TRANSFORM && node->layer != UINT32_MAX &&
                            tuff_keys_find(&file->hidden_layers, KEY_OF(node->layer)) != NO_KEY);
}

static tuff_status too_deep(placer *work, const vox_node *node) {
    return VOX_FAIL(work->context, TUFF_ERROR_LIMIT, node->offset,
                    "the scene graph is nested deeper than the limit of %d", TUFF_MAX_FILE_NESTING);
}

static tuff_status measure(placer *work, size_t index, int level);

static tuff_status measure_child(placer *work, size_t index, uint32_t id, int level) {
    const vox_node *node = &work->file->nodes.items[index];
    size_t child = find_node(work->file, id);
    if (child == NO_KEY || (work->totals[child].entered && !work->totals[child].finished)) {
        return VOX_FAIL(work->context, TUFF_ERROR_FORMAT, node->offset, "node %u %s", id,
                        child == NO_KEY ? "is used here, but never defined"
                                        : "contains itself: the scene graph has a cycle");
    }
    /* A transform and the group or shape that it places are one level. */
    int step = node->kind != VOX_TRANSFORM || work->file->nodes.items[child].kind == VOX_TRANSFORM;
    TRY(measure(work, child, level + step));
    node_totals *sum = &work->totals[index];
    const node_totals *below = &work->totals[child];
    sum->levels = below->levels + step > sum->levels ? below->levels + step : sum->levels;
    sum->visits += below->visits;
    sum->instances += below->instances;
    sum->shown += below->shown;
    sum->shown_voxels += below->shown_voxels;
    if (sum->visits > MOST_VISITS) {
        return VOX_FAIL(work->context, TUFF_ERROR_LIMIT, node->offset,
                        "the scene graph's instances pass the limit of %llu nodes",
                        (unsigned long long)MOST_VISITS);
    }
    return level + sum->levels > TUFF_MAX_FILE_NESTING ? too_deep(work, node) : TUFF_OK;
}

static tuff_status measure(placer *work, size_t index, int level) {
    const vox_node *node = &work->file->nodes.items[index];
    node_totals *sum = &work->totals[index];
    if (level > TUFF_MAX_FILE_NESTING) {
        return too_deep(work, node);
    }
    if (sum->finished) {
        return TUFF_OK;
    }
    *sum = (node_totals){.entered = true, .visits = 1};
    if (node->has_model) {
        if (node->model >= work->file->models.count) {
            return VOX_FAIL(work->context, TUFF_ERROR_FORMAT, node->offset,
                            "model %u is used here, but the file has %zu", node->model,
                            work->file->models.count);
        }
        sum->instances = sum->shown = 1;
        sum->shown_voxels = work->file->models.items[node->model].count;
    }
    for (size_t i = 0; i < node->child_count; i++) {
        TRY(measure_child(work, index, child_id(node, i), level));
    }
    if (is_hidden(work->file, node)) {
        sum->shown = sum->shown_voxels = 0;
    }
    sum->finished = true;
    return TUFF_OK;
}

/** `inner`, then `outer`. */
static vox_transform compose(const vox_transform *outer, const vox_transform *inner) {
    vox_transform both;
    for (int i = 0; i < 3; i++) {
        int from = outer->axis[i];
        both.axis[i] = inner->axis[from];
        both.sign[i] = outer->sign[i] * inner->sign[from];
        both.shift[i] = outer->sign[i] * inner->shift[from] + outer->shift[i];
    }
    return both;
}

static tuff_status stage_chunk(placer *work, tuff_chunk place, staged_chunk *out) {
    size_t index;
    TRY(tuff_keys_add(work->context, &work->chunk_places, KEY_OF(place), &index));
    if (index == work->chunks.count) {
        TRY(LIST_PUSH(work->context, work->chunks, (staged_chunk){.place = place}));
        work->chunks.items[index].colors = tuff_io_allocate(work->context, TUFF_CHUNK_CELLS, 1);
    }
    *out = work->chunks.items[index];
    return out->colors ? TUFF_OK : OUT_OF_MEMORY(work->context);
}

/** `cell` counts from the world's lowest corner. */
static tuff_status stage_voxel(placer *work, const uint64_t cell[3], uint8_t color) {
    const uint64_t side = TUFF_CHUNK_DIM;
    tuff_chunk place = {(uint32_t)(cell[0] / side), (uint32_t)(cell[1] / side),
                        (uint32_t)(cell[2] / side)};
    staged_chunk *chunk =
        &work->recent[(place.x + place.y * 17 + place.z * 289) % COUNT_OF(work->recent)];
    if (!chunk->colors || chunk->place.x != place.x || chunk->place.y != place.y ||
        chunk->place.z != place.z) {
        TRY(stage_chunk(work, place, chunk));
    }
    chunk->colors[(cell[1] % side * side + cell[2] % side) * side + cell[0] % side] = color;
    return TUFF_OK;
}

static tuff_status place_model(placer *work, const vox_model *model, const vox_transform *to_world,
                               size_t offset) {
    int64_t base[3];
    for (int i = 0; i < 3; i++) {
        /* On a reversed axis, a cube's far corner becomes its lowest. */
        base[i] = WORLD_REACH + to_world->shift[i] - (to_world->sign[i] < 0);
    }
    for (size_t n = 0; n < model->count; n++) {
        const uint8_t *voxel = model->voxels + n * 4;
        uint64_t cell[3];
        for (int i = 0; i < 3; i++) {
            cell[i] = (uint64_t)(base[i] + to_world->sign[i] * voxel[to_world->axis[i]]);
        }
        if ((cell[0] | cell[1] | cell[2]) >= (uint64_t)WORLD_REACH * 2) {
            return VOX_FAIL(work->context, TUFF_ERROR_LIMIT, offset,
                            "a model is placed outside the world, which reaches %lld blocks",
                            (long long)WORLD_REACH);
        }
        if (voxel[3] != 0) {
            TRY(stage_voxel(work, cell, voxel[3]));
        }
    }
    return TUFF_OK;
}

static tuff_status place_node(placer *work, size_t index, const vox_transform *parent) {
    const vox_node *node = &work->file->nodes.items[index];
    if (work->totals[index].shown_voxels == 0) {
        return TUFF_OK;
    }
    if (node->has_model) {
        const vox_model *model = &work->file->models.items[node->model];
        vox_transform centering = VOX_IDENTITY;
        for (int i = 0; i < 3; i++) {
            centering.shift[i] = -(int64_t)(model->size[i] / 2);
        }
        vox_transform to_world = compose(parent, &centering);
        return place_model(work, model, &to_world, node->offset);
    }
    vox_transform to_world = compose(parent, &node->transform);
    for (size_t i = 0; i < node->child_count; i++) {
        TRY(place_node(work, find_node(work->file, child_id(node, i)), &to_world));
    }
    return TUFF_OK;
}

static tuff_status stage_scene(placer *work) {
    static const vox_transform y_up = {{0, 2, 1}, {1, 1, -1}, {0, 0, 0}};
    const vox_file *file = work->file;
    tuff_scene_info *info = &work->scene->info;
    info->models = file->models.count;
    if (file->nodes.count == 0) {
        if (info->models > 1) {
            TRY(tuff_scene_warn(work->context, work->scene,
                                "with no scene graph only the first model is placed, and the "
                                "others (%zu) are left out",
                                info->models - 1));
        }
        info->instances = 1;
        info->placed_voxels = file->models.items[0].count;
        return place_model(work, &file->models.items[0], &y_up, 0);
    }
    work->totals = tuff_io_allocate(work->context, file->nodes.count, sizeof *work->totals);
    if (!work->totals) {
        return OUT_OF_MEMORY(work->context);
    }
    size_t root = find_node(file, 0) == NO_KEY ? 0 : find_node(file, 0);
    TRY(measure(work, root, 1));
    const node_totals *all = &work->totals[root];
    /* Instances in one place take time and no memory, so they count as if they lay apart. */
    uint64_t most = work->scene->meter.limit / sizeof(tuff_block);
    most = most < TUFF_MAX_FILE_CELLS ? most : TUFF_MAX_FILE_CELLS;
    if (all->shown_voxels > most) {
        return VOX_FAIL(work->context, TUFF_ERROR_LIMIT, file->nodes.items[root].offset,
                        "the instances place %llu voxels, and the limit for this file is %llu",
                        (unsigned long long)all->shown_voxels, (unsigned long long)most);
    }
    info->instances = (size_t)all->shown;
    info->hidden_instances = (size_t)(all->instances - all->shown);
    info->placed_voxels = all->shown_voxels;
    return place_node(work, root, &y_up);
}

/** Moves the staged chunks into the world, and defines a cube for each colour that they use. */
static tuff_status commit_chunks(placer *work) {
    bool defined[VOX_COLORS] = {true};
    tuff_part cube = tuff_default_part();
    for (size_t n = 0; n < work->chunks.count; n++) {
        staged_chunk *chunk = &work->chunks.items[n];
        for (size_t i = 0; i < TUFF_CHUNK_CELLS; i++) {
            tuff_block id = work->ids[i] = chunk->colors[i];
            if (!defined[id]) {
                TRY(tuff_blocks_define(work->context, work->scene->blocks, id, &cube, 1));
                defined[id] = true;
                work->scene->info.block_types++;
            }
        }
        tuff_io_release(chunk->colors);
        chunk->colors = NULL;
        TRY(tuff_world_set_chunk(work->context, work->scene->world, chunk->place, work->ids,
                                 TUFF_ORDER_YZX));
    }
    return TUFF_OK;
}

tuff_status tuff_vox_place(tuff_context *context, const vox_file *file, tuff_scene *scene) {
    placer *work = tuff_io_allocate(context, 1, sizeof *work);
    if (!work) {
        return OUT_OF_MEMORY(context);
    }
    work->context = context;
    work->file = file;
    work->scene = scene;
    tuff_status status = stage_scene(work);
    if (status == TUFF_OK) {
        status = commit_chunks(work);
    }
    for (size_t i = 0; i < work->chunks.count; i++) {
        tuff_io_release(work->chunks.items[i].colors);
    }
    tuff_io_release(work->chunks.items);
    tuff_keys_release(&work->chunk_places);
    tuff_io_release(work->totals);
    tuff_io_release(work);
    return status;
}
