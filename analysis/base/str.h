/* Byte strings: a borrowed slice, and a builder. Either may hold any bytes, NUL included. */
#pragma once
#include "analysis/base/arena.h"
#include "analysis/base/map.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct Str {
    const char *data;
    size_t length;
} Str;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
/* The two arguments of a "%.*s". */
#define STR_ARG(str) (int)(str).length, (str).data
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

static inline Str str_of(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str str_slice(Str str, size_t start, size_t end) {
    return (Str){str.data + start, end - start};
}

static inline bool str_starts_with(Str str, Str prefix) {
    return str.length >= prefix.length &&
           (!prefix.length || !memcmp(str.data, prefix.data, prefix.length));
}

static inline uint32_t str_four_bytes(const char *at) {
    uint32_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* Most ids and opcodes are short enough for two loads, which cost less than a call. */
static inline bool str_equal(Str a, Str b) {
    if (a.length != b.length || a.length < 4 || a.length > 8)
        return a.length == b.length && str_starts_with(a, b);
    size_t last = a.length - 4;
    return str_four_bytes(a.data) == str_four_bytes(b.data) &&
           str_four_bytes(a.data + last) == str_four_bytes(b.data + last);
}

/* Takes eight bytes at a time, and the rest in loads that overlap, so that short words of different
 * lengths take the same branches. The grammar generator bakes it into its tables. */
static inline uint32_t str_hash(Str str) {
    const char *at = str.data;
    uint32_t hash = (uint32_t)str.length;
    size_t rest = str.length;
    for (; rest > 8; at += 8, rest -= 8)
        hash = map_mix(hash, map_pair(str_four_bytes(at), str_four_bytes(at + 4)));
    if (str.length >= 4)
        return map_mix(hash, map_pair(str_four_bytes(rest >= 4 ? at : at + rest - 4),
                                      str_four_bytes(at + rest - 4)));
    return rest ? map_mix(hash,
                          (uint8_t)at[0] << 16 | (uint8_t)at[rest / 2] << 8 | (uint8_t)at[rest - 1])
                : 0;
}

/* Whether a file's name ends so, be it in capitals or not. `ending` has no capitals. */
bool str_has_ending(Str name, const char *ending);

/* These results are followed by a NUL. */
Str str_copy(Arena *arena, Str str);
Str str_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);

/* Text under construction, on the heap. A zeroed Builder is empty. */
typedef struct Builder {
    char *data; /* followed by a NUL, once anything was added */
    size_t length, capacity;
} Builder;

/* Where `extra` more bytes may be written. The caller adds to `length`, and no NUL follows. */
char *builder_room(Builder *builder, size_t extra);
void builder_add(Builder *builder, Str str);
void builder_text(Builder *builder, const char *text);
void builder_char(Builder *builder, char byte);
/* In decimal, at a fraction of the cost of builder_format. */
void builder_number(Builder *builder, uint64_t number);
void builder_format(Builder *builder, const char *format, ...) PRINTF_LIKE(2);
void builder_format_list(Builder *builder, const char *format, va_list arguments);
/* Takes back what was appended after the first `length` bytes. */
void builder_truncate(Builder *builder, size_t length);
/* Valid until the builder changes. */
Str builder_view(const Builder *builder);
/* Moves the text into the arena and leaves the builder empty. */
Str builder_finish(Builder *builder, Arena *arena);
void builder_free(Builder *builder);
