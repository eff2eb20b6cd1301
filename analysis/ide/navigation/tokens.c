#include "analysis/ide/navigation/tokens.h"

#include "analysis/ide/navigation/navigation.h"
#include "analysis/ir/comments.h"

typedef struct TokenWalk {
    const Ir *ir;
    Span span;
    void (*visit)(void *data, Token token);
    void *data;
    uint32_t done; /* the end of the last word */
} TokenWalk;

static void emit(const TokenWalk *walk, Token token) {
    if (token.kind != ROLE_NONE && token.span.end > token.span.start &&
        token.span.end > walk->span.start && token.span.start < walk->span.end)
        walk->visit(walk->data, token);
}

static void emit_comments(const TokenWalk *walk, uint32_t end) {
    const Text *text = walk->ir->text;
    for (Span comment = comments_next(text, (Span){walk->done, end});
         comment.end > comment.start && comment.start < walk->span.end;
         comment = comments_next(text, (Span){comment.end, end}))
        emit(walk, (Token){.span = comment, .kind = TOKEN_COMMENT});
}

static void emit_word(TokenWalk *walk, Token token) {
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

static void emit_inst(TokenWalk *walk, InstRef ref) {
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
    TokenWalk walk = {.ir = ir, .span = span, .visit = visit, .data = data};
    InstRef inst = ir_at_offset(ir, span.start);
    if (inst)
        walk.done = ir_span(ir, inst).start;
    else
        inst = ir_at_index(ir, 0);
    for (; inst && ir_span(ir, inst).start < span.end && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        emit_inst(&walk, inst);
        walk.done = ir_span(ir, inst).end;
    }
    emit_comments(&walk, inst ? ir_span(ir, inst).start : text_length(ir->text));
}

static uint8_t look_of(const Ir *ir, IdRef id) {
    InstRef definition = ir_definition(ir, id);
    Role role = role_of(ir, definition);
    return role == ROLE_VARIABLE && !ir_inst(ir, definition)->function ? ROLE_COUNT : (uint8_t)role;
}

void tokens_watch(TokenWatch *watch, const Ir *ir) {
    if (!watch->is_on)
        for (IdRef id = 0; id < ir->ids.count; id++)
            array_push(&watch->looks, look_of(ir, id));
    watch->is_on = true;
    watch->is_edited = false;
    watch->head = watch->tail = UINT32_MAX;
}

static void touch(TokenWatch *watch, const Ir *ir, Span span) {
    uint32_t tail = text_length(ir->text) - span.end;
    watch->head = span.start < watch->head ? span.start : watch->head;
    watch->tail = tail < watch->tail ? tail : watch->tail;
}

static void note_definition(TokenWatch *watch, const Ir *ir, InstRef inst) {
    IdRef id = ir_inst(ir, inst)->result;
    uint8_t look = look_of(ir, id);
    array_extend_to(&watch->looks, id + 1);
    if (watch->looks.items[id] == look)
        return;
    watch->looks.items[id] = look;
    IR_EACH_USE (use, ir, id)
        touch(watch, ir, ir_span(ir, use->inst));
    IR_EACH_ANNOTATION (use, ir, id)
        touch(watch, ir, ir_span(ir, use->inst));
}

void tokens_note_edit(TokenWatch *watch, const Ir *ir, Span written, const IrChanges *changes) {
    if (!watch->is_on)
        return;
    watch->is_edited = true;
    /* A comment that was begun or ended may reach as far as the instruction on either side. */
    InstRef before = written.start ? ir_at_offset(ir, written.start - 1) : 0;
    touch(watch, ir,
          (Span){before ? ir_span(ir, before).start : 0,
                 comments_gap_after(ir, ir_at_offset(ir, written.end)).end});
    ARRAY_EACH (inst, changes->removed)
        note_definition(watch, ir, *inst);
    ARRAY_EACH (inst, changes->added) {
        pace_tick(ir->pace);
        touch(watch, ir, (Span){ir_span(ir, *inst).start, comments_gap_after(ir, *inst).end});
        note_definition(watch, ir, *inst);
    }
    ARRAY_EACH (inst, changes->regrouped)
        if (role_of(ir, *inst) == ROLE_VARIABLE) {
            touch(watch, ir, ir_span(ir, *inst));
            note_definition(watch, ir, *inst);
        }
}

Span tokens_changed(const TokenWatch *watch, const Ir *ir) {
    const Text *text = ir->text;
    return (Span){text_line_at(text, watch->head).start,
                  text_line(text, text_line_of(text, text_length(text) - watch->tail) + 1).start};
}

void tokens_unwatch(TokenWatch *watch) {
    array_free(&watch->looks);
    *watch = (TokenWatch){0};
}
