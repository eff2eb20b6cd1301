#include "analysis/base/utf8.h"

Utf8Character utf8_read(const char *data, size_t length) {
    static const uint32_t least_point[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)data;
    const Utf8Character stray = {1, false, 0};
    if (bytes[0] < 0x80)
        return (Utf8Character){1, true, bytes[0]};
    unsigned needed = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || needed > length)
        return stray;
    uint32_t point = bytes[0] & (0x7FU >> needed);
    for (unsigned i = 1; i < needed; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return stray;
        point = point << 6 | (bytes[i] & 0x3F);
    }
    if (point < least_point[needed] || point > 0x10FFFF)
        return stray;
    return (Utf8Character){needed, point < 0xD800 || point > 0xDFFF, point};
}

size_t printable_length(Str text, size_t at) {
    Utf8Character character = utf8_read(text.data + at, text.length - at);
    uint32_t point = character.point;
    bool breaks_or_reorders =
        (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return character.is_valid && !utf8_is_control(point) && !breaks_or_reorders ? character.length
                                                                                : 0;
}

unsigned utf8_write(char *out, uint32_t point) {
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    if (point >= 0xD800 && point <= 0xDFFF)
        point = 0xFFFD;
    unsigned length = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (unsigned i = length - 1; i > 0; i--, point >>= 6)
        out[i] = (char)(0x80 | (point & 0x3F));
    out[0] = (char)(leads[length] | point);
    return length;
}
