#include "analysis/ir/assumption.h"

#include "analysis/base/ascii.h"

/* The ';' if the '@' is the first word of a comment; else UINT32_MAX. */
static uint32_t comment_start(const Ir *ir, uint32_t at) {
    uint32_t start = at;
    while (start && ascii_is_blank(text_byte(ir->text, start - 1)))
        start--;
    if (!start-- || text_byte(ir->text, start) != ';')
        return UINT32_MAX;
    InstRef before = ir_at_offset(ir, at);
    uint32_t from = text_line_at(ir->text, at).start, end = before ? ir_span(ir, before).end : 0;
    if (end > at && ir_operand_at(ir, at))
        return UINT32_MAX;
    from = end <= at && end > from ? end : from;
    return text_find(ir->text, (Span){from, at}, ';') == start ? start : UINT32_MAX;
}

Span assumption_at(const Ir *ir, uint32_t at) {
    uint32_t start = comment_start(ir, at);
    if (start == UINT32_MAX)
        return (Span){0};
    Str comment = text_view(ir->text, (Span){start, text_line_at(ir->text, at).end});
    Str text = parser_assumption(comment);
    if (!text.data)
        return (Span){0};
    start += (uint32_t)(text.data - comment.data);
    return (Span){start, start + (uint32_t)text.length};
}

bool assumption_is_trailing(const Ir *ir, Span text) {
    InstRef before = ir_at_offset(ir, text.start);
    return ir_inst(ir, before)->flags & INST_PINNED && ir_pin_span(ir, before).start == text.start;
}

InstRef assumption_scope(const Ir *ir, uint32_t offset) {
    const Inst *before = ir_inst(ir, ir_at_offset(ir, offset));
    return before->opcode == SpvOpFunctionEnd ? 0 : before->function;
}

void assumption_ids(const Ir *ir, CheckedIds *out) {
    Span rest = {0, text_length(ir->text)};
    for (; (rest.start = text_find(ir->text, rest, '@')) < rest.end; rest.start++) {
        Span span = assumption_at(ir, rest.start);
        Str text = text_view(ir->text, span);
        uint32_t length = 0;
        while (length < text.length && !strchr(".[= \t", text.data[length]))
            length++;
        IdRef id = length ? ir_find_id(ir, str_slice(text, 0, length)) : 0;
        if (ir_definition(ir, id))
            array_push(out, (CheckedId){{span.start, span.start + length}, id});
    }
}
