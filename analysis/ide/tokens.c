#include "analysis/ide/tokens.h"

#include "analysis/ide/comments.h"
#include "analysis/ide/navigation.h"

typedef struct Walk {
    const Ir *ir;
    Span span;
    void (*visit)(void *data, Token token);
    void *data;
    uint32_t done; /* the end of the last word */
} Walk;

static void emit(const Walk *walk, Token token) {
    if (token.kind != ROLE_NONE && token.span.end > token.span.start &&
        token.span.end > walk->span.start && token.span.start < walk->span.end)
        walk->visit(walk->data, token);
}

static void emit_comments(const Walk *walk, uint32_t end) {
    const Text *text = walk->ir->text;
    for (Span comment = comments_next(text, (Span){walk->done, end});
         comment.end > comment.start && comment.start < walk->span.end;
         comment = comments_next(text, (Span){comment.end, end}))
        emit(walk, (Token){.span = comment, .kind = TOKEN_COMMENT});
}

static void emit_word(Walk *walk, Token token) {
    if (token.span.start < walk->done)
        return;
    if (token.span.start > walk->done + 1)
        emit_comments(walk, token.span.start);
    emit(walk, token);
    walk->done = token.span.end;
}

static uint8_t class_of_literal(const Operand *operand) {
    if (operand->form == FORM_STRING || operand->error == SYNTAX_OPEN_STRING)
        return TOKEN_STRING;
    if (operand->form == FORM_NUMBER)
        return TOKEN_NUMBER;
    if (operand->form != FORM_NAME)
        return ROLE_NONE;
    KindCategory category = grammar.kinds[operand->kind].category;
    return category == KIND_ENUM || category == KIND_MASK ? TOKEN_ENUMERANT : TOKEN_INSTRUCTION;
}

static Token token_of(const Ir *ir, const Operand *operand) {
    if (operand->form != FORM_ID)
        return (Token){.span = ir_operand_span(ir, operand), .kind = class_of_literal(operand)};
    bool defines = ir_inst(ir, operand->inst)->result && operand == ir_operands(ir, operand->inst);
    InstRef definition = defines ? operand->inst : ir_definition(ir, operand->value);
    return (Token){.span = navigation_id_span(ir, operand),
                   .kind = (uint8_t)role_of(ir, definition),
                   .defines = defines,
                   .is_global = !ir_inst(ir, definition)->function};
}

static void emit_inst(Walk *walk, InstRef ref) {
    const Ir *ir = walk->ir;
    const Inst *inst = ir_inst(ir, ref);
    Token opcode = {.span = ir_opcode_span(ir, ref),
                    .kind = inst->opcode == OPCODE_UNKNOWN ? ROLE_NONE : TOKEN_OPCODE};
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        Token token = token_of(ir, ir_operands(ir, ref) + i);
        if (opcode.span.start < token.span.start)
            emit_word(walk, opcode);
        emit_word(walk, token);
    }
    emit_word(walk, opcode);
}

void tokens_visit(const Ir *ir, Span span, void (*visit)(void *data, Token token), void *data) {
    Walk walk = {.ir = ir, .span = span, .visit = visit, .data = data};
    InstRef inst = ir_at_offset(ir, span.start);
    if (inst)
        walk.done = ir_span(ir, inst).start;
    else
        inst = ir_at_index(ir, 0);
    for (; inst && ir_span(ir, inst).start < span.end; inst = ir_next(ir, inst)) {
        emit_inst(&walk, inst);
        walk.done = ir_span(ir, inst).end;
    }
    emit_comments(&walk, inst ? ir_span(ir, inst).start : text_length(ir->text));
}
