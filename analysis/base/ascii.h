/* Classes of ASCII bytes. Unlike those of <ctype.h>, they take any char and ignore the locale. */
#pragma once
#include <stdbool.h>

static inline bool ascii_is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static inline bool ascii_is_letter(char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

static inline bool ascii_is_blank(char byte) {
    return byte == ' ' || byte == '\t';
}

static inline bool ascii_is_line_end(char byte) {
    return byte == '\n' || byte == '\r';
}

static inline bool ascii_is_space(char byte) {
    return ascii_is_blank(byte) || ascii_is_line_end(byte);
}

/* What an identifier is made of. */
static inline bool ascii_is_word(char byte) {
    return ascii_is_letter(byte) || ascii_is_digit(byte) || byte == '_';
}
