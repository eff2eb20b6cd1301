#include "analysis/syntax/lexer.h"
#include "analysis/syntax/number.h"

enum { BYTE_PLAIN, BYTE_SPACE, BYTE_LINE_END, BYTE_COMMENT, BYTE_MARK, BYTE_QUOTE, BYTE_ESCAPE };

static const uint8_t byte_classes[256] = {
    [' '] = BYTE_SPACE,   ['\t'] = BYTE_SPACE, ['\n'] = BYTE_LINE_END, ['\r'] = BYTE_LINE_END,
    [';'] = BYTE_COMMENT, [','] = BYTE_MARK,   ['('] = BYTE_MARK,      [')'] = BYTE_MARK,
    ['"'] = BYTE_QUOTE,   ['\\'] = BYTE_ESCAPE};

static unsigned class_at(Str source, size_t offset) {
    return byte_classes[(unsigned char)source.data[offset]];
}

static uint32_t find(Str source, uint32_t offset, char byte) {
    const char *found = memchr(source.data + offset, byte, source.length - offset);
    return (uint32_t)(found ? (size_t)(found - source.data) : source.length);
}

uint32_t lexer_comment_end(Str source, uint32_t offset) {
    uint32_t end = find(source, offset, '\n');
    return end < source.length && source.data[end - 1] == '\r' ? end - 1 : end;
}

/* The quote that closes the one at `open`, or the end of the source. */
static uint32_t closing_quote(Str source, uint32_t open) {
    for (uint32_t at = open;;) {
        at = find(source, at + 1, '"');
        uint32_t escapes = 0;
        while (at < source.length && source.data[at - escapes - 1] == '\\')
            escapes++;
        if (escapes % 2 == 0)
            return at;
    }
}

/* Finishes a word from its first quote or backslash, at `at`. */
static void read_quoted(Str source, uint32_t at, Word *word) {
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
        } else if (class == BYTE_ESCAPE || class == BYTE_PLAIN) {
            at += class == BYTE_ESCAPE && at + 1 < source.length ? 2 : 1;
        } else {
            break;
        }
    }
    bool is_string = source.data[word->span.start] == '"' && source.data[at - 1] == '"';
    word->open_string = !closed || (cut && !is_string);
    word->span.end = word->open_string && cut ? cut : at;
}

Word lexer_next(Str source, uint32_t offset) {
    Word word = {0};
    uint32_t at = offset;
    if (!at && str_starts_with(source, STR(TEXT_BYTE_ORDER_MARK)))
        at = 3;
    for (; at < source.length; at++) {
        unsigned class = class_at(source, at);
        if (class == BYTE_SPACE)
            continue;
        if (class == BYTE_COMMENT)
            at = lexer_comment_end(source, at) - 1;
        else if (class == BYTE_LINE_END)
            word.starts_line = true;
        else
            break;
    }
    word.span.start = at;
    word.id_length = lexer_id_length(str_slice(source, at, source.length));
    at += word.id_length;
    while (at < source.length && class_at(source, at) == BYTE_PLAIN)
        at++;
    word.span.end = at;
    if (at < source.length && class_at(source, at) >= BYTE_QUOTE)
        read_quoted(source, at, &word);
    else if (at < source.length && at == word.span.start)
        word.span.end++;
    return word;
}

uint32_t lexer_id_length(Str text) {
    /* One bit for each of 0-9, and then of A-Z, '_' and a-z. */
    static const uint64_t in_ids[4] = {UINT64_C(0x03FF000000000000), UINT64_C(0x07FFFFFE87FFFFFE)};
    if (!text.length || text.data[0] != '%')
        return 0;
    const unsigned char *bytes = (const unsigned char *)text.data;
    uint32_t length = 1;
    while (length < text.length && in_ids[bytes[length] / 64] >> bytes[length] % 64 & 1)
        length++;
    return length;
}

bool lexer_is_id(Str word) {
    return word.length > 1 && lexer_id_length(word) == word.length;
}

bool lexer_id_number(Str id, uint64_t *number) {
    return id.length > 1 &&
           number_parse(str_slice(id, 1, id.length), NUMBER_WORD, number) == NUMBER_OK;
}

void lexer_unquote(Str word, Builder *out) {
    if (word.length < 2)
        return;
    Str inside = str_slice(word, 1, word.length - 1);
    for (uint32_t start = 0, from = 0; from <= inside.length;) {
        uint32_t escape = find(inside, from, '\\');
        builder_add(out, str_slice(inside, start, escape));
        start = escape + 1;
        from = escape + 2;
    }
}
