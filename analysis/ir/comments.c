#include "analysis/ir/comments.h"

#include "analysis/base/ascii.h"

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

bool comments_gap_is_inline(const Ir *ir, InstRef inst) {
    Span gap = comments_gap_after(ir, inst);
    while (gap.start < gap.end && !ascii_is_line_end(text_byte(ir->text, gap.start)))
        gap.start++;
    return inst && ir_next(ir, inst) && gap.start == gap.end;
}
