#include "protocol/position.h"

#include "analysis/base/utf8.h"

static bool read_count(const json_t *object, const char *key, uint32_t *count) {
    const json_t *json = json_object_get(object, key);
    double value = json_number_value(json);
    *count = value <= 0 ? 0 : value >= UINT32_MAX ? UINT32_MAX : (uint32_t)value;
    return json_is_number(json);
}

bool position_read(const json_t *json, Position *position) {
    return read_count(json, "line", &position->line) &&
           read_count(json, "character", &position->character);
}

bool position_read_range(const json_t *json, PositionRange *range) {
    return position_read(json_object_get(json, "start"), &range->start) &&
           position_read(json_object_get(json, "end"), &range->end);
}

static unsigned character_length(const char *data, size_t length) {
    return (unsigned char)*data < 0x80 ? 1 : utf8_read(data, length).length;
}

uint32_t position_units(Encoding encoding, const char *data, size_t length) {
    if (encoding == ENCODING_UTF8)
        return (uint32_t)length;
    uint32_t units = 0;
    for (size_t at = 0; at < length;) {
        if (length - at >= 4 && !(str_four_bytes(data + at) & 0x80808080)) {
            units += 4;
            at += 4;
            continue;
        }
        unsigned bytes = character_length(data + at, length - at);
        units += bytes == 4 ? 2 : 1;
        at += bytes;
    }
    return units;
}

Column position_column(Encoding encoding, const char *line, size_t length, uint32_t character) {
    if (encoding == ENCODING_UTF8)
        return (Column){character < length ? character : (uint32_t)length, false};
    uint32_t at = 0;
    while (character && at < length) {
        unsigned bytes = character_length(line + at, length - at);
        if (bytes == 4 && character == 1)
            return (Column){at, true};
        character -= bytes == 4 ? 2 : 1;
        at += bytes;
    }
    return (Column){at, false};
}
