/* Parses the chunks of a .vox file. */
#include "text/number.h"
#include "vox/vox.h"

#include <math.h>

enum { CHUNK_HEADER = 12 };

typedef struct vox_reader {
    tuff_context *context;
    tuff_scene *scene;
    const uint8_t *bytes;
    size_t chunk;   /**< Where the current chunk's header is. */
    size_t at, end; /**< What is left of its content. */
    bool sized;     /**< A SIZE chunk waits for its XYZI. */
    vox_model model;
    vox_file file;
} vox_reader;

/** The entries of a dictionary that matter here. */
typedef struct attributes {
    bool hidden;
    int64_t frame;
    vox_transform transform;
} attributes;

static const char *chunk_id(const vox_reader *in) {
    return (const char *)in->bytes + in->chunk;
}

static tuff_status take_items(vox_reader *in, size_t count, size_t size, const uint8_t **out) {
    if (count > (in->end - in->at) / size) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, in->at,
                        "the %.4s chunk needs %llu more bytes here, and has %zu", chunk_id(in),
                        (unsigned long long)count * size, in->end - in->at);
    }
    *out = in->bytes + in->at;
    in->at += count * size;
    return TUFF_OK;
}

static tuff_status take_number(vox_reader *in, uint32_t *out) {
    const uint8_t *bytes;
    TRY(take_items(in, 1, 4, &bytes));
    *out = little_endian_32(bytes);
    return TUFF_OK;
}

/** Takes a count and that many items. */
static tuff_status take_array(vox_reader *in, size_t size, const uint8_t **items, size_t *count) {
    uint32_t claimed;
    TRY(take_number(in, &claimed));
    *count = claimed;
    return take_items(in, claimed, size, items);
}

static tuff_status take_string(vox_reader *in, span *out) {
    const uint8_t *bytes;
    TRY(take_array(in, 1, &bytes, &out->length));
    out->start = (const char *)bytes;
    return TUFF_OK;
}

/** Reads exactly `count` whole numbers of 32 bits. Some exporters write them as "1.0". */
static bool parse_integers(span text, int64_t *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double value;
        if (!tuff_io_parse_double(tuff_io_next_word(&text), &value) || value != floor(value) ||
            value < INT32_MIN || value > INT32_MAX) {
            return false;
        }
        out[i] = (int64_t)value;
    }
    return tuff_io_trim(text).length == 0;
}

static bool parse_rotation(span text, vox_transform *out) {
    int64_t bits;
    if (!parse_integers(text, &bits, 1) || bits < 0 || bits > 255) {
        return false;
    }
    int first = (int)(bits & 3), second = (int)(bits >> 2 & 3);
    out->axis[0] = first;
    out->axis[1] = second;
    out->axis[2] = 3 - first - second;
    for (int i = 0; i < 3; i++) {
        out->sign[i] = bits >> (4 + i) & 1 ? -1 : 1;
    }
    return first != second && first < 3 && second < 3;
}

static tuff_status take_attributes(vox_reader *in, attributes *out) {
    *out = (attributes){.transform = VOX_IDENTITY};
    uint32_t count;
    TRY(take_number(in, &count));
    for (uint32_t i = 0; i < count; i++) {
        span key, value;
        TRY(take_string(in, &key));
        TRY(take_string(in, &value));
        const char *wanted = NULL;
        if (span_equals(key, span_of("_hidden"))) {
            out->hidden = span_equals(value, span_of("1"));
        } else if (span_equals(key, span_of("_f"))) {
            wanted = parse_integers(value, &out->frame, 1) ? NULL : "a frame number";
        } else if (span_equals(key, span_of("_t"))) {
            wanted =
                parse_integers(value, out->transform.shift, 3) ? NULL : "three 32-bit integers";
        } else if (span_equals(key, span_of("_r"))) {
            wanted = parse_rotation(value, &out->transform) ? NULL : "a rotation";
        }
        if (wanted) {
            return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, in->at - value.length,
                            "%.*s is \"%.*s\", which is not %s", SPAN_ARGUMENTS(key),
                            SPAN_ARGUMENTS(value), wanted);
        }
    }
    return TUFF_OK;
}

/** Takes a transform's or a shape's key frames, and keeps the earliest. */
static tuff_status take_frames(vox_reader *in, vox_node *node) {
    uint32_t count;
    TRY(take_number(in, &count));
    int64_t earliest = INT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t model = 0;
        attributes frame;
        if (node->kind == VOX_SHAPE) {
            TRY(take_number(in, &model));
        }
        TRY(take_attributes(in, &frame));
        if (frame.frame < earliest) {
            earliest = frame.frame;
            node->has_model = node->kind == VOX_SHAPE;
            node->model = model;
            node->transform = node->has_model ? VOX_IDENTITY : frame.transform;
        }
    }
    return TUFF_OK;
}

static tuff_status read_node(vox_reader *in, vox_node_kind kind) {
    vox_node node = {.kind = kind, .offset = in->chunk, .transform = VOX_IDENTITY};
    uint32_t id, reserved;
    attributes own;
    TRY(take_number(in, &id));
    TRY(take_attributes(in, &own));
    if (kind == VOX_TRANSFORM) {
        node.hidden = own.hidden;
        node.child_count = 1;
        TRY(take_items(in, 1, 4, &node.children));
        TRY(take_number(in, &reserved));
        TRY(take_number(in, &node.layer));
    }
    TRY(kind == VOX_GROUP ? take_array(in, 4, &node.children, &node.child_count)
                          : take_frames(in, &node));
    size_t index;
    TRY(tuff_keys_add(in->context, &in->file.node_ids, KEY_OF(id), &index));
    if (index < in->file.nodes.count) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, in->chunk, "node %u is defined twice", id);
    }
    return LIST_PUSH(in->context, in->file.nodes, node);
}

static tuff_status read_layer(vox_reader *in) {
    uint32_t id;
    attributes own;
    TRY(take_number(in, &id));
    TRY(take_attributes(in, &own));
    return own.hidden ? tuff_keys_add(in->context, &in->file.hidden_layers, KEY_OF(id), NULL)
                      : TUFF_OK;
}

static tuff_status read_size(vox_reader *in) {
    uint64_t cells = 1;
    for (int i = 0; i < 3; i++) {
        TRY(take_number(in, &in->model.size[i]));
        cells *= in->model.size[i];
        if (in->model.size[i] > INT32_MAX || cells > TUFF_MAX_FILE_CELLS) {
            return VOX_FAIL(in->context, TUFF_ERROR_LIMIT, in->at - 4,
                            "model %zu claims a size that is negative, or past the limit of 2^31 "
                            "cells",
                            in->file.models.count);
        }
    }
    in->sized = true;
    return TUFF_OK;
}

static tuff_status read_voxels(vox_reader *in) {
    vox_model *model = &in->model;
    size_t number = in->file.models.count, outside = 0, colorless = 0;
    if (!in->sized) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, in->chunk,
                        "the XYZI chunk of model %zu has no SIZE chunk before it", number);
    }
    in->sized = false;
    TRY(take_array(in, 4, &model->voxels, &model->count));
    for (size_t i = 0; i < model->count; i++) {
        const uint8_t *voxel = model->voxels + i * 4;
        outside +=
            voxel[0] >= model->size[0] || voxel[1] >= model->size[1] || voxel[2] >= model->size[2];
        colorless += voxel[3] == 0;
    }
    if (outside > 0) {
        TRY(tuff_scene_warn(in->context, in->scene,
                            "model %zu has voxels outside its size (%zu); they are kept", number,
                            outside));
    }
    if (colorless > 0) {
        TRY(tuff_scene_warn(in->context, in->scene,
                            "model %zu has voxels of colour 0 (%zu); they are empty", number,
                            colorless));
    }
    return LIST_PUSH(in->context, in->file.models, *model);
}

static tuff_status read_palette(vox_reader *in) {
    const uint8_t *color;
    TRY(take_items(in, VOX_COLORS - 1, 4, &color));
    for (size_t id = 1; id < VOX_COLORS; id++, color += 4) {
        in->scene->colors[id] = (uint32_t)color[0] << 16 | (uint32_t)color[1] << 8 | color[2];
    }
    return TUFF_OK;
}

/** The six-level colour cube without black, then ramps of red, green, blue and grey. */
static void set_default_palette(uint32_t colors[VOX_COLORS]) {
    static const uint32_t ramps[] = {0x110000, 0x001100, 0x000011, 0x111111};
    size_t id = 1;
    for (uint32_t step = 215; step > 0; step--) {
        colors[id++] = (step / 36 << 16 | step / 6 % 6 << 8 | step % 6) * 0x33;
    }
    for (size_t ramp = 0; ramp < COUNT_OF(ramps); ramp++) {
        for (uint32_t level = 14; level > 0; level--) {
            if (level % 3 != 0) {
                colors[id++] = ramps[ramp] * level;
            }
        }
    }
}

static bool is_chunk(const vox_reader *in, const char *id) {
    return memcmp(chunk_id(in), id, 4) == 0;
}

static tuff_status read_content(vox_reader *in) {
    if (is_chunk(in, "TDCZ")) {
        return VOX_FAIL(in->context, TUFF_ERROR_UNSUPPORTED, in->chunk, "%s",
                        "this is a Teardown .vox with compressed models (TDCZ), which is "
                        "unsupported: save it without compression");
    }
    return is_chunk(in, "SIZE")   ? read_size(in)
           : is_chunk(in, "XYZI") ? read_voxels(in)
           : is_chunk(in, "RGBA") ? read_palette(in)
           : is_chunk(in, "LAYR") ? read_layer(in)
           : is_chunk(in, "nTRN") ? read_node(in, VOX_TRANSFORM)
           : is_chunk(in, "nGRP") ? read_node(in, VOX_GROUP)
           : is_chunk(in, "nSHP") ? read_node(in, VOX_SHAPE)
                                  : TUFF_OK;
}

/** Makes the chunk at `start` the current one, and finds where its children end. */
static tuff_status open_chunk(vox_reader *in, size_t start, size_t limit, size_t *next) {
    if (limit < start + CHUNK_HEADER) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, limit, "the file is cut off inside %s",
                        "a header");
    }
    in->chunk = start;
    in->at = start + CHUNK_HEADER;
    uint64_t content = little_endian_32(in->bytes + start + 4);
    uint64_t total = content + little_endian_32(in->bytes + start + 8);
    if (total > limit - in->at) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, start,
                        "the %.4s chunk claims %llu bytes, but is cut off at byte offset %zu",
                        chunk_id(in), (unsigned long long)total, limit);
    }
    in->end = in->at + (size_t)content;
    *next = in->at + (size_t)total;
    return TUFF_OK;
}

static tuff_status read_chunks(vox_reader *in, size_t size) {
    size_t end;
    TRY(open_chunk(in, 8, size, &end));
    uint32_t version = little_endian_32(in->bytes + 4);
    if (version != 150 && version != 200) {
        return VOX_FAIL(in->context, TUFF_ERROR_UNSUPPORTED, 4,
                        ".vox version %u is unsupported: only 150 and 200 are read", version);
    }
    if (!is_chunk(in, "MAIN")) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, 8, "the first chunk is %.4s, not MAIN",
                        chunk_id(in));
    }
    in->scene->info.version = (int)version;
    end = end == in->end ? size : end; /* Some exporters leave the children's size at zero. */
    for (size_t next = in->end; next < end;) {
        TRY(open_chunk(in, next, end, &next));
        TRY(read_content(in));
    }
    if (in->sized || (in->file.models.count == 0 && in->file.nodes.count == 0)) {
        return VOX_FAIL(in->context, TUFF_ERROR_FORMAT, end,
                        "the file ends before the voxels of model %zu", in->file.models.count);
    }
    return end == size
               ? TUFF_OK
               : tuff_scene_warn(in->context, in->scene,
                                 "the bytes after the MAIN chunk (%zu) are skipped", size - end);
}

tuff_status tuff_read_vox(tuff_context *context, const uint8_t *bytes, size_t size,
                          tuff_scene *scene) {
    vox_reader in = {.context = context, .scene = scene, .bytes = bytes};
    set_default_palette(scene->colors);
    scene->color_count = VOX_COLORS;
    tuff_status status = read_chunks(&in, size);
    if (status == TUFF_OK) {
        status = tuff_vox_place(context, &in.file, scene);
    }
    tuff_io_release(in.file.models.items);
    tuff_io_release(in.file.nodes.items);
    tuff_keys_release(&in.file.node_ids);
    tuff_keys_release(&in.file.hidden_layers);
    return status;
}
