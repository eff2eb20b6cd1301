/* Takes text apart into lines and words. */
#pragma once
#include "analysis/base/str.h"

/* These give the text's length if there is no such thing. */
size_t scan_find(Str text, size_t from, char byte);
size_t scan_search(Str text, Str wanted);

/* Whether the byte is an LF, or a CR that no LF follows. */
static inline bool scan_ends_line(Str text, size_t at) {
    return text.data[at] == '\n' ||
           (text.data[at] == '\r' && (at + 1 == text.length || text.data[at + 1] != '\n'));
}

/* The line at `*at`, without the byte that ends it. Moves `*at` to the next. */
Str scan_line(Str text, size_t *at);
/* Without the white space at either end. */
Str scan_trim(Str text);
/* Takes the first word off the line; empty if there is none. */
Str scan_word(Str *line);
/* Whether the word is one of the list's, each of which is followed by a space. */
bool scan_is_one_of(Str word, const char *list);
