#include "analysis/embed/cpp_lexer.h"

#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"

enum { MAX_RAW_MARK = 16 };

static char byte_at(const CppLexer *lexer, uint32_t offset) {
    return offset < lexer->source.length ? lexer->source.data[offset] : '\0';
}

static bool is_of_name(char byte) {
    return ascii_is_word(byte) || byte & 0x80;
}

/* A backslash before a line's end joins the next line to it. */
static bool ends_logical_line(const CppLexer *lexer) {
    uint32_t at = lexer->at;
    if (!scan_ends_line(lexer->source, at))
        return false;
    bool is_pair = byte_at(lexer, at) == '\n' && byte_at(lexer, at - 1) == '\r';
    return byte_at(lexer, at - 1 - is_pair) != '\\';
}

static void skip_space(CppLexer *lexer) {
    Str source = lexer->source;
    while (lexer->at < source.length) {
        char byte = source.data[lexer->at];
        if (lexer->in_directive && ends_logical_line(lexer))
            return;
        if (ascii_is_space(byte) || byte == '\\') {
            lexer->at++;
        } else if (byte == '/' && byte_at(lexer, lexer->at + 1) == '/') {
            while (lexer->at < source.length && !ends_logical_line(lexer))
                lexer->at++;
        } else if (byte == '/' && byte_at(lexer, lexer->at + 1) == '*') {
            Str rest = str_slice(source, lexer->at + 2, source.length);
            size_t end = scan_search(rest, STR("*/"));
            lexer->at += (uint32_t)(2 + end + (end < rest.length ? 2 : 0));
        } else {
            return;
        }
    }
}

/* Reads the "mark(" after R". False if that is not what follows. */
static bool open_raw(const CppLexer *lexer, Literal *literal) {
    uint32_t length = 0;
    while (length < MAX_RAW_MARK && !strchr("() \\\t\r\n", byte_at(lexer, lexer->at + length)))
        length++;
    if (byte_at(lexer, lexer->at + length) != '(')
        return false;
    *literal = (Literal){.quoting = QUOTING_RAW,
                         .span.start = lexer->at + length + 1,
                         .mark_distance = length + 1,
                         .mark_length = length};
    return true;
}

/* Starts at the opening quote. */
static CppToken read_string(CppLexer *lexer, bool has_raw_prefix) {
    Literal literal = {.quoting = QUOTING_ESCAPED, .span.start = ++lexer->at};
    bool is_raw = has_raw_prefix && open_raw(lexer, &literal);
    if (!survey_measure(&literal, lexer->source)) {
        while (lexer->at < lexer->source.length &&
               (is_raw || !scan_ends_line(lexer->source, lexer->at)))
            lexer->at++;
        return (CppToken){.kind = CPP_VALUE};
    }
    lexer->at = literal.span.end + 1 + literal.mark_distance;
    /* The suffixes that make a std::string and a std::string_view. */
    if (byte_at(lexer, lexer->at) == 's')
        lexer->at += 1 + (byte_at(lexer, lexer->at + 1) == 'v');
    array_push(&lexer->survey->literals, literal);
    return (CppToken){CPP_STRING, .literal = lexer->survey->literals.count - 1};
}

static CppToken read_character(CppLexer *lexer) {
    for (char byte;
         (byte = byte_at(lexer, ++lexer->at)) && !ascii_is_line_end(byte) && byte != '\'';)
        lexer->at += byte == '\\' && byte_at(lexer, lexer->at + 1);
    lexer->at += byte_at(lexer, lexer->at) == '\'';
    return (CppToken){.kind = CPP_VALUE};
}

static CppToken read_word(CppLexer *lexer) {
    uint32_t start = lexer->at;
    bool is_number = ascii_is_digit(byte_at(lexer, start));
    for (;;) {
        char byte = byte_at(lexer, lexer->at);
        if (is_of_name(byte) || (is_number && (byte == '\'' || byte == '.')))
            lexer->at++;
        else if (byte == ':' && byte_at(lexer, lexer->at + 1) == ':')
            lexer->at += 2;
        else
            break;
    }
    Str word = str_slice(lexer->source, start, lexer->at);
    if (byte_at(lexer, lexer->at) == '"' && scan_is_one_of(word, "R u8R uR UR LR u8 u U L "))
        return read_string(lexer, word.data[word.length - 1] == 'R');
    return (CppToken){is_number ? CPP_VALUE : CPP_NAME, .span = {start, lexer->at}};
}

static CppToken read_punctuation(CppLexer *lexer) {
    static const struct {
        char first, second;
        CppKind kind;
    } pairs[] = {{'<', '<', CPP_SHIFT}, {'+', '=', CPP_APPEND}, {'-', '>', CPP_MEMBER},
                 {'=', '=', CPP_OTHER}, {'+', '+', CPP_OTHER},  {'&', '&', CPP_OTHER}};
    char byte = byte_at(lexer, lexer->at++);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (byte == pairs[i].first && byte_at(lexer, lexer->at) == pairs[i].second) {
            lexer->at++;
            return (CppToken){.kind = pairs[i].kind};
        }
    }
    if (byte == '#' || ascii_is_line_end(byte))
        lexer->in_directive = byte == '#';
    return (CppToken){.kind = ascii_is_line_end(byte) ? ';'
                              : byte == '.'           ? CPP_MEMBER
                                                      : (uint8_t)byte};
}

CppToken cpp_lexer_next(CppLexer *lexer) {
    skip_space(lexer);
    if (lexer->at >= lexer->source.length)
        return (CppToken){.kind = CPP_END};
    char byte = byte_at(lexer, lexer->at);
    if (byte == '"')
        return read_string(lexer, false);
    if (byte == '\'')
        return read_character(lexer);
    if (is_of_name(byte) || (byte == ':' && byte_at(lexer, lexer->at + 1) == ':'))
        return read_word(lexer);
    return read_punctuation(lexer);
}
