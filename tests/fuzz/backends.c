#include "fuzz/backends.h"

#include <math.h>

#include "bits/general_path.h"

uint8_t draw_byte(player *self) {
    if (self->noise != 0) {
        self->noise ^= self->noise << 13;
        self->noise ^= self->noise >> 7;
        self->noise ^= self->noise << 17;
        return (uint8_t)(self->noise >> 32);
    }
    return self->script < self->end ? *self->script++ : 0;
}

float draw_number(player *self, float reach) {
    static const float nudges[] = {0x1p-24f, 0x1p-17f, 0x1p-16f, 0x1p-12f, 0x1p-8f, 0.0123f};
    uint8_t form = draw_byte(self);
    float value;
    if (form == UINT8_MAX) {
        uint8_t bits[sizeof value];
        for (size_t i = 0; i < sizeof bits; i++) {
            bits[i] = draw_byte(self);
        }
        memcpy(&value, bits, sizeof value);
        return value;
    }
    int steps = draw_byte(self) - 128;
    value = (float)(form < 96 ? steps - steps % 16 : steps) / 128 * reach;
    return form < 160 ? value : value + nudges[form / 2 % 6] * (form % 2 ? -1.0f : 1.0f);
}

tuff_vec3 draw_vector(player *self, float reach) {
    tuff_vec3 vector;
    vector.x = draw_number(self, reach);
    vector.y = draw_number(self, reach);
    vector.z = draw_number(self, reach);
    return vector;
}

float draw_size(player *self, float reach) {
    return fabsf(draw_number(self, reach));
}

tuff_vec3 draw_half(player *self) {
    tuff_vec3 half = draw_vector(self, draw_byte(self) < 240 ? 1 : 16);
    return (tuff_vec3){fabsf(half.x), fabsf(half.y), fabsf(half.z)};
}

tuff_dvec3 draw_place(player *self) {
    tuff_vec3 offset = draw_vector(self, draw_byte(self) < 224 ? 4 : 32);
    return (tuff_dvec3){(double)self->origin.x + offset.x, (double)self->origin.y + offset.y,
                        (double)self->origin.z + offset.z};
}

tuff_layers draw_layers(player *self, tuff_layers usual) {
    uint8_t bits = draw_byte(self);
    return bits < 192 ? usual : bits == 192 ? ~usual : (bits & 7u) | (tuff_layers)(bits & 8) << 28;
}

tuff_entity draw_entity(player *self) {
    tuff_entity_view all = tuff_entities_view(self->entities);
    uint8_t choice = draw_byte(self);
    return all.count > 0 && choice % 2 ? all.id[choice / 2 % all.count] : TUFF_NO_ENTITY;
}

static void begin(player *self, const tuff_context *host, const char *backend) {
    const int64_t edge = (int64_t)TUFF_CHUNK_DIM << 31;
    const tuff_cell origins[] = {
        {0, 0, 0}, {5, -9, 7}, {1000000000, 64, -1000000000}, {edge - 3, 0, 3 - edge}};
    self->origin = origins[draw_byte(self) % 4];
    tuff_context_def def = tuff_default_context_def();
    def.allocator = tuff_context_allocator(host);
    def.backend = backend;
    REQUIRE(tuff_context_create(&def, &self->context) == TUFF_OK);
    REQUIRE(tuff_blocks_create(self->context, &self->blocks) == TUFF_OK);
    REQUIRE(tuff_world_create(self->context, self->blocks, &self->world) == TUFF_OK);
    REQUIRE(tuff_entities_create(self->context, &self->entities) == TUFF_OK);
    tuff_part cube = tuff_default_part();
    for (int id = 1; id < BLOCK_TYPES; id++) {
        REQUIRE(tuff_blocks_define(self->context, self->blocks, (tuff_block)id, &cube, 1) ==
                TUFF_OK);
    }
}

static void end(player *self) {
    tuff_entities_destroy(self->entities);
    tuff_world_destroy(self->world);
    tuff_blocks_destroy(self->blocks);
    tuff_context_destroy(self->context);
}

static void play_step(player *self) {
    memset(&self->out, 0, sizeof self->out);
    self->out.status = draw_byte(self) % 2 ? play_query(self) : play_edit(self);
    self->noise = 0;
    succeeded(self->context, self->out.status);
}

void fuzz_one(tuff_context *context, const uint8_t *data, size_t size) {
    if (size == 0) {
        return;
    }
    const size_t rival = data[0] % tuff_backend_count();
    player scalar = {.script = data + 1, .end = data + size}, vector = scalar;
    begin(&scalar, context, "scalar");
    begin(&vector, context, tuff_backend_name(rival));
    if (rival == 0) {
        use_general_path(vector.context, true);
    }
    while (scalar.script < scalar.end) {
        play_step(&scalar);
        play_step(&vector);
        if (scalar.out.status == TUFF_ERROR_MEMORY || vector.out.status == TUFF_ERROR_MEMORY) {
            break; /* They share an allocator, so they run out at different times. */
        }
        REQUIRE(memcmp((const char *)&scalar.out, (const char *)&vector.out, sizeof(outcome)) == 0);
    }
    end(&scalar);
    end(&vector);
}
