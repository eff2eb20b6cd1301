#include "analysis/ir/comments.h"

Span comments_next(const Text *text, Span between) {
    uint32_t start = text_find(text, between, ';');
    uint32_t end = text_find(text, (Span){start, between.end}, '\n');
    if (end > start && text_byte(text, end - 1) == '\r')
        end--;
    return (Span){start, end};
}

Span comments_gap_after(const Ir *ir, InstRef inst) {
    InstRef next = inst ? ir_next(ir, inst) : ir_at_index(ir, 0);
    return (Span){inst ? ir_span(ir, inst).end : 0,
                  next ? ir_span(ir, next).start : text_length(ir->text)};
}
