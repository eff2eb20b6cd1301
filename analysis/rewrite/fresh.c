#include "analysis/rewrite/fresh.h"

#include "analysis/base/ascii.h"

enum { LONGEST_STEM = 64 };

/* An id that was given out or found taken. */
typedef struct FreshName {
    Str text;
    uint32_t last_suffix; /* the last that was tried with this as the stem */
} FreshName;

static Str stem_of(Arena *arena, Str wanted) {
    char stem[LONGEST_STEM + 2] = "%";
    size_t length = 1;
    bool separate = false;
    bool numeric = true;
    for (size_t i = 0; i < wanted.length && length < LONGEST_STEM; i++) {
        char byte = wanted.data[i];
        if (!ascii_is_word(byte)) {
            separate = length > 1 && stem[length - 1] != '_';
            continue;
        }
        if (separate && byte != '_')
            stem[length++] = '_';
        stem[length++] = byte;
        numeric = numeric && !separate && ascii_is_digit(byte);
        separate = false;
    }
    if (numeric)
        return str_format(arena, "%%id%s", stem + 1);
    return str_copy(arena, (Str){stem, length});
}

/* Finds the name's record, or adds one. True if the name was still free. */
static bool claim(Fresh *fresh, Str name, uint32_t *index) {
    uint64_t key = map_pair(str_hash(name), 0);
    for (uint32_t found; (found = map_get(&fresh->by_hash, key)); key++) {
        *index = found - 1;
        if (str_equal(fresh->names.items[*index].text, name))
            return false;
    }
    *index = fresh->names.count;
    array_push(&fresh->names, (FreshName){name, 1});
    map_put(&fresh->by_hash, key, fresh->names.count);
    return !ir_find_id(fresh->ir, name);
}

Str fresh_id(Fresh *fresh, Str wanted) {
    Str stem = stem_of(fresh->arena, wanted);
    uint32_t stem_index;
    if (claim(fresh, stem, &stem_index))
        return stem;
    for (;;) {
        uint32_t suffix = ++fresh->names.items[stem_index].last_suffix;
        Str name = str_format(fresh->arena, "%.*s_%u", STR_ARG(stem), suffix);
        uint32_t index;
        if (claim(fresh, name, &index))
            return name;
    }
}

void fresh_free(Fresh *fresh) {
    array_free(&fresh->names);
    map_free(&fresh->by_hash);
}

void fresh_write_value(Builder *out, const Value *value) {
    Builder text = {0};
    value_write(&text, value, FRESH_MAX_SCALARS);
    for (const char *at = builder_view(&text).data; *at; at++) {
        if (at[0] == '.' && at[1] == '0' && !ascii_is_digit(at[2]))
            at++;
        else if (*at == '-')
            builder_char(out, 'n');
        else
            builder_char(out, *at);
    }
    builder_free(&text);
}
