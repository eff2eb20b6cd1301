#include "analysis/embed/literal.h"

#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"
#include "analysis/syntax/lexer.h"

/* The letter after a backslash, and the byte that the two stand for. */
static const char escape_letters[] = "nrt\"\\'?", escaped_bytes[] = "\n\r\t\"\\'?";
enum { NEEDED_ESCAPES = 5 }; /* the first few; the other bytes may stand for themselves */

static uint32_t measure_raw(Str mark, Str rest) {
    for (size_t at = 0; (at = scan_find(rest, at, ')')) < rest.length; at++) {
        Str after = str_slice(rest, at + 1, rest.length);
        if (after.length > mark.length && after.data[mark.length] == '"' &&
            str_starts_with(after, mark))
            return (uint32_t)at;
    }
    return LITERAL_UNCLOSED;
}

static uint32_t measure_escaped(Str rest) {
    for (uint32_t at = 0; at < rest.length && !scan_ends_line(rest, at); at++) {
        if (rest.data[at] == '"')
            return at;
        if (rest.data[at] == '\\')
            at += str_starts_with(str_slice(rest, at, rest.length), STR("\\\r\n")) ? 2 : 1;
    }
    return LITERAL_UNCLOSED;
}

static bool is_margin(char byte) {
    return ascii_is_blank(byte) || byte == '>';
}

static bool closes_fence(Str mark, Str line) {
    size_t at = 0;
    while (at < line.length && is_margin(line.data[at]))
        at++;
    if (!str_starts_with(str_slice(line, at, line.length), mark))
        return false;
    while (at < line.length && line.data[at] == mark.data[0])
        at++;
    return !scan_trim(str_slice(line, at, line.length)).length;
}

/* A fence in a quotation ends with that, though nothing closes it. */
static bool leaves_quotation(Str margin, Str line) {
    return scan_find(margin, 0, '>') < margin.length && !str_starts_with(scan_trim(line), STR(">"));
}

uint32_t literal_measure(const Literal *literal, Str from_opening) {
    Str margin = str_slice(from_opening, 0, literal->margin);
    Str mark = {from_opening.data + literal->margin, literal->mark_length};
    Str rest =
        str_slice(from_opening, literal->margin + literal->mark_distance, from_opening.length);
    if (literal->quoting == QUOTING_RAW)
        return measure_raw(mark, rest);
    if (literal->quoting == QUOTING_ESCAPED)
        return measure_escaped(rest);
    if (literal->quoting == QUOTING_AMBER)
        return (uint32_t)scan_search(rest, STR("END"));
    for (size_t at = 0; at < rest.length;) {
        size_t start = at;
        Str line = scan_line(rest, &at);
        if (literal->quoting == QUOTING_FENCE
                ? closes_fence(mark, line) || leaves_quotation(margin, line)
                : str_starts_with(line, STR("[")))
            return (uint32_t)start;
    }
    return (uint32_t)rest.length;
}

static Decoded verbatim(Str bytes, uint32_t start, size_t end) {
    return (Decoded){(uint32_t)end - start, str_slice(bytes, start, end)};
}

/* A byte given by its number is rare enough to be left unknown. */
static Decoded decode_escape(Str rest) {
    if (str_starts_with(rest, STR("\\\n")) || str_starts_with(rest, STR("\\\r\n")))
        return (Decoded){rest.data[1] == '\n' ? 2 : 3, STR("")};
    uint32_t length = rest.length > 1 ? 2 : 1;
    const char *letter = memchr(escape_letters, rest.data[length - 1], sizeof escape_letters - 1);
    if (!letter)
        return (Decoded){length, STR(LEXER_HOLE)};
    return (Decoded){length, {escaped_bytes + (letter - escape_letters), 1}};
}

Decoded literal_decode(const Literal *literal, Str bytes, uint32_t offset) {
    if (literal->quoting == QUOTING_ESCAPED)
        return bytes.data[offset] == '\\' ? decode_escape(str_slice(bytes, offset, bytes.length))
                                          : verbatim(bytes, offset, scan_find(bytes, offset, '\\'));
    if (!literal->margin)
        return verbatim(bytes, offset, bytes.length);
    size_t end = offset;
    if (!offset || scan_ends_line(bytes, offset - 1))
        while (end < bytes.length && end - offset < literal->margin && is_margin(bytes.data[end]))
            end++;
    if (end > offset)
        return (Decoded){(uint32_t)end - offset, STR("")};
    scan_line(bytes, &end);
    return verbatim(bytes, offset, end);
}

void literal_encode(const Literal *literal, const Text *host, Str text, Builder *out) {
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.data[at];
        const char *special = memchr(escaped_bytes, byte, NEEDED_ESCAPES);
        if (special && literal->quoting == QUOTING_ESCAPED) {
            builder_char(out, '\\');
            byte = escape_letters[special - escaped_bytes];
        }
        builder_char(out, byte);
        for (uint32_t i = 0; byte == '\n' && i < literal->margin; i++)
            builder_char(out, text_byte(host, literal_opening(literal) + i) == '>' ? '>' : ' ');
    }
}
