#include "protocol/writer.h"

#include "protocol/utf8.h"

#include <stdio.h>

static void put(Writer *out, char byte) {
    *bytes_room(&out->bytes, 1) = byte;
    out->bytes.length++;
}

static void begin_value(Writer *out, const char *key) {
    if (out->needs_comma)
        put(out, ',');
    out->needs_comma = true;
    if (key) {
        put(out, '"');
        bytes_text(&out->bytes, key);
        bytes_text(&out->bytes, "\":");
    }
}

static void put_bracket(Writer *out, char bracket) {
    put(out, bracket);
    out->needs_comma = bracket == '}' || bracket == ']';
}

void writer_object(Writer *out, const char *key) {
    begin_value(out, key);
    put_bracket(out, '{');
}

void writer_end_object(Writer *out) {
    put_bracket(out, '}');
}

void writer_array(Writer *out, const char *key) {
    begin_value(out, key);
    put_bracket(out, '[');
}

void writer_end_array(Writer *out) {
    put_bracket(out, ']');
}

void writer_key(Writer *out, const char *data, size_t length) {
    writer_string(out, NULL, data, length);
    put(out, ':');
    out->needs_comma = false;
}

void writer_null(Writer *out, const char *key) {
    begin_value(out, key);
    bytes_text(&out->bytes, "null");
}

void writer_bool(Writer *out, const char *key, bool value) {
    begin_value(out, key);
    bytes_text(&out->bytes, value ? "true" : "false");
}

static void put_number(Writer *out, uint64_t value) {
    unsigned count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        count++;
    char *digits = bytes_room(&out->bytes, count);
    out->bytes.length += count;
    for (; count; value /= 10)
        digits[--count] = (char)('0' + value % 10);
}

void writer_number(Writer *out, const char *key, uint64_t value) {
    begin_value(out, key);
    put_number(out, value);
}

static bool is_plain(char byte) {
    return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\';
}

/* Writes the first character, which is not plain, and returns its length. C1 controls are escaped
 * too, as the JSON may be shown on a terminal. */
static size_t put_special(Writer *out, const char *data, size_t length) {
    Utf8Character character = utf8_read(data, length);
    unsigned char last = (unsigned char)data[character.length - 1];
    if (!character.is_valid) {
        bytes_text(&out->bytes, UTF8_REPLACEMENT);
    } else if (last == '"' || last == '\\' || last == '\n') {
        put(out, '\\');
        put(out, (char)(last == '\n' ? 'n' : last));
    } else if (character.length == 1 || ((unsigned char)data[0] == 0xC2 && last < 0xA0)) {
        char escape[sizeof "\\u0000"];
        (void)snprintf(escape, sizeof escape, "\\u%04x", last);
        bytes_text(&out->bytes, escape);
    } else {
        bytes_add(&out->bytes, data, character.length);
    }
    return character.length;
}

void writer_begin_string(Writer *out, const char *key) {
    begin_value(out, key);
    put(out, '"');
}

void writer_characters(Writer *out, const char *data, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t end = at;
        while (end < length && is_plain(data[end]))
            end++;
        bytes_add(&out->bytes, data + at, end - at);
        at = end < length ? end + put_special(out, data + end, length - end) : end;
    }
}

void writer_end_string(Writer *out) {
    put(out, '"');
}

void writer_string(Writer *out, const char *key, const char *data, size_t length) {
    writer_begin_string(out, key);
    writer_characters(out, data, length);
    writer_end_string(out);
}

void writer_text(Writer *out, const char *key, const char *text) {
    writer_string(out, key, text, strlen(text));
}

void writer_position(Writer *out, const char *key, Position position) {
    begin_value(out, key);
    bytes_text(&out->bytes, "{\"line\":");
    put_number(out, position.line);
    bytes_text(&out->bytes, ",\"character\":");
    put_number(out, position.character);
    put(out, '}');
}

void writer_range(Writer *out, const char *key, PositionRange range) {
    writer_object(out, key);
    writer_position(out, "start", range.start);
    writer_position(out, "end", range.end);
    writer_end_object(out);
}

void writer_nested(Writer *out, const char *key, Writer *value) {
    begin_value(out, key);
    bytes_add(&out->bytes, value->bytes.data, value->bytes.length);
    bytes_free(&value->bytes);
    value->needs_comma = false;
}

void writer_break(Writer *out) {
    begin_value(out, NULL);
    put(out, '\n');
    out->needs_comma = false;
}

static int put_dumped(const char *data, size_t length, void *bytes) {
    bytes_add(bytes, data, length);
    return 0;
}

void writer_json(Writer *out, const char *key, json_t *value) {
    begin_value(out, key);
    (void)json_dump_callback(value ? value : json_null(), put_dumped, &out->bytes,
                             JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}
