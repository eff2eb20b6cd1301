/* UTF-8 as editors send it: mostly well formed. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

typedef struct Utf8Character {
    unsigned length; /* 1 for a byte that starts no character */
    bool is_valid;   /* an encoded surrogate is one character, but not a valid one */
} Utf8Character;

/* The character that starts the `length` bytes, of which there is at least one. */
Utf8Character utf8_read(const char *data, size_t length);
/* Writes up to four bytes, and returns how many. A surrogate becomes U+FFFD. */
unsigned utf8_write(char *out, uint32_t point);
