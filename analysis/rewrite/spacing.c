#include "analysis/rewrite/spacing.h"

#include "analysis/base/ascii.h"
#include "analysis/ir/comments.h"
#include "analysis/syntax/lexer.h"

enum { SAMPLED_INSTRUCTIONS = 256 };

/* The end of the text reads as a line end. */
static char byte_at(const Ir *ir, uint32_t offset) {
    if (offset >= text_length(ir->text))
        return '\n';
    return text_byte(ir->text, offset);
}

static bool is_crlf(const Ir *ir, uint32_t offset) {
    return byte_at(ir, offset) == '\r' && byte_at(ir, offset + 1) == '\n';
}

static uint32_t skip_blanks(const Ir *ir, uint32_t offset) {
    while (ascii_is_blank(byte_at(ir, offset)))
        offset++;
    return offset;
}

static uint32_t skip_blanks_back(const Ir *ir, uint32_t offset) {
    while (offset && ascii_is_blank(byte_at(ir, offset - 1)))
        offset--;
    return offset;
}

static bool starts_line(const Ir *ir, uint32_t offset) {
    return !offset || ascii_is_line_end(byte_at(ir, offset - 1));
}

Str spacing_indent(const Ir *ir, InstRef inst) {
    uint32_t end = ir_span(ir, inst).start;
    uint32_t start = skip_blanks_back(ir, end);
    return starts_line(ir, start) ? text_view(ir->text, (Span){start, end}) : STR("");
}

Span spacing_trailer(const Ir *ir, InstRef inst) {
    uint32_t start = ir_span(ir, inst).end;
    uint32_t end = skip_blanks(ir, start);
    if (byte_at(ir, end) == ';')
        end = comments_next(ir->text, (Span){end, text_length(ir->text)}).end;
    return (Span){start, ascii_is_line_end(byte_at(ir, end)) ? end : start};
}

bool spacing_ends_line(const Ir *ir, InstRef inst) {
    return ascii_is_line_end(byte_at(ir, spacing_trailer(ir, inst).end));
}

Spacing spacing_of(const Ir *ir) {
    Spacing spacing = {.line_end = text_line_end(ir->text)};
    uint32_t bare_column = 0;
    for (uint32_t i = 0; i < SAMPLED_INSTRUCTIONS && i < ir_count(ir); i++) {
        InstRef inst = ir_at_index(ir, i);
        uint32_t indent = (uint32_t)spacing_indent(ir, inst).length;
        if (!ir_inst(ir, inst)->result) {
            bare_column = indent;
        } else if (indent + ir_opcode_span(ir, inst).start - ir_span(ir, inst).start ==
                   bare_column) {
            spacing.opcode_column = bare_column;
            break;
        }
    }
    return spacing;
}

TextEdit spacing_replace_tail(Arena *arena, const Ir *ir, InstRef inst, uint32_t start, Str text) {
    Span span = {start, ir_span(ir, inst).end};
    Str words = text_view(ir->text, span);
    Builder out = {0};
    builder_add(&out, text);
    for (uint32_t at = 0; at < words.length;) {
        Span word = lexer_next(words, at).span;
        Str gap = str_slice(words, at, word.start);
        if (memchr(gap.data, ';', gap.length))
            builder_add(&out, gap);
        at = word.end;
    }
    return (TextEdit){span, builder_finish(&out, arena)};
}

TextEdit spacing_remove(Arena *arena, const Ir *ir, InstRef inst) {
    TextEdit edit = spacing_replace_tail(arena, ir, inst, ir_span(ir, inst).start, STR(""));
    if (edit.text.length)
        return edit;
    uint32_t rest = skip_blanks(ir, edit.span.end);
    if (ir_inst(ir, inst)->flags & INST_PINNED)
        rest = spacing_trailer(ir, inst).end;
    if (spacing_ends_line(ir, inst))
        edit.span.end = rest;

    /* The line end before it goes. A lone CR after it could not end a comment in its place. */
    uint32_t line = skip_blanks_back(ir, edit.span.start);
    bool has_own_end = byte_at(ir, edit.span.end) == '\n' || is_crlf(ir, edit.span.end);
    if (has_own_end && line && byte_at(ir, line - 1) == '\n')
        edit.span.start = line - (line > 1 && is_crlf(ir, line - 2) ? 2 : 1);
    return edit;
}

TextEdit spacing_remove_operand(const Ir *ir, const Operand *operand) {
    Span span = ir_operand_span(ir, operand);
    return (TextEdit){{skip_blanks_back(ir, span.start), span.end}, STR("")};
}
