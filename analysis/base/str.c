#include "analysis/base/str.h"

#include "analysis/base/memory.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool str_has_ending(Str name, const char *ending) {
    size_t length = strlen(ending);
    bool matches = name.length >= length;
    for (size_t i = 0; matches && i < length; i++)
        matches = tolower((unsigned char)name.data[name.length - length + i]) == ending[i];
    return matches;
}

Str str_copy(Arena *arena, Str str) {
    char *copy = arena_alloc(arena, str.length + 1, 1);
    if (str.length)
        memcpy(copy, str.data, str.length);
    return (Str){copy, str.length};
}

char *builder_room(Builder *builder, size_t extra) {
    if (builder->capacity - builder->length <= extra) {
        builder->capacity = builder->length + builder->length / 2 + extra + 64;
        builder->data = memory_resize(builder->data, builder->capacity, 1);
    }
    return builder->data + builder->length;
}

void builder_format_list(Builder *builder, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    builder_room(builder, 0);
    size_t room = builder->capacity - builder->length;
    int written = vsnprintf(builder->data + builder->length, room, format, arguments);
    size_t length = written > 0 ? (size_t)written : 0;
    if (length >= room) {
        builder_room(builder, length);
        (void)vsnprintf(builder->data + builder->length, length + 1, format, again);
    }
    builder->length += length;
    va_end(again);
}

Str str_format(Arena *arena, const char *format, ...) {
    Builder builder = {0};
    va_list arguments;
    va_start(arguments, format);
    builder_format_list(&builder, format, arguments);
    va_end(arguments);
    return builder_finish(&builder, arena);
}

void builder_add(Builder *builder, Str str) {
    builder_room(builder, str.length);
    if (str.length)
        memcpy(builder->data + builder->length, str.data, str.length);
    builder->length += str.length;
    builder->data[builder->length] = '\0';
}

void builder_text(Builder *builder, const char *text) {
    builder_add(builder, str_of(text));
}

void builder_char(Builder *builder, char byte) {
    builder_room(builder, 1);
    builder->data[builder->length++] = byte;
    builder->data[builder->length] = '\0';
}

void builder_number(Builder *builder, uint64_t number) {
    unsigned count = 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10)
        count++;
    char *digits = builder_room(builder, count);
    builder->length += count;
    for (digits[count] = '\0'; count; number /= 10)
        digits[--count] = (char)('0' + number % 10);
}

void builder_format(Builder *builder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    builder_format_list(builder, format, arguments);
    va_end(arguments);
}

Str builder_view(const Builder *builder) {
    return (Str){builder->data ? builder->data : "", builder->length};
}

Str builder_finish(Builder *builder, Arena *arena) {
    Str text = str_copy(arena, builder_view(builder));
    builder_free(builder);
    return text;
}

void builder_free(Builder *builder) {
    free(builder->data);
    *builder = (Builder){0};
}

void builder_truncate(Builder *builder, size_t length) {
    if (length < builder->length)
        builder->data[builder->length = length] = 0;
}
