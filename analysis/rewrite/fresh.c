#include "analysis/rewrite/fresh.h"

#include "analysis/syntax/lexer.h"

enum { MOST_STEM = 64 };

/* A run of unusable bytes becomes one '_', or nothing at either end. */
static void write_stem(Builder *out, Str stem) {
    builder_char(out, '%');
    bool skipped = false;
    for (size_t i = 0; i < stem.length && out->length <= MOST_STEM; i++) {
        char byte = stem.data[i];
        if (!lexer_is_id((Str){(char[]){'%', byte}, 2})) {
            skipped = true;
            continue;
        }
        if (out->length > 1 ? skipped : byte >= '0' && byte <= '9')
            builder_char(out, '_');
        builder_char(out, byte);
        skipped = false;
    }
    if (out->length == 1)
        builder_text(out, "id");
}

Str fresh_name(FreshNames *names, Arena *arena, Str stem) {
    Builder name = {0};
    write_stem(&name, stem);
    size_t length = name.length;
    uint32_t key = str_hash(builder_view(&name));
    uint32_t number = map_get(&names->repeats, key);
    while (ir_find_id(names->ir, builder_view(&name)) ||
           map_get(&names->given, str_hash(builder_view(&name)))) {
        number = number ? number + 1 : 2;
        name.length = length;
        builder_format(&name, "_%u", number);
    }
    if (number)
        map_put(&names->repeats, key, number);
    map_put(&names->given, str_hash(builder_view(&name)), 1);
    return builder_finish(&name, arena);
}

void fresh_free(FreshNames *names) {
    map_free(&names->given);
    map_free(&names->repeats);
}
