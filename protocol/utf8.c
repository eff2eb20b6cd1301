#include "protocol/utf8.h"

/* The table of well-formed byte sequences in the Unicode Standard, section 3.9. */
Utf8Character utf8_read(const char *data, size_t length) {
    const unsigned char *bytes = (const unsigned char *)data;
    const Utf8Character stray = {1, false};
    if (bytes[0] < 0x80)
        return (Utf8Character){1, true};
    unsigned needed = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || needed > length)
        return stray;
    for (unsigned i = 1; i < needed; i++)
        if ((bytes[i] & 0xC0) != 0x80)
            return stray;
    bool overlong = (bytes[0] == 0xE0 && bytes[1] < 0xA0) || (bytes[0] == 0xF0 && bytes[1] < 0x90);
    if (overlong || (bytes[0] == 0xF4 && bytes[1] > 0x8F))
        return stray;
    return (Utf8Character){needed, bytes[0] != 0xED || bytes[1] < 0xA0};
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
