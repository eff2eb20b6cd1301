/* Values as people read and write them. */
#include "analysis/eval/value.h"

/* `value` stands for one of `type`, as value_stored_part gives it. False once `room` runs out. */
static bool write_as(Builder *out, const Type *type, const Value *value, uint32_t *room) {
    if (!*room) {
        builder_text(out, "…");
        return false;
    }
    if (value && type->count && !type_is_scalar(type)) {
        bool fits = true;
        for (uint32_t i = 0; i < type->count && fits; i++) {
            builder_text(out, i ? ", " : "(");
            fits = write_as(out, type_member(type, i), value_stored_part(value, i), room);
        }
        builder_char(out, ')');
        return fits;
    }
    --*room;
    if (!value)
        builder_char(out, '?');
    else if (type->kind == TYPE_BOOL)
        builder_text(out, value->bits ? "true" : "false");
    else if (type_is_scalar(type))
        number_write(out, type->format, value->bits);
    else if (type->kind == TYPE_STRUCT)
        builder_text(out, "()");
    else if (value->form == VALUE_ZERO)
        builder_text(out, "null");
    else { /* an array whose length is not known */
        builder_char(out, '(');
        ++*room;
        bool fits = write_as(out, type->element, value->repeated, room);
        builder_text(out, fits ? ", …)" : ")");
        return fits;
    }
    return true;
}

void value_write(Builder *out, const Value *value, uint32_t most_scalars) {
    write_as(out, value ? value->type : NULL, value, &most_scalars);
}

static bool is_padding(char byte) {
    return byte && strchr(" \t\r\n()", byte);
}

Str value_take_item(Str *text) {
    const char *comma = memchr(text->data, ',', text->length);
    size_t start = 0, end = comma ? (size_t)(comma - text->data) : text->length;
    Str item = *text;
    *text = comma ? str_slice(item, end + 1, item.length) : (Str){0};
    while (start < end && is_padding(item.data[start]))
        start++;
    while (start < end && is_padding(item.data[end - 1]))
        end--;
    return str_slice(item, start, end);
}

static const Value *parse_scalar(Arena *arena, const Type *type, Str word) {
    uint64_t bits = str_equal(word, STR("true"));
    bool fits = type->kind == TYPE_BOOL ? bits || str_equal(word, STR("false"))
                                        : number_parse(word, type->format, &bits) == NUMBER_OK;
    return fits ? value_scalar(arena, type, bits, 0) : NULL;
}

static const Value *parse_as(Arena *arena, const Type *type, Str *text) {
    if (type_is_scalar(type))
        return parse_scalar(arena, type, value_take_item(text));
    if (!type->scalars)
        return value_zero(arena, type);
    const Value **parts = ARENA_NEW(arena, const Value *, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = parse_as(arena, type_member(type, i), text);
        if (!parts[i])
            return NULL;
    }
    return value_list(arena, type, parts, type->count);
}

const Value *value_parse(Arena *arena, const Type *type, Str text, Assumes assumes) {
    size_t items = 1;
    for (size_t i = 0; i < text.length; i++)
        items += text.data[i] == ',';
    if (!type || !text.length || items != type->scalars)
        return NULL;
    return value_assuming(arena, parse_as(arena, type, &text), assumes);
}
