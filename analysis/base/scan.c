#include "analysis/base/scan.h"

#include "analysis/base/ascii.h"

size_t scan_find(Str text, size_t from, char byte) {
    const char *found = from < text.length ? memchr(text.data + from, byte, text.length - from) : 0;
    return found ? (size_t)(found - text.data) : text.length;
}

size_t scan_search(Str text, Str wanted) {
    size_t at = scan_find(text, 0, wanted.data[0]);
    while (at < text.length && !str_starts_with(str_slice(text, at, text.length), wanted))
        at = scan_find(text, at + 1, wanted.data[0]);
    return at;
}

Str scan_line(Str text, size_t *at) {
    size_t start = *at, end = start;
    while (end < text.length && !scan_ends_line(text, end))
        end++;
    *at = end + (end < text.length);
    return str_slice(text, start, end);
}

Str scan_trim(Str text) {
    while (text.length && ascii_is_space(text.data[0]))
        text = str_slice(text, 1, text.length);
    while (text.length && ascii_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

Str scan_word(Str *line) {
    Str rest = scan_trim(*line);
    size_t end = 0;
    while (end < rest.length && !ascii_is_space(rest.data[end]))
        end++;
    *line = str_slice(rest, end, rest.length);
    return str_slice(rest, 0, end);
}

bool scan_is_one_of(Str word, const char *list) {
    for (const char *end; (end = strchr(list, ' ')); list = end + 1)
        if (str_equal(word, (Str){list, (size_t)(end - list)}))
            return true;
    return false;
}
