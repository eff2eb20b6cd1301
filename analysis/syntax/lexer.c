#include "analysis/syntax/lexer.h"

#include "analysis/base/scan.h"
#include "analysis/syntax/number.h"

enum {
    BYTE_PLAIN,
    BYTE_OF_ID,
    BYTE_SPACE,
    BYTE_LINE_END,
    BYTE_COMMENT,
    BYTE_MARK,
    BYTE_QUOTE,
    BYTE_ESCAPE
};

static const uint8_t byte_classes[256] = {
    ['0' ... '9'] = BYTE_OF_ID, ['A' ... 'Z'] = BYTE_OF_ID, ['a' ... 'z'] = BYTE_OF_ID,
    ['_'] = BYTE_OF_ID,         [' '] = BYTE_SPACE,         ['\t'] = BYTE_SPACE,
    ['\n'] = BYTE_LINE_END,     ['\r'] = BYTE_LINE_END,     [';'] = BYTE_COMMENT,
    [','] = BYTE_MARK,          ['('] = BYTE_MARK,          [')'] = BYTE_MARK,
    ['"'] = BYTE_QUOTE,         ['\\'] = BYTE_ESCAPE};

static unsigned class_at(Str source, size_t offset) {
    return byte_classes[(unsigned char)source.data[offset]];
}

uint32_t lexer_comment_end(Str source, uint32_t offset) {
    uint32_t end = (uint32_t)scan_find(source, offset, '\n');
    return end < source.length && source.data[end - 1] == '\r' ? end - 1 : end;
}

/* The quote that closes the one at `open`, or the end of the source. */
static uint32_t closing_quote(Str source, uint32_t open) {
    for (uint32_t at = open;;) {
        at = (uint32_t)scan_find(source, at + 1, '"');
        uint32_t escapes = 0;
        while (at < source.length && source.data[at - escapes - 1] == '\\')
            escapes++;
        if (escapes % 2 == 0)
            return at;
    }
}

/* Finishes a word from its first quote or backslash, at `at`. */
static Word read_quoted(Str source, uint32_t at, Word word) {
    uint32_t cut = 0; /* the first line end inside quotes */
    bool closed = true;
    while (at < source.length && closed) {
        unsigned class = class_at(source, at);
        if (class == BYTE_QUOTE) {
            uint32_t close = closing_quote(source, at);
            for (uint32_t i = at; !cut && i < close; i++)
                if (class_at(source, i) == BYTE_LINE_END)
                    cut = i;
            closed = close < source.length;
            at = close + closed;
        } else if (class == BYTE_ESCAPE || class <= BYTE_OF_ID) {
            at += class == BYTE_ESCAPE && at + 1 < source.length ? 2 : 1;
        } else {
            break;
        }
    }
    bool is_string = source.data[word.span.start] == '"' && source.data[at - 1] == '"';
    word.open_string = !closed || (cut && !is_string);
    word.span.end = word.open_string && cut ? cut : at;
    return word;
}

/* Where the run of bytes from `at` ends whose classes lie between these two. */
static size_t skip(Str source, size_t at, unsigned first, unsigned last) {
    while (at < source.length && class_at(source, at) - first <= last - first)
        at++;
    return at;
}

Word lexer_next(Str source, uint32_t offset) {
    bool starts_line = false;
    size_t start = !offset && str_starts_with(source, STR(TEXT_BYTE_ORDER_MARK)) ? 3 : offset;
    for (;; start++) {
        while (starts_line && str_starts_with(str_slice(source, start, source.length), STR("    ")))
            start += 4;
        start = skip(source, start, BYTE_SPACE, BYTE_SPACE);
        unsigned class = start < source.length ? class_at(source, start) : BYTE_PLAIN;
        if (class == BYTE_LINE_END)
            starts_line = true;
        else if (class == BYTE_COMMENT)
            start = lexer_comment_end(source, (uint32_t)start) - 1;
        else
            break;
    }
    uint32_t id_length = lexer_id_length(str_slice(source, start, source.length));
    size_t end = skip(source, start + id_length, BYTE_PLAIN, BYTE_OF_ID);
    Word word = {{(uint32_t)start, (uint32_t)end}, id_length, starts_line, false};
    if (end < source.length && class_at(source, end) >= BYTE_QUOTE)
        return read_quoted(source, (uint32_t)end, word);
    word.span.end += end == start && end < source.length;
    return word;
}

uint32_t lexer_id_length(Str text) {
    return text.length && text.data[0] == '%' ? (uint32_t)skip(text, 1, BYTE_OF_ID, BYTE_OF_ID) : 0;
}

bool lexer_is_id(Str word) {
    return word.length > 1 && lexer_id_length(word) == word.length;
}

bool lexer_is_hole(Str word) {
    bool is_string = str_starts_with(word, STR("\""));
    for (size_t at = 0; at < word.length; at++) {
        char byte = word.data[at];
        if (str_starts_with(str_slice(word, at, word.length), STR(LEXER_HOLE)) ||
            (!is_string && (byte == '$' || byte == '{' || byte == '<')))
            return true;
    }
    return str_starts_with(word, STR("...")) || str_starts_with(word, STR("%%"));
}

bool lexer_id_number(Str id, uint64_t *number) {
    return id.length > 1 &&
           number_parse(str_slice(id, 1, id.length), NUMBER_WORD, number) == NUMBER_OK;
}

/* Only counts the bytes if `out` is null. */
static size_t unquote(Str word, char *out) {
    size_t length = 0;
    for (size_t at = 1; at + 1 < word.length; at++, length++) {
        if (word.data[at] == '\\' && ++at + 1 == word.length)
            break;
        if (out)
            out[length] = word.data[at];
    }
    return length;
}

size_t lexer_unquoted_length(Str word) {
    return unquote(word, NULL);
}

Str lexer_unquote(Arena *arena, Str word) {
    char *bytes = arena_alloc(arena, word.length + 1, 1);
    return (Str){bytes, unquote(word, bytes)};
}
