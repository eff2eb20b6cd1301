/* The text behind instructions and operands. Only starts are stored; the lexer finds the rest. */
#include "analysis/ir/ir.h"
#include "analysis/syntax/lexer.h"

/* The text up to the end of `span`, by absolute offsets. Only the span itself may be read. */
static Str source_of(const Ir *ir, Span span) {
    return (Str){text_view(ir->text, span).data - span.start, span.end};
}

Span ir_opcode_span(const Ir *ir, InstRef inst) {
    Span span = ir_span(ir, inst);
    return inst ? parser_opcode_span(source_of(ir, span), span) : (Span){0};
}

Span ir_pin_span(const Ir *ir, InstRef inst) {
    uint32_t end = ir_span(ir, inst).end;
    if (!(ir_inst(ir, inst)->flags & INST_PINNED))
        return (Span){end, end};
    Str rest = text_view(ir->text, (Span){end, text_line_at(ir->text, end).end});
    Str value = parser_pin(rest);
    uint32_t start = end + (uint32_t)(value.data - rest.data);
    return (Span){start, start + (uint32_t)value.length};
}

Span ir_operand_span(const Ir *ir, const Operand *operand) {
    if (!operand->inst)
        return (Span){0};
    Span whole = ir_span(ir, operand->inst);
    uint32_t start = whole.start + operand->offset;
    if (operand->form == FORM_ID)
        return (Span){start, start + ir_id(ir, operand->value)->name_length};
    return lexer_next(source_of(ir, whole), start).span;
}

const Operand *ir_operand_at(const Ir *ir, uint32_t offset) {
    InstRef inst = ir_at_offset(ir, offset);
    const Operand *operands = ir_operands(ir, inst);
    uint32_t within = offset - ir_span(ir, inst).start;
    uint32_t low = 0, high = ir_inst(ir, inst)->operand_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (operands[middle].offset <= within)
            low = middle + 1;
        else
            high = middle;
    }
    return low && offset <= ir_operand_span(ir, &operands[low - 1]).end ? &operands[low - 1] : NULL;
}

Str ir_string(Arena *arena, const Ir *ir, const Operand *operand) {
    if (operand->form != FORM_STRING)
        return STR("");
    return lexer_unquote(arena, text_view(ir->text, ir_operand_span(ir, operand)));
}

GrammarImport ir_import(const Ir *ir, IdRef id) {
    InstRef inst = ir_definition(ir, id);
    const Operand *name = ir_arg(ir, inst, 0);
    GrammarImport import = {0};
    if (ir_inst(ir, inst)->opcode == SpvOpExtInstImport && name->form == FORM_STRING &&
        name->kind) {
        uint64_t packed = (uint64_t)name->high << 32 | name->value;
        memcpy(&import, &packed, sizeof import);
    }
    return import;
}

void ir_pattern(const Ir *ir, InstRef ref, uint32_t count, Pattern *pattern) {
    const Inst *inst = ir_inst(ir, ref);
    pattern_start(pattern, grammar_opcode(inst->opcode));
    if (grammar_is_extended(inst->opcode))
        pattern->import = ir_import(ir, ir_arg_id(ir, ref, 0));
    for (uint32_t i = ir_has_result_word(ir, ref); i < count && i < inst->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, ref)[i];
        pattern_advance(pattern, operand->form == FORM_INVALID ? UINT32_MAX : operand->value);
    }
}
