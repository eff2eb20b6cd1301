#include "analysis/syntax/line_end.h"

Str line_end_of(const Text *text) {
    uint32_t end = text_line(text, 0).end;
    return end < text_length(text) && text_byte(text, end) == '\r' ? STR("\r\n") : STR("\n");
}
