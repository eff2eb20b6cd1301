#include "analysis/ide/completion/cursor.h"

#include "analysis/ir/comments.h"
#include "analysis/syntax/lexer.h"

/* The words of an instruction around the cursor. */
typedef struct TypedWords {
    uint32_t before;       /* how many end before the cursor */
    uint32_t previous_end; /* of the last of those */
    bool assigns;          /* the second of those is "=" */
    Span current, next;    /* empty if there is none */
} TypedWords;

static TypedWords read_words(const Ir *ir, InstRef inst, uint32_t offset) {
    TypedWords words = {.current = {offset, offset}};
    if (!inst)
        return words;
    Span span = ir_span(ir, inst);
    Str source = text_view(ir->text, span);
    for (Span word = lexer_next(source, 0).span; word.end > word.start;
         word = lexer_next(source, word.end).span) {
        Span placed = {span.start + word.start, span.start + word.end};
        if (placed.start > offset) {
            words.next = placed;
            break;
        }
        if (placed.end >= offset) {
            words.current = placed;
            continue;
        }
        if (++words.before == 2)
            words.assigns = str_equal(str_slice(source, word.start, word.end), STR("="));
        words.previous_end = placed.end;
    }
    return words;
}

static bool is_in_comment(const Text *text, Span gap) {
    for (Span comment = comments_next(text, gap); comment.end > comment.start;
         comment = comments_next(text, (Span){comment.end, gap.end}))
        if (comment.end == gap.end)
            return true;
    return false;
}

/* Whether a word that starts its line still belongs to the instruction above. */
static bool continues(const Ir *ir, const TypedWords *words) {
    const Operand *operand = ir_operand_at(ir, words->current.start);
    if (words->current.end == words->current.start)
        return words->next.end;
    return operand && !operand->error &&
           (words->next.end || operand->form != FORM_ID || ir_definition(ir, operand->value));
}

Cursor cursor_at(const Ir *ir, uint32_t offset) {
    const Text *text = ir->text;
    InstRef inst = ir_at_offset(ir, offset);
    TypedWords words = read_words(ir, inst, offset);
    Span line = text_line_at(text, offset);
    Cursor cursor = {.word = words.current,
                     .typed = text_view(text, (Span){words.current.start, offset}),
                     .previous = inst ? ir_previous(ir, inst) : 0,
                     .has_result = words.assigns,
                     .is_last = !words.next.end || words.next.start > line.end};
    if (cursor.word.end == cursor.word.start &&
        is_in_comment(text, (Span){words.previous_end, offset}))
        return cursor;

    bool expects_opcode = words.before == (words.assigns ? 2 : 0);
    bool starts_line = words.previous_end < line.start && cursor.word.start >= line.start;
    if (!expects_opcode && starts_line && !continues(ir, &words)) {
        cursor.previous = inst;
        cursor.has_result = false;
        expects_opcode = true;
    }
    if (expects_opcode) {
        bool is_id =
            cursor.word.end > cursor.word.start && text_byte(text, cursor.word.start) == '%';
        cursor.kind = !is_id ? CURSOR_OPCODE : cursor.has_result ? CURSOR_NONE : CURSOR_RESULT;
        return cursor;
    }
    Span opcode = ir_opcode_span(ir, inst);
    if (opcode.end == opcode.start || offset <= opcode.end)
        return cursor;
    cursor.kind = CURSOR_OPERAND;
    cursor.inst = inst;
    uint32_t start = ir_span(ir, inst).start;
    while (cursor.operand < ir_inst(ir, inst)->operand_count &&
           start + ir_operands(ir, inst)[cursor.operand].offset < cursor.word.start)
        cursor.operand++;
    return cursor;
}
