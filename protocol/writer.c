#include "protocol/writer.h"

#include "analysis/base/utf8.h"

static void begin_value(Writer *out, const char *key) {
    if (out->needs_comma)
        builder_char(&out->bytes, ',');
    out->needs_comma = true;
    if (key) {
        builder_char(&out->bytes, '"');
        builder_text(&out->bytes, key);
        builder_text(&out->bytes, "\":");
    }
}

static void put_bracket(Writer *out, char bracket) {
    builder_char(&out->bytes, bracket);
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
    builder_char(&out->bytes, ':');
    out->needs_comma = false;
}

void writer_null(Writer *out, const char *key) {
    begin_value(out, key);
    builder_text(&out->bytes, "null");
}

void writer_bool(Writer *out, const char *key, bool value) {
    begin_value(out, key);
    builder_text(&out->bytes, value ? "true" : "false");
}

void writer_number(Writer *out, const char *key, uint64_t value) {
    begin_value(out, key);
    builder_number(&out->bytes, value);
}

static bool is_plain(char byte) {
    return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\';
}

/* Writes the first character, which is not plain, and returns its length. C1 controls are escaped
 * too, as the JSON may be shown on a terminal. */
static size_t put_special(Writer *out, const char *data, size_t length) {
    Utf8Character character = utf8_read(data, length);
    uint32_t point = character.point;
    if (!character.is_valid) {
        builder_text(&out->bytes, UTF8_REPLACEMENT);
    } else if (point == '"' || point == '\\' || point == '\n') {
        builder_char(&out->bytes, '\\');
        builder_char(&out->bytes, (char)(point == '\n' ? 'n' : point));
    } else if (utf8_is_control(point)) {
        builder_format(&out->bytes, "\\u%04x", point);
    } else {
        builder_add(&out->bytes, (Str){data, character.length});
    }
    return character.length;
}

void writer_begin_string(Writer *out, const char *key) {
    begin_value(out, key);
    builder_char(&out->bytes, '"');
}

void writer_characters(Writer *out, const char *data, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t end = at;
        while (end < length && is_plain(data[end]))
            end++;
        builder_add(&out->bytes, (Str){data + at, end - at});
        at = end < length ? end + put_special(out, data + end, length - end) : end;
    }
}

void writer_end_string(Writer *out) {
    builder_char(&out->bytes, '"');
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
    builder_text(&out->bytes, "{\"line\":");
    builder_number(&out->bytes, position.line);
    builder_text(&out->bytes, ",\"character\":");
    builder_number(&out->bytes, position.character);
    builder_char(&out->bytes, '}');
}

void writer_range(Writer *out, const char *key, PositionRange range) {
    writer_object(out, key);
    writer_position(out, "start", range.start);
    writer_position(out, "end", range.end);
    writer_end_object(out);
}

void writer_nested(Writer *out, const char *key, Writer *value) {
    begin_value(out, key);
    builder_add(&out->bytes, builder_view(&value->bytes));
    builder_free(&value->bytes);
    value->needs_comma = false;
}

bool writer_splice(Writer *out, Writer *list) {
    Str text = builder_view(&list->bytes);
    if (!str_starts_with(text, STR("[")))
        return false;
    if (text.length > strlen("[]")) {
        begin_value(out, NULL);
        builder_add(&out->bytes, str_slice(text, 1, text.length - 1));
    }
    builder_free(&list->bytes);
    list->needs_comma = false;
    return true;
}

void writer_repeat(Writer *out, size_t start, size_t end) {
    builder_room(&out->bytes, end - start);
    builder_add(&out->bytes, str_slice(builder_view(&out->bytes), start, end));
}

void writer_break(Writer *out) {
    begin_value(out, NULL);
    builder_char(&out->bytes, '\n');
    out->needs_comma = false;
}

static int put_dumped(const char *data, size_t length, void *bytes) {
    builder_add(bytes, (Str){data, length});
    return 0;
}

void writer_json(Writer *out, const char *key, json_t *value) {
    begin_value(out, key);
    (void)json_dump_callback(value ? value : json_null(), put_dumped, &out->bytes,
                             JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}
