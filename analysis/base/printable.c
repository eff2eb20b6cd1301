#include "analysis/base/printable.h"

static bool is_printable(uint32_t point) {
    bool is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    bool breaks_or_reorders =
        (point >= 0x2028 && point <= 0x202E) || (point >= 0x2066 && point <= 0x2069);
    return point >= 0xA0 && point <= 0x10FFFF && !is_surrogate && !breaks_or_reorders;
}

size_t printable_length(Str text, size_t at) {
    static const uint32_t least_point[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)text.data[at];
    if (lead < 0xC0 || lead >= 0xF8)
        return lead >= ' ' && lead < 0x7F;
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (length > text.length - at)
        return 0;
    uint32_t point = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        unsigned char byte = (unsigned char)text.data[at + i];
        if ((byte & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (byte & 0x3F);
    }
    return point >= least_point[length] && is_printable(point) ? length : 0;
}
