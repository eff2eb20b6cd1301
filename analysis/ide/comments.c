#include "analysis/ide/comments.h"

Span comments_next(const Text *text, Span between) {
    uint32_t start = between.start;
    while (start < between.end && text_byte(text, start) != ';')
        start++;
    uint32_t end = start;
    while (end < between.end && text_byte(text, end) != '\n')
        end++;
    if (end > start && text_byte(text, end - 1) == '\r')
        end--;
    return (Span){start, end};
}

Span comments_gap_after(const Ir *ir, InstRef inst) {
    InstRef next = inst ? ir_next(ir, inst) : ir_at_index(ir, 0);
    return (Span){inst ? ir_span(ir, inst).end : 0,
                  next ? ir_span(ir, next).start : text_length(ir->text)};
}
