#include "analysis/syntax/hex.h"

#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"

#include <ctype.h>

enum { WORD_BYTES = 4 };

bool hex_is_magic(Str bytes) {
    return str_starts_with(bytes, STR("\x03\x02\x23\x07")) ||
           str_starts_with(bytes, STR("\x07\x23\x02\x03"));
}

static uint32_t skip_line(Str text, uint32_t at) {
    while (at < text.length && !ascii_is_line_end(text.data[at]))
        at++;
    return at;
}

static uint32_t skip_block_comment(Str text, uint32_t at) {
    size_t end = at + 2 + scan_search(str_slice(text, at + 2, text.length), STR("*/"));
    return (uint32_t)(end < text.length ? end + 2 : end);
}

static bool is_word_byte(char byte) {
    return ascii_is_word(byte) || byte & 0x80;
}

/* The next word or mark, past separators, comments and the preprocessor's lines. */
static Span next_token(Str text, uint32_t at) {
    while (at < text.length) {
        Str rest = str_slice(text, at, text.length);
        bool follows_word = at && isalnum((unsigned char)text.data[at - 1]);
        if (str_starts_with(rest, STR("//")) || *rest.data == '#' ||
            (*rest.data == ';' && !follows_word))
            at = skip_line(text, at);
        else if (str_starts_with(rest, STR("/*")))
            at = skip_block_comment(text, at);
        else if (strchr(",; \t\r\n", *rest.data))
            at++;
        else
            break;
    }
    Span token = {at, at + (at < text.length)};
    while (token.end < text.length && is_word_byte(text.data[at]) &&
           is_word_byte(text.data[token.end]))
        token.end++;
    return token;
}

static bool has_value(Str digits, uint32_t *value) {
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        int digit = tolower((unsigned char)digits.data[i]);
        if (!isxdigit(digit))
            return false;
        *value = *value << 4 | (uint32_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return digits.length;
}

/* The first number of a text sets the `width` of all that have a prefix: a word or a byte. */
static bool add_number(Str word, size_t *width, Builder *bytes) {
    size_t prefix =
        word.length > 1 && word.data[0] == '0' && tolower((unsigned char)word.data[1]) == 'x';
    prefix += tolower((unsigned char)word.data[prefix]) == 'x';
    uint32_t value = 0;
    if (!prefix) {
        size_t at = 0;
        for (; !*width && at + 2 <= word.length && has_value(str_slice(word, at, at + 2), &value);
             at += 2)
            builder_char(bytes, (char)value);
        return at == word.length;
    }
    Str digits = str_slice(
        word, prefix, word.length - (tolower((unsigned char)word.data[word.length - 1]) == 'u'));
    if (!*width)
        *width = digits.length > 2 ? WORD_BYTES : 1;
    if (digits.length > 2 * *width || !has_value(digits, &value))
        return false;
    for (size_t i = 0; i < *width; i++)
        builder_char(bytes, (char)(value >> 8 * i));
    return true;
}

/* Past a declaration such as "const uint32_t code[] = {", if there is one. */
static uint32_t start_of_numbers(Str text) {
    enum { MAX_DECLARATION_TOKENS = 32 };
    uint32_t start =
        str_starts_with(text, STR(TEXT_BYTE_ORDER_MARK)) ? strlen(TEXT_BYTE_ORDER_MARK) : 0;
    Span token = next_token(text, start);
    for (int i = 0; i < MAX_DECLARATION_TOKENS && token.start < token.end; i++) {
        if (text.data[token.start] == '{')
            return token.end;
        if (strchr("%\"", text.data[token.start]))
            break;
        token = next_token(text, token.end);
    }
    return start;
}

static Span read_up_to(Str text, Builder *bytes, size_t most) {
    size_t width = 0;
    Span token = next_token(text, start_of_numbers(text));
    for (; token.start < token.end && bytes->length < most; token = next_token(text, token.end))
        if (!add_number(str_slice(text, token.start, token.end), &width, bytes))
            break;
    return token;
}

bool hex_is_module(Str text) {
    Builder start = {0};
    read_up_to(text, &start, WORD_BYTES);
    bool is_module = hex_is_magic(builder_view(&start));
    builder_free(&start);
    return is_module;
}

Span hex_read(Str text, Builder *bytes) {
    Span token = read_up_to(text, bytes, SIZE_MAX);
    /* What follows the array may be its length, but not a second array, which would be lost. */
    if (token.start < token.end && text.data[token.start] == '}')
        while (token.start < token.end && text.data[token.start] != '{')
            token = next_token(text, token.end);
    return token;
}
