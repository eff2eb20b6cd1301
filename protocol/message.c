#include "protocol/message.h"

#include "analysis/base/utf8.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

/* In the JSON that jansson reads, `"text": "..."` becomes this key and [offset, length]. */
#define PLACE_KEY "\001text"
#define PLACE_KEY_ESCAPED "\"\\u0001text\""
/* An id that is too large for jansson becomes a string of this byte and its digits. */
#define LARGE_ID_MARK "\001"
#define DIGITS "0123456789"

/* A tree takes up to a hundred times the bytes of its JSON. */
enum { MAX_STRUCTURE = 16 << 20, MAX_REAL_DIGITS = 300 };

typedef struct Scanner {
    char *start, *at, *end;
    Writer structure;
    bool follows_id; /* the last string was "id" */
} Scanner;

static bool read_hex(Scanner *scanner, uint32_t *unit) {
    if (scanner->end - scanner->at < 4)
        return false;
    *unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = tolower((unsigned char)*scanner->at++);
        if (!isxdigit(digit))
            return false;
        *unit = *unit << 4 | (uint32_t)(isdigit(digit) ? digit - '0' : digit - 'a' + 10);
    }
    return true;
}

/* Reads what follows "\u", and the low surrogate after a high one. */
static bool read_code_point(Scanner *scanner, uint32_t *point) {
    if (!read_hex(scanner, point))
        return false;
    char *after = scanner->at;
    if ((*point & 0xFC00) != 0xD800 || scanner->end - after < 2 || memcmp(after, "\\u", 2) != 0)
        return true;
    uint32_t low = 0;
    scanner->at += 2;
    if (read_hex(scanner, &low) && (low & 0xFC00) == 0xDC00)
        *point = 0x10000 + ((*point & 0x3FF) << 10 | (low & 0x3FF));
    else
        scanner->at = after;
    return true;
}

static bool decode_escape(Scanner *scanner, char **out) {
    static const char letters[] = "nrt\"\\/bf", meanings[] = "\n\r\t\"\\/\b\f";
    char letter = *scanner->at++;
    const char *found = letter ? strchr(letters, letter) : NULL;
    uint32_t point = found ? (uint32_t)meanings[found - letters] : 0;
    if (!found && (letter != 'u' || !read_code_point(scanner, &point)))
        return false;
    *out += utf8_write(*out, point);
    return true;
}

static char *find(char *from, char *end, char byte) {
    char *found = memchr(from, byte, (size_t)(end - from));
    return found ? found : end;
}

/* Decodes the string that the scanner is in, over itself. Returns the end of its bytes, or null. */
static char *decode_string(Scanner *scanner) {
    char *out = scanner->at;
    char *quote = find(scanner->at, scanner->end, '"');
    while (quote != scanner->end) {
        char *stop = find(scanner->at, quote, '\\');
        memmove(out, scanner->at, (size_t)(stop - scanner->at));
        out += stop - scanner->at;
        scanner->at = stop + 1;
        if (stop == quote)
            return out;
        if (!decode_escape(scanner, &out))
            return NULL;
        if (scanner->at > quote)
            quote = find(scanner->at, scanner->end, '"');
    }
    return NULL;
}

static char *skip_space(char *at, const char *end) {
    while (at != end && isspace((unsigned char)*at))
        at++;
    return at;
}

/* After a key: enters its value, if that is a string. */
static bool enter_string_value(Scanner *scanner) {
    char *colon = skip_space(scanner->at, scanner->end);
    if (colon == scanner->end || *colon != ':')
        return false;
    char *quote = skip_space(colon + 1, scanner->end);
    if (quote == scanner->end || *quote != '"')
        return false;
    scanner->at = quote + 1;
    return true;
}

static bool copy_string(Scanner *scanner) {
    Writer *out = &scanner->structure;
    const char *string = scanner->at, *end = decode_string(scanner);
    if (!end)
        return false;
    out->needs_comma = false;
    scanner->follows_id = str_equal((Str){string, (size_t)(end - string)}, STR("id"));
    if (end - string != 4 || memcmp(string, "text", 4) != 0 || !enter_string_value(scanner)) {
        writer_string(out, NULL, string, (size_t)(end - string));
        return true;
    }
    string = scanner->at;
    end = decode_string(scanner);
    if (!end)
        return false;
    builder_text(&out->bytes, PLACE_KEY_ESCAPED ":");
    writer_array(out, NULL);
    writer_number(out, NULL, (uint64_t)(string - scanner->start));
    writer_number(out, NULL, (uint64_t)(end - string));
    writer_end_array(out);
    return true;
}

/* Whether the word, which no digit follows, is an integer that does not fit 64 bits. */
static bool is_large_integer(Str word) {
    size_t sign = *word.data == '-';
    if (word.length < strlen("9223372036854775808") || word.data[sign] == '0' ||
        strspn(word.data + sign, DIGITS) != word.length - sign)
        return false;
    errno = 0;
    (void)strtoll(word.data, NULL, 10);
    return errno == ERANGE;
}

/* Copies what lies between two strings. jansson would refuse a large integer, so it becomes a real
 * number; but an id has to go back digit for digit. */
static void copy_up_to(Scanner *scanner, const char *end) {
    Builder *out = &scanner->structure.bytes;
    const char *copied = scanner->at;
    for (const char *at = copied; at < end; at++) {
        bool starts = *at == '-' || isdigit((unsigned char)*at);
        Str word = {at, starts ? strspn(at, DIGITS "+-.eE") : 0};
        scanner->follows_id &= starts || *at == ':' || isspace((unsigned char)*at);
        at += word.length - starts;
        if (!starts || !is_large_integer(word))
            continue;
        builder_add(out, (Str){copied, (size_t)(word.data - copied)});
        copied = at + 1;
        if (scanner->follows_id)
            builder_format(out, "\"\\u0001%.*s\"", STR_ARG(word));
        else
            builder_format(out, "%.*s.0",
                           word.length < MAX_REAL_DIGITS ? (int)word.length : MAX_REAL_DIGITS,
                           word.data);
    }
    builder_add(out, (Str){copied, (size_t)(end - copied)});
}

/* Returns why it failed, or null. */
static const char *parse_json(Message *message) {
    static const char malformed[] = "the message is not well-formed JSON";
    Builder *body = &message->body;
    if (!body->length)
        return malformed;
    Scanner scanner = {.start = body->data, .at = body->data, .end = body->data + body->length};
    Builder *structure = &scanner.structure.bytes;
    const char *failure = NULL;
    while (!failure && scanner.at != scanner.end) {
        char *quote = find(scanner.at, scanner.end, '"');
        size_t length = (size_t)(quote - scanner.at);
        if (structure->length + length > MAX_STRUCTURE) {
            failure = "the message has over 16 MiB of JSON beside its text";
            break;
        }
        copy_up_to(&scanner, quote);
        scanner.at = quote + (quote != scanner.end);
        if (quote != scanner.end && !copy_string(&scanner))
            failure = malformed;
    }
    if (!failure)
        message->root =
            json_loadb(structure->data, structure->length, JSON_ALLOW_NUL | JSON_DECODE_ANY, NULL);
    builder_free(structure);
    return failure || message->root ? failure : malformed;
}

Message message_parse(Builder body) {
    Message message = {.kind = MESSAGE_INVALID, .error = RPC_PARSE_ERROR, .body = body};
    message.reason = parse_json(&message);
    if (message.reason)
        return message;
    json_t *id = json_object_get(message.root, "id");
    json_t *result = json_object_get(message.root, "result");
    message.id = json_is_string(id) || json_is_number(id) ? id : NULL;
    message.method = json_string_value(json_object_get(message.root, "method"));
    message.params = message.method ? json_object_get(message.root, "params") : result;
    message.error = RPC_INVALID_REQUEST;
    message.reason = "a request is an object with a method, and a string or a number for its id";
    if (message.method && (message.id || !id))
        message.kind = id ? MESSAGE_REQUEST : MESSAGE_NOTIFICATION;
    else if (!message.method && (result || json_object_get(message.root, "error")))
        message.kind = MESSAGE_RESPONSE;
    return message;
}

void message_free(Message *message) {
    json_decref(message->root);
    builder_free(&message->body);
}

bool message_text(const Message *message, const json_t *object, const char **data, size_t *length) {
    const json_t *place = json_object_get(object, PLACE_KEY);
    size_t offset = (size_t)json_integer_value(json_array_get(place, 0));
    *length = (size_t)json_integer_value(json_array_get(place, 1));
    if (!place || offset > message->body.length || *length > message->body.length - offset)
        return false;
    *data = message->body.data + offset;
    return true;
}

static void begin_message(Writer *out) {
    writer_object(out, NULL);
    writer_text(out, "jsonrpc", "2.0");
}

void message_begin_response(Writer *out, json_t *id) {
    begin_message(out);
    Str text = {json_string_value(id), json_string_length(id)};
    if (str_starts_with(text, STR(LARGE_ID_MARK)) &&
        is_large_integer(str_slice(text, 1, text.length)))
        builder_format(&out->bytes, ",\"id\":%s", text.data + 1);
    else if (json_integer_value(id) > 0)
        writer_number(out, "id", (uint64_t)json_integer_value(id));
    else
        writer_json(out, "id", json_incref(id));
}

void message_begin_call(Writer *out, const char *method, uint64_t id) {
    begin_message(out);
    if (id)
        writer_number(out, "id", id);
    writer_text(out, "method", method);
}

void message_begin_error(Writer *out, json_t *id, RpcError error, const char *reason) {
    message_begin_response(out, id);
    writer_object(out, "error");
    writer_json(out, "code", json_integer(error));
    writer_text(out, "message", reason);
    writer_end_object(out);
}
