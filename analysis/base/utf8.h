/* UTF-8 as editors send it: mostly well formed. */
#pragma once
#include "analysis/base/str.h"

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

typedef struct Utf8Character {
    unsigned length; /* 1 for a byte that starts no character */
    bool is_valid;   /* an encoded surrogate is one character, but not a valid one */
    uint32_t point;
} Utf8Character;

/* Whether a terminal may take it for a command: C0, DEL or C1. */
static inline bool utf8_is_control(uint32_t point) {
    return point < ' ' || (point >= 0x7F && point < 0xA0);
}

/* The character that starts the `length` bytes, of which there is at least one. */
Utf8Character utf8_read(const char *data, size_t length);
/* The length of the character at `at`; 0 for a control, a mark that breaks or reorders text, or a
 * malformed byte. */
size_t printable_length(Str text, size_t at);
/* Writes up to four bytes, and returns how many. A surrogate becomes U+FFFD. */
unsigned utf8_write(char *out, uint32_t point);
