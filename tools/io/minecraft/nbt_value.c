#include "minecraft/nbt_value.h"

tuff_status tuff_nbt_root(tuff_context *context, const uint8_t *bytes, size_t size,
                          nbt_value *out) {
    if (size == 0 || bytes[0] != NBT_COMPOUND) {
        return FAIL(context, TUFF_ERROR_FORMAT, "the data is not NBT");
    }
    nbt_reader *in;
    nbt_tag root;
    TRY(tuff_nbt_open(context, bytes, size, &in));
    tuff_status status = tuff_nbt_next_tag(in, &root);
    if (status == TUFF_OK) {
        *out = (nbt_value){NBT_COMPOUND, bytes + tuff_nbt_offset(in)};
        status = tuff_nbt_skip_value(in, NBT_COMPOUND, 0);
    }
    tuff_nbt_close(in);
    return status;
}

static span string_at(const uint8_t *bytes) {
    return (span){(const char *)bytes + 2, (size_t)bytes[0] << 8 | bytes[1]};
}

static const uint8_t *end_of(nbt_value value) {
    if (value.type <= NBT_DOUBLE) {
        return value.bytes + nbt_item_size(value.type);
    }
    if (value.type == NBT_STRING) {
        return value.bytes + 2 + string_at(value.bytes).length;
    }
    bool compound = value.type == NBT_COMPOUND;
    nbt_cursor inside = compound ? tuff_nbt_members(value) : tuff_nbt_items(value);
    if (!compound && inside.item_type <= NBT_DOUBLE) {
        return inside.at + inside.left * nbt_item_size(inside.item_type);
    }
    for (nbt_value skipped; tuff_nbt_next(&inside, &skipped);) {
    }
    return inside.at + compound;
}

nbt_cursor tuff_nbt_members(nbt_value compound) {
    return (nbt_cursor){.at = compound.bytes, .left = compound.type == NBT_COMPOUND ? SIZE_MAX : 0};
}

nbt_cursor tuff_nbt_items(nbt_value list) {
    const uint8_t *count = list.bytes;
    nbt_type type;
    switch (list.type) {
    case NBT_LIST:
        type = (nbt_type)*count++;
        break;
    case NBT_BYTE_ARRAY:
        type = NBT_BYTE;
        break;
    case NBT_INT_ARRAY:
        type = NBT_INT;
        break;
    case NBT_LONG_ARRAY:
        type = NBT_LONG;
        break;
    default:
        return (nbt_cursor){0};
    }
    return (nbt_cursor){
        .at = count + 4, .item_type = type, .left = type == NBT_END ? 0 : big_endian_32(count)};
}

bool tuff_nbt_next(nbt_cursor *cursor, nbt_value *out) {
    if (cursor->left == 0 || (cursor->item_type == NBT_END && *cursor->at == NBT_END)) {
        return false;
    }
    *out = (nbt_value){cursor->item_type, cursor->at};
    if (cursor->item_type == NBT_END) {
        cursor->name = string_at(cursor->at + 1);
        *out = (nbt_value){(nbt_type)*cursor->at, cursor->at + 3 + cursor->name.length};
    }
    cursor->at = end_of(*out);
    cursor->left--;
    return true;
}

void tuff_nbt_find(nbt_value compound, const char *const *names, size_t count, nbt_value *out) {
    memset(out, 0, count * sizeof *out);
    nbt_cursor members = tuff_nbt_members(compound);
    for (nbt_value member; tuff_nbt_next(&members, &member);) {
        for (size_t i = 0; i < count; i++) {
            out[i] = span_equals(members.name, span_of(names[i])) ? member : out[i];
        }
    }
}

nbt_value tuff_nbt_member(nbt_value compound, const char *name) {
    nbt_value found;
    tuff_nbt_find(compound, &name, 1, &found);
    return found;
}

bool tuff_nbt_integer(nbt_value value, int32_t *out) {
    if (value.type < NBT_BYTE || value.type > NBT_INT) {
        return false;
    }
    int32_t number = (value.bytes[0] ^ 0x80) - 0x80;
    for (size_t i = 1; i < nbt_item_size(value.type); i++) {
        number = number * 256 + value.bytes[i];
    }
    *out = number;
    return true;
}

span tuff_nbt_string(nbt_value value) {
    return value.type == NBT_STRING ? string_at(value.bytes) : span_of("");
}

bool tuff_nbt_cell(nbt_value value, tuff_cell *out) {
    static const char *const names[] = {"x", "y", "z"};
    nbt_value parts[3];
    tuff_nbt_find(value, names, 3, parts);
    nbt_cursor items = tuff_nbt_items(value);
    bool listed = items.left == 3;
    int32_t cell[3];
    for (int i = 0; i < 3; i++) {
        if ((listed && !tuff_nbt_next(&items, &parts[i])) ||
            !tuff_nbt_integer(parts[i], &cell[i])) {
            return false;
        }
    }
    *out = (tuff_cell){cell[0], cell[1], cell[2]};
    return true;
}
