#include "analysis/ide/editing/format.h"

#include "analysis/base/ascii.h"
#include "analysis/ir/comments.h"
#include "analysis/syntax/lexer.h"

#define OPCODE_INDENT "               "
#define CONTINUATION_INDENT OPCODE_INDENT "    "

typedef struct Formatter {
    Arena *arena;
    const Ir *ir;
    Span lines; /* edits that leave these are dropped */
    Str line_end;
    ARRAY(TextEdit) edits;
} Formatter;

Str format_indent(size_t length) {
    Str spaces = STR(OPCODE_INDENT);
    size_t taken = length ? length + strlen(" = ") : 0;
    return str_slice(spaces, 0, taken < spaces.length ? spaces.length - taken : 0);
}

static void replace(Formatter *formatter, Span span, Str wanted) {
    const Text *text = formatter->ir->text;
    while (span.end > span.start && wanted.length && wanted.data[wanted.length - 1] == ' ' &&
           text_byte(text, span.end - 1) == ' ') {
        span.end--;
        wanted.length--;
    }
    if ((span.end > span.start || wanted.length) && span.start >= formatter->lines.start &&
        span.end <= formatter->lines.end)
        array_push(&formatter->edits, (TextEdit){span, wanted});
}

/* The blanks at the end of `gap`. */
static Span blanks_ending(const Text *text, Span gap) {
    uint32_t start = gap.end;
    while (start > gap.start && ascii_is_blank(text_byte(text, start - 1)))
        start--;
    return (Span){start, gap.end};
}

static bool has_line_end(const Text *text, Span span) {
    return text_line_at(text, span.start).end < span.end;
}

/* Takes the blanks off each line that ends in the gap outside a comment. */
static void trim_lines(Formatter *formatter, Span gap) {
    const Text *text = formatter->ir->text;
    while (gap.start < gap.end) {
        Span comment = comments_next(text, gap);
        for (uint32_t at = gap.start; at <= comment.start; at++)
            if (at == text_length(text) ||
                (at < comment.start && ascii_is_line_end(text_byte(text, at))))
                replace(formatter, blanks_ending(text, (Span){gap.start, at}), STR(""));
        /* A comment holds every byte up to its LF. */
        gap.start = comment.end;
    }
}

/* An undefined id on a later line may be the start of the next instruction, half typed. */
static bool is_broken(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    if (inst->flags & (INST_HAS_ERROR | INST_HOLE))
        return true;
    IdRef last = ir_arg_id(ir, ref, ir_arg_count(ir, ref) - 1);
    return last && !ir_definition(ir, last) && has_line_end(ir->text, ir_span(ir, ref));
}

static void format_words(Formatter *formatter, InstRef inst) {
    const Text *text = formatter->ir->text;
    Span span = ir_span(formatter->ir, inst);
    Str source = text_view(text, span);
    /* Raw words may hold any number of instructions, so their lines mean something. */
    bool keeps_lines = ir_inst(formatter->ir, inst)->flags & INST_RAW;
    uint32_t end = lexer_next(source, 0).span.end;
    for (Word word = lexer_next(source, end); word.span.end > word.span.start;
         end = word.span.end, word = lexer_next(source, end)) {
        Span gap = {span.start + end, span.start + word.span.start};
        if (memchr(source.data + end, ';', gap.end - gap.start) ||
            (keeps_lines && word.starts_line)) {
            trim_lines(formatter, gap);
            bool is_raw_opcode = source.data[word.span.start] == '!';
            replace(formatter, blanks_ending(text, gap),
                    is_raw_opcode ? STR(OPCODE_INDENT) : STR(CONTINUATION_INDENT));
        } else if (gap.end > gap.start) {
            replace(formatter, gap, STR(" "));
        }
    }
}

static void format_inst(Formatter *formatter, InstRef inst) {
    const Ir *ir = formatter->ir;
    InstRef previous = ir_previous(ir, inst);
    IdRef result = ir_inst(ir, inst)->result;
    Str indent = format_indent(result ? ir_id_name(ir, result).length : 0);
    if (comments_gap_is_inline(ir, previous))
        indent = str_format(formatter->arena, "%s%.*s", formatter->line_end.data, STR_ARG(indent));
    replace(formatter, blanks_ending(ir->text, comments_gap_after(ir, previous)), indent);
    format_words(formatter, inst);
}

/* Formats the instructions that share lines with `first`, all or none, and the gap after them.
 * Returns the last of them. */
static InstRef format_run(Formatter *formatter, InstRef first, bool *broken) {
    const Ir *ir = formatter->ir;
    InstRef last = first;
    *broken = is_broken(ir, first);
    while (comments_gap_is_inline(ir, last)) {
        last = ir_next(ir, last);
        *broken = *broken || is_broken(ir, last);
    }
    Span gap = comments_gap_after(ir, last);
    if (*broken) {
        while (gap.start < gap.end && ascii_is_blank(text_byte(ir->text, gap.start)))
            gap.start++;
    } else {
        for (InstRef inst = first; inst != ir_next(ir, last); inst = ir_next(ir, inst))
            format_inst(formatter, inst);
    }
    trim_lines(formatter, gap);
    return last;
}

static void end_last_line(Formatter *formatter) {
    const Text *text = formatter->ir->text;
    Span line = text_line(text, text_line_count(text) - 1);
    if (blanks_ending(text, line).start == line.start || line.end > formatter->lines.end)
        return;
    TextEdit *last =
        formatter->edits.count ? &formatter->edits.items[formatter->edits.count - 1] : NULL;
    if (last && last->span.end == line.end)
        last->text = formatter->line_end;
    else
        replace(formatter, (Span){line.end, line.end}, formatter->line_end);
}

TextEdits format_edits(Arena *arena, const Ir *ir, Span span) {
    const Text *text = ir->text;
    /* A selection of whole lines ends at the start of the next. */
    uint32_t last_line = text_line_of(text, span.end > span.start ? span.end - 1 : span.end);
    Formatter formatter = {
        .arena = arena,
        .ir = ir,
        .lines = {text_line_at(text, span.start).start, text_line(text, last_line).end},
        .line_end = text_line_end(text)};
    InstRef inst = ir_at_offset(ir, formatter.lines.start);
    if (!inst) {
        trim_lines(&formatter, comments_gap_after(ir, 0));
        inst = ir_at_index(ir, 0);
    }
    while (inst && comments_gap_is_inline(ir, ir_previous(ir, inst)))
        inst = ir_previous(ir, inst);
    bool ends_broken = false;
    for (; inst && ir_span(ir, inst).start <= formatter.lines.end && pace_tick(ir->pace);
         inst = ir_next(ir, inst)) {
        inst = format_run(&formatter, inst, &ends_broken);
        ends_broken = ends_broken && !has_line_end(text, comments_gap_after(ir, inst));
    }
    if (!ends_broken)
        end_last_line(&formatter);
    return (TextEdits){ARENA_TAKE(arena, formatter.edits), formatter.edits.count};
}
