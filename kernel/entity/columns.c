#include "entity/columns.h"

#include <string.h>

/** Where a new row's value comes from. */
typedef enum column_source { FROM_DEF, FROM_TRAITS, FROM_ZERO } column_source;

/** A column that is left out of the hash while it holds only its default changes no older hash. */
typedef enum column_hashing { HASH_ALWAYS, HASH_UNLESS_DEFAULT, HASH_NEVER } column_hashing;

typedef struct column {
    size_t offset, size; /**< Of its pointer in the store, and of an element. */
    column_source source;
    column_hashing hashing;
    size_t field; /**< The offset in its source. */
} column;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the names of members. */
#define COLUMN(array, source, hashing, field)                                                      \
    {                                                                                              \
        offsetof(tuff_entities, array), sizeof *((tuff_entities *)NULL)->array, source, hashing,   \
            field                                                                                  \
    }
#define DEFINED(name, field)                                                                       \
    COLUMN(rows.name, FROM_DEF, HASH_ALWAYS, offsetof(tuff_entity_def, field))
#define TRAIT(name)                                                                                \
    COLUMN(traits.name, FROM_TRAITS, HASH_UNLESS_DEFAULT, offsetof(tuff_entity_traits, name))
#define ZEROED(array, hashing) COLUMN(array, FROM_ZERO, hashing, 0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* In the order that they are hashed. */
static const column columns[] = {
    ZEROED(rows.id, HASH_ALWAYS),
    DEFINED(x, center.x),
    DEFINED(y, center.y),
    DEFINED(z, center.z),
    DEFINED(velocity_x, velocity.x),
    DEFINED(velocity_y, velocity.y),
    DEFINED(velocity_z, velocity.z),
    DEFINED(half_x, half.x),
    DEFINED(half_y, half.y),
    DEFINED(half_z, half.z),
    DEFINED(kind, kind), /* Its low byte comes first. */
    DEFINED(collision_layers, collision_layers),
    DEFINED(collision_mask, collision_mask),
    DEFINED(render_layers, render_layers),
    DEFINED(render_mask, render_mask),
    DEFINED(audio_layer, audio_layer),
    DEFINED(audio_mask, audio_mask),
    DEFINED(blend_layers, blend_layers),
    DEFINED(blend_mask, blend_mask),
    DEFINED(user, user),
    ZEROED(rows.move_flags, HASH_ALWAYS),
    TRAIT(weight),
    TRAIT(gravity_scale),
    TRAIT(drag),
    TRAIT(flags),
    ZEROED(fleet.number, HASH_NEVER),
    ZEROED(travel[0], HASH_NEVER),
    ZEROED(travel[1], HASH_NEVER),
    ZEROED(travel[2], HASH_NEVER),
};

#define COLUMNS_END (columns + sizeof columns / sizeof *columns)

static char *data_of(const tuff_entities *entities, const column *which) {
    char *data;
    memcpy(&data, (const char *)entities + which->offset, sizeof data);
    return data;
}

static const void *value_of(const column *which, const tuff_entity_def *def,
                            const tuff_entity_traits *traits) {
    static const char zero[MAX_COLUMN_SIZE];
    if (which->source == FROM_ZERO) {
        return zero;
    }
    return (which->source == FROM_DEF ? (const char *)def : (const char *)traits) + which->field;
}

void tuff_carve_columns(carver *from, size_t capacity, tuff_entities *entities) {
    for (const column *which = columns; which < COLUMNS_END; which++) {
        void *data = carve(from, capacity, which->size);
        if (data && entities->rows.count > 0) {
            memcpy(data, data_of(entities, which), entities->rows.count * which->size);
        }
        if (data) {
            memcpy((char *)entities + which->offset, &data, sizeof data);
        }
    }
}

void tuff_fill_row(tuff_entities *entities, size_t row, const tuff_entity_def *def,
                   const tuff_entity_traits *traits) {
    UNROLLED
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        const column *which = &columns[i];
        memcpy(data_of(entities, which) + row * which->size, value_of(which, def, traits),
               which->size);
    }
}

void tuff_copy_rows(tuff_entities *target, size_t to, const tuff_entities *source, size_t from,
                    size_t count) {
    for (const column *which = columns; count > 0 && which < COLUMNS_END; which++) {
        memmove(data_of(target, which) + to * which->size,
                data_of(source, which) + from * which->size, count * which->size);
    }
}

ALWAYS_INLINE void gather_elements(char *to, const char *from, size_t size, const uint32_t *order,
                                   size_t count) {
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + order[i] * size, size);
    }
}

void tuff_permute_rows(tuff_entities *entities, const uint32_t *order, void *spare) {
    const size_t count = entities->rows.count;
    for (const column *which = columns; which < COLUMNS_END; which++) {
        char *data = data_of(entities, which);
        /* The usual sizes are spelled out, so that their copies are single moves. */
        if (which->size == 4) {
            gather_elements(spare, data, 4, order, count);
        } else if (which->size == 8) {
            gather_elements(spare, data, 8, order, count);
        } else {
            gather_elements(spare, data, which->size, order, count);
        }
        memcpy(data, spare, count * which->size);
    }
}

static bool holds_only_default(const tuff_entities *entities, const column *which) {
    const tuff_entity_def def = tuff_default_entity_def();
    const tuff_entity_traits traits = tuff_default_entity_traits();
    const char *data = data_of(entities, which);
    const size_t count = entities->rows.count;
    return count == 0 || (memcmp(data, value_of(which, &def, &traits), which->size) == 0 &&
                          memcmp(data, data + which->size, (count - 1) * which->size) == 0);
}

uint64_t tuff_hash_rows(uint64_t hash, const tuff_entities *entities) {
    for (const column *which = columns; which < COLUMNS_END; which++) {
        if (which->hashing == HASH_NEVER ||
            (which->hashing == HASH_UNLESS_DEFAULT && holds_only_default(entities, which))) {
            continue;
        }
        if (which->hashing == HASH_UNLESS_DEFAULT) {
            hash = hash_mix(hash, (uint64_t)(which - columns));
        }
        hash = tuff_hash_bytes(hash, data_of(entities, which), entities->rows.count * which->size);
    }
    return hash;
}
